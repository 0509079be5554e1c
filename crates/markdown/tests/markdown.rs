//! The crate as its callers use it.

use proptest::prelude::*;
use proptest::test_runner::RngSeed;
use wtk_markdown::{
    Document, Marker, NodeKind, Text, append_section, insert_block, replace_block, scan,
    without_blocks,
};

const BLOCK: &str =
    "<!-- wtk-handoff:begin v1 task=a -->\n- **Next:** Go\n<!-- wtk-handoff:end -->\n";

fn texts(source: &str) -> Vec<String> {
    let document = Document::parse(source);
    document.nodes().map(|node| node.cells().collect::<Vec<_>>().join("|")).collect()
}

#[test]
fn each_encoding_comes_back_byte_for_byte() {
    let utf16 = |text: &str, unit: fn(u16) -> [u8; 2]| text.encode_utf16().flat_map(unit).collect();
    for bytes in [
        "# ação €\r\n".into(),
        "\u{feff}# ação €\r\n".into(),
        utf16("\u{feff}# ação €\r\n", u16::to_le_bytes),
        utf16("\u{feff}# ação €\r\n", u16::to_be_bytes),
        utf16("# ação €\r\n", u16::to_le_bytes),
        Vec::from(b"# a\xe7\xe3o \x80\r\n"),
    ] {
        let text = Text::decode(&bytes).unwrap();
        assert_eq!(text.as_str(), "# ação €\r\n");
        assert_eq!(text.encode(text.as_str()), bytes);
    }
    let every_byte: Vec<u8> = (0x80..=0xff).flat_map(|byte| [byte, b' ']).collect();
    let text = Text::decode(&every_byte).unwrap();
    assert_eq!(text.encode(text.as_str()), every_byte);
}

#[test]
fn other_encodings_are_refused_by_name() {
    for (bytes, name) in [
        (&b"\xff\xfe\0\0#\0\0\0"[..], "UTF-32"),
        (b"\xff\xfe#\0x", "damaged UTF-16"),
        (b"\xff\xfe\x00\xd8#\0", "damaged UTF-16"),
        (b"a\xc3\xa7\xc3\xa3o \xe9", "mixed"),
        (b"# \xf0\xd2\xc9\xd7\xc5\xd4", "KOI8"),
        (b"text\0", "NUL"),
    ] {
        assert!(Text::decode(bytes).unwrap_err().to_string().contains(name), "{name}");
    }
}

#[test]
fn sections_and_lines_are_the_same_under_any_line_ending() {
    let source =
        "---\na: b\n---\nTop\n===\n```\n## No\n```\n## *One*\n### Sub\n> ## No\n\nTwo\n---\nend";
    for ending in ["\n", "\r\n", "\r"] {
        let source = source.replace('\n', ending);
        let document = Document::parse(&source);
        let found: Vec<_> = document
            .sections()
            .map(|s| (s.title(), document.line_at(s.range().start), s.nodes().count()))
            .collect();
        assert_eq!(found, [("Top", 4, 5), ("One", 9, 2), ("Sub", 10, 1), ("Two", 13, 1)]);
        assert_eq!(&source[document.sections().last().unwrap().body()], "end");
    }
}

#[test]
fn a_last_line_reads_the_same_without_its_ending() {
    let read = |source: &str| {
        let document = Document::parse(source);
        let kinds: Vec<_> = document.nodes().map(|node| (node.kind, node.offset)).collect();
        (kinds, texts(source))
    };
    for source in ["- [x]", "1. [ ]", "a\n\n-", "#", "a\n=", "a|b\n-|-", "|a|b|\n|-|-|\n|c", "a\\"]
    {
        assert_eq!(read(source), read(&format!("{source}\n")), "{source:?}");
    }
}

#[test]
fn plain_text_is_what_a_reader_sees() {
    assert_eq!(
        texts("**a** \\* [b](u) `` c `` `d\r\n  e`<!-- x --> V<T>\n\n|h|i|\n|-|-|\n|`a\\|b`||\n"),
        ["a * b `c` `d e` V<T>", "h|i", "`a|b`|"]
    );
    assert_eq!(texts("a&#10;b&#13;c&NewLine;d&nbsp;e"), ["a b c d e"]);
    let document = Document::parse("3. [x] a\n\n   b\n3. c\n   - d\n");
    let found: Vec<_> = document.nodes().map(|node| (node.kind, node.depth, node.text)).collect();
    let item = |number, ticked| NodeKind::Item { number, has_box: ticked, ticked };
    assert_eq!(
        found,
        [
            (item(Some(3), true), 1, "a"),
            (NodeKind::Paragraph, 1, "b"),
            (item(Some(4), false), 1, "c"),
            (item(None, false), 2, "d"),
        ]
    );
}

#[test]
fn a_piece_of_text_is_traced_to_its_source() {
    let source = "# T\n\n**a** &amp;\n  b _c_ `d` here\n";
    let document = Document::parse(source);
    let text = document.nodes().last().unwrap().text;
    assert_eq!(document.offset_of(&text[text.len() - 4..]), source.find("here"));
    assert_eq!(document.offset_of("elsewhere"), None);
    assert!(document.starts_bold(text) && !document.starts_bold(&text[2..]));
}

