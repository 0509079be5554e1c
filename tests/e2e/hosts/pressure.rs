//! The status line, and the call for a checkpoint that its figure can lead to.

use serde_json::{Value, json};

use super::assert_holds;
use crate::sandbox::{Output, SOURCE, Sandbox};

impl Sandbox {
    fn status_line(&self, args: &str, percent: impl Into<Value>) -> Output {
        let window = json!({ "used_percentage": percent.into() });
        let input = json!({ "session_id": "s", "cwd": self.dir(), "context_window": window });
        self.inside(self.home()).feed(format!("statusline {args}"), input.to_string()).exits(0)
    }
}

#[test]
fn the_status_line_shows_task_phase_and_verdict() {
    assert_eq!(Sandbox::new().status_line("", 10).stdout, "");
    let project = Sandbox::checkpointed();
    assert_eq!(project.status_line("", Value::Null).stdout, "retry-policy · build · ready\n");
    project.ok("checkpoint --ask 'Drop the table'");
    assert_eq!(project.ok("statusline").stdout, "retry-policy · build · blocked\n");
}

#[test]
fn the_users_own_status_line_gets_the_input_and_keeps_its_colours() {
    let project = Sandbox::checkpointed();
    let line = project.status_line(r#"-- sh -c 'printf "\033[1m"; grep -o 41; exit 1'"#, 41);
    assert_eq!(line.stdout, "\x1b[1m41\nretry-policy · build · ready\n");
    project.status_line("-- no-such-program", 41).says("cannot run no-such-program").says("ready");
}

#[test]
fn one_checkpoint_is_asked_for_at_eighty_percent_once_work_has_moved() {
    let project = Sandbox::checkpointed();
    let session = project.session("claude", "s");
    let at = |percent: Value| {
        project.status_line("", percent);
        session.after_running("ls")
    };
    assert_eq!(at(json!(80)), "", "nothing has moved");
    project.append(SOURCE, "jitter=on\n");
    assert_eq!(at(json!(79.9)), "");
    assert_eq!(at(Value::Null), "");

    project.status_line("", 80);
    assert_eq!(project.session("claude", "another").after_running("ls"), "");
    assert_eq!(session.send("Stop", json!({})), "");
    assert_holds(&session.after_running("ls"), &["wtk-handoff checkpoint retry-policy --next"]);
    assert_eq!(at(json!(95)), "");

    session.compact();
    assert_eq!(session.after_running("ls"), "");
    assert_holds(&at(json!(85)), &["nearly full"]);
}

#[test]
fn context_use_is_never_worked_out_from_other_figures() {
    let project = Sandbox::checkpointed();
    project.append(SOURCE, "jitter=on\n");
    let figures =
        json!({ "context_tokens": 199_000, "context_window": { "context_window_size": 200_000 } });
    assert_eq!(project.session("claude", "s").send("PostToolUse", figures), "");
}
