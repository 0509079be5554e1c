//! Where a command runs, and for whom.

use std::path::{Component, Path, PathBuf};
use std::sync::OnceLock;

use wtk_artifacts::is_project;
use wtk_git::{Repository, is_jj_workspace};
use wtk_model::{
    Caller, Digest, ErrorCode, Repair, RepoPath, Standpoint, TaskCommand, TaskId, words,
};
use wtk_platform::path::to_bytes;
use wtk_store::Store;

use crate::repository::OtherCheckout;
use crate::{Error, Result};

/// Files in which people instruct agents, in any folder from the root down.
const INSTRUCTION_FILES: [&str; 5] =
    ["AGENTS.md", "CLAUDE.md", "GEMINI.md", ".cursorrules", ".github/copilot-instructions.md"];

/// A project, as seen from one folder by one caller. Opening it reads no file and starts no process.
#[derive(Clone, Debug)]
pub struct Project {
    /// The folder that the command was started in.
    pub start: PathBuf,
    dir: PathBuf,
    root: PathBuf,
    /// The project's folder, from the root.
    pub prefix: String,
    pub(crate) git_dir: Option<PathBuf>,
    pub(crate) is_in_jj_workspace: bool,
    /// The checkout's private folder.
    pub store: Store,
    /// The mirror, which all worktrees share; none outside Git.
    pub(crate) mirror: Option<Store>,
    /// What tells this checkout from the other worktrees.
    pub(crate) checkout_id: Option<Digest>,
    pub(crate) others: OnceLock<Vec<OtherCheckout>>,
    /// Who is calling.
    pub caller: Caller,
    /// The agent session whose notes count: the caller's, or one that the caller goes on with.
    pub(crate) session: Option<Digest>,
    /// Where they stand.
    pub standpoint: Standpoint,
}

impl Project {
    /// The private folder that has the output of each command's latest run.
    pub const LOGS: &str = "logs";

    /// Finds the nearest folder at or above `start`, within its checkout, that has artifacts.
    /// With none, the project is the checkout's root.
    pub fn open(start: &Path, mut caller: Caller) -> Result<Self> {
        let start = start.canonicalize().ok().filter(|dir| dir.is_dir()).ok_or_else(|| {
            let message = format!("{} is not a folder", start.display());
            Error::new(ErrorCode::NoFolder, message, "name a folder inside the project")
        })?;
        caller.name = caller.name.map(|name| wtk_reconcile::clean("--as", &name)).transpose()?;

        let repo = Repository::discover(&start)?;
        let (dir, root) = if let Some(repo) = &repo {
            let mut within = start.ancestors().take_while(|dir| dir.starts_with(repo.root()));
            let is_it = |dir: &&Path| is_project(dir) || has_lost_waiting_work(repo.root(), dir);
            (within.find(is_it).unwrap_or(repo.root()), repo.root())
        } else {
            let is_top =
                |dir: &&Path| is_project(dir) || Store::at(dir).exists() || is_jj_workspace(dir);
            let found = start.ancestors().find(is_top);
            (found.unwrap_or(&start), found.unwrap_or(&start))
        };
        let depth = start.strip_prefix(dir).map_or(0, |inner| inner.components().count());
        Ok(Self {
            standpoint: Standpoint { to_project: vec![".."; depth].join("/"), is_outside: false },
            prefix: RepoPath::new(to_bytes(dir.strip_prefix(root).unwrap_or(dir))).to_string(),
            store: Store::at(root),
            git_dir: repo.as_ref().map(|repo| repo.git_dir().to_owned()),
            is_in_jj_workspace: repo.is_none() && root.ancestors().any(is_jj_workspace),
            mirror: repo.as_ref().map(|repo| Store::in_git_dir(repo.common_dir())),
            checkout_id: repo.as_ref().map(|repo| repo.place().id),
            others: OnceLock::new(),
            dir: dir.to_owned(),
            root: root.to_owned(),
            start,
            session: caller.session,
            caller,
        })
    }

    /// The same project, for a caller who stands elsewhere and gave `start` as `typed`.
    #[must_use]
    pub fn reached_by(mut self, typed: &Path) -> Self {
        let mut way = typed.display().to_string();
        if !self.standpoint.to_project.is_empty() {
            way = format!("{}/{}", way.trim_end_matches('/'), self.standpoint.to_project);
        }
        self.standpoint = Standpoint { to_project: way, is_outside: true };
        self
    }

    /// The same project, in which the task that is meant is that of the agent session `session`.
    #[must_use]
    pub fn following(self, session: Digest) -> Self {
        Self { session: Some(session), ..self }
    }

    /// `command` on the task that `argument` names, as the caller must type it.
    pub fn repair(&self, argument: &str, command: TaskCommand) -> Repair {
        Repair::on_task(argument, command).seen_from(&self.standpoint)
    }

    /// The project's folder, which the paths in results start from.
    pub fn dir(&self) -> &Path {
        &self.dir
    }

