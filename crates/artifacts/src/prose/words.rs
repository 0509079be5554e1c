//! Small questions about plain text.

use std::iter;

/// Lowercase spellings of one title or label, the best first. A final `*` allows any ending.
pub(crate) type Names = &'static [&'static str];

/// `text` with one space between its words.
pub(crate) fn one_line(text: &str) -> String {
    let mut line = String::with_capacity(text.len());
    for word in text.split_ascii_whitespace() {
        if !line.is_empty() {
            line.push(' ');
        }
        line.push_str(word);
    }
    line
}

/// The runs of letters and digits in `text`.
pub(crate) fn of(text: &str) -> impl Iterator<Item = &str> + Clone {
    text.split(|c: char| !c.is_alphanumeric()).filter(|word| !word.is_empty())
}

/// Splits `text` where `piece`, a slice of it, starts.
pub(crate) fn split_before<'a>(text: &'a str, piece: &str) -> (&'a str, &'a str) {
    text.split_at(piece.as_ptr().addr() - text.as_ptr().addr())
}

pub(crate) fn slug(text: &str) -> String {
    of(text).collect::<Vec<_>>().join("-").to_lowercase()
}

/// Whether `word` is one of `names`, in any case.
pub(crate) fn is(word: &str, names: Names) -> bool {
    position(word, names).is_some()
}

/// Whether any word of `text` is one of `names`.
pub(crate) fn has(text: &str, names: Names) -> bool {
    of(text).any(|word| is(word, names))
}

/// Which of `names` a title has, whatever its number, its emoji and the remark after it.
pub(crate) fn rank(title: &str, names: Names) -> Option<usize> {
    let title = title.trim_start_matches(|c: char| !c.is_alphabetic());
    candidates(title, names).next()?;
    let title = &title[..title.find(['(', ':', '—', '–', '·']).unwrap_or(title.len())];
    let dash = title.as_bytes().windows(2).position(|pair| pair == b" -");
    let title =
        title[..dash.unwrap_or(title.len())].trim_end_matches(|c: char| !c.is_alphanumeric());
    position(title, names)
}

pub(crate) fn is_named(title: &str, names: Names) -> bool {
    rank(title, names).is_some()
}

fn position(text: &str, names: Names) -> Option<usize> {
    candidates(text, names).find(|&at| spells(text, names[at]))
}

/// The places of the names that start as `text` does. That rules out nearly all.
fn candidates(text: &str, names: Names) -> impl Iterator<Item = usize> + use<> {
    let first = text.bytes().next().map(|byte| byte.to_ascii_lowercase());
    (0..names.len()).filter(move |&at| first.is_some() && names[at].bytes().next() == first)
}

fn spells(text: &str, name: &str) -> bool {
    let stem = name.strip_suffix('*');
    // No letter of any name changes its length with its case.
    if text.len() < stem.unwrap_or(name).len() || stem.is_none() && text.len() != name.len() {
        return false;
    }
    let unhyphenated = |c| if matches!(c, '-' | '\n') { ' ' } else { c };
    let mut letters = text.chars().flat_map(char::to_lowercase).map(unhyphenated);
    stem.unwrap_or(name).chars().all(|c| letters.next() == Some(c))
}

/// Whether `text` is a template's prompt, or as good as empty.
pub(crate) fn is_placeholder(text: &str) -> bool {
    let text = text.trim().trim_end_matches('.');
    let wrapped = |open, close| {
        let inner = text.strip_prefix(open).and_then(|text| text.strip_suffix(close));
        inner.is_some_and(|inner: &str| !inner.contains(close))
    };
    of(text).next().is_none_or(|first| first == "TBD" || (first == "TODO" && is_prompt(text)))
        || is(text, &["todo", "tbd", "unset", "placeholder"])
        || [('<', '>'), ('[', ']'), ('(', ')'), ('{', '}')].iter().any(|&(o, c)| wrapped(o, c))
}

/// Whether a `TODO` asks the writer for the text, as `TODO: describe it` does and `TODO lists sync`
/// does not.
fn is_prompt(todo: &str) -> bool {
    const ASKS: Names = &["describe", "explain", "fill", "state", "summari*", "what", "tbd"];
    let rest =
        todo.split_once("TODO").unwrap_or_default().1.trim_start_matches([':', '-', '—', ' ']);
    rest.starts_with(['<', '['])
        || of(rest).next().is_none_or(|first| is(first, ASKS))
        || of(rest).last().is_some_and(|last| is(last, &["here", "me", "this", "later"]))
}

