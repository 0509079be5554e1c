//! Two clones and their worktrees, with the model kept in step and a script of all that was done.

use std::collections::{BTreeSet, HashMap};
use std::{env, fs};

use fastrand::Rng;

use super::facts::{Facts, Model, Status, Statuses};
use crate::sandbox::{BINARY, Output, Running, Sandbox};

pub(super) const FEATURES: &str = ".specs/features";

/// What comes before a revision's id. To the driver that id is a label, and nothing more.
const LABEL: &str = "wtk-handoff:facts ";

/// The lists of `recover` that the model covers, and the key of a member's text in each.
const LISTS: [(&str, &str); 6] = [
    ("constraints", "text"),
    ("limits", "text"),
    ("blockers", "text"),
    ("decisions", "text"),
    ("approvals", "scope"),
    ("dispatches", "work"),
];

pub(super) struct Checkout {
    pub(super) name: String,
    pub(super) clone: usize,
    pub(super) sandbox: Sandbox,
}

/// A member of one of the [`LISTS`].
#[derive(Clone)]
pub(super) struct Item {
    pub(super) list: &'static str,
    pub(super) id: String,
    pub(super) text: String,
    pub(super) status: Status,
}

pub(super) struct World {
    pub(super) rng: Rng,
    /// The first checkout of each clone, and then the linked worktrees.
    pub(super) checkouts: Vec<Checkout>,
    /// The place in `checkouts` of the one where steps are taken.
    pub(super) here: usize,
    /// What the latest `recover` showed, in the order of the texts.
    pub(super) items: Vec<Item>,
    /// Whether the latest `recover` found `block-missing`.
    pub(super) block_is_missing: bool,
    pub(super) script: Vec<String>,
    /// How each conflict was resolved.
    pub(super) conflicts: Vec<&'static str>,
    binary: String,
    model: Model,
    /// The facts that each write saw, by the label that it left in the file.
    labels: HashMap<String, Facts>,
    /// The length of `script` at the latest comparison.
    compared: usize,
    names: usize,
}

impl World {
    pub(super) fn new(seed: u64) -> Self {
        Self {
            rng: Rng::with_seed(seed),
            checkouts: vec![Checkout { name: "app".into(), clone: 0, sandbox: Sandbox::lean() }],
            here: 0,
            items: Vec::new(),
            block_is_missing: false,
            script: vec!["# In app, which has the committed Lean feature retry-policy".into()],
            conflicts: Vec::new(),
            binary: env::var("WTK_HANDOFF_BINARY").unwrap_or_else(|_| BINARY.into()),
            model: Model::default(),
            labels: HashMap::new(),
            compared: 0,
            names: 0,
        }
    }

    /// Starts the task in the root commit, so that every commit has it, and makes the second clone.
    pub(super) fn begin(&mut self) {
        self.write("checkpoint", "--next Start", None);
        self.git("commit -qa --amend --no-edit");

        self.script.push("git clone -q . ../mate".into());
        let sandbox = self.sandbox().clone_to("mate", "");
        self.checkouts.push(Checkout { name: "mate".into(), clone: 1, sandbox });
    }

    pub(super) fn sandbox(&self) -> &Sandbox {
        &self.checkouts[self.here].sandbox
    }

    /// A name that nothing has had yet.
    pub(super) fn fresh(&mut self, kind: &str) -> String {
        self.names += 1;
        format!("{kind}-{}", self.names)
    }

    /// The name of the feature's folder, which is the task's.
    pub(super) fn feature(&self) -> String {
        let folders = fs::read_dir(self.sandbox().path(FEATURES)).unwrap();
        let mut names: Vec<_> = folders.map(|it| it.unwrap().file_name()).collect();
        assert!(names.len() == 1, "the steps should leave one feature, and left {names:?}");
        names.remove(0).into_string().unwrap()
    }

    pub(super) fn visit(&mut self, checkout: usize) {
        self.here = checkout;
        self.script.push(format!("cd ../{}", self.checkouts[checkout].name));
        self.compare();
    }

    pub(super) fn visit_any(&mut self) {
        let checkout = self.rng.usize(..self.checkouts.len());
        if checkout != self.here {
            self.visit(checkout);
        }
    }

    pub(super) fn visit_all(&mut self) {
        for checkout in 0..self.checkouts.len() {
            self.visit(checkout);
        }
    }

    /// Runs `git` as a part of the script. It may fail.
    pub(super) fn try_git(&mut self, args: &str) -> Option<()> {
        let succeeded = self.sandbox().try_git(args).exit == 0;
        self.script.push(format!("git {args}{}", if succeeded { "" } else { "  # fails" }));
        succeeded.then_some(())
    }

