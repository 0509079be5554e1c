//! The tools that read and write a task's record.

use schemars::JsonSchema;
use serde::Deserialize;
use wtk_commands::{
    ApproveRequest, Approved, Error, Result, approve, approve_as_asked, checkpoint, question,
    recover, recover_session, status,
};
use wtk_model::ErrorCode;

use crate::asking::Asking;
use crate::call::Call;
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
    (
        "guards",
        "Calls to stop while the item added here stands: `git push`, `edit:GLOB`; `L1=…` names an item",
    ),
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
    ("witness", "With `drop`: `latest`, or the ref of the user's message"),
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
    ("once", "For one guarded call"),
    ("scope", "With no `id`: what was asked"),
    ("source", "Where they answered"),
    ("witness", "`latest`, or the ref of the user's message"),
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
        Tool::new(("approve", Task, Attests), (APPROVE, APPROVE_HINTS), approve_or_ask),
    ]
}

/// The person's own answer goes before the agent's. A message that is cited spares them the form.
fn approve_or_ask(call: &mut Call<'_>, mut request: ApproveRequest) -> Result<Approved> {
    request.witness.take_if(|cited| cited.is_empty());
    let project = call.project()?;
    if request.witness.is_some() {
        return approve(&project, call.task(), &request);
    }
    if call.asking != Asking::Impossible {
        let question = question(&project, call.task(), &request)?;
        if call.asking.is_due(&question) {
            call.question = Some(question);
            return Err(Error::new(
                ErrorCode::Cancelled,
                "the person has not been asked yet",
                "call again",
            ));
        }
    }
    if let Asking::Done { answer: Some(is_yes), .. } = call.asking {
        return approve_as_asked(&project, call.task(), &request, is_yes);
    }
    let mut approved = approve(&project, call.task(), &request)?;
    approved
        .written
        .notices
        .push("There was no witness: this is on record as the agent's word.".into());
    Ok(approved)
}
