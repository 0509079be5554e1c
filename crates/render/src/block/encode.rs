//! From a record to its block. What matters most comes first: some readers take only 20 lines.

use std::collections::HashSet;

use wtk_model::{
    Answer, CheckStatus, Conditions, Content, Detail, Digest, GitBaseline, Grant, Grounds, ItemId,
    Ownership, Record, Revision, Timestamp, report, words,
};

use super::line::{Line, lines_of};
use super::seal::{END, Head, Sealed};
use super::spelling::{ending_line, item_line};

/// The most uncommitted paths that a block lists for one state of the code.
pub const LISTED_CHANGES: usize = 40;

pub(super) const NEXT: &str = "Next";
pub(super) const CHECKS: &str = "Checks";

/// The labels of the lines that only show facts. They are written afresh and never read back.
pub(super) const SHOWN_FACTS: [&str; 11] = [
    "Done", "Moved", "As of", "Active", "Plan", "Owner", "Offer", "Dispatch", CHECKS, "Observed",
    "Git",
];

/// What makes a record into one revision.
#[derive(Clone, Copy, Debug)]
pub struct Stamp<'a> {
    /// The task's name.
    pub task: &'a str,
    /// The revision's number.
    pub number: u64,
    /// The id of the revision that it is made from.
    pub parent: Option<Digest>,
    /// The time.
    pub at: Timestamp,
}

/// The block for `record`, with `\n` between its lines. `checks` is how they stand at this moment.
pub fn encode(record: &Record, checks: &[report::Check], stamp: Stamp<'_>) -> (String, Revision) {
    with_check_lines(record, check_lines(checks), stamp)
}

/// Like [`encode`], for a writer that has not looked at the code. The checks read as in `old`.
pub fn encode_unchecked(record: &Record, old: &str, stamp: Stamp<'_>) -> (String, Revision) {
    let lines = lines_of(old).into_iter().map(|(_, line)| line);
    with_check_lines(
        record,
        lines.filter(|it| [CHECKS, "Observed"].contains(&&*it.label)).collect(),
        stamp,
    )
}

fn with_check_lines(record: &Record, checks: Vec<Line>, stamp: Stamp<'_>) -> (String, Revision) {
    let mut sealed = Sealed {
        task: stamp.task.to_owned(),
        revision: stamp.number,
        parent: stamp.parent,
        written: stamp.at,
        books: record.books.clone(),
        ..Sealed::default()
    };
    let seen = sealed.books.baseline.iter_mut().filter_map(|baseline| baseline.git.as_mut());
    for git in seen.chain(&mut sealed.books.stock_taken_on).chain(&mut sealed.books.watched) {
        git.content = capped(&git.content);
    }

    let mut lines = heading_lines(record);
    for item in &record.items {
        let id = item.id().to_string();
        if let Detail::Approval(Answer::Granted(Grant { covers, .. })) = &item.detail
            && !covers.is_empty()
        {
            sealed.covers.insert(id.clone(), covers.clone());
        }
        lines.push(seal_line(&mut sealed, id, item_line(item), record, item.id()));
    }
    lines.extend(ownership_lines(&record.books.ownership));
    lines.extend(checks);
    lines.extend(approach_lines(record));
    let git = sealed.books.baseline.as_ref().and_then(|baseline| baseline.git.as_ref());
    lines.extend(git.map(git_line));
    for ending in &record.ended {
        let line = ending_line(ending);
        lines.push(seal_line(&mut sealed, line.label.clone(), line, record, ending.id));
    }
    let spelled: HashSet<Digest> = sealed.heads.values().map(|head| head.id).collect();
    sealed.ledger = record.ledger.filtered(|fact| !spelled.contains(&fact.id));
    sealed.ledger.counters.extend(&record.books.counters);

    let watched = lines.iter().filter(|line| [NEXT, CHECKS].contains(&line.label.as_str()));
    sealed.lines.extend(watched.map(|line| (line.label.clone(), line.digest())));
    sealed.text = Some(Digest::combine(lines.iter().map(Line::digest)));
    let header = sealed.header();
    let (comment, revision) = sealed.comment();
    let visible = lines.iter().map(Line::to_string);
    let all = [header].into_iter().chain(visible).chain([comment, END.to_owned()]);
    (words::joined(all, "\n"), revision)
}

/// Seals the `line` that shows `id`, with the fact behind it, and gives the line back.
fn seal_line(sealed: &mut Sealed, key: String, line: Line, record: &Record, id: ItemId) -> Line {
    if let Some(fact) = record.facts_behind(&id.to_string()).next() {
        sealed.heads.insert(key.clone(), Head::of(fact, id.number));
    }
    sealed.lines.insert(key, line.digest());
    line
}

/// `content` with no more changes than a block lists.
pub fn capped(content: &Content) -> Content {
    let (listed, rest) = content.changes.split_at(content.changes.len().min(LISTED_CHANGES));
    Content {
        head: content.head.clone(),
        fingerprint: content.fingerprint.clone(),
        changes: listed.to_vec(),
        unlisted: content.unlisted + rest.len(),
    }
}

