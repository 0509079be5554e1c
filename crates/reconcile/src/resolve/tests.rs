use wtk_model::{Layout, Ledger, Outline, Reading, Revision, TaskId};

use super::{Copies, Identity, InFile, LedgerCopy, Lineage, Link, Origin, RevisionCopy, resolve};
use crate::fixture::ledgers::{summary, written};
use crate::fixture::{digest, object};
use crate::ledger::showing;
use crate::{BlockState, Damage};

fn task() -> TaskId {
    TaskId::new(Layout::Lean, "retry")
}

fn base() -> Ledger {
    written(&Ledger::default(), "base", "limit Deploy, ask Ship")
}

fn block(number: u64, next: &str, ledger: Ledger) -> Reading {
    let mut record = showing(ledger.clone());
    record.next = Some(next.into());
    let revision = Revision { number, id: digest(next), parent: None };
    Reading { task: task().name, record, ledger, revision, ..Reading::default() }
}

fn conflict(sides: Vec<Reading>) -> InFile {
    InFile::Damaged(Damage { reason: "conflict markers".into(), line: 1, mendable: true }, sides)
}

#[test]
fn what_binds_is_the_join_and_the_block_lacks_the_rest() {
    let commit = Origin::Commit(object(1));
    // What the block added, what another copy added and where, what stands, and what the block lacks.
    let rows: [(_, _, _, _, &[&str]); 9] = [
        ("", "", &commit, "L1 Deploy, A1 Ship", &[]),
        ("", "limit Push", &commit, "L1 Deploy, L2 Push, A1 Ship", &["L2"]),
        ("limit Push", "limit Push", &commit, "L1 Deploy, L2 Push, A1 Ship", &[]),
        ("drop L1", "", &commit, "A1 Ship, ended L1", &[]),
        ("", "drop L1", &Origin::Journal, "A1 Ship, ended L1", &["the ending of L1"]),
        ("grant A1", "deny A1", &Origin::Mirror, "L1 Deploy, A1 Ship denied", &["A1"]),
        ("", "own bo", &Origin::Remote, "L1 Deploy, A1 Ship, owner bo", &["a step of ownership"]),
        ("", "limit Push", &Origin::Merging, "L1 Deploy, L2 Push, A1 Ship", &["L2"]),
        ("", "drop L1, grant A1", &Origin::Merging, "L1 Deploy, A1 Ship", &[]),
    ];
    for (in_block, elsewhere, origin, stands, lacks) in rows {
        let file = InFile::Intact(block(1, "Go", written(&base(), "we", in_block)).into());
        let mut copies = Copies::new(task(), None, file);
        copies.ledgers.push(LedgerCopy {
            origin: origin.clone(),
            name: task().name,
            outline: Outline::default(),
            link: Link::Name,
            ledger: written(&base(), "they", elsewhere),
        });

        let resolved = resolve(copies);

        let case = format!("{in_block} / {elsewhere} in {origin}");
        assert_eq!(summary(&resolved.record), stands, "{case}");
        let found: Vec<_> = resolved.block.lacks.iter().map(|lack| &lack.what).collect();
        assert_eq!(found, lacks, "{case}");
    }
}

#[test]
fn a_conflict_says_what_came_from_each_side() {
    let ours = block(2, "Ours", written(&base(), "we", "decision Jitter"));
    let theirs = block(3, "Theirs", written(&base(), "they", "send S1"));

    let resolved = resolve(Copies::new(task(), None, conflict(vec![ours, theirs])));

    assert_eq!(summary(&resolved.record), "L1 Deploy, A1 Ship, D1 Jitter, W1 S1");
    assert_eq!(resolved.block.sides, ["From our side: D1 (Jitter)", "From their side: W1 (S1)"]);
}

#[test]
fn the_position_comes_from_one_revision() {
    use Lineage::{Descendant, OtherBranch, OtherWorktree, ThisBranch};

    let intact = || InFile::Intact(block(2, "file", base()).into());
    let sides = |theirs| conflict(vec![block(2, "ours", base()), block(theirs, "theirs", base())]);
    let damaged =
        BlockState::Damaged(Damage { reason: "conflict markers".into(), line: 1, mendable: true });
    // The file, the other revisions, the state of the block, and whose next action stands.
    let rows: [(_, &[(Lineage, u64)], _, _); 9] = [
        (InFile::Nothing, &[], BlockState::Absent, None),
        (InFile::Nothing, &[(OtherWorktree, 5)], BlockState::Absent, None),
        (InFile::Nothing, &[(OtherBranch, 5)], BlockState::Gone, Some("5")),
        (InFile::Nothing, &[(OtherBranch, 5), (ThisBranch, 3)], BlockState::Gone, Some("3")),
        (intact(), &[(OtherBranch, 5)], BlockState::Present, Some("file")),
        (intact(), &[(Descendant, 3)], BlockState::Behind(2), Some("3")),
        (sides(2), &[], damaged.clone(), Some("ours")),
        (sides(3), &[], damaged.clone(), Some("theirs")),
        (sides(3), &[(ThisBranch, 4)], damaged, Some("4")),
    ];
    for (row, (file, others, state, next)) in rows.into_iter().enumerate() {
        let mut copies = Copies::new(task(), None, file);
        for &(lineage, number) in others {
            let reading = block(number, &number.to_string(), base());
            copies.revisions.push(RevisionCopy { reading, lineage, link: Link::Name });
        }

        let resolved = resolve(copies);

        assert_eq!((resolved.block.state, resolved.record.next.as_deref()), (state, next), "{row}");
    }
}

#[test]
fn a_copy_is_of_this_task_by_its_id_or_else_by_its_files_and_objective() {
    let outline = |objective: &str, state: &str| Outline {
        objective: Some(digest(objective)),
        is_done: state == "done",
        is_waiting: state == "waiting",
        ..Outline::default()
    };
    let with_id = |id: &str| {
        let mut ledger = Ledger::default();
        ledger.ids.extend(Some(digest(id)).filter(|_| !id.is_empty()));
        ledger
    };
    // The task's layout and id; the copy's id, objective, state and link; whether it is the task's.
    let rows = [
        (Layout::Lean, "a", "a", "other", "done", Link::None, true),
        (Layout::Lean, "a", "b", "same", "", Link::Name, true),
        (Layout::Lean, "a", "b", "same", "", Link::None, false),
        (Layout::Lean, "a", "b", "other", "", Link::Name, false),
        (Layout::Lean, "a", "b", "other", "", Link::SameFile, false),
        (Layout::Lean, "", "b", "other", "", Link::SameFile, true),
        (Layout::Lean, "", "b", "other", "done", Link::SameFile, false),
        (Layout::Lean, "", "b", "same", "", Link::Removed, false),
        (Layout::Lean, "", "b", "same", "waiting", Link::Removed, true),
        (Layout::Lean, "", "copied", "same", "", Link::SameFile, false),
        (Layout::Private, "a", "b", "same", "", Link::SameFile, false),
    ];
    for row in rows {
        let (layout, own, id, objective, state, link, is_same) = row;
        let task = TaskId::new(layout, "retry");
        let mut identity = Identity::new(&task, Some(digest("same")), [digest("copied")].into());
        identity.take_in(&with_id(own), &Outline::default());

        let admitted = identity.admit(&with_id(id), &outline(objective, state), link);

        assert_eq!(admitted, is_same, "{row:?}");
    }
}
