//! Finds one task's block in a file, or what is left of it.

use std::ops::Range;

use wtk_markdown::{Marker, Marks, scan};

use super::header::Header;
use super::remains::{Remains, distinct, sides};
use super::seal::task_of_facts;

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

fn task_of_header(words: &str) -> Option<String> {
    Header::parse(words).map(|header| header.task)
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

    let own = Marks { blocks, strays, conflicts };
    let remains = Remains::of(text, &own).or_else(|| Remains::among_neighbours(text, name));
    Found::Damaged { reason, fault, line, remains }
}

impl Found {
    /// Each block of the task `name` that can be made out in `text`, where this was found.
    pub fn versions(&self, text: &str, name: &str) -> Vec<String> {
        match self {
            Self::Damaged { remains: None, .. } => {
                let of_side = |side: &String| locate(side, name).own_versions(side);
                distinct(sides(text).iter().flat_map(of_side).collect())
            }
            _ => self.own_versions(text),
        }
    }

    fn own_versions(&self, text: &str) -> Vec<String> {
        match self {
            Self::Block { range, .. } => vec![text[range.clone()].to_owned()],
            Self::Damaged { remains: Some(remains), .. } => remains.versions(text),
            Self::Damaged { remains: None, .. } | Self::Nothing => Vec::new(),
        }
    }
}
