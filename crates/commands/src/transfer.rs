//! `transfer`: moves a task from one owner to the next. It starts no agent.

mod local_only;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use wtk_model::report::{Cleanup, OwnershipReport};
use wtk_model::{ErrorCode, TaskId, words};
use wtk_reconcile::Many;
use wtk_reconcile::ownership::Step;
use wtk_tasks::ProjectView;

pub use self::local_only::LocalOnly;
use crate::step_flags::{needed, refuse_strays};
use crate::{Error, Project, Result, Written};

/// A step of a transfer.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
#[schemars(inline)]
pub enum Action {
    /// Freeze the task for a successor. It needs `to` and `reason`.
    Offer,
    /// Become the owner of an offered task. It needs the `token` that `recover` gives.
    Accept,
    /// Take the offer back. It needs `reason`.
    Abort,
    /// Become the owner because a person said that the owner is gone. It needs `source`.
    Take,
}

/// One step of a transfer, with its flags.
#[derive(Clone, Debug, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct TransferRequest {
    /// The step.
    pub action: Action,
    /// The successor's role.
    pub to: Option<String>,
    /// Why the task is offered, or the offer taken back.
    pub reason: Option<String>,
    /// The slices that are handed over as finished. Their checks must be passed.
    #[serde(default, alias = "slice")]
    pub slices: Many,
    /// The provider that the successor is to run on. It must be the frozen route's.
    pub provider: Option<String>,
    /// The work is not finished; a blocker says so.
    #[serde(default)]
    pub incomplete: bool,
    /// Send the uncommitted work to the `remote` too.
    #[serde(default)]
    pub with_work: bool,
    /// The offer's token, from `recover`.
    pub token: Option<String>,
    /// Where a person said that the owner is gone.
    pub source: Option<String>,
    /// A Git remote on which clones agree about the step. Later steps then need it too.
    pub remote: Option<String>,
}

/// What a step of a transfer did.
#[derive(Debug, Serialize, JsonSchema)]
pub struct Transferred {
    /// What became of the record.
    #[serde(flatten)]
    pub written: Written,
    /// Who owns the task now. After an offer, `resume` is the successor's first command.
    pub ownership: Option<OwnershipReport>,
    /// MCP servers that the task turned on and must turn off.
    pub cleanup: Vec<Cleanup>,
    /// After an offer, what a successor on another machine would not have.
    pub lacking: Option<LocalOnly>,
}

/// Takes one step of a transfer of `task`.
pub fn transfer(
    project: &Project,
    task: Option<&str>,
    mut request: TransferRequest,
) -> Result<Transferred> {
    let mut step = request.pop_step()?.cleaned()?;
    let view = ProjectView::start(project)?;
    let loaded = view.select_to_write(task)?;
    let id = loaded.task.id.clone();
    let mut lacking = None;
    if let Step::Offer { to, provider, with_work, .. } = &step {
        if *with_work && request.remote.is_none() {
            let help = "add --remote NAME; in this checkout, the successor has the work already";
            return Err(Error::new(
                ErrorCode::Usage,
                "--with-work sends the work to a remote",
                help,
            ));
        }
        provider.iter().try_for_each(|provider| require_provider(project, &id, to, provider))?;
        lacking = Some(LocalOnly::find(&view, &loaded)?);
    }

    let sent = if matches!(step, Step::Offer { with_work: true, .. }) {
        view.save_work(Some(&id))?
    } else {
        None
    };
    if let (Step::Offer { unsent, .. }, Some(sent)) = (&mut step, &sent) {
        *unsent = sent.left_out().to_vec();
    }
    let remote = request.remote.as_deref();
    let (mut written, _) = wtk_tasks::take_step(&view, loaded, &step, remote, sent.as_ref())?;
    if let (Some(sent), Some(lacking)) = (&sent, &mut lacking) {
        written.notices.extend(sent.notice("sent"));
        for file in sent.portable_files() {
            lacking.uncommitted.remove(&file.path.seen_from(&project.prefix));
        }
    }
    if matches!(step, Step::Accept { .. } | Step::Take { .. }) {
        project.link(&id);
    }
    let ownership = written.recovery.ownership.clone();
    Ok(Transferred { ownership, cleanup: written.recovery.cleanup.clone(), lacking, written })
}

impl TransferRequest {
    /// A request for `action` with no flag.
    pub fn new(action: Action) -> Self {
        Self {
            action,
            to: None,
            reason: None,
            slices: Many::default(),
            provider: None,
            incomplete: false,
            with_work: false,
            token: None,
            source: None,
            remote: None,
        }
    }

    /// Takes out the fields that the action uses, and refuses any that are left.
    fn pop_step(&mut self) -> Result<Step> {
        let step = match self.action {
            Action::Offer => Step::Offer {
                to: needed("to", &mut self.to)?,
                reason: needed("reason", &mut self.reason)?,
                slices: std::mem::take(&mut self.slices).0,
                provider: self.provider.take(),
                incomplete: std::mem::take(&mut self.incomplete),
                with_work: std::mem::take(&mut self.with_work),
                unsent: Vec::new(),
            },
            Action::Accept => Step::Accept { token: needed("token", &mut self.token)? },
            Action::Abort => Step::Abort { reason: needed("reason", &mut self.reason)? },
            Action::Take => Step::Take { source: needed("source", &mut self.source)? },
        };
        let left = [
            ("to", self.to.is_some()),
            ("reason", self.reason.is_some()),
            ("slices", !self.slices.0.is_empty()),
            ("provider", self.provider.is_some()),
            ("incomplete", self.incomplete),
            ("with_work", self.with_work),
            ("token", self.token.is_some()),
            ("source", self.source.is_some()),
        ];
        refuse_strays(step, left)
    }
}

fn require_provider(project: &Project, task: &TaskId, role: &str, provider: &str) -> Result<()> {
    let route = project.frozen_route(task).filter(|route| !route.permits(role, provider));
    let Some(route) = route else { return Ok(()) };
    let frozen = words::joined(route.providers_for(role), " or ");
    Err(Error::new(
        ErrorCode::OtherProvider,
        format!("the frozen route gives {role} to {frozen}, not to {provider}"),
        format!("offer it on {frozen}; only a person's `route freeze --refresh` changes the route"),
    ))
}
