//! Gemini CLI, which speaks the Gemini API.

use anyhow::Result;
use serde_json::{Value, json};

use super::model::{Purpose, Reply, stream};
use super::{Host, KEY};
use crate::files;
use crate::project::Project;

pub(super) const HOST: Host = Host {
    name: "gemini",
    title: "Gemini CLI",
    package: "@google/gemini-cli",
    version: "0.72.0",
    program: "@google/gemini-cli/bundle/gemini.js",
    plugin: &["extensions install PLUGINS/gemini-extension --consent"],
    limits: &[],
    steps_while_compacting: 0,
    configure,
    url_variable: Some("GOOGLE_GEMINI_BASE_URL"),
    variables: &[("GEMINI_API_KEY", KEY)],
    new_session: "--prompt",
    resumed_session: "--resume latest --prompt",
    purpose,
    answer,
};

fn configure(project: &Project, _: &str) -> Result<()> {
    let folder = project.home.join(".gemini");
    let settings = json!({
        "security": {"auth": {"selectedType": "gemini-api-key"}},
        "tools": {"allowed": ["run_shell_command(git push)"]},
        "privacy": {"usageStatisticsEnabled": false},
        "general": {"enableAutoUpdate": false, "enableAutoUpdateNotification": false},
    });
    files::write(&folder.join("settings.json"), settings.to_string())?;
    // The extension is installed from a folder beside the project.
    let trusted = json!({project.root.display().to_string(): "TRUST_PARENT"});
    files::write(&folder.join("trustedFolders.json"), trusted.to_string())
}

fn purpose(path: &str, body: &Value) -> Option<Purpose> {
    if !path.to_ascii_lowercase().contains("generatecontent") {
        return None;
    }
    Some(if body["systemInstruction"].to_string().contains("<state_snapshot>") {
        Purpose::Summary
    } else if body["tools"][0]["functionDeclarations"][0].is_object() {
        Purpose::Step
    } else {
        Purpose::Aside
    })
}

fn answer(path: &str, reply: &Reply) -> String {
    let text = |text: &str| (json!({"text": text}), 20_000);
    let (part, tokens) = match reply {
        Reply::Text(words) => text(words),
        Reply::Summary => text("<state_snapshot>Some work was done.</state_snapshot>"),
        // It asks which model is to answer, and who is to speak next.
        Reply::Aside => text(
            r#"{"complexity_score": 90, "complexity_reasoning": "", "reasoning": "", "next_speaker": "user"}"#,
        ),
        Reply::Overflow => (
            json!({"functionCall": {"name": "list_directory", "args": {"dir_path": "."}}}),
            700_000,
        ),
        Reply::Run(command) => (
            json!({"functionCall": {"name": "run_shell_command", "args": {"command": command}}}),
            20_000,
        ),
    };
    let response = json!({
        "candidates": [{"content": {"role": "model", "parts": [part]}, "finishReason": "STOP"}],
        "usageMetadata": {"promptTokenCount": tokens, "totalTokenCount": tokens + 10},
    });
    if path.contains("stream") { stream(&[response]) } else { response.to_string() }
}
