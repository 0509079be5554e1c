//! The cache is written only after slow work, and never changes an answer.

use std::fs;

use wtk_model::HeadMove;

use super::{Sandbox, observe, snapshot};
use crate::{Planning, Repository};

/// Enough files for a copy of the index to pay, all older than the index.
const MANY: &str = "mkdir ../cache; for n in $(seq 300); do echo 1 > f$n; done
    touch -t 200101010000 f*; save";
const TOUCH: &str = "touch -t 200202020000 f*";

fn cached(sandbox: &Sandbox) -> Repository {
    sandbox.repo().with_cache(sandbox.beside("cache"))
}

fn assert_same_with_cache(sandbox: &Sandbox, case: &str) {
    assert_eq!(observe(&cached(sandbox)).content, sandbox.content(), "{case}");
}

#[test]
fn the_index_is_copied_once_after_every_file_was_touched() {
    let sandbox = Sandbox::new(&format!("{MANY}; put f1 2; put f2 2"));
    let cache = || snapshot(&sandbox.beside("cache"));
    assert_same_with_cache(&sandbox, "ordinary");
    assert!(cache().is_empty());

    sandbox.sh(TOUCH);
    let checkout = snapshot(&sandbox.root());
    assert_same_with_cache(&sandbox, "touched");
    let written = cache();
    assert_eq!(written.len(), 1);
    assert_same_with_cache(&sandbox, "again");
    assert_eq!((cache(), snapshot(&sandbox.root())), (written, checkout));

    // Only the copy knows these files to be unchanged without reading them.
    sandbox.sh("git config filter.log.clean 'echo >> ../read; cat'; put .git/info/attributes 'f3* filter=log'");
    observe(&cached(&sandbox));
    assert!(!sandbox.beside("read").exists());
    sandbox.content();
    assert!(sandbox.beside("read").exists());
}

#[test]
fn a_copy_of_the_index_hides_nothing() {
    let sandbox = Sandbox::new(&format!("{MANY}; {TOUCH}"));
    for step in [
        "true",
        "echo 2 > f7",
        "for copy in ../cache/*; do echo junk > $copy; done",
        "put .gitignore 'f8\\nnew'; git update-index --force-remove f8",
        "put new 1; git update-index --add new",
    ] {
        sandbox.sh(step);
        assert_same_with_cache(&sandbox, step);
        assert_eq!(snapshot(&sandbox.beside("cache")).len(), 1, "{step}");
    }

    let repo = cached(&sandbox);
    let observation = repo.observe().unwrap();
    fs::remove_dir_all(sandbox.beside("cache")).unwrap();
    assert_eq!(observation.finish(&repo, &Planning::default()).unwrap().content, sandbox.content());
    assert!(!sandbox.beside("cache").exists());
}

#[test]
fn readers_may_fill_the_cache_at_once() {
    let sandbox = Sandbox::new(&format!("{MANY}; put f1 2; {TOUCH}"));
    std::thread::scope(|scope| {
        for _ in 0..6 {
            scope.spawn(|| assert_same_with_cache(&sandbox, "racing"));
        }
    });
    assert_eq!(snapshot(&sandbox.beside("cache")).len(), 1);
}

#[test]
fn the_folders_outside_a_sparse_index_are_searched_once() {
    let sandbox = Sandbox::new(
        r"mkdir ../cache; put in/a 1; git add in; blob=$(git rev-parse :in/a)
        (seq 5000; echo deep/.specs/plan.md) | sed s,^,out/, | while read -r path; do
            printf '100644 %s\t%s\n' $blob $path
        done | git update-index --index-info
        git commit -qm wide
        git sparse-checkout init --cone --sparse-index; git sparse-checkout set in",
    );
    assert_same_with_cache(&sandbox, "searched");
    let written = snapshot(&sandbox.beside("cache"));
    assert_eq!(written.len(), 1);
    assert_same_with_cache(&sandbox, "recalled");
    assert_eq!(snapshot(&sandbox.beside("cache")), written);
}

