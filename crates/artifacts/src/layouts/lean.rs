//! A feature folder with `checks.md`, or a `tasks.md` that has the checks; and perhaps a plan.

use wtk_model::{Layout, Task, TaskId};

use super::contract::with_checklist;
use super::{Artifacts, Home, LayoutRow};
use crate::files::if_there;
use crate::folder::{Folder, FolderEntry, FoundTasks};
use crate::page::{File, Page};
use crate::parts::{progress, reports};
use crate::paths::{self, FEATURE_FILES, FEATURES, SPECS, TASK_LIST, feature_file, under};
use crate::prose::words;
use crate::{Disk, Error, Files, handoff_section, spelling};

pub(super) const ROW: LayoutRow = LayoutRow {
    layout: Layout::Lean,
    home: Home::Checklist,
    marks_a_project: |dir| dir.join(SPECS).is_dir(),
    discover,
    handoff: |_, name| feature_file(name, "checks.md"),
    extent: |_, name| vec![feature_file(name, "")],
    name_at: |_, path| under(FEATURES, path)?.split('/').next(),
    require_spelling: |folder, found, name| {
        found.require_named(name)?;
        spelling::of_feature(&folder.dir, name, true)
    },
    read,
    verifications: paths::verifications,
};

/// Adds the features that have a checklist, and names those that have only a plan.
fn discover(folder: &Folder, found: &mut FoundTasks) -> Result<(), Error> {
    let all_linked = folder.is_linked(FEATURES);
    for FolderEntry { name, kind, fault } in folder.list(FEATURES)? {
        if let Some(fault) = fault.filter(|_| !kind.is_file()) {
            found.misnamed.insert(name.clone(), fault);
        }
        let stat = |file| if_there(folder.dir.join(feature_file(&name, file)).symlink_metadata());

        let checks = stat("checks.md");
        // A folder that we may not enter hides no other task. Reading it says why.
        if !matches!(checks, Ok(None)) {
            let is_link = checks.ok().flatten().is_some_and(|checks| checks.is_symlink());
            found.add(TaskId::new(Layout::Lean, name), all_linked || kind.is_symlink() || is_link);
        } else if let Some(path) = task_list_with_checks(folder, &name) {
            let task = TaskId::new(Layout::Lean, name);
            found.add(task.clone(), folder.is_linked(&path));
            found.handoffs.insert(task, path);
        } else if FEATURE_FILES.iter().any(|file| !matches!(stat(file), Ok(None)))
            || found.require_named(&name).is_err()
            || spelling::of_feature(&folder.dir, &name, false).is_err()
        {
            found.planned.insert(name);
        }
    }
    Ok(())
}

/// The task list of the feature `name`, if it has a section of checks or has once had one.
///
/// One that cannot be read has none. Reading its feature says why.
fn task_list_with_checks(folder: &Folder, name: &str) -> Option<String> {
    let file = File::load(&Disk::new(&folder.dir), feature_file(name, TASK_LIST)).ok()??;
    let has_block = !wtk_markdown::scan(file.text()).blocks.is_empty();
    let may_be_heading = |line: &str| words::is_named(line, &["checks"]);
    if !has_block && !file.text().split(['\r', '\n']).any(may_be_heading) {
        return None;
    }
    let page = file.page();
    let checks = page.section(&["checks"]).filter(|section| section.level() == 2);
    let has_proofs = checks.is_some_and(|it| it.nodes().any(|node| node.text.contains("Proof")));
    let has_handoff = checks.is_some() && handoff_section(&page.document).is_some();
    (has_block || has_proofs || has_handoff).then(|| page.path.to_owned())
}

fn read(task: &Task, page: Option<&Page>, files: &dyn Files) -> Result<Artifacts, Error> {
    let beside = |file| feature_file(&task.id.name, file);
    // The plan beside the checklist wins: a renamed folder leaves the `Plan:` line behind.
    let mut plan = File::load(files, beside("plan.md"))?;
    let mut missing = None;
    if plan.is_none() {
        let named = page.and_then(|page| named_plan(task, page));
        plan = File::load(files, named.clone().unwrap_or_else(|| beside("spec.md")))?;
        if plan.is_none() {
            missing = named;
        }
    }
    let mut artifacts = with_checklist(task, page, plan.as_slice());
    let contract = &mut artifacts.contract;
    contract.missing.extend(missing);
    if task.handoff == beside(TASK_LIST) {
        contract.open_step = page.and_then(progress::open_step);
    }
    if let Some(file) = File::load(files, beside("proofs.md"))? {
        contract.reports.push(reports::proofs(&file.page(), &contract.checks));
    }
    Ok(artifacts)
}

/// The Markdown file in the project that the `Plan:` line names.
fn named_plan(task: &Task, page: &Page) -> Option<String> {
    let value = page.intro().find_map(|node| {
        // A formatter may have joined the line to the `Profile:` above it.
        let is_joined = node.text.starts_with("Profile:");
        let (at, _) = words::spaced(node.text).find(|&(at, word)| {
            word.eq_ignore_ascii_case("plan:") && (is_joined || words::starts_line(node.text, at))
        })?;
        words::spaced(&node.text[at..]).nth(1).map(|(_, value)| value)
    })?;
    let path = words::paths(value).next()?;
    path.strip_suffix(".md").filter(|_| !value.contains('<'))?;
    let is_beside = !path.contains('/') || path.starts_with("../");
    let path = if is_beside { feature_file(&task.id.name, path) } else { path.to_owned() };
    paths::inside(&path).filter(|path| *path != task.handoff)
}
