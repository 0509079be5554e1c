//! The sessions of a worktree that has been removed.

use serde_json::json;

use super::logs::Agent::{Claude, Codex};
use super::logs::{codex_line, jsonl, with};
use crate::sandbox::Sandbox;

#[test]
fn a_worktree_that_was_seen_keeps_its_sessions() {
    let project = Sandbox::lean();
    project.git("worktree add -q --detach ../csv");
    project.beside("csv").session_log(Claude, "s", &Claude.turns(&["Use semicolons"]));
    project.ok("search");

    project.git("worktree remove --force ../csv");

    assert_eq!(project.found("search --query semicolons"), ["claude/s/1"]);
}

#[test]
fn a_folder_that_was_never_seen_is_known_by_its_commit_or_branch() {
    let project = Sandbox::lean();
    project.git("branch csv");
    let gone = project.scratch().join("gone");
    for (id, commit) in [("own-commit", project.head()), ("other-commit", "1".repeat(40))] {
        let header =
            json!({"id": id, "cwd": gone, "git": {"commit_hash": commit, "branch": "csv"}});
        let lines = [codex_line(0, "session_meta", &header), Codex.prompt(2, id)];
        project.write(project.log_path(Codex, id), jsonl(&lines));
    }
    for (id, branch) in [("own-branch", "csv"), ("other-branch", "pdf"), ("any-branch", "main")] {
        let line = with(with(Claude.prompt(1, id), "cwd", json!(gone)), "gitBranch", branch);
        project.write(project.log_path(Claude, id), jsonl(&[line]));
    }

    assert_eq!(project.found("search agent"), ["codex/own-commit/1", "claude/own-branch/1"]);
    project.ok("search --query other").says("No record matches").says("--all-projects");
}
