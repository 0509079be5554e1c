//! The record that stands for a task, from its block or, failing that, from what remembers it.

mod copies;
pub(crate) mod extras;
mod state_file;

use std::ops::Range;

use miette::{Diagnostic, NamedSource, SourceSpan};
use wtk_artifacts::{Files as _, has_checklist};
use wtk_markdown::Text;
use wtk_model::{ErrorCode, Layout, Reading, Record, Repair, Task, TaskId};
use wtk_reconcile::{Block, BlockState, Damage, absorb, mask_hand_edits};
use wtk_render::block::{self, Found, Remains, Unreadable};

use self::copies::Copies;
pub(crate) use self::state_file::{ProjectRecord, is_pointer, lingers, moved_to};
use crate::{Error, ProjectView, Result};

/// A task's record, and the file that it belongs in.
#[derive(Debug)]
pub struct StoredRecord {
    /// The record that stands.
    pub record: Record,
    /// The state of its block.
    pub block: Block,
    /// The file as it was read; none if it is not there.
    pub(crate) file: Option<Text>,
    /// What the file has in the block's place.
    pub(crate) found: Found,
    /// The block in the state file that the record comes from, until it moves into the checklist.
    pub(crate) former: Option<Box<(Task, StoredRecord)>>,
}

impl StoredRecord {
    pub(crate) fn read(view: &ProjectView<'_>, task: &Task) -> Result<Self> {
        let mut stored = Self::read_own(view, task)?;
        let former = TaskId::new(Layout::Project, &task.id.name);
        if stored.block.state == BlockState::Absent
            && has_checklist(&task.id)
            && !former.is_project()
            && view.on_record.contains(&former)
        {
            let task = view.locate(&former);
            let former = Self::read_own(view, &task)?;
            if former.block.state != BlockState::Absent {
                stored.record = former.record.clone();
                stored.block = former.block.clone();
                stored.former = Some(Box::new((task, former)));
            }
        }
        extras::list_all_changes(view.project, &task.id, &mut stored.record);
        Ok(stored)
    }

    fn read_own(view: &ProjectView<'_>, task: &Task) -> Result<Self> {
        let copies = Copies::open(view, task)?;
        let file = view.project.text(&task.handoff)?;
        let text = file.as_ref().map_or("", Text::as_str);
        let mut found = block::locate(text, &task.id.name);
        if let Found::Block { range, line } = &found {
            match block::revision_of(&text[range.clone()]) {
                Ok(_) => {}
                Err(Unreadable::Newer(version)) => return Err(newer(task, version)),
                Err(Unreadable::Broken(reason)) => found = broken(reason, range, *line),
            }
        }
        let (state, line, reading) = match &found {
            Found::Block { range, line } => {
                let (state, reading) = copies.with_intact(&text[range.clone()])?;
                (state, *line, reading)
            }
            Found::Nothing => match copies.last_known(file.is_some())? {
                Some(reading) => (BlockState::Gone, 0, Some(reading)),
                None => (BlockState::Absent, 0, None),
            },
            Found::Damaged { reason, line, remains, .. } => {
                let damage =
                    Damage { reason: (*reason).into(), line: *line, mendable: remains.is_some() };
                (BlockState::Damaged(damage), *line, copies.last_known(true)?)
            }
        };
        let block = Block { state, line, path: task.handoff.clone(), ..Block::default() };
        let mut stored = Self { record: Record::default(), block, file, found, former: None };
        stored.adopt(reading);
        stored.gather_remains(&copies);
        if stored.record.facts.moved_to.is_some() {
            // A pointer is no record.
            stored.start_afresh();
        }
        Ok(stored)
    }

    /// Ends the record, for new work under its name. The next revision still follows its last.
    pub(crate) fn start_afresh(&mut self) {
        self.record = self.record.legacy();
        self.block.state = BlockState::Absent;
    }

    fn adopt(&mut self, reading: Option<Reading>) {
        let Some(Reading { record, revision, edits, lines }) = reading else { return };
        self.record = record;
        if edits.touched {
            mask_hand_edits(&mut self.record);
        }
        self.block.revision = Some(revision);
        if self.block.state == BlockState::Present {
            (self.block.edits, self.block.lines) = (edits, lines);
        }
    }

    /// Takes the newest record that damaged lines hold, with all that binds in the others.
    fn gather_remains(&mut self, copies: &Copies<'_>) {
        let Found::Damaged { remains: Some(remains), .. } = &self.found else { return };
        for version in remains.versions(self.text()) {
            let other = match copies.decode(&version) {
                Some(it)
                    if self.block.revision.is_none_or(|own| own.number < it.revision.number) =>
                {
                    let older = std::mem::take(&mut self.record);
                    self.adopt(Some(it));
                    older
                }
                Some(reading) => reading.record,
                None => block::salvage(&version),
            };
            absorb(&mut self.record, &other);
            self.record.next = self.record.next.take().or(other.next);
        }
        mask_hand_edits(&mut self.record);
    }

    /// The file's text; empty if it is not there.
    pub fn text(&self) -> &str {
        self.file.as_ref().map_or("", Text::as_str)
    }

    /// The block, if the file has an intact one.
    pub(crate) fn intact(&self) -> Option<&str> {
        match &self.found {
            Found::Block { range, .. } => Some(&self.text()[range.clone()]),
            Found::Nothing | Found::Damaged { .. } => None,
        }
    }

    /// The refusal to write over damage, if there is some. A mender is refused only what it cannot
    /// mend.
    pub fn refuse_damage(&self, mending: bool, restore: &Repair) -> Result<()> {
        if let Some(former) = &self.former {
            return former.1.refuse_damage(mending, restore);
        }
        let Found::Damaged { reason, fault, line, remains } = &self.found else { return Ok(()) };
        let help = match remains {
            Some(_) if mending => return Ok(()),
            Some(_) => format!("run `{restore}`; it keeps all that binds"),
            None => "resolve the conflict in an editor, then run the command again".to_owned(),
        };
        let first_line = self.text()[fault.clone()].lines().next().unwrap_or_default();
        Err(Error::explained(
            ErrorCode::BlockDamaged,
            Damaged {
                message: format!("{}:{line} has {reason}", self.block.path),
                help,
                file: NamedSource::new(&self.block.path, self.text().to_owned()),
                place: (fault.start, first_line.len()).into(),
            },
        ))
    }
}

fn broken(reason: &'static str, range: &Range<usize>, line: usize) -> Found {
    let remains = Some(Remains::of_block(range.clone()));
    Found::Damaged { reason, fault: range.clone(), line, remains }
}

fn newer(task: &Task, version: u64) -> Error {
    wtk_store::Error::Newer { path: task.handoff.clone().into(), version }.into()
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
