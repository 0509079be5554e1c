//! The checks of a task that follows a plan.

use serde_json::json;

use super::{FEATURE, GSD, SPEC, following};
use crate::sandbox::Sandbox;

fn with_commands(project: &Sandbox, plan: &str, commands: &[&str]) {
    let task = |command| {
        format!(
            "<task>\n<name>Cap</name>\n<verify><automated>{command}</automated></verify>\n</task>\n"
        )
    };
    let tasks: String = commands.iter().map(task).collect();
    project.write(plan, format!("<objective>Retry</objective>\n{tasks}")).ok([
        "checkpoint",
        "retry",
        "--plan",
        plan,
    ]);
}

#[test]
fn an_edit_to_the_plan_leaves_this_tasks_proofs_alone_and_no_others() {
    let project = following();
    project.ok("checkpoint retry --check Works --proof true");
    project.ok("checkpoint other --objective Other --next Go --check Works --proof true");
    project.ok("prove retry");
    project.ok("prove other");

    project
        .tick("T002")
        .append(SPEC, "\nMore.\n")
        .write(format!("{FEATURE}/research.md"), "Notes")
        .commit("Tick");

    project
        .json("recover retry")
        .has("/checks/0/status", "passed")
        .has("/checks/0/inputs", json!([]));
    project.json("recover other").has("/checks/0/status", "stale");
    let contract = format!("{FEATURE}/contracts/api.yaml");
    project
        .write(&contract, "v: 2")
        .json("recover retry")
        .has("/checks/0/evidence/changed", json!([contract]));
}

#[test]
fn automated_commands_are_checks_and_a_summary_proves_none() {
    let project = Sandbox::new();
    with_commands(
        &project,
        GSD,
        &["test -f .gitignore || true &amp;&amp; true", "false | tail -1", "MISSING"],
    );

    let proved = project.json("prove").exits(3);
    assert_eq!(proved.each("checks", "status"), ["passed", "failed"]);
    project
        .replace(GSD, "false | tail -1", "true")
        .recover()
        .verdict("stale")
        .says("check-weakened");

    project.write(GSD.replace("PLAN", "SUMMARY"), "Done.").recover().verdict("stale");
    project.ok(["checkpoint", "review", "--plan", GSD]);
    project.json("recover review").has("/checks/0/status", "unsupported");
}

#[test]
fn a_check_keeps_its_id_when_a_task_is_put_in_above_and_a_tasks_action_is_a_term() {
    let project = Sandbox::new();
    with_commands(&project, GSD, &["true"]);
    project
        .replace(GSD, "Cap</name>", "Task 1: Cap</name>\n<action>Stop at two</action>")
        .ok("checkpoint");
    let id = project.json("prove").text("/checks/0/id").to_owned();

    project.replace(GSD, "<task>\n<name>Task 1", "<task><name>Queue</name><verify><automated>false</automated></verify></task>\n<task>\n<name>Task 2");

    project.recover().verdict("ready").has("/checks/1/id", id).has("/checks/1/status", "passed");
    project
        .replace(GSD, "at two", "at ten")
        .recover()
        .verdict("stale")
        .explains("contract-changed", "step");
}

#[test]
fn a_command_that_leaves_the_checkout_is_not_run() {
    let project = Sandbox::new();
    let (inside, outside) = (project.dir().display(), project.scratch().join("outside"));
    project.write(outside.join("file"), "").write("web/file", "");
    project.sh(&format!("ln -s {} link", outside.display())).exits(0);
    let leaving =
        [&outside.display().to_string(), "../outside", "link", "~", "$NOWHERE", "'C:\\work'"];
    let leaving = leaving.map(|folder| format!("cd {folder} &amp;&amp; touch ran"));
    let staying =
        [format!("cd {inside}/web && test -f file"), "cd web && cd .. && test -d web".into()];
    with_commands(
        &project,
        GSD,
        &leaving.iter().chain(&staying).map(String::as_str).collect::<Vec<_>>(),
    );

    let proved = project.json("prove").exits(3).has("/ran", json!(staying));

    assert_eq!(proved.each("checks", "status"), [&["unsupported"; 6][..], &["passed"; 2]].concat());
    assert!(!outside.join("ran").exists() && !project.home().join("ran").exists());
}

#[test]
fn a_packages_commands_run_in_that_package() {
    let project = Sandbox::new();
    project.write("web/file", "");
    with_commands(&project, &format!("web/{GSD}"), &["test -f file"]);

    project.ok("prove");
}
