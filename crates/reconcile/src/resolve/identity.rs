//! Which copies are of this task, and which of another that has had its name.

use std::collections::BTreeSet;

use wtk_model::{Digest, Ledger, Outline, TaskId};

/// What ties a copy to the files that are here now, where no id does.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Link {
    /// It was written into this very file.
    SameFile,
    /// Only the name.
    Name,
    /// The name, but a commit has removed the task's files since.
    Removed,
    /// Nothing: its name now belongs to another task, or it is another checkout's private task.
    None,
}

/// What is known so far of which task this is.
#[derive(Clone, Debug)]
pub struct Identity {
    task: TaskId,
    ids: BTreeSet<Digest>,
    namesakes: BTreeSet<Digest>,
    objectives: BTreeSet<Digest>,
    /// Whether a copy in format 1 was turned away. Those have no id to be told apart by.
    has_namesake_in_format_1: bool,
}

impl Identity {
    /// A task of which only the name and the present objective are known.
    pub fn new(task: &TaskId, objective: Option<Digest>, namesakes: BTreeSet<Digest>) -> Self {
        let (ids, objectives) = (BTreeSet::new(), objective.into_iter().collect());
        Self { task: task.clone(), ids, namesakes, objectives, has_namesake_in_format_1: false }
    }

    /// Whether ids alone say whose `ledger` is, so that its [`Link`] makes no difference.
    pub fn knows(&self, ledger: &Ledger) -> bool {
        self.task.is_project() || self.shares_id(ledger) || self.is_set_apart(ledger)
    }

    /// Whether `ledger` is known to be another task's.
    pub fn excludes(&self, ledger: &Ledger) -> bool {
        !self.task.is_project()
            && !self.shares_id(ledger)
            && !self.namesakes.is_disjoint(&ledger.ids)
    }

    /// Whether this task goes on from one whose files gave way to its own: it has the same id, or no
    /// id yet and the same unfinished objective.
    pub fn continues(&self, ledger: &Ledger, outline: &Outline) -> bool {
        let has_same_objective = outline.objective.is_some_and(|it| self.objectives.contains(&it));
        self.shares_id(ledger)
            || (self.ids.is_empty()
                && has_same_objective
                && !outline.is_done
                && !self.is_set_apart(ledger))
    }

    /// Whether a copy is this task's. What it says of the task counts for the copies after it.
    pub fn admit(&mut self, ledger: &Ledger, outline: &Outline, link: Link) -> bool {
        let is_same = self.is_same(ledger, outline, link);
        if is_same {
            self.take_in(ledger, outline);
        } else {
            self.namesakes.extend(random_ids(&ledger.ids));
            self.has_namesake_in_format_1 |= ledger.ids.contains(&Ledger::format_1_id());
        }
        is_same
    }

    pub(super) fn take_in(&mut self, ledger: &Ledger, outline: &Outline) {
        self.ids.extend(&ledger.ids);
        self.namesakes.extend(&ledger.namesakes);
        self.objectives.extend(outline.objective);
    }

    /// Notes in `ledger` which tasks this one is not, so that no clone has to find that out again.
    pub(super) fn mark(&self, ledger: &mut Ledger) {
        ledger.namesakes.extend(&self.namesakes);
        if self.has_namesake_in_format_1 {
            ledger.namesakes.insert(Ledger::format_1_id());
        }
        ledger.namesakes.retain(|id| !self.ids.contains(id));
    }

    fn shares_id(&self, ledger: &Ledger) -> bool {
        random_ids(&ledger.ids).any(|id| self.ids.contains(id))
    }

    fn is_set_apart(&self, ledger: &Ledger) -> bool {
        !self.namesakes.is_disjoint(&ledger.ids) || !self.ids.is_disjoint(&ledger.namesakes)
    }

    fn is_same(&self, ledger: &Ledger, outline: &Outline, link: Link) -> bool {
        if self.task.is_project() || self.shares_id(ledger) {
            return true;
        }
        let both_have_ids =
            random_ids(&self.ids).next().is_some() && random_ids(&ledger.ids).next().is_some();
        if self.is_set_apart(ledger) || (self.task.is_private() && both_have_ids) {
            return false;
        }
        let has_same_objective = self.objectives.is_empty()
            || outline.objective.is_none_or(|objective| self.objectives.contains(&objective));
        match link {
            Link::None => false,
            // Removing files answers no request, and releases no blocker.
            Link::Removed => has_same_objective && outline.is_waiting && !outline.is_done,
            Link::Name => has_same_objective,
            // Rewording the objective while deleting the block must not end what binds.
            Link::SameFile => has_same_objective || !(outline.is_done || both_have_ids),
        }
    }
}

fn random_ids(ids: &BTreeSet<Digest>) -> impl Iterator<Item = &Digest> {
    let stand_in = Ledger::format_1_id();
    ids.iter().filter(move |id| **id != stand_in)
}
