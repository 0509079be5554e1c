//! Tells what a generator made from what a person wrote.

use crate::text::words;

/// For each letter from `a` to `z`, those that often follow it in English, Portuguese or Spanish.
const FOLLOWERS: &str = "bcdfgiklmnprstuvwxyz aeijlorsuy acehiklorstuy adegilorsuy \
    abcdefgilmnpqrstuvwxy aefilortuy aeghilnorsu aeimortuy abcdefglmnoprstvxz aeosu aeinsu \
    adefhilostuvy abeimopsuy acdefghiklnostuvy abcdfgiklmnoprstuvwxy adehiloprstuy u \
    acdegiklmnorstuvy acehiklmopstuwy acehiloprstuy abcdefgilmnoprst aeio aehinors ceipt \
    eimnopst aeio";

/// [`FOLLOWERS`], as one bit for each pair of letters.
const COMMON_PAIRS: [u32; 26] = {
    let mut pairs = [0; 26];
    let (mut at, mut letter) = (0, 0);
    while at < FOLLOWERS.len() {
        match FOLLOWERS.as_bytes()[at] {
            b' ' => letter += 1,
            follower => pairs[letter] |= 1 << (follower - b'a'),
        }
        at += 1;
    }
    pairs
};

/// It could be said aloud. A long word may hold a rare pair, as where two words are joined.
fn is_word(letters: &[u8]) -> bool {
    if !letters.is_ascii() {
        return true;
    }
    let place = |letter: u8| usize::from(letter.to_ascii_lowercase() - b'a');
    let is_rare = |pair: &&[u8]| COMMON_PAIRS[place(pair[0])] & (1 << place(pair[1])) == 0;
    letters.len() >= 3
        && letters.iter().any(|letter| b"aeiouy".contains(&letter.to_ascii_lowercase()))
        && letters.windows(2).filter(is_rare).count() <= letters.len() / 6
}

/// Half of it or more is words: `refreshTokenV2`, `ERC20Upgradeable`, `run/secrets/db1`.
pub(crate) fn is_words(value: &[u8]) -> bool {
    // Chance often makes a word of three letters, so those count for less.
    let weight = |word: &[u8]| if word.len() == 3 { 2 } else { word.len() };
    let in_words: usize = words(value).filter(|word| is_word(word)).map(weight).sum();
    in_words * 2 >= value.iter().filter(|byte| byte.is_ascii_alphanumeric()).count()
}

/// It holds a long stretch that no person would write as a name.
pub(crate) fn is_random(value: &[u8]) -> bool {
    if value.len() < 12 {
        return false;
    }
    let mut parts = value.split(|&byte| !byte.is_ascii_alphanumeric() && !b"+/".contains(&byte));
    parts.any(is_random_part) || is_random_groups(value)
}

fn is_random_part(part: &[u8]) -> bool {
    let digits = part.iter().filter(|byte| byte.is_ascii_digit()).count();
    let repeats = part.array_windows().filter(|[a, b]| a == b).count();
    if digits == part.len() || repeats * 2 >= part.len() {
        return false;
    }
    if is_hex(part) {
        // A shorter one is a commit.
        return part.len() >= 16;
    }
    let least = if digits > 0 || turns(part) >= 2 { 12 } else { 16 };
    // A timestamp is nearly all digits.
    part.len() >= least && digits * 5 < part.len() * 4 && !is_words(part)
}

/// A UUID, a licence key, or URL-safe Base64 that happens to have many dashes.
fn is_random_groups(value: &[u8]) -> bool {
    let mut lengths = value.split(|&byte| byte == b'-').map(<[u8]>::len);
    let even = lengths.next().is_some_and(|first| first <= 6 && lengths.all(|it| it == first));
    value.len() >= 19
        && value.iter().all(|byte| byte.is_ascii_alphanumeric() || b"-_".contains(byte))
        && turns(value) >= if even { 1 } else { 6 }
        && !is_words(value)
}

/// How often a letter meets a digit, or a capital follows a small letter.
pub(crate) fn turns(value: &[u8]) -> usize {
    let is_turn = |&&[a, b]: &&[u8; 2]| {
        (a.is_ascii_digit() && b.is_ascii_alphabetic())
            || (a.is_ascii_alphabetic() && b.is_ascii_digit())
            || (a.is_ascii_lowercase() && b.is_ascii_uppercase())
    };
    value.array_windows().filter(is_turn).count()
}

pub(crate) fn is_hex(value: &[u8]) -> bool {
    value.iter().all(u8::is_ascii_hexdigit)
}

/// Random, and unlike a commit, a digest, a UUID or a ULID, which are random too.
pub(crate) fn is_random_and_no_id(value: &[u8]) -> bool {
    let is_unlike_id = |part: &[u8]| {
        let mixed =
            part.iter().any(u8::is_ascii_uppercase) && part.iter().any(u8::is_ascii_lowercase);
        (mixed || part.len() > 26) && !is_hex(part) && is_random(part)
    };
    value.len() >= 20
        && value.split(|byte| b"-_.:".contains(byte)).any(is_unlike_id)
        && !is_words(value)
}
