//! A checklist in `.checks`, and its task files in `.tasks`.

use std::collections::{BTreeMap, BTreeSet, HashSet};
use std::fs::FileType;

use wtk_model::{Layout, Task, TaskId};

use super::contract::with_checklist;
use super::{Artifacts, Home, LayoutRow};
use crate::folder::{Folder, FolderEntry, FoundTasks};
use crate::page::{File, Page};
use crate::paths::{self, CHECKS, TASKS, checklist_file, under};
use crate::prose::{fields, words};
use crate::{Disk, Error, Files, spelling};

pub(super) const ROW: LayoutRow = LayoutRow {
    layout: Layout::Modular,
    home: Home::Checklist,
    marks_a_project: |dir| dir.join(TASKS).is_dir() || dir.join(CHECKS).is_dir(),
    discover,
    handoff: |_, name| checklist_file(name),
    extent: |_, name| vec![checklist_file(name), paths::task_file(name)],
    name_at: |_, path| {
        let stem = under(CHECKS, path).or(under(TASKS, path))?.strip_suffix(".md")?;
        Some(stem.strip_suffix(".verified").unwrap_or(stem))
    },
    require_spelling: |_, found, name| found.require_named(name),
    read,
    verifications: |name| vec![format!("{CHECKS}/{name}.verified.md")],
};

/// Adds the checklists, and names the `.tasks` files that belong to none.
///
/// No file is read, unless a `.tasks` file has no checklist of its name: then the checklists are
/// asked whose it is.
fn discover(folder: &Folder, found: &mut FoundTasks) -> Result<(), Error> {
    let checklists = markdown_in(folder, CHECKS, found)?;
    let mut unclaimed: BTreeSet<_> = markdown_in(folder, TASKS, found)?.into_keys().collect();
    unclaimed.retain(|name| !checklists.contains_key(name));

    let all_linked = !checklists.is_empty() && folder.is_linked(CHECKS);
    for (name, kind) in checklists {
        // A checklist that cannot be read names no source. Reading its task says why.
        if !unclaimed.is_empty()
            && let Ok(Some(file)) = File::load(&Disk::new(&folder.dir), checklist_file(&name))
        {
            for source in sources(&file.page()) {
                let stem = under(TASKS, &source).and_then(|file| file.strip_suffix(".md"));
                if stem.is_some_and(|stem| unclaimed.remove(stem)) {
                    found.adopted.insert(source, name.clone());
                }
            }
        }
        found.add(TaskId::new(Layout::Modular, name), all_linked || kind.is_symlink());
    }
    found.planned.append(&mut unclaimed);
    Ok(())
}

/// The stems of the Markdown files in `subfolder` that can be tasks.
fn markdown_in(
    folder: &Folder,
    subfolder: &str,
    found: &mut FoundTasks,
) -> Result<BTreeMap<String, FileType>, Error> {
    let mut stems = BTreeMap::new();
    for FolderEntry { name, kind, fault } in folder.list(subfolder)? {
        let Some((stem, ending)) = spelling::split_ending(&name) else { continue };
        if kind.is_dir() || stem.eq_ignore_ascii_case("readme") {
            continue;
        }
        let spelled = spelling::of_entry(&folder.dir, subfolder, &name, &[stem, ending].concat());
        if let Some(fault) = fault.or(spelled.err()) {
            found.misnamed.insert(stem.to_owned(), fault);
        }
        if ending == ".md" {
            stems.insert(stem.to_owned(), kind);
        }
    }
    Ok(stems)
}

fn read(task: &Task, page: Option<&Page>, files: &dyn Files) -> Result<Artifacts, Error> {
    let (mut tasks, mut missing) = (Vec::new(), Vec::new());
    for path in page.map(sources).unwrap_or_default() {
        match File::load(files, path.clone())? {
            Some(file) => tasks.push(file),
            None => missing.push(path),
        }
    }
    let own = paths::task_file(&task.id.name);
    match tasks.iter().position(|file| file.path == own) {
        Some(place) => tasks[..=place].rotate_right(1),
        None if tasks.is_empty() => tasks.extend(File::load(files, own)?),
        None => {}
    }
    let mut artifacts = with_checklist(task, page, &tasks);
    artifacts.contract.missing.extend(missing);
    Ok(artifacts)
}

/// The `.tasks` files that a checklist lists under `Sources`, each once.
fn sources(page: &Page) -> Vec<String> {
    const SOURCES: words::Names = &["sources", "source", "task", "fontes", "fuentes"];
    let fields = fields::of(page, page.intro());
    let listed = fields.iter().filter(|field| field.is(SOURCES)).map(fields::Field::value);
    let headed = page.sections(SOURCES).flat_map(|s| s.nodes()).map(|node| node.text.into());
    let mut seen = HashSet::new();
    let mut sources = Vec::new();
    for text in listed.chain(headed) {
        let paths =
            words::paths(&text).filter_map(|path| paths::inside(path.trim_start_matches("../")));
        sources.extend(paths.filter(|path| {
            let stem = paths::under(TASKS, path).and_then(|file| file.strip_suffix(".md"));
            stem.is_some_and(|stem| !stem.contains('*')) && seen.insert(path.clone())
        }));
    }
    sources
}
