//! A user whom file modes bind.

use std::os::unix::fs::MetadataExt as _;
use std::os::unix::process::CommandExt as _;

use super::{BINARY, Output, Running, Sandbox};

/// The user and group `nobody`.
const NOBODY: u32 = 65_534;

/// A sandbox whose modes bind. They never bind root, so root runs the binary as [`NOBODY`].
pub(crate) struct Restricted {
    project: Sandbox,
    user: Option<u32>,
}

impl Restricted {
    /// `project` after `chmod MODES`. If it cannot be had, this prints that the test skips.
    pub(crate) fn new(project: &Sandbox, modes: &str) -> Option<Self> {
        let user = (project.dir().metadata().unwrap().uid() == 0).then_some(NOBODY);
        let restricted = Self { project: project.clone(), user };
        // The build folder may be closed to that user.
        project.with_env("BINARY", BINARY).sh(r#"cp "$BINARY" ../wtk-handoff"#).exits(0);
        if user.is_some() && project.sh(&format!("chown -R {NOBODY}:{NOBODY} ..")).exit != 0 {
            wtk_skip::because("root cannot act as another user here");
            return None;
        }
        project.sh(&format!("chmod {modes}")).exits(0);
        Some(restricted)
    }

    /// Runs the binary with `--json`.
    pub(crate) fn run(&self, args: &str) -> Output {
        let mut command = self.project.command("../wtk-handoff", format!("--json {args}"));
        if let Some(user) = self.user {
            command.uid(user).gid(user);
        }
        Running::start(&mut command).wait()
    }
}

impl Drop for Restricted {
    /// The scratch folder could not be removed otherwise.
    fn drop(&mut self) {
        self.project.sh("chmod -R u+rwX .");
    }
}
