use std::fs;
use std::path::{Path, PathBuf};

use serde_json::{Value, json};
use wtk_hosts::EventKind::{
    AfterTool, BeforeCompaction, CompactionConsidered, Other, Prompt, SessionStart, StatusLine,
};
use wtk_hosts::Host::{Claude, Codex, Cursor, Gemini};
use wtk_hosts::{Event, Host, Start};

fn event(host: Host, payload: &Value) -> Event {
    Event::parse(host, payload.to_string().as_bytes()).unwrap()
}

#[test]
fn every_fixture_is_understood_and_answered() {
    let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join("../../tests/fixtures/host-events");
    let after =
        |tool: &str| AfterTool { tool: tool.into(), input: json!({"command": "make lint"}) };
    let cases = [
        ("claude-session-start-compact", SessionStart(Start::Compacted), None, true),
        ("claude-pre-compact", BeforeCompaction, None, false),
        ("claude-post-tool-use", after("Bash"), None, true),
        ("claude-subagent-session-start", SessionStart(Start::Compacted), None, false),
        ("claude-statusline", StatusLine, Some(41.0), false),
        ("codex-session-start-resume", SessionStart(Start::Resumed), None, true),
        ("codex-pre-compact", BeforeCompaction, None, false),
        ("codex-stop", Other, None, false),
        ("cursor-session-start", SessionStart(Start::New), None, true),
        ("cursor-pre-compact", BeforeCompaction, Some(62.5), false),
        ("cursor-post-tool-use", after("Shell"), None, true),
        ("gemini-session-start", SessionStart(Start::New), None, true),
        ("gemini-cleared", SessionStart(Start::Cleared), None, false),
        ("gemini-pre-compress-auto", CompactionConsidered, None, false),
        ("gemini-pre-compress-manual", BeforeCompaction, None, false),
        ("gemini-before-agent", Prompt, None, true),
        ("gemini-after-tool", after("run_shell_command"), None, true),
    ];
    assert_eq!(fs::read_dir(&folder).unwrap().count(), cases.len(), "a fixture has no row");

    for (name, kind, percent, reaches_the_agent) in cases {
        let (host, _) = name.split_once('-').unwrap();
        let stdin = fs::read(folder.join(format!("{name}.json"))).unwrap();

        let event = Event::parse(host.parse().unwrap(), &stdin).unwrap();

        assert_eq!((event.host.name(), &event.kind), (host, &kind), "{name}");
        assert_eq!(event.folders, [Path::new("@CWD@")], "{name}");
        assert_eq!(event.session, Some(format!("{host}-chat")), "{name}");
        assert_eq!(event.from_subagent, name.contains("subagent"), "{name}");
        assert_eq!(event.context_percent, percent, "{name}");
        assert_eq!(event.reply("BRIEF").contains("BRIEF"), reaches_the_agent, "{name}");
    }
}

#[test]
fn every_sample_payload_is_understood_and_answered() {
    let Some(samples) = wtk_skip::unless_sample("formats/host-payloads") else { return };
    let samples: Vec<_> =
        fs::read_dir(samples).unwrap().map(|entry| entry.unwrap().path()).collect();
    assert!(!samples.is_empty());
    for path in samples {
        let name = path.file_stem().unwrap().to_str().unwrap();
        let (host, sample) = name.split_once('-').unwrap();
        let event = Event::parse(host.parse().unwrap(), &fs::read(&path).unwrap()).unwrap();
        let after = |tool: &str| AfterTool {
            tool: tool.into(),
            input: json!({"command": "cargo test -q"}),
        };
        let (kind, injects) = match sample {
            "session-start-startup" | "session-start-bom" => (SessionStart(Start::New), true),
            "session-start-resume" => (SessionStart(Start::Resumed), true),
            "session-start-compact" => (SessionStart(Start::Compacted), true),
            "subagent-session-start-compact" => (SessionStart(Start::Compacted), false),
            "pre-compact"
            | "pre-compact-manual"
            | "pre-compress-manual"
            | "subagent-pre-compact" => (BeforeCompaction, false),
            "pre-compress" => (CompactionConsidered, false),
            "before-agent" => (Prompt, true),
            "post-tool-use" => (after("Shell"), true),
            "after-tool" => (after("run_shell_command"), true),
            "statusline" | "statusline-null" => (StatusLine, false),
            _ => (Other, false),
        };
        let percent = [("claude-statusline", 78.0), ("cursor-pre-compact", 90.4)]
            .into_iter()
            .find(|(it, _)| *it == name);
        assert_eq!((event.host.name(), &event.kind), (host, &kind), "{name}");
        assert_eq!(event.folders, [Path::new("@CWD@")], "{name}");
        assert_eq!(event.session.as_ref().map(String::len), Some(36), "{name}");
        assert_eq!(event.from_subagent, sample.starts_with("subagent"), "{name}");
        assert_eq!(event.context_percent, percent.map(|(_, percent)| percent), "{name}");
        assert_eq!(event.reply("BRIEF").contains("BRIEF"), injects, "{name}");
    }
}

