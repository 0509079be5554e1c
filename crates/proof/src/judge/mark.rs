//! What one line says of the test that it names.

/// Of several lines that hold the expected words, the one with the last variant decides.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Mark {
    /// The line names the test, but not because it ran.
    Named,
    /// The line gives no result that we know.
    Mentioned,
    Skipped,
    /// The line starts or ends with "failed", which can also be part of a title.
    Doubted,
    Passed,
    Failed,
}

/// How result lines start. A test's name follows, and may hold any word.
const STARTS: &[(Mark, &[&str])] = &[
    (Mark::Named, &["=== RUN", "=== PAUSE", "=== CONT", "=== NAME", "# Subtest:", "▶", "START ["]),
    (Mark::Skipped, &["○", "✎", "↓", "□", "﹣", "»", "(skip)", "(todo)", "--- SKIP", "SKIP ["]),
    (Mark::Failed, &["✕", "×", "✖", "✗", "✘", "(fail)", "--- FAIL", "not ok "]),
    (Mark::Passed, &["✓", "✔", "√", "(pass)", "--- PASS", "PASS [", "ok ", "ok\t"]),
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

impl Mark {
    /// Reads `line`, which is trimmed. A plain word that is `expected` is no result.
    pub(super) fn of(line: &str, expected: &[String]) -> Self {
        let start = look_up(STARTS, |start| line.starts_with(start));
        match start {
            Some(Self::Passed | Self::Failed) if is_excused(line) => return Self::Skipped,
            Some(Self::Passed) if is_node_file(line) => return Self::Named,
            Some(mark) => return mark,
            None => {}
        }
        // nextest tries again, and gives the final result on a line of its own.
        if line.starts_with("TRY ") && !line.contains(" PASS [") {
            return Self::Named;
        }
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
            .or_else(|| line.contains(", ignore_message: ").then_some(Self::Skipped))
            .or_else(|| is_empty_go_package(line).then_some(Self::Skipped))
            .or_else(|| is_skipped_pytest_file(line).then_some(Self::Skipped))
            .unwrap_or(Self::Mentioned)
    }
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
    line.split(" # ").skip(1).any(is_directive)
        || line.contains("ms) # ")
        || is_empty_go_package(line)
}

/// `test_login.py sss [ 50%]`
fn is_skipped_pytest_file(line: &str) -> bool {
    let progress =
        line.strip_suffix("%]").and_then(|line| line.split_once(".py ")?.1.split_once('['));
    progress.is_some_and(|(marks, _)| marks.chars().all(|mark| "sx ".contains(mark)))
}

/// A compiler's warning, or the source that it quotes: a test that lacks its attribute shows here.
pub(super) fn is_diagnostic(line: &str) -> bool {
    let line = line.trim_start();
    let quotes_source =
        line.split_once(" |").is_some_and(|(number, _)| number.parse::<u32>().is_ok());
    quotes_source || line.starts_with("warning: ") || line.starts_with("--> ")
}

pub(super) fn is_empty_go_package(line: &str) -> bool {
    line.ends_with("[no test files]") || line.ends_with("[no tests to run]")
}

/// Node's passing line for a whole file, which it prints when the file ran no test.
pub(super) fn is_node_file(line: &str) -> bool {
    const EXTENSIONS: [&str; 8] = ["js", "mjs", "cjs", "jsx", "ts", "mts", "cts", "tsx"];
    let name = match line.strip_prefix("✔ ") {
        Some(rest) => rest.rsplit_once(" (").map(|(name, _)| name),
        None => {
            line.strip_prefix("ok ").and_then(|rest| rest.split_once(" - ")).map(|(_, name)| name)
        }
    };
    name.and_then(|name| name.rsplit_once('.')).is_some_and(|(stem, extension)| {
        let is_path = !stem.contains(' ') || stem.contains('/') || stem.ends_with("test");
        is_path && EXTENSIONS.contains(&extension)
    })
}
