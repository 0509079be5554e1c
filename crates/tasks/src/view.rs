//! One look at a project and its checkout, which all of a command's tasks share.

mod renames;
mod roster;

use std::collections::BTreeMap;

use wtk_artifacts::{Catalog, Files as _, Settings};
use wtk_git::{Planning, Repository};
use wtk_model::report::Binding;
use wtk_model::{Decision, Item, ItemId, Layout, Notes, Statement, Task, TaskId};
use wtk_reconcile::{binding_on_others, has_only_rules};

use self::roster::LastRevision;
use crate::stored::{Histories, Sources, StoredRecord};
use crate::{Error, GitView, Project, Result};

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
    /// Why files that all tasks share are not read.
    pub faults: Vec<Statement>,
    pub(crate) decisions: Vec<Decision>,
    pub(crate) instructions: Vec<String>,
    /// The inputs of a check that declares none: in the project, and in a private task.
    default_inputs: [Vec<Statement>; 2],
    /// Whether the settings let only a witnessed grant count.
    pub needs_witness: bool,
    /// The hand-written notes of the project's state file.
    pub(crate) notes: Notes,
    pub(crate) project_record: ProjectRecord,
    /// The tasks that have a journal, or a block in the state file.
    pub(crate) on_record: Vec<TaskId>,
    /// The names of the tasks that have a block in the state file.
    in_state_file: Vec<String>,
    /// What the journals last say of each task on record that has no files.
    pub(crate) vanished: BTreeMap<TaskId, Option<LastRevision>>,
    /// What each task whose files are gone has been renamed to.
    renamed: BTreeMap<TaskId, TaskId>,
    histories: Histories,
}

/// What the project's own record says to every other task.
#[derive(Debug, Default)]
pub(crate) struct ProjectRecord {
    /// The task that it points to.
    pub(crate) active: Option<TaskId>,
    /// Its items that hold.
    pub(crate) binding: Vec<Binding>,
    /// The ids of all its items.
    pub(crate) items: Vec<ItemId>,
    /// Whether there is one, with nothing but rules.
    pub(crate) has_only_rules: bool,
}

/// How much a view asks of Git.
#[derive(Clone, Copy, PartialEq, Eq)]
enum GitUse {
    AtOnce,
    OnDemand,
    HistoryOnly,
    Never,
}

impl<'p> ProjectView<'p> {
    /// Starts `git status`, and reads the project while it runs.
    pub fn start(project: &'p Project) -> Result<Self> {
        Self::read(project, GitUse::AtOnce)
    }

    /// Reads the project. `git status` runs only if the checkout is asked for.
    pub fn lazily(project: &'p Project) -> Result<Self> {
        Self::read(project, GitUse::OnDemand)
    }

    /// Reads the project and its history, and knows nothing of the working tree's code.
    pub fn without_status(project: &'p Project) -> Result<Self> {
        Self::read(project, GitUse::HistoryOnly)
    }

    /// Reads the project's files and journals as if it were outside Git, which is never started.
    pub fn without_git(project: &'p Project) -> Result<Self> {
        Self::read(project, GitUse::Never)
    }

