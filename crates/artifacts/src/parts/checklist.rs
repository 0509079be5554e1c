//! A checklist's checks and slices, written as lines or as a table.

use std::collections::{HashMap, HashSet};
use std::ops::Range;

use wtk_markdown::{Node, NodeKind};
use wtk_model::{Check, CheckId, Contract, Slice, Statement};

use super::proof::{self, Runs};
use super::{citations, handoff, ticks};
use crate::page::{self, Page, is_heading, is_item};
use crate::prose::status::{self, Status};
use crate::prose::words::{self, Names};
use crate::prose::{fields, ids};

const PROOF: Names = &["proof", "proofs", "prova", "provas", "prueba", "pruebas"];

/// A line or row that may be a check.
struct Draft<'a> {
    id: &'a str,
    claim: &'a str,
    /// A table's cell of criteria.
    cites: &'a str,
    proofs: Vec<&'a str>,
    status: Option<Status>,
    /// Whether it stands where a check with no proof is still a check, and not a note on one.
    stands_alone: bool,
}

/// Fills in the checks, slices and problems of `contract`, or says that none can be read.
pub(crate) fn read(page: &Page, contract: &mut Contract) {
    let Lines { mut drafts, runs, .. } = Lines::read(page, |id| ids::key(id).0 == "C");
    if drafts.iter().all(|draft| draft.proofs.is_empty()) {
        let mut others = table(page);
        if others.is_empty() {
            others = Lines::read(page, |_| true).drafts;
            others.retain(|draft| !draft.proofs.is_empty());
        }
        others.append(&mut drafts);
        drafts = others;
    }
    let proven: HashSet<_> = drafts.iter().filter(|d| !d.proofs.is_empty()).map(|d| d.id).collect();
    let mut seen = HashMap::new();
    let mut remarks = Vec::new();
    for draft in &drafts {
        let check = check(page, draft, &runs);
        let problem = |text| Statement { text, source: check.claim.source.clone() };
        if draft.proofs.is_empty() {
            let is_new = !proven.contains(draft.id) && !seen.contains_key(draft.id);
            if !(draft.stands_alone && is_new) || check.claim.text.is_empty() {
                remarks.extend(check.ticked.map(|source| (draft.id, source)));
                continue;
            }
            contract.problems.push(problem(format!("{} has no proof", draft.id)));
        }
        if let Some(first) = seen.get(draft.id) {
            let text = format!("{} is used twice; only the one at line {first} counts", draft.id);
            contract.problems.push(problem(text));
        } else {
            seen.insert(draft.id, check.claim.source.line);
            contract.checks.push(check);
        }
    }
    ticks::apply(page, remarks, &mut contract.checks);
    contract.slices = slices(page, &contract.checks);
    if contract.checks.is_empty() {
        let notes = notes_range(page);
        let text = page.document.nodes().find(|node| !notes.contains(&node.offset));
        contract.unreadable = text.map(|node| page.source(node.text));
    }
}

fn check(page: &Page, draft: &Draft, runs: &Runs) -> Check {
    let (claim, mark) = page.unmarked(draft.claim);
    let mut criteria = citations::in_cell(draft.cites);
    let claim = citations::split_off(claim, &mut criteria);
    let (claim, inner_mark) = page.unmarked(claim);
    let (proofs, marks): (Vec<_>, Vec<_>) =
        draft.proofs.iter().map(|text| proof::read(page, text, runs)).unzip();
    let done =
        marks.into_iter().chain([draft.status, mark, inner_mark]).any(|s| s == Some(Status::Done));
    // Some tables give only the number of the criterion that a row proves.
    let claim = match claim {
        "" if !draft.cites.is_empty() => page.statement_at(draft.id, &criteria.join(", ")),
        _ => page.statement_at(draft.id, claim),
    };
    let ticked = done.then(|| claim.source.clone());
    Check { id: CheckId(draft.id.to_owned()), claim, proofs, criteria, ticked }
}

