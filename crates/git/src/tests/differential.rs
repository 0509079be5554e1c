//! Random work on a checkout, with the fingerprint checked against Git's own tree at every step.

use std::collections::BTreeSet;

use fastrand::Rng;
use wtk_model::RepoPath;

use super::{Sandbox, observe};
use crate::Planning;

/// Few names, so that files, folders and links keep taking each other's places.
const FOLDERS: [&str; 8] = ["", "", "a/", "a/b/", "a b/", "a.txt/", ".specs/", "a/.tasks/b/"];
const NAMES: [&str; 7] = ["a", "b", "a.txt", "a-b.up", "new\nline", "é.log", ".specs"];
const TEXTS: [&str; 6] = ["", r"one\n", r"two\n", r"one\r\n", r"one\r\ntwo\n", r"\0one\r\n"];

const SETUPS: [&str; 7] = [
    "",
    "git config core.untrackedCache true; mkdir ../cache",
    "git config core.autocrlf true",
    "git config core.fileMode false; git config status.showUntrackedFiles no",
    "git config filter.up.clean 'tr a-z A-Z'; put .gitattributes '*.up filter=up\\n*.txt text'",
    "git config index.version 4; put .gitattributes '* text=auto'",
    "git config core.splitIndex true; git config core.untrackedCache true",
];

/// Fills the untracked cache, with folders that are old enough for Git to trust it.
///
/// Each round needs a time of its own. Git compares whole seconds, and would take a changed folder
/// that got its earlier time back for an unchanged one.
fn settle(round: u8) -> String {
    let time = format!("2001010100{round:02}");
    format!("find . -name .git -prune -o -type d -exec touch -t {time} {{}} +; git status")
}

/// Clears the way for a file at `$1`.
const CLEAR: &str = r#"clear() {
    up=$1; while [ "$up" != "${up%/*}" ]; do
        up=${up%/*}; if [ -h "$up" ] || [ -f "$up" ]; then rm "$up"; fi
    done
    rm -rf "$1"; mkdir -p "$(dirname "$1")"
}"#;

fn step(rng: &mut Rng) -> String {
    let mut path = || format!("'{}{}'", rng.choice(FOLDERS).unwrap(), rng.choice(NAMES).unwrap());
    let (path, other) = (path(), path());
    let text = rng.choice(TEXTS).unwrap();
    match rng.u8(..20) {
        0..=6 => format!("clear {path}; put {path} '{text}'"),
        7 => format!("rm -rf {path}"),
        8 => format!("mv {path} ../moved && clear {other} && mv ../moved {other}"),
        9 => format!("[ -f {path} ] && chmod {}x {path}", rng.choice(["+", "-"]).unwrap()),
        10 => format!("clear {path}; ln -s {} {path}", rng.choice(["a", "b", "gone"]).unwrap()),
        11 => {
            format!("put .gitignore '{}'", rng.choice(["", "*.log", "a/", r"a*\n!a.txt"]).unwrap())
        }
        12 => format!("git add -f {path}"),
        13 => "git add -A".to_owned(),
        14 => "git add -N .".to_owned(),
        15 => format!("git rm -rf --cached {path}"),
        16 => "git reset".to_owned(),
        17 => "git commit -m staged".to_owned(),
        18 => "git checkout .".to_owned(),
        _ => "save".to_owned(),
    }
}

/// The oracle's tree, with its objects kept for [`differing`].
fn oracle(sandbox: &Sandbox) -> String {
    let tree = sandbox.oracle();
    sandbox.sh("mkdir -p ../trees; cp -Rf ../copy/.git/objects/* ../trees");
    tree
}

fn differing(sandbox: &Sandbox, old: &str, new: &str) -> Vec<RepoPath> {
    let script =
        format!("GIT_OBJECT_DIRECTORY=../trees git diff-tree -r -z --name-only {old} {new}");
    let mut paths: Vec<_> = sandbox.sh(&script).split_terminator('\0').map(RepoPath::new).collect();
    paths.sort();
    paths
}

/// Set `WTK_GIT_SEEDS` for a longer run.
#[test]
fn the_fingerprint_is_the_tree_that_git_would_write() {
    let seeds = std::env::var("WTK_GIT_SEEDS").map_or(SETUPS.len(), |seeds| seeds.parse().unwrap());
    let mut trees = BTreeSet::new();
    for (seed, setup) in SETUPS.into_iter().cycle().take(seeds).enumerate() {
        let mut rng = Rng::with_seed(seed as u64);
        let sandbox = Sandbox::new(setup);
        let mut story = format!("seed {seed}: {setup}");
        let mut before = (sandbox.content(), oracle(&sandbox));
        for round in 0..20 {
            // A step may not apply, such as moving a file that is not there.
            let mut steps = [(); 3].map(|()| format!("({}) || true\n", step(&mut rng))).concat();
            if setup.contains("untrackedCache") && rng.bool() {
                steps += &settle(round);
            }
            sandbox.sh(&format!("{CLEAR}\n{steps}"));
            story = format!("{story}\n{steps}");

            let repo = sandbox.repo().with_cache(sandbox.beside("cache"));
            let (now, tree) = (observe(&repo), oracle(&sandbox));
            let state = "git status -s -uall; git ls-files --eol; git -C ../copy status -s";
            let fingerprint = now.content.fingerprint.0.as_str();
            assert_eq!(fingerprint, tree, "{story}\n{}\n{now:?}", sandbox.sh(state));

            let changed = repo.changed_since(&before.0, &now, &Planning::default()).unwrap();
            assert_eq!(changed, Some(differing(&sandbox, &before.1, &tree)), "{story}");
            trees.insert(tree.clone());
            before = (now.content, tree);
        }
    }
    assert!(trees.len() > 10 * seeds, "the steps changed too little: {}", trees.len());
}
