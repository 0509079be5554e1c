//! The JSON of `jest --json`, which Vitest writes too.

use serde::Deserialize;

use super::{Broken, Report};
use crate::runners::{Mark, Summary};

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Run {
    num_passed_tests: u64,
    #[serde(default)]
    num_failed_tests: u64,
    #[serde(default)]
    num_pending_tests: u64,
    #[serde(default)]
    num_todo_tests: u64,
    #[serde(default)]
    num_failed_test_suites: u64,
    success: Option<bool>,
    #[serde(default)]
    test_results: Vec<File>,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct File {
    #[serde(default)]
    assertion_results: Vec<Test>,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Test {
    #[serde(default)]
    full_name: Box<str>,
    status: Box<str>,
}

/// Whether `text` starts an object whose first keys have one of Jest's counts.
pub(super) fn starts(text: &str) -> bool {
    let Some(object) = text.trim_start().strip_prefix('{') else { return false };
    if !object.contains(r#""num"#) {
        return false;
    }
    let own_keys = object.split(['{', '[']).next().unwrap_or(object);
    let keys = [r#""numFailedTest"#, r#""numPassedTest"#, r#""numTotalTest"#];
    keys.iter().any(|key| own_keys.contains(key))
}

pub(super) fn read(text: &str) -> Result<Report, Broken> {
    let run: Run = serde_json::from_str(text).map_err(|_| Broken)?;
    let skipped = run.num_pending_tests.saturating_add(run.num_todo_tests);
    let mut summary = Summary::of(run.num_passed_tests, run.num_failed_tests, skipped);
    summary.has_failure |= run.num_failed_test_suites > 0 || run.success == Some(false);

    let mut report = Report { summary, results: String::new() };
    for test in run.test_results.iter().flat_map(|file| &file.assertion_results) {
        let mark = match &*test.status {
            "passed" => Mark::Passed,
            "failed" => Mark::Failed,
            _ => Mark::Skipped,
        };
        report.list(&test.full_name, mark);
    }
    Ok(report)
}
