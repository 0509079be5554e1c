//! A session keeps its own task, whatever its subagents do and wherever it goes.

use serde_json::json;

use super::requests::PREAMBLE;
use super::{Session, assert_holds};
use crate::sandbox::Sandbox;

impl Session<'_> {
    /// Checkpoints `task` in the agent's shell, and gives the command.
    fn checkpoints(&self, task: &str) -> String {
        let command = format!("wtk-handoff checkpoint {task} --objective Work --next 'Do {task}'");
        let id = if self.host == "claude" { self.id } else { "" };
        self.project.with_env("CLAUDE_CODE_SESSION_ID", id).sh(&command).exits(0);
        command
    }

    fn subagent_ran(&self, event: &str, command: &str) {
        let call =
            json!({"agent_id": "a", "tool_name": "Bash", "tool_input": {"command": command}});
        assert_eq!(self.send(event, call), "");
    }

    #[track_caller]
    fn has_task(&self, task: &str) {
        let told = self.compact();
        assert!(told.contains(&format!("Do {task}")) && !told.contains("Do side"), "{told}");
    }
}

#[test]
fn the_checkpoint_of_claudes_subagent_leaves_the_parent_its_task() {
    for (event, task) in
        [("PostToolUse", "side"), ("PostToolUseFailure", "side"), ("PostToolUse", "own")]
    {
        let project = Sandbox::new();
        project.ok("checkpoint side --objective Work --next 'Do side'");
        let session = project.session("claude", "s");
        session.checkpoints("own");

        session.subagent_ran(event, &session.checkpoints(task));

        session.has_task("own");
    }
}

#[test]
fn so_do_those_of_subagents_that_run_at_once() {
    let project = Sandbox::new();
    let session = project.session("claude", "s");
    for own in ["first", "second"] {
        session.after_running(&session.checkpoints(own));

        for command in ["side-a", "side-b"].map(|task| session.checkpoints(task)) {
            session.subagent_ran("PostToolUse", &command);
        }

        session.has_task(own);
    }
}

#[test]
fn geminis_subagents_take_neither_the_brief_nor_the_link() {
    let project = Sandbox::new();
    let session = project.session("gemini", "s");
    let delegation = json!({"tool_name": "invoke_agent"});
    session.after_running(&session.checkpoints("own"));
    session.before_compaction();
    session.send("BeforeTool", delegation.clone());
    session.send("BeforeTool", delegation.clone());

    assert_eq!(session.send("AfterTool", delegation.clone()), "");
    assert_eq!(session.request(&["Look around"]), ["Look around"]);
    assert_eq!(session.after_running(&session.checkpoints("side")), "");

    assert_holds(&session.send("AfterTool", delegation), &["Do own"]);
    session.has_task("own");
}

#[test]
fn a_delegation_that_never_ends_does_not_silence_the_parent() {
    let project = Sandbox::new();
    let session = project.session("gemini", "s");
    session.checkpoints("own");
    session.before_compaction();
    session.send("BeforeTool", json!({"tool_name": "invoke_agent"}));

    assert_holds(&session.request(&[PREAMBLE, "Work"]).concat(), &["Do own"]);
}

#[test]
fn a_checkpoint_in_another_worktree_is_linked_there() {
    let project = Sandbox::new();
    let tree = project.worktree("tree");
    let command = tree.session("gemini", "other").checkpoints("own");
    tree.session("gemini", "other").checkpoints("side");
    let calls = [
        ("mcp_wtk-handoff_handoff_checkpoint", json!({"task": "own", "cwd": tree.dir()})),
        ("run_shell_command", json!({"command": format!("cd ../tree && {command}")})),
        ("run_shell_command", json!({"command": format!("{command} -C ../tree")})),
        ("run_shell_command", json!({"command": command, "dir_path": "../tree"})),
    ];
    for (id, (tool, input)) in ["a", "b", "c", "d"].into_iter().zip(calls) {
        project.session("gemini", id).after_tool(tool, &input);
        tree.session("gemini", id).has_task("own");
    }
}

#[test]
fn an_agent_that_has_left_its_project_still_gets_its_task() {
    let project = Sandbox::new();
    project.session("claude", "s").checkpoints("own");
    let nested = project.inside("vendored");
    nested.git("init --quiet");
    nested.ok("checkpoint side --objective Work --next 'Do side'");

    for place in [nested, project.worktree("tree"), project.beside("elsewhere")] {
        place.with_env("CLAUDE_PROJECT_DIR", project.dir()).session("claude", "s").has_task("own");
    }
}
