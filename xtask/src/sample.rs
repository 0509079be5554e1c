//! A tiny, sound copy of this repository's layout, for tests to break.

use std::fmt::Debug;
use std::path::PathBuf;
use std::sync::{Mutex, MutexGuard, PoisonError};

use anyhow::Result;
use tempfile::TempDir;

use crate::files;
use crate::process::Run as _;
use crate::project::Project;
use crate::workspace::Workspace;

const MANIFEST: &str = r#"[package]
name = "wtk-handoff"
description = "A sample"
version.workspace = true
edition = "2024"

[dependencies]
wtk-store.workspace = true

[workspace]
members = ["crates/*"]

[workspace.package]
version = "1.2.3"
rust-version = "1.95"
license = "MIT"

[workspace.dependencies]
wtk-model = { path = "crates/model" }
wtk-store = { path = "crates/store" }
"#;

const FILES: [(&str, &str); 14] = [
    ("Cargo.toml", MANIFEST),
    ("src/main.rs", "fn main() {\n    println!(\"wtk-handoff {}\", wtk_store::VERSION);\n}\n"),
    (
        "tests/e2e.rs",
        "mod formats {\n    #[test]\n    fn block() {\n        assert_eq!(wtk_store::VERSION.len(), 5);\n    }\n}\n",
    ),
    (
        "crates/model/Cargo.toml",
        "[package]\nname = \"wtk-model\"\nversion.workspace = true\nedition = \"2024\"\n",
    ),
    (
        "crates/model/src/lib.rs",
        "//! Words.\n//!\n//! Must not know: files.\n\npub const VERSION: &str = \"1.2.3\";\n",
    ),
    (
        "crates/store/Cargo.toml",
        "[package]\nname = \"wtk-store\"\nversion.workspace = true\nedition = \"2024\"\n\n[dependencies]\nwtk-model.workspace = true\n",
    ),
    (
        "crates/store/src/lib.rs",
        "//! Files.\n//!\n//! Must not know: Git.\n\npub use wtk_model::VERSION;\n",
    ),
    ("fuzz/Cargo.toml", "[package]\nname = \"fuzz\"\nedition = \"2024\"\n\n[workspace]\n"),
    ("fuzz/src/main.rs", "fn main() {}\n"),
    ("fuzz/Cargo.lock", "version = 4\n\n[[package]]\nname = \"fuzz\"\nversion = \"0.0.0\"\n"),
    ("README.md", "It needs Rust 1.95. See [the crates](docs/architecture.md#the-crates).\n"),
    (
        "docs/architecture.md",
        "# The `crates`\n\n| Crate | Its one job | Depends on |\n| --- | --- | --- |\n| `model` | Words | |\n| `store` | Files | `model` |\n",
    ),
    ("LICENSE-APACHE", "Apache\n"),
    ("LICENSE-MIT", "MIT\n"),
];

/// Linux refuses to run a file that is open for writing, and another thread's child process holds
/// every open file for an instant. So one test at a time writes programs and starts them.
static TURN: Mutex<()> = Mutex::new(());

pub(crate) struct Sample {
    pub(crate) workspace: Workspace,
    pub(crate) project: Project,
    folder: TempDir,
    _turn: MutexGuard<'static, ()>,
}

impl Sample {
    pub(crate) fn new() -> Result<Self> {
        let turn = TURN.lock().unwrap_or_else(PoisonError::into_inner);
        let folder = tempfile::tempdir()?;
        let project = Project::create(folder.path(), &folder.path().join("binary"))?;
        for (path, text) in FILES {
            project.write(path, text)?;
        }
        let workspace = Workspace { root: project.root.clone(), target: folder.path().join("out") };
        workspace.cargo("generate-lockfile --offline").read()?;
        project.commit("Start")?;
        Ok(Self { workspace, project, folder, _turn: turn })
    }

    /// Makes a shell script the project's `wtk-handoff`.
    pub(crate) fn binary(&self, script: &str) -> Result<PathBuf> {
        let path = self.folder.path().join("binary");
        files::write(&path, format!("#!/bin/sh\n{script}\n"))?;
        wtk_platform::permissions::set_mode(&path, 0o755)?;
        Ok(path)
    }

    /// Asserts that `check` passes, and that each edit alone makes it fail with its message. An
    /// edit is a path, text that is there, and the text that replaces it.
    #[track_caller]
    pub(crate) fn breaks(&self, check: impl Fn() -> Result<()>, edits: &[[&str; 4]]) -> Result<()> {
        check()?;
        for [path, old, new, message] in edits {
            let sound = files::read(&self.project.root.join(path))?;
            assert!(sound.contains(old), "{path} lacks {old}");
            self.project.write(path, sound.replacen(old, new, 1))?;
            assert_fails(check(), message);
            self.project.write(path, sound)?;
        }
        Ok(())
    }
}

#[track_caller]
pub(crate) fn assert_fails(result: Result<impl Debug>, message: &str) {
    let error = format!("{:#}", result.expect_err(message));
    assert!(error.contains(message), "expected `{message}` in: {error}");
}
