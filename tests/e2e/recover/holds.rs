//! What holds the next action: approvals, blockers and the checks that it needs.

use serde_json::json;

use crate::sandbox::{CHECKS, NEXT, PLAN, SOURCE, Sandbox};

const SCOPE: &str = "Remove the legacy endpoint";
const RECEIPT: &str = "\n## Approval\n\n- Decision: approved\n- Source: review, 2 January\n";

fn with_a_pending_approval() -> Sandbox {
    let project = Sandbox::checkpointed();
    project.ok(["checkpoint", "--ask", SCOPE]);
    project
}

#[test]
fn a_pending_approval_holds_every_later_action_that_does_not_mention_it() {
    let project = with_a_pending_approval();
    project.ok("checkpoint --phase verify --next 'Write the report'").says("A1");

    let recovery = project.recover().verdict("blocked").finds(&["approval-open"]);

    let recovery = recovery.has("/next/held_by", json!(["A1"])).has("/approvals/0/scope", SCOPE);
    let recovery = recovery.has("/approvals/0/status", "pending");
    project.repair(&recovery, "approval-open");
    project.recover().verdict("ready").finds(&[]);
}

#[test]
fn independence_belongs_to_one_next_action() {
    let project = with_a_pending_approval();

    project.ok("checkpoint --next 'Write the docs' --independent-of A1");
    project.recover().verdict("ready").finds(&["approval-open"]).has("/next/held_by", json!([]));
    project.json("checkpoint --decision 'Docs go in one page'").has("/verdict", "ready");

    project.json("checkpoint --next 'Delete the endpoint'").has("/verdict", "blocked");
}

#[test]
fn a_granted_approval_stands_with_its_source_and_is_not_asked_again() {
    let project = with_a_pending_approval();
    project.ok("approve --id A1 --source 'chat, 2 January'");
    project.append(SOURCE, "legacy=off\n").commit("Turn it off");
    project.json("checkpoint --next 'Go on'").has("/added", json!([]));

    let recovery = project.recover().verdict("ready").finds(&[]);

    recovery.has("/approvals/0/status", "granted").has("/approvals/0/source", "chat, 2 January");
}

#[test]
fn a_commit_or_a_note_that_says_approved_grants_nothing() {
    let project = with_a_pending_approval();
    project.append(CHECKS, "\nA1 approved by the user.\n").commit("A1 approved, granted, LGTM");

    project.recover().verdict("blocked").has("/approvals/0/status", "pending");
}

#[test]
fn a_denial_holds_the_action_until_another_is_chosen() {
    let project = with_a_pending_approval();
    project.ok("approve --id A1 --deny --source chat");

    let recovery = project.recover().verdict("blocked").has("/approvals/0/status", "denied");

    project.repair(&recovery, "approval-open");
    project.recover().verdict("ready").has("/approvals/0/status", "withdrawn");
    project.ok("recover").says(SCOPE).says("not authorized");
}

#[test]
fn an_approval_is_outdated_when_what_it_covers_changes() {
    for (covers, edited) in [(SOURCE, SOURCE), ("src", "src/new.sh")] {
        let project = Sandbox::checkpointed();
        project.ok(["approve", "--scope", SCOPE, "--source", "chat", "--covers", covers]);
        project.write("other.sh", "x\n").commit("Something else");
        project.recover().verdict("ready").has("/approvals/0/covers", json!([covers]));

        project.write(edited, "max_retries=9\n").ok("checkpoint");

        let recovery = project.recover().verdict("blocked").has("/approvals/0/status", "outdated");
        project.repair(&recovery, "approval-open");
        project.recover().verdict("ready").has("/approvals/0/covers", json!([covers]));
    }
}

#[test]
fn an_approval_that_covers_the_contract_outlives_additions_and_our_own_writes() {
    let project = Sandbox::checkpointed();
    project.ok(format!("approve --scope Build --source chat --covers {PLAN} --covers {CHECKS}"));
    project.append(PLAN, "- Downloads.\n").ok("checkpoint --next 'Go on'");
    project.recover().verdict("ready");

    project.replace(PLAN, "at most twice", "for ever");
    project.recover().verdict("blocked").has("/approvals/0/status", "outdated");
}

#[test]
fn the_contracts_receipt_covers_it_and_no_checkpoint_approves_a_change() {
    let project = Sandbox::lean();
    project.append(PLAN, RECEIPT).ok(["checkpoint", "--next", NEXT]);
    project.recover().verdict("ready").has("/approvals/0/status", "granted");

    project.replace(PLAN, "at most twice", "for ever").ok("checkpoint");

    let recovery = project.recover().verdict("blocked").has("/approvals/0/status", "outdated");
    project.repair(&recovery, "approval-open");
    project.recover().verdict("ready").finds(&[]);
}

#[test]
fn a_receipt_that_is_not_filled_in_is_pending() {
    let project = Sandbox::lean();
    project.append(PLAN, &RECEIPT.replace("approved", "pending"));
    project.ok(["checkpoint", "--next", NEXT]);

    project.recover().verdict("blocked").has("/approvals/0/status", "pending");
}

