//! What the parser is given: the user's text, changed only in ways that keep every offset.

use std::ops::Range;

use pulldown_cmark::{OffsetIter, Options, Parser};

use crate::lines::lines;

/// The column past which a list or quote marker is plain text.
///
/// The parser visits every open container on every blank line, so depth without a bound would
/// take quadratic time.
const DEEPEST_MARKER: usize = 64;

/// Some keyboards type it for a space after `#`, and text pasted from a web page is full of it.
const NO_BREAK_SPACE: &str = "\u{a0}";

/// A copy of `text` in which lines end in LF, a marker is followed by a plain space, and front
/// matter and `hidden` are blank.
pub(crate) fn prepare(text: &str, hidden: impl IntoIterator<Item = Range<usize>>) -> String {
    let mut bytes = text.as_bytes().to_vec();
    for range in hidden.into_iter().chain(front_matter(text)) {
        bytes[range]
            .iter_mut()
            .filter(|byte| !b"\r\n".contains(byte))
            .for_each(|byte| *byte = b' ');
    }
    for line in lines(text, 0) {
        if line.ending == "\r" {
            bytes[line.range().end] = b'\n';
        }
        let content = &mut bytes[line.range()];
        let markers = content.iter().take_while(|byte| b" \t>#-+*.)0123456789".contains(byte));
        if let ([.., b'#' | b'-' | b'+' | b'*' | b'.' | b')'], rest) =
            content.split_at_mut(markers.count())
            && rest.starts_with(NO_BREAK_SPACE.as_bytes())
        {
            rest[..NO_BREAK_SPACE.len()].fill(b' ');
        }
        if let Some(marker) = too_deep(&bytes[line.range()]) {
            bytes[line.start + marker] = b'.';
        }
    }
    String::from_utf8(bytes).expect("only whole characters were replaced")
}

/// The parser's events for a [`prepare`]d text.
pub(crate) fn events(prepared: &str) -> OffsetIter<'_> {
    let options = Options::ENABLE_TABLES | Options::ENABLE_TASKLISTS;
    Parser::new_ext(prepared, options).into_offset_iter()
}

/// YAML or TOML at the very top. A rule with prose under it is not front matter.
pub(crate) fn front_matter(text: &str) -> Option<Range<usize>> {
    let first = lines(text, 0).next()?;
    let (closers, separator) = match first.content.trim_end() {
        "---" => (["---", "..."], ':'),
        "+++" => (["+++", "+++"], '='),
        _ => return None,
    };
    let mut rest = lines(text, first.end());
    let (key, _) =
        rest.find(|line| !line.content.starts_with('#'))?.content.split_once(separator)?;
    if !key.starts_with(|c: char| c.is_alphanumeric() || "_\"'".contains(c)) {
        return None;
    }
    rest.find(|line| closers.contains(&line.content.trim_end())).map(|last| 0..last.end())
}

/// The first container marker of `line` past [`DEEPEST_MARKER`].
fn too_deep(line: &[u8]) -> Option<usize> {
    let mut column = 0;
    for (index, byte) in line.iter().enumerate() {
        let spaced = matches!(line.get(index + 1), None | Some(b' ' | b'\t'));
        let is_marker = *byte == b'>' || spaced && b"-+*.)".contains(byte);
        if is_marker && column > DEEPEST_MARKER {
            // A full stop ends a number: it is the digit before it that must go.
            return Some(index - usize::from(*byte == b'.' || line[index - 1].is_ascii_digit()));
        }
        if !is_marker && !matches!(byte, b' ' | b'\t' | b'0'..=b'9') {
            return None;
        }
        column += if *byte == b'\t' { 4 } else { 1 };
    }
    None
}
