//! Every revision of a record that is known here.

use wtk_artifacts::has_checklist;
use wtk_model::{Layout, Revision, TaskId, Timestamp};
use wtk_render::block;
use wtk_store::JournalEntry;

use crate::stored::is_pointer;
use crate::{LoadedTask, ProjectView, Result};

impl LoadedTask {
    /// The task's revisions, newest first, with those from before it had a checklist.
    pub fn revisions(&self, view: &ProjectView<'_>) -> Result<Vec<JournalEntry>> {
        let (project, id) = (view.project, &self.task.id);
        let holder = self.stored.former.as_ref().map_or(&self.stored, |former| &former.1);
        let intact = holder.intact().and_then(|it| Some((it, block::revision_of(it).ok()?)));
        let former = TaskId::new(Layout::Project, &id.name);
        let former = (has_checklist(id) && !former.is_project()).then_some(&former);

        let mut entries = Vec::new();
        for task in [Some(id), former].into_iter().flatten() {
            let journal = project.store.journal(&project.prefix, task)?;
            for entry in journal.revisions(intact.map(|(_, revision)| revision.id)) {
                entries.extend(Some(entry?).filter(|it| task == id || !is_pointer(&it.block)));
            }
        }
        if let Some((block, on_disk)) = intact
            && entries.iter().all(|entry| entry.id != on_disk.id)
        {
            entries.insert(0, unjournalled(block, on_disk, Timestamp::now()));
        }
        Ok(entries)
    }
}

/// The entry for a block that came through Git. Its time is that of its checkpoint, if it has one.
pub(crate) fn unjournalled(block: &str, revision: Revision, seen: Timestamp) -> JournalEntry {
    let baseline = block::decode(block, Vec::new).ok().and_then(|it| it.record.facts.baseline);
    JournalEntry {
        id: revision.id,
        parent: revision.parent,
        revision: revision.number,
        at: baseline.as_ref().map_or(seen, |baseline| baseline.at),
        branch: baseline.and_then(|baseline| baseline.git?.branch),
        by: None,
        command: "found".into(),
        changes: vec!["Written where this checkout's journal did not see it".into()],
        block: block.replace("\r\n", "\n"),
        replaced: None,
    }
}
