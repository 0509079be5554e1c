//! A file as it was read, and what it has in the place of one task's block.

use miette::{Diagnostic, NamedSource, SourceSpan};
use wtk_artifacts::Files as _;
use wtk_markdown::Text;
use wtk_model::{ErrorCode, Repair, TaskId};
use wtk_reconcile::{Damage, InFile};
use wtk_render::block::{self, Found, Remains, Unreadable};

use crate::{Error, Project, Result};

#[derive(Debug)]
pub(crate) struct BlockFile {
    pub(crate) path: String,
    /// The task as the block names it, which may be by a former name.
    pub(crate) task: TaskId,
    /// The file's content; none if it is not there.
    pub(crate) content: Option<Text>,
    pub(crate) found: Found,
}

impl BlockFile {
    /// Reads `path`, and looks in it for the block of `task`.
    pub(crate) fn read(project: &Project, path: &str, task: &TaskId) -> Result<Self> {
        let content = project.text(path)?;
        let mut file =
            Self { path: path.to_owned(), task: task.clone(), content, found: Found::Nothing };
        file.look_for(&task.name)?;
        Ok(file)
    }

    /// Takes the block of the task `name` for ours, if the file has one and we have none so far.
    pub(super) fn look_for(&mut self, name: &str) -> Result<()> {
        if self.has_own_lines() {
            return Ok(());
        }
        let found = block::locate(self.text(), name);
        if is_about(&found, self.text(), name) {
            name.clone_into(&mut self.task.name);
        }
        self.found = found;
        let Found::Block { range, line } = self.found.clone() else { return Ok(()) };
        match block::revision_of(&self.text()[range.clone()]) {
            Ok(_) => {}
            Err(Unreadable::Newer(version)) => {
                return Err(
                    wtk_store::Error::Newer { path: self.path.clone().into(), version }.into()
                );
            }
            Err(Unreadable::Broken(reason)) => {
                let remains = Some(Remains::of_block(range.clone()));
                self.found = Found::Damaged { reason, fault: range, line, remains };
            }
        }
        Ok(())
    }

    pub(crate) fn text(&self) -> &str {
        self.content.as_ref().map_or("", Text::as_str)
    }

    /// Whether it has nothing of the task.
    pub(crate) fn is_empty(&self) -> bool {
        self.found == Found::Nothing
    }

    /// Whether it has the task's block or remains of it. A conflict alone may be anybody's.
    pub(super) fn has_own_lines(&self) -> bool {
        is_about(&self.found, self.text(), &self.task.name)
    }

    pub(super) fn line(&self) -> usize {
        match self.found {
            Found::Nothing => 0,
            Found::Block { line, .. } | Found::Damaged { line, .. } => line,
        }
    }

    /// The block, if the file has an intact one.
    pub(crate) fn intact(&self) -> Option<&str> {
        match &self.found {
            Found::Block { range, .. } => Some(&self.text()[range.clone()]),
            Found::Nothing | Found::Damaged { .. } => None,
        }
    }

    /// The checklist that the block points to, if it is a pointer of format 1.
    pub(crate) fn pointer(&self) -> Option<String> {
        block::decode(self.intact()?, Vec::new).ok()?.record.books.moved_to
    }

    /// Whether the file is still as it was read.
    pub(crate) fn is_unchanged(&self, project: &Project) -> Result<bool> {
        Ok(project.text(&self.path)? == self.content)
    }

    /// Reads what is there. `copies` gives other copies of the block, for the lines that a hand
    /// edit or a merge has moved.
    pub(super) fn decode(&self, copies: &dyn Fn() -> Vec<String>) -> InFile {
        let versions = self.found.versions(self.text(), &self.task.name);
        let copies = || [versions.clone(), copies()].concat();
        let read = |version: &String| {
            block::decode(version, copies).unwrap_or_else(|_| block::salvage(version, copies))
        };
        let mut readings: Vec<_> = versions.iter().map(read).collect();
        readings.retain(|reading| reading.record.books.moved_to.is_none());
        match &self.found {
            Found::Damaged { reason, line, remains, .. } => {
                let damage =
                    Damage { reason: (*reason).into(), line: *line, mendable: remains.is_some() };
                InFile::Damaged(damage, readings)
            }
            _ => readings.pop().map_or(InFile::Nothing, |reading| InFile::Intact(reading.into())),
        }
    }

    pub(super) fn refuse_damage(&self, mending: bool, restore: &Repair) -> Result<()> {
        let Found::Damaged { reason, fault, line, remains } = &self.found else { return Ok(()) };
        let help = match remains {
            Some(_) if mending => return Ok(()),
            Some(_) => format!("run `{restore}`; it keeps all that binds"),
            None => "resolve the conflict in an editor, then run the command again".to_owned(),
        };
        let first_line = self.text()[fault.clone()].lines().next().unwrap_or_default();
        let damaged = Damaged {
            message: format!("{}:{line} has {reason}", self.path),
            help,
            file: NamedSource::new(&self.path, self.text().to_owned()),
            place: (fault.start, first_line.len()).into(),
        };
        Err(Error::explained(ErrorCode::BlockDamaged, damaged))
    }
}

fn is_about(found: &Found, text: &str, name: &str) -> bool {
    match found {
        Found::Nothing => false,
        Found::Damaged { remains: None, .. } => !found.versions(text, name).is_empty(),
        Found::Block { .. } | Found::Damaged { .. } => true,
    }
}

#[derive(Debug, thiserror::Error, Diagnostic)]
#[error("{message}")]
struct Damaged {
    message: String,
    #[help]
    help: String,
    #[source_code]
    file: NamedSource<String>,
    #[label("here")]
    place: SourceSpan,
}
