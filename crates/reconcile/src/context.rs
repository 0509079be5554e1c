//! The facts that the rules judge.

use std::borrow::Cow;
use std::collections::BTreeMap;
use std::fmt::Display;

use wtk_model::report::{Binding, ChosenBy, FrozenRoute};
use wtk_model::{
    Caller, Check, CheckId, Checkout, Contract, Decision, Detail, Digest, ErrorCode, Fingerprint,
    HandEdits, Item, ItemId, Notes, Ownership, Proof, Record, Repair, RepoPath, Revision, Source,
    Standpoint, Statement, Task, TaskCommand, words,
};

use crate::ledger::renumbered;
use crate::{Lack, Observed, Refusal};

/// All that is known about a task, apart from its record.
#[derive(Clone, Copy, Debug)]
pub struct TaskContext<'a> {
    /// The task.
    pub task: &'a Task,
    /// What names it in a shell.
    pub argument: &'a str,
    /// The rule that chose it.
    pub chosen_by: Option<ChosenBy>,
    /// What its files say.
    pub contract: &'a Contract,
    /// What was written by hand beside its block.
    pub notes: &'a Notes,
    /// The state of its block.
    pub block: &'a Block,
    /// Its frozen route.
    pub route: Option<&'a RouteFacts>,
    /// The project's decisions.
    pub decisions: &'a [Decision],
    /// The items of the project's own record that bind this task.
    pub project_items: &'a [Binding],
    /// Whether the settings let only a witnessed grant count.
    pub needs_witness: bool,
    /// Why files that all tasks share, such as the state file, cannot be read.
    pub shared_faults: &'a [Statement],
    /// The project's folder, from the checkout's root.
    pub project: &'a str,
    /// The inputs of a check that declares none.
    pub default_inputs: &'a [Statement],
    /// Whether the project is in a jj workspace that is no Git checkout.
    pub is_in_jj_workspace: bool,
    /// The instruction files that apply to the project.
    pub instructions: &'a [String],
    /// The checkout; none outside Git.
    pub checkout: Option<&'a Checkout>,
    /// What was looked up about the record's claims.
    pub observed: &'a Observed,
    /// Who is asking.
    pub caller: &'a Caller,
    /// Where they stand.
    pub standpoint: &'a Standpoint,
}

/// What was found where a task's block belongs.
#[derive(Clone, Debug, Default)]
pub struct Block {
    /// Whether it is there, and whole.
    pub state: BlockState,
    /// The revision of the record that stands, wherever that was found.
    pub revision: Option<Revision>,
    /// What somebody did to it by hand.
    pub edits: HandEdits,
    /// The file that has it. That is the old place while a record waits to move into a checklist.
    pub path: String,
    /// Its first line in that file.
    pub line: usize,
    /// The line of each item, counted from there.
    pub lines: BTreeMap<ItemId, usize>,
    /// What the task has and it does not.
    pub lacks: Vec<Lack>,
    /// The granted approvals whose grants it does not have.
    pub grants_elsewhere: Vec<ItemId>,
    /// Whether it still has a former name of the task.
    pub is_renamed: bool,
    /// After a conflict, what came from each side, a sentence each.
    pub sides: Vec<String>,
    /// The ownership without what only a refusal of the remote has told.
    pub own_ownership: Ownership,
    /// The other copies of the record that had to be passed over, a phrase each.
    pub unreadable: Vec<String>,
}

/// Whether a block is there, and whole.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub enum BlockState {
    /// There has never been one.
    #[default]
    Absent,
    /// It is there.
    Present,
    /// It is gone. The position comes from a journal or from history.
    Gone,
    /// It has this older revision. The position comes from a journal.
    Behind(u64),
    /// It cannot be trusted. The record, if any, is the last one that can.
    Damaged(Damage),
}

/// What is wrong with a block or the file around it.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Damage {
    /// The fault, as a phrase.
    pub reason: String,
    /// Its line.
    pub line: usize,
    /// Whether `restore` can mend it. A conflict in the user's own text is theirs to resolve.
    pub mendable: bool,
}

/// A feature's route snapshot.
#[derive(Clone, Debug)]
pub struct RouteFacts {
    /// The snapshot's path.
    pub path: String,
    /// A digest of what it says.
    pub digest: Digest,
    /// The snapshot, and how today's settings differ from it.
    pub frozen: FrozenRoute,
}

/// One record in its context.
#[derive(Clone, Debug)]
pub struct TaskState<'a> {
    pub(crate) context: TaskContext<'a>,
    pub(crate) record: &'a Record,
    pub(crate) contract: Cow<'a, Contract>,
}

