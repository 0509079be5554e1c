//! A feature folder with `checks.md`, and perhaps a plan.

use wtk_model::Task;

use super::{Artifacts, with_checklist};
use crate::layout::{self, feature_file};
use crate::page::{File, Page};
use crate::parts::reports;
use crate::prose::words;
use crate::{Error, Files};

pub(super) fn read(
    task: &Task,
    page: Option<&Page>,
    files: &impl Files,
) -> Result<Artifacts, Error> {
    let beside = |file| feature_file(&task.id.name, file);
    // The plan beside the checklist wins: a renamed folder leaves the `Plan:` line behind.
    let mut plan = File::load(files, beside("plan.md"))?;
    let mut missing = None;
    if plan.is_none() {
        let named = page.and_then(|page| named_plan(task, page));
        plan = File::load(files, named.clone().unwrap_or_else(|| beside("spec.md")))?;
        missing = named.filter(|_| plan.is_none());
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
    layout::inside(&path).filter(|path| *path != task.handoff)
}
