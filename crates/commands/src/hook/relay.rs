//! What one call of a hook leaves for a later one, so that each brief reaches the right agent once.

use std::time::{Duration, UNIX_EPOCH};

use serde::{Deserialize, Serialize};
use wtk_model::{Digest, Timestamp};
use wtk_tasks::session::Note;

use super::LOCK_PATIENCE;
use crate::Project;

/// A host that runs two hooks in turn waits no longer than this for the first.
const CLAIM_LIFE: Duration = Duration::from_secs(10);

/// Why a session is given a brief.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(tag = "occasion", rename_all = "lowercase")]
pub enum Occasion {
    /// It is new, and may be about something else.
    New,
    /// It goes on after a break.
    Resumed,
    /// Its context was compacted.
    Compacted,
}

/// How far a session's log has been searched for compactions, where the host announces none.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Bookmark {
    /// The bytes that need no second look.
    pub offset: u64,
    /// The last summary that was found.
    pub summary: Option<Digest>,
}

/// The last brief that a session was given, where the host may not keep it.
#[derive(Debug, Serialize, Deserialize)]
pub struct KeptBrief {
    /// What the agent was told, up to the recap.
    pub text: String,
    /// What the recap was made from. No word of a log is stored, so it is made again.
    #[serde(default)]
    pub recap: Option<KeptRecap>,
    /// Whether it may never have reached the conversation.
    pub may_be_lost: bool,
}

/// The part of a log that a recap was made from.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub struct KeptRecap {
    /// What came before this was left out.
    pub since: Option<Timestamp>,
    /// The offset at which the log ended.
    pub end: u64,
}

#[derive(Serialize, Deserialize)]
struct Subagents {
    running: u32,
}

#[derive(Default, Serialize, Deserialize)]
struct Claims {
    claims: Vec<Claim>,
}

/// An event that one hook has taken, and that another may yet be given.
#[derive(Serialize, Deserialize)]
struct Claim {
    event: Digest,
    hook: String,
    /// Since the Unix epoch.
    at: Duration,
}

/// Notes that the session is to get a brief.
pub fn owe_brief(project: &Project, occasion: Occasion) {
    project.note(Note::Owed, &occasion);
}

/// Why the session is to get a brief, if it is. Of several callers, one is told.
pub fn take_owed_brief(project: &Project) -> Option<Occasion> {
    project.noted(Note::Owed).filter(|_| project.take_note(Note::Owed))
}

/// The session's bookmark.
pub fn bookmark(project: &Project) -> Bookmark {
    project.noted(Note::Bookmark).unwrap_or_default()
}

/// Moves the bookmark, if it is still at `from`. Of several callers, one is told `true`.
pub fn move_bookmark(project: &Project, from: Bookmark, to: Bookmark) -> bool {
    let lock = project.lock_notes(LOCK_PATIENCE);
    lock.is_some() && bookmark(project) == from && project.note(Note::Bookmark, &to)
}

/// Keeps `brief` in place of the session's earlier one.
pub fn keep_brief(project: &Project, brief: Option<&KeptBrief>) {
    match brief {
        Some(brief) => project.note(Note::Brief, brief),
        None => project.take_note(Note::Brief),
    };
}

/// The brief that was last kept for the session.
pub fn kept_brief(project: &Project) -> Option<KeptBrief> {
    project.noted(Note::Brief)
}

/// How many subagents the session is waiting for, where the host does not mark their events.
pub fn subagents(project: &Project) -> u32 {
    project.noted(Note::Subagents).map_or(0, |Subagents { running }| running)
}

/// Changes the count of [`subagents`].
pub fn count_subagents(project: &Project, change: fn(u32) -> u32) {
    let _lock = project.lock_notes(LOCK_PATIENCE);
    match change(subagents(project)) {
        0 => project.take_note(Note::Subagents),
        running => project.note(Note::Subagents, &Subagents { running }),
    };
}

/// Whether `hook` is to answer `event`. Of two hooks that are both given it, the first is.
///
/// Where that cannot be settled both are: a brief too many costs less than none.
pub fn claim_event(project: &Project, event: Digest, hook: &str) -> bool {
    let _lock = project.lock_notes(LOCK_PATIENCE * 5);
    let now = UNIX_EPOCH.elapsed().unwrap_or_default();
    let Claims { mut claims } = project.noted(Note::Claims).unwrap_or_default();
    claims.retain(|claim| claim.at.abs_diff(now) < CLAIM_LIFE);

    let is_taken = claims.iter().any(|claim| claim.event == event && claim.hook != hook);
    claims.retain(|claim| claim.event != event);
    if !is_taken {
        claims.push(Claim { event, hook: hook.to_owned(), at: now });
    }
    project.note(Note::Claims, &Claims { claims });
    !is_taken
}
