//! Edits that change one block and keep every other byte.
//!
//! A block is given with `\n` line ends, and written with those of the text around it.

use std::borrow::Cow;
use std::ops::Range;

use memchr::memchr3;
use pulldown_cmark::{Event, Tag};

use crate::lines::Line;
use crate::{Section, marks, source};

/// Inserts `block` just under the heading of `section`, which must be a section of `text`.
pub fn insert_block(text: &str, section: &Section, block: &str) -> String {
    let at = section.body().start;
    let above = if ends_a_line(&text[..at]) { "\n" } else { "\n\n" };
    let below = if Line::starting(text, at).is_blank() { "\n" } else { "\n\n" };
    splice(text, at..at, &[above, block.trim_end(), below].concat())
}

/// Adds a level 2 section at the end of `text`, and `block` in it.
///
/// The text is [`closed`] first.
pub fn append_section(text: &str, title: &str, block: &str) -> String {
    let text = closed(text);
    let mut added = String::from(if ends_a_line(&text) { "" } else { "\n" });
    if Line::before(&text, text.len()).is_some_and(|last| !last.is_blank()) {
        added.push('\n');
    }
    added.extend(["## ", title, "\n\n", block.trim_end(), "\n"]);
    splice(&text, text.len()..text.len(), &added)
}

/// `text` with a last line that ends the code fence or raw HTML, if it leaves one open.
pub fn closed(text: &str) -> Cow<'_, str> {
    let Some(closer) = closer(text) else { return text.into() };
    let above = if ends_a_line(text) { "" } else { "\n" };
    splice(text, text.len()..text.len(), &[above, &closer, "\n"].concat()).into()
}

/// Puts `block` in place of `range`, which [`scan`](crate::scan) gave for `text`.
pub fn replace_block(text: &str, range: Range<usize>, block: &str) -> String {
    splice(text, range, block.trim_end())
}

/// `text` without the block at `range`, or the blank line that set it apart.
pub fn remove_block(text: &str, range: Range<usize>) -> String {
    without(text, [range])
}

/// `text` without our blocks, the remains of broken ones, or the blank line that set each apart.
pub fn without_blocks(text: &str) -> String {
    without(text, marks::ours(text))
}

fn without(text: &str, ranges: impl IntoIterator<Item = Range<usize>>) -> String {
    let mut kept = String::with_capacity(text.len());
    let mut from = 0;
    for range in ranges {
        kept.push_str(&text[from.min(range.start)..range.start]);
        from = from.max(Line::starting(text, range.end).end());
        if Line::starting(text, from).is_blank()
            && let Some(blank) = Line::before(&kept, kept.len()).filter(|line| line.is_blank())
        {
            kept.truncate(blank.start);
        }
    }
    kept + &text[from..]
}

fn splice(text: &str, range: Range<usize>, new: &str) -> String {
    let own = if range.is_empty() { None } else { Some(Line::starting(text, range.start)) };
    let previous = Line::before(text, range.start);
    let earlier = previous.and_then(|line| Line::before(text, line.start));
    let ending = [own, previous, earlier]
        .into_iter()
        .flatten()
        .map(|line| line.ending)
        .find(|ending| !ending.is_empty())
        .unwrap_or("\n");
    [&text[..range.start], &new.replace('\n', ending), &text[range.end..]].concat()
}

fn ends_a_line(text: &str) -> bool {
    text.is_empty() || text.ends_with(['\n', '\r'])
}

/// The line that ends the fence or raw HTML that would swallow a heading added to `text`.
fn closer(text: &str) -> Option<String> {
    const HTML: [(&str, &str); 8] = [
        ("<!--", "-->"),
        ("<![cdata[", "]]>"),
        ("<!", ">"),
        ("<?", "?>"),
        ("<pre", "</pre>"),
        ("<script", "</script>"),
        ("<style", "</style>"),
        ("<textarea", "</textarea>"),
    ];
    memchr3(b'`', b'~', b'<', text.as_bytes())?;
    let probe = source::prepare(text, []) + "\n\n# probe";
    let (_, swallower) = source::events(&probe).find(|(event, range)| {
        matches!(event, Event::Start(Tag::CodeBlock(_) | Tag::HtmlBlock))
            && range.end == probe.len()
    })?;
    let opener = Line::starting(&probe, swallower.start).content.trim_start().to_ascii_lowercase();
    match HTML.iter().find(|(start, _)| opener.starts_with(start)) {
        Some((_, end)) => Some((*end).to_owned()),
        None => Some(opener.chars().take_while(|&c| opener.starts_with(c)).collect()),
    }
}
