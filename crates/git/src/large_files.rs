//! Remembers the ids of large files that the index cannot vouch for, so that each is read once.
//!
//! As in Git's index, an id stands while the file's size, inode and times do, and only if the file
//! was last changed before the moment at which reading it began.

use std::collections::BTreeMap;
use std::fs::Metadata;

use wtk_model::Digest;
use wtk_platform::file::{changed_nanoseconds, changed_seconds, inode};

use crate::cache::Cache;
use crate::convert::ContentTraits;
use crate::id::Id;

const QUESTION: &[u8] = b"the ids of large files";
/// A smaller file is read about as fast as it is looked up.
const LARGE: u64 = 64 << 10;

/// A file's id as a blob, and what decides whether Git converts it.
pub(crate) type Hashed = (Id, ContentTraits);

#[derive(Default)]
pub(crate) struct LargeFiles<'a> {
    cache: Option<&'a Cache>,
    /// What the cache had, once it was needed.
    known: Option<BTreeMap<String, Hashed>>,
    seen: BTreeMap<String, Hashed>,
    /// The file system's own time before the first file was read.
    begun: Option<(i64, i64)>,
}

impl<'a> LargeFiles<'a> {
    pub(crate) fn new(cache: Option<&'a Cache>) -> Self {
        Self { cache, ..Self::default() }
    }

    /// What `hash` gives for the file at `path`, or gave when the file was as it is now.
    pub(crate) fn get<E>(
        &mut self,
        (path, file): (&[u8], &Metadata),
        hash: impl FnOnce() -> Result<Hashed, E>,
    ) -> Result<Hashed, E> {
        let Some(cache) = self.cache.filter(|_| file.len() >= LARGE) else { return hash() };
        let stat = (inode(file), file.len(), changed(file), file.modified().ok());
        let key = Digest::of([path, format!("{stat:?}").as_bytes()]).to_string();
        let known =
            self.known.get_or_insert_with(|| parse(&cache.recall(QUESTION).unwrap_or_default()));
        if let Some(&hashed) = known.get(&key) {
            self.seen.insert(key, hashed);
            return Ok(hashed);
        }

        self.begun =
            self.begun.or_else(|| Some(changed(&cache.scratch()?.path().metadata().ok()?)));
        let hashed = hash()?;
        if self.begun.is_some_and(|begun| changed(file) < begun) {
            self.seen.insert(key, hashed);
        }
        Ok(hashed)
    }

    /// Keeps the ids of the files that were seen, and forgets all others.
    pub(crate) fn keep(self) {
        let (Some(cache), Some(known)) = (self.cache, self.known) else { return };
        if self.seen.keys().any(|key| !known.contains_key(key)) {
            let line = |(key, (id, traits)): (String, Hashed)| {
                format!("{key} {} {}\n", wtk_model::ObjectId::from(id), traits.to_number())
            };
            cache.keep(QUESTION, self.seen.into_iter().map(line).collect::<String>().as_bytes());
        }
    }
}

fn changed(file: &Metadata) -> (i64, i64) {
    (changed_seconds(file), changed_nanoseconds(file))
}

fn parse(stored: &[u8]) -> BTreeMap<String, Hashed> {
    let entry = |line: &str| {
        let mut fields = line.split(' ');
        let (key, id) = (fields.next()?.to_owned(), Id::from_hex(fields.next()?.as_bytes())?);
        Some((key, (id, ContentTraits::from_number(fields.next()?.parse().ok()?))))
    };
    String::from_utf8_lossy(stored).lines().filter_map(entry).collect()
}
