//! The blocks that a file has held in Git's history.
//!
//! Most versions say nothing that a later one does not, and are left out. What is left is cached by
//! commit, so that the next call reads only the commits that are new.

use std::collections::{BTreeSet, HashMap};
use std::sync::{Arc, Mutex, PoisonError};

use serde::{Deserialize, Serialize};
use wtk_git::{Repository, Tracked, Version};
use wtk_markdown::Text;
use wtk_model::limits::FILE_BYTES;
use wtk_model::{Digest, Fact, Ledger, ObjectId, Reading, Says, words};
use wtk_reconcile::endings_in_commit;
use wtk_render::block::{self, Found};

use crate::{Project, Result};

/// Reading a version of a file costs about as much as reading this many commits.
const COMMITS_PER_VERSION: usize = 10;
/// Up to this many commits are read again each time, which is cheaper than keeping a file.
const UNCACHED_COMMITS: usize = 64;

/// The histories that one command has read. Many tasks share that of the state file.
#[derive(Default)]
pub(crate) struct Histories(Mutex<HashMap<(Tracked, ObjectId), Arc<FileHistory>>>);

/// The blocks of one file, from one commit back.
#[derive(Default)]
pub(super) struct FileHistory {
    /// Nearest first.
    pub(super) blocks: Vec<(PastBlock, Reading)>,
    /// The commits in which a block could not be read, each with the name of its task if known.
    pub(super) unreadable: Vec<(ObjectId, Option<String>)>,
    /// See [`Versions::displaced`](wtk_git::Versions::displaced).
    pub(super) displaced: Vec<(ObjectId, String)>,
    /// The commits that this clone lacks.
    missing_commits: Vec<ObjectId>,
    /// The versions that it lacks.
    missing_blobs: Vec<ObjectId>,
    /// For each task, all that `blocks` have of it, and its highest revision.
    known: HashMap<Work, (Ledger, u64)>,
}

/// The name, ids and objective by which blocks are surely of one task.
type Work = (String, BTreeSet<Digest>, Option<Digest>);

#[derive(Clone, Serialize, Deserialize)]
pub(super) struct PastBlock {
    pub(super) commit: ObjectId,
    pub(super) text: String,
    /// In format 1, what the commit ended or answered.
    inferred: Ledger,
}

/// A [`FileHistory`] on disk. It holds for as long as all that was missing still is.
#[derive(Serialize, Deserialize)]
struct Cached {
    tip: ObjectId,
    blocks: Vec<PastBlock>,
    unreadable: Vec<(ObjectId, Option<String>)>,
    displaced: Vec<(ObjectId, String)>,
    missing_commits: Vec<ObjectId>,
    missing_blobs: Vec<ObjectId>,
}

impl Histories {
    /// The history of `tracked` from `tip` back. Only that from HEAD `is_worth_caching`.
    pub(super) fn of(
        &self,
        (project, repo): (&Project, &Repository),
        tracked: &Tracked,
        tip: &ObjectId,
        is_worth_caching: bool,
    ) -> Result<Arc<FileHistory>> {
        let read = || self.0.lock().unwrap_or_else(PoisonError::into_inner);
        let key = (tracked.clone(), tip.clone());
        if let Some(history) = read().get(&key) {
            return Ok(Arc::clone(history));
        }
        let history = Arc::new(FileHistory::read((project, repo), tracked, tip, is_worth_caching)?);
        read().insert(key, Arc::clone(&history));
        Ok(history)
    }
}

impl FileHistory {
    fn read(
        (project, repo): (&Project, &Repository),
        tracked: &Tracked,
        tip: &ObjectId,
        is_worth_caching: bool,
    ) -> Result<Self> {
        let mut history = Self::default();
        let paths = words::joined([&tracked.file].into_iter().chain(&tracked.extent), "\0");
        let question = ["history", &paths];
        let is_within = repo.has_extent(tip, tracked)? == Some(true);
        let cached = if is_within { project.recall::<Cached>(question) } else { None };
        let cached = cached.filter(|it| it.still_holds(repo, tracked));
        let versions = repo.versions(tracked, tip, cached.as_ref().map(|cached| &cached.tip))?;

        (history.missing_commits, history.displaced) = (versions.missing, versions.displaced);
        let mut cost = versions.commits + versions.changes.len() * COMMITS_PER_VERSION;
        for version in &versions.changes {
            for (ids, began_at) in history.add_version(repo, version, |_| true)? {
                for parent in version.comes_after.iter().filter(|parent| **parent != began_at) {
                    history.add_earlier_life(repo, tracked, &ids, (&began_at, parent))?;
                    cost += UNCACHED_COMMITS;
                }
            }
        }
        if let Some(cached) = cached.filter(|_| versions.met_known) {
            history.add_cached(cached);
        }
        if is_worth_caching && cost > UNCACHED_COMMITS {
            project.remember(question, &history.to_cached(tip));
        }
        Ok(history)
    }

    /// A block that was written at `since` first shows after `tip`. Its files may have been removed
    /// in between, as by a revert, and come back. This adds what its task had before that.
    fn add_earlier_life(
        &mut self,
        repo: &Repository,
        tracked: &Tracked,
        ids: &BTreeSet<Digest>,
        (since, tip): (&ObjectId, &ObjectId),
    ) -> Result<()> {
        for last in repo.before_removals(tracked, since, tip)? {
            for version in &repo.versions(tracked, &last, None)?.changes {
                self.add_version(repo, version, |it| !it.ledger.ids.is_disjoint(ids))?;
            }
        }
        Ok(())
    }

