//! The results that a workflow's own proof runner and verifier wrote down.

use std::collections::HashMap;

use wtk_model::{Check, CheckId, Outcome, Proof, Report, ReportedResult};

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
            Proof::Command(_) | Proof::Prose(_) => None,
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
    Report { commit, verified: false, results: results.collect() }
}

/// Reads `verification.md` or a `*.verified.md`.
pub(crate) fn verification(page: &Page) -> Report {
    const VERDICT: Names = &["verdict", "veredito", "veredicto"];
    /// No author means a longer range.
    const LONGEST_RANGE: usize = 200;
    /// A report whose ranges name more checks than this says nothing.
    const MOST_NAMED: usize = 1_000_000;
    // Other tables, such as that of injected faults, hold failures that were meant to happen.
    let nodes: Vec<_> = match page.section(&["checks"]) {
        Some(section) => section.nodes().collect(),
        None => page.document.nodes().collect(),
    };
    let mut worst: Vec<(String, Option<Outcome>, &str)> = Vec::new();
    let mut places = HashMap::new();
    let mut named = 0;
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
                    return Report { commit: None, verified: false, results: Vec::new() };
                }
                name(format!("{}{number:0width$}", ids.prefix));
            }
        }
    }

    let fields = fields::of(page, page.document.nodes());
    let stated = fields.iter().filter(|field| field.is(VERDICT)).map(|field| field.inline);
    let headed = page.sections(VERDICT).filter(|section| !section.title().contains(':'));
    let headed = headed.filter_map(|section| Some(section.nodes().next()?.text));
    let mut verdicts = stated.chain(headed).peekable();
    let verified = verdicts.peek().is_some()
        && verdicts.all(|verdict| {
            words::of(verdict).next() == Some("PASS") && !words::of(verdict).any(|w| w == "FAIL")
        })
        && worst.iter().all(|(_, outcome, _)| *outcome == Some(Outcome::Pass));
    let results = worst.into_iter().filter_map(|(id, outcome, cell)| {
        Some(ReportedResult { check: CheckId(id), outcome: outcome?, source: page.source(cell) })
    });
    Report { commit: commit(&fields), verified, results: results.collect() }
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
