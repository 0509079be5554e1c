//! Looks for runs of letters and digits in JSON, in any case and however they are escaped.

use std::fmt::Write;

use memchr::memmem::Finder;
use regex::bytes::Regex;
use regex_syntax::hir::{ClassUnicode, ClassUnicodeRange};

use crate::words::fold;

/// A longer run costs more to compile than it saves.
const MAX_RUN_CHARS: usize = 24;
const MAX_RUN_BYTES: usize = MAX_RUN_CHARS * 4;
/// How many places a [`Probe`] tries in one step.
const STEP: usize = 512;

/// Runs of which a text must hold at least one.
pub(crate) struct Needle {
    unescaped: Regex,
    escape: Finder<'static>,
    /// The UTF-16 units of every spelling of the needle's non-ASCII characters.
    units: Vec<u16>,
    probe: Option<Probe>,
}

impl Needle {
    pub(crate) fn new(clause: &[String]) -> Option<Self> {
        let (mut pattern, mut units) = (String::new(), Vec::new());
        for run in clause {
            pattern.push('|');
            for c in run.chars().take(MAX_RUN_CHARS) {
                pattern.push('[');
                for case in cases(c) {
                    let _ = write!(pattern, "\\x{{{:x}}}", u32::from(case));
                    units.extend_from_slice(case.encode_utf16(&mut [0; 2]));
                }
                pattern.push(']');
            }
        }
        let unescaped = Regex::new(pattern.get(1..)?).ok()?;
        let probe = if let [run] = clause { Probe::new(run) } else { None };
        Some(Self { unescaped, escape: Finder::new(b"\\u"), units, probe })
    }

    pub(crate) fn is_in(&self, bytes: &[u8]) -> bool {
        let Some(probe) = &self.probe else { return self.search(bytes) };
        (0..bytes.len()).step_by(STEP).any(|start| {
            let end = bytes.len().min(start + STEP + MAX_RUN_BYTES);
            probe.fires(&bytes[start..end])
                && self.search(&bytes[start.saturating_sub(MAX_RUN_BYTES)..end])
        })
    }

    fn search(&self, bytes: &[u8]) -> bool {
        self.unescaped.is_match(bytes)
            || self.escape.find_iter(bytes).any(|at| {
                let hex = bytes.get(at + 2..at + 6).and_then(|hex| str::from_utf8(hex).ok());
                let unit = hex.and_then(|hex| u16::from_str_radix(hex, 16).ok());
                unit.is_some_and(|unit| self.units.contains(&unit) || may_spell_escape(unit))
            })
    }
}

/// Three of a run's letters, at their distances. Comparing these compiles to vector instructions,
/// and passes over most text several times as fast as the regex does.
struct Probe {
    letters: [u8; 3],
    middle: usize,
    last: usize,
}

impl Probe {
    fn new(run: &str) -> Option<Self> {
        // Even `k` and `s` have a case beyond ASCII, whose bytes would change the distances.
        let stretches = run[..run.floor_char_boundary(MAX_RUN_CHARS)]
            .split(|c| !cases(c).iter().all(char::is_ascii));
        let plain = stretches.max_by_key(|it| it.len()).filter(|it| it.len() >= 3)?.as_bytes();
        let (middle, last) = (plain.len() / 2, plain.len() - 1);
        Some(Self { letters: [plain[0], plain[middle], plain[last]], middle, last })
    }

    /// Whether the letters or an escape start in the first [`STEP`] bytes.
    #[allow(clippy::needless_bitwise_bool, reason = "a branch would keep it from vectorizing")]
    fn fires(&self, bytes: &[u8]) -> bool {
        let step = |from: usize| bytes.get(from..)?.first_chunk::<STEP>();
        let (Some(first), Some(second), Some(middle), Some(last)) =
            (step(0), step(1), step(self.middle), step(self.last))
        else {
            return true;
        };
        let [a, b, c] = self.letters;
        let mut found = 0;
        for at in 0..STEP {
            let has_letters =
                (first[at] | 0x20 == a) & (middle[at] | 0x20 == b) & (last[at] | 0x20 == c);
            found |= u8::from(has_letters | ((first[at] == b'\\') & (second[at] == b'u')));
        }
        found != 0
    }
}

/// JSON inside a string has escapes of its own, whose characters could be escaped in turn.
fn may_spell_escape(unit: u16) -> bool {
    u8::try_from(unit).is_ok_and(|byte| byte.is_ascii_hexdigit() || matches!(byte, b'\\' | b'u'))
}

/// Every character that a query or a regex takes for `c`.
pub(crate) fn cases(c: char) -> Vec<char> {
    // The standard library may know a newer Unicode than the regex crate does.
    let known = [c].into_iter().chain(c.to_uppercase().filter(|upper| fold(*upper) == c));
    let mut class = ClassUnicode::new(known.map(|c| ClassUnicodeRange::new(c, c)));
    class.case_fold_simple();
    members(&class).collect()
}

pub(crate) fn members(class: &ClassUnicode) -> impl Iterator<Item = char> {
    class.iter().flat_map(|range| range.start()..=range.end())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_run_is_found_wherever_it_lies_in_a_long_text() {
        for (run, spelling, is_found) in [
            ("upload", "UpLoad", true),
            ("upload", r"up\u006coad", true),
            ("upload", "unsold", false),
            ("session", "ſeſſion", true),
            ("quokka", "quo\u{212a}ka", true),
            ("v2026", "V2026", true),
        ] {
            let needle = Needle::new(&[run.to_owned()]).unwrap();
            for before in STEP - 12..STEP + 4 {
                for after in [0, 2 * STEP] {
                    let text = [&".".repeat(before), spelling, &".".repeat(after)].concat();
                    assert_eq!(needle.is_in(text.as_bytes()), is_found, "{spelling} at {before}");
                }
            }
        }
    }
}
