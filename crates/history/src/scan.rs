//! What a scan is asked for, and what it finds.

mod run;

use std::collections::HashSet;
use std::ops::Range;

use crate::criteria::Criteria;
use crate::history::History;
use crate::hit::{Hit, Order};
use crate::logs::Session;
use crate::request::Sort;
use crate::response::{Loss, Missing};
use crate::sets::Pick;
use crate::skipped::Skipped;
use crate::source::Turns;

/// One log to read, by its index in the catalog, and what is wanted of it.
pub(crate) struct Target<'a> {
    pub log: usize,
    pub want: Want<'a>,
}

pub(crate) enum Want<'a> {
    /// Turns of whichever session the log holds, if it is in scope.
    Any { turns: &'a Turns, all_projects: bool },
    /// Turns of a session that was asked for by its id.
    Named { turns: &'a Turns, session: &'a Session },
    /// Saved records.
    Members { members: &'a [Pick], session: &'a Session },
}

/// What to match and how much to keep.
pub(crate) struct Scan<'a> {
    pub history: &'a History<'a>,
    pub criteria: Criteria,
    pub order: Order,
    pub keep: usize,
    /// Whether each part is judged and returned by itself.
    pub in_parts: bool,
    /// The bytes of each hit's content to keep.
    pub excerpt: Option<Range<usize>>,
    /// The ids of sessions to leave out.
    pub excluded: Vec<String>,
}

#[derive(Default)]
pub(crate) struct Scanned {
    pub hits: Vec<Hit>,
    /// Passages that the source named, and those of them that matched.
    pub named: usize,
    pub total: usize,
    /// The indexes of the set's members that are as they were saved, and of those that are not.
    pub intact: HashSet<usize>,
    pub altered: HashSet<usize>,
    pub missing: Vec<Missing>,
    pub skipped: Skipped,
    /// Sessions that were left out because nothing tells whose their removed folder was.
    pub ownerless: usize,
}

impl Scanned {
    /// Lists the members that the scan did not find as they were saved.
    pub(crate) fn account_for(&mut self, members: &[Pick]) {
        let lost = members.iter().filter(|pick| !self.intact.contains(&pick.index));
        let missing = lost.map(|Pick { index, member, .. }| Missing {
            index: *index,
            reference: member.reference.to_string(),
            reason: if self.altered.contains(index) { Loss::Altered } else { Loss::Gone },
        });
        self.missing = missing.collect();
    }
}

impl<'a> Scan<'a> {
    /// A scan that keeps everything.
    pub(crate) fn new(history: &'a History<'a>) -> Self {
        Self {
            history,
            criteria: Criteria::default(),
            order: Order::By(Sort::Newest),
            keep: usize::MAX,
            in_parts: false,
            excerpt: None,
            excluded: Vec::new(),
        }
    }
}
