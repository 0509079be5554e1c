//! The Test Anything Protocol, which is read line by line.

use super::Broken;
use crate::runners::{OutputLine, Summary};

#[derive(Default)]
pub(crate) struct Tap {
    /// Any program may print `ok 1`. Only a version or a plan makes it TAP.
    has_version: bool,
    planned: Option<u64>,
    /// The results outside any subtest, which the plan counts.
    outermost: u64,
    /// The indent of the last result. One that is less indented sums up those before it.
    last_indent: usize,
    tests: Summary,
}

impl Tap {
    pub(crate) const FIRST_BYTES: &[u8] = b"1BTno}";

    /// Whether a text whose first line is `line` is TAP.
    pub(super) fn starts(line: &str) -> bool {
        line.starts_with("TAP version ") || plan(line).is_some() || result(line).is_some()
    }

    pub(crate) fn read(&mut self, line: OutputLine<'_>) {
        let (text, indent) = (line.text, line.indent());
        if let Some(result) = result(text) {
            let is_parent = text.ends_with('{') || indent < self.last_indent;
            if is_parent {
                self.tests.has_failure |= result.has_failure;
            } else {
                self.tests += result;
            }
            self.outermost += u64::from(indent == 0);
            self.last_indent = indent;
        } else if text == "}" {
            self.last_indent = self.last_indent.min(indent);
        } else if text.starts_with("Bail out!") {
            self.has_version = true;
            self.tests.has_failure = true;
        } else if let Some(planned) = plan(line.raw) {
            self.planned = Some(self.planned.unwrap_or(0).saturating_add(planned));
        } else if line.raw.starts_with("TAP version ") {
            self.has_version = true;
        }
    }

    /// Broken if the results are not those that were planned.
    pub(crate) fn finish(&self) -> Result<Summary, Broken> {
        let Summary { counts, has_failure, .. } = self.tests;
        if !self.has_version && self.planned.is_none() {
            Ok(Summary::default())
        } else if has_failure || self.planned == Some(self.outermost) {
            Ok(Summary { has_failure, ..Summary::of(counts.passed, counts.failed, counts.skipped) })
        } else {
            Err(Broken)
        }
    }
}

/// `1..4`
fn plan(line: &str) -> Option<u64> {
    let rest = line.strip_prefix("1..")?;
    rest.split_once('#').map_or(rest, |(number, _)| number).trim_end().parse().ok()
}

/// `ok 4 - name # SKIP`
fn result(line: &str) -> Option<Summary> {
    let (failed, line) = line.strip_prefix("not ").map_or((false, line), |rest| (true, rest));
    let rest = line.strip_prefix("ok")?;
    // Go's line for a package has two spaces.
    if !rest.is_empty() && (!rest.starts_with(' ') || rest.starts_with("  ")) {
        return None;
    }
    let is_excused = rest.split(" #").skip(1).any(|note| {
        let word = note.trim_start().get(..4).unwrap_or_default();
        word.eq_ignore_ascii_case("todo") || (!failed && word.eq_ignore_ascii_case("skip"))
    });
    Some(match (is_excused, failed) {
        (true, _) => Summary::of(0, 0, 1),
        (false, true) => Summary::of(0, 1, 0),
        (false, false) => Summary::of(1, 0, 0),
    })
}

#[cfg(test)]
mod tests {
    use super::{Broken, OutputLine, Summary, Tap};

    #[test]
    fn the_innermost_results_count_if_they_meet_the_plan() {
        for (text, expected) in [
            ("ok 1\nnot ok 2", Ok(Summary::default())),
            ("ok\nnot ok 2 # TODO later\n1..2", Ok(Summary::of(1, 0, 1))),
            ("1..1\n    ok 1 # skip\n    1..1\nok 1 - parent", Ok(Summary::of(0, 0, 1))),
            ("1..0 # SKIP no network", Ok(Summary::NO_TEST)),
            ("1..2\nBail out!", Ok(Summary::FAILURE)),
            ("1..2\nok 1", Err(Broken)),
            ("TAP version 13\nok 1", Err(Broken)),
        ] {
            let mut tap = Tap::default();
            text.lines().for_each(|line| tap.read(OutputLine::new(line)));
            assert_eq!(tap.finish(), expected, "{text}");
        }
    }
}
