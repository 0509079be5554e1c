//! The checks that notes and status tables call done. That is a claim, never evidence.

use std::collections::BTreeMap;
use std::mem;

use wtk_markdown::{Node, NodeKind};
use wtk_model::{Check, Source};

use super::handoff;
use crate::page::{self, Page};
use crate::prose::ids::{self, Ids};
use crate::prose::status::{self, StatusMark};
use crate::prose::words::{self, Names};

/// The titles of a column or section that says how far things are.
pub(super) const STATUS: Names =
    &["status", "state", "result", "done", "progress*", "passed", "estado", "resultado"];

/// Sets `ticked` on the checks that `remarks` or the page's notes call done.
pub(super) fn apply(page: &Page, remarks: Vec<(&str, Source)>, checks: &mut [Check]) {
    let mut unticked: BTreeMap<_, _> = checks
        .iter_mut()
        .filter(|check| check.ticked.is_none())
        .map(|Check { id, ticked, .. }| (ids::key(&id.0), ticked))
        .map(|((prefix, number), ticked)| ((prefix.to_owned(), number), ticked))
        .collect();
    let mut tick = |Ids { prefix, numbers }: Ids, source: &dyn Fn() -> Source| {
        let range = (prefix.to_owned(), *numbers.start())..=(prefix.to_owned(), *numbers.end());
        for (_, ticked) in unticked.extract_if(range, |_, _| true) {
            *ticked = Some(source());
        }
    };
    for (id, source) in remarks {
        ids::list(id).for_each(|ids| tick(ids, &|| source.clone()));
    }
    for row in page::rows(page.document.nodes(), STATUS) {
        if row.cell(STATUS).and_then(status::of_value) == Some(StatusMark::Done) {
            ids::list(row.first()).for_each(|ids| tick(ids, &|| page.source(row.first())));
        }
    }
    let notes = handoff::handoff_section(&page.document).into_iter().chain(page.sections(STATUS));
    let ranges = page.document.nodes().filter(|node| {
        ids::split_range(node.text).is_some_and(|(ids, _)| ids.numbers.start() < ids.numbers.end())
    });
    for node in notes.flat_map(|section| section.nodes()).chain(ranges) {
        for ids in called_done(&node) {
            tick(ids, &|| page.source(node.text));
        }
    }
}

/// The ids that a note calls done, as in `C1-C4 closed; C5 open` or `Done: C1, C2`.
fn called_done<'a>(node: &Node<'a>) -> Vec<Ids<'a>> {
    const UNSURE: Names = &[
        "not", "never", "no", "t", "must", "should", "will", "until", "once", "when", "if",
        "after", "before", "need*", "next", "be", "get", "make", "não", "falta*",
    ];
    let mut clause = Clause::default();
    if matches!(node.kind, NodeKind::Item { ticked: true, .. }) {
        clause.heading = Some(StatusMark::Done);
    }
    let mut rest = node.text;
    while let Some(first) = rest.chars().next() {
        let length = rest.find(|c: char| !c.is_alphanumeric()).unwrap_or(rest.len());
        let (word, mut after) = rest.split_at(length.max(first.len_utf8()));
        if let Some((ids, beyond)) = ids::split_range(rest) {
            clause.waiting.push(ids);
            after = beyond;
        } else if first == ';' || first == '.' && !after.starts_with(char::is_alphanumeric) {
            clause.end();
        } else if let Some(status) = status::of_word(word) {
            clause.say(status);
        } else if words::is(word, UNSURE) {
            clause.unsure = true;
        }
        rest = after.trim_start();
    }
    clause.end();
    clause.done
}

/// Pairs the ids of a clause with the status that follows them, or that heads them.
#[derive(Default)]
struct Clause<'a> {
    done: Vec<Ids<'a>>,
    waiting: Vec<Ids<'a>>,
    heading: Option<StatusMark>,
    /// Whether a word such as "not" or "must" has turned what follows into a wish.
    unsure: bool,
    trails: bool,
}

impl Clause<'_> {
    fn say(&mut self, status: StatusMark) {
        let status = if self.unsure { StatusMark::Open } else { status };
        if self.heading.is_some() || self.waiting.is_empty() && !self.trails {
            self.settle(self.heading);
            self.heading = Some(status);
        } else {
            self.settle(Some(status));
            self.trails = true;
        }
    }

    fn end(&mut self) {
        self.settle(if self.unsure { None } else { self.heading });
        *self = Self { done: mem::take(&mut self.done), ..Self::default() };
    }

    fn settle(&mut self, status: Option<StatusMark>) {
        let waiting = mem::take(&mut self.waiting);
        if status == Some(StatusMark::Done) {
            self.done.extend(waiting);
        }
    }
}
