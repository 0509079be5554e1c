//! Gemini CLI.

mod log;
mod request;
mod summary;

use serde_json::json;
use wtk_commands::hook::Provider;

use super::adapter::{
    Adapter, Events, Moment, Replies, Subfolder, Tools, Variables, hook_specific_output,
    system_message,
};
use super::setup::{Move, OffWhen, Package, Part, SHARED_SKILL, Setting, Setup, Switch};
use crate::program::{DESCRIPTION, NAME, VERSION};

const SETTINGS: &str = ".gemini/settings.json";
/// Gemini takes "command not found" for a denial, which would stop a teammate who lacks the
/// program. Its timeout is in milliseconds.
const HOOK: &str = r#"{"hooks": [{"name": "wtk-handoff", "type": "command", "command": "wtk-handoff hook gemini || true", "timeout": 10000}]}"#;
/// The same, for the tools that guards are about and for the start of a subagent.
const GUARD: &str = r#"{"matcher": "^(run_shell_command|write_file|replace|invoke_agent)$", "hooks": [{"name": "wtk-handoff", "type": "command", "command": "wtk-handoff hook gemini || true", "timeout": 10000}]}"#;
const SERVER: &str = r#"{"command": "wtk-handoff", "args": ["mcp", "serve"]}"#;

const PARTS: &[Part] = &[
    Part::json(
        SETTINGS,
        &[
            Setting::Hook { event: "SessionStart", json: HOOK },
            Setting::Hook { event: "PreCompress", json: HOOK },
            Setting::Hook { event: "BeforeAgent", json: HOOK },
            Setting::Hook { event: "BeforeModel", json: HOOK },
            Setting::Hook { event: "BeforeTool", json: GUARD },
            Setting::Hook { event: "AfterTool", json: HOOK },
            Setting::Server { json: SERVER },
        ],
    ),
    SHARED_SKILL,
];
const SWITCHES: &[Switch] = &[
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
];

pub(super) const ADAPTER: Adapter = Adapter {
    programs: &["gemini"],
    home_folder: ".gemini",
    project: Setup { parts: PARTS, switches: SWITCHES, moves: &[], steps: STEPS },
    user: Setup {
        parts: PARTS,
        switches: SWITCHES,
        moves: &[Move { variable: "GEMINI_CLI_HOME", from: "", to: "" }],
        steps: &["Start Gemini CLI in any project, and trust the folder."],
    },
    package: Some(PACKAGE),
    in_subfolder: Subfolder::NoProjectHooks,
    events: Events {
        names: &[
            ("SessionStart", Moment::SessionStart),
            // It comes before every request to the model.
            ("PreCompress", Moment::BeforeCompactionCheck),
            ("BeforeAgent", Moment::Prompt),
            // It is the only event between an automatic compaction and the next request.
            ("BeforeModel", Moment::BeforeRequest),
            ("BeforeTool", Moment::BeforeTool),
            ("AfterTool", Moment::AfterTool),
        ],
        sign: None,
        restarts_after_compaction: false,
        find_compaction: Some(log::read_on),
        subagent_tool: Some("invoke_agent"),
    },
    tools: Tools { shell: &["run_shell_command"], edit: &["write_file", "replace"], patch: &[] },
    replies: Replies {
        // It reads stderr in the place of empty output.
        silence: "{}",
        with_context: hook_specific_output,
        denial: |reason| json!({ "decision": "deny", "reason": reason }),
        warning: system_message,
        max_context_bytes: None,
        heard_after_clear: false,
        // The terminal interface loads the old conversation over that text.
        heard_after_resume: false,
    },
    variables: Variables { markers: &["GEMINI_CLI"], ..Variables::NONE },
    requests: Some(request::REQUESTS),
    logs: Some(Provider::Gemini),
};

const STEPS: &[&str] = &[
    "Start Gemini CLI here and trust the folder. It warns once about the new hooks, then runs them.",
];

const PACKAGE: Package = Package {
    folder: "gemini-extension",
    content: "",
    manifests: |mut servers| {
        // An extension's server would start in the extension's own folder.
        servers[NAME]["cwd"] = "${workspacePath}".into();
        let about = json!({ "name": NAME, "version": VERSION, "description": DESCRIPTION, "mcpServers": servers });
        vec![("gemini-extension.json", about)]
    },
    listed_in: ".gemini/extensions/wtk-handoff/gemini-extension.json",
};
