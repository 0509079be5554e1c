//! What an edit leaves in a file, by which it can be known later.

use std::collections::HashSet;

use wtk_model::Digest;

/// A little of what an edit did.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Trace {
    /// It removed the file.
    Removal,
    /// It wrote a whole text with these words.
    Whole(Digest),
    /// The longest line that it added, and the longest that it took out.
    Lines {
        /// None if it added none.
        added: Option<String>,
        /// None if it took none out.
        removed: Option<String>,
    },
}

impl Trace {
    pub(super) fn of_whole(text: &str) -> Self {
        Self::Whole(Digest::of_words(text))
    }

    pub(super) fn of_replacement(old: &str, new: &str) -> Self {
        Self::of_lines(&old.lines().collect(), &new.lines().collect())
    }

    /// From lines that start with `-`, `+` or a space.
    pub(super) fn of_diff(diff: &str) -> Self {
        let side = |sign| diff.lines().filter_map(|line| line.strip_prefix([sign, ' '])).collect();
        Self::of_lines(&side('-'), &side('+'))
    }

    fn of_lines(old: &HashSet<&str>, new: &HashSet<&str>) -> Self {
        let longest = |side: &HashSet<&str>, other: &HashSet<&str>| {
            let own =
                side.difference(other).map(|line| line.trim()).filter(|line| !line.is_empty());
            own.max_by_key(|line| (line.len(), *line)).map(str::to_owned)
        };
        Self::Lines { added: longest(new, old), removed: longest(old, new) }
    }

    /// Whether the edit is in a file that holds `text`; none if that does not show.
    pub fn is_in(&self, text: Option<&str>) -> Option<bool> {
        let Some(text) = text else { return Some(*self == Self::Removal) };
        match self {
            Self::Removal => Some(false),
            Self::Whole(words) => Some(true).filter(|_| Digest::of_words(text) == *words),
            Self::Lines { added, removed } => {
                let has = |line: &Option<String>| line.as_ref().map(|line| text.contains(line));
                match (has(added), has(removed)) {
                    (Some(true), Some(false) | None) | (None, Some(false)) => Some(true),
                    (Some(false), Some(true)) => Some(false),
                    _ => None,
                }
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_edit_is_known_by_the_lines_that_it_changed() {
        let replaced = Trace::of_replacement("a = 1\n}", "a = 2\n}");
        for (trace, text, expected) in [
            (&replaced, Some("a = 2\n}"), Some(true)),
            (&replaced, Some("a = 1\n}"), Some(false)),
            (&replaced, Some("a = 3\n}"), None),
            (&replaced, None, Some(false)),
            (&Trace::of_diff(" }\n-a = 1\n+a = 2"), Some("a = 1\n}"), Some(false)),
            (&Trace::of_whole("a b"), Some("a\r\nb\r\n"), Some(true)),
            (&Trace::of_whole("a b"), Some("a b c"), None),
            (&Trace::Removal, None, Some(true)),
            (&Trace::Removal, Some(""), Some(false)),
        ] {
            assert_eq!(trace.is_in(text), expected, "{trace:?} in {text:?}");
        }
    }
}
