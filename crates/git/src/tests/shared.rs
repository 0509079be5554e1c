//! Shared refs, on a bare repository beside the checkout.

use std::thread;

use super::{Sandbox, open, snapshot};
use crate::{Error, Repository, Swap};

fn with_remote(options: &str) -> Sandbox {
    let script = r#"put a 1; save; put a 2; save; git clone -q --bare . ../hub.git
        git remote add origin ../hub.git; git config remote.origin.fetch '+refs/*:refs/remotes/all/*'
        git -C ../hub.git config uploadpack.allowFilter true
        git clone -q --depth 1 --filter=tree:0 "file://$PWD/../hub.git" ../clone"#;
    Sandbox::with_options(options, script).unwrap()
}

#[test]
fn a_swap_needs_the_latest_commit_and_leaves_the_clones_alone() {
    for options in ["", "--object-format=sha256"] {
        let sandbox = with_remote(options);
        sandbox.sh(r"put .git/hooks/pre-push '#!/bin/sh\nexit 1'; chmod +x .git/hooks/pre-push
            git config push.gpgSign true; git tag -am v1 v1; git config push.followTags true");
        let clones = || [snapshot(&sandbox.root()), snapshot(&sandbox.beside("clone"))];
        let before = clones();
        let (here, there) = (sandbox.repo(), open(&sandbox.beside("clone")));
        let (ours, theirs) = (here.shared_ref("origin", "t"), there.shared_ref("origin", "t"));
        let text = "\n# é\n\n  owner  \n\n";

        assert_eq!(theirs.read().unwrap(), None);
        assert_eq!(ours.swap(None, text).unwrap(), Swap::Won);
        assert_eq!(theirs.swap(None, text).unwrap(), Swap::Lost);
        let first = theirs.read().unwrap().unwrap();
        assert_eq!(first.text, text);
        assert_eq!(theirs.swap(Some(&first.commit), text).unwrap(), Swap::Won);
        assert_eq!(ours.swap(Some(&first.commit), "late").unwrap(), Swap::Lost);
        assert_eq!(ours.read().unwrap(), theirs.read().unwrap());

        assert_eq!(clones(), before);
        let hub = sandbox.sh("cd ../hub.git; git fsck --strict --no-dangling
            git for-each-ref --format='%(refname) %(authorname)'");
        assert_eq!(hub, "refs/heads/main test\nrefs/wtk-handoff/t wtk-handoff");
    }
}

#[test]
fn one_racer_wins() {
    let sandbox = with_remote("");
    let repo = sandbox.repo();
    let clone = open(&sandbox.beside("clone"));
    for round in 0..4 {
        let expected = repo.shared_ref("origin", "t").read().unwrap().map(|shared| shared.commit);
        let race = |repo: &Repository| {
            repo.shared_ref("origin", "t").swap(expected.as_ref(), "mine").unwrap()
        };
        let results = thread::scope(|scope| {
            let racers = [&repo, &clone, &repo, &clone].map(|it| scope.spawn(move || race(it)));
            racers.map(|racer| racer.join().unwrap())
        });
        assert_eq!(results.iter().filter(|&&swap| swap == Swap::Won).count(), 1, "round {round}");
    }
}

#[test]
fn names_are_escaped_as_remotes_already_hold_them() {
    let sandbox = with_remote("");
    let repo = sandbox.repo();
    for (name, escaped) in [
        ("az09-_", "az09-_"),
        ("AZ", "%41%5a"),
        ("a/b.c~%", "a%2fb%2ec%7e%25"),
        ("é\n", "%c3%a9%0a"),
    ] {
        assert_eq!(repo.shared_ref("origin", name).name(), format!("refs/wtk-handoff/{escaped}"));
    }
}

#[test]
fn every_name_has_a_ref_of_its_own() {
    let sandbox = with_remote("");
    let repo = sandbox.repo();
    let long = ["é".repeat(300), "é".repeat(301)];
    for name in ["a", "A", "%41", "a/b", "a.lock", "..", "", "-x *:@{\n", &long[0], &long[1]] {
        assert_eq!(repo.shared_ref("origin", name).swap(None, name).unwrap(), Swap::Won, "{name}");
    }
}

#[test]
fn a_refusal_is_no_lost_race() {
    let sandbox = with_remote("");
    sandbox.sh(r"git remote add gone ../gone.git; cd ../hub.git
        put hooks/pre-receive '#!/bin/sh\necho closed today; exit 1'; chmod +x hooks/pre-receive");
    let repo = sandbox.repo();
    let refusal = |remote| repo.shared_ref(remote, "t").swap(None, "mine").unwrap_err();
    assert!(
        matches!(refusal("origin"), Error::RefRefused { reason, .. } if reason.contains("closed today"))
    );
    assert!(matches!(refusal("gone"), Error::Remote { reason, .. } if reason.contains("gone.git")));
    assert!(matches!(repo.shared_ref("gone", "t").read(), Err(Error::Remote { .. })));
    assert!(matches!(repo.shared_ref("--all", "t").read(), Err(crate::Error::UnknownRemote(_))));
}
