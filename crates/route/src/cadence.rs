//! How often a deep review happens, and which slices each one covers.

use serde::{Deserialize, Serialize};

pub(crate) const CHOICES: &str = "`skip`, `slice`, `feature`, or `grouped.N` with N at least 1";

/// A cadence, kept as it was written: `grouped.03` is frozen as `grouped.03`.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(try_from = "String", into = "String")]
pub(crate) struct Cadence {
    written: String,
    /// The most slices that one review covers; `None` when there is no review.
    group_size: Option<usize>,
}

impl Cadence {
    pub(crate) fn parse(written: &str) -> Option<Self> {
        let group_size = match written {
            "skip" => None,
            "slice" => Some(1),
            "feature" => Some(usize::MAX),
            _ => {
                let digits = written.strip_prefix("grouped.")?.trim_start_matches('0');
                if digits.is_empty() || !digits.bytes().all(|byte| byte.is_ascii_digit()) {
                    return None;
                }
                // Only overflow can fail here, and a size that large holds every slice.
                Some(digits.parse().unwrap_or(usize::MAX))
            }
        };
        Some(Self { written: written.to_owned(), group_size })
    }

    /// Splits slices `1..=slices` into the fewest groups that fit, as evenly as possible.
    pub(crate) fn groups(&self, slices: usize) -> Vec<Vec<usize>> {
        let count = self.group_size.map_or(0, |size| slices.div_ceil(size));
        let mut numbers = 1..;
        (0..count)
            .map(|group| {
                let size = slices / count + usize::from(group < slices % count);
                numbers.by_ref().take(size).collect()
            })
            .collect()
    }
}

impl Default for Cadence {
    fn default() -> Self {
        Self { written: "skip".to_owned(), group_size: None }
    }
}

impl TryFrom<String> for Cadence {
    type Error = String;

    fn try_from(written: String) -> Result<Self, String> {
        Self::parse(&written).ok_or_else(|| format!("the cadence must be {CHOICES}"))
    }
}

impl From<Cadence> for String {
    fn from(cadence: Cadence) -> Self {
        cadence.written
    }
}

#[cfg(test)]
mod tests {
    use super::Cadence;

    #[test]
    fn groups_are_consecutive_and_balanced() {
        for (cadence, slices, sizes) in [
            ("skip", 3, &[][..]),
            ("slice", 3, &[1, 1, 1]),
            ("feature", 3, &[3]),
            ("grouped.3", 4, &[2, 2]),
            ("grouped.2", 5, &[2, 2, 1]),
            ("grouped.03", 7, &[3, 2, 2]),
            ("grouped.4", 10, &[4, 3, 3]),
            ("grouped.9", 2, &[2]),
            ("grouped.99999999999999999999999", 2, &[2]),
        ] {
            let groups = Cadence::parse(cadence).expect(cadence).groups(slices);
            assert_eq!(groups.iter().map(Vec::len).collect::<Vec<_>>(), sizes, "{cadence}");
            assert!(groups.concat().into_iter().eq(1..=sizes.iter().sum()), "{cadence}");
        }
    }

    #[test]
    fn a_group_size_is_a_positive_number_in_digits() {
        for cadence in ["grouped", "grouped.", "grouped.00", "grouped.+2", "grouped.2 ", "Skip"] {
            assert_eq!(Cadence::parse(cadence), None, "{cadence}");
        }
    }
}
