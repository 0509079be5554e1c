//! Reads one test's result from a line that names it.

use crate::reports::is_report_line;
use crate::runners::{Mark, RUNNERS};

/// How result lines start with many runners. A test's name follows, and may hold any word.
const STARTS: &[(Mark, &[&str])] = &[
    (Mark::Named, &["▶"]),
    (Mark::Skipped, &["○", "✎", "↓", "□", "﹣", "»"]),
    (Mark::Failed, &["✕", "×", "✖", "✗", "✘", "not ok "]),
    (Mark::Passed, &["✓", "✔", "√", "ok ", "ok\t"]),
];

/// What follows the dots in `name ... ok`.
const AFTER_DOTS: &[(Mark, &[&str])] = &[
    (Mark::Skipped, &["ignored", "skipped", "expected failure"]),
    (Mark::Failed, &["FAIL", "ERROR", "unexpected success"]),
    (Mark::Passed, &["ok"]),
];

/// Words that give a result anywhere in a line.
const CAPITALS: &[(Mark, &[&str])] = &[
    (Mark::Skipped, &["SKIPPED", "SKIP", "XFAIL", "IGNORED", "PENDING"]),
    (Mark::Failed, &["FAILED", "FAIL", "ERROR"]),
    (Mark::Passed, &["PASSED", "PASS"]),
];

/// Words that give a result as a line's first or last, in any case.
const EDGES: &[(Mark, &[&str])] = &[
    (Mark::Skipped, &["skipped", "skipping", "skip", "ignored", "pending", "todo"]),
    (Mark::Doubted, &["failed", "fail"]),
];

/// Reads `line`, which is trimmed. A plain word that is `expected` is no result.
pub(super) fn mark(line: &str, expected: &[String]) -> Mark {
    let start = mark_at_start(line);
    if matches!(start, Some(Mark::Passed | Mark::Failed)) && is_excused(line) {
        return Mark::Skipped;
    }
    if is_report_line(line) || RUNNERS.iter().any(|runner| (runner.is_no_result)(line)) {
        return Mark::Named;
    }

    match start.or_else(|| mark_in_words(line, expected)) {
        Some(mark) => mark,
        None if is_skipped(line) => Mark::Skipped,
        None if is_list_item(line) => Mark::Listed,
        None => Mark::Mentioned,
    }
}

fn mark_at_start(line: &str) -> Option<Mark> {
    let mut starts = RUNNERS.iter().flat_map(|runner| runner.result_starts);
    match starts.find(|(start, _)| line.starts_with(start)) {
        Some(&(_, mark)) => Some(mark),
        None => look_up(STARTS, |start| line.starts_with(start)),
    }
}

fn mark_in_words(line: &str, expected: &[String]) -> Option<Mark> {
    let after_dots = || line.split(" ... ").skip(1);
    let words =
        || line.split_whitespace().map(|word| word.trim_matches(|c| "[]():.,!".contains(c)));
    let mut from_end = words().rev();
    let (last, before_last) = (from_end.next(), from_end.next());
    let is_count = before_last.is_some_and(|word| word.parse::<u64>().is_ok());
    let edges = [words().next(), last.filter(|_| !is_count)];
    let at_edge = |word: &str| {
        edges.iter().flatten().any(|edge| {
            edge.eq_ignore_ascii_case(word) && !expected.iter().any(|own| own.contains(edge))
        })
    };
    look_up(AFTER_DOTS, |result| after_dots().any(|rest| rest.starts_with(result)))
        .or_else(|| look_up(CAPITALS, |result| words().any(|word| word == result)))
        .or_else(|| look_up(EDGES, at_edge))
}

/// How Mocha and Playwright show a skipped test, and `RSpec` and `PHPUnit` list one.
fn is_list_item(line: &str) -> bool {
    let is_numbered =
        line.split_once(") ").is_some_and(|(number, _)| number.parse::<u32>().is_ok());
    is_numbered || line.starts_with("- ")
}

fn is_skipped(line: &str) -> bool {
    RUNNERS.iter().any(|runner| (runner.is_skipped)(line))
}

fn look_up(table: &[(Mark, &[&str])], fits: impl Fn(&str) -> bool) -> Option<Mark> {
    table.iter().find(|(_, texts)| texts.iter().any(|text| fits(text))).map(|&(mark, _)| mark)
}

/// A note after the result says that it does not count.
fn is_excused(line: &str) -> bool {
    let is_directive = |note: &str| {
        note.get(..4)
            .is_some_and(|word| ["skip", "todo"].iter().any(|d| word.eq_ignore_ascii_case(d)))
    };
    line.split(" # ").skip(1).any(is_directive) || line.contains("ms) # ") || is_skipped(line)
}

/// A compiler's warning, or the source that it quotes: a test that lacks its attribute shows here.
pub(super) fn is_diagnostic(line: &str) -> bool {
    let line = line.trim_start();
    let quotes_source =
        line.split_once(" |").is_some_and(|(number, _)| number.parse::<u32>().is_ok());
    quotes_source || line.starts_with("warning: ") || line.starts_with("--> ")
}
