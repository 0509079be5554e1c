//! Labelled values: `**Next step**: …` and its many spellings.

use std::borrow::Cow;

use wtk_markdown::{Node, NodeKind};
use wtk_model::Statement;

use super::words::{self, Names};
use crate::page::{Page, is_item};

/// A label and its value.
pub(crate) struct Field<'a> {
    pub(crate) label: &'a str,
    /// What follows the colon.
    pub(crate) inline: &'a str,
    /// The list under a label that has nothing after its colon.
    pub(crate) below: Vec<Node<'a>>,
}

impl<'a> Field<'a> {
    pub(crate) fn is(&self, names: Names) -> bool {
        words::is_named(self.label, names)
    }

    pub(crate) fn value(&self) -> Cow<'a, str> {
        if self.below.is_empty() {
            return Cow::Borrowed(self.inline);
        }
        self.below.iter().flat_map(Node::cells).collect::<Vec<_>>().join("; ").into()
    }

    /// The value, unless it is a placeholder.
    pub(crate) fn statement(&self, page: &Page) -> Option<Statement> {
        let value = self.value();
        (!words::is_placeholder(&value)).then(|| page.statement_at(self.label, &value))
    }
}

/// Splits `Label: value`.
pub(crate) fn split(text: &str) -> Option<(&str, &str)> {
    const LONGEST: usize = 48;
    let bytes = text.as_bytes();
    // The colon of `In-progress (file:line):` is the one with a space after it.
    let colon = (1..bytes.len().min(LONGEST))
        .find(|&at| bytes[at] == b':' && bytes.get(at + 1).is_none_or(u8::is_ascii_whitespace))?;
    Some((text[..colon].trim_end(), text[colon + 1..].trim()))
}

/// Whether `text` starts with a label of a few plain words, the first one capitalized.
pub(crate) fn starts_with_label(text: &str) -> bool {
    text.starts_with(char::is_uppercase)
        && split(text).is_some_and(|(label, _)| {
            label.split(' ').count() <= 3 && !label.contains(['`', '.', ',', '\n'])
        })
}

/// Every field in `nodes`.
pub(crate) fn of<'a>(
    page: &Page,
    mut nodes: impl Iterator<Item = Node<'a>> + Clone,
) -> Vec<Field<'a>> {
    let mut fields = Vec::new();
    while let Some(node) = nodes.next() {
        if matches!(node.kind, NodeKind::Header | NodeKind::Row) || !page.is_current(node.offset) {
            continue;
        }
        let first = fields.len();
        let found = pieces(page, &node).into_iter().filter_map(split);
        fields.extend(found.map(|(label, inline)| Field { label, inline, below: Vec::new() }));
        if let Some(last) = fields[first..].last_mut().filter(|last| last.inline.is_empty()) {
            last.below = nodes.clone().take_while(|next| next.depth > node.depth).collect();
        }
    }
    fields
}

/// The field with the earliest of `names` that any has. Of several, the first.
pub(crate) fn find<'f, 'a>(fields: &'f [Field<'a>], names: Names) -> Option<&'f Field<'a>> {
    let ranked = fields.iter().filter_map(|field| Some((words::rank(field.label, names)?, field)));
    ranked.min_by_key(|(rank, _)| *rank).map(|(_, field)| field)
}

/// Cuts a node where a field starts. Lines with no blank between them are one paragraph, which a
/// formatter may wrap anew, so there a bold label counts in the middle of a line too.
fn pieces<'a>(page: &Page, node: &Node<'a>) -> Vec<&'a str> {
    let text = node.text;
    let mut pieces = Vec::new();
    let mut start = 0;
    for (at, word) in words::spaced(text).skip(1) {
        let starts_line = words::starts_line(text, at);
        if !starts_line && (is_item(node) || !word.starts_with(char::is_uppercase)) {
            continue;
        }
        let is_label = if page.document.starts_bold(word) {
            split(&text[at..]).is_some_and(|(label, _)| !label.contains(['`', '.', ',']))
                && (starts_line || !text[start..at].trim_end().ends_with(':'))
        } else {
            starts_line && !is_item(node) && starts_with_label(&text[at..])
        };
        if is_label {
            pieces.push(&text[start..at]);
            start = at;
        }
    }
    pieces.push(&text[start..]);
    pieces
}
