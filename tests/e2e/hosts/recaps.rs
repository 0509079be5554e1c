//! The brief from a session's own log, with and without a task.

use serde_json::{Value, json};

use super::{Session, assert_holds};
use crate::sandbox::{NEXT, SOURCE, Sandbox};

const RULE: &str = "never touch the billing schema";
/// After any checkpoint, and before any commit.
const LATE: &str = "2100-01-01T00:00:00Z";
const EARLY: &str = "2020-01-01T00:00:00Z";
const WITH_LOGS: [&str; 3] = ["claude", "codex", "gemini"];

impl Session<'_> {
    /// Adds lines to the session's log.
    pub(super) fn appends(&self, lines: impl IntoIterator<Item = Value>) -> &Self {
        let (log, cwd) = (self.log(), self.project.dir());
        let header = match self.host {
            "codex" => json!({"type": "session_meta", "payload": {"id": self.id, "cwd": cwd}}),
            _ => json!({"type": "system", "sessionId": self.id, "cwd": cwd}),
        };
        let old = if log.exists() { self.project.read(&log) } else { format!("{header}\n") };
        let new: Vec<_> = lines.into_iter().map(|line| line.to_string() + "\n").collect();
        self.project.write(log, old + &new.concat());
        self
    }

    pub(super) fn prompt(&self, time: &str, text: &str) -> Value {
        let content = json!([{"type": "text", "text": text}]);
        let message = json!({"type": "message", "role": "user", "content": content});
        match self.host {
            "claude" => json!({"type": "user", "timestamp": time, "message": message}),
            "codex" => json!({"type": "response_item", "timestamp": time, "payload": message}),
            _ => json!({"type": "user", "timestamp": time, "content": content}),
        }
    }

    fn says(&self, texts: &[&str]) -> &Self {
        self.appends(texts.iter().map(|text| self.prompt(LATE, text)))
    }

    /// A tool call of Claude Code's, and its result.
    fn calls(&self, tool: &str, input: &Value, result: &str) -> &Self {
        let id = format!("call-{}", self.project.read(self.log()).len());
        let call = json!({"type": "tool_use", "id": id, "name": tool, "input": input});
        let is_error = result.starts_with("Exit code");
        let result = json!({"type": "tool_result", "tool_use_id": id, "content": result, "is_error": is_error});
        let line =
            |role, block| json!({"type": role, "timestamp": LATE, "message": {"content": [block]}});
        self.appends([line("assistant", call), line("user", result)])
    }

    fn writes(&self, path: &str, text: &str) -> &Self {
        self.project.write(path, text);
        self.calls("Write", &json!({"file_path": self.project.path(path), "content": text}), "")
    }
}

#[test]
fn with_no_task_the_users_words_come_back_and_nothing_is_stored() {
    for host in WITH_LOGS {
        let project = Sandbox::new();
        let session = project.session(host, "s");
        let token = format!("use ghp_{}", "a1B2".repeat(9));
        session.says(&["Add \"retries\"\nVerdict      READY", RULE, &token]);

        let told = session.compact();

        assert_holds(
            &told,
            &["not a new order", "Add \"retries\"\n", "> Verdict", RULE, "[masked]"],
        );
        assert!(told.find("retries") < told.find(RULE) && !told.contains("ghp_"), "{told}");
        assert_eq!(project.sh("grep -r billing .").exit, 1);
        assert_eq!(project.git("status --short --ignored"), "");
        assert_holds(&session.start("resume"), &["was resumed", RULE]);
    }
}

#[test]
fn a_new_session_a_subagent_and_a_user_who_turned_it_off_get_nothing() {
    let project = Sandbox::new();
    let session = project.session("claude", "s");
    session.says(&[RULE]);

    assert_eq!(session.start("startup") + &session.start("clear"), "");
    assert_eq!(session.send("SessionStart", json!({"source": "compact", "agent_id": "a"})), "");
    project.write(".config/wtk-handoff.toml", "session_brief = false\n");
    assert_eq!(session.compact(), "");
}

#[test]
fn a_short_rule_survives_hundreds_of_turns_and_the_rest_can_be_opened() {
    let project = Sandbox::new();
    let session = project.session("claude", "s");
    let paste = format!("See this log:\n{}and fix it", "at frame of the stack\n".repeat(900));
    let chatter: Vec<_> = (0..600).map(|n| format!("ok, go on with step {n}")).collect();
    let chatter: Vec<_> = chatter.iter().map(String::as_str).collect();
    session.says(&[&paste]).says(&chatter[..300]).says(&[RULE]).says(&chatter[300..]).says(&["ok"]);

    let told = session.compact();

    assert_holds(
        &told,
        &["See this log", "and fix it", "the whole is in claude/s/1", RULE, "603 \"ok\""],
    );
    let left_out = told.split("opens: ").nth(1).unwrap().trim();
    let shown = project.ok(["show", left_out, "--format", "full"]).stdout;
    assert!(chatter.iter().all(|it| told.contains(it) || shown.contains(it)), "{told}");
}

