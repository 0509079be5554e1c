//! Each workflow's rules, on small files.

use std::fs;

use strum::VariantArray as _;
use tempfile::TempDir;
use wtk_model::{Contract, Proof, Step, StepState, Workflow};

use super::{follow, read, row};
use crate::Disk;

fn disk(files: &[(&str, &str)]) -> (TempDir, Disk) {
    let dir = TempDir::new().unwrap();
    for (path, text) in files {
        let path = dir.path().join(path);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(path, text).unwrap();
    }
    let disk = Disk::new(dir.path());
    (dir, disk)
}

/// The contract of the plan that the first of `files` belongs to.
fn contract(files: &[(&str, &str)]) -> Contract {
    let (_dir, disk) = disk(files);
    read(&disk, &follow(&disk, files[0].0).unwrap()).unwrap()
}

fn steps(files: &[(&str, &str)]) -> Vec<Step> {
    contract(files).plan.unwrap().steps
}

/// A letter for each step: `x` if it is ticked, `r` if it is reported, and else `o`.
fn states(files: &[(&str, &str)]) -> String {
    let letter = |step: Step| match step.state {
        StepState::Open => 'o',
        StepState::Reported => 'r',
        StepState::Ticked => 'x',
    };
    steps(files).into_iter().map(letter).collect()
}

const GSD: &str = ".planning/phases/01-upload/01-02-PLAN.md";
const SUPERPOWERS: &str = "docs/superpowers/plans/2026-01-05-retry.md";

#[test]
fn every_workflow_has_its_row() {
    for workflow in Workflow::VARIANTS {
        assert_eq!(row(*workflow).workflow, *workflow);
    }
}

#[test]
fn a_box_is_a_list_item_that_starts_with_one() {
    for (text, expected) in [
        ("- [ ] a\n* [x] b\n+ [X] c\n1. [-] d\n2) [~] e", "oxxoo"),
        ("- [ ] a\r\n        - [x] deep\r- [ ]\r", "oxo"),
        ("-\t[x]\ta\n-\u{a0}[\u{a0}]\u{a0}b\n> - [ ] quoted", "xoo"),
        ("- [P] a\n- [x](url)\n[ ] bare\n-[ ] tight\n- text [ ]\n- []\n- [?] odd", ""),
        ("- [ ]* a\n- [x]\\* b", "ox"),
        ("````md\n```\n- [ ] a\n```\n````\n  ~~~\n- [ ] b\n  ~~~\n- [x] c", "x"),
        ("<!--\n- [ ] a\n-->\n<!-- - [ ] b -->\n- [x] c <!-- why\n- [ ] d -->", "xo"),
        ("- ```\n  - [ ] a\n  ```\n```one``` line\n- [x] b", "x"),
        ("- [x] a\n```\n- [ ] never closed\n<!--\n- [ ] nor this", "xoo"),
    ] {
        assert_eq!(states(&[("plan.md", &format!("# Plan\n\n{text}"))]), expected, "{text}");
    }
}

