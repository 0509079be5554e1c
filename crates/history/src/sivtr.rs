//! The sets that sivtr saved, which are read in place and never changed.
//!
//! Each holds a copy of its records. sivtr numbers turns and parts in its own way, so a record is
//! looked for in its log by its prompt, and cited as it is numbered there. The copy stands in for
//! one that is not found.

mod record;

use std::collections::HashMap;
use std::fs;
use std::path::{Path, PathBuf};

use jiff::Timestamp;

use self::record::SavedCopy;
use crate::catalog::Catalog;
use crate::error::Error;
use crate::history::History;
use crate::logs::{Document, Json, Log, Provider, TaskLog};
use crate::record::LogRecord;
use crate::reference::Ref;
use crate::response::SetSummary;
use crate::sets::{Member, SavedSet, SetName};

struct SivtrSet {
    created_at: Timestamp,
    folder: PathBuf,
    copies: Vec<SavedCopy>,
    /// The index of a copy, and perhaps sivtr's number of one of its parts.
    anchors: Vec<(usize, Option<usize>)>,
}

/// The set of this name, if sivtr has one. Its `@last` is not ours.
pub(crate) fn load(history: &History<'_>, name: &SetName) -> Result<Option<SavedSet>, Error> {
    let Some(set) = read(history, name)? else { return Ok(None) };
    let logged = find_in_logs(history, &set.copies);
    let member = |&(index, part): &(usize, Option<usize>)| {
        let copy: &SavedCopy = &set.copies[index];
        let record = logged.get(&index).unwrap_or(&copy.record);
        let part = part.and_then(|number| copy.part_in(record, number));
        let (provider, session) = (copy.provider, copy.session.clone());
        Member::new(Ref { provider, session, place: record.place(), part }, record)
    };
    let members = set.anchors.iter().map(member).collect();
    Ok(Some(SavedSet { created_at: set.created_at, members }))
}

/// The copies in a set, as one log for each session.
pub(crate) fn logs(history: &History<'_>, name: &str) -> Vec<Log> {
    let set = SetName::parse(name).and_then(|name| read(history, &name)).ok().flatten();
    let mut sessions: HashMap<_, Vec<_>> = HashMap::new();
    for SavedCopy { provider, session, record, .. } in set.into_iter().flat_map(|set| set.copies) {
        sessions.entry((provider, session)).or_default().push(record);
    }
    let log = |((provider, id), records)| Log::Task(provider, TaskLog { id, records });
    sessions.into_iter().map(log).collect()
}

/// The sets that were saved in this project, by name.
pub(crate) fn list(history: &History<'_>) -> Vec<SetSummary> {
    let files = folder(history).and_then(|folder| fs::read_dir(folder).ok());
    let summary = |file: fs::DirEntry| {
        let name = file.file_name().to_str()?.strip_suffix(".json")?.to_owned();
        let set = read(history, &SetName::parse(&name).ok()?).ok()??;
        let (items, created_at) = (set.anchors.len(), Some(set.created_at));
        history.contains(&set.folder).then_some(SetSummary { name, items, created_at, error: None })
    };
    let mut sets: Vec<_> = files.into_iter().flatten().flatten().filter_map(summary).collect();
    sets.sort_by(|a, b| a.name.cmp(&b.name));
    sets
}

fn folder(history: &History<'_>) -> Option<PathBuf> {
    history.roots.of(Provider::Sivtr).map(|root| root.join("sets"))
}

fn read(history: &History<'_>, name: &SetName) -> Result<Option<SivtrSet>, Error> {
    let file = folder(history).map(|folder| folder.join(format!("{}.json", name.as_str())));
    let Some(file) = file.filter(|file| !name.is_last() && file.is_file()) else { return Ok(None) };
    let set = parse_file(&file, name.as_str());
    set.map(Some).ok_or_else(|| Error::DamagedSet(name.as_str().to_owned()))
}

fn parse_file(file: &Path, name: &str) -> Option<SivtrSet> {
    let text = fs::read_to_string(file).ok()?;
    let document = Document::embedded(&text)?;
    let set = document.root();
    let records = Some(set.get("records")).filter(|records| !records.is_null())?;
    let copies: Vec<_> =
        records.items().map(|it| SavedCopy::parse(it, name)).collect::<Option<_>>()?;

    let indexes: HashMap<_, _> =
        copies.iter().map(|copy| copy.reference.as_str()).zip(0..).collect();
    let anchor = |anchor: Json<'_>| {
        let anchor = anchor.string()?;
        if let Some(index) = indexes.get(&*anchor) {
            return Some((*index, None));
        }
        let (record, part) = anchor.rsplit_once("/p")?;
        Some((*indexes.get(record)?, Some(part.parse().ok()?)))
    };
    let mut anchors: Vec<_> = set.get("anchors").items().map(anchor).collect::<Option<_>>()?;
    if anchors.is_empty() {
        anchors.extend((0..copies.len()).map(|index| (index, None)));
    }
    let created_at = set.get("created_at").time().unwrap_or_default();
    Some(SivtrSet {
        created_at,
        folder: set.get("cwd").text().into_owned().into(),
        copies,
        anchors,
    })
}

/// By the index of each copy, the turn of its log that it was made from.
fn find_in_logs(history: &History<'_>, copies: &[SavedCopy]) -> HashMap<usize, LogRecord> {
    let is_used = |provider: &Provider| copies.iter().any(|copy| copy.provider == *provider);
    let catalog = Catalog::new(history, &Provider::agents().filter(is_used).collect::<Vec<_>>());
    let (sessions, _) = catalog.sessions_with(&copies.iter().map(|it| &*it.session).collect());
    let (mut found, buffer) = (HashMap::new(), &mut Vec::new());
    for (log, session) in sessions {
        let log = &catalog.logs[log];
        let is_of_log =
            |copy: &SavedCopy| copy.provider == log.provider() && copy.session == session.id;
        let wanted: Vec<_> = copies.iter().enumerate().filter(|(_, it)| is_of_log(it)).collect();
        if !wanted.is_empty()
            && let Ok(mut log) = log.open(buffer)
        {
            log.read(None, |record| {
                for (index, _) in wanted.iter().filter(|(_, copy)| copy.is_of(record)) {
                    found.entry(*index).or_insert_with(|| record.clone());
                }
            });
        }
    }
    found
}
