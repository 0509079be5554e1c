//! WorkSets: lists of refs that keep their meaning as logs grow.

use std::collections::HashSet;
use std::ops::RangeInclusive;
use std::path::PathBuf;
use std::sync::{Mutex, MutexGuard, PoisonError};

use jiff::Timestamp;
use serde::{Deserialize, Serialize};
use wtk_model::Digest;
use wtk_store::Store;

use crate::error::Error;
use crate::record::LogRecord;
use crate::reference::Ref;
use crate::response::SetSummary;

const LAST: &str = "last";
const SUFFIX: &str = ".json";
const MAX_NAME: usize = 64;

/// Where `@last` is kept.
#[derive(Debug)]
pub struct Last(Option<Mutex<Option<SavedSet>>>);

impl Last {
    /// In the project's store, where the next process finds it.
    pub const fn on_disk() -> Self {
        Self(None)
    }

    /// In this value alone, so that two servers never see each other's.
    pub const fn in_memory() -> Self {
        Self(Some(Mutex::new(None)))
    }
}

pub(crate) struct SetName(String);

impl SetName {
    pub(crate) fn parse(name: &str) -> Result<Self, Error> {
        let is_allowed = |byte: u8| byte.is_ascii_alphanumeric() || matches!(byte, b'_' | b'-');
        if (1..=MAX_NAME).contains(&name.len()) && name.bytes().all(is_allowed) {
            Ok(Self(name.to_owned()))
        } else {
            Err(Error::InvalidSetName(name.to_owned()))
        }
    }

    /// A name to save under. Some file systems would take `Last` for `last`.
    pub(crate) fn parse_new(name: &str) -> Result<Self, Error> {
        if name.eq_ignore_ascii_case(LAST) {
            return Err(Error::InvalidSetName(name.to_owned()));
        }
        Self::parse(name)
    }

    pub(crate) fn last() -> Self {
        Self(LAST.to_owned())
    }

    pub(crate) fn is_last(&self) -> bool {
        self.0.eq_ignore_ascii_case(LAST)
    }

    pub(crate) fn as_str(&self) -> &str {
        &self.0
    }
}

/// A ref, and enough to tell whether it still leads to the record that was saved.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct Member {
    #[serde(flatten)]
    pub reference: Ref,
    parts: usize,
    digest: Digest,
    /// The set of sivtr's that has the record's text, in place of its log.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub sivtr_set: Option<String>,
}

impl Member {
    pub(crate) fn new(reference: Ref, record: &LogRecord) -> Self {
        let parts = record.main_parts().count();
        Self { reference, parts, digest: record.digest(parts), sivtr_set: record.sivtr_set.clone() }
    }

    /// A turn that has only grown is the same record.
    pub(crate) fn is_still(&self, record: &LogRecord) -> bool {
        record.digest(self.parts) == self.digest
    }
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct SavedSet {
    pub created_at: Timestamp,
    pub members: Vec<Member>,
}

/// A member that a source names.
#[derive(Clone)]
pub(crate) struct Pick {
    /// Its place among those picked.
    pub position: usize,
    /// Its place in the set, from 1.
    pub index: usize,
    pub member: Member,
}

impl SavedSet {
    /// The picked members, in the order picked, each once.
    pub(crate) fn pick(
        &self,
        name: &SetName,
        picks: Option<&[RangeInclusive<usize>]>,
    ) -> Result<Vec<Pick>, Error> {
        let (count, mut seen) = (self.members.len(), HashSet::new());
        let whole = [1..=count];
        let indexes = picks.unwrap_or(&whole).iter().cloned().flatten();
        let picked =
            indexes.filter(|index| seen.insert(*index)).enumerate().map(|(position, index)| {
                let member = self.members.get(index - 1).cloned();
                let past_end = || Error::IndexOutOfRange { set: name.0.clone(), index, count };
                Ok(Pick { position, index, member: member.ok_or_else(past_end)? })
            });
        picked.collect()
    }
}

/// One project's sets.
pub(crate) struct SavedSets<'a> {
    store: &'a Store,
    folder: PathBuf,
    last: &'a Last,
}

impl<'a> SavedSets<'a> {
    pub(crate) fn new(store: &'a Store, project: &str, last: &'a Last) -> Self {
        let mut folder = PathBuf::from("sets");
        if !project.is_empty() {
            folder.push(format!("@{}", Digest::of([project])));
        }
        Self { store, folder, last }
    }

    pub(crate) fn load(&self, name: &SetName) -> Result<SavedSet, Error> {
        if let Some(last) = self.in_memory(name) {
            let set = last.clone();
            drop(last);
            return set.ok_or_else(|| self.unknown(name));
        }
        match self.store.load(self.file(name))? {
            Some(set) => Ok(set),
            None if self.store.path(self.file(name)).exists() => {
                Err(Error::DamagedSet(name.0.clone()))
            }
            None => Err(self.unknown(name)),
        }
    }

    pub(crate) fn save(&self, name: &SetName, set: &SavedSet) -> Result<(), Error> {
        match self.in_memory(name) {
            Some(mut last) => *last = Some(set.clone()),
            // The next search replaces it anyway, so it is not worth waiting for the disk.
            None if name.0 == LAST => self.store.save_unsynced(self.file(name), set)?,
            None => self.store.save(self.file(name), set)?,
        }
        Ok(())
    }

    pub(crate) fn delete(&self, name: &SetName) -> Result<(), Error> {
        let existed = match self.in_memory(name) {
            Some(mut last) => last.take().is_some(),
            None => self.store.remove(self.file(name))?,
        };
        if existed { Ok(()) } else { Err(self.unknown(name)) }
    }

    pub(crate) fn list(&self) -> Vec<SetSummary> {
        let summary = |name: String| {
            let set = self.load(&SetName(name.clone()));
            SetSummary {
                name,
                items: set.as_ref().map_or(0, |set| set.members.len()),
                created_at: set.as_ref().ok().map(|set| set.created_at),
                error: set.err().map(|error| error.to_string()),
            }
        };
        self.names().into_iter().map(summary).collect()
    }

    fn names(&self) -> Vec<String> {
        let mut names = self.store.list(&self.folder, SUFFIX);
        if let Some(last) = self.in_memory(&SetName::last()) {
            names.retain(|name| name != LAST);
            if last.is_some() {
                names.push(LAST.to_owned());
            }
            names.sort();
        }
        names
    }

    fn in_memory(&self, name: &SetName) -> Option<MutexGuard<'a, Option<SavedSet>>> {
        let last = self.last.0.as_ref().filter(|_| name.0 == LAST)?;
        Some(last.lock().unwrap_or_else(PoisonError::into_inner))
    }

    fn file(&self, name: &SetName) -> PathBuf {
        self.folder.join(format!("{}{SUFFIX}", name.0))
    }

    fn unknown(&self, name: &SetName) -> Error {
        Error::UnknownSet { name: name.0.clone(), known: self.names() }
    }
}
