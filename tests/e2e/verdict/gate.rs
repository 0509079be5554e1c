//! What must hold beside the checks: the verifier's word, the build and the questions of a release.

use serde_json::json;

use crate::sandbox::{CHECKS, PLAN, SOURCE, Sandbox};

const VERIFICATION: &str = ".specs/features/retry-policy/verification.md";

fn report(verdict: &str, range: &str, rows: &str) -> String {
    format!(
        "**Verdict**: {verdict}\n**Diff range**: {range}\n\n## Checks\n\n| Check | Result |\n|-|-|\n{rows}\n"
    )
}

#[test]
fn a_verifiers_fail_stands_until_the_code_changes() {
    for names_its_commit in [true, false] {
        let project = Sandbox::proven();
        let head = project.commit("Prove").head();
        let range = format!("main..{}", if names_its_commit { &head } else { "HEAD" });
        project.write(VERIFICATION, report("FAIL", &range, "| C1 | PASS |\n| C3 | FAIL |"));
        project.recover().verdict("stale").finding("verification-failed");

        project.commit("Verify").run("prove --force").exits(3);
        assert_eq!(project.recover().verdict("stale").status("C3"), "failed");
        project.json("audit --release").exits(3).finding("verification-failed");
        project.refuses("checkpoint --done", 4, "unfinished").says("the verifier says FAIL");

        project.append(SOURCE, "mended=yes\n").ok("prove");
        project.recover().verdict("ready");
    }
}

#[test]
fn a_pass_finishes_a_feature_only_while_it_covers_every_check() {
    let changes: [fn(&Sandbox); 2] = [
        |it| _ = it.append(CHECKS, "\n**C4** - It logs\nProof: `true`\n"),
        |it| _ = it.replace(CHECKS, "after the second", "after the ninth"),
    ];
    for rows in ["| C1-C3 | PASS |", ""] {
        for change in changes {
            let project = Sandbox::lean();
            project.write(VERIFICATION, report("PASS", &format!("a..{}", project.head()), rows));
            project.commit("Verify").json("recover retry-policy").verdict("done");
            change(&project);
            project.recover().verdict("stale").has("/task/name", "retry-policy");
        }
    }
}

#[test]
fn removing_the_files_answers_no_request_and_releases_no_blocker() {
    let project = Sandbox::proven();
    project.ok("checkpoint --blocker Release --until 'legal signs' --ask Publish");
    project.commit("Prove").remove(".specs/features").commit("Close out");
    project.recover().verdict("blocked").finding("blocker-open");

    project.ok("checkpoint --drop B1 --because signed");
    project.recover().verdict("blocked");
    project.ok("approve --id A1 --source chat");
    project.json("recover retry-policy").verdict("done");
}

#[test]
fn the_build_is_part_of_the_gate() {
    let project = Sandbox::proven();
    project.replace(
        CHECKS,
        "Profile: standard",
        "Profile: standard\nBuild: `true`; `test -f built`",
    );
    project.recover().verdict("ready").has("/build/1/status", "open");
    project.json("audit --release").exits(3).finds(&["build-not-passed"; 2]);
    project.json("prove --check C1").exits(0).has("/ran", json!([]));

    project
        .json("prove")
        .exits(3)
        .has("/ran", json!(["true", "test -f built"]))
        .finds(&["build-not-passed"]);
    project.ok("recover").says("READY. The next action may start. Failing: the build.");
    project.write("built", "").ok("prove");
    project.commit("Build").clone_to("mate", "").ok("audit --release");
}

#[test]
fn a_question_that_blocks_go_live_stops_only_a_release() {
    let project = Sandbox::proven();
    project.append(PLAN, "\n## Assumptions\n\n| # | Kind | Question |\n|-|-|-|\n| 1 | blocks go-live | Who publishes? |\n");
    project.ok("recover").says("READY").says("Who publishes?");
    project.ok("audit");
    project.run("audit --release").exits(3).says("Who publishes?");
}

#[test]
fn a_fail_of_uncommitted_work_stands_until_that_work_changes() {
    let project = Sandbox::proven();
    project.sh("touch -t 202001010000 src/retry.sh").exits(0);
    project.write(VERIFICATION, report("FAIL", &format!("a..{}", project.head()), ""));
    project.recover().verdict("stale").finding("verification-failed");
    project.append(SOURCE, "mended=yes\n").recover().verdict("ready");
}

#[test]
fn a_build_line_in_a_list_is_part_of_the_gate() {
    let project = Sandbox::proven();
    project.write(CHECKS, format!("- Build: `false`\n\n{}", project.read(CHECKS)));
    project.json("prove").exits(3).finding("build-not-passed");
}

#[test]
fn a_receipt_that_is_yet_to_be_given_grants_nothing() {
    for line in [
        "Approved: to be confirmed",
        "Approved: in review",
        "Approved: YYYY-MM-DD",
        "Aprovado: não",
        "Approval: pending",
    ] {
        let project = Sandbox::lean();
        project
            .write(PLAN, format!("{line}\n\n{}", project.read(PLAN)))
            .ok("checkpoint --next Build");
        assert_eq!(project.recover().text("/verdict"), "blocked", "{line}");
    }
}

#[test]
fn a_yes_is_not_used_again_when_its_next_action_comes_round() {
    let project = Sandbox::lean();
    project.ok("checkpoint --next Migrate --ask Migrate");
    project.ok("approve --id A1 --source chat");
    project.ok("checkpoint --next 'Read the logs'");
    project.json("checkpoint --next Migrate --ask Migrate").has("/verdict", "blocked");
}
