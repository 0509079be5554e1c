//! How records read.

use std::io::{self, Write as _};

use wtk_commands::Result;
use wtk_commands::search::{Content, Found, LogRecordSummary, Outcome, TurnState};
use wtk_model::words;
use wtk_render::printable;

use crate::context::Context;
use crate::page::{BAD, BOLD, DIM, PLAIN, Page, Present, WARNING};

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
    fn present(&self, page: &mut Page) {
        match (summaries(self), &self.contents) {
            (Some(summaries), _) => rows(summaries, page),
            (None, Some(contents)) => texts(contents, page),
            (None, None) => return self.anchors.iter().for_each(|it| page.line(PLAIN, it)),
        }
        if self.total == 0 {
            page.line(PLAIN, "No record matches.");
        }
        if let Some(name) = &self.saved_as {
            page.line(PLAIN, format!("Saved {} as @{name}.", words::count(self.count, "record")));
        }
        for note in &self.notes {
            page.line(WARNING, note);
        }
    }
}

fn rows(summaries: &[LogRecordSummary], page: &mut Page) {
    let width = summaries.len().to_string().len();
    let indent = " ".repeat(width + 2);
    for (summary, number) in summaries.iter().zip(1..) {
        page.span(DIM, format_args!("{number:width$}  ")).span(BOLD, &summary.reference);
        if let Some(time) = summary.time {
            page.span(DIM, format_args!("  {}", words::minute(time)));
        }
        if summary.status == Some(Outcome::Failure) {
            page.span(BAD, "  a tool failed");
        }
        end_heading(summary.state, page);
        page.span(PLAIN, &indent);
        if summary.snippet.trim() != summary.title {
            page.line(PLAIN, &summary.title);
            page.span(DIM, format_args!("{indent}> "));
        }
        marked(summary, page);
    }
}

fn marked(LogRecordSummary { snippet, highlights, .. }: &LogRecordSummary, page: &mut Page) {
    let mut shown = 0;
    for range in highlights {
        page.span(PLAIN, &snippet[shown..range.start]);
        page.span(WARNING.bold().underline(), &snippet[range.clone()]);
        shown = range.end;
    }
    page.line(PLAIN, &snippet[shown..]);
}

fn texts(contents: &[Content], page: &mut Page) {
    for (index, Content { reference, content, state, .. }) in contents.iter().enumerate() {
        if index > 0 {
            page.line(PLAIN, "");
        }
        page.span(BOLD, format_args!("── {reference}"));
        end_heading(*state, page);
        content.lines().for_each(|line| page.line(PLAIN, line));
    }
}

fn end_heading(state: Option<TurnState>, page: &mut Page) {
    match state {
        None => page.line(PLAIN, ""),
        Some(TurnState::Interrupted) => page.line(WARNING, "  interrupted"),
        Some(TurnState::RolledBack) => page.line(WARNING, "  rolled back"),
    }
}
