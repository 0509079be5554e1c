//! The part of a brief that comes from a session's log.

mod choice;
mod said;
mod weight;

use std::fmt::Write as _;

use strum::VariantArray as _;
use wtk_model::recap::{FileState, Recap, TestRun, Todo, without_middle};
use wtk_model::{FindingCode, words};

use crate::{LABEL_WIDTH, printable};

/// The bytes that a recap keeps even when the record would fill the whole brief.
const LEAST_BYTES: usize = 1_500;
/// The most files that are named in one state, and the most characters of a command or an entry.
const FILES: usize = 20;
const LINE_CHARS: usize = 200;

/// The rows of `recap` in at most `room` bytes; whole if there is no bound.
pub fn recap(recap: &Recap, room: Option<usize>) -> String {
    let intro = recap.since.filter(|_| !recap.messages.is_empty()).map(|_| {
        format!(
            "The user wrote {} after the checkpoint ({}). The record may lack an instruction from there.",
            words::count(recap.messages.len(), "message"),
            FindingCode::UnrecordedTurns,
        )
    });
    let intro = Vec::from_iter(intro);

    // The user's words get two thirds of the room, and whatever else the other rows leave.
    let wanted = said::size(&intro) + wanted_by_messages(recap);
    let for_work = room.map_or(usize::MAX, |room| room - wanted.min(room * 2 / 3));
    let work = work(recap, for_work);
    let left = room.map(|room| room.saturating_sub(work.len() + said::size(&intro)));
    let label = if recap.since.is_some() { "Unrecorded" } else { "User said" };
    let mut text = row(label, &[intro, said::lines(recap, left)].concat()) + &work;

    // Only a budget that is too small for two messages and their refs comes to this.
    if let Some(room) = room.filter(|room| text.len() > *room) {
        let end = text[..text.floor_char_boundary(room)].rfind('\n');
        text.truncate(end.map_or(0, |end| end + 1));
    }
    text
}

/// The bytes of a brief that are set aside for `recap`.
pub(crate) fn reserved(recap: &Recap) -> usize {
    let wanted = wanted_by_messages(recap) + work(recap, LEAST_BYTES).len();
    if recap.is_empty() { 0 } else { LEAST_BYTES.min(wanted + 200) }
}

/// A sentence that says that a test run failed and has not passed since, with a space before it.
pub(crate) fn failing(recap: &Recap) -> &'static str {
    let has_failure = recap.runs.iter().any(|run| run.failed);
    if has_failure { " A test command failed in this session: see Tests." } else { "" }
}

fn wanted_by_messages(recap: &Recap) -> usize {
    let size = |it: &wtk_model::recap::Message| {
        let lines = 1 + it.text.bytes().take(10_000).filter(|byte| *byte == b'\n').count();
        it.reference.len()
            + it.text.len()
            + it.question.as_ref().map_or(0, |it| it.len() + 10)
            + lines * (LABEL_WIDTH + 4)
    };
    recap.messages.iter().take(1_000).map(size).sum()
}

/// The rows of the agent's own work. Each may take what those before it have left of their share.
fn work(recap: &Recap, room: usize) -> String {
    let tests = row("Tests", &within(&tests(&recap.runs), room / 5 * 2));
    let files = row("Edited", &within(&files(recap, room), (room - tests.len()) / 2));
    let left = room - tests.len() - files.len();
    row("Its to-do", &within(&todo(recap, left), left)) + &files + &tests
}

/// The first of `lines` that fit in `room`, and how many more there are.
fn within(lines: &[String], room: usize) -> Vec<String> {
    const NOTE_BYTES: usize = LABEL_WIDTH + 24;

    let mut lines: Vec<String> =
        lines.iter().map(|line| printable(line).replace('\n', "\\n")).collect();
    let count = lines.len();
    if said::size(&lines) <= room {
        return lines;
    }
    let mut left = room.saturating_sub(NOTE_BYTES);
    let fits = |line: &&String| {
        left.checked_sub(said::size(std::slice::from_ref(line))).map(|rest| left = rest).is_some()
    };
    lines.truncate(lines.iter().take_while(fits).count());
    if room >= NOTE_BYTES {
        lines.push(format!("{} left out", words::count(count - lines.len(), "line")));
    }
    lines
}

pub(crate) fn row(label: &str, lines: &[String]) -> String {
    let mut text = String::new();
    for (index, line) in lines.iter().enumerate() {
        let _ = writeln!(text, "{:LABEL_WIDTH$}{line}", if index == 0 { label } else { "" });
    }
    text
}

/// When the whole list does not fit, what is completed is only counted.
fn todo(recap: &Recap, room: usize) -> Vec<String> {
    if let [Todo { text, status }] = &recap.todo[..]
        && status == "plan"
    {
        let plan = without_middle(text, room / 2, &recap.reference);
        let lines = plan.lines().filter(|line| !line.trim().is_empty());
        return ["Its last plan:".to_owned()]
            .into_iter()
            .chain(lines.map(|it| format!("> {it}")))
            .collect();
    }
    let line = |it: &Todo| {
        format!("[{}] {}", it.status.replace('_', " "), words::clip(&it.text, LINE_CHARS))
    };
    let all: Vec<String> = recap.todo.iter().map(line).collect();
    let (done, open): (Vec<_>, Vec<_>) = recap.todo.iter().partition(|it| it.status == "completed");
    if done.is_empty() || said::size(&all) <= room {
        return all;
    }
    [format!("{} completed", done.len())].into_iter().chain(open.into_iter().map(line)).collect()
}

fn files(recap: &Recap, room: usize) -> Vec<String> {
    let most = if room == usize::MAX { room } else { FILES.min(room / 200).max(2) };
    let mut lines = Vec::new();
    for state in FileState::VARIANTS {
        let label = match state {
            FileState::Uncommitted => "Still uncommitted",
            FileState::Committed => "Committed",
            FileState::Gone => "Gone",
            FileState::Unwatched => "Not watched by Git",
        };
        let paths =
            recap.files.iter().rev().filter(|file| file.state == *state).map(|file| &file.path);
        lines.push((label, words::some_of(paths, most)));
    }
    lines.push((
        "Uncommitted, with no edit in the log",
        words::some_of(&recap.also_uncommitted, most),
    ));
    lines
        .into_iter()
        .filter(|(_, paths)| !paths.is_empty())
        .map(|(label, paths)| format!("{label}: {paths}"))
        .collect()
}

/// The latest first.
fn tests(runs: &[TestRun]) -> Vec<String> {
    let line = |run: &TestRun| {
        let code = run
            .exit_code
            .map_or("no exit code is logged".into(), |code| format!("exit code {code}"));
        let counts = run.counts.map(|counts| format!(", {counts}")).unwrap_or_default();
        format!(
            "{}`{}`: {code}{counts}; {}",
            if run.failed { "FAILED " } else { "" },
            words::clip(&run.command, LINE_CHARS),
            if run.edited_after {
                "files were edited after it"
            } else {
                "the log has no later edit"
            },
        )
    };
    let note = runs
        .last()
        .map(|run| format!("These are history, not evidence. The latest is in {}.", run.reference));
    runs.iter().rev().map(line).chain(note).collect()
}
