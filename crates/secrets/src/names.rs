//! Judges a name such as `STRIPE_KEY_PROD` or `cacheKey` by the words around its main word.

use std::ops::Range;

use crate::{
    text::{Words, is_letter, line_before, mentions, run, words},
    value::Strength,
};

/// What a name's main word says of the value.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Noun {
    Password,
    /// `pass` and `pwd`: a compiler has passes too, and a shell a working directory.
    ShortPassword,
    Secret,
    Token,
    /// Secret only for some uses: a cache key is a digest.
    Key,
    /// Secret as the parameter of a URL.
    Parameter,
}

/// Uses that make a key secret.
const SECRET_USES: Words = Words(
    "acceso access acesso account admin api app application auth basic client consumer \
     criptografia cifrado decryption deploy encryption hmac jwt licence license master priv \
     privada private secret secreta service shared signing subscription webhook",
);

/// Uses that make a token a mere marker.
const MARKER_USES: Words = Words(
    "cancel cancellation continuation correlation cursor dedup dedupe design fencing handoff \
     idempotence idempotency lease lock next offer ownership page pagination paging public resume \
     sync transfer",
);

/// Uses that make a key public, or a mere id.
const PUBLIC_USES: Words = Words(
    "aggregate blob bucket build cache caché column commit composite content correlation dedup \
     dedupe deduplication dict digest entity estrangeira etag event external file flag foreign \
     foránea gpg group hash host i18n id idempotence idempotencia idempotency idempotência index \
     issue item job lease lock lookup map message natural node object order page partition pgp \
     primaria primary primária project pub public publica publishable pública query range record \
     redis request routing row shard site sort surrogate sync tag task trace translation unique \
     verification verify",
);

/// Those whose `pass` is a password.
const ACCOUNTS: Words = Words(
    "acceso account admin amqp app auth basic database db email ftp gmail imap key keystore ldap \
     login mail mariadb mongo mongodb mqtt mysql passin passout pg postgres proxy rabbit rabbitmq \
     redis registry require root sftp smtp sql ssh store sudo user usuario vpn wifi",
);

/// Those whose `pass` is a stage of some work, or a verdict.
const STAGES: Words =
    Words("check checks compiler final first last lint opt render second shader test tests");

/// After the main word, these name a fact about the secret: `key_id`, `token count`.
const FACTS: Words = Words(
    "address algorithm alias arn checksum commit count digest dir endpoint etag expiry field file \
     fingerprint format hash hashed hint huella id identificador identifier ids index kid label \
     len length limit name nombre nome path policy prefix ref revision serial sha size sock \
     thumbprint ticket ttl type uri url usage uuid version",
);

/// After the main word, these say which of several secrets it is.
pub(crate) const VARIANTS: Words = Words(
    "actual admin api atual backup base ci confirm confirmation current db dev live local new \
     nova nueva old plain prd privada prod production qa root secreta stage staging stg temporal \
     temporária test uat valor value",
);

/// A name in the text.
pub(crate) struct Name<'a> {
    pub(crate) noun: Noun,
    text: &'a [u8],
    /// The main word.
    word: Range<usize>,
    pub(crate) end: usize,
}

impl<'a> Name<'a> {
    /// The name whose main word is at `word`, unless that only starts a word, as in `keyboard`.
    pub(crate) fn read(text: &'a [u8], word: Range<usize>, noun: Noun) -> Option<Self> {
        let in_capitals = text[word.end - 1].is_ascii_uppercase();
        let goes_on = |at: usize| {
            text.get(at)
                .is_some_and(|b| b.is_ascii_lowercase() || (in_capitals && b.is_ascii_uppercase()))
        };
        let plural = matches!(text.get(word.end), Some(b's' | b'S')) && goes_on(word.end);
        if goes_on(word.end + usize::from(plural)) {
            return None;
        }
        let suffix = run(&text[word.end..], 40, is_name_byte);
        let length = suffix.iter().rposition(u8::is_ascii_alphanumeric).map_or(0, |last| last + 1);
        Some(Self { noun, text, end: word.end + length, word })
    }

    fn is(&self, word: &[u8]) -> bool {
        self.text[self.word.clone()].eq_ignore_ascii_case(word)
    }

