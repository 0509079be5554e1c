//! From a block back to its record.
//!
//! A hand edit may reword the next action or add to what binds. It cannot loosen: a binding line
//! that no longer has its sealed digest is taken from an earlier copy of the block.

use std::cell::LazyCell;
use std::collections::{BTreeMap, BTreeSet, HashMap};

use wtk_model::report::RECEIPT;
use wtk_model::{
    Answer, CheckId, CheckStatus, Detail, Digest, HandEdits, Item, ItemId, ItemKind, Reading,
    Record, Revision, Selection, Shape,
};

use super::encode::{CHECKS, NEXT, SHOWN_FACTS, as_of, item_line, suffix};
use super::line::{Line, lines_of};
use super::seal::Sealed;

const BY_HAND: &str = "typed by hand";
/// A higher one could use up the ids of its kind, and the next item would then replace it.
const HIGHEST_TYPED_NUMBER: u32 = 999_999_999;

/// Why a block gives no record.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Unreadable {
    /// A later release wrote it, in this format version.
    Newer(u64),
    /// It is damaged; this says how, as a noun phrase.
    Broken(&'static str),
}

/// The revision that `block` holds.
pub fn revision_of(block: &str) -> Result<Revision, Unreadable> {
    Sealed::open(block).map(|(_, revision)| revision)
}

/// Reads `block`. `earlier` gives older copies of it, and is asked only if a binding line is gone.
pub fn decode(block: &str, earlier: impl FnOnce() -> Vec<String>) -> Result<Reading, Unreadable> {
    let (sealed, revision) = Sealed::open(block)?;
    let originals = LazyCell::new(|| {
        let lines = earlier().into_iter().flat_map(|block| lines_of(&block));
        lines.map(|(_, line)| (line.digest(), line)).collect::<HashMap<_, _>>()
    });
    let Decoder { record, edits, lines, .. } =
        read(block, sealed, &|digest| originals.get(&digest).cloned());
    Ok(Reading { record, revision, edits, lines })
}

/// What the lines of a broken block say, as if each had been typed by hand: no grant, no result.
pub fn salvage(block: &str) -> Record {
    read(block, Sealed::default(), &|_| None).record
}

struct Decoder<'a> {
    sealed: Sealed,
    original: &'a dyn Fn(Digest) -> Option<Line>,
    record: Record,
    edits: HandEdits,
    lines: BTreeMap<ItemId, usize>,
}

fn read<'a>(
    block: &str,
    mut sealed: Sealed,
    original: &'a dyn Fn(Digest) -> Option<Line>,
) -> Decoder<'a> {
    let lines: Vec<_> =
        lines_of(block).into_iter().map(|(at, line)| (at, line.digest(), line)).collect();
    let touched = sealed.text != Some(Digest::combine(lines.iter().map(|(_, digest, _)| *digest)));
    let record = Record { facts: std::mem::take(&mut sealed.facts), ..Record::default() };
    let edits = HandEdits { touched, ..HandEdits::default() };
    let mut decoder = Decoder { sealed, original, record, edits, lines: BTreeMap::new() };

    // Intact lines claim their ids first, so that an edited copy of one counts as an addition.
    let mut edited = Vec::new();
    for (at, digest, line) in lines {
        match parse_item(&line) {
            Some(item) if decoder.unseal(&item.id().to_string(), digest) => decoder.keep(item, at),
            Some(item) => edited.push((item, at)),
            None => decoder.other_line(&line, digest),
        }
    }
    // Kind by kind, each is added at the end of the list, and moves no other.
    edited.sort_by_key(|(item, _)| item.id().kind);
    for (item, at) in edited {
        decoder.edited_item(item, at);
    }
    for (key, digest) in std::mem::take(&mut decoder.sealed.lines) {
        decoder.deleted_line(&key, digest);
    }
    decoder
}

