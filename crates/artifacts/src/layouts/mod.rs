//! The layouts of planning files. Each is one module with one row, and nothing else tells them apart.

mod agentit;
mod contract;
mod lean;
mod modular;
mod private;
mod project;

use std::path::Path;

use wtk_model::{Contract, Layout, Notes, Task, TaskId};

use crate::folder::{Folder, FoundTasks};
use crate::page::{File, Page};
use crate::parts::reports;
use crate::{Error, Files, Misnamed};

/// Every layout, in the order of discovery. `project` takes the features that those before it left.
pub(crate) const LAYOUTS: [&LayoutRow; 5] =
    [&lean::ROW, &modular::ROW, &project::ROW, &agentit::ROW, &private::ROW];

/// All that the program knows of one layout.
pub(crate) struct LayoutRow {
    pub(crate) layout: Layout,
    pub(crate) home: Home,
    /// Whether a folder has the files that make it a project.
    pub(crate) marks_a_project: fn(&Path) -> bool,
    /// Adds the layout's tasks.
    pub(crate) discover: fn(&Folder, &mut FoundTasks) -> Result<(), Error>,
    /// The file that holds the block of the task with this name, unless discovery finds another.
    pub(crate) handoff: fn(&Folder, &str) -> String,
    /// The files, and the folders with a final `/`, that the task with this name is made of.
    pub(crate) extent: fn(&Folder, &str) -> Vec<String>,
    /// The name of the task that a path belongs to.
    pub(crate) name_at: for<'a> fn(&Folder, &'a str) -> Option<&'a str>,
    /// Refuses the task with this name if one of its files is misnamed.
    pub(crate) require_spelling: fn(&Folder, &FoundTasks, &str) -> Result<(), Misnamed>,
    /// Reads a task, given its handoff file unless that is gone.
    pub(crate) read: fn(&Task, Option<&Page>, &dyn Files) -> Result<Artifacts, Error>,
    /// The files in which a verifier may report on the task with this name.
    pub(crate) verifications: fn(&str) -> Vec<String>,
}

/// The sort of file that holds a task's block.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Home {
    /// A feature's own checklist.
    Checklist,
    /// The project's state file, which several tasks share.
    StateFile,
    /// A file that is nothing but the handoff.
    OwnFile,
}

/// All that a task's own files say.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Artifacts {
    /// What must be built, and how it is proven.
    pub contract: Contract,
    /// What people wrote beside our block.
    pub notes: Notes,
}

impl Artifacts {
    /// What is left of a task whose one file is gone.
    fn missing(task: &Task) -> Self {
        let contract = Contract { missing: vec![task.handoff.clone()], ..Contract::default() };
        Self { contract, ..Self::default() }
    }
}

pub(crate) fn row(layout: Layout) -> &'static LayoutRow {
    LAYOUTS.into_iter().find(|row| row.layout == layout).expect("every layout has a row")
}

/// Where the tasks of `layout` keep their blocks.
pub fn home(layout: Layout) -> Home {
    row(layout).home
}

/// Whether `task` is a feature with a checklist of its own.
pub fn has_checklist(task: &TaskId) -> bool {
    home(task.layout) == Home::Checklist
}

/// Whether `task` is a feature with no checklist yet, whose block waits in the state file.
pub fn is_planned(task: &TaskId) -> bool {
    home(task.layout) == Home::StateFile && !task.is_project()
}

/// Whether `task` is a feature, with a checklist or without.
pub fn is_feature(task: &TaskId) -> bool {
    has_checklist(task) || is_planned(task)
}

/// What `path` becomes when the feature `old` is renamed to `new`, if it is one of its files.
pub fn renamed(path: &str, old: &str, new: &str) -> Option<String> {
    let [before, after] = [old, new]
        .map(|name| checklist_rows().flat_map(move |row| (row.extent)(&Folder::default(), name)));
    before.zip(after).find_map(|(before, after)| {
        let rest =
            path.strip_prefix(&before).filter(|rest| rest.is_empty() || before.ends_with('/'))?;
        Some(after + rest)
    })
}

fn checklist_rows() -> impl Iterator<Item = &'static LayoutRow> + Clone {
    LAYOUTS.into_iter().filter(|row| row.home == Home::Checklist)
}

/// The layouts in which a feature has a checklist.
pub fn checklist_layouts() -> impl Iterator<Item = Layout> + Clone {
    checklist_rows().map(|row| row.layout)
}

/// Reads `task`. A file that is gone is no error: the contract lists it as missing.
pub fn read(task: &Task, files: &dyn Files) -> Result<Artifacts, Error> {
    let file = File::load(files, task.handoff.clone())?;
    let row = row(task.id.layout);
    let mut page = file.as_ref().map(File::page);
    // A state file lives long, and keeps what was once current.
    if row.home != Home::Checklist {
        page = page.map(Page::without_archive);
    }
    let mut artifacts = (row.read)(task, page.as_ref(), files)?;
    let contract = &mut artifacts.contract;
    for path in (row.verifications)(&task.id.name) {
        if let Some(file) = File::load(files, path)? {
            let report = reports::verification(&file.page().without_archive(), &contract.checks);
            contract.reports.push(report);
        }
    }
    Ok(artifacts)
}

#[cfg(test)]
mod tests {
    use strum::VariantArray as _;

    use super::*;

    #[test]
    fn every_layout_has_one_row() {
        let mut rows = LAYOUTS.map(|row| row.layout);
        rows.sort();
        assert_eq!(rows, Layout::VARIANTS);
    }
}
