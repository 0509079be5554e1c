//! Requests that are wrong and commands that misbehave: a clear result, and the others unharmed.

use std::time::Duration;

use serde_json::json;

use crate::sandbox::{CHECKS, SOURCE, Sandbox, credential};

/// Starts a child that would outlive its shell, and says which process that is.
const HANGS: &str = "sleep 600 & echo $! > ../pid.new; mv ../pid.new ../pid; wait";

fn wait_until(what: &str, is_so: impl Fn() -> bool) {
    let mut tries = (0..3000).map(|_| std::thread::sleep(Duration::from_millis(20)));
    assert!(is_so() || tries.any(|()| is_so()), "never happened: {what}");
}

fn assert_child_is_gone(project: &Sandbox) {
    let state = "ps -o stat= -p $(cat ../pid) | grep -qv Z";
    wait_until("the child ends", || project.sh(state).exit != 0);
}

#[test]
fn a_wrong_request_runs_and_writes_nothing() {
    let project = Sandbox::with_checklist(
        "**C1** - Made\nProof: `touch made`\n\n**C2** - Seen\nProof: look at it",
    );
    project.refuses("prove --check C1,C9", 2, "unknown-check").says("C1, C2");
    project.refuses("prove --check ''", 2, "unknown-check");
    project.refuses("prove --slice S9", 2, "unknown-slice");
    project.refuses("prove retry-polcy", 2, "unknown-task");
    project.refuses("prove --check C2 --observed pass --note ' '", 2, "empty-text");
    let leak = format!("prove --check C2 --observed pass --note {}", credential());
    project.refuses(leak, 2, "credential").never_says(&credential());
    for flags in ["--timeout 0", "--timeout nan", "--observed pass --note x", "--note x"] {
        project.refuses(format!("prove {flags}"), 2, "usage");
    }
    Sandbox::new().refuses("prove", 5, "empty");
}

#[test]
fn a_damaged_block_is_refused_before_anything_runs() {
    let project = Sandbox::with_proofs(&["touch made"]);
    project.ok("checkpoint --next Go");
    project.replace(CHECKS, "<!-- wtk-handoff:end -->", "");
    project.refuses("prove", 2, "block-damaged");
}

#[test]
fn no_other_command_runs_a_proof() {
    let project = Sandbox::with_proofs(&["touch made"]);
    for command in ["checkpoint --next Go --needs C1", "recover", "status", "audit --release"] {
        project.run(command);
    }
    assert!(!project.exists("made"));
}

#[test]
fn an_undefined_run_name_fails_its_check_alone() {
    let project = Sandbox::with_checklist(
        "**C1** - A\nProof: run unit | cap ok\n\n**C2** - B\nProof: `true`",
    );
    project.json("prove").stands(&["failed", "passed"]).explains("check-failed", "Run unit:");
}

#[test]
fn odd_commands_each_get_their_own_result() {
    let project = Sandbox::with_proofs(&[
        "no-such-program",
        "no-such-program | cat",
        "read answer",
        r"printf '\377\376\033[2J\0'; false",
        r"printf '\377\376'",
        "if",
        "kill -9 $$",
    ]);
    let statuses = ["failed", "failed", "failed", "failed", "passed", "failed", "failed"];
    let proved = project.feed("--json prove", "yes\n").exits(3).stands(&statuses);
    proved.explains("check-failed", "program not found");
    project.run("prove").never_says("\x1b");
}

#[test]
fn a_flood_of_output_leaves_a_bounded_log() {
    let project = Sandbox::with_proofs(&["head -c 8000000 /dev/zero; echo; echo the end"]);
    let log = project.read(project.json("prove").exits(0).text("/runs/0/log"));
    assert!(log.len() < 3_000_000 && log.ends_with("the end\n"));
}

#[test]
fn a_token_that_a_test_prints_is_masked_everywhere() {
    let project = Sandbox::with_proofs(&["cat ../token; false"]);
    project.write("../token", credential());
    project.run("prove").says("[masked]").never_says(&credential());
    project.json("prove").never_says(&credential());
    project.sh(&format!("grep -rq {} .", credential())).exits(1);
}

