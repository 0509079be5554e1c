//! The brief: what an agent needs to go on, within a budget of bytes.

mod budget;
mod rows;

use wtk_model::report::{RECEIPT, Recovery};
use wtk_model::{Finding, FindingCode, Verdict, words};

use self::budget::Brief;
pub use self::budget::LABEL_WIDTH;
pub use self::rows::{repairs, why_chosen};

/// The budget when none is given.
pub const BRIEF_BYTES: usize = 8_000;

/// The least budget in which a brief can still give its verdict and say what it left out.
pub const MIN_BRIEF_BYTES: usize = 200;

/// The most causes of a verdict that its summary names.
const CAUSES: usize = 6;

/// The brief of `recovery`, in at most `budget` bytes; whole if there is no budget.
pub fn brief(recovery: &Recovery, budget: Option<usize>) -> String {
    let page = match &recovery.task {
        Some(task) => Brief {
            verdict: format!("{}: {}.", task.name, recovery.verdict.to_string().to_uppercase()),
            summary: summary(recovery),
            rows: rows::of_task(recovery, task),
            in_full: format!("wtk-handoff recover {} --full", task.argument),
        },
        None => Brief {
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
    let deciding =
        || recovery.findings.iter().filter(|it| Verdict::from(it.effect) == recovery.verdict);
    let has_only_ids = deciding().all(|finding| awaited(finding).is_some());
    let causes = causes(deciding());
    match recovery.verdict {
        Verdict::Ready => "The next action may start.".into(),
        Verdict::Stale if has_only_ids => format!("Repair {causes} yourself, then go on."),
        Verdict::Stale => format!("Run the repair yourself, then go on ({causes})."),
        Verdict::Blocked if has_only_ids => format!("The next action must wait for {causes}."),
        Verdict::Blocked => format!("The next action must wait ({causes})."),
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

/// The check, approval or blocker that `finding` waits for.
fn awaited(finding: &Finding) -> Option<&str> {
    if finding.code == FindingCode::DecisionSuperseded {
        return None;
    }
    let id = finding.subject.as_deref()?;
    Some(if id == RECEIPT { "the contract's approval" } else { id })
}

/// The first few ids and codes of `findings`, each once.
fn causes<'a>(findings: impl Iterator<Item = &'a Finding>) -> String {
    let mut causes: Vec<String> = Vec::new();
    for cause in findings.map(|it| awaited(it).map_or_else(|| it.code.to_string(), Into::into)) {
        if causes.contains(&cause) {
            continue;
        }
        if causes.len() == CAUSES {
            return words::list(causes) + " and more";
        }
        causes.push(cause);
    }
    words::list(causes)
}