/// Whether `text` opens by saying that there is none, as in `None. All resolved`.
pub(crate) fn is_none(text: &str) -> bool {
    const NONE: Names = &["none", "nenhum", "nenhuma", "ninguno", "ninguna", "ningún"];
    const SO_FAR: Names = &[
        "block*",
        "bloque*",
        "known",
        "open",
        "active",
        "current*",
        "outstanding",
        "pending",
        "yet",
        "now",
        "else",
        "hay",
        "há",
        "imped*",
    ];
    let mut words = of(text);
    match (words.next(), words.next()) {
        (Some(first), Some(second)) if is(first, NONE) => !is(second, &["of"]),
        (Some(first), Some(second))
            if is(first, &["no", "nothing", "nada", "não", "sem", "sin"]) =>
        {
            is(second, SO_FAR) || is_only_none(text)
        }
        _ => is_only_none(text),
    }
}

/// Whether the first phrase of `text` is only a word for "none". A rule such as `None of the
/// endpoints may change` says more.
pub(crate) fn is_only_none(text: &str) -> bool {
    const NONE: Names = &[
        "none",
        "n/a",
        "na",
        "nil",
        "no",
        "nothing",
        "nothing else in this*",
        "none yet",
        "none known",
        "none so far",
        "nenhum",
        "nenhuma",
        "nada",
        "ninguno",
        "ninguna",
        "não",
    ];
    let phrase = text.split(['.', ',', ';', '|']).next().unwrap_or_default();
    of(text).next().is_none() || is_named(phrase, NONE)
}

/// Each word of `text` with its offset. A code span is all within one word.
pub(crate) fn spaced(text: &str) -> impl Iterator<Item = (usize, &str)> {
    let bytes = text.as_bytes();
    let mut at = 0;
    iter::from_fn(move || {
        let start = at + bytes[at..].iter().position(|byte| !byte.is_ascii_whitespace())?;
        let mut fence = 0;
        at = start;
        // A span never holds a line break, so a lone backtick hides no more than its own line.
        while bytes.get(at).is_some_and(|&b| b != b'\n' && (fence > 0 || !b.is_ascii_whitespace()))
        {
            let run = bytes[at..].iter().take_while(|&&byte| byte == b'`').count();
            if fence == 0 || fence == run {
                fence = run - fence;
            }
            at += run.max(1);
        }
        Some((start, &text[start..at]))
    })
}

/// Whether the word at `offset` is the first of its line.
pub(crate) fn starts_line(text: &str, offset: usize) -> bool {
    offset == 0 || text.as_bytes()[offset - 1] == b'\n'
}

/// The code, if `text` is exactly one code span.
pub(crate) fn only_code(text: &str) -> Option<&str> {
    let (fence, rest) = text.split_at(text.bytes().take_while(|&byte| byte == b'`').count());
    let code = rest.strip_suffix(fence)?;
    (!code.contains(fence) && !code.trim().is_empty()).then(|| code.trim())
}

/// What the single-backtick spans of `text` hold.
pub(crate) fn code_spans(text: &str) -> impl Iterator<Item = &str> {
    text.split('`').skip(1).step_by(2)
}

/// The words of `text` that may be paths, without anchors or the punctuation around them.
pub(crate) fn paths(text: &str) -> impl Iterator<Item = &str> {
    text.split(|c: char| c.is_whitespace() || "`()[]<>,;:#\"".contains(c))
        .map(|word| word.trim_end_matches('.').trim_start_matches("./"))
        .filter(|word| word.contains(['/', '.']))
}

/// The code spans of `text` that are outside parentheses, and the other words that are.
pub(crate) fn spans_and_words(text: &str) -> (Vec<&str>, Vec<&str>) {
    let (mut spans, mut words, mut depth) = (Vec::new(), Vec::new(), 0_usize);
    let mut rest = text;
    while let Some(first) = rest.chars().next() {
        let mut length = first.len_utf8();
        match first {
            '(' => depth += 1,
            ')' => depth = depth.saturating_sub(1),
            '`' => {
                let (fence, inner) =
                    rest.split_at(rest.bytes().take_while(|&byte| byte == b'`').count());
                let code = inner.split_once(fence).map(|(code, _)| code);
                length = code.map_or(fence.len(), |code| code.len() + 2 * fence.len());
                spans.extend(code.map(str::trim).filter(|code| depth == 0 && !code.is_empty()));
            }
            _ if first.is_alphanumeric() => {
                length = rest.find(|c: char| !c.is_alphanumeric()).unwrap_or(rest.len());
                words.extend(Some(&rest[..length]).filter(|_| depth == 0));
            }
            // An arrow says what a command gives, and joins nothing.
            '>' | '=' | '→' | '⇒' if depth == 0 => words.push(&rest[..length]),
            _ => {}
        }
        rest = &rest[length..];
    }
    (spans, words)
}
