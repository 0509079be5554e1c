//! Whether a tool call may go on. This runs before every call, so it reads only compiled lists until
//! a guard fits.

mod binding;
mod call;
mod files;

use wtk_model::{ItemId, words};
use wtk_reconcile::guards::{Gate, GuardedItem, spend};
use wtk_reconcile::{Amended, TaskState};
use wtk_tasks::guards::{Denial, GuardedTask};
use wtk_tasks::session::Note;
use wtk_tasks::{Mode, ProjectView, amend, now};

pub use self::binding::Guards;
pub use self::call::{Action, ToolCall};
use crate::{Project, Result};

/// The most characters of a call that a denial repeats.
const CALL_CHARS: usize = 200;

/// A guard that fits a call.
#[derive(Debug)]
pub struct Hit<'a> {
    project: &'a Project,
    task: &'a GuardedTask,
    item: &'a GuardedItem,
    pattern: &'a str,
    /// The command or the file that it fits.
    call: String,
}

impl Hit<'_> {
    /// Whether the call may go on only once it is recorded.
    pub fn needs_record(&self) -> bool {
        self.item.gate == Gate::Once
    }
}

/// Why a call is denied.
#[derive(Debug)]
pub struct Stop {
    /// The name of the task; none for the project.
    pub task: Option<String>,
    /// The item.
    pub id: ItemId,
    /// What it says.
    pub text: String,
    /// How it stands, as the rest of a sentence.
    pub state: String,
    /// The command or the file.
    pub call: String,
}

/// Denies the call that has these `hits`, or spends the grants that let it through.
pub fn decide(hits: &[Hit<'_>]) -> Option<Stop> {
    let (hit, state) = first_shut(hits)?;
    let call = words::clip(&wtk_secrets::mask(&hit.call), CALL_CHARS);
    let (task, GuardedItem { id, text, .. }) = (&hit.task.id, hit.item);
    let denial = Denial { at: now(), id: id.to_string(), guard: hit.pattern.to_owned(), call };
    hit.project.note_denial(hit.task, &denial);

    let task = Some(task.name.clone()).filter(|_| !task.is_project());
    Some(Stop { task, id: *id, text: text.clone(), state, call: denial.call })
}

/// Whether the session has yet to be told of this `fault`. Where that cannot be noted, it is not told.
pub fn is_new_trouble(project: &Project, fault: &str) -> bool {
    #[derive(serde::Serialize, serde::Deserialize, PartialEq)]
    struct Told {
        fault: wtk_model::Digest,
    }
    let told = Told { fault: wtk_model::Digest::of([fault]) };
    project.noted(Note::Trouble).as_ref() != Some(&told) && project.note(Note::Trouble, &told)
}

/// The grants that need a look at the files come first, so that a denied call spends none.
fn first_shut<'a>(hits: &'a [Hit<'a>]) -> Option<(&'a Hit<'a>, String)> {
    let mut hits: Vec<&Hit<'_>> = hits.iter().collect();
    hits.sort_by_key(|hit| match hit.item.gate {
        Gate::Shut(_) => 0,
        Gate::Covered => 1,
        Gate::Once => 2,
    });
    hits.into_iter().find_map(|hit| {
        let state = match &hit.item.gate {
            Gate::Shut(state) => Some(state.clone()),
            Gate::Covered => pass(hit).ok()?,
            Gate::Once => pass(hit).unwrap_or_else(|error| {
                Some(format!("was granted for one call, which could not be recorded ({error})"))
            }),
        };
        Some((hit, state?))
    })
}

/// Loads the task to see how the item stands now. It gives that if the gate is shut, and else spends a
/// grant for one call. Of two callers at once, the second finds it spent.
fn pass(hit: &Hit<'_>) -> Result<Option<String>> {
    let view = ProjectView::without_status(hit.project)?;
    let gate_now = |task_state: &TaskState<'_>| {
        let mut items = task_state.guarded_items(true).into_iter();
        items.find(|item| item.id == hit.item.id).map(|item| item.gate)
    };
    let mut loaded = view.load(&hit.task.id)?;
    let mut gate = gate_now(&loaded.examine(&view)?);
    if gate == Some(Gate::Once) {
        (_, gate) = amend(&view, loaded, ("hook", Mode::Exclusive), |loaded, task_state| {
            let (record, gate) = (&loaded.stored.record, gate_now(task_state));
            let unchanged = || Amended { record: record.clone(), changes: Vec::new() };
            Ok((
                if gate == Some(Gate::Once) { spend(record, hit.item.id) } else { unchanged() },
                gate,
            ))
        })?;
    }
    Ok(if let Some(Gate::Shut(state)) = gate { Some(state) } else { None })
}