#[test]
fn blocks_are_found_when_indented_and_not_in_code() {
    let indented = BLOCK.replace("<!-- wtk-handoff:end", "\n    <!-- wtk-handoff:end");
    let text =
        format!("````\n```\n{BLOCK}````\n\n    <!-- wtk-handoff:end -->\n\n{indented}{BLOCK}");
    let marks = scan(&text);
    assert_eq!(marks.blocks.iter().map(|block| block.line).collect::<Vec<_>>(), [10, 14]);
    assert_eq!(marks.blocks[1].header, "v1 task=a");
    assert_eq!(&text[marks.blocks[1].body.clone()], "- **Next:** Go\n");
    assert_eq!(marks.strays, []);
}

#[test]
fn a_broken_block_is_stray_and_still_not_the_users_text() {
    let begin = Marker::Begin("v1 task=a".into());
    for (text, expected) in [
        (BLOCK.replace("<!-- wtk-handoff:end -->\n", "") + BLOCK, vec![begin.clone()]),
        (BLOCK.replace("begin v1", "facts"), vec![Marker::Facts, Marker::End]),
        (BLOCK.replace("Go\n", "Go\n## Mine\n"), vec![begin, Marker::End]),
    ] {
        let strays: Vec<_> = scan(&text).strays.into_iter().map(|stray| stray.marker).collect();
        assert_eq!(strays, expected);
        assert!(!texts(&text).concat().contains("Go") && !without_blocks(&text).contains("Go"));
    }
}

#[test]
fn a_conflict_is_not_a_setext_heading_or_an_example() {
    let hunk = "<<<<<<< HEAD\na\n=======\nb\n>>>>>>> other";
    let text = format!("Title\n=======\n```\n{hunk}\n```\n{hunk}\n");
    let conflicts = scan(&text).conflicts;
    assert_eq!(conflicts.len(), 1);
    assert_eq!((conflicts[0].line, &text[conflicts[0].range.clone()]), (10, hunk));
}

#[test]
fn an_insertion_adds_only_the_blank_lines_it_needs() {
    for (text, above) in
        [("", ""), ("a", "a\n\n"), ("a\n\n", "a\n\n"), ("~~~~\na", "~~~~\na\n~~~~\n\n")]
    {
        assert_eq!(append_section(text, "H", BLOCK), format!("{above}## H\n\n{BLOCK}"));
    }
    let text = "## H\r\n\r\nMine\r\n";
    let written = insert_block(text, &Document::parse(text).sections().next().unwrap(), BLOCK);
    assert_eq!(written, format!("## H\n\n{BLOCK}\nMine\n").replace('\n', "\r\n"));
    assert_eq!(without_blocks(&written), text);
}

#[test]
fn deep_nesting_is_cut_off() {
    for marker in ["- ", "> ", "1. ", "1) "] {
        let text = marker.repeat(50_000) + "a" + &"\n".repeat(50_000);
        assert!(Document::parse(&text).nodes().all(|node| node.depth < 40));
    }
}

fn markdown() -> impl Strategy<Value = String> {
    const LINES: &[&str] = &[
        "",
        "",
        "text é",
        "# One",
        "## Two",
        "  ## Two ##",
        "Setext",
        "===",
        "---",
        "- item",
        "  - [x] inner",
        "1. first",
        "> quote",
        "```",
        "  ```sh",
        "~~~~",
        "    code",
        "<!--",
        "-->",
        "<pre>",
        "<div>",
        "<?php",
        "| a | b |",
        "|---|---|",
        "[a]: /b",
        "key: value",
        "a `b",
        "\t",
    ];
    let line = (prop::sample::select(LINES), prop::sample::select(&["\n", "\n", "\r\n", "\r"][..]));
    (prop::collection::vec(line, 0..12), prop::sample::select(LINES)).prop_map(|(lines, last)| {
        lines.into_iter().flat_map(<[&str; 2]>::from).chain([last]).collect()
    })
}

proptest! {
    #![proptest_config(ProptestConfig {
        cases: 3000,
        rng_seed: RngSeed::Fixed(1),
        failure_persistence: None,
        ..ProptestConfig::default()
    })]

    #[test]
    fn a_first_write_only_inserts_and_a_later_one_changes_only_the_block(
        text in markdown(),
        choice in 0..3_usize,
    ) {
        let document = Document::parse(&text);
        let mut expected = texts(&text);
        let (at, first) = if let Some(section) = document.sections().nth(choice) {
            (section.body().start, insert_block(&text, &section, BLOCK))
        } else {
            expected.push("Handoff".into());
            (text.len(), append_section(&text, "Handoff", BLOCK))
        };
        prop_assert!(first.starts_with(&text[..at]) && first[at..].ends_with(&text[at..]));
        prop_assert_eq!(texts(&first), expected);

        let marks = scan(&first);
        prop_assert_eq!((marks.blocks.len(), marks.strays.len()), (1, 0));
        let second = replace_block(&first, marks.blocks[0].range.clone(), &BLOCK.replace("Go", "Stop"));
        prop_assert_eq!(second, first.replace("Go", "Stop"));
    }
}
