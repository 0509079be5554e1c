//! Private tasks that follow the plan of another workflow.

mod checks;
mod finding;

use std::fs;

use serde_json::json;

use crate::sandbox::Sandbox;

const FEATURE: &str = "specs/001-retry";
const TASKS: &str = "specs/001-retry/tasks.md";
const SPEC: &str = "specs/001-retry/spec.md";
const GSD: &str = ".planning/phases/01-upload/01-01-PLAN.md";
const CHANGE: &str = "openspec/changes/add-retry";

fn spec_kit() -> Sandbox {
    let project = Sandbox::new();
    project
        .write(".specify/memory/constitution.md", "# Constitution\n")
        .write(SPEC, "# Retry\n\n**Input**: Retry uploads\n\n## Requirements\n\n- **FR-001**: It stops after two tries\n")
        .write(TASKS, "- [x] T001 Add the queue\n- [ ] T002 [P] Add the cap\n- [ ] T003 Deploy to staging\n")
        .commit("Plan");
    project
}

fn following() -> Sandbox {
    let project = spec_kit();
    project.ok(["checkpoint", "retry", "--plan", FEATURE]);
    project
}

impl Sandbox {
    fn tick(&self, step: &str) -> &Self {
        self.replace(TASKS, &format!("[ ] {step}"), &format!("[x] {step}"))
    }

    fn add_change(&self, folder: &str) -> &Self {
        self.write(format!("{folder}/proposal.md"), "## Why\n\nUploads fail.\n")
            .write(format!("{folder}/tasks.md"), "- [x] 1.1 Add the queue\n- [ ] 1.2 Add the cap\n")
    }
}

#[test]
fn one_command_follows_a_plan_and_writes_none_of_its_files() {
    let project = following();

    assert_eq!(project.git("status --porcelain"), "");
    let next_step = json!({"text": "T002 [P] Add the cap", "source": format!("{TASKS}:2")});
    let plan = json!({"path": FEATURE, "workflow": "spec-kit", "steps": {"total": 3, "ticked": 1}, "next_step": next_step});
    project
        .recover()
        .verdict("ready")
        .finds(&[])
        .has("/plan", plan)
        .has("/objective/text", "Retry uploads")
        .has("/next/text", "T002 [P] Add the cap")
        .has("/reload", json!(["AGENTS.md", SPEC, TASKS, ".specify/memory/constitution.md"]));
    project
        .inside("specs")
        .ok("recover")
        .says("1 of 3 steps ticked")
        .says("tasks.md:2")
        .says("Constitution");
    project.json("checkpoint retry --plan specs/001-retry/tasks.md").has("/changed", false);
}

#[test]
fn the_next_action_follows_the_ticks_until_one_is_stated() {
    let project = following();
    project.tick("T002").ok("checkpoint --limit 'No push'");

    let recovery =
        project.recover().verdict("ready").finds(&[]).has("/next/text", "T003 Deploy to staging");
    recovery.has("/plan/ticked_since/0/text", "T002 [P] Add the cap");
    project.ok("checkpoint --next 'Mend the build' --objective 'Ship it'");
    project
        .ok("recover")
        .says("Mend the build")
        .says("Ship it")
        .says("First open step")
        .never_says("T002");
    project.ok(["checkpoint", "--plan", FEATURE]);
    project.recover().has("/next/text", "T003 Deploy to staging").has("/limits/0/text", "No push");
    project.tick("T003").recover().verdict("ready").has("/plan/next_step", json!(null));
    project.replace(TASKS, "[x] T001", "[ ] T001").ok("recover").says("2 later steps ticked");
}

#[test]
fn independence_lapses_with_its_step_and_never_frees_what_was_asked_for() {
    let project = following();
    project
        .ok("checkpoint --ask 'Deploy to staging' --ask 'Drop the table' --independent-of A1,A2");
    project.recover().verdict("ready");

    project.tick("T002").recover().verdict("blocked").has("/next/independent_of", json!([]));
    project.ok("checkpoint --independent-of A1,A2");
    project.recover().verdict("blocked").has("/next/held_by", json!(["A1"]));
}

