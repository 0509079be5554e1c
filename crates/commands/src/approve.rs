//! `approve`: records a person's answer.

use schemars::JsonSchema;
use serde::Serialize;
use wtk_reconcile::ApproveRequest;
use wtk_reconcile::ownership::require_unfenced;
use wtk_tasks::{Mode, ProjectView, amend};

use crate::{Project, Result, Written};

/// What recording an answer did.
#[derive(Debug, Serialize, JsonSchema)]
pub struct Approved {
    /// What became of the record.
    #[serde(flatten)]
    pub written: Written,
    /// The approval that was answered.
    pub id: String,
}

/// Records the answer in `request`. It leaves the baseline as it is.
pub fn approve(
    project: &Project,
    task: Option<&str>,
    request: &ApproveRequest,
) -> Result<Approved> {
    let view = ProjectView::start(project)?;
    let loaded = view.select(task)?;
    let (written, id) = amend(&view, loaded, ("approve", Mode::Normal), |loaded, task_state| {
        require_unfenced(&loaded.stored.record.books.ownership, &project.caller)?;
        let covers = request.covers.0.iter().map(|typed| loaded.cover(&view, typed));
        Ok(wtk_reconcile::approve(task_state, request, covers.collect::<Result<_>>()?)?)
    })?;
    Ok(Approved { written, id })
}
