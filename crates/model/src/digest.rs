//! Short digests that tell whether a text is still the same.

use std::fmt;
use std::io::{self, BufRead};
use std::str::FromStr;

use serde::{Deserialize, Deserializer, Serialize, Serializer};
use sha2::{Digest as _, Sha256};

/// The first 64 bits of a SHA-256. It notices edits; it authenticates nobody.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Digest(u64);

impl Digest {
    /// Digests a sequence of parts. Where one part ends and the next begins counts.
    pub fn of<P: AsRef<[u8]>>(parts: impl IntoIterator<Item = P>) -> Self {
        let mut hasher = Sha256::new();
        for part in parts {
            let part = part.as_ref();
            hasher.update((part.len() as u64).to_le_bytes());
            hasher.update(part);
        }
        Self::finish(hasher)
    }

    /// Digests all that `reader` gives, which may be more than memory holds.
    pub fn of_stream(mut reader: impl BufRead) -> io::Result<Self> {
        let mut hasher = Sha256::new();
        while let piece @ [_, ..] = reader.fill_buf()? {
            let length = piece.len();
            hasher.update(piece);
            reader.consume(length);
        }
        Ok(Self::finish(hasher))
    }

    fn finish(hasher: Sha256) -> Self {
        Self(hasher.finalize()[..8].iter().fold(0, |sum, &byte| sum << 8 | u64::from(byte)))
    }

    /// Digests the words of a text, so that a formatter's wrapping and spacing change nothing.
    pub fn of_words(text: &str) -> Self {
        let mut line = String::with_capacity(text.len());
        for word in text.split_whitespace() {
            if !line.is_empty() {
                line.push(' ');
            }
            line.push_str(word);
        }
        Self::of([line])
    }

    /// Digests several digests, in order.
    pub fn combine(parts: impl IntoIterator<Item = Self>) -> Self {
        Self::of(parts.into_iter().map(|part| part.0.to_be_bytes()))
    }
}

impl fmt::Display for Digest {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{:016x}", self.0)
    }
}

impl FromStr for Digest {
    type Err = std::num::ParseIntError;

    fn from_str(hex: &str) -> Result<Self, Self::Err> {
        u64::from_str_radix(hex, 16).map(Self)
    }
}

impl Serialize for Digest {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_str(self)
    }
}

impl<'de> Deserialize<'de> for Digest {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        String::deserialize(deserializer)?.parse().map_err(serde::de::Error::custom)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_borders_between_parts_count() {
        assert_ne!(Digest::of(["ab", "c"]), Digest::of(["a", "bc"]));
    }

    #[test]
    fn wrapping_does_not_count_and_words_do() {
        assert_eq!(Digest::of_words("cap  at\n2 "), Digest::of_words("cap at 2"));
        assert_ne!(Digest::of_words("cap at 3"), Digest::of_words("cap at 2"));
    }
}
