//! `checkpoint`: records the state of the work.

use schemars::JsonSchema;
use serde::Serialize;
use wtk_model::report::ChosenBy;
use wtk_model::{ErrorCode, ItemId, Verdict};
use wtk_reconcile::ownership::require_open;
use wtk_reconcile::{CheckpointRequest, Setting};
use wtk_tasks::{Chosen, LoadedTask, Mode, ProjectView, amend, now};

use crate::witness::{self, Witnessed};
use crate::{Error, Project, Result, Written};

/// What a checkpoint did.
#[derive(Debug, Serialize, JsonSchema)]
pub struct Checkpointed {
    /// What became of the record.
    #[serde(flatten)]
    pub written: Written,
    /// The ids of the items that are new.
    pub added: Vec<String>,
}

/// Applies `request` to the record of `task`.
pub fn checkpoint(
    project: &Project,
    task: Option<&str>,
    request: &CheckpointRequest,
) -> Result<Checkpointed> {
    let view = ProjectView::start(project)?;
    let following = request.plan.as_deref().map(|path| project.plan_at(path)).transpose()?;
    let is_first = || matches!(view.choose(None), Ok(Chosen::Among(none)) if none.is_empty());
    let name = following
        .as_ref()
        .filter(|_| task.is_none() && is_first())
        .map(|it| view.name_for_plan(&it.plan.path));
    let task = task.or(name.as_deref());
    let may_start = request.objective.is_some() || following.is_some();
    let mut loaded = match task {
        Some("project") if request.has_only_rules() => {
            LoadedTask::read(&view, &view.itself(), Some(ChosenBy::Name))?
        }
        Some(name) if may_start && view.named(name).is_empty() => {
            let task = project.new_private_task(name.strip_prefix("private:").unwrap_or(name))?;
            LoadedTask::read(&view, &task, Some(ChosenBy::Name))?
        }
        _ => view.select_to_write(task)?,
    };
    if let Some(plan) = &following {
        loaded.follow(&view, plan.clone())?;
    }
    let is_private_rules = loaded.has_only_rules() && loaded.has_lost_its_file();
    if is_private_rules && !request.has_only_rules() {
        let help = "add or drop a rule; for work, start a task under a name of its own";
        return Err(Error::new(
            ErrorCode::Usage,
            "with no state file, the project has only rules",
            help,
        ));
    }
    let witnessed = witness_of_drops(&view, &loaded, request)?;
    let (witness, cited) = witnessed.map(|it| (it.witness, it.notice)).unzip();
    let id = loaded.task.id.clone();
    let request = &request.clone().with_artifacts(|typed| project.path_from_base(&id, typed));
    let is_new = id.is_private() && !loaded.has_handoff();
    let active = request.active.as_deref().map(|name| view.select(Some(name))).transpose()?;
    let setting = Setting {
        active: active.map(|loaded| loaded.task.id),
        following,
        fork: view.git.fork()?,
        now: now(),
        witness,
    };

    let mode = if request.dry_run { Mode::DryRun } else { Mode::Normal };
    let (mut written, (added, echoes, notices)) =
        amend(&view, loaded, ("checkpoint", mode), |loaded, task_state| {
            require_revision(loaded, request.if_revision)?;
            require_open(&loaded.stored.record.books.ownership, &project.caller)?;
            let outcome = wtk_reconcile::checkpoint(task_state, request, &setting)?;
            Ok((outcome.amended, (outcome.added, outcome.echoes, outcome.notices)))
        })?;
    // Rules are no work, so the session keeps its task.
    let is_work = !id.is_project() || written.recovery.checkpointed_at.is_some();
    if is_work && !request.dry_run {
        project.link(&id);
        crate::search::remember_worktrees(project);
        // The revision stands, so a failure here is only said.
        written.notices.extend(match view.save_work(Some(&id)) {
            Ok(saved) => saved.and_then(|saved| saved.notice("saved for `restore --work`")),
            Err(error) => {
                Some(format!("The uncommitted work was not saved: {}.", error.seen_from(project)))
            }
        });
    }
    // A task that has just begun had no findings, and one that has ended has settled none.
    if is_new || !is_work || written.verdict == Verdict::Done {
        written.cleared.clear();
    }
    written.echoes = echoes;
    written.notices.extend(notices.into_iter().chain(cited.flatten()));
    if task.is_none() && !id.is_project() {
        written.notices.extend(dropped(request).filter(|id| view.project_has(*id)).map(|id| {
            format!("The project's own {id} stays. To drop that one, use `checkpoint project --drop {id}`.")
        }));
    }
    if is_private_rules && written.revision == Some(1) {
        written.notices.push(format!("There is no {}, so the rules are private to this repository. All its worktrees have them.", written.task.handoff));
    }
    Ok(Checkpointed { written, added: added.iter().map(ToString::to_string).collect() })
}

fn witness_of_drops(
    view: &ProjectView<'_>,
    loaded: &LoadedTask,
    request: &CheckpointRequest,
) -> Result<Option<Witnessed>> {
    if request.witness.is_some() && request.drop.ids().next().is_none() {
        return Err(Error::new(
            ErrorCode::Usage,
            "--witness stands alone",
            "it shows that the user asked for a --drop",
        ));
    }
    witness::find(view, loaded, request.witness.as_deref(), &dropped(request).collect::<Vec<_>>())
}

fn dropped(request: &CheckpointRequest) -> impl Iterator<Item = ItemId> {
    request.drop.ids().filter_map(|id| id.parse().ok())
}

/// A task with no record is at revision 0.
fn require_revision(loaded: &LoadedTask, expected: Option<u64>) -> Result<()> {
    let actual = loaded.stored.block.revision.map_or(0, |revision| revision.number);
    match expected {
        Some(expected) if expected != actual => Err(Error::new(
            ErrorCode::RevisionConflict,
            format!("{} is at revision {actual}, not {expected}", loaded.task.id.name),
            format!("see what changed with `wtk-handoff log {}`, then try again", loaded.argument),
        )),
        _ => Ok(()),
    }
}