#[test]
fn each_workflow_counts_by_its_own_rule() {
    let spec = ("specs/1-a/spec.md", "# A");
    let summary = ".planning/phases/01-upload/01-02-SUMMARY.md";
    let tagged =
        "<tasks>\n<task>\n</task>\n```\n<task>\n```\n  <task type=\"checkpoint\">\n- [x] a";
    let progress = (
        ".superpowers/sdd/2026-01-05-retry/progress.md",
        "Task 1: complete (3 commits)\nTask 2: completely broken",
    );
    for (files, expected) in [
        (
            &[
                ("specs/1-a/tasks.md", "- [x] **T001** a\n- [~] t2 b\n- [ ] T### c\n- [ ] Tidy"),
                spec,
            ][..],
            "xo",
        ),
        (&[("specs/1-a/Tasks.md", "- [x] a\n- [ ] b"), spec], "xo"),
        (
            &[(
                "openspec/changes/a/tasks.md",
                "- [x] 1.1 a\n```\n- [ ] b\n```\n<!--\n- [ ] c\n-->",
            )],
            "xoo",
        ),
        (
            &[(".kiro/specs/a/tasks.md", "- [-] 1. a\n- [x] 1.1 b\n- [ ]* 1.2 c\n- [x]* 1.3 d")],
            "ox",
        ),
        (&[(GSD, tagged)], "oo"),
        (&[(GSD, tagged), (summary, "---\nstatus: partial\n---")], "xx"),
        (&[(GSD, tagged), (summary, "---\r\nStatus: \"Halted\"\r\n---")], "oo"),
        (&[(GSD, tagged), (".planning/phases/01-upload/SUMMARY.md", "")], "oo"),
        (&[(GSD, "## Tasks\n### Task 1: a\n- [x] b\n#### **task 2** c")], "oo"),
        (
            &[(SUPERPOWERS, "### Task 1: a\n- [x] **Step 1: b**\n- [ ] step 2 c\n- [ ] Review")],
            "xo",
        ),
        (&[(SUPERPOWERS, "### Task 1: a\n**Step 1: b**\n### Task 2: c\n- [x] Review")], "oo"),
        (&[(SUPERPOWERS, "### Task 1: a\n- [x] b\n- [ ] c\n- [ ] d")], "xoo"),
        (
            &[
                (SUPERPOWERS, "## Task 1\n- [x] Step 1\n- [ ] Step 2\n## Task 2\n- [ ] Step 1"),
                progress,
            ],
            "xro",
        ),
    ] {
        assert_eq!(states(files), expected, "{files:?}");
    }
}

#[test]
fn a_path_names_the_plan_that_it_belongs_to() {
    let boxes = "- [ ] a";
    let (_dir, disk) = disk(&[
        ("specs/1-a/spec.md", "# A"),
        ("specs/1-a/tasks.md", boxes),
        ("specs/1-a/checklists/done.md", boxes),
        ("app/openspec/changes/archive/2026-01-05-a/proposal.md", "# A"),
        (".kiro/specs/web/a/requirements.md", "# A"),
        (GSD, "# A"),
        (".planning/phases/01-upload/01-CONTEXT.md", boxes),
        (".planning/task_plan.md", boxes),
        ("docs/plans/a.md", "**Goal:** A\n\n## Task 1: b"),
        ("README.md", "# Uploader\n\nIt uploads."),
        ("src/a.rs", boxes),
    ]);
    for (path, expected) in [
        ("specs/1-a/tasks.md", "spec-kit specs/1-a"),
        ("specs", "spec-kit specs/1-a"),
        ("specs/1-a/checklists/done.md", "markdown specs/1-a/checklists/done.md"),
        (
            "app/openspec/changes/archive/2026-01-05-a",
            "openspec app/openspec/changes/archive/2026-01-05-a",
        ),
        (".kiro/specs/web/a/requirements.md", "kiro .kiro/specs/web/a"),
        (".planning/phases/01-upload", &format!("gsd {GSD}")),
        (".planning/task_plan.md", "markdown .planning/task_plan.md"),
        ("docs/plans/a.md", "superpowers docs/plans/a.md"),
        ("README.md", ""),
        ("src/a.rs", ""),
        ("src", ""),
        ("specs/1-a/plan.md", ""),
    ] {
        let found = follow(&disk, path).map(|it| format!("{} {}", it.plan.workflow, it.plan.path));
        assert_eq!(found.unwrap_or_default(), expected, "{path}");
    }
}

