//! Questions about commits and tracked files.

use wtk_model::{Commit, RepoPath};

use super::{Sandbox, open, paths};
use crate::Removal;

fn path(text: &str) -> RepoPath {
    RepoPath::new(text)
}

#[test]
fn only_a_commits_own_digits_resolve() {
    for options in ["", "--object-format=sha256"] {
        let sandbox = Sandbox::with_options(options, "put a 1; save; git branch beef").unwrap();
        let (repo, head) = (sandbox.repo(), sandbox.id("HEAD"));
        for digits in [head.as_str(), head.short(), &head.short().to_uppercase()] {
            assert_eq!(repo.resolve(digits).unwrap().as_ref(), Some(&head), "{digits}");
        }
        let blob = sandbox.id("HEAD:a");
        for other in
            ["", "beef", "HEAD", "--all", blob.short(), &head.as_str()[..3], &"0".repeat(64)]
        {
            assert_eq!(repo.resolve(other).unwrap(), None, "{other}");
        }
    }
}

#[test]
fn a_files_past_can_be_read() {
    let sandbox = Sandbox::new(
        "put '.specs/[x]/p' 1; put .specs/x/p 1; save; put '.specs/[x]/p' 2; put a 1; save
        rm -r '.specs/[x]'; save dropped; put .specs/x/p 2; save",
    );
    let (repo, plan) = (sandbox.repo(), path(".specs/[x]/p"));
    let [first, second, third] = ["HEAD~3", "HEAD~2", "HEAD~"].map(|name| sandbox.id(name));
    assert_eq!(repo.read_at(&second, &plan).unwrap().unwrap(), b"2");
    assert_eq!(repo.read_at(&third, &plan).unwrap(), None);
    assert_eq!(repo.read_at(&second, &path(".specs")).unwrap(), None);
    assert_eq!(repo.paths_between(&first, &second).unwrap(), paths([".specs/[x]/p", "a"]));
    assert_eq!(repo.commits_touching(&plan, 2).unwrap(), [third.clone(), second.clone()]);

    let removed_by = Commit { id: third, subject: "dropped".to_owned() };
    let removal = Some(Removal { removed_by, last_in: second });
    assert_eq!(repo.removal(&plan).unwrap(), removal);
    assert_eq!(repo.removal(&path(".specs/[x]")).unwrap(), removal);
    assert_eq!(repo.removal(&path("never")).unwrap(), None);
}

#[test]
fn a_removal_is_found_on_a_merged_branch() {
    let sandbox = Sandbox::new(
        "save; git checkout -qb side; put p 1; save; rm p; save dropped
        git checkout -q main; put a 1; save; git merge -q side",
    );
    assert_eq!(sandbox.repo().removal(&path("p")).unwrap().unwrap().last_in, sandbox.id("side~"));
}

#[test]
fn there_is_no_history_before_the_first_commit() {
    let sandbox = Sandbox::new("put a 1");
    let repo = sandbox.repo();
    assert_eq!(repo.commits_touching(&path("a"), usize::MAX).unwrap(), []);
    assert_eq!(repo.removal(&path("a")).unwrap(), None);
    assert_eq!(repo.unpushed().unwrap(), 0);
}

#[test]
fn files_are_listed_as_git_sees_them() {
    let sandbox = Sandbox::new(
        r"put d/kept.log 1; put d/gone 1; put dd 1; save
        rm d/gone; put d/new 1; put d/x.log 1; put d/ok.log 1; put .gitignore '*.log\n!ok.log\nout/'",
    );
    sandbox.sh("ln -s d link; ln -s d link.log; git clone -q . lib");
    let repo = sandbox.repo();
    assert_eq!(repo.files_under(&path("d")).unwrap(), paths(["d/kept.log", "d/new", "d/ok.log"]));
    assert_eq!(repo.tracked_under(&path("d")).unwrap(), paths(["d/gone", "d/kept.log"]));
    assert_eq!(repo.tracked_under(&path("")).unwrap(), paths(["d/gone", "d/kept.log", "dd"]));
    for (file, ignored) in [
        ("d/x.log", true),
        (":!x.log", true),
        ("out/unborn", true),
        ("d/ok.log", false),
        ("d/kept.log", false),
        ("d/new", false),
        ("link/x.log", false),
        ("link.log/new", true),
        ("lib/x.log", false),
    ] {
        assert_eq!(repo.is_ignored(&path(file)).unwrap(), ignored, "{file}");
    }
}

#[test]
fn commits_are_unpushed_until_a_remote_has_them() {
    let sandbox = Sandbox::new("save 1; save 2; git clone -q . ../clone; cd ../clone; save 3");
    assert_eq!(sandbox.repo().unpushed().unwrap(), 2);
    assert_eq!(open(&sandbox.beside("clone")).unpushed().unwrap(), 1);
}
