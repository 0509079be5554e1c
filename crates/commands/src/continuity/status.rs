//! `continuity status`: whether the state can be resumed, by Agentit's test and by ours.

use schemars::JsonSchema;
use serde::Serialize;
use wtk_artifacts::agentit;
use wtk_model::report::Recovery;
use wtk_model::{Finding, Verdict};

use super::folder::Folder;
use super::saved::{LastCheckpoint, Saved};
use super::{Position, TASK};
use crate::Result;

const PREVIEW_CHARS: usize = 500;

const PROTOCOL: [&str; 6] = [
    "Read the state before you ask the user anything again.",
    "Inspect the branch, the pull request and the diff; `wtk-handoff recover agentit` says what moved.",
    "Check that what the state assumes still holds.",
    "Repair whatever is stale in the state.",
    "If the scope or the risk has moved, decide again and have the decision reviewed.",
    "Go on from Next actions.",
];

const ACTIONS: [&str; 2] = [
    "Run `wtk-handoff continuity init \"GOAL\"`.",
    "Or first inspect the repository, decide on an approach and have it reviewed.",
];

/// How the state stands.
#[derive(Debug, Serialize, JsonSchema)]
pub struct Status {
    /// Agentit's test: every section has its heading.
    resumable: bool,
    checkpoints: Vec<String>,
    #[serde(flatten)]
    state: State,
    /// What `recover` says.
    verdict: Verdict,
    findings: Vec<Finding>,
    last_checkpoint: Option<LastCheckpoint>,
    /// What could not be read.
    problems: Vec<String>,
}

#[derive(Debug, Serialize, JsonSchema)]
#[serde(untagged)]
enum State {
    Absent {
        reason: String,
        actions: [&'static str; 2],
    },
    Present {
        path: String,
        missing_sections: Vec<&'static str>,
        unfilled_sections: Vec<&'static str>,
        /// Whether it says no more than `init` wrote.
        untouched: bool,
        next_actions_preview: String,
        blockers_preview: String,
        protocol: [&'static str; 6],
    },
}

/// Reports on the state and the newest checkpoint files. It writes nothing.
pub fn status(folder: &Folder) -> Result<Status> {
    let text = folder.state()?;
    let recover = || crate::recover(&folder.project()?, Some(TASK));
    let (saved, recovered) = std::thread::scope(|scope| {
        let saved = scope.spawn(|| Saved::read(folder));
        let recovered = text.as_ref().map(|_| recover()).transpose();
        (saved.join().expect("reading files does not panic"), recovered)
    });
    let Saved { checkpoints, mut last, mut problems } = saved?;
    let state = State::of(folder, text.as_deref())?;

    // Agentit answers without Git, so what stops our verdict stops nothing else.
    let Recovery { verdict, findings, git, .. } = match recovered {
        Ok(recovery) => recovery.unwrap_or_default(),
        Err(error) => {
            problems.push(error.report().error.message);
            Recovery { verdict: Verdict::Blocked, ..Recovery::default() }
        }
    };
    if let (Some(last), Some(now)) = (&mut last, git.current) {
        let now = Position { branch: now.branch, head: now.head };
        last.moved = last.git.as_ref().map(|then| *then != now);
    }
    Ok(Status {
        resumable: matches!(&state, State::Present { missing_sections: it, .. } if it.is_empty()),
        checkpoints,
        state,
        verdict,
        findings,
        last_checkpoint: last,
        problems,
    })
}

impl State {
    fn of(folder: &Folder, text: Option<&str>) -> Result<Self> {
        let Some(sections) = text.map(agentit::sections) else {
            let reason = format!("no {}", folder.state_name());
            return Ok(Self::Absent { reason, actions: ACTIONS });
        };
        let preview = |name| {
            // Masked first: the cut could leave a part of a credential that no longer looks like one.
            let body = wtk_secrets::mask(sections.get(name).unwrap_or_default());
            body.chars().take(PREVIEW_CHARS).collect()
        };
        Ok(Self::Present {
            path: folder.state_file()?.display().to_string(),
            missing_sections: match folder.team_document {
                Some(_) => sections.missing_in_either_layout(),
                None => sections.missing(),
            },
            unfilled_sections: sections.unfilled(),
            untouched: sections.is_untouched(),
            next_actions_preview: preview("Next actions"),
            blockers_preview: preview("Open questions / blockers"),
            protocol: PROTOCOL,
        })
    }
}
