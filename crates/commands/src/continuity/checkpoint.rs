//! `continuity checkpoint`: a labelled copy of the state, in a file of its own.

use schemars::JsonSchema;
use serde::Serialize;
use serde_json::json;
use wtk_artifacts::agentit;
use wtk_git::Repository;
use wtk_model::Timestamp;

use super::folder::{CHECKPOINTS, Folder};
use super::{Position, check};
use crate::Result;

/// What `continuity checkpoint` did.
#[derive(Debug, Serialize, JsonSchema)]
#[serde(tag = "action", rename = "checkpoint")]
pub struct Checkpointed {
    path: String,
    /// Why the file lacks the state or the commit.
    problems: Vec<String>,
}

/// Writes a new checkpoint file. Agentit's needs neither a state nor Git, so neither can fail it.
pub fn checkpoint(folder: &Folder, label: &str, note: &str) -> Result<Checkpointed> {
    check("the label", label)?;
    check("the note", note)?;
    let label = if label.is_empty() { "manual" } else { label };
    let (state, git) = (folder.state(), position(folder));
    let faults = [state.as_ref().err(), git.as_ref().err()].into_iter().flatten();
    let problems = faults.map(|fault| fault.report().error.message).collect();

    let now = Timestamp::now();
    let mut file = json!({
        "created_at": now.strftime("%Y-%m-%dT%H:%M:%S%.6f+00:00").to_string(),
        "git": git.ok().flatten(),
        "label": label,
        "payload": {"note": note, "project": folder.named.to_string_lossy()},
        "schema_version": 1,
        "state": state.ok().flatten().as_deref().map(wtk_secrets::mask),
    });
    file.sort_all_objects();
    let name = (now, &*agentit::slug(label), "json");
    let path = folder.add(CHECKPOINTS, name, format!("{file:#}\n").as_bytes())?;
    Ok(Checkpointed { path: path.display().to_string(), problems })
}

fn position(folder: &Folder) -> Result<Option<Position>> {
    let Some(repo) = Repository::discover(&folder.named)? else { return Ok(None) };
    Ok(Some(Position { branch: repo.branch()?, head: repo.head()?.map(|id| id.to_string()) }))
}
