//! A project and two agents' homes, and the lines that each agent writes.

use std::fs;
use std::io::Write;
use std::path::{Path, PathBuf};

use jiff::Timestamp;
use jiff::tz::{TimeZone, offset};
use miette::Diagnostic;
use serde::de::DeserializeOwned;
use serde_json::{Value, json};
use tempfile::TempDir;
use wtk_history::{Account, Error, Found, History, Last, Provider, SessionLog, Transcript};
use wtk_model::HasCode as _;
use wtk_model::recap::Message;
use wtk_store::Store;

use self::Agent::{Claude, Codex};

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Agent {
    Codex,
    Claude,
}

pub(crate) const AGENTS: [Agent; 2] = [Codex, Claude];

pub(crate) fn at(second: i64) -> Timestamp {
    Timestamp::from_second(1_767_225_600 + second).unwrap()
}

pub(crate) fn codex_line(second: i64, kind: &str, payload: &Value) -> Value {
    json!({"timestamp": at(second), "type": kind, "payload": payload})
}

pub(crate) fn claude_line(second: i64, kind: &str, content: &Value) -> Value {
    json!({"type": kind, "timestamp": at(second), "message": {"role": kind, "content": content}})
}

pub(crate) fn queue(second: i64, operation: &str, content: Option<&str>) -> Value {
    json!({"type": "queue-operation", "timestamp": at(second), "operation": operation, "content": content})
}

pub(crate) fn goal(second: i64, objective: &str) -> Value {
    let goal = json!({"objective": objective, "createdAt": 1, "updatedAt": second});
    codex_line(second, "event_msg", &json!({"type": "thread_goal_updated", "goal": goal}))
}

/// `line` with a further key.
pub(crate) fn with(mut line: Value, key: &str, value: impl Into<Value>) -> Value {
    line[key] = value.into();
    line
}

impl Agent {
    pub(crate) fn name(self) -> &'static str {
        if self == Codex { "codex" } else { "claude" }
    }

    pub(crate) fn header(self, id: &str, cwd: &Path) -> Value {
        match self {
            Codex => codex_line(0, "session_meta", &json!({"id": id, "cwd": cwd, "source": "cli"})),
            Claude => json!({"type": "system", "sessionId": id, "cwd": cwd}),
        }
    }

    pub(crate) fn prompt(self, second: i64, text: &str) -> Value {
        self.message(second, "user", text)
    }

    pub(crate) fn reply(self, second: i64, text: &str) -> Value {
        self.message(second, "assistant", text)
    }

    fn message(self, second: i64, role: &str, text: &str) -> Value {
        let content = json!([{"type": "text", "text": text}]);
        let item = json!({"type": "message", "role": role, "content": content});
        match self {
            Codex => codex_line(second, "response_item", &item),
            Claude => claude_line(second, role, &content),
        }
    }

    pub(crate) fn command(self, second: i64, id: &str, command: &str) -> Value {
        let tool = if self == Codex { "exec_command" } else { "Bash" };
        self.call(second, id, tool, &json!({"command": command}))
    }

    pub(crate) fn call(self, second: i64, id: &str, tool: &str, input: &Value) -> Value {
        let arguments = input.to_string();
        let item =
            json!({"type": "function_call", "name": tool, "call_id": id, "arguments": arguments});
        let block = json!({"type": "tool_use", "id": id, "name": tool, "input": input});
        match self {
            Codex => codex_line(second, "response_item", &item),
            Claude => claude_line(second, "assistant", &json!([block])),
        }
    }

    pub(crate) fn output(self, second: i64, id: &str, code: i32, text: &str) -> Value {
        if self == Codex {
            let text = format!("Process exited with code {code}\nOutput:\n{text}");
            let item = json!({"type": "function_call_output", "call_id": id, "output": text});
            return codex_line(second, "response_item", &item);
        }
        let text = if code == 0 { text.to_owned() } else { format!("Exit code {code}\n{text}") };
        let block = json!({"type": "tool_result", "tool_use_id": id, "content": text, "is_error": code != 0});
        claude_line(second, "user", &json!([block]))
    }

    /// A turn a minute, each with one reply.
    pub(crate) fn turns(self, prompts: &[&str]) -> Vec<Value> {
        let turn =
            |(text, n): (&&str, i64)| [self.prompt(n * 60, text), self.reply(n * 60 + 9, "Done.")];
        prompts.iter().zip(1..).flat_map(turn).collect()
    }
}

