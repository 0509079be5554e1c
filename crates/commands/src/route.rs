//! `route freeze` and `route show`: the providers and models that a feature started with.

use std::path::Path;

use schemars::JsonSchema;
use serde::Serialize;
use serde_json::Value;
use wtk_artifacts::is_feature;
use wtk_model::{ErrorCode, Layout, TaskId};
use wtk_reconcile::ownership::require_open;
use wtk_route::{CONFIG_PATH, Inspection};
pub use wtk_route::{FreezeRequest, Outcome};
use wtk_store::{Access, Saved, UserFile};
use wtk_tasks::{LoadedTask, ProjectView, keeps_changing};

use crate::{Error, Project, Result};

/// A frozen route. As JSON it is what WTK's own resolver prints, and after a refresh its `changes`.
#[derive(Debug, Serialize, JsonSchema)]
pub struct Frozen {
    /// The snapshot.
    #[serde(flatten)]
    #[schemars(with = "serde_json::Map<String, Value>")]
    pub snapshot: Value,
    /// The settings that are read afresh, and never stored.
    pub remediation: Remediation,
    /// Whether the route is new, resumed or refreshed.
    #[serde(flatten)]
    #[schemars(skip)]
    pub outcome: Outcome,
    /// The route as it is now stored.
    #[serde(skip)]
    pub stored: Shown,
}

/// How repairs are bounded.
#[derive(Debug, Serialize, JsonSchema)]
pub struct Remediation {
    /// The most fruitless attempts; 0 for no bound.
    pub stall_attempts: u64,
}

/// A feature's route as it is stored.
#[derive(Debug, Default, Serialize, JsonSchema)]
pub struct Shown {
    /// The feature.
    pub feature: String,
    /// The snapshot's file; null if there is none.
    pub path: Option<String>,
    /// The snapshot as stored; null if there is none, or it cannot be read.
    pub snapshot: Value,
    /// Whether the snapshot has a shape that this version knows.
    pub known: bool,
    /// The snapshot in a few lines.
    pub summary: Vec<String>,
    /// How today's settings would resolve otherwise.
    pub differences: Vec<String>,
}

/// The feature that `task` names or, with no name, that the rules choose.
pub fn feature(project: &Project, task: Option<&str>) -> Result<String> {
    let id = task_id(project, task)?;
    if !is_feature(&id) {
        let message = format!("{id} is not a feature, and only a feature has a route");
        return Err(Error::new(ErrorCode::NotAFeature, message, "name one with --feature"));
    }
    Ok(id.name)
}

/// Resumes the feature's snapshot, or writes one. Only a refresh replaces a stored snapshot.
pub fn freeze(project: &Project, request: &FreezeRequest) -> Result<Frozen> {
    let view = ProjectView::start(project)?;
    let head =
        view.git.checkout()?.and_then(|it| it.content.head.as_ref()).map(ToString::to_string);
    let root = route_root(project);
    let resolve = || wtk_route::freeze(root, request, head.as_deref());

    // A refusal or a resume takes no lock, and so leaves no trace.
    let mut frozen = resolve()?;
    if frozen.bytes.is_some() {
        let file = UserFile::open(root, &root.join(&frozen.path), Access::Shared)?;
        require_writer(&view, &request.feature)?;
        let lock = project.lock()?;
        frozen = resolve()?;
        if let Some(bytes) = &frozen.bytes
            && lock.replace(&file, bytes)? == Saved::Overtaken
        {
            return Err(keeps_changing(&frozen.path));
        }
    }
    Ok(Frozen {
        snapshot: frozen.snapshot,
        remediation: Remediation { stall_attempts: frozen.stall_attempts },
        outcome: frozen.outcome,
        stored: Shown::new(&request.feature, wtk_route::inspect(root, &request.feature)),
    })
}

/// The stored route of `task`, in whatever state it is. It writes nothing.
pub fn show(project: &Project, task: Option<&str>) -> Result<Shown> {
    let id = task_id(project, task)?;
    Ok(Shown::new(&id.name, project.frozen_route(&id)))
}

fn task_id(project: &Project, task: Option<&str>) -> Result<TaskId> {
    // A feature may have a route before it has any file that would make it a task.
    match task.filter(|name| wtk_route::inspect(project.dir(), name).is_some()) {
        Some(name) => Ok(TaskId::new(Layout::Lean, name)),
        None => Ok(ProjectView::lazily(project)?.select(task)?.task.id),
    }
}

/// A route is part of what an offer freezes, and of what a former owner has given up.
fn require_writer(view: &ProjectView<'_>, feature: &str) -> Result<()> {
    for task in view.tasks.iter().filter(|it| it.id.name == feature && is_feature(&it.id)) {
        let record = LoadedTask::read(view, task, None)?.stored.record;
        require_open(&record.books.ownership, &view.project.caller)?;
    }
    Ok(())
}

impl Shown {
    fn new(feature: &str, stored: Option<Inspection>) -> Self {
        let none = Self { feature: feature.to_owned(), ..Self::default() };
        let Some(stored) = stored else { return none };
        Self {
            known: stored.generation().is_some(),
            summary: stored.summary(),
            path: Some(stored.path),
            snapshot: stored.snapshot.unwrap_or_default(),
            differences: stored.differences,
            ..none
        }
    }
}

/// The folder with the route's settings. Before its first freeze, it may have no artifacts to mark
/// it as a project.
fn route_root(project: &Project) -> &Path {
    let mut within = project.start.ancestors().take_while(|dir| dir.starts_with(project.dir()));
    within.find(|dir| dir.join(CONFIG_PATH).exists()).unwrap_or(project.dir())
}