    /// Runs `git` as a part of the script. It must succeed.
    pub(super) fn git(&mut self, args: &str) {
        self.script.push(format!("git {args}"));
        self.sandbox().git(args);
    }

    /// Runs a command that writes the task, and tells the model of it and of the `fact` it makes.
    pub(super) fn write(&mut self, command: &str, flags: &str, fact: Option<(&str, Status)>) {
        let args = format!("--as planner {command} {} {flags}", self.feature());
        self.script.push(format!("wtk-handoff {args}"));
        let (before, in_sight) = (self.checklist(), self.in_sight());
        self.run(&args).exits(0);

        let clone = self.checkouts[self.here].clone;
        let mut shown = self.statuses();
        let recovery = self.recover();
        if fact.is_none() {
            // A write that resolves a conflict has had no `recover` just before it.
            shown = self.statuses();
        }
        let mut seen = self.model.seen(clone, &in_sight, &shown);
        if let Some((subject, status)) = fact {
            self.model.make(clone, &mut seen, subject, status);
        }

        let after = self.checklist();
        if after != before {
            self.model.store(clone, &seen);
            self.labels.insert(labels(&after).next().unwrap().to_owned(), seen);
        }
        self.assert_agreement(&recovery);
    }

    /// Asserts that `recover` shows what the model says, unless nothing was done since it last did.
    pub(super) fn compare(&mut self) {
        if self.compared != self.script.len() {
            let recovery = self.recover();
            self.assert_agreement(&recovery);
        }
    }

    fn assert_agreement(&mut self, recovery: &Output) {
        let shown = self.statuses();
        let seen = self.model.seen(self.checkouts[self.here].clone, &self.in_sight(), &shown);
        let expected = self.model.statuses(&seen);

        let ids: BTreeSet<_> = self.items.iter().map(|item| &item.id).collect();
        let count = self.items.len();
        assert!(shown.len() == count && ids.len() == count, "a text or id is doubled\n{recovery}");
        let (lacks, has) = (difference(&expected, &shown), difference(&shown, &expected));
        let findings = recovery.codes();
        assert!(shown == expected, "recover lacks {lacks:?}, wrongly has {has:?}; {findings:?}");
        self.compared = self.script.len();
    }

    fn recover(&mut self) -> Output {
        let recovery = self.run(&format!("--json --as planner recover {}", self.feature()));
        assert!(matches!(recovery.exit, 0 | 3 | 4), "recover gave no verdict\n{recovery}");
        self.items = items(&recovery);
        self.block_is_missing = recovery.codes().contains(&"block-missing");
        recovery
    }

    fn run(&self, args: &str) -> Output {
        Running::start(&mut self.sandbox().command(&self.binary, args)).wait()
    }

    fn statuses(&self) -> Statuses {
        self.items.iter().map(|item| (item.text.clone(), item.status)).collect()
    }

    fn checklist(&self) -> String {
        self.sandbox().read(format!("{FEATURES}/{}/checks.md", self.feature()))
    }

    /// The facts of each write whose label is in the working file or in HEAD's history, and those
    /// that count from a merge under way.
    fn in_sight(&self) -> Facts {
        let history = |tip| {
            let log = format!("log -m --patch --no-renames --format= {tip} --");
            self.sandbox().try_git(log).stdout
        };
        let facts = |text: &str| labels(text).flat_map(|it| &self.labels[it]).copied().collect();
        let own: Facts = facts(&(self.checklist() + &history("HEAD")));
        &own | &self.model.merging(&facts(&history("MERGE_HEAD")))
    }
}

fn labels(text: &str) -> impl Iterator<Item = &str> {
    text.split(LABEL).skip(1).filter_map(|rest| rest.split_whitespace().next())
}

fn items(recovery: &Output) -> Vec<Item> {
    let mut items = Vec::new();
    for (list, key) in LISTS {
        for member in recovery.json()[list].as_array().unwrap() {
            let text = |key| member[key].as_str().unwrap().to_owned();
            let status = match member["status"].as_str() {
                None => Status::Standing,
                Some("denied") => Status::Denied,
                Some("pending") => Status::Pending,
                Some("withdrawn") => Status::Withdrawn,
                Some("granted") => Status::Granted,
                Some(_) => panic!("no step leads to {member}"),
            };
            items.push(Item { list, id: text("id"), text: text(key), status });
        }
    }
    // Ids may differ from run to run, and a seed must choose the same items each time.
    items.sort_by(|a, b| a.text.cmp(&b.text));
    items
}

fn difference<'a>(from: &'a Statuses, other: &Statuses) -> Vec<(&'a String, &'a Status)> {
    from.iter().filter(|&(text, status)| other.get(text) != Some(status)).collect()
}
