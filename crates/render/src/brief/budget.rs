//! Fits labelled rows into a budget. Detail goes first, and nothing goes in silence.

use std::ops::Range;

use wtk_model::words;

use super::ids::ranges;
use crate::printable;

/// The columns that a row's label takes.
pub const LABEL_WIDTH: usize = 13;

/// Less than this of an entry says nothing, so it is left out whole.
const SHORTEST_PIECE: usize = 40;

/// The most characters that name what one row of detail has left out.
const NAME_CHARS: usize = 60;

/// How a row stands when the budget is short.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Rank {
    /// It binds, and gets three shares when not all that binds fits.
    Foremost,
    /// It is never cut while a lower rank is shown.
    Binding,
    /// It gets three shares of what is left.
    Weighty,
    /// It gets one.
    Detail,
}

pub(super) struct Row {
    label: &'static str,
    rank: Rank,
    entries: Vec<String>,
    /// The id of each entry, where it has one.
    ids: Vec<Option<String>>,
    /// Whether its last entries are the ones to keep.
    keeps_newest: bool,
}

impl Row {
    pub(super) fn new(
        label: &'static str,
        rank: Rank,
        entries: impl IntoIterator<Item = String>,
    ) -> Self {
        let entries = entries.into_iter().map(|entry| one_line(&entry)).collect();
        Self { label, rank, entries, ids: Vec::new(), keeps_newest: false }
    }

    /// A row of entries that bind, each with the id that names it if it is cut.
    pub(super) fn binding(
        label: &'static str,
        entries: impl Iterator<Item = (Option<String>, String)>,
    ) -> Self {
        let (ids, entries): (_, Vec<_>) = entries.unzip();
        Self { ids, ..Self::new(label, Rank::Binding, entries) }
    }

    /// A row that grows at its end, where the entries matter most.
    pub(super) fn growing(
        label: &'static str,
        entries: impl Iterator<Item = (Option<String>, String)>,
    ) -> Self {
        Self { rank: Rank::Weighty, keeps_newest: true, ..Self::binding(label, entries) }
    }

    /// Writes at most `allowance` bytes of the row, and gives the entries that are not whole.
    fn write(&self, out: &mut String, mut allowance: usize) -> Range<usize> {
        let first = if self.keeps_newest { self.first_that_fits(allowance) } else { 0 };
        for (index, entry) in self.entries.iter().enumerate().skip(first) {
            let room = allowance.saturating_sub(LABEL_WIDTH + 1);
            let whole = entry.len() <= room;
            if whole || room >= SHORTEST_PIECE {
                let label = if index == first { self.label } else { "" };
                let text =
                    if whole { entry } else { &entry[..entry.floor_char_boundary(room - 3)] };
                out.extend([
                    format!("{label:LABEL_WIDTH$}").as_str(),
                    text,
                    if whole { "\n" } else { "…\n" },
                ]);
            }
            if !whole {
                return if self.keeps_newest { 0 } else { index }..self.entries.len();
            }
            allowance = room - entry.len();
        }
        0..first
    }

    /// The first entry from which all the rest fit; the last, if not even that does.
    fn first_that_fits(&self, allowance: usize) -> usize {
        let mut size = 0_usize;
        let fits = |entry: &&String| {
            size = size.saturating_add(LABEL_WIDTH + entry.len() + 1);
            size <= allowance
        };
        self.entries.len().saturating_sub(self.entries.iter().rev().take_while(fits).count().max(1))
    }

    /// Names the entries in `cut`: `K4-K60, K63`.
    fn name(&self, cut: Range<usize>) -> String {
        let all = self.ids.get(cut).unwrap_or_default();
        let ids: Vec<&str> = all.iter().flatten().map(String::as_str).collect();
        match ranges(&ids) {
            none if none.is_empty() => self.label.to_owned(),
            named if ids.len() < all.len() => format!("{named}, {}", self.label),
            named => named,
        }
    }
}

