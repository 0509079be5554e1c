use wtk_model::{Check, Proof};

use crate::{BLOCK, CHECKS, lean, texts};

fn checks(text: &str) -> Vec<Check> {
    lean(&[(CHECKS, text)]).checks
}

fn ticked(text: &str) -> String {
    let checks = checks(text);
    checks.iter().filter(|check| check.ticked.is_some()).map(|check| check.id.0.as_str()).collect()
}

#[test]
fn checks_come_with_their_slices_lines_and_citations() {
    let contract = lean(&[(
        CHECKS,
        "## Checks\n### S1 - Export\n**C2** - Quotes\ncommas (EXP-01, AC 1, 3-4)\nProof: `a`\n\n\
         Proof: `b`\n### S2: Import\nC1: Reads (AD-004)\nProof: `c`\n\
         ```\nC7: example\nProof: `d`\n```\n## Swept\nProof: `e`\n",
    )]);
    let [first, second] = &contract.checks[..] else { panic!("{contract:?}") };
    assert_eq!((first.claim.text.as_str(), first.claim.source.line), ("Quotes commas", 3));
    assert_eq!(first.criteria, ["EXP-01", "AC 1", "AC 3", "AC 4"]);
    assert_eq!((first.proofs.len(), second.proofs.len()), (2, 1));
    assert_eq!(second.claim.text, "Reads (AD-004)");
    let slices: Vec<_> =
        contract.slices.iter().map(|s| (s.id.as_str(), s.checks.clone())).collect();
    assert_eq!(slices, [("S1", vec![first.id.clone()]), ("S2", vec![second.id.clone()])]);
}

#[test]
fn only_a_lone_code_span_or_a_run_form_is_a_command() {
    let shared = |name: &str, command: Option<&str>, words: &[&str]| Proof::Shared {
        name: name.into(),
        command: command.map(Into::into),
        words: words.iter().map(|&word| word.into()).collect(),
    };
    let unit = |words| shared("unit", Some("cargo test"), words);
    for (value, expected) in [
        ("`grep -c '*a*'  b`", Proof::Command("grep -c '*a*'  b".into())),
        ("`` echo `date` ``", Proof::Command("echo `date`".into())),
        ("`a`\nThis covers the edge.", Proof::Command("a".into())),
        ("`a`\nwith the window focused", Proof::Prose("`a` with the window focused".into())),
        ("`a`, `b`", list(&["a", "b"], "`a`, `b`")),
        ("`a` and `b`.", list(&["a", "b"], "`a` and `b`.")),
        ("`a` (the `x` case); `b`", list(&["a", "b"], "`a` (the `x` case); `b`")),
        ("`a`, `b`\nBoth need the queue.", list(&["a", "b"], "`a`, `b` Both need the queue.")),
        ("`a` or `b`", Proof::Prose("`a` or `b`".into())),
        ("`a` -> `ok`", Proof::Prose("`a` -> `ok`".into())),
        ("`a`, `# later`", Proof::Prose("`a`, `# later`".into())),
        ("(see `a`)", Proof::Prose("(see `a`)".into())),
        ("npm\nrun unit:all", Proof::Prose("npm run unit:all".into())),
        ("cargo test", Proof::Prose("cargo test".into())),
        ("run manually", Proof::Prose("run manually".into())),
        ("run unit", unit(&[])),
        ("run unit | a::b ... ok", unit(&["a::b", "...", "ok"])),
        ("run unit | a PASSED", unit(&["a", "PASSED"])),
        ("run unit | ✓ a ✅", unit(&["✓", "a"])),
        ("`run unit | a`", unit(&["a"])),
        ("run raw | a", shared("raw", Some("pytest a/*/b*.py"), &["a"])),
        ("run Unit | a", shared("Unit", None, &["a"])),
        ("run other | ok", shared("other", None, &["ok"])),
    ] {
        let header = "Run unit: `old`\nRun raw: pytest a/*/b*.py\nRun unit: `cargo test`";
        let checks = checks(&format!("{header}\n\n**C1** - x\nProof: {value}\n"));
        assert_eq!(checks[0].proofs, [expected], "{value}");
    }
}

