//! JSON as it stands in a comment: short, plain ASCII, and with nothing that could end the comment.
//!
//! Most of it is digests and Git ids. A string that is one of those becomes `#` and Base64, and a
//! string that starts with `#` gets a second one.

use std::fmt::Write as _;

use base64::Engine as _;
use base64::engine::general_purpose::STANDARD_NO_PAD;

pub(super) fn pack(json: &str) -> String {
    let short = with_strings(json, |text| match hex::decode(text) {
        Ok(bytes) if [8, 20, 32].contains(&bytes.len()) && hex::encode(&bytes) == text => {
            Some(format!("#{}", STANDARD_NO_PAD.encode(bytes)))
        }
        _ if text.starts_with('#') => Some(format!("#{text}")),
        _ => None,
    });
    // Plain ASCII survives any encoding.
    let mut ascii = String::with_capacity(short.len());
    for unit in short.encode_utf16() {
        match u8::try_from(unit) {
            Ok(byte @ b' '..=b'~') if !b"<>".contains(&byte) => ascii.push(char::from(byte)),
            _ => drop(write!(ascii, "\\u{unit:04x}")),
        }
    }
    ascii
}

pub(super) fn unpack(packed: &str) -> String {
    with_strings(packed, |text| match text.strip_prefix('#')? {
        escaped if escaped.starts_with('#') => Some(escaped.to_owned()),
        digits => STANDARD_NO_PAD.decode(digits).ok().map(hex::encode),
    })
}

/// `json` with each string replaced, where `replace` gives something for it.
fn with_strings(json: &str, replace: impl Fn(&str) -> Option<String>) -> String {
    let mut is_escaped = false;
    let is_quote = |c: char| {
        let is_quote = c == '"' && !is_escaped;
        is_escaped = c == '\\' && !is_escaped;
        is_quote
    };
    let mut new = String::with_capacity(json.len());
    for (index, piece) in json.split(is_quote).enumerate() {
        if index > 0 {
            new.push('"');
        }
        let replaced = if index % 2 == 1 { replace(piece) } else { None };
        new.push_str(replaced.as_deref().unwrap_or(piece));
    }
    new
}

#[cfg(test)]
mod tests {
    use serde_json::{Value, json};

    use super::*;

    #[test]
    fn every_string_comes_back_and_a_digest_gets_shorter() {
        let digest = "00ff00ff00ff00ff";
        for text in
            [digest, "00FF00FF00FF00FF", "#AP8A/wD/AP8", "##", "#", "", "a\\", "\"#x", "é-->"]
        {
            let value = json!({text: [text, 1]});
            let packed = pack(&value.to_string());

            assert!(packed.is_ascii() && !packed.contains('>'), "{packed}");
            assert_eq!(serde_json::from_str::<Value>(&unpack(&packed)).unwrap(), value);
        }
        assert_eq!(pack(&json!(digest).to_string()), "\"#AP8A/wD/AP8\"");
    }
}
