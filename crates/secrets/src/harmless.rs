//! What stands where a secret could, and is none: placeholders, references and public values.

use crate::{
    random::{is_hex, is_random, is_words, turns},
    text::{Words, run, words},
};

const BLANKS: Words = Words("xxxxxxxx *** ... … •••");

/// Parts of a value that tell the reader to fill it in.
const FILL_IN: Words = Words(
    "changeme change-me change_me changeit changethis dummy ejemplo example exemplo masked \
     notareal placeholder redacted replace your",
);

/// Words that speak of a secret, of its place or of its absence. Nobody hides behind them.
const TELLTALES: Words = Words(
    "admin again an and api aqui aquí are ask be cambiar cannot changed characters chave ci clave \
     config contrasena contraseña cred credential credentials creds db default demo dev \
     development disabled does empty enabled encrypted env environment fake false field file fill \
     fixme foobar for form from generated hash hashed here hidden in input insert invalid is key \
     keychain keyring least local match me missing must mypassword mysecret mysecretpassword \
     mysql new none not null oauth of old omitted optional or pass passphrase passwd password \
     postgres prod production prompt provided pw pwd random removed required root rotated sample \
     secret secrets see senha set short should some something staging stdin string sua tbd test \
     testing the todo token too true tu undefined unknown unset user value vault whatever wrong",
);

/// Names with digits that say how a secret is kept.
const ALGORITHMS: Words = Words(
    "aes argon2 auth0 base32 base58 base64 bcrypt blake chacha ed25519 fido2 hmac hs256 md5 oauth \
     pbkdf2 pkcs rfc rs256 rsa sha1 sha2 sha3 sha5 sha- uint utf uuid varchar x509",
);

/// How public keys and keys made for a web page begin.
const PUBLIC: Words = Words(
    "AAAAB3Nza AAAAC3Nza AAAAE2Vj MCowBQ MFkwEw MIIBIjAN age1 phc_ pk_ pk. sb_publishable_ ssh-",
);

pub(crate) fn is_harmless(value: &[u8]) -> bool {
    is_placeholder(value) || is_reference(value) || is_email(value) || is_public(value)
}

/// Someone has crossed the secret out.
pub(crate) fn is_blanked(value: &[u8]) -> bool {
    BLANKS.occur_in(value) || value.iter().all(|byte| b"xX0-_".contains(byte))
}

pub(crate) fn is_placeholder(value: &[u8]) -> bool {
    let is_capitals = |part: &[u8]| {
        part.len() < 16 && part.iter().all(|b| b.is_ascii_uppercase() || b.is_ascii_digit())
    };
    let variable = value.contains(&b'_') && value.split(|&byte| byte == b'_').all(is_capitals);
    variable
        || matches!(value, [b'$' | b'<' | b'{' | b'[' | b'(', ..] | [b'#', b'{', ..])
        || matches!(value, [b'%', .., b'%'] | [b'%', b'(', ..] | [b'@', .., b'@'])
        || Words("${ $( {{").occur_in(value)
        || is_blanked(value)
        || FILL_IN.occur_in(value)
}

/// `must-be-set-in-env`, `newPassword`.
pub(crate) fn has_telltale(value: &[u8]) -> bool {
    words(value).any(|word| TELLTALES.has(word))
}

pub(crate) fn names_algorithm(value: &[u8]) -> bool {
    ALGORITHMS
        .iter()
        .any(|name| value.get(..name.len()).is_some_and(|it| it.eq_ignore_ascii_case(name)))
}

/// A path, an address, a flag or code: it says where the secret is.
fn is_reference(value: &[u8]) -> bool {
    let value = match value {
        [b'&' | b'*' | b'@' | b'!' | b':', rest @ ..] => rest,
        _ => value,
    };
    let name = run(value, usize::MAX, |b| b.is_ascii_alphanumeric() || b"_-./~\\".contains(&b));
    let rest = &value[name.len()..];
    let mut parts = name.rsplit(|&byte| byte == b'.');
    let last = parts.next().unwrap_or_default();
    let extension = (1..=5).contains(&last.len()) && last.iter().all(u8::is_ascii_lowercase);
    let dotted = parts.next().is_some()
        && (extension || (!is_random(name) && !last.iter().all(u8::is_ascii_digit)));
    let is_slash = |byte: &u8| b"/\\".contains(byte);
    let rooted = name.starts_with(b"/")
        && Words("etc home opt run tmp users usr var")
            .has(name.split(is_slash).nth(1).unwrap_or_default());
    let in_folder = name.iter().any(is_slash)
        && (rooted || is_words(name) || !name.iter().any(u8::is_ascii_uppercase));

    match rest {
        _ if matches!(
            name,
            [b'.' | b'~', b'/', ..] | [b'.', b'.', b'/', ..] | [b'-', b'-', ..]
        ) =>
        {
            true
        }
        [b':', b':' | b'/' | b'\\', ..] | [b'?' | b'!', b'.', ..] => true,
        [b':', ..] if Words("arn env file keychain ref secret sops ssm urn vault").has(name) => {
            true
        }
        [] | [b':' | b'#' | b'@', ..] | [b'!'] => dotted || in_folder,
        [b'(' | b'[' | b'<' | b'{', ..] | [b'!', b'(' | b'[', ..] => {
            dotted || !is_generated_with_signs(value)
        }
        [b'*', ..] if name.ends_with(b"/") && is_words(name) => true,
        [b'>', ..] if name.ends_with(b"-") => true,
        _ => rest.iter().any(|byte| b"()[]{}".contains(byte)) && turns(value) < 2,
    }
}

/// A generated password may hold a bracket, and has other signs too.
fn is_generated_with_signs(value: &[u8]) -> bool {
    value.iter().any(|byte| b"!#$%^@".contains(byte)) && turns(value) >= 2 && !is_words(value)
}

fn is_email(value: &[u8]) -> bool {
    let Some(at_sign) = memchr::memrchr(b'@', value) else { return false };
    let host = &value[at_sign + 1..];
    let Some(dot) = memchr::memrchr(b'.', host) else { return false };
    !value.contains(&b':') && run(&host[dot + 1..], 2, |byte| byte.is_ascii_lowercase()).len() == 2
}

/// A public key, a labelled digest or a blockchain address.
fn is_public(value: &[u8]) -> bool {
    let label = run(value, 8, |byte| byte.is_ascii_alphanumeric());
    PUBLIC.iter().any(|prefix| value.starts_with(prefix))
        || (Words("blake3 md5 sha1 sha256 sha384 sha512").has(label)
            && matches!(value.get(label.len()), Some(b':' | b'-')))
        || matches!(value, [b'0', b'x', address @ ..] if address.len() <= 40 && is_hex(address))
}
