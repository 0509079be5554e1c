//! One log, wherever it is kept.

use std::io;

use wtk_store::Store;

use super::file::{LogFile, OpenFile};
use super::pass::ReadSummary;
use super::provider::Provider;
use super::reader::{Reader, TaskLog};
use super::roots::Roots;
use super::session::Session;
use crate::prefilter::Prefilter;
use crate::record::LogRecord;
use crate::skipped::Skipped;

pub(crate) enum Log {
    File(LogFile),
    Task(Provider, TaskLog),
}

impl Log {
    /// The provider's logs. What cannot be read is counted in `skipped`.
    pub(crate) fn list(
        provider: Provider,
        roots: &Roots,
        store: &Store,
        project: &str,
        skipped: &mut Skipped,
    ) -> Vec<Self> {
        match provider.reader() {
            Reader::Files(_) => {
                LogFile::list(provider, roots, skipped).into_iter().map(Self::File).collect()
            }
            Reader::Store(load) => {
                let tasks = load(store, project, skipped).into_iter();
                tasks.map(|task| Self::Task(provider, task)).collect()
            }
        }
    }

    pub(crate) fn provider(&self) -> Provider {
        match self {
            Self::File(file) => file.provider,
            Self::Task(provider, _) => *provider,
        }
    }

    /// The id that the log's name suggests. Only [`OpenLog::session`] is sure.
    pub(crate) fn likely_id(&self) -> &str {
        match self {
            Self::File(file) => file.likely_id(),
            Self::Task(_, task) => &task.id,
        }
    }

    pub(crate) fn open<'a>(&'a self, buffer: &'a mut Vec<u8>) -> io::Result<OpenLog<'a>> {
        Ok(match self {
            Self::File(file) => OpenLog::File(file.open(buffer)?),
            Self::Task(_, task) => OpenLog::Task(task),
        })
    }
}

pub(crate) enum OpenLog<'a> {
    File(OpenFile<'a>),
    Task(&'a TaskLog),
}

impl OpenLog<'_> {
    /// Nothing for a subagent's side chain.
    pub(crate) fn session(&mut self) -> io::Result<Option<Session>> {
        match self {
            Self::File(file) => file.session(),
            Self::Task(task) => Ok(Some(Session::named(&task.id))),
        }
    }

    /// Visits each record, except perhaps those that `prefilter` rules out.
    pub(crate) fn read(
        &mut self,
        prefilter: Option<&Prefilter>,
        mut visit: impl FnMut(&LogRecord),
    ) -> ReadSummary {
        match self {
            Self::File(file) => file.read(prefilter, &mut visit),
            Self::Task(task) => {
                task.records.iter().for_each(visit);
                ReadSummary::default()
            }
        }
    }
}
