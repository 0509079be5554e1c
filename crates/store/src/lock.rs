//! The locks, and the writes that need them.

use std::fs::{self, File, TryLockError};
use std::io;
use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

use wtk_model::{Digest, KeptLedger, Timestamp};
use wtk_platform::file::inode;

use crate::error::if_present;
use crate::file::{fill, make_folder_of, writable};
use crate::journal::Event;
use crate::{Access, Error, Journal, JournalEntry, Store, UserFile, fault, write_atomically};

const RETRY_AFTER: Duration = Duration::from_millis(2);

/// The right to write. The kernel holds it, so a killed writer leaves nothing to clear.
#[derive(Debug)]
pub struct Lock<'a> {
    pub(crate) store: &'a Store,
    _checkout: File,
    repository: RepositoryLock,
}

/// Whether the other worktrees of the repository are kept from writing too.
#[derive(Debug)]
enum RepositoryLock {
    NotHeld,
    /// There is no file on the network file systems that cannot lock a folder.
    Held {
        _folder: Option<File>,
    },
}

/// How a write to a user's file ended.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[must_use]
pub enum Saved {
    /// The file now holds the new bytes.
    Written,
    /// An editor saved it meanwhile, so nothing was written. Read it again and start over.
    Overtaken,
}

impl Store {
    /// Takes the checkout's lock, waiting at most `patience` for another writer to finish.
    pub fn lock(&self, patience: Duration) -> Result<Lock<'_>, Error> {
        // Saving renames a new file over the user's, so a lock on that file would stay with the
        // old one and let a second writer in.
        let path = self.prepare("lock")?;
        let mut options = Access::Private.open_options();
        options.append(true).create(true);
        let file = options.open(&path).map_err(Error::io("create", &path))?;
        let checkout = acquire(file, &path, patience)?;
        Ok(Lock { store: self, _checkout: checkout, repository: RepositoryLock::NotHeld })
    }
}

fn acquire(file: File, path: &Path, patience: Duration) -> Result<File, Error> {
    let deadline = Instant::now() + patience;
    loop {
        match file.try_lock() {
            Ok(()) => return Ok(file),
            Err(TryLockError::Error(cause)) => return Err(Error::io("lock", path)(cause)),
            Err(_) if Instant::now() >= deadline => return Err(Error::Busy(path.to_owned())),
            Err(TryLockError::WouldBlock) => std::thread::sleep(RETRY_AFTER),
        }
    }
}

impl Lock<'_> {
    /// Takes the lock of the repository that has `mirror` too. It always comes second, so no two
    /// writers can wait for each other.
    pub fn extend_to(&mut self, mirror: &Store, patience: Duration) -> Result<(), Error> {
        // The common Git directory itself is locked, which works where it is mounted read-only.
        let folder = File::open(mirror.root()).map_err(Error::io("lock", mirror.root()));
        let folder = match folder.and_then(|folder| acquire(folder, mirror.root(), patience)) {
            Err(busy @ Error::Busy(_)) => return Err(busy),
            locked => locked.ok(),
        };
        self.repository = RepositoryLock::Held { _folder: folder };
        Ok(())
    }

    pub(crate) fn has_repository(&self) -> bool {
        matches!(self.repository, RepositoryLock::Held { .. })
    }

    /// Brings the journal into agreement with the block `on_disk`, before a write on top of it.
    ///
    /// That completes the intent of a writer that died after its rename. `found` is a revision
    /// from another clone, which the journal has never seen.
    pub fn settle(
        &self,
        journal: &Journal,
        on_disk: Digest,
        found: Option<JournalEntry>,
    ) -> Result<(), Error> {
        if found.is_none() && journal.unsettled()? != Some(on_disk) {
            return Ok(());
        }
        let mut appender = journal.appender(self.store)?;
        if let Some(entry) = found {
            appender.append(&Event::Intent(entry.into()))?;
        }
        appender.append(&Event::Done(on_disk))
    }

    /// Writes `bytes` over `file` as the revision `entry`.
    pub fn commit(
        &self,
        journal: &Journal,
        entry: JournalEntry,
        file: &UserFile,
        bytes: &[u8],
    ) -> Result<Saved, Error> {
        let step = |name| fault::point(name).map_err(Error::io("write", &file.path));
        let id = entry.id;
        step("locked")?;
        let staged = self.stage(file, bytes)?;
        step("staged")?;
        let mut appender = journal.appender(self.store)?;
        appender.append(&Event::Intent(entry.into()))?;
        step("intended")?;
        // Both must be on disk before the rename, in either order, so they wait together.
        let (journal_synced, file_synced) = std::thread::scope(|scope| {
            let journal_synced = scope.spawn(|| appender.sync());
            let file_synced = staged.sync();
            (journal_synced.join().expect("a sync does not panic"), file_synced)
        });
        journal_synced.and(file_synced)?;
        step("synced")?;
        let saved = staged.install(file, bytes)?;
        if saved == Saved::Written {
            // The write has happened: an intent that matches the block counts without this line.
            let _ = step("renamed").and_then(|()| appender.append(&Event::Done(id)));
        }
        Ok(saved)
    }

    /// Journals a revision of a task that has no file left to hold it.
    pub fn record(&self, journal: &Journal, entry: JournalEntry) -> Result<(), Error> {
        self.settle(journal, entry.id, Some(entry))?;
        journal.appender(self.store)?.sync()
    }

    /// Writes `bytes` over `file`, which has no journal.
    pub fn replace(&self, file: &UserFile, bytes: &[u8]) -> Result<Saved, Error> {
        let staged = self.stage(file, bytes)?;
        staged.sync()?;
        staged.install(file, bytes)
    }

    /// Journals facts that no revision has.
    pub fn note_ledger(&self, journal: &Journal, kept: KeptLedger) -> Result<(), Error> {
        journal.appender(self.store)?.append(&Event::Noted(kept.into()))
    }

    /// Journals that the host is about to compact the agent's context.
    pub fn note_compaction(&self, journal: &Journal, at: Timestamp) -> Result<(), Error> {
        journal.appender(self.store)?.append(&Event::Compaction(at))
    }

    /// Writes the new content inside the store, where `git status` cannot see it.
    fn stage(&self, file: &UserFile, bytes: &[u8]) -> Result<Staged, Error> {
        let old = writable(&file.path)?;
        let path = self.store.path("staged");
        let stage = || {
            if_present(fs::remove_file(&path))?;
            let mut options = file.access.open_options();
            options.write(true).create_new(true);
            let mut staged = Staged { file: options.open(&path)?, path: path.clone() };
            fill(&mut staged.file, bytes, old.as_ref())?;
            Ok(staged)
        };
        stage().map_err(Error::io("write", &file.path))
    }
}

