//! Uncommitted work: saving it privately, finding it again, and putting it back.
//!
//! It is kept in the mirror, which outlives `git clean -xdf`. In a sandbox that cannot be written, so
//! it waits in the checkout's own store until a hook or a later save moves it.

mod disk;
mod find;
mod remote;
mod restore;
mod save;

use std::time::Duration;

use wtk_model::saved_work::{ContentId, Save};
use wtk_store::Store;

pub(crate) use self::remote::{Parcel, work_ref};
pub use self::restore::{RestoredWork, WorkSource};
pub use self::save::SavedWork;
use crate::Project;

impl Project {
    fn shelves(&self) -> impl Iterator<Item = &Store> {
        self.mirror.iter().chain([&self.store])
    }

    /// The saves whose names are `wanted`, newest first.
    fn saves(&self, wanted: impl Fn(&str) -> bool) -> impl Iterator<Item = Save> {
        let named =
            self.shelves().flat_map(|shelf| shelf.saves().into_iter().map(move |it| (it, shelf)));
        let mut named: Vec<_> = named.filter(|(name, _)| wanted(name)).collect();
        named.sort_by(|(a, _), (b, _)| b.cmp(a));
        named.into_iter().filter_map(|(name, shelf)| shelf.load_save(&name))
    }

    fn saved_content(&self, id: &ContentId) -> Option<Vec<u8>> {
        self.shelves().find_map(|shelf| shelf.content(id))
    }

    /// Moves to the mirror what was saved in a sandbox.
    pub(crate) fn mirror_saved_work(&self, patience: Duration) {
        if let Some(mirror) = self.mirror.as_ref().filter(|_| !self.store.saves().is_empty())
            && let Ok(own) = self.store.lock(patience)
            && let Ok(shared) = mirror.lock(patience)
        {
            let _ = shared.take_saves(&own);
        }
    }
}
