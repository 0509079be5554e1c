//! What the blocks in the project's state file say of other tasks.

use crate::ProjectView;
use wtk_artifacts::Files as _;
use wtk_model::{Binding, Layout, Source, TaskId};
use wtk_reconcile::binding_on_others;
use wtk_render::block::{self, Found};

/// Whether the state file still has the record of `id`, a feature that has no files.
pub(crate) fn lingers(view: &ProjectView<'_>, id: &TaskId) -> bool {
    let state = view.project.text(view.catalog.state_file()).ok().flatten();
    state.filter(|_| id.layout == Layout::Project).is_some_and(|state| {
        match block::locate(state.as_str(), &id.name) {
            Found::Nothing => false,
            Found::Damaged { .. } => true,
            Found::Block { range, .. } => !is_pointer(&state.as_str()[range]),
        }
    })
}

/// What the project's own block in the state file says to every other task.
#[derive(Debug, Default)]
pub(crate) struct ProjectRecord {
    /// The task that it points to.
    pub(crate) active: Option<TaskId>,
    /// Its items that hold.
    pub(crate) binding: Vec<Binding>,
}

impl ProjectRecord {
    pub(crate) fn read(path: &str, state: &str) -> Option<Self> {
        let Found::Block { range, line } = block::locate(state, "project") else { return None };
        let mut reading = block::decode(&state[range], Vec::new).ok()?;
        let binding = binding_on_others(&reading, &Source { path: path.into(), line });
        Some(Self { active: reading.record.facts.active.take(), binding })
    }
}

/// Whether `block` only says where its record went.
pub(crate) fn is_pointer(block: &str) -> bool {
    target(block).is_some()
}

/// The checklist that the state file says the record of the feature `name` has moved to.
pub(crate) fn moved_to(view: &ProjectView<'_>, name: &str) -> Option<String> {
    let state = view.project.text(view.catalog.state_file()).ok()??;
    let Found::Block { range, .. } = block::locate(state.as_str(), name) else { return None };
    target(&state.as_str()[range])
}

fn target(block: &str) -> Option<String> {
    block::decode(block, Vec::new).ok()?.record.facts.moved_to
}
