//! A feature's frozen route, as the rules need it.

use wtk_model::report::FrozenRoute;
use wtk_model::{Digest, TaskId};
use wtk_reconcile::RouteFacts;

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
