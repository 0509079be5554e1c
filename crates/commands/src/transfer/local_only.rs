//! What of an offered task exists on this machine alone.

use std::collections::BTreeSet;

use schemars::JsonSchema;
use serde::Serialize;
use wtk_route::CONFIG_PATH;
use wtk_tasks::{LoadedTask, ProjectView};

use crate::Result;

/// What a successor on another machine would not have.
#[derive(Debug, Default, Serialize, JsonSchema)]
#[schemars(rename = "Lacking")]
pub struct LocalOnly {
    /// The files with uncommitted work, the one that holds the offer among them.
    pub uncommitted: BTreeSet<String>,
    /// How many commits no remote is known to have.
    pub unpushed: usize,
    /// The task's files that Git does not carry.
    pub private: BTreeSet<String>,
}

impl LocalOnly {
    /// What will be lacking once the offer is written.
    pub(super) fn find(view: &ProjectView<'_>, loaded: &LoadedTask) -> Result<Self> {
        let (project, task) = (view.project, &loaded.task);
        let contract = loaded.stored.record.books.baseline.iter().flat_map(|it| &it.files);
        let route = loaded.route.iter().flat_map(|route| [route.path.as_str(), CONFIG_PATH]);
        let others =
            contract.map(String::as_str).chain(route).filter(|path| view.project.has(path));
        let files: BTreeSet<String> = others.chain([&*task.handoff]).map(Into::into).collect();
        let (Some(repo), Some(checkout)) = (&view.git.repo, view.git.checkout()?) else {
            return Ok(Self { private: files, ..Self::default() });
        };

        let mut private = BTreeSet::new();
        for path in files {
            let is_ours = task.id.is_private() && path == task.handoff;
            if is_ours || repo.is_ignored(&project.in_repo(&path))? {
                private.insert(path);
            }
        }
        let changed = checkout.content.changes.iter().map(|it| &it.path).chain(&checkout.planning);
        let offer = Some(task.handoff.clone()).filter(|path| !private.contains(path));
        let uncommitted =
            changed.map(|path| path.seen_from(&project.prefix)).chain(offer).collect();
        Ok(Self { uncommitted, unpushed: repo.unpushed()?, private })
    }
}
