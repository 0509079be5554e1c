//! The steps that run Git. Each leaves one feature folder, no conflict and no operation open.

#![expect(clippy::unnecessary_wraps, reason = "all steps have one type")]

use super::world::{Checkout, FEATURES, World};

const CLONES: usize = 2;
const MOST_CHECKOUTS: usize = 5;

impl World {
    pub(super) fn commit(&mut self) -> Option<()> {
        if self.sandbox().git("status --porcelain").is_empty() {
            return None;
        }
        self.conclude();
        Some(())
    }

    pub(super) fn branch(&mut self) -> Option<()> {
        let name = self.fresh("branch");
        let start = self.rng.choice(["HEAD", "HEAD", "HEAD~1"]).unwrap();
        if start != "HEAD" && self.has_a_staged_rename() {
            self.commit();
        }
        self.try_git(&format!("switch -qc {name} {start}"))
    }

    pub(super) fn switch(&mut self) -> Option<()> {
        let branch = self.other_branch()?;
        if self.rng.bool() || self.has_a_staged_rename() {
            self.commit();
        }
        self.try_git(&format!("switch -q {branch}"))
    }

    /// Git would carry its new folder to a commit with a third name, and so leave two features.
    fn has_a_staged_rename(&self) -> bool {
        !self.sandbox().git("diff --cached --no-renames --name-only --diff-filter=A").is_empty()
    }

    pub(super) fn rename(&mut self) -> Option<()> {
        let (old, new) = (self.feature(), self.fresh("feature"));
        self.git(&format!("mv {FEATURES}/{old} {FEATURES}/{new}"));
        Some(())
    }

    pub(super) fn merge(&mut self) -> Option<()> {
        let branch = self.other_branch()?;
        self.merge_by("merge", &branch)
    }

    pub(super) fn rebase(&mut self) -> Option<()> {
        let branch = self.other_branch()?;
        self.rebase_by(&format!("rebase -q {branch}"))
    }

    pub(super) fn squash(&mut self) -> Option<()> {
        let branch = self.other_branch()?;
        self.apply(&format!("merge -q --squash {branch}"), &branch)
    }

    pub(super) fn cherry_pick(&mut self) -> Option<()> {
        let branch = self.other_branch()?;
        let commit = self.recent_commit(&branch)?;
        self.apply(&format!("cherry-pick --no-commit {commit}"), &commit)
    }

    pub(super) fn revert(&mut self) -> Option<()> {
        self.commit();
        let commit = self.recent_commit("HEAD")?;
        self.apply(&format!("revert --no-commit {commit}"), &format!("{commit}^"))
    }

    pub(super) fn stash(&mut self) -> Option<()> {
        if self.sandbox().git("status --porcelain").is_empty() {
            return None;
        }
        self.try_git("stash -q")
    }

    pub(super) fn pop_stash(&mut self) -> Option<()> {
        if self.sandbox().git("stash list").is_empty() {
            return None;
        }
        self.commit();
        if self.try_git("stash pop -q").is_none() {
            self.resolve("stash")?;
            self.git("stash drop -q");
        }
        // A rename comes back half staged, and `git stash` would then refuse it.
        self.git("add -A");
        Some(())
    }

    pub(super) fn reset(&mut self) -> Option<()> {
        let to = self.rng.choice(["--hard", "--hard HEAD~1", "--hard HEAD~2", "--soft HEAD~1"]);
        self.try_git(&format!("reset -q {}", to.unwrap()))
    }

    pub(super) fn clean(&mut self) -> Option<()> {
        self.git("clean -xdfq");
        Some(())
    }

    pub(super) fn add_worktree(&mut self) -> Option<()> {
        if self.checkouts.len() == MOST_CHECKOUTS {
            return None;
        }
        let name = self.fresh("tree");
        self.git(&format!("worktree add -q -b {name} ../{name}"));

        let (clone, sandbox) = (self.checkouts[self.here].clone, self.sandbox().beside(&name));
        self.checkouts.push(Checkout { name, clone, sandbox });
        self.visit(self.checkouts.len() - 1);
        Some(())
    }

    pub(super) fn remove_worktree(&mut self) -> Option<()> {
        let linked = self.rng.choice(CLONES..self.checkouts.len())?;
        let Checkout { name, clone, .. } = self.checkouts.remove(linked);

        self.visit(clone);
        self.git(&format!("worktree remove --force ../{name}"));
        Some(())
    }

