//! `restore` on a conflict joins both sides.

use crate::sandbox::{CHECKS, STATE, Sandbox};

fn dispatch(work: &str) -> String {
    format!("--as planner dispatch start --role implementer --work {work}")
}

/// A merge that has stopped for a conflict, with decisions and dispatches on both sides.
fn conflicted() -> Sandbox {
    let project = Sandbox::tracked();
    project.ok("checkpoint --next Go --blocker Legal --until Signed --independent-of B1");
    let mate = project.record(&dispatch("parser")).clone_to("mate", "");

    mate.ok(dispatch("printer"));
    mate.record("checkpoint --decision 'Use Postgres' --drop B1 --because 'It was signed'");
    project.ok(dispatch("linter"));
    project.record("checkpoint --decision 'Log as JSON'");
    project.conflict("pull --no-rebase ../mate main");
    project
}

#[test]
fn decisions_dispatches_and_endings_of_both_sides_are_kept() {
    let project = conflicted();
    project.recover().verdict("blocked").finding("block-damaged");

    project.record("restore");

    for checkout in [&project, &project.clone_to("ci", "--depth 1")] {
        checkout
            .recover()
            .lists("decisions", "text", &["Use Postgres", "Log as JSON"])
            .lists("dispatches", "work", &["parser", "printer", "linter"])
            .lists("blockers", "text", &[])
            .verdict("ready");
        checkout.json(dispatch("printer")).exits(6).has("/error/code", "already-dispatched");
    }
    assert!(!project.read(CHECKS).contains("======="));
}

#[test]
fn it_says_what_came_from_each_side() {
    let restored = conflicted().ok("restore");

    restored.says("Use Postgres").says("printer").says("Log as JSON").says("linter").says("B1");
}

#[test]
fn done_does_not_hide_a_blocker_that_it_never_saw() {
    let project = Sandbox::tracked();
    let mate = project.clone_to("mate", "");
    mate.record("checkpoint --blocker Legal --until Signed");
    project.record("checkpoint --done --because Shipped").pull_and_restore(&mate);

    project.recover().verdict("blocked").lists("blockers", "text", &["Legal"]);

    project.ok("checkpoint --drop B1 --because Signed");
    project.json("recover retry-policy").verdict("done");
}

#[test]
fn restore_keeps_both_features_that_came_into_the_state_file_at_one_place() {
    let project = Sandbox::new();
    project.add_decisions().add_plan("import").add_plan("export").append(STATE, "\n## Handoff\n");
    let mate = project.commit("Plan").clone_to("mate", "");
    mate.record("checkpoint import --next Read --limit 'No network'");
    project.record("checkpoint export --next Write --limit 'No disk'");

    project.conflict("pull --no-rebase ../mate main").record("restore export");

    let clone = project.clone_to("ci", "--depth 1");
    clone.json("recover import").never_finds("block-damaged").lists(
        "limits",
        "text",
        &["No network"],
    );
    clone.json("recover export").verdict("ready").lists("limits", "text", &["No disk"]);
}

#[test]
fn restore_joins_both_sides_in_a_renamed_folder_whichever_name_our_block_has() {
    for writes_after_the_rename in [true, false] {
        let project = Sandbox::tracked();
        // Git follows a rename only while most of the file is the same.
        project
            .append(CHECKS, &"\n## Notes\n\nThe queue is shared with the importer.\n".repeat(60));
        let mate = project.commit("Add notes").clone_to("mate", "");
        mate.record("checkpoint --limit 'No merge'");
        project.record("checkpoint --limit 'No deploy'");
        project.git("mv .specs/features/retry-policy .specs/features/retries");
        project.commit("Rename");
        if writes_after_the_rename {
            project.record("checkpoint retries --next Go");
        }

        project.pull_and_restore(&mate);

        let limits = ["No deploy", "No merge"];
        project.clone_to("ci", "--depth 1").recover().lists("limits", "text", &limits);
        assert_eq!(project.read(".specs/features/retries/checks.md").matches(":begin").count(), 1);
    }
}
