//! The facts comment of format 2. People review it in pull requests, so it says nothing twice.
//!
//! Of the results it has only what a clone can use: each check's last, and those for the code at
//! the checkpoint. The journal has the rest.

use std::collections::{BTreeMap, BTreeSet, HashSet};

use serde::{Deserialize, Serialize};
use wtk_model::{
    Baseline, Basis, Blob, Bookkeeping, Change, CheckId, Content, Counts, Cover, Digest, Evidence,
    Fingerprint, Fork, GitBaseline, Ledger, ObjectId, Outcome, Ownership, Place, RepoPath, Run,
    Timestamp, is_default,
};

use super::{Descent, Head, Sealed};

#[derive(Serialize, Deserialize)]
struct Comment {
    task: String,
    revision: u64,
    #[serde(default, skip_serializing_if = "is_default")]
    parent: Option<Digest>,
    /// In seconds of Unix time. Other times are in seconds before this one.
    at: i64,
    text: Option<Digest>,
    lines: BTreeMap<String, SealedLine>,
    #[serde(default, skip_serializing_if = "is_default")]
    covers: BTreeMap<String, Vec<Cover>>,
    ledger: Ledger,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    seen: Option<Seen>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    runs: Vec<Results>,
    /// What has no shorter form.
    #[serde(rename = "facts", default, skip_serializing_if = "is_default")]
    books: Bookkeeping,
}

/// A line's digest, and the head of the fact that it spells.
#[derive(Serialize, Deserialize)]
#[serde(untagged)]
enum SealedLine {
    Plain(Digest),
    Adding(Digest, Digest),
    Later(Digest, Digest, Descent),
}

/// A [`Baseline`].
#[derive(Default, Serialize, Deserialize)]
#[serde(default)]
struct Seen {
    #[serde(skip_serializing_if = "is_default")]
    ago: i64,
    /// The checkout's name and id, its branch, and its code.
    #[serde(skip_serializing_if = "Option::is_none")]
    git: Option<(String, Digest, Option<String>, Code)>,
    #[serde(skip_serializing_if = "is_default")]
    plans: Vec<String>,
    #[serde(skip_serializing_if = "is_default")]
    fork: Option<Fork>,
    #[serde(skip_serializing_if = "is_default")]
    files: Vec<String>,
    /// By the first word of each name, and then by the rest.
    #[serde(skip_serializing_if = "is_default")]
    terms: BTreeMap<String, BTreeMap<String, Digest>>,
    #[serde(skip_serializing_if = "is_default")]
    decisions: BTreeSet<String>,
    notes: Digest,
    #[serde(skip_serializing_if = "is_default")]
    route: Option<Digest>,
}

/// A [`Content`]: the commit, the fingerprint, each change, and how many more there were.
#[derive(Serialize, Deserialize)]
struct Code(Option<ObjectId>, Fingerprint, Vec<(RepoPath, Option<Blob>, Option<Blob>)>, usize);

/// A [`Run`].
#[derive(Default, Serialize, Deserialize)]
#[serde(default)]
struct Results {
    on: ProvenCode,
    /// The checks that passed by a run, in the wording that the baseline has.
    #[serde(skip_serializing_if = "is_default")]
    passed: BTreeMap<CheckId, Pass>,
    #[serde(skip_serializing_if = "is_default")]
    others: BTreeMap<CheckId, Evidence>,
}

/// How long ago a run passed; and how many tests passed and were skipped, if it counted them.
#[derive(Clone, Copy, PartialEq, Serialize, Deserialize)]
#[serde(untagged)]
enum Pass {
    ByExitCode(i64),
    ByTests(i64, u64, u64),
}

#[derive(Default, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
enum ProvenCode {
    #[default]
    Unknown,
    /// The baseline's.
    Seen,
    /// Its commit and fingerprint, and how many paths were uncommitted.
    Other(Option<ObjectId>, Fingerprint, usize),
}

pub(super) fn write(sealed: Sealed) -> String {
    let Sealed {
        task,
        revision,
        parent,
        written,
        text,
        lines,
        mut heads,
        covers,
        ledger,
        mut books,
    } = sealed;
    let at = written.as_second();
    let lines = lines.into_iter().map(|(key, digest)| {
        let line = match heads.remove(&key) {
            None => SealedLine::Plain(digest),
            Some(Head { id, rest }) if is_default(&rest) => SealedLine::Adding(digest, id),
            Some(Head { id, rest }) => SealedLine::Later(digest, id, rest),
        };
        (key, line)
    });
    let lines = lines.collect();

    let (baseline, runs) = (books.baseline.take(), std::mem::take(&mut books.runs));
    let runs = results(runs, baseline.as_ref(), at);
    let seen = baseline.map(|baseline| Seen::of(baseline, at));
    // The ledger has both.
    let books = Bookkeeping { counters: BTreeMap::new(), ownership: Ownership::default(), ..books };
    let comment =
        Comment { task, revision, parent, at, text, lines, covers, ledger, seen, runs, books };
    serde_json::to_string(&comment).expect("the facts have string keys")
}

