//! Kiro: `.kiro/specs/NAME/` with `requirements.md` or `bugfix.md`, `design.md` and `tasks.md`.

use wtk_markdown::{Node, NodeKind};
use wtk_model::{Contract, Workflow};

use super::{WorkflowRow, lines, load, steps, terms};
use crate::page::{File, is_item};
use crate::paths::{around, join, markdown_stem};
use crate::{Disk, Error};

const SPECS: &str = ".kiro/specs";
const FILES: [&str; 4] = ["tasks.md", "requirements.md", "bugfix.md", "design.md"];

pub(super) const ROW: WorkflowRow = WorkflowRow {
    workflow: Workflow::Kiro,
    looks_like: ".kiro/specs/NAME",
    plan_at: |disk, path| Ok(spec_at(disk, path)),
    discover: |disk, home| disk.list(&join(home, SPECS)),
    current: |_, _, _| None,
    steps_file: |disk, spec| disk.find(spec, "tasks.md"),
    steps: |_, file| {
        let mut boxes = steps::boxes(&lines::prose(file.text()));
        boxes.retain(|step| !step.is_optional);
        boxes
    },
    read,
    own_files: |spec| {
        vec![format!("{spec}/"), join(spec, ".config.kiro"), join(spec, "tasks.meta.json")]
    },
    ends: |_, _| Vec::new(),
};

/// Some people sort their specs into folders, so the nearest one with its files is meant.
fn spec_at(disk: &Disk, path: &str) -> Option<String> {
    let folders = std::iter::successors(Some(path), |path| Some(path.rsplit_once('/')?.0));
    let has_files = |folder: &&str| FILES.iter().any(|file| disk.find(folder, file).is_some());
    folders.take_while(|folder| around(SPECS, folder).is_some()).find(has_files).map(str::to_owned)
}

fn read(disk: &Disk, spec: &str, _: Option<&File>, contract: &mut Contract) -> Result<(), Error> {
    let asked = load(disk, spec, "requirements.md")?
        .map_or_else(|| load(disk, spec, "bugfix.md"), |it| Ok(Some(it)))?;
    if let Some(file) = &asked {
        let page = file.page();
        contract.files.push(file.path.clone());
        contract.objective = terms::objective(&page, &["introduction"]);
        // Criteria are numbered in any language, and a glossary is not.
        let is_numbered = |node: &Node| {
            matches!(node.kind, NodeKind::Item { number: Some(_), .. })
                || (node.kind == NodeKind::Paragraph
                    && node.text.starts_with(|c: char| c.is_ascii_digit()))
        };
        let mut criteria = page.statements(page.document.nodes().filter(is_numbered));
        if criteria.is_empty() {
            criteria = page.statements(page.document.nodes().filter(is_item));
        }
        contract.binding.extend(terms::listed("Acceptance criteria", criteria));
    } else {
        let design = load(disk, spec, "design.md")?;
        contract.files.extend(design.as_ref().map(|file| file.path.clone()));
        contract.objective = design.and_then(|file| terms::objective(&file.page(), &["overview"]));
    }
    contract.binding.extend(terms::whole_file(disk, "Design", spec, "design.md"));
    let steering = disk.list(&join(around(SPECS, spec).unwrap_or_default().0, ".kiro/steering"));
    let steering = steering.into_iter().filter(|path| markdown_stem(path).is_some());
    contract.binding.extend(steering.map(|path| terms::reference("Steering", path, 1)));
    Ok(())
}
