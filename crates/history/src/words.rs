//! What counts as a word, and how well a text answers a query.

use std::ops::Range;

use memchr::memmem::Finder;

use crate::error::Error;

/// BM25's saturation of repeats, and its penalty for length.
const K1: f64 = 1.2;
const B: f64 = 0.75;
/// Stands for the mean length, so that a score is final when it is made and only the best hits
/// need be kept. Every hit has every word, so among hits no word is rarer than another.
const TYPICAL_WORDS: f64 = 300.0;

/// The distinct words of a query, folded.
pub(crate) struct Query {
    words: Vec<String>,
    /// One for each word.
    finders: Vec<Finder<'static>>,
}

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
        let finders = words.iter().map(|word| Finder::new(word).into_owned()).collect();
        if words.is_empty() { Err(Error::EmptyQuery) } else { Ok(Self { words, finders }) }
    }

    pub(crate) fn words(&self) -> &[String] {
        &self.words
    }

    /// The BM25 score, if the texts have every word between them.
    pub(crate) fn score<'a>(&self, texts: impl Iterator<Item = &'a str>) -> Option<f64> {
        let (mut counts, mut length) = (vec![0; self.words.len()], 0);
        for text in texts.filter(|text| !text.is_empty()) {
            if text.is_ascii() {
                length += self.count_words(text, &mut counts);
            } else {
                // Most lines of such a text are still ASCII, which is counted far sooner.
                length += text.lines().map(|it| self.count_words(it, &mut counts)).sum::<u32>();
            }
        }
        if counts.contains(&0) {
            return None;
        }
        let norm = K1 * (1.0 - B + B * f64::from(length) / TYPICAL_WORDS);
        Some(counts.into_iter().map(f64::from).map(|n| n * (K1 + 1.0) / (n + norm)).sum())
    }

    /// Adds to `counts` how often `text` has each word, and returns how many words it has in all.
    fn count_words(&self, text: &str, counts: &mut [u32]) -> u32 {
        if text.is_ascii() {
            let text = AsciiText::new(text);
            for (word, count) in self.finders.iter().zip(counts) {
                *count += text.count(word);
            }
            return text.length();
        }
        let mut length = 0;
        for_each_word(text, |range| {
            length += 1;
            if let Some(index) = self.position(&text[range]) {
                counts[index] += 1;
            }
        });
        length
    }

    /// Where the query's words stand in a line, and how many different ones these are.
    pub(crate) fn locate(&self, line: &str) -> (Vec<Range<usize>>, usize) {
        let (mut ranges, mut seen) = (Vec::<Range<usize>>::new(), vec![false; self.words.len()]);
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
            self.words.iter().position(|own| own.eq_ignore_ascii_case(word))
        } else {
            self.words.iter().position(|own| own.chars().eq(word.chars().map(fold)))
        }
    }
}

/// ASCII text, folded, with a space for all that is no letter or digit and one more at each end.
/// It has the words that [`for_each_word`] visits, and its loops compile to vector instructions.
struct AsciiText(Vec<u8>);

impl AsciiText {
    fn new(text: &str) -> Self {
        let mut folded = vec![b' '; text.len() + 2];
        for (folded, byte) in folded[1..].iter_mut().zip(text.bytes()) {
            *folded = if byte.is_ascii_alphanumeric() { byte | 0x20 } else { b' ' };
        }
        Self(folded)
    }

    fn count(&self, word: &Finder<'_>) -> u32 {
        let is_whole = |&at: &usize| {
            starts_word(self.0[at - 1], self.0[at], self.0[at + 1])
                && self.0[at + word.needle().len()] == b' '
        };
        word.find_iter(&self.0).filter(is_whole).map(|_| 1).sum()
    }

    fn length(&self) -> u32 {
        // A count that fits in a byte is summed in the widest steps.
        let chunks = |skip: usize| self.0[skip..].chunks(128);
        let chunks = chunks(0).zip(chunks(1)).zip(chunks(2));
        let counts = chunks.map(|((before, first), second)| {
            let places = before.iter().zip(first).zip(second);
            places.map(|((a, b), c)| u8::from(starts_word(*a, *b, *c))).sum::<u8>()
        });
        counts.map(u32::from).sum()
    }
}

#[allow(clippy::needless_bitwise_bool, reason = "a branch would keep the loop from vectorizing")]
fn starts_word(before: u8, first: u8, second: u8) -> bool {
    (before == b' ') & (first != b' ') & ((second != b' ') | first.is_ascii_digit())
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

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use proptest::test_runner::RngSeed;

    use super::*;

    proptest! {
        #![proptest_config(ProptestConfig {
            rng_seed: RngSeed::Fixed(1),
            failure_persistence: None,
            ..ProptestConfig::default()
        })]

        #[test]
        fn ascii_text_has_the_same_words_by_either_count(
            text in "[aAb1 _\n@`]{0,300}",
            word in "[ab1é]{1,3}",
        ) {
            let mut words = Vec::new();
            for_each_word(&text, |range| words.push(text[range].to_lowercase()));
            let ascii = AsciiText::new(&text);

            prop_assert_eq!(ascii.length() as usize, words.len());
            words.retain(|other| *other == word);
            prop_assert_eq!(ascii.count(&Finder::new(&word)) as usize, words.len());
        }
    }
}
