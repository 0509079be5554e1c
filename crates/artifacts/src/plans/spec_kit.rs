//! GitHub Spec Kit: `specs/NNN-name/` with `spec.md`, `plan.md` and `tasks.md`.

use wtk_markdown::Node;
use wtk_model::{Binding, Contract, Statement, Workflow};

use super::steps::{self, RawStep};
use super::{Current, WorkflowRow, lines, load, terms};
use crate::page::{File, Page};
use crate::paths::{join, name, parent};
use crate::{Disk, Error, Files as _};

const FILES: [&str; 3] = ["spec.md", "plan.md", "tasks.md"];

pub(super) const ROW: WorkflowRow = WorkflowRow {
    workflow: Workflow::SpecKit,
    looks_like: "a Spec Kit folder, with spec.md beside plan.md or tasks.md",
    plan_at: |disk, path| {
        let is_its_file = FILES.iter().any(|file| name(path).eq_ignore_ascii_case(file));
        let folder = if is_its_file { parent(path) } else { path };
        Ok(is_feature(disk, folder).then(|| folder.to_owned()))
    },
    discover: |disk, home| {
        let mut folders = disk.list(&join(home, "specs"));
        folders.retain(|folder| is_feature(disk, folder));
        folders
    },
    current,
    steps_file: |disk, folder| disk.find(folder, "tasks.md"),
    steps: |_, file| tasks(file),
    read,
    own_files: |folder| match name(parent(folder)) {
        "specs" => vec![format!("{folder}/")],
        _ => FILES.map(|file| join(folder, file)).into(),
    },
    ends: |_, _| Vec::new(),
};

fn is_feature(disk: &Disk, folder: &str) -> bool {
    let has = |file| disk.find(folder, file).is_some();
    let is_in_its_place =
        || name(parent(folder)) == "specs" && disk.has(&join(parent(parent(folder)), ".specify"));
    !folder.is_empty()
        && if has("spec.md") {
            has("tasks.md") || has("plan.md") || is_in_its_place()
        } else {
            is_in_its_place() && has("tasks.md")
        }
}

/// Its own scripts read `feature.json` first, and then go by the number that the branch starts with.
fn current(disk: &Disk, home: &str, branch: Option<&str>) -> Option<Current> {
    let pointer = join(home, ".specify/feature.json");
    let from_file = || {
        let json: serde_json::Value =
            serde_json::from_str(disk.text(&pointer).ok()??.as_str()).ok()?;
        let folder = json.get("feature_directory")?.as_str()?.trim_end_matches('/');
        Some(join(&join(home, "specs"), name(folder))).filter(|path| disk.has(path))
    };
    if let Some(path) = from_file() {
        return Some(Current { path, named_by: pointer });
    }
    let (branch, folders) = (branch?, disk.list(&join(home, "specs")));
    let number = |path: &str| name(path).split('-').next()?.parse::<u64>().ok();
    let mut numbered =
        folders.iter().filter(|it| number(it).is_some() && number(it) == number(branch));
    let only_numbered = numbered.next().filter(|_| numbered.next().is_none());
    let path = folders.iter().find(|it| name(it) == name(branch)).or(only_numbered)?.clone();
    Some(Current { path, named_by: format!("the branch {branch}") })
}

/// A closing list of things to validate has boxes too, but no ids.
fn tasks(file: &File) -> Vec<RawStep<'_>> {
    let mut boxes = steps::boxes(&lines::prose(file.text()));
    let with_ids = steps::numbered_with("t", &mut boxes);
    if with_ids.is_empty() { boxes } else { with_ids }
}

fn read(disk: &Disk, folder: &str, _: Option<&File>, contract: &mut Contract) -> Result<(), Error> {
    let files = [load(disk, folder, "spec.md")?, load(disk, folder, "plan.md")?];
    contract.files.extend(files.iter().flatten().map(|file| file.path.clone()));
    let [spec, plan] = files.each_ref().map(|file| file.as_ref().map(File::page));
    let input = spec.as_ref().and_then(|spec| terms::stated(spec, &["input"]));
    contract.objective = plan
        .as_ref()
        .and_then(summary)
        .or_else(|| input.clone())
        .or_else(|| terms::objective(spec.as_ref()?, &["summary"]));
    let home = parent(parent(folder));
    let binding = &mut contract.binding;
    binding.extend(terms::whole_file(
        disk,
        "Constitution",
        home,
        ".specify/memory/constitution.md",
    ));
    // As a term, the input is still there when a summary has become the objective.
    binding.extend(terms::listed("Input", Vec::from_iter(input)));
    binding.extend(spec.iter().flat_map(requirements));
    if let Some(plan) = &plan {
        binding.extend(terms::requirements(plan, &["constraints"]));
        binding.extend(terms::guidance(plan, &["constitution check"]));
    }
    Ok(())
}

/// None while the plan is still its template.
fn summary(plan: &Page) -> Option<Statement> {
    match plan.section(&["summary"]) {
        Some(_) => terms::stated(plan, &["summary"]),
        None => terms::objective(plan, &["summary"]),
    }
}

/// Where the headings are translated, the ids still tell.
fn requirements(spec: &Page) -> Vec<Binding> {
    let sections = [&["requirements", "functional requirements"][..], &["success criteria"]];
    let sections: Vec<Binding> =
        sections.into_iter().filter_map(|names| terms::requirements(spec, names)).collect();
    if !sections.is_empty() {
        return sections;
    }
    let has_id =
        |node: &Node| ["FR-", "NFR-", "SC-"].iter().any(|start| node.text.starts_with(start));
    Vec::from_iter(terms::listed(
        "Requirements",
        spec.statements(spec.document.nodes().filter(has_id)),
    ))
}
