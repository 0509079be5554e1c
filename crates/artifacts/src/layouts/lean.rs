//! A feature folder with `checks.md`, and perhaps a plan.

use wtk_model::{Layout, Task, TaskId};

use super::contract::with_checklist;
use super::{Artifacts, Home, LayoutRow};
use crate::files::if_there;
use crate::folder::{Folder, FolderEntry, FoundTasks};
use crate::page::{File, Page};
use crate::parts::reports;
use crate::paths::{self, FEATURE_FILES, FEATURES, SPECS, feature_file, under};
use crate::prose::words;
use crate::{Error, Files, spelling};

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
    verification: |name| Some(feature_file(name, "verification.md")),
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
        } else if FEATURE_FILES.iter().any(|file| !matches!(stat(file), Ok(None)))
            || found.require_named(&name).is_err()
            || spelling::of_feature(&folder.dir, &name, false).is_err()
        {
            found.planned.insert(name);
        }
    }
    Ok(())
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
