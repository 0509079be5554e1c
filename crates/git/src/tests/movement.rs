//! What is said of each thing that people do after a checkpoint.

use wtk_model::{Content, HeadMove, Movement, RepoPath, Reverted};

use super::{Sandbox, observe, open, paths};
use crate::Planning;

/// A branch of two commits, and a `main` that has moved on in the same file.
const FEATURE: &str = "seq 1 30 > a; put b 0; save base; git checkout -qb feat
    echo feature >> a; save one; put c feature; save two
    git checkout -q main; (echo upstream; seq 1 30) > a; save upstream; git checkout -q feat";

fn movement(repo: &crate::Repository, recorded: &Content) -> Movement {
    repo.movement(recorded, &observe(repo), &Planning::default()).unwrap()
}

fn after(setup: &str, script: &str) -> Movement {
    let sandbox = Sandbox::new(&format!("{FEATURE}; {setup}"));
    let recorded = sandbox.content();
    sandbox.sh(script);
    movement(&sandbox.repo(), &recorded)
}

#[test]
fn work_that_is_still_here_was_rewritten() {
    for script in [
        "git commit -q --amend -m reworded",
        "put c replaced; git commit -qa --amend --no-edit",
        r"put c 'feature\nmore'; git commit -qa --amend -m reworded",
        "git reset -q --soft HEAD~2",
        "git reset -q --soft HEAD~2; echo more >> a",
        "git reset -q --soft HEAD~2; save squashed; put b 1",
        "git rebase -q main",
        "git rebase -q main; put c replaced; save later",
        "git checkout -q main; git merge -q --squash feat; save squashed",
        "git checkout -q main; git merge -q --squash feat; save squashed; put a new; rm c; save",
        "git checkout -q --orphan fresh; put d 1; save fresh",
    ] {
        assert_eq!(after("", script).head, HeadMove::Rewritten, "{script}");
    }
}

#[test]
fn work_that_is_missing_has_diverged() {
    for script in [
        "git reset -q --hard HEAD~",
        "git checkout -q main",
        "git checkout -q main; git cherry-pick feat",
        "git checkout -q main; echo other >> a; put c other; save rival",
        "git reset -q --hard HEAD~; put c other; save rival",
        "git rm -q c; put b 1; git commit -qa --amend --no-edit",
        "git checkout -q --orphan fresh; git rm -rqf .",
    ] {
        assert_eq!(after("", script).head, HeadMove::Diverged, "{script}");
    }
}

#[test]
fn added_commits_are_counted_and_the_newest_named() {
    for script in ["save", "git merge -q main", "for n in 1 2 3 4 5 6 7; do save $n; done"] {
        let sandbox = Sandbox::new(FEATURE);
        let recorded = sandbox.content();
        sandbox.sh(&format!("git tag then; {script}"));
        let HeadMove::Advanced { count, newest } = movement(&sandbox.repo(), &recorded).head else {
            panic!("{script}");
        };
        let newest: Vec<_> = newest.iter().map(|it| format!("{} {}", it.id, it.subject)).collect();
        assert_eq!(count.to_string(), sandbox.sh("git rev-list --count then.."), "{script}");
        assert_eq!(newest.join("\n"), sandbox.sh("git log -5 --format='%H %s' then.."), "{script}");
    }
}

#[test]
fn a_record_may_come_before_the_first_commit() {
    let sandbox = Sandbox::new("put a 1; put b 1");
    let recorded = sandbox.content();
    sandbox.sh("rm b; save; save");
    let Movement { head, changed, reverted } = movement(&sandbox.repo(), &recorded);
    assert!(matches!(head, HeadMove::Advanced { count: 2, .. }));
    assert_eq!(changed, Some(paths(["b"])));
    assert_eq!(reverted, [Reverted { path: RepoPath::new("b"), stash: None }]);
}

#[test]
fn lost_work_is_named_with_the_stash_that_has_it() {
    let other_stash = "put a other; git stash -q";
    for (work, script, lost) in [
        ("put b 1", "true", None),
        ("put b 1", "put b 2", None),
        ("put b 1", "save; put b 0; save", None),
        ("put new 1", "mv new renamed", None),
        ("put b 1", "git checkout -q b", Some(("b", None))),
        ("put b 1", "git checkout -q b; put a 1; save", Some(("b", None))),
        ("put b 1", "put b 2; git stash -q", Some(("b", None))),
        ("chmod +x b", "chmod -x b", Some(("b", None))),
        ("put b 1", "git stash -q", Some(("b", Some("stash@{0}")))),
        ("rm b", &format!("git stash -q; {other_stash}"), Some(("b", Some("stash@{1}")))),
        ("put new 1", &format!("git stash -qu; {other_stash}"), Some(("new", Some("stash@{1}")))),
    ] {
        let lost = lost.map(|(path, stash): (_, Option<&str>)| Reverted {
            path: RepoPath::new(path),
            stash: stash.map(str::to_owned),
        });
        assert_eq!(after(work, script).reverted, Vec::from_iter(lost), "{work}; {script}");
    }
}

#[test]
fn another_clone_knows_what_it_can() {
    let sandbox = Sandbox::new(FEATURE);
    sandbox.sh(r#"git clone -q --depth 1 "file://$PWD" ../clone; put d 1; save; put b 1"#);
    let recorded = sandbox.content();
    let clone = || open(&sandbox.beside("clone"));
    let reverted = vec![Reverted { path: RepoPath::new("b"), stash: None }];
    assert_eq!(
        movement(&clone(), &recorded),
        Movement { head: HeadMove::Unknown, changed: None, reverted }
    );
    sandbox.sh("put ../clone/d 1; put ../clone/b 1");
    assert_eq!(
        movement(&clone(), &recorded),
        Movement { head: HeadMove::Rewritten, changed: Some(Vec::new()), reverted: Vec::new() }
    );
}

#[test]
fn a_record_that_lists_too_little_gives_no_guess() {
    let sandbox = Sandbox::new(&format!("{FEATURE}; put b 1; put d 1"));
    let mut recorded = sandbox.content();
    recorded.changes.pop();
    recorded.unlisted = 1;
    sandbox.sh("git checkout -q b");
    let Movement { changed, reverted, .. } = movement(&sandbox.repo(), &recorded);
    assert_eq!((changed, reverted.len()), (None, 1));

    sandbox.sh("put b 1; save; put e 1");
    assert_eq!(movement(&sandbox.repo(), &recorded).changed, Some(paths(["e"])));
}

#[test]
fn a_record_with_impossible_paths_does_no_harm() {
    let sandbox = Sandbox::new(&format!("{FEATURE}; put b 1"));
    let mut recorded = sandbox.content();
    let deep = |folders| "x/".repeat(folders) + "x";
    for path in ["", "../x", "/", "a/", "x\0y", &deep(500), &deep(2000), &deep(100_000)] {
        let change = recorded.changes[0].clone();
        recorded.changes.push(wtk_model::Change { path: RepoPath::new(path), ..change });
    }
    sandbox.sh("put b 2; save");
    assert!(movement(&sandbox.repo(), &recorded).changed.unwrap().contains(&RepoPath::new("b")));
}