/// New content that waits to be renamed over a user's file.
struct Staged {
    file: File,
    path: PathBuf,
}

impl Staged {
    fn sync(&self) -> Result<(), Error> {
        self.file.sync_all().map_err(Error::io("sync", &self.path))
    }

    /// `git clean -x` takes the lock away with the folder, so the path may be another writer's now.
    fn is_in_place(&self) -> bool {
        self.path.metadata().ok().as_ref().map(inode)
            == self.file.metadata().ok().as_ref().map(inode)
    }

    fn install(self, target: &UserFile, bytes: &[u8]) -> Result<Saved, Error> {
        let failed = || Error::io("write", &target.path);
        let folder = make_folder_of(&target.path, target.access).map_err(failed())?;
        // Editors take no lock.
        if target.has_moved()? {
            return Ok(Saved::Overtaken);
        }
        if !self.is_in_place() {
            return Err(failed()(io::Error::other("the private folder was removed meanwhile")));
        }
        match fs::rename(&self.path, &target.path) {
            Err(error) if error.kind() == io::ErrorKind::CrossesDevices => {
                write_atomically(&target.path, bytes, target.access)?;
            }
            renamed => renamed.map_err(failed())?,
        }
        // Some file systems cannot sync a folder, and the rename has happened either way.
        let _ = File::open(folder).and_then(|folder| folder.sync_all());
        Ok(Saved::Written)
    }
}

impl Drop for Staged {
    fn drop(&mut self) {
        if self.is_in_place() {
            let _ = fs::remove_file(&self.path);
        }
    }
}

#[cfg(test)]
mod tests {
    use std::io::Write as _;

    use wtk_model::{Layout, TaskId};

    use super::*;

    fn entry(revision: u64) -> JournalEntry {
        JournalEntry { id: Digest::of([revision.to_string()]), revision, ..JournalEntry::default() }
    }

    #[test]
    fn an_overtaken_write_and_a_cut_line_count_for_nothing() {
        let root = tempfile::tempdir().unwrap();
        let (store, path) = (Store::at(root.path()), root.path().join("checks.md"));
        let journal = || store.journal("", &TaskId::new(Layout::Lean, "a")).unwrap();
        let open = || UserFile::open(root.path(), &path, Access::Shared).unwrap();
        let lock = store.lock(Duration::ZERO).unwrap();
        assert_eq!(lock.commit(&journal(), entry(1), &open(), b"1").unwrap(), Saved::Written);

        let read_earlier = open();
        fs::write(&path, "saved in an editor").unwrap();
        let saved = lock.commit(&journal(), entry(2), &read_earlier, b"2").unwrap();
        assert_eq!(saved, Saved::Overtaken);
        assert_eq!(fs::read(&path).unwrap(), b"saved in an editor");

        let file = File::options().append(true).open(store.path("journal/lean/a.jsonl"));
        file.unwrap().write_all(br#"{"v":1,"intent":{"id":"#).unwrap();
        assert_eq!(lock.commit(&journal(), entry(3), &open(), b"3").unwrap(), Saved::Written);

        let journal = journal();
        let counted: Vec<_> = journal.revisions(None).map(Result::unwrap).collect();
        assert_eq!(counted, [entry(3), entry(1)]);
    }

    #[test]
    fn a_second_writer_gives_up_at_its_deadline() {
        let root = tempfile::tempdir().unwrap();
        let store = Store::at(root.path());
        let _first = store.lock(Duration::ZERO).unwrap();
        assert!(matches!(store.lock(Duration::from_millis(5)), Err(Error::Busy(_))));
    }
}
