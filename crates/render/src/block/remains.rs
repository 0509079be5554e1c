//! What is left of a damaged block, and how it is mended.

use std::collections::HashSet;
use std::hash::Hash;
use std::ops::Range;

use wtk_markdown::{Marks, scan, widen};

use super::header::{Header, headers_in};
use super::line::raw_lines;

/// The lines of a damaged block, which may lie in several places.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Remains {
    ranges: Vec<Range<usize>>,
    /// The blocks of other tasks that a conflict has mixed in with them. Mending keeps those.
    neighbours: Vec<String>,
}

impl Remains {
    /// The remains of a block that has both its markers, at `range`.
    pub fn of_block(range: Range<usize>) -> Self {
        Self { ranges: std::iter::once(range).collect(), neighbours: Vec::new() }
    }

    /// The lines of the blocks in `marks`, whole or broken, if they take in every conflict.
    pub(super) fn of(text: &str, Marks { blocks, strays, conflicts }: &Marks) -> Option<Self> {
        let is_mark = |line: &str| conflict_mark(line).is_some();
        let whole = blocks.iter().map(|block| widen(text, block.range.clone(), is_mark, is_mark));
        let broken = strays.iter().map(|stray| stray.with_items(text, is_mark));
        let mut parts: Vec<_> = whole.chain(broken).collect();
        parts.sort_by_key(|range| range.start);
        let mut ranges: Vec<Range<usize>> = Vec::new();
        for part in parts {
            match ranges.last_mut() {
                Some(last)
                    if text.get(last.end..part.start).is_none_or(|gap| gap.trim().is_empty()) =>
                {
                    last.end = last.end.max(part.end);
                }
                _ => ranges.push(part),
            }
        }
        let within = |hunk: &Range<usize>| {
            let before = &ranges[..ranges.partition_point(|it| it.start <= hunk.start)];
            before.last().is_some_and(|it| hunk.end <= it.end)
        };
        let takes_all = conflicts.iter().all(|hunk| within(&hunk.range));
        takes_all.then_some(Self { ranges, neighbours: Vec::new() })
    }

    /// The same for the blocks of all tasks, where the task `name` has one of them.
    pub(super) fn among_neighbours(text: &str, name: &str) -> Option<Self> {
        let own = headers_in(text).into_iter().filter(|header| header.task == name);
        let names: HashSet<String> = own.flat_map(Header::into_names).collect();
        if names.is_empty() {
            return None;
        }
        let is_another = |version: &String| {
            let mut headers = headers_in(version).into_iter();
            headers.any(|header| header.into_names().all(|name| !names.contains(&name)))
        };
        let mut remains = Self::of(text, &scan(text))?;
        remains.neighbours = remains.versions(text).into_iter().filter(is_another).collect();
        Some(remains)
    }

    /// These lines of `text`.
    pub fn text(&self, text: &str) -> String {
        self.ranges.iter().map(|range| &text[range.clone()]).collect::<Vec<_>>().join("\n")
    }

    /// Each block that the remains hold: one for each side of a conflict, and each of two copies.
    pub fn versions(&self, text: &str) -> Vec<String> {
        let mut versions = Vec::new();
        for side in sides(&self.text(text)) {
            let mut version = String::new();
            for line in side.lines() {
                if line.contains("<!-- wtk-handoff:begin") && !version.trim().is_empty() {
                    versions.push(std::mem::take(&mut version));
                }
                version.extend([line, "\n"]);
            }
            versions.push(version);
        }
        versions.retain(|version| !self.neighbours.contains(version));
        distinct(versions)
    }

    /// `text` without the task's lines.
    pub fn remove(&self, text: &str) -> String {
        if !self.neighbours.is_empty() {
            return self.replace(text, "");
        }
        let ranges = self.ranges.iter().rev();
        ranges.fold(text.to_owned(), |text, range| wtk_markdown::remove_block(&text, range.clone()))
    }

    /// `text` with `block` in the place of the first of the remains, and without the others.
    pub fn replace(&self, text: &str, block: &str) -> String {
        let Some((first, others)) = self.ranges.split_first() else { return text.to_owned() };
        let (mut kept, mut from) = (String::new(), 0);
        for range in others {
            kept.push_str(&text[from..range.start]);
            from = range.end;
        }
        let blocks = self.neighbours.iter().map(|neighbour| neighbour.trim()).chain([block]);
        let blocks: Vec<&str> = distinct(blocks.filter(|block| !block.is_empty()).collect());
        wtk_markdown::replace_block(&(kept + &text[from..]), first.clone(), &blocks.join("\n\n"))
    }
}

fn conflict_mark(line: &str) -> Option<char> {
    ["<<<<<<<", "|||||||", "=======", ">>>>>>>"]
        .into_iter()
        .find(|mark| line.starts_with(mark))
        .and_then(|mark| mark.chars().next())
}

/// `text` with our side of each conflict, and with theirs.
pub(super) fn sides(text: &str) -> [String; 2] {
    ['<', '='].map(|side| {
        let (mut within, mut kept) = ('>', String::new());
        for line in raw_lines(text) {
            match conflict_mark(line) {
                Some(mark) => within = mark,
                None if [side, '>'].contains(&within) => kept.extend([line, "\n"]),
                None => {}
            }
        }
        kept
    })
}

pub(super) fn distinct<T: Clone + Eq + Hash>(mut versions: Vec<T>) -> Vec<T> {
    let mut seen = HashSet::new();
    versions.retain(|version| seen.insert(version.clone()));
    versions
}
