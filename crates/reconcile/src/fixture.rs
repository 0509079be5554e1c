//! The task that the tables of cases start from. Each row changes it, and then asks one rule.

pub(crate) mod ledgers;

use wtk_model::{
    Blob, Caller, Change, Check, CheckId, Checkout, Content, Contract, Decision, Detail, Digest,
    Evidence, Finding, Fingerprint, HeadMove, Item, Layout, Movement, Notes, ObjectId, Outcome,
    Place, Proof, Record, RepoPath, Revision, Run, Source, Standpoint, Statement, Task, TaskId,
    Timestamp,
};

use crate::{
    Block, BlockState, CheckpointRequest, Observed, Refusal, RouteFacts, Setting, TaskContext,
    TaskState, checkpoint,
};

pub(crate) const CHECKLIST: &str = "retry/checks.md";

/// A row of a table: its name, what it changes in the fixture, and what the rule must answer.
pub(crate) type Row<Expected> = (&'static str, fn(&mut Fixture), Expected);

/// A record, and the values that its [`TaskContext`] borrows.
pub(crate) struct Fixture {
    pub(crate) record: Record,
    pub(crate) task: Task,
    pub(crate) contract: Contract,
    pub(crate) notes: Notes,
    pub(crate) block: Block,
    pub(crate) route: Option<RouteFacts>,
    pub(crate) decisions: Vec<Decision>,
    pub(crate) checkout: Option<Checkout>,
    pub(crate) observed: Observed,
    caller: Caller,
    standpoint: Standpoint,
}

impl Fixture {
    /// The task `retry` with its open check C1, just checkpointed on a clean `main` at commit 1.
    pub(crate) fn new() -> Self {
        let mut fixture = Self {
            record: Record::default(),
            task: Task { id: TaskId::new(Layout::Lean, "retry"), handoff: CHECKLIST.into() },
            contract: Contract {
                files: vec![CHECKLIST.into()],
                objective: Some(said("Uploads retry")),
                checks: vec![check("C1")],
                ..Contract::default()
            },
            notes: Notes::default(),
            block: Block {
                state: BlockState::Present,
                revision: Some(Revision { number: 1, id: digest("first"), parent: None }),
                path: CHECKLIST.into(),
                ..Block::default()
            },
            route: None,
            decisions: Vec::new(),
            checkout: Some(Checkout {
                staged: std::collections::BTreeMap::new(),
                projects: Vec::new(),
                place: Place { name: "app".into(), id: digest("app") },
                branch: Some("main".into()),
                content: Content::of_commit(&object(1), Fingerprint(object(1))),
                planning: Vec::new(),
                unreadable: Vec::new(),
                operation: None,
            }),
            observed: Observed::default(),
            caller: Caller::default(),
            standpoint: Standpoint::default(),
        };
        fixture.checkpoint();
        fixture
    }

    /// The new fixture, once a row has changed it.
    pub(crate) fn after(change: impl FnOnce(&mut Self)) -> Self {
        let mut fixture = Self::new();
        change(&mut fixture);
        fixture
    }

    pub(crate) fn state(&self) -> TaskState<'_> {
        let context = TaskContext {
            default_inputs: &[],
            is_in_jj_workspace: false,
            task: &self.task,
            argument: &self.task.id.name,
            chosen_by: None,
            contract: &self.contract,
            notes: &self.notes,
            block: &self.block,
            route: self.route.as_ref(),
            decisions: &self.decisions,
            project_items: &[],
            needs_witness: false,
            shared_faults: &[],
            project: "",
            instructions: &[],
            checkout: self.checkout.as_ref(),
            observed: &self.observed,
            caller: &self.caller,
            standpoint: &self.standpoint,
        };
        context.with(&self.record)
    }

    /// The record that `request` would leave.
    pub(crate) fn try_checkpoint(&self, request: &CheckpointRequest) -> Result<Record, Refusal> {
        let outcome = checkpoint(&self.state(), request, &Setting::default())?;
        Ok(outcome.amended.record)
    }

    /// Makes all that is here now the baseline. The next action has no conditions.
    pub(crate) fn checkpoint(&mut self) -> &mut Self {
        let request = CheckpointRequest { next: Some("Build".into()), ..Default::default() };
        self.record = self.try_checkpoint(&request).unwrap();
        self.observed.movement = Some(Movement {
            head: HeadMove::Same,
            changed: Some(Vec::new()),
            reverted: Vec::new(),
        });
        self
    }

    pub(crate) fn checkout(&mut self) -> &mut Checkout {
        self.checkout.as_mut().unwrap()
    }

    pub(crate) fn movement(&mut self) -> &mut Movement {
        self.observed.movement.as_mut().unwrap()
    }

    /// Leaves an uncommitted change in `src/retry.rs`.
    pub(crate) fn edit_code(&mut self) -> &mut Self {
        let path = RepoPath::new("src/retry.rs");
        let work = Some(Blob { mode: 0o100_644, id: object(2) });
        let content = &mut self.checkout().content;
        content.changes = vec![Change { path: path.clone(), base: None, work }];
        content.fingerprint = Fingerprint(object(2));

        self.movement().changed = Some(vec![path.clone()]);
        self.observed.changed.insert(Fingerprint(object(1)), vec![path]);
        self
    }

    pub(crate) fn reword_check(&mut self) {
        self.contract.checks[0].claim = said("Retries never stop");
    }

    pub(crate) fn add(&mut self, text: &str, detail: Detail) -> &mut Self {
        self.record.add(Item::new(text, detail));
        self
    }

    /// Adds the blocker B1.
    pub(crate) fn add_blocker(&mut self) -> &mut Self {
        self.add("The API is down", Detail::Blocker { until: "it is up".into() })
    }

    /// Makes the next action need C1.
    pub(crate) fn need_check(&mut self) -> &mut Self {
        self.record.books.conditions.needs.push(check_id("C1"));
        self
    }

    /// Records `outcome` for C1, on the code and the wording as they are now.
    pub(crate) fn prove(&mut self, outcome: Outcome) -> &mut Self {
        let check = &self.contract.checks[0];
        let evidence = Evidence::new(outcome, check.wording(), Timestamp::UNIX_EPOCH);
        let content = self.checkout.as_ref().map(|checkout| checkout.content.clone());
        let run = Run { content, results: [(check.id.clone(), evidence)].into() };
        self.record.books.runs.insert(0, run);
        self
    }
}

