//! Planning files as the workflows really leave them.

use crate::sandbox::{STATE, Sandbox};

const TASKS: &str = ".specs/features/new/tasks.md";

fn add_spec<'a>(project: &'a Sandbox, name: &str) -> &'a Sandbox {
    project.write(
        format!(".specs/features/{name}/spec.md"),
        "## Problem Statement\n\nThe greeting is rude.\n",
    )
}

#[test]
fn a_validation_finishes_a_feature_and_an_open_box_names_the_next_task() {
    let project = Sandbox::new();
    add_spec(&project, "old")
        .write(".specs/features/old/validation.md", "## Summary\n\n**Overall**: ✅ Ready\n");
    add_spec(&project, "new")
        .write(TASKS, "### T1: Model\n\n- [x] Exists\n\n### T2: Route\n\n- [ ] Answers\n");
    project.commit("Plan").json("recover old").verdict("done");
    project.recover().has("/task/name", "new").has("/open_step/text", "T2: Route");
    project.run("recover").says("T2: Route");
}

#[test]
fn a_task_list_with_checks_is_the_checklist() {
    let project = Sandbox::new();
    add_spec(&project, "new").ok("checkpoint --next Plan --limit 'No push'");
    project.write(TASKS, "### T1: Be polite\n\n## Checks\n\n**C1** - Polite\nProof: `true`\n\n## Handoff\n\nKeep the name.\n");
    project.ok("prove project:new");
    assert!(project.block(TASKS).contains("No push") && !project.read(STATE).contains("No push"));
    assert_eq!(project.recover().has("/notes", "Keep the name.").status("C1"), "passed");

    project.commit("Prove").remove(TASKS);
    project.repair(&project.recover().verdict("blocked"), "contract-missing");
    project.recover().verdict("ready");
}

#[test]
fn the_top_of_a_plan_says_how_far_its_feature_is() {
    let project = Sandbox::new();
    for (name, approved, settled, fix_pass) in [
        ("shipped", "2026-01-01 - user: \"go\"", "none", "done - no changes needed"),
        ("building", "2026-01-02 - user: \"yes\"", "user: \"never touch billing\"", "<pending>"),
        ("waiting", "<pending>", "none", "<pending>"),
    ] {
        let top = format!(
            "**Approved**: {approved}\n**Settled mid-build:** {settled}\n**Fix pass:** {fix_pass}"
        );
        project.write(
            format!(".specs/features/{name}/plan.md"),
            format!("# {name}\n\n{top}\n\n## Problem\n\nIt is missing.\n"),
        );
    }
    project.add_decisions().commit("Plan").json("recover shipped").verdict("done");
    project.json("recover waiting").verdict("blocked");
    project.run("recover").says("building:").says("never touch billing");

    project.ok("checkpoint building --next Build");
    project.replace(
        ".specs/features/building/plan.md",
        "**Fix pass:** <pending>",
        "**Fix pass:** done",
    );
    project.json("recover building").verdict("done");
    project.json("checkpoint building --next 'Mend a bug'").has("/verdict", "ready");
}

#[test]
fn a_project_with_no_active_feature_is_empty() {
    for value in ["none", "None (all shipped)", "—", "No active feature", "nenhuma"] {
        let project = Sandbox::new();
        project.write(STATE, format!("## Handoff\n\n**Feature**: {value}\n"));
        project.recover().verdict("empty");
        add_spec(add_spec(&project, "a"), "b").recover().verdict("empty");
        assert_eq!(project.told_at_start(), "");

        project.ok("checkpoint a --next Build");
        project.recover().verdict("ready");
    }
}

#[test]
fn nothing_is_taken_from_an_archived_section() {
    let project = Sandbox::new();
    let old = "## Objective\n\nReplace the parser.\n\n## Next Step\n\nCommit the parser.\n\n## Blockers\n\n- The parser is slow\n";
    project.write(
        STATE,
        format!("## Current — Prune\n\nValidated.\n\n## Previous — Rewrite (archived)\n\n{old}"),
    );
    project.json("recover").says("Validated").never_says("parser");

    project.write(
        STATE,
        format!(
            "## Handoff\n\nValidated.\n\n### Previous session\n\n{}",
            old.replace("##", "####")
        ),
    );
    project.json("recover").says("Validated").never_says("parser");
}

#[test]
fn a_table_of_blockers_gives_one_for_each_open_row() {
    let project = Sandbox::new();
    let rows = "| B1 | No payments | 2026-04-09 | open |\n| B2 | No mail | 2026-04-09 | resolved |\n| B3 | No users | 2026-04-09 | open |";
    project.write(
        STATE,
        format!("## Blockers\n\n| ID | Blocker | Date | Status |\n|-|-|-|-|\n{rows}\n"),
    );
    project.ok("checkpoint project --objective Tidy --next Move");
    assert_eq!(project.recover().each("blockers", "text"), ["No payments", "No users"]);
}