    /// The checkout's top folder; outside Git, the project's.
    pub fn root(&self) -> &Path {
        &self.root
    }

    /// The repository, with nothing remembered from an earlier look.
    pub fn repository(&self) -> Result<Option<Repository>> {
        let repo = Repository::discover(&self.root)?;
        // Reading makes no folder in the working tree, so a fresh clone has its cache in the mirror.
        let store = self.mirror.as_ref().filter(|_| !self.store.exists()).unwrap_or(&self.store);
        Ok(repo.map(|repo| repo.with_cache(store.path(CACHE))))
    }

    /// Git's name for `path`, which is absolute or from the project's folder.
    pub fn in_repo(&self, path: impl AsRef<Path>) -> RepoPath {
        let mut whole = PathBuf::new();
        for part in self.dir.join(path).components() {
            if part == Component::ParentDir {
                whole.pop();
            } else {
                whole.push(part);
            }
        }
        RepoPath::new(to_bytes(whole.strip_prefix(&self.root).unwrap_or(&whole)))
    }

    /// How results name `path`, which is absolute or from the project's folder.
    pub fn shown(&self, path: impl AsRef<Path>) -> String {
        self.in_repo(path).seen_from(&self.prefix)
    }

    /// Whether anything here could be a task or a rule. It looks at a few files.
    pub fn may_have_tasks(&self) -> bool {
        is_project(&self.dir)
            || Store::at(&self.dir).exists()
            || self.store.exists()
            || !self.private_tasks().is_empty()
            || self.has_rules_at(&self.prefix)
            || self.other_worktrees_in_use().next().is_some()
    }

    /// Whether the project is in a Git checkout.
    pub fn is_in_git(&self) -> bool {
        self.git_dir.is_some()
    }

    /// Whether anything is at `path`, which is from the project's folder.
    pub fn has(&self, path: &str) -> bool {
        self.dir.join(path).exists()
    }

    /// What a user means by `typed`: a path from where they stand, or else from the project.
    pub(crate) fn find(&self, typed: &str) -> Option<PathBuf> {
        [&self.start, &self.dir].into_iter().map(|base| base.join(typed)).find(|it| it.exists())
    }

    /// The other project of this checkout that the path `typed` is in, as a word for `-C`.
    pub(crate) fn other_project_of(&self, typed: &str) -> Option<String> {
        let path = self.find(typed)?.canonicalize().ok()?;
        let mut within = path.ancestors().take_while(|dir| dir.starts_with(&self.root));
        let other = within.find(|dir| is_project(dir)).filter(|dir| *dir != self.dir)?;
        let from_start = self.in_repo(other).seen_from(&self.in_repo(&self.start).to_string());
        Some(words::shell_word(if from_start.is_empty() { "." } else { &from_start }))
    }

    /// The folder that the paths and proofs of a task start from. A private task belongs to the
    /// checkout, and must mean the same from any project in it.
    pub fn base_of(&self, task: &TaskId) -> &Path {
        if task.is_private() { &self.root } else { &self.dir }
    }

    /// The path from the base of `task`, of a file that is at `typed` only from where the caller stands.
    pub fn path_from_base(&self, task: &TaskId, typed: &str) -> Option<String> {
        let (base, file) = (self.base_of(task), self.start.join(typed));
        let is_only_here = file.exists() && !base.join(typed).exists();
        is_only_here.then(|| self.in_repo(file).seen_from(self.in_repo(base).as_str()))
    }

    /// The private file for the output of `command`, when it was last run for `task`.
    pub fn proof_log(&self, task: &TaskId, command: &str) -> String {
        format!("{}/{}.log", Self::LOGS, Digest::of([&self.prefix, &task.to_string(), command]))
    }

    /// The instruction files that apply where the command was started, outermost first.
    pub(crate) fn instructions(&self) -> Vec<String> {
        let within = self.start.ancestors().take_while(|dir| dir.starts_with(&self.root));
        let folders: Vec<&Path> = within.collect();
        let files = folders.iter().rev().flat_map(|dir| INSTRUCTION_FILES.map(|it| dir.join(it)));
        files.filter(|file| file.is_file()).map(|file| self.shown(file)).collect()
    }
}

/// Whether the package at `dir` has lost all its files while an approval or a blocker was open.
fn has_lost_waiting_work(root: &Path, dir: &Path) -> bool {
    let prefix = RepoPath::new(to_bytes(dir.strip_prefix(root).unwrap_or(dir))).to_string();
    let store = Store::at(root);
    let is_waiting = |task: &TaskId| {
        let last = store.journal(&prefix, task).ok().and_then(|it| it.revisions(None).next()?.ok());
        last.and_then(|it| it.kept).is_some_and(|kept| kept.outline.is_waiting)
    };
    dir != root && store.journalled(&prefix).iter().filter(|it| !it.is_private()).any(is_waiting)
}

/// The private folder in which Git's costly answers may be kept. Only a write creates it.
pub(crate) const CACHE: &str = "cache";
