//! GitHub Copilot CLI.

use serde_json::json;

use super::adapter::{
    Adapter, Events, Moment, Replies, SessionVariable, Sign, Subfolder, Tools, Variables,
    permission_denied,
};
use super::setup::{Move, OffWhen, Part, SHARED_SKILL, Setting, Setup, Switch};

/// A hook that fails must not stop a teammate who lacks the program.
const HOOK: &str =
    r#"{"type": "command", "bash": "wtk-handoff hook copilot || true", "timeoutSec": 10}"#;
const SERVER: &str =
    r#"{"type": "stdio", "command": "wtk-handoff", "args": ["mcp", "serve"], "tools": ["*"]}"#;

/// Under these names its events have the fields of Claude Code's.
const HOOKS: &[Setting] = &[
    Setting::Version,
    Setting::Hook { event: "SessionStart", json: HOOK },
    Setting::Hook { event: "PreCompact", json: HOOK },
    Setting::Hook { event: "UserPromptSubmit", json: HOOK },
    Setting::Hook { event: "PreToolUse", json: HOOK },
    Setting::Hook { event: "PostToolUse", json: HOOK },
];
const SERVERS: &[Setting] = &[Setting::Server { json: SERVER }];
const SWITCH: Switch = Switch {
    files: &[".copilot/settings.json"],
    keys: &["disableAllHooks"],
    off_when: OffWhen::JsonIs(true),
};

pub(super) const ADAPTER: Adapter = Adapter {
    programs: &["copilot"],
    home_folder: ".copilot",
    project: Setup {
        // It reads `.mcp.json` too, but that file belongs to the installation for Claude Code.
        parts: &[
            Part::json(".github/hooks/wtk-handoff.json", HOOKS),
            Part::json(".github/mcp.json", SERVERS),
            SHARED_SKILL,
        ],
        switches: &[Switch {
            files: &[".github/copilot/settings.local.json", ".github/copilot/settings.json"],
            ..SWITCH
        }],
        moves: &[],
        steps: &["Start Copilot CLI here and trust the folder."],
    },
    user: Setup {
        parts: &[
            Part::json(".copilot/hooks/wtk-handoff.json", HOOKS),
            Part::json(".copilot/mcp-config.json", SERVERS),
            SHARED_SKILL,
        ],
        switches: &[SWITCH],
        moves: &[Move { variable: "COPILOT_HOME", from: ".copilot", to: "" }],
        steps: &["Start Copilot CLI in any project."],
    },
    package: None,
    in_subfolder: Subfolder::Nothing,
    events: Events {
        names: &[
            ("SessionStart", Moment::SessionStart),
            ("PreCompact", Moment::BeforeCompaction),
            ("UserPromptSubmit", Moment::Prompt),
            ("PreToolUse", Moment::BeforeTool),
            ("PostToolUse", Moment::AfterTool),
        ],
        sign: Some(Sign::Variable { name: "COPILOT_CLI", field: "timestamp", unlike: "claude" }),
        restarts_after_compaction: false,
        find_compaction: None,
        subagent_tool: None,
    },
    tools: Tools {
        shell: &["Bash", "bash"],
        edit: &["Edit", "Write", "edit", "create"],
        patch: &["apply_patch"],
    },
    replies: Replies {
        silence: "",
        with_context: |_, context| json!({ "additionalContext": context }),
        denial: permission_denied,
        warning: |text| json!({ "additionalContext": text }),
        max_context_bytes: Some(10_000),
        heard_after_clear: true,
        heard_after_resume: true,
    },
    variables: Variables {
        session: &[SessionVariable::CallerId("COPILOT_AGENT_SESSION_ID")],
        markers: &["COPILOT_CLI"],
        ..Variables::NONE
    },
    requests: None,
    logs: None,
};