#[test]
fn independence_does_not_pass_to_a_step_with_the_same_words() {
    let project = Sandbox::new();
    let [staging, production] =
        ["Staging", "Production"].map(|it| format!("## {it}\n\n- [ ] Migrate\n\n"));
    project.write("plan.md", format!("# Move\n\n{staging}{production}"));
    project
        .json("checkpoint --plan plan.md --ask Production --independent-of A1")
        .has("/verdict", "ready");

    project
        .write("plan.md", format!("# Move\n\n{production}{staging}"))
        .recover()
        .verdict("blocked");
}

#[test]
fn only_an_open_step_or_a_requirement_that_changes_or_goes_changes_the_contract() {
    for (file, old, new, is_change) in [
        (TASKS, "[ ] T002", "[X] T002", false),
        (TASKS, "[x] T001", "[ ] T001", false),
        (TASKS, "Add the queue", "Add a list", false),
        (TASKS, "- [ ] T003", "- [ ] T003 Log it\n- [ ] T004", false),
        (TASKS, "\n", "\r\n", false),
        (TASKS, "Add the cap", "Add a note", true),
        (TASKS, "[ ] T002 [P] Add the cap", "[x] T002 [P] Add a note", true),
        (TASKS, "- [ ] T003 Deploy to staging\n", "", true),
        (SPEC, "two tries", "ten tries", true),
    ] {
        let project = following();
        project.write(file, project.read(file).replace(old, new));
        let recovery = project.recover().finds(if is_change { &["contract-changed"] } else { &[] });
        if is_change {
            project.repair(&recovery.verdict("stale"), "contract-changed");
        }
        project.recover().verdict("ready");
    }
}

#[test]
fn a_summary_that_takes_the_place_of_the_input_changes_nothing() {
    let project = following();
    project.write("specs/001-retry/plan.md", "## Summary\n\nBack off.\n");

    project.recover().verdict("ready").finds(&[]).has("/objective/text", "Back off.");
}

#[test]
fn open_steps_at_the_end_need_a_reason() {
    let project = following();

    project.refuses("checkpoint --done", 4, "unfinished").says("T002, T003");
    project.tick("T002").tick("T003").ok("checkpoint --done");
    following().tick("T002").replace(TASKS, "- [ ] T003", "").refuses(
        "checkpoint --done",
        4,
        "unfinished",
    );
    following().json("checkpoint --done --because 'Out of scope'").has("/verdict", "done");
}

#[test]
fn a_plan_that_is_lost_or_cannot_be_read_holds_the_work_and_hides_no_limit() {
    let project = following();
    project.ok("checkpoint --limit 'No push'");

    let recovery =
        project.remove(FEATURE).recover().verdict("blocked").has("/limits/0/text", "No push");
    assert!(recovery.text("/findings/0/repair").ends_with(FEATURE));
    project.repair(&recovery, "contract-missing");
    project.recover().verdict("ready");

    project.write(TASKS, b"\0\0\0\0").ok("checkpoint");
    project.recover().verdict("stale").finds(&["file-unreadable"]).has("/limits/0/text", "No push");
    project.write(TASKS, "- [ ] T003 Deploy to staging\n").recover().finds(&["contract-changed"]);

    project.git("mv specs/001-retry specs/002-retry");
    project.json("checkpoint --plan specs/002-retry").has("/verdict", "ready");
}

#[test]
fn a_plan_that_is_archived_while_it_is_followed_is_finished() {
    let project = Sandbox::new();
    let [old, new] = ["2025-03-01", "2026-01-05"]
        .map(|date| format!("openspec/changes/archive/{date}-add-retry"));
    project.add_change(CHANGE).add_change(&old).commit("Plan").ok([
        "checkpoint",
        "retry",
        "--plan",
        CHANGE,
    ]);

    let namesake = "openspec/changes/archive/2024-01-01-add-retry/proposal.md";
    project.write(namesake, "Other work.").remove(CHANGE).recover().verdict("blocked");
    project.add_change(&new).json("recover retry").verdict("done").has("/plan/path", &*new);
    project.ok("checkpoint retry --next 'Review it' --ask Release");
    project.recover().verdict("blocked").has("/next/held_by", json!(["A1"]));
    assert!(!project.recover().codes().contains(&"contract-missing"));

    project.json(["checkpoint", "review", "--plan", &old]).has("/verdict", "ready");
}

