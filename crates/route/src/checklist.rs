//! The two facts that a route takes from `checks.md`.
//!
//! These rules are the resolver's own, quirks included: it does not read Markdown, so a line in a
//! code fence counts. A wiser reading would freeze other bytes than WTK does.

use std::path::Path;

use crate::words::{VerificationProfile, Word};
use crate::{Error, file};

const LINE_ENDS: [char; 2] = ['\n', '\r'];

pub(crate) struct Checklist {
    pub(crate) path: String,
    pub(crate) slices: usize,
    pub(crate) profile: Option<VerificationProfile>,
}

impl Checklist {
    /// A feature with no checklist has one slice and states no profile.
    pub(crate) fn load(root: &Path, feature: &str) -> Result<Self, Error> {
        let path = file::in_feature(feature, "checks.md");
        let text = file::read_text(root, &path)?.unwrap_or_default();
        Ok(Self { path, slices: count_slices(&text), profile: stated_profile(&text) })
    }
}

fn count_slices(text: &str) -> usize {
    let is_slice = |line: &&str| {
        line.strip_prefix("### S")
            .and_then(|rest| skip_some(rest, |c| c.is_ascii_digit()))
            .and_then(|rest| skip_some(rest, char::is_whitespace))
            .is_some_and(|rest| rest.starts_with('-'))
    };
    text.split(LINE_ENDS).filter(is_slice).count().max(1)
}

fn stated_profile(text: &str) -> Option<VerificationProfile> {
    let later_lines = text.match_indices(LINE_ENDS).map(|(at, _)| &text[at + 1..]);
    std::iter::once(text).chain(later_lines).find_map(profile_at)
}

/// Reads `Profile: WORD` at the start of `text`. A line may break on either side of the colon.
fn profile_at(text: &str) -> Option<VerificationProfile> {
    let (label, rest) = text.trim_start_matches('*').split_at_checked("profile".len())?;
    if !label.eq_ignore_ascii_case("profile") {
        return None;
    }
    let rest = rest.trim_start_matches('*').trim_start().strip_prefix(':')?;
    let value = rest.trim_start().split(LINE_ENDS).next()?.trim_end();
    let value = value.strip_prefix('`').unwrap_or(value);
    let value = value.strip_suffix('`').unwrap_or(value);
    VerificationProfile::parse(&value.to_ascii_lowercase())
}

/// Skips one or more matching characters.
fn skip_some(text: &str, matches: impl Fn(char) -> bool) -> Option<&str> {
    Some(text.strip_prefix(&matches)?.trim_start_matches(&matches))
}

#[cfg(test)]
mod tests {
    use super::VerificationProfile::{Light, Ui};
    use super::{count_slices, stated_profile};

    #[test]
    fn only_exact_headings_are_slices() {
        let counted = "### S1 - a\r\n### S1\t-b\n```\n### S20 - c\n```\n";
        let skipped = "### S1: a\n### S2 – b\n#### S3 - c\n### S4- d\n ### S5 - e\n### S - f\n";
        assert_eq!(count_slices(&format!("{counted}{skipped}")), 3);
        assert_eq!(count_slices(""), 1);
    }

    #[test]
    fn the_first_line_that_is_only_a_profile_counts() {
        for (text, expected) in [
            ("Profile: ui", Some(Ui)),
            ("# T\r\n**PROFILE**: `Light` \r\nProfile: ui\r\n", Some(Light)),
            ("Profile\n:\nui\n", Some(Ui)),
            ("Profile: full\nProfile: ui\n", Some(Ui)),
            ("**Profile:** ui", None),
            ("Profile: ui - why", None),
            (" Profile: ui", None),
            ("Profilé: ui", None),
        ] {
            assert_eq!(stated_profile(text), expected, "{text:?}");
        }
    }
}
