//! Tells a real secret from the words, names and placeholders that stand where one could.

/// A value is judged by this many leading bytes, which keeps a scan linear on any text.
pub(crate) const SAMPLE: usize = 128;

/// Parts of a value that tell the reader to fill it in.
const FILL_IN: &[&str] = &[
    "changeme",
    "change-me",
    "change_me",
    "dummy",
    "example",
    "masked",
    "placeholder",
    "redacted",
    "replace",
    "your",
];

/// Whole values that documentation puts in a password's place.
const STAND_INS: &[&str] = &[
    "mypassword",
    "pass",
    "passwd",
    "password",
    "postgres",
    "pwd",
    "secret",
    "senha",
    "test",
    "token",
    "x-oauth-basic",
];

/// Names with digits that say how a password is kept.
const ALGORITHMS: &[&str] = &[
    "aes", "argon2", "base32", "base64", "bcrypt", "chacha", "ed25519", "hmac", "oauth", "pbkdf2",
    "rsa", "sha1", "sha2", "sha3", "sha5", "uint", "utf", "uuid", "varchar",
];

/// The leading bytes of `text`, `most` at most, that `holds` accepts.
pub(crate) fn run(text: &[u8], most: usize, holds: impl Fn(u8) -> bool) -> &[u8] {
    &text[..text.iter().take(most).take_while(|&&byte| holds(byte)).count()]
}

pub(crate) fn mentions(text: &[u8], word: &str) -> bool {
    text.windows(word.len()).any(|window| window.eq_ignore_ascii_case(word.as_bytes()))
}

/// Someone has crossed the secret out.
pub(crate) fn is_blanked(value: &[u8]) -> bool {
    ["xxxxxxxx", "***", "...", "…"].iter().any(|blank| mentions(value, blank))
        || value.iter().all(|byte| byte.eq_ignore_ascii_case(&b'x'))
}

pub(crate) fn is_placeholder(value: &[u8]) -> bool {
    let variable = value.contains(&b'_')
        && value.split(|&byte| byte == b'_').all(|part| {
            part.len() < 16 && part.iter().all(|b| b.is_ascii_uppercase() || b.is_ascii_digit())
        });
    variable
        || matches!(value, [b'$' | b'<' | b'{' | b'[' | b'(', ..] | [b'#', b'{', ..])
        || matches!(value, [b'%', .., b'%'] | [b'%', b'(', ..])
        || is_blanked(value)
        || FILL_IN.iter().any(|word| mentions(value, word))
        || STAND_INS.iter().any(|word| value.eq_ignore_ascii_case(word.as_bytes()))
}

/// A path, an address or code: it says where the secret is.
pub(crate) fn is_reference(value: &[u8]) -> bool {
    let name = run(value, SAMPLE, |byte| byte.is_ascii_alphanumeric() || b"_-./~".contains(&byte));
    let (name, rest) = value.split_at(name.len());
    let mut parts = name.rsplit(|&byte| byte == b'.');
    let last = parts.next().unwrap_or_default();
    let extension = (1..=5).contains(&last.len()) && last.iter().all(u8::is_ascii_lowercase);
    let dotted = parts.next().is_some() && (extension || is_words(name));
    let rooted =
        name.starts_with(b"/") && name.iter().filter(|&&byte| byte == b'/').nth(1).is_some();
    matches!(name, [b'.' | b'~', b'/', ..] | [b'.', b'.', b'/', ..])
        || (rooted && !name.iter().any(u8::is_ascii_uppercase))
        || ((dotted || (name.contains(&b'/') && is_words(name)))
            && matches!(rest, [] | [b':' | b'#', ..]))
        || matches!(rest, [b':', b':' | b'/', ..])
        || (matches!(rest, [b'(' | b'[' | b'<', ..]) && !is_random(name))
}

/// Most of it is words: `refreshTokenV2`, `run/secrets/db1`.
pub(crate) fn is_words(value: &[u8]) -> bool {
    let is_word = |word: &&[u8]| {
        let vowels = word.iter().filter(|byte| b"aeiouyAEIOU".contains(byte)).count();
        word.len() >= 3 && word[1].is_ascii_lowercase() && vowels * 6 >= word.len()
    };
    let in_words: usize = value
        .chunk_by(|before, byte| before.is_ascii_alphabetic() && byte.is_ascii_lowercase())
        .filter(is_word)
        .map(<[u8]>::len)
        .sum();
    in_words * 10 >= value.iter().filter(|byte| byte.is_ascii_alphanumeric()).count() * 7
}

/// It holds a long stretch that no person would write as a name.
pub(crate) fn is_random(value: &[u8]) -> bool {
    value.split(|&byte| !byte.is_ascii_alphanumeric() && !b"+/".contains(&byte)).any(|part| {
        let has = |class: fn(&u8) -> bool| part.iter().any(class);
        let mixed = (part.len() >= 12 && has(u8::is_ascii_digit) && has(u8::is_ascii_alphabetic))
            || (part.len() >= 16 && has(u8::is_ascii_uppercase) && has(u8::is_ascii_lowercase));
        mixed && !is_words(part)
    })
}

/// Letters with digits or signs, as password rules ask for.
pub(crate) fn is_password(value: &[u8]) -> bool {
    let has_sign =
        value.split_last().is_some_and(|(_, rest)| rest.iter().any(|b| b"!@#$%^&".contains(b)));
    let has_mixed_part = value.split(|byte| !byte.is_ascii_alphanumeric()).any(|part| {
        part.len() >= 5
            && part.iter().any(u8::is_ascii_digit)
            && part.iter().any(u8::is_ascii_alphabetic)
    });
    let short_commit =
        value.len() < 12 && value.iter().all(|b| matches!(b, b'0'..=b'9' | b'a'..=b'f'));
    value.len() >= 7
        && value.iter().any(u8::is_ascii_alphabetic)
        && (has_sign || has_mixed_part)
        && !short_commit
        && !ALGORITHMS.iter().any(|name| mentions(&value[..name.len().min(value.len())], name))
}
