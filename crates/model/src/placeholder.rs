//! The words in capitals that stand, in what we print, for a text that only the reader can give.

use strum::VariantArray as _;

/// A text to fill in. No command takes one as an argument.
#[derive(Clone, Copy, Debug, PartialEq, Eq, strum::Display, strum::VariantArray)]
#[strum(serialize_all = "UPPERCASE")]
#[allow(missing_docs, reason = "each says what it stands for")]
pub enum Placeholder {
    #[strum(to_string = "NEXT ACTION")]
    NextAction,
    #[strum(to_string = "OTHER WORK")]
    OtherWork,
    Objective,
    Goal,
    Why,
    #[strum(to_string = "HOW IT WAS RELEASED")]
    HowReleased,
    #[strum(to_string = "HOW IT WAS TURNED OFF")]
    HowTurnedOff,
    #[strum(to_string = "WHAT HOLDS NOW")]
    WhatHolds,
    #[strum(to_string = "WHAT YOU SAW")]
    WhatYouSaw,
    #[strum(to_string = "WHO REVIEWED IT, AND THEIR VERDICT")]
    Review,
    #[strum(to_string = "WHERE THE USER SAID YES")]
    WhereApproved,
    #[strum(to_string = "WHERE THE USER SAID SO")]
    WhereSaid,
    #[strum(to_string = "YOUR-NAME")]
    YourName,
    #[strum(to_string = "NEW-NAME")]
    NewName,
    // The rest are the names of values in the help.
    Name,
    Text,
    Scope,
    Claim,
    Cmd,
}

impl Placeholder {
    /// The placeholder that `text` is, with or without quotes or brackets around it.
    pub fn spelled(text: &str) -> Option<Self> {
        let bare = text.trim_matches(|c: char| c.is_whitespace() || "\"'`<>[].".contains(c));
        if bare.contains(char::is_lowercase) {
            return None;
        }
        Self::VARIANTS.iter().copied().find(|placeholder| placeholder.to_string() == bare)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_a_whole_text_in_capitals_is_a_placeholder() {
        for (text, expected) in [
            ("WHERE THE USER SAID YES", Some(Placeholder::WhereApproved)),
            (" \"WHY\" ", Some(Placeholder::Why)),
            ("<NAME>", Some(Placeholder::Name)),
            ("why", None),
            ("WHY NOT", None),
            ("Replace WHY in the template", None),
        ] {
            assert_eq!(Placeholder::spelled(text), expected, "{text}");
        }
    }
}
