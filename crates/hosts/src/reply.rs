//! What a hook prints, in each host's format and under its size cap.

use std::borrow::Cow;

use serde_json::json;

use crate::{Event, EventKind, Host, Start};

const CUT_NOTICE: &str = "\n[Cut to fit this host. `wtk-handoff recover --full` shows the rest.]";

impl Host {
    /// What a hook prints to say nothing.
    pub fn silence(self) -> &'static str {
        match self {
            // Before a compaction, Claude hands any output to its summariser as instructions.
            Self::Claude | Self::Codex => "",
            // Cursor logs empty output as a failure, and Gemini reads stderr in its place.
            Self::Cursor | Self::Gemini => "{}",
        }
    }

    /// Whether an event that can carry a brief follows each compaction.
    pub(crate) fn restarts_after_compaction(self) -> bool {
        matches!(self, Self::Claude | Self::Codex)
    }

    /// The most UTF-8 bytes that reach the model whole, if the host has a cap.
    ///
    /// Claude counts characters and Cursor UTF-16 units; neither count exceeds the bytes.
    fn max_context_bytes(self) -> Option<usize> {
        match self {
            Self::Claude | Self::Codex => Some(10_000),
            // Cursor joins the text of all hooks and drops it all above 10,000: leave others room.
            Self::Cursor => Some(9_000),
            Self::Gemini => None,
        }
    }
}

impl Event {
    /// Whether a reply to this event can put text before the main agent. If not, relay the text
    /// at a later event that can.
    pub(crate) fn accepts_context(&self) -> bool {
        match self.kind {
            _ if self.from_subagent => false,
            EventKind::SessionStart(start) => (self.host, start) != (Host::Gemini, Start::Cleared),
            EventKind::Prompt | EventKind::AfterTool { .. } => true,
            // Text in a reply to a stop would start the agent again.
            EventKind::BeforeCompaction
            | EventKind::CompactionConsidered
            | EventKind::StatusLine
            | EventKind::Other => false,
        }
    }

    /// The stdout that gives `context` to the model, or [`Host::silence`] where this event cannot.
    ///
    /// Text over the host's cap loses its end, and says so.
    pub fn reply(&self, context: &str) -> String {
        if context.is_empty() || !self.accepts_context() {
            return self.host.silence().to_owned();
        }
        let context = fit(context, self.host.max_context_bytes());
        let reply = match self.host {
            Host::Cursor => json!({ "additional_context": context }),
            Host::Claude | Host::Codex | Host::Gemini => {
                json!({ "hookSpecificOutput": { "hookEventName": self.name, "additionalContext": context } })
            }
        };
        reply.to_string()
    }
}

fn fit(text: &str, cap: Option<usize>) -> Cow<'_, str> {
    match cap {
        Some(cap) if text.len() > cap => {
            let kept = &text[..text.floor_char_boundary(cap - CUT_NOTICE.len())];
            format!("{kept}{CUT_NOTICE}").into()
        }
        _ => text.into(),
    }
}
