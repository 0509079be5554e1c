//! How records read.

use std::io::{self, Write as _};

use wtk_commands::Result;
use wtk_commands::search::{Content, Found, LogRecordSummary, Outcome, TurnState};
use wtk_model::words;
use wtk_render::printable;

use crate::context::Context;
use crate::printout::{BAD, BOLD, DIM, PLAIN, Present, Printout, WARNING};

pub(super) fn print(found: &Found, context: &Context) -> Result<()> {
    context.output.print(found)?;
    // Bare refs are for the next program in a pipe, which must get nothing else.
    if summaries(found).is_none() && found.contents.is_none() {
        for note in &found.notes {
            let _ = writeln!(io::stderr(), "{}", printable(note));
        }
    }
    Ok(())
}

fn summaries(found: &Found) -> Option<&[LogRecordSummary]> {
    found.items.as_deref().or(found.workset.as_ref().map(|set| set.records.as_slice()))
}

impl Present for Found {
    fn present(&self, printout: &mut Printout) {
        match (summaries(self), &self.contents) {
            (Some(summaries), _) => rows(summaries, printout),
            (None, Some(contents)) => texts(contents, printout),
            (None, None) => return self.anchors.iter().for_each(|it| printout.line(PLAIN, it)),
        }
        if self.total == 0 {
            printout.line(PLAIN, "No record matches.");
        }
        if let Some(name) = &self.saved_as {
            printout
                .line(PLAIN, format!("Saved {} as @{name}.", words::count(self.count, "record")));
        }
        for note in &self.notes {
            printout.line(WARNING, note);
        }
    }
}

fn rows(summaries: &[LogRecordSummary], printout: &mut Printout) {
    let width = summaries.len().to_string().len();
    let indent = " ".repeat(width + 2);
    for (summary, number) in summaries.iter().zip(1..) {
        printout.span(DIM, format_args!("{number:width$}  ")).span(BOLD, &summary.reference);
        if let Some(time) = summary.time {
            printout.span(DIM, format_args!("  {}", words::minute(time)));
        }
        if summary.status == Some(Outcome::Failure) {
            printout.span(BAD, "  a tool failed");
        }
        end_heading(summary.state, printout);
        printout.span(PLAIN, &indent);
        if summary.snippet.trim() != summary.title {
            printout.line(PLAIN, &summary.title);
            printout.span(DIM, format_args!("{indent}> "));
        }
        marked(summary, printout);
    }
}

fn marked(
    LogRecordSummary { snippet, highlights, .. }: &LogRecordSummary,
    printout: &mut Printout,
) {
    let mut shown = 0;
    for range in highlights {
        printout.span(PLAIN, &snippet[shown..range.start]);
        printout.span(WARNING.bold().underline(), &snippet[range.clone()]);
        shown = range.end;
    }
    printout.line(PLAIN, &snippet[shown..]);
}

fn texts(contents: &[Content], printout: &mut Printout) {
    for (index, Content { reference, content, state, .. }) in contents.iter().enumerate() {
        if index > 0 {
            printout.line(PLAIN, "");
        }
        printout.span(BOLD, format_args!("── {reference}"));
        end_heading(*state, printout);
        content.lines().for_each(|line| printout.line(PLAIN, line));
    }
}

fn end_heading(state: Option<TurnState>, printout: &mut Printout) {
    match state {
        None => printout.line(PLAIN, ""),
        Some(TurnState::Interrupted) => printout.line(WARNING, "  interrupted"),
        Some(TurnState::RolledBack) => printout.line(WARNING, "  rolled back"),
    }
}
