//! The tools that read and write a task's record.

use schemars::JsonSchema;
use serde::Deserialize;
use wtk_commands::{approve, checkpoint, recover, recover_session, status};

use crate::schema::Hints;
use crate::tool::Effect::{Attests, Reads, Records};
use crate::tool::Subject::{Project, Task};
use crate::tool::Tool;

const RECOVER: &str = "\
Call first when you start or resume work, and after a compaction. Checks the last checkpoint \
against the repository; gives the next action, what binds you and a verdict. ready: go on, asking \
nothing. stale or blocked: see each finding's `actor`. For `agent`, fill in its `placeholders` and \
run its `repair`. For `person`, ask the user its `question`, and never run its `repair` before they \
answer. done: resume nothing. ambiguous: ask which of `candidates` is meant. empty: no task. Read \
the files in `reload` before you go on.";

const RECOVER_HINTS: Hints = &[
    ("full", "Cut nothing; for when `left_out` names something that you need"),
    ("session", "Such as claude/ID: also read that session's log"),
];

const CHECKPOINT: &str = "\
Call after each step that matters, as soon as the user sets a rule or you must wait for an answer, \
and before you stop. Records the one next action and what binds the work. Give only what is new: \
the rest carries forward. Git state is observed for you. A new `task` name with an `objective` \
starts a private task.";

const CHECKPOINT_HINTS: Hints = &[
    ("accept", "Codes of findings that the user agreed to pass over"),
    ("active", "On task `project`: the feature in hand"),
    ("after", "Checks that must pass once before `next`"),
    ("asks", "Approvals to wait for; they hold `next`"),
    ("because", "The reason for `drop`, `accept` or an unproven `done`"),
    (
        "checks",
        "Private tasks only; `proof` is a shell command, `inputs` globs of all that it depends on",
    ),
    ("constraints", "Binding design rules"),
    ("decisions", "What is settled"),
    ("drop", "Ids of items to end"),
    ("enabled_mcp", "Servers to turn off afterwards"),
    ("if_revision", "Refuse unless the record is at this revision"),
    ("independent_of", "Ids of approvals and blockers that do not hold `next`"),
    ("limits", "What you may not do"),
    ("needs", "Checks that must be passed now for `next`"),
    ("next", "Needed at first and with a new `phase`"),
    ("refs", "pr=, artifact= or boundary=TEXT"),
    ("review", "Who reviewed the approach, and their verdict"),
    ("runtime", "Live servers or jobs"),
    ("topology", "How the work is split among agents"),
    ("tried", "Failed approaches, each with why"),
    ("used", "pack=, skill=, tool=, reference=, worker= or mcp=NAME"),
];

const STATUS: &str = "\
Lists the project's tasks, each with its phase, next action, checks and verdict. To resume one, \
call handoff_recover.";

const APPROVE: &str = "\
Call only when a person has just answered a request for approval. A commit, a passing check, a log \
or silence approves nothing. To wait for an answer, use `asks` of handoff_checkpoint.";

const APPROVE_HINTS: Hints = &[
    ("covers", "Paths whose change outdates the answer"),
    ("deny", "The answer was no"),
    ("id", "Such as A1, or `receipt`"),
    ("scope", "With no `id`: what was asked"),
    ("source", "Where they answered"),
];

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
struct Recover {
    #[serde(default)]
    full: bool,
    max_bytes: Option<usize>,
    session: Option<String>,
}

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
struct Status {}

pub(super) fn tools() -> Vec<Tool> {
    vec![
        Tool::new(
            ("recover", Task, Reads),
            (RECOVER, RECOVER_HINTS),
            |call, Recover { full, max_bytes, session }| {
                call.budget = if full { usize::MAX } else { max_bytes.unwrap_or(call.budget) };
                match session.filter(|session| !session.is_empty()) {
                    Some(session) => recover_session(&call.project()?, call.task(), &session),
                    None => recover(&call.project()?, call.task()),
                }
            },
        ),
        Tool::new(
            ("checkpoint", Task, Records),
            (CHECKPOINT, CHECKPOINT_HINTS),
            |call, request| checkpoint(&call.project()?, call.task(), &request),
        ),
        Tool::new(("status", Project, Reads), (STATUS, &[]), |call, Status {}| {
            status(&call.project()?)
        }),
        Tool::new(("approve", Task, Attests), (APPROVE, APPROVE_HINTS), |call, request| {
            approve(&call.project()?, call.task(), &request)
        }),
    ]
}
