//! `restore`: brings back a block that was lost, loosened or damaged, an earlier revision, or work.

use wtk_model::{ErrorCode, Reading, TaskCommand, words};
use wtk_reconcile::ownership::require_unfenced;
use wtk_reconcile::{Amended, BlockState};
use wtk_render::block;
use wtk_tasks::{Chosen, LoadedTask, Mode, ProjectView, RestoredWork, WorkSource, amend};

use crate::{Error, Project, Result, Written};

/// Writes the record that stands, or that of `revision`, as a new revision.
pub fn restore(project: &Project, task: Option<&str>, revision: Option<u64>) -> Result<Written> {
    let view = ProjectView::start(project)?;
    let loaded = view.select_to_write(task)?;
    let (written, ()) = amend(&view, loaded, ("restore", Mode::Mend), |loaded, task_state| {
        let stored = &loaded.stored;
        require_unfenced(&stored.record.books.ownership, &project.caller)?;
        let amended = match revision {
            Some(number) => {
                wtk_reconcile::restore(&stored.record, &earlier(&view, loaded, number)?)
            }
            None if stored.block.state == BlockState::Absent => {
                let message = format!("{} has no record to restore", loaded.task.id.name);
                let first = task_state.repair(TaskCommand::SetNext);
                return Err(Error::new(ErrorCode::NoRecord, message, format!("run `{first}`")));
            }
            None => Amended {
                record: stored.record.clone(),
                changes: vec!["Restored the block".into()],
            },
        };
        Ok((amended, ()))
    })?;
    Ok(written)
}

/// Which saved work to bring back, and how.
#[derive(Clone, Copy, Debug, Default)]
pub struct WorkRequest<'a> {
    /// That of this revision, and not the latest.
    pub revision: Option<u64>,
    /// The save with this number, counted from the latest as 1.
    pub save: Option<usize>,
    /// That which an offer sent to this remote.
    pub remote: Option<&'a str>,
    /// Whether only to say what would happen.
    pub dry_run: bool,
}

/// Brings back saved work, and overwrites no other edit. The record stays as it is.
///
/// With no task on record, it is what was saved before the last compaction.
pub fn restore_work(
    project: &Project,
    task: Option<&str>,
    request: WorkRequest<'_>,
) -> Result<RestoredWork> {
    let view = ProjectView::start(project)?;
    let needs_task = request.revision.is_some() || request.remote.is_some();
    let mut loaded = match view.choose(task)? {
        Chosen::One(loaded) if loaded.is_task() => Some(*loaded),
        Chosen::Among(several) if needs_task || (!several.is_empty() && request.save.is_none()) => {
            Some(view.select(task)?)
        }
        _ => None,
    };
    if let Some(loaded) = &mut loaded {
        loaded.examine(&view)?;
    }

    let then = loaded
        .as_ref()
        .zip(request.revision)
        .map(|(it, number)| earlier(&view, it, number))
        .transpose()?;
    let seen = then.and_then(|reading| reading.record.books.baseline?.git);
    let source = match (request.remote, &seen) {
        (Some(remote), _) => WorkSource::Remote(remote),
        (None, Some(seen)) => WorkSource::Checkpoint(seen),
        (None, None) => request.save.map_or(WorkSource::Latest, WorkSource::Numbered),
    };
    view.restore_work(loaded.as_ref(), source, request.dry_run)
}

/// The block of the revision `number`. Branches each count, and this one's count goes first.
fn earlier(view: &ProjectView<'_>, loaded: &LoadedTask, number: u64) -> Result<Reading> {
    let entries = loaded.revisions(view)?;
    let numbered = entries.iter().filter(|entry| entry.revision == number);
    let entry = numbered.min_by_key(|entry| entry.branch != view.git.branch);
    let copies = || entries.iter().map(|entry| entry.block.clone()).collect();
    let reading = entry.and_then(|entry| block::decode(&entry.block, copies).ok());
    reading.ok_or_else(|| {
        let help = match words::some_of(entries.iter().map(|entry| entry.revision), 12) {
            none if none.is_empty() => "it has no revision of this task".to_owned(),
            known => format!("it has {known}"),
        };
        let message = format!("this checkout has no revision {number} of {}", loaded.task.id.name);
        Error::new(ErrorCode::UnknownRevision, message, help)
    })
}
