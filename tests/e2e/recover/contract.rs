//! What happened to the contract and the project's decisions since the checkpoint.

use serde_json::json;

use crate::sandbox::{
    CHECKS, FEATURE, MODULAR_CHECKS, MODULAR_TASK, NEXT, PLAN, STATE, Sandbox, texts,
};

const OBJECTIVE: &str = "Failed uploads retry without flooding the server.";

#[test]
fn a_lean_contract_is_cited_by_place() {
    let recovery = Sandbox::checkpointed()
        .recover()
        .has("/schema", 1)
        .has("/task/route", "lean")
        .has("/task/handoff", CHECKS)
        .has("/objective", json!({"text": OBJECTIVE, "source": format!("{PLAN}:5")}))
        .has("/checks/1/claim", "The wait grows exponentially")
        .has("/checks/1/criteria", json!(["AC 2"]))
        .has("/reload", json!(["AGENTS.md", PLAN, CHECKS]));

    assert_eq!(recovery.each("checks", "status"), ["open"; 3]);
    assert_eq!(recovery.each("binding", "title"), ["Out of scope", "AD-004"]);
}

#[test]
fn a_modular_contract_is_its_task_and_its_checklist() {
    let project = Sandbox::modular();
    project.ok(["checkpoint", "--next", NEXT]);

    let recovery = project.recover().verdict("ready").has("/task/route", "modular");

    let recovery = recovery.has("/objective/source", format!("{MODULAR_TASK}:5"));
    assert_eq!(recovery.each("checks", "id"), ["C1", "C2", "C3"]);
    assert!(project.block(MODULAR_CHECKS).contains(NEXT));

    project.remove(MODULAR_TASK);
    project.recover().verdict("blocked").explains("contract-missing", MODULAR_TASK);
}

#[test]
fn a_term_that_is_reworded_or_removed_is_named_until_a_checkpoint_accepts_it() {
    for (file, old, new, named) in [
        (PLAN, "without flooding", "by flooding", "objective was reworded"),
        (PLAN, "at most twice", "at most ten times", "AC 1 was reworded"),
        (PLAN, "3. A cancelled upload is not retried.\n", "", "AC 3 was removed"),
        (PLAN, "a partial upload", "anything", "Out of scope entry was reworded"),
        (CHECKS, "grows exponentially", "grows", "C2 was reworded"),
        (CHECKS, "grep -q '^on_cancel=stop' src/retry.sh", "true", "C3 was reworded"),
    ] {
        let project = Sandbox::checkpointed();
        project.replace(file, old, new);

        let recovery = project.recover().verdict("stale").finds(&["contract-changed"]);

        let recovery = recovery.explains("contract-changed", named);
        project.repair(&recovery, "contract-changed").says("contract-changed");
        project.recover().verdict("ready").finds(&[]);
    }
}

#[test]
fn a_changed_term_comes_with_its_diff_in_any_clone_that_has_the_old_text() {
    let project = Sandbox::checkpointed();
    project.commit("Checkpoint");
    for checkout in [project.clone_to("laptop", ""), project] {
        checkout.replace(PLAN, "at most twice", "at most thrice");
        checkout.run("recover").exits(3).says("at most [-twice.-]{+thrice.+}");
    }
}

#[test]
fn extending_rewrapping_and_ticking_change_no_term() {
    let project = Sandbox::checkpointed();
    project.replace(PLAN, "not retried.\n", "not retried.\n4. Retries are logged.\n");
    project.replace(PLAN, "retry without", "retry\nwithout").append(PLAN, "- Downloads.\n");
    project.replace(CHECKS, "### S2", "**C4** - Retries are logged\nProof: `true`\n\n### S2");
    project.replace(CHECKS, "second (AC 1)", "second (AC 1) ✅");

    project.recover().verdict("ready").finds(&["check-unsupported"]);
}

#[test]
fn a_ticked_check_with_no_proof_is_unsupported_and_holds_what_needs_it() {
    let project = Sandbox::lean();
    project.replace(CHECKS, "**C1** -", "- [x] **C1** -");
    project.ok("checkpoint --next Merge --needs C1");

    let recovery = project.recover().verdict("stale").finds(&["check-unsupported"]);

    assert_eq!(recovery.status("C1"), "unsupported");
}

#[test]
fn a_missing_contract_file_blocks_until_it_is_back() {
    for commit_the_removal in [false, true] {
        let project = Sandbox::checkpointed();
        let commit = project.head();
        project.remove(PLAN);
        if commit_the_removal {
            project.commit("Tidy up");
        }

        let recovery = project.recover().verdict("blocked").explains("contract-missing", PLAN);

        let recovery = recovery.explains("contract-missing", &commit[..7]);
        project.repair(&recovery, "contract-missing");
        project.recover().verdict("ready");
    }
}

