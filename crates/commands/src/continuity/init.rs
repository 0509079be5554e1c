//! `continuity init`: a fresh state file.

use std::path::{Path, PathBuf};

use schemars::JsonSchema;
use serde::Serialize;
use wtk_artifacts::agentit;
use wtk_model::{ErrorCode, Timestamp};
use wtk_reconcile::ownership::require_open;
use wtk_reconcile::{Amended, BlockState};
use wtk_store::{Access, Saved, UserFile};
use wtk_tasks::{Mode, ProjectView, amend};

use super::folder::{Folder, create, set_mode};
use super::{TASK, check};
use crate::{Error, Result};

/// The subfolder that keeps each state that was replaced.
const REPLACED: &str = "replaced";

/// What becomes of a state that is already there.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Existing {
    /// It stays, and the new goal is not used.
    Keep,
    /// It is set aside for a fresh one.
    Replace,
}

/// What `continuity init` did.
#[derive(Debug, Serialize, JsonSchema)]
#[serde(tag = "action", rename = "init")]
pub struct Initialized {
    path: String,
    outcome: Outcome,
    /// The file that has the replaced state, byte for byte.
    #[serde(skip_serializing_if = "Option::is_none")]
    backup: Option<String>,
    notices: Vec<String>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
enum Outcome {
    Created,
    Kept,
    Replaced,
}

/// Writes Agentit's template for `goal`, which may be empty.
pub fn init(folder: &Folder, goal: &str, existing: Existing) -> Result<Initialized> {
    check("the goal", goal)?;
    wtk_reconcile::refuse_placeholder("the goal", goal)?;
    let path = folder.state_file()?;
    let now = Timestamp::now();
    let template = agentit::template(goal, &now.strftime("%Y-%m-%d").to_string());

    let mut backup = None;
    let outcome = match (&folder.team_document, existing) {
        (Some(_), Existing::Keep) if path.is_file() => Outcome::Kept,
        (Some(document), _) => {
            return Err(Error::new(
                ErrorCode::TeamDocument,
                format!("`state_file` names {document}, and `init` never writes a team document"),
                "write it by hand, or take the setting out of .config/wtk-handoff.toml",
            ));
        }
        (None, _) if create_state(folder, &path, &template)? => Outcome::Created,
        (None, Existing::Keep) => Outcome::Kept,
        (None, Existing::Replace) => {
            backup = Some(replace(folder, &path, &template, now)?.display().to_string());
            Outcome::Replaced
        }
    };
    let notice = match outcome {
        Outcome::Kept => (!goal.trim().is_empty())
            .then(|| "The state was already there, so the new goal was not used.".to_owned()),
        // The state is written, whatever becomes of this.
        _ => face_earlier_record(folder).unwrap_or_else(|error| Some(error.report().error.message)),
    };
    let notices = notice.into_iter().collect();
    Ok(Initialized { path: path.display().to_string(), outcome, backup, notices })
}

/// Says whether there was no state file, and so this call wrote it.
fn create_state(folder: &Folder, path: &Path, text: &str) -> Result<bool> {
    if path.is_dir() {
        return Err(wtk_store::Error::NotAFile(path.to_owned()).into());
    }
    folder.prepare()?;
    Ok(!path.exists() && create(&folder.path("")?, [path], text.as_bytes())?.is_some())
}

/// Sets the state aside, writes `text` in its place, and says where the old one is.
fn replace(folder: &Folder, path: &Path, text: &str, now: Timestamp) -> Result<PathBuf> {
    let project = folder.project()?;
    // Taking the lock creates the private folder, and a refusal must leave nothing behind.
    let open = || UserFile::open(project.dir(), path, Access::Private);
    open()?;
    let lock = project.lock()?;
    // A state that cannot be read has no owner that we know of, and replacing it is the way out.
    if let Ok(loaded) = ProjectView::lazily(&project).and_then(|view| view.select(Some(TASK))) {
        require_open(&loaded.stored.record.books.ownership, &project.caller)?;
    }
    let file = open()?;
    let backup = folder.add(REPLACED, (now, "STATE", "md"), file.bytes().unwrap_or_default())?;
    set_mode(path, 0o600)?;
    match lock.replace(&file, text.as_bytes())? {
        Saved::Written => Ok(backup),
        Saved::Overtaken => Err(Error::new(
            ErrorCode::Busy,
            format!("{} was saved meanwhile, and is left as it is", folder.state_name()),
            "read it, then run this again",
        )),
    }
}

/// The journal outlives the state file. What it has of unfinished work still binds, but a finished
/// task's record would make the new goal look done.
fn face_earlier_record(folder: &Folder) -> Result<Option<String>> {
    let project = folder.project()?;
    let view = ProjectView::lazily(&project)?;
    let loaded = view.select(Some(TASK))?;
    if loaded.stored.block.state == BlockState::Absent {
        return Ok(None);
    }
    if loaded.stored.record.books.done.is_none() {
        return Ok(Some(format!(
            "The earlier state's record still binds. Read it with `wtk-handoff recover {}`, then \
             checkpoint a next action for the new goal.",
            loaded.argument
        )));
    }
    amend(&view, loaded, ("continuity init", Mode::Mend), |loaded, _| {
        let record = wtk_reconcile::start_afresh(&loaded.stored.record);
        Ok((Amended { record, changes: vec!["Started afresh".into()] }, ()))
    })?;
    Ok(None)
}