#[test]
fn the_objective_is_at_its_place_or_else_the_first_prose() {
    let spec = ("specs/1-a/spec.md", "# A\n\n**Status**: Draft\n**Input**: Retry uploads");
    for (files, expected) in [
        (&[("specs/1-a/plan.md", "## Summary\n\nBack *off*.\n\nMore."), spec][..], "Back off."),
        (
            &[("specs/1-a/plan.md", "## Summary\n\n[Extract it]\n\n## Notes\n\nOther."), spec],
            "Retry uploads",
        ),
        (
            &[
                (
                    "specs/1-a/plan.md",
                    "**Rama**: a\n\n> Nota\n\n- uno\n\n## Resumen\n\nReintentar.",
                ),
                spec,
            ],
            "Reintentar.",
        ),
        (
            &[("openspec/changes/a/proposal.md", "Intro.\n\n## WHY\n\nUploads fail.")],
            "Uploads fail.",
        ),
        (
            &[("openspec/changes/a/proposal.md", ""), ("openspec/changes/a/tasks.md", "# Retry")],
            "Retry",
        ),
        (&[("TODO.md", "# Retry\n\nStatus: draft\n\n- [ ] a")], "Retry"),
        (&[("TODO.md", "- [ ] a")], "Carry out the plan"),
        (&[(".kiro/specs/a/bugfix.md", "## Introduction\n\nIt hangs.")], "It hangs."),
        (&[(GSD, "<objective>\nRetry\nuploads.\n\nPurpose: more\n</objective>")], "Retry uploads."),
        (&[(SUPERPOWERS, "# A\n\n**Goal:** Retry.\n**Architecture:** A queue.")], "Retry."),
        (&[("TODO.md", "---\nkey: value\n---\n# Retry uploads\n\n- [ ] a")], "Retry uploads"),
    ] {
        assert_eq!(contract(files).objective.unwrap().text, expected, "{files:?}");
    }
}

#[test]
fn a_step_is_the_same_whatever_its_box_its_number_and_its_wrapping() {
    let digest = |text| steps(&[("plan.md", text)])[0].digest;
    for (old, new, is_same) in [
        ("- [ ] T001 [P] Add the cap", "* [X] **T007** [US1] Add the cap ✅", true),
        ("- [ ] 1.2 Add the cap", "- [x] 3. Add\n  the cap\n  - a detail", true),
        ("- [ ] Add the cap", "- [x] ~~Add the cap~~", true),
        ("- [ ] Add the cap", "- [ ] Add a cap", false),
        ("- [ ] 3 retries at most", "- [ ] 5 retries at most", false),
        ("## Task 1: Cap\n- [ ] Step 1: Test", "## Task 2: Cap\n- [ ] Step 3: Test", true),
        ("## Task 1: Cap\n- [ ] Step 1: Test", "## Task 1: Wait\n- [ ] Step 1: Test", false),
    ] {
        assert_eq!(digest(old) == digest(new), is_same, "{old} | {new}");
    }
}

#[test]
fn only_an_automated_tag_in_a_verify_tag_is_a_command() {
    for (verify, expected) in [
        (
            "<verify><automated>a &amp;&amp; b &amp;lt; && c <d</automated></verify>",
            &["a && b &lt; && c <d"][..],
        ),
        (
            "<verify>\r\n <automated>\r\n a \\\r\n b\r\n </automated>\r\n <automated>`c`</automated>\r\n</verify>",
            &["a \\\n b", "c"],
        ),
        ("<verify><automated><![CDATA[a &amp; b]]></automated></verify>", &["a &amp; b"]),
        ("<verify><automated>MISSING: write it first</automated></verify>", &[]),
        ("<verify>npm test</verify>", &[]),
        ("<action>Put <verify><automated>a</automated></verify> in it</action>", &[]),
        ("<action>\n```\n<verify><automated>a</automated></verify>\n```\n</action>", &[]),
        ("<verify>\n<automated>never closed\n<automated>a</automated>\n</verify>", &["a"]),
    ] {
        let checks =
            contract(&[(GSD, &format!("<task>\n<name>Cap</name>\n{verify}\n</task>"))]).checks;
        let proofs: Vec<_> = checks.into_iter().flat_map(|check| check.proofs).collect();
        assert_eq!(
            proofs,
            expected.iter().map(|it| Proof::Command((*it).into())).collect::<Vec<_>>(),
            "{verify}"
        );
    }
}
