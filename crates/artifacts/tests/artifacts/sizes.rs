//! Small files that would spell out to a great deal, and deep ones.

use std::fs;

use wtk_artifacts::Settings;
use wtk_model::Proof;
use wtk_model::{ErrorClass, HasCode as _};

use crate::{CHECKS, lean, texts};

#[test]
fn a_bare_command_is_all_the_rest_of_its_line() {
    let text = "Run a: x Run b: y\n\nC1: a\nProof: run a | p\nProof: run b | p";
    let contract = lean(&[(CHECKS, text)]);
    let commands = contract.checks[0].proofs.iter().map(|proof| match proof {
        Proof::Shared { command, .. } => command.as_deref(),
        other => panic!("{other:?}"),
    });
    assert_eq!(commands.collect::<Vec<_>>(), [Some("x Run b: y"), None]);
}

#[test]
fn a_long_command_shared_by_many_proofs_is_a_problem() {
    let (command, proofs) = ("x".repeat(100_000), "Proof: run a\n".repeat(2_000));
    let text = format!("Run a: `{command}`\n\nC1: a\nProof: `a`\n\nC2: b\n{proofs}");
    let contract = lean(&[(CHECKS, &text)]);
    assert_eq!(contract.checks.len(), 1);
    assert_eq!(
        texts(&contract.problems),
        ["The checklist is too large to read from C2 on; split it"]
    );
}

#[test]
fn ranges_are_spelled_out_within_bounds() {
    let ranges: Vec<_> = (0..100).map(|n| format!("AC {n}01-{n}50")).collect();
    let checks = format!("C1: a ({})\nProof: `a`", ranges.join(", "));
    let report =
        format!("Verdict: PASS\n\n|Check|Result|\n|-|-|\n|{}|PASS|", "C1-200,".repeat(5_001));
    let contract = lean(&[(CHECKS, &checks), (".specs/features/a/verification.md", &report)]);
    assert_eq!(contract.checks[0].criteria.len(), 1_080);
    assert!(contract.reports[0].verdict.is_none() && contract.reports[0].results.is_empty());
}

#[test]
fn deep_markdown_and_front_matter_hide_no_check() {
    let nested = |open: &str, close: &str| open.repeat(10_000) + "a" + &close.repeat(10_000);
    let front_matter = format!("---\na: {}\n---", nested("[", "]"));
    let marks =
        [("> ", ""), ("- ", ""), ("[", "](b)"), ("![", "](b)"), ("*a **", "** a*"), ("(", ")")];
    for deep in marks.map(|(open, close)| nested(open, close)).into_iter().chain([front_matter]) {
        assert_eq!(lean(&[(CHECKS, &format!("{deep}\n\nC1: a\nProof: `a`"))]).checks.len(), 1);
    }
}

#[test]
fn deep_settings_are_refused() {
    let dir = tempfile::tempdir().unwrap();
    fs::create_dir(dir.path().join(".config")).unwrap();
    for (before, deep, after) in
        [("a=", "[", ""), ("a=", "{a=", ""), ("", "a.", "a=1"), ("[", "a.", "a]")]
    {
        let text = [before, &deep.repeat(50_000), after].concat();
        fs::write(dir.path().join(".config/wtk-handoff.toml"), text).unwrap();
        assert!(
            Settings::load(dir.path()).unwrap_err().error_code().class() == ErrorClass::Invalid,
            "{deep}"
        );
    }
}
