//! Telling a subagent's events from its parent's.
//!
//! Where the host marks none, every event between the start and the end of the tool call that runs
//! a subagent is taken for the subagent's.

use wtk_commands::{Project, hook};

use crate::event::{Event, EventKind};

/// Whether `event` comes from a subagent.
pub(super) fn is_source_of(event: &Event, project: &Project) -> bool {
    event.from_subagent
        || (event.host.adapter().events.subagent_tool.is_some() && hook::subagents(project) > 0)
}

/// Takes note of the subagents that `event` starts or ends.
pub(super) fn keep_count(event: &Event, project: &Project) {
    let adapter = event.host.adapter();
    let Some(subagent_tool) = adapter.events.subagent_tool else { return };
    let is_main_agents =
        |request| adapter.requests.as_ref().is_some_and(|it| (it.is_main_agents)(request));
    let change: fn(u32) -> u32 = match &event.kind {
        EventKind::BeforeTool { tool, .. } if tool == subagent_tool => {
            |count| count.saturating_add(1)
        }
        _ if hook::subagents(project) == 0 => return,
        EventKind::AfterTool { tool, .. } if tool == subagent_tool => {
            |count| count.saturating_sub(1)
        }
        // No event ends a call that was denied or cancelled, but these show that the parent goes on.
        EventKind::SessionStart(_) | EventKind::BeforeCompaction | EventKind::Prompt => |_| 0,
        EventKind::BeforeRequest(request) if is_main_agents(request) => |_| 0,
        _ => return,
    };
    hook::count_subagents(project, change);
}
