//! The shelf of saved work: each content once, under its id, and a list of files for each save.
//!
//! Nothing here is synced. A content is checked against its id when it is read, and a crash of the
//! machine takes the checkout's own latest writes as well.

use std::cmp::Reverse;
use std::collections::HashSet;
use std::fs;
use std::time::UNIX_EPOCH;

use wtk_model::Digest;
use wtk_model::limits::{SAVED_BYTES, SAVES};
use wtk_model::saved_work::{ContentId, Save};

use crate::{Access, Error, Lock, Store, write_unsynced};

const CONTENTS: &str = "work/contents";
/// Each is named `TIME-CHECKOUT.json`, so that names sort by age.
const LISTS: &str = "work/saves";

impl Store {
    /// The names of the saves, oldest first. Those of two stores sort together by age.
    pub fn saves(&self) -> Vec<String> {
        self.list(LISTS, ".json")
    }

    /// The save called `name`, unless it is damaged.
    pub fn load_save(&self, name: &str) -> Option<Save> {
        self.load(list_path(name)).ok()?
    }

    /// Whether the shelf has this content.
    pub fn has_content(&self, id: &ContentId) -> bool {
        // A crash may leave a file that has its name and no bytes.
        let is_whole = |file: fs::Metadata| file.len() > 0 || *id == ContentId::of(b"");
        self.path(content_path(id)).metadata().is_ok_and(is_whole)
    }

    /// The bytes that have this id, unless they are gone or damaged.
    pub fn content(&self, id: &ContentId) -> Option<Vec<u8>> {
        let bytes = crate::read_limited(&self.path(content_path(id))).ok()??;
        Some(bytes).filter(|bytes| ContentId::of(bytes) == *id)
    }
}

/// Whether the save called `name` is one of `checkout`.
pub fn is_save_of(name: &str, checkout: Digest) -> bool {
    name.ends_with(&checkout.to_string())
}

impl Lock<'_> {
    /// Puts a content on the shelf.
    pub fn add_content(&self, id: &ContentId, bytes: &[u8]) -> Result<(), Error> {
        write_unsynced(&self.store.prepare(content_path(id))?, bytes, Access::Private)
    }

    /// Adds `save` as the latest. Its contents must be on the shelf.
    pub fn add_save(&self, save: &Save) -> Result<(), Error> {
        let now = UNIX_EPOCH.elapsed().unwrap_or_default().as_micros();
        // A clock that was set back must not make it look old.
        let last = self.store.saves().last().and_then(|name| name.split('-').next()?.parse().ok());
        let time = now.max(last.map_or(0, |last: u128| last + 1));
        self.store.save_unsynced(list_path(&format!("{time:020}-{}", save.checkout)), save)
    }

    /// Moves all the saves of another store to this one.
    pub fn take_saves(&self, from: &Lock<'_>) -> Result<(), Error> {
        for name in from.store.saves() {
            let Some(save) = from.store.load_save(&name) else { continue };
            for id in save.contents().filter(|id| !self.store.has_content(id)) {
                from.store.content(id).map_or(Ok(()), |bytes| self.add_content(id, &bytes))?;
            }
            self.store.save_unsynced(list_path(&name), &save)?;
            from.store.remove(list_path(&name))?;
        }
        from.keep_only(&[]);
        Ok(())
    }

    /// Removes the oldest saves if the shelf is over its limits, but not the latest of a task for
    /// which `is_unfinished` holds. It leaves some room, so that this is seldom needed.
    pub fn prune_saves(&self, is_unfinished: impl Fn(&Save) -> bool) {
        self.prune_saves_over((SAVED_BYTES, SAVES), is_unfinished);
    }

    fn prune_saves_over(
        &self,
        (most_bytes, most): (u64, usize),
        is_unfinished: impl Fn(&Save) -> bool,
    ) {
        let store = self.store;
        let files = fs::read_dir(store.path(CONTENTS)).into_iter().flatten().flatten();
        let bytes: u64 = files.filter_map(|file| Some(file.metadata().ok()?.len())).sum();
        let names = store.saves();
        if bytes <= most_bytes && names.len() <= most {
            return;
        }

        let mut tasks = HashSet::new();
        let mut saves = Vec::new();
        for (age, name) in names.into_iter().rev().enumerate() {
            let Some(save) = store.load_save(&name) else { continue };
            let is_latest = tasks.insert((save.checkout, save.project.clone(), save.task.clone()));
            saves.push((age == 0 || is_latest && is_unfinished(&save), name, save));
        }
        saves.sort_by_key(|(is_needed, ..)| Reverse(*is_needed));

        let size = |id| store.path(content_path(id)).metadata().map_or(0, |file| file.len());
        let (mut counted, mut bytes, mut kept) = (HashSet::new(), 0, Vec::new());
        for (is_needed, name, save) in &saves {
            bytes += save.contents().filter(|id| counted.insert(*id)).map(size).sum::<u64>();
            if !is_needed && (bytes > most_bytes / 4 * 3 || kept.len() >= most / 4 * 3) {
                break;
            }
            kept.push((name, save));
        }
        self.keep_only(&kept);
    }

    /// What cannot be removed costs only space.
    fn keep_only(&self, saves: &[(&String, &Save)]) {
        let lists = saves.iter().map(|(name, _)| format!("{name}.json"));
        let contents = saves.iter().flat_map(|(_, save)| save.contents()).map(ToString::to_string);
        let kept: HashSet<String> = lists.chain(contents).collect();
        for folder in [LISTS, CONTENTS] {
            for name in self.store.list(folder, "").iter().filter(|name| !kept.contains(*name)) {
                let _ = self.store.remove(format!("{folder}/{name}"));
            }
        }
    }
}

fn list_path(name: &str) -> String {
    format!("{LISTS}/{name}.json")
}

fn content_path(id: &ContentId) -> String {
    format!("{CONTENTS}/{id}")
}

#[cfg(test)]
mod tests {
    use std::time::Duration;

    use wtk_model::saved_work::{Holds, SavedFile};
    use wtk_model::{Fingerprint, Layout, RepoPath, TaskId};

    use super::*;

    #[test]
    fn the_oldest_saves_go_but_never_the_latest_of_an_unfinished_task() {
        for limits in [(400, 99), (9_999, 4)] {
            let folder = tempfile::tempdir().unwrap();
            let store = Store::at(folder.path());
            let lock = store.lock(Duration::ZERO).unwrap();
            let content = |number: u8| ContentId::of(&[number; 100]);
            for (number, task) in (0..).zip(["open", "open", "done", "done", "done", "done"]) {
                let holds = Holds::File { content: content(number), mode: 0o644 };
                let file = SavedFile {
                    path: RepoPath::new("a"),
                    holds,
                    base: None,
                    staged: None,
                    work: None,
                    has_block: false,
                };
                lock.add_content(&content(number), &[number; 100]).unwrap();
                lock.add_save(&Save {
                    checkout: Digest::default(),
                    branch: None,
                    fingerprint: Fingerprint("0".repeat(40).try_into().unwrap()),
                    project: String::new(),
                    task: Some(TaskId::new(Layout::Private, task)),
                    files: vec![file],
                    left_out: Vec::new(),
                })
                .unwrap();
            }

            lock.prune_saves_over(limits, |save| save.task.as_ref().unwrap().name == "open");

            let left: Vec<u8> =
                (0..6).filter(|it| store.content(&content(*it)).is_some()).collect();
            assert_eq!((left, store.saves().len()), (vec![1, 4, 5], 3));
        }
    }
}
