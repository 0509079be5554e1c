//! What was looked up about a record's claims.

use std::collections::{BTreeMap, BTreeSet, HashMap, HashSet};

use wtk_model::{
    Branch, CheckId, Commit, Digest, Fingerprint, GitBaseline, ItemId, Landing, Matches, Movement,
    ObjectId, RepoPath, Reverted, Statement,
};

/// What was looked up in Git and on disk about one record's claims.
#[derive(Clone, Debug, Default)]
pub struct Observed {
    /// What happened to the code since the checkpoint.
    pub movement: Option<Movement>,
    /// The same since stock was last taken, if that was earlier.
    pub movement_since_stock: Option<Movement>,
    /// The recorded branch, if HEAD lacks its work and it still exists.
    pub left_branch: Option<Branch>,
    /// The recorded uncommitted work that is not here.
    pub gone: Vec<GoneWork>,
    /// Whether `git pull` could bring that.
    pub has_upstream: bool,
    /// Set if the default branch has the work of the recorded one.
    pub landing: Option<Landing>,
    /// The logs that this checkout has of each check that has failed.
    pub logs: HashMap<CheckId, Vec<String>>,
    /// The paths that differ from each earlier state of the code, where that can be known.
    pub changed: HashMap<Fingerprint, Vec<RepoPath>>,
    /// What the declared inputs hold now.
    pub matches: Matches,
    /// The checks whose commands might be judged otherwise than format 1 judged them.
    pub in_doubt: HashSet<CheckId>,
    /// The files that the record refers to, and whether each is there.
    pub referred: BTreeMap<ItemId, (String, bool)>,
    /// For each of the contract's reports, the commit that it was made at, if that can be found.
    pub reports: Vec<Option<ReportBasis>>,
    /// How the checks were worded at the commit of the report that says PASS, where that is known.
    pub verified_wordings: HashMap<CheckId, Digest>,
    /// What each path that an approval covers holds now.
    pub covers: HashMap<String, BTreeSet<Digest>>,
    /// The wording that the contract's terms had at the checkpoint, where it is at hand.
    pub old_terms: BTreeMap<Digest, String>,
    /// Why the plan that the task follows cannot be read.
    pub plan_fault: Option<Statement>,
    /// The checks of that plan that would leave the checkout, each with the folder that it names.
    pub elsewhere: HashMap<CheckId, String>,
    /// The contract files that are gone.
    pub missing: Vec<Missing>,
    /// The commit that removed the task's files after they had been proven.
    pub closed_out: Option<Commit>,
}

impl Observed {
    /// Whether the work has landed on the default branch, and this checkout has it.
    pub(crate) fn has_landed_here(&self) -> bool {
        self.landing.as_ref().is_some_and(|landing| landing.is_here)
    }
}

/// Uncommitted work that a checkpoint saw, and that is not here.
#[derive(Clone, Debug)]
pub struct GoneWork {
    /// What that checkpoint saw.
    pub seen: GitBaseline,
    /// The paths.
    pub paths: Vec<Reverted>,
    /// The recorded branch, if the work has been committed there.
    pub committed_on: Option<Branch>,
    /// The paths whose work is saved, unless another worktree still has it.
    pub saved: HashSet<RepoPath>,
}

/// The commit that a report was made at.
#[derive(Clone, Debug)]
pub struct ReportBasis {
    /// The commit.
    pub commit: ObjectId,
    /// Whether the report names it. Otherwise it is the commit that last changed the report.
    pub is_named: bool,
    /// Whether it is HEAD, and no uncommitted code has changed since the report was written.
    pub is_under_the_same_work: bool,
    /// Its code.
    pub fingerprint: Fingerprint,
    /// What the declared inputs held there.
    pub matches: Matches,
    /// How its checks were worded.
    pub wordings: HashMap<CheckId, Digest>,
}

/// A contract file that is gone.
#[derive(Clone, Debug)]
pub struct Missing {
    /// Its path.
    pub path: String,
    /// Where it can be had again.
    pub kept: Option<Kept>,
}

/// Where Git still has a file that is gone from the disk.
#[derive(Clone, Debug)]
pub enum Kept {
    /// This commit was the last to have it.
    InCommit(ObjectId),
    /// HEAD has it, and a sparse checkout leaves it out.
    OutsideCheckout,
}
