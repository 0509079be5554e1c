//! Any user's texts, one a line: they come back from a block as typed, and stay inside it.

#![no_main]

use wtk_fuzz::{TASK, block_of};
use wtk_markdown::Document;
use wtk_model::{Answer, CheckId, Detail, Item, ItemKind, Record, Said, Selection};
use wtk_render::block::{Found, decode, locate};

libfuzzer_sys::fuzz_target!(|input: &str| {
    // No argument can hold a NUL, and a text is trimmed before it is stored.
    let texts = input.split(['\n', '\0']).map(str::trim).filter(|text| !text.is_empty());
    let texts: Vec<_> = texts.collect();
    if texts.is_empty() {
        return;
    }
    let mut texts = texts.into_iter().cycle();
    let record = record(|| texts.next().unwrap_or_default().to_owned());
    let block = block_of(&record);

    let reading = decode(&block, Vec::new).expect("we wrote it");
    assert_eq!(reading.record, record);
    assert!(!reading.edits.touched);
    assert_eq!(locate(&block, TASK), Found::Block { range: 0..block.len(), line: 1 });
    assert_eq!(block.matches("<!--").count(), 3);
    assert!(!block.contains(|c: char| c.is_control() && c != '\n'));
    assert_eq!(Document::parse(&block).nodes().count(), 0);
});

fn record(mut text: impl FnMut() -> String) -> Record {
    let mut record = Record {
        next: Some(text()),
        phase: Some(text()),
        objective: Some(text()),
        used: vec![Selection { kind: "skill".into(), name: text() }],
        remarks: vec![text()],
        ..Record::default()
    };
    record.approach.risk = Some(text());
    record.books.conditions.needs.push(CheckId("C1".into()));
    record.books.moved_to = Some(text());
    for detail in [
        Detail::Plain(ItemKind::Constraint),
        Detail::Approval(Answer::Pending),
        Detail::Approval(Answer::granted(text())),
        Detail::Approval(Answer::Denied(Said::at(text()))),
        Detail::Approval(Answer::Withdrawn { because: text() }),
        Detail::Blocker { until: text() },
        Detail::Ref { kind: "pr".into() },
        Detail::Check { proof: text(), inputs: Vec::new() },
    ] {
        record.add(Item::new(text(), detail));
    }
    record
}
