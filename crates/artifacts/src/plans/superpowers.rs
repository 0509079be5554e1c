//! The superpowers skills: one file with a goal, task headings, and steps that few people tick.

use wtk_model::{Contract, Source, Statement, StepState, Workflow, words};

use super::lines::{self, PlanLine, number_after};
use super::steps::{self, RawStep};
use super::{WorkflowRow, terms};
use crate::page::File;
use crate::paths::{around, join, markdown_stem};
use crate::{Disk, Error, prose};

const PLANS: &str = "docs/superpowers/plans";
/// Where its plans were kept earlier, and other people's are.
const SHARED: &str = "docs/plans";

pub(super) const ROW: WorkflowRow = WorkflowRow {
    workflow: Workflow::Superpowers,
    looks_like: "a superpowers plan",
    plan_at: |disk, path| Ok(is_plan(disk, path)?.then(|| path.to_owned())),
    discover: |disk, home| {
        let mut files = [PLANS, SHARED].map(|folder| disk.list(&join(home, folder))).concat();
        files.retain(|path| !path.ends_with("-design.md") && is_plan(disk, path).unwrap_or(false));
        files
    },
    current: |_, _, _| None,
    steps_file: |_, path| Some(path.to_owned()),
    steps: with_progress,
    read: |disk, _, file, contract| {
        if let Some(file) = file {
            read(disk, file, contract);
        }
        Ok(())
    },
    own_files: |path| [path.to_owned()].into_iter().chain(progress_file(path)).collect(),
    ends: |_, _| Vec::new(),
};

fn is_plan(disk: &Disk, path: &str) -> Result<bool, Error> {
    if markdown_stem(path).is_none() {
        return Ok(false);
    }
    if around(PLANS, path).is_some() {
        return Ok(true);
    }
    let Some(file) = File::load(disk, path.to_owned())? else { return Ok(false) };
    let lines = lines::prose(file.text());
    let has_goal = lines
        .iter()
        .any(|line| line.text.get(..6).is_some_and(|start| start.eq_ignore_ascii_case("**goal")));
    Ok(has_goal
        && (file.text().contains("superpowers:") || !steps::task_headings(&lines).is_empty()))
}

fn with_progress<'a>(disk: &Disk, file: &'a File) -> Vec<RawStep<'a>> {
    let mut steps = own_steps(&lines::prose(file.text()));
    let complete = progress(disk, &file.path).map(|(_, complete)| complete).unwrap_or_default();
    for step in steps.iter_mut().filter(|step| step.state == StepState::Open) {
        let task = step.task.and_then(|task| number_after("task", task));
        if task.is_some_and(|task| complete.iter().any(|it| it == task)) {
            step.state = StepState::Reported;
        }
    }
    steps
}

/// The older form has no boxes but those of a closing review, and its tasks are its steps.
fn own_steps<'a>(lines: &[PlanLine<'a>]) -> Vec<RawStep<'a>> {
    let mut boxes = steps::boxes(lines);
    let numbered = steps::numbered_with("step", &mut boxes);
    if !numbered.is_empty() {
        return numbered;
    }
    let is_step = |line: &PlanLine<'_>| {
        let title = lines::heading(line.text).or(line.text.strip_prefix("**"));
        title.is_some_and(|title| number_after("step", title).is_some())
    };
    if boxes.is_empty() || lines.iter().any(is_step) { steps::task_headings(lines) } else { boxes }
}

fn progress_file(plan: &str) -> Option<String> {
    let (home, _) = around("docs", plan).unwrap_or_default();
    Some(join(home, &format!(".superpowers/sdd/{}/progress.md", markdown_stem(plan)?)))
}

/// The plan's progress file, and the numbers of the tasks that it calls complete.
fn progress(disk: &Disk, plan: &str) -> Option<(String, Vec<String>)> {
    let file = File::load(disk, progress_file(plan)?).ok()??;
    let complete = |line: PlanLine<'_>| {
        let text = lines::item(line.text).unwrap_or(line.text);
        let said = prose::words::of(text.split_once(':')?.1).next()?;
        Some(
            number_after("task", text)
                .filter(|_| prose::words::is(said, &["complete", "completed"]))?
                .to_owned(),
        )
    };
    let tasks = lines::all(file.text()).into_iter().filter_map(complete).collect();
    Some((file.path, tasks))
}

fn read(disk: &Disk, file: &File, contract: &mut Contract) {
    let page = file.page();
    contract.objective =
        terms::stated(&page, &["goal"]).or_else(|| terms::objective(&page, &["objective"]));
    contract.binding.extend(terms::guidance(&page, &["architecture"]));
    contract.binding.extend(terms::requirements(&page, &["global constraints"]));
    if let (Some(plan), Some((path, complete))) = (&mut contract.plan, progress(disk, &file.path)) {
        let text = match words::some_of(complete, 20) {
            none if none.is_empty() => "It calls no task complete".to_owned(),
            tasks => format!("It calls these tasks complete: {tasks}"),
        };
        plan.progress = Some(Statement { text, source: Source { path, line: 1 } });
    }
}
