//! How an item or an ending is spelled as a line, and read back.

use wtk_model::{
    Answer, Detail, Ending, Grant, Item, ItemId, ItemKind, Said, Shape, Witness, words,
};

use super::line::Line;

const BY_HAND: &str = "typed by hand";
const ENDED: &str = "Ended ";

pub(super) fn item_line(item: &Item) -> Line {
    let id = item.id();
    let line = |state: &str| Line::new(format!("{} {id}{state}", id.kind.label()), &item.text);
    let answered = |state: &str, said: &Said| {
        line(state).with("Source", &said.source).with("Witness", words::list(&said.witness))
    };
    let unguarded = match &item.detail {
        Detail::Plain(_) => line(""),
        Detail::Approval(Answer::Pending) => line(", pending"),
        Detail::Approval(Answer::Granted(Grant { said, covers, is_once })) => {
            answered(if *is_once { ", granted once" } else { ", granted" }, said)
                .with("Covers", words::list(covers.iter().map(|cover| &cover.path)))
        }
        Detail::Approval(Answer::Spent(said)) => answered(", spent", said),
        Detail::Approval(Answer::Denied(said)) => answered(", denied", said),
        Detail::Approval(Answer::Withdrawn { because }) => {
            line(", withdrawn").with("Because", because)
        }
        Detail::Blocker { until } => line("").with("Until", until),
        Detail::Runtime { seen } => line("").with("Last seen", words::list(seen)),
        Detail::Ref { kind } => line(&format!(", {kind}")),
        Detail::Check { proof, inputs } => {
            line("").with("Proof", proof).with("Inputs", words::list(inputs))
        }
    };
    item.guards.iter().fold(unguarded, |line, guard| line.with("Guard", guard))
}

/// The item that `line` spells. One typed with no id gets the number 0.
pub(super) fn parse_item(line: &Line) -> Option<Item> {
    let (name, state) = line.label.split_once(',').unwrap_or((&line.label, ""));
    let (label, id) = name.split_once(' ').unwrap_or((name, ""));
    let kind = ItemKind::labelled(label)?;
    let number = match id {
        "" => 0,
        id => id.parse::<ItemId>().ok().filter(|id| id.kind == kind)?.number,
    };
    let state = state.trim().to_lowercase();
    let field = |name| line.field(name).unwrap_or(BY_HAND).to_owned();
    let said = || Said {
        source: field("Source"),
        witness: line.field("Witness").and_then(Witness::parse),
    };
    let detail = match kind.shape() {
        Shape::Plain => Detail::Plain(kind),
        Shape::Approval => Detail::Approval(match state.as_str() {
            "granted" | "granted once" | "approved" => Answer::Granted(Grant {
                said: said(),
                covers: Vec::new(),
                is_once: state.ends_with("once"),
            }),
            "spent" => Answer::Spent(said()),
            "denied" => Answer::Denied(said()),
            "withdrawn" => Answer::Withdrawn { because: field("Because") },
            _ => Answer::Pending,
        }),
        Shape::Blocker => {
            Detail::Blocker { until: line.field("Until").unwrap_or("it is dropped").into() }
        }
        Shape::Runtime => {
            Detail::Runtime { seen: line.field("Last seen").and_then(|at| at.parse().ok()) }
        }
        Shape::Ref => Detail::Ref { kind: Some(state).filter(|kind| is_word(kind))? },
        Shape::Check => {
            let globs = line.field("Inputs").into_iter().flat_map(|list| list.split(", "));
            let inputs = globs.map(|glob| glob.trim_matches('`').to_owned()).collect();
            Detail::Check { proof: line.field("Proof")?.into(), inputs }
        }
    };
    if line.value.is_empty() {
        return None;
    }
    let guards = line.each_field("Guard").filter(|_| kind.takes_guards());
    let guards = guards.map(|guard| guard.trim_matches('`').to_owned()).collect();
    Some(Item { number, text: line.value.clone(), detail, guards })
}

/// Its label is also its key among the sealed lines.
pub(super) fn ending_line(Ending { id, text, because }: &Ending) -> Line {
    Line::new(format!("{ENDED}{id}"), text).with("Because", because)
}

pub(super) fn parse_ending(line: &Line) -> Option<Ending> {
    Some(Ending {
        id: line.label.strip_prefix(ENDED)?.parse().ok()?,
        text: line.value.clone(),
        because: line.field("Because").unwrap_or(BY_HAND).to_owned(),
    })
}

/// Whether the sealed line with this key is an ending.
pub(super) fn is_ending(key: &str) -> bool {
    key.starts_with(ENDED)
}

pub(super) fn is_word(text: &str) -> bool {
    !text.is_empty() && text.bytes().all(|byte| byte.is_ascii_lowercase())
}
