//! A file that is named almost as an artifact is never passed over in silence.

use std::ffi::OsStr;
use std::fs;
use std::os::unix::ffi::OsStrExt as _;

use crate::sandbox::{CHECKS, MODULAR_CHECKS, MODULAR_TASK, PLAN, STATE, Sandbox};

#[test]
fn a_name_in_another_letter_case_is_refused_with_the_right_one() {
    const REPORT: &str = ".specs/features/retry-policy/verification.md";
    let planned: fn() -> Sandbox = || Sandbox::new().add_plan("retry-policy").clone();
    let verified: fn() -> Sandbox = || Sandbox::lean().write(REPORT, "# Report\n").clone();
    for (start, right, name) in [
        (Sandbox::lean as fn() -> Sandbox, CHECKS, "CHECKS.md"),
        (Sandbox::checkpointed, CHECKS, "Checks.MD"),
        (Sandbox::lean, PLAN, "Plan.md"),
        (planned, PLAN, "PLAN.md"),
        (verified, REPORT, "VERIFICATION.md"),
        (Sandbox::lean, STATE, "state.md"),
        (Sandbox::lean, ".specs/features", "Features"),
        (Sandbox::lean, ".specs", ".Specs"),
        (Sandbox::modular, MODULAR_CHECKS, "retry-policy.MD"),
        (Sandbox::modular, MODULAR_TASK, "retry-policy.MD"),
    ] {
        let project = start();
        fs::rename(project.path(right), project.path(right).with_file_name(name)).unwrap();
        if project.exists(right) {
            return wtk_skip::because("this disk ignores letter case");
        }

        for command in ["recover", "checkpoint retry-policy --next Go"] {
            let refusal = project.refuses(command, 2, "misnamed").says(name);
            refusal.has("/error/help", format!("rename it to {right}"));
        }
    }
}

#[test]
fn a_misnamed_feature_is_listed_and_hides_no_other() {
    let project = Sandbox::checkpointed();
    let folder = project.path(".specs/features").join(OsStr::from_bytes(b"caf\xe9"));
    if fs::create_dir(&folder).is_err() {
        return wtk_skip::because("this disk takes only UTF-8 names");
    }
    project.write(folder.join("checks.md"), project.read(CHECKS));

    project.ok("status").says("caf\u{fffd}").says("not UTF-8");
    project.run("doctor").exits(3).says("not UTF-8");
    project.recover().verdict("ready").has("/task/name", "retry-policy");
}
