//! Findings about the checkout. Work that went on is named, and holds nothing.

use std::collections::HashSet;

use wtk_model::{
    Checkout, Commit, Effect, Finding, FindingCode, GitBaseline, GitCommand, HeadMove, Movement,
    Operation, Repair, RepoPath, words,
};

use crate::TaskState;

/// How many paths a message names. The finding's detail has them all.
pub(super) const NAMED: usize = 8;

impl TaskState<'_> {
    pub(super) fn git_findings(&self) -> Vec<Finding> {
        if self.context.is_in_jj_workspace {
            let message = "This jj workspace is no Git checkout, so no check can count as passed. \
                           Prove the work in the workspace that has `.git`, or in a Git worktree.";
            return vec![Finding::new(
                FindingCode::NoGit,
                Effect::Info,
                message,
                Repair::ListJjWorkspaces,
            )];
        }
        let Some(now) = self.context.checkout else {
            let message = "This is no Git checkout, so no check can count as passed.";
            return vec![Finding::new(FindingCode::NoGit, Effect::Info, message, GitCommand::Init)];
        };

        let mut findings = Vec::new();
        if let Some(open) = now.operation {
            findings.push(operation(open));
        }
        findings.extend(now.unreadable.iter().take(NAMED).map(|path| {
            let path = self.shown(path);
            let message = format!("{path} may not be read, so only its size and time are watched.");
            Finding::new(
                FindingCode::FileUnreadable,
                Effect::Info,
                message,
                Repair::AllowReading(path),
            )
        }));

        let recorded = self.record.books.baseline.as_ref().and_then(|it| it.git.as_ref());
        if let (Some(then), Some(movement)) = (recorded, &self.context.observed.movement) {
            let earlier = self.record.books.stock_taken_on.as_ref();
            let earlier = earlier.zip(self.context.observed.movement_since_stock.as_ref());
            let (start, since_start) = earlier.unwrap_or((then, movement));

            findings.extend(self.branch(
                start.branch.as_deref(),
                now,
                "The checkpoint was made on",
            ));
            let went_on = || self.head(start, since_start).filter(|it| it.effect == Effect::Info);
            let lacking = self.head(then, movement).filter(|it| it.effect > Effect::Info);
            // A squash leaves no commit of the branch, and the work may have been revised on its way.
            if self.context.observed.has_landed_here() {
                findings.extend(went_on());
            } else {
                findings.extend(lacking.or_else(went_on));
                findings.extend(self.work_gone(now));
            }
            findings.extend(self.worktree(start, now, since_start));
        } else if let Some(noted) = &self.context.notes.branch {
            let lead = format!("{} names", noted.source);
            findings.extend(self.branch(Some(&noted.text), now, &lead));
        }
        findings
    }

    fn branch(&self, then: Option<&str>, now: &Checkout, lead: &str) -> Option<Finding> {
        if then == now.branch.as_deref() {
            return None;
        }
        let name = |branch: Option<&str>| {
            branch.map_or_else(|| "a detached HEAD".into(), |name| format!("branch {name}"))
        };
        let message = format!("{lead} {}; this is {}.", name(then), name(now.branch.as_deref()));
        Some(Finding::new(FindingCode::BranchChanged, Effect::Info, message, self.renew()))
    }

    fn head(&self, then: &GitBaseline, movement: &Movement) -> Option<Finding> {
        let commit = then.content.head.as_ref().map_or("no commit", |head| head.short());
        let finding =
            |code, effect, message: String| Finding::new(code, effect, message, self.renew());
        Some(match &movement.head {
            HeadMove::Same => return None,
            HeadMove::Advanced { count, newest } => {
                let named = newest.iter().take(5);
                let subject = |commit: &Commit| words::quoted(&words::clip(&commit.subject, 72));
                let named =
                    named.map(|commit| format!("{} {}", commit.id.short(), subject(commit)));
                let dirty = self.context.checkout.iter().flat_map(|now| &now.content.changes);
                let dirty: HashSet<_> = dirty.map(|it| &it.path).collect();
                let paths =
                    self.paths(movement.changed.iter().flatten().filter(|it| !dirty.contains(it)));
                let files = match &paths[..] {
                    [] => String::new(),
                    paths => format!(" Changed: {}.", words::some_of(paths, NAMED)),
                };
                let commits = words::sentence(&format!(
                    "{} since the checkpoint: {}{}",
                    words::count(*count, "commit"),
                    words::joined(named, "; "),
                    if *count > 5 { "; …" } else { "" },
                ));
                finding(FindingCode::HeadAdvanced, Effect::Info, commits + &files)
                    .with_detail(paths)
            }
            HeadMove::Rewritten => finding(
                FindingCode::HeadRewritten,
                Effect::Info,
                format!(
                    "The checkpoint's commit {commit} is not in this history, but its work is."
                ),
            ),
            HeadMove::Diverged => {
                let back = match (&self.context.observed.left_branch, &then.content.head) {
                    (Some(branch), _) if !branch.is_in_use => {
                        GitCommand::Switch(branch.name.clone()).into()
                    }
                    (_, Some(head)) => GitCommand::Merge(head.clone()).into(),
                    (_, None) => self.renew(),
                };
                let message = format!(
                    "HEAD lacks the work of the checkpoint's commit {commit}. If that is meant, \
                     run `{}` instead of the repair.",
                    self.renew()
                );
                Finding::new(FindingCode::HeadDiverged, Effect::Stale, message, back)
            }
            HeadMove::Unknown => finding(
                FindingCode::HeadUnknown,
                Effect::Stale,
                format!(
                    "This clone lacks the checkpoint's commit {commit}, and the code differs. \
                     Fetch it (`git fetch --unshallow` in a shallow clone), or accept what is here."
                ),
            ),
        })
    }

    fn worktree(&self, then: &GitBaseline, now: &Checkout, movement: &Movement) -> Option<Finding> {
        if then.content.fingerprint == now.content.fingerprint {
            return None;
        }
        let differing: Option<HashSet<_>> = movement.changed.as_ref().map(|it| it.iter().collect());
        let recorded: HashSet<_> =
            then.content.changes.iter().map(|it| (&it.path, &it.work)).collect();
        let edited = now.content.changes.iter().filter(|change| match &differing {
            Some(differing) => differing.contains(&change.path),
            None => !recorded.contains(&(&change.path, &change.work)),
        });
        let paths = self.paths(edited.map(|change| &change.path));
        if paths.is_empty() {
            return None;
        }
        let message = format!("Edited since the checkpoint: {}.", words::some_of(&paths, NAMED));
        let finding =
            Finding::new(FindingCode::WorktreeChanged, Effect::Info, message, self.renew());
        Some(finding.with_detail(paths))
    }

    pub(super) fn paths<'a>(&self, paths: impl Iterator<Item = &'a RepoPath>) -> Vec<String> {
        // What was ticked in a plan is told by its steps.
        let is_code = |path: &&RepoPath| {
            self.contract.plan.as_ref().is_none_or(|plan| !plan.owns(path.as_str()))
        };
        paths.filter(is_code).map(|path| self.shown(path)).collect()
    }
}

fn operation(operation: Operation) -> Finding {
    let message = format!("A `git {operation}` is open. Finish or abort it first.");
    Finding::new(
        FindingCode::OperationInProgress,
        Effect::Stale,
        message,
        GitCommand::Finish(operation),
    )
}

#[cfg(test)]
mod tests;
