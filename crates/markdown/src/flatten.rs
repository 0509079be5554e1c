//! Turns the parser's nested events into a flat list of nodes and one string of plain text.

use std::ops::Range;

use pulldown_cmark::{Event, Tag, TagEnd};

use crate::NodeKind;
use crate::lines::Line;

/// Separates the cells of a row. Decoded text never holds it.
pub(crate) const CELL_END: char = '\0';

/// What a reader sees as a space in prose. There a line's ending can only be an entity, as `&#10;` is.
const SPACES: [char; 3] = ['\u{a0}', '\n', '\r'];

/// A node as it is stored.
#[derive(Debug)]
pub(crate) struct FlatNode {
    pub(crate) kind: NodeKind,
    pub(crate) depth: usize,
    pub(crate) quoted: bool,
    /// Where it starts in the source. For a heading, all its lines.
    pub(crate) source: Range<usize>,
    pub(crate) plain: Range<usize>,
}

/// A whole document, flat.
#[derive(Debug, Default)]
pub(crate) struct Flat {
    pub(crate) entries: Vec<FlatNode>,
    /// The text of every entry, one after another.
    pub(crate) plain: String,
    /// Offsets in `plain` and in the source from which the two run side by side.
    pub(crate) anchors: Vec<(usize, usize)>,
    /// Offsets in `plain` at which bold text starts.
    pub(crate) bold: Vec<usize>,
    /// The fenced code blocks in the source.
    pub(crate) fences: Vec<Range<usize>>,
}

/// Flattens a prepared text.
pub(crate) fn flatten(mut prepared: String) -> Flat {
    let end = prepared.len();
    // The parser reads some last lines, such as `- [x]`, otherwise if they have no ending.
    if !prepared.ends_with('\n') {
        prepared.push('\n');
    }
    let source = &prepared[..end];
    let flat = Flat { plain: String::with_capacity(end), ..Flat::default() };
    let mut builder = Builder { source, flat, lists: Vec::new(), quotes: 0, state: State::Between };
    for (event, range) in crate::source::events(&prepared) {
        builder.take(event, range.start.min(end)..range.end.min(end));
    }
    builder.flat
}

#[derive(PartialEq)]
enum State {
    Between,
    /// In an item that has no text yet, so that its first paragraph is the item itself.
    NewItem,
    InText,
    InCode,
}

struct Builder<'a> {
    source: &'a str,
    flat: Flat,
    /// The next number of each open list.
    lists: Vec<Option<u64>>,
    quotes: usize,
    state: State,
}

