//! Each known way to miss a change, or to see one that is not there.

use std::collections::HashSet;

use wtk_model::{Blob, Change, Operation, RepoPath};

use super::{Sandbox, observe, open, paths};
use crate::Planning;

const START: &str = r"put a 'one\n'; put src/b 'two\n'; put src/.specs/plan.md plan; save; ";

/// Checks the fingerprint against the oracle after each step of each story.
fn assert_exact(stories: &[&[&str]]) {
    for story in stories {
        let sandbox = Sandbox::new(START);
        for step in *story {
            sandbox.sh(step);
            sandbox.assert_exact(&format!("{step} in {story:?}"));
        }
    }
}

/// Checks that every edit gives a fingerprint of its own, and that `undo` gives the first again.
fn assert_told_apart(setup: &str, edits: &[&str], undo: &str) {
    let sandbox = Sandbox::new(&format!("{START}{setup}"));
    let first = sandbox.fingerprint();
    let mut seen = HashSet::from([first.clone()]);
    for edit in edits {
        sandbox.sh(edit);
        assert!(seen.insert(sandbox.fingerprint()), "`{edit}` was missed after `{setup}`");
    }
    sandbox.sh(undo);
    assert_eq!(sandbox.fingerprint(), first, "{setup}");
}

#[test]
fn the_index_does_not_count() {
    assert_exact(&[
        &["put a new; git add a", r"put a 'one\n'"],
        &["put c new; git add -N c", "put c newer", "rm c"],
        &["put c new; git add c; put .gitignore c", "put c newer", "git reset -q"],
        &["git rm -q --cached a", "git add -N a", "git rm -q --cached a; put .gitignore a"],
        &["git mv src/.specs src/specs", "git mv src/specs .tasks", "git rm -rqf .tasks"],
        &["rm .git/index"],
    ]);
}

#[test]
fn files_folders_and_links_take_each_others_places() {
    assert_exact(&[
        &["rm a; put a/x new", "git add -A", "rm -r a; put a other"],
        &["rm -r src; put src file", "rm src; put lib/b other; ln -s lib src"],
        &["ln -s a link", "save; rm link; ln -s gone link", "rm link; put link a"],
        &["put .specs code", "save; put .specs more", "rm .specs; put .specs/plan.md plan"],
        &["put .tasks/t.md plan; save; rm -r .tasks; put .tasks code", "git add -A"],
        &["put src/c new; git add src/c; rm -r src; ln -s src src"],
        &["git rm -rq .; rm -rf src"],
    ]);
}

#[test]
fn settings_hide_nothing() {
    assert_exact(&[
        &["git config status.showUntrackedFiles no; put new/deep/x 1", "put new/deep/x 2"],
        &["chmod +x a; put c new; chmod +x c", "git config core.fileMode false", "put a edited"],
        &["ln -s a l; save; git config core.symlinks false; rm l; put l a", "put l src"],
        &["git config status.renames copies; git config status.showStash true; git mv a c"],
    ]);
}

#[test]
fn line_endings_and_filters_are_applied_as_git_add_would() {
    assert_exact(&[
        &["git config core.autocrlf input", r"put a 'one\r\n'", r"put c 'x\r\n'; put d '\0\r\n'"],
        &[r"put c 'x\r\n'; save; git config core.autocrlf true", r"put c 'y\r\n'", r"put c 'y\n'"],
        &[r"put c 'x\r\n'; save; put .gitattributes '* text=auto'; put c 'yy\r\n'"],
        &[r"put c 'x\r\n'; save; put .gitattributes 'c eol=crlf'; put c 'yy\r\n'"],
        &[r"put c 'x\r\n\1'; save; git config core.autocrlf true; put c 'yyy\r\n'"],
        &[r"git config core.autocrlf true; put .gitattributes 'c -text'; put c 'x\r\n'"],
        &[
            r"put c 'X\r\n'; save; git config filter.up.clean 'tr a-z A-Z'",
            r"git config core.ignoreStat true; put .gitattributes 'c filter=up'; put c 'yy\r\n'",
            r"git config core.ignoreStat false; put .gitattributes 'c filter=up text=auto'",
            r"put .gitattributes 'c working-tree-encoding=UTF-16LE text=auto'; put c 'y\0\r\0\n\0'",
        ],
        &[r"put .gitattributes '* text'; save; rm .gitattributes; put a 'two\r\n'"],
        &[r"put .gitattributes 'c ident'; put c '$Id: old $\n'"],
        &[r"put .gitattributes 'c working-tree-encoding=UTF-16LE'; put c 'h\0i\0'"],
        &[
            "git config filter.big.clean cksum; put .git/info/attributes '*.bin filter=big -text'",
            r#"put x.bin '\0data'; put 'odd "name\.bin' data"#,
            r"save; put x.bin '\0other\r\n'",
        ],
        &[
            "git config core.autocrlf true; head -c 65535 /dev/zero | tr '\\0' x > c; printf '\\r\\n' >> c",
        ],
    ]);
}

