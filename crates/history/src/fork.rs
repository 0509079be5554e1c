//! Tells a Codex fork's own turns from those that it copied from its parent.
//!
//! The copies carry no mark and may carry the time of the fork, so only their text gives them away.

use std::collections::HashSet;

use wtk_model::Digest;

use crate::catalog::Catalog;
use crate::logs::{Log, Session, is_of_thread};
use crate::record::LogRecord;

/// The parent's turns, as long as the fork has had none of its own.
#[derive(Default)]
pub(crate) struct Copies(HashSet<Digest>);

impl Copies {
    /// There are none unless the parent `is_searched` too: a turn is never lost to both.
    pub(crate) fn of(
        fork: &Session,
        catalog: &Catalog,
        is_searched: impl Fn(&Log, &Session) -> bool,
    ) -> Self {
        let Some(parent) = &fork.copies_from else { return Self::default() };
        let (mut turns, buffer) = (HashSet::new(), &mut Vec::new());
        for log in catalog.logs.iter().filter(|log| is_of_thread(log.likely_id(), parent)) {
            let Ok(mut open) = log.open(buffer) else { continue };
            let session = open.session().ok().flatten();
            if session.is_some_and(|it| it.id != fork.id && is_searched(log, &it)) {
                open.read(None, |record| turns.extend([text_of(record)]));
            }
        }
        Self(turns)
    }

    pub(crate) fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    /// Whether the fork's next turn is a copy.
    pub(crate) fn has_next(&mut self, record: &LogRecord) -> bool {
        let is_copy = !self.0.is_empty() && self.0.contains(&text_of(record));
        // A fork may be given a goal before the copies are written.
        if !is_copy && record.turn > 0 {
            self.0.clear();
        }
        is_copy
    }
}

fn text_of(record: &LogRecord) -> Digest {
    Digest::of(record.main_parts().map(|part| part.text().as_bytes()))
}
