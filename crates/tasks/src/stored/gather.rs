//! Finds every copy of one task's record: in its file, in history and in the journals.

mod from_history;
mod from_journals;

use wtk_artifacts::{checklist_layouts, has_checklist, is_feature, is_planned};
use wtk_git::Tracked;
use wtk_model::{Digest, Layout, Ledger, Outline, Reading, RepoPath, Task, TaskId};
use wtk_reconcile::{Copies, Identity, InFile, LedgerCopy, Link, Origin};
use wtk_render::block;

use super::journals::{self, JournalSizes, TaskJournal};
use super::{BlockFile, Sources};
use crate::Result;

/// The copies, and where they were found. See [`StoredRecord`](super::StoredRecord).
pub(super) struct Gathered {
    pub(super) copies: Copies,
    pub(super) file: BlockFile,
    pub(super) former: Option<BlockFile>,
    pub(super) aliases: Vec<TaskId>,
    pub(super) lost_checklist: Option<TaskId>,
    pub(super) journal_sizes: JournalSizes,
}

struct Gatherer<'a> {
    sources: Sources<'a>,
    task: &'a Task,
    copies: Copies,
    /// What the copies so far say of which task this is. It tells how far back to read.
    identity: Identity,
    /// Every name that the task is known to have had.
    names: Vec<String>,
    lost_checklist: Option<TaskId>,
}

pub(super) fn gather(
    sources: Sources<'_>,
    task: &Task,
    objective: Option<Digest>,
    former_names: &[&str],
) -> Result<Gathered> {
    let project = sources.git.project;
    // The journals are opened before the file is read; see `Journal`.
    let mut journals = open_journals(sources, &task.id, &task.id.name)?;
    let mut copies = Copies::new(task.id.clone(), objective, InFile::Nothing);
    let mut file = BlockFile::read(project, &task.handoff, &task.id)?;
    for name in former_names {
        file.look_for(name)?;
    }
    if has_checklist(&task.id) {
        look_at_other_blocks(sources, &mut file, &mut copies)?;
    }
    let former = block_in_state_file(sources, &task.id, former_names)?;
    let holder = former.as_ref().filter(|_| file.is_empty()).unwrap_or(&file);

    let mut names = vec![task.id.name.clone()];
    if holder.task.name != task.id.name {
        names.push(holder.task.name.clone());
        journals.extend(open_journals(sources, &task.id, &holder.task.name)?);
    }
    let mut opened = names.len();
    let other_blocks = || {
        let id = holder.intact().and_then(|it| block::revision_of(it).ok()).map(|it| it.id);
        let journalled = journals.iter().flat_map(|journal| journal.blocks(id));
        journalled.chain(from_history::blocks(sources, &task.id, &names)).collect()
    };
    copies.file = holder.decode(&other_blocks);
    let stray = former.as_ref().filter(|_| !file.is_empty()).map(|it| it.decode(&other_blocks));

    let mut gatherer = Gatherer {
        sources,
        task,
        identity: copies.identity(),
        copies,
        names,
        lost_checklist: None,
    };
    for names in
        gatherer.copies.file.readings().iter().map(|it| it.ledger.names.clone()).collect::<Vec<_>>()
    {
        gatherer.add_names(names);
    }
    for reading in stray.iter().flat_map(InFile::readings) {
        let copy = (reading.task.as_str(), reading.record.outline(), reading.ledger.clone());
        gatherer.offer(Origin::StateFile, copy, Link::Name);
    }
    // A copy may tell of another name. There are more copies under it, and history goes on
    // through the commits that have it.
    let mut read = 0;
    while read < gatherer.names.len() {
        let names = gatherer.names.clone();
        for name in &names[opened..] {
            journals.extend(open_journals(sources, &task.id, name)?);
        }
        for (at, name) in names.iter().enumerate() {
            gatherer.read_history(name, file.content.is_some())?;
            for journal in journals.iter().filter(|it| at >= read && it.task.name == *name) {
                gatherer.read_ledgers(journal)?;
            }
        }
        (read, opened) = (names.len(), names.len());
    }
    gatherer.read_positions(&journals)?;

    let own = journals.iter().filter(|journal| journal.origin == Origin::Journal);
    let aliases = own.map(|journal| journal.task.clone()).collect();
    let Gatherer { copies, lost_checklist, .. } = gatherer;
    Ok(Gathered {
        copies,
        file,
        former,
        aliases,
        lost_checklist,
        journal_sizes: JournalSizes::of(&journals),
    })
}

/// The ids that `task` may have had under `name`: a feature has another before its checklist.
fn ids_under(task: &TaskId, name: &str) -> Vec<TaskId> {
    let mut ids = vec![TaskId::new(task.layout, name)];
    if is_planned(task) {
        ids.extend(checklist_layouts().map(|layout| TaskId::new(layout, name)));
    } else if has_checklist(task) {
        ids.push(TaskId::new(Layout::Project, name));
    }
    ids.retain(|id| id.is_project() == task.is_project());
    ids
}

fn open_journals(sources: Sources<'_>, task: &TaskId, name: &str) -> Result<Vec<TaskJournal>> {
    let mut all = Vec::new();
    for id in ids_under(task, name) {
        all.extend(journals::open(sources.git.project, &id)?);
    }
    Ok(all)
}

