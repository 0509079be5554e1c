//! OpenSpec: `openspec/changes/NAME/`, which is moved to `archive/DATE-NAME/` at the end.

use wtk_model::{Contract, Workflow};

use super::{End, WorkflowRow, lines, load, steps, terms};
use crate::page::File;
use crate::paths::{around, join, name, parent, under};
use crate::{Disk, Error};

const CHANGES: &str = "openspec/changes";
const ARCHIVE: &str = "archive";

pub(super) const ROW: WorkflowRow = WorkflowRow {
    workflow: Workflow::Openspec,
    looks_like: "openspec/changes/NAME, with proposal.md or tasks.md",
    plan_at: |disk, path| Ok(change_at(path).filter(|change| is_change(disk, change))),
    discover: |disk, home| {
        let mut changes = disk.list(&join(home, CHANGES));
        changes.retain(|change| name(change) != ARCHIVE);
        changes
    },
    current: |_, _, _| None,
    steps_file: |disk, change| disk.find(change, "tasks.md"),
    // `openspec list` counts the boxes in code and comments too, and our count must agree with it.
    steps: |_, file| steps::boxes(&lines::all(file.text())),
    read,
    own_files: |change| vec![format!("{change}/"), join(change, ".openspec.yaml")],
    ends: archived,
};

fn change_at(path: &str) -> Option<String> {
    let (home, inner) = around(CHANGES, path)?;
    let changes = join(home, CHANGES);
    let (folder, inner) = match under(ARCHIVE, inner) {
        Some(inner) => (join(&changes, ARCHIVE), inner),
        None => (changes, inner),
    };
    Some(join(&folder, inner.split('/').next()?))
}

fn is_change(disk: &Disk, change: &str) -> bool {
    ["proposal.md", "tasks.md"].iter().any(|file| disk.find(change, file).is_some())
}

/// The changes of that name in the archive.
fn archived(disk: &Disk, change: &str) -> Vec<End> {
    let is_it = |path: &String| {
        let date = name(path).strip_suffix(name(change));
        let is_date = |date: &str| {
            date.len() == "2026-01-31-".len()
                && date.chars().all(|c| c.is_ascii_digit() || c == '-')
        };
        date.is_some_and(|date| date.is_empty() || is_date(date))
    };
    disk.list(&join(parent(change), ARCHIVE)).into_iter().filter(is_it).map(End::Archive).collect()
}

fn read(disk: &Disk, change: &str, _: Option<&File>, contract: &mut Contract) -> Result<(), Error> {
    let (proposal, design) = (load(disk, change, "proposal.md")?, load(disk, change, "design.md")?);
    contract.files.extend(proposal.as_ref().map(|file| file.path.clone()));
    let [proposal, design] = [&proposal, &design].map(|file| file.as_ref().map(File::page));
    contract.objective = proposal.as_ref().and_then(|page| terms::objective(page, &["why"]));
    let binding = &mut contract.binding;
    for page in proposal.iter().chain(&design) {
        binding.extend(terms::requirements(page, &["non goals", "out of scope"]));
    }
    if let Some(design) = &design {
        let whole = || terms::reference("Design", design.path.to_owned(), 1);
        binding.push(terms::guidance(design, &["decisions"]).unwrap_or_else(whole));
    }
    for spec in specs(disk, &join(change, "specs"), 0) {
        let Some(file) = File::load(disk, spec)? else { continue };
        let page = file.page();
        binding.extend(terms::listed("Requirements", page.statements(page.document.nodes())));
    }
    let openspec = join(around(CHANGES, change).unwrap_or_default().0, "openspec");
    let rules = ["config.yaml", "project.md"]
        .map(|file| terms::whole_file(disk, "Project rules", &openspec, file));
    binding.extend(rules.into_iter().flatten());
    Ok(())
}

/// Every `spec.md` below `folder`.
fn specs(disk: &Disk, folder: &str, depth: usize) -> Vec<String> {
    const DEEPEST: usize = 4;
    let of_entry = |path: String| match name(&path) {
        "spec.md" => vec![path],
        _ if depth < DEEPEST => specs(disk, &path, depth + 1),
        _ => Vec::new(),
    };
    disk.list(folder).into_iter().flat_map(of_entry).collect()
}
