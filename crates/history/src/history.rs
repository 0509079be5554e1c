//! The use cases, shared by every face.

use std::path::PathBuf;

use jiff::{Timestamp, ZonedDateTime};
use wtk_store::Store;

use crate::catalog::{Catalog, Roots};
use crate::criteria::Criteria;
use crate::error::Error;
use crate::hit::Order;
use crate::reference::Provider;
use crate::reply::{Shape, reply};
use crate::request::{Detail, Mode, Search, Sets, Show, Sort, Status, Zoom};
use crate::response::{Found, Overview, ProviderCount, SetList, WorkSet};
use crate::scan::{Progress, Scan, Scanned};
use crate::sets::{Last, SavedSet, SetName, Shelf};

const SEARCH_LIMIT: usize = 20;
/// How many records of the logs a filter, show or zoom takes in unless told. A set is taken whole.
const WIDE_LIMIT: usize = 1000;
const ZOOM_CONTEXT: usize = 3;
const WORKSET_SCHEMA: u32 = 2;

/// One project's past, and all that is needed to search it. Make one for each call.
pub struct History<'a> {
    /// Where the agents keep their logs.
    pub roots: Roots,
    /// The checkout, then its other worktrees. A session that began in or under one is the project's.
    pub folders: Vec<PathBuf>,
    /// Holds the journal and the sets.
    pub store: &'a Store,
    /// The project's path from the checkout's root, as the store knows it; empty for the root.
    pub project: &'a str,
    /// Where `@last` is kept.
    pub last: &'a Last,
    /// The time, in the zone in which times with no offset are read.
    pub now: ZonedDateTime,
    /// The ids of the agent sessions that are making the call, as far as they are known.
    pub current_sessions: Vec<String>,
    /// Roughly the most bytes that a result may hold; `None` for no bound.
    pub budget: Option<usize>,
    /// Called after each log, from any thread.
    pub progress: &'a (dyn Fn(Progress) + Sync),
    /// Asked before each log, from any thread. Once it is true, the call ends and saves nothing.
    pub is_cancelled: &'a (dyn Fn() -> bool + Sync),
}

