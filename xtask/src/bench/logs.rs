//! The session logs of the benchmarks, in the formats of Codex and Claude Code.

use std::fmt::Write as _;
use std::path::PathBuf;

use anyhow::Result;
use serde_json::{Value, json};

use super::fixtures::Fixtures;
use super::recipes::USUAL;
use crate::files;
use crate::process::Run as _;
use crate::project::Project;

/// One session in [`RARITY`] has this word, in one turn.
pub(super) const RARE: &str = "quokka";
pub(super) const RARITY: usize = 499;

/// Every session has this word, in one turn.
pub(super) const COMMON: &str = "upload";

const TURNS: usize = 8;
const PAST: &str = "2020-01-01T00:00:00.000Z";
const FUTURE: &str = "2120-01-01T00:00:00.000Z";

#[derive(Clone, Copy)]
enum Agent {
    Codex,
    Claude,
}

/// A project with this many sessions of about 25 KB, half from each agent.
pub(super) fn sessions(fixtures: &Fixtures, count: usize) -> Result<Project> {
    fixtures.get(&format!("sessions-{count}"), |project| {
        for n in 1..=count {
            let agent = if n % 2 == 0 { Agent::Codex } else { Agent::Claude };
            let mut log = Log::new(project, agent, n)?;
            let day = format!("2020-{:02}-{:02}", n % 12 + 1, n % 28 + 1);
            for turn in 0..TURNS {
                let subject = match turn {
                    2 => COMMON,
                    5 if n % RARITY == 0 => RARE,
                    _ => "queue",
                };
                log.turn(&format!("{day}T{:02}:{:02}:{turn:02}.000Z", n % 24, n % 59), subject)?;
            }
            files::write(&log.path, log.text)?;
        }
        Ok(())
    })
}

/// The usual repository, and a transcript of 100 MB whose last turn came after the checkpoint.
pub(super) fn long_transcript(fixtures: &Fixtures) -> Result<(Project, PathBuf)> {
    let project = fixtures.get("transcript", |project| {
        USUAL.fill(project)?;
        let mut log = Log::new(project, Agent::Claude, 0)?;
        while log.text.len() < 100 << 20 {
            log.turn(PAST, "queue")?;
        }
        log.turn(FUTURE, "timeout")?;
        files::write(&log.path, &log.text)
    })?;
    let path = Log::new(&project, Agent::Claude, 0)?.path;
    Ok((project, path))
}

/// A repository with ten edited files and no task, and a transcript of this many megabytes.
pub(super) fn taskless_transcript(
    fixtures: &Fixtures,
    megabytes: usize,
) -> Result<(Project, PathBuf)> {
    let project = fixtures.get(&format!("taskless-transcript-{megabytes}"), |project| {
        USUAL.fill(project)?;
        project.git("rm -r --force --quiet .specs")?.read()?;
        project.git("commit --message Drop")?.read()?;
        for folder in [".wtk-handoff", ".git/wtk-handoff"] {
            std::fs::remove_dir_all(project.root.join(folder))?;
        }
        let mut log = Log::new(project, Agent::Claude, 0)?;
        log.turn(PAST, RARE)?;
        while log.text.len() < megabytes << 20 {
            log.turn(PAST, &format!("queue {}", log.text.len()))?;
        }
        files::write(&log.path, &log.text)
    })?;
    let path = Log::new(&project, Agent::Claude, 0)?.path;
    Ok((project, path))
}

pub(super) fn session_id(n: usize) -> String {
    format!("{n:08x}-0000-4000-8000-000000000000")
}

struct Log<'a> {
    project: &'a Project,
    agent: Agent,
    id: String,
    path: PathBuf,
    text: String,
}

impl<'a> Log<'a> {
    fn new(project: &'a Project, agent: Agent, n: usize) -> Result<Self> {
        let id = session_id(n);
        let path = project.home.join(match agent {
            Agent::Codex => {
                let day = n % 28 + 1;
                format!(
                    ".codex/sessions/2020/01/{day:02}/rollout-2020-01-{day:02}T00-00-00-{id}.jsonl"
                )
            }
            Agent::Claude => format!(".claude/projects/app/{id}.jsonl"),
        });
        let mut text = String::new();
        if let Agent::Codex = agent {
            let meta = json!({"id": id, "cwd": project.root, "source": "cli"});
            writeln!(text, r#"{{"timestamp":"{PAST}","type":"session_meta","payload":{meta}}}"#)?;
        }
        Ok(Self { project, agent, id, path, text })
    }

    /// A prompt, a command, its output and a reply.
    fn turn(&mut self, time: &str, subject: &str) -> Result<()> {
        let call = format!("call_{}", self.text.len());
        let prompt = format!("Why does the \"{subject}\" test fail? It passed at the café.");
        let mut output = String::new();
        for n in 0..40 {
            writeln!(output, "test retry::attempt_{}::waits_its_turn ... ok", self.text.len() + n)?;
        }
        let reply = "The delay was measured from the wrong instant. ".repeat(6);
        let text = |kind, text| json!([{"type": kind, "text": text}]);
        match self.agent {
            Agent::Codex => [
                json!({"type": "message", "role": "user", "content": text("input_text", &prompt)}),
                json!({"type": "function_call", "name": "exec_command", "call_id": call,
                       "arguments": r#"{"cmd":"cargo test"}"#}),
                json!({"type": "function_call_output", "call_id": call, "output": output}),
                json!({"type": "message", "role": "assistant", "content": text("output_text", &reply)}),
            ]
            .iter()
            .try_for_each(|item| self.codex_line(time, item)),
            Agent::Claude => [
                ("user", json!(prompt)),
                ("assistant", json!([{"type": "tool_use", "id": call, "name": "Bash",
                                      "input": {"command": "cargo test"}}])),
                ("user", json!([{"type": "tool_result", "tool_use_id": call, "content": output}])),
                ("assistant", text("text", &reply)),
            ]
            .iter()
            .try_for_each(|(role, content)| self.claude_line(time, role, content)),
        }
    }

    fn codex_line(&mut self, time: &str, item: &Value) -> Result<()> {
        Ok(writeln!(
            self.text,
            r#"{{"timestamp":"{time}","type":"response_item","payload":{item}}}"#
        )?)
    }

    fn claude_line(&mut self, time: &str, role: &str, content: &Value) -> Result<()> {
        let line = json!({
            "type": role,
            "uuid": format!("{}-{}", self.id, self.text.len()),
            "sessionId": self.id,
            "cwd": self.project.root,
            "timestamp": time,
            "message": {"role": role, "content": content},
        });
        Ok(writeln!(self.text, "{line}")?)
    }
}
