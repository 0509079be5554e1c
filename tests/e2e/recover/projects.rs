//! A project's own handoff beside its tasks, and several projects in one checkout.

use crate::sandbox::{CHECKS, FEATURE, STATE, Sandbox};

#[test]
fn what_binds_the_project_is_shown_with_its_feature() {
    let project = Sandbox::checkpointed();
    project.ok("checkpoint project --active retry-policy --limit 'No push' --ask Deploy");

    let brief = project.ok("recover").says("retry-policy: READY");
    brief.says("limit L1: No push").says("approval A1, pending: Deploy");

    project.ok("checkpoint project --drop L1 --because Lifted");
    project.ok("recover").never_says("No push").never_says("contract changed");
}

#[test]
fn notes_about_a_finished_feature_say_so() {
    let project = Sandbox::checkpointed();
    project.write(STATE, format!("## Handoff\n\n**Feature**: {FEATURE}\n**Next step**: Build\n"));
    project.ok("checkpoint --done --because Shipped");

    project.recover().explains("contract-problem", "retry-policy, which is finished");
}

#[test]
fn a_path_into_another_project_names_the_way_there() {
    let project = Sandbox::new();
    project.write("app/README.md", "").inside("app").add_lean(FEATURE);

    project.refuses(["recover", &format!("app/{CHECKS}")], 2, "unknown-task").says("-C app");
}

#[test]
fn a_private_tasks_approval_covers_the_same_file_from_any_project() {
    let project = Sandbox::new();
    let app = project.write("app/schema.sql", "create").inside("app");
    app.add_lean(FEATURE).ok("checkpoint migrate --objective Migrate --next Apply");
    app.ok("approve migrate --scope Schema --source chat --covers schema.sql");

    project.recover().verdict("ready");
    app.write("schema.sql", "drop");
    let recovery = app.json("recover migrate").verdict("blocked");
    app.repair(&recovery, "approval-open");
    project.recover().verdict("ready");
}

#[test]
fn outside_git_the_repair_of_a_needed_check_ends_in_a_pass() {
    let project = Sandbox::without_git();
    project.ok("checkpoint fix --objective Fix --next Ship --check Works --proof true --needs C1");
    project.run("prove").exits(3);

    project.repair(&project.recover(), "check-unsupported");

    project.recover().verdict("ready");
}

#[test]
fn a_clone_misses_the_checklist_that_a_record_has_moved_to() {
    let project = Sandbox::new();
    project.add_plan(FEATURE).ok("checkpoint retry-policy --next Plan --limit 'No push'");
    project.add_lean(FEATURE).ok("checkpoint --next Build");
    let clone = project.commit("Add the checks").clone_to("laptop", "");

    let recovery = clone.remove(CHECKS).recover().verdict("blocked");

    clone.repair(&recovery.has("/limits/0/text", "No push"), "contract-missing");
    clone.recover().verdict("ready");
}