#[test]
fn a_mark_ticks_a_check_and_leaves_its_wording() {
    let wording = checks("**C1** - Quotes a cell (AC 1)\nProof: `t`")[0].wording();
    for text in [
        "- [x] **C1** - Quotes a cell (AC 1)\n  Proof: `t`",
        "[x] **C1** - Quotes a cell\nProof: `t`",
        "✅ **C1** - Quotes a cell\nProof: `t`",
        "**C1** ✅ - Quotes a cell\nProof: `t`",
        "**C1** [x] Quotes a cell\nProof: `t`",
        "**C1** (done) - Quotes a cell\nProof: `t`",
        "**C1** - DONE - Quotes a cell\nProof: `t`",
        "**C1** - ✔️ Quotes a cell\nProof: `t`",
        "**C1** - Quotes a cell (AC 1) ✅\nProof: `t`",
        "**C1** - Quotes a cell✅ (AC 2)\nProof: `t`",
        "**C1** - Quotes a cell [x]\nProof: `t`",
        "**C1** - Quotes a cell PASS\nProof: `t`",
        "**C1** - Quotes a cell **done**\nProof: `t`",
        "**C1** - Quotes a cell — done at `4f2a91c`\nProof: `t`",
        "**C1** - Quotes a cell (passed, 2026-01-02)\nProof: `t`",
        "**C1** - Quotes a cell\nStatus: done\nProof: `t`",
        "**C1** - Quotes a cell\nProof: `t` ✅",
        "**C1** - Quotes a cell\nProof: `t` - PASS (12 tests)",
        "**C1** - Quotes a cell\nProof: `t`\nStatus: passed",
        "**C1** - Quotes a cell\nProof: `t`\n\n**Status:** done",
    ] {
        let check = &checks(text)[0];
        assert!(check.wording() == wording && check.ticked.is_some(), "{text}: {check:?}");
    }
    for text in [
        "- [ ] **C1** - Quotes a cell\n  Proof: `t`",
        "**C1** - Quotes a cell - pending\r\n**Proof:** `t`\r\n",
        "**C1** - Quotes\na _cell_ Proof:\n`t`",
        "### C1 – Quotes a cell\n\n- Proof: `t`",
        "**C1** - Quotes a cell\nProof: `t`\n---",
        "| ID | Check | Proof |\n|-|-|-|\n| C1 | Quotes a cell | `t` |",
    ] {
        let check = &checks(text)[0];
        assert!(check.wording() == wording && check.ticked.is_none(), "{text}: {check:?}");
    }
}

#[test]
fn a_status_word_within_a_claim_is_a_part_of_it() {
    for claim in [
        "The job is done",
        "It prints PASS",
        "Open: a file",
        "Status is `done`",
        "Returns 200 OK",
        "No key - fails closed",
    ] {
        let check = &checks(&format!("**C1** - {claim}\nProof: `t`"))[0];
        assert_eq!((check.claim.text.as_str(), &check.ticked), (claim, &None));
    }
}

#[test]
fn lines_that_a_formatter_joined_read_the_same() {
    let text = "Profile: light\nRun a: `x`\nRun b: `y`\nBuild: `z`\n\n\
                **C1** - One\nProof: run a | p\nProof: run b | q\n**C2** - Two\nProof: `t`";
    let wordings = |text: &str| checks(text).iter().map(Check::wording).collect::<Vec<_>>();
    assert_eq!(wordings(text).len(), 2);
    assert_eq!(wordings(&text.replace('\n', " ").replace("  ", "\n\n")), wordings(text));
}

#[test]
fn notes_tick_checks_and_define_none() {
    let list: String =
        (1..=5).flat_map(|n| ["**C".into(), format!("{n}** - x\nProof: `t`\n\n")]).collect();
    for (note, expected) in [
        ("C1-C4 closed", "C1C2C3C4"),
        ("C1: passed\nC9: passed", "C1"),
        ("- **Boundary:** C2–C3 and C5 closed at `4f2a91c`; C1 open", "C2C3C5"),
        ("C1 done, C2 pending, C3 ✅", "C1C3"),
        ("Done: C1, C2. Remaining: C3", "C1C2"),
        ("C1 is not done. C2 must pass. Next: get C3 verified", ""),
        ("- [x] C4\n- [ ] C5", "C4"),
        ("| Check | Status |\n|-|-|\n| C1, C3 | PASS |\n| C2 | failed |", "C1C3"),
        (BLOCK, ""),
    ] {
        let text = format!("{list}## Handoff\n\n{note}\n");
        let contract = lean(&[(CHECKS, &text)]);
        assert_eq!((contract.checks.len(), contract.problems.len()), (5, 0), "{note}");
        assert_eq!(ticked(&text), expected, "{note}");
    }
}

