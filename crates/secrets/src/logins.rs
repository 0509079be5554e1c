//! Passwords that go with a user: in a URL, in a pair, and in the arguments of known programs.

use std::ops::Range;

use crate::{
    harmless::{has_telltale, is_placeholder},
    headers,
    random::is_random,
    text::{Words, is_quote, line_before, mentions, run},
    value::{self, Strength},
};

/// How a flag takes its secret.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Argument {
    /// `-pSECRET`. With a space, what follows is something else.
    Joined,
    Password,
    /// `user:password`.
    Pair,
    Cookies,
}

/// Flags that mean something else to other programs. `login` is a subcommand of many.
const FLAGS: &[(&str, Words, Argument)] = &[
    ("-p", Words("mariadb mariadb-dump mysql mysqladmin mysqldump 7z"), Argument::Joined),
    ("-p", Words("login mongo mongodump mongorestore mongosh sshpass"), Argument::Password),
    ("-P", Words("bcp ipmitool mosquitto_pub mosquitto_sub sqlcmd unzip zip"), Argument::Password),
    ("-a", Words("redis-cli valkey-cli"), Argument::Password),
    ("-w", Words("ldapadd ldapmodify ldapsearch"), Argument::Password),
    ("-u", Words("curl"), Argument::Pair),
    ("-U", Words("curl"), Argument::Pair),
    ("-b", Words("curl"), Argument::Cookies),
    ("--user", Words("curl"), Argument::Pair),
    ("-a", Words("http https xh"), Argument::Pair),
];

/// The secret in `user:password@host` or `token@host`, which starts at `start`.
pub(crate) fn in_url(text: &[u8], start: usize) -> Option<Range<usize>> {
    let authority = run(&text[start..], 2048, |byte| byte > b' ' && !b"/\"'`,\\".contains(&byte));
    let at_sign = memchr::memrchr(b'@', authority)?;
    let host = &authority[at_sign + 1..];
    let local = host.starts_with(b"localhost") || host.starts_with(b"127.0.0.1");
    let secret = in_pair(&authority[..at_sign], local)?;
    Some(start + secret.start..start + secret.end)
}

/// The secret in `user:password`. Some services take a key for the user.
fn in_pair(pair: &[u8], local: bool) -> Option<Range<usize>> {
    let colon = memchr::memchr(b':', pair).unwrap_or(pair.len());
    let (user, password) = (&pair[..colon], pair.get(colon + 1..).unwrap_or_default());
    if user.iter().any(|byte| b"?#".contains(byte)) {
        return None;
    }
    if user.len() >= 20 && !is_placeholder(user) && Strength::Generated.accepts(user) {
        return Some(0..pair.len());
    }
    let port = run(password, 5, |byte| byte.is_ascii_digit()).len();
    let is_query = port > 0 && password.get(port) == Some(&b'?');
    if password.len() < 3 || is_query || password == user || user.contains(&b'{') {
        return None;
    }
    let real = is_random(password)
        || Strength::Chosen.accepts(password)
        || !(local || has_telltale(password));
    (real && !is_placeholder(password)).then_some(colon + 1..pair.len())
}

/// The password in `login: ana / SECRET` or `login("ana", "SECRET")`, with `at` after `login`.
pub(crate) fn after_user(text: &[u8], at: usize) -> Option<Range<usize>> {
    let gap = run(&text[at..], 8, |byte| {
        is_quote(byte) || matches!(byte, b' ' | b':' | b'=' | b'(' | b'*')
    });
    if gap.is_empty() {
        return None;
    }
    let at = at + gap.len();
    let filler = Words("as com como con is with")
        .iter()
        .find(|word| text[at..].starts_with(word) && text.get(at + word.len()) == Some(&b' '));
    let at = at + filler.map_or(0, |word| word.len() + 1);
    let end = at
        + run(&text[at..], 64, |byte| byte > b' ' && !matches!(byte, b',' | b'/' | b'"' | b'\''))
            .len();
    let between = run(&text[end..], 6, |byte| is_quote(byte) || matches!(byte, b' ' | b',' | b'/'));
    let arguments =
        gap.contains(&b'(') && matches!(between, [b'"' | b'\'', b',', .., b'"' | b'\'']);
    if !arguments && !between.starts_with(b" / ") {
        return None;
    }
    let secret = value::secret_at(text, end + between.len(), Strength::Chosen)?;
    // Ids and commits are listed in the same way.
    let id = text[secret.clone()].iter().all(|&byte| byte.is_ascii_hexdigit() || byte == b'-');
    if id { None } else { Some(secret) }
}

/// The secret after the flag that starts at `at`.
pub(crate) fn after_flag(text: &[u8], at: usize) -> Option<Range<usize>> {
    let flags = FLAGS.iter().filter(|(flag, ..)| text[at..].starts_with(flag.as_bytes()));
    for &(flag, programs, argument) in flags {
        let end = at + flag.len();
        let gap = run(&text[end..], 3, |byte| is_quote(byte) || byte == b' ' || byte == b'=');
        let start = end + gap.len();
        let value = value::sample(text, start);
        if value.len() < 6
            || value[0] == b'-'
            || (argument == Argument::Joined && gap.contains(&b' '))
            || (argument == Argument::Pair && !value.contains(&b':') && value.len() < 20)
            || !is_argument_of(programs, line_before(text, at))
        {
            continue;
        }
        return match argument {
            Argument::Joined | Argument::Password => {
                value::secret_at(text, start, Strength::Literal)
            }
            Argument::Cookies => headers::cookies(text, end),
            Argument::Pair => {
                let pair = run(&text[start..], 2048, |byte| byte > b' ' && !is_quote(byte));
                in_pair(pair, false).map(|secret| start + secret.start..start + secret.end)
            }
        };
    }
    None
}

/// Whether `before` ends with one of `programs` and its arguments, rather than with a sentence.
fn is_argument_of(programs: Words, before: &[u8]) -> bool {
    let (mut plain_words, mut quoted) = (0, false);
    for word in before.rsplit(|&byte| byte == b' ').filter(|word| !word.is_empty()) {
        let program = word.rsplit(|byte| b"/`\"'(".contains(byte)).next().unwrap_or_default();
        if programs.has(program) {
            return true;
        }
        if word.iter().filter(|&&byte| is_quote(byte)).count() % 2 == 1 {
            quoted = !quoted;
        }
        if word[0] == b'-' {
            plain_words = 0;
        } else if !quoted && word.iter().all(u8::is_ascii_alphabetic) {
            plain_words += 1;
        }
        if plain_words > 1 || matches!(word, b"|" | b"&&" | [.., b';' | b',']) {
            return false;
        }
    }
    false
}

/// The secret in `echo SECRET | docker login --password-stdin`, with `start` after `echo `.
pub(crate) fn piped(text: &[u8], start: usize) -> Option<Range<usize>> {
    let start = start + if text[start..].starts_with(b"-n ") { 3 } else { 0 };
    let start = start + run(&text[start..], 1, is_quote).len();
    let end = start + value::sample(text, start).len();
    let rest = run(&text[end..], 128, |byte| byte != b'\n');
    let pipe = run(rest, 3, |byte| is_quote(byte) || byte == b' ').len();
    let reads_secret = rest.get(pipe) == Some(&b'|')
        && (Words("--password-stdin --with-token chpasswd").occur_in(rest)
            || mentions(rest, b"sudo -S"));
    if reads_secret { value::secret_at(text, start, Strength::Chosen) } else { None }
}
