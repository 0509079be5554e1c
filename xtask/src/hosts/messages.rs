//! Anthropic's Messages API, which several hosts speak.

use serde_json::{Value, json};

use super::model::{Purpose, Reply, stream, unique};

/// What a request is for. The host asks for a summary with the words `summarise`.
pub(super) fn purpose(path: &str, body: &Value, summarise: &str) -> Option<Purpose> {
    if path.split('?').next() != Some("/v1/messages") {
        return None;
    }
    let mut latest = body["messages"].as_array()?.iter().rev().take(2).map(Value::to_string);
    Some(if latest.any(|message| message.contains(summarise)) {
        Purpose::Summary
    } else if body["tools"][0].is_object() {
        Purpose::Step
    } else {
        Purpose::Aside
    })
}

/// The answer to a host that calls its shell tool `shell`, and compacts at a count of `full` tokens.
pub(super) fn answer(reply: &Reply, shell: &str, full: u32) -> String {
    let text = |text: &str| {
        let delta = json!({"type": "text_delta", "text": text});
        (json!({"type": "text", "text": ""}), delta, "end_turn", 1_000)
    };
    let run = |command: &str, tokens| {
        let input = json!({"command": command, "description": "A step"}).to_string();
        let block = json!({"type": "tool_use", "id": format!("toolu_{}", unique()), "name": shell, "input": {}});
        (block, json!({"type": "input_json_delta", "partial_json": input}), "tool_use", tokens)
    };
    let (block, delta, stop_reason, tokens) = match reply {
        Reply::Text(words) => text(words),
        Reply::Summary => text("<summary>Some work was done.</summary>"),
        Reply::Aside => text("{}"),
        Reply::Overflow => run("pwd", full),
        Reply::Run(command) => run(command, 1_000),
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