#[test]
fn a_checkpoint_does_not_make_a_missing_contract_go_away() {
    let project = Sandbox::checkpointed();
    project.replace(CHECKS, &format!("Plan: `{PLAN}`\n"), "\n## Intent\n\nRetry uploads.\n");
    project.ok("checkpoint");
    project.remove(PLAN).run("checkpoint --next 'Go on'");

    project.recover().verdict("blocked").explains("contract-missing", PLAN);
    project.ok("checkpoint").says("--objective");
    project.json("checkpoint --objective 'Retry uploads.'").has("/verdict", "ready");
}

#[test]
fn a_clone_knows_that_the_active_feature_vanished_unproven() {
    let project = Sandbox::checkpointed();
    project.ok(["checkpoint", "project", "--active", FEATURE]);
    project.commit("Checkpoint").remove(".specs/features").commit("Tidy up");

    let clone = project.clone_to("laptop", "");

    clone.recover().verdict("blocked").explains("contract-missing", CHECKS);
}

#[test]
fn a_feature_that_vanished_unproven_blocks_and_keeps_what_binds() {
    let project = Sandbox::checkpointed();
    project.ok("checkpoint --limit 'No push'");
    project.commit("Checkpoint").remove(".specs/features").commit("Tidy up");

    let recovery = project.recover().verdict("blocked").has("/limits/0/text", "No push");

    let findings = recovery.json()["findings"].as_array().unwrap();
    for missing in findings.iter().filter(|finding| finding["code"] == "contract-missing") {
        project.sh(missing["repair"].as_str().unwrap()).exits(0);
    }
    project.recover().verdict("ready");
}

#[test]
fn a_task_with_no_objective_blocks_until_one_is_given() {
    let project = Sandbox::new();
    project.write(".checks/bare.md", "**C1** - It works\nProof: `true`\n");
    project.ok(["checkpoint", "--next", NEXT]);

    let recovery = project.recover().verdict("blocked").explains("contract-missing", "objective");

    project.repair(&recovery, "contract-missing");
    project.recover().verdict("ready").has("/objective/text", "objective");
}

#[test]
fn a_checklist_in_no_known_form_says_which_forms_are_read() {
    let project = Sandbox::lean();
    project.write(CHECKS, "# Checks\n\nMake sure that retries work, somehow.\n");
    project.ok(["checkpoint", "--next", NEXT]);

    let recovery = project.recover().verdict("ready").has("/checks", json!([]));

    recovery.explains("checks-unreadable", "**C1** - claim");
    project.refuses("checkpoint --done", 4, "unfinished");
}

#[test]
fn a_check_id_used_twice_is_reported_and_hides_no_other_check() {
    let project = Sandbox::lean();
    project.replace(CHECKS, "**C2**", "**C1**").ok(["checkpoint", "--next", NEXT]);

    let recovery = project.recover().explains("contract-problem", "C1");

    assert_eq!(recovery.each("checks", "id"), ["C1", "C3"]);
}

#[test]
fn a_cited_decision_is_followed_into_the_state_file() {
    let project = Sandbox::checkpointed();
    project.ok("checkpoint --constraint 'Keep the backoff (AD-004)'");

    let recovery = project.recover().finds(&[]).has("/constraints/0/source", format!("{STATE}:8"));

    assert!(texts(recovery.at("/reload")).contains(&STATE));
    project.ok("recover").says("Back off exponentially");
}

#[test]
fn a_cited_decision_that_is_superseded_or_gone_is_stale_until_the_item_is_replaced() {
    for (old, new) in [("| active |", "| superseded by AD-005 |"), ("| AD-004 |", "| AD-009 |")] {
        let project = Sandbox::checkpointed();
        project.ok("checkpoint --decision 'Back off as AD-004 says'");
        project.replace(STATE, old, new);

        let recovery = project.recover().verdict("stale").explains("decision-superseded", "AD-004");

        project.json("checkpoint").has("/verdict", "stale");
        project.repair(&recovery, "decision-superseded");
        project.recover().verdict("ready").finds(&[]);
    }
}

#[test]
fn a_decision_that_is_only_partly_superseded_still_holds() {
    let project = Sandbox::checkpointed();
    project.ok("checkpoint --decision 'Back off as AD-004 says'");
    project.replace(STATE, "| active |", "| partially superseded by AD-005 |");

    project.ok("recover").says("partly superseded");
}

#[test]
fn a_decision_that_the_plan_cites_is_watched_too() {
    let project = Sandbox::lean();
    project.replace(PLAN, "the one before.", "the one before (AD-004).");
    project.ok(["checkpoint", FEATURE, "--next", NEXT]);
    project.replace(STATE, "| active |", "| superseded by AD-005 |");

    project.repair(&project.recover().verdict("stale"), "decision-superseded");
    project.recover().verdict("ready");
}
