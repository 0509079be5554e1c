//! `recover`: checks each claim of a record against the repository.

use wtk_model::Verdict;
use wtk_model::report::Recovery;
use wtk_tasks::{Chosen, ProjectView};

use crate::{Project, Result};

/// Says whether the next action of `task` may start. It writes nothing and runs no project command.
pub fn recover(project: &Project, task: Option<&str>) -> Result<Recovery> {
    let view = ProjectView::start(project)?;
    Ok(match view.choose(task)? {
        Chosen::One(mut loaded) => match loaded.examine(&view)?.recovery() {
            Recovery { verdict: Verdict::Empty, .. } => Recovery::default(),
            recovery => recovery,
        },
        Chosen::Among(candidates) => Recovery {
            verdict: if candidates.is_empty() { Verdict::Empty } else { Verdict::Ambiguous },
            candidates,
            ..Recovery::default()
        },
    })
}
