//! Tells a password that a person made up from a word or an identifier.

use crate::{
    harmless::{has_telltale, names_algorithm},
    random::{is_hex, is_words},
    text::{is_letter, mentions, run, words},
};

/// Letters with digits or signs, as password rules ask for, and not in the way of a name.
pub(crate) fn is_password(value: &[u8]) -> bool {
    if value.len() < 7 || !value.iter().any(u8::is_ascii_alphabetic) || value.contains(&b' ') {
        return false;
    }
    let has_digit = value.iter().any(u8::is_ascii_digit);
    if !has_digit && !has_sign(value) {
        return false;
    }
    !names_algorithm(value) && (has_sign(value) || !is_name(value))
}

/// Where only a literal can stand, plain words count too, unless they speak of the secret.
pub(crate) fn is_literal(value: &[u8]) -> bool {
    let has_digit = value.iter().any(u8::is_ascii_digit);
    let least = if has_digit { 6 } else { 8 };
    value.len() >= least
        && value[0].is_ascii_alphanumeric()
        && value.iter().all(|&b| is_letter(b) || b.is_ascii_digit() || b"-_!".contains(&b))
        && !is_date(value)
        && !names_algorithm(value)
        && !has_telltale(value)
}

/// Four small words or more, in quotes. A label or a message has a capital or a telltale.
pub(crate) fn is_passphrase(value: &[u8]) -> bool {
    value.iter().all(|&byte| matches!(byte, b'a'..=b'z' | b'0'..=b'9' | b' ' | b'-'))
        && !mentions(value, b" -")
        && value.split(|byte| b" -".contains(byte)).count() >= 4
        && words(value).count() >= 3
        && words(value).all(|word| word.len() >= 3)
        && !has_telltale(value)
}

/// A sign that no name holds. At an end it may be punctuation, so there it needs a digit too.
fn has_sign(value: &[u8]) -> bool {
    let is_sign = |byte: &u8| b"!@#$%^&*".contains(byte);
    match value {
        [b'@' | b'#' | b'&' | b'*' | b'!', rest @ ..] => rest.iter().any(is_sign),
        [rest @ .., last] => {
            let is_shout =
                rest.iter().all(|b| is_letter(*b) || *b == b'-') && words(rest).count() < 3;
            rest.iter().any(is_sign) || (is_sign(last) && !is_shout)
        }
        [] => false,
    }
}

/// An identifier, a ticket, a version, a quantity or a short commit.
fn is_name(value: &[u8]) -> bool {
    let number = value.iter().rev().take_while(|byte| byte.is_ascii_digit()).count();
    let stem = &value[..value.len() - number];
    let leading = run(value, usize::MAX, |byte| byte.is_ascii_digit()).len();

    let ticket = stem.iter().all(|&byte| byte.is_ascii_uppercase() || byte == b'-');
    let quantity =
        leading > 0 && value[leading..].iter().all(|&b| is_letter(b) || b"-+".contains(&b));
    let version =
        matches!(value, [b'v', b'0'..=b'9', ..] | [b'0'..=b'9', ..]) && value.contains(&b'.');
    if ticket || quantity || version || is_date(value) || is_hex(value) || value.contains(&b'=') {
        return true;
    }
    if has_digit_in_word(value) {
        return false;
    }
    if value.iter().any(|byte| b"-_./:".contains(byte)) {
        // `Blue-Horse-42` and `admin:Winter2031`, but not `app-tls-2031`.
        let capitalised = words(value).any(|word| matches!(word, [b'A'..=b'Z', b'a'..=b'z', ..]));
        return !capitalised || number < 2 || value.len() < 10;
    }
    match words(value).filter(|word| word.len() > 1).count() {
        0 | 1 => number < 3 && has_telltale(value),
        _ if !is_words(value) || !value.is_ascii() => false,
        _ if value.iter().any(u8::is_ascii_uppercase) => number < 2,
        _ => number == 0,
    }
}

/// `passw0rd`, `tulip8garden`. A `2` is left out, since it means "to" in a name.
fn has_digit_in_word(value: &[u8]) -> bool {
    value.array_windows().any(|&[before, digit, after, next]| {
        before.is_ascii_alphabetic()
            && digit.is_ascii_digit()
            && digit != b'2'
            && (after.is_ascii_lowercase() || (digit == b'0' && after.is_ascii_uppercase()))
            && (next.is_ascii_lowercase() || next.is_ascii_digit())
    })
}

fn is_date(value: &[u8]) -> bool {
    matches!(value, [b'1' | b'2', b'0' | b'9', _, _, b'-', b'0' | b'1', _, b'-', ..])
}
