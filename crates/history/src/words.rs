//! What counts as a word, and how well a text answers a query.

use std::ops::Range;

use crate::error::Error;

/// BM25's saturation of repeats, and its penalty for length.
const K1: f64 = 1.2;
const B: f64 = 0.75;
/// Stands for the mean length, so that a score is final when it is made and only the best hits
/// need be kept. Every hit has every word, so among hits no word is rarer than another.
const TYPICAL_WORDS: f64 = 300.0;

/// The distinct words of a query, folded.
pub(crate) struct Query(Vec<String>);

impl Query {
    pub(crate) fn parse(text: &str) -> Result<Self, Error> {
        let mut words: Vec<String> = Vec::new();
        for_each_word(text, |range| {
            let word = &text[range.clone()];
            // A pair of CJK characters says all that its two halves do.
            let in_pair = word.chars().count() == 1
                && word.starts_with(is_cjk)
                && (text[..range.start].ends_with(is_cjk) || text[range.end..].starts_with(is_cjk));
            if !in_pair {
                words.push(word.chars().map(fold).collect());
            }
        });
        words.sort();
        words.dedup();
        if words.is_empty() { Err(Error::EmptyQuery) } else { Ok(Self(words)) }
    }

    pub(crate) fn words(&self) -> &[String] {
        &self.0
    }

    /// The BM25 score, if the texts have every word between them.
    pub(crate) fn score<'a>(&self, texts: impl Iterator<Item = &'a str>) -> Option<f64> {
        let (mut counts, mut length) = (vec![0.0; self.0.len()], 0.0);
        for text in texts {
            for_each_word(text, |range| {
                length += 1.0;
                if let Some(index) = self.position(&text[range]) {
                    counts[index] += 1.0;
                }
            });
        }
        if counts.contains(&0.0) {
            return None;
        }
        let norm = K1 * (1.0 - B + B * length / TYPICAL_WORDS);
        Some(counts.iter().map(|count| count * (K1 + 1.0) / (count + norm)).sum())
    }

    /// Where the query's words stand in a line, and how many different ones these are.
    pub(crate) fn locate(&self, line: &str) -> (Vec<Range<usize>>, usize) {
        let (mut ranges, mut seen) = (Vec::<Range<usize>>::new(), vec![false; self.0.len()]);
        for_each_word(line, |range| {
            let Some(index) = self.position(&line[range.clone()]) else { return };
            seen[index] = true;
            match ranges.last_mut() {
                Some(last) if last.end >= range.start => last.end = range.end,
                _ => ranges.push(range),
            }
        });
        (ranges, seen.into_iter().filter(|seen| *seen).count())
    }

    fn position(&self, word: &str) -> Option<usize> {
        if word.is_ascii() {
            self.0.iter().position(|own| own.eq_ignore_ascii_case(word))
        } else {
            self.0.iter().position(|own| own.chars().eq(word.chars().map(fold)))
        }
    }
}

/// The one character that stands for all cases of `c`.
pub(crate) fn fold(c: char) -> char {
    let mut lower = c.to_lowercase();
    match (lower.next(), lower.next()) {
        (Some('ς'), None) => 'σ',
        (Some(lower), None) => lower,
        _ => c,
    }
}

/// Scripts that put no space between words.
fn is_cjk(c: char) -> bool {
    let in_script = matches!(
        c,
        '\u{3040}'..='\u{30FF}'
            | '\u{3400}'..='\u{9FFF}'
            | '\u{AC00}'..='\u{D7AF}'
            | '\u{F900}'..='\u{FAFF}'
            | '\u{20000}'..='\u{3FFFF}'
    );
    in_script && c.is_alphanumeric()
}

/// Visits runs of letters and digits, except a lone ASCII letter; in CJK text, every character and
/// every pair. A lone digit counts, because `cap 2` must not find `cap 5`.
fn for_each_word(text: &str, mut visit: impl FnMut(Range<usize>)) {
    let (mut run, mut previous_cjk) = (None, None);
    for (at, c) in text.char_indices().chain([(text.len(), ' ')]) {
        let cjk = !c.is_ascii() && is_cjk(c);
        if !cjk && c.is_alphanumeric() {
            run.get_or_insert(at);
        } else if let Some(start) = run.take()
            && (at - start > 1 || text.as_bytes()[start].is_ascii_digit())
        {
            visit(start..at);
        }
        if cjk {
            if let Some(start) = previous_cjk {
                visit(start..at + c.len_utf8());
            }
            visit(at..at + c.len_utf8());
        }
        previous_cjk = cjk.then_some(at);
    }
}
