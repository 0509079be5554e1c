//! How every change to a record reads.

use wtk_commands::Written;
use wtk_model::report::Recovery;
use wtk_model::{Verdict, words};

use crate::printout::{self, PLAIN, Present, Printout};

/// The most changes and findings that are listed; the JSON has them all.
const LISTED: usize = 12;

impl Present for Written {
    fn present(&self, printout: &mut Printout) {
        let (name, file) = (&self.task.name, &self.task.handoff);
        printout.diff(self.diff.as_deref().unwrap_or_default());
        let is_rules = self.verdict == Verdict::Empty;
        let outcome = match (self.revision, self.changed, &self.diff) {
            (Some(number), true, Some(_)) if is_rules => {
                format!("That would be revision {number}.")
            }
            (Some(number), true, Some(_)) => format!("Revision {number} would go in {file}."),
            (Some(1), true, None) if !is_rules => format!("Revision 1 is in {file}."),
            (Some(number), true, None) => format!("Revision {number}."),
            (Some(number), false, _) => format!("Nothing changed; revision {number} stands."),
            (None, ..) => "Nothing changed.".to_owned(),
        };
        printout.span(PLAIN, format_args!("{name}: "));
        if is_rules {
            printout.span(PLAIN, "Its rules hold for any work here.");
        } else {
            verdict(printout, &self.recovery);
        }
        printout.line(PLAIN, format_args!(" {outcome}"));

        let news: Vec<_> =
            self.changes.iter().filter(|it| !self.echoes.contains(it)).cloned().collect();
        printout.row("Recorded", listed(news.into_iter()));
        // A call that only repairs has nothing else to show for itself.
        let mut cleared: Vec<_> = self.cleared.iter().map(|finding| finding.code).collect();
        cleared.dedup();
        if !cleared.is_empty() && self.echoes.is_empty() {
            printout.row("Cleared", [words::list(cleared)]);
        }
        printout.row("Note", &self.notices);
        printout.row("Because", listed(self.findings.iter().map(|it| it.message.clone())));
        printout
            .row(wtk_render::ASK, listed(wtk_render::questions(self.findings.iter()).into_iter()));
        printout.row("Repair", listed(wtk_render::repairs(self.findings.iter()).into_iter()));
    }
}

/// The verdict and what it means, so that no `recover` need follow.
pub(super) fn verdict<'a>(printout: &'a mut Printout, recovery: &Recovery) -> &'a mut Printout {
    let word = recovery.verdict.to_string().to_uppercase();
    printout
        .span(printout::of_verdict(recovery.verdict), word)
        .span(PLAIN, format_args!(". {}", wtk_render::summary(recovery)))
}

pub(super) fn listed(
    entries: impl ExactSizeIterator<Item = String>,
) -> impl Iterator<Item = String> {
    let more = entries.len().checked_sub(LISTED).filter(|more| *more > 0);
    entries.take(LISTED).chain(more.map(|more| format!("and {more} more")))
}
