//! Repositories in every form that Git can keep them.

use wtk_model::{HeadMove, RepoPath};

use super::{Sandbox, observe, open, paths, snapshot};
use crate::Planning;

const START: &str = "put in/a 1; put out/b 1; put out/deep/.specs/plan.md 1; save first";

#[test]
fn every_layout_gives_the_same_answers() {
    for (options, setup) in [
        ("--object-format=sha256", ""),
        ("--ref-format=reftable", ""),
        ("", "git gc -q; git commit-graph write --reachable; git multi-pack-index write"),
        ("", "git update-index --split-index"),
        ("", "git config feature.manyFiles true; git update-index --index-version 4"),
        ("", "git sparse-checkout set in"),
        ("", "git sparse-checkout set --no-cone /in"),
        ("", "git sparse-checkout set --sparse-index in"),
        ("--object-format=sha256", "git sparse-checkout set --sparse-index in"),
    ] {
        let case = format!("{options} {setup}");
        let Some(sandbox) = Sandbox::with_options(options, "") else { continue };
        sandbox.assert_exact(&case);
        sandbox.sh(&format!("{START}; {setup}"));
        sandbox.assert_exact(&case);
        let (recorded, first) = (sandbox.content(), sandbox.id("HEAD"));
        sandbox.sh("put in/a 2; save; put in/c 3");
        sandbox.assert_exact(&case);

        let (repo, planning) = (sandbox.repo(), Planning::default());
        let now = observe(&repo);
        let movement = repo.movement(&recorded, &now, &planning).unwrap();
        assert!(matches!(movement.head, HeadMove::Advanced { count: 1, .. }), "{case}");
        assert_eq!(movement.changed, Some(paths(["in/a", "in/c"])), "{case}");
        assert_eq!(now.branch.as_deref(), Some("main"), "{case}");
        assert_eq!(repo.resolve(first.short()).unwrap().as_ref(), Some(&first), "{case}");
        assert_eq!(repo.fingerprint_at(&first, &planning).unwrap(), recorded.fingerprint, "{case}");
        assert_eq!(repo.read_at(&first, &RepoPath::new("in/a")).unwrap().unwrap(), b"1", "{case}");
    }
}

#[test]
fn a_file_outside_a_sparse_checkout_counts_when_it_is_there() {
    for options in ["--no-sparse-index", "--sparse-index"] {
        let sandbox = Sandbox::new(&format!("{START}; put out/b 2"));
        let edited = sandbox.fingerprint();
        sandbox.sh(&format!(
            "git checkout -q .; git sparse-checkout set {options} in
            git config sparse.expectFilesOutsideOfPatterns true; put out/b 2"
        ));
        assert_eq!(sandbox.fingerprint(), edited, "{options}");
    }
}

#[test]
fn attributes_that_only_the_index_has_apply() {
    let sandbox = Sandbox::new(&format!(
        r"put .gitattributes '* text'; {START}; git sparse-checkout set --no-cone /in; put in/a '2\r\n'"
    ));
    sandbox.assert_exact("tracked");
    sandbox.sh(r"put in/new 'x\r\n'");
    sandbox.assert_exact("untracked");
}

#[test]
fn worktrees_and_clones_have_the_fingerprint_of_their_source() {
    let sandbox = Sandbox::new(&format!("{START}; put in/a 2; save"));
    sandbox.sh(r#"git worktree add -q ../linked; git clone -q --shared . ../borrowing
        git clone -q --depth 1 "file://$PWD" ../shallow
        git clone -q --separate-git-dir ../apart.git . ../apart"#);
    for name in ["linked", "borrowing", "shallow", "apart"] {
        let content = observe(&open(&sandbox.beside(name))).content;
        assert_eq!(content, sandbox.content(), "{name}");
    }
}

#[test]
fn a_partial_clone_fetches_nothing() {
    for options in ["", "--object-format=sha256"] {
        let sandbox = Sandbox::with_options(options, START).unwrap();
        let recorded = sandbox.content();
        sandbox.sh(r#"put in/a 2; save; git config uploadpack.allowFilter true
            git clone -q --filter=tree:0 "file://$PWD" ../partial"#);
        let before = snapshot(&sandbox.beside("partial"));
        let repo = open(&sandbox.beside("partial"));
        let movement = repo.movement(&recorded, &observe(&repo), &Planning::default()).unwrap();
        assert!(matches!(movement.head, HeadMove::Advanced { count: 1, .. }));
        assert_eq!(movement.changed, None);
        assert_eq!(repo.read_at(&sandbox.id("HEAD~"), &RepoPath::new("in/a")).unwrap(), None);
        assert_eq!(snapshot(&sandbox.beside("partial")), before);
    }
}

#[test]
#[cfg_attr(target_os = "macos", ignore = "APFS refuses names that are not UTF-8")]
fn names_need_not_be_utf8() {
    use wtk_platform::path;

    let sandbox =
        Sandbox::new(r#"git config core.autocrlf true; put "$(printf 'd\377/f\376')" 'x\r\n'"#);
    sandbox.assert_exact("untracked");
    let content = sandbox.content();
    assert_eq!(content.changes[0].path, RepoPath::new(b"d\xff/f\xfe"));

    sandbox.sh("save");
    let moved = sandbox.dir.path().join(path::from_bytes(b"r\xff: \n"));
    std::fs::rename(sandbox.root(), &moved).unwrap();
    assert_eq!(observe(&open(&moved)).content.fingerprint, content.fingerprint);
}
