use wtk_artifacts::agentit::{SECTIONS, STATE_FILE, sections, template};
use wtk_artifacts::{Artifacts, place_block};
use wtk_model::{Contract, Layout};

use crate::{BLOCK, read, task, texts};

fn state(text: &str) -> Artifacts {
    read(&task(Layout::Agentit, "agentit", STATE_FILE), &[(STATE_FILE, text)])
}

#[test]
fn an_untouched_template_says_nothing() {
    let text = place_block(&template("", "2026-01-02"), BLOCK);
    assert_eq!((sections(&text).missing(), sections(&text).unfilled()), (vec![], SECTIONS.into()));
    assert_eq!(sections(&text).get("Next actions"), Some("1."));
    let Artifacts { contract, notes } = state(&text);
    assert_eq!(contract, Contract { files: vec![STATE_FILE.into()], ..Contract::default() });
    assert_eq!(notes.text, "Status: not started");
    assert_eq!((notes.next, notes.branch), (None, None));
    assert!(notes.decisions.is_empty() && notes.claims.is_empty() && notes.selections.is_empty());
}

#[test]
fn a_goal_cannot_open_a_section() {
    let text = template("Ship\n## Recovery\n```\n<!--", "2026-01-02");
    assert_eq!(sections(&text).unfilled(), SECTIONS[1..]);
    assert_eq!(texts(&state(&text).contract.objective), ["Ship ## Recovery ``` <!--"]);
}

#[test]
fn sections_are_cut_as_agentit_cuts_them() {
    let found = sections("## Goal\r\nOld\r\n```\r\n## Goal \r\n New\r\n## decisions\r\n");
    assert_eq!(found.get("Goal"), Some("New"));
    assert_eq!(found.missing(), SECTIONS[1..]);
}

#[test]
fn a_filled_state_is_read_field_by_field() {
    let text = [
        ("**Branch:** (unset)", "**Branch:** feat/x"),
        ("criteria:", "criteria: It is fast"),
        ("Constraints:", "Constraints:\n  - No new crate\n  - Keep the API"),
        ("Non-goals:", "Non-goals: A UI"),
        ("packs: (unset)", "packs: backend, data"),
        ("references:", "references: tdd, docs/a.md; tools: rg"),
        ("relevant):", "relevant): github"),
        ("design decisions:", "design decisions: Use SQLite"),
        ("results:", "results: 12 passed"),
        ("needed:", "needed: A load test"),
        ("\n1.\n", "\n1. Add the index\n2. Ship\n"),
        ("\n-\n", "\n- Which key?\n"),
    ]
    .iter()
    .fold(template("Speed up search", "2026-01-02"), |text, (old, new)| text.replace(old, new));
    let Artifacts { contract, notes } = state(&text);
    assert_eq!(texts(&contract.objective), ["Speed up search"]);
    assert_eq!(contract.criteria[0].statement.text, "It is fast");
    assert_eq!(texts(&contract.constraints), ["No new crate", "Keep the API"]);
    assert_eq!(texts(&contract.binding[0].entries), ["A UI"]);
    assert_eq!(texts(&contract.questions), ["Which key?"]);
    assert_eq!(texts(notes.next.iter().chain(&notes.branch)), ["Add the index", "feat/x"]);
    assert_eq!(texts(&notes.decisions), ["Stable product/technical/design decisions: Use SQLite"]);
    assert_eq!(texts(&notes.claims), ["Latest results: 12 passed"]);
    assert_eq!(
        notes.selections.iter().map(|(kind, name)| format!("{kind}={name}")).collect::<Vec<_>>(),
        ["pack=backend", "pack=data", "skill=tdd", "reference=docs/a.md", "tool=rg", "mcp=github"]
    );
}