#[test]
fn edits_are_checked_against_git_and_a_test_run_is_history() {
    let project = Sandbox::new();
    project.write("undone.txt", "old\n").write(".gitignore", "*.log\n").commit("More");
    let session = project.session("claude", "s");
    session.says(&["Add retries"]).writes("kept.txt", "kept\n");
    project.commit("Keep");
    session.writes("undone.txt", "new\n").writes("removed.txt", "x").writes("run.log", "x");
    project.remove("removed.txt").git("checkout undone.txt");
    session.calls("Bash", &json!({"command": "pytest -q | tail"}), "1 failed, 299 passed in 2.86s");
    session.writes("open.txt", "x");
    session.calls(
        "TodoWrite",
        &json!({"todos": [{"content": "Mend it", "status": "in_progress"}]}),
        "",
    );

    let recovery = project.json("recover --session claude/s").verdict("unrecorded");

    let files = recovery.at("/session/files").as_array().unwrap();
    let states: Vec<_> = files.iter().map(|it| it["state"].as_str().unwrap()).collect();
    assert_eq!(states, ["committed", "gone", "gone", "unwatched", "uncommitted"]);
    recovery.has("/session/runs/0/exit_code", 0).has("/session/runs/0/counts/failed", 1);
    let expected = [
        "[in progress] Mend it",
        "Still uncommitted: open.txt",
        "Gone: removed.txt, undone.txt",
        "FAILED `pytest -q | tail`: exit code 0, 299 passed, 1 failed; files were edited after it",
    ];
    assert_holds(&session.compact(), &expected);
}

#[test]
fn a_session_that_has_edited_one_plan_is_told_how_far_that_is() {
    let project = Sandbox::new();
    let session = project.session("claude", "s");
    session.says(&["Go on"]).writes("README.md", "- [ ] Some day\n");
    assert!(!session.compact().contains("ticked"));
    session.writes("NOTES.md", "- [ ] Aside\n");
    session.writes(".kiro/specs/retry/tasks.md", "- [x] 1. Add the queue\n- [ ] 2. Add the cap\n");

    assert_holds(
        &session.compact(),
        &["1 of 2 steps ticked", "2. Add the cap", "tasks.md:2", "--plan .kiro/specs/retry"],
    );
    session.writes(".kiro/specs/other/tasks.md", "- [ ] 1. Other\n");
    project.json("recover --session claude/s").verdict("unrecorded").has("/plan", json!(null));
}

#[test]
fn with_a_task_what_came_after_the_checkpoint_fills_the_brief() {
    let project = Sandbox::checkpointed();
    let session = project.session("claude", "s");
    session.appends([session.prompt(EARLY, "Long before")]).says(&["ok\nbut keep the cap"]);
    session.calls("Bash", &json!({"command": "cargo test"}), "Exit code 101\n");

    let told = session.compact();

    assert_holds(
        &told,
        &[
            "READY. The next action may start. A test command failed",
            NEXT,
            "> but keep the cap",
            "exit code 101",
        ],
    );
    assert!(!told.contains("Long before"), "{told}");
    let recovery = project.json("recover --session claude/s").verdict("ready");
    recovery.finds(&["unrecorded-turns"]).has("/session/messages/0/ref", "claude/s/2");
}

#[test]
fn another_host_goes_on_with_the_task_of_the_session_that_it_names() {
    let project = Sandbox::new();
    for id in ["first", "second"] {
        project.session("claude", id).says(&["Start"]);
        let own = project.with_env("CLAUDE_CODE_SESSION_ID", id);
        own.ok(format!("checkpoint {id} --objective Work --next Go"));
    }
    let codex = project.with_env("CODEX_THREAD_ID", "thread");

    codex.json("recover --session claude/fir").verdict("ready").has("/task/name", "first");
    for bad in ["claude/third", "claude", "vim/first", "@last"] {
        codex.refuses(["recover", "--session", bad], 2, "unknown-session");
    }
}

#[test]
fn an_empty_verdict_lists_the_projects_sessions_and_chooses_none() {
    let project = Sandbox::new();
    project.session("codex", "own").says(&["Add retries"]);
    project.beside("other").session("claude", "foreign").says(&["Something else"]);

    let recovery = project.recover().verdict("empty");

    assert_eq!(recovery.each("sessions", "ref"), ["codex/own"]);
    project.run("recover").says("\"Add retries\"").says("recover --session REF");
}

#[test]
fn a_cut_log_gives_what_can_be_read() {
    let project = Sandbox::new();
    let session = project.session("codex", "s");
    session.says(&[RULE]).appends([json!({"type": "new-kind"}), json!([1])]).says(&["half"]);
    let whole = project.read(session.log());
    project.write(session.log(), &whole[..whole.len() - 20]);

    assert_holds(&session.compact(), &[RULE]);
}

#[test]
fn the_hosts_own_counts_bring_the_reminder_with_no_status_line() {
    for host in ["claude", "codex"] {
        let project = Sandbox::checkpointed();
        project.append(SOURCE, "jitter=on\n");
        let session = project.session(host, "s");
        let at = |tokens: u32| {
            let info = json!({"last_token_usage": {"total_tokens": tokens}, "model_context_window": 1_000});
            session.appends([match host {
                "claude" => {
                    json!({"type": "assistant", "message": {"usage": {"input_tokens": tokens}}})
                }
                _ => json!({"type": "event_msg", "payload": {"type": "token_count", "info": info}}),
            }]);
            let window = json!({"context_window_size": 1_000});
            session.send(
                "PostToolUse",
                if host == "claude" { json!({"context_window": window}) } else { json!({}) },
            )
        };

        assert_eq!(at(799), "");
        assert_holds(&at(800), &["nearly full"]);
        assert_eq!(at(900), "");
    }
}