fn table<'a>(page: &'a Page) -> Vec<Draft<'a>> {
    const CLAIM: Names = &[
        "check",
        "claim",
        "descri*",
        "behavio*",
        "requirement",
        "what*",
        "afirma*",
        "verifica*",
        "criteri*",
        "critéri*",
        "acceptance*",
        "ac",
    ];
    let notes = notes_range(page);
    let rows =
        page::rows(page.document.nodes(), PROOF).filter(|row| !notes.contains(&row.node.offset));
    let drafts = rows.filter_map(|row| {
        // A column of ticks may stand before the ids.
        let mut cells = row.node.cells().map(|cell| page.unmarked(cell)).enumerate().take(2);
        let (column, (id, mark)) = cells.find(|(_, (text, _))| !text.is_empty())?;
        let id = id.trim_matches('`');
        ids::split(id).filter(|(_, rest)| rest.is_empty())?;
        let proof = row.cell(PROOF)?;
        let unnamed = || row.node.cells().nth(column + 1).filter(|cell| *cell != proof);
        let claim = row.cell_after(column + 1, CLAIM).or_else(unnamed).unwrap_or_default();
        let cites = row.cell(&["ac", "acs", "criteri*", "critéri*"]).unwrap_or_default();
        let is_citation = claim == cites && cites.bytes().all(|byte| !byte.is_ascii_lowercase());
        let has_no_claim = is_citation && !citations::in_cell(cites).is_empty();
        let column = row.cell(ticks::STATUS).or((column > 0).then(|| row.first()));
        Some(Draft {
            id,
            claim: if has_no_claim { "" } else { claim },
            cites: if has_no_claim || claim != cites { cites } else { "" },
            proofs: Vec::from_iter(words::of(proof).next().map(|_| proof)),
            status: mark.or_else(|| status::of_value(column?)),
            stands_alone: true,
        })
    });
    drafts.collect()
}

fn slices(page: &Page, checks: &[Check]) -> Vec<Slice> {
    let line = |offset| page.document.line_at(offset);
    let mut by_line: Vec<_> = checks.iter().collect();
    by_line.sort_by_key(|check| check.claim.source.line);
    let up_to = |line| by_line.partition_point(|check| check.claim.source.line <= line);
    let slices = page.document.sections().filter_map(|section| {
        let (id, _) = ids::split(page.unmarked(section.title()).0)?;
        let Range { start, end } = section.range();
        let within = &by_line[up_to(line(start))..up_to(line(end - 1))];
        let checks = within.iter().map(|check| check.id.clone()).collect();
        (ids::key(id).0 == "S").then(|| Slice { id: id.to_owned(), checks })
    });
    slices.collect()
}

fn notes_range(page: &Page) -> Range<usize> {
    handoff::handoff_section(&page.document).map_or(0..0, |section| section.range())
}

/// Reads the lines that define checks, proofs and shared commands, anywhere in a file.
struct Lines<'a> {
    page: &'a Page<'a>,
    is_id: fn(&str) -> bool,
    drafts: Vec<Draft<'a>>,
    runs: Runs<'a>,
    /// Whether a `Proof:` now belongs to the last draft.
    open: bool,
}

/// What a piece of a node starts with.
#[derive(Clone, Copy, PartialEq)]
enum Opener {
    Check,
    Proof,
    Run,
    Text,
}

impl<'a> Lines<'a> {
    fn read(page: &'a Page, is_id: fn(&str) -> bool) -> Self {
        let mut lines = Self { page, is_id, drafts: Vec::new(), runs: Runs::new(), open: false };
        let notes = notes_range(page);
        let checks = page.section(&["checks", "checklist"]).map_or(0..0, |section| section.range());
        for node in page.document.nodes() {
            if matches!(node.kind, NodeKind::Header | NodeKind::Row) {
                continue;
            }
            lines.open &= !matches!(node.kind, NodeKind::Heading(1 | 2));
            let stands_alone = checks.contains(&node.offset)
                || node.kind == NodeKind::Paragraph && !notes.contains(&node.offset);
            for (opener, piece) in lines.pieces(&node) {
                lines.take(opener, piece, &node, stands_alone);
            }
        }
        lines
    }

