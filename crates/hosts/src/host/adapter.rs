//! What there is to know about a host.

use std::io;
use std::path::Path;

use serde_json::{Value, json};
use wtk_commands::hook::{Bookmark, Provider};

use super::setup::Setup;

/// All that sets one host apart.
pub(crate) struct Adapter {
    /// What an install puts in a project.
    pub project: Setup,
    pub events: Events,
    pub replies: Replies,
    pub variables: Variables,
    /// The reader of its session logs, if there is one.
    pub logs: Option<Provider>,
}

/// What a host sends to a hook.
pub(crate) struct Events {
    /// Its name for each event that matters.
    pub names: &'static [(&'static str, Moment)],
    /// A field that only its payloads have, for a host that also runs other hosts' hooks.
    pub own_field: Option<&'static str>,
    /// Whether an event that can carry a brief follows each compaction.
    pub restarts_after_compaction: bool,
    /// For a host that compacts with no event to say so, but leaves the summary in its log.
    pub find_compaction: Option<FindCompaction>,
}

/// Searches a log from the bookmark on, and gives the bookmark to keep.
pub(crate) type FindCompaction = fn(&Path, Bookmark) -> io::Result<Bookmark>;

/// When a host sends an event.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Moment {
    SessionStart,
    BeforeCompaction,
    /// Before it decides whether to compact. Only a `manual` trigger means that it will.
    BeforeCompactionCheck,
    Prompt,
    AfterTool,
}

/// What a host takes from a hook.
pub(crate) struct Replies {
    /// What a hook prints to say nothing.
    pub silence: &'static str,
    /// The reply to the named event that puts some text before the model.
    pub with_context: fn(event: &str, context: &str) -> Value,
    /// The most UTF-8 bytes that reach the model whole, if there is a cap.
    pub max_context_bytes: Option<usize>,
    /// Whether text reaches the model at the start that follows a cleared conversation.
    pub heard_after_clear: bool,
}

/// The form of [`Replies::with_context`] that most hosts share.
pub(super) fn hook_specific_output(event: &str, context: &str) -> Value {
    json!({ "hookSpecificOutput": { "hookEventName": event, "additionalContext": context } })
}

/// What a host puts in the environment of the programs that it starts.
pub(crate) struct Variables {
    /// Those that name the agent's session, the most telling first.
    pub session: &'static [SessionVariable],
    /// A host inherits the variables of the one that started it. Of two, this one is taken for the
    /// inner one, and so for the caller.
    pub is_likely_inner: bool,
    /// Names the project to a hook whose event does not.
    pub hook_dir: Option<&'static str>,
    /// Names the project to an MCP server.
    pub server_dir: Option<&'static str>,
}

impl Variables {
    pub(super) const NONE: Self =
        Self { session: &[], is_likely_inner: false, hook_dir: None, server_dir: None };
}

/// A variable that names a session, by what it is trusted for.
#[derive(Clone, Copy)]
pub(crate) enum SessionVariable {
    /// Tells who the caller is, and which log is still being written.
    Id(&'static str),
    /// Tells only who the caller is.
    CallerId(&'static str),
    /// Tells only which log is still being written.
    LogId(&'static str),
    /// The same, as the path of a file that is named after the session.
    LogPath(&'static str),
}
