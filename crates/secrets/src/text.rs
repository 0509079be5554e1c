//! Reads bytes near a place in the text. Every read has a bound, which keeps a scan linear.

/// How much of the text before an anchor a rule may read.
pub(crate) const LOOK_BEHIND: usize = 256;

/// Lower-case words, parted by spaces.
#[derive(Clone, Copy)]
pub(crate) struct Words(pub(crate) &'static str);

impl Words {
    pub(crate) fn iter(self) -> impl Iterator<Item = &'static [u8]> {
        self.0.as_bytes().split(|&byte| byte == b' ').filter(|word| !word.is_empty())
    }

    pub(crate) fn has(self, word: &[u8]) -> bool {
        self.iter().any(|listed| listed.eq_ignore_ascii_case(word))
    }

    pub(crate) fn occur_in(self, text: &[u8]) -> bool {
        self.iter().any(|listed| mentions(text, listed))
    }
}

/// The leading bytes of `text`, `most` at most, that `holds` accepts.
pub(crate) fn run(text: &[u8], most: usize, holds: impl Fn(u8) -> bool) -> &[u8] {
    &text[..text.iter().take(most).take_while(|&&byte| holds(byte)).count()]
}

/// What stands before `at` on its line.
pub(crate) fn line_before(text: &[u8], at: usize) -> &[u8] {
    let before = &text[at.saturating_sub(LOOK_BEHIND)..at];
    &before[memchr::memrchr(b'\n', before).map_or(0, |newline| newline + 1)..]
}

pub(crate) fn mentions(text: &[u8], word: &[u8]) -> bool {
    text.windows(word.len()).any(|window| window.eq_ignore_ascii_case(word))
}

pub(crate) fn is_quote(byte: u8) -> bool {
    matches!(byte, b'"' | b'\'' | b'`')
}

/// Bytes outside ASCII count, for the accented letters of Portuguese and Spanish.
pub(crate) fn is_letter(byte: u8) -> bool {
    byte.is_ascii_alphabetic() || !byte.is_ascii()
}

/// The words of a name or a sentence: `getHTTPToken_v2` has `get`, `HTTP`, `Token` and `v`.
pub(crate) fn words(mut text: &[u8]) -> impl Iterator<Item = &[u8]> {
    std::iter::from_fn(move || {
        text = &text[text.iter().position(|&byte| is_letter(byte))?..];
        let capitals = run(text, usize::MAX, |byte| byte.is_ascii_uppercase()).len();
        let small = |byte: u8| is_letter(byte) && !byte.is_ascii_uppercase();
        let rest = run(&text[capitals..], usize::MAX, small).len();
        let length = if capitals > 1 && rest > 0 { capitals - 1 } else { capitals + rest };
        text.split_off(..length)
    })
}