    fn take(&mut self, opener: Opener, piece: &'a str, node: &Node, stands_alone: bool) {
        let last = self.drafts.last_mut().filter(|_| self.open);
        match (opener, last) {
            (Opener::Proof, Some(draft)) => {
                draft.proofs.extend(split_proof(piece).filter(|p| !p.is_empty()));
            }
            (Opener::Text, Some(draft)) if !is_heading(node) && !mentions_id(piece) => {
                draft.status = draft.status.or_else(|| proof::remark(self.page, piece));
            }
            (Opener::Run, _) => {
                let run = proof::split_run(piece);
                self.runs.extend(
                    run.and_then(|(name, value)| Some((name, proof::command(self.page, value)?))),
                );
            }
            (Opener::Check, _) => {
                let Some((id, claim, mark)) = self.split_check(piece) else { return };
                let ticked = matches!(node.kind, NodeKind::Item { ticked: true, .. })
                    && piece.as_ptr() == node.text.as_ptr();
                let status = ticked.then_some(Status::Done).or(mark);
                self.drafts.push(Draft {
                    id,
                    claim,
                    cites: "",
                    proofs: Vec::new(),
                    status,
                    stands_alone,
                });
                self.open = true;
            }
            (Opener::Proof | Opener::Text, _) => {}
        }
    }

    /// Cuts a node at each label. A formatter may have joined its lines or broken them elsewhere,
    /// so a label also counts in the middle of a line where prose would not have one.
    fn pieces(&self, node: &Node<'a>) -> Vec<(Opener, &'a str)> {
        const HEADER: Names = &["profile", "plan", "build", "risk", "run *"];
        let text = node.text;
        let is_bold = |piece| self.page.document.starts_bold(piece);
        let in_header =
            fields::split(text).is_some_and(|(label, _)| words::is_named(label, HEADER));
        let mut pieces = Vec::new();
        let (mut opener, mut start, mut bold_ids) = (Opener::Text, 0, false);
        for (at, word) in words::spaced(text) {
            let (rest, starts_line) = (&text[at..], words::starts_line(text, at));
            if !starts_line && !word.starts_with(|c: char| c.is_ascii_uppercase()) {
                continue;
            }
            let next = if word == "Proof:" || starts_line && split_proof(rest).is_some() {
                Opener::Proof
            } else if (starts_line && opener != Opener::Check || in_header)
                && !is_item(node)
                && proof::split_run(rest).is_some()
            {
                Opener::Run
            } else if in_header
                && opener == Opener::Run
                && words::is_named(word, HEADER)
                && word.ends_with(':')
            {
                Opener::Text
            } else if (starts_line || opener == Opener::Proof && is_bold(word))
                && let Some((id, ..)) = self.split_check(rest)
                && (is_bold(id) || !bold_ids || opener == Opener::Proof)
            {
                bold_ids = is_bold(id);
                Opener::Check
            } else {
                continue;
            };
            pieces.extend((at > 0).then(|| (opener, &text[start..at])));
            (opener, start) = (next, at);
        }
        pieces.push((opener, &text[start..]));
        pieces
    }

    /// Splits `C1 - claim`, with any marks around the id. `C1-C4 closed` is no check.
    fn split_check(&self, text: &'a str) -> Option<(&'a str, &'a str, Option<Status>)> {
        /// Marks are short, and this runs on every line.
        const REACH: usize = 120;
        let is_bold = |piece: &str| self.page.document.starts_bold(piece);
        let head = &text[..text.floor_char_boundary(REACH)];
        let (head, before) = status::leading(head.trim_start_matches('~'), is_bold);
        let (id, rest) = ids::split(head).filter(|(id, _)| (self.is_id)(id))?;
        let (unmarked, after) = status::leading(rest, is_bold);
        let is_range = rest.starts_with(['-', '–']) && ids::split_range(head)?.1 != rest;
        let claim = match status::after_separator(unmarked) {
            _ if is_range => return None,
            _ if after.is_some() => unmarked,
            Some(claim) => claim,
            None if is_bold(id) && rest.starts_with(['.', ' ', '\n']) && before.is_none() => {
                unmarked.trim_start_matches(['.', '·', ' '])
            }
            None => return None,
        };
        Some((id, &text[claim.as_ptr().addr() - text.as_ptr().addr()..], before.max(after)))
    }
}

fn split_proof(text: &str) -> Option<&str> {
    let (label, rest) = text.split_at(text.bytes().take_while(u8::is_ascii_alphabetic).count());
    rest.strip_prefix(':').filter(|_| words::is(label, PROOF)).map(str::trim)
}

fn mentions_id(text: &str) -> bool {
    words::of(text).any(|word| ids::split(word).is_some())
}
