//! What a host writes to a hook's stdin, read into one form for all hosts.

use std::path::PathBuf;

use serde::Deserialize;
use serde_json::Value;
use serde_json::value::RawValue;
use wtk_model::{Caller, Digest};

use crate::Host;

/// One call from a host.
#[derive(Clone, Debug, PartialEq)]
pub struct Event {
    /// Who sent it. Cursor also runs Claude's hooks, so this may not be the host that was named.
    pub host: Host,
    /// What happened.
    pub kind: EventKind,
    /// The host's id for the conversation. It is the host's text: do not use it as a file name.
    pub session: Option<String>,
    /// Where to look for the project, best first. Cursor may give several folders, or none.
    pub folders: Vec<PathBuf>,
    /// The conversation's log, which may lag behind.
    pub transcript: Option<PathBuf>,
    /// Whether the host says that this comes from a subagent. Gemini never says, and Claude not always.
    pub from_subagent: bool,
    /// How full the context is, from 0 to 100, if the host itself reported it.
    pub context_percent: Option<f64>,
    /// The host's own name for the event, which a reply must repeat.
    pub(crate) name: String,
}

/// What happened in the host.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum EventKind {
    /// The agent starts with a fresh or shortened context.
    SessionStart(Start),
    /// The context is about to be compacted.
    BeforeCompaction,
    /// Gemini is about to decide whether to compact, as it does before every model request.
    /// This is no evidence of a compaction.
    CompactionConsidered,
    /// The user sent a message.
    Prompt,
    /// A tool call ended.
    AfterTool {
        /// The host's name for the tool.
        tool: String,
        /// The tool's arguments; null if they cannot be read.
        input: Value,
    },
    /// Claude is drawing its status line.
    StatusLine,
    /// A stop, or any other event that calls for nothing.
    Other,
}

/// Why a session starts.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Start {
    /// A new conversation, or a cause that is not known.
    New,
    /// The user cleared the conversation.
    Cleared,
    /// An earlier conversation goes on, or is forked.
    Resumed,
    /// The context was just compacted.
    Compacted,
}

/// The fields that matter. Each is left untyped, so that one of a surprising type spoils no other.
#[derive(Default, Deserialize)]
#[serde(default)]
struct Payload<'a> {
    hook_event_name: Value,
    source: Value,
    trigger: Value,
    session_id: Value,
    conversation_id: Value,
    cwd: Value,
    workspace_roots: Value,
    transcript_path: Value,
    agent_id: Value,
    parent_tool_call_id: Value,
    cursor_version: Value,
    context_usage_percent: Value,
    context_window: Value,
    tool_name: Value,
    #[serde(borrow)]
    tool_input: Option<&'a RawValue>,
}

impl Event {
    /// Reads the stdin of a hook that was installed for `host`; `None` if it is no JSON object.
    pub fn parse(host: Host, stdin: &[u8]) -> Option<Self> {
        let stdin = String::from_utf8_lossy(stdin);
        let json = stdin.trim_start_matches(|c: char| c == '\u{feff}' || c.is_whitespace());
        // Serde would also fill a struct from a list.
        let payload: Payload = json.starts_with('{').then(|| serde_json::from_str(json).ok())??;

        let host = if text(&payload.cursor_version).is_some() { Host::Cursor } else { host };
        let roots = payload.workspace_roots.as_array().into_iter().flatten();
        let mut folders: Vec<_> = std::iter::once(&payload.cwd)
            .chain(roots)
            .filter_map(text)
            .map(PathBuf::from)
            .collect();
        folders.dedup();
        let percent = payload
            .context_usage_percent
            .as_f64()
            .or(payload.context_window["used_percentage"].as_f64());
        Some(Self {
            host,
            kind: payload.kind(),
            session: text(&payload.conversation_id)
                .or(text(&payload.session_id))
                .map(str::to_owned),
            folders,
            transcript: text(&payload.transcript_path).map(PathBuf::from),
            from_subagent: text(&payload.agent_id).or(text(&payload.parent_tool_call_id)).is_some(),
            context_percent: percent
                .filter(|percent| *percent >= 0.0)
                .map(|percent| percent.min(100.0)),
            name: text(&payload.hook_event_name).unwrap_or_default().to_owned(),
        })
    }
}

impl Event {
    /// Stands in for `stdin` that cannot be parsed. A lost brief costs more than a needless one, so
    /// it is taken for a new session unless what is left of it speaks of something else.
    pub(crate) fn assumed(host: Host, stdin: &[u8]) -> Self {
        let has = |word: &str| memchr::memmem::find(stdin, word.as_bytes()).is_some();
        let host = if has(r#""cursor_version""#) { Host::Cursor } else { host };
        let name = if host == Host::Cursor { "sessionStart" } else { "SessionStart" };
        let is_start = has(&format!(r#""{name}""#)) || !has(r#""hook_event_name""#);
        Self {
            host,
            kind: if is_start { EventKind::SessionStart(Start::New) } else { EventKind::Other },
            session: None,
            folders: Vec::new(),
            transcript: None,
            from_subagent: has(r#""agent_id""#),
            context_percent: None,
            name: name.to_owned(),
        }
    }

    /// `caller`, in the session that the host names.
    pub fn caller(&self, caller: Caller) -> Caller {
        let session = self.session.as_ref().map(|id| Digest::of([id]));
        Caller { session: session.or(caller.session), ..caller }
    }
}

impl Payload<'_> {
    fn kind(&self) -> EventKind {
        match text(&self.hook_event_name) {
            Some("SessionStart" | "sessionStart") => {
                EventKind::SessionStart(match text(&self.source) {
                    Some("resume" | "fork") => Start::Resumed,
                    Some("compact") => Start::Compacted,
                    Some("clear") => Start::Cleared,
                    _ => Start::New,
                })
            }
            Some("PreCompress") if self.trigger != "manual" => EventKind::CompactionConsidered,
            Some("PreCompact" | "preCompact" | "PreCompress") => EventKind::BeforeCompaction,
            Some("UserPromptSubmit" | "BeforeAgent") => EventKind::Prompt,
            Some("PostToolUse" | "postToolUse" | "AfterTool") => EventKind::AfterTool {
                tool: text(&self.tool_name).unwrap_or_default().to_owned(),
                input: self
                    .tool_input
                    .and_then(|raw| serde_json::from_str(raw.get()).ok())
                    .unwrap_or_default(),
            },
            None if self.context_window.is_object() => EventKind::StatusLine,
            _ => EventKind::Other,
        }
    }
}

/// Hosts write both null and an empty string for "none".
fn text(value: &Value) -> Option<&str> {
    value.as_str().filter(|text| !text.is_empty())
}
