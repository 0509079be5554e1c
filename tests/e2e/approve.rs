//! `approve`: putting a person's answer on record.

use serde_json::json;

use crate::sandbox::{CANCELLATION, SOURCE, Sandbox};

#[test]
fn a_scope_asks_and_answers_at_once() {
    let project = Sandbox::checkpointed();

    project.ok("approve --scope Deploy --source 'chat, 2 January'").says("A1");
    project.ok("approve --scope Push --source chat --deny").says("A2");

    assert_eq!(project.recover().each("approvals", "status"), ["granted", "denied"]);
}

#[test]
fn a_later_answer_replaces_an_earlier_one() {
    let project = Sandbox::checkpointed();
    project.ok("approve --scope Deploy --source Monday");

    project.ok("approve --id a1 --source Tuesday --deny");
    project.recover().verdict("blocked").has("/approvals/0/source", "Tuesday");

    project.ok("approve --scope Deploy --source Wednesday");
    assert_eq!(project.recover().verdict("ready").each("approvals", "source"), ["Wednesday"]);
}

#[test]
fn an_answer_renews_no_baseline() {
    let project = Sandbox::checkpointed();
    project.append(SOURCE, CANCELLATION).ok("approve --scope Deploy --source chat");
    project.recover().finds(&["worktree-changed"]);
}

#[test]
fn an_answer_before_the_first_checkpoint_is_kept() {
    let project = Sandbox::lean();
    project.ok("approve --scope Deploy --source chat");
    project.recover().verdict("stale").finds(&["no-checkpoint"]);

    project.ok("checkpoint --next Deploy");

    project.recover().verdict("ready").has("/approvals/0/status", "granted");
}

#[test]
fn a_covered_path_is_taken_from_the_working_folder() {
    let project = Sandbox::checkpointed();
    project.inside("src").ok("approve --scope Deploy --source chat --covers retry.sh");
    project.recover().has("/approvals/0/covers", json!([SOURCE]));
}

#[test]
fn a_wrong_answer_is_refused_by_its_cause() {
    let project = Sandbox::checkpointed();
    project.write("../outside", "x").ok("checkpoint --ask Deploy --limit 'No push'");
    for (flags, code, cause) in [
        ("--id A7 --source chat", "unknown-id", "A1"),
        ("--id L1 --source chat", "unknown-id", "L1"),
        ("--id receipt --source chat", "unknown-id", "receipt"),
        ("--id A1", "usage", "--source"),
        ("--id A1 --source ''", "empty-text", "--source"),
        ("--source chat", "usage", "--id"),
        ("--id A1 --scope Deploy --source chat", "usage", "--scope"),
        ("--id A1 --source chat --deny --covers src", "usage", "--covers"),
        ("--id A1 --source chat --covers absent.sh", "unknown-path", "absent.sh"),
        ("--id A1 --source chat --covers ../outside", "outside-project", "outside"),
    ] {
        project.refuses(format!("approve {flags}"), 2, code).says(cause);
    }
}
