//! Finds the boxes and the task headings of a plan, and makes steps of them.

use std::borrow::Cow;
use std::collections::HashMap;

use wtk_model::{Digest, Source, Statement, Step, StepState};

use super::lines::{self, PlanLine};
use crate::prose::status;

/// A step as its file has it.
pub(super) struct RawStep<'a> {
    pub(super) line: usize,
    /// Its Markdown.
    pub(super) text: Cow<'a, str>,
    pub(super) state: StepState,
    /// Whether a `*` follows its box.
    pub(super) is_optional: bool,
    /// The task heading that it stands under, or is.
    pub(super) task: Option<&'a str>,
    /// The nearest heading above it.
    pub(super) heading: &'a str,
    /// What else it asks, where its text is only a name.
    pub(super) detail: &'a str,
}

impl<'a> RawStep<'a> {
    pub(super) fn open(line: usize, text: &'a str) -> Self {
        Self {
            line,
            text: text.into(),
            state: StepState::Open,
            is_optional: false,
            task: None,
            heading: "",
            detail: "",
        }
    }
}

/// Every list item of `lines` that starts with a box.
pub(super) fn boxes<'a>(lines: &[PlanLine<'a>]) -> Vec<RawStep<'a>> {
    let (mut steps, mut task, mut heading) = (Vec::new(), None, "");
    for (at, line) in lines.iter().enumerate() {
        task = task_heading(line.text).or(task);
        heading = lines::heading(line.text).unwrap_or(heading);
        let Some(mut step) = boxed(line) else { continue };
        let following = lines[at + 1..].iter().zip(line.number + 1..);
        for (more, _) in
            following.take_while(|(next, number)| next.number == *number && continues(next))
        {
            step.text.to_mut().extend([" ", more.text]);
        }
        steps.push(RawStep { task, heading, ..step });
    }
    steps
}

fn boxed<'a>(line: &PlanLine<'a>) -> Option<RawStep<'a>> {
    let mut inside = lines::item(line.text)?.strip_prefix('[')?.chars();
    let state = match inside.next()? {
        'x' | 'X' => StepState::Ticked,
        ' ' | '\u{a0}' | '-' | '~' => StepState::Open,
        _ => return None,
    };
    let rest = inside.as_str().strip_prefix(']')?;
    let starred = rest.strip_prefix('*').or(rest.strip_prefix("\\*"));
    let text = starred.unwrap_or(rest);
    let is_box = text.is_empty() || text.starts_with(char::is_whitespace);
    is_box.then(|| RawStep {
        state,
        is_optional: starred.is_some(),
        ..RawStep::open(line.number, text.trim_start())
    })
}

/// Whether `line` is more of the paragraph above it.
fn continues(line: &PlanLine<'_>) -> bool {
    let starts_a_block = line.text.starts_with(['#', '|', '>']) || line.text.starts_with("```");
    line.is_indented && !line.text.is_empty() && !starts_a_block && lines::item(line.text).is_none()
}

fn task_heading(line: &str) -> Option<&str> {
    lines::heading(line).filter(|text| lines::number_after("task", text).is_some())
}

/// The headings that start with `Task` and a number, as open steps.
pub(super) fn task_headings<'a>(lines: &[PlanLine<'a>]) -> Vec<RawStep<'a>> {
    let step = |line: &PlanLine<'a>| {
        let text = task_heading(line.text)?;
        Some(RawStep { task: Some(text), ..RawStep::open(line.number, text) })
    };
    lines.iter().filter_map(step).collect()
}

/// Those of `steps` that start with `word` and a number.
pub(super) fn numbered_with<'a>(word: &str, steps: &mut Vec<RawStep<'a>>) -> Vec<RawStep<'a>> {
    steps.extract_if(.., |step| lines::number_after(word, &step.text).is_some()).collect()
}

/// The steps of the file at `path`.
pub(super) fn finish(path: &str, raw: &[RawStep<'_>]) -> Vec<Step> {
    let mut uses = HashMap::<Digest, u32>::new();
    let step = |(position, raw): (usize, &RawStep<'_>)| {
        let whole = lines::plain(&raw.text);
        let (number, action) = split_number(&whole);
        let mut id = number.map_or_else(|| position.to_string(), str::to_owned);
        let mut text = if whole.is_empty() { format!("Step {position}") } else { whole.clone() };
        // Such steps are numbered anew in each task, and say little without it.
        let is_in_task =
            |task: &&str| *task != raw.text && lines::number_after("step", &whole).is_some();
        let task = raw.task.filter(is_in_task).map(lines::plain).unwrap_or_default();
        let (task_number, task_action) = split_number(&task);
        if let Some(task_number) = task_number {
            (id, text) = (format!("{task_number}.{id}"), format!("{text} ({task})"));
        }
        let wording = Digest::combine([action, task_action, raw.detail].map(Digest::of_words));
        let uses = uses.entry(wording).and_modify(|uses| *uses += 1).or_insert(1);
        Step {
            id,
            statement: Statement { text, source: Source { path: path.to_owned(), line: raw.line } },
            action: action.to_owned(),
            digest: Digest::combine([wording, Digest::of([uses.to_string()])]),
            heading: Digest::of_words(split_number(raw.heading).1),
            state: raw.state,
        }
    };
    (1..).zip(raw).map(step).collect()
}

/// The number that `text` starts with, and what it says without that, its `[P]` and its status marks.
fn split_number(text: &str) -> (Option<&str>, &str) {
    let unmarked = |text| status::unmark(text, |_| false).0.trim_matches('~');
    let text = unmarked(text);
    let number = ["step", "task", "t", ""].iter().find_map(|word| lines::number_after(word, text));
    let Some(number) = number else { return (None, text) };
    let end = text.find(number).unwrap_or(0) + number.len();
    let mut rest = text[end..].trim_start_matches([':', '：', '.', ')', '-', '–', '—', ' ']);
    // "3 retries at most" starts with a count, and that is a part of what it asks.
    if end == number.len() && !number.contains('.') && !text[end..].starts_with(['.', ')', ':']) {
        return (None, text);
    }
    while let Some((_, after)) = rest
        .strip_prefix('[')
        .and_then(|it| it.split_once("] "))
        .filter(|(tag, _)| !tag.contains(' '))
    {
        rest = after;
    }
    (Some(if text[..end].contains(' ') { number } else { &text[..end] }), unmarked(rest))
}