    pub(super) fn pull(&mut self) -> Option<()> {
        let source = self.branch_of_the_other_clone();
        if self.rng.usize(..3) == 0 {
            self.rebase_by(&format!("pull -q --rebase {source}"))
        } else {
            self.merge_by("pull --no-rebase", &source)
        }
    }

    pub(super) fn try_fetched_branch(&mut self) -> Option<()> {
        let (source, name) = (self.branch_of_the_other_clone(), self.fresh("fetched"));
        self.commit();
        self.git(&format!("fetch -q {source}"));
        self.try_git(&format!("switch -qc {name} FETCH_HEAD"))
    }

    /// A branch of this clone that is not the current one.
    fn other_branch(&mut self) -> Option<String> {
        let format = "--format=%(if)%(HEAD)%(then)%(else)%(refname:short)%(end)";
        let branches = self.sandbox().git(["branch", format]);
        self.rng.choice(branches.split_whitespace().collect::<Vec<_>>()).map(str::to_owned)
    }

    /// A repository and a branch, as `git pull` takes them.
    fn branch_of_the_other_clone(&mut self) -> String {
        let other = &self.checkouts[1 - self.checkouts[self.here].clone];
        let branches = other.sandbox.git("branch --format=%(refname:short)");
        let branch = self.rng.choice(branches.lines().collect::<Vec<_>>()).unwrap();
        format!("../{} {branch}", other.name)
    }

    /// A commit near `tip` that has just one parent.
    fn recent_commit(&mut self, tip: &str) -> Option<String> {
        let commit = format!("{tip}~{}", self.rng.usize(..2));
        let parents = self.sandbox().try_git(format!("rev-parse {commit}^@ --"));
        let count = parents.stdout.lines().filter(|line| *line != "--").count();
        (parents.exit == 0 && count == 1).then_some(commit)
    }

    fn merge_by(&mut self, command: &str, source: &str) -> Option<()> {
        let strategy = self.rng.choice(["", "", "", " --no-ff -X ours", " --no-ff -X theirs"])?;
        self.commit();
        let before = self.sandbox().head();

        if self.try_git(&format!("{command} -q --no-edit{strategy} {source}")).is_none() {
            self.resolve("MERGE_HEAD")?;
            self.conclude();
        } else if self.sandbox().head() == before {
            return None;
        } else if !strategy.is_empty() {
            self.mend_a_spliced_block();
        }
        Some(())
    }

    /// `-X` can splice lines of two blocks. Away from the merge's parents those would be edits by
    /// hand, which the model does not cover, so the merge is compared and then amended.
    fn mend_a_spliced_block(&mut self) {
        if self.sandbox().git("show -c --name-only --format=").is_empty() {
            return;
        }
        self.conflicts.push("-X");
        self.compare();

        self.write("restore", "", None);
        let next = self.fresh("step");
        self.write("checkpoint", &format!("--next {next}"), None);
        self.git("commit -qa --amend --no-edit");
    }

    fn rebase_by(&mut self, command: &str) -> Option<()> {
        self.commit();
        let mut outcome = self.try_git(command);
        while outcome.is_none() {
            self.resolve("REBASE_HEAD")?;
            outcome = self.try_git("rebase --continue");
        }
        Some(())
    }

    /// Runs a command that brings in changes from the commit `theirs`, and commits them.
    fn apply(&mut self, command: &str, theirs: &str) -> Option<()> {
        self.commit();
        if self.try_git(command).is_none() {
            self.resolve(theirs)?;
        }
        self.conclude();
        Some(())
    }

    /// Resolves the conflict, if Git stopped for one, and stages the result.
    fn resolve(&mut self, theirs: &str) -> Option<()> {
        if self.sandbox().git("ls-files --unmerged").is_empty() {
            return None;
        }

        let status = self.sandbox().git("status --porcelain");
        let is_in_one_file = status.starts_with("UU ") && status.lines().count() == 1;
        let ways = ["ours", "theirs", "restore"];
        let way = ways[self.rng.usize(..if is_in_one_file { 3 } else { 2 })];
        self.conflicts.push(way);

        if way == "restore" {
            self.write("restore", "", None);
            self.git("add -A");
        } else {
            // The whole folder is taken, since the sides may differ in its name too.
            let side = if way == "ours" { "HEAD" } else { theirs };
            self.git(&format!("rm -rfq {FEATURES}"));
            self.git(&format!("checkout -q {side} -- {FEATURES}"));
        }
        Some(())
    }

    fn conclude(&mut self) {
        let message = self.fresh("commit");
        self.git(&format!("commit -qa --allow-empty -m {message}"));
    }
}
