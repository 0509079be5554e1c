//! The summary that stands for the compacted part of a conversation in Gemini CLI.

use wtk_model::Digest;

const OPENING: &str = "<state_snapshot>";
pub(super) const CLOSING: &str = "</state_snapshot>";

/// The digest of the summary in a message's `text`, whatever else the message holds.
pub(super) fn digest_in(text: &str) -> Option<Digest> {
    let (summary, _) = text.split_once(OPENING)?.1.rsplit_once(CLOSING)?;
    Some(Digest::of([summary]))
}
