//! The lead's view: every worktree and every package at once.

use serde_json::json;

use crate::sandbox::Sandbox;

#[test]
fn status_shows_each_task_once_and_what_waits_first() {
    let main = Sandbox::checkpointed();
    main.inside("packages/api").add_lean("api");
    main.commit("Plan");
    let (fix, gone) = (main.worktree("fix"), main.worktree("gone"));
    fix.ok("checkpoint zeta --objective O --next N --ask 'Delete docs'");
    main.remove(gone.dir());

    let all = main.json("status --all").exits(0);
    assert_eq!(all.each("tasks", "name"), ["zeta", "retry-policy", "api", "gone"]);
    let all = all.has("/tasks/0/waiting", json!(["A1"])).has("/tasks/0/branch", "fix");
    let all = all
        .has("/tasks/0/checkout", fix.dir().to_str().unwrap())
        .has("/tasks/2/project", "packages/api");
    assert!(all.at("/tasks/0/updated").is_string() && all.text("/tasks/3/error").contains("gone"));
    main.ok("status --all").says("../fix").says("packages/api");
}

#[test]
fn an_answer_reaches_the_one_worktree_that_has_the_task() {
    let main = Sandbox::new();
    let fix = main.worktree("fix");
    fix.ok("checkpoint t --objective O --next N --ask Push --ask Deploy");
    main.ok("approve t --id A1 --source lead").says("in the worktree");
    main.ok("approve --id A2 --source lead");
    fix.recover().verdict("ready");

    main.worktree("other").ok("checkpoint t --objective P --next N --ask Push");
    main.refuses("approve t --id A1 --source lead", 5, "ambiguous").says("other");
}

#[test]
fn an_audit_of_a_monorepo_does_not_pass_over_its_packages() {
    let root = Sandbox::new();
    root.inside("packages/api").add_lean("api").ok("checkpoint --next Release --ask Publish");
    root.ok("audit --release").says("packages/api").says("audit --all");
    root.recover().verdict("empty").has("/projects_below", json!(["packages/api"]));

    let audit = root.json("audit --all --release").exits(3).has("/tasks/0/project", "packages/api");
    assert!(audit.finding("approval-open")["repair"].as_str().unwrap().contains("-C packages/api"));
}

#[test]
fn removing_its_files_does_not_hide_a_request_from_a_release() {
    let root = Sandbox::new();
    let api = root.inside("api");
    api.add_code().add_lean("api").ok("checkpoint --next Release --ask Publish");
    root.commit("Plan").git("rm -r --quiet api/.specs");
    api.recover().verdict("blocked");
    api.json("audit --release").exits(3).finding("approval-open");
}

#[test]
fn a_plan_that_is_referred_to_is_reloaded_and_missed() {
    let project = Sandbox::new();
    project.write("docs/plan.md", "1. Header");
    project.ok("checkpoint t --objective O --next N --ref artifact=docs/plan.md --ref artifact=https://example.test/a.md");
    project.recover().has("/reload", json!(["AGENTS.md", "docs/plan.md"]));
    project
        .commit("Plan")
        .remove("docs/plan.md")
        .recover()
        .verdict("ready")
        .explains("ref-missing", "docs/plan.md");
}

#[test]
fn an_answer_goes_where_the_request_was_asked() {
    let main = Sandbox::lean();
    let fix = main.worktree("fix");
    fix.ok("checkpoint --next N --ask Push");
    main.ok("approve retry-policy --id A1 --source lead");
    fix.recover().verdict("ready");
    assert_eq!(main.git("status --porcelain"), "");

    main.inside("api").add_lean("api").ok("checkpoint --next N --ask Publish");
    main.ok("approve api --id A1 --source lead").says("the folder api");
}

#[test]
fn an_artifact_is_found_from_where_it_was_named() {
    let project = Sandbox::new();
    project.inside("src").ok("checkpoint t --objective O --next N --ref artifact=retry.sh");
    project.recover().has("/reload", json!(["AGENTS.md", "src/retry.sh"])).finds(&[]);
}
