//! What is kept of a matching passage once its record has been dropped.

use std::cmp::Reverse;
use std::ops::Range;

use jiff::Timestamp;

use crate::criteria::Criteria;
use crate::record::{Passage, Role};
use crate::request::{Outcome, Sort};
use crate::response::{LogRecordSummary, TurnState};
use crate::sets::Member;

/// A snippet's length, and how much of it may precede the first match, in bytes.
const SNIPPET: usize = 120;
const LEAD: usize = 40;
/// A regex such as `.` matches at every character.
const HIGHLIGHTS: usize = 8;
const ELLIPSIS: &str = "…";

pub(crate) struct Hit {
    pub keys: SortKeys,
    pub member: Member,
    pub summary: LogRecordSummary,
    pub excerpt: Option<Excerpt>,
}

/// All that decides a hit's place in any order.
#[derive(Clone)]
pub(crate) struct SortKeys {
    /// The log's index in the catalog.
    pub log: usize,
    pub turn: usize,
    /// Its place in the set that it came from.
    pub position: usize,
    pub score: f64,
    pub time: Option<Timestamp>,
    pub reference: String,
}

#[derive(Clone, Copy)]
pub(crate) enum Order {
    By(Sort),
    /// As in the source set; for any other source, the newest first.
    Saved,
}

/// Sorts first what should come first.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Rank(i128, Reverse<Option<Timestamp>>, String, usize);

impl SortKeys {
    pub(crate) fn rank(&self, order: Order) -> Rank {
        let first = match order {
            Order::Saved => self.position as i128,
            // Floats that are not negative sort as their bits do.
            Order::By(Sort::Relevance) => -i128::from(self.score.to_bits()),
            Order::By(Sort::Newest) => 0,
            Order::By(Sort::Oldest) => self.time.map_or(i128::MAX, Timestamp::as_nanosecond),
        };
        Rank(first, Reverse(self.time), self.reference.clone(), self.log)
    }
}

/// A stretch of a record's content.
pub(crate) struct Excerpt {
    pub text: String,
    pub start: usize,
    /// The length of the whole content.
    pub length: usize,
}

impl Excerpt {
    pub(crate) fn new(passage: Passage<'_>, wanted: &Range<usize>) -> Self {
        let content = passage.content();
        let [start, end] = [wanted.start, wanted.end].map(|at| content.floor_char_boundary(at));
        Self { text: content[start..end].to_owned(), start, length: content.len() }
    }
}

pub(crate) fn summary(
    member: &Member,
    passage: Passage<'_>,
    criteria: &Criteria,
) -> LogRecordSummary {
    let (line, matches) = criteria
        .best_line(&member.reference.session, passage)
        .unwrap_or_else(|| (conclusion(passage), Vec::new()));
    let (snippet, highlights) = snippet(line, &matches);
    LogRecordSummary {
        reference: member.reference.to_string(),
        title: passage.record.title().replace('\t', " "),
        time: passage.record.time,
        source: member.reference.provider,
        status: Some(passage.outcome()).filter(|outcome| *outcome != Outcome::Unknown),
        state: passage.record.interrupted.then_some(TurnState::Interrupted),
        snippet,
        highlights,
    }
}

/// The first line of the last reply, or failing that of the last part.
fn conclusion(passage: Passage<'_>) -> &str {
    let part = passage.parts.iter().rfind(|part| part.role == Role::Reply).or(passage.parts.last());
    part.and_then(|part| part.text().trim_start().lines().next()).unwrap_or_default()
}

fn snippet(line: &str, matches: &[Range<usize>]) -> (String, Vec<Range<usize>>) {
    let first = matches.first().map_or(0, |first| first.start);
    let indent = line.len() - line.trim_start().len();
    let start = first.saturating_sub(LEAD).min(line.len().saturating_sub(SNIPPET));
    let start = line.floor_char_boundary(start).max(indent.min(first));
    let end = line.floor_char_boundary(start + SNIPPET);
    let before = if start > indent { ELLIPSIS } else { "" };
    let after = if end < line.len() { ELLIPSIS } else { "" };
    let moved = |at: usize| at.min(end) - start + before.len();
    let highlights = matches.iter().map(|range| moved(range.start)..moved(range.end));
    let text = [before, &line[start..end], after].concat().replace('\t', " ");
    (text, highlights.filter(|range| !range.is_empty()).take(HIGHLIGHTS).collect())
}
