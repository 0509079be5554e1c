//! `dispatch`: no work is sent out twice.

use serde_json::json;

use crate::sandbox::Sandbox;
use crate::transfer::sole_winner;

fn start(work: &str) -> String {
    format!("--as planner dispatch start --role implementer --work '{work}'")
}

fn update(flags: &str) -> String {
    format!("--as planner dispatch update {flags}")
}

#[test]
fn delegates_that_ran_at_a_compaction_are_listed_and_not_dispatched_again() {
    let project = Sandbox::checkpointed();
    project.json(start("S1")).exits(0).has("/id", "W1");
    project.ok(update("--id W1 --state sent --agent a7f3"));
    project.ok("--as planner checkpoint --next 'Wait for S1'");

    let live = json!([
        {"id": "W1", "work": "S1", "role": "implementer", "state": "sent", "agent": "a7f3"}
    ]);
    project.recover().verdict("ready").has("/dispatches", live).has("/ownership/owner", "planner");
    project.ok("recover").says("W1 sent: S1 to implementer, agent a7f3");
    for same in ["S1", "s1", "C2", "S1-S2", "the rest of C1"] {
        project.refuses(start(same), 6, "already-dispatched").says("W1");
    }
    project.json(start("S2")).exits(0).has("/id", "W2");
}

#[test]
fn work_is_free_again_only_when_its_dispatch_has_ended() {
    let project = Sandbox::checkpointed();

    for (id, end) in [("W1", "failed"), ("W2", "returned"), ("W3", "terminated")] {
        project.json(start("S1")).exits(0).has("/id", id);
        project.ok(update(&format!("--id {id} --state unverifiable")));
        project.refuses(start("S1"), 6, "already-dispatched");

        project.ok(update(&format!("--id {id} --state {end}")));

        project.ok("recover").never_says(id);
        project.refuses(update(&format!("--id {id} --state sent")), 6, "dispatch-ended");
    }
}

#[test]
fn builders_checkpoint_and_prove_but_do_not_dispatch() {
    let project = Sandbox::checkpointed();
    project.ok(start("S1"));

    project.refuses("--as builder dispatch start --work S2 --role helper", 6, "not-owner");
    project.refuses("--as builder transfer offer --to helper --reason Full", 6, "not-owner");

    project.ok("--as builder prove --slice S1");
    project.ok("--as builder checkpoint --next Report");
}

#[test]
fn nothing_is_dispatched_while_the_task_is_blocked() {
    let project = Sandbox::checkpointed();
    project.ok("checkpoint --ask 'Remove the old endpoint'");

    project.refuses(start("S1"), 4, "blocked").says("A1");

    project.ok("approve --id A1 --source chat");
    project.ok(start("S1"));
}

#[test]
fn a_task_is_not_offered_while_a_dispatch_is_live() {
    let project = Sandbox::checkpointed();
    let offer = "--as planner transfer offer --to planner --reason Full";
    project.ok(start("S1"));

    project.refuses(offer, 4, "dispatch-live").says("W1");

    project.ok(update("--id w1 --state returned"));
    project.ok(offer);
}

#[test]
fn an_unknown_id_or_state_is_refused() {
    let project = Sandbox::checkpointed();
    project.ok(start("S1"));

    project.refuses(update("--id W7 --state sent"), 2, "unknown-id").says("W1");
    project.refuses(update("--id W1 --state pending"), 2, "usage").says("terminated");
    project.refuses(start(" "), 2, "empty-text");
}

#[test]
fn of_eight_dispatches_of_one_slice_at_once_one_is_recorded() {
    let project = Sandbox::checkpointed();

    sole_winner((0..8).map(|_| project.spawn(start("S1"))).collect());

    assert_eq!(project.recover().each("dispatches", "id"), ["W1"]);
}

#[test]
fn a_branch_with_an_older_block_does_not_free_live_work() {
    let project = Sandbox::checkpointed();
    project.ok(start("S1"));
    project.commit("Send S1").git("switch --quiet --create other");
    project.ok(start("S2"));

    project.commit("Send S2").git("switch --quiet main");

    project.refuses(start("S2"), 6, "already-dispatched").says("W2");
}

#[test]
fn live_work_is_known_inside_a_longer_name_or_range() {
    let project = Sandbox::checkpointed();
    let start = |work| format!("--as first dispatch start --work {work} --role builder");
    project.ok(start("C2"));

    for work in ["redo-C2", "C1..C3"] {
        project.refuses(start(work), 6, "already-dispatched");
    }
}