/// Compares what `rule` finds in each row with lines of the form `code Effect: repair`.
///
/// Our own name, which starts most repairs, is left out.
pub(crate) fn assert_findings(rule: fn(&Fixture) -> Vec<Finding>, rows: &[Row<&[&str]>]) {
    let line = |Finding { code, effect, repair, .. }| {
        format!("{code} {effect:?}: {repair}").replace("wtk-handoff ", "")
    };
    for (case, change, expected) in rows {
        let found: Vec<_> = rule(&Fixture::after(change)).into_iter().map(line).collect();
        assert_eq!(found, *expected, "{case}");
    }
}

/// The object whose id repeats `digit`.
pub(crate) fn object(digit: u8) -> ObjectId {
    digit.to_string().repeat(40).try_into().unwrap()
}

pub(crate) fn digest(text: &str) -> Digest {
    Digest::of_words(text)
}

pub(crate) fn source() -> Source {
    Source { path: CHECKLIST.into(), line: 1 }
}

pub(crate) fn said(text: &str) -> Statement {
    Statement { text: text.into(), source: source() }
}

pub(crate) fn check_id(id: &str) -> CheckId {
    CheckId(id.into())
}

/// A check that one command proves.
pub(crate) fn check(id: &str) -> Check {
    Check {
        id: check_id(id),
        claim: said("Retries stop"),
        proofs: vec![Proof::Command("cargo test".into())],
        inputs: Vec::new(),
        criteria: Vec::new(),
        ticked: None,
    }
}
