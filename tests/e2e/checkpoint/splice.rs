//! The artifact is the user's: a write inserts or replaces one block, and text stays text.

use std::fs;
use std::os::unix::fs::PermissionsExt;

use fastrand::Rng;

use crate::sandbox::{CHECKS, NEXT, Sandbox, only_inserts};

/// Pieces of the files that people keep.
const PARAGRAPHS: [&str; 16] = [
    "## Handoff",
    "## Handoff snapshot",
    "### Handoff",
    "Handoff\n-------",
    "## Coverage",
    "```markdown\n## Handoff\n```",
    "~~~\n<!-- wtk-handoff:begin v1 task=retry-policy revision=9 -->\n~~~",
    "- a list\n  - nested,\nlazily",
    "| a | b |\n|---|---|\n| 1 | 2 |",
    "> ## Handoff",
    "<details>\n<summary>More</summary>\n</details>",
    "    indented code",
    "trailing spaces  \t",
    "Ação, 日本語, 🦀",
    "<!-- a comment -->",
    "",
];

/// Pieces of text that mean something to Markdown, to WTK's validators or to us.
#[rustfmt::skip]
const WORDS: [&str; 40] = [
    "-->", "<!--", "<!-- wtk-handoff:end -->", "## Checks", "C9: x", "Proof:", "Run unit:", "```",
    "~~~", "`a`", "*", "**", "_", "__a__", "[ ]", "[a](b)", "![", "<b>", "&amp;", "&", "\\", "\\*",
    "|", "#", "1.", "-", " ", "  ", "\t", "\n", "\r\n", "\u{2028}", "\u{85}", "é🦀", "\"'", "=======",
    "(needs C1)", "**Until:**", "https://example.com/a_b_", "word",
];

fn around_the_block(project: &Sandbox) -> String {
    project.read(CHECKS).replace(&project.block(CHECKS), "BLOCK")
}

fn any_text(rng: &mut Rng) -> String {
    let mut words: Vec<_> = (0..rng.usize(1..7)).map(|_| rng.choice(WORDS).unwrap()).collect();
    words.insert(rng.usize(..=words.len()), "x");
    words.concat()
}

#[test]
fn a_first_write_only_inserts_and_a_later_one_changes_only_the_block() {
    let project = Sandbox::lean();
    let checklist = project.read(CHECKS);
    for seed in 0..40 {
        let mut rng = Rng::with_seed(seed);
        let mut parts: Vec<_> =
            (0..rng.usize(..7)).map(|_| rng.choice(PARAGRAPHS).unwrap()).collect();
        parts.insert(rng.usize(..=parts.len()), &checklist);
        let text = [rng.choice(["", "", "\u{feff}"]).unwrap(), &parts.join("\n\n")].concat()
            + rng.choice(["", "\n", "\n\n\n"]).unwrap();
        let text = text.replace('\n', rng.choice(["\n", "\r\n"]).unwrap());
        project.write(CHECKS, &text);

        project.ok(["checkpoint", "--next", NEXT]);
        assert!(only_inserts(text.as_bytes(), &project.bytes(CHECKS)), "seed {seed}");
        project.recover().finds(&[]).has("/next/text", NEXT);

        let around = around_the_block(&project);
        project.ok("checkpoint --next Other --limit 'No push'");
        assert_eq!(around_the_block(&project), around, "seed {seed}");
        project.remove(".wtk-handoff");
    }
}

#[test]
fn any_text_comes_back_as_typed_and_means_nothing_to_the_file() {
    let project = Sandbox::checkpointed();
    let (start, around) = (project.read(CHECKS), around_the_block(&project));
    let fields = [
        ("next", "/next/text"),
        ("phase", "/phase"),
        ("constraint", "/constraints/0/text"),
        ("limit", "/limits/0/text"),
        ("decision", "/decisions/0/text"),
        ("runtime", "/runtime/0/text"),
        ("ask", "/approvals/0/scope"),
        ("blocker", "/blockers/0/text"),
        ("until", "/blockers/0/until"),
    ];
    for seed in 0..40 {
        let mut rng = Rng::with_seed(seed);
        let typed = fields.map(|(flag, pointer)| (flag, pointer, any_text(&mut rng)));
        let flags = typed.iter().map(|(flag, _, text)| format!("--{flag}={text}"));
        project.write(CHECKS, &start);

        project.ok(["checkpoint".to_owned()].into_iter().chain(flags).collect::<Vec<_>>());

        // Without the journal, the block alone must give the text back.
        let recovery = project.remove(".wtk-handoff").remove(".git/wtk-handoff").recover();
        let recovery = recovery.finds(&["approval-open", "blocker-open"]);
        for (_, pointer, text) in typed {
            let line = text.replace("\r\n", " ").replace(['\n', '\u{85}', '\u{2028}'], " ");
            assert_eq!(recovery.text(pointer), line.trim(), "seed {seed}");
        }
        assert_eq!(recovery.each("checks", "id"), ["C1", "C2", "C3"], "seed {seed}");
        assert_eq!(around_the_block(&project), around, "seed {seed}");
        let is_inert = |line: &str| {
            line.starts_with("- **") || (line.starts_with("<!--") && line.ends_with("-->"))
        };
        assert!(project.block(CHECKS).lines().all(is_inert), "seed {seed}");
    }
}

#[test]
fn text_may_start_with_a_hyphen() {
    let project = Sandbox::checkpointed();
    project.ok(["checkpoint", "--limit", "--force is forbidden", "--next", "- tidy up"]);
    project.recover().has("/limits/0/text", "--force is forbidden").has("/next/text", "- tidy up");
}

#[test]
fn the_block_goes_at_the_top_of_the_section_above_its_notes() {
    let project = Sandbox::lean();
    project.append(CHECKS, "\n## Handoff\n\nMy note.\n\n## Swept\n\n- Nothing.\n");

    project.ok(["checkpoint", "--next", NEXT]);

    let end = "## Handoff\n\nBLOCK\n\nMy note.\n\n## Swept\n\n- Nothing.\n";
    assert!(around_the_block(&project).ends_with(end));
}

#[test]
fn line_endings_encoding_and_mode_stay() {
    let encodings: [fn(&str) -> Vec<u8>; 3] = [
        |text| text.into(),
        |text| format!("\u{feff}{text}").encode_utf16().flat_map(u16::to_le_bytes).collect(),
        |text| format!("\u{feff}{text}").encode_utf16().flat_map(u16::to_be_bytes).collect(),
    ];
    for encode in encodings {
        let project = Sandbox::lean();
        let before = encode(&project.read(CHECKS).replace('\n', "\r\n"));
        project.write(CHECKS, &before);
        fs::set_permissions(project.path(CHECKS), fs::Permissions::from_mode(0o640)).unwrap();

        project.ok("checkpoint --next Ação");

        let after = project.bytes(CHECKS);
        let count = |wanted| after.split(|byte| *byte == wanted).count();
        assert!(only_inserts(&before, &after) && count(b'\n') == count(b'\r'));
        assert_eq!(project.path(CHECKS).metadata().unwrap().permissions().mode() & 0o777, 0o640);
        project.recover().verdict("ready").finds(&[]).has("/next/text", "Ação");
    }
}

#[test]
fn a_legacy_encoding_is_kept_or_refused_and_never_garbled() {
    let project = Sandbox::lean();
    let before = [project.bytes(CHECKS), b"\nA\xe7\xe3o em Latin-1.\n".to_vec()].concat();

    let written = project.write(CHECKS, &before).run("checkpoint --next Go");

    written.exits(0);
    assert!(only_inserts(&before, &project.bytes(CHECKS)));
}
