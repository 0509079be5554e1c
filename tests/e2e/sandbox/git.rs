//! Git in a sandbox. Identity and dates are fixed, so the same steps give the same commit ids.

use super::{Args, Output, Running, Sandbox};

pub(super) const ENVIRONMENT: [(&str, &str); 8] = [
    ("GIT_CONFIG_NOSYSTEM", "1"),
    ("GIT_EDITOR", "true"),
    ("GIT_AUTHOR_NAME", "Test"),
    ("GIT_AUTHOR_EMAIL", "test@example.com"),
    ("GIT_AUTHOR_DATE", "2026-01-02T12:00:00Z"),
    ("GIT_COMMITTER_NAME", "Test"),
    ("GIT_COMMITTER_EMAIL", "test@example.com"),
    ("GIT_COMMITTER_DATE", "2026-01-02T12:00:00Z"),
];

impl Sandbox {
    /// An empty repository on the branch `main`, with no commit yet.
    pub(crate) fn unborn() -> Self {
        let sandbox = Self::without_git();
        sandbox.git("init --quiet --initial-branch=main --template=");
        sandbox
    }

    /// Runs `git`, which must succeed, and gives its stdout without the last line end.
    #[track_caller]
    pub(crate) fn git(&self, args: impl Args) -> String {
        self.try_git(args).exits(0).stdout.trim_end().to_owned()
    }

    /// Runs `git`, whatever its exit code.
    pub(crate) fn try_git(&self, args: impl Args) -> Output {
        // Upkeep in the background would change files under a test's feet.
        let args = ["-c maintenance.auto=false".words(), args.words()].concat();
        Running::start(&mut self.command("git", args)).wait()
    }

    /// Commits everything, even if that is nothing.
    #[track_caller]
    pub(crate) fn commit(&self, message: &str) -> &Self {
        self.git("add --all");
        self.git(["commit", "--quiet", "--allow-empty", "--message", message]);
        self
    }

    /// The full id of HEAD.
    pub(crate) fn head(&self) -> String {
        self.git("rev-parse HEAD")
    }

    /// Clones this repository beside itself, with `flags` such as `--depth 1` or `--bare`.
    #[track_caller]
    pub(crate) fn clone_to(&self, name: &str, flags: &str) -> Self {
        let clone = self.beside(name);
        let source = vec![format!("file://{}", self.dir().display()), ".".to_owned()];
        clone.git(["clone --quiet --template=".words(), flags.words(), source].concat());
        clone
    }

    /// Adds a linked worktree beside this one, on a new branch of the same name.
    #[track_caller]
    pub(crate) fn worktree(&self, name: &str) -> Self {
        let worktree = self.beside(name);
        self.git(["worktree", "add", "--quiet", "-b", name, worktree.dir().to_str().unwrap()]);
        worktree
    }
}
