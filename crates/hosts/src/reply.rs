//! What a hook prints, in each host's format and under its size cap.

use std::borrow::Cow;

use crate::event::{Event, EventKind, Start};
use crate::host::Host;
use crate::host::adapter::Age;

const CUT_NOTICE: &str = "\n[Cut to fit this host. `wtk-handoff recover --full` shows the rest.]";

impl Host {
    /// What a hook prints to say nothing.
    pub fn silence(self) -> &'static str {
        self.adapter().replies.silence
    }
}

impl Event {
    /// Whether a reply to this event can put text before the main agent. If not, relay the text
    /// at a later event that can.
    pub(crate) fn accepts_context(&self) -> bool {
        match self.kind {
            _ if self.from_subagent => false,
            EventKind::SessionStart(Start::Cleared) => {
                self.host.adapter().replies.heard_after_clear
            }
            EventKind::SessionStart(_)
            | EventKind::Prompt
            | EventKind::AfterTool { .. }
            | EventKind::AfterFailedTool { .. } => true,
            EventKind::BeforeRequest(_) => self.host.adapter().requests.is_some(),
            // Text in a reply to a stop would start the agent again.
            EventKind::BeforeCompaction
            | EventKind::BeforeTool { .. }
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
        if matches!(self.kind, EventKind::BeforeRequest(_)) {
            let reply = self.request_with(context, Age::New);
            return reply.unwrap_or_else(|| self.host.silence().to_owned());
        }
        let replies = &self.host.adapter().replies;
        (replies.with_context)(&self.name, &fit(context, replies.max_context_bytes)).to_string()
    }

    /// The stdout that puts `brief` in this event's request, if it is about one that lacks it.
    pub(crate) fn request_with(&self, brief: &str, age: Age) -> Option<String> {
        let EventKind::BeforeRequest(request) = &self.kind else { return None };
        (self.host.adapter().requests.as_ref()?.with_brief)(request, brief, age)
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
