//! Finds and masks credentials in text: [`find`] and [`mask`] for a string, [`Masker`] for a stream.
//!
//! A credential is known by its shape (a provider's token, a private key) or by its value and its
//! context together: the more surely a name, flag, header, URL or sentence announces a secret, the
//! less random the value has to be. Identifiers, digests, paths, `$VARIABLES` and placeholders are
//! left alone. A password of plain words in a sentence is missed, as is a random value on its own.
//!
//! ```
//! let note = format!("log in with ghp_{}", "a1B2".repeat(9));
//! assert_eq!(wtk_secrets::find(&note).map(|found| found.kind), Some("a GitHub token"));
//! assert_eq!(wtk_secrets::mask(&note), "log in with [masked]");
//! ```
//!
//! Must not know: where the text comes from or where it goes.

mod harmless;
mod headers;
mod logins;
mod named;
mod names;
mod password;
mod random;
mod rules;
mod scan;
mod shapes;
mod stream;
mod text;
mod value;

use std::{borrow::Cow, ops::Range};

pub use stream::Masker;

/// What stands in the place of a credential.
pub const MASK: &str = "[masked]";

/// A credential's sort and place. It holds no part of the secret, so it is safe to show.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Credential {
    /// What it is, ready for a sentence: "a GitHub token".
    pub kind: &'static str,
    /// The secret's bytes in the text, on character boundaries.
    pub range: Range<usize>,
}

/// The first credential in `text`.
pub fn find(text: &str) -> Option<Credential> {
    scan::scan(text.as_bytes(), 0..text.len())
}

/// `text` with `[masked]` in the place of each credential.
pub fn mask(text: &str) -> Cow<'_, str> {
    let mut masked = String::new();
    let mut done = 0;
    while let Some(Credential { range, .. }) = scan::scan(text.as_bytes(), done..text.len()) {
        masked.push_str(&text[done..range.start]);
        masked.push_str(MASK);
        done = range.end;
    }
    if masked.is_empty() { Cow::Borrowed(text) } else { Cow::Owned(masked + &text[done..]) }
}
