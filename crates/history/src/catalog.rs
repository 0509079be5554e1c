//! Which logs there are, and which of them a session's id names.

use std::collections::HashSet;
use std::io;

use rayon::prelude::*;

use crate::history::History;
use crate::logs::{Log, Provider, Session};
use crate::skipped::Skipped;

/// Fewer logs than this are read sooner than a thread pool starts.
const PARALLEL_FROM: usize = 8;

/// The logs of some providers, as they were at the start of one call.
pub(crate) struct Catalog {
    pub logs: Vec<Log>,
    pub skipped: Skipped,
}

/// A log by its index in the catalog, and its session.
pub(crate) type Located = (usize, Session);

impl Catalog {
    pub(crate) fn new(history: &History<'_>, providers: &[Provider]) -> Self {
        let History { roots, store, project, .. } = history;
        let (mut logs, mut skipped) = (Vec::new(), Skipped::default());
        for &provider in providers {
            logs.extend(Log::list(provider, roots, store, project, &mut skipped));
        }
        Self { logs, skipped }
    }

    /// Reads the header of each log that `is_candidate` picks.
    pub(crate) fn sessions(&self, is_candidate: impl Fn(&Log) -> bool) -> (Vec<Located>, Skipped) {
        let logs = self.logs.iter().enumerate();
        let logs: Vec<_> = logs.filter(|(_, log)| is_candidate(log)).collect();
        let headers = map_with_buffer(&logs, |buffer, (index, log)| {
            io::Result::Ok(log.open(buffer)?.session()?.map(|session| (*index, session)))
        });
        let files = headers.iter().filter(|header| header.is_err()).count();
        (headers.into_iter().flatten().flatten().collect(), Skipped { files, lines: 0 })
    }

    /// Sessions among which are those with these ids. Files are named after their sessions, so
    /// every header is read only when an id is not where its name says.
    pub(crate) fn sessions_with(&self, ids: &HashSet<&str>) -> (Vec<Located>, Skipped) {
        let (sessions, skipped) = self.sessions(|log| {
            let id = log.likely_id();
            ids.contains(id) || id.rsplit_once('_').is_some_and(|(thread, _)| ids.contains(thread))
        });
        let found: HashSet<_> = sessions.iter().map(|(_, session)| session.id.as_str()).collect();
        if ids.is_subset(&found) { (sessions, skipped) } else { self.sessions(|_| true) }
    }
}

/// Maps in order, in parallel where that pays, lending each call a read buffer.
pub(crate) fn map_with_buffer<T: Sync, R: Send>(
    items: &[T],
    work: impl Fn(&mut Vec<u8>, &T) -> R + Sync + Send,
) -> Vec<R> {
    if items.len() < PARALLEL_FROM {
        let mut buffer = Vec::new();
        items.iter().map(|item| work(&mut buffer, item)).collect()
    } else {
        items.par_iter().map_init(Vec::new, work).collect()
    }
}
