//! What the files that an approval covers hold.

use std::collections::BTreeSet;
use std::fs::File;
use std::io::BufReader;
use std::path::{Path, PathBuf};

use wtk_markdown::Text;
use wtk_model::limits::FILE_BYTES;
use wtk_model::{Cover, Digest, ErrorCode};
use wtk_platform::path::{from_bytes, to_bytes};
use wtk_reconcile::terms;

use super::LoadedTask;
use crate::{Error, Project, ProjectView, Result};

impl LoadedTask {
    /// The file or folder that a user means by `typed`, as it is now.
    pub fn cover(&self, view: &ProjectView<'_>, typed: &str) -> Result<Cover> {
        let project = view.project;
        let base = project.base_of(&self.task.id);
        let found = project.find(typed).or_else(|| Some(base.join(typed)).filter(|it| it.exists()));
        let found = found.filter(|_| !typed.is_empty()).ok_or_else(|| {
            let message = format!("--covers names `{typed}`, which is not there");
            Error::new(ErrorCode::UnknownPath, message, "name a file or folder of the project")
        })?;
        let real = wtk_store::confine(project.root(), &found)?;
        let path = if real == base { ".".into() } else { self.name_of(project, &real) };
        Ok(Cover { holds: self.holds(view, &path)?, path })
    }

    /// A digest for each term of a contract file under `path`, and one for all else that is there.
    ///
    /// Builders tick boxes and extend a plan all the time, and that must not undo an approval.
    pub(super) fn holds(&self, view: &ProjectView<'_>, path: &str) -> Result<BTreeSet<Digest>> {
        let terms = terms(&self.contract);
        let (mut holds, mut others) = (BTreeSet::new(), Vec::new());
        for file in files_under(view, &view.project.base_of(&self.task.id).join(path))? {
            let name = self.name_of(view.project, &file);
            let mut own = terms.iter().filter(|it| it.statement.source.path == name).peekable();
            if own.peek().is_some() {
                holds.extend(own.map(|term| term.digest));
            } else {
                others.extend([Digest::of([name]), content(&file)?]);
            }
        }
        if !others.is_empty() || holds.is_empty() {
            holds.insert(Digest::combine(others));
        }
        Ok(holds)
    }

    fn name_of(&self, project: &Project, file: &Path) -> String {
        let base = project.in_repo(project.base_of(&self.task.id));
        project.in_repo(file).seen_from(&base.to_string())
    }
}

/// The file at `path`, or those under it. What Git ignores counts only where there is nothing else.
fn files_under(view: &ProjectView<'_>, path: &Path) -> Result<Vec<PathBuf>> {
    let project = view.project;
    let top = wtk_store::confine(project.root(), path)?;
    if let (Some(repo), true) = (&view.git.repo, top.is_dir()) {
        let files = repo.files_under(&project.in_repo(&top))?;
        if !files.is_empty() {
            let on_disk = |bytes: &[u8]| project.root().join(from_bytes(bytes));
            return Ok(files.iter().map(|file| on_disk(&file.to_bytes())).collect());
        }
    }
    let walk = walkdir::WalkDir::new(&top).sort_by_file_name().into_iter();
    let walk = walk.filter_entry(|entry| entry.file_name() != wtk_store::Store::FOLDER);
    let files = walk.filter_map(|entry| match entry {
        Ok(entry) => (!entry.file_type().is_dir()).then(|| Ok(entry.into_path())),
        Err(error) => Some(Err(wtk_store::Error::io("read", &top)(error.into()).into())),
    });
    files.collect()
}

/// A file's content, whatever its line endings, and without our blocks. A large one counts as it is.
fn content(file: &Path) -> Result<Digest> {
    if let Ok(target) = file.read_link() {
        return Ok(Digest::of([to_bytes(&target)]));
    }
    if file.metadata().is_ok_and(|it| it.is_file() && it.len() > FILE_BYTES) {
        let digest = File::open(file).map(BufReader::new).and_then(Digest::of_stream);
        return Ok(digest.map_err(wtk_store::Error::io("read", file))?);
    }
    let bytes = if file.is_file() { wtk_store::read_limited(file)? } else { None };
    let bytes = bytes.unwrap_or_default();
    let is_markdown = file.extension().is_some_and(|it| it.eq_ignore_ascii_case("md"));
    Ok(match (is_markdown.then(|| Text::decode(&bytes)), str::from_utf8(&bytes)) {
        (Some(Ok(text)), _) => Digest::of(wtk_artifacts::own_text(text.as_str()).lines()),
        (_, Ok(text)) => Digest::of(text.lines()),
        (_, Err(_)) => Digest::of([&bytes]),
    })
}
