//! Any text as a file, and as the lines typed into a sealed block: nothing is granted or loosened.

#![no_main]

use wtk_fuzz::{TASK, block_of, has_markers};
use wtk_model::{Answer, CheckId, Detail, Item, ItemKind, Record};
use wtk_render::block::{Found, decode, locate, salvage};

libfuzzer_sys::fuzz_target!(|text: &str| {
    // A file with a NUL is refused before it is looked into.
    if !text.contains('\0') {
        as_a_file(text);
        as_a_hand_edit(text);
    }
});

fn as_a_file(text: &str) {
    assert_grants_nothing(&salvage(text, Vec::new).record);
    match locate(text, TASK) {
        Found::Nothing | Found::Damaged { remains: None, .. } => {}
        Found::Block { range, .. } => drop(decode(&text[range], Vec::new)),
        Found::Damaged { remains: Some(remains), .. } => {
            for version in remains.versions(text) {
                assert_grants_nothing(&salvage(&version, Vec::new).record);
            }
            let taken = remains.text(text);
            let last = taken.rsplit(['\n', '\r']).next().unwrap_or_default();
            let starts = ["- **", "<<<<<<<", "|||||||", "=======", ">>>>>>>"];
            let is_ours = has_markers(last) || starts.iter().any(|start| last.starts_with(start));
            assert!(is_ours, "it takes in the user's text: {taken:?}");
            let block = block_of(&Record::default());
            let mended = remains.replace(text, &block);
            let Found::Block { range, .. } = locate(&mended, TASK) else {
                panic!("still damaged: {mended:?}");
            };
            let reading = decode(&mended[range], Vec::new).expect("we wrote it");
            assert!(!reading.edits.touched);
        }
    }
}

fn as_a_hand_edit(lines: &str) {
    let mut sealed = Record { next: Some("x".into()), ..Record::default() };
    sealed.books.conditions.needs.push(CheckId("C1".into()));
    let until = "y".into();
    for detail in [
        Detail::Plain(ItemKind::Constraint),
        Detail::Approval(Answer::Pending),
        Detail::Blocker { until },
    ] {
        sealed.add(Item::new("x", detail));
    }
    let block = block_of(&sealed);
    let comments: Vec<_> = block.lines().filter(|line| line.starts_with("<!--")).collect();
    let edited = [comments[0], lines, comments[1], comments[2]].join("\n");

    for earlier in [vec![block.clone()], Vec::new()] {
        let knows_the_wording = !earlier.is_empty();
        let Ok(reading) = decode(&edited, || earlier) else { return };
        let record = reading.record;
        assert_grants_nothing(&record);
        assert!(record.books.conditions.needs.starts_with(&sealed.books.conditions.needs));
        for own in &sealed.items {
            let item = record.item(own.id()).expect("what binds is never lost");
            let may_be_denied = own.id().kind == ItemKind::Approval && item.text == own.text;
            assert!(item == own || may_be_denied || !knows_the_wording, "{item:?}");
        }
        let saved = decode(&block_of(&record), Vec::new).expect("we wrote it");
        assert_eq!(saved.record, record, "the next write changes what was typed");
    }
}

fn assert_grants_nothing(record: &Record) {
    for item in &record.items {
        let settles =
            matches!(item.detail, Detail::Approval(Answer::Granted(_) | Answer::Withdrawn { .. }));
        assert!(!settles, "{item:?}");
    }
}