    /// Adds the blocks of one version that `wants` picks. Gives the task's ids, and the commit at
    /// the checkpoint, for each that has them.
    fn add_version(
        &mut self,
        repo: &Repository,
        Version { commit, blob, before, .. }: &Version,
        wants: impl Fn(&Reading) -> bool,
    ) -> Result<Vec<(BTreeSet<Digest>, ObjectId)>> {
        let mut starts = Vec::new();
        let Some(bytes) = repo.blob(blob)? else {
            self.missing_blobs.push(blob.clone());
            return Ok(starts);
        };
        let Some(file) = decoded(&bytes) else {
            self.unreadable.push((commit.clone(), None));
            return Ok(starts);
        };
        let names: BTreeSet<_> =
            block::headers_in(file.as_str()).into_iter().map(|it| it.task).collect();
        for name in names {
            let found = block::locate(file.as_str(), &name);
            let blocks = blocks_in(&file, &found, &name);
            // A conflict in the user's own text is no fault of the block.
            if blocks.is_empty() || matches!(found, Found::Damaged { remains: Some(_), .. }) {
                self.unreadable.push((commit.clone(), Some(name.clone())));
            }
            let is_alone = blocks.len() == 1;
            for (text, reading) in blocks.into_iter().filter(|(_, reading)| wants(reading)) {
                let head = reading.record.outline().head.filter(|_| !reading.is_format_1());
                starts.extend(head.map(|head| (reading.ledger.ids.clone(), head)));
                let mut inferred = Ledger::default();
                if let (true, Some(before)) = (is_alone && reading.is_format_1(), before)
                    && let Some(old) = repo.blob(before)?.as_deref().and_then(decoded)
                    && let [(_, old)] =
                        &blocks_in(&old, &block::locate(old.as_str(), &name), &name)[..]
                {
                    inferred = endings_in_commit(old, &reading);
                }
                self.add(PastBlock { commit: commit.clone(), text, inferred }, reading);
            }
        }
        Ok(starts)
    }

    /// Keeps a block, unless those that are kept already say all that it does.
    fn add(&mut self, past: PastBlock, mut reading: Reading) {
        // An earlier commit has the wording that a hand edit took out.
        let has_wording = |fact: &Fact| !fact.is_stand_in || matches!(fact.says, Says::Ending(_));
        reading.ledger = reading.ledger.filtered(has_wording);
        reading.ledger.join(&past.inferred);
        let work =
            (reading.task.clone(), reading.ledger.ids.clone(), reading.record.outline().objective);
        let (known, highest) = self.known.entry(work).or_default();
        let mut joined = known.clone();
        joined.join(&reading.ledger);
        let joined = joined.compacted();
        if joined != *known || reading.revision.number > *highest {
            (*known, *highest) = (joined, reading.revision.number.max(*highest));
            self.blocks.push((past, reading));
        }
    }

    fn add_cached(&mut self, cached: Cached) {
        fn add_new<T: PartialEq>(own: &mut Vec<T>, mut more: Vec<T>) {
            more.retain(|it| !own.contains(it));
            own.append(&mut more);
        }

        for past in cached.blocks {
            if let Ok(reading) = block::decode(&past.text, Vec::new) {
                self.add(past, reading);
            }
        }
        add_new(&mut self.unreadable, cached.unreadable);
        add_new(&mut self.displaced, cached.displaced);
        add_new(&mut self.missing_commits, cached.missing_commits);
        add_new(&mut self.missing_blobs, cached.missing_blobs);
    }

    fn to_cached(&self, tip: &ObjectId) -> Cached {
        Cached {
            tip: tip.clone(),
            blocks: self.blocks.iter().map(|(past, _)| past.clone()).collect(),
            unreadable: self.unreadable.clone(),
            displaced: self.displaced.clone(),
            missing_commits: self.missing_commits.clone(),
            missing_blobs: self.missing_blobs.clone(),
        }
    }
}

impl Cached {
    /// A fetch may have deepened a shallow clone, or filled a partial one.
    fn still_holds(&self, repo: &Repository, tracked: &Tracked) -> bool {
        self.missing_commits
            .iter()
            .all(|commit| matches!(repo.has_extent(commit, tracked), Ok(None)))
            && self.missing_blobs.iter().all(|blob| matches!(repo.blob(blob), Ok(None)))
    }
}

/// The blocks, of any task, in one version of a file.
pub(super) fn readings_in(bytes: &[u8]) -> Vec<Reading> {
    let Some(file) = decoded(bytes) else { return Vec::new() };
    let of_task = |name: String| blocks_in(&file, &block::locate(file.as_str(), &name), &name);
    let names = block::headers_in(file.as_str()).into_iter().map(|header| header.task);
    names.flat_map(of_task).map(|(_, reading)| reading).collect()
}

fn decoded(bytes: &[u8]) -> Option<Text> {
    if bytes.len() as u64 > FILE_BYTES {
        return None;
    }
    Text::decode(bytes).ok()
}

/// Each block of the task `name` whose seal is whole: one, or both sides of a committed conflict.
fn blocks_in(file: &Text, found: &Found, name: &str) -> Vec<(String, Reading)> {
    let versions = found.versions(file.as_str(), name);
    let read = |text: &String| Some((text.clone(), block::decode(text, || versions.clone()).ok()?));
    versions.iter().filter_map(read).collect()
}