#[test]
fn removing_a_pending_receipt_answers_nothing() {
    let project = Sandbox::lean();
    let pending = RECEIPT.replace("approved", "pending");
    project.append(PLAN, &pending).ok(["checkpoint", "--next", NEXT]);

    project.replace(PLAN, &pending, "").ok("checkpoint").says("wait for the contract's approval");

    let recovery = project.recover().verdict("blocked").has("/approvals/0/status", "pending");
    project.refuses("checkpoint --done --because Over", 4, "still-open").says("receipt (pending)");
    project.repair(&recovery.says("section was removed"), "approval-open").never_says("again");
    project.recover().verdict("ready").has("/approvals/0/status", "granted");
}

#[test]
fn a_pending_receipt_is_answered_in_its_file_and_may_then_go() {
    let project = Sandbox::lean();
    project.append(PLAN, &RECEIPT.replace("approved", "pending"));
    project.ok(["checkpoint", "--next", NEXT]);

    project.replace(PLAN, "pending", "approved").json("checkpoint").has("/verdict", "ready");

    project.replace(PLAN, RECEIPT, "").recover().verdict("ready").has("/approvals", json!([]));
}

#[test]
fn removing_an_outdated_receipt_approves_no_change() {
    let project = Sandbox::lean();
    project.append(PLAN, RECEIPT).ok(["checkpoint", "--next", NEXT]);

    project.replace(PLAN, "at most twice", "for ever").replace(PLAN, RECEIPT, "").ok("checkpoint");

    project.recover().verdict("blocked").has("/approvals/0/status", "outdated");
}

#[test]
fn a_blocker_holds_until_it_is_dropped() {
    let project = Sandbox::checkpointed();
    project.ok("checkpoint --blocker 'Staging is down' --until 'it answers again'");

    let recovery = project.recover().verdict("blocked").finds(&["blocker-open"]);

    let blocker = json!({"id": "B1", "text": "Staging is down", "until": "it answers again"});
    project.repair(&recovery.has("/blockers/0", blocker), "blocker-open");
    project.recover().verdict("ready").has("/blockers", json!([]));
}

#[test]
fn only_a_question_of_the_kind_that_blocks_is_a_blocker() {
    let project = Sandbox::checkpointed();
    project.append(
        PLAN,
        "\n## Assumptions\n\n| # | Kind | Question | Until answered |\n| - | - | - | - |\n\
         | 1 | open | Log level? | Info |\n| 2 | blocks | Which errors retry? | Wait |\n",
    );

    let recovery = project.recover().verdict("blocked");

    assert_eq!(recovery.each("blockers", "text"), ["Which errors retry?"]);
    project.repair(&recovery, "blocker-open");
    project.recover().verdict("ready");
}

#[test]
fn an_open_check_is_a_finding_only_when_the_next_action_waits_for_it() {
    for flag in ["--needs", "--after"] {
        let project = Sandbox::checkpointed();
        project.ok(["checkpoint", "--next", "Merge", flag, "C1,C2"]).says("--check C1,C2");

        let recovery = project.recover().verdict("stale").finds(&["check-open", "check-open"]);

        recovery.has("/next/held_by", json!(["C1", "C2"]));
        project.json("checkpoint --next 'Something else'").has("/verdict", "ready");
    }
}

#[test]
fn blocked_outranks_stale() {
    let project = with_a_pending_approval();
    project.replace(PLAN, "at most twice", "for ever");

    let recovery = project.recover().verdict("blocked");

    assert_eq!(recovery.codes(), ["approval-open", "contract-changed"]);
}

#[test]
fn one_repair_goes_past_all_of_the_contracts_questions() {
    let project = Sandbox::checkpointed();
    let table = "| # | Kind | Question | Until answered |\n| - | - | - | - |\n\
                 | 1 | blocks | Which region? | Wait |\n| 2 | blocks | Which queue? | Wait |\n";
    project.append(crate::sandbox::PLAN, &format!("\n## Assumptions\n\n{table}"));

    project.repair(&project.recover().verdict("blocked"), "blocker-open");

    project.recover().verdict("ready");
}

#[test]
fn an_action_stated_again_says_which_checks_it_no_longer_waits_for() {
    let project = Sandbox::lean();
    project.ok("checkpoint --next Merge --needs C1,C3");

    project.ok("checkpoint --next Merge --needs C1").says("no longer waits for C3:");
}

#[test]
fn a_contracts_question_is_settled_in_its_file_and_not_dropped() {
    let project = Sandbox::checkpointed();
    let table =
        "\n## Unresolved\n\n| Kind | Question |\n| --- | --- |\n| blocks | Which queue? |\n";
    project.append(crate::sandbox::PLAN, table);

    project.refuses("checkpoint --drop Q1 --because Answered", 2, "unknown-id").says("plan.md:");
}
