//! `node --test`.

use std::mem;

use super::mark::Mark;
use super::summary::{OutputLine, Reader, Summary};

pub(super) const RESULT_STARTS: &[(&str, Mark)] = &[("# Subtest:", Mark::Named)];

/// Reads the totals at the end, such as `# pass 2`.
#[derive(Default)]
pub(super) struct Totals {
    /// Node counts each of these as a test that passed.
    files_without_tests: u64,
    has_totals: bool,
}

impl Reader for Totals {
    fn read(&mut self, line: OutputLine<'_>) -> Option<Summary> {
        let text = line.text;
        let Some(total) = text.strip_prefix("# ").or_else(|| text.strip_prefix("ℹ ")) else {
            if line.indent() == 0 && is_file_without_tests(text) {
                self.files_without_tests += 1;
            }
            return None;
        };

        let (name, number) = total.split_once(' ')?;
        let number: u64 = number.trim_ascii().parse().ok()?;
        match name {
            "pass" => {
                self.has_totals = true;
                let passed = number.saturating_sub(mem::take(&mut self.files_without_tests));
                Some(Summary::of(passed, 0, 0))
            }
            "fail" | "cancelled" if number > 0 => Some(Summary::of(0, number, 0)),
            "skipped" | "todo" if self.has_totals => Some(Summary::of(0, 0, number)),
            _ => None,
        }
    }
}

/// Node's passing line for a whole file, which it prints when the file ran no test.
pub(super) fn is_file_without_tests(line: &str) -> bool {
    let name = match line.strip_prefix("✔ ") {
        Some(rest) => rest.rsplit_once(" (").map(|(name, _)| name),
        None => {
            line.strip_prefix("ok ").and_then(|rest| rest.split_once(" - ")).map(|(_, name)| name)
        }
    };
    name.is_some_and(is_test_file)
}

/// Whether the name of a test is that of a file.
pub(crate) fn is_test_file(name: &str) -> bool {
    const EXTENSIONS: [&str; 8] = ["js", "mjs", "cjs", "jsx", "ts", "mts", "cts", "tsx"];
    name.rsplit_once('.').is_some_and(|(stem, extension)| {
        let is_path = !stem.contains(' ') || stem.contains('/') || stem.ends_with("test");
        is_path && EXTENSIONS.contains(&extension)
    })
}
