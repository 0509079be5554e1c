//! Codex.

use wtk_commands::hook::Provider;

use super::adapter::{
    Adapter, Events, Moment, Replies, SessionVariable, Subfolder, Tools, Variables,
    hook_specific_output, permission_denied, system_message,
};
use super::setup::{Content, Move, OffWhen, Part, SHARED_SKILL, Setting, Setup, Switch};

const CONFIG: &str = ".codex/config.toml";
/// Codex asks the user to approve a hook again whenever its definition changes, so keep it stable.
const HOOK: &str =
    r#"{"hooks": [{"type": "command", "command": "wtk-handoff hook codex", "timeout": 10}]}"#;

const GUARD: &str = r#"{"matcher": "Bash|apply_patch", "hooks": [{"type": "command", "command": "wtk-handoff hook codex", "timeout": 10}]}"#;
const HOOKS: Part = Part::json(
    ".codex/hooks.json",
    &[
        Setting::Hook { event: "SessionStart", json: HOOK },
        Setting::Hook { event: "PreCompact", json: HOOK },
        Setting::Hook { event: "PreToolUse", json: GUARD },
        Setting::Hook { event: "PostToolUse", json: HOOK },
    ],
);
const PARTS: &[Part] = &[HOOKS, Part { path: CONFIG, content: Content::TomlServer }, SHARED_SKILL];
const SWITCHES: &[Switch] =
    &[Switch { files: &[CONFIG], keys: &["features", "hooks"], off_when: OffWhen::TomlIs(false) }];

pub(super) const ADAPTER: Adapter = Adapter {
    programs: &["codex"],
    home_folder: ".codex",
    project: Setup { parts: PARTS, switches: SWITCHES, moves: &[], steps: STEPS },
    user: Setup {
        parts: PARTS,
        switches: SWITCHES,
        moves: &[Move { variable: "CODEX_HOME", from: ".codex", to: "" }],
        steps: &[APPROVE],
    },
    // An install cannot open its sandbox to the private folder alone: a writable root that does not
    // exist, as in a new clone, makes every command fail.
    package: None,
    in_subfolder: Subfolder::ShellIsConfined { flag: "--add-dir" },
    events: Events {
        names: &[
            ("SessionStart", Moment::SessionStart),
            ("PreCompact", Moment::BeforeCompaction),
            ("UserPromptSubmit", Moment::Prompt),
            ("PreToolUse", Moment::BeforeTool),
            ("PostToolUse", Moment::AfterTool),
        ],
        sign: None,
        restarts_after_compaction: true,
        find_compaction: None,
        subagent_tool: None,
    },
    tools: Tools { shell: &["Bash"], edit: &[], patch: &["apply_patch"] },
    replies: Replies {
        silence: "",
        with_context: hook_specific_output,
        denial: permission_denied,
        warning: system_message,
        max_context_bytes: Some(10_000),
        heard_after_clear: true,
        heard_after_resume: true,
    },
    variables: Variables {
        session: &[
            SessionVariable::Id("CODEX_THREAD_ID"),
            SessionVariable::CallerId("CODEX_SESSION_ID"),
        ],
        markers: &["CODEX_SANDBOX", "CODEX_SANDBOX_NETWORK_DISABLED", "CODEX_CI"],
        // Its sandbox has no network by default, so another agent can seldom run in it.
        is_likely_inner: true,
        ..Variables::NONE
    },
    requests: None,
    logs: Some(Provider::Codex),
};

const STEPS: &[&str] = &[
    "Start Codex here and trust the project.",
    APPROVE,
    "In a linked Git worktree Codex reads the main checkout's hooks, so install there too.",
];
const APPROVE: &str =
    "Open `/hooks` in Codex and approve the wtk-handoff hooks; until then Codex skips them.";
