//! What the project's own record means for its other tasks.

use wtk_model::{Answer, Detail, Item, ItemKind, Record, Source, Statement, words};

use crate::Block;

/// The items that hold in the project's `record`, as references.
///
/// Recovery passes over a project that points to a feature, so nobody would be shown them otherwise.
pub fn binding_on_others(record: &Record, block: &Block) -> Vec<Statement> {
    if record.books.done.is_some() && !record.outline().is_waiting {
        return Vec::new();
    }
    let refer = |item: &Item| {
        let state = match item.detail {
            Detail::Plain(ItemKind::Constraint | ItemKind::Limit) | Detail::Blocker { .. } => "",
            Detail::Approval(Answer::Pending) => ", pending",
            Detail::Approval(Answer::Denied { .. }) => ", denied",
            _ => return None,
        };
        let (id, text) = (item.id(), words::clip(&wtk_secrets::mask(&item.text), 200));
        let text = format!("The project's {} {id}{state}: {text}", id.kind.label().to_lowercase());
        let line = (block.line + block.lines.get(&id).unwrap_or(&0)).max(1);
        Some(Statement { text, source: Source { path: block.path.clone(), line } })
    };
    record.items.iter().filter_map(refer).collect()
}
