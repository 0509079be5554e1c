//! Claude Code, which speaks Anthropic's Messages API.

use serde_json::{Value, json};

use super::model::{Purpose, Reply, stream, unique};
use super::{Host, KEY};

pub(super) const HOST: Host = Host {
    name: "claude",
    title: "Claude Code",
    package: "@anthropic-ai/claude-code",
    version: "2.1.358",
    script: "cli-wrapper.cjs",
    configure: |_, _| Ok(()),
    url_variable: Some("ANTHROPIC_BASE_URL"),
    variables: &[("ANTHROPIC_API_KEY", KEY), ("CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC", "1")],
    new_session: "--allowedTools=Bash --permission-mode manual --print",
    resumed_session: "--allowedTools=Bash --permission-mode manual --continue --print",
    purpose,
    answer,
};

fn purpose(path: &str, body: &Value) -> Option<Purpose> {
    if path.split('?').next() != Some("/v1/messages") {
        return None;
    }
    let mut latest = body["messages"].as_array()?.iter().rev().take(2).map(Value::to_string);
    Some(if latest.any(|message| message.contains("detailed summary of")) {
        Purpose::Summary
    } else if body["tools"][0].is_object() {
        Purpose::Step
    } else {
        Purpose::Aside
    })
}

fn answer(_: &str, reply: &Reply) -> String {
    let text = |text: &str| {
        let delta = json!({"type": "text_delta", "text": text});
        (json!({"type": "text", "text": ""}), delta, "end_turn", 1_000)
    };
    let (block, delta, stop_reason, tokens) = match reply {
        Reply::Text(words) => text(words),
        Reply::Summary => text("<summary>Some work was done.</summary>"),
        Reply::Aside => text("{}"),
        Reply::Overflow => (
            json!({"type": "tool_use", "id": "toolu_1", "name": "Bash", "input": {}}),
            json!({"type": "input_json_delta", "partial_json": r#"{"command": "pwd"}"#}),
            "tool_use",
            990_000,
        ),
        Reply::Run(command) => (
            json!({"type": "tool_use", "id": format!("toolu_{}", unique()), "name": "Bash", "input": {}}),
            json!({"type": "input_json_delta", "partial_json": json!({"command": command}).to_string()}),
            "tool_use",
            1_000,
        ),
    };
    // Messages that share an id are taken for parts of one.
    let id = format!("msg_{}", unique());
    let usage = json!({"input_tokens": tokens, "output_tokens": 10});
    let message = json!({"id": id, "type": "message", "role": "assistant", "model": "scripted", "content": [], "usage": usage});
    stream(&[
        json!({"type": "message_start", "message": message}),
        json!({"type": "content_block_start", "index": 0, "content_block": block}),
        json!({"type": "content_block_delta", "index": 0, "delta": delta}),
        json!({"type": "content_block_stop", "index": 0}),
        json!({"type": "message_delta", "delta": {"stop_reason": stop_reason}, "usage": usage}),
        json!({"type": "message_stop"}),
    ])
}
