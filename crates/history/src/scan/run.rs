//! Reads logs side by side and keeps the best hits, in memory that follows their number.

use std::collections::BTreeMap;
use std::io;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::{Mutex, MutexGuard, PoisonError};

use super::{Scan, Scanned, Target, Want};
use crate::catalog::{Catalog, map_with_buffer};
use crate::fork::Copies;
use crate::history::{Owner, Progress};
use crate::hit::{self, Excerpt, Hit, Rank, SortKeys};
use crate::logs::{Log, OpenLog, Session, is_of_thread};
use crate::prefilter::Prefilter;
use crate::record::{LogRecord, Passage};
use crate::reference::{PartId, Ref};
use crate::response::TurnState;
use crate::sets::{Member, Pick};
use crate::skipped::Skipped;

/// Fewer logs than this are parsed whole, which is quick enough and counts every damaged line.
const SKIM_FROM: usize = 64;

impl Scan<'_> {
    pub(crate) fn run(&self, catalog: &Catalog, targets: &[Target<'_>]) -> Scanned {
        let prefilter = self.criteria.prefilter();
        let skims = targets.len() >= SKIM_FROM && !prefilter.is_empty();
        let run = Run { scan: self, catalog, prefilter, skims, state: Mutex::default() };
        let done = AtomicUsize::new(0);
        map_with_buffer(targets, |buffer, target| {
            if (self.history.is_cancelled)() {
                return;
            }
            match run.read(target, buffer) {
                // A log may be archived or deleted at any moment.
                Err(error) if error.kind() != io::ErrorKind::NotFound => {
                    run.state().scanned.skipped.files += 1;
                }
                _ => {}
            }
            let done = done.fetch_add(1, Ordering::Relaxed) + 1;
            (self.history.progress)(Progress { done, total: targets.len() });
        });
        let State { best, mut scanned } = std::mem::take(&mut *run.state());
        scanned.hits = best.into_values().collect();
        scanned.skipped += catalog.skipped;
        scanned
    }
}

struct Run<'a> {
    scan: &'a Scan<'a>,
    catalog: &'a Catalog,
    prefilter: Prefilter,
    /// Whether the prefilter rules out single turns too.
    skims: bool,
    state: Mutex<State>,
}

#[derive(Default)]
struct State {
    best: BTreeMap<Rank, Hit>,
    scanned: Scanned,
}

impl Run<'_> {
    fn state(&self) -> MutexGuard<'_, State> {
        self.state.lock().unwrap_or_else(PoisonError::into_inner)
    }

    fn read(&self, target: &Target<'_>, buffer: &mut Vec<u8>) -> io::Result<()> {
        let log = &self.catalog.logs[target.log];
        let mut open = log.open(buffer)?;
        let session = match target.want {
            Want::Any { all_projects, .. } => match self.admit(log, &mut open, all_projects)? {
                Some(session) => session,
                None => return Ok(()),
            },
            Want::Named { session, .. } | Want::Members { session, .. } => session.clone(),
        };
        let mut copies = match target.want {
            Want::Any { all_projects, .. } => Copies::of(&session, self.catalog, |log, parent| {
                all_projects || self.scan.history.owns(log, parent)
            }),
            Want::Named { .. } | Want::Members { .. } => Copies::default(),
        };
        // A fork's copies, and a set's members, are checked whether or not they match.
        let skims = self.skims && matches!(target.want, Want::Any { .. }) && copies.is_empty();
        let prefilter = if skims { Some(&self.prefilter) } else { None };
        let read = open.read(prefilter, |record| match target.want {
            Want::Any { .. } if record.copied || copies.has_next(record) => {}
            Want::Any { turns, .. } | Want::Named { turns, .. } => {
                if turns.contains(record) {
                    self.consider(target.log, &session, record, turns.part(), 0);
                }
            }
            Want::Members { members, .. } => {
                for Pick { position, index, member } in members {
                    if record.is_at(member.reference.place) && self.verify(*index, member, record) {
                        self.consider(
                            target.log,
                            &session,
                            record,
                            member.reference.part,
                            *position,
                        );
                    }
                }
            }
        });
        let mut state = self.state();
        state.scanned.skipped += read.skipped;
        for turn in read.rolled_back {
            let hits = state.best.values_mut();
            for hit in hits.filter(|hit| (hit.keys.log, hit.keys.turn) == (target.log, turn)) {
                hit.summary.state = Some(TurnState::RolledBack);
            }
        }
        Ok(())
    }

    /// The log's session, if it is in scope and its bytes leave room for a match.
    fn admit(
        &self,
        log: &Log,
        open: &mut OpenLog<'_>,
        all_projects: bool,
    ) -> io::Result<Option<Session>> {
        let is_in_scope = |session: &Session| {
            if all_projects {
                return true;
            }
            let owner = self.scan.history.owner(log, session);
            if owner == Owner::Unknown {
                self.state().scanned.ownerless += 1;
            }
            owner == Owner::Project
        };
        if let OpenLog::File(file) = open {
            // Prefiltering a short log costs less than parsing its header; a long one is worth it.
            if !file.is_short()? && !file.session()?.as_ref().is_some_and(is_in_scope) {
                return Ok(None);
            }
            let mut skipped = Skipped::default();
            if !file.may_match(&self.prefilter, &mut skipped)? {
                self.state().scanned.skipped += skipped;
                return Ok(None);
            }
        }
        Ok(open.session()?.filter(is_in_scope))
    }

    /// True the first time that a member is found as it was saved.
    fn verify(&self, index: usize, member: &Member, record: &LogRecord) -> bool {
        if member.is_still(record) {
            return self.state().scanned.intact.insert(index);
        }
        self.state().scanned.altered.insert(index);
        false
    }

    fn consider(
        &self,
        log: usize,
        session: &Session,
        record: &LogRecord,
        part: Option<PartId>,
        position: usize,
    ) {
        if self.scan.excluded.iter().any(|id| is_of_thread(&session.id, id)) {
            return;
        }
        let passages = match part {
            None if self.scan.in_parts => record.passages().collect(),
            _ => Vec::from_iter(record.passage(part)),
        };
        for passage in passages {
            self.state().scanned.named += 1;
            let Some(score) = self.scan.criteria.judge(&session.id, passage) else { continue };
            let reference = Ref {
                provider: self.catalog.logs[log].provider(),
                session: session.id.clone(),
                place: record.place(),
                part: passage.part,
            };
            let LogRecord { turn, time, .. } = *record;
            let keys =
                SortKeys { log, turn, position, score, time, reference: reference.to_string() };
            self.offer(keys, reference, passage);
        }
    }

    fn offer(&self, keys: SortKeys, reference: Ref, passage: Passage<'_>) {
        let Scan { criteria, order, keep, excerpt, .. } = self.scan;
        let rank = keys.rank(*order);
        let is_among_best = {
            let State { best, scanned } = &mut *self.state();
            scanned.total += 1;
            best.len() < *keep || best.last_key_value().is_some_and(|(worst, _)| rank < *worst)
        };
        if is_among_best {
            let member = Member::new(reference, passage.record);
            let summary = hit::summary(&member, passage, criteria);
            let excerpt = excerpt.as_ref().map(|wanted| Excerpt::new(passage, wanted));
            let best = &mut self.state().best;
            best.insert(rank, Hit { keys, member, summary, excerpt });
            if best.len() > *keep {
                best.pop_last();
            }
        }
    }
}
