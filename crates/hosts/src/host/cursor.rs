//! Cursor, the editor or its CLI.

use serde_json::json;

use super::adapter::{
    Adapter, Events, Moment, Replies, SessionVariable, Sign, Subfolder, Tools, Variables,
};
use super::setup::{Part, SHARED_SKILL, Setting, Setup};

const HOOK: &str = r#"{"command": "wtk-handoff hook cursor", "timeout": 10}"#;
const GUARD: &str = r#"{"command": "wtk-handoff hook cursor", "matcher": "Shell|Write|Edit|StrReplace|Delete", "timeout": 10}"#;
/// Cursor does not promise to start a server in the workspace.
const SERVER: &str = r#"{"type": "stdio", "command": "wtk-handoff", "args": ["-C", "${workspaceFolder}", "mcp", "serve"]}"#;

const HOOKS: Part = Part::json(
    ".cursor/hooks.json",
    &[
        Setting::Version,
        Setting::Hook { event: "sessionStart", json: HOOK },
        Setting::Hook { event: "preCompact", json: HOOK },
        Setting::Hook { event: "preToolUse", json: GUARD },
        Setting::Hook { event: "postToolUse", json: HOOK },
    ],
);
const SERVERS: Part = Part::json(".cursor/mcp.json", &[Setting::Server { json: SERVER }]);

pub(super) const ADAPTER: Adapter = Adapter {
    programs: &["cursor", "cursor-agent"],
    home_folder: ".cursor",
    project: Setup {
        parts: &[HOOKS, SERVERS, SHARED_SKILL, Part::sealed(".cursor/rules/wtk-handoff.mdc", RULE)],
        switches: &[],
        moves: &[],
        steps: STEPS,
    },
    user: Setup {
        // It keeps a user's rules in no file.
        parts: &[HOOKS, SERVERS, SHARED_SKILL],
        switches: &[],
        moves: &[],
        steps: &["Turn on the wtk-handoff server in Cursor's MCP settings."],
    },
    package: None,
    in_subfolder: Subfolder::NoProjectHooks,
    events: Events {
        names: &[
            ("sessionStart", Moment::SessionStart),
            ("preCompact", Moment::BeforeCompaction),
            ("preToolUse", Moment::BeforeTool),
            ("beforeShellExecution", Moment::BeforeShell),
            ("postToolUse", Moment::AfterTool),
        ],
        // It runs Claude Code's hooks beside its own.
        sign: Some(Sign::Field("cursor_version")),
        restarts_after_compaction: false,
        find_compaction: None,
        subagent_tool: None,
    },
    tools: Tools {
        shell: &["Shell"],
        edit: &["Write", "Edit", "StrReplace", "Delete"],
        patch: &[],
    },
    replies: Replies {
        // It logs empty output as a failure.
        silence: "{}",
        with_context: |_, context| json!({ "additional_context": context }),
        denial: |reason| json!({ "permission": "deny", "user_message": reason, "agent_message": reason }),
        warning: |text| json!({ "additional_context": text }),
        // It joins the text of all hooks, and drops it all above 10,000 UTF-16 units: leave room.
        max_context_bytes: Some(9_000),
        heard_after_clear: true,
        heard_after_resume: true,
    },
    variables: Variables {
        session: &[SessionVariable::CallerId("CURSOR_CONVERSATION_ID")],
        markers: &["CURSOR_AGENT"],
        hook_dir: Some("CURSOR_PROJECT_DIR"),
        ..Variables::NONE
    },
    requests: None,
    logs: None,
};

const STEPS: &[&str] = &[
    "Open this folder in Cursor, trust the workspace, and turn on the wtk-handoff server in its MCP settings.",
];

/// Cursor can lose what a hook injects, and has no event for a resumed chat.
const RULE: &str = "\
---
description: Recover work in progress with wtk-handoff
alwaysApply: true
---

If this conversation was summarised or resumed and you have seen no wtk-handoff brief since, run
`wtk-handoff recover` before you continue. The wtk-handoff skill says when to checkpoint.
";