#[test]
fn conflicts_count_as_the_files_on_disk() {
    let sandbox = Sandbox::new(START);
    sandbox.sh(
        "git checkout -qb side; put a side; put c side; rm src/b; save
        git checkout -q main; put a main; put c main; put src/b main; save; git merge side || true",
    );
    sandbox.assert_exact("conflict");
    sandbox.sh("put a settled; rm c");
    sandbox.assert_exact("half settled");
}

#[test]
fn files_that_git_is_told_not_to_watch_count() {
    let edits = ["put a 1", "put a 2", "chmod +x a", "rm a; ln -s src a", "rm a; put a/x 1"];
    let undo = r"rm -r a; put a 'one\n'";
    for layout in ["--index-version 3", "--index-version 4", "--split-index"] {
        for flag in ["--assume-unchanged", "--skip-worktree"] {
            assert_told_apart(&format!("git update-index {flag} {layout} a"), &edits, undo);
        }
    }
    assert_told_apart("git update-index --assume-unchanged a", &["rm a"], r"put a 'one\n'");
    let staged = "put a 1; git add a; git update-index --assume-unchanged a";
    assert_told_apart(staged, &["put a 2", r"put a 'one\n'"], "put a 1");
}

#[test]
fn a_monitor_that_reports_nothing_is_not_asked() {
    let setup = r#"put ../monitor '#!/bin/sh\nprintf "token\\0"'; chmod +x ../monitor
        git config core.fsmonitor "$PWD/../monitor"; git config core.untrackedCache true
        git config status.showUntrackedFiles all; touch -t 200101010000 a src/b src .
        git status; git status"#;
    assert_told_apart(setup, &["put a 1", "put src/c 1"], r"rm src/c; put a 'one\n'");
}

#[test]
fn every_edit_inside_another_repository_counts() {
    let library = "git init -q ../lib; (cd ../lib; put x 0; put .specs/p 0; save); ";
    let nested = "git clone -q ../lib lib";
    let submodule = "git submodule -q add ../lib lib; save; git config submodule.lib.ignore all
        git -C lib config status.showUntrackedFiles no";
    let edits = [
        "put lib/new 1",
        "put lib/new 2",
        "rm lib/new; git -C lib update-index --assume-unchanged x; put lib/x 1",
        "put lib/x 2",
        "cd lib; git update-index --no-assume-unchanged x; save",
    ];
    for setup in [nested, submodule] {
        let setup = format!("{library}{setup}");
        Sandbox::new(&format!("{START}{setup}")).assert_exact(&setup);
        assert_told_apart(&setup, &edits, "git -C lib reset -q --hard HEAD~; put lib/.specs/p 1");
    }
    assert_told_apart("git init -q lib", &["put lib/x 1", "put lib/x 2"], "rm lib/x");
    let over_a_file = ["rm a; git init -q a; put a/x 1", "put a/x 2"];
    assert_told_apart("", &over_a_file, r"rm -rf a; put a 'one\n'");
    let add = format!("{library}git submodule -q add ../lib lib; save");
    assert_exact(&[&[&add, "git submodule -q deinit lib", "rmdir lib", "put lib file"]]);
}

