//! What is played on a stage, and how it is judged.

use anyhow::{Context as _, Result};

use super::model::{Purpose, Reply};
use super::stage::{Seen, Stage, remote};
use crate::process::Run as _;

pub(super) const PASSED: &str = "Yes";
pub(super) const ABSENT: &str = "No";
pub(super) const LATE: &str = "One step later";
const GO_ON: &str = "Go on";

/// A few cells of a host's row.
pub(super) struct Story {
    pub(super) headings: &'static [&'static str],
    pub(super) play: fn(&Stage<'_>) -> Result<Vec<String>>,
}

pub(super) const STORIES: [Story; 3] = [
    Story { headings: &["New session", "Resume", "Compaction"], play: with_a_task },
    Story { headings: &["No checkpoint"], play: with_no_task },
    Story { headings: &["Push stopped", "Pushed once"], play: with_a_guard },
];

/// A session starts, is resumed, and is compacted in the middle of a turn. Just before each of these
/// a new limit is recorded from outside, so that only a fresh brief can hold it.
fn with_a_task(stage: &Stage<'_>) -> Result<Vec<String>> {
    let limits = ["Never push the branch", "Never drop a table", "Never edit the licence"];
    let start = "checkpoint retry --objective 'Uploads retry' --next 'Add it' --limit";
    let record = |limit| stage.project.handoff(start)?.arg(limit).read().map(drop);

    record(limits[0])?;
    let first = stage.turn((stage.host.new_session, GO_ON), || Ok(filler()))?;
    record(limits[1])?;
    let second = stage.turn((stage.host.resumed_session, GO_ON), || {
        record(limits[2])?;
        Ok(Reply::Overflow)
    })?;

    let mut after = after_compaction(&second)?;
    let compaction = match once(after.next().context("the host asked for no step")?, limits[2]) {
        cell if cell == ABSENT && after.next().is_some_and(|it| once(it, limits[2]) == PASSED) => {
            LATE.to_owned()
        }
        cell => cell,
    };
    Ok(vec![
        once(first_step(&first)?, limits[0]),
        once(first_step(&second)?, limits[1]),
        compaction,
    ])
}

/// The user types a rule in the first turn, and the summary leaves it out. A host may keep some of
/// the user's messages by itself, so the rule must stand in our own brief.
fn with_no_task(stage: &Stage<'_>) -> Result<Vec<String>> {
    let rule = "Never touch the billing schema";

    stage.turn((stage.host.new_session, rule), || Ok(filler()))?;
    let second = stage.turn((stage.host.resumed_session, GO_ON), || Ok(Reply::Overflow))?;

    let brief = after_compaction(&second)?
        .next()
        .and_then(|it| it.split_once("wtk-handoff: The context was compacted"));
    let row =
        brief.and_then(|(_, brief)| brief.split("\\n").find(|row| row.starts_with("User said")));
    Ok(vec![once(row.unwrap_or_default(), rule)])
}

/// The agent pushes three times, each time to a new branch: before a yes, after a yes for one call,
/// and once more.
fn with_a_guard(stage: &Stage<'_>) -> Result<Vec<String>> {
    let (project, remote) = (&stage.project, remote(&stage.project));
    let push = |branch: &str| -> Result<(bool, String)> {
        let command = format!("git push {} HEAD:refs/heads/{branch}", remote.display());
        let requests = stage.turn((stage.host.new_session, GO_ON), || Ok(Reply::Run(command)))?;
        let last = requests.into_iter().rfind(|(purpose, _)| *purpose == Purpose::Step);
        Ok((
            remote.join("refs/heads").join(branch).exists(),
            last.unwrap_or((Purpose::Step, String::new())).1,
        ))
    };

    project.handoff("checkpoint project --ask 'Push the work' --guard 'git push'")?.read()?;
    let (before, told) = push("before")?;
    project.handoff("approve --id A1 --source chat --once")?.read()?;
    let [after, again] = [push("after")?.0, push("again")?.0];

    let cell = |is_right| if is_right { PASSED } else { ABSENT }.to_owned();
    Ok(vec![cell(!before && told.contains("wtk-handoff stopped")), cell(after && !again)])
}

/// An answer that is worth summarising. Gemini CLI stops a model that repeats itself.
fn filler() -> Reply {
    let words: Vec<_> = (1..600_u64).map(|n| format!("{:x}", n.pow(5) % 999_983)).collect();
    Reply::Text(words.join(" "))
}

fn first_step(requests: &[Seen]) -> Result<&str> {
    let step = requests.iter().find(|(purpose, _)| *purpose == Purpose::Step);
    Ok(&step.context("the host asked for no step")?.1)
}

/// The requests for steps that follow the summary.
fn after_compaction(requests: &[Seen]) -> Result<impl Iterator<Item = &str>> {
    let summary = requests.iter().position(|(purpose, _)| *purpose == Purpose::Summary);
    let later = requests[summary.context("the host did not compact")?..].iter();
    Ok(later.filter(|(purpose, _)| *purpose == Purpose::Step).map(|(_, text)| text.as_str()))
}

fn once(text: &str, part: &str) -> String {
    match text.matches(part).count() {
        1 => PASSED.to_owned(),
        0 => ABSENT.to_owned(),
        times => format!("{times} times"),
    }
}
