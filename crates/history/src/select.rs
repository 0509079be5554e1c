//! From a source to the logs and turns that it names.

use std::collections::{BTreeMap, HashMap, HashSet};
use std::ops::RangeInclusive;

use crate::catalog::{Catalog, Located};
use crate::error::Error;
use crate::hit::Hit;
use crate::logs::{Provider, Session, is_of_thread};
use crate::response::Loss;
use crate::scan::{Scan, Scanned, Target, Want};
use crate::sets::Pick;
use crate::sivtr;
use crate::skipped::Skipped;
use crate::source::{Selector, Source, Turns};

/// How many of the sessions that share a prefix an error names.
const NAMED_SESSIONS: usize = 8;

impl Scan<'_> {
    pub(crate) fn select(
        &self,
        source: &str,
        all_projects: bool,
    ) -> Result<(Catalog, Scanned), Error> {
        match Source::parse(source)? {
            Source::Set(name, picks) => {
                let set = match self.history.saved_sets().load(&name) {
                    Err(error @ Error::UnknownSet { .. }) => {
                        sivtr::load(self.history, &name)?.ok_or(error)?
                    }
                    own => own?,
                };
                self.members(&set.pick(&name, picks.as_deref())?)
            }
            Source::Logs(mut selector) => {
                selector.all_projects |= all_projects;
                let (catalog, scanned) = self.turns(&selector)?;
                if selector.is_full_ref() && scanned.named == 0 && self.excluded.is_empty() {
                    return Err(Error::UnknownRecord(source.to_owned()));
                }
                Ok((catalog, scanned))
            }
        }
    }

    fn turns(&self, selector: &Selector) -> Result<(Catalog, Scanned), Error> {
        let Selector { providers, turns, all_projects, .. } = selector;
        let catalog = Catalog::new(self.history, providers);
        let (sessions, skipped) = match &selector.session {
            Some(prefix) => self.resolve(&catalog, selector, prefix)?,
            None => Default::default(),
        };
        let targets: Vec<_> = if selector.session.is_some() {
            let named = |log, session| Target { log, want: Want::Named { turns, session } };
            sessions.iter().map(|(log, session)| named(*log, session)).collect()
        } else {
            let any = |log| Target { log, want: Want::Any { turns, all_projects: *all_projects } };
            (0..catalog.logs.len()).map(any).collect()
        };
        let mut scanned = self.run(&catalog, &targets);
        scanned.skipped += skipped;
        Ok((catalog, scanned))
    }

    /// A whole id wins, and reaches any project, so that every printed ref can be shown.
    pub(crate) fn resolve(
        &self,
        catalog: &Catalog,
        selector: &Selector,
        prefix: &str,
    ) -> Result<(Vec<Located>, Skipped), Error> {
        let (mut sessions, skipped) = catalog.sessions_with(&HashSet::from([prefix]));
        let is_exact = sessions.iter().any(|(_, session)| session.id == prefix);
        sessions.retain(|(log, session)| {
            let log = &catalog.logs[*log];
            if !is_exact {
                session.id.starts_with(prefix)
                    && (selector.all_projects || self.history.owns(log, session))
            } else if log.provider().has_continuations() && !selector.is_full_ref() {
                is_of_thread(&session.id, prefix)
            } else {
                session.id == prefix
            }
        });
        let mut ids: Vec<_> = sessions.iter().map(|(_, session)| session.id.clone()).collect();
        ids.sort();
        ids.dedup();
        if selector.is_full_ref() && ids.len() > 1 {
            ids.truncate(NAMED_SESSIONS);
            return Err(Error::AmbiguousSession { prefix: prefix.to_owned(), sessions: ids });
        }
        Ok((sessions, skipped))
    }

    fn members(&self, members: &[Pick]) -> Result<(Catalog, Scanned), Error> {
        let mut by_session: HashMap<_, Vec<_>> = HashMap::new();
        for pick in members {
            let reference = &pick.member.reference;
            let set = pick.member.sivtr_set.as_deref();
            let key = (set, reference.provider, reference.session.as_str());
            by_session.entry(key).or_default().push(pick.clone());
        }
        let in_logs = || by_session.keys().filter(|(set, ..)| set.is_none());
        let is_used = |provider: &Provider| in_logs().any(|(_, used, _)| used == provider);
        let providers: Vec<_> = Provider::with_logs().filter(is_used).collect();
        let mut catalog = Catalog::new(self.history, &providers);
        let (sessions, skipped) = catalog.sessions_with(&in_logs().map(|key| key.2).collect());
        let mut sessions: Vec<_> = sessions.into_iter().map(|(log, it)| (None, log, it)).collect();
        for set in by_session.keys().filter_map(|key| key.0).collect::<HashSet<_>>() {
            for log in sivtr::logs(self.history, set) {
                sessions.push((Some(set), catalog.logs.len(), Session::named(log.likely_id())));
                catalog.logs.push(log);
            }
        }
        let targets = sessions.iter().filter_map(|(set, log, session)| {
            let members = by_session.get(&(*set, catalog.logs[*log].provider(), &session.id))?;
            Some(Target { log: *log, want: Want::Members { members, session } })
        });
        let mut scanned = self.run(&catalog, &targets.collect::<Vec<_>>());
        scanned.skipped += skipped;
        scanned.account_for(members);
        match scanned.missing.first().filter(|_| scanned.intact.is_empty()) {
            None => Ok((catalog, scanned)),
            Some(missing) => Err(match missing.reason {
                Loss::Gone => Error::RecordGone(missing.reference.clone()),
                Loss::Altered => Error::RecordAltered(missing.reference.clone()),
            }),
        }
    }

    /// The turns in each hit's `window`, hit by hit, each turn once.
    pub(crate) fn surroundings(
        &self,
        catalog: &Catalog,
        hits: &[Hit],
        window: impl Fn(usize) -> RangeInclusive<usize>,
    ) -> Vec<Hit> {
        let mut windows = BTreeMap::new();
        for Hit { keys, member, .. } in hits {
            let (_, ranges) = windows.entry(keys.log).or_insert((member, Vec::new()));
            ranges.push(window(keys.turn));
        }
        let wanted = windows.into_iter().map(|(log, (member, ranges))| {
            (log, Session::named(&member.reference.session), Turns::Ranges(ranges))
        });
        let wanted: Vec<_> = wanted.collect();
        let targets = wanted.iter().map(|(log, session, turns)| Target {
            log: *log,
            want: Want::Named { turns, session },
        });
        let found = self.run(catalog, &targets.collect::<Vec<_>>()).hits.into_iter();
        let mut found: BTreeMap<_, _> =
            found.map(|hit| ((hit.keys.log, hit.keys.turn), hit)).collect();
        let mut ordered = Vec::new();
        for Hit { keys, .. } in hits {
            let (first, last) = window(keys.turn).into_inner();
            let range = (keys.log, first)..=(keys.log, last);
            ordered.extend(found.extract_if(range, |_, _| true).map(|(_, hit)| hit));
        }
        ordered
    }
}