/// The page with the largest share that fits: short rows stay whole, and long ones are cut alike.
fn fullest(budget: usize, with_share: impl Fn(usize) -> String) -> String {
    let (mut fits, mut too_large) = (0, budget);
    while too_large - fits > 1 {
        let share = fits.midpoint(too_large);
        if with_share(share).len() <= budget { fits = share } else { too_large = share }
    }
    with_share(fits)
}

fn one_line(text: &str) -> String {
    printable(text).replace('\n', "\\n")
}

pub(super) struct Brief {
    /// The task and its verdict.
    pub(super) verdict: String,
    /// What is failing, with a space before it.
    pub(super) failing: String,
    /// What the verdict means.
    pub(super) summary: String,
    pub(super) rows: Vec<Row>,
    /// The command that shows everything.
    pub(super) in_full: String,
}

impl Brief {
    pub(super) fn fit(&self, budget: Option<usize>) -> String {
        let whole = self.with_share(usize::MAX);
        let Some(budget) = budget.filter(|budget| whole.len() > *budget) else { return whole };
        if self.with_share(0).len() > budget {
            return self.overflowing(budget);
        }
        fullest(budget, |share| self.with_share(share))
    }

    /// The fewest bytes in which all that binds is shown.
    pub(super) fn least(&self) -> usize {
        self.with_share(0).len()
    }

    fn with_share(&self, share: usize) -> String {
        let mut out =
            one_line(&format!("{} {}{}", self.verdict, self.summary, self.failing)) + "\n";
        let mut cut = Vec::new();
        for row in &self.rows {
            let allowance = match row.rank {
                Rank::Foremost | Rank::Binding => usize::MAX,
                Rank::Weighty => share.saturating_mul(3),
                Rank::Detail => share,
            };
            let left_out = row.write(&mut out, allowance);
            if !left_out.is_empty() {
                cut.push(words::clip(&row.name(left_out), NAME_CHARS));
            }
        }
        if !cut.is_empty() {
            let notice = format!("All or part of: {}. See `{}`.", words::list(cut), self.in_full);
            Row::new("Left out", Rank::Binding, [notice]).write(&mut out, usize::MAX);
        }
        out
    }

    /// The page when even what binds does not fit.
    fn overflowing(&self, budget: usize) -> String {
        let warn = |verdict: &str, command: &str| {
            one_line(&format!(
                "{verdict} INCOMPLETE: not all that binds fits here. First read `{command}`."
            )) + "\n"
        };
        let mut warning = warn(&(self.verdict.clone() + &self.failing), &self.in_full);
        if warning.len() > budget {
            let verdict = self.verdict.rsplit(' ').next().unwrap_or_default();
            warning = warn(verdict, "wtk-handoff recover --full");
        }
        let room = budget.saturating_sub(warning.len());
        warning + &fullest(room, |share| self.what_binds(share, room / 2))
    }

    /// A `share` of each binding row, and the ids of the rest in at most `for_ids` bytes.
    fn what_binds(&self, share: usize, for_ids: usize) -> String {
        let (mut out, mut cut) = (String::new(), Vec::new());
        for row in &self.rows {
            let allowance = match row.rank {
                Rank::Foremost => share * 3,
                Rank::Binding => share,
                Rank::Weighty | Rank::Detail => continue,
            };
            let left_out = row.write(&mut out, allowance);
            if !left_out.is_empty() {
                cut.push(row.name(left_out));
            }
        }
        if let Some(each) = for_ids.checked_div(cut.len()) {
            // One kind with scattered ids must leave room to name the others.
            let most = (each * 3 / 4).max(LABEL_WIDTH);
            let ids = cut.iter().map(|ids| words::clip(ids, most));
            let notice = format!("All or part of: {}.", words::joined(ids, "; "));
            Row::new("Left out", Rank::Binding, [notice]).write(&mut out, for_ids);
        }
        out
    }
}
