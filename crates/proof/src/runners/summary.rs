//! What a runner says of a whole run, and the means to read it.

use std::ops::AddAssign;

use wtk_model::Counts;

/// What some output says of the tests that ran. The summaries of its parts add up.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct Summary {
    pub(crate) seen: Seen,
    pub(crate) counts: Counts,
    /// How many of its parts say that a test passed.
    pub(crate) passes: u64,
    /// Also true for a failure outside any test, such as a file that did not load.
    pub(crate) has_failure: bool,
}

/// How much of a test run shows.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Seen {
    #[default]
    Nothing,
    /// A runner started.
    Start,
    /// It gave a result.
    Result,
}

impl Summary {
    pub(crate) const NO_TEST: Self = Self::of(0, 0, 0);
    pub(crate) const STARTED: Self = Self { seen: Seen::Start, ..Self::NO_TEST };
    pub(crate) const FAILURE: Self = Self { has_failure: true, ..Self::NO_TEST };
    pub(crate) const UNCOUNTED_PASS: Self = Self { passes: 1, ..Self::NO_TEST };

    pub(crate) const fn of(passed: u64, failed: u64, skipped: u64) -> Self {
        Self {
            seen: Seen::Result,
            counts: Counts { passed, failed, skipped },
            passes: (passed > 0) as u64,
            has_failure: failed > 0,
        }
    }

    /// Of a run that gives its total in place of the tests that passed.
    pub(crate) fn of_total(total: u64, failed: u64, skipped: u64) -> Self {
        Self::of(total.saturating_sub(failed).saturating_sub(skipped), failed, skipped)
    }

    /// Of a list such as `1 failed, 2 passed, 1 skipped`.
    pub(super) fn of_list(list: &str) -> Self {
        Self::of(
            count(list, &["passed", "xpassed", "measured"]),
            count(list, &["failed", "error", "errors", "timed"]),
            count(list, &["skipped", "ignored", "todo", "xfailed"]),
        )
    }

    /// Whether a runner gave a result, and no test ran.
    pub(crate) fn is_empty_run(self) -> bool {
        self.seen == Seen::Result && self.passes == 0 && !self.has_failure
    }

    /// The runner's own count, if it gave one that bears out its result.
    pub(crate) fn own_counts(self) -> Option<Counts> {
        let Counts { passed, failed, .. } = self.counts;
        if passed > 0 || failed > 0 || self.is_empty_run() { Some(self.counts) } else { None }
    }
}

impl AddAssign for Summary {
    fn add_assign(&mut self, other: Self) {
        self.seen = self.seen.max(other.seen);
        self.counts = self.counts + other.counts;
        self.passes = self.passes.saturating_add(other.passes);
        self.has_failure |= other.has_failure;
    }
}

/// One line of output.
#[derive(Clone, Copy)]
pub(crate) struct OutputLine<'a> {
    /// As it was printed.
    pub(crate) raw: &'a str,
    /// Without the whitespace around it.
    pub(crate) text: &'a str,
    /// The number that starts it, and the rest. Many readers want this.
    pub(crate) counted: Option<(u64, &'a str)>,
}

impl<'a> OutputLine<'a> {
    pub(crate) fn new(raw: &'a str) -> Self {
        let text = raw.trim_ascii();
        let is_counted = text.as_bytes().first().is_some_and(u8::is_ascii_digit);
        Self { raw, text, counted: if is_counted { leading_number(text) } else { None } }
    }

    pub(crate) fn indent(self) -> usize {
        self.raw.len() - self.raw.trim_ascii_start().len()
    }
}

/// Looks for one runner's summaries. A function will do if each stands on one line.
pub(crate) trait Reader {
    fn read(&mut self, line: OutputLine<'_>) -> Option<Summary>;

    /// What the lines since the last summary say, when the output ends.
    fn finish(&mut self) -> Option<Summary> {
        None
    }
}

impl<F: Fn(OutputLine<'_>) -> Option<Summary>> Reader for F {
    fn read(&mut self, line: OutputLine<'_>) -> Option<Summary> {
        self(line)
    }
}

pub(super) fn leading_number(text: &str) -> Option<(u64, &str)> {
    let digits = text.bytes().take_while(u8::is_ascii_digit).count();
    let rest = text[digits..].strip_prefix(' ')?;
    Some((text[..digits].parse().ok()?, rest))
}

/// The sum of the numbers before any of `names`, in a list such as `1 failed, 2 passed`.
pub(super) fn count(list: &str, names: &[&str]) -> u64 {
    let words = list.split([' ', ',', ';']);
    let pairs = words.clone().zip(words.skip(1)).filter(|(_, name)| names.contains(name));
    pairs.filter_map(|(number, _)| number.parse().ok()).fold(0, u64::saturating_add)
}

/// The sum of the numbers after any of `names`, in a list such as `Failed: 1, Passed: 2.`
pub(super) fn labelled_count(list: &str, names: &[&str]) -> u64 {
    let fields = list.split(',').filter_map(|field| field.rsplit_once(':'));
    let wanted = fields.filter(|(name, _)| names.iter().any(|it| name.ends_with(it)));
    let numbers = wanted.filter_map(|(_, number)| number.trim_matches([' ', '.']).parse().ok());
    numbers.fold(0, u64::saturating_add)
}