#[test]
fn a_run_that_the_code_changed_under_never_counts() {
    let project = Sandbox::with_proofs(&["echo x >> src/retry.sh", "true"]);
    let proved = project.json("prove").exits(3).stands(&["stale", "passed"]);
    proved
        .has("/checks/0/evidence/changed", json!([SOURCE]))
        .explains("check-stale", "while it ran");
    project.git(["checkout", SOURCE]);
    project.recover().stands(&["stale", "stale"]);
}

#[test]
fn the_proofs_of_one_check_must_see_the_same_code() {
    let project = Sandbox::with_checklist(
        "**C1** - A\nProof: `test ! -e new`\n\n**C2** - B\nProof: `touch new`\n\n\
         **C3** - Never both\nProof: `test ! -e new`\nProof: `test -e new`",
    );
    project.json("prove").stands(&["stale"; 3]);
    project.remove("new").recover().stands(&["passed", "stale", "stale"]);
}

#[test]
fn a_check_reworded_under_its_run_is_stale() {
    let reword = format!("sed s/hold[s]/fails/ {CHECKS} > ../new && cp ../new {CHECKS}");
    Sandbox::with_proofs(&[&reword]).json("prove").exits(3).stands(&["stale"]);
}

#[test]
fn no_lock_is_held_and_a_checkpoint_made_meanwhile_is_kept() {
    let project = Sandbox::with_proofs(&["wtk-handoff checkpoint --next Go --limit 'No push'"]);
    project.ok("prove");
    project.recover().stands(&["passed"]).has("/limits/0/text", "No push");
}

#[test]
fn a_command_may_clean_away_private_state() {
    let project = Sandbox::with_proofs(&["git clean -qxdf", "true"]);
    project.json("prove").exits(0).stands(&["passed"; 2]);
}

#[test]
fn a_timeout_ends_the_whole_group_and_the_rest_still_run() {
    let project = Sandbox::with_proofs(&[HANGS, "true"]);
    let proved = project.json("prove --timeout 2").exits(3).stands(&["failed", "passed"]);
    proved.explains("check-failed", "timed out");
    assert_child_is_gone(&project);
}

#[test]
fn ctrl_c_ends_the_whole_group_and_keeps_what_was_earned() {
    let project = Sandbox::with_proofs(&["true", HANGS, "touch made"]);
    let running = project.spawn("--json prove");
    wait_until("the second proof starts", || project.exists("../pid"));
    project.sh(&format!("kill -INT {}", running.child.id())).exits(0);
    running.wait().exits(130).has("/interrupted", true);
    project.recover().stands(&["passed", "open", "open"]);
    assert_child_is_gone(&project);
    assert!(!project.exists("made"));
}

#[test]
fn a_proof_does_not_outlive_a_killed_prove() {
    // With job control, the child is in a process group of its own.
    for proof in [HANGS.to_owned(), format!("bash -mc '{HANGS}'")] {
        let project = Sandbox::with_proofs(&[&proof]);
        let mut running = project.spawn("prove");
        wait_until("the proof starts", || project.exists("../pid"));
        running.child.kill().unwrap();
        assert_child_is_gone(&project);
    }
}

#[test]
fn a_proof_does_not_inherit_the_repository_of_a_git_hook() {
    let project = Sandbox::with_proofs(&[r#"test -z "$GIT_DIR$GIT_INDEX_FILE$GIT_WORK_TREE""#]);
    project.sh("GIT_DIR=.git GIT_INDEX_FILE=.git/index GIT_WORK_TREE=. wtk-handoff prove").exits(0);
}

#[test]
fn a_check_id_used_twice_passes_only_if_the_proofs_of_both_do() {
    let project = Sandbox::lean();
    project.replace(CHECKS, "**C3**", "**C1**");

    assert_eq!(project.json("prove --check C1").exits(3).status("C1"), "failed");
}

#[test]
fn a_proof_that_is_only_a_comment_passes_nothing() {
    let project = Sandbox::lean();
    project.replace(CHECKS, "grep -q '^max_retries=2' src/retry.sh", "# to be written");

    assert_eq!(project.json("prove --check C1").exits(3).status("C1"), "open");
}
