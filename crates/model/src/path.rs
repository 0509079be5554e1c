//! Paths as Git names them.

use std::borrow::Cow;
use std::fmt::{self, Write as _};

use serde::{Deserialize, Serialize};

/// A path from the checkout's root, as text that loses nothing.
///
/// A path that is not UTF-8, or that starts with a double quote, is held between double quotes
/// with `\xNN` escapes. Every other path is held as it is.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[serde(transparent)]
pub struct RepoPath(String);

impl RepoPath {
    /// Takes a path's bytes, with `/` between its parts.
    pub fn new(bytes: impl AsRef<[u8]>) -> Self {
        let bytes = bytes.as_ref();
        match str::from_utf8(bytes) {
            Ok(text) if !text.starts_with('"') => Self(text.to_owned()),
            _ => {
                let mut quoted = String::from('"');
                for &byte in bytes {
                    if byte.is_ascii() && byte != b'\\' {
                        quoted.push(char::from(byte));
                    } else {
                        let _ = write!(quoted, "\\x{byte:02x}");
                    }
                }
                Self(quoted + "\"")
            }
        }
    }

    /// The bytes that [`RepoPath::new`] was given.
    pub fn to_bytes(&self) -> Cow<'_, [u8]> {
        let Some(quoted) = self.0.strip_prefix('"').and_then(|rest| rest.strip_suffix('"')) else {
            return Cow::Borrowed(self.0.as_bytes());
        };
        let mut pieces = quoted.split("\\x");
        let mut bytes = pieces.next().unwrap_or_default().as_bytes().to_vec();
        for piece in pieces {
            let (hex, rest) = piece.split_at_checked(2).unwrap_or(("", piece));
            bytes.extend(u8::from_str_radix(hex, 16));
            bytes.extend(rest.bytes());
        }
        Cow::Owned(bytes)
    }

    /// The path as text.
    pub fn as_str(&self) -> &str {
        &self.0
    }

    /// The path as seen from `folder`, itself the text of such a path.
    pub fn seen_from(&self, folder: &str) -> String {
        let folder = Self(folder.to_owned());
        let (path, folder) = (self.to_bytes(), folder.to_bytes());
        let mut rest = &*path;
        let mut parts = folder.split(|&byte| byte == b'/').filter(|it| !it.is_empty()).peekable();
        while let Some(inner) = parts.peek().and_then(|p| rest.strip_prefix(*p)?.strip_prefix(b"/"))
        {
            rest = inner;
            parts.next();
        }
        Self::new([&b"../".repeat(parts.count()), rest].concat()).0
    }
}

impl fmt::Display for RepoPath {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.0)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn any_bytes_come_back() {
        for bytes in [&b"a b/c\nd"[..], b"\xff\\x41\"", b"\"quoted\"", "é\\x41".as_bytes()] {
            assert_eq!(RepoPath::new(bytes).to_bytes(), bytes);
        }
    }

    #[test]
    fn a_path_is_seen_from_a_subfolder() {
        let path = RepoPath::new("apps/web/main.rs");
        assert_eq!(path.seen_from(""), "apps/web/main.rs");
        assert_eq!(path.seen_from("apps/web"), "main.rs");
        assert_eq!(path.seen_from("apps/we"), "../web/main.rs");
    }
}
