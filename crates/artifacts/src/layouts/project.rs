//! The project itself, and a feature with no checklist yet. Both keep their notes in `STATE.md`.

use wtk_markdown::NodeKind;
use wtk_model::{Contract, Layout, Notes, Statement, Task, TaskId};

use super::contract::contract;
use super::{Artifacts, Home, LayoutRow};
use crate::folder::{Folder, FoundTasks};
use crate::page::{File, Page};
use crate::parts::{handoff, objective, progress, terms};
use crate::paths::{self, FEATURE_FILES, SIBLING_NOTES, TASK_LIST};
use crate::prose::fields;
use crate::prose::words::{self, Names};
use crate::{Error, Files, spelling};

pub(super) const ROW: LayoutRow = LayoutRow {
    layout: Layout::Project,
    home: Home::StateFile,
    marks_a_project: |_| false,
    discover: |folder, found| {
        discover(folder, found);
        Ok(())
    },
    handoff: |folder, _| folder.state_file.to_owned(),
    extent: |folder, name| match name {
        // The project's limits outlive its state file, for as long as it has any planning file.
        "project" => vec![folder.state_file.to_owned(), format!("{}/", paths::SPECS)],
        _ => vec![paths::feature_file(name, ""), paths::task_file(name)],
    },
    name_at: |folder, path| [folder.state_file, SIBLING_NOTES].contains(&path).then_some("project"),
    require_spelling: |folder, found, name| {
        found.require_named(name)?;
        spelling::of_feature(&folder.dir, name, false)
    },
    read: |task, state, files| match state {
        _ if !task.id.is_project() => feature(task, state, files),
        Some(state) => itself(state, files),
        None => Ok(Artifacts::missing(task)),
    },
    verifications: paths::verifications,
};

/// Adds the features that no checklist has claimed, and the project if it has a state file.
fn discover(folder: &Folder, found: &mut FoundTasks) {
    let mut names = std::mem::take(&mut found.planned);
    for task in &found.tasks {
        names.remove(&task.name);
    }
    if folder.has(folder.state_file) {
        names.insert(TaskId::project().name);
    }
    let is_linked = folder.is_linked(folder.state_file);
    for name in names {
        found.add(TaskId::new(Layout::Project, name), is_linked);
    }
}

fn itself(state: &Page, files: &dyn Files) -> Result<Artifacts, Error> {
    let notes = notes(Some(state), files)?;
    let constraints = state.sections(terms::CONSTRAINTS).flat_map(|s| state.statements(s.nodes()));
    let contract = Contract {
        files: vec![state.path.to_owned()],
        objective: focus(state),
        constraints: constraints.collect(),
        ..Contract::default()
    };
    Ok(Artifacts { contract, notes })
}

fn feature(task: &Task, state: Option<&Page>, files: &dyn Files) -> Result<Artifacts, Error> {
    let name = &task.id.name;
    let [plan, spec, rest @ ..] = FEATURE_FILES.map(|file| paths::feature_file(name, file));
    let load = |paths: &[String]| -> Result<Vec<File>, Error> {
        paths.iter().filter_map(|path| File::load(files, path.clone()).transpose()).collect()
    };
    let (mut plans, mut others) = (load(&[plan, spec, paths::task_file(name)])?, load(&rest)?);
    // A design and a task list change all through the work, so they bind only when alone.
    if plans.is_empty() && !others.is_empty() {
        plans.push(others.remove(0));
    }
    let pages: Vec<_> = plans.iter().map(File::page).collect();
    let mut contract = contract(pages.iter());
    let mut notes = notes(state, files)?;
    if let Some(plan) = pages.first() {
        contract.closed = progress::closed(plan);
        notes.decisions = progress::settled(plan);
    }
    let task_list = paths::feature_file(name, TASK_LIST);
    let task_list = plans.iter().chain(&others).find(|file| file.path == task_list);
    contract.open_step = task_list.and_then(|file| progress::open_step(&file.page()));
    contract.files.extend(others.into_iter().map(|file| file.path));
    if contract.files.is_empty() {
        contract.missing.push(paths::feature_file(name, "plan.md"));
    }
    Ok(Artifacts { contract, notes })
}

fn notes(state: Option<&Page>, files: &dyn Files) -> Result<Notes, Error> {
    let mut notes = state.map(handoff::of_state).unwrap_or_default();
    if let Some(file) = File::load(files, SIBLING_NOTES.to_owned())? {
        let sibling = file.page().without_archive();
        notes.sibling = handoff::sibling(&sibling);
        notes.next = notes.next.or_else(|| handoff::of_state(&sibling).next);
    }
    Ok(notes)
}

/// What the project is for, or else what it is working on.
fn focus(state: &Page) -> Option<Statement> {
    const FOCUS: Names = &[
        "current focus",
        "focus",
        "current work",
        "current task",
        "working on",
        "foco atual",
        "foco",
        "trabalho atual",
        "enfoque actual",
        "task",
        "active feature",
        "current feature",
        "current phase",
        "sessão atual",
        "current session",
    ];
    let fields = handoff::state_fields(state);
    let in_section = || {
        // Of a list of several things, the first is not the focus.
        let body = state.section(FOCUS)?.nodes();
        let is_one = body.clone().next()?.kind == NodeKind::Paragraph || body.clone().count() == 1;
        objective::opening(state, body.take(1)).filter(|_| is_one)
    };
    let says_something = |statement: &Statement| !words::is_none(&statement.text);
    let in_field =
        |names| objective::in_field(state, fields::find(&fields, names)?).filter(says_something);
    objective::stated(state)
        .or_else(|| objective::in_fields(state, &fields))
        .or_else(|| in_field(FOCUS))
        .or_else(|| in_field(handoff::FEATURE))
        .or_else(|| in_section().filter(says_something))
}
