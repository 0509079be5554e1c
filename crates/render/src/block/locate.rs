//! Finds one task's block in a file, or what is left of it.

use std::ops::Range;

use wtk_markdown::{Marker, Marks, scan};

use super::line::raw_lines;
use super::seal::{task_of_facts, task_of_header};

/// What a file has where a task's block belongs.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Found {
    /// Nothing.
    Nothing,
    /// One block between its markers.
    Block {
        /// Its bytes.
        range: Range<usize>,
        /// Its first line.
        line: usize,
    },
    /// Something that cannot be trusted.
    Damaged {
        /// The fault, as a noun phrase.
        reason: &'static str,
        /// Its bytes.
        fault: Range<usize>,
        /// Its line.
        line: usize,
        /// Our lines, unless a conflict takes in the user's own text too.
        remains: Option<Remains>,
    },
}

/// The lines of a damaged block, which may lie in several places.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Remains(Vec<Range<usize>>);

/// The names of the tasks that have a block, or the start of one, in `text`.
pub fn tasks_in(text: &str) -> Vec<String> {
    let Marks { blocks, strays, .. } = scan(text);
    let begins = strays.into_iter().filter_map(|stray| match stray.marker {
        Marker::Begin(header) => Some(header),
        Marker::Facts | Marker::End => None,
    });
    let headers = blocks.into_iter().map(|block| block.header).chain(begins);
    headers.filter_map(|header| task_of_header(&header)).collect()
}

/// Looks in `text` for the block of the task `name`.
pub fn locate(text: &str, name: &str) -> Found {
    let Marks { mut blocks, mut strays, conflicts } = scan(text);
    // What names no task could be this one's, so it counts against every task in the file.
    let may_be_ours = |task: Option<&String>| task.is_none_or(|task| task == name);
    blocks.retain(|block| may_be_ours(task_of_header(&block.header).as_ref()));
    let mut task = None;
    strays.retain(|stray| {
        match &stray.marker {
            Marker::Begin(header) => task = task_of_header(header),
            Marker::Facts => task = task_of_facts(&text[stray.range.clone()]),
            Marker::End => {}
        }
        may_be_ours(task.as_ref())
    });

    let (reason, fault, line) = match (conflicts.first(), strays.first(), &blocks[..]) {
        (None, None, []) => return Found::Nothing,
        (None, None, [block]) => {
            return Found::Block { range: block.range.clone(), line: block.line };
        }
        (Some(hunk), ..) => ("conflict markers", hunk.range.clone(), hunk.line),
        (_, Some(stray), _) => ("a block that lacks a marker", stray.range.clone(), stray.line),
        (.., [_, second, ..]) => {
            ("a second block for the same task", second.range.clone(), second.line)
        }
    };

    let whole = blocks.into_iter().map(|block| (block.range, false, false));
    let broken = strays.into_iter().map(|stray| {
        (stray.range, !matches!(stray.marker, Marker::Begin(_)), stray.marker != Marker::End)
    });
    let mut ranges: Vec<_> = whole.chain(broken).collect();
    ranges.sort_by_key(|(range, ..)| range.start);
    let mut ours: Vec<Range<usize>> = Vec::new();
    for (range, items_above, items_below) in ranges {
        let done = ours.last().map_or(0, |last| last.end);
        let range = widen(text, done, range, items_above, items_below);
        match ours.last_mut() {
            Some(last)
                if text.get(last.end..range.start).is_none_or(|gap| gap.trim().is_empty()) =>
            {
                last.end = last.end.max(range.end);
            }
            _ => ours.push(range),
        }
    }
    let within =
        |hunk: &Range<usize>| ours.iter().any(|it| it.start <= hunk.start && hunk.end <= it.end);
    let remains = conflicts.iter().all(|hunk| within(&hunk.range)).then_some(Remains(ours));
    Found::Damaged { reason, fault, line, remains }
}

/// `range` with the neighbouring lines that are conflict markers or, where a marker is missing,
/// our items. Nothing before `done` is looked at again.
fn widen(text: &str, done: usize, range: Range<usize>, above: bool, below: bool) -> Range<usize> {
    let belongs = |items: bool| {
        move |line: &&str| conflict_mark(line).is_some() || (items && line.starts_with("- **"))
    };
    let before = text.get(done..range.start).unwrap_or_default().split_inclusive('\n').rev();
    let start = range.start - before.take_while(belongs(above)).map(str::len).sum::<usize>();

    let mut after = text[range.end.max(done)..].split_inclusive('\n');
    let ending = after.next().map_or(0, str::len);
    let more: usize = after.take_while(belongs(below)).map(str::len).sum();
    let end = range.end.max(done) + ending + more;
    start..text[..end].trim_end_matches(['\r', '\n']).len()
}

fn conflict_mark(line: &str) -> Option<char> {
    ["<<<<<<<", "|||||||", "=======", ">>>>>>>"]
        .into_iter()
        .find(|mark| line.starts_with(mark))
        .and_then(|mark| mark.chars().next())
}

impl Remains {
    /// The remains of a block that has both its markers, at `range`.
    pub fn of_block(range: Range<usize>) -> Self {
        Self(std::iter::once(range).collect())
    }

    /// These lines of `text`.
    pub fn text(&self, text: &str) -> String {
        self.0.iter().map(|range| &text[range.clone()]).collect::<Vec<_>>().join("\n")
    }

    /// Each block that the remains hold: one for each side of a conflict, and each of two copies.
    pub fn versions(&self, text: &str) -> Vec<String> {
        let remains = self.text(text);
        let mut versions = Vec::new();
        for side in ['<', '='] {
            let mut within = '>';
            let mut version = String::new();
            for line in raw_lines(&remains) {
                if let Some(mark) = conflict_mark(line) {
                    within = mark;
                } else if [side, '>'].contains(&within) {
                    if line.contains("<!-- wtk-handoff:begin") && !version.trim().is_empty() {
                        versions.push(std::mem::take(&mut version));
                    }
                    version.extend([line, "\n"]);
                }
            }
            versions.push(version);
        }
        versions
    }

    /// `text` with `block` in the place of the first of the remains, and without the others.
    pub fn replace(&self, text: &str, block: &str) -> String {
        let Some((first, others)) = self.0.split_first() else { return text.to_owned() };
        let mut text = text.to_owned();
        for range in others.iter().rev() {
            text.replace_range(range.clone(), "");
        }
        wtk_markdown::replace_block(&text, first.clone(), block)
    }
}