fn heading_lines(record: &Record) -> Vec<Line> {
    let books = &record.books;
    let next =
        record.next.as_ref().map(|next| Line::new(NEXT, next.clone() + &suffix(&books.conditions)));
    let done = books.done.as_ref().map(|done| {
        Line::new("Done", "The task is finished")
            .with("Because", done.because.clone().unwrap_or_default())
    });
    let active = books.active.as_ref().map(|task| Line::new("Active", &task.name));
    let plan = books.following.as_ref().map(|it| Line::new("Plan", &it.plan.path));
    let phase = match (&record.phase, &books.baseline) {
        (Some(phase), _) => Some(Line::new("Phase", phase.clone() + &as_of(books))),
        (None, Some(baseline)) => Some(Line::new("As of", words::minute(baseline.at))),
        (None, None) => None,
    };
    let objective = record.objective.as_ref().map(|text| Line::new("Objective", text));
    [next, done, active, plan, phase, objective].into_iter().flatten().collect()
}

/// What follows the phase.
pub(super) fn as_of(books: &wtk_model::Bookkeeping) -> String {
    match &books.baseline {
        Some(baseline) => format!(", as of {}", words::minute(baseline.at)),
        None => String::new(),
    }
}

/// What follows the next action.
pub(super) fn suffix(conditions: &Conditions) -> String {
    words::conditions(&conditions.needs, &conditions.after, conditions.independent_of.keys())
}

fn ownership_lines(ownership: &Ownership) -> Vec<Line> {
    let Some(owner) = &ownership.owner else { return Vec::new() };
    let how = ownership.handover.as_ref().map(|handover| {
        let (from, at) = (handover.from.as_deref().unwrap_or("nobody"), words::minute(handover.at));
        match &handover.grounds {
            Grounds::Accepted(role) => format!("; accepted from {from} as {role} on {at}"),
            Grounds::Taken(source) => format!("; taken from {from} on {at} ({source})"),
        }
    });
    let owner = Line::new(
        "Owner",
        format!("{owner}, epoch {}{}", ownership.epoch, how.unwrap_or_default()),
    );
    let offer = ownership.offer.as_ref().map(|offer| {
        let provider = offer.provider.iter().map(|provider| format!(" on {provider}"));
        let finished = Some(words::list(&offer.slices)).filter(|slices| !slices.is_empty());
        let finished =
            finished.map(|slices| format!(", with {slices} finished")).unwrap_or_default();
        let to = format!("to {}{}{finished}", offer.to, words::list(provider));
        Line::new("Offer", to + "; frozen until accepted or aborted").with("Because", &offer.reason)
    });
    let dispatches = ownership.dispatches.iter().map(|it| Line::new("Dispatch", it.to_string()));
    [owner].into_iter().chain(offer).chain(dispatches).collect()
}

fn check_lines(checks: &[report::Check]) -> Vec<Line> {
    let observed = checks.iter().filter_map(|check| {
        let note = check.evidence.as_ref()?.note.as_ref()?;
        Some(Line::new("Observed", format!("{}: {note}", check.id)))
    });
    if checks.is_empty() {
        return Vec::new();
    }
    [Line::new(CHECKS, tally(checks))].into_iter().chain(observed).collect()
}

/// The checks by status: `C1, C2 passed; C3 open`.
fn tally(checks: &[report::Check]) -> String {
    let group = |status| {
        let ids = words::list(checks.iter().filter(|it| it.status == status).map(|it| &it.id));
        (!ids.is_empty()).then(|| format!("{ids} {status}"))
    };
    words::joined(CheckStatus::ALL.into_iter().filter_map(group), "; ")
}

fn approach_lines(record: &Record) -> Vec<Line> {
    let stated = record.approach.stated().map(|(label, text)| Line::new(label, text));
    let used = record.used.iter().map(|used| Line::new(format!("Used {}", used.kind), &used.name));
    let remarks = record.remarks.iter().map(|remark| Line::new("Note", remark));
    stated.chain(used).chain(remarks).collect()
}

fn git_line(GitBaseline { place, branch, content, plans, .. }: &GitBaseline) -> Line {
    const SHOWN: usize = 10;
    let code = content.changes.iter().map(|change| change.path.as_str());
    let paths = words::list(plans.iter().map(String::as_str).chain(code).take(SHOWN));
    let count = plans.len() + content.changes.len() + content.unlisted;
    let uncommitted = match count.checked_sub(SHOWN) {
        _ if paths.is_empty() => "nothing uncommitted".to_owned(),
        None | Some(0) => format!("uncommitted: {paths}"),
        Some(more) => format!("uncommitted: {paths} and {more} more"),
    };
    let branch = branch.as_deref().unwrap_or("detached HEAD");
    let commit = content.head.as_ref().map_or("no commit", |head| head.short());
    Line::new("Git", format!("{branch} at {commit} in checkout {}; {uncommitted}", place.name))
}
