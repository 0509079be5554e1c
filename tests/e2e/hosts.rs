//! Hooks, installation, the status line and the doctor.

mod bad_input;
mod briefs;
mod copilot;
mod doctor;
mod guards;
mod install;
mod opencode;
mod plugins;
mod pressure;
mod recaps;
mod relays;
mod requests;
mod rules;
mod samples;
mod sessions;
mod subagents;
mod user;
mod witnesses;
mod worktrees;

use std::os::unix::fs::PermissionsExt as _;
use std::{env, fs};

use serde_json::{Value, json};

use crate::sandbox::{Output, Sandbox};

const HOSTS: [&str; 4] = ["claude", "codex", "cursor", "gemini"];

/// One agent session, sending events as its host would.
struct Session<'a> {
    project: &'a Sandbox,
    host: &'a str,
    id: &'a str,
}

impl Sandbox {
    fn session<'a>(&'a self, host: &'a str, id: &'a str) -> Session<'a> {
        Session { project: self, host, id }
    }

    /// This sandbox, in which `git` is the shell script `script`.
    fn with_git_as(&self, script: &str) -> Self {
        let bin = self.beside("bin");
        bin.write("git", format!("#!/bin/sh\n{script}\n"));
        fs::set_permissions(bin.path("git"), fs::Permissions::from_mode(0o755)).unwrap();
        let path = env::var("PATH").unwrap();
        self.with_env("PATH", format!("{}:{path}", bin.dir().display()))
    }
}

impl Session<'_> {
    /// Where the host keeps this session's log.
    fn log(&self) -> std::path::PathBuf {
        self.project.home().join(match self.host {
            "claude" => format!(".claude/projects/app/{}.jsonl", self.id),
            "codex" => {
                format!(".codex/sessions/2026/01/02/rollout-2026-01-02T12-00-00-{}.jsonl", self.id)
            }
            host => format!(".{host}/{}.jsonl", self.id),
        })
    }

    /// The event `name`, with `more` beside the fields that every event has.
    fn event(&self, name: &str, more: Value) -> String {
        let dir = self.project.dir();
        let mut event = if self.host == "cursor" {
            json!({ "conversation_id": self.id, "cursor_version": "3.0.0", "workspace_roots": [dir] })
        } else {
            json!({ "session_id": self.id, "cwd": dir, "transcript_path": self.log() })
        };
        event["hook_event_name"] = name.into();
        let Value::Object(more) = more else { panic!("{more} is no object") };
        event.as_object_mut().unwrap().extend(more);
        event.to_string()
    }

    /// What the agent is told at an event; empty if nothing. The hook starts outside the project.
    #[track_caller]
    fn send(&self, name: &str, more: Value) -> String {
        let outside = self.project.inside(self.project.home());
        told(self.host, name, &outside.feed(["hook", self.host], self.event(name, more)))
    }

    #[track_caller]
    fn start(&self, source: &str) -> String {
        match self.host {
            "cursor" => self.send("sessionStart", json!({})),
            _ => self.send("SessionStart", json!({ "source": source })),
        }
    }

    #[track_caller]
    fn before_compaction(&self) {
        let name = match self.host {
            "cursor" => "preCompact",
            "gemini" => "PreCompress",
            _ => "PreCompact",
        };
        assert_eq!(self.send(name, json!({ "trigger": "manual" })), "");
    }

    /// What the agent is told after it ran `command` in its shell.
    #[track_caller]
    fn after_running(&self, command: &str) -> String {
        self.after_tool("Shell", &json!({ "command": command }))
    }

    #[track_caller]
    fn after_tool(&self, tool: &str, input: &Value) -> String {
        let name = match self.host {
            "cursor" => "postToolUse",
            "gemini" => "AfterTool",
            _ => "PostToolUse",
        };
        self.send(name, json!({ "tool_name": tool, "tool_input": input }))
    }

    /// A compaction, and what the agent is first told after it.
    #[track_caller]
    fn compact(&self) -> String {
        self.before_compaction();
        match self.host {
            "claude" | "codex" => self.start("compact"),
            _ => self.after_running("ls"),
        }
    }
}

/// The text in a hook's reply to the event `name`. The reply must be exactly in the host's form.
#[track_caller]
fn told(host: &str, name: &str, reply: &Output) -> String {
    assert!(reply.exit == 0 && reply.stderr.is_empty(), "{reply}");
    if reply.stdout == if ["cursor", "gemini"].contains(&host) { "{}" } else { "" } {
        return String::new();
    }
    let (text, whole);
    if host == "cursor" {
        text = reply.text("/additional_context");
        whole = json!({ "additional_context": text });
    } else {
        text = reply.text("/hookSpecificOutput/additionalContext");
        whole =
            json!({ "hookSpecificOutput": { "hookEventName": name, "additionalContext": text } });
    }
    assert!(*reply.json() == whole && (1..=9_000).contains(&text.len()), "{reply}");
    text.to_owned()
}

#[track_caller]
fn assert_holds(text: &str, parts: &[&str]) {
    for part in parts {
        assert!(text.contains(part), "expected {part:?} in:\n{text}");
    }
}