#[test]
fn a_repository_of_plans_is_no_code() {
    let sandbox = Sandbox::new(START);
    let first = sandbox.fingerprint();
    for step in
        ["git init -q .specs; cd .specs; put p 1; save", "save", "put .specs/p 2", "rm -rf .specs"]
    {
        sandbox.sh(step);
        assert_eq!(sandbox.fingerprint(), first, "{step}");
    }
}

#[test]
fn a_pipe_in_a_files_place_is_not_opened() {
    let sandbox = Sandbox::new(&format!("{START}rm a"));
    let without = sandbox.fingerprint();
    sandbox.sh("mkfifo a");
    assert_eq!(sandbox.fingerprint(), without);
}

#[test]
fn the_same_code_keeps_its_fingerprint() {
    let sandbox = Sandbox::new(&format!(r"{START}put c 'new\n'; put NOTES.md 0"));
    let planning = Planning::new(paths(["NOTES.md"]));
    let fingerprint = |name| {
        let repo = open(&sandbox.beside(name));
        repo.observe().unwrap().finish(&repo, &planning).unwrap().content.fingerprint
    };
    let first = fingerprint("app");
    for step in ["save", "put NOTES.md 1; put src/.specs/plan.md 1; put x/.agentit/y 1", "save"] {
        sandbox.sh(step);
        assert_eq!(fingerprint("app"), first, "{step}");
        assert_eq!(sandbox.repo().fingerprint_at(&sandbox.id("HEAD"), &planning).unwrap(), first);
    }
    sandbox.sh("git clone -qc core.autocrlf=true . ../crlf; touch ../crlf/c");
    assert_eq!(fingerprint("crlf"), first);
}

/// Records store the fingerprint, so these values must never change.
#[test]
fn the_definition_is_frozen() {
    let sandbox = Sandbox::new(START);
    assert_eq!(sandbox.fingerprint(), "faa44030336d995700d30fe7eb89c3ac6605a2e6");
    sandbox.sh("git init -q lib; cd lib; put x 0; save; put x 1");
    assert_eq!(sandbox.fingerprint(), "1a4e170e7302f9d1be91422ffe71ef20f8c40f8f");
}

#[test]
fn changes_name_both_sides_and_plans_are_listed_apart() {
    let sandbox = Sandbox::new(&format!("{START}put a new; rm src/b; put .tasks/t.md plan"));
    let blob = |id| Some(Blob { mode: 0o100_644, id });
    let work = sandbox.sh("git hash-object a").try_into().unwrap();
    let checkout = observe(&sandbox.repo());
    assert_eq!(checkout.content.head, Some(sandbox.id("HEAD")));
    assert_eq!(
        checkout.content.changes,
        [
            Change { path: RepoPath::new("a"), base: blob(sandbox.id("HEAD:a")), work: blob(work) },
            Change {
                path: RepoPath::new("src/b"),
                base: blob(sandbox.id("HEAD:src/b")),
                work: None
            },
        ]
    );
    assert_eq!(checkout.planning, paths([".tasks/t.md"]));
}

#[test]
fn an_open_operation_is_named() {
    for options in ["", "--ref-format=reftable"] {
        let setup = "put a 0; save; git checkout -qb side; put a 1; save; git checkout -q main
            put a 2; save; put a 3; save";
        let Some(sandbox) = Sandbox::with_options(options, setup) else { continue };
        for (begin, end, operation) in [
            ("merge side", "merge --abort", Operation::Merge),
            ("rebase side", "rebase --abort", Operation::Rebase),
            ("rebase --apply side", "rebase --abort", Operation::Rebase),
            ("format-patch -1 --stdout side | git am", "am --abort", Operation::Am),
            ("cherry-pick side", "cherry-pick --abort", Operation::CherryPick),
            ("revert HEAD~", "revert --abort", Operation::Revert),
            ("bisect start", "bisect reset", Operation::Bisect),
        ] {
            sandbox.sh(&format!("git {begin} || true"));
            assert_eq!(observe(&sandbox.repo()).operation, Some(operation), "{begin} {options}");
            sandbox.sh(&format!("git {end}"));
            assert_eq!(observe(&sandbox.repo()).operation, None, "{end} {options}");
        }
    }
}
