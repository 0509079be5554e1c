//! Finds our marked blocks, the remains of broken ones, and Git's conflict markers.

use std::ops::Range;

use memchr::memmem;
use pulldown_cmark::{Event, Tag};

use crate::lines::{Line, lines, widen};
use crate::source;

/// What [`scan`] finds, each kind in file order.
///
/// Every range covers whole lines, without the last one's ending. Lines count from 1.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Marks {
    /// The well-formed blocks.
    pub blocks: Vec<BlockSpan>,
    /// Markers that are part of no block.
    pub strays: Vec<Stray>,
    /// Git's conflict hunks, inside blocks or not.
    pub conflicts: Vec<Conflict>,
}

/// A `begin` marker, its `end`, and no other `begin` or level 1 or 2 heading between them.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct BlockSpan {
    /// The block with both its markers.
    pub range: Range<usize>,
    /// The lines between the markers, each with its ending.
    pub body: Range<usize>,
    /// The line of the `begin` marker.
    pub line: usize,
    /// The words after `begin`.
    pub header: String,
}

/// One of our one-line comments.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Marker {
    /// `wtk-handoff:begin`, and the words after it.
    Begin(String),
    /// `wtk-handoff:facts`.
    Facts,
    /// `wtk-handoff:end`.
    End,
}

/// A marker outside any block.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Stray {
    /// Which marker it is.
    pub marker: Marker,
    /// Its bytes.
    pub range: Range<usize>,
    /// Its line.
    pub line: usize,
}

impl Stray {
    /// Its bytes with those of the items on its inner sides, and of the lines beside them that
    /// `belongs` takes.
    pub fn with_items(&self, text: &str, belongs: impl Fn(&str) -> bool) -> Range<usize> {
        let takes = |items: bool, line: &str| items && line.starts_with("- **") || belongs(line);
        let (above, below) = (!matches!(self.marker, Marker::Begin(_)), self.marker != Marker::End);
        widen(text, self.range.clone(), |line| takes(above, line), |line| takes(below, line))
    }
}

/// A hunk from `<<<<<<<` to `>>>>>>>`, or one of those lines when the other was deleted.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Conflict {
    /// Its bytes.
    pub range: Range<usize>,
    /// Its first line.
    pub line: usize,
}

/// A line that matters to the scan.
enum Sign {
    Marker(Marker),
    Heading,
    Ours,
    Theirs,
}

/// Finds the marks in `text`. Those in code blocks are examples, and do not count.
pub fn scan(text: &str) -> Marks {
    let mut marks = Marks::default();
    let mut open: Vec<Stray> = Vec::new();
    let mut in_conflict = false;
    for (sign, at, line) in signs(text) {
        let range = at.range();
        match sign {
            Sign::Marker(marker) => match (&marker, open.first()) {
                (
                    Marker::End,
                    Some(Stray { marker: Marker::Begin(header), range: begin, line }),
                ) => {
                    marks.blocks.push(BlockSpan {
                        range: begin.start..range.end,
                        body: Line::starting(text, begin.end).end()..range.start,
                        line: *line,
                        header: header.clone(),
                    });
                    open.clear();
                }
                (Marker::Facts, _) => open.push(Stray { marker, range, line }),
                _ => {
                    marks.strays.append(&mut open);
                    open.push(Stray { marker, range, line });
                }
            },
            // Replacing a "block" that spans a heading would delete the user's own section.
            Sign::Heading => marks.strays.append(&mut open),
            Sign::Ours | Sign::Theirs => {
                let opens = matches!(sign, Sign::Ours);
                match marks.conflicts.last_mut() {
                    Some(hunk) if in_conflict && !opens => hunk.range.end = range.end,
                    _ => marks.conflicts.push(Conflict { range, line }),
                }
                in_conflict = opens;
            }
        }
    }
    marks.strays.append(&mut open);
    marks
}

/// The lines that are ours, in file order: every block, and what is left of broken ones.
pub(crate) fn ours(text: &str) -> Vec<Range<usize>> {
    let Marks { blocks, strays, .. } = scan(text);
    let remains = strays.iter().map(|stray| stray.with_items(text, |_| false));
    let mut ranges: Vec<_> = blocks.into_iter().map(|block| block.range).chain(remains).collect();
    ranges.sort_by_key(|range| range.start);
    ranges
}

/// The signs outside code, each with its line and that line's number.
fn signs(text: &str) -> Vec<(Sign, Line<'_>, usize)> {
    let has = |text: &str, needle: &str| memmem::find(text.as_bytes(), needle.as_bytes()).is_some();
    if !["wtk-handoff:", "<<<<<<<", ">>>>>>>"].iter().any(|needle| has(text, needle)) {
        return Vec::new();
    }
    let mut signs: Vec<_> = lines(text, 0)
        .zip(1..)
        .filter_map(|(line, number)| Some((sign(line.content)?, line, number)))
        .collect();
    while signs.pop_if(|(sign, ..)| matches!(sign, Sign::Heading)).is_some() {}

    // Only a parser can tell where code ends, but most files have none above their last mark.
    let above = &text[..signs.last().map_or(0, |(_, line, _)| line.end())];
    let indented = |line: &Line| line.content.starts_with("    ") || line.content.starts_with('\t');
    if has(above, "```") || has(above, "~~~") || signs.iter().any(|(_, line, _)| indented(line)) {
        let prepared = source::prepare(text, []);
        let mut code = source::events(&prepared[..above.len()])
            .filter(|(event, _)| matches!(event, Event::Start(Tag::CodeBlock(_))))
            .map(|(_, range)| range)
            .peekable();
        signs.retain(|(_, line, _)| {
            let last = line.start + line.content.trim_ascii_end().len() - 1;
            while code.next_if(|code| code.end <= last).is_some() {}
            !code.peek().is_some_and(|code| code.contains(&last))
        });
    }
    signs
}

fn sign(line: &str) -> Option<Sign> {
    let is = |mark| line.strip_prefix(mark).is_some_and(|r| r.is_empty() || r.starts_with(' '));
    if is("<<<<<<<") {
        return Some(Sign::Ours);
    } else if is(">>>>>>>") {
        return Some(Sign::Theirs);
    } else if is("#") || is("##") {
        return Some(Sign::Heading);
    }
    let comment = line.trim_ascii().strip_prefix("<!--")?.strip_suffix("-->")?;
    let comment = comment.trim_ascii().strip_prefix("wtk-handoff:")?;
    let (name, rest) = comment.split_once([' ', '\t']).unwrap_or((comment, ""));
    match name {
        _ if rest.contains("-->") => None,
        "begin" => Some(Sign::Marker(Marker::Begin(rest.trim_ascii().to_owned()))),
        "facts" => Some(Sign::Marker(Marker::Facts)),
        "end" => Some(Sign::Marker(Marker::End)),
        _ => None,
    }
}
