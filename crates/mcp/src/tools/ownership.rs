//! The tools that pass work between agents.

use wtk_commands::dispatch::dispatch;
use wtk_commands::transfer::transfer;

use crate::tool::Effect::Fences;
use crate::tool::Subject::Task;
use crate::tool::Tool;

const TRANSFER: &str = "\
Call this to hand a task to another agent, or to take one over. Give your name in `as`. Checkpoint, \
then `offer`: that freezes the task and returns how the successor resumes. The successor calls \
handoff_recover, then `accept` with the token from `ownership`; from then on you write nothing more \
to the task. Use `take` only when a person has said that the owner is gone. It starts no agent.";

const DISPATCH: &str = "\
Call this with `start` just before you delegate work to a subagent, and with `update` when you learn \
what became of it. Give your name in `as`. Live work is listed by handoff_recover and cannot be \
dispatched again, even after a compaction. It starts no agent.";

pub(super) fn tools() -> Vec<Tool> {
    vec![
        Tool::new(("transfer", Task, Fences), TRANSFER, |call, request| {
            transfer(&call.project()?, call.task(), request)
        }),
        Tool::new(("dispatch", Task, Fences), DISPATCH, |call, request| {
            dispatch(&call.project()?, call.task(), request)
        }),
    ]
}
