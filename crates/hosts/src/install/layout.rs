//! What goes where for each host. Nothing here names a path on this machine.
//!
//! Codex asks the user to approve a hook again whenever its definition changes, so keep them stable.

use super::json_entries::Entry;
use super::page::Page;
use crate::Host;

/// The program's name, which is also that of our MCP server and of our hooks.
pub(crate) const NAME: &str = "wtk-handoff";
pub(super) const CLAUDE_SETTINGS: &str = ".claude/settings.json";
pub(super) const CODEX_CONFIG: &str = ".codex/config.toml";
pub(super) const GEMINI_SETTINGS: &str = ".gemini/settings.json";
const SHARED_SKILL: &str = ".agents/skills/wtk-handoff/SKILL.md";

/// One file's share of an installation.
pub(super) struct Part {
    pub(super) path: &'static str,
    pub(super) content: Content,
}

pub(super) enum Content {
    /// Entries among the user's own JSON settings.
    Json(&'static [Entry]),
    /// Our MCP server in Codex's `config.toml`.
    TomlServer,
    /// A whole file of ours.
    Page(Page),
}

impl Part {
    /// Hooks name their host, whereas a page or a server entry can serve several.
    pub(super) fn has_hooks(&self) -> bool {
        matches!(self.content, Content::Json(entries) if entries.iter().any(|entry| matches!(entry, Entry::Hook(_))))
    }
}

pub(super) fn parts(host: Host) -> Vec<Part> {
    use Entry::{Hook, Server, Version};
    let json = |path, entries| Part { path, content: Content::Json(entries) };
    let page = |path, page| Part { path, content: Content::Page(page) };
    match host {
        Host::Claude => vec![
            // The status line reports context use, but only a hook can pass on the call for a checkpoint.
            json(CLAUDE_SETTINGS, &[Hook("SessionStart"), Hook("PreCompact"), Hook("PostToolUse")]),
            json(".mcp.json", &[Server]),
            page(".claude/skills/wtk-handoff/SKILL.md", Page::Skill),
        ],
        Host::Codex => vec![
            json(".codex/hooks.json", &[Hook("SessionStart"), Hook("PreCompact")]),
            Part { path: CODEX_CONFIG, content: Content::TomlServer },
            page(SHARED_SKILL, Page::Skill),
        ],
        Host::Cursor => vec![
            json(
                ".cursor/hooks.json",
                &[Version, Hook("sessionStart"), Hook("preCompact"), Hook("postToolUse")],
            ),
            json(".cursor/mcp.json", &[Server]),
            page(SHARED_SKILL, Page::Skill),
            page(".cursor/rules/wtk-handoff.mdc", Page::CursorRule),
        ],
        Host::Gemini => vec![
            json(
                GEMINI_SETTINGS,
                &[
                    Hook("SessionStart"),
                    Hook("PreCompress"),
                    Hook("BeforeAgent"),
                    Hook("AfterTool"),
                    Server,
                ],
            ),
            page(SHARED_SKILL, Page::Skill),
        ],
    }
}

/// The JSON that goes in an event's list of hooks.
pub(super) fn hook(host: Host) -> &'static str {
    match host {
        Host::Claude => {
            r#"{"hooks": [{"type": "command", "command": "wtk-handoff hook claude", "timeout": 10}]}"#
        }
        Host::Codex => {
            r#"{"hooks": [{"type": "command", "command": "wtk-handoff hook codex", "timeout": 10}]}"#
        }
        Host::Cursor => r#"{"command": "wtk-handoff hook cursor", "timeout": 10}"#,
        // Gemini takes "command not found" for a denial, which would stop a teammate who lacks the
        // program. Its timeout is in milliseconds.
        Host::Gemini => {
            r#"{"hooks": [{"name": "wtk-handoff", "type": "command", "command": "wtk-handoff hook gemini || true", "timeout": 10000}]}"#
        }
    }
}

/// The JSON of our MCP server.
pub(super) fn server(host: Host) -> &'static str {
    match host {
        Host::Claude | Host::Codex => {
            r#"{"type": "stdio", "command": "wtk-handoff", "args": ["mcp", "serve"]}"#
        }
        // Cursor does not promise to start a server in the workspace.
        Host::Cursor => {
            r#"{"type": "stdio", "command": "wtk-handoff", "args": ["-C", "${workspaceFolder}", "mcp", "serve"]}"#
        }
        Host::Gemini => r#"{"command": "wtk-handoff", "args": ["mcp", "serve"]}"#,
    }
}

/// Whether `program` is ours, also if the user has given it a full path.
pub(crate) fn is_our_program(program: &str) -> bool {
    program.rsplit('/').next() == Some(NAME)
}

/// Whether a hook's command is ours and does nothing else, so that removing it loses nothing.
pub(super) fn is_our_hook(command: &str, host: Host) -> bool {
    match command.split_whitespace().collect::<Vec<_>>()[..] {
        [program, "hook", name] | [program, "hook", name, "||", "true"] => {
            is_our_program(program.trim_matches(['"', '\''])) && name == host.name()
        }
        _ => false,
    }
}

/// What only the user can do after an install.
pub(super) fn steps(host: Host) -> &'static [&'static str] {
    match host {
        Host::Claude => &[
            "Start Claude Code here, trust the folder, and allow the wtk-handoff MCP server when it asks.",
            "Optional, for a reminder at 80% of the context: set `statusLine.command` to `wtk-handoff statusline`.",
            "To keep a status line of your own, make that `wtk-handoff statusline -- YOUR COMMAND`.",
        ],
        Host::Codex => &[
            "Start Codex here and trust the project.",
            "Open `/hooks` in Codex and approve both wtk-handoff hooks; until then Codex skips them.",
            "In a linked Git worktree Codex reads the main checkout's hooks, so install there too.",
        ],
        Host::Cursor => &[
            "Open this folder in Cursor, trust the workspace, and turn on the wtk-handoff server in its MCP settings.",
        ],
        Host::Gemini => &[
            "Start Gemini CLI here and trust the folder. It warns once about the new hooks, then runs them.",
        ],
    }
}
