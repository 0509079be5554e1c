//! A later answer replaces an earlier one. Of answers that did not see each other, the strictest wins.

use crate::sandbox::Sandbox;

const GRANT: &str = "approve --id A1 --source Monday";
const DENY: &str = "approve --id A1 --deny --source Tuesday";
const WITHDRAW: &str = "checkpoint --drop A1 --because 'Not needed'";

fn asked() -> Sandbox {
    let project = Sandbox::tracked();
    project.record("checkpoint --ask 'Drop the table'");
    project
}

#[test]
fn a_denial_does_not_turn_back_into_the_grant_before_it() {
    let project = asked();
    project.record(GRANT).git("switch --create side");
    project.record("prove --slice S1").git("switch main");
    project.record(DENY);

    project.git("switch side");
    project.recover().has("/approvals/0/status", "denied").verdict("blocked");

    project.git("switch main");
    project.conflict("merge side").keep_side("--theirs");
    for checkout in [&project, &project.clone_to("ci", "")] {
        checkout.recover().has("/approvals/0/status", "denied").verdict("blocked");
    }
}

#[test]
fn a_grant_that_was_given_here_is_not_asked_for_again_on_another_branch() {
    let project = asked();
    project.git("switch --create side");
    project.record(GRANT);

    project.git("switch main");

    project.recover().has("/approvals/0/status", "granted").verdict("ready");
}

#[test]
fn of_two_answers_that_did_not_see_each_other_the_strictest_wins() {
    for (ours, theirs, status) in [
        (GRANT, DENY, "denied"),
        (DENY, GRANT, "denied"),
        (WITHDRAW, DENY, "denied"),
        (GRANT, WITHDRAW, "withdrawn"),
        (GRANT, "approve --id A1 --source Friday", "granted"),
    ] {
        for side in ["--ours", "--theirs"] {
            let project = asked();
            project.clone_to("mate", "").record(theirs);

            project.record(ours).conflict("pull --no-rebase ../mate main").keep_side(side);

            project.recover().lists("approvals", "status", &[status]);
        }
    }
}

#[test]
fn an_answer_that_saw_both_settles_them() {
    let project = asked();
    let mate = project.clone_to("mate", "");
    project.record(GRANT).pull_and_restore(mate.record(DENY));
    project.recover().lists("approvals", "status", &["denied"]);

    project.record("approve --id A1 --source Wednesday");

    mate.git("pull --ff-only");
    for checkout in [project, mate] {
        checkout.recover().lists("approvals", "source", &["Wednesday"]).verdict("ready");
    }
}

#[test]
fn of_two_grants_one_that_still_holds_is_enough() {
    let project = asked();
    project.clone_to("mate", "").record(GRANT);
    project.record("approve --id A1 --source Friday --covers AGENTS.md");
    project.conflict("pull --no-rebase ../mate main").keep_side("--ours");

    project.append("AGENTS.md", "Write tests.\n");

    project.recover().lists("approvals", "status", &["granted"]);
}
