//! WTK's own evidence counts for the commit that it names, and for nothing else.

use serde_json::json;

use crate::sandbox::{CHECKS, SOURCE, Sandbox};

const PROOFS: &str = ".specs/features/retry-policy/proofs.md";

fn proofs(head: &str) -> String {
    format!(
        "**HEAD**: {head}\n**Result**: 1 pass, 2 fail\n\n| Proof | Result | Line |\n\
         | --- | --- | --- |\n| C1: grep | pass | |\n| C2: grep | no test ran | |\n\
         | C3: grep | fail | |\n"
    )
}

fn verification(head: &str) -> String {
    format!(
        "**Verdict**: FAIL\n**Diff range**: 0000000..{head}\n\n## Checks\n\n\
         | Check | Result |\n| --- | --- |\n| C1 | PASS |\n| C3 | FAIL |\n"
    )
}

fn reported() -> Sandbox {
    let project = Sandbox::lean();
    project.write(PROOFS, proofs(&project.head()[..7])).commit("Record the proofs");
    project
}

#[test]
fn a_report_on_this_content_counts_and_is_cited() {
    let project = reported();
    let recovery = project.recover().stands(&["passed", "unsupported", "failed"]);
    recovery.has("/checks/0/evidence/source", format!("{PROOFS}:6"));
    project.json("prove").ran(2).stands(&["passed", "passed", "failed"]);
}

#[test]
fn a_report_on_other_code_or_other_wording_is_stale() {
    let project = reported();
    project.replace(CHECKS, "after the second", "after the third");
    project.recover().stands(&["stale", "unsupported", "failed"]);
    let recovery = project.append(SOURCE, "x\n").recover().stands(&["stale"; 3]);
    recovery.has("/checks/2/evidence/changed", json!([SOURCE]));
}

#[test]
fn a_report_that_names_no_known_commit_is_unsupported() {
    let project = Sandbox::lean();
    for head in ["abcdef1", "HEAD", "main", ""] {
        project.write(PROOFS, proofs(head)).recover().stands(&["unsupported"; 3]);
    }
}

#[test]
fn a_verification_counts_on_both_routes() {
    for (project, path) in [
        (Sandbox::lean(), ".specs/features/retry-policy/verification.md"),
        (Sandbox::modular(), ".checks/retry-policy.verified.md"),
    ] {
        project.write(path, verification(&project.head()));
        let recovery = project.recover().stands(&["passed", "open", "failed"]);
        recovery.has("/checks/0/evidence/source", format!("{path}:8"));
    }
}

#[test]
fn our_own_run_outweighs_a_report() {
    let project = Sandbox::with_proofs(&["false"]);
    project.write(PROOFS, proofs(&project.head())).recover().stands(&["passed"]);
    project.json("prove --force").exits(3).stands(&["failed"]);
}
