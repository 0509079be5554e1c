//! Any text survives a block, and no hand edit loosens one.

use proptest::prelude::*;
use proptest::test_runner::RngSeed;
use wtk_model::{Answer, CheckId, Detail, Item, ItemKind, Reading, Record, Timestamp};

use super::*;

fn block_of(record: &Record) -> String {
    let stamp = Stamp { task: "café -->", number: 1, parent: None, at: Timestamp::UNIX_EPOCH };
    encode(record, &[], stamp).0
}

fn record_with(text: &str) -> Record {
    let own = || text.to_owned();
    let mut record = Record { next: Some(own()), phase: Some(own()), ..Record::default() };
    record.remarks.push(own());
    record.books.conditions.needs.push(CheckId("C1".into()));
    record.books.moved_to = Some(own());
    for detail in [
        Detail::Plain(ItemKind::Constraint),
        Detail::Approval(Answer::Pending),
        Detail::Approval(Answer::granted(own())),
        Detail::Blocker { until: own() },
        Detail::Check { proof: own(), inputs: vec!["src/**".into(), "!*.{md,txt}".into()] },
    ] {
        record.add(Item::new(own(), detail));
    }
    record
}

fn edited(from: &str, to: &str, with_history: bool) -> Reading {
    let block = block_of(&record_with("x"));
    assert!(block.contains(from), "{block}");
    let earlier = Vec::from_iter(with_history.then(|| block.clone()));
    decode(&block.replacen(from, to, 1), || earlier).unwrap()
}

fn hostile_text() -> impl Strategy<Value = String> {
    let piece = prop_oneof![
        "[ -~]{1,3}",
        "[^\0]",
        Just("<!-- wtk-handoff:end -->".to_owned()),
        Just(" **Until:** ".to_owned()),
        Just(" (needs C1)".to_owned()),
        "(&amp;|&#35;|__|  |\\\\|```|: |\n## |\u{2028})",
    ];
    prop::collection::vec(piece, 1..12)
        .prop_map(|pieces| pieces.concat().trim().to_owned())
        .prop_filter("texts are never empty", |text| !text.is_empty())
}

proptest! {
    #![proptest_config(ProptestConfig {
        rng_seed: RngSeed::Fixed(2),
        failure_persistence: None,
        ..ProptestConfig::with_cases(1500)
    })]

    #[test]
    fn any_text_comes_back_as_typed_and_stays_inside_its_line(text in hostile_text()) {
        let record = record_with(&text);
        let block = block_of(&record);

        let reading = decode(&block, Vec::new).unwrap();
        prop_assert_eq!(reading.record, record);
        prop_assert!(!reading.edits.touched);
        prop_assert_eq!(block.matches("<!--").count(), 3);
        let whole = Found::Block { range: 0..block.len(), line: 1 };
        prop_assert_eq!(locate(&block, "café -->"), whole);
        for line in block.split(|c: char| c.is_control() || "\u{2028}\u{2029}".contains(c)) {
            prop_assert!(line.starts_with("- **") || line.starts_with("<!-- "), "{}", line);
        }
    }
}

#[test]
fn a_binding_line_stands_as_it_was_written() {
    for (from, to) in [
        ("- **Constraint K1:** x\n", ""),
        ("K1:** x", "K1:** x, unless that is hard"),
        ("A1, pending", "A1, withdrawn"),
        ("A2, granted:** x", "A2, granted:** x and a deploy"),
        ("**Until:** x", "**Until:** now"),
        (" (needs C1)", ""),
        ("(needs C1)", "(needs C1; independent of A1)"),
    ] {
        let reading = edited(from, to, true);
        assert_eq!(reading.record, record_with("x"), "{to}");
        assert_eq!(reading.edits.loosened.len(), 1, "{to}");
    }
}

#[test]
fn with_no_earlier_copy_nothing_is_granted_and_no_id_is_lost() {
    let typed = edited("A1, pending", "A1, granted", false);
    assert_eq!(typed.record, record_with("x"));
    assert_eq!(Vec::from_iter(typed.edits.grants), ["A1".parse().unwrap()]);

    let widened = edited("A2, granted:** x", "A2, granted:** x and a deploy", false).record;
    assert_eq!(
        widened.item("A2".parse().unwrap()).unwrap().detail,
        Detail::Approval(Answer::Pending)
    );

    let deleted = edited("- **Constraint K1:** x\n", "", false).record;
    assert!(deleted.item("K1".parse().unwrap()).unwrap().text.contains("deleted by hand"));
}

#[test]
fn a_hand_edit_may_reword_the_next_action_and_add_to_what_binds() {
    let typed = "* **Next**: Do\n  y (needs C1, C2)\n- Limit: No `push`\n\nAsk about z";
    let Reading { record, edits, .. } = edited("- **Next:** x (needs C1)", typed, false);

    assert_eq!(record.next.as_deref(), Some("Do y"));
    assert_eq!(record.books.conditions.needs, [CheckId("C1".into()), CheckId("C2".into())]);
    assert_eq!(record.item("L1".parse().unwrap()).unwrap().text, "No `push`");
    assert_eq!(record.remarks, ["Ask about z", "x"]);
    assert!(edits.touched && edits.loosened.is_empty());
}

#[test]
fn a_typed_line_with_empty_parts_or_spare_spaces_reads_the_same_after_the_next_write() {
    for typed in [
        "- a **Until:**",
        "- Limit:  a",
        "- **Note:** **Until:** a",
        "- **Risk:** **Source:**",
        "- **Blocker:** a **Until:**",
        "- **Approval, denied:** a **Source:**",
        "- **Check:** a **Proof:**",
    ] {
        let record = edited("- **Next:**", &format!("{typed}\n- **Next:**"), true).record;
        assert_eq!(decode(&block_of(&record), Vec::new).unwrap().record, record, "{typed}");
    }
}

#[test]
fn the_highest_number_typed_by_hand_costs_no_item() {
    let record = salvage("- **Limit L4294967295:** a\n- **Limit:** b", Vec::new).record;
    assert_eq!(record.items.iter().map(|item| &item.text).collect::<Vec<_>>(), ["a", "b"]);
}

#[test]
fn mending_a_block_keeps_the_users_text_under_any_line_ending() {
    let text = "Above\n<!-- wtk-handoff:begin v1 task=a -->\n- **Next:** x\n\nBelow\n";
    for ending in ["\n", "\r\n", "\r"] {
        let text = text.replace('\n', ending);
        let Found::Damaged { remains: Some(remains), .. } = locate(&text, "a") else { panic!() };
        assert_eq!(remains.replace(&text, "New"), "Above\nNew\n\nBelow\n".replace('\n', ending));
    }
}
