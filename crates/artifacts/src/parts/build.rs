//! The `Build:` line of a checklist, whose commands are part of its gate.

use wtk_markdown::NodeKind;
use wtk_model::{Check, CheckId, Proof};

use super::handoff;
use crate::page::Page;
use crate::prose::{fields, words};

/// A check for each code span of the first `Build:` line, unless that says `none`.
pub(super) fn read(page: &Page) -> Vec<Check> {
    let notes = handoff::range(page);
    // At the top of the file, the header may also be a list or a quote.
    let first_part = page.document.sections().find(|section| section.level() > 1);
    let header = 0..first_part.map_or(0, |section| section.range().start);
    let mut own = page.document.nodes().filter(|node| match node.kind {
        NodeKind::Paragraph if node.depth == 0 && !node.quoted => !notes.contains(&node.offset),
        NodeKind::Paragraph | NodeKind::Item { .. } => header.contains(&node.offset),
        _ => false,
    });
    let Some(value) = own.find_map(|node| value_in(node.text)) else { return Vec::new() };
    let (commands, prose) = words::spans_and_words(value);
    if !value.starts_with('`')
        && prose.first().is_some_and(|first| words::is(first, &["none", "n", "no"]))
    {
        return Vec::new();
    }
    let check = |(number, command): (usize, &str)| Check {
        id: CheckId(format!("Build {number}")),
        claim: page.statement(command),
        proofs: vec![Proof::Command(command.to_owned())],
        inputs: Vec::new(),
        criteria: Vec::new(),
        ticked: None,
    };
    (1..).zip(commands.into_iter().filter(|it| !words::is_only_none(it))).map(check).collect()
}

/// What follows the label in `paragraph`, up to the next one. A formatter may have joined the lines
/// of a header, so there a label counts in the middle of a line too.
fn value_in(paragraph: &str) -> Option<&str> {
    const HEADER: words::Names = &["profile", "plan", "build", "risk", "run *"];
    let is_header =
        fields::split(paragraph).is_some_and(|(label, _)| words::is_named(label, HEADER));
    let mut words = words::spaced(paragraph);
    let (at, label) = words.find(|&(at, word)| {
        word.eq_ignore_ascii_case("build:") && (is_header || words::starts_line(paragraph, at))
    })?;
    let is_next_label = |&(at, word): &(usize, &str)| {
        let rest = &paragraph[at..];
        let is_label = fields::split(rest).is_some_and(|(label, _)| words::is_named(label, HEADER));
        is_label || (words::starts_line(paragraph, at) && word.starts_with(char::is_uppercase))
    };
    let end = words.find(is_next_label).map_or(paragraph.len(), |(at, _)| at);
    Some(paragraph[at + label.len()..end].trim())
}
