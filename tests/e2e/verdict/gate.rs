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
