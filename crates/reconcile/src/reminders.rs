//! What an agent's own session shows to be missing from the record.

use wtk_model::recap::Recap;
use wtk_model::report::Recovery;
use wtk_model::{Effect, Finding, FindingCode, Repair, words};

/// From this share of its context on, an agent is asked for one checkpoint.
pub const FULL_CONTEXT_PERCENT: f64 = 80.0;

/// Whether a checkpoint would record anything new about the work.
pub fn has_moved(recovery: &Recovery) -> bool {
    use FindingCode::{ContractChanged, HeadAdvanced, HeadDiverged, NoCheckpoint, WorktreeChanged};
    let moves = [WorktreeChanged, HeadAdvanced, HeadDiverged, ContractChanged, NoCheckpoint];
    let is_over = recovery.landed.as_ref().is_some_and(|landed| landed.is_settled);
    !is_over && recovery.findings.iter().any(|finding| moves.contains(&finding.code))
}

/// The finding for what the user wrote after the checkpoint. It holds nothing, since most messages
/// change no rule.
pub fn unrecorded_turns(recap: &Recap) -> Option<Finding> {
    let latest = recap.messages.last().filter(|_| recap.since.is_some())?;
    let message = format!(
        "The user wrote {} after the checkpoint. The record may lack an instruction from there.",
        words::count(recap.messages.len(), "message"),
    );
    let repair = Repair::Show(latest.reference.clone());
    Some(Finding::new(FindingCode::UnrecordedTurns, Effect::Info, message, repair))
}
