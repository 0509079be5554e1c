//! The parts of a long-lived file that are kept only as history.

use std::ops::Range;

use wtk_markdown::Document;

use super::words::{self, Names};

/// Words that open the heading of such a part.
const EARLIER: Names = &[
    "previous",
    "previously",
    "prior",
    "earlier",
    "past",
    "archived",
    "superseded",
    "anterior*",
    "arquivad*",
    "archivad*",
];
/// Words that say so in a remark, or at the heading's end.
const SET_ASIDE: Names = &["archived", "superseded", "anterior*", "arquivad*", "archivad*"];
/// Whole headings.
const ARCHIVE: Names = &["archive", "archives", "history", "histórico", "historial"];
/// Headings at which the present resumes.
const PRESENT: Names =
    &["current*", "active*", "now", "handoff*", "session handoff*", "atual*", "actual*"];

/// The archived bytes of `document`, in order. If it `has_title`, its level 1 heading is not a part.
///
/// A heading with nothing under it is a divider: the sections of its level that follow belong to it.
pub(crate) fn ranges(document: &Document, has_title: bool) -> Vec<Range<usize>> {
    let mut ranges: Vec<Range<usize>> = Vec::new();
    let mut divider = None;
    for section in document.sections().filter(|it| !(has_title && it.level() == 1)) {
        let range = section.range();
        if ranges.last().is_some_and(|last| range.start < last.end) {
            continue;
        }
        let is_archived = is_archived(section.title());
        divider = divider.filter(|level| {
            *level == section.level() && !words::is_named(section.title(), PRESENT)
        });
        if is_archived && section.nodes().next().is_none() {
            divider = Some(section.level());
        }
        if is_archived || divider.is_some() {
            ranges.push(range);
        }
    }
    ranges
}

fn is_archived(title: &str) -> bool {
    let (name, remark) = title.split_at(title.find(['(', '[']).unwrap_or(title.len()));
    let name = name.split(['—', '–', ':']).next().unwrap_or_default();
    let is_first =
        |text: &str, names| words::of(text).next().is_some_and(|it| words::is(it, names));
    is_first(name, EARLIER)
        || is_first(remark, SET_ASIDE)
        || [name, title]
            .iter()
            .any(|text| words::of(text).last().is_some_and(|it| words::is(it, SET_ASIDE)))
        || words::is_named(title, ARCHIVE)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_section_is_archived_by_its_own_heading_or_by_a_divider() {
        for (text, expected) in [
            ("## Previous work\na\n## Next\nb\n", "## Previous work\na\n"),
            (
                "## Parser (archived)\n### Goal\na\n## Goal\nb\n",
                "## Parser (archived)\n### Goal\na\n",
            ),
            ("## Previous\n## Goal\na\n## Handoff\nb\n", "## Previous\n## Goal\na\n"),
            ("## Sessão anterior\na\n", "## Sessão anterior\na\n"),
            ("## Now\n### History\n### Goal\n## Next\n", "### History\n### Goal\n"),
            ("## Archive old invoices\na\n", ""),
            ("## Current — archived items\na\n", ""),
        ] {
            let archived = ranges(&Document::parse(text), false);
            assert_eq!(
                archived.into_iter().map(|it| &text[it]).collect::<String>(),
                expected,
                "{text}"
            );
        }
    }
}
