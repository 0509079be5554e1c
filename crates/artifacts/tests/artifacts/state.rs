use wtk_artifacts::{Artifacts, decisions, place_block};
use wtk_model::DecisionStatus::{Active, PartlySuperseded, Superseded};
use wtk_model::Layout;

use crate::{BLOCK, Memory, STATE, read, task, texts};

fn project(text: &str) -> Artifacts {
    read(&task(Layout::Project, "project", STATE), &[(STATE, text)])
}

#[test]
fn native_fields_are_read_in_every_spelling() {
    for text in [
        "## Handoff\n**Feature**: a\n**Next step**: Go on\n**Blockers**: No key\n**Branch**: x",
        "## Handoff\n**Feature**: a **Next\nstep**: Go on **Blockers**: No\nkey **Branch**: x",
        "HANDOFF\n---\n- **Feature:** a\n- Next action: Go\n  on\n- Blockers:\n  - No key\n- Branch: `x` (new)",
        "# State\nFeature: a\nBranch: x, pushed\n## Next steps\n1. [x] Old\n2. Go on\n## Blockers\nNo key",
    ] {
        let notes = project(text).notes;
        let fields =
            notes.feature.iter().chain(&notes.next).chain(&notes.blockers).chain(&notes.branch);
        assert_eq!(texts(fields), ["a", "Go on", "No key", "x"], "{text}");
    }
}

#[test]
fn a_value_that_opens_with_none_blocks_nothing() {
    for value in
        ["None.", "n/a", "nenhum", "None. Waiting for nothing", "_none_", "-", "No blockers"]
    {
        assert_eq!(project(&format!("## Handoff\n- Blockers: {value}")).notes.blockers, []);
    }
    for value in ["Nothing compiles", "None of the keys work"] {
        assert_eq!(
            texts(&project(&format!("## Handoff\n- Blockers: {value}")).notes.blockers),
            [value]
        );
    }
}

#[test]
fn a_block_goes_in_the_handoff_section_and_changes_no_note() {
    for (text, heading, notes) in [
        ("## Handoff notes\nOld\n## Handoff\n*Mine*\n## End", "## Handoff\n", "*Mine*"),
        ("## About the handoff\n## SESSION HANDOFF 2\r\nA\r\nB", "HANDOFF 2\r\n", "A\nB"),
        ("## Work\n### Handoff\nMine", "### Handoff\n", "Mine"),
        ("# Handoff\n## Next\nGo\n## Lessons\nNo", "No\n\n## Handoff\n", "## Next\nGo"),
        ("# Goal\nShip\n# Next\nGo", "Go\n\n## Handoff\n", "# Next\nGo"),
    ] {
        let written = place_block(text, BLOCK);
        assert!(written[..written.find("<!--").unwrap()].trim_end().ends_with(heading.trim_end()));
        let (before, after) = (project(text), project(&written));
        assert_eq!([&before.notes.text, &after.notes.text], [notes, notes]);
        assert_eq!(before.notes.words, after.notes.words);
        assert_eq!(before.contract, after.contract);
    }
}

#[test]
fn decisions_are_followed_to_their_successors() {
    let state = "## Decisions\n| ID | Decision | Status |\n|-|-|-|\n| AD-001 | One | active |\n\
                 | AD-002 | Two | superseded by AD-005 |\n| AD-003 | Three | partially superseded by AD-005 |\n\n\
                 - **AD-004 (2026-01-02):** Four\n\n\
                 ### AD-005\n- **Decision**: Five\n- **Status**: active (supersedes AD-004)\n\
                 ### AD-006: Six\n**Status**: deprecated\n\
                 ### AD-007\n- **Decision**: Tokens are replaced daily, as in AD-001\n";
    let archive = "### AD-000\n- **Decision**: Zero\n- **Superseded by**: AD-005\n";
    let files = [(STATE, state), (".specs/DECISIONS-ARCHIVE.md", archive)];
    let mut found = decisions(STATE, &Memory(&files)).unwrap();
    found.sort_by(|a, b| a.id.cmp(&b.id));
    let by = || Some("AD-005".to_owned());
    assert_eq!(
        found.iter().map(|it| (it.statement.text.as_str(), it.status.clone())).collect::<Vec<_>>(),
        [
            ("Zero", Superseded(by())),
            ("One", Active),
            ("Two", Superseded(by())),
            ("Three", PartlySuperseded(by())),
            ("Four", Superseded(by())),
            ("Five", Active),
            ("Six", Superseded(None)),
            ("Tokens are replaced daily, as in AD-001", Active),
        ]
    );
}
