//! What a runner says of a whole run, and the means to read it.

/// The last variant that applies stands, so one target with tests among empty ones is a real run.
#[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Summary {
    #[default]
    NoRunner,
    NoProgram,
    NoTest,
    Passed,
    Failed,
}

impl Summary {
    pub(super) fn of_counts(passed: u64, failed: u64) -> Self {
        match (passed, failed) {
            (_, 1..) => Self::Failed,
            (1.., 0) => Self::Passed,
            (0, 0) => Self::NoTest,
        }
    }

    /// Of a list such as `1 failed, 2 passed, 1 skipped`.
    pub(super) fn of_list(list: &str) -> Self {
        let sum = |words: &[&str]| {
            words.iter().map(|word| count(list, word)).fold(0, u64::saturating_add)
        };
        Self::of_counts(
            sum(&["passed", "xpassed", "measured"]),
            sum(&["failed", "error", "errors", "timed"]),
        )
    }
}

/// One line of output.
#[derive(Clone, Copy)]
pub(crate) struct OutputLine<'a> {
    /// As it was printed.
    pub(crate) raw: &'a str,
    /// Without the whitespace around it.
    pub(crate) text: &'a str,
}

impl<'a> OutputLine<'a> {
    pub(crate) fn new(raw: &'a str) -> Self {
        Self { raw, text: raw.trim_ascii() }
    }

    pub(super) fn indent(self) -> usize {
        self.raw.len() - self.raw.trim_ascii_start().len()
    }
}

/// Looks for one runner's summaries. A function will do if each stands on one line.
pub(crate) trait Reader {
    fn read(&mut self, line: OutputLine<'_>) -> Option<Summary>;

    /// What the lines since the last summary say, when the output ends.
    fn finish(&self) -> Summary {
        Summary::NoRunner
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

/// The number that stands before `word` in `list`.
pub(super) fn count(list: &str, word: &str) -> u64 {
    let words = list.split([' ', ',', ';']);
    let mut pairs = words.clone().zip(words.skip(1));
    pairs.find_map(|(number, name)| number.parse().ok().filter(|_| name == word)).unwrap_or(0)
}
