//! OpenCode. It has no command hooks, so a plugin of ours sends the events that Claude Code would.

use super::adapter::{
    Adapter, Events, Moment, Replies, Subfolder, Tools, Variables, hook_specific_output,
    permission_denied, system_message,
};
use super::setup::{Content, Move, Part, SHARED_SKILL, Setup};

const PLUGIN: Content = Content::Script(include_str!("opencode.js"));

pub(super) const ADAPTER: Adapter = Adapter {
    programs: &["opencode"],
    home_folder: ".config/opencode",
    project: Setup {
        parts: &[Part { path: ".opencode/plugins/wtk-handoff.js", content: PLUGIN }, SHARED_SKILL],
        switches: &[],
        moves: &[],
        steps: &["Start OpenCode here."],
    },
    user: Setup {
        parts: &[
            Part { path: ".config/opencode/plugins/wtk-handoff.js", content: PLUGIN },
            SHARED_SKILL,
        ],
        switches: &[],
        moves: &[Move { variable: "XDG_CONFIG_HOME", from: ".config", to: "" }],
        steps: &["Start OpenCode in any project."],
    },
    package: None,
    in_subfolder: Subfolder::Nothing,
    events: Events {
        names: &[
            ("SessionStart", Moment::SessionStart),
            ("PreCompact", Moment::BeforeCompaction),
            ("PreToolUse", Moment::BeforeTool),
            ("PostToolUse", Moment::AfterTool),
        ],
        sign: None,
        restarts_after_compaction: true,
        find_compaction: None,
        subagent_tool: None,
    },
    tools: Tools {
        shell: &["bash"],
        edit: &["edit", "multiedit", "write"],
        patch: &["apply_patch", "patch"],
    },
    replies: Replies {
        silence: "",
        with_context: hook_specific_output,
        denial: permission_denied,
        warning: system_message,
        max_context_bytes: None,
        heard_after_clear: true,
        heard_after_resume: true,
    },
    variables: Variables { markers: &["OPENCODE"], ..Variables::NONE },
    requests: None,
    logs: None,
};
