//! Blocks and journals of format 1, alone and in one history with format 2.

use crate::sandbox::{CHECKS, Sandbox};

const TWO_LIMITS: &str = include_str!("../../formats/v1-blocks/two-limits.md");
/// The next revision, in which L1 has been dropped.
const ONE_DROPPED: &str = include_str!("../../formats/v1-blocks/one-dropped.md");
/// The journal of both.
const JOURNAL: &str = include_str!("../../formats/v1-blocks/journal.jsonl");
const JOURNAL_FILE: &str = ".wtk-handoff/journal/lean/retry-policy.jsonl";

fn with_two_limits() -> Sandbox {
    let project = Sandbox::new();
    project.write(CHECKS, TWO_LIMITS).commit("Record two limits");
    project
}

#[test]
fn a_commit_that_drops_an_item_ends_it_and_a_journal_gives_the_reason() {
    let project = with_two_limits();
    project.write(CHECKS, ONE_DROPPED).commit("Drop one").write(CHECKS, TWO_LIMITS);

    project.recover().lists("limits", "text", &["No push"]).lists("ended", "id", &["L1"]);

    project.write(CHECKS, ONE_DROPPED).write(JOURNAL_FILE, JOURNAL);
    project.recover().lists("ended", "because", &["The user lifted it"]);
}

#[test]
fn a_merge_that_drops_an_item_ends_nothing() {
    let project = with_two_limits();
    project.git("switch -qc side");
    project.write("notes.txt", "Other work").commit("Work").git("switch -q main");
    project.git("merge -q --no-ff --no-commit side");
    project.write(CHECKS, ONE_DROPPED).commit("Merge");

    project.recover().lists("limits", "text", &["No deploy", "No push"]);
    project.run("audit").exits(3).says("block-incomplete");
}

#[test]
fn a_block_of_format_1_that_comes_back_undoes_nothing_of_format_2() {
    let project = with_two_limits();
    project.ok("checkpoint --limit 'No merge' --drop L2 --because Lifted");
    project.commit("Upgrade").write(CHECKS, TWO_LIMITS).commit("Bring the old block back");

    for checkout in [&project.clone_to("mate", ""), &project] {
        checkout.recover().lists("limits", "text", &["No deploy", "No merge"]);
    }
}

#[test]
fn a_journal_of_format_1_counts_from_another_worktree_and_reading_changes_nothing() {
    let project = with_two_limits();
    let other = project.worktree("other");
    other.write(CHECKS, ONE_DROPPED).write(JOURNAL_FILE, JOURNAL);

    project.recover().lists("limits", "text", &["No push"]);
    for command in ["recover", "status", "audit", "log"] {
        other.run(command).never_says("error");
    }

    assert_eq!(project.read(CHECKS), TWO_LIMITS);
    assert_eq!([other.read(CHECKS), other.read(JOURNAL_FILE)], [ONE_DROPPED, JOURNAL]);
}
