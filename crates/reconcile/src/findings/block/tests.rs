use crate::fixture::{Fixture, assert_findings, check_id};
use crate::{BlockState, Damage, Lack, Origin};

fn damage(mendable: bool) -> BlockState {
    BlockState::Damaged(Damage { reason: "conflict markers".into(), line: 3, mendable })
}

fn lack_a_limit(fixture: &mut Fixture) {
    fixture.block.lacks.push(Lack { what: "L1".into(), origin: Origin::Journal });
}

#[test]
fn the_block_is_judged_by_its_state_and_its_edits() {
    const MISSING: &str = "block-missing Stale: restore retry";
    const LOOSENED: &str = "binding-edited Stale: restore retry";
    assert_findings(
        |it| it.state().block_findings(&it.state().recovery().checks),
        &[
            ("as it was written", |_| {}, &[]),
            ("gone", |it| it.block.state = BlockState::Gone, &[MISSING]),
            ("an older one", |it| it.block.state = BlockState::Behind(1), &[MISSING]),
            (
                "in conflict",
                |it| it.block.state = damage(true),
                &["block-damaged Blocked: restore retry"],
            ),
            (
                "in a file whose own text is in conflict",
                |it| it.block.state = damage(false),
                &[r#"block-damaged Blocked: "$EDITOR" retry/checks.md"#],
            ),
            ("lacking an item", lack_a_limit, &["block-incomplete Info: restore retry"]),
            (
                "gone, and so lacking an item",
                |it| {
                    lack_a_limit(it);
                    it.block.state = BlockState::Gone;
                },
                &[MISSING],
            ),
            (
                "with a damaged copy elsewhere",
                |it| it.block.unreadable.push("the journal".into()),
                &["copy-unreadable Info: recover retry"],
            ),
            (
                "edited harmlessly",
                |it| it.block.edits.touched = true,
                &["edited-by-hand Info: checkpoint retry"],
            ),
            ("with a line deleted", |it| it.block.edits.loosened.push("L1".into()), &[LOOSENED]),
            (
                "with a pass typed",
                |it| it.block.edits.passes = [check_id("C1")].into(),
                &[LOOSENED],
            ),
            (
                "beside new notes",
                |it| it.notes.words = "Ask first".into(),
                &["notes-changed Info: checkpoint retry"],
            ),
        ],
    );
}
