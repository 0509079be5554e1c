//! The worktrees of a repository are one place.

use super::BIND;
use crate::sandbox::Sandbox;
use crate::transfer::sole_winner;

const DISPATCH: &str = "--as planner dispatch start --work S1 --role implementer";
const PRIVATE: &str = "checkpoint csv --objective 'Export CSV' --next 'Drop the table'";

#[test]
fn what_one_worktree_records_binds_the_others_even_when_it_is_gone() {
    let project = Sandbox::tracked();
    project.worktree("side").ok(BIND);
    project.recover().still_binds();

    project.git("worktree remove --force ../side");

    project.recover().still_binds();
}

#[test]
fn work_that_is_out_from_one_worktree_is_not_sent_from_another() {
    let project = Sandbox::tracked();
    let side = project.worktree("side");
    project.ok(DISPATCH);

    side.json(DISPATCH).exits(6).has("/error/code", "already-dispatched").says("W1");
    side.run(DISPATCH.replace("planner", "rival")).exits(6);

    side.ok("--as planner dispatch update --id W1 --state returned");
    project.json(DISPATCH).exits(0).has("/id", "W2");
}

#[test]
fn of_four_worktrees_that_dispatch_at_once_one_does() {
    for _ in 0..5 {
        let project = Sandbox::tracked();
        let worktrees = ["a", "b", "c", "d"].map(|name| project.worktree(name));

        sole_winner(worktrees.iter().map(|worktree| worktree.spawn(DISPATCH)).collect());

        project.recover().lists("dispatches", "id", &["W1"]);
    }
}

#[test]
fn a_private_task_outlives_its_worktree_and_is_offered_where_its_branch_is() {
    let project = Sandbox::new();
    let side = project.worktree("side");
    side.ok(PRIVATE);
    side.ok(BIND);
    project.git("worktree remove ../side");
    project.recover().verdict("empty");

    project.git("worktree add ../elsewhere side");
    project.beside("elsewhere").recover().has("/task/name", "csv").still_binds();

    project.git("worktree remove ../elsewhere");
    project.git("switch side");
    project.recover().has("/objective/text", "Export CSV").still_binds();
    project.json("approve --id A1 --source chat").verdict("ready");
}

#[test]
fn private_tasks_of_one_name_in_two_worktrees_stay_apart() {
    let project = Sandbox::new();
    let side = project.worktree("side");
    project.ok(PRIVATE);
    project.ok(BIND);

    side.ok(format!("{PRIVATE} --limit 'No push'"));

    for _ in ["as written", "after git clean"] {
        project.recover().still_binds();
        side.recover().lists("limits", "text", &["No push"]).verdict("ready");
        project.git("clean -xdf");
        side.git("clean -xdf");
    }
}