impl Decoder<'_> {
    /// Crosses the line `key` off the sealed ones, if it still has its digest.
    fn unseal(&mut self, key: &str, digest: Digest) -> bool {
        self.sealed.lines.get(key) == Some(&digest) && self.sealed.lines.remove(key).is_some()
    }

    /// Keeps an item as we wrote it.
    fn keep(&mut self, mut item: Item, at: usize) {
        let covered = self.sealed.covers.remove(&item.id().to_string());
        if let Detail::Approval(Answer::Granted { covers, .. }) = &mut item.detail {
            *covers = covered.unwrap_or_default();
        }
        self.lines.insert(self.record.insert(item), at);
    }

    fn edited_item(&mut self, mut typed: Item, at: usize) {
        let id = typed.id();
        let sealed = self.sealed.lines.remove(&id.to_string());
        if sealed.is_some() && !id.kind.binds() {
            return self.keep(typed, at);
        }
        let typed_a_grant = matches!(typed.detail, Detail::Approval(Answer::Granted { .. }));
        if let Detail::Approval(answer @ (Answer::Granted { .. } | Answer::Withdrawn { .. })) =
            &mut typed.detail
        {
            *answer = Answer::Pending;
        }
        let Some(digest) = sealed else {
            if typed.number > HIGHEST_TYPED_NUMBER {
                typed.number = 0;
            }
            let id = self.record.add(typed);
            self.lines.insert(id, at);
            return self.edits.grants.extend(typed_a_grant.then_some(id));
        };

        // Where only the word `pending` was replaced, putting it back gives the sealed line.
        let undone = Some(item_line(&typed)).filter(|line| line.digest() == digest);
        let Some(own) = undone.or_else(|| (self.original)(digest)).as_ref().and_then(parse_item)
        else {
            typed.text += " (reworded by hand; the wording that stands is not in this clone)";
            self.edits.loosened.push(id.to_string());
            self.edits.grants.extend(typed_a_grant.then_some(id));
            return self.keep(typed, at);
        };
        let was_granted = matches!(own.detail, Detail::Approval(Answer::Granted { .. }));
        let says_no = matches!(typed.detail, Detail::Approval(Answer::Denied { .. }));
        if typed_a_grant && !was_granted {
            self.edits.grants.insert(id);
        } else if !typed_a_grant && own.text == typed.text && (was_granted || says_no) {
            return self.keep(typed, at);
        } else {
            self.edits.loosened.push(id.to_string());
        }
        self.keep(own, at);
    }

    fn deleted_line(&mut self, key: &str, digest: Digest) {
        if key == NEXT {
            self.edits.loosened.push("The next action".into());
            let line = (self.original)(digest);
            self.record.next =
                line.map(|line| self.without_suffix(&line.value).unwrap_or(line.value));
        } else if let Some(id) = key.parse::<ItemId>().ok().filter(|id| id.kind.binds()) {
            let unknown = || {
                let text =
                    format!("{id} was deleted by hand, and its wording is not in this clone");
                Line::new(format!("{} {id}", id.kind.label()), text)
            };
            self.edits.loosened.push(id.to_string());
            if let Some(item) = parse_item(&(self.original)(digest).unwrap_or_else(unknown)) {
                self.keep(item, 0);
            }
        }
    }

    fn other_line(&mut self, line: &Line, digest: Digest) {
        let record = &mut self.record;
        let text = Line { label: String::new(), ..line.clone() }.plain();
        let slot = match line.label.as_str() {
            _ if text.is_empty() => return,
            NEXT if record.next.is_none() => return self.next(text, digest),
            CHECKS if self.unseal(CHECKS, digest) => return,
            CHECKS => return self.edits.passes.extend(called_passed(&text)),
            label if SHOWN_FACTS.contains(&label) => return,
            "Note" => return self.record.remarks.push(text),
            "Phase" => &mut self.record.phase,
            "Objective" => &mut self.record.objective,
            "Complexity" => &mut self.record.approach.complexity,
            "Risk" => &mut self.record.approach.risk,
            "Topology" => &mut self.record.approach.topology,
            "Review" => &mut self.record.approach.review,
            label => {
                let kind = label.strip_prefix("Used ").filter(|kind| is_word(kind));
                return match kind {
                    Some(kind) => {
                        self.record.used.push(Selection { kind: kind.into(), name: text });
                    }
                    None => self.record.remarks.push(line.plain()),
                };
            }
        };
        if slot.is_some() {
            return self.record.remarks.push(line.plain());
        }
        *slot = Some(text);
        if let ("Phase", Some(phase)) = (line.label.as_str(), &mut self.record.phase) {
            let bare = phase.strip_suffix(&as_of(&self.record.facts)).map_or(phase.len(), str::len);
            phase.truncate(bare);
        }
    }

    fn without_suffix(&self, line: &str) -> Option<String> {
        line.strip_suffix(&suffix(&self.record.facts.conditions)).map(Into::into)
    }

    /// The conditions in the facts stand. A hand edit can only add checks and take independence away.
    fn next(&mut self, line: String, digest: Digest) {
        let intact = self.sealed.lines.remove(NEXT) == Some(digest);
        let typed = typed_conditions(&line).filter(|_| !intact);
        let Some((text, [needs, after, independent_of])) = typed
            .or_else(|| (!intact).then(|| (line.as_str(), [Vec::new(), Vec::new(), Vec::new()])))
        else {
            self.record.next = Some(self.without_suffix(&line).unwrap_or(line));
            return;
        };
        let conditions = &mut self.record.facts.conditions;
        let mut loosened =
            independent_of.iter().any(|id| !conditions.independent_of.contains_key(*id));
        conditions.independent_of.retain(|id, _| independent_of.contains(&id.as_str()));
        for (own, typed) in [(&mut conditions.needs, needs), (&mut conditions.after, after)] {
            loosened |= own.iter().any(|id| !typed.contains(&id.0.as_str()));
            let more =
                typed.into_iter().map(|id| CheckId(id.into())).filter(|id| !own.contains(id));
            own.extend(more.collect::<Vec<_>>());
        }
        self.edits.loosened.extend(loosened.then(|| "What the next action waits for".into()));
        self.record.next = Some(text.to_owned());
    }
}

