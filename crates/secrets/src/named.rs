//! Finds the value that a name announces: in an assignment, after a flag, or in a sentence.

use std::ops::Range;

use crate::{
    names::{Name, Noun, VARIANTS},
    random::{is_hex, is_random},
    text::{Words, is_letter, is_quote, mentions, run, words},
    value::{self, Strength},
};

/// The most words from a name to its value: "the password for the new staging database is …".
const MOST_WORDS: usize = 8;

/// These bring in the value: `<add key="ApiKey" value="…"/>`, `gh secret set API_KEY --body …`.
const LABELS: [&[u8]; 3] = [b"value=", b"--value", b"--body"];

const IS: Words =
    Words("agora ahora are be continua era es fica ficou foi fue is now remains still será was é");
const TO: Words = Words("a para por to");
const OF: Words = Words("at da das de del do dos em en for in na no of on para to");
/// Stems of the verbs after which "to" gives the new value.
const CHANGES: Words =
    Words("actualiz alter atualiz cambi chang defini mud rotat set troc troqu updat");

/// The secret that follows the name whose main word is at `word`.
pub(crate) fn secret(text: &[u8], word: Range<usize>, noun: Noun) -> Option<Range<usize>> {
    let name = Name::read(text, word, noun)?;
    let mut at = name.end;
    for step in 0..=MOST_WORDS {
        let gap = gap(&text[at..]);
        if gap.is_empty() || gap == b"::" {
            return None;
        }
        let start = at + gap.len();
        let value = value::sample(text, start);
        if value.is_empty() {
            return None;
        }
        if let Some(label) = LABELS.iter().find(|label| value.starts_with(label)) {
            let start = start + label.len();
            let strength = name.strength(b"")?.min(Strength::Chosen);
            return value::secret_at(text, start + self::gap(&text[start..]).len(), strength);
        }
        let set_off = gap.ends_with(b"\"")
            || gap.ends_with(b"'")
            || (step == 0 && (gap != b" " || name.is_flag()));
        if is_candidate(value) || (noun.may_be_words() && set_off) {
            let found = judge(text, &name, at..start, value);
            if found.is_some() {
                return found;
            }
        }
        // Text that is stepped over is never searched again, so it must hold no secret of its own.
        let is_word_byte = |&b: &u8| is_letter(b) || b.is_ascii_digit() || b"-_.@/&".contains(&b);
        if value[0] == b'-' || !value.iter().all(is_word_byte) || is_random(value) {
            return None;
        }
        at = start + value.len();
    }
    None
}

impl Noun {
    fn may_be_words(self) -> bool {
        matches!(self, Self::Password | Self::ShortPassword | Self::Secret)
    }
}

/// The signs, quotes and spaces that `text` starts with.
fn gap(text: &[u8]) -> &[u8] {
    let mut length = 0;
    while length < 32 {
        length += match &text[length..] {
            [b'\\', b'"', ..] | [0xC2, 0xAB | 0xBB, ..] | [b'-', b'>', ..] => 2,
            [0xE2, 0x80, 0x93..=0x9D, ..] | [0xE2, 0x86, 0x92, ..] => 3,
            [b'-', b' ', ..] | [b'?', b'=', ..] => 1,
            &[byte, ..] if is_separator(byte) => 1,
            _ => break,
        };
    }
    &text[..length]
}

fn is_separator(byte: u8) -> bool {
    is_quote(byte)
        || matches!(
            byte,
            b' ' | b'\t' | b':' | b'=' | b'>' | b'|' | b'*' | b',' | b'(' | b')' | b']'
        )
}

/// A cheap test that spares most words the closer look.
fn is_candidate(value: &[u8]) -> bool {
    let is_plain = |byte: u8| is_letter(byte) || matches!(byte, b'-' | b'_' | b'.' | b'(' | b'/');
    value.len() >= 6 && (run(value, usize::MAX, is_plain).len() < value.len() || is_random(value))
}

