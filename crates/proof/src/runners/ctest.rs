//! `ctest`, whose total counts a skipped test as one that passed.

use super::summary::{OutputLine, Reader, Summary, leading_number};

/// Reads `75% tests passed, 1 tests failed out of 4`, and the list of skipped tests below it.
#[derive(Default)]
pub(super) struct Totals {
    total: Option<u64>,
    failed: u64,
    skipped: u64,
}

impl Reader for Totals {
    fn read(&mut self, OutputLine { text, .. }: OutputLine<'_>) -> Option<Summary> {
        if text == "No tests were found!!!" || text.starts_with("No test configuration file found")
        {
            return Some(Summary::NO_TEST);
        }
        if text.starts_with("Test project ") {
            return Some(Summary::STARTED);
        }
        if let Some(total) = &mut self.total
            && (text.ends_with(" (Skipped)") || text.ends_with(" (Disabled)"))
        {
            self.skipped += 1;
            // The total leaves the disabled ones out.
            *total = total.saturating_add(text.ends_with(" (Disabled)").into());
            return None;
        }

        let rest = text.trim_start_matches(|it: char| it.is_ascii_digit());
        let (failed, total) = rest.strip_prefix("% tests passed")?.split_once(" out of ")?;
        let failed = failed.strip_prefix(", ").and_then(leading_number).map_or(0, |it| it.0);
        let total = total.parse().ok()?;
        let earlier = self.finish();
        *self = Self { total: Some(total), failed, skipped: 0 };
        earlier
    }

    fn finish(&mut self) -> Option<Summary> {
        Some(Summary::of_total(self.total.take()?, self.failed, self.skipped))
    }
}

pub(super) fn is_skipped(line: &str) -> bool {
    line.contains("***Skipped") || line.contains("***Not Run")
}

/// `Start 1: name`
pub(super) fn is_start(line: &str) -> bool {
    let rest = line.strip_prefix("Start ").and_then(|rest| rest.split_once(": "));
    rest.is_some_and(|(number, _)| number.trim().parse::<u32>().is_ok())
}
