//! A checklist's checks and slices, written as lines or as a table.

use std::collections::{HashMap, HashSet};
use std::ops::Range;

use wtk_model::{Check, CheckId, Contract, Slice, Statement};

use super::check_lines::{CheckDraft, Lines, PROOF};
use super::proof::{self, SharedCommands};
use super::{build, citations, handoff, hidden, ticks};
use crate::page::{self, Page};
use crate::prose::ids;
use crate::prose::status::{self, StatusMark};
use crate::prose::words::{self, Names};

/// The most bytes that a checklist may grow by when its shared commands and its ranges of criteria
/// are spelled out for each check.
const MOST_SPELLED_OUT: usize = 128 << 20;

/// Fills in the checks, slices and problems of `contract`, or says that none can be read.
pub(crate) fn read(page: &Page, contract: &mut Contract) {
    let Lines { mut drafts, runs, proofs_at, .. } = Lines::read(page, |id| ids::key(id).0 == "C");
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
    let mut seen = HashMap::<&str, usize>::new();
    let mut remarks = Vec::new();
    let longest_run = runs.values().map(|command| command.len()).max().unwrap_or_default();
    let mut spelled_out = 0_usize;
    for draft in &drafts {
        spelled_out = spelled_out.saturating_add(draft.proofs.len().saturating_mul(longest_run));
        if spelled_out > MOST_SPELLED_OUT {
            let text = format!("The checklist is too large to read from {} on; split it", draft.id);
            contract.problems.push(page.statement_at(draft.id, &text));
            break;
        }
        let check = check(page, draft, &runs);
        spelled_out += size_of_val(check.criteria.as_slice());
        let problem = |text| Statement { text, source: check.claim.source.clone() };
        if let (Some(line), true) = (draft.inputs.first(), check.inputs.is_empty()) {
            let text = format!(
                "The inputs of {} are not only globs in code spans, so every file counts",
                draft.id
            );
            contract.problems.push(page.statement_at(line, &text));
        }
        if draft.proofs.is_empty() {
            let is_new = !proven.contains(draft.id) && !seen.contains_key(draft.id);
            if !(draft.stands_alone && is_new) || check.claim.text.is_empty() {
                if let Some(source) = check.ticked {
                    remarks.push((draft.id, source));
                }
                continue;
            }
            contract.problems.push(problem(format!("{} has no proof", draft.id)));
        }
        if let Some(first) = seen.get(draft.id).and_then(|&at| contract.checks.get_mut(at)) {
            // Passing over the second one's proofs could hide a failure behind a pass.
            let (id, line) = (draft.id, first.claim.source.line);
            let text = format!("{id} is used twice; its proofs count for the one at line {line}");
            contract.problems.push(problem(text));
            first.proofs.extend(check.proofs);
            if first.inputs.is_empty() || check.inputs.is_empty() {
                first.inputs.clear();
            } else {
                first.inputs.extend(check.inputs);
            }
        } else {
            seen.insert(draft.id, contract.checks.len());
            contract.checks.push(check);
        }
    }
    contract.problems.extend(hidden::problems(page, &drafts, &proofs_at));
    ticks::apply(page, remarks, &mut contract.checks);
    contract.build = build::read(page);
    contract.slices = slices(page, &contract.checks);
    if contract.checks.is_empty() {
        let notes = handoff::range(page);
        let text = page.document.nodes().find(|node| !notes.contains(&node.offset));
        contract.unreadable = text.map(|node| page.source(node.text));
    }
}

fn check(page: &Page, draft: &CheckDraft, runs: &SharedCommands) -> Check {
    let (claim, mark) = page.unmarked(draft.claim);
    let mut criteria = citations::in_cell(draft.cites);
    let claim = citations::split_off(claim, &mut criteria);
    let (claim, inner_mark) = page.unmarked(claim);
    let (proofs, marks): (Vec<_>, Vec<_>) =
        draft.proofs.iter().map(|text| proof::read(page, text, runs)).unzip();
    let (globs, marks_below): (Vec<_>, Vec<_>) =
        draft.inputs.iter().map(|text| proof::inputs(page, text)).unzip();
    // Where a line also has prose, no part of it is trusted to be all the inputs.
    let globs: Vec<_> = globs.into_iter().collect::<Option<_>>().unwrap_or_default();
    let inputs = globs.into_iter().flatten().map(|glob| page.statement(glob)).collect();
    let done = marks
        .into_iter()
        .chain(marks_below)
        .chain([draft.status, mark, inner_mark])
        .any(|s| s == Some(StatusMark::Done));
    // Some tables give only the number of the criterion that a row proves.
    let claim = match claim {
        "" if !draft.cites.is_empty() => page.statement_at(draft.id, &criteria.join(", ")),
        _ => page.statement_at(draft.id, claim),
    };
    let ticked = done.then(|| claim.source.clone());
    Check { id: CheckId(draft.id.to_owned()), claim, proofs, inputs, criteria, ticked }
}

fn table<'a>(page: &'a Page) -> Vec<CheckDraft<'a>> {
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
    let notes = handoff::range(page);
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
        let has_no_claim = claim == cites && citations::is_only_numbers(cites);
        let status_cell = match row.cell(ticks::STATUS) {
            None if column > 0 => Some(row.first()),
            named => named,
        };
        Some(CheckDraft {
            id,
            claim: if has_no_claim { "" } else { claim },
            cites: if has_no_claim || claim != cites { cites } else { "" },
            proofs: if words::of(proof).next().is_some() { vec![proof] } else { Vec::new() },
            inputs: Vec::new(),
            status: mark.or_else(|| status::of_value(status_cell?)),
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
        if ids::key(id).0 != "S" {
            return None;
        }
        let Range { start, end } = section.range();
        let within = &by_line[up_to(line(start))..up_to(line(end - 1))];
        let checks = within.iter().map(|check| check.id.clone()).collect();
        Some(Slice { id: id.to_owned(), checks })
    });
    slices.collect()
}
