//! The differences between the record and the world, one module for each thing that can differ.

mod block;
mod checks;
mod contract;
mod git;
mod holds;
mod work;

use wtk_model::report::Recovery;
use wtk_model::{Effect, Finding, FindingCode, Repair, TaskCommand};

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
        findings.extend(self.tests_shrunk(&described.checks));
        findings.extend(self.refs_missing());
        // Our repairs write a file, which Git would then refuse to overwrite.
        findings.sort_by_key(|finding| !finding.repair.starts_with_git());
        self.presented(findings)
    }

    fn refs_missing(&self) -> impl Iterator<Item = Finding> {
        let gone = self.context.observed.referred.iter().filter(|(_, (_, is_there))| !is_there);
        gone.map(|(id, (path, _))| {
            let message = format!("{path}, which {id} refers to, is gone.");
            let repair = self.repair(TaskCommand::Forget(*id));
            Finding::new(FindingCode::RefMissing, Effect::Info, message, repair)
        })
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
