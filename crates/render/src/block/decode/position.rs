//! Reads the lines that are not items: the next action, the phase, the approach and remarks.

use std::collections::BTreeSet;

use wtk_model::report::RECEIPT;
use wtk_model::{CheckId, CheckStatus, Digest, Selection};

use super::Decoder;
use crate::block::encode::{CHECKS, NEXT, SHOWN_FACTS, as_of, suffix};
use crate::block::line::Line;
use crate::block::spelling::is_word;

impl Decoder<'_> {
    pub(super) fn deleted_line(&mut self, key: &str, digest: Digest) {
        if key == NEXT {
            self.reading.edits.loosened.push("The next action".into());
            let line = self.original_line(digest);
            self.reading.record.next =
                line.map(|line| self.without_suffix(&line.value).unwrap_or(line.value));
        }
    }

    pub(super) fn other_line(&mut self, line: &Line, digest: Digest) {
        let record = &mut self.reading.record;
        let text = Line { label: String::new(), ..line.clone() }.plain();
        let slot = match line.label.as_str() {
            _ if text.is_empty() => return,
            NEXT if record.next.is_none() => return self.next(text, digest),
            CHECKS if self.unseal(CHECKS, digest) => return,
            CHECKS => return self.reading.edits.passes.extend(called_passed(&text)),
            label if SHOWN_FACTS.contains(&label) => return,
            "Note" => return self.reading.record.remarks.push(text),
            "Phase" => &mut self.reading.record.phase,
            "Objective" => &mut self.reading.record.objective,
            "Complexity" => &mut self.reading.record.approach.complexity,
            "Risk" => &mut self.reading.record.approach.risk,
            "Topology" => &mut self.reading.record.approach.topology,
            "Review" => &mut self.reading.record.approach.review,
            label => {
                let kind = label.strip_prefix("Used ").filter(|kind| is_word(kind));
                return match kind {
                    Some(kind) => {
                        self.reading.record.used.push(Selection { kind: kind.into(), name: text });
                    }
                    None => self.reading.record.remarks.push(line.plain()),
                };
            }
        };
        if slot.is_some() {
            return self.reading.record.remarks.push(line.plain());
        }
        *slot = Some(text);
        if let ("Phase", Some(phase)) = (line.label.as_str(), &mut self.reading.record.phase) {
            let bare = phase
                .strip_suffix(&as_of(&self.reading.record.books))
                .map_or(phase.len(), str::len);
            phase.truncate(bare);
        }
    }

    fn without_suffix(&self, line: &str) -> Option<String> {
        line.strip_suffix(&suffix(&self.reading.record.books.conditions)).map(Into::into)
    }

    /// The conditions in the facts stand. A hand edit can only add checks and take independence away.
    fn next(&mut self, line: String, digest: Digest) {
        let intact = self.sealed.lines.remove(NEXT) == Some(digest);
        let typed = typed_conditions(&line).filter(|_| !intact);
        let Some((text, [needs, after, independent_of])) = typed
            .or_else(|| (!intact).then(|| (line.as_str(), [Vec::new(), Vec::new(), Vec::new()])))
        else {
            self.reading.record.next = Some(self.without_suffix(&line).unwrap_or(line));
            return;
        };
        let conditions = &mut self.reading.record.books.conditions;
        let mut loosened =
            independent_of.iter().any(|id| !conditions.independent_of.contains_key(*id));
        conditions.independent_of.retain(|id, _| independent_of.contains(&id.as_str()));
        for (own, typed) in [(&mut conditions.needs, needs), (&mut conditions.after, after)] {
            loosened |= own.iter().any(|id| !typed.contains(&id.0.as_str()));
            let more =
                typed.into_iter().map(|id| CheckId(id.into())).filter(|id| !own.contains(id));
            own.extend(more.collect::<Vec<_>>());
        }
        if loosened {
            self.reading.edits.loosened.push("What the next action waits for".into());
        }
        self.reading.record.next = Some(text.to_owned());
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
