//! Claude Code.

use wtk_commands::hook::Provider;

use super::adapter::{
    Adapter, Events, Moment, Replies, SessionVariable, Variables, hook_specific_output,
};
use super::setup::{OffWhen, Part, Setting, Setup, Switch};
use crate::instructions::SKILL;

const SETTINGS: &str = ".claude/settings.json";
const HOOK: &str =
    r#"{"hooks": [{"type": "command", "command": "wtk-handoff hook claude", "timeout": 10}]}"#;
const SERVER: &str = r#"{"type": "stdio", "command": "wtk-handoff", "args": ["mcp", "serve"]}"#;

pub(super) const ADAPTER: Adapter = Adapter {
    project: Setup {
        parts: &[
            Part::json(
                SETTINGS,
                &[
                    Setting::Hook { event: "SessionStart", json: HOOK },
                    Setting::Hook { event: "PreCompact", json: HOOK },
                    // The status line reports context use, but only a hook can ask for a checkpoint.
                    Setting::Hook { event: "PostToolUse", json: HOOK },
                ],
            ),
            Part::json(".mcp.json", &[Setting::Server { json: SERVER }]),
            Part::sealed(".claude/skills/wtk-handoff/SKILL.md", SKILL),
        ],
        switches: &[Switch {
            files: &[".claude/settings.local.json", SETTINGS],
            keys: &["disableAllHooks"],
            off_when: OffWhen::JsonIs(true),
        }],
        steps: STEPS,
    },
    events: Events {
        names: &[
            ("SessionStart", Moment::SessionStart),
            ("PreCompact", Moment::BeforeCompaction),
            ("UserPromptSubmit", Moment::Prompt),
            ("PostToolUse", Moment::AfterTool),
        ],
        own_field: None,
        restarts_after_compaction: true,
        find_compaction: None,
    },
    replies: Replies {
        // Before a compaction, any output goes to the summariser as instructions.
        silence: "",
        with_context: hook_specific_output,
        // It counts characters, of which there are never more than bytes.
        max_context_bytes: Some(10_000),
        heard_after_clear: true,
    },
    variables: Variables {
        session: &[
            SessionVariable::Id("CLAUDE_CODE_SESSION_ID"),
            SessionVariable::LogId("CLAUDE_SESSION_ID"),
            SessionVariable::LogPath("CLAUDE_TRANSCRIPT_PATH"),
        ],
        server_dir: Some("CLAUDE_PROJECT_DIR"),
        ..Variables::NONE
    },
    logs: Some(Provider::Claude),
};

const STEPS: &[&str] = &[
    "Start Claude Code here, trust the folder, and allow the wtk-handoff MCP server when it asks.",
    "Optional, for a reminder at 80% of the context: set `statusLine.command` to `wtk-handoff statusline`.",
    "To keep a status line of your own, make that `wtk-handoff statusline -- YOUR COMMAND`.",
];
