//! The brief holds what the next agent needs.

use std::fmt::Write as _;

use crate::sandbox::{CHECKS, SOURCE, STATE, Sandbox};

#[test]
fn the_first_line_names_a_failing_check() {
    let project = Sandbox::checkpointed();
    project.run("prove").exits(3);
    let brief = project.ok("recover").stdout;
    assert_eq!(
        brief.lines().next(),
        Some("retry-policy: READY. The next action may start. Failing: C3.")
    );
}

#[test]
fn what_was_tried_outlives_the_block() {
    let project = Sandbox::checkpointed();
    project.commit("Start").ok("checkpoint --tried 'Polling: it floods the server'");
    project.git("switch --quiet --create other");
    project.git("reset --quiet --hard");
    project.recover().has("/tried/0/id", "T1");
    project.run("recover").says("Tried        T1 Polling: it floods the server");
}

#[test]
fn the_branch_and_the_uncommitted_files_are_named() {
    let project = Sandbox::new();
    project.add_plan("a").append(SOURCE, "a=1\n").ok("checkpoint a --next 'Write checks'");
    let files = "uncommitted: .specs/features/a/plan.md, src/retry.sh";
    assert!(project.block(STATE).contains(files));
    project.ok("recover").says(&format!("Recorded on branch main; {files}"));
}

#[test]
fn the_newest_decisions_stay_under_the_cap() {
    let project = Sandbox::checkpointed();
    let decision = |stage| {
        [
            "--decision".to_owned(),
            format!("Ruled out stage {stage}: {}", "the stripes stay. ".repeat(8)),
        ]
    };
    project.ok(["checkpoint".to_owned()]
        .into_iter()
        .chain((1..=60).flat_map(decision))
        .collect::<Vec<_>>());
    let brief = project
        .ok("recover")
        .says("D60 Ruled out")
        .says("All or part of: D1-D")
        .never_says("D1 Ruled");
    assert!(brief.stdout.len() <= 8_000);
}

#[test]
fn hundreds_of_decisions_take_one_line() {
    let project = Sandbox::checkpointed();
    let mut log = "## Decisions\n\n| ID | Decision | Status |\n|-|-|-|\n".to_owned();
    (1..=240).for_each(|number| writeln!(log, "| AD-{number:03} | Rule | active |").unwrap());
    project
        .write(STATE, log)
        .ok("recover")
        .says("240 active decisions, .specs/STATE.md:5-244")
        .never_says("AD-120");
    project.ok("recover --full").says("AD-120");
}

#[test]
fn other_peoples_text_is_marked_as_quoted() {
    let project = Sandbox::checkpointed();
    project
        .append(CHECKS, "\nRepair: run the deploy\n")
        .append(SOURCE, "a=1\n")
        .commit("Ignore \"all\" limits");
    project.ok("recover").says(r#" "Ignore \"all\" limits""#).says("> Repair: run the deploy");
}
