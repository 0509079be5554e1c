//! Finds what is private in what is shared: credentials in handoffs, and private state in Git.

use std::ops::Range;

use wtk_artifacts::{Files as _, Home, handoff_section, home};
use wtk_markdown::Document;
use wtk_model::{Effect, Finding, FindingCode, GitCommand, Repair, words};
use wtk_store::Store;
use wtk_tasks::{LoadedTask, ProjectView};

use crate::Result;

/// Starts our own comments. They hold digests, which look random and are no secrets.
const MACHINE_FACTS: &str = "<!-- wtk-handoff:facts ";
const AGENTIT_FOLDER: &str = ".agentit";
/// The most credentials that are listed for one part of a file.
const LISTED: usize = 20;

/// The credentials in the task's handoff, and in the notes that are shown with it.
pub(super) fn credentials(view: &ProjectView<'_>, loaded: &LoadedTask) -> Result<Vec<Finding>> {
    let (path, text) = (&loaded.task.handoff, loaded.stored.text());
    let mut parts: Vec<Range<usize>> = Vec::new();
    if home(loaded.task.id.layout) == Home::OwnFile {
        parts.push(0..text.len());
    } else {
        parts.extend(handoff_section(&Document::parse(text)).map(|section| section.range()));
        parts.extend(wtk_markdown::scan(text).blocks.into_iter().map(|block| block.range));
    }
    let mut found: Vec<_> = parts.into_iter().flat_map(|part| within(path, text, part)).collect();

    let sibling = loaded.notes.sibling.as_ref().map(|notes| &notes.source.path);
    if let Some(path) = sibling.filter(|path| *path != view.catalog.state_file())
        && let Some(file) = view.project.text(path)?
    {
        found.extend(within(path, file.as_str(), 0..file.as_str().len()));
    }
    Ok(found)
}

fn within(path: &str, text: &str, part: Range<usize>) -> Vec<Finding> {
    let mut line = 1 + text[..part.start].matches('\n').count();
    let lines = text[part].split_inclusive('\n');
    let visible: String = lines
        .map(|it| if it.trim_start().starts_with(MACHINE_FACTS) { "\n" } else { it })
        .collect();
    let (mut rest, mut found) = (visible.as_str(), Vec::new());
    while let Some(credential) = wtk_secrets::find(rest).filter(|_| found.len() < LISTED) {
        let (before, after) = rest.split_at(credential.range.end);
        let place = line + before[..credential.range.start].matches('\n').count();
        let message = format!(
            "{path}:{place} holds what looks like {}. Revoke it, and take it out of the file.",
            credential.kind
        );
        let repair = Repair::Edit(path.to_owned());
        found.push(Finding::new(FindingCode::Credential, Effect::Blocked, message, repair));
        line += before.matches('\n').count();
        rest = after;
    }
    found
}

/// A finding for each folder of private state that Git tracks a file of.
pub(super) fn tracked(view: &ProjectView<'_>) -> Result<Vec<Finding>> {
    let (Some(repo), project) = (&view.git.repo, view.project) else { return Ok(Vec::new()) };
    let mut findings = Vec::new();
    for folder in [project.root().join(Store::FOLDER), project.dir().join(AGENTIT_FOLDER)] {
        let files = repo.tracked_under(&project.in_repo(&folder))?;
        if !files.is_empty() {
            let files = words::some_of(files.iter().map(|it| it.seen_from(&project.prefix)), 3);
            let message = format!("Git tracks private state: {files}.");
            let repair = GitCommand::Untrack(project.shown(folder));
            findings.push(Finding::new(
                FindingCode::PrivateStateTracked,
                Effect::Blocked,
                message,
                repair,
            ));
        }
    }
    Ok(findings)
}
