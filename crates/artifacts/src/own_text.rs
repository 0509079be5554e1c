//! A file's text apart from what we put in it.

use wtk_markdown::{Document, closed, without_blocks};

use crate::handoff_section;

/// `text` without our blocks or a last, empty `Handoff` heading: the same before and after a write.
///
/// It is for comparing. Where what a first write adds could as well be the user's, both forms give
/// one answer: a fence left open is closed, and blank lines under the heading and at the end go.
pub fn own_text(text: &str) -> String {
    let text = without_blocks(text);
    let text = closed(&text);
    let document = Document::parse(&text);
    let Some(section) = handoff_section(&document) else { return text.trim_ascii_end().to_owned() };
    let (above, below) = text.split_at(section.body().start);
    let blank = &below[..below.len() - below.trim_ascii_start().len()];
    let below = &below[blank.rfind(['\r', '\n']).map_or(0, |ending| ending + 1)..];
    let is_ours = below.trim_ascii().is_empty() && section.title() == "Handoff";
    let above = if is_ours { &above[..section.range().start] } else { above };
    [above, below].concat().trim_ascii_end().to_owned()
}
