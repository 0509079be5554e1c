//! What the project's own record means for its other tasks.

use wtk_model::report::{Binding, BindingKind};
use wtk_model::{Answer, Detail, Item, ItemKind, Record, Source, words};

use crate::{Block, BlockState};

/// Where a rule is said to stand that no file has.
const PRIVATE: &str = "private";

/// Whether the project's `record` says nothing of any work. Rules are recorded with no baseline.
pub fn has_only_rules(record: &Record, block: &Block) -> bool {
    record.books.baseline.is_none() && !matches!(block.state, BlockState::Damaged(_))
}

/// The items that hold in the project's `record`, as references.
///
/// Recovery passes over a project that points to a feature, so nobody would be shown them otherwise.
pub fn binding_on_others(record: &Record, block: &Block) -> Vec<Binding> {
    let is_over = record.books.done.is_some() && !record.outline().is_waiting;
    let refer = |item: &Item| {
        let state = match item.detail {
            _ if is_over && item.guards.is_empty() => return None,
            Detail::Plain(ItemKind::Constraint | ItemKind::Limit) | Detail::Blocker { .. } => "",
            Detail::Approval(Answer::Pending) => ", pending",
            Detail::Approval(Answer::Denied(_)) => ", denied",
            Detail::Approval(Answer::Spent(_)) => ", spent",
            // Whoever relies on the guard should know that it is open, and on whose word.
            Detail::Approval(Answer::Granted(ref grant)) if !item.guards.is_empty() => {
                match grant.said.witness {
                    Some(_) => ", granted",
                    None => ", granted with no witness",
                }
            }
            _ => return None,
        };
        let (id, text) = (item.id(), words::clip(&wtk_secrets::mask(&item.text), 200));
        let title = format!("The project's {} {id}{state}: {text}", id.kind.label().to_lowercase());
        let line = (block.line + block.lines.get(&id).unwrap_or(&0)).max(1);
        let source = match block.state {
            BlockState::Absent => PRIVATE.to_owned(),
            _ => Source { path: block.path.clone(), line }.to_string(),
        };
        Some(Binding { title, source, kind: BindingKind::ProjectItem, guards: item.guards.clone() })
    };
    record.items.iter().filter_map(refer).collect()
}
