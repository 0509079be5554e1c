//! Checks and proofs that Markdown hides, as it does in indented code, raw HTML and comments.
//!
//! A workflow's own validator reads those lines. Passing over one in silence would let a task end
//! with a check that nobody proved.

use std::collections::HashSet;

use wtk_model::{Source, Statement};

use super::check_lines::{CheckDraft, PROOF};
use crate::page::Page;
use crate::prose::{ids, status, words};

/// What may stand before an id or a label: indentation, a bullet, a heading's or emphasis' marks.
const LEAD: &str = " \t-+*_#.)[]x0123456789";

/// A problem for each check that was not read whole. `proofs_at` hold the proofs that were.
pub(super) fn problems(
    page: &Page,
    drafts: &[CheckDraft],
    proofs_at: &HashSet<usize>,
) -> Vec<Statement> {
    let known: HashSet<_> = drafts.iter().map(|draft| draft.id).collect();
    let mut problems = Vec::new();
    let mut report = |line, what: String| {
        let text =
            format!("{what} is not read; unindent it, or take it out of any HTML or comment");
        problems.push(Statement { text, source: Source { path: page.path.to_owned(), line } });
    };
    let mut owner = None;
    for (number, line) in page.document.written_lines() {
        let text = line.trim_start_matches(|c| LEAD.contains(c));
        if let Some(id) = check_id(text) {
            owner = Some(id);
            // With no proof under it, only the usual spelling tells a check from a note on one.
            let bold_id = line.trim_start().strip_prefix("**").and_then(|it| it.strip_prefix(id));
            let is_usual = ids::key(id).0 == "C" && bold_id.is_some_and(|it| it.starts_with("**"));
            if is_usual && !known.contains(id) {
                report(number, id.to_owned());
                owner = None;
            }
        } else if line.starts_with("# ") || line.starts_with("## ") {
            owner = None;
        } else if is_proof(text)
            && !proofs_at.contains(&number)
            && let Some(id) = owner.take()
        {
            report(number, format!("A proof of {id}"));
        }
    }
    problems
}

fn check_id(text: &str) -> Option<&str> {
    let (id, rest) = ids::split(text)?;
    status::after_separator(rest.trim_start_matches('*')).map(|_| id)
}

fn is_proof(text: &str) -> bool {
    let label = text.split_once(':').map(|(label, _)| label.trim_end_matches(['*', '_']));
    label.is_some_and(|label| words::is(label, PROOF))
}
