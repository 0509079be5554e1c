//! What the project's own record means for its other tasks.

use wtk_model::{Answer, Binding, Detail, Item, ItemKind, Reading, Source, Statement, words};

/// The items that hold in the project's record, whose block is at `block`, as references.
///
/// Recovery passes over a project that points to a feature, so nobody would be shown them otherwise.
pub fn binding_on_others(project: &Reading, block: &Source) -> Vec<Binding> {
    let refer = |item: &Item| {
        let state = match item.detail {
            Detail::Plain(ItemKind::Constraint | ItemKind::Limit) | Detail::Blocker { .. } => "",
            Detail::Approval(Answer::Pending) => ", pending",
            Detail::Approval(Answer::Denied { .. }) => ", denied",
            _ => return None,
        };
        let (id, text) = (item.id(), words::clip(&wtk_secrets::mask(&item.text), 200));
        let text = format!("The project's {} {id}{state}: {text}", id.kind.label().to_lowercase());
        let line = block.line + project.lines.get(&id).unwrap_or(&0);
        let title = Statement { text, source: Source { line, ..block.clone() } };
        Some(Binding { title, entries: Vec::new() })
    };
    let live = project.record.items.iter().filter(|_| project.record.facts.done.is_none());
    live.filter_map(refer).collect()
}
