//! How every change to a record reads.

use wtk_commands::Written;
use wtk_model::words;

use crate::printout::{self, PLAIN, Present, Printout};

/// The most changes and findings that are listed; the JSON has them all.
const LISTED: usize = 12;

impl Present for Written {
    fn present(&self, printout: &mut Printout) {
        let (name, file) = (&self.task.name, &self.task.handoff);
        printout.diff(self.diff.as_deref().unwrap_or_default());
        let outcome = match (self.revision, self.changed, &self.diff) {
            (Some(number), true, Some(_)) => format!("revision {number} would go in {file}"),
            (Some(number), true, None) => format!("revision {number} is in {file}"),
            (Some(number), false, _) => format!("nothing changed; revision {number} stands"),
            (None, ..) => "nothing changed".to_owned(),
        };
        printout.line(PLAIN, format_args!("{name}: {outcome}."));
        printout.row("Task", wtk_render::why_chosen(&self.task));
        printout.row("Recorded", listed(self.changes.iter().cloned()));
        let mut cleared: Vec<_> = self.cleared.iter().map(|finding| finding.code).collect();
        cleared.dedup();
        if !cleared.is_empty() {
            printout.row("Cleared", [words::list(cleared)]);
        }
        printout.row("Note", &self.notices);

        let verdict = self.verdict.to_string().to_uppercase();
        printout.label("Verdict").span(printout::of_verdict(self.verdict), verdict);
        printout.line(PLAIN, format_args!(". {}", wtk_render::summary(&self.recovery)));
        printout.row("Because", listed(self.findings.iter().map(|it| it.message.clone())));
        printout
            .row(wtk_render::ASK, listed(wtk_render::questions(self.findings.iter()).into_iter()));
        printout.row("Repair", listed(wtk_render::repairs(self.findings.iter()).into_iter()));
    }
}

pub(super) fn listed(
    entries: impl ExactSizeIterator<Item = String>,
) -> impl Iterator<Item = String> {
    let more = entries.len().checked_sub(LISTED).filter(|more| *more > 0);
    entries.take(LISTED).chain(more.map(|more| format!("and {more} more")))
}
