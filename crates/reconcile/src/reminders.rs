//! What an agent's own session shows to be missing from the record.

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

/// The finding for what the user wrote after the checkpoint: each turn's ref and first line,
/// oldest first. It holds nothing, since most messages change no rule.
pub fn unrecorded_turns(turns: &[(&str, &str)], has_more: bool) -> Option<Finding> {
    let (latest, _) = turns.last()?;
    let repair = Repair::Show((*latest).to_owned());
    let message = format!(
        "The user wrote {}{} after the checkpoint ({}). The record may lack an instruction from \
         there; `wtk-handoff show REF` has the whole text.",
        if has_more { "more than " } else { "" },
        words::count(turns.len(), "message"),
        FindingCode::UnrecordedTurns,
    );
    let line = |(reference, title): &(&str, &str)| {
        format!("{reference} {}", words::quoted(&words::clip(title, 120)))
    };
    let detail = turns.iter().map(line).collect();
    Some(
        Finding::new(FindingCode::UnrecordedTurns, Effect::Info, message, repair)
            .with_detail(detail),
    )
}