pub(crate) struct World {
    pub home: TempDir,
    pub project: PathBuf,
    pub store: Store,
    last: Last,
}

impl World {
    pub(crate) fn new() -> Self {
        let home = TempDir::new().unwrap();
        let project = home.path().join("app");
        fs::create_dir(&project).unwrap();
        Self { store: Store::at(&project), last: Last::on_disk(), home, project }
    }

    pub(crate) fn history(&self) -> History<'_> {
        let root = |provider: Provider| (provider, self.home.path().join(provider.to_string()));
        History {
            roots: [Provider::Codex, Provider::Claude, Provider::Gemini, Provider::Sivtr]
                .into_iter()
                .map(root)
                .collect(),
            folders: vec![self.project.clone(), self.home.path().join("worktree")],
            was_worktree: Box::new(|_| false),
            store: &self.store,
            project: "",
            last: &self.last,
            now: at(86_400).to_zoned_datetime(TimeZone::fixed(offset(1))),
            current_sessions: Vec::new(),
            budget: None,
            progress: &|_| {},
            is_cancelled: &|| false,
        }
    }

    pub(crate) fn path(&self, agent: Agent, id: &str) -> PathBuf {
        self.home.path().join(match agent {
            Codex => format!("codex/sessions/2026/01/01/rollout-2026-01-01T00-00-00-{id}.jsonl"),
            Claude => format!("claude/projects/app/{id}.jsonl"),
        })
    }

    /// Writes a session of this project afresh.
    pub(crate) fn log(&self, agent: Agent, id: &str, lines: &[Value]) -> PathBuf {
        let path = self.path(agent, id);
        write(&path, jsonl(&[agent.header(id, &self.project)]) + &jsonl(lines));
        path
    }

    /// What the log of a session says of the time after the second `since`. Only `pytest` runs tests.
    pub(crate) fn account(&self, provider: &str, id: &str, since: Option<i64>) -> Account {
        let transcript =
            Transcript { provider: provider.parse().unwrap(), path: None, session: Some(id) };
        let log = SessionLog::of(&self.history().roots, transcript).unwrap();
        log.account(since.map(at), &|command| command.starts_with("pytest"))
    }

    pub(crate) fn search(&self, arguments: Value) -> Found {
        self.history().search(&request(arguments)).unwrap()
    }

    pub(crate) fn show(&self, source: &str) -> Result<Found, Error> {
        self.history().show(&request(json!({"source": source})))
    }

    /// The text of each record, in the order shown.
    pub(crate) fn read(&self, source: &str) -> Vec<String> {
        self.show(source).unwrap().contents.unwrap().into_iter().map(|one| one.content).collect()
    }
}

/// A message's first line, and for an answer the question.
pub(crate) fn title(Message { text, question, .. }: &Message) -> String {
    let asked = question.as_ref().map(|question| format!(" (asked: {question})"));
    text.lines().next().unwrap().to_owned() + &asked.unwrap_or_default()
}

pub(crate) fn request<T: DeserializeOwned>(arguments: Value) -> T {
    serde_json::from_value(arguments).unwrap()
}

pub(crate) fn code<T: std::fmt::Debug>(result: Result<T, Error>) -> String {
    let error = result.unwrap_err();
    assert!(error.help().is_some(), "{error}");
    error.error_code().to_string()
}

pub(crate) fn jsonl(lines: &[Value]) -> String {
    lines.iter().map(|line| line.to_string() + "\n").collect()
}

pub(crate) fn write(path: &Path, bytes: impl AsRef<[u8]>) {
    fs::create_dir_all(path.parent().unwrap()).unwrap();
    fs::write(path, bytes).unwrap();
}

pub(crate) fn append(path: &Path, bytes: impl AsRef<[u8]>) {
    fs::File::options().append(true).open(path).unwrap().write_all(bytes.as_ref()).unwrap();
}
