//! Fits labelled rows into a budget. Detail goes first, and nothing goes in silence.

use wtk_model::words;

use crate::printable;

/// The columns that a row's label takes.
pub const LABEL_WIDTH: usize = 13;

/// Less than this of an entry says nothing, so it is left out whole.
const SHORTEST_PIECE: usize = 40;

/// How a row stands when the budget is short.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Rank {
    /// It is never cut while anything else is shown.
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
}

impl Row {
    pub(super) fn new(
        label: &'static str,
        rank: Rank,
        entries: impl IntoIterator<Item = String>,
    ) -> Self {
        let entries = entries.into_iter().map(|entry| one_line(&entry)).collect();
        Self { label, rank, entries }
    }

    /// Writes about `allowance` bytes of the row, and says whether that was all of it.
    fn write(&self, out: &mut String, mut allowance: usize) -> bool {
        for (index, entry) in self.entries.iter().enumerate() {
            let room = allowance.saturating_sub(LABEL_WIDTH + 1);
            let whole = entry.len() <= room;
            if whole || room >= SHORTEST_PIECE {
                let label = if index == 0 { self.label } else { "" };
                let text =
                    if whole { entry } else { &entry[..entry.floor_char_boundary(room - 3)] };
                out.extend([
                    format!("{label:LABEL_WIDTH$}").as_str(),
                    text,
                    if whole { "\n" } else { "…\n" },
                ]);
            }
            if !whole {
                return false;
            }
            allowance = room - entry.len();
        }
        true
    }
}

fn one_line(text: &str) -> String {
    printable(text).replace('\n', "\\n")
}

pub(super) struct Page {
    /// The task and its verdict.
    pub(super) verdict: String,
    /// What that means.
    pub(super) summary: String,
    pub(super) rows: Vec<Row>,
    /// The command that shows everything.
    pub(super) in_full: String,
}

impl Page {
    pub(super) fn fit(&self, budget: Option<usize>) -> String {
        let whole = self.with_share(usize::MAX);
        let Some(budget) = budget.filter(|budget| whole.len() > *budget) else { return whole };
        let mut best = self.with_share(0);
        if best.len() > budget {
            return self.overflowing(budget);
        }
        // The largest share that fits: short rows stay whole, and long ones are cut alike.
        let (mut fits, mut too_large) = (0, budget);
        while too_large - fits > 1 {
            let share = fits.midpoint(too_large);
            match self.with_share(share) {
                page if page.len() <= budget => (fits, best) = (share, page),
                _ => too_large = share,
            }
        }
        best
    }

    fn with_share(&self, share: usize) -> String {
        let mut out = one_line(&format!("{} {}", self.verdict, self.summary)) + "\n";
        let mut cut = Vec::new();
        for row in &self.rows {
            let allowance = match row.rank {
                Rank::Binding => usize::MAX,
                Rank::Weighty => share.saturating_mul(3),
                Rank::Detail => share,
            };
            if !row.write(&mut out, allowance) {
                cut.push(row.label);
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
        let mut out = warn(&self.verdict, &self.in_full);
        if out.len() > budget {
            let verdict = self.verdict.rsplit(' ').next().unwrap_or_default();
            out = warn(verdict, "wtk-handoff recover --full");
        }
        for row in self.rows.iter().filter(|row| row.rank == Rank::Binding) {
            let room = budget.saturating_sub(out.len());
            if !row.write(&mut out, room) {
                break;
            }
        }
        out
    }
}
