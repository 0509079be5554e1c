//! The use cases, shared by every face.

use jiff::Timestamp;

use crate::catalog::Catalog;
use crate::criteria::Criteria;
use crate::error::Error;
use crate::history::History;
use crate::hit::Order;
use crate::logs::{Log, Provider};
use crate::reply::{Shape, reply};
use crate::request::{Detail, Mode, Search, Sets, Show, Sort, Status, Zoom};
use crate::response::{Found, Overview, ProviderCount, SetList, SetSummary, WorkSet};
use crate::scan::{Scan, Scanned};
use crate::sets::{SavedSet, SetName};
use crate::sivtr;

const SEARCH_LIMIT: usize = 20;
/// How many records of the logs a filter, show or zoom takes in unless told. A set is taken whole.
const WIDE_LIMIT: usize = 1000;
const ZOOM_CONTEXT: usize = 3;
const WORKSET_SCHEMA: u32 = 2;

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
            Mode::Timeline | Mode::Compact | Mode::Md => Shape::Summaries,
            Mode::Refs => Shape::Refs,
        };
        let offset = request.offset.unwrap_or(0);
        let excerpt = match shape {
            Shape::Contents => Some(offset..offset.saturating_add(self.budget())),
            Shape::Refs | Shape::Summaries => None,
        };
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
            self.saved_sets().delete(&SetName::parse(name)?)?;
        }
        Ok(SetList { sets: self.all_sets(), deleted: deleted.map(str::to_owned) })
    }

    /// Counts the project's sessions and lists its sets. It writes nothing.
    pub fn status(&self, request: &Status) -> Result<Overview, Error> {
        self.check_folder(request.cwd.as_deref())?;
        let count = |name| {
            let catalog = Catalog::new(self, &[name]);
            let (mut sessions, mut skipped) = catalog.sessions(|_| true);
            sessions.retain(|(log, session)| self.owns(&catalog.logs[*log], session));
            skipped += catalog.skipped;
            let error = match skipped.files {
                0 => None,
                files => Some(format!("unreadable files: {files}")),
            };
            ProviderCount { name, sessions: sessions.len(), error }
        };
        Ok(Overview {
            version: env!("CARGO_PKG_VERSION").to_owned(),
            providers: Provider::with_logs().map(count).collect(),
            vars: self.all_sets(),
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
        scanned.hits.sort_by_cached_key(|hit| hit.keys.rank(order));
        scanned.hits.truncate(limit);
        self.keep(scanned, name.as_ref(), request.detail.unwrap_or_default())
    }

    /// The project's own sets, and then those that sivtr saved in it under other names.
    fn all_sets(&self) -> Vec<SetSummary> {
        let mut sets = self.saved_sets().list();
        let mut others = sivtr::list(self);
        others.retain(|other| sets.iter().all(|own| own.name != other.name));
        sets.extend(others);
        sets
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
            self.saved_sets().save(name, &set)?;
        }
        let shape = if detail == Detail::Refs { Shape::Refs } else { Shape::Summaries };
        let mut found = reply(scanned, shape, self.budget());
        found.saved_as = name.map(|name| name.as_str().to_owned());
        // A checkout that cannot be written can still be searched.
        if let Err(error) = self.saved_sets().save(&SetName::last(), &set) {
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

    /// The sessions that the caller named, or else each agent's last written one in this project.
    fn running_sessions(&self) -> Vec<String> {
        if !self.current_sessions.is_empty() {
            return self.current_sessions.clone();
        }
        let last_written = |provider| {
            let mut logs = Catalog::new(self, &[provider]).logs;
            logs.sort_by_cached_key(|log| match log {
                Log::File(file) => file.path.metadata().and_then(|file| file.modified()).ok(),
                Log::Task(..) => None,
            });
            let buffer = &mut Vec::new();
            let own = |log: &Log| {
                log.open(buffer).ok()?.session().ok()?.filter(|session| self.owns(log, session))
            };
            logs.iter().rev().find_map(own).map(|session| session.id)
        };
        Provider::agents().filter_map(last_written).collect()
    }

    fn budget(&self) -> usize {
        self.budget.unwrap_or(usize::MAX)
    }
}

fn wide_limit(source: &str) -> usize {
    if source.starts_with('@') { usize::MAX } else { WIDE_LIMIT }
}