impl<'a> TaskContext<'a> {
    /// Puts `record` in this context.
    pub fn with(self, record: &'a Record) -> TaskState<'a> {
        let mut contract = Cow::Borrowed(self.contract);
        // A plan was not written for us, so what its reader takes for the objective gives way.
        let may_state = contract.objective.is_none() || contract.plan.is_some();
        if let Some(text) = record.objective.as_ref().filter(|_| may_state) {
            let source = self.source(None);
            contract.to_mut().objective = Some(Statement { text: text.clone(), source });
        }
        for item in record.items.iter().filter(|_| self.task.id.is_private()) {
            if let Detail::Check { proof, inputs } = &item.detail {
                let source = self.source(Some(item.id()));
                let stated =
                    |text: &String| Statement { text: text.clone(), source: source.clone() };
                contract.to_mut().checks.push(Check {
                    id: CheckId(item.id().to_string()),
                    claim: stated(&item.text),
                    proofs: vec![Proof::Command(proof.clone())],
                    inputs: inputs.iter().map(stated).collect(),
                    criteria: Vec::new(),
                    ticked: None,
                });
            }
        }
        TaskState { context: self, record, contract }
    }

    /// Where an item stands, or else the block.
    pub(crate) fn source(&self, item: Option<ItemId>) -> Source {
        let offset = item.and_then(|id| self.block.lines.get(&id)).unwrap_or(&0);
        Source { path: self.block.path.clone(), line: (self.block.line + offset).max(1) }
    }
}

impl TaskState<'_> {
    /// What the files say, with the objective and the checks that the record adds.
    pub fn contract(&self) -> &Contract {
        &self.contract
    }

    /// `command` on this task.
    pub fn repair(&self, command: TaskCommand) -> Repair {
        Repair::on_task(self.context.argument, command).seen_from(self.context.standpoint)
    }

    /// The check that a user means by `id`.
    pub fn check(&self, id: &str) -> Result<&Check, Refusal> {
        let checks = &self.contract.checks;
        let exact = checks.iter().find(|check| check.id.0 == id);
        exact
            .or_else(|| checks.iter().find(|check| check.id.0.eq_ignore_ascii_case(id)))
            .ok_or_else(|| {
                self.unknown(ErrorCode::UnknownCheck, "check", id, checks.iter().map(|it| &it.id))
            })
    }

    /// The item that a user means by `id`. A request that was asked again keeps its earlier ids.
    pub fn item(&self, id: &str) -> Option<&Item> {
        let id = id.parse().ok()?;
        self.record.item(id).or_else(|| self.record.item(*self.record.books.asked_again.get(&id)?))
    }

    /// The checks of the slice that a user means by `id`.
    pub fn slice(&self, id: &str) -> Result<&[CheckId], Refusal> {
        let slices = &self.contract.slices;
        match slices.iter().find(|slice| slice.id.eq_ignore_ascii_case(id)) {
            Some(slice) => Ok(&slice.checks),
            None => Err(self.unknown(
                ErrorCode::UnknownSlice,
                "slice",
                id,
                slices.iter().map(|it| &it.id),
            )),
        }
    }

    /// The refusal of an id that is none of the `known` ones.
    pub(crate) fn unknown(
        &self,
        code: ErrorCode,
        noun: &str,
        id: &str,
        known: impl IntoIterator<Item = impl Display>,
    ) -> Refusal {
        if let (ErrorCode::UnknownId, Some(refusal)) = (code, self.renumbered(id)) {
            return refusal;
        }
        let help = match words::some_of(known, 30) {
            known if known.is_empty() => "it has none".to_owned(),
            known => format!("it has {known}"),
        };
        let (task, id) = (&self.context.task.id.name, words::clip(id, 60));
        Refusal::new(code, format!("{task} has no {noun} {id}"), help)
    }

    /// The refusal of an id that was given out twice, or to the same text as another.
    pub(crate) fn renumbered(&self, id: &str) -> Option<Refusal> {
        let now = renumbered(self.record, id);
        if now.is_empty() || self.record.shown.contains_key(id) {
            return None;
        }
        let describe = |id: &&str| {
            let item = id.parse().ok().and_then(|id| self.record.item(id)).map(|it| &it.text);
            let mut dispatches = self.record.books.ownership.dispatches.iter();
            let text = item.or(dispatches.find(|it| it.id == *id).map(|it| &it.work));
            format!("{id} ({})", text.map_or("ended".into(), |text| words::clip(text, 80)))
        };
        let now = words::joined(now.iter().map(describe), " and ");
        let message = format!("{id} was renumbered when records were joined: it is now {now}");
        Some(Refusal::new(ErrorCode::UnknownId, message, "use the id that `recover` shows"))
    }

    /// A path of the checkout as the project sees it.
    pub(crate) fn shown(&self, path: &RepoPath) -> String {
        path.seen_from(self.context.project)
    }

    /// The fingerprint of the code as it is now.
    pub(crate) fn fingerprint(&self) -> Option<&Fingerprint> {
        self.context.checkout.map(|checkout| &checkout.content.fingerprint)
    }
}
