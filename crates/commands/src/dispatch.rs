//! `dispatch`: keeps track of the work that is sent to other agents. It sends nothing.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use wtk_model::{Dispatch, DispatchState};
use wtk_reconcile::ownership::Step;
use wtk_tasks::ProjectView;

use crate::step_flags::{needed, refuse_strays};
use crate::{Project, Result, Written};

/// What to record of a dispatch.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
#[schemars(inline)]
pub enum Action {
    /// Work is about to be sent. It needs `work` and `role`.
    Start,
    /// Something has become known of it. It needs `id` and `state`.
    Update,
}

/// One step of a dispatch, with its flags.
#[derive(Clone, Debug, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct DispatchRequest {
    /// The step.
    pub action: Action,
    /// The slices, checks or other work, such as `S2`.
    pub work: Option<String>,
    /// The role that it goes to.
    pub role: Option<String>,
    /// The dispatch, such as `W1`.
    pub id: Option<String>,
    /// Its state now; any but `pending`.
    pub state: Option<DispatchState>,
    /// The host's own id for the agent. Never invent one.
    pub agent: Option<String>,
    /// A Git remote on which clones agree about the step. Later steps then need it too.
    pub remote: Option<String>,
}

/// What a step of a dispatch did.
#[derive(Debug, Serialize, JsonSchema)]
pub struct Dispatched {
    /// What became of the record.
    #[serde(flatten)]
    pub written: Written,
    /// The dispatch that was started or updated.
    pub id: String,
    /// The dispatches that are live now.
    pub dispatches: Vec<Dispatch>,
}

/// Records one step of a dispatch of `task`.
pub fn dispatch(
    project: &Project,
    task: Option<&str>,
    mut request: DispatchRequest,
) -> Result<Dispatched> {
    let step = request.pop_step()?.cleaned()?;
    let view = ProjectView::start(project)?;
    let loaded = view.select_to_write(task)?;
    let (written, ownership) =
        wtk_tasks::take_step(&view, loaded, &step, request.remote.as_deref(), None)?;
    let id = match step {
        Step::Update { id, .. } => id,
        _ => ownership.dispatches.last().map(|new| new.id.clone()).unwrap_or_default(),
    };
    Ok(Dispatched { written, id, dispatches: ownership.dispatches })
}

impl DispatchRequest {
    /// A request for `action` with no flag.
    pub fn new(action: Action) -> Self {
        Self { action, work: None, role: None, id: None, state: None, agent: None, remote: None }
    }

    /// Takes out the fields that the action uses, and refuses any that are left.
    fn pop_step(&mut self) -> Result<Step> {
        let step = match self.action {
            Action::Start => Step::Dispatch {
                work: needed("work", &mut self.work)?,
                role: needed("role", &mut self.role)?,
            },
            Action::Update => Step::Update {
                id: needed("id", &mut self.id)?,
                state: needed("state", &mut self.state)?,
                agent: self.agent.take(),
            },
        };
        let left = [
            ("work", self.work.is_some()),
            ("role", self.role.is_some()),
            ("id", self.id.is_some()),
            ("state", self.state.is_some()),
            ("agent", self.agent.is_some()),
        ];
        refuse_strays(step, left)
    }
}
