//! What a host writes to a hook's stdin, read into one form for all hosts.

use std::collections::HashMap;
use std::path::PathBuf;

use serde_json::value::RawValue;
use serde_json::{Value, json};
use wtk_model::{Caller, Digest};

use crate::environment::variable;
use crate::host::Host;
use crate::host::adapter::{Moment, Sign};

/// One call from a host.
#[derive(Clone, Debug, PartialEq)]
pub struct Event {
    /// Who sent it. Cursor and Copilot also run Claude's hooks, so this may not be the host that was named.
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
    /// The size of the context in tokens, if the event has it.
    pub context_window: Option<u32>,
    /// The host's id for the subagent, if it gives one.
    pub(crate) subagent: Option<String>,
    /// The host's own name for the event, which a reply must repeat.
    pub(crate) name: String,
    /// The message that a [`EventKind::Prompt`] is about.
    pub(crate) prompt: Option<String>,
}

/// What happened in the host.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum EventKind {
    /// The agent starts with a fresh or shortened context.
    SessionStart(Start),
    /// The context is about to be compacted.
    BeforeCompaction,
    /// The host is about to decide whether to compact. This is no evidence of a compaction.
    CompactionConsidered,
    /// The user sent a message.
    Prompt,
    /// The host is about to send this request, in JSON, to the model.
    BeforeRequest(String),
    /// The host is about to call a tool.
    BeforeTool {
        /// The host's name for the tool.
        tool: String,
        /// The tool's arguments; null if they cannot be read.
        input: Value,
    },
    /// A tool call failed, on a host that has an event of its own for that.
    AfterFailedTool {
        /// The host's name for the tool.
        tool: String,
        /// The tool's arguments; null if they cannot be read.
        input: Value,
    },
    /// A tool call ended.
    AfterTool {
        /// The host's name for the tool.
        tool: String,
        /// The tool's arguments; null if they cannot be read.
        input: Value,
    },
    /// The host is drawing its status line.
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

impl Event {
    /// Reads the stdin of a hook that was installed for `host`; `None` if it is no JSON object.
    pub fn parse(host: Host, stdin: &[u8]) -> Option<Self> {
        let stdin = String::from_utf8_lossy(stdin);
        let json = stdin.trim_start_matches(|c: char| c == '\u{feff}' || c.is_whitespace());
        let payload = Payload(serde_json::from_str(json).ok()?);

        let host = sender(host, |field| payload.text(field).is_some());
        let name = payload.text("hook_event_name");
        Some(Self {
            host,
            kind: payload.kind(host, name.as_deref()),
            session: payload.text("conversation_id").or(payload.text("session_id")),
            folders: payload.folders(),
            transcript: payload.text("transcript_path").map(PathBuf::from),
            from_subagent: payload
                .text("agent_id")
                .or(payload.text("parent_tool_call_id"))
                .is_some(),
            context_percent: payload.context_percent(),
            context_window: payload.value("context_window")["context_window_size"]
                .as_u64()
                .and_then(|size| size.try_into().ok()),
            subagent: payload.text("agent_id"),
            name: name.unwrap_or_default(),
            prompt: payload.text("prompt"),
        })
    }

    /// Stands in for `stdin` that cannot be parsed. A lost brief costs more than a needless one, so
    /// it is taken for a new session unless what is left of it speaks of something else.
    pub(crate) fn assumed(host: Host, stdin: &[u8]) -> Self {
        let quotes =
            |word: &str| memchr::memmem::find(stdin, format!("\"{word}\"").as_bytes()).is_some();
        let host = sender(host, quotes);
        let mut names = host.adapter().events.names.iter();
        let start = names.find(|(_, moment)| *moment == Moment::SessionStart);
        let name = start.map_or("", |(name, _)| name);

        let is_start = quotes(name) || !quotes("hook_event_name");
        Self {
            host,
            kind: if is_start { EventKind::SessionStart(Start::New) } else { EventKind::Other },
            session: None,
            folders: Vec::new(),
            transcript: None,
            from_subagent: quotes("agent_id"),
            context_percent: None,
            context_window: None,
            subagent: None,
            name: name.to_owned(),
            prompt: None,
        }
    }