impl Builder<'_> {
    fn take(&mut self, event: Event, range: Range<usize>) {
        match event {
            Event::Start(tag) => self.start(&tag, range),
            Event::End(tag) => self.end(tag, range),
            Event::Text(_) if self.state == State::InCode => {}
            Event::Text(text) => self.prose(&text, range.start),
            Event::Code(code) => self.code_span(&code, range),
            Event::InlineHtml(html) if html.starts_with("<!--") => {}
            Event::InlineHtml(html) if matches!(&*html, "<br>" | "<br/>" | "<br />") => {
                self.push(" ", range.start);
            }
            // Mostly `Vec<T>` or `<name>`, which the writer meant to be seen.
            Event::InlineHtml(html) => self.push(&html, range.start),
            Event::SoftBreak | Event::HardBreak => self.push("\n", range.start),
            Event::TaskListMarker(done) => {
                if let Some(FlatNode { kind: NodeKind::Item { has_box, ticked, .. }, .. }) =
                    self.flat.entries.last_mut()
                {
                    (*has_box, *ticked) = (true, done);
                }
            }
            _ => self.state = State::Between,
        }
    }

    fn start(&mut self, tag: &Tag, range: Range<usize>) {
        match tag {
            Tag::Strong => self.flat.bold.push(self.flat.plain.len()),
            Tag::Emphasis | Tag::Link { .. } | Tag::Image { .. } | Tag::TableCell => {}
            Tag::Paragraph if self.state == State::NewItem => {}
            Tag::Heading { level, .. } => {
                let first = Line::holding(self.source, range.start);
                let last = Line::holding(self.source, range.end - 1);
                // A `---` typed right under several lines of prose was meant as a rule.
                let is_prose = Line::starting(self.source, first.end()).end() < last.end();
                let kind =
                    if is_prose { NodeKind::Paragraph } else { NodeKind::Heading(*level as u8) };
                self.open(kind, first.start..last.end());
            }
            Tag::Item => {
                let list = self.lists.last_mut();
                let number = list.and_then(|next| next.replace((*next)? + 1));
                self.open(NodeKind::Item { number, has_box: false, ticked: false }, range);
                self.state = State::NewItem;
            }
            Tag::TableHead => self.open(NodeKind::Header, range),
            Tag::TableRow => self.open(NodeKind::Row, range),
            Tag::CodeBlock(kind) => {
                if kind.is_fenced() {
                    self.flat.fences.push(range);
                }
                self.state = State::InCode;
            }
            Tag::HtmlBlock => self.state = State::InCode,
            _ => {
                match tag {
                    Tag::List(first) => self.lists.push(*first),
                    Tag::BlockQuote(_) => self.quotes += 1,
                    _ => {}
                }
                self.state = State::Between;
            }
        }
    }

    fn end(&mut self, tag: TagEnd, range: Range<usize>) {
        match tag {
            TagEnd::Emphasis | TagEnd::Strong | TagEnd::Link | TagEnd::Image => {}
            TagEnd::TableCell => self.push(CELL_END.encode_utf8(&mut [0]), range.end),
            _ => {
                match tag {
                    TagEnd::List(_) => drop(self.lists.pop()),
                    TagEnd::BlockQuote(_) => self.quotes -= 1,
                    _ => {}
                }
                self.state = State::Between;
            }
        }
    }

    fn open(&mut self, kind: NodeKind, source: Range<usize>) {
        let at = self.flat.plain.len();
        let (depth, quoted) = (self.lists.len(), self.quotes > 0);
        self.flat.entries.push(FlatNode { kind, depth, quoted, source, plain: at..at });
        self.state = State::InText;
    }

    fn prose(&mut self, text: &str, mut source: usize) {
        for piece in text.split_inclusive(SPACES) {
            match piece.strip_suffix(SPACES) {
                Some(words) => self.push(&format!("{words} "), source),
                None => self.push(piece, source),
            }
            source += piece.len();
        }
    }

    /// Writes a code span in the one spelling that every formatter's version of it shares.
    fn code_span(&mut self, code: &str, range: Range<usize>) {
        let unwrapped;
        let code = if self.source[range.clone()].contains('\n') {
            // The parser leaves one space for each byte of a line's ending, and its indentation.
            unwrapped = code.split_ascii_whitespace().collect::<Vec<_>>().join(" ");
            &unwrapped
        } else {
            code
        };
        if code.contains('`') {
            let longest = code.split(|c| c != '`').map(str::len).max().unwrap_or_default();
            let fence = "`".repeat(longest + 1);
            self.push(&format!("{fence} {code} {fence}"), range.start);
        } else {
            for (piece, offset) in [("`", 0), (code, 1), ("`", range.len() - 1)] {
                self.push(piece, range.start + offset);
            }
        }
    }

    fn push(&mut self, text: &str, source: usize) {
        if self.state == State::Between {
            self.open(NodeKind::Paragraph, source..source);
        }
        self.state = State::InText;
        let Flat { entries, plain, anchors, .. } = &mut self.flat;
        if anchors.last().is_none_or(|&(from, to)| to + (plain.len() - from) != source) {
            anchors.push((plain.len(), source));
        }
        plain.push_str(text);
        if let Some(entry) = entries.last_mut() {
            entry.plain.end = plain.len();
        }
    }
}
