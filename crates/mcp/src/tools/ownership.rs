//! The tools that pass work between agents.

use wtk_commands::dispatch::dispatch;
use wtk_commands::transfer::transfer;

use crate::schema::Hints;
use crate::tool::Effect::{Fences, Shares};
use crate::tool::Subject::Task;
use crate::tool::Tool;

const TRANSFER: &str = "\
Hands a task to another agent; it starts none. Give your name in `as`. Checkpoint, then `offer` \
with `to` and `reason`: that freezes the task. The successor calls handoff_recover, then `accept` \
with its `token`; you then write no more. `abort` needs `reason`. Use `take` only when a person has \
said that the owner is gone, and say where in `source`.";

const TRANSFER_HINTS: Hints = &[
    ("incomplete", "Unfinished; a blocker says so"),
    ("remote", "A Git remote on which clones agree"),
    ("slices", "Those handed over as finished"),
    ("to", "The successor's role"),
    ("with_work", "Send uncommitted work to `remote`"),
];

const DISPATCH: &str = "\
Call `start` with `work` and `role` just before you delegate to a subagent, and `update` with `id` \
and `state` when you learn what became of it. Give your name in `as`. Live work cannot be \
dispatched twice. It starts no agent.";

const DISPATCH_HINTS: Hints = &[
    ("agent", "The host's id for it; never invent one"),
    ("work", "Slices or checks, such as S2"),
];

pub(super) fn tools() -> Vec<Tool> {
    vec![
        Tool::new(("transfer", Task, Fences), (TRANSFER, TRANSFER_HINTS), |call, request| {
            transfer(&call.project()?, call.task(), request)
        }),
        Tool::new(("dispatch", Task, Shares), (DISPATCH, DISPATCH_HINTS), |call, request| {
            dispatch(&call.project()?, call.task(), request)
        }),
    ]
}
