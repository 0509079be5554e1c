//! How far a feature with no checklist has come: the lines at the top of its plan, and its task list.

use wtk_markdown::{Node, NodeKind};
use wtk_model::Statement;

use super::handoff;
use crate::page::Page;
use crate::prose::status::{self, StatusMark};
use crate::prose::{fields, ids, words};

/// What the `Settled mid-build` lines say that the user has decided.
pub(crate) fn settled(page: &Page) -> Vec<Statement> {
    let fields = fields::of(page, page.intro());
    let settled = fields.iter().filter(|field| field.is(&["settled mid build"]));
    let said = settled.filter_map(|field| field.statement(page));
    said.filter(|it| {
        !words::is_only_none(&it.text) && !words::is(&it.text, &["pending", "pending."])
    })
    .collect()
}

/// The `Fix pass` line, if it is done. That is the last step of its workflow.
pub(crate) fn closed(page: &Page) -> Option<Statement> {
    let fields = fields::of(page, page.intro());
    let field = fields.iter().rfind(|field| field.is(&["fix pass"]))?;
    let value = field.statement(page)?;
    let is_done = words::is(words::of(&value.text).next()?, &["done", "feito", "hecho"]);
    let is_partial = words::is(&value.text, &["done for *"])
        && words::has(&value.text, &["open", "still", "pending", "only"]);
    (is_done && !is_partial)
        .then(|| Statement { text: "Its fix pass is done".into(), source: value.source })
}

/// The first task that has an open box and is not marked as done; or else the first open box.
pub(crate) fn open_step(page: &Page) -> Option<Statement> {
    let notes = handoff::range(page);
    let is_open = |node: &Node| {
        matches!(node.kind, NodeKind::Item { has_box: true, ticked: false, .. })
            && !notes.contains(&node.offset)
    };
    let is_task = |title| {
        ids::split(title).or(ids::split_hyphenated(title)).is_some()
            || words::is(title, &["task *"])
    };
    let tasks = page.document.sections().map(|section| (section, page.unmarked(section.title())));
    let tasks = tasks.filter(|(section, (title, _))| section.level() > 1 && is_task(title));
    let mut tasks =
        tasks.filter(|(_, (title, _))| title.contains(|c: char| c.is_ascii_digit())).peekable();
    if tasks.peek().is_none() {
        return page.statements(page.document.nodes().filter(is_open).take(1)).pop();
    }
    let (_, (title, _)) = tasks.find(|(section, (_, mark))| {
        let says_done = || {
            let fields = fields::of(page, section.nodes());
            fields::find(&fields, &["status"]).and_then(|it| status::of_value(it.inline))
                == Some(StatusMark::Done)
        };
        *mark != Some(StatusMark::Done)
            && section.nodes().any(|node| is_open(&node))
            && !says_done()
    })?;
    Some(page.statement(title))
}
