//! A verifier's verdict on a whole task.

use wtk_markdown::{Node, NodeKind};
use wtk_model::Ruling;

use crate::page::Page;
use crate::prose::fields::{self, Field};
use crate::prose::ids;
use crate::prose::words::{self, Names};

const VERDICT: Names = &["verdict", "overall verdict", "veredito", "veredicto"];
const FINAL: Names = &["final verdict", "veredito final", "veredicto final"];
/// A label that reports also use for things that are no verdict.
const OVERALL: Names = &["overall", "geral"];
/// Labels that give the verdict only at the top of a report which states none.
const AT_THE_TOP: Names = &["status", "result", "resultado"];
const ROUND: Names = &["round", "iteration", "rodada", "iteração", "ronda", "iteración"];

/// What one statement of a verdict says.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Said {
    Pass,
    Fail,
    /// Something between the two, or both as in a template.
    Neither,
}

/// The verdict of the report's last round. Every statement of it must say PASS, and one FAIL is enough.
pub(super) fn read(page: &Page, fields: &[Field]) -> Option<Ruling> {
    let labelled =
        |names| fields.iter().filter(move |it| it.is(names)).map(|it| (it.label, it.inline));
    let mut statements: Vec<(&str, &str)> = labelled(FINAL).collect();
    if statements.is_empty() {
        let headed = page.sections(VERDICT).filter(|section| !section.title().contains(':'));
        let headed =
            headed.filter_map(|section| Some((section.title(), section.nodes().next()?.text)));
        // A field under such a heading counts by itself.
        statements.extend(headed.filter(|(_, text)| {
            !words::is_named(text, VERDICT) && !words::is_named(text, OVERALL)
        }));
        statements.extend(labelled(VERDICT));
        statements.extend(page.document.nodes().filter_map(|node| in_a_row(&node)));
        statements.extend(labelled(OVERALL).filter(|(_, value)| said(value).is_some()));
    }
    if statements.is_empty() {
        let top = fields::of(page, page.intro());
        statements
            .extend(top.iter().filter(|it| it.is(AT_THE_TOP)).map(|it| (it.label, it.inline)));
    }
    // A superseded report that is kept below the present one has sections of its own. Only a FAIL
    // counts from there, since it may as well be a later one.
    let is_above_archive =
        |label: &str| page.document.offset_of(label).is_some_and(|at| page.is_above_archive(at));
    if statements.iter().any(|(label, _)| is_above_archive(label)) {
        statements
            .retain(|(label, value)| is_above_archive(label) || said(value) == Some(Said::Fail));
    }
    let rounds: Vec<Option<u32>> =
        statements.iter().map(|(label, _)| round_at(page, label)).collect();
    let last = rounds.iter().max().copied().flatten();
    let current =
        statements.into_iter().zip(rounds).filter(|(_, round)| round.is_none() || *round == last);
    let current: Vec<_> = current.map(|((label, value), _)| (label, said(value))).collect();

    if let Some((label, _)) = current.iter().find(|(_, said)| *said == Some(Said::Fail)) {
        return Some(Ruling::Fail(page.source(label)));
    }
    let is_pass = !current.is_empty() && current.iter().all(|(_, said)| *said == Some(Said::Pass));
    is_pass.then_some(Ruling::Pass)
}

/// The label and the value of a row such as `| Verdict | FAIL |`.
fn in_a_row<'a>(node: &Node<'a>) -> Option<(&'a str, &'a str)> {
    let mut cells = node.cells();
    let (label, value) = (cells.next()?, cells.next()?);
    let is_verdict =
        node.kind == NodeKind::Row && words::is(label, VERDICT) && cells.next().is_none();
    (is_verdict && said(value).is_some()).then_some((label, value))
}

/// The round that `label` names, or else the nearest heading above it that names one.
fn round_at(page: &Page, label: &str) -> Option<u32> {
    let named = |text: &str| {
        let mut words = words::of(text).skip_while(|word| !words::is(word, ROUND));
        Some(ids::number(words.nth(1)?)?.0)
    };
    let offset = page.document.offset_of(label)?;
    let around = page.document.sections().take_while(|section| section.range().start <= offset);
    let around = around.filter(|section| section.range().contains(&offset));
    named(label).or_else(|| around.filter_map(|section| named(section.title())).last())
}

/// What `value` says, if it is a verdict at all. Remarks in parentheses do not count.
fn said(value: &str) -> Option<Said> {
    let is_pass = |word: &&str| ["PASS", "PASSED", "APROVADO", "APROBADO"].contains(word);
    let is_fail = |word: &&str| ["FAIL", "FAILED", "REPROVADO"].contains(word);
    let line = value.lines().next()?.trim_matches('`');
    // In `~~PASS~~ FAIL` and `PASS → FAIL`, the last one stands.
    let last =
        ["~~", "→", "->"].iter().find_map(|mark| line.rsplit_once(mark)).map(|(_, last)| last);
    let last =
        last.filter(|last| words::of(last).next().is_some_and(|it| is_pass(&it) || is_fail(&it)));
    let value = last.unwrap_or(line).trim();
    let (_, words) = words::spans_and_words(value);
    let is_not_ready = |pair: &[&str]| {
        words::is(pair[0], &["not"]) && words::is(pair[1], &["ready", "pass", "passed"])
    };
    let first = words.first()?;

    if is_pass(first) || words::is(first, &["ready", "pronto", "listo"]) || value.starts_with('✅')
    {
        let has_doubt =
            words.iter().any(is_fail) || words.windows(2).any(is_not_ready) || is_limited(&words);
        return Some(if has_doubt { Said::Neither } else { Said::Pass });
    }
    if is_fail(first) || words.get(..2).is_some_and(is_not_ready) || value.starts_with('❌') {
        return Some(if is_fail(first) && words.get(1).is_some_and(is_pass) {
            Said::Neither
        } else {
            Said::Fail
        });
    }
    (value.starts_with('⚠') || words::is(first, &["issues", "partial*", "parcial*"]))
        .then_some(Said::Neither)
}

/// Whether the words of a yes go on to take a part of it back.
fn is_limited(words: &[&str]) -> bool {
    let is_a_step_before = words::is(words[0], &["ready"])
        && words.iter().take(4).any(|it| words::is(it, &["review", "start", "verif*", "valid*"]));
    let is_for_a_part = words.get(1) == Some(&"for") && words.contains(&"only");
    let counts_blockers = |pair: &[&str]| {
        pair[0].parse::<u32>().is_ok_and(|count| count > 0) && words::is(pair[1], &["blocker*"])
    };
    let has_blockers = words.windows(2).any(counts_blockers) && words.contains(&"open");
    is_a_step_before || is_for_a_part || has_blockers
}

#[cfg(test)]
mod tests {
    use super::Said::{Fail, Neither, Pass};

    #[test]
    fn a_verdict_passes_only_when_nothing_takes_it_back() {
        for (value, expected) in [
            ("PASS, no blockers", Pass),
            ("PASS — 10 → 12 tests", Pass),
            ("Ready to merge", Pass),
            ("FAIL → PASS", Pass),
            ("Ready for review", Neither),
            ("PASS for T1 only; T2 not started", Neither),
            ("PASS with 2 blockers open", Neither),
            ("PASS | FAIL", Neither),
            ("~~PASS~~ FAIL", Fail),
            ("PASS -> FAIL", Fail),
            ("NOT PASS", Fail),
        ] {
            assert_eq!(super::said(value), Some(expected), "{value}");
        }
    }
}
