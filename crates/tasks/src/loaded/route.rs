//! A feature's frozen route, as the rules need it.

use wtk_artifacts::is_feature;
use wtk_model::report::FrozenRoute;
use wtk_model::{Digest, TaskId};
use wtk_reconcile::RouteFacts;
use wtk_route::Inspection;

use crate::Project;

pub(super) fn facts(project: &Project, task: &TaskId) -> Option<RouteFacts> {
    let inspection = project.frozen_route(task)?;
    let summary = inspection.summary();
    // What it says counts, and not its spacing or its line endings.
    let digest = match &inspection.snapshot {
        Ok(snapshot) => Digest::of([snapshot.to_string()]),
        Err(_) => Digest::of([&inspection.bytes]),
    };
    let snapshot = inspection.snapshot.unwrap_or_default();
    let frozen = FrozenRoute { snapshot, differences: inspection.differences, summary };
    Some(RouteFacts { path: inspection.path, digest, frozen })
}

impl Project {
    /// The stored route of `task`, if it has one.
    pub fn frozen_route(&self, task: &TaskId) -> Option<Inspection> {
        if !is_feature(task) {
            return None;
        }
        wtk_route::inspect(self.dir(), &task.name)
    }
}