pub(super) fn read(json: &str) -> Option<Sealed> {
    let Comment { task, revision, parent, at, text, lines, covers, ledger, seen, runs, mut books } =
        serde_json::from_str(json).ok()?;
    let mut heads = BTreeMap::new();
    let lines = lines.into_iter().map(|(key, line)| {
        let (digest, head) = match line {
            SealedLine::Plain(digest) => (digest, None),
            SealedLine::Adding(digest, id) => (digest, Some(Head { id, ..Head::default() })),
            SealedLine::Later(digest, id, rest) => (digest, Some(Head { id, rest })),
        };
        if let Some(head) = head {
            heads.insert(key.clone(), head);
        }
        (key, digest)
    });
    let lines = lines.collect();

    if let Some(seen) = seen {
        books.baseline = Some(seen.into_baseline(at)?);
    }
    let runs = runs.into_iter().map(|results| results.into_run(books.baseline.as_ref(), at));
    books.runs = runs.collect::<Option<_>>()?;
    books.counters.clone_from(&ledger.counters);
    Some(Sealed {
        task,
        revision,
        parent,
        written: before(at, 0)?,
        text,
        lines,
        heads,
        covers,
        ledger,
        books,
    })
}

fn before(at: i64, ago: i64) -> Option<Timestamp> {
    Timestamp::from_second(at.checked_sub(ago)?).ok()
}

fn code_of(baseline: Option<&Baseline>) -> Option<&Content> {
    Some(&baseline?.git.as_ref()?.content)
}

impl Seen {
    fn of(Baseline { at, git, files, terms, decisions, notes, route }: Baseline, now: i64) -> Self {
        let (plans, fork) =
            git.as_ref().map(|it| (it.plans.clone(), it.fork.clone())).unwrap_or_default();
        let git = git.map(|GitBaseline { place, branch, content, .. }| {
            let changes = content.changes.into_iter().map(|it| (it.path, it.base, it.work));
            let code = Code(content.head, content.fingerprint, changes.collect(), content.unlisted);
            (place.name, place.id, branch, code)
        });
        let mut grouped = BTreeMap::<String, BTreeMap<String, Digest>>::new();
        for (name, digest) in terms {
            let parts = name.split_once(' ').filter(|(_, rest)| !rest.is_empty());
            let (first, rest) = parts.unwrap_or((&name, ""));
            grouped.entry(first.to_owned()).or_default().insert(rest.to_owned(), digest);
        }
        Self {
            ago: now - at.as_second(),
            git,
            plans,
            fork,
            files,
            terms: grouped,
            decisions,
            notes,
            route,
        }
    }

    fn into_baseline(self, now: i64) -> Option<Baseline> {
        let Self { ago, git, plans, fork, files, terms: grouped, decisions, notes, route } = self;
        let git = git.map(|(name, id, branch, Code(head, fingerprint, changes, unlisted))| {
            let changes = changes.into_iter().map(|(path, base, work)| Change { path, base, work });
            let content = Content { head, fingerprint, changes: changes.collect(), unlisted };
            GitBaseline { place: Place { name, id }, branch, content, plans, fork }
        });
        let mut terms = BTreeMap::new();
        for (first, group) in grouped {
            for (rest, digest) in group {
                let name = if rest.is_empty() { first.clone() } else { format!("{first} {rest}") };
                terms.insert(name, digest);
            }
        }
        Some(Baseline { at: before(now, ago)?, git, files, terms, decisions, notes, route })
    }
}

fn results(runs: Vec<Run>, baseline: Option<&Baseline>, now: i64) -> Vec<Results> {
    let seen = code_of(baseline).map(|content| &content.fingerprint);
    let mut answered = HashSet::new();
    let mut kept = Vec::new();
    for run in runs {
        let on = match run.content {
            None => ProvenCode::Unknown,
            Some(content) if Some(&content.fingerprint) == seen => ProvenCode::Seen,
            Some(Content { head, fingerprint, changes, unlisted }) => {
                ProvenCode::Other(head, fingerprint, changes.len() + unlisted)
            }
        };
        let mut results = Results { on, ..Results::default() };
        for (check, evidence) in run.results {
            let is_last = answered.insert(check.clone());
            if !is_last && !matches!(results.on, ProvenCode::Seen) {
                continue;
            }
            let pass = Pass::of(&evidence, now);
            if pass.evidence(&check, baseline, now).as_ref() == Some(&evidence) {
                results.passed.insert(check, pass);
            } else {
                results.others.insert(check, evidence);
            }
        }
        if !results.passed.is_empty() || !results.others.is_empty() {
            kept.push(results);
        }
    }
    kept
}

impl Results {
    fn into_run(self, baseline: Option<&Baseline>, now: i64) -> Option<Run> {
        let content = match self.on {
            ProvenCode::Unknown => None,
            ProvenCode::Seen => Some(code_of(baseline)?.clone()),
            ProvenCode::Other(head, fingerprint, unlisted) => {
                Some(Content { head, fingerprint, changes: Vec::new(), unlisted })
            }
        };
        let mut results = self.others;
        for (check, pass) in self.passed {
            let evidence = pass.evidence(&check, baseline, now)?;
            results.insert(check, evidence);
        }
        Some(Run { content, results })
    }
}

impl Pass {
    fn of(evidence: &Evidence, now: i64) -> Self {
        let ago = now - evidence.at.as_second();
        match evidence.counts() {
            Some(Counts { passed, skipped, .. }) => Self::ByTests(ago, passed, skipped),
            None => Self::ByExitCode(ago),
        }
    }

    /// What it earns for `check`, as the baseline words that.
    fn evidence(self, check: &CheckId, baseline: Option<&Baseline>, now: i64) -> Option<Evidence> {
        let wording = *baseline?.terms.get(&check.term_name())?;
        let (ago, basis) = match self {
            Self::ByExitCode(ago) => (ago, Basis::ExitCode),
            Self::ByTests(ago, passed, skipped) => {
                (ago, Basis::Tests(Counts { passed, failed: 0, skipped }))
            }
        };
        let pass = Evidence::new(Outcome::Pass, wording, before(now, ago)?);
        Some(Evidence { basis: Some(basis), ..pass })
    }
}