impl History<'_> {
    /// Finds records, in all logs unless told otherwise, and makes them `@last`.
    pub fn search(&self, request: &Search) -> Result<Found, Error> {
        self.find(request, request.source.as_deref().unwrap_or("all"), SEARCH_LIMIT)
    }

    /// Like [`History::search`], but narrows `@last` unless told otherwise, and keeps all of a set.
    pub fn filter(&self, request: &Search) -> Result<Found, Error> {
        let source = request.source.as_deref().unwrap_or("@last");
        self.find(request, source, wide_limit(source))
    }

    /// Reads records: a set's in its own order, others newest first. It writes nothing.
    pub fn show(&self, request: &Show) -> Result<Found, Error> {
        self.check_folder(request.cwd.as_deref())?;
        let shape = match request.mode.unwrap_or_default() {
            Mode::Full => Shape::Contents,
            Mode::Timeline | Mode::Compact | Mode::Md => Shape::Items,
            Mode::Refs => Shape::Refs,
        };
        let offset = request.offset.unwrap_or(0);
        let excerpt =
            (shape == Shape::Contents).then(|| offset..offset.saturating_add(self.budget()));
        let scan = Scan { excerpt, ..self.listing(&request.source) };
        let (_, scanned) = scan.select(&request.source, request.all_projects)?;
        self.require_wanted()?;
        match scanned.hits.as_slice() {
            [hit] => match &hit.excerpt {
                Some(excerpt) if offset > excerpt.length => {
                    Err(Error::OffsetPastEnd(excerpt.length))
                }
                _ => Ok(()),
            },
            _ if offset > 0 => Err(Error::OffsetIntoSeveral(scanned.total)),
            _ => Ok(()),
        }?;
        Ok(reply(scanned, shape, self.budget()))
    }

    /// Adds to each record the neighbouring turns of its session, and makes them all `@last`.
    pub fn zoom(&self, request: &Zoom) -> Result<Found, Error> {
        self.check_folder(request.cwd.as_deref())?;
        let name = request.save.as_deref().map(SetName::parse_new).transpose()?;
        let source = request.source.as_deref().unwrap_or("@last");
        let (catalog, mut scanned) = self.listing(source).select(source, request.all_projects)?;
        let [before, after] = [request.before, request.after]
            .map(|side| side.or(request.context).unwrap_or(ZOOM_CONTEXT));
        let window = |turn: usize| turn.saturating_sub(before)..=turn.saturating_add(after);
        let left_out = scanned.total - scanned.hits.len();
        scanned.hits = Scan::new(self).surroundings(&catalog, &scanned.hits, window);
        scanned.total = scanned.hits.len() + left_out;
        self.keep(scanned, name.as_ref(), request.detail.unwrap_or_default())
    }

    /// Lists the project's sets, after deleting one if asked to.
    pub fn sets(&self, request: &Sets) -> Result<SetList, Error> {
        let deleted = request.delete.as_deref().map(|name| name.strip_prefix('@').unwrap_or(name));
        if let Some(name) = deleted {
            self.shelf().delete(&SetName::parse(name)?)?;
        }
        Ok(SetList { sets: self.shelf().list(), deleted: deleted.map(str::to_owned) })
    }

    /// Counts the project's sessions and lists its sets. It writes nothing.
    pub fn status(&self, request: &Status) -> Result<Overview, Error> {
        self.check_folder(request.cwd.as_deref())?;
        let count = |&name| {
            let catalog = Catalog::new(self, &[name]);
            let (mut sessions, mut skipped) = catalog.sessions(|_| true);
            sessions.retain(|(log, session)| self.owns(&catalog.logs[*log], session));
            skipped += catalog.skipped;
            let error = (skipped.files > 0).then(|| format!("unreadable files: {}", skipped.files));
            ProviderCount { name, sessions: sessions.len(), error }
        };
        Ok(Overview {
            version: env!("CARGO_PKG_VERSION").to_owned(),
            providers: Provider::ALL.iter().map(count).collect(),
            vars: self.shelf().list(),
        })
    }

    fn find(&self, request: &Search, source: &str, default_limit: usize) -> Result<Found, Error> {
        self.check_folder(request.cwd.as_deref())?;
        let name = request.save.as_deref().map(SetName::parse_new).transpose()?;
        let order = Order::By(request.sort.unwrap_or_default());
        let limit = request.limit.or(request.latest).unwrap_or(default_limit);
        let scan = Scan {
            criteria: Criteria::new(request, &self.now)?,
            order: if request.latest.is_some() { Order::By(Sort::Newest) } else { order },
            keep: request.latest.unwrap_or(limit),
            in_parts: request.parts,
            excluded: if request.exclude_current { self.running_sessions() } else { Vec::new() },
            ..Scan::new(self)
        };
        let (_, mut scanned) = scan.select(source, request.all_projects)?;
        scanned.hits.sort_by_cached_key(|hit| hit.standing.rank(order));
        scanned.hits.truncate(limit);
        self.keep(scanned, name.as_ref(), request.detail.unwrap_or_default())
    }

    /// A scan for all that `source` names, in its own order.
    fn listing(&self, source: &str) -> Scan<'_> {
        Scan { order: Order::Saved, keep: wide_limit(source), ..Scan::new(self) }
    }

    fn keep(
        &self,
        scanned: Scanned,
        name: Option<&SetName>,
        detail: Detail,
    ) -> Result<Found, Error> {
        self.require_wanted()?;
        let members = scanned.hits.iter().map(|hit| hit.member.clone()).collect();
        let now = self.now.timestamp();
        let created_at = Timestamp::from_second(now.as_second()).unwrap_or(now);
        let set = SavedSet { created_at, members };
        if let Some(name) = name {
            self.shelf().save(name, &set)?;
        }
        let shape = if detail == Detail::Refs { Shape::Refs } else { Shape::Items };
        let mut found = reply(scanned, shape, self.budget());
        found.saved_as = name.map(|name| name.as_str().to_owned());
        // A checkout that cannot be written can still be searched.
        if let Err(error) = self.shelf().save(&SetName::last(), &set) {
            found.notes.push(format!("This result did not become @last: {error}."));
        } else if found.count < set.members.len() {
            let (next, last) = (found.count + 1, set.members.len());
            found.notes.push(format!("Show `@last[{next}..{last}]` for the rest."));
        }
        if detail == Detail::Workset {
            found.workset = Some(WorkSet {
                schema_version: WORKSET_SCHEMA,
                created_at: set.created_at,
                cwd: self
                    .folders
                    .first()
                    .map(|root| root.display().to_string())
                    .unwrap_or_default(),
                name: found.saved_as.clone(),
                records: found.items.take().unwrap_or_default(),
                anchors: found.anchors.clone(),
            });
        }
        Ok(found)
    }

    /// A cancelled scan has read only some of the logs, and must not pass for a result.
    fn require_wanted(&self) -> Result<(), Error> {
        if (self.is_cancelled)() { Err(Error::Cancelled) } else { Ok(()) }
    }

    pub(crate) fn shelf(&self) -> Shelf<'_> {
        Shelf::new(self.store, self.project, self.last)
    }

    fn budget(&self) -> usize {
        self.budget.unwrap_or(usize::MAX)
    }
}

fn wide_limit(source: &str) -> usize {
    if source.starts_with('@') { usize::MAX } else { WIDE_LIMIT }
}
