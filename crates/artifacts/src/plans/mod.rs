//! The plans of other workflows. Each workflow is one module with one row, and nothing else tells
//! them apart. Their files are never written.
//!
//! Paths are from the folder of the [`Disk`], or whole ones. A plan's home is the folder that its
//! workflow was set up in.

mod gsd;
mod kiro;
mod lines;
mod markdown;
mod openspec;
mod spec_kit;
mod steps;
mod superpowers;
mod terms;
#[cfg(test)]
mod tests;

use wtk_model::{
    Contract, Following, Plan, PlanId, Source, Statement, StepCount, StepState, Workflow, words,
};

use self::steps::RawStep;
use crate::page::File;
use crate::{Disk, Error, paths};

/// Every workflow, in the order in which a path is tried.
const WORKFLOWS: [&WorkflowRow; 6] =
    [&openspec::ROW, &kiro::ROW, &gsd::ROW, &spec_kit::ROW, &superpowers::ROW, &markdown::ROW];

/// All that the program knows of one workflow. Unless it says otherwise, a path is a plan's.
struct WorkflowRow {
    workflow: Workflow,
    /// What its plans look like, for a user who has named none.
    looks_like: &'static str,
    /// The plan that a file or folder is, or is a part of.
    plan_at: fn(&Disk, &str) -> Result<Option<String>, Error>,
    /// The paths below a home that may be plans still in use.
    discover: fn(&Disk, &str) -> Vec<String>,
    /// What the workflow itself calls current, given a home and the branch.
    current: fn(&Disk, &str, Option<&str>) -> Option<Current>,
    /// The file that has the steps.
    steps_file: fn(&Disk, &str) -> Option<String>,
    steps: for<'a> fn(&Disk, &'a File) -> Vec<RawStep<'a>>,
    /// Adds the objective, the files and what binds, given the file with the steps.
    read: fn(&Disk, &str, Option<&File>, &mut Contract) -> Result<(), Error>,
    /// See [`Plan::own_files`]. It must not depend on which of them are there.
    own_files: fn(&str) -> Vec<String>,
    /// What shows that the workflow has finished with it, the latest last.
    ends: fn(&Disk, &str) -> Vec<End>,
}

/// What a workflow calls current.
#[derive(Debug)]
pub struct Current {
    /// A plan, or the folder of several.
    pub path: String,
    /// What says so.
    pub named_by: String,
}

/// What a workflow leaves when it has finished with a plan.
enum End {
    /// The plan is here now.
    Archive(String),
    /// This file reports on it.
    Summary(String),
}

impl End {
    fn path(&self) -> &String {
        let (Self::Archive(path) | Self::Summary(path)) = self;
        path
    }
}

/// A plan with open steps.
#[derive(Debug)]
pub struct Unfinished {
    /// Which one.
    pub id: PlanId,
    /// Its steps.
    pub steps: StepCount,
    /// The file that has them.
    pub steps_file: String,
}

fn row(workflow: Workflow) -> &'static WorkflowRow {
    WORKFLOWS.into_iter().find(|row| row.workflow == workflow).expect("every workflow has a row")
}

/// The plan that the file or folder at `path` is, or is a part of.
pub fn plan_at(disk: &Disk, path: &str) -> Result<Option<PlanId>, Error> {
    for row in WORKFLOWS {
        if let Some(path) = (row.plan_at)(disk, path)? {
            return Ok(Some(PlanId { path, workflow: row.workflow }));
        }
    }
    Ok(None)
}

/// Starts to follow the plan that a user means by `path`. A folder with one plan in it stands for that.
pub fn follow(disk: &Disk, path: &str) -> Result<Following, Error> {
    let found = if disk.has(path) { plan_at(disk, path)? } else { None };
    let plan = found.map_or_else(|| only_plan_in(disk, path), Ok)?;
    let ends = (row(plan.workflow).ends)(disk, &plan.path);
    let old_ends = ends.iter().map(End::path).cloned().collect();
    Ok(Following { plan, old_ends, ticked: [].into() })
}

fn only_plan_in(disk: &Disk, folder: &str) -> Result<PlanId, Error> {
    let inside = disk.list(folder);
    let mut plans: Vec<PlanId> = inside.iter().filter_map(|it| plan_at(disk, it).ok()?).collect();
    plans.dedup();
    // A workflow's plan may have notes with boxes beside it.
    if plans.iter().any(|plan| plan.workflow != Workflow::Markdown) {
        plans.retain(|plan| plan.workflow != Workflow::Markdown);
    }
    let looked_for = || {
        format!(
            "these were looked for: {}",
            words::joined(WORKFLOWS.map(|row| row.looks_like), "; ")
        )
    };
    let (why, help) = match plans.len() {
        1 => return Ok(plans.remove(0)),
        0 if disk.has(folder) => ("it is no plan of a known workflow", looked_for()),
        0 => ("there is no such file or folder", looked_for()),
        _ => (
            "it has several",
            format!("name one: {}", words::some_of(plans.iter().map(|it| &it.path), 8)),
        ),
    };
    Err(Error::NoPlan { path: if folder.is_empty() { "." } else { folder }.to_owned(), why, help })
}