    /// The part of the name before its main word.
    fn prefix(&self) -> &'a [u8] {
        let before = &self.text[self.word.start.saturating_sub(64)..self.word.start];
        &before[before.iter().rposition(|&byte| !is_name_byte(byte)).map_or(0, |at| at + 1)..]
    }

    pub(crate) fn line_before(&self) -> &'a [u8] {
        line_before(self.text, self.word.start)
    }

    /// The word before the main word, in the name or else in the sentence.
    fn qualifier(&self) -> &'a [u8] {
        let before = match (self.prefix(), self.line_before()) {
            ([], [before @ .., b' ']) => {
                let start = before.iter().rposition(|&byte| !is_letter(byte));
                &before[start.map_or(0, |at| at + 1)..]
            }
            (prefix, _) => prefix,
        };
        words(before).last().unwrap_or_default()
    }

    /// Whether the name says whose it is, as `API_TOKEN` does.
    pub(crate) fn is_qualified(&self) -> bool {
        self.prefix().iter().any(u8::is_ascii_alphabetic)
    }

    pub(crate) fn is_flag(&self) -> bool {
        self.prefix().starts_with(b"-")
    }

    pub(crate) fn is_in_capitals(&self) -> bool {
        !self.text[self.word.start..self.end].iter().any(u8::is_ascii_lowercase)
    }

    /// `?sig=`, `&X-Amz-Signature=`, or a part of an `Authorization` header.
    fn is_parameter(&self) -> bool {
        let start = self.word.start - self.prefix().len();
        self.text.get(self.end) == Some(&b'=')
            && (matches!(self.text[..start], [.., b'?' | b'&'])
                || mentions(self.line_before(), b"authorization"))
    }

    /// The most that the name says of a value, with `between` the text from one to the other.
    pub(crate) fn strength(&self, between: &[u8]) -> Option<Strength> {
        let suffix = &self.text[self.word.end..self.end];
        if words(suffix).chain(words(between)).any(|word| FACTS.has(word)) {
            return None;
        }
        let qualifier = self.qualifier();
        // Portuguese and Spanish put the use last: `chave de API`, `clave pública`.
        let is_for = |uses: Words| {
            uses.has(qualifier)
                || words(suffix).chain(words(between).take(2)).any(|it| uses.has(it))
        };
        let strength = match self.noun {
            Noun::Password if Words("forgot forgotten").has(qualifier) => Strength::Generated,
            Noun::Password | Noun::Secret => Strength::Literal,
            Noun::ShortPassword => self.short_password_strength(qualifier)?,
            Noun::Token if is_for(MARKER_USES) && !SECRET_USES.has(qualifier) => return None,
            Noun::Token => Strength::Generated,
            Noun::Key if self.is(b"auth") && self.prefix().ends_with(b"_") => Strength::Generated,
            Noun::Key if self.is(b"auth") && !self.is_inside_word() && !self.is_parameter() => {
                Strength::Hint
            }
            Noun::Key if is_for(PUBLIC_USES) && !SECRET_USES.has(qualifier) => return None,
            // Spanish has one word for a key and a password.
            Noun::Key if self.is(b"clave") && is_for(ACCOUNTS) => Strength::Chosen,
            Noun::Key if Words("secret master encryption").has(qualifier) => Strength::Chosen,
            Noun::Key if is_for(SECRET_USES) => Strength::Generated,
            Noun::Key if self.is_inside_word() => return None,
            Noun::Key if self.is_parameter() || self.names_owner(qualifier) => Strength::Generated,
            Noun::Key => Strength::Hint,
            Noun::Parameter if self.is_parameter() => Strength::Generated,
            Noun::Parameter => return None,
        };
        if self.is_in_path() {
            return Some(Strength::Hint);
        }
        // `password_reset` is about something else, but a variable may end in any word.
        if words(suffix).all(|word| word.len() == 1 || VARIANTS.has(word)) {
            Some(strength)
        } else if self.is_in_capitals() {
            Some(strength.min(Strength::Generated))
        } else {
            Some(Strength::Hint)
        }
    }

    fn short_password_strength(&self, qualifier: &[u8]) -> Option<Strength> {
        if ACCOUNTS.has(qualifier) || (self.is_flag() && !self.is_qualified()) {
            return Some(Strength::Literal);
        }
        if self.is_inside_word() {
            return None;
        }

        if !self.is(b"pass") {
            return Some(Strength::Literal);
        }
        if self.is_qualified() && !STAGES.has(qualifier) {
            return Some(Strength::Chosen);
        }
        // Far more often it is a verdict: `--- PASS: TestLogin`, "the tests pass:".
        let assigned = !self.is_in_capitals()
            && matches!(self.text[self.end..], [b':' | b'=', ..] | [b'"', b':', ..]);
        let before = self.line_before();
        let of_login = before.iter().all(u8::is_ascii_whitespace)
            || Words("user: user= user\" login: usuario usuário").occur_in(before);
        Some(if assigned && of_login { Strength::Chosen } else { Strength::Hint })
    }

    /// A file or a branch, which Git often prints beside a commit: `feat/api-token`.
    fn is_in_path(&self) -> bool {
        let start = self.word.start - self.prefix().len();
        matches!(self.text[..start], [.., folder, b'/'] if folder.is_ascii_alphanumeric())
            && self.text.get(self.end) != Some(&b'=')
    }

    /// `monkey`, `bypass`.
    fn is_inside_word(&self) -> bool {
        let first = self.text[self.word.start];
        first.is_ascii_alphabetic()
            && self.prefix().last().is_some_and(|before| {
                before.is_ascii_alphabetic()
                    && before.is_ascii_uppercase() >= first.is_ascii_uppercase()
            })
    }

    /// `MAILGUN_KEY`, `mailgunKey`, "the Mailgun key".
    fn names_owner(&self, qualifier: &[u8]) -> bool {
        let is_proper = qualifier.first().is_some_and(u8::is_ascii_uppercase)
            && self.line_before().len() > qualifier.len() + 1
            && !Words("a la the this").has(qualifier);
        self.is_qualified() || is_proper
    }
}

fn is_name_byte(byte: u8) -> bool {
    byte.is_ascii_alphanumeric() || matches!(byte, b'_' | b'-' | b'.')
}
