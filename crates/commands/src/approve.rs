//! `approve`: records a person's answer.

use schemars::JsonSchema;
use serde::Serialize;
use wtk_reconcile::ApproveRequest;
use wtk_reconcile::custody::require_unfenced;

use crate::survey::Survey;
use crate::write::{Mode, amend};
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
    let survey = Survey::start(project)?;
    let dossier = survey.select(task)?;
    let (written, id) = amend(&survey, dossier, ("approve", Mode::Normal), |dossier, case| {
        require_unfenced(&dossier.stored.record.facts.custody, &project.caller)?;
        let covers = request.covers.0.iter().map(|typed| dossier.cover(&survey, typed));
        Ok(wtk_reconcile::approve(case, request, covers.collect::<Result<_>>()?)?)
    })?;
    Ok(Approved { written, id })
}
