//! Codex, which speaks the Responses API.

use anyhow::Result;
use serde_json::{Value, json};

use super::Host;
use super::model::{Purpose, Reply, stream, unique};
use super::stage::remote;
use crate::files;
use crate::project::Project;

pub(super) const HOST: Host = Host {
    name: "codex",
    title: "Codex",
    package: "@openai/codex",
    version: "0.177.3",
    program: "@openai/codex/bin/codex.js",
    plugin: &[],
    limits: &[],
    steps_while_compacting: 0,
    configure,
    url_variable: None,
    variables: &[],
    // Nobody is there to approve the hooks, and the scratch home has none but ours.
    new_session: "exec --dangerously-bypass-hook-trust",
    resumed_session: "exec --dangerously-bypass-hook-trust resume --last",
    purpose,
    answer,
};

fn configure(project: &Project, url: &str) -> Result<()> {
    let (root, remote) = (json!(project.root), json!(remote(project)));
    let config = format!(
        r#"model_provider = "scripted"
check_for_update_on_startup = false
sandbox_mode = "workspace-write"
sandbox_workspace_write.writable_roots = [{remote}]

[model_providers.scripted]
name = "scripted"
base_url = "{url}/v1"

[projects.{root}]
trust_level = "trusted"
"#
    );
    files::write(&project.home.join(".codex/config.toml"), config)
}

fn purpose(path: &str, body: &Value) -> Option<Purpose> {
    if path != "/v1/responses" {
        return None;
    }
    let latest = body["input"].as_array()?.last()?.to_string();
    Some(if latest.contains("CONTEXT CHECKPOINT COMPACTION") {
        Purpose::Summary
    } else if body["text"]["format"].is_object() {
        Purpose::Aside
    } else {
        Purpose::Step
    })
}

fn answer(_: &str, reply: &Reply) -> String {
    let text = |text: &str| {
        let content = json!([{"type": "output_text", "text": text}]);
        (json!({"type": "message", "role": "assistant", "content": content}), 1_000)
    };
    let (item, tokens) = match reply {
        Reply::Text(words) => text(words),
        Reply::Summary => text("Some work was done."),
        Reply::Aside => text("{}"),
        Reply::Overflow => (
            json!({"type": "custom_tool_call", "call_id": "call_1", "name": "exec", "input": "text('ok')"}),
            265_000,
        ),
        Reply::Run(command) => {
            let script = format!("text(await tools.exec_command({}))", json!({"cmd": command}));
            (
                json!({"type": "custom_tool_call", "call_id": format!("call_{}", unique()), "name": "exec", "input": script}),
                1_000,
            )
        }
    };
    let usage = json!({"input_tokens": tokens, "output_tokens": 10, "total_tokens": tokens + 10});
    stream(&[
        json!({"type": "response.created", "response": {"id": "resp_1"}}),
        json!({"type": "response.output_item.done", "item": item}),
        json!({"type": "response.completed", "response": {"id": "resp_1", "usage": usage}}),
    ])
}