fn judge(text: &[u8], name: &Name<'_>, gap: Range<usize>, value: &[u8]) -> Option<Range<usize>> {
    if matches!(name.noun, Noun::Token | Noun::Parameter) && !is_random(value) {
        return None;
    }
    let (start, between, gap) = (gap.end, &text[name.end..gap.start], &text[gap]);
    if is_offer_token(value)
        && ((name.noun == Noun::Token && !name.is_qualified()) || mentions(between, b"token"))
    {
        return None;
    }
    let link = if between.is_empty() {
        direct_link(name, gap, value)
    } else {
        worded_link(name, between, gap)
    };
    // The word lists cost the most, so a value that could not pass anyway is dropped first.
    value::secret_at(text, start, link)?;
    let named = name.strength(between)?;
    if named == Strength::Hint && link == Strength::Hint {
        return None;
    }
    value::secret_at(text, start, named.min(link))
}

/// Ours is printed for the successor to type, and guards nothing.
fn is_offer_token(value: &[u8]) -> bool {
    value.len() == 16 && is_hex(value) && !value.iter().any(u8::is_ascii_uppercase)
}

/// How surely `gap`, and nothing else, ties a value to the name.
fn direct_link(name: &Name<'_>, gap: &[u8], value: &[u8]) -> Strength {
    let quoted = gap.last().is_some_and(|&byte| byte == b'"' || byte == b'\'');
    let signs = gap.iter().filter(|&&byte| byte != b' ' && byte != b'\\' && !is_quote(byte));
    let signs: Vec<u8> = signs.copied().collect();
    // Prose and code put spaces around the sign; a shell or an `.env` file does not.
    let tight = gap[0] == b'=' && !gap.ends_with(b" ");
    let is_password = name.noun != Noun::Secret;
    // A short word may be a setting or prose (`USE_SECRET=kubernetes`, "the --password option"),
    // and two words a variable.
    let unusual = value.iter().any(u8::is_ascii_digit)
        || (value.len() >= 12 && (name.is_in_capitals() || words(value).count() != 2));
    match signs.as_slice() {
        b"=" if tight && name.is_in_capitals() && (is_password || unusual) => Strength::Literal,
        // A secret's name is often written where its value could be: `--secret registry-login`.
        b"=" | b":" | b"=>"
            if is_password && unusual && (tight || quoted || name.is_in_capitals()) =>
        {
            Strength::Literal
        }
        b"" if is_password && unusual && name.is_flag() => Strength::Literal,
        b"" if name.is_flag() => Strength::Chosen,
        b"," if quoted && name.is_in_capitals() => Strength::Chosen,
        b"" if name.noun == Noun::Secret => Strength::Generated,
        b"(" | b"==" | b"===" if quoted => Strength::Chosen,
        b"," if quoted => Strength::Generated,
        b"==" | b"===" | b"->" => Strength::Hint,
        signs if signs.iter().any(|sign| b",(".contains(sign)) => Strength::Hint,
        _ => Strength::Chosen,
    }
}

/// How surely the words `between`, and then `gap`, tie a value to the name.
fn worded_link(name: &Name<'_>, between: &[u8], gap: &[u8]) -> Strength {
    let (Some(first), Some(last)) = (words(between).next(), words(between).last()) else {
        return Strength::Hint;
    };
    // `password: String = "…"`, and `credentials: admin / …`.
    let typed = between.starts_with(b":") && gap.contains(&b'=') && words(between).count() <= 2;
    if typed || (between.ends_with(b" /") && words(between).count() == 1) {
        return Strength::Chosen;
    }
    let changed = || CHANGES.occur_in(between) || CHANGES.occur_in(name.line_before());
    // After "key rotation:" or "token update:" comes a commit.
    let states = (gap.iter().any(|sign| b":=".contains(sign)) && !CHANGES.occur_in(last))
        || IS.has(last)
        || (TO.has(last) && changed());
    let is_link = |word| {
        IS.has(word)
            || TO.has(word)
            || VARIANTS.has(word)
            || CHANGES.occur_in(word)
            || Words("been has will").has(word)
    };
    // In "the password field is …", the sentence is about something else.
    if states && !gap.contains(&b',') && (OF.has(first) || words(between).all(is_link)) {
        Strength::Chosen
    } else {
        Strength::Hint
    }
}