    fn read(project: &'p Project, git_use: GitUse) -> Result<Self> {
        let repo = project.repository()?;
        let under_way =
            repo.as_ref().filter(|_| git_use == GitUse::AtOnce).map(Repository::observe);
        let under_way = under_way.transpose()?;
        let settings = Settings::load(project.dir())?;
        let catalog = Catalog::discover(project.dir(), &settings)?;
        // A file that holds a block is never code, or each checkpoint would void the proofs.
        let holds_blocks = settings.state_file.iter().map(Into::into).chain(catalog.linked_files());
        let planning = Planning::new(holds_blocks.map(|path| project.in_repo(path)));
        let mut git = GitView::new(project, repo, under_way, planning)?;
        git.has_status = git_use != GitUse::HistoryOnly;
        if git_use == GitUse::Never {
            git.repo = None;
        }

        // A private task must mean the same from any project of the checkout.
        let of_root = if project.prefix.is_empty() {
            settings.clone()
        } else {
            Settings::load(project.root())?
        };

        let mut view = Self {
            needs_witness: settings.needs_witness || of_root.needs_witness,
            default_inputs: [settings.proof_inputs, of_root.proof_inputs],
            project,
            git,
            catalog,
            tasks: Vec::new(),
            faults: Vec::new(),
            decisions: Vec::new(),
            instructions: project.instructions(),
            notes: Notes::default(),
            project_record: ProjectRecord::default(),
            on_record: project.journalled(),
            in_state_file: Vec::new(),
            vanished: BTreeMap::new(),
            renamed: BTreeMap::new(),
            histories: Histories::default(),
        };
        let misnamed = view.catalog.misnamed().iter().cloned().map(wtk_artifacts::Error::from);
        let mut errors: Vec<Error> = misnamed.map(Error::from).collect();
        errors.extend(view.read_state_file().err());
        view.faults =
            errors.iter().map(|error| error.as_fault(view.catalog.state_file())).collect();
        view.read_project_record();
        view.take_roster();
        Ok(view)
    }

    fn read_state_file(&mut self) -> Result<()> {
        let itself = self.itself();
        if let Some(state) = self.project.text(&itself.handoff)? {
            let headers = wtk_render::block::headers_in(state.as_str());
            self.in_state_file = headers.into_iter().map(|header| header.task).collect();
            self.on_record
                .extend(self.in_state_file.iter().map(|name| TaskId::new(Layout::Project, name)));
            self.notes = wtk_artifacts::read(&itself, self.project)?.notes;
            self.decisions = wtk_artifacts::decisions(&itself.handoff, self.project)?;
        }
        Ok(())
    }

    /// A record that cannot be read is the project's own to report, and stops no other task.
    fn read_project_record(&mut self) {
        let itself = self.itself();
        if let Ok(StoredRecord { record, block, .. }) =
            StoredRecord::read(self.sources(), &itself, None, &[])
        {
            let binding = binding_on_others(&record, &block);
            let has_only_rules = block.revision.is_some() && has_only_rules(&record, &block);
            let items = record.items.iter().map(Item::id).collect();
            self.project_record =
                ProjectRecord { active: record.books.active, binding, items, has_only_rules };
        }
        self.project_record.binding.extend(self.rules_of_the_root());
    }

    /// For a package, the rules that were recorded for the whole checkout.
    fn rules_of_the_root(&self) -> Vec<Binding> {
        let project = self.project;
        if project.prefix.is_empty() || !project.has_rules_at("") {
            return Vec::new();
        }
        let of_root =
            |root: Project| Some(ProjectView::without_status(&root).ok()?.project_record.binding);
        let mut rules =
            project.neighbour(project.root()).ok().and_then(of_root).unwrap_or_default();
        for rule in &mut rules {
            rule.source += " at the checkout's root";
        }
        rules
    }

    /// What the project's own record makes binding for any work.
    pub fn rules(&self) -> Vec<Binding> {
        self.project_record.binding.clone()
    }

    /// The project's own handoff, whether or not it has a file.
    pub fn itself(&self) -> Task {
        self.catalog.locate(&TaskId::project())
    }

    pub(crate) fn default_inputs(&self, task: &TaskId) -> &[Statement] {
        let [of_project, of_root] = &self.default_inputs;
        if task.is_private() { of_root } else { of_project }
    }

    pub(crate) fn sources(&self) -> Sources<'_> {
        let Self { git, catalog, histories, in_state_file, .. } = self;
        Sources { git, catalog, histories, in_state_file }
    }

    /// The task `id`, whether or not its files exist.
    pub(crate) fn locate(&self, id: &TaskId) -> Task {
        if id.is_private() { self.project.private_task(&id.name) } else { self.catalog.locate(id) }
    }
}
