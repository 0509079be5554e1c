//! Finding a checkout, whatever the environment says.

use super::{Sandbox, observe, open};
use crate::{Error, Repository};

#[test]
fn a_checkout_is_found_from_any_of_its_folders() {
    let sandbox = Sandbox::new(
        "put src/deep/a 1; save; mkdir src/.git
        git worktree add -q -b feat/x ../linked; git worktree add -q ../gone; rm -r ../gone",
    );
    for (name, branch) in [("app", "main"), ("linked", "feat/x")] {
        let repo = open(&sandbox.beside(name).join("src/deep"));
        let git_dir = sandbox.sh(&format!("git -C ../{name} rev-parse --absolute-git-dir"));
        assert_eq!(repo.root(), sandbox.beside(name));
        assert_eq!(repo.git_dir().to_str().unwrap(), git_dir);
        assert_eq!(repo.branch().unwrap().as_deref(), Some(branch));
        assert_eq!(repo.worktrees(), [sandbox.root(), sandbox.beside("linked")]);
    }
    sandbox.sh("git checkout -q --detach");
    assert_eq!(sandbox.repo().branch().unwrap(), None);
    assert_eq!(
        format!("git version {}", sandbox.repo().version().unwrap()),
        sandbox.sh("git version")
    );
}

#[test]
fn a_broken_repository_is_an_error() {
    let sandbox =
        Sandbox::new("put a 1; save; put ../lost/.git 'gitdir: nowhere'; put .git/index junk");
    assert!(matches!(Repository::discover(sandbox.beside("lost")), Err(Error::BrokenLink(_))));
    let repo = sandbox.repo();
    let error = repo.observe().unwrap().finish(&repo, &crate::Planning::default()).unwrap_err();
    assert!(error.to_string().contains("index"), "{error}");
}

#[test]
fn a_place_survives_a_move_and_differs_in_each_copy() {
    let sandbox = Sandbox::new(
        "save; git clone -q . ../clone; cp -Rp . ../twin; git worktree add -q ../linked",
    );
    let id = |name| open(&sandbox.beside(name)).place().id;
    let first = id("app");
    assert!(["clone", "twin", "linked"].map(id).iter().all(|&other| other != first));
    sandbox.sh("save; git gc -q; mv ../app ../moved");
    if sandbox.beside("moved").metadata().unwrap().created().is_ok() {
        assert_eq!(id("moved"), first);
    } else {
        wtk_skip::because("this file system keeps no birth times");
    }
}

/// Runs a test again in a process of its own, after `exports`. True in that process.
fn is_rerun(test: &str, exports: &str) -> bool {
    if std::env::var_os("WTK_GIT_RERUN").is_some() {
        return true;
    }
    let sandbox = Sandbox::new("put a 1; save; put a 2; git init -q ../other");
    let mut shell =
        sandbox.shell(&format!(r#"export WTK_GIT_RERUN=1 {exports}; "$0" --exact "$1""#));
    shell.arg(std::env::current_exe().unwrap()).arg(format!("tests::discovery::{test}"));
    let output = String::from_utf8(shell.output().unwrap().stdout).unwrap();
    assert!(output.contains("ok. 1 passed"), "{output}");
    false
}

#[test]
fn a_git_hooks_environment_is_ignored() {
    let exports = "GIT_DIR=../other/.git GIT_WORK_TREE=../other GIT_INDEX_FILE=../index";
    if is_rerun("a_git_hooks_environment_is_ignored", exports) {
        let content = observe(&open(".".as_ref())).content;
        assert!(matches!(&content.changes[..], [a] if a.base.is_some() && a.work.is_some()));
    }
}

#[test]
fn only_observing_needs_the_git_program() {
    if is_rerun("only_observing_needs_the_git_program", "PATH=/dev/null/none:../none") {
        let repo = open(".".as_ref());
        assert_eq!(repo.branch().unwrap().as_deref(), Some("main"));
        assert!(matches!(repo.observe(), Err(Error::GitMissing)));
    }
}

#[test]
fn the_search_stops_at_a_ceiling() {
    if is_rerun("the_search_stops_at_a_ceiling", r#"GIT_CEILING_DIRECTORIES="$PWD"; mkdir sub"#) {
        assert!(Repository::discover("sub").unwrap().is_none());
        assert!(Repository::discover(".").unwrap().is_some());
    }
}

#[test]
fn a_place_is_not_named_after_its_user() {
    if is_rerun("a_place_is_not_named_after_its_user", "USER=app") {
        assert_eq!(open(".".as_ref()).place().name, "checkout");
        assert_eq!(open("../other".as_ref()).place().name, "other");
    }
}
