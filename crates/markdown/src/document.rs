//! A document as a flat list of headings, paragraphs, list items and table rows.

use std::ops::Range;

use crate::flatten::{CELL_END, Flat, FlatNode, flatten};
use crate::lines::lines;
use crate::{NodeKind, marks, source};

/// What people wrote in a Markdown text. Front matter, code blocks, comments and our own blocks
/// are not part of it.
#[derive(Debug)]
pub struct Document<'a> {
    source: &'a str,
    flat: Flat,
    outline: Vec<Span>,
    line_starts: Vec<usize>,
    /// Front matter, fenced code and our own lines, by their starts.
    set_apart: Vec<Range<usize>>,
}

/// One piece of a document's text.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Node<'a> {
    /// What it is.
    pub kind: NodeKind,
    /// How many lists it is in.
    pub depth: usize,
    /// Whether it is in a block quote.
    pub quoted: bool,
    /// Where it starts in the source.
    pub offset: usize,
    /// Its words without emphasis, escapes or link targets. Code spans keep their backticks, and
    /// a line break is `\n`. For a row, use [`Node::cells`].
    pub text: &'a str,
}

impl<'a> Node<'a> {
    /// A row's cells. Any other node is one cell.
    pub fn cells(&self) -> impl Iterator<Item = &'a str> + Clone + use<'a> {
        self.text.split_terminator(CELL_END).map(str::trim)
    }
}

/// A heading and all that follows it, up to the next heading of its level or a higher one.
#[derive(Clone, Copy, Debug)]
pub struct Section<'a> {
    document: &'a Document<'a>,
    span: Span,
}

/// The entries of a section.
#[derive(Clone, Copy, Debug)]
struct Span {
    level: u8,
    heading: usize,
    end: usize,
}

impl<'a> Document<'a> {
    /// Reads `source`. Any text is a document.
    pub fn parse(source: &'a str) -> Self {
        let mut set_apart = marks::ours(source);
        let flat = flatten(source::prepare(source, set_apart.iter().cloned()));
        set_apart.extend(flat.fences.iter().cloned().chain(source::front_matter(source)));
        set_apart.sort_by_key(|range| range.start);
        let line_starts = lines(source, 0).map(|line| line.start).collect();
        Self { source, outline: outline(&flat.entries), flat, line_starts, set_apart }
    }

    /// The text that was parsed.
    pub fn source(&self) -> &'a str {
        self.source
    }

    /// Every node, in order.
    pub fn nodes(&self) -> impl Iterator<Item = Node<'_>> + Clone {
        self.flat.entries.iter().map(|entry| self.node(entry))
    }

    /// Every section of every level, in order. A heading in a list or a quote opens none.
    pub fn sections(&self) -> impl Iterator<Item = Section<'_>> + Clone {
        self.outline.iter().map(|&span| Section { document: self, span })
    }

    /// Each line of the source with its number, less front matter, fenced code and our blocks.
    ///
    /// Unlike the nodes, these take in indented code, raw HTML and comments.
    pub fn written_lines(&self) -> impl Iterator<Item = (usize, &'a str)> {
        let mut set_apart = self.set_apart.iter().peekable();
        (1..).zip(lines(self.source, 0)).filter_map(move |(number, line)| {
            while set_apart.next_if(|range| range.end <= line.start).is_some() {}
            let is_written = set_apart.peek().is_none_or(|range| range.start >= line.end());
            is_written.then_some((number, line.content))
        })
    }

    /// The line, counted from 1, that holds the source's byte at `offset`.
    pub fn line_at(&self, offset: usize) -> usize {
        self.line_starts.partition_point(|&start| start <= offset).max(1)
    }

    /// Where `piece` starts in the source, if it is a slice of one of this document's nodes.
    pub fn offset_of(&self, piece: &str) -> Option<usize> {
        let (at, anchors) = (self.position(piece)?, &self.flat.anchors);
        let (from, to) =
            anchors[anchors.partition_point(|&(from, _)| from <= at).checked_sub(1)?];
        Some(self.source.floor_char_boundary(to + (at - from)))
    }

    /// Whether bold text starts where `piece`, a slice of one of this document's nodes, does.
    pub fn starts_bold(&self, piece: &str) -> bool {
        self.position(piece).is_some_and(|at| self.flat.bold.binary_search(&at).is_ok())
    }

    fn position(&self, piece: &str) -> Option<usize> {
        let plain = &self.flat.plain;
        piece.as_ptr().addr().checked_sub(plain.as_ptr().addr()).filter(|&at| at <= plain.len())
    }

    fn node(&self, entry: &FlatNode) -> Node<'_> {
        let FlatNode { kind, depth, quoted, .. } = *entry;
        let text = self.flat.plain[entry.plain.clone()].trim();
        Node { kind, depth, quoted, offset: entry.source.start, text }
    }
}

impl<'a> Section<'a> {
    /// The heading's level, from 1 to 6.
    pub fn level(&self) -> u8 {
        self.span.level
    }

    /// The heading's text.
    pub fn title(&self) -> &'a str {
        self.document.node(self.heading()).text
    }

    /// The section's bytes, heading included.
    pub fn range(&self) -> Range<usize> {
        self.heading().source.start..self.body().end
    }

    /// The bytes under the heading, subsections included.
    pub fn body(&self) -> Range<usize> {
        let next = self.document.flat.entries.get(self.span.end);
        self.heading().source.end..next.map_or(self.document.source.len(), |next| next.source.start)
    }

    /// The nodes under the heading, subsections included.
    pub fn nodes(&self) -> impl Iterator<Item = Node<'a>> + Clone + use<'a> {
        let Self { document, span } = *self;
        document.flat.entries[span.heading + 1..span.end].iter().map(|entry| document.node(entry))
    }

    fn heading(&self) -> &'a FlatNode {
        &self.document.flat.entries[self.span.heading]
    }
}

fn outline(entries: &[FlatNode]) -> Vec<Span> {
    let mut spans: Vec<Span> = Vec::new();
    let mut open: Vec<usize> = Vec::new();
    for (heading, entry) in entries.iter().enumerate() {
        if let FlatNode { kind: NodeKind::Heading(level), depth: 0, quoted: false, .. } = *entry {
            while let Some(closed) = open.pop_if(|open| spans[*open].level >= level) {
                spans[closed].end = heading;
            }
            open.push(spans.len());
            spans.push(Span { level, heading, end: entries.len() });
        }
    }
    spans
}
