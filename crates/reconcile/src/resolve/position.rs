//! Which one revision says where the work stands.

use wtk_model::{Reading, Record};

use super::{Copies, InFile, Lineage};
use crate::BlockState;

/// The state of the block, and the revision that has the position.
///
/// A block that no journal has seen wins. One that this branch has already left behind does not.
pub(super) fn choose(copies: &Copies) -> (BlockState, Option<&Reading>) {
    let best = |least: Lineage| {
        let fitting = copies.revisions.iter().rev().filter(|copy| copy.lineage >= least);
        let best = fitting.max_by_key(|copy| (copy.lineage, copy.reading.revision.number));
        best.map(|copy| &copy.reading)
    };
    // All worktrees have the project's rules, be they on any branch.
    let rules = || {
        best(Lineage::OtherWorktree)
            .filter(|it| copies.task.is_project() && it.record.books.baseline.is_none())
    };
    match (&copies.file, best(Lineage::OtherBranch).or_else(rules)) {
        (InFile::Intact(own), _) => match best(Lineage::Descendant) {
            Some(later) => (BlockState::Behind(own.revision.number), Some(later)),
            None => (BlockState::Present, Some(own)),
        },
        (InFile::Nothing, None) => (BlockState::Absent, None),
        (InFile::Nothing, last) => (BlockState::Gone, last),
        (InFile::Damaged(damage, sides), last) => {
            // Of equals, the first wins: what was last known here, then our side.
            let all = last.into_iter().chain(sides).rev();
            (BlockState::Damaged(damage.clone()), all.max_by_key(|it| it.revision.number))
        }
    }
}

/// Git may bring back an older block, but never a pass that has since failed on the same code.
pub(super) fn keep_later_failures(record: &mut Record, copies: &Copies) {
    let others = copies.revisions.iter().map(|copy| &copy.reading).chain(copies.file.readings());
    for other in others.flat_map(|reading| &reading.record.books.runs) {
        let runs = record.books.runs.iter_mut();
        for run in runs.filter(|run| run.fingerprint() == other.fingerprint()) {
            for (check, later) in &other.results {
                if let Some(own) = run.results.get_mut(check)
                    && later.outcome < own.outcome
                    && later.at >= own.at
                    && later.wording == own.wording
                    && later.disturbed.is_none()
                {
                    *own = later.clone();
                }
            }
        }
    }
}
