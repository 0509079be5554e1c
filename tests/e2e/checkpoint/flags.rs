//! What each flag puts on record.

use serde_json::json;

use crate::sandbox::{CANCELLATION, CHECKS, FEATURE, NEXT, SOURCE, STATE, Sandbox};

const ITEMS: &str = "--constraint 'Cap the retries' --constraint 'No new dependency' \
    --limit 'No push' --decision 'Full jitter' --ask Deploy --blocker 'No staging' --until Monday \
    --runtime 'Mock on 8081' --ref pr=#41 --ref 'boundary=src is mine'";

#[test]
fn each_item_gets_an_id_and_carries_forward() {
    let project = Sandbox::checkpointed();

    project
        .json(format!("checkpoint {ITEMS}"))
        .exits(0)
        .has("/schema", 1)
        .has("/task/name", FEATURE)
        .has("/revision", 2)
        .has("/changed", true)
        .has("/added", json!(["K1", "K2", "L1", "D1", "A1", "R1", "B1", "F1", "F2"]))
        .has("/verdict", "blocked");
    project.ok("checkpoint --next 'Go on' --independent-of A1,B1");

    let recovery = project.recover().verdict("ready").has("/phase", "build");
    assert_eq!(recovery.each("constraints", "text"), ["Cap the retries", "No new dependency"]);
    assert_eq!(recovery.each("limits", "text"), ["No push"]);
    assert_eq!(recovery.each("decisions", "text"), ["Full jitter"]);
    assert_eq!(recovery.each("runtime", "text"), ["Mock on 8081"]);
    assert_eq!(recovery.each("refs", "kind"), ["pr", "boundary"]);
    assert!(recovery.text("/runtime/0/last_seen").ends_with('Z'));
    project.ok("recover").says("last seen");
}

#[test]
fn a_call_that_changes_nothing_writes_nothing() {
    let project = Sandbox::lean();
    let call = format!("checkpoint --phase build --next Go --needs C1 --independent-of A1 {ITEMS}");
    project.append(SOURCE, CANCELLATION).ok(call.as_str());
    let before = project.snapshot();

    for again in [call.as_str(), "checkpoint"] {
        project.json(again).has("/changed", false).has("/revision", 1).has("/added", json!([]));
    }

    before.assert_unchanged();
}

#[test]
fn an_id_is_never_used_again_even_in_a_clone() {
    let project = Sandbox::checkpointed();
    project.ok("checkpoint --constraint One --constraint Two");
    project.ok("checkpoint --drop K1,K2 --because 'The user lifted them'");
    let clone = project.commit("Checkpoint").clone_to("laptop", "");

    clone.json("checkpoint --constraint Two").has("/added", json!(["K3"]));

    assert_eq!(clone.recover().each("constraints", "id"), ["K3"]);
}

#[test]
fn a_dropped_approval_stays_in_view_and_can_be_asked_afresh() {
    let project = Sandbox::checkpointed();
    project.ok("checkpoint --ask Deploy");

    project.json("checkpoint --drop A1 --because 'Not needed'").has("/verdict", "ready");
    project.json("checkpoint --ask Deploy").has("/added", json!(["A2"]));

    assert_eq!(project.recover().each("approvals", "status"), ["withdrawn", "pending"]);
}

#[test]
fn the_output_says_at_once_what_holds_the_next_action() {
    let project = Sandbox::checkpointed();
    project.ok("checkpoint --ask Deploy").says("A1").says("--independent-of");
}

#[test]
fn a_checkpoint_lists_the_findings_that_it_clears() {
    let project = Sandbox::checkpointed();
    project.append(SOURCE, CANCELLATION).git("switch -qc feat");

    let cleared = project.json("checkpoint");

    assert_eq!(cleared.each("cleared", "code"), ["branch-changed", "worktree-changed"]);
}

#[test]
fn an_objective_is_recorded_where_the_contract_states_none() {
    let project = Sandbox::new();
    project
        .add_decisions()
        .ok("checkpoint --objective 'Tidy the uploader' --next 'List the warts'");

    let recovery = project.recover().verdict("ready").has("/task/name", "project");

    assert!(
        recovery
            .has("/objective/text", "Tidy the uploader")
            .text("/objective/source")
            .starts_with(STATE)
    );
}

#[test]
fn the_contracts_objective_stands_above_the_flag() {
    let project = Sandbox::checkpointed();
    project.ok("checkpoint --objective 'Something else'").says("plan.md:5");
    project.ok("recover").says("without flooding");
}

#[test]
fn a_first_checkpoint_takes_over_a_noted_blocker_unless_it_says_none() {
    for (noted, taken) in [("Waiting for the API key", 1), ("None.", 0)] {
        let project = Sandbox::lean();
        project.append(CHECKS, &format!("\n## Handoff\n\n- **Blockers**: {noted}\n"));

        project.ok(["checkpoint", "--next", NEXT]);

        assert_eq!(project.recover().each("blockers", "text"), [noted][..taken]);
    }
}

#[test]
fn a_dry_run_prints_the_diff_and_writes_nothing() {
    for project in [Sandbox::lean(), Sandbox::checkpointed()] {
        let before = project.snapshot();

        let diff = project.ok("checkpoint --next 'Write the docs' --dry-run");

        diff.says(CHECKS).says("@@").says("\n+- **Next:** Write the docs\n");
        before.assert_unchanged();
    }
}

#[test]
fn if_revision_refuses_a_writer_who_has_not_seen_the_last_write() {
    let project = Sandbox::lean();
    project.ok("checkpoint --next One --if-revision 0");
    project.ok("checkpoint --next Two --if-revision 1");

    project.refuses("checkpoint --next Three --if-revision 1", 6, "revision-conflict").says("2");
}

#[test]
fn sixteen_writers_at_once_add_sixteen_items() {
    let project = Sandbox::checkpointed();

    let start = |number| project.spawn(format!("checkpoint --constraint 'Rule {number}'"));
    for writer in (0..16).map(start).collect::<Vec<_>>() {
        writer.wait().exits(0);
    }

    assert_eq!(project.recover().has("/revision", 17).each("constraints", "id").len(), 16);
}

#[test]
fn a_tracked_file_gets_no_path_of_this_machine_and_git_sees_no_private_file() {
    let project = Sandbox::checkpointed();
    project.ok(format!("checkpoint {ITEMS}"));

    assert!(!project.read(CHECKS).contains(project.scratch().to_str().unwrap()));
    assert_eq!(project.git("status --porcelain --untracked-files=all"), format!(" M {CHECKS}"));
}
