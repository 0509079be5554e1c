//! GSD: `.planning/phases/NN-name/NN-MM-PLAN.md`, which is finished when its summary is written.

mod tags;

use wtk_model::{
    Binding, Check, CheckId, Contract, Digest, Proof, Source, Statement, StepState, Workflow, words,
};

use self::tags::Tag;
use super::lines::{self, PlanLine};
use super::steps::{self, RawStep};
use super::{Current, End, WorkflowRow, terms};
use crate::page::File;
use crate::paths::{around, join, name, parent};
use crate::{Disk, Error, Files as _, prose};

const PLANNING: &str = ".planning";

pub(super) const ROW: WorkflowRow = WorkflowRow {
    workflow: Workflow::Gsd,
    looks_like: "a GSD file whose name ends in PLAN.md, under .planning",
    plan_at: |disk, path| Ok(is_plan(disk, path)?.then(|| path.to_owned())),
    discover: |disk, home| {
        let folders =
            ["phases", "quick"].map(|it| disk.list(&join(&join(home, PLANNING), it))).concat();
        folders
            .iter()
            .flat_map(|folder| disk.list(folder))
            .filter(|path| summary_of(path).is_some())
            .collect()
    },
    current,
    steps_file: |_, path| Some(path.to_owned()),
    steps: |disk, file| {
        let state =
            if summary(disk, &file.path).is_some() { StepState::Ticked } else { StepState::Open };
        own_steps(file.text()).into_iter().map(|step| RawStep { state, ..step }).collect()
    },
    read: |disk, _, file, contract| file.map_or(Ok(()), |file| read(disk, file, contract)),
    own_files: |path| {
        let rewritten =
            ["STATE.md", "ROADMAP.md"].map(|file| join(&join(home(path), PLANNING), file));
        let own = match around(PLANNING, parent(path)) {
            Some(_) => format!("{}/", parent(path)),
            None => path.to_owned(),
        };
        [own].into_iter().chain(summary_of(path)).chain(rewritten).collect()
    },
    ends,
};

fn home(plan: &str) -> &str {
    around(PLANNING, plan).unwrap_or_default().0
}

fn is_plan(disk: &Disk, path: &str) -> Result<bool, Error> {
    if around(PLANNING, path).is_some() && summary_of(path).is_some() {
        return Ok(disk.has(path));
    }
    if crate::paths::markdown_stem(path).is_none() {
        return Ok(false);
    }
    let Some(file) = File::load(disk, path.to_owned())? else { return Ok(false) };
    let (text, lines) = (file.text(), lines::prose(file.text()));
    Ok(["objective", "task"].iter().all(|tag| !tags::starting_lines(text, &lines, tag).is_empty()))
}

/// Where the summary of the plan at `path` belongs, if that is named as a plan.
fn summary_of(path: &str) -> Option<String> {
    let spellings = [("PLAN.md", "SUMMARY.md"), ("-plan.md", "-summary.md")];
    spellings
        .iter()
        .find_map(|(plan, summary)| Some(format!("{}{summary}", path.strip_suffix(plan)?)))
}

/// The summary of `plan`, unless it is not written or says that the work was halted.
fn summary(disk: &Disk, plan: &str) -> Option<String> {
    let file = File::load(disk, summary_of(plan)?).ok()??;
    let is_halted = |line: &PlanLine<'_>| {
        let words: Vec<&str> = prose::words::of(line.text).take(2).collect();
        words.join(" ").eq_ignore_ascii_case("status halted")
    };
    let is_finished = !front_matter(&lines::all(file.text())).iter().any(is_halted);
    is_finished.then_some(file.path)
}

fn front_matter<'l, 'a>(lines: &'l [PlanLine<'a>]) -> &'l [PlanLine<'a>] {
    let mut parts = lines.split(|line| line.text == "---");
    let starts_the_file =
        parts.next().is_some_and(|above| above.iter().all(|line| line.text.is_empty()));
    parts.next().filter(|_| starts_the_file).unwrap_or_default()
}

/// Closing a milestone moves its phases.
fn ends(disk: &Disk, plan: &str) -> Vec<End> {
    let milestones = disk.list(&join(&join(home(plan), PLANNING), "milestones"));
    let moved = milestones.iter().map(|it| join(&join(it, name(parent(plan))), name(plan)));
    let moved = moved.filter(|path| path != plan && disk.has(path)).map(End::Archive);
    summary(disk, plan).map(End::Summary).into_iter().chain(moved).collect()
}

/// The phase of the `Phase:` line in `STATE.md`.
fn current(disk: &Disk, home: &str, _: Option<&str>) -> Option<Current> {
    let state = join(&join(home, PLANNING), "STATE.md");
    let text = disk.text(&state).ok()??;
    let lines = lines::prose(text.as_str());
    let said =
        lines.iter().find_map(|line| line.text.trim_start_matches('*').strip_prefix("Phase:"))?;
    let number = |text| Some(lines::number_after("", text)?.trim_start_matches('0'));
    let phase = number(said.trim_start_matches(['*', ' ']))?;
    let phases = disk.list(&join(parent(&state), "phases"));
    let path = phases.iter().find(|folder| number(name(folder)) == Some(phase))?.clone();
    Some(Current { path, named_by: format!("{state}, by its phase") })
}

fn own_steps<'a>(text: &'a str) -> Vec<RawStep<'a>> {
    let lines = lines::prose(text);
    let tasks = tags::starting_lines(text, &lines, "task");
    if tasks.is_empty() {
        return steps::task_headings(&lines);
    }
    let detail = |task: &Tag<'a>| task.inner("action").next().map_or("", |action| action.body);
    tasks
        .iter()
        .map(|task| RawStep { detail: detail(task), ..RawStep::open(task.line, task_name(task)) })
        .collect()
}