#[test]
fn a_summary_finishes_its_plan_unless_it_was_there_before() {
    let project = Sandbox::new();
    project.write(GSD, "<objective>Retry</objective>\n<task><name>Cap</name></task>\n");
    project.ok(["checkpoint", "retry", "--plan", GSD]);
    let summary = GSD.replace("PLAN", "SUMMARY");

    project.write(&summary, "---\nstatus: halted\n---\n").recover().verdict("ready");
    project.write(&summary, "It is done.\n").json("recover retry").verdict("done");
    project.json(["checkpoint", "review", "--plan", GSD]).has("/verdict", "ready");

    project
        .sh("mkdir .planning/milestones && mv .planning/phases .planning/milestones/v1-phases")
        .exits(0);
    project.json("recover retry").verdict("done");
}

#[test]
fn a_saved_plan_outside_the_repository_is_followed_for_its_objective() {
    let project = Sandbox::new();
    let plan = project.home().join(".claude/plans/quiet-river.md");
    project.write(&plan, "# Retry uploads\n\n1. Add the cap\n");

    project.ok("checkpoint --plan '~/.claude/plans/quiet-river.md' --check Works --proof true");
    project.ok("prove quiet-river");

    project
        .recover()
        .verdict("ready")
        .has("/plan/steps/total", 0)
        .has("/objective/text", "Retry uploads");
    project.remove(&plan).recover().verdict("blocked").finds(&["contract-missing"]);
}

#[test]
fn a_path_with_no_plan_is_refused_and_nothing_is_written() {
    let project = Sandbox::lean();
    project.add_change(CHANGE).add_change("openspec/changes/add-cap");
    let before = project.snapshot();

    project
        .refuses("checkpoint retry --plan src", 2, "no-plan")
        .says("tasks.md")
        .says(".kiro/specs");
    project.refuses("checkpoint retry --plan nowhere.md", 2, "no-plan");
    project.refuses("checkpoint retry --plan openspec/changes", 2, "no-plan").says("add-cap");
    project.refuses(["checkpoint", "retry-policy", "--plan", CHANGE], 2, "usage");

    before.assert_unchanged();
}

#[test]
fn a_credential_in_a_step_is_neither_shown_nor_stored() {
    let (project, token) = (Sandbox::new(), crate::sandbox::credential());
    project
        .write("TODO.md", format!("# Log in\n\n- [ ] Use {token}\n"))
        .ok("checkpoint --plan TODO.md");

    project.recover().never_says(&token);
    project
        .sh(&format!(
            "grep -r {token} .wtk-handoff/tasks .wtk-handoff/journal* .git/wtk-handoff/journal*"
        ))
        .never_says(&token);
}

#[test]
fn every_real_plan_is_read_as_its_row_says() {
    let Some(plans) = wtk_skip::unless_sample("plans") else { return };
    let table = fs::read_to_string(plans.join("EXPECTED.tsv")).unwrap();
    let rows: Vec<Vec<_>> = table.lines().skip(1).map(|row| row.split('\t').collect()).collect();
    assert!(!rows.is_empty());
    for row in rows {
        let [folder, _, _, _, workflow, path, total, ticked, next_step, objective] = row[..] else {
            panic!("{row:?}")
        };
        let project = Sandbox::unborn();
        project.copy_in(&plans.join(folder)).commit("Import").ok([
            "checkpoint",
            "real",
            "--plan",
            path,
        ]);

        let [total, ticked] = [total, ticked].map(|count| count.parse::<u32>().unwrap());
        let recovery = project
            .recover()
            .verdict("ready")
            .has("/plan/workflow", workflow)
            .has("/plan/path", path);
        let recovery = recovery.has("/plan/steps", json!({"total": total, "ticked": ticked}));
        assert!(recovery.text("/objective/text").contains(objective), "{recovery}");
        let step = recovery.at("/plan/next_step")["text"].as_str().unwrap_or("-");
        assert!(step.contains(next_step) && (step == "-") == (next_step == "-"), "{recovery}");
        assert_eq!(project.git("status --porcelain"), "");
    }
}
