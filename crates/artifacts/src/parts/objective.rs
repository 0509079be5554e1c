//! What a piece of work is for.

use wtk_markdown::{Node, NodeKind};
use wtk_model::Statement;

use crate::page::{Page, is_item};
use crate::prose::fields::{self, Field};
use crate::prose::ids;
use crate::prose::words::{self, Names};

const OBJECTIVE: Names = &[
    "problem",
    "intent",
    "problem statement",
    "the problem",
    "objective",
    "goal",
    "purpose",
    "problema",
    "objetivo",
    "intenção",
    "intención",
    "propósito",
    "current goal",
    "project goal",
    "summary",
    "overview",
    "resumo",
    "resumen",
    "visão geral",
    "why",
    "motivation",
    "objectives",
    "goals",
    "objetivos",
];

/// The objective that `page` states as such, in a section or in a field at its top.
pub(crate) fn stated(page: &Page) -> Option<Statement> {
    let mut sections: Vec<_> = page.sections(OBJECTIVE).filter(|s| s.level() <= 2).collect();
    sections.sort_by_key(|section| words::rank(section.title(), OBJECTIVE));
    let in_section = sections.iter().find_map(|section| opening(page, section.nodes()));
    in_section.or_else(|| in_fields(page, &fields::of(page, page.intro())))
}

/// The objective that one of `fields` states.
pub(crate) fn in_fields(page: &Page, fields: &[Field]) -> Option<Statement> {
    in_field(page, fields::find(fields, OBJECTIVE)?)
}

/// What `field` says, without any status mark.
pub(crate) fn in_field(page: &Page, field: &Field) -> Option<Statement> {
    said(page, field.inline).or_else(|| opening(page, field.below.iter().copied()))
}

/// The paragraph under the title, unless it is a header or tells how to run the checks.
pub(crate) fn introduced(page: &Page) -> Option<Statement> {
    const HEADER: Names = &[
        "profile",
        "plan",
        "build",
        "risk",
        "run *",
        "source*",
        "status",
        "date",
        "approved",
        "settled mid build",
        "review",
        "fix pass",
        "spec",
        "design",
        "branch",
        "handoff",
        "author",
        "owner",
        "created",
        "updated",
        "last updated",
    ];
    const METHOD: Names = &["proof", "proofs", "prova", "provas", "verifier", "checklist"];
    let above_checks = page.intro().take_while(|node| {
        node.kind != NodeKind::Header
            && !node.text.contains("Proof:")
            && ids::split(node.text).is_none()
    });
    above_checks
        .filter(|node| node.kind == NodeKind::Paragraph && node.depth == 0 && !node.quoted)
        .filter(|node| {
            !fields::split(node.text).is_some_and(|(label, _)| words::is_named(label, HEADER))
        })
        .filter(|node| !words::has(node.text, METHOD))
        .filter(|node| !words::code_spans(node.text).any(sets_variable))
        .filter_map(|node| said(page, node.text))
        .find(|statement| words::of(&statement.text).nth(3).is_some())
}

/// The first paragraph or item that says something.
pub(crate) fn opening<'a>(page: &Page, nodes: impl Iterator<Item = Node<'a>>) -> Option<Statement> {
    let prose = nodes.filter(|node| node.kind == NodeKind::Paragraph || is_item(node));
    prose.filter(|node| page.is_current(node.offset)).find_map(|node| said(page, node.text))
}

fn said(page: &Page, text: &str) -> Option<Statement> {
    let (text, _) = page.unmarked(without_tally(text));
    if words::is_placeholder(text) || words::is_only_none(text) {
        return None;
    }
    Some(page.statement(text))
}

/// Cuts off a tally such as `6 checks in 3 slices · 0 open`, which changes with every new check.
fn without_tally(text: &str) -> &str {
    const COUNTED: Names = &["check*", "criteri*", "critéri*"];
    let tally = words::spaced(text).find(|&(at, count)| {
        let is_count =
            count.bytes().all(|byte| byte.is_ascii_digit()) || matches!(count, "N" | "<N>" | "<n>");
        let mut after = text[at..].split_whitespace().skip(1);
        is_count
            && after.next().is_some_and(|word| words::is(word, COUNTED))
            && after.take(3).any(|word| word == "·" || words::is(word, &["slice*", "fatia*"]))
    });
    tally.map_or(text, |(at, _)| &text[..at])
}

fn sets_variable(code: &str) -> bool {
    code.split_once('=').is_some_and(|(name, _)| name.ends_with(|c: char| c.is_ascii_uppercase()))
}
