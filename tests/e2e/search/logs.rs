//! Session logs, as each agent writes them. `minute` counts from the start of 2026, UTC.

use std::path::PathBuf;

use serde_json::{Value, json};

use self::Agent::{Claude, Codex};
use crate::sandbox::Sandbox;

pub(crate) const AGENTS: [Agent; 2] = [Codex, Claude];
pub(crate) const DAY: u32 = 24 * 60;
/// Text that only reasoning and boilerplate hold.
pub(crate) const CANARY: &str = "CANARY";

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Agent {
    Codex,
    Claude,
}

fn time(minute: u32) -> String {
    format!("2026-01-{:02}T{:02}:{:02}:00.000Z", minute / DAY + 1, minute % DAY / 60, minute % 60)
}

pub(crate) fn codex_line(minute: u32, kind: &str, payload: &Value) -> Value {
    json!({"timestamp": time(minute), "type": kind, "payload": payload})
}

pub(crate) fn claude_line(minute: u32, role: &str, content: &Value) -> Value {
    json!({"timestamp": time(minute), "type": role, "message": {"role": role, "content": content}})
}

/// `line` with a further key.
pub(crate) fn with(mut line: Value, key: &str, value: impl Into<Value>) -> Value {
    line[key] = value.into();
    line
}

pub(crate) fn jsonl(lines: &[Value]) -> String {
    lines.iter().map(|line| line.to_string() + "\n").collect()
}

impl Agent {
    pub(crate) fn name(self) -> &'static str {
        if self == Codex { "codex" } else { "claude" }
    }

    pub(crate) fn header(self, id: &str, project: &Sandbox) -> Value {
        let cwd = project.dir();
        match self {
            Codex => codex_line(0, "session_meta", &json!({"id": id, "cwd": cwd, "source": "cli"})),
            Claude => json!({"type": "system", "sessionId": id, "cwd": cwd}),
        }
    }

    pub(crate) fn prompt(self, minute: u32, text: &str) -> Value {
        self.message(minute, "user", text)
    }

    pub(crate) fn reply(self, minute: u32, text: &str) -> Value {
        self.message(minute, "assistant", text)
    }

    /// A prompt and its reply.
    pub(crate) fn turn(self, minute: u32, prompt: &str, reply: &str) -> Vec<Value> {
        vec![self.prompt(minute, prompt), self.reply(minute, reply)]
    }

    /// A turn a minute, each with the same reply.
    pub(crate) fn turns(self, prompts: &[impl AsRef<str>]) -> Vec<Value> {
        let numbered = prompts.iter().zip(1..);
        numbered.flat_map(|(text, minute)| self.turn(minute, text.as_ref(), "Done.")).collect()
    }

    fn message(self, minute: u32, role: &str, text: &str) -> Value {
        if self == Claude {
            return claude_line(minute, role, &json!([{"type": "text", "text": text}]));
        }
        let kind = if role == "user" { "input_text" } else { "output_text" };
        let content = json!([{"type": kind, "text": text}]);
        let item = json!({"type": "message", "role": role, "content": content});
        codex_line(minute, "response_item", &item)
    }

    /// A shell command and its output.
    pub(crate) fn shell(self, minute: u32, command: &str, code: i32, output: &str) -> Vec<Value> {
        if self == Codex {
            let arguments = json!({"cmd": command}).to_string();
            let output = format!("Process exited with code {code}\nOutput:\n{output}");
            let items = [
                json!({"type": "function_call", "name": "exec_command", "call_id": "c", "arguments": arguments}),
                json!({"type": "function_call_output", "call_id": "c", "output": output}),
            ];
            return items.iter().map(|item| codex_line(minute, "response_item", item)).collect();
        }
        let output = if code == 0 { output.into() } else { format!("Exit code {code}\n{output}") };
        let call =
            json!({"type": "tool_use", "id": "c", "name": "Bash", "input": {"command": command}});
        let result = json!({"type": "tool_result", "tool_use_id": "c", "content": output, "is_error": code != 0});
        vec![
            claude_line(minute, "assistant", &json!([call])),
            claude_line(minute, "user", &json!([result])),
        ]
    }

    /// Reasoning and boilerplate, which hold [`CANARY`].
    pub(crate) fn unspoken(self, minute: u32) -> Vec<Value> {
        let thought = json!([{"type": "thinking", "thinking": CANARY, "text": CANARY}]);
        match self {
            Codex => vec![
                self.prompt(
                    minute,
                    &format!("<environment_context>{CANARY}</environment_context>"),
                ),
                codex_line(
                    minute,
                    "response_item",
                    &json!({"type": "reasoning", "summary": thought}),
                ),
            ],
            Claude => vec![
                self.prompt(minute, &format!("<system-reminder>{CANARY}</system-reminder>")),
                claude_line(
                    minute,
                    "assistant",
                    &json!([{"type": "thinking", "thinking": CANARY}]),
                ),
            ],
        }
    }
}

impl Sandbox {
    /// Where `agent` keeps the session `id` unless told otherwise.
    pub(crate) fn log_path(&self, agent: Agent, id: &str) -> PathBuf {
        self.home().join(match agent {
            Codex => format!(".codex/sessions/2026/01/01/rollout-2026-01-01T00-00-00-{id}.jsonl"),
            Claude => format!(".claude/projects/app/{id}.jsonl"),
        })
    }

    /// Writes afresh a session that began in the working folder.
    pub(crate) fn session_log(&self, agent: Agent, id: &str, lines: &[Value]) -> &Self {
        self.write(self.log_path(agent, id), jsonl(&[agent.header(id, self)]) + &jsonl(lines))
    }

    pub(crate) fn extend_log(&self, agent: Agent, id: &str, bytes: impl AsRef<[u8]>) -> &Self {
        let path = self.log_path(agent, id);
        self.write(&path, [&self.bytes(&path), bytes.as_ref()].concat())
    }

    /// The refs that a command finds, in order.
    #[track_caller]
    pub(crate) fn found(&self, args: &str) -> Vec<String> {
        let found = self.json(args).exits(0);
        crate::sandbox::texts(found.at("/anchors")).into_iter().map(str::to_owned).collect()
    }

    /// A rejected proposal, then the three current turns of its task, then a newer, unrelated task.
    pub(crate) fn retry_policy_logs(&self, agent: Agent) -> &Self {
        const TEST: &str = "cargo test retry_policy --locked";
        let old = [
            vec![agent.prompt(600, "Draft the retry-policy")],
            agent.shell(600, TEST, 101, "2 passed; 1 failed"),
            vec![agent.reply(600, "I propose cap 5.")],
        ];
        let current = [
            vec![agent.prompt(DAY + 600, "Settle the retry-policy")],
            agent.unspoken(DAY + 600),
            vec![agent.reply(DAY + 600, "Decided: cap 2, keep exponential backoff.")],
            vec![agent.prompt(DAY + 660, "Test the retry-policy")],
            agent.shell(DAY + 660, TEST, 0, "3 passed; 0 failed"),
            vec![agent.reply(DAY + 660, "The tests ran.")],
            agent.turn(
                DAY + 720,
                "What is left of retry-policy?",
                "Next: add a cancellation case.",
            ),
        ];
        let newest = agent.turn(2 * DAY + 600, "Finish the color-theme", "The theme is done.");
        self.session_log(agent, "synthetic-retry-policy-old", &old.concat())
            .session_log(agent, "synthetic-retry-policy", &current.concat())
            .session_log(agent, "synthetic-color-theme", &newest)
    }
}
