//! The brief: what an agent needs to go on, within a budget of bytes.

mod budget;
mod rows;

use std::collections::HashSet;

use wtk_model::report::{Check, Recovery};
use wtk_model::{CheckStatus, Finding, Verdict, words};

pub use self::budget::LABEL_WIDTH;
use self::budget::Page;
pub use self::rows::why_chosen;

/// The budget when none is given.
pub const BRIEF_BYTES: usize = 8_000;

/// The least budget in which a brief can still give its verdict and say what it left out.
pub const MIN_BRIEF_BYTES: usize = 200;

/// The brief of `recovery`, in at most `budget` bytes; whole if there is no budget.
pub fn brief(recovery: &Recovery, budget: Option<usize>) -> String {
    let page = match &recovery.task {
        Some(task) => Page {
            verdict: format!("{}: {}.", task.name, recovery.verdict.to_string().to_uppercase()),
            summary: summary(recovery),
            rows: rows::of_task(recovery, task),
            in_full: format!("wtk-handoff recover {} --full", task.argument),
        },
        None => Page {
            verdict: format!("{}.", recovery.verdict.to_string().to_uppercase()),
            summary: summary(recovery),
            rows: rows::of_no_task(recovery),
            in_full: "wtk-handoff status".into(),
        },
    };
    page.fit(budget)
}

/// What the verdict means for the agent, in a sentence or two.
pub fn summary(recovery: &Recovery) -> String {
    let held_by: HashSet<_> = recovery.next.iter().flat_map(|next| &next.held_by).collect();
    let mut causes: Vec<String> = Vec::new();
    let decides = |finding: &&Finding| Verdict::from(finding.effect) == recovery.verdict;
    for finding in recovery.findings.iter().filter(decides) {
        let held = finding.subject.clone().filter(|id| held_by.contains(id));
        let cause = held.unwrap_or_else(|| finding.code.to_string());
        if causes.len() < 7 && !causes.contains(&cause) {
            causes.push(cause);
        }
    }
    let more = if causes.len() > 6 { " and more" } else { "" };
    let causes = words::list(causes.iter().take(6)) + more;
    match recovery.verdict {
        Verdict::Ready => "The next action may start.".into(),
        Verdict::Stale => format!("Repair {causes} yourself, then go on."),
        Verdict::Blocked => format!("The next action must wait for {causes}."),
        Verdict::Done => {
            words::sentence(recovery.finished.as_deref().unwrap_or("It is finished"))
                + " Resume nothing."
        }
        Verdict::Ambiguous => {
            "Several tasks are unfinished, and nothing says which is meant.".into()
        }
        Verdict::Empty => "No unfinished task is on record here.".into(),
    }
}

/// The checks by status: `C1, C2 passed; C3 open`.
pub fn tally(checks: &[Check]) -> String {
    let group = |status: CheckStatus| {
        let ids = words::list(checks.iter().filter(|it| it.status == status).map(|it| &it.id));
        (!ids.is_empty()).then(|| format!("{ids} {status}"))
    };
    words::joined(CheckStatus::ALL.into_iter().filter_map(group), "; ")
}
