//! The files that are wholly ours.
//!
//! Each ends in a seal: a digest of the text above it. A file whose seal holds was written by some
//! release of ours and may be replaced or removed. Any other is the user's work, and stays.

use wtk_model::Digest;

const SEAL: &str = "Written by `wtk-handoff install`, which leaves an edited copy alone. ";

/// What should stand at `path` where `existing` does, for `text`; `None` if that is the user's to keep.
pub(super) fn install(path: &str, text: &str, existing: Option<&str>) -> Option<String> {
    let current = sealed(path, text);
    match existing {
        Some(existing) if with_lf(existing) == current => Some(existing.to_owned()),
        Some(existing) if !is_ours(path, existing) => None,
        _ => Some(current),
    }
}

pub(super) fn is_ours(path: &str, text: &str) -> bool {
    let (text, (open, _)) = (with_lf(text), comment(path));
    text.rsplit_once(&format!("\n{open} {SEAL}"))
        .is_some_and(|(body, _)| sealed(path, body) == text)
}

fn sealed(path: &str, body: &str) -> String {
    let (body, (open, close)) = (with_lf(body), comment(path));
    format!("{body}\n{open} {SEAL}{} {close}\n", Digest::of([&body]))
}

/// What opens and closes a comment in the file at `path`.
fn comment(path: &str) -> (&'static str, &'static str) {
    if path.rsplit('.').next() == Some("js") { ("/*", "*/") } else { ("<!--", "-->") }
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
        let earlier = sealed("a.md", "Earlier advice.\n");
        assert_eq!(
            install("a.md", "Advice.\n", Some(&earlier)),
            install("a.md", "Advice.\n", None)
        );
        assert_eq!(install("a.md", "Advice.\n", Some(&earlier.replace("advice", "orders"))), None);
        assert_eq!(install("a.md", "Advice.\n", Some(&format!("{earlier}More.\n"))), None);
    }
}
