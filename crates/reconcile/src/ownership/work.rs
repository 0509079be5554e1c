//! Whether two descriptions of work name any of the same work.

use std::collections::BTreeSet;

use wtk_model::{Slice, words};

/// Slices and checks overlap by their ids; other work only if its words are the same.
pub(super) fn overlap(one: &str, other: &str, slices: &[Slice]) -> bool {
    !units(one, slices).is_disjoint(&units(other, slices))
}

/// The pieces that `work` covers. A slice covers its checks, and the whole text is a piece too.
fn units(work: &str, slices: &[Slice]) -> BTreeSet<String> {
    let work = work.to_uppercase();
    let chains = work.replace("..", "-").replace(['–', '—'], "-");
    let chains = chains.split(|c: char| !c.is_alphanumeric() && c != '-');
    let mut units: BTreeSet<String> = chains.flat_map(named_ids).collect();
    for slice in slices {
        if units.contains(&slice.id.to_uppercase()) {
            units.extend(slice.checks.iter().map(|check| check.0.to_uppercase()));
        }
    }
    units.insert(words::joined(work.split_whitespace(), " "));
    units
}

/// The slice and check ids among upper-case words joined by hyphens, with ranges spelled out.
fn named_ids(chain: &str) -> Vec<String> {
    let (mut ids, mut previous) = (Vec::new(), None);
    for word in chain.split('-') {
        // In `C2-4` the second number takes the letter of the first.
        let current =
            id(word).or_else(|| previous.map(|(letter, _)| letter).zip(word.parse().ok()));
        if let Some((letter, to)) = current {
            let start = previous.filter(|(earlier, _)| *earlier == letter);
            let from = start.map_or(to, |(_, from): (char, u16)| from.min(to));
            ids.extend((from..=to).map(|number| format!("{letter}{number}")));
        }
        previous = current;
    }
    ids
}

fn id(word: &str) -> Option<(char, u16)> {
    ['S', 'C']
        .into_iter()
        .find_map(|letter| Some((letter, word.strip_prefix(letter)?.parse().ok()?)))
}

#[cfg(test)]
mod tests {
    use super::overlap;

    #[test]
    fn an_id_counts_wherever_it_stands_and_a_range_covers_its_middle() {
        for (one, other, expected) in [
            ("redo-S2", "s2", true),
            ("C1..C3", "C2", true),
            ("C1—3", "C2", true),
            ("S1-S2-S3", "S3", true),
            ("S1-C4", "C4", true),
            ("S1-C4", "S2", false),
            ("C1, C3", "C2", false),
            ("docs for v2", "tests for v2", false),
            ("The  docs", "the docs", true),
        ] {
            assert_eq!(overlap(one, other, &[]), expected, "{one} and {other}");
        }
    }
}
