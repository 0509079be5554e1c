//! Tests against real repositories, with `git` as the oracle.
//!
//! They live inside the crate so that its own Git processes can be kept from the user's settings.

mod cache;
mod differential;
mod discovery;
mod fingerprint;
mod history;
mod layouts;
mod movement;
mod shared;

use std::collections::BTreeMap;
use std::fs;
use std::os::unix::fs::MetadataExt as _;
use std::path::{Path, PathBuf};
use std::process::Command;

use tempfile::TempDir;
use wtk_model::{Checkout, Content, ObjectId, RepoPath};

use crate::{Planning, Repository};

pub(crate) fn isolate(command: &mut Command) {
    command.envs([
        ("HOME", "/dev/null"),
        ("XDG_CONFIG_HOME", "/dev/null"),
        ("GIT_CONFIG_GLOBAL", "/dev/null"),
        ("GIT_CONFIG_NOSYSTEM", "1"),
        ("GIT_ATTR_NOSYSTEM", "1"),
    ]);
}

/// Shell functions for the tests' scripts.
const PRELUDE: &str = r#"
put() { mkdir -p "$(dirname "$1")"; printf "$2" > "$1"; }
save() { git add -A; git commit -q --allow-empty -m "${1:-work}"; }
"#;

/// A temporary folder that holds a checkout named `app`.
struct Sandbox {
    dir: TempDir,
}

impl Sandbox {
    fn new(script: &str) -> Self {
        Self::with_options("", script).unwrap()
    }

    /// None if this Git does not know the options.
    fn with_options(options: &str, script: &str) -> Option<Self> {
        let sandbox = Self { dir: TempDir::new().unwrap() };
        fs::create_dir(sandbox.root()).unwrap();
        if sandbox.sh(&format!("git init -q -b main --template= {options} || echo no")) == "no" {
            wtk_skip::because(&format!("this Git lacks {options}"));
            return None;
        }
        sandbox.sh(script);
        Some(sandbox)
    }

    fn beside(&self, name: &str) -> PathBuf {
        self.dir.path().canonicalize().unwrap().join(name)
    }

    fn root(&self) -> PathBuf {
        self.beside("app")
    }

    fn shell(&self, script: &str) -> Command {
        let mut shell = Command::new("sh");
        shell.env_clear().env("PATH", std::env::var_os("PATH").unwrap());
        isolate(&mut shell);
        for role in ["AUTHOR", "COMMITTER"] {
            shell.env(format!("GIT_{role}_NAME"), "test");
            shell.env(format!("GIT_{role}_EMAIL"), "test@example.invalid");
            shell.env(format!("GIT_{role}_DATE"), "1700000000 +0000");
        }
        shell.envs([("GIT_ALLOW_PROTOCOL", "file"), ("GIT_EDITOR", "true")]);
        // Git's upkeep would go on writing in the background after the script ends.
        shell.env("GIT_CONFIG_PARAMETERS", "'maintenance.auto=false' 'gc.auto=0'");
        shell.current_dir(self.root()).arg("-ec").arg(format!("{PRELUDE}{script}"));
        shell
    }

    /// Runs a script in the checkout, and gives what it printed.
    fn sh(&self, script: &str) -> String {
        let output = self.shell(script).output().unwrap();
        assert!(output.status.success(), "{script}\n{}", String::from_utf8_lossy(&output.stderr));
        String::from_utf8_lossy(&output.stdout).trim().to_owned()
    }

    fn id(&self, revision: &str) -> ObjectId {
        self.sh(&format!("git rev-parse '{revision}'")).try_into().unwrap()
    }

    fn repo(&self) -> Repository {
        open(&self.root())
    }

    fn content(&self) -> Content {
        observe(&self.repo()).content
    }

    fn fingerprint(&self) -> String {
        self.content().fingerprint.0.to_string()
    }

    /// The tree that `git add -A` makes in a copy, less the planning folders.
    fn oracle(&self) -> String {
        self.sh(r#"rm -rf ../copy; cp -Rp . ../copy; cd ../copy; git add -A
            for folder in .specs .tasks .checks .agentit .wtk-handoff; do
                set -- "$@" ":(glob)**/$folder/**"
            done
            git rm -rqf --cached --sparse --ignore-unmatch -- "$@"; git write-tree"#)
    }

    /// Checks the fingerprint against the oracle, and that taking it wrote nothing.
    #[track_caller]
    fn assert_exact(&self, case: &str) {
        let before = snapshot(&self.root());
        let fingerprint = self.fingerprint();
        assert_eq!(snapshot(&self.root()), before, "{case}: files were written");
        assert_eq!(fingerprint, self.oracle(), "{case}\n{}", self.sh("git status --short -uall"));
    }
}

fn open(dir: &Path) -> Repository {
    Repository::discover(dir).unwrap().unwrap()
}

fn observe(repo: &Repository) -> Checkout {
    repo.observe().unwrap().finish(repo, &Planning::default()).unwrap()
}

fn paths<const N: usize>(paths: [&str; N]) -> Vec<RepoPath> {
    paths.map(RepoPath::new).to_vec()
}

/// Every file and folder under `dir`, with its inode and the time of its last write.
fn snapshot(dir: &Path) -> BTreeMap<PathBuf, (u64, i64, i64)> {
    let mut found = BTreeMap::new();
    for entry in fs::read_dir(dir).unwrap().map(Result::unwrap) {
        let metadata = entry.metadata().unwrap();
        // Git renews the time of a split index's shared part whenever it reads it.
        if !entry.file_name().as_encoded_bytes().starts_with(b"sharedindex.") {
            found.insert(entry.path(), (metadata.ino(), metadata.mtime(), metadata.mtime_nsec()));
        }
        if metadata.is_dir() {
            found.extend(snapshot(&entry.path()));
        }
    }
    found
}
