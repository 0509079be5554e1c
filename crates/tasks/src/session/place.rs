//! Where notes are kept. A checkout with no private folder gets none for their sake: hooks run in
//! every project of the user's.

use std::time::Duration;

use wtk_store::{Lock, Store};

use super::Note;
use crate::Project;

impl Project {
    /// Takes the lock under which a note is read and written again.
    pub fn lock_notes(&self, patience: Duration) -> Option<Lock<'_>> {
        self.store_for_notes()?.lock(patience).ok()
    }

    /// The store that has the note, or else is to get it, and the note's name there.
    pub(super) fn place_of(&self, note: Note) -> Option<(&Store, String)> {
        let name = self.document(note)?;
        let holder = self.mirror.as_ref().filter(|mirror| mirror.path(&name).exists());
        Some((holder.or_else(|| self.store_for_notes())?, name))
    }

    fn store_for_notes(&self) -> Option<&Store> {
        let has_own = self.root().join(Store::FOLDER).exists();
        if has_own { Some(&self.store) } else { self.mirror.as_ref() }
    }
}
