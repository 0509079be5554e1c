//! Makes a log's text safe to match and to show.

use std::borrow::Cow;

/// Text with no credential, and nothing that a terminal would obey.
pub(crate) fn presentable(mut text: String) -> String {
    text.truncate(text.trim_end().len());
    if let Cow::Owned(plain) = without_controls(&text) {
        text = plain;
    }
    if let Cow::Owned(masked) = wtk_secrets::mask(&text) {
        text = masked;
    }
    text
}

fn without_controls(text: &str) -> Cow<'_, str> {
    let is_control = |c: char| c.is_control() && c != '\n' && c != '\t';
    // 0xC2 leads the two-byte controls.
    let may_be_control = |byte| matches!(byte, ..b'\t' | 0x0B..b' ' | 0x7F | 0xC2);
    if !text.bytes().fold(false, |found, byte| found | may_be_control(byte)) {
        return text.into();
    }
    let mut pieces = text.split(is_control);
    let mut plain = pieces.next().unwrap_or_default().to_owned();
    for (control, mut piece) in text.matches(is_control).zip(pieces) {
        if let ("\x1b", Some(sequence)) = (control, piece.strip_prefix('[')) {
            let end = sequence.trim_start_matches(|c| matches!(c, ' '..='?'));
            piece = end.strip_prefix(|c| matches!(c, '@'..='~')).unwrap_or(piece);
        }
        // Joining two words would make one that the log's bytes do not hold.
        if plain.ends_with(char::is_alphanumeric) && piece.starts_with(char::is_alphanumeric) {
            plain.push(' ');
        }
        plain.push_str(piece);
    }
    plain.into()
}
