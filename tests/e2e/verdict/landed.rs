//! Work that the default branch has is over.

use crate::sandbox::{CANCELLATION, CHECKS, SOURCE, Sandbox};

const MERGES: [&str; 3] = [
    "merge --quiet --ff-only retry",
    "merge --quiet --no-ff retry",
    "merge --quiet --squash retry",
];

/// A project on the branch `retry`, whose work is proven and committed.
fn on_branch() -> Sandbox {
    let project = Sandbox::lean();
    project.git("switch --quiet --create retry");
    project.write("src/cancel.sh", "one\n").commit("Begin").append(SOURCE, CANCELLATION);
    project.ok("checkpoint --next 'Open the PR' --needs C3 --limit 'No deploy' --decision Cancel");
    project.ok("prove");
    project.commit("Cancel");
    project
}

fn land(project: &Sandbox, merge: &str) {
    project.git("switch --quiet main");
    project.git(merge);
    project.commit("Land");
}

fn has_landed(project: &Sandbox) -> bool {
    project.recover().codes().contains(&"work-landed")
}

#[test]
fn merged_or_squashed_work_is_not_resumed_or_proven_again() {
    for merge in MERGES {
        let project = on_branch();
        assert!(!has_landed(&project));
        land(&project, merge);
        assert!(has_landed(&project), "{merge}");

        project.git("branch --quiet -D retry");
        project.write("src/cancel.sh", "rewritten\n").commit("Later");
        let mate = project.clone_to("mate", "");
        mate.git("switch --quiet --create unrelated");
        for checkout in [&project, &mate] {
            checkout.ok("recover").says("has landed on main").never_says("prove");
            let told = checkout.told_at_start();
            assert_eq!(told.lines().count(), 2, "{told}");
            assert!(told.contains("has landed on main") && told.contains("No deploy"), "{told}");
            checkout.repair(&checkout.recover().verdict("ready"), "work-landed").says("DONE");
        }
    }
}

#[test]
fn work_that_began_after_the_checkpoint_lands_too() {
    for merge in &MERGES[1..] {
        let project = Sandbox::new();
        project.git("switch --quiet --create retry");
        project.ok("checkpoint fix --objective Cancel --next Begin");
        project.append(SOURCE, CANCELLATION).commit("Cancel");
        land(&project, merge);
        assert!(has_landed(&project), "{merge}");
    }
}

#[test]
fn a_new_next_action_takes_the_task_up_again() {
    for merge in MERGES {
        let project = on_branch();
        land(&project, merge);
        project.git("switch --quiet retry");
        assert!(has_landed(&project), "{merge}");
        project.ok("checkpoint --next 'Add jitter'");
        assert!(!has_landed(&project), "{merge}");
    }
}

#[test]
fn what_is_still_open_is_briefed_in_full() {
    let project = on_branch();
    project.ok("checkpoint --ask Announce");
    land(project.commit("Ask"), MERGES[2]);
    project.recover().verdict("blocked").finding("work-landed");
    assert!(project.told_at_start().contains("Announce"));
}

#[test]
fn nothing_has_landed_while_the_default_branch_lacks_some_of_the_work() {
    let cases: [fn(&Sandbox); 4] = [
        // Only the block is taken.
        |it| {
            it.git("switch --quiet main");
            it.git(["checkout", "retry", "--", CHECKS]);
            it.commit("Take the block");
        },
        // The same files are changed otherwise.
        |it| {
            it.git("switch --quiet main");
            it.append(SOURCE, "other=1\n").write("src/cancel.sh", "two\n").commit("Other work");
            it.git("switch --quiet retry");
        },
        // The branch goes on.
        |it| {
            land(it, MERGES[2]);
            it.git("switch --quiet retry");
            it.write("src/more.sh", "more\n");
        },
        // The merge is undone.
        |it| {
            land(it, MERGES[2]);
            it.git("revert --no-edit HEAD");
            it.git("switch --quiet retry");
        },
    ];
    for (number, case) in cases.into_iter().enumerate() {
        let project = on_branch();
        case(&project);
        assert!(!has_landed(&project), "case {number}");
    }
}

#[test]
fn a_branch_that_only_caught_up_had_no_work_of_its_own() {
    let project = Sandbox::new();
    project.git("switch --quiet --create retry");
    project.ok("checkpoint fix --objective Cancel --next Begin");
    project.git("switch --quiet main");
    project.append(SOURCE, "other=1\n").commit("Other work").git("switch --quiet retry");
    project.git("merge --quiet main");
    assert!(!has_landed(&project));
}

#[test]
fn landed_tasks_give_way_to_the_one_that_has_not() {
    let project = on_branch();
    land(&project, MERGES[2]);
    project.add_lean("export").commit("Plan the export").recover().has("/task/name", "export");
}

#[test]
fn the_landing_of_the_branch_below_is_not_that_of_a_new_one() {
    let project = Sandbox::new();
    project.git("switch --quiet --create retry");
    project.write("first", "1").commit("First").git("switch --quiet --create second");
    project.ok("checkpoint two --objective O --next 'Write it'");
    land(&project, MERGES[1]);
    project.git("switch --quiet second");
    assert!(!has_landed(&project));
}

#[test]
fn a_renamed_branch_with_more_work_has_not_landed() {
    let project = Sandbox::new();
    project.git("switch --quiet --create retry");
    project.write("first", "1").commit("First").ok("checkpoint t --objective O --next More");
    project.write("second", "2").commit("Second").git("switch --quiet main");
    project.git("cherry-pick -x retry~");
    project.git("switch --quiet retry");
    project.git("branch --move renamed");
    assert!(!has_landed(&project));
}
