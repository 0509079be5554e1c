//! What there is to know about a host.

use std::io;
use std::path::Path;

use serde_json::{Value, json};
use wtk_commands::hook::{Bookmark, Provider};
use wtk_model::Digest;

use super::setup::{Package, Setup};

/// All that sets one host apart.
pub(crate) struct Adapter {
    /// The programs that start it, and the folder in the home that it makes.
    pub programs: &'static [&'static str],
    pub home_folder: &'static str,
    /// What an install puts in a project.
    pub project: Setup,
    /// What an install puts in the user's home folder.
    pub user: Setup,
    /// The same as a package that the host installs by itself, if it has such a thing.
    pub package: Option<Package>,
    pub in_subfolder: Subfolder,
    pub events: Events,
    pub tools: Tools,
    pub replies: Replies,
    pub variables: Variables,
    /// For a host that lets a hook change each request to the model.
    pub requests: Option<Requests>,
    /// The reader of its session logs, if there is one.
    pub logs: Option<Provider>,
}

/// What a session lacks when it starts below the project's folder.
pub(crate) enum Subfolder {
    /// The host looks for a project's hooks above that folder too.
    Nothing,
    /// The host reads a project's hooks only in the folder where it starts.
    NoProjectHooks,
    /// The agent's shell may write nothing above that folder, but for what the host's `flag` names.
    ShellIsConfined { flag: &'static str },
}

/// What a host sends to a hook.
pub(crate) struct Events {
    /// Its name for each event that matters.
    pub names: &'static [(&'static str, Moment)],
    /// For a host that also runs other hosts' hooks: how they know its events.
    pub sign: Option<Sign>,
    /// Whether an event that can carry a brief follows each compaction.
    pub restarts_after_compaction: bool,
    /// For a host that compacts with no event to say so, but leaves the summary in its log.
    pub find_compaction: Option<FindCompaction>,
    /// The tool that runs a subagent, for a host that does not mark a subagent's events.
    pub subagent_tool: Option<&'static str>,
}

/// What gives a host away to a hook that was installed for another.
pub(crate) enum Sign {
    /// A field that only its payloads have.
    Field(&'static str),
    /// A variable that it sets, and a field that the host named `unlike` never sends. The variable
    /// alone would also be inherited by a host that this one has started.
    Variable { name: &'static str, field: &'static str, unlike: &'static str },
}

/// Its names for the tools that guards are about.
pub(crate) struct Tools {
    /// They run the `command` of their input.
    pub shell: &'static [&'static str],
    /// They change the file that their input names.
    pub edit: &'static [&'static str],
    /// They apply a patch in Codex's format.
    pub patch: &'static [&'static str],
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
    BeforeRequest,
    BeforeTool,
    /// The same for its shell alone, with the tool's input among the event's own fields.
    BeforeShell,
    AfterTool,
    AfterFailedTool,
}

/// How to read and change a request to the model, which each function is given as JSON.
pub(crate) struct Requests {
    /// The latest summary of a compaction that it holds.
    pub summary: fn(&str) -> Option<Digest>,
    /// Whether it is known not to be a subagent's.
    pub is_main_agents: fn(&str) -> bool,
    /// Whether text that a hook gives at another event reaches it changed.
    pub alters: fn(text: &str) -> bool,
    /// The reply that makes it hold a brief word for word; none if it does already.
    pub with_brief: fn(request: &str, brief: &str, Age) -> Option<String>,
}

/// Whether an earlier request was given this brief.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Age {
    New,
    Repeated,
}

/// What a host takes from a hook.
pub(crate) struct Replies {
    /// What a hook prints to say nothing.
    pub silence: &'static str,
    /// The reply to the named event that puts some text before the model.
    pub with_context: fn(event: &str, context: &str) -> Value,
    /// The reply that stops a tool call, for this reason. None lets one through: that would pass
    /// over the host's own question to the user.
    pub denial: fn(reason: &str) -> Value,
    /// The reply before a tool call that shows some text, and decides nothing.
    pub warning: fn(text: &str) -> Value,
    /// The most UTF-8 bytes that reach the model whole, if there is a cap.
    pub max_context_bytes: Option<usize>,
    /// Whether text reaches the model at the start that follows a cleared conversation.
    pub heard_after_clear: bool,
    /// Whether it always does at the start of a resumed session.
    pub heard_after_resume: bool,
}

/// The form of [`Replies::with_context`] that most hosts share.
pub(super) fn hook_specific_output(event: &str, context: &str) -> Value {
    json!({ "hookSpecificOutput": { "hookEventName": event, "additionalContext": context } })
}

/// The form of [`Replies::denial`] that most hosts share. With any other key, Codex runs the call.
pub(super) fn permission_denied(reason: &str) -> Value {
    json!({ "hookSpecificOutput": { "hookEventName": "PreToolUse", "permissionDecision": "deny", "permissionDecisionReason": reason } })
}

/// The form of [`Replies::warning`] that most hosts share.
pub(super) fn system_message(text: &str) -> Value {
    json!({ "systemMessage": text })
}

/// What a host puts in the environment of the programs that it starts.
pub(crate) struct Variables {
    /// Those that name the agent's session, the most telling first.
    pub session: &'static [SessionVariable],
    /// Those that only show that the host started the program.
    pub markers: &'static [&'static str],
    /// A host inherits the variables of the one that started it. Of two, this one is taken for the
    /// inner one, and so for the caller.
    pub is_likely_inner: bool,
    /// Names the project to a hook whose event does not.
    pub hook_dir: Option<&'static str>,
    /// Names the folder in which the session began, to an MCP server and to a hook. It is for a
    /// host whose events name the folder that the agent has since moved to.
    pub start_dir: Option<&'static str>,
    /// Whether a subagent's commands are told the session of its parent.
    pub is_shared_with_subagents: bool,
}

impl Variables {
    pub(super) const NONE: Self = Self {
        session: &[],
        markers: &[],
        is_likely_inner: false,
        hook_dir: None,
        start_dir: None,
        is_shared_with_subagents: false,
    };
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
