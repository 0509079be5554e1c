//! Turns hits into a result that fits its budget and says what it left out.

use crate::hit::{Excerpt, Hit};
use crate::response::{Content, Found, Loss, Missing};
use crate::scan::Scanned;
use crate::skipped::Skipped;

/// What a row's keys, time and punctuation take, roughly.
const ROW_OVERHEAD: usize = 150;
const HIGHLIGHT_BYTES: usize = r#"{"start":100,"end":110},"#.len();
const COPY_NOTE: &str = "Some records were read from sivtr's copy and not found in a log. Show \
    them by their place in the set, since their refs may lead nowhere or elsewhere.";
const OWNERLESS_NOTE: &str = "Some sessions began in a folder that is gone, perhaps a removed \
    worktree. Search with `--all-projects` (`all_projects`) to read them too.";

/// What accompanies each ref.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Shape {
    Refs,
    Summaries,
    Contents,
}

pub(crate) fn reply(scanned: Scanned, shape: Shape, budget: usize) -> Found {
    let Scanned { hits, total, missing, skipped, ownerless, .. } = scanned;
    let kept = hits.len();
    let has_copy = hits.iter().any(|hit| hit.member.sivtr_set.is_some());
    let (mut anchors, mut items, mut contents) = (Vec::new(), Vec::new(), Vec::new());
    let (mut spent, mut next) = (0, None);
    for Hit { summary, excerpt, .. } in hits {
        spent += summary.reference.len()
            + match shape {
                Shape::Refs => 0,
                Shape::Summaries => {
                    let marks = summary.highlights.len() * HIGHLIGHT_BYTES;
                    ROW_OVERHEAD
                        + summary.reference.len()
                        + summary.title.len()
                        + summary.snippet.len()
                        + marks
                }
                Shape::Contents => ROW_OVERHEAD + excerpt.as_ref().map_or(0, |e| e.text.len()),
            };
        // The first always fits, since its excerpt was cut to the budget.
        if spent > budget && !anchors.is_empty() {
            next = Some(summary.reference);
            break;
        }
        anchors.push(summary.reference.clone());
        contents.extend(excerpt.map(|Excerpt { text, start, length }| Content {
            reference: summary.reference.clone(),
            state: summary.state,
            next_offset: Some(start + text.len()).filter(|end| *end < length),
            content: text,
        }));
        items.push(summary);
    }
    let count = anchors.len();
    let mut notes = Vec::new();
    if kept < total {
        notes.push(format!(
            "Kept {kept} of {total} records; narrow the source, or search with a higher `limit`."
        ));
    }
    notes.extend(next.map(|next| {
        format!("Only {count} of {kept} records fit in this result; the next is {next}.")
    }));
    notes.extend(contents.iter().filter_map(|Content { reference, next_offset, .. }| {
        next_offset.map(|offset| {
            format!("{reference} was cut; show it with `offset` {offset} to read on.")
        })
    }));
    if has_copy {
        notes.push(COPY_NOTE.to_owned());
    }
    if total == 0 && ownerless > 0 {
        notes.push(OWNERLESS_NOTE.to_owned());
    }
    let skipped = Some(skipped).filter(|skipped| *skipped != Skipped::default());
    notes.extend(missing_note(&missing).into_iter().chain(skipped.map(skipped_note)));
    Found {
        count,
        total,
        anchors,
        items: (shape == Shape::Summaries).then_some(items),
        contents: (shape == Shape::Contents).then_some(contents),
        missing,
        skipped,
        notes,
        ..Found::default()
    }
}

fn missing_note(missing: &[Missing]) -> Option<String> {
    let (Missing { index, reference, reason }, others) = missing.split_first()?;
    let fate = match reason {
        Loss::Gone => "is gone from the logs",
        Loss::Altered => "was altered after it was saved",
    };
    let others = match others.len() {
        0 => String::new(),
        count => format!(", along with {count} more"),
    };
    Some(format!("Record {index} of the set, {reference}, {fate} and is left out{others}."))
}

fn skipped_note(Skipped { lines, files }: Skipped) -> String {
    let counted = [(lines, "cut, invalid or oversized line"), (files, "unreadable file")]
        .into_iter()
        .filter(|(count, _)| *count > 0)
        .map(|(count, noun)| format!("{count} {noun}{}", if count == 1 { "" } else { "s" }));
    format!("Skipped {}.", counted.collect::<Vec<_>>().join(" and "))
}
