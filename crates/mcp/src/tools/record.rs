//! The tools that read and write a task's record.

use schemars::JsonSchema;
use serde::Deserialize;
use wtk_commands::{approve, checkpoint, recover, status};

use crate::tool::Effect::{Attests, Reads, Records};
use crate::tool::Subject::{Project, Task};
use crate::tool::Tool;

const RECOVER: &str = "\
Call this first when you start or resume work, and after a compaction. It checks the task's last \
checkpoint against the repository, and returns the next action, what binds you, and a verdict. \
ready: go on, asking nothing. stale or blocked: look at each finding's `actor`. For `agent`, fill in \
its `placeholders` and run its `repair`. For `person`, ask the user its `question`, and never run \
its `repair` before they answer. done: resume nothing. ambiguous: ask which of `candidates` is \
meant. empty: no task is on record. Read the files in `reload` before you go on.";

const CHECKPOINT: &str = "\
Call this after each step that matters, as soon as the user sets a rule or you must wait for an \
answer, and before you stop. It records the one next action and what binds the work, in the task's \
Handoff section. Give only what is new: the rest carries forward until you `drop` it by id. Branch, \
commit and uncommitted files are observed for you. An open approval or blocker holds the next \
action unless it is in `independent_of`; `needs` names checks that must pass first. \
A new `task` name with an `objective` starts a private task.";

const STATUS: &str = "\
Call this to see which tasks the project has, each with its phase, next action, checks and verdict. \
To resume one, call handoff_recover.";

const APPROVE: &str = "\
Call this only when a person has just answered a request for approval, with yes or no. Say in \
`source` where they answered. A commit, a passing check, a note in a log or silence approves \
nothing. To record that you are waiting for an answer, use `asks` of handoff_checkpoint.";

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
struct Recover {
    /// Cut nothing. Use it when a result's `left_out` names something that you need.
    #[serde(default)]
    full: bool,
    /// About the most bytes in the result. What binds you is never cut.
    max_bytes: Option<usize>,
}

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
struct Status {}

pub(super) fn tools() -> Vec<Tool> {
    vec![
        Tool::new(("recover", Task, Reads), RECOVER, |call, Recover { full, max_bytes }| {
            call.budget = if full { usize::MAX } else { max_bytes.unwrap_or(call.budget) };
            recover(&call.project()?, call.task())
        }),
        Tool::new(("checkpoint", Task, Records), CHECKPOINT, |call, request| {
            checkpoint(&call.project()?, call.task(), &request)
        }),
        Tool::new(("status", Project, Reads), STATUS, |call, Status {}| status(&call.project()?)),
        Tool::new(("approve", Task, Attests), APPROVE, |call, request| {
            approve(&call.project()?, call.task(), &request)
        }),
    ]
}