/// Splits `text (needs …; after …; independent of …)`.
fn typed_conditions(line: &str) -> Option<(&str, [Vec<&str>; 3])> {
    let (text, conditions) = line.strip_suffix(')')?.rsplit_once(" (")?;
    let mut lists = [Vec::new(), Vec::new(), Vec::new()];
    for part in conditions.split(';').map(str::trim) {
        let mut names = ["needs ", "after ", "independent of "].into_iter().zip(&mut lists);
        let (ids, list) = names.find_map(|(name, list)| Some((part.strip_prefix(name)?, list)))?;
        for id in ids.split(',').map(str::trim) {
            list.push(Some(id).filter(|id| is_id(id) || *id == RECEIPT)?);
        }
    }
    Some((text, lists))
}

fn is_word(text: &str) -> bool {
    !text.is_empty() && text.bytes().all(|byte| byte.is_ascii_lowercase())
}

fn is_id(word: &str) -> bool {
    word.starts_with(|c: char| c.is_ascii_uppercase())
        && word.contains(|c: char| c.is_ascii_digit())
        && !word.contains(' ')
}

/// The ids that a line such as `C1, C2 passed; C3 open` calls passed.
fn called_passed(line: &str) -> BTreeSet<CheckId> {
    let (mut passed, mut waiting) = (BTreeSet::new(), Vec::new());
    for word in line.split([' ', ',', ';', ':', '.']) {
        let is = |status: CheckStatus| word.eq_ignore_ascii_case(&status.to_string());
        if is_id(word) {
            waiting.push(CheckId(word.into()));
        } else if is(CheckStatus::Passed) {
            passed.extend(waiting.drain(..));
        } else if CheckStatus::ALL.into_iter().any(is) {
            waiting.clear();
        }
    }
    passed
}

/// The item that `line` spells. One typed with no id gets the number 0.
fn parse_item(line: &Line) -> Option<Item> {
    let (name, state) = line.label.split_once(',').unwrap_or((&line.label, ""));
    let (label, id) = name.split_once(' ').unwrap_or((name, ""));
    let kind = ItemKind::labelled(label)?;
    let number = match id {
        "" => 0,
        id => id.parse::<ItemId>().ok().filter(|id| id.kind == kind)?.number,
    };
    let state = state.trim().to_lowercase();
    let field = |name| line.field(name).unwrap_or(BY_HAND).to_owned();
    let detail = match kind.shape() {
        Shape::Plain => Detail::Plain(kind),
        Shape::Approval => Detail::Approval(match state.as_str() {
            "granted" | "approved" => {
                Answer::Granted { source: field("Source"), covers: Vec::new() }
            }
            "denied" => Answer::Denied { source: field("Source") },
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
        Shape::Check => Detail::Check { proof: line.field("Proof")?.into() },
    };
    (!line.value.is_empty()).then(|| Item { number, text: line.value.clone(), detail })
}
