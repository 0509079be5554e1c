use wtk_model::Outcome::{self, Fail, NoTest, Pass};
use wtk_model::{Report, Ruling};

use crate::{CHECKS, lean};

const VERIFICATION: &str = ".specs/features/a/verification.md";

fn outcomes(report: &Report) -> Vec<(&str, Outcome)> {
    report.results.iter().map(|result| (result.check.0.as_str(), result.outcome)).collect()
}

#[test]
fn a_check_passes_only_with_all_its_rows_and_its_run() {
    let checks = "C1: a\nProof: `a`\n\nC2: b\nProof: `a`\nProof: `b`\n\nC3: c\nProof: run unit | c\n\n\
                  C4: d\nProof: `d`\nProof: `e`\n\nC5: e\nProof: `f`\n";
    let proofs = "**HEAD**: 4f2a91c\n**Result**: 4 pass, 2 fail\n\n| Proof | Result | Line |\n|-|-|-|\n\
                  | C1: a | pass | |\n| C2: a | pass | |\n| C3: c | pass | |\n| Run unit: x | fail | |\n\
                  | C4: d | pass | |\n| C4: e | no test ran | |\n";
    let contract = lean(&[(CHECKS, checks), (".specs/features/a/proofs.md", proofs)]);
    let report = &contract.reports[0];
    assert_eq!(outcomes(report), [("C1", Pass), ("C3", Fail), ("C4", NoTest)]);
    assert_eq!((report.commit.as_deref(), &report.verdict), (Some("4f2a91c"), &None));
    assert_eq!(report.results[1].source.line, 9);
}

#[test]
fn a_verdict_counts_unless_its_table_contradicts_it() {
    for (verdict, row, verified, expected) in [
        ("PASS", "PASS (2 passed, 0 failed) | yes", true, Some(Pass)),
        ("FAIL", "✅ | yes", false, Some(Pass)),
        ("PASS | FAIL", "PASS / FAIL | yes", false, None),
        ("PASS", "FAIL | yes", false, Some(Fail)),
        ("PASS", "PASS | no", false, Some(Fail)),
        ("PASS", "not run | yes", false, None),
        ("PASS", "PASS, partially | yes", false, None),
    ] {
        let text = format!(
            "**Verdict**: {verdict}\n\n## Checks\n| Check | Result | Holds |\n|-|-|-|\n| C1-C2 | {row} |\n\n\
             ## Faults\n| Check | Result |\n|-|-|\n| C1 | FAIL, as it should |\n"
        );
        let files = [(VERIFICATION, text.as_str())];
        let report = &lean(&files).reports[0];
        let expected = expected.map_or(vec![], |outcome| vec![("C1", outcome), ("C2", outcome)]);
        let passes = report.verdict == Some(Ruling::Pass);
        assert_eq!((passes, outcomes(report)), (verified, expected), "{row}");
    }
}

#[test]
fn a_report_is_made_at_the_end_of_its_range() {
    for (range, expected) in [
        ("`1111111..2222222`", Some("2222222")),
        ("`main`...`2222222` (fix of 3333333)", Some("2222222")),
        ("1111111..HEAD (2222222)", Some("2222222")),
        ("1111111..HEAD", None),
        ("1111111..HEAD (since 1111111)", None),
    ] {
        let contract = lean(&[(VERIFICATION, &format!("**Diff range**: {range}\n**Round**: 1"))]);
        assert_eq!(contract.reports[0].commit.as_deref(), expected, "{range}");
    }
}

#[test]
fn the_verdict_is_that_of_the_last_round_however_it_is_spelled() {
    for (text, expected) in [
        ("**Verdict**: ✅ **PASS** — 14/14 criteria", "pass"),
        ("## Verdict: PASS ✅ (flipped from FAIL)", "pass"),
        ("## Verdict\n\nPASS\n\n## Summary\n\n**Overall**: ✅ Ready.", "pass"),
        ("**Overall**: ✅ Ready\n\n| Id | Result |\n|-|-|\n| M1 | Killed |", "pass"),
        ("**Overall**: 93% covered\n\n**Veredito**: APROVADO", "pass"),
        ("**Final verdict: PASS**\n\n**Verdict**: FAIL", "pass"),
        ("## Round 1\n**Verdict**: FAIL\n## Round 2\n**Verdict**: PASS", "pass"),
        ("**Verdict**: PASS\n## Previous report\n**Verdict**: FAIL", "pass"),
        (
            "**Verdict**: PASS\n## Round 1 - superseded\nOld.\n## Summary\n**Overall**: ⚠️ Issues",
            "pass",
        ),
        ("# Validation\n\n**Status:** PASS", "pass"),
        ("## Round 2\n**Verdict**: FAIL\n## Round 1\n**Verdict**: PASS", "fail"),
        ("**Verdict**: PASS\n## Again\n**Verdict**: FAIL", "fail"),
        ("**Verdict**: ❌ **FAIL** — C2 does not PASS", "fail"),
        ("**Overall**: ❌ Not Ready", "fail"),
        ("**Verdict**: PASS\n\n**Overall**: ⚠️ Issues", "none"),
        ("**Overall**: ✅ Ready | ⚠️ Issues | ❌ Not Ready", "none"),
        ("**Verdict**: PASS for C1, FAIL for C2", "none"),
        ("**Verdict**: FAIL / PASS", "none"),
        ("**Verdict**: <pending>", "none"),
        ("All tests pass.", "none"),
    ] {
        let contract = lean(&[(".specs/features/a/validation.md", text)]);
        let verdict = match contract.reports[0].verdict {
            Some(Ruling::Pass) => "pass",
            Some(Ruling::Fail(_)) => "fail",
            None => "none",
        };
        assert_eq!(verdict, expected, "{text}");
    }
}
