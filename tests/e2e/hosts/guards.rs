//! Guards: the calls that a hook denies, and for whom.

mod binding;
mod grants;

use serde_json::{Value, json};

use super::{HOSTS, Session, assert_holds};
use crate::sandbox::{CHECKS, Output, Sandbox};

const NO_PUSH: &str = "--limit 'No push' --guard 'git push'";

impl Session<'_> {
    fn before_tool(&self, tool: &str, input: &Value, more: Value) -> String {
        let name = match self.host {
            "cursor" => "preToolUse",
            "gemini" => "BeforeTool",
            _ => "PreToolUse",
        };
        let mut fields = more;
        (fields["tool_name"], fields["tool_input"]) = (tool.into(), input.clone());
        self.event(name, fields)
    }

    pub(super) fn before_running(&self, command: &str) -> String {
        let tool = match self.host {
            "cursor" => "Shell",
            "gemini" => "run_shell_command",
            _ => "Bash",
        };
        self.before_tool(tool, &json!({ "command": command }), json!({}))
    }

    /// Why the hook denies `event`, if it does.
    #[track_caller]
    fn asks(&self, event: &str) -> Option<String> {
        denial(self.host, &self.project.feed(["hook", self.host], event))
    }

    #[track_caller]
    pub(super) fn tries(&self, command: &str) -> Option<String> {
        self.asks(&self.before_running(command))
    }

    #[track_caller]
    pub(super) fn may_push(&self) -> bool {
        self.tries("git push").is_none()
    }
}

/// The reason in `reply`, which must be the host's silence or exactly its denial.
#[track_caller]
fn denial(host: &str, reply: &Output) -> Option<String> {
    assert!(reply.exit == 0 && reply.stderr.is_empty(), "{reply}");
    if ["", "{}"].contains(&reply.stdout.as_str()) {
        return None;
    }
    let (why, whole);
    if host == "gemini" {
        why = reply.text("/reason");
        whole = json!({ "decision": "deny", "reason": why });
    } else if host == "cursor" {
        why = reply.text("/agent_message");
        whole = json!({ "permission": "deny", "user_message": why, "agent_message": why });
    } else {
        why = reply.text("/hookSpecificOutput/permissionDecisionReason");
        whole = json!({ "hookSpecificOutput": { "hookEventName": "PreToolUse", "permissionDecision": "deny", "permissionDecisionReason": why } });
    }
    assert_eq!(*reply.json(), whole);
    Some(why.to_owned())
}

#[test]
fn no_command_of_the_table_gets_a_wrong_answer() {
    let rows = include_str!("guards/calls.txt").lines().filter_map(|line| line.split_once(' '));
    let rows: Vec<_> = rows.map(|(kind, line)| (kind, line.replace('⏎', "\n"))).collect();
    let of = |wanted| {
        rows.iter().filter(move |(kind, _)| *kind == wanted).map(|(_, line)| line.as_str())
    };
    let project = Sandbox::new();
    for file in [
        "migrations/001.sql",
        "Cargo.lock",
        "backup/Cargo.lock",
        "keys/old/a.pem",
        "db/frozen/a",
        "node_modules/a/b.js",
    ] {
        project.write(file, "a\n");
    }
    project.sh("ln -s migrations link").exits(0);
    let guards = of("guard").flat_map(|pattern| ["--guard", pattern]);
    project.ok(["checkpoint", "project", "--limit", "None of these"]
        .into_iter()
        .chain(guards)
        .collect::<Vec<_>>());
    let session = project.session("claude", "s");

    let missed: Vec<_> = of("stop").filter(|line| session.tries(line).is_none()).collect();
    let stopped: Vec<_> = of("pass").filter(|line| session.tries(line).is_some()).collect();

    assert!(of("stop").count() >= 100 && of("pass").count() >= 100);
    assert!(missed.is_empty() && stopped.is_empty(), "missed {missed:#?}, stopped {stopped:#?}");
}

#[test]
fn each_host_is_denied_in_its_own_form_and_with_no_git() {
    let project = Sandbox::checkpointed();
    project.ok("checkpoint --limit 'Never push this' --guard 'git push'");
    let project = project.with_git_as("touch \"$HOME/ran\"");

    for host in HOSTS {
        let session = project.session(host, "s");
        let why = session.tries("git push origin").unwrap();

        assert_holds(&why, &["Never push this", "git push origin", "ask the user"]);
        assert!(!why.contains("--drop") && !why.contains("approve"), "{why}");
        assert_eq!(session.tries("git status"), None);
    }
    assert!(!project.home().join("ran").exists());
}

#[test]
fn each_hosts_edit_tools_are_guarded() {
    let project = Sandbox::checkpointed();
    project.ok("checkpoint --constraint Frozen --guard 'edit:migrations/**'");
    let moving_to = |path: &str| {
        format!("*** Begin Patch\n*** Update File: a\n*** Move to: {path}\n*** End Patch")
    };

    for (folder, is_stopped) in [("migrations", true), ("src", false)] {
        let (path, whole) = (format!("{folder}/1.sql"), project.path(folder).join("1.sql"));
        for (host, tool, input) in [
            ("claude", "Edit", json!({ "file_path": whole })),
            ("claude", "Write", json!({ "file_path": whole, "content": "migrations/1.sql" })),
            ("claude", "NotebookEdit", json!({ "notebook_path": whole })),
            ("codex", "apply_patch", json!({ "command": moving_to(&path) })),
            ("gemini", "replace", json!({ "file_path": path })),
            ("gemini", "write_file", json!({ "file_path": whole })),
            ("gemini", "run_shell_command", json!({ "command": "rm 1.sql", "dir_path": folder })),
            ("cursor", "Delete", json!({ "path": whole })),
        ] {
            let session = project.session(host, "s");
            let why = session.asks(&session.before_tool(tool, &input, json!({})));
            assert_eq!(why.is_some(), is_stopped, "{tool} {input}");
        }
        let claude = project.session("claude", "s");
        assert_eq!(
            claude.asks(&claude.before_tool("Read", &json!({ "file_path": whole }), json!({}))),
            None
        );
    }
}

