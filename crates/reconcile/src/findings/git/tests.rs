use wtk_model::{Branch, HeadMove, Landing, Operation, RepoPath, Reverted};

use crate::fixture::{Fixture, Row, assert_findings, digest, object, said};
use crate::{GoneWork, Observed};

fn assert_rows(rows: &[Row<&[&str]>]) {
    assert_findings(|it| it.state().git_findings(), rows);
}

fn switch_branch(it: &mut Fixture) -> &mut Fixture {
    it.checkout().branch = Some("other".into());
    it
}

/// Checkpoints an uncommitted edit, and then takes the edit away.
fn lose_work<'a>(it: &'a mut Fixture, stash: Option<&str>) -> &'a mut Fixture {
    let clean = it.checkout.clone();
    it.edit_code().checkpoint().checkout = clean;
    let reverted = Reverted { path: RepoPath::new("src/retry.rs"), stash: stash.map(Into::into) };
    let seen = it.record.books.baseline.clone().unwrap().git.unwrap();
    it.observed.gone =
        vec![GoneWork { seen, paths: vec![reverted], committed_on: None, saved: [].into() }];
    it
}

fn main_branch(is_in_use: bool) -> Branch {
    Branch { name: "main".into(), tip: object(3), is_in_use }
}

fn diverge(it: &mut Fixture, left: Option<Branch>) {
    switch_branch(it).movement().head = HeadMove::Diverged;
    it.observed.left_branch = left;
}

fn clone(it: &mut Fixture) -> &mut Observed {
    lose_work(it, None).checkout().place.id = digest("clone");
    &mut it.observed
}

fn note_branch(it: &mut Fixture, branch: &str) {
    it.record.books.baseline = None;
    it.notes.branch = Some(said(branch));
}

const BRANCH_CHANGED: &str = "branch-changed Info: checkpoint retry";

#[test]
fn ordinary_work_holds_nothing() {
    assert_rows(&[
        ("nothing happened", |_| {}, &[]),
        ("an edit that the checkpoint saw", |it| _ = it.edit_code().checkpoint(), &[]),
        ("a later edit", |it| _ = it.edit_code(), &["worktree-changed Info: checkpoint retry"]),
        (
            "a commit",
            |it| it.movement().head = HeadMove::Advanced { count: 1, newest: Vec::new() },
            &["head-advanced Info: checkpoint retry"],
        ),
        (
            "a rebase that kept the work",
            |it| it.movement().head = HeadMove::Rewritten,
            &["head-rewritten Info: checkpoint retry"],
        ),
        ("another branch", |it| _ = switch_branch(it), &[BRANCH_CHANGED]),
        ("a detached HEAD", |it| it.checkout().branch = None, &[BRANCH_CHANGED]),
        ("another clone", |it| it.checkout().place.id = digest("clone"), &[]),
        ("notes that name this branch", |it| note_branch(it, "main"), &[]),
        ("notes that name another", |it| note_branch(it, "other"), &[BRANCH_CHANGED]),
        ("no repository", |it| it.checkout = None, &["no-git Info: git init"]),
    ]);
}

#[test]
fn a_head_without_the_recorded_work_is_stale() {
    assert_rows(&[
        (
            "a reset",
            |it| it.movement().head = HeadMove::Diverged,
            &["head-diverged Stale: git merge --no-edit 1111111"],
        ),
        (
            "a branch without the work",
            |it| diverge(it, Some(main_branch(false))),
            &[BRANCH_CHANGED, "head-diverged Stale: git switch main"],
        ),
        (
            "its branch is deleted",
            |it| diverge(it, None),
            &[BRANCH_CHANGED, "head-diverged Stale: git merge --no-edit 1111111"],
        ),
        (
            "its branch is in another worktree",
            |it| diverge(it, Some(main_branch(true))),
            &[BRANCH_CHANGED, "head-diverged Stale: git merge --no-edit 1111111"],
        ),
        (
            "a squash",
            |it| {
                diverge(it, None);
                it.observed.landing = Some(Landing { on: "other".into(), is_here: true });
            },
            &[BRANCH_CHANGED],
        ),
        (
            "a shallow clone",
            |it| it.movement().head = HeadMove::Unknown,
            &["head-unknown Stale: checkpoint retry"],
        ),
        (
            "an open rebase",
            |it| it.checkout().operation = Some(Operation::Rebase),
            &["operation-in-progress Stale: git rebase --continue"],
        ),
    ]);
}

#[test]
fn uncommitted_work_that_is_gone_is_sought_where_it_may_be() {
    assert_rows(&[
        ("discarded", |it| _ = lose_work(it, None), &["work-lost Stale: checkpoint retry"]),
        (
            "stashed",
            |it| _ = lose_work(it, Some("stash@{0}")),
            &["work-lost Stale: git stash apply 'stash@{0}'"],
        ),
        (
            "committed on the other branch",
            |it| {
                switch_branch(lose_work(it, None)).observed.gone[0].committed_on =
                    Some(main_branch(false));
            },
            &[BRANCH_CHANGED, "work-lost Stale: git switch main"],
        ),
        (
            "left in the origin of a clone",
            |it| clone(it).has_upstream = true,
            &["work-elsewhere Blocked: git pull"],
        ),
        (
            "committed in another worktree",
            |it| clone(it).gone[0].committed_on = Some(main_branch(true)),
            &["work-elsewhere Blocked: git merge --no-edit 3333333"],
        ),
        (
            "left where Git cannot fetch it",
            |it| _ = clone(it),
            &[
                r#"work-elsewhere Blocked: checkpoint retry --accept work-elsewhere --because "WHY""#,
            ],
        ),
    ]);
}
