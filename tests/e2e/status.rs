//! `status`: a line for each task.

use serde_json::json;

use crate::sandbox::{FEATURE, Sandbox};

#[test]
fn every_task_is_listed_with_its_verdict() {
    let project = Sandbox::checkpointed();
    project.add_modular("export").add_lean("import").add_plan("quota");
    project.ok("checkpoint export --phase verify --next Deploy --ask Deploy");
    project.ok("checkpoint import --done --because 'Not wanted'");

    let status = project.json("status").exits(0);

    assert_eq!(status.each("tasks", "name"), ["export", "import", "quota", FEATURE]);
    assert_eq!(status.each("tasks", "route"), ["modular", "lean", "project", "lean"]);
    assert_eq!(status.each("tasks", "verdict"), ["blocked", "done", "stale", "ready"]);
    insta::assert_snapshot!(project.ok("status").stdout);
}

#[test]
fn a_project_with_no_task_has_an_empty_list() {
    Sandbox::new().json("status").exits(0).has("/tasks", json!([]));
}
