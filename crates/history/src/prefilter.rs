//! Rejects logs and turns by their bytes, before any JSON is parsed.
//!
//! The prefilter asks only for runs of letters and digits. JSON spells those either as themselves or
//! as `\uXXXX`, however deeply it is nested in strings, and the readers never join two runs into
//! one. So a log with neither the run nor an escape of one of its characters cannot match.

use regex_syntax::ParserBuilder;
use regex_syntax::hir::{Class, Hir, HirKind};
use wtk_secrets::MASK;

use crate::needle::{Needle, cases, members};
use crate::words::fold;

/// More needles cost more to compile than they save.
const MAX_NEEDLES: usize = 4;

/// Runs of which every match holds at least one.
type Clause = Vec<String>;

/// Needles that a log must all hold to be worth parsing, the likeliest to be missing first.
pub(crate) struct Prefilter(Vec<Needle>);

impl Prefilter {
    pub(crate) fn new(words: &[String], pattern: Option<&str>) -> Self {
        let mut clauses: Vec<Clause> = words.iter().map(|word| vec![word.clone()]).collect();
        let mut parser = ParserBuilder::new().case_insensitive(true).build();
        if let Some(hir) = pattern.and_then(|pattern| parser.parse(pattern).ok()) {
            clauses.extend(required(&hir));
        }
        // Masking writes words that no log holds.
        clauses.retain(|clause| !clause.iter().any(|run| MASK.contains(run)));
        clauses.sort_by_key(|clause| (std::cmp::Reverse(strength(clause)), clause.clone()));
        clauses.dedup();
        Self(clauses.iter().filter_map(|clause| Needle::new(clause)).take(MAX_NEEDLES).collect())
    }

    pub(crate) fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    /// Whether these lines, taken alone, leave room for a match.
    pub(crate) fn admits(&self, lines: &[u8]) -> bool {
        self.0.iter().all(|needle| needle.is_in(lines))
    }

    /// Starts on one log.
    pub(crate) fn start(&self) -> MissingNeedles<'_> {
        MissingNeedles(self.0.iter().collect())
    }
}

/// The needles not yet seen in one log.
pub(crate) struct MissingNeedles<'a>(Vec<&'a Needle>);

impl MissingNeedles<'_> {
    pub(crate) fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    pub(crate) fn feed(&mut self, lines: &[u8], is_last: bool) {
        let mut rejected = false;
        self.0.retain(|needle| {
            let missing = rejected || !needle.is_in(lines);
            rejected = missing && is_last;
            missing
        });
    }
}

fn strength(clause: &[String]) -> usize {
    clause.iter().map(String::len).min().unwrap_or(0)
}

/// The clauses that every match of a regex satisfies.
fn required(hir: &Hir) -> Vec<Clause> {
    match hir.kind() {
        HirKind::Capture(capture) => required(&capture.sub),
        HirKind::Repetition(repetition) if repetition.min > 0 => required(&repetition.sub),
        HirKind::Alternation(branches) => {
            let best = |branch| required(branch).into_iter().max_by_key(|clause| strength(clause));
            let clauses: Option<Vec<Clause>> = branches.iter().map(best).collect();
            clauses.map(|clauses| clauses.concat()).into_iter().collect()
        }
        HirKind::Concat(items) => {
            let (mut text, mut clauses) = (String::new(), Vec::new());
            for item in items {
                if let Some(literal) = literal(item) {
                    text.push_str(&literal);
                } else {
                    text.push(' ');
                    clauses.extend(required(item));
                }
            }
            clauses.extend(runs(&text));
            clauses
        }
        _ => literal(hir).map(|text| runs(&text).collect()).unwrap_or_default(),
    }
}

/// The text that `hir` matches, if only its case can vary.
fn literal(hir: &Hir) -> Option<String> {
    match hir.kind() {
        HirKind::Literal(literal) => String::from_utf8(literal.0.to_vec()).ok(),
        HirKind::Class(Class::Unicode(class)) => {
            let first = fold(members(class).next()?);
            let cases = cases(first);
            let is_one_letter = members(class).all(|c| c.is_alphanumeric() && cases.contains(&c));
            if is_one_letter { Some(first.into()) } else { None }
        }
        _ => None,
    }
}

fn runs(text: &str) -> impl Iterator<Item = Clause> {
    let runs = text.split(|c: char| !c.is_alphanumeric()).filter(|run| !run.is_empty());
    runs.map(|run| vec![run.chars().map(fold).collect()])
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_character_is_among_the_cases_of_its_folded_form() {
        for c in (char::MIN..=char::MAX).filter(|c| fold(*c) != *c) {
            assert!(cases(fold(c)).contains(&c), "{c:?}");
        }
    }

    #[test]
    fn a_log_passes_only_if_it_could_match() {
        for (pattern, log, passes) in [
            ("retry-policy", r"RETRY\u002dPolicy", true),
            ("retry-policy", "retry alone", false),
            ("café", r"CAF\u00C9", true),
            ("café", r"cafe \u001b \u4e16", false),
            (r"(jitter|backoff)\d+", "backoff2", true),
            (r"(jitter|backoff)\d+", "deadline2", false),
            (r"(jitter)?\d+", "2", true),
            (r"jitter|\d", "2", true),
        ] {
            let prefilter = Prefilter::new(&[], Some(pattern));
            let mut missing = prefilter.start();
            missing.feed(log.as_bytes(), true);
            assert_eq!(missing.is_empty(), passes, "{pattern} in {log}");
        }
    }
}
