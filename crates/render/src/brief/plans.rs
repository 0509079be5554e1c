//! What a brief says of other workflows' plans.

use wtk_model::report::{Cited, OpenPlan, PlanReport};
use wtk_model::{StepCount, words};

/// The most plans that are listed. Many that have open steps shipped long ago.
const LISTED: usize = 5;
/// The most steps that are named as newly ticked.
const NAMED: usize = 8;

fn tally(StepCount { total, ticked }: StepCount) -> String {
    if total == 0 {
        "no steps".into()
    } else {
        format!("{ticked} of {} ticked", words::count(total, "step"))
    }
}

pub(super) fn headline(PlanReport { path, workflow, steps, .. }: &PlanReport) -> String {
    format!("{path} ({workflow}): {}.", tally(*steps))
}

/// How far the plan says that it is. Its first open step is not repeated if it is the `next` action.
pub(super) fn progress(plan: &PlanReport, next: Option<&str>) -> Vec<String> {
    let PlanReport { steps, next_step, progress, follow, .. } = plan;
    let mut lines = vec![headline(plan)];
    match progress {
        Some(Cited { text, source }) => {
            lines.push(format!("Its progress file says more. {text} ({source})."));
        }
        None if steps.total > 0 && steps.ticked == 0 => {
            lines.push("With no tick, the plan shows no progress either way: look at the code before you redo a step.".into());
        }
        None => {}
    }
    lines.extend(next_step.iter().map(|Cited { text, source }| {
        if Some(text.as_str()) == next {
            format!("The next action is its first open step ({source}).")
        } else {
            format!("First open step: {} ({source})", words::quoted(text))
        }
    }));
    if plan.ticked_later > 0 {
        let later = words::count(plan.ticked_later, "later step");
        lines.push(format!(
            "With {later} ticked, it may be done or left out on purpose: look before you start."
        ));
    }
    lines.extend(follow.iter().map(|command| format!("To follow it: {command}")));
    lines
}

/// The steps that were ticked since the checkpoint, the last ones if there are many.
pub(super) fn ticked(PlanReport { ticked_since, .. }: &PlanReport) -> Vec<String> {
    if ticked_since.is_empty() {
        return Vec::new();
    }
    let (earlier, named) = ticked_since.split_at(ticked_since.len().saturating_sub(NAMED));
    let count = words::count(ticked_since.len(), "step");
    let which = if earlier.is_empty() { String::new() } else { format!(" The last {NAMED}:") };
    let lead = format!("{count} since the checkpoint. A tick is a claim, not evidence.{which}");
    let step = |Cited { text, source }: &Cited| {
        format!("{} ({source})", words::quoted(&words::clip(text, 100)))
    };
    [lead].into_iter().chain(named.iter().map(step)).collect()
}

/// The first few of `plans`, each with the command that follows it.
pub fn open_plans(plans: &[OpenPlan]) -> Vec<String> {
    let mut lines = Vec::new();
    for OpenPlan { path, workflow, steps, named_by, follow } in plans.iter().take(LISTED) {
        let current = named_by
            .as_ref()
            .map(|by| format!(" It is the current one, says {by}."))
            .unwrap_or_default();
        lines.extend([
            format!("{path} ({workflow}): {}.{current}", tally(*steps)),
            format!("  {follow}"),
        ]);
    }
    if plans.len() > LISTED {
        lines.push(format!(
            "And {} more that were changed earlier, which --json lists.",
            plans.len() - LISTED
        ));
    }
    if !plans.is_empty() {
        lines.push(
            "An open box does not mean unshipped work. Follow a plan only if the user means it."
                .into(),
        );
    }
    lines
}
