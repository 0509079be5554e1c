//! What binds belongs to the task: nothing that Git does can end it.

mod answers;
mod bad_input;
mod branches;
mod clones;
mod conflicts;
mod endings;
mod folders;
mod format1;
mod ids;
mod model;
mod owners;
mod project;
mod size;
mod worktrees;

use crate::sandbox::{CHECKS, Output, Sandbox};

const LIMIT: &str = "No deploy";
const REQUEST: &str = "Drop the table";
/// Records [`LIMIT`] and [`REQUEST`].
const BIND: &str = "checkpoint --limit 'No deploy' --ask 'Drop the table'";

impl Sandbox {
    /// Like [`Sandbox::checkpointed`], with the block committed.
    fn tracked() -> Self {
        let project = Self::checkpointed();
        project.commit("Checkpoint");
        project
    }

    /// Runs a command that writes the task, and commits the result.
    #[track_caller]
    fn record(&self, args: &str) -> &Self {
        self.ok(args);
        self.commit(args)
    }

    /// Runs `git`, which must stop for a conflict.
    #[track_caller]
    fn conflict(&self, args: &str) -> &Self {
        self.try_git(args).exits(1).says("CONFLICT");
        self
    }

    /// Resolves the checklist's conflict with `--ours` or `--theirs`, and commits the merge.
    #[track_caller]
    fn keep_side(&self, side: &str) -> &Self {
        self.git(["checkout", side, CHECKS]);
        self.commit("Merge")
    }

    /// Pulls the current branch of `other`, and resolves the conflict with `restore`.
    #[track_caller]
    fn pull_and_restore(&self, other: &Self) -> &Self {
        self.conflict(&format!("pull --no-rebase '{}' HEAD", other.dir().display()));
        self.record("restore")
    }
}

impl Output {
    /// Asserts that the members of `list` have these texts under `key` and no others, in any order.
    #[track_caller]
    fn lists(self, list: &str, key: &str, texts: &[&str]) -> Self {
        let (mut expected, mut found) = (texts.to_vec(), self.each(list, key));
        expected.sort_unstable();
        found.sort_unstable();
        assert!(found == expected, "expected the {list} {expected:?}, found {found:?}\n{self}");
        self
    }

    /// Asserts that no finding has this code.
    #[track_caller]
    fn never_finds(self, code: &str) -> Self {
        assert!(!self.codes().contains(&code), "expected no finding {code}\n{self}");
        self
    }

    /// The id of the member of `list` whose `key` is `text`.
    #[track_caller]
    fn id(&self, list: &str, key: &str, text: &str) -> String {
        self.member(list, key, text)["id"].as_str().unwrap().to_owned()
    }

    /// Asserts that what [`BIND`] records stands, and holds the next action.
    #[track_caller]
    fn still_binds(self) -> Self {
        let recovery =
            self.lists("limits", "text", &[LIMIT]).lists("approvals", "scope", &[REQUEST]);
        recovery.has("/approvals/0/status", "pending").verdict("blocked")
    }

    /// Asserts that no limit and no approval stands.
    #[track_caller]
    fn binds_nothing(self) -> Self {
        self.lists("limits", "text", &[]).lists("approvals", "scope", &[])
    }
}
