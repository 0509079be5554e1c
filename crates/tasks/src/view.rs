//! One look at a project and its checkout, which all of a command's tasks share.

mod roster;

use wtk_artifacts::{Catalog, Files as _, Settings};
use wtk_git::{Observation, Planning, Repository};
use wtk_model::{Decision, Layout, Notes, Task, TaskId};

use crate::stored::ProjectRecord;
use crate::{GitView, Project, Result};

/// The project's tasks and decisions, and the state of its checkout.
pub struct ProjectView<'p> {
    /// The project.
    pub project: &'p Project,
    /// Its checkout.
    pub git: GitView<'p>,
    /// The tasks that its planning files make.
    pub catalog: Catalog,
    /// Every task: those with files, and those whose files are gone.
    pub tasks: Vec<Task>,
    pub(crate) decisions: Vec<Decision>,
    pub(crate) instructions: Vec<String>,
    /// The hand-written notes of the project's state file.
    pub(crate) notes: Notes,
    pub(crate) project_record: ProjectRecord,
    /// The tasks that have a journal, or a block in the state file.
    pub(crate) on_record: Vec<TaskId>,
}

impl<'p> ProjectView<'p> {
    /// Starts `git status`, and reads the project while it runs.
    pub fn start(project: &'p Project) -> Result<Self> {
        let repo = project.repository()?;
        let under_way = repo.as_ref().map(Repository::observe).transpose()?;
        Self::read(project, repo, under_way)
    }

    /// Reads the project. `git status` runs only if the checkout is asked for.
    pub fn lazily(project: &'p Project) -> Result<Self> {
        Self::read(project, project.repository()?, None)
    }

    /// Reads the project's files and journals as if it were outside Git, which is never started.
    pub fn without_git(project: &'p Project) -> Result<Self> {
        let mut view = Self::lazily(project)?;
        view.git.repo = None;
        Ok(view)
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
            notes = wtk_artifacts::read(&catalog.locate(&TaskId::project()), project)?.notes;
            decisions = wtk_artifacts::decisions(catalog.state_file(), project)?;
        }
        let mut view = Self {
            project,
            git: GitView::new(project, repo, under_way, planning)?,
            catalog,
            tasks: Vec::new(),
            decisions,
            instructions: project.instructions(),
            notes,
            project_record: project_record.unwrap_or_default(),
            on_record,
        };
        view.tasks = view.roster();
        Ok(view)
    }

    /// The task `id`, whether or not its files exist.
    pub(crate) fn locate(&self, id: &TaskId) -> Task {
        if id.is_private() { self.project.private_task(&id.name) } else { self.catalog.locate(id) }
    }
}