#[test]
fn a_reply_has_the_hosts_own_shape() {
    let nested = |name| json!({"hookSpecificOutput": {"hookEventName": name, "additionalContext": "a \"brief\"\n"}});
    for (host, name, expected) in [
        (Claude, "PostToolUse", nested("PostToolUse")),
        (Codex, "SessionStart", nested("SessionStart")),
        (Gemini, "BeforeAgent", nested("BeforeAgent")),
        (Cursor, "postToolUse", json!({"additional_context": "a \"brief\"\n"})),
    ] {
        let reply = event(host, &json!({"hook_event_name": name})).reply("a \"brief\"\n");
        assert_eq!(serde_json::from_str::<Value>(&reply).unwrap(), expected);
    }
}

#[test]
fn an_event_with_no_safe_channel_gets_silence() {
    for (host, payload, silence) in [
        (Claude, json!({"hook_event_name": "Stop"}), ""),
        (Claude, json!({"hook_event_name": "PreCompact"}), ""),
        (Claude, json!({"hook_event_name": "PostToolUse", "agent_id": "a1"}), ""),
        (Codex, json!({"hook_event_name": "SomethingNew"}), ""),
        (Cursor, json!({"hook_event_name": "preCompact"}), "{}"),
        (Gemini, json!({"hook_event_name": "SessionStart", "source": "clear"}), "{}"),
    ] {
        assert_eq!(event(host, &payload).reply("brief"), silence, "{payload}");
    }
}

#[test]
fn cursor_is_recognised_when_it_runs_claudes_hook() {
    let payload = json!({
        "hook_event_name": "sessionStart", "cursor_version": "3", "conversation_id": "c", "session_id": "s", "workspace_roots": ["/a", "/b"]
    });
    let event = event(Claude, &payload);
    assert_eq!((event.host, event.session.as_deref()), (Cursor, Some("c")));
    assert_eq!(event.folders, ["/a", "/b"].map(PathBuf::from));
}

#[test]
fn text_over_the_cap_is_cut_and_says_so() {
    let event = event(Codex, &json!({"hook_event_name": "SessionStart"}));
    let sent = |text: &str| {
        let reply: Value = serde_json::from_str(&event.reply(text)).unwrap();
        reply["hookSpecificOutput"]["additionalContext"].as_str().unwrap().to_owned()
    };
    let full = "😀".repeat(2_500);
    assert_eq!(sent(&full), full);
    let cut = sent(&format!("{full}."));
    assert!((9_990..=10_000).contains(&cut.len()) && cut.contains("recover --full"));
}

#[test]
fn odd_input_spoils_no_more_than_it_must() {
    for stdin in ["", "\u{feff}", "null", "[]", "{\"cwd\": \"/a\"", "plain text"] {
        assert_eq!(Event::parse(Claude, stdin.as_bytes()), None, "{stdin:?}");
    }
    let deep = format!("{}{}", "[".repeat(100_000), "]".repeat(100_000));
    let start = format!(
        "\u{feff}\u{feff} {{\"hook_event_name\": \"AfterTool\", \"cwd\": \"/a\", \"session_id\": 7, \"transcript_path\": \"\", \
         \"tool_input\": {deep}, \"tool_response\": \"\\ud83d"
    );
    let event = Event::parse(Gemini, &[start.as_bytes(), b"\xff\"}"].concat()).unwrap();
    assert_eq!(event.kind, AfterTool { tool: String::new(), input: Value::Null });
    assert_eq!((event.folders, event.session, event.transcript), (vec!["/a".into()], None, None));
}
