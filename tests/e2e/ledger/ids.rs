//! Two clones number their items without knowing of each other.

use serde_json::json;

use super::{LIMIT, REQUEST};
use crate::sandbox::Sandbox;

const THEIRS: &str = "Rotate the keys";

/// A merge of two clones that each made an `A1`. The next action is independent of ours.
fn collided() -> Sandbox {
    let project = Sandbox::tracked();
    project.clone_to("mate", "").record("checkpoint --ask 'Rotate the keys'");
    project.record("checkpoint --ask 'Drop the table' --next 'Write the docs' --independent-of A1");
    project.conflict("pull --no-rebase ../mate main").keep_side("--ours");
    project
}

#[test]
fn both_get_new_numbers_and_the_old_one_is_refused_with_them() {
    let project = collided();

    let recovery = project.recover().lists("approvals", "scope", &[REQUEST, THEIRS]);
    recovery.lists("approvals", "id", &["A2", "A3"]);

    for command in ["approve --id A1 --source chat", "checkpoint --drop A1 --because Over"] {
        project.run(command).exits(2).says("A2").says("A3");
    }
    project.recover().lists("approvals", "status", &["pending", "pending"]);
}

#[test]
fn a_new_number_names_the_same_item_after_a_write_and_in_a_clone() {
    let project = collided();
    let id = project.recover().id("approvals", "scope", THEIRS);
    assert_eq!(project.clone_to("before", "").recover().id("approvals", "scope", THEIRS), id);

    project.record(&format!("approve --id {id} --source chat"));

    for checkout in [&project, &project.clone_to("after", "--depth 1")] {
        let recovery = checkout.recover();
        assert_eq!(recovery.id("approvals", "scope", THEIRS), id);
        assert_eq!(recovery.member("approvals", "status", "granted")["scope"], THEIRS);
    }
}

#[test]
fn independence_follows_the_item_and_not_its_number() {
    let recovery = collided().recover();

    let [ours, theirs] = [REQUEST, THEIRS].map(|scope| recovery.id("approvals", "scope", scope));

    let recovery = recovery.has("/next/independent_of", json!([ours]));
    recovery.has("/next/held_by", json!([theirs])).verdict("blocked");
}

#[test]
fn the_same_text_from_two_clones_shows_as_one_and_one_drop_ends_both() {
    let project = Sandbox::tracked();
    let mate = project.clone_to("mate", "");
    mate.record("checkpoint --limit 'No deploy' --decision 'Use Postgres'");
    project.record("checkpoint --limit 'No deploy'").pull_and_restore(&mate);
    let id = project.recover().lists("limits", "text", &[LIMIT]).id("limits", "text", LIMIT);

    project.record(&format!("checkpoint --drop {id} --because Lifted"));

    mate.git("pull --ff-only");
    for checkout in [project, mate] {
        checkout.recover().binds_nothing().lists("decisions", "text", &["Use Postgres"]);
    }
}
