//! Judgements of real runners' output.

use std::fs;

use wtk_proof::{
    Job, JobResult,
    Outcome::{self, Failed, Passed, ProvedNothing},
};

use crate::samples::{Sample, samples};
use crate::{Sandbox, run};

fn replay(output: &str, exit: &str, expect: &[&[&str]]) -> JobResult {
    let sandbox = Sandbox::new();
    fs::write(sandbox.0.path().join("output"), output).unwrap();
    let expect: Vec<Vec<String>> =
        expect.iter().map(|words| words.iter().map(ToString::to_string).collect()).collect();
    run(&Job { expect: &expect, ..sandbox.job(&format!("cat output; exit {exit}")) })
}

#[test]
fn the_output_alone_tells_what_a_runner_proved() {
    for Sample { outcome, command, output, .. } in samples() {
        for label in ["", "web:test: ", "packages/web test: ", "web-1  | "] {
            let output: String =
                output.split_inclusive('\n').flat_map(|line| [label, line]).collect();
            assert_eq!(replay(&output, "0", &[]).judgement.outcome, outcome, "{label}{command}");
        }
    }
}

#[test]
fn a_nonzero_exit_fails_every_expectation() {
    for sample in samples().iter().filter(|sample| sample.exit != "0") {
        let run = replay(&sample.output, &sample.exit, &[&["dds"], &["absent"]]);
        for judgement in run.expected.iter().chain([&run.judgement]) {
            assert_eq!(judgement.outcome, Failed, "{}", sample.command);
        }
    }
}

#[test]
fn an_expected_test_passes_only_if_it_ran() {
    for Sample { outcome, command, output, .. } in samples() {
        // Without their first letters, the words fit every language's way to spell a name.
        let expect: [&[&str]; 6] = [
            &["dds"],
            &["eports", "obs"],
            &["reaks"],
            &["aits", "ong"],
            &["comes later"],
            &["bsent"],
        ];
        let run = replay(&output, "0", &expect);
        for (index, (words, judgement)) in expect.iter().zip(&run.expected).enumerate() {
            let ran = index < 3 && output.contains(words[0]);
            let right = if outcome == Passed && !ran { ProvedNothing } else { outcome };
            assert_eq!(judgement.outcome, right, "{words:?} in {command}");
        }
    }
}

#[test]
fn one_line_must_hold_the_words_in_order_and_not_deny_them() {
    let rows: &[(&str, &[&str], Outcome)] = &[
        ("login \x1b[1mworks\x1b[0m", &["login works"], Passed),
        ("works login", &["login", "works"], ProvedNothing),
        ("login\nworks", &["login", "works"], ProvedNothing),
        ("Login", &["login"], ProvedNothing),
        ("aba", &["ab", "ba"], ProvedNothing),
        ("anything", &[], ProvedNothing),
        ("anything", &[""], ProvedNothing),
        ("login: skipped", &["login"], ProvedNothing),
        ("login: failed", &["login"], Failed),
        ("login: 3 passed, 0 failed", &["login"], Passed),
        ("reports that login failed", &["login failed"], Passed),
        ("when login failed\n  ✓ login shows FAILED", &["login"], Passed),
        ("test login::a ... ok\ntest login::b ... ignored", &["login"], Passed),
        ("test login::a ... ok\ntest login::b ... FAILED", &["login"], Failed),
        ("- login", &["login"], Passed),
        ("- login\n1 passing (1ms)\n1 pending", &["login"], ProvedNothing),
        ("[1/2] a.js:2:1 › login\n1 skipped\n1 passed (1s)", &["login"], ProvedNothing),
        ("=== RUN   TestLogin", &["TestLogin"], ProvedNothing),
        ("ok  \tapp/login\t0.1s [no tests to run]\nok  \tapp/b\t0.1s", &["login"], ProvedNothing),
        (
            "warning: function `login` is never used\n --> src/login.rs:3:4\n3 | fn login() {}",
            &["login"],
            ProvedNothing,
        ),
        ("warning: login is deprecated", &["warning", "login"], Passed),
        ("test_login.py ss  [ 50%]\ntest_b.py .. [100%]", &["test_login"], ProvedNothing),
        ("test_login.py s.  [100%]", &["test_login"], Passed),
        ("a.py::test_login XFAIL", &["test_login"], ProvedNothing),
        ("a.py::test_login hello\nSKIPPED (slow)", &["test_login"], ProvedNothing),
        ("a.py::test_login hello\nPASSED\na.py::test_b SKIPPED", &["test_login"], Passed),
        (
            "test_login (a.B.test_login)\nLogs in. ... skipped 'slow'",
            &["test_login"],
            ProvedNothing,
        ),
        ("test_login (a.B.test_login)\nLogs in. ... ok", &["test_login"], Passed),
    ];
    for &(output, words, outcome) in rows {
        assert_eq!(replay(output, "0", &[words]).expected[0].outcome, outcome, "{output}");
    }
}

#[test]
fn other_tools_are_judged_by_their_exit_code() {
    for output in [
        "Found 0 errors in 1.20s\n0 errors in 1.20s",
        "12 files checked in 0.30s\n3 skipped",
        "OK\nFAILED (to be retried)",
        "ok 1\n2 failed\n{\n  \"name\": 1\n}\n<html>",
        "# pass the salt\nSummary [draft]",
    ] {
        assert_eq!(replay(output, "0", &[]).judgement.reason, "exit code 0", "{output}");
    }
}

#[test]
fn the_counts_are_the_runner_s_own() {
    for sample in samples().iter().filter(|sample| sample.outcome != ProvedNothing) {
        let Some(counts) = replay(&sample.output, "0", &[]).judgement.counts else {
            assert!(sample.outcome == Failed || sample.runner == "go", "{}", sample.command);
            continue;
        };
        // The suite has three tests that run, but some samples pick or add one.
        let ran = counts.passed + counts.failed;
        assert!(ran <= 4 && counts.skipped <= 2, "{}: {counts:?}", sample.command);
        assert!(
            counts.failed <= u64::from(sample.outcome == Failed),
            "{}: {counts:?}",
            sample.command
        );
    }
}
