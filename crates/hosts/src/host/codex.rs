//! Codex.

use wtk_commands::hook::Provider;

use super::adapter::{
    Adapter, Events, Moment, Replies, SessionVariable, Variables, hook_specific_output,
};
use super::setup::{Content, OffWhen, Part, SHARED_SKILL, Setting, Setup, Switch};

const CONFIG: &str = ".codex/config.toml";
/// Codex asks the user to approve a hook again whenever its definition changes, so keep it stable.
const HOOK: &str =
    r#"{"hooks": [{"type": "command", "command": "wtk-handoff hook codex", "timeout": 10}]}"#;

pub(super) const ADAPTER: Adapter = Adapter {
    project: Setup {
        parts: &[
            Part::json(
                ".codex/hooks.json",
                &[
                    Setting::Hook { event: "SessionStart", json: HOOK },
                    Setting::Hook { event: "PreCompact", json: HOOK },
                ],
            ),
            Part { path: CONFIG, content: Content::TomlServer },
            SHARED_SKILL,
        ],
        switches: &[Switch {
            files: &[CONFIG],
            keys: &["features", "hooks"],
            off_when: OffWhen::TomlIs(false),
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
        silence: "",
        with_context: hook_specific_output,
        max_context_bytes: Some(10_000),
        heard_after_clear: true,
    },
    variables: Variables {
        session: &[
            SessionVariable::Id("CODEX_THREAD_ID"),
            SessionVariable::CallerId("CODEX_SESSION_ID"),
        ],
        // Its sandbox has no network by default, so another agent can seldom run in it.
        is_likely_inner: true,
        ..Variables::NONE
    },
    logs: Some(Provider::Codex),
};

const STEPS: &[&str] = &[
    "Start Codex here and trust the project.",
    "Open `/hooks` in Codex and approve both wtk-handoff hooks; until then Codex skips them.",
    "In a linked Git worktree Codex reads the main checkout's hooks, so install there too.",
];
