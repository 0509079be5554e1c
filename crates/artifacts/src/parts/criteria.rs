//! Acceptance criteria.

use std::collections::HashSet;

use wtk_markdown::{Node, NodeKind};
use wtk_model::{Criterion, Statement};

use super::citations;
use crate::page::{Page, PageEntry, is_item};
use crate::prose::words::{self, Names};
use crate::prose::{ids, status};

const CRITERIA: Names =
    &["criteria", "acceptance*", "success criteria", "critérios*", "criterios*", "requirements"];

/// The criteria of `pages`, each with an id of its own.
pub(crate) fn read<'a>(pages: impl Iterator<Item = &'a Page<'a>>) -> Vec<Criterion> {
    let mut list = List::default();
    for entry in pages.flat_map(entries) {
        list.take(&entry.node, entry.statement);
    }
    list.criteria
}

/// What stands in a section of criteria, or in a list under such a label.
fn entries<'a>(page: &'a Page) -> Vec<PageEntry<'a>> {
    let mut sections = page.sections(CRITERIA).map(|section| section.body()).peekable();
    let mut labelled = false;
    let nodes = page.document.nodes().filter(|node| {
        while sections.next_if(|section| section.end <= node.offset).is_some() {}
        if node.depth == 0 {
            labelled = node.kind == NodeKind::Paragraph && words::is_named(node.text, CRITERIA);
        }
        labelled || sections.peek().is_some_and(|section| section.contains(&node.offset))
    });
    page.entries(nodes)
}

/// Gives ids to `statements`, which have none of their own.
pub(crate) fn number(statements: Vec<Statement>) -> Vec<Criterion> {
    let numbered = statements.into_iter().zip(1_usize..);
    numbered.map(|(statement, n)| Criterion { id: citations::numbered(n), statement }).collect()
}

#[derive(Default)]
struct List {
    criteria: Vec<Criterion>,
    taken: HashSet<String>,
    highest: u64,
    /// The id of the last outer criterion, and how many details it has had.
    outer: Option<(String, usize)>,
}

impl List {
    fn take(&mut self, node: &Node, mut statement: Statement) {
        let own = split_id(&statement.text).map(|(id, text)| (id, text.to_owned()));
        let is_detail = node.depth > 1 || node.depth == 1 && !is_item(node);
        let id = match (own, &mut self.outer) {
            (Some((id, text)), _) => {
                statement.text = text;
                Some(id)
            }
            (None, Some((outer, details))) if is_detail => {
                *details += 1;
                return self
                    .criteria
                    .push(Criterion { id: format!("{outer}.{details}"), statement });
            }
            // Prose between the lists introduces them.
            (None, _) if node.kind == NodeKind::Paragraph => return,
            (None, _) => match node.kind {
                NodeKind::Item { number: Some(number), .. } => Some(citations::numbered(number)),
                _ => None,
            },
        };
        // Each story of a specification counts from 1 again.
        let id = id.filter(|id| !self.taken.contains(id));
        let id = id.unwrap_or_else(|| citations::numbered(self.highest + 1));
        let number = citations::split_numbered(&id).map_or(0, |(number, _)| number.into());
        self.highest = self.highest.max(number);
        self.taken.insert(id.clone());
        self.outer = Some((id.clone(), 0));
        self.criteria.push(Criterion { id, statement });
    }
}

/// Splits `AC 1: text`, `EXP-01 - text`, or a row that starts with such an id.
fn split_id(text: &str) -> Option<(String, &str)> {
    let numbered = citations::split_numbered(text);
    let numbered =
        numbered.or_else(|| ids::number(text).filter(|(_, rest)| rest.starts_with(" |")));
    let (id, rest) = match numbered {
        Some((number, rest)) => (citations::numbered(number), rest),
        None => ids::split_hyphenated(text)
            .or(ids::split(text))
            .map(|(id, rest)| (id.to_owned(), rest))?,
    };
    let text =
        status::after_separator(rest).or(rest.strip_prefix(" | ")).or(rest.strip_prefix(". "))?;
    Some((id, status::leading(text, |_| false).0))
}