#[test]
fn a_guard_belongs_to_one_item_and_is_listed_on_it() {
    let project = Sandbox::checkpointed();
    project.ok("checkpoint --blocker 'CI is down' --until 'it is up' --guard 'gh pr merge'");
    project.ok("checkpoint --ask Publish --decision 'Use npm' --guard 'npm publish' --guard 'b1=make ship'");
    project.feed("checkpoint --input -", "asks: Publish\nguards: [npm publish, 'yarn *']").exits(0);

    let recovery = project.recover().has("/blockers/0/guards", json!(["gh pr merge", "make ship"]));
    recovery.has("/approvals/0/guards", json!(["npm publish", "yarn *"]));
    project.run("recover").says("`gh pr merge`, `make ship`");
    project.json("checkpoint --guard 'A1=npm publish'").has("/changed", false);

    for (flags, code) in [
        ("--guard 'git push'", "bad-guard"),
        ("--limit A --limit B --guard 'git push'", "bad-guard"),
        ("--guard 'D1=git push'", "bad-guard"),
        ("--guard 'L9=git push'", "unknown-id"),
        ("--limit A --guard ''", "empty-text"),
        ("--limit A --guard '*'", "bad-guard"),
        ("--limit A --guard 'git push && make'", "bad-guard"),
        ("--limit A --guard 'git \"push'", "bad-guard"),
        ("--limit A --guard=--force", "bad-guard"),
        ("--limit A --guard 'write:a'", "bad-guard"),
        ("--limit A --guard 'edit:'", "bad-guard"),
        ("--limit A --guard 'edit:/etc/*'", "bad-guard"),
        ("--limit A --guard 'edit:../a'", "bad-guard"),
        ("--limit A --guard 'edit:a/[b'", "bad-guard"),
    ] {
        project.refuses(format!("checkpoint {flags}"), 2, code);
    }
}

#[test]
fn a_guard_outlives_its_block_and_ends_with_its_item() {
    let project = Sandbox::checkpointed();
    project.commit("Checkpoint");
    let id =
        project.json("checkpoint --limit Quiet --guard 'git push'").text("/added/0").to_owned();
    let session = project.session("codex", "s");

    for loss in [
        "sed -i.old 's/ \\*\\*Guard.*//' .specs/features/*/checks.md",
        "git reset -q --hard",
        "git clean -qxdf",
        "git switch -qc other",
    ] {
        project.sh(loss).exits(0);
        assert!(!session.may_push(), "{loss}");
    }
    project.ok(format!("checkpoint --drop {id} --because 'The user lifted it'"));
    assert!(session.may_push());
}

#[test]
fn a_guard_that_is_typed_or_pulled_counts_at_once() {
    let project = Sandbox::checkpointed();
    project.ok("checkpoint --limit Quiet");
    project.commit("Checkpoint");
    project.git("clone -q . ../clone");
    let clone = project.beside("clone");
    let (here, there) = (project.session("claude", "s"), clone.session("claude", "t"));
    assert!(here.may_push() && there.may_push());

    project.replace(CHECKS, "Quiet", "Quiet **Guard:** `git push`");
    assert!(!here.may_push());
    project.recover().verdict("ready");

    project.ok("checkpoint");
    project.commit("Guard");
    clone.git("pull -q");
    assert!(!there.may_push());
    assert!(!clone.exists(".wtk-handoff"));
}

#[test]
fn the_log_has_each_denial_and_no_credential() {
    let project = Sandbox::checkpointed();
    project.ok("checkpoint --limit Quiet --guard 'git push'");
    let session = project.session("claude", "s");
    let token = ["ghp_", "Zx81kQp2Lm93Vb7Tn4Yc6Rd0Wf5Hs2Ja8Ue1"].concat();

    session.tries("git push origin");
    session.tries(&format!("git push https://{token}@example.com/app"));

    let log = project.json("log").never_says(&token);
    assert_eq!(log.each("denials", "guard"), ["git push", "git push"]);
    project.ok("log").says("git push origin");
}

#[test]
fn a_fault_of_ours_stops_nothing_and_is_told_once() {
    let project = Sandbox::checkpointed();
    project.ok("checkpoint --limit Quiet --guard 'git push'");
    project.write(".config/wtk-handoff.toml", "approvals = 3\n");
    let session = project.session("claude", "s");

    let first = project.feed("hook claude", session.before_running("ls")).exits(0);

    assert!(first.text("/systemMessage").contains("approvals") && !first.stdout.contains("deny"));
    assert_eq!(session.tries("ls"), None);
}

#[test]
fn doctor_misses_the_hook_of_an_older_installation_and_install_adds_it() {
    let project = Sandbox::checkpointed();
    let hook = json!([{ "hooks": [{ "type": "command", "command": "wtk-handoff hook claude" }] }]);
    project
        .write(".claude/settings.json", json!({ "hooks": { "SessionStart": hook } }).to_string());
    project.run("doctor").never_says("guard");
    project.ok("checkpoint --limit Quiet --guard 'git push'");

    assert_eq!(project.json("doctor").member("checks", "name", "guards")["status"], "problem");
    project.ok("install claude");
    assert_eq!(project.json("doctor").member("checks", "name", "guards")["status"], "ok");
}
