//! A checklist in `.checks`, and its task files in `.tasks`.

use std::collections::HashSet;

use wtk_model::Task;

use super::{Artifacts, with_checklist};
use crate::layout::{self, TASKS};
use crate::page::{File, Page};
use crate::prose::{fields, words};
use crate::{Error, Files};

pub(super) fn read(
    task: &Task,
    page: Option<&Page>,
    files: &impl Files,
) -> Result<Artifacts, Error> {
    let (mut tasks, mut missing) = (Vec::new(), Vec::new());
    for path in page.map(sources).unwrap_or_default() {
        match File::load(files, path.clone())? {
            Some(file) => tasks.push(file),
            None => missing.push(path),
        }
    }
    let own = layout::task_file(&task.id.name);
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
pub(crate) fn sources(page: &Page) -> Vec<String> {
    const SOURCES: words::Names = &["sources", "source", "task", "fontes", "fuentes"];
    let fields = fields::of(page, page.intro());
    let listed = fields.iter().filter(|field| field.is(SOURCES)).map(fields::Field::value);
    let headed = page.sections(SOURCES).flat_map(|s| s.nodes()).map(|node| node.text.into());
    let mut seen = HashSet::new();
    let mut sources = Vec::new();
    for text in listed.chain(headed) {
        let paths =
            words::paths(&text).filter_map(|path| layout::inside(path.trim_start_matches("../")));
        sources.extend(paths.filter(|path| {
            let stem = layout::under(TASKS, path).and_then(|file| file.strip_suffix(".md"));
            stem.is_some_and(|stem| !stem.contains('*')) && seen.insert(path.clone())
        }));
    }
    sources
}
