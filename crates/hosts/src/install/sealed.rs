//! The instruction files that are wholly ours.
//!
//! Each ends in a seal: a digest of the text above it. A file whose seal holds was written by some
//! release of ours and may be replaced or removed. Any other is the user's work, and stays.

use wtk_model::Digest;

const SEAL_START: &str =
    "\n<!-- Written by `wtk-handoff install`, which leaves an edited copy alone. ";

/// What should stand where `existing` does, for `text`; `None` if that is the user's to keep.
pub(super) fn install(text: &str, existing: Option<&str>) -> Option<String> {
    let current = sealed(text);
    match existing {
        Some(existing) if with_lf(existing) == current => Some(existing.to_owned()),
        Some(existing) if !is_ours(existing) => None,
        _ => Some(current),
    }
}

pub(super) fn is_ours(text: &str) -> bool {
    let text = with_lf(text);
    text.rsplit_once(SEAL_START).is_some_and(|(body, _)| sealed(body) == text)
}

fn sealed(body: &str) -> String {
    let body = with_lf(body);
    format!("{body}{SEAL_START}{} -->\n", Digest::of([&body]))
}

/// Git may check a file out with either line ending.
fn with_lf(text: &str) -> String {
    text.replace("\r\n", "\n")
}

#[cfg(test)]
mod tests {
    use super::{install, sealed};

    #[test]
    fn an_earlier_release_is_replaced_unless_it_was_edited() {
        let earlier = sealed("Earlier advice.\n");
        assert_eq!(install("Advice.\n", Some(&earlier)), install("Advice.\n", None));
        assert_eq!(install("Advice.\n", Some(&earlier.replace("advice", "orders"))), None);
        assert_eq!(install("Advice.\n", Some(&format!("{earlier}More.\n"))), None);
    }
}