/// The contract that a followed plan makes. If the plan is gone, the contract lists it as missing.
pub fn read(disk: &Disk, Following { plan, old_ends, .. }: &Following) -> Result<Contract, Error> {
    let row = row(plan.workflow);
    let (mut contract, mut path) = (Contract::default(), plan.path.clone());
    // A copy in the archive ends nothing while the plan is still in its place.
    let is_there = || (row.plan_at)(disk, &plan.path).is_ok_and(|it| it.is_some());
    let is_new = |end: &End| {
        !old_ends.contains(end.path()) && (matches!(end, End::Summary(_)) || !is_there())
    };
    if let Some(end) = (row.ends)(disk, &path).into_iter().rfind(is_new) {
        let source = Source { path: end.path().clone(), line: 1 };
        let text = match end {
            End::Summary(_) => "Its workflow has summarised the plan",
            End::Archive(new) => {
                path = new;
                "Its workflow has archived the plan"
            }
        };
        contract.closed = Some(Statement { text: text.into(), source });
    }
    let file = load_steps(disk, row, &path)?;
    let steps = file.as_ref().map(|file| steps::finish(&file.path, &(row.steps)(disk, file)));
    contract.plan = Some(Plan {
        id: PlanId { path: path.clone(), workflow: plan.workflow },
        steps: steps.unwrap_or_default(),
        own_files: [&plan.path, &path]
            .into_iter()
            .flat_map(|it| (row.own_files)(it))
            .fold(Vec::new(), added),
        progress: None,
    });
    (row.read)(disk, &path, file.as_ref(), &mut contract)?;
    if let (None, Some(file)) = (&contract.objective, &file) {
        // The user has named this plan as the work, whether or not it says what that is for.
        let source = Source { path: file.path.clone(), line: 1 };
        let unstated = Statement { text: "Carry out the plan".into(), source };
        contract.objective = Some(terms::objective(&file.page(), &[]).unwrap_or(unstated));
    }
    contract.files =
        contract.files.into_iter().chain(file.map(|file| file.path)).fold(Vec::new(), added);
    if contract.files.is_empty() {
        contract.missing.push(path);
    }
    Ok(contract)
}

/// `paths` with `path` at the end, unless it is among them.
fn added(mut paths: Vec<String>, path: String) -> Vec<String> {
    if !paths.contains(&path) {
        paths.push(path);
    }
    paths
}

fn load_steps(disk: &Disk, row: &WorkflowRow, plan: &str) -> Result<Option<File>, Error> {
    (row.steps_file)(disk, plan).map_or(Ok(None), |path| File::load(disk, path))
}

/// What may be a plan that is still in use, in the usual places below `home`.
pub fn discover(disk: &Disk, home: &str) -> Vec<PlanId> {
    let of_row = |row: &'static WorkflowRow| {
        (row.discover)(disk, home).into_iter().map(|path| PlanId { path, workflow: row.workflow })
    };
    WORKFLOWS.into_iter().flat_map(of_row).collect()
}

/// What each workflow in `home` calls current.
pub fn current(disk: &Disk, home: &str, branch: Option<&str>) -> Vec<Current> {
    WORKFLOWS.iter().filter_map(|row| (row.current)(disk, home, branch)).collect()
}

/// Counts the steps of `id`, and parses nothing else. None if it has no open step, or cannot be read.
pub fn unfinished(disk: &Disk, id: PlanId) -> Option<Unfinished> {
    let row = row(id.workflow);
    let file = load_steps(disk, row, &id.path).ok()??;
    let states: Vec<StepState> = (row.steps)(disk, &file).iter().map(|step| step.state).collect();
    let steps = StepCount::of(states.iter().copied());
    states.contains(&StepState::Open).then_some(Unfinished { id, steps, steps_file: file.path })
}

/// A name for the task that follows the plan at `path`.
pub fn task_name(path: &str) -> String {
    const CHARS: usize = 50;
    let own = paths::markdown_stem(path).unwrap_or(paths::name(path));
    let name: String = crate::prose::words::slug(own).chars().take(CHARS).collect();
    match name.trim_end_matches('-') {
        "" | "project" | "agentit" => "plan".to_owned(),
        name => name.to_owned(),
    }
}

/// The file `name` of the plan in `folder`.
fn load(disk: &Disk, folder: &str, name: &str) -> Result<Option<File>, Error> {
    disk.find(folder, name).map_or(Ok(None), |path| File::load(disk, path))
}
