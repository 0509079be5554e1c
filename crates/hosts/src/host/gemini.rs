//! Gemini CLI.

mod log;

use super::adapter::{Adapter, Events, Moment, Replies, Variables, hook_specific_output};
use super::setup::{OffWhen, Part, SHARED_SKILL, Setting, Setup, Switch};

const SETTINGS: &str = ".gemini/settings.json";
/// Gemini takes "command not found" for a denial, which would stop a teammate who lacks the
/// program. Its timeout is in milliseconds.
const HOOK: &str = r#"{"hooks": [{"name": "wtk-handoff", "type": "command", "command": "wtk-handoff hook gemini || true", "timeout": 10000}]}"#;
const SERVER: &str = r#"{"command": "wtk-handoff", "args": ["mcp", "serve"]}"#;

pub(super) const ADAPTER: Adapter = Adapter {
    project: Setup {
        parts: &[
            Part::json(
                SETTINGS,
                &[
                    Setting::Hook { event: "SessionStart", json: HOOK },
                    Setting::Hook { event: "PreCompress", json: HOOK },
                    Setting::Hook { event: "BeforeAgent", json: HOOK },
                    Setting::Hook { event: "AfterTool", json: HOOK },
                    Setting::Server { json: SERVER },
                ],
            ),
            SHARED_SKILL,
        ],
        switches: &[
            Switch {
                files: &[SETTINGS],
                keys: &["hooksConfig", "enabled"],
                off_when: OffWhen::JsonIs(false),
            },
            Switch {
                files: &[SETTINGS],
                keys: &["hooksConfig", "disabled"],
                off_when: OffWhen::JsonListsUs,
            },
        ],
        steps: STEPS,
    },
    events: Events {
        names: &[
            ("SessionStart", Moment::SessionStart),
            // It comes before every request to the model.
            ("PreCompress", Moment::BeforeCompactionCheck),
            ("BeforeAgent", Moment::Prompt),
            ("AfterTool", Moment::AfterTool),
        ],
        own_field: None,
        restarts_after_compaction: false,
        find_compaction: Some(log::read_on),
    },
    replies: Replies {
        // It reads stderr in the place of empty output.
        silence: "{}",
        with_context: hook_specific_output,
        max_context_bytes: None,
        heard_after_clear: false,
    },
    variables: Variables::NONE,
    logs: None,
};

const STEPS: &[&str] = &[
    "Start Gemini CLI here and trust the folder. It warns once about the new hooks, then runs them.",
];