/// A checklist with a block of another name was renamed, or copied if the original is still there.
fn look_at_other_blocks(
    sources: Sources<'_>,
    file: &mut BlockFile,
    copies: &mut Copies,
) -> Result<()> {
    if file.has_own_lines() {
        return Ok(());
    }
    for header in block::headers_in(file.text()) {
        let versions = block::locate(file.text(), &header.task).versions(file.text(), &header.task);
        let reading =
            versions.iter().find_map(|it| block::decode(it, Vec::new).ok()).unwrap_or_default();
        let link = if sources.has_feature(&header.task) { Link::None } else { Link::SameFile };
        if copies.identity().admit(&reading.ledger, &reading.record.outline(), link) {
            return file.look_for(&header.task);
        }
        copies
            .copied_from
            .extend(reading.ledger.ids.into_iter().filter(|id| *id != Ledger::format_1_id()));
    }
    Ok(())
}

/// The block that a feature with a checklist has in the state file, from before it had one.
fn block_in_state_file(
    sources: Sources<'_>,
    task: &TaskId,
    former_names: &[&str],
) -> Result<Option<BlockFile>> {
    let mut names = former_names.iter().copied().chain([task.name.as_str()]);
    let name = names.rfind(|name| sources.in_state_file.iter().any(|it| it == name));
    let Some(planned) = name.map(|name| TaskId::new(Layout::Project, name)) else {
        return Ok(None);
    };
    if !has_checklist(task) || planned.is_project() {
        return Ok(None);
    }
    let file = BlockFile::read(sources.git.project, sources.catalog.state_file(), &planned)?;
    Ok(Some(file).filter(|file| !file.is_empty() && file.pointer().is_none()))
}

impl Sources<'_> {
    /// Whether a feature of this name has files.
    fn has_feature(&self, name: &str) -> bool {
        self.catalog.tasks().iter().any(|task| task.id.name == name && is_feature(&task.id))
    }

    /// The file that holds the block of `task`. It has a history for as long as the task has files
    /// under one of its `names`.
    fn tracked(&self, task: &TaskId, names: &[String]) -> Tracked {
        let project = self.git.project;
        let paths =
            names.iter().flat_map(|name| self.catalog.extent(&TaskId::new(task.layout, name)));
        let extent = paths.map(|path| match path.strip_suffix('/') {
            Some(folder) => {
                RepoPath::new([&project.in_repo(folder).to_bytes(), &b"/"[..]].concat())
            }
            None => project.in_repo(path),
        });
        Tracked {
            file: project.in_repo(self.catalog.locate(task).handoff),
            extent: extent.collect(),
        }
    }
}

impl Gatherer<'_> {
    /// Adds a copy of a ledger, and says whether it is this task's.
    fn offer(
        &mut self,
        origin: Origin,
        (name, outline, ledger): (&str, Outline, Ledger),
        link: Link,
    ) -> bool {
        // Once is enough to know of another task, however many revisions it has.
        if self.identity.excludes(&ledger) {
            return false;
        }
        let is_ours = self.identity.admit(&ledger, &outline, link);
        if is_ours {
            self.add_names(ledger.names.iter().cloned().chain([name.to_owned()]));
        }
        self.copies.ledgers.push(LedgerCopy {
            origin,
            name: name.to_owned(),
            outline,
            link,
            ledger,
        });
        is_ours
    }

    fn add_names(&mut self, names: impl IntoIterator<Item = String>) {
        // A name becomes part of a path, and a block may be anybody's.
        let is_usable = |name: &String| {
            !name.is_empty() && !name.contains(['/', '\0']) && !name.starts_with('.')
        };
        for name in names.into_iter().filter(is_usable) {
            if is_feature(&self.task.id) && !self.names.contains(&name) {
                self.names.push(name);
            }
        }
    }

    /// What ties a copy that has the name `name` to the task's files. It may ask Git, so only where
    /// no id decides.
    fn link(&self, name: &str, ledger: &Ledger, outline: &Outline) -> Result<Link> {
        let (git, own) = (self.sources.git, &self.task.id);
        if self.identity.knows(ledger) {
            return Ok(Link::Name);
        }
        if name != own.name && self.sources.has_feature(name) {
            return Ok(Link::None);
        }
        let tracked = self.sources.tracked(&TaskId::new(own.layout, name), &[name.to_owned()]);
        let mut is_same_file = outline.branch == git.branch;
        if let (Some(repo), Some(since), Some(head)) = (&git.repo, &outline.head, git.head()?) {
            // A block of format 1 has no id, and asking on every call would cost too much.
            let is_in_format_1 = self.copies.file.readings().iter().any(Reading::is_format_1);
            if !is_in_format_1
                && name == own.name
                && is_feature(own)
                && repo.was_removed(&tracked, since, head)?
            {
                return Ok(Link::Removed);
            }
            is_same_file = is_same_file || repo.has_extent(since, &tracked)? == Some(true);
        }
        Ok(if is_same_file { Link::SameFile } else { Link::Name })
    }
}
