//! Claude Code.

use serde_json::json;
use wtk_commands::hook::Provider;

use super::adapter::{
    Adapter, Events, Moment, Replies, SessionVariable, Subfolder, Tools, Variables,
    hook_specific_output, permission_denied, system_message,
};
use super::setup::{Move, OffWhen, Package, Part, Setting, Setup, Switch};
use crate::instructions::SKILL;
use crate::program::{DESCRIPTION, NAME, VERSION};

const SETTINGS: &str = ".claude/settings.json";
const HOOK: &str =
    r#"{"hooks": [{"type": "command", "command": "wtk-handoff hook claude", "timeout": 10}]}"#;
const GUARD: &str = r#"{"matcher": "Bash|Edit|MultiEdit|Write|NotebookEdit", "hooks": [{"type": "command", "command": "wtk-handoff hook claude", "timeout": 10}]}"#;
const SERVER: &str = r#"{"type": "stdio", "command": "wtk-handoff", "args": ["mcp", "serve"]}"#;

const HOOKS: Part = Part::json(
    SETTINGS,
    &[
        Setting::Hook { event: "SessionStart", json: HOOK },
        Setting::Hook { event: "PreCompact", json: HOOK },
        Setting::Hook { event: "PreToolUse", json: GUARD },
        Setting::Hook { event: "PostToolUse", json: HOOK },
        // A subagent's command may checkpoint, and then fail.
        Setting::Hook { event: "PostToolUseFailure", json: HOOK },
    ],
);
const SERVERS: &[Setting] = &[Setting::Server { json: SERVER }];
const OWN_SKILL: Part = Part::sealed(".claude/skills/wtk-handoff/SKILL.md", SKILL);
const SWITCH: Switch =
    Switch { files: &[SETTINGS], keys: &["disableAllHooks"], off_when: OffWhen::JsonIs(true) };

pub(super) const ADAPTER: Adapter = Adapter {
    programs: &["claude"],
    home_folder: ".claude",
    project: Setup {
        parts: &[HOOKS, Part::json(".mcp.json", SERVERS), OWN_SKILL],
        switches: &[Switch { files: &[".claude/settings.local.json", SETTINGS], ..SWITCH }],
        moves: &[],
        steps: STEPS,
    },
    user: Setup {
        parts: &[HOOKS, Part::json(".claude.json", SERVERS), OWN_SKILL],
        switches: &[SWITCH],
        moves: &[
            Move { variable: "CLAUDE_CONFIG_DIR", from: ".claude", to: "" },
            Move { variable: "CLAUDE_CONFIG_DIR", from: ".claude.json", to: ".claude.json" },
        ],
        steps: &["Start Claude Code in any project, and trust the folder."],
    },
    package: Some(PACKAGE),
    in_subfolder: Subfolder::NoProjectHooks,
    events: Events {
        names: &[
            ("SessionStart", Moment::SessionStart),
            ("PreCompact", Moment::BeforeCompaction),
            ("UserPromptSubmit", Moment::Prompt),
            ("PreToolUse", Moment::BeforeTool),
            ("PostToolUse", Moment::AfterTool),
            ("PostToolUseFailure", Moment::AfterFailedTool),
        ],
        sign: None,
        restarts_after_compaction: true,
        find_compaction: None,
        subagent_tool: None,
    },
    tools: Tools {
        shell: &["Bash"],
        edit: &["Edit", "MultiEdit", "Write", "NotebookEdit"],
        patch: &[],
    },
    replies: Replies {
        // Before a compaction, any output goes to the summariser as instructions.
        silence: "",
        with_context: hook_specific_output,
        denial: permission_denied,
        warning: system_message,
        // It counts characters, of which there are never more than bytes.
        max_context_bytes: Some(10_000),
        heard_after_clear: true,
        heard_after_resume: true,
    },
    variables: Variables {
        session: &[
            SessionVariable::Id("CLAUDE_CODE_SESSION_ID"),
            SessionVariable::LogId("CLAUDE_SESSION_ID"),
            SessionVariable::LogPath("CLAUDE_TRANSCRIPT_PATH"),
        ],
        markers: &["CLAUDECODE", "CLAUDE_CODE_ENTRYPOINT"],
        start_dir: Some("CLAUDE_PROJECT_DIR"),
        is_shared_with_subagents: true,
        ..Variables::NONE
    },
    requests: None,
    logs: Some(Provider::Claude),
};

const STEPS: &[&str] = &[
    "Start Claude Code here, trust the folder, and allow the wtk-handoff MCP server when it asks.",
];

/// A plugin is installed from a marketplace, so the folder is one that lists only ours.
const PACKAGE: Package = Package {
    folder: "claude-plugin",
    content: "plugin/",
    manifests: |servers| {
        let about = json!({ "name": NAME, "version": VERSION, "description": DESCRIPTION });
        let listed = json!({ "name": NAME, "description": DESCRIPTION, "source": "./plugin" });
        let marketplace = json!({ "name": "wtk", "owner": { "name": NAME }, "plugins": [listed] });
        vec![
            (".claude-plugin/marketplace.json", marketplace),
            ("plugin/.claude-plugin/plugin.json", about),
            ("plugin/.mcp.json", json!({ "mcpServers": servers })),
        ]
    },
    listed_in: ".claude/plugins/installed_plugins.json",
};
