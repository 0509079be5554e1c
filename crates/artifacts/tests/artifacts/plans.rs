use wtk_model::Layout;

use crate::{CHECKS, PLAN, STATE, lean, read, task, texts};

#[test]
fn the_objective_is_stated_and_never_guessed() {
    for (text, expected) in [
        ("## Intent\nExport\nrows.\n6 checks in 3 slices · 0 open\n\nMore.", Some("Export rows.")),
        ("## Intent\n6 checks in 3 slices · 0 open", None),
        ("## Summary\nLater.\n## 1. Objetivo\nExportar.", Some("Exportar.")),
        ("# T\n**Owner:** Ana\n**Goal:** Export `a`\n**Status:** new", Some("Export `a`")),
        (
            "# T\nProfile: light\n\nLet people export their rows.",
            Some("Let people export their rows."),
        ),
        ("# T\nEach check names the proof that settles it.", None),
        ("# Goal tracker\n## Problem\n[what is wrong]\n\nTBD", None),
    ] {
        assert_eq!(texts(&lean(&[(CHECKS, text)]).objective).pop(), expected, "{text}");
    }
}

#[test]
fn criteria_keep_their_words_through_ticks_and_renumbering() {
    for (text, ids) in [
        ("## Criteria\n### S1: A\nIntro.\n1. One\n### S2: B\n2. Two", ["AC 1", "AC 2"]),
        ("## Criteria\n4. [x] One\n4. Two ✅", ["AC 4", "AC 5"]),
        (
            "**Acceptance Criteria**:\n1. One\n\nText\n- no\n\nAcceptance criteria\n1. Two",
            ["AC 1", "AC 2"],
        ),
        ("## Criteria\n- **EXP-01**: One\n  - Two", ["EXP-01", "EXP-01.1"]),
        (
            "## Criteria\n| ID | Text | Status |\n|-|-|-|\n| AC7 | One | In checks |\n| 9 | Two | |",
            ["AC 7", "AC 9"],
        ),
    ] {
        let criteria = lean(&[(PLAN, text)]).criteria;
        assert_eq!(texts(criteria.iter().map(|it| &it.statement)), ["One", "Two"], "{text}");
        assert_eq!(criteria.iter().map(|it| &it.id).collect::<Vec<_>>(), ids, "{text}");
    }
}

#[test]
fn terms_leave_out_what_says_nothing() {
    let contract = lean(&[(
        PLAN,
        "## Landing\n| # | Door | Shape |\n|-|-|-|\n| 1 | Index | unique |\n| 2 | None | |\n\n\
         - Nothing else in this change is hard to reverse\n\
         ## Out of scope\nNone.\n## Constraints\n- None of the routes may change\n- No new crate\n\
         ## Sources\n- a - **binding**\n- b - non-binding\n\
         ## Assumptions\n| # | Kind | Question |\n|-|-|-|\n| 1 | blocks | Which key? |\n\
         | 2 | blocks go-live | Which day? |\n| 3 | blocks | None |\n",
    )]);
    let binding: Vec<_> = contract.binding.iter().map(|it| texts(&it.entries)).collect();
    assert_eq!(binding, [["Index | unique"], ["a - binding"]]);
    assert_eq!(texts(&contract.constraints), ["None of the routes may change", "No new crate"]);
    assert_eq!(texts(&contract.questions), ["Which key?"]);
}

#[test]
fn a_receipt_grants_only_on_a_clear_yes() {
    for (decision, expected) in [
        ("approved", Some(true)),
        ("Approved with no changes; do not push", Some(true)),
        ("the user said \"go ahead\"", Some(true)),
        ("Aprovado", Some(true)),
        ("not approved", Some(false)),
        ("pending", Some(false)),
        ("rejected", Some(false)),
        ("approved | rejected", Some(false)),
        ("approved if legal agrees", Some(false)),
        ("approved, then withdrawn", Some(false)),
        ("do not build yet", Some(false)),
        ("<approved or rejected>", None),
        ("[decision]", None),
        ("TBD", None),
        ("n/a", None),
        ("", None),
    ] {
        let text =
            format!("## Approval\n- Decision: approved\n* decision: {decision}\n- Scope: S1\n");
        let receipt = lean(&[(PLAN, &text)]).receipt;
        assert_eq!(receipt.map(|receipt| receipt.granted), expected, "{decision}");
    }
    let receipt = "## Approval\n- Decision: approved\n";
    assert!(lean(&[(".specs/features/a/spec.md", "# Spec"), (CHECKS, receipt)]).receipt.is_some());
    assert!(lean(&[(PLAN, "# Plan"), (CHECKS, receipt)]).receipt.is_none());
}

#[test]
fn a_file_that_the_contract_names_is_read_or_missing() {
    assert_eq!(lean(&[]).missing, [CHECKS]);
    assert_eq!(lean(&[(CHECKS, &format!("Profile: light Plan:\n{PLAN}"))]).missing, [PLAN]);
    assert_eq!(lean(&[(CHECKS, "Plan: `plan.md`")]).missing, [PLAN]);
    for line in ["Plan: none - see a.md", "Plan: `../../../../x.md`", "Plan: `/etc/x.md`"] {
        assert_eq!(lean(&[(CHECKS, line)]).missing, [""; 0], "{line}");
    }
    let checklist = "Sources:\n\n- `.tasks/b.md#approval` - x\n- .tasks/c.md\n";
    let files = [(".checks/a.md", checklist), (".tasks/b.md", "## Intent\nExport.")];
    let contract = read(&task(Layout::Modular, "a", ".checks/a.md"), &files).contract;
    assert_eq!(contract.files, [".tasks/b.md", ".checks/a.md"]);
    assert_eq!(contract.missing, [".tasks/c.md"]);
    assert_eq!(texts(&contract.objective), ["Export."]);
}

#[test]
fn a_feature_with_no_checklist_has_the_state_files_notes() {
    let files = [
        (".specs/features/a/spec.md", "## Problem Statement\nExport."),
        (STATE, "## Handoff\n- **Next step**: Design"),
    ];
    let artifacts = read(&task(Layout::Project, "a", STATE), &files);
    assert_eq!(texts(&artifacts.contract.objective), ["Export."]);
    assert_eq!(texts(&artifacts.notes.next), ["Design"]);
    assert_eq!(read(&task(Layout::Project, "a", STATE), &files[1..]).contract.missing, [PLAN]);
}
