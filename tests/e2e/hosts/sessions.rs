//! Each session's own task, and what the user wrote in it.

use serde_json::json;

use super::{HOSTS, Session, assert_holds};
use crate::sandbox::{NEXT, Sandbox, credential};

const ID: &str = "0f6a3c52-7d41-4b8e-9a20-5c1e8d7b3f64";

fn checkpoint(task: &str) -> String {
    format!("wtk-handoff checkpoint {task} --objective 'Finish {task}' --next 'Go on with {task}'")
}

#[track_caller]
fn assert_each_gets_its_own(project: &Sandbox, host: &str) {
    for (own, other) in [("alpha", "beta"), ("beta", "alpha")] {
        let told = project.session(host, own).compact();
        assert!(told.contains(&format!("Go on with {own}")) && !told.contains(other), "{told}");
    }
}

#[test]
fn two_sessions_in_one_checkout_each_get_their_own_task_back() {
    let variables = ["CLAUDE_CODE_SESSION_ID", "CODEX_THREAD_ID", "CURSOR_CONVERSATION_ID"];
    for (host, variable) in HOSTS.into_iter().zip(variables) {
        let project = Sandbox::new();
        for name in ["alpha", "beta"] {
            project.with_env(variable, name).sh(&checkpoint(name)).exits(0);
        }
        assert_each_gets_its_own(&project, host);
    }
}

#[test]
fn a_checkpoint_that_knows_no_session_is_linked_by_the_hook_after_it() {
    let project = Sandbox::new();
    project.sh(&checkpoint("alpha")).exits(0);
    project.sh(&checkpoint("beta")).exits(0);

    project.session("gemini", "alpha").after_running(&checkpoint("alpha"));
    project.session("gemini", "alpha").after_running("wtk-handoff checkpoint beta --dry-run");
    let tool = "mcp_wtk-handoff_handoff_checkpoint";
    project.session("gemini", "beta").after_tool(tool, &json!({ "task": "beta" }));

    assert_each_gets_its_own(&project, "gemini");
}

#[test]
fn a_session_that_has_finished_its_task_is_not_set_to_anothers() {
    let project = Sandbox::checkpointed();
    let own = project.with_env("CLAUDE_CODE_SESSION_ID", "s");
    own.sh(&format!("{} && wtk-handoff checkpoint --done", checkpoint("alpha"))).exits(0);
    let told = project.session("claude", "s").compact();
    assert_holds(&told, &["Other work", "may or may not want continued"]);
}

impl Session<'_> {
    fn user_writes(&self, at: &str, text: &str) {
        let dir = self.project.dir();
        if self.host == "claude" {
            let message = json!({ "role": "user", "content": text });
            return self.logs(&json!({
                "type": "user", "uuid": at, "sessionId": self.id, "cwd": dir, "timestamp": at, "message": message,
            }));
        }
        if !self.log().exists() {
            let meta = json!({ "id": self.id, "cwd": dir, "timestamp": at });
            self.logs(&json!({ "timestamp": at, "type": "session_meta", "payload": meta }));
        }
        let message = json!({ "type": "user_message", "message": text });
        self.logs(&json!({ "timestamp": at, "type": "event_msg", "payload": message }));
    }
}

#[test]
fn what_the_user_wrote_after_the_checkpoint_can_be_read_again() {
    let project = Sandbox::checkpointed();
    for host in ["claude", "codex"] {
        let session = project.session(host, ID);
        session.user_writes("2001-01-01T00:00:00Z", "Start on the retries");
        assert!(!session.compact().contains("unrecorded-turns"));

        session.user_writes("2999-01-01T00:00:00Z", "Leave the schema alone\nIt is shared.");
        let told = session.compact();

        assert_holds(&told, &["READY", NEXT, "unrecorded-turns", "Leave the schema alone"]);
        assert!(!told.contains("Start on the retries"), "{told}");
        let reference = told.split_whitespace().find(|word| word.starts_with(&format!("{host}/")));
        project.ok(["show", reference.unwrap(), "--mode", "full"]).says("It is shared.");
    }
}

#[test]
fn a_token_that_the_user_pasted_stays_out_of_the_brief() {
    let project = Sandbox::checkpointed();
    let session = project.session("claude", ID);
    let token = credential();
    session.user_writes("2999-01-01T00:00:00Z", &format!("Push with {token}"));
    let told = session.compact();
    assert!(told.contains("Push with") && !told.contains(&token), "{told}");
}

#[test]
fn a_command_to_the_host_itself_is_no_unrecorded_turn() {
    let project = Sandbox::checkpointed();
    let session = project.session("claude", ID);
    let types = |name: &str, args: &str| {
        let text =
            format!("<command-name>{name}</command-name><command-args>{args}</command-args>");
        session.user_writes("2999-01-01T00:00:00Z", &text);
    };

    types("/model", "large");
    types("/compact", "");
    assert!(!session.compact().contains("unrecorded-turns"));

    types("/compact", "but keep the schema rule");
    assert_holds(&session.compact(), &["1 message", "keep the schema rule"]);
}

#[test]
fn codex_that_claude_started_keeps_to_its_own_session() {
    let project = Sandbox::new();
    let claude = project.with_env("CLAUDE_CODE_SESSION_ID", "alpha");
    claude.sh(&checkpoint("alpha")).exits(0);
    claude.with_env("CODEX_THREAD_ID", "beta").sh(&checkpoint("beta")).exits(0);

    assert_holds(&project.session("claude", "alpha").compact(), &["Go on with alpha"]);
    assert_holds(&project.session("codex", "beta").compact(), &["Go on with beta"]);
}

#[test]
fn the_next_line_of_a_script_is_not_taken_for_the_checkpoints_task() {
    let project = Sandbox::new();
    project.sh(&checkpoint("alpha")).exits(0);
    project.sh(&checkpoint("beta")).exits(0);
    let session = project.session("gemini", "s");

    session.after_running("wtk-handoff checkpoint \\\n  alpha --next x");
    session.after_running("wtk-handoff checkpoint --next x\nbeta --serve");

    assert!(!session.compact().contains("beta"));
}

#[test]
fn a_session_that_made_an_offer_is_told_not_to_accept_it() {
    let project = Sandbox::checkpointed();
    project.with_env("CLAUDE_CODE_SESSION_ID", "s").offer("");

    assert_holds(&project.session("claude", "s").compact(), &["transfer-open", "offer is yours"]);
    assert!(!project.session("claude", "next").compact().contains("offer is yours"));
}
