//! Any other Markdown file with boxes, such as the `task_plan.md` of planning-with-files.

use wtk_model::Workflow;

use super::{Current, WorkflowRow, lines, steps, terms};
use crate::page::File;
use crate::paths::{join, markdown_stem, name, parent};
use crate::prose::words::{self, Names};
use crate::{Disk, Error, Files as _};

const TASK_PLAN: &str = "task_plan.md";
const GOAL: Names = &["goal", "objective", "goals", "objectives"];

pub(super) const ROW: WorkflowRow = WorkflowRow {
    workflow: Workflow::Markdown,
    looks_like: "a Markdown file with `- [ ]` boxes or a Goal",
    plan_at: |disk, path| Ok(is_plan(disk, path)?.then(|| path.to_owned())),
    discover: |disk, home| {
        let planning = join(home, ".planning");
        let folders = disk.list(&planning).into_iter().chain([planning, home.to_owned()]);
        folders.map(|folder| join(&folder, TASK_PLAN)).collect()
    },
    current: |disk, home, _| {
        let pointer = join(home, ".planning/.active_plan");
        let path = join(parent(&pointer), disk.text(&pointer).ok()??.as_str().trim());
        Some(Current { path, named_by: pointer })
    },
    steps_file: |_, path| Some(path.to_owned()),
    steps: |_, file| steps::boxes(&lines::prose(file.text())),
    read: |_, _, file, contract| {
        if let Some(page) = file.map(File::page) {
            contract.objective = terms::objective(&page, GOAL);
            let binding = [&["requirements"][..], &["constraints"], &["non goals", "out of scope"]];
            contract
                .binding
                .extend(binding.into_iter().filter_map(|names| terms::requirements(&page, names)));
        }
        Ok(())
    },
    own_files: |path| match name(path) {
        TASK_PLAN => {
            [TASK_PLAN, "findings.md", "progress.md"].map(|file| join(parent(path), file)).into()
        }
        _ => vec![path.to_owned()],
    },
    ends: |_, _| Vec::new(),
};

/// With no box, a file must state a goal or call itself a plan, as a README does not.
fn is_plan(disk: &Disk, path: &str) -> Result<bool, Error> {
    const PLAN: Names = &["plan", "plans", "planning", "todo", "tasks", "roadmap"];
    if markdown_stem(path).is_none() {
        return Ok(false);
    }
    let Some(file) = File::load(disk, path.to_owned())? else { return Ok(false) };
    if !steps::boxes(&lines::prose(file.text())).is_empty() {
        return Ok(true);
    }
    let page = file.page();
    let title = page.document.sections().next().map_or("", |section| section.title());
    let is_called_so =
        [name(path), name(parent(path)), title].iter().any(|it| words::has(it, PLAN));
    Ok(terms::stated(&page, GOAL).is_some()
        || (is_called_so && terms::objective(&page, GOAL).is_some()))
}