#[test]
fn a_long_history_is_counted_once() {
    let sandbox = Sandbox::new("mkdir ../cache; save");
    let recorded = sandbox.content();
    let count = || {
        let repo = cached(&sandbox);
        match repo.movement(&recorded, &observe(&repo), &Planning::default()).unwrap().head {
            HeadMove::Advanced { count, .. } => count,
            other => panic!("{other:?}"),
        }
    };
    sandbox.sh(r"for n in $(seq 600); do
            printf 'commit refs/heads/main\ncommitter t <t> 1700000000 +0000\ndata 0\n'
            [ $n != 1 ] || echo 'from main^0'
        done | git fast-import --quiet");
    assert_eq!(count(), 600);
    let written = snapshot(&sandbox.beside("cache"));
    assert_eq!(written.len(), 1);
    sandbox.sh("save");
    assert_eq!(count(), 601);
    assert_eq!(snapshot(&sandbox.beside("cache")), written);

    let file = written.keys().next().unwrap();
    fs::write(file, fs::read_to_string(file).unwrap().replace(" 600", " 700")).unwrap();
    assert_eq!(count(), 601);
    sandbox.sh("git reset -q --hard HEAD~11");
    assert_eq!(count(), 590);
}

#[test]
fn a_large_file_is_read_once_and_no_edit_to_it_is_missed() {
    let sandbox =
        Sandbox::new("mkdir ../cache; put a 1; save; yes | head -c 100000 > big; sleep 0.1");
    assert_same_with_cache(&sandbox, "first");
    let written = snapshot(&sandbox.beside("cache"));
    assert_eq!(written.len(), 1);
    assert_same_with_cache(&sandbox, "again");
    assert_eq!(snapshot(&sandbox.beside("cache")), written);

    for step in [
        "cp -p big ../old; printf n | dd of=big conv=notrunc; touch -r ../old big",
        "printf '\\r\\n' | dd of=big conv=notrunc; sleep 0.1",
        "git config core.autocrlf true",
        "for kept in ../cache/*; do echo junk >> $kept; done",
    ] {
        sandbox.sh(step);
        assert_same_with_cache(&sandbox, step);
    }
}

#[test]
fn the_users_untracked_cache_is_used_and_hides_nothing() {
    let sandbox = Sandbox::new(
        "mkdir ../cache; put a/file 1; put was-a-file 1; save; git config core.untrackedCache true
        touch -t 200101010000 . a; git status",
    );
    assert_same_with_cache(&sandbox, "first");
    assert!(sandbox.beside("cache/git-lists-folders").exists());
    for step in [
        "put a/new 1",
        "put b/c/new 1",
        "rm was-a-file; put was-a-file/new 1",
        "git init -q b/nested",
    ] {
        sandbox.sh(step);
        assert_same_with_cache(&sandbox, step);
    }

    sandbox.sh("git config core.untrackedCache false; git status");
    assert_same_with_cache(&sandbox, "off");
    assert!(!sandbox.beside("cache/git-lists-folders").exists());
}

#[test]
fn the_kept_differences_of_two_commits_follow_later_work() {
    let sandbox = Sandbox::new(&format!("{MANY}; put f1 2"));
    let recorded = sandbox.content();
    for (step, count) in [
        ("sed -i.log s/1/2/ f*; rm *.log; save", 299),
        ("echo 1 > f2", 298),
        ("put new 1", 299),
        ("save", 299),
    ] {
        sandbox.sh(step);
        let changed = |repo: Repository| {
            repo.changed_since(&recorded, &observe(&repo), &Planning::default()).unwrap().unwrap()
        };
        assert_eq!(changed(cached(&sandbox)), changed(sandbox.repo()), "{step}");
        assert_eq!(changed(cached(&sandbox)).len(), count, "{step}");
    }
}
