//! No yes is invented, and none outlasts its occasion.

use serde_json::json;

use crate::sandbox::{PLAN, SOURCE, Sandbox};

const ASK: &str = "checkpoint --ask 'Push the branch'";

fn granted() -> Sandbox {
    let project = Sandbox::checkpointed();
    project.ok(ASK);
    project.ok("approve --id A1 --source chat");
    project
}

#[test]
fn a_persons_step_is_a_question_and_its_placeholder_is_refused() {
    let project = Sandbox::checkpointed();
    project
        .ok(ASK)
        .says("Ask user     Do you approve this (A1): Push the branch?")
        .never_says("SAID YES");
    project
        .run("recover")
        .says("Do you approve")
        .never_says("Repair")
        .never_says("wtk-handoff approve");
    project.run("audit --release").says("Do you approve").never_says("wtk-handoff approve");

    let recovery = project.recover().has("/findings/0/actor", "person");
    let recovery = recovery.has("/findings/0/placeholders", json!(["WHERE THE USER SAID YES"]));
    project.sh(recovery.text("/findings/0/repair")).exits(2).says("ask the user first");
    project.recover().verdict("blocked");
}

#[test]
fn no_command_takes_a_placeholder() {
    let project = Sandbox::checkpointed();
    for args in [
        "checkpoint --next 'NEXT ACTION'",
        "checkpoint --done --because WHY",
        "checkpoint NAME --objective Export --next Go",
        "checkpoint csv --objective OBJECTIVE --next Go",
        "transfer take --source chat --as YOUR-NAME",
        "transfer take --source 'WHERE THE USER SAID SO' --as second",
        "continuity init GOAL",
    ] {
        project.refuses(args, 2, "placeholder");
    }
}

#[test]
fn asking_again_opens_a_new_request_once_the_work_has_moved() {
    let moves: [fn(&Sandbox); 3] = [
        |it| _ = it.append(SOURCE, "jitter=on\n").commit("Later work"),
        |it| _ = it.ok("checkpoint --next 'Push the later work'"),
        |it| _ = it.replace(PLAN, "\n## Out of", "4. It logs.\n\n## Out of"),
    ];
    for moved in moves {
        let project = granted();
        moved(&project);
        project.json(ASK).has("/added", json!(["A2"]));

        let recovery = project.recover().verdict("blocked");
        assert_eq!(
            (recovery.each("approvals", "id"), recovery.each("approvals", "status")),
            (vec!["A2"], vec!["pending"])
        );
        project.ok("restore --revision 3");
        project
            .commit("Ask again")
            .clone_to("mate", "")
            .recover()
            .has("/approvals/0/status", "pending");
    }
}

#[test]
fn asking_again_with_nothing_changed_is_the_same_item() {
    let project = granted();
    project.json(ASK).has("/changed", false);
    project.commit("Record the yes").json(ASK).has("/added", json!([])).has("/verdict", "ready");
}

#[test]
fn a_request_that_was_asked_again_still_answers_to_its_first_id() {
    let project = granted();
    for later in ["a=1\n", "b=2\n"] {
        project.append(SOURCE, later).json(ASK).has("/verdict", "blocked");
        project.json("approve --id A1 --source 'chat, again'").has("/verdict", "ready");
    }
    assert_eq!(project.recover().each("approvals", "id"), ["A3"]);
}

#[test]
fn an_action_is_held_by_its_own_request_until_that_is_granted() {
    let project = Sandbox::checkpointed();
    project
        .ok("checkpoint --next 'Drop the table now' --ask 'Drop the table'")
        .never_says("--independent-of");
    project.ok("checkpoint --independent-of A1").says("BLOCKED").says("all the same");
    project.ok("checkpoint --drop A1 --because 'not needed'");
    project.recover().verdict("blocked").has("/next/held_by", json!(["A1"]));

    project.ok("approve --id A1 --source chat");
    project.recover().verdict("ready");
}

#[test]
fn a_prompt_on_the_approved_line_is_a_pending_receipt() {
    for line in [
        "<pending>",
        "<written when the user approves - user: \"their words\">",
        "<!-- pendente -->",
        "pending",
    ] {
        let project = Sandbox::lean();
        project.replace(PLAN, "## Problem", &format!("**Approved**: {line}\n\n## Problem"));
        project.ok("checkpoint --next Build");
        project.recover().verdict("blocked").has("/approvals/0/status", "pending");

        project.replace(PLAN, line, "2026-01-02 - user: \"go, with `<Button>`\"");
        project.recover().verdict("ready");
    }
}

#[test]
fn the_answer_that_released_a_blocker_reaches_a_clone() {
    let project = Sandbox::checkpointed();
    project.ok("checkpoint --blocker 'Change the loader too?' --until 'the user answers'");
    project
        .ok("checkpoint --blocker 'Change the loader too?' --until 'legal answers'")
        .says("it was until the user answers");
    project.ok("checkpoint --drop B1 --because 'the user: leave the loader alone'");
    project.commit("Record").clone_to("mate", "").ok("recover").says("leave the loader alone");
}
