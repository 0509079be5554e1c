//! One look at a project and its checkout, which all of a command's tasks share.

mod files;
mod past;
mod roster;
mod select;

use std::collections::HashMap;
use std::sync::{Mutex, OnceLock, PoisonError};

use wtk_artifacts::{Catalog, Files as _, Settings};
use wtk_git::{Observation, Planning, Repository};
use wtk_model::{Checkout, Content, Decision, Layout, Movement, Notes, Task, TaskId};

pub(crate) use self::roster::has_checklist;
pub(crate) use self::select::Chosen;
use crate::stored::ProjectRecord;
use crate::{Project, Result};

/// The project's tasks and decisions, and the state of its checkout. Git is asked once at most.
pub(crate) struct ProjectView<'p> {
    pub(crate) project: &'p Project,
    pub(crate) repo: Option<Repository>,
    /// The branch that is checked out.
    pub(crate) branch: Option<String>,
    pub(crate) catalog: Catalog,
    pub(crate) planning: Planning,
    /// Every task: those with files, and those whose files are gone.
    pub(crate) tasks: Vec<Task>,
    pub(crate) decisions: Vec<Decision>,
    pub(crate) instructions: Vec<String>,
    /// The hand-written notes of the project's state file.
    pub(crate) notes: Notes,
    pub(crate) project_record: ProjectRecord,
    /// The tasks that have a journal, or a block in the state file.
    pub(crate) on_record: Vec<TaskId>,
    under_way: Mutex<Option<Observation>>,
    checkout: OnceLock<Checkout>,
    movements: Mutex<HashMap<Content, Movement>>,
}

impl<'p> ProjectView<'p> {
    /// Starts `git status`, and reads the project while it runs.
    pub(crate) fn start(project: &'p Project) -> Result<Self> {
        let repo = project.repository()?;
        let under_way = repo.as_ref().map(Repository::observe).transpose()?;
        Self::read(project, repo, under_way)
    }

    /// Reads the project. `git status` runs only if the checkout is asked for.
    pub(crate) fn lazily(project: &'p Project) -> Result<Self> {
        Self::read(project, project.repository()?, None)
    }

    fn read(
        project: &'p Project,
        repo: Option<Repository>,
        under_way: Option<Observation>,
    ) -> Result<Self> {
        let settings = Settings::load(project.dir())?;
        let catalog = Catalog::discover(project.dir(), &settings)?;
        // A file that holds a block is never code, or each checkpoint would void the proofs.
        let holds_blocks = settings.state_file.iter().map(Into::into).chain(catalog.linked_files());
        let planning = Planning::new(holds_blocks.map(|path| project.in_repo(path)));

        let mut on_record = project.store.journalled(&project.prefix);
        let (mut notes, mut decisions, mut project_record) = (Notes::default(), Vec::new(), None);
        if let Some(state) = project.text(catalog.state_file())? {
            let names = wtk_render::block::tasks_in(state.as_str());
            on_record.extend(names.into_iter().map(|name| TaskId::new(Layout::Project, name)));
            project_record = ProjectRecord::read(catalog.state_file(), state.as_str());
            let itself = catalog.locate(&TaskId::project());
            notes = wtk_artifacts::read(&itself, project)?.notes;
            decisions = wtk_artifacts::decisions(catalog.state_file(), project)?;
        }
        let mut view = Self {
            project,
            branch: repo.as_ref().map(Repository::branch).transpose()?.flatten(),
            repo,
            catalog,
            planning,
            tasks: Vec::new(),
            decisions,
            instructions: project.instructions(),
            notes,
            project_record: project_record.unwrap_or_default(),
            on_record,
            under_way: Mutex::new(under_way),
            checkout: OnceLock::new(),
            movements: Mutex::default(),
        };
        view.tasks = view.roster();
        Ok(view)
    }

    /// The checkout; none outside Git. The first call waits for `git status`.
    pub(crate) fn checkout(&self) -> Result<Option<&Checkout>> {
        let Some(repo) = &self.repo else { return Ok(None) };
        let mut under_way = self.under_way.lock().unwrap_or_else(PoisonError::into_inner);
        if let Some(checkout) = self.checkout.get() {
            return Ok(Some(checkout));
        }
        let observation = under_way.take().map_or_else(|| repo.observe(), Ok)?;
        let checkout = observation.finish(repo, &self.planning)?;
        Ok(Some(self.checkout.get_or_init(|| checkout)))
    }

    /// The task `id`, whether or not its files exist.
    pub(crate) fn locate(&self, id: &TaskId) -> Task {
        match id.layout {
            Layout::Private => self.project.private_task(&id.name),
            _ => self.catalog.locate(id),
        }
    }
}
