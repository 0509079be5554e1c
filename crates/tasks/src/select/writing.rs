//! Keeps a write that names no task off the task of another agent session.

use wtk_model::report::ChosenBy;
use wtk_model::{ErrorCode, ItemId, words};

use crate::{Error, LoadedTask, ProjectView, Result};

impl ProjectView<'_> {
    /// Like [`ProjectView::select`], for a command that changes the record.
    pub fn select_to_write(&self, typed: Option<&str>) -> Result<LoadedTask> {
        let loaded = self.select(typed)?;
        let is_meant = matches!(loaded.chosen_by, Some(ChosenBy::Name | ChosenBy::Session));
        let project = self.project;
        if is_meant
            || project.caller.session.is_none()
            || !project.is_held_by_another(&loaded.task.id)
        {
            return Ok(loaded);
        }
        // Had the session an unfinished task here, that would have been chosen.
        let has_finished = project.linked_task().is_some_and(|task| !task.is_project());
        let works_elsewhere = self.own_folder().is_some() && !project.standpoint.is_outside;
        // A restarted agent has no task of its own, and stands on the branch of the one it goes on with.
        if !has_finished && !works_elsewhere && loaded.is_on_its_branch(self) {
            return Ok(loaded);
        }
        let message = format!(
            "with no task named, this would change {}, which another agent session works on",
            loaded.task.id.name
        );
        let help = format!("name it if you mean it; or else {}", self.way_to_own_task());
        Err(Error::new(ErrorCode::Ambiguous, message, help).among(vec![loaded.reference()]))
    }

    /// Whether the project's own record has an item with this id. Each task counts its own from 1.
    pub fn project_has(&self, id: ItemId) -> bool {
        self.project_record.items.contains(&id)
    }

    /// What a caller who has no task here should do.
    pub(super) fn way_to_own_task(&self) -> String {
        match self.own_folder() {
            Some(folder) => format!("add -C {folder}, where this session last checkpointed"),
            None => "start one: wtk-handoff checkpoint NAME --objective \"OBJECTIVE\" --next \"NEXT ACTION\"".into(),
        }
    }

    /// The other project in which the session last checkpointed, as a word for `-C`.
    fn own_folder(&self) -> Option<String> {
        let folder = self.project.linked_folder().filter(|dir| dir != self.project.dir())?;
        Some(words::shell_word(&folder.display().to_string()))
    }
}
