use wtk_model::FindingCode::{BlockerOpen, CheckOpen, HeadDiverged, WorktreeChanged};
use wtk_model::Verdict::{Blocked, Done, Ready, Stale};
use wtk_model::{
    Commit, Completion, FindingCode, HeadMove, Outcome, Record, Report, Ruling, Verdict,
};

use crate::fixture::{Fixture, Row, object};
use crate::{BlockState, Damage};

fn finish<'a>(it: &'a mut Fixture, because: Option<&str>) -> &'a mut Fixture {
    it.record.books.done = Some(Completion { because: because.map(Into::into) });
    it
}

fn verify(it: &mut Fixture) -> &mut Fixture {
    it.contract.reports.push(Report {
        path: "verification.md".into(),
        commit: None,
        verdict: Some(Ruling::Pass),
        results: Vec::new(),
    });
    it
}

#[test]
fn what_finishes_a_task() {
    let rows: &[Row<Option<&str>>] = &[
        ("work in progress", |_| {}, None),
        ("every check has passed", |it| _ = it.prove(Outcome::Pass), None),
        ("marked done", |it| _ = finish(it, None), Some("It was marked done")),
        ("given up", |it| _ = finish(it, Some("no need")), Some("It was marked done: no need")),
        (
            "marked done in a damaged block",
            |it| {
                let damage = Damage { reason: "it has no end".into(), line: 1, mendable: true };
                finish(it, None).block.state = BlockState::Damaged(damage);
            },
            None,
        ),
        (
            "its files were removed once proven",
            |it| it.observed.closed_out = Some(Commit { id: object(2), subject: "Close".into() }),
            Some("Commit 2222222 removed its files after they were proven"),
        ),
        (
            "verified, and never checkpointed",
            |it| verify(it).record = Record::default(),
            Some("Its verification report passes"),
        ),
        ("verified, but checkpointed", |it| _ = verify(it), None),
    ];
    for (case, change, expected) in rows {
        assert_eq!(Fixture::after(change).state().finished().as_deref(), *expected, "{case}");
    }
}

#[test]
fn the_worst_finding_comes_first_and_gives_the_verdict() {
    /// The verdict, the findings in their order, and what holds the next action.
    type Judged = (Verdict, &'static [FindingCode], &'static [&'static str]);
    let rows: &[Row<Judged>] = &[
        ("nothing happened", |_| {}, (Ready, &[], &[])),
        ("work went on", |it| _ = it.edit_code(), (Ready, &[WorktreeChanged], &[])),
        (
            "stale outranks news",
            |it| _ = it.edit_code().need_check(),
            (Stale, &[CheckOpen, WorktreeChanged], &["C1"]),
        ),
        (
            "blocked outranks stale",
            |it| _ = it.edit_code().need_check().add_blocker(),
            (Blocked, &[BlockerOpen, CheckOpen, WorktreeChanged], &["B1", "C1"]),
        ),
        (
            "within one effect, Git's repairs come first",
            |it| {
                it.need_check().movement().head = HeadMove::Diverged;
                it.block.state = BlockState::Gone;
            },
            (Stale, &[HeadDiverged, FindingCode::BlockMissing, CheckOpen], &["C1"]),
        ),
        (
            "done outranks what is stale",
            |it| _ = finish(it.edit_code().need_check(), None),
            (Done, &[], &[]),
        ),
        (
            "but not a blocker that a merge brought in",
            |it| _ = finish(it.add_blocker(), None),
            (Blocked, &[BlockerOpen], &["B1"]),
        ),
    ];
    for (case, change, (verdict, codes, held_by)) in rows {
        let recovery = Fixture::after(change).state().recovery();
        let found: Vec<_> = recovery.findings.iter().map(|finding| finding.code).collect();
        assert_eq!((recovery.verdict, &found[..]), (*verdict, *codes), "{case}");
        assert_eq!(recovery.next.unwrap_or_default().held_by, *held_by, "{case}");
    }
}
