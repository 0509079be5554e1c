//! Artifacts as people and their tools save them give the clean file's result, or name the cause.

use serde_json::Value;

use crate::sandbox::{CHECKS, NEXT, PLAN, Sandbox, only_inserts};

type Save = fn(&str) -> Vec<u8>;

const FORMS: [(&str, Save); 16] = [
    ("CRLF", |text| text.replace('\n', "\r\n").into()),
    ("CR", |text| text.replace('\n', "\r").into()),
    ("mixed endings", |text| text.replace("\n\n", "\r\n\n").into()),
    ("byte order mark", |text| format!("\u{feff}{text}").into()),
    ("UTF-16LE", |text| utf16(&format!("\u{feff}{text}"), u16::to_le_bytes)),
    ("UTF-16BE with no mark", |text| utf16(text, u16::to_be_bytes)),
    ("Latin-1", |text| text.chars().map(|c| u8::try_from(c).unwrap()).collect()),
    ("no final newline", |text| text.trim_end().into()),
    ("trailing spaces", |text| text.replace('\n', "  \n").into()),
    ("YAML front matter", |text| format!("---\ntitle: Retry\n# Handoff\n---\n{text}").into()),
    ("TOML front matter", |text| format!("+++\ntitle = 'Retry'\n+++\n\n{text}").into()),
    ("capitals", |text| headings(text, |title| format!("## {}", title.to_uppercase()))),
    ("setext", |text| headings(text, |title| format!("{title}\n---"))),
    ("closed headings", |text| headings(text, |title| format!(" ## {title} ##"))),
    ("no-break spaces in headings", |text| {
        headings(text, |title| format!("## {title}").replace(' ', "\u{a0}"))
    }),
    ("no-break spaces in prose", |text| {
        let text = text.replace("(AC ", "(AC\u{a0}").replace(" - ", "\u{a0}-\u{a0}");
        text.replace("1. ", "1.\u{a0}").replace("- Res", "-\u{a0}Res").into()
    }),
];

fn utf16(text: &str, bytes: fn(u16) -> [u8; 2]) -> Vec<u8> {
    text.encode_utf16().flat_map(bytes).collect()
}

fn headings(text: &str, spell: fn(&str) -> String) -> Vec<u8> {
    let lines = text.lines().map(|line| line.strip_prefix("## ").map_or(line.to_owned(), spell));
    lines.flat_map(|line| (line + "\n").into_bytes()).collect()
}

fn accented() -> Sandbox {
    let project = Sandbox::lean();
    project.replace(PLAN, "the server", "the café").replace(CHECKS, "The wait", "The naïve wait");
    project
}

fn save(project: &Sandbox, form: Save) {
    for path in [PLAN, CHECKS] {
        project.write(path, form(&project.read(path)));
    }
}

/// What a recovery says of the contract and the record, less the places.
fn meaning(project: &Sandbox) -> Vec<Value> {
    let recovery = project.recover();
    let binding = recovery.each("binding", "title").join(" ").to_lowercase();
    let of_check =
        |n| ["id", "claim", "criteria", "status"].map(|key| format!("/checks/{n}/{key}"));
    let others = ["/verdict", "/findings", "/objective/text", "/next", "/limits/0/text"];
    let pointers = (0..3).flat_map(of_check).chain(others.map(String::from));
    pointers.map(|pointer| recovery.at(&pointer).clone()).chain([binding.into()]).collect()
}

fn checkpoint(project: &Sandbox) -> &Sandbox {
    project.ok(["checkpoint", "--next", NEXT, "--limit", "No déjà vu"]);
    project
}

#[test]
fn a_file_in_any_form_is_read_as_the_clean_one_and_only_added_to() {
    let clean = meaning(checkpoint(&accented()));
    for (name, form) in FORMS {
        let project = accented();
        save(&project, form);
        let before = project.bytes(CHECKS);

        assert_eq!(meaning(checkpoint(&project)), clean, "{name}");
        assert!(only_inserts(&before, &project.bytes(CHECKS)), "{name}");
    }
}

#[test]
fn saving_a_file_in_another_form_after_the_checkpoint_changes_nothing() {
    let project = accented();
    let clean = meaning(checkpoint(&project));
    let (plan, checks) = (project.read(PLAN), project.read(CHECKS));
    for (name, form) in FORMS {
        save(project.write(PLAN, &plan).write(CHECKS, &checks), form);
        assert_eq!(meaning(&project), clean, "{name}");
    }
}

#[test]
fn a_file_that_would_be_garbled_is_refused_by_its_cause() {
    let forms: [(&str, Save); 5] = [
        ("UTF-32", |text| text.chars().flat_map(|c| u32::from(c).to_le_bytes()).collect()),
        ("damaged UTF-16", |text| [utf16(text, u16::to_le_bytes), vec![b'x']].concat()),
        ("NUL", |text| format!("{text}\0\0").into()),
        ("mixed", |text| [text.as_bytes(), "é ".as_bytes(), b"\xe9"].concat()),
        ("Shift JIS", |text| [text.as_bytes(), b"\x82\xb1\x82\xf1\x82\xc9"].concat()),
    ];
    for (cause, form) in forms {
        let project = Sandbox::checkpointed();
        project.write(CHECKS, form(&project.read(CHECKS)));
        for command in ["recover", "checkpoint --next Go", "restore"] {
            project.refuses(command, 2, "unknown-encoding").says(cause).says(CHECKS);
        }
    }
}

#[test]
fn a_file_that_a_failed_save_emptied_loses_nothing_that_binds() {
    let project = accented();
    checkpoint(&project).write(CHECKS, "");
    project.recover().verdict("stale").has("/limits/0/text", "No déjà vu").says("block-missing");
}

#[test]
fn a_formatter_that_cannot_keep_a_control_character_loosens_nothing() {
    let project = Sandbox::checkpointed();
    project.ok(["checkpoint", "--limit", "No \u{1b}[31mred"]);
    project.replace(CHECKS, "&#27;", "\u{fffd}").recover().verdict("ready").finds(&[]);
}
