//! The brief: what an agent needs to go on, within a budget of bytes.

mod budget;
mod ids;
mod lists;
mod plans;
mod rows;
mod steps;

use wtk_model::report::{Landed, RECEIPT, Recovery};
use wtk_model::{Actor, CheckStatus, Finding, FindingCode, Verdict, words};

use self::budget::Brief;
pub use self::budget::LABEL_WIDTH;
pub use self::plans::open_plans;
pub use self::rows::place;
pub use self::steps::{ASK, questions, repairs};
use crate::recap;

/// The budget when none is given.
pub const BRIEF_BYTES: usize = 8_000;

/// The least budget in which a brief can still give its verdict and say what it left out.
pub const MIN_BRIEF_BYTES: usize = 200;

/// The most causes of a verdict that its summary names.
const CAUSES: usize = 6;

/// The brief of `recovery`, in at most `budget` bytes; whole if there is no budget.
pub fn brief(recovery: &Recovery, budget: Option<usize>) -> String {
    let record = record_brief(recovery, budget);
    let room = budget.map(|budget| budget.saturating_sub(record.len()));
    let recap = recovery.session.as_ref().map(|session| recap::recap(session, room));
    record + &recap.unwrap_or_default()
}

/// The same without the recap of a session, for which it leaves some of the budget.
pub fn record_brief(recovery: &Recovery, budget: Option<usize>) -> String {
    let page = match &recovery.task {
        Some(task) => Brief {
            verdict: format!("{}: {}.", task.name, recovery.verdict.to_string().to_uppercase()),
            failing: failing(recovery),
            summary: meaning(recovery),
            rows: rows::of_task(recovery, task, budget.is_none()),
            in_full: format!("wtk-handoff recover {} --full", task.argument),
        },
        None => Brief {
            verdict: format!("{}.", recovery.verdict.to_string().to_uppercase()),
            failing: failing(recovery),
            summary: meaning(recovery),
            rows: rows::of_no_task(recovery),
            in_full: "wtk-handoff status".into(),
        },
    };
    let reserved = recovery.session.as_ref().map_or(0, recap::reserved);
    // What binds is never cut for the sake of history.
    page.fit(budget.map(|budget| budget.saturating_sub(reserved).max(page.least().min(budget))))
}

/// All that a hook says of work that has landed with nothing left open: that, and the limits.
pub fn landed_brief(recovery: &Recovery) -> Option<String> {
    let task = recovery.task.as_ref().filter(|_| recovery.verdict == Verdict::Ready)?;
    let landed = recovery.landed.as_ref().filter(|landed| landed.is_settled)?;
    let page = Brief {
        verdict: format!("{}:", task.name),
        failing: failing(recovery),
        summary: landing(landed),
        rows: rows::of_limits(recovery),
        in_full: format!("wtk-handoff recover {} --full", task.argument),
    };
    Some(page.fit(Some(BRIEF_BYTES)))
}

/// The project's rules alone, for a hook that has no task to tell of; empty if there are none.
pub fn rules_brief(recovery: &Recovery) -> String {
    if recovery.binding.is_empty() {
        return String::new();
    }
    let page = Brief {
        verdict: "The project has rules on record.".into(),
        failing: String::new(),
        summary: "They hold for any work here, and are no work to resume.".into(),
        rows: vec![rows::project(recovery)],
        in_full: "wtk-handoff recover project --full".into(),
    };
    page.fit(Some(BRIEF_BYTES / 2))
}

/// How far the plan is that a session with no task has edited; empty if there is none.
pub fn plan_brief(recovery: &Recovery) -> String {
    let lines = recovery.plan.iter().flat_map(|plan| plans::progress(plan, None));
    recap::row("Plan", &lines.map(|line| crate::printable(&line).into()).collect::<Vec<_>>())
}

/// What a record says when there is no time to check it: the next action, and all that binds.
pub fn unchecked_brief(recovery: &Recovery) -> Option<String> {
    let task = recovery.task.as_ref()?;
    let in_full = format!("wtk-handoff recover {}", task.argument);
    let page = Brief {
        verdict: format!("{}: UNCHECKED.", task.name),
        failing: String::new(),
        summary: format!("Git did not answer in time, so run `{in_full}` before you go on."),
        rows: rows::of_record(recovery),
        in_full,
    };
    Some(page.fit(Some(BRIEF_BYTES)))
}

/// What the verdict means for the agent, and which checks are failing.
pub fn summary(recovery: &Recovery) -> String {
    meaning(recovery) + &failing(recovery)
}

/// A sentence that names what is failing, with a space before it; or nothing.
pub fn failing(recovery: &Recovery) -> String {
    let checks = recovery.checks.iter().filter(|check| check.status == CheckStatus::Failed);
    let mut failing: Vec<&str> = checks.map(|check| check.id.0.as_str()).collect();
    if recovery.build.iter().any(|command| command.status == CheckStatus::Failed) {
        failing.insert(0, "the build");
    }
    let in_session = recovery.session.as_ref().map_or("", recap::failing);
    if failing.is_empty() {
        return in_session.to_owned();
    }
    format!(" Failing: {}.{in_session}", words::some_of(failing, CAUSES))
}

fn landing(Landed { on, is_settled }: &Landed) -> String {
    let rest = if *is_settled {
        "there is nothing to resume"
    } else {
        "the next action may be done already"
    };
    format!("Its work has landed on {on} ({}), so {rest}.", FindingCode::WorkLanded)
}

fn meaning(recovery: &Recovery) -> String {
    let deciding =
        || recovery.findings.iter().filter(|it| Verdict::from(it.effect) == recovery.verdict);
    let has_only_ids = deciding().all(|finding| awaited(finding).is_some());
    let needs_person = deciding().any(|finding| finding.actor == Actor::Person);
    let causes = causes(deciding());
    match recovery.verdict {
        Verdict::Ready => {
            recovery.landed.as_ref().map_or_else(|| "The next action may start.".into(), landing)
        }
        Verdict::Stale if needs_person => format!("Ask the user before you go on ({causes})."),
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
        Verdict::Unrecorded => format!(
            "No task is on record. This is from the log of {}: a record, not a new order.",
            words::list(recovery.session.iter().map(|session| &session.reference)),
        ),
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
