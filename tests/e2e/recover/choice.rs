//! Which task is meant.

use serde_json::json;

use crate::sandbox::{CHECKS, FEATURE, NEXT, PLAN, STATE, Sandbox};

fn two_features() -> Sandbox {
    let project = Sandbox::lean();
    project.add_lean("export").commit("Plan the export");
    project
}

fn both_checkpointed() -> Sandbox {
    let project = two_features();
    project.ok(["checkpoint", FEATURE, "--next", NEXT]);
    project.ok("checkpoint export --next 'Quote the cells'");
    project
}

#[track_caller]
fn assert_chosen(project: &Sandbox, name: &str, rule: &str) {
    project.recover().has("/task/name", name).has("/task/chosen_by", rule);
}

#[test]
fn a_task_is_named_by_its_name_its_route_or_one_of_its_files() {
    let project = two_features();
    let absolute = project.path(PLAN);
    for name in [
        FEATURE,
        "lean:retry-policy",
        PLAN,
        CHECKS,
        "./.specs/features/retry-policy/",
        absolute.to_str().unwrap(),
    ] {
        project.json(["recover", name]).has("/task/name", FEATURE).has("/task/chosen_by", "name");
    }
    project.inside(".specs/features/export").json("recover plan.md").has("/task/name", "export");
}

#[test]
fn a_name_that_two_routes_share_needs_its_route() {
    let project = Sandbox::lean();
    project.add_modular(FEATURE);

    project.run(["recover", FEATURE]).exits(5).says("lean:retry-policy").says("modular:retry");

    let recovery = project.json("recover modular:retry-policy").has("/task/route", "modular");
    project.repair(&recovery, "no-checkpoint");
    project.recover().verdict("ready").has("/task/route", "modular");
}

#[test]
fn the_only_task_is_chosen_and_the_brief_says_why() {
    let project = Sandbox::lean();
    assert_chosen(&project, FEATURE, "only");
    project.run("recover").says("the only unfinished task");
}

#[test]
fn the_task_checkpointed_on_this_branch_is_chosen() {
    let project = two_features();
    project.ok(["checkpoint", FEATURE, "--next", NEXT]);
    project.commit("Checkpoint").git("switch -qc export");
    project.ok("checkpoint export --next 'Quote the cells'");
    assert_chosen(&project, "export", "branch");

    project.commit("Checkpoint").git("switch -q main");
    assert_chosen(&project, FEATURE, "branch");
}

#[test]
fn of_two_unfinished_tasks_on_one_branch_the_later_is_never_assumed() {
    let project = both_checkpointed();

    let recovery = project.recover().verdict("ambiguous").has("/task", json!(null));

    assert_eq!(recovery.each("candidates", "name"), ["export", FEATURE]);
    project.run("recover").exits(5).says("export").says(FEATURE);
    project.refuses("checkpoint --next 'Go on'", 5, "ambiguous").says("export").says(FEATURE);
}

#[test]
fn when_the_newer_task_is_finished_the_older_is_chosen() {
    let project = both_checkpointed();
    project.ok("checkpoint export --done --because 'Not wanted'");
    assert_chosen(&project, FEATURE, "branch");
}

#[test]
fn each_agent_session_resumes_what_it_checkpointed() {
    let project = two_features();
    let [first, second] = ["one", "two"].map(|id| project.with_env("CODEX_THREAD_ID", id));
    first.ok(["checkpoint", FEATURE, "--next", NEXT]);
    second.ok("checkpoint export --next 'Quote the cells'");

    assert_chosen(&first, FEATURE, "session");
    assert_chosen(&second, "export", "session");
    project.with_env("CODEX_THREAD_ID", "three").recover().verdict("ambiguous");
}

#[test]
fn the_projects_pointer_settles_a_tie_until_that_task_is_finished() {
    let project = both_checkpointed();
    project.ok("checkpoint project --active export");
    assert_chosen(&project, "export", "pointer");

    project.ok("checkpoint export --done --because 'Not wanted'");
    project.recover().has("/task/name", FEATURE);
}

#[test]
fn a_hand_written_feature_field_is_a_pointer() {
    let project = two_features();
    project.append(STATE, "\n## Handoff\n\n- **Feature**: `export` (second slice)\n");
    assert_chosen(&project, "export", "pointer");
}

#[test]
fn features_that_nothing_points_to_are_all_candidates() {
    assert_eq!(two_features().recover().exits(5).each("candidates", "name"), ["export", FEATURE]);
}

#[test]
fn each_worktree_recovers_its_own_task() {
    let project = two_features();
    let sibling = project.worktree("export");
    project.ok(["checkpoint", FEATURE, "--next", NEXT]);
    sibling.ok("checkpoint export --next 'Quote the cells'");

    assert_chosen(&project, FEATURE, "branch");
    assert_chosen(&sibling, "export", "branch");
}

#[test]
fn a_project_with_no_task_is_empty() {
    for project in [Sandbox::new(), Sandbox::without_git()] {
        let before = project.snapshot();
        project.recover().verdict("empty").has("/candidates", json!([]));
        project.run("recover").exits(5).says("--objective");
        project.refuses("checkpoint --next Go", 5, "empty");
        before.assert_unchanged();
    }
}

#[test]
fn a_broken_file_of_one_task_hides_no_other() {
    let project = Sandbox::checkpointed();
    project.write(".specs/features/broken/checks.md", b"\xff\xfe\x00\x00x\x00\x00\x00");

    project.recover().verdict("ready").has("/task/name", FEATURE);
    project.ok("status").says("broken").says(FEATURE);
}
