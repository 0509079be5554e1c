//! The mirror: one journal for each task in the common Git directory, to which every worktree adds.
//!
//! It outlives `git clean -xdf` and `git worktree remove`. Sandboxes mount it read-only, so it may
//! be behind. A checkout's own journal marks how far it has been mirrored.

use crate::journal::Event;
use crate::{Error, Journal, Lock, Past, Store, fault};

impl Journal {
    /// What has not been mirrored, newest first. Format 1 is not: the first write after it keeps
    /// its facts.
    fn unmirrored(&self) -> impl Iterator<Item = Result<Past, Error>> {
        let is_old = |past: &Past| match past {
            Past::Revision(entry) => entry.is_format_1,
            Past::Mirrored => true,
            Past::Noted(_) | Past::Garbled => false,
        };
        let new = self.past(None).take_while(move |past| !past.as_ref().is_ok_and(is_old));
        new.filter(|past| !matches!(past, Ok(Past::Garbled)))
    }

    /// Whether the mirror lacks something of this journal.
    pub fn is_ahead_of_mirror(&self) -> bool {
        self.unmirrored().next().is_some()
    }
}

impl Lock<'_> {
    /// Adds to `mirror` what it lacks of `journal`, which must have been opened after its last write.
    /// Without the repository's lock, that is left to the next writer.
    ///
    /// `is_current` says that the journal's last revision was made from all that the mirror has.
    pub fn mirror(&self, journal: &Journal, mirror: &Store, is_current: bool) -> Result<(), Error> {
        fault::point("journalled").map_err(Error::io("write", journal.path()))?;
        if !self.has_repository() || !journal.is_ahead_of_mirror() {
            return Ok(());
        }
        let mut appender = journal.appender(mirror)?;
        let missing: Vec<Past> = journal.unmirrored().collect::<Result<_, _>>()?;
        for (age, past) in missing.into_iter().enumerate().rev() {
            match past {
                Past::Revision(mut entry) => {
                    // Other worktrees may have added facts since it was made.
                    if let Some(kept) = &mut entry.kept {
                        kept.is_whole &= is_current && age == 0;
                    }
                    let id = entry.id;
                    appender.append(&Event::Intent(entry))?;
                    appender.append(&Event::Done(id))?;
                }
                Past::Noted(kept) => appender.append(&Event::Noted(kept))?,
                Past::Mirrored | Past::Garbled => {}
            }
        }
        journal.appender(self.store)?.append(&Event::Mirrored(true))
    }
}
