//! The results that a workflow's own proof runner and verifier wrote down.

use std::collections::{HashMap, HashSet};

use wtk_model::{Check, CheckId, Outcome, Proof, Report, ReportedResult, Ruling};

use super::verdict;
use crate::page::{self, Page, TableRow};
use crate::prose::fields::{self, Field};
use crate::prose::words::{self, Names};
use crate::prose::{ids, status};

const RESULT: Names = &["result", "resultado", "verdict", "status", "holds"];

/// Reads `proofs.md`, which has a row for each proof and for each shared command that failed.
pub(crate) fn proofs(page: &Page, checks: &[Check]) -> Report {
    let mut rows: HashMap<&str, Vec<TableRow>> = HashMap::new();
    for row in page::rows(page.document.nodes(), RESULT) {
        if let Some((subject, _)) = row.first().split_once(':') {
            rows.entry(subject).or_default().push(row);
        }
    }
    let worst = |rows: &[TableRow]| {
        let outcomes = rows.iter().map(|row| (outcome(row), page.source(row.first())));
        outcomes.min_by_key(|(outcome, source)| {
            (*outcome != Some(Outcome::Fail), *outcome, source.line)
        })
    };
    let worst: HashMap<_, _> =
        rows.iter().filter_map(|(id, rows)| Some((*id, (rows.len(), worst(rows)?)))).collect();
    let results = checks.iter().filter_map(|check| {
        let (count, own) = worst.get(check.id.0.as_str())?;
        let mut runs = check.proofs.iter().filter_map(|proof| match proof {
            Proof::Shared { name, .. } => worst.get(format!("Run {name}").as_str()),
            Proof::Command(_) | Proof::List { .. } | Proof::Prose(_) => None,
        });
        let failed_run = runs.find(|(_, (outcome, _))| *outcome != Some(Outcome::Pass));
        let (outcome, source) = match failed_run {
            Some((_, run)) if own.0 != Some(Outcome::Fail) => run,
            _ => own,
        };
        let outcome = outcome.filter(|&o| o != Outcome::Pass || *count >= check.proofs.len())?;
        Some(ReportedResult { check: check.id.clone(), outcome, source: source.clone() })
    });
    let commit = commit(&fields::of(page, page.document.nodes()));
    Report { path: page.path.to_owned(), commit, verdict: None, results: results.collect() }
}

/// Reads `verification.md`, `validation.md` or a `*.verified.md`, which report on `checks`.
pub(crate) fn verification(page: &Page, checks: &[Check]) -> Report {
    /// No author means a longer range.
    const LONGEST_RANGE: usize = 200;
    /// A report whose ranges name more checks than this says nothing.
    const MOST_NAMED: usize = 1_000_000;
    // Other tables, such as that of injected faults, hold failures that were meant to happen.
    let section = page.section(&["checks"]);
    let nodes: Vec<_> = match section {
        Some(section) => section.nodes().collect(),
        None => page.document.nodes().filter(|node| page.is_current(node.offset)).collect(),
    };
    let mut worst: Vec<(String, Option<Outcome>, &str)> = Vec::new();
    let mut places = HashMap::new();
    let (path, mut named) = (page.path.to_owned(), 0);
    for row in page::rows(nodes.into_iter(), RESULT) {
        let outcome = outcome(&row);
        let mut name = |id: String| {
            let place = *places.entry(id.clone()).or_insert(worst.len());
            match worst.get_mut(place) {
                Some(known) if outcome < known.1 => *known = (id, outcome, row.first()),
                Some(_) => {}
                None => worst.push((id, outcome, row.first())),
            }
        };
        let cell = page.unmarked(row.first()).0;
        let width = ids::padded_width(cell);
        for ids in ids::list(cell) {
            for number in ids.numbers.take(LONGEST_RANGE) {
                named += 1;
                if named > MOST_NAMED {
                    return Report { path, commit: None, verdict: None, results: Vec::new() };
                }
                name(format!("{}{number:0width$}", ids.prefix));
            }
        }
    }

    let fields = fields::of(page, page.document.nodes());
    if section.is_none() {
        // Any table may have ids: those of criteria, of tasks or of mutants.
        let ids: HashSet<&str> = checks.iter().map(|check| check.id.0.as_str()).collect();
        worst.retain(|(id, ..)| ids.contains(id.as_str()));
    }
    let all_pass = worst.iter().all(|(_, outcome, _)| *outcome == Some(Outcome::Pass));
    let verdict = verdict::read(page, &fields).filter(|it| all_pass || *it != Ruling::Pass);
    let results = worst.into_iter().filter_map(|(id, outcome, cell)| {
        Some(ReportedResult { check: CheckId(id), outcome: outcome?, source: page.source(cell) })
    });
    Report { path, commit: commit(&fields), verdict, results: results.collect() }
}

/// What a row says, if it says something clear.
fn outcome(row: &TableRow) -> Option<Outcome> {
    let result = cell_outcome(row.cell(RESULT)?);
    match row.cell(&["holds"]).map(cell_outcome) {
        Some(holds) if result == Some(Outcome::Pass) => holds,
        _ => result,
    }
}

fn cell_outcome(cell: &str) -> Option<Outcome> {
    const PASS: Names = &["pass", "passed", "ok", "yes", "y", "verified", "passou", "sim"];
    const FAIL: Names = &["fail", "failed", "no", "n", "falhou", "não"];
    const DOUBT: Names = &["partial*", "parcial*", "skip*", "not", "except", "but", "unproven"];
    let first = words::of(cell).next().unwrap_or_default();
    let is_sign = |status| first.is_empty() && status::of_word(cell) == Some(status);
    if words::is(cell, &["no test*"]) {
        Some(Outcome::NoTest)
    } else if words::is(cell, &["n/a*"]) {
        None
    } else if words::is(first, FAIL) || cell.starts_with(['❌', '✗', '✘']) {
        Some(Outcome::Fail)
    } else {
        let passed = words::is(first, PASS)
            || words::is(cell, &["exit 0", "all exit 0", "all pass", "all passed"])
            || is_sign(status::StatusMark::Done);
        let doubted = words::has(cell, DOUBT) || words::of(cell).any(|word| word == "FAIL");
        (passed && !doubted).then_some(Outcome::Pass)
    }
}

/// The commit that a report was made at: the end of its diff range, or its `HEAD`.
fn commit(fields: &[Field]) -> Option<String> {
    let hex = |text: &str| {
        let is_id = |word: &&str| word.len() >= 7 && word.bytes().all(|b| b.is_ascii_hexdigit());
        words::of(text).find(is_id).map(str::to_owned)
    };
    let range = fields::find(fields, &["diff range", "range"]);
    let end = range.and_then(|range| range.inline.split_once("..")).and_then(|(_, end)| {
        // In `base..HEAD (4f2a91c)` the id names HEAD. Further on, it may be any commit.
        let near: Vec<_> = words::of(end).take(2).collect();
        hex(near.first()?).or_else(|| hex(near.get(1).filter(|_| near[0] == "HEAD")?))
    });
    end.or_else(|| hex(fields::find(fields, &["head", "commit"])?.inline))
}