    /// `caller`, in the session that the host names.
    pub fn caller(&self, caller: Caller) -> Caller {
        let session = self.session.as_ref().map(|id| Digest::of([id]));
        Caller { session: session.or(caller.session), ..caller }
    }
}

/// The host whose sign the payload has, or else the one that the hook was installed for.
fn sender(installed_for: Host, has_field: impl Fn(&str) -> bool) -> Host {
    let is_sender = |host: &Host| match host.adapter().events.sign {
        Some(Sign::Field(field)) => has_field(field),
        Some(Sign::Variable { name, field, unlike }) => {
            installed_for.name() == unlike && has_field(field) && variable(name).is_some()
        }
        None => false,
    };
    Host::ALL.into_iter().find(is_sender).unwrap_or(installed_for)
}

/// Hosts borrow each other's names, so one that `host` does not list means what it does elsewhere.
fn moment_of(host: Host, name: &str) -> Option<Moment> {
    let hosts = [host].into_iter().chain(Host::ALL);
    let mut names = hosts.flat_map(|host| host.adapter().events.names);
    names.find(|(known, _)| *known == name).map(|(_, moment)| *moment)
}

/// An event's fields. Each is parsed when asked for, so that a surprising one spoils no other.
struct Payload<'a>(HashMap<String, &'a RawValue>);

impl Payload<'_> {
    /// Null if the field is missing or cannot be read.
    fn value(&self, field: &str) -> Value {
        self.0.get(field).and_then(|raw| serde_json::from_str(raw.get()).ok()).unwrap_or_default()
    }

    fn text(&self, field: &str) -> Option<String> {
        text(&self.value(field)).map(str::to_owned)
    }

    fn kind(&self, host: Host, name: Option<&str>) -> EventKind {
        let Some(name) = name else {
            let is_status_line = self.value("context_window").is_object();
            return if is_status_line { EventKind::StatusLine } else { EventKind::Other };
        };
        let tool = || self.text("tool_name").unwrap_or_default();
        match moment_of(host, name) {
            Some(Moment::SessionStart) => EventKind::SessionStart(self.start()),
            Some(Moment::BeforeCompactionCheck) if self.value("trigger") != "manual" => {
                EventKind::CompactionConsidered
            }
            Some(Moment::BeforeCompaction | Moment::BeforeCompactionCheck) => {
                EventKind::BeforeCompaction
            }
            Some(Moment::Prompt) => EventKind::Prompt,
            Some(Moment::BeforeRequest) => match self.0.get("llm_request").map(|raw| raw.get()) {
                Some(request) if request.starts_with('{') => {
                    EventKind::BeforeRequest(request.to_owned())
                }
                _ => EventKind::Other,
            },
            Some(Moment::BeforeTool) => {
                EventKind::BeforeTool { tool: tool(), input: self.value("tool_input") }
            }
            Some(Moment::BeforeShell) => EventKind::BeforeTool {
                tool: host.adapter().tools.shell[0].to_owned(),
                input: json!({ "command": self.value("command") }),
            },
            Some(Moment::AfterTool) => {
                EventKind::AfterTool { tool: tool(), input: self.value("tool_input") }
            }
            Some(Moment::AfterFailedTool) => {
                EventKind::AfterFailedTool { tool: tool(), input: self.value("tool_input") }
            }
            None => EventKind::Other,
        }
    }

    fn start(&self) -> Start {
        match self.value("source").as_str() {
            Some("resume" | "fork") => Start::Resumed,
            Some("compact") => Start::Compacted,
            Some("clear") => Start::Cleared,
            _ => Start::New,
        }
    }

    fn folders(&self) -> Vec<PathBuf> {
        let (cwd, roots) = (self.value("cwd"), self.value("workspace_roots"));
        let named = [&cwd].into_iter().chain(roots.as_array().into_iter().flatten());
        let mut folders: Vec<_> = named.filter_map(text).map(PathBuf::from).collect();
        folders.dedup();
        folders
    }

    fn context_percent(&self) -> Option<f64> {
        let in_window = self.value("context_window")["used_percentage"].as_f64();
        let percent = self.value("context_usage_percent").as_f64().or(in_window)?;
        if percent < 0.0 { None } else { Some(percent.min(100.0)) }
    }
}

/// Hosts write both null and an empty string for "none".
fn text(value: &Value) -> Option<&str> {
    value.as_str().filter(|text| !text.is_empty())
}