#[test]
fn a_table_is_read_by_its_column_titles() {
    let text = "| Done | ID | AC | Claim | Proof |\n|-|-|-|-|-|\n\
                | [x] | I1 | 2 | One | `a \\| b` |\n| | I2 | - | Two | by eye |\n";
    let found = checks(text);
    assert_eq!(texts(found.iter().map(|check| &check.claim)), ["One", "Two"]);
    assert_eq!(found[0].proofs, [Proof::Command("a | b".into())]);
    assert_eq!(found[0].criteria, ["AC 2"]);
    assert_eq!(ticked(text), "I1");
}

#[test]
fn a_faulty_check_hides_no_other() {
    let contract = lean(&[(CHECKS, "C1: a\nProof: `a`\n\nC1: b\nProof: `b`\n\nC2: c\n")]);
    assert_eq!(texts(contract.checks.iter().map(|check| &check.claim)), ["a", "c"]);
    assert_eq!(
        texts(&contract.problems),
        ["C1 is used twice; its proofs count for the one at line 1", "C2 has no proof"]
    );
    assert!(lean(&[(CHECKS, "- [ ] it works\n")]).unreadable.is_some());
    assert!(lean(&[(CHECKS, &format!("## Handoff\n\n{BLOCK}"))]).unreadable.is_none());
}

#[test]
fn a_check_or_proof_that_markdown_hides_is_a_problem() {
    for (below, expected) in [
        ("    **C2** - b\n    Proof: `b`", Some(("C2", 4))),
        ("<details>\n**C2** - b\n</details>", Some(("C2", 5))),
        ("<!--\n\n- [ ] C2: b\n  **Proof**: `b`", Some(("A proof of C2", 7))),
        ("> note\n**C2** - b\nProof: `b`", Some(("C2", 5))),
        ("| a |\n|-|\nC2 - b\nProof: `b`", Some(("A proof of C2", 7))),
        ("\tProof: `b`", Some(("A proof of C1", 4))),
        ("```\n**C2** - b\nProof: `b`\n```", None),
        ("> **C2** - b\n> Proof: `b`", None),
        ("    C1: passed\n    C2: passed", None),
        ("## Notes\n\n    Proof: `b`", None),
        (BLOCK, None),
    ] {
        let contract = lean(&[(CHECKS, &format!("**C1** - a\nProof: `a`\n\n{below}\n"))]);
        let problems = contract.problems.iter();
        let found = problems.map(|it| (it.text.split(" is not").next().unwrap(), it.source.line));
        assert_eq!(found.collect::<Vec<_>>(), Vec::from_iter(expected), "{below}");
    }
}

#[test]
fn the_build_is_the_code_spans_of_the_first_build_line() {
    for (header, expected) in [
        ("Build: `make`; `make lint`", vec!["make", "make lint"]),
        ("**Build**: `make` (from `web/`) and ``echo `date` ``", vec!["make", "echo `date`"]),
        ("Profile: light Build: `make` Risk: none Run unit: `make test`", vec!["make"]),
        (
            "Build: `make`,\n`make lint`\nRisk: C1 - see `notes`\n\nBuild: `other`",
            vec!["make", "make lint"],
        ),
        ("Build: none - there is no `make` here", vec![]),
        ("Build: make", vec![]),
        ("## Handoff\n\nBuild: `make`\n\n## Checks", vec![]),
    ] {
        let contract = lean(&[(CHECKS, &format!("{header}\n\n**C1** - a\nProof: `true`\n"))]);
        let commands: Vec<_> = contract.build.iter().map(|it| it.claim.text.as_str()).collect();
        assert_eq!(commands, expected, "{header}");
    }
}

fn list(commands: &[&str], text: &str) -> Proof {
    Proof::List { commands: commands.iter().map(ToString::to_string).collect(), text: text.into() }
}
