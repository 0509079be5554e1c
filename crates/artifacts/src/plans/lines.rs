//! Reads a plan line by line. Steps are often indented or numbered in ways that are no valid
//! Markdown list, and hundreds of plans may have to be counted at once.

use wtk_markdown::{Document, Line, lines};

use crate::prose::words;

/// A line of a file.
#[derive(Clone, Copy)]
pub(super) struct PlanLine<'a> {
    /// Counted from 1.
    pub(super) number: usize,
    /// Where it starts in the file.
    pub(super) offset: usize,
    pub(super) is_indented: bool,
    /// Without the white space around it.
    pub(super) text: &'a str,
}

/// Every line of `text`.
pub(super) fn all(text: &str) -> Vec<PlanLine<'_>> {
    let numbered = (1..).zip(lines(text, 0));
    let line = |(number, Line { start, content, .. })| PlanLine {
        number,
        offset: start,
        is_indented: content.starts_with(char::is_whitespace),
        text: content.trim(),
    };
    numbered.map(line).collect()
}

/// The lines of `text` outside fenced code and comments. One that is never closed hides nothing.
pub(super) fn prose(text: &str) -> Vec<PlanLine<'_>> {
    let all = all(text);
    let mut kept = Vec::with_capacity(all.len());
    let mut never_closed: Vec<&str> = Vec::new();
    let mut rest = &all[..];
    while let Some(first) = rest.first() {
        let opener =
            opener(first.text).filter(|it| !never_closed.iter().any(|known| it.starts_with(known)));
        let last = opener.and_then(|opener| closing_line(opener, rest));
        if last.is_none() {
            never_closed.extend(opener);
            kept.push(*first);
        }
        rest = &rest[last.unwrap_or(0) + 1..];
    }
    kept
}

const COMMENT: &str = "<!--";

/// The fence or the start of a comment with which `line` begins, be it as a list item.
fn opener(line: &str) -> Option<&str> {
    if line.starts_with(COMMENT) {
        return Some(COMMENT);
    }
    let line = item(line).unwrap_or(line).trim_start_matches(['>', ' ']);
    let mark = line.chars().next().filter(|mark| matches!(mark, '`' | '~'))?;
    let (fence, info) = line.split_at(line.len() - line.trim_start_matches(mark).len());
    (fence.len() >= 3 && !info.contains(mark)).then_some(fence)
}

/// Which of `lines` closes what the first of them opens.
fn closing_line(opener: &str, lines: &[PlanLine<'_>]) -> Option<usize> {
    if opener == COMMENT {
        return lines.iter().position(|line| line.text.contains("-->"));
    }
    let closes = |line: &PlanLine<'_>| {
        let rest = line.text.trim_start_matches(['>', ' ']).strip_prefix(opener);
        rest.is_some_and(|rest| rest.chars().all(|mark| opener.starts_with(mark)))
    };
    Some(lines[1..].iter().position(closes)? + 1)
}

/// What follows the bullet or the number, if `line` starts a list item.
pub(super) fn item(line: &str) -> Option<&str> {
    let line = line.trim_start_matches(['>', ' ']);
    let after_digits = line.trim_start_matches(|c: char| c.is_ascii_digit());
    let markers: &[char] =
        if after_digits.len() < line.len() { &['.', ')'] } else { &['-', '*', '+'] };
    let rest = after_digits.strip_prefix(markers)?;
    rest.starts_with(char::is_whitespace).then(|| rest.trim_start())
}

/// The text of the heading that `line` is.
pub(super) fn heading(line: &str) -> Option<&str> {
    let rest = line.strip_prefix('#')?.trim_start_matches('#');
    rest.starts_with(char::is_whitespace).then(|| rest.trim_start())
}

/// The number after `word`, if `text` starts so, in any letter case and bold or not.
pub(super) fn number_after<'a>(word: &str, text: &'a str) -> Option<&'a str> {
    let (start, rest) = text.trim_start_matches(['*', '_']).split_at_checked(word.len())?;
    let rest = Some(rest.trim_start()).filter(|_| start.eq_ignore_ascii_case(word))?;
    let end = rest.find(|c: char| !c.is_ascii_alphanumeric() && c != '.').unwrap_or(rest.len());
    rest.starts_with(|c: char| c.is_ascii_digit()).then(|| rest[..end].trim_end_matches('.'))
}

/// A paragraph of Markdown as a reader of the rendered page sees it, on one line.
pub(super) fn plain(markdown: &str) -> String {
    // With a word before it, nothing in it starts a list or a heading.
    let source = format!("a {}", words::one_line(markdown));
    let document = Document::parse(&source);
    let text = document.nodes().next().and_then(|node| node.text.strip_prefix('a'));
    text.unwrap_or_default().trim().to_owned()
}
