//! The differences between the record and the world, one module for each thing that can differ.

mod block;
mod checks;
mod contract;
mod git;
mod holds;
mod work;

use wtk_model::report::Recovery;
use wtk_model::{Finding, Repair, TaskCommand};

pub use self::contract::file_unreadable;
use crate::{TaskState, presented};

impl TaskState<'_> {
    /// Every finding. Within one effect, the order is that in which to repair them.
    pub(crate) fn findings(&self, described: &Recovery) -> Vec<Finding> {
        let mut findings = Vec::new();
        findings.extend(self.block_findings(&described.checks));
        findings.extend(self.ownership_findings());
        findings.extend(described.landed.iter().map(|landed| self.work_landed(landed)));
        findings.extend(self.git_findings());
        findings.extend(self.contract_findings());
        findings.extend(self.verification_failed());
        findings.extend(self.hold_findings(described));
        // Our repairs write a file, which Git would then refuse to overwrite.
        findings.sort_by_key(|finding| !finding.repair.starts_with_git());
        self.presented(findings)
    }

    /// `findings` as the caller is shown them.
    pub(crate) fn presented(&self, findings: Vec<Finding>) -> Vec<Finding> {
        findings.into_iter().map(|it| presented(it, self.context.standpoint)).collect()
    }

    /// The command that accepts the world as it is now.
    fn renew(&self) -> Repair {
        self.repair(TaskCommand::Checkpoint)
    }
}