fn task_name<'a>(task: &Tag<'a>) -> &'a str {
    let inner =
        ["name", "title", "decision", "what-built"].iter().find_map(|it| task.inner(it).next());
    let name = inner.map(|tag| tag.body).or(task.attribute("name")).or(task.attribute("title"));
    name.or_else(|| Some(task.inner("action").next()?.body)).map_or("", first_paragraph)
}

fn first_paragraph(text: &str) -> &str {
    let text = text.trim();
    let blank = lines::all(text).into_iter().find(|line| line.text.is_empty());
    &text[..blank.map_or(text.len(), |line| line.offset)]
}

fn read(disk: &Disk, file: &File, contract: &mut Contract) -> Result<(), Error> {
    let (text, page) = (file.text(), file.page());
    let lines = lines::prose(text);
    let tag = |name| tags::starting_lines(text, &lines, name).into_iter().next();
    let said = |text: &str, line| Statement {
        text: lines::plain(text),
        source: Source { path: file.path.clone(), line },
    };
    let tagged = tag("objective").map(|tag| said(first_paragraph(tag.body), tag.line));
    contract.objective = tagged
        .filter(|it| !it.text.is_empty())
        .or_else(|| terms::objective(&page, &["objective", "goal"]));

    let all = lines::all(text);
    let must_haves =
        front_matter(&all).iter().skip_while(|line| line.text != "must_haves:").skip(1);
    let must_haves = must_haves.take_while(|line| line.is_indented || line.text.is_empty());
    let must_haves = must_haves.filter_map(|line| {
        Some(said(&lines::item(line.text)?.replace(['"', '\''], ""), line.number))
    });
    let in_section = || terms::requirements(&page, &["must haves", "must_haves"]);
    contract.binding.extend(terms::listed("Must haves", must_haves.collect()).or_else(in_section));
    let criteria = tag("success_criteria").and_then(|tag| {
        let inside = lines::all(tag.body).into_iter().filter(|line| !line.text.is_empty());
        let entries = inside.map(|line| said(without_box(line.text), tag.line + line.number - 1));
        terms::listed("Success criteria", entries.collect())
    });
    contract.binding.extend(criteria.or_else(|| terms::requirements(&page, &["success criteria"])));
    contract.binding.extend(decisions(disk, parent(&file.path))?);
    contract.binding.extend(terms::whole_file(
        disk,
        "Project",
        &join(home(&file.path), PLANNING),
        "PROJECT.md",
    ));

    let ticked = summary(disk, &file.path).map(|path| Source { path, line: 1 });
    let steps = contract.plan.iter().flat_map(|plan| &plan.steps);
    for (step, task) in steps.zip(tags::starting_lines(text, &lines, "task")) {
        // An id that went by position would pass to another check when a task is put in above.
        let stem = format!("V{:.4}", Digest::of_words(&step.action).to_string());
        for (command, line) in commands(&task) {
            let id = match contract.checks.iter().filter(|it| it.id.0.starts_with(&stem)).count() {
                0 => stem.clone(),
                earlier => format!("{stem}.{}", earlier + 1),
            };
            contract.checks.push(Check {
                id: CheckId(id),
                claim: Statement {
                    text: step.action.clone(),
                    source: Source { path: file.path.clone(), line },
                },
                proofs: vec![Proof::Command(run_from(home(&file.path), command))],
                inputs: Vec::new(),
                criteria: Vec::new(),
                ticked: ticked.clone(),
            });
        }
    }
    Ok(())
}

/// `line` without its bullet and its box.
fn without_box(line: &str) -> &str {
    let text = lines::item(line).unwrap_or(line);
    ["[ ]", "[x]", "[X]"].iter().find_map(|it| text.strip_prefix(it)).unwrap_or(text)
}

/// The decisions and the deferred ideas of the phase in `folder`.
fn decisions(disk: &Disk, folder: &str) -> Result<Vec<Binding>, Error> {
    let mut binding = Vec::new();
    for path in disk.list(folder).into_iter().filter(|path| path.ends_with("CONTEXT.md")) {
        let Some(file) = File::load(disk, path)? else { continue };
        let lines = lines::prose(file.text());
        let line_of = |tag| Some(tags::starting_lines(file.text(), &lines, tag).first()?.line);
        binding.push(terms::reference(
            "Decisions",
            file.path.clone(),
            line_of("decisions").unwrap_or(1),
        ));
        binding.extend(
            line_of("deferred")
                .map(|line| terms::reference("Deferred ideas", file.path.clone(), line)),
        );
    }
    Ok(binding)
}

/// Each command of the task's `<verify>`, with its line. `MISSING` says that there is no test.
fn commands(task: &Tag<'_>) -> Vec<(String, usize)> {
    let command = |tag: Tag<'_>| {
        let text = tag.decoded();
        let command = prose::words::only_code(&text).unwrap_or(&text);
        (!command.is_empty() && !command.starts_with("MISSING"))
            .then(|| (command.to_owned(), tag.line))
    };
    task.inner("verify").flat_map(|verify| verify.inner("automated")).filter_map(command).collect()
}

/// A private task's proofs start at the checkout's root, and the plan's commands in its home.
fn run_from(home: &str, command: String) -> String {
    if home.is_empty() { command } else { format!("cd {} && {command}", words::shell_word(home)) }
}
