//! A result lasts exactly as long as the content and the wording that it was earned on.

use serde_json::json;

use crate::sandbox::{CANCELLATION, CHECKS, PLAN, SOURCE, STATE, Sandbox};

const PASSED: [&str; 3] = ["passed"; 3];
const STALE: [&str; 3] = ["stale"; 3];

/// Every check is passed, on work that is not yet committed.
#[track_caller]
fn assert_nothing_to_do(project: &Sandbox) {
    let before = project.snapshot();
    project.json("prove").exits(0).stands(&PASSED).ran(0).has("/changed", false);
    before.assert_unchanged();
}

#[test]
fn results_are_recorded_before_a_first_checkpoint() {
    let project = Sandbox::lean();
    project.json("prove").exits(3).stands(&["passed", "passed", "failed"]).ran(3);
    project.recover().stands(&["passed", "passed", "failed"]).has("/checks/0/evidence/kind", "run");
    assert_eq!(project.git("status --porcelain"), format!(" M {CHECKS}"));
}

#[test]
fn only_what_is_not_passed_runs_again() {
    let project = Sandbox::modular();
    project.json("prove").ran(3);
    project.json("prove").has("/ran", json!(["grep -q '^on_cancel=stop' src/retry.sh"]));
}

#[test]
fn a_commit_an_amend_and_a_rebase_keep_a_result() {
    let project = Sandbox::proven();
    assert_nothing_to_do(project.commit("Stop on cancel"));
    project.git("commit --quiet --amend --message Reworded");
    assert_nothing_to_do(&project);
    let before = project.head();
    project.git("switch --quiet --create base HEAD~");
    project.commit("Change nothing").git("rebase --quiet base main");
    assert_ne!(project.head(), before);
    assert_nothing_to_do(&project);
}

#[test]
fn planning_files_are_not_code() {
    let project = Sandbox::proven();
    project.append(PLAN, "\nA thought.\n").append(STATE, "\nAnother.\n");
    assert_nothing_to_do(project.write("web/.specs/notes.md", "More.\n"));
}

#[test]
fn a_fresh_clone_agrees_whatever_its_line_endings() {
    let project = Sandbox::proven();
    project.commit("Stop on cancel");
    for (name, flags) in [("shallow", "--depth 1"), ("crlf", "--config core.autocrlf=true")] {
        let clone = project.clone_to(name, flags);
        assert_eq!(clone.read(SOURCE).contains('\r'), name == "crlf");
        assert_nothing_to_do(&clone);
    }
}

#[test]
fn any_change_to_code_is_named_and_undoing_it_needs_no_run() {
    let project = Sandbox::proven();
    project.commit("Stop on cancel");
    project.git("config status.showUntrackedFiles no");
    for (change, paths) in [
        ("echo x >> src/retry.sh", json!([SOURCE])),
        ("mkdir -p new/deep && echo x > new/deep/file", json!(["new/deep/file"])),
        ("rm AGENTS.md", json!(["AGENTS.md"])),
        ("chmod +x src/retry.sh", json!([SOURCE])),
        ("ln -s src link", json!(["link"])),
        ("git mv AGENTS.md B.md", json!(["AGENTS.md", "B.md"])),
        (
            "git update-index --assume-unchanged AGENTS.md && echo x >> AGENTS.md",
            json!(["AGENTS.md"]),
        ),
    ] {
        project.sh(change).exits(0);
        project.recover().stands(&STALE).has("/checks/0/evidence/changed", paths);
        project.sh("git ls-files | git update-index --no-assume-unchanged --stdin").exits(0);
        project.sh("git reset -q --hard && git clean -qfd").exits(0);
        assert_nothing_to_do(&project);
    }
}

#[test]
fn an_earlier_pass_outlives_a_failure_on_other_content() {
    let project = Sandbox::proven();
    project.replace(SOURCE, "max_retries=2", "max_retries=9");
    project.json("prove").exits(3).stands(&["failed", "passed", "passed"]);
    assert_nothing_to_do(project.replace(SOURCE, "max_retries=9", "max_retries=2"));
}

#[test]
fn rewording_a_claim_or_its_proof_makes_that_check_stale() {
    let project = Sandbox::proven();
    project.replace(CHECKS, "after the second", "after the third");
    project.replace(CHECKS, "^backoff=exponential", "^backoff");
    project.recover().stands(&["stale", "stale", "passed"]).explains("check-stale", "wording");
    project.json("prove").exits(0).ran(2);
}

#[test]
fn a_tick_a_typed_pass_and_a_commit_message_are_no_evidence() {
    let project = Sandbox::checkpointed();
    project.replace(CHECKS, "(AC 1)", "(AC 1) ✅ verified");
    project.replace(CHECKS, "C1, C2, C3 open", "C2 passed; C1, C3 open");
    project.commit("C3 passed, verified");
    project.recover().stands(&["unsupported", "unsupported", "open"]);
}

#[test]
fn a_new_failure_of_a_command_outweighs_every_pass_that_rests_on_it() {
    let project = Sandbox::with_proofs(&["test ! -e ../broken", "test ! -e ../broken", "true"]);
    project.json("prove --check C1").stands(&["passed", "open", "open"]);
    project.write("../broken", "");
    project.json("prove").exits(3).stands(&["failed", "failed", "passed"]);
}

#[test]
fn nothing_is_passed_outside_git() {
    let project = Sandbox::without_git();
    project.add_code().add_lean("retry");
    project.json("prove").exits(3).stands(&["unsupported", "unsupported", "failed"]);
}

#[test]
fn proofs_run_in_the_project_and_private_ones_at_the_root() {
    let project = Sandbox::new();
    let web = project.inside("web");
    web.add_code().add_lean("retry").append(SOURCE, CANCELLATION);
    web.inside("src").json("prove retry").exits(0).stands(&PASSED);
    web.ok("checkpoint own --objective Tidy --next Go --check 'At the root' --proof 'test -d web'");
    web.json("prove own").exits(0).stands(&["passed"]);
}
