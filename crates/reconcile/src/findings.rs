//! The differences between the record and the world, one module for each thing that can differ.

mod block;
mod contract;
mod git;
mod holds;

use wtk_model::report::Recovery;
use wtk_model::{Finding, Repair, TaskCommand};

use crate::TaskState;

impl TaskState<'_> {
    /// Every finding. Within one effect, the order is that in which to repair them.
    pub(crate) fn findings(&self, described: &Recovery) -> Vec<Finding> {
        let mut findings = Vec::new();
        findings.extend(self.block_findings(&described.checks));
        findings.extend(self.ownership_findings());
        findings.extend(self.git_findings());
        findings.extend(self.contract_findings());
        findings.extend(self.hold_findings(described));
        // Our repairs write a file, which Git would then refuse to overwrite.
        findings.sort_by_key(|finding| !finding.repair.starts_with_git());
        findings
    }

    /// The command that accepts the world as it is now.
    fn renew(&self) -> Repair {
        self.repair(TaskCommand::Checkpoint)
    }
}
