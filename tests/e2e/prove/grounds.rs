//! What a pass rests on, and the content that it is never taken to be about.

use serde_json::json;

use crate::sandbox::{CHECKS, SOURCE, Sandbox};

fn with_suite(tap: &str) -> Sandbox {
    let project = Sandbox::new();
    project.write("suite.sh", suite(tap));
    project.ok("checkpoint t --objective O --next Merge --check Suite --proof 'sh suite.sh' --check Lint --proof true");
    project
}

fn suite(tap: &str) -> String {
    format!("printf 'TAP version 13\\n{tap}\\n1..{}\\n'", tap.matches("ok ").count())
}

#[test]
fn a_count_of_tests_does_not_read_like_an_exit_code() {
    let project = with_suite("ok 1\\nok 2\\nok 3 # SKIP later");
    project.ok("prove").says("2 passed, 1 skipped");
    project.ok("recover").says("C1 passed (tests: 2 passed, 1 skipped); C2 passed (exit code 0)");
    project
        .recover()
        .has("/checks/0/evidence/basis", "tests")
        .has("/checks/0/evidence/counts", json!({ "passed": 2, "failed": 0, "skipped": 1 }))
        .has("/checks/1/evidence/basis", "exit-code")
        .has("/checks/1/evidence/counts", json!(null));
}

#[test]
fn a_suite_that_passes_by_running_less_holds_a_release_until_that_is_accepted() {
    let project = with_suite("ok 1\\nnot ok 2");
    project.run("prove").exits(3);
    project
        .write("suite.sh", suite("ok 1\\nok 2 # SKIP later"))
        .ok("prove")
        .says("passes with fewer");
    project.recover().verdict("ready").explains("tests-shrunk", "1 passed, 1 skipped");
    project.json("audit --release").exits(3).finds(&["tests-shrunk"]);

    project.ok("checkpoint --next Ship");
    project.json("audit --release").exits(3);
    project.ok("checkpoint --accept tests-shrunk --because 'The user dropped that case'");
    project.ok("audit --release");
}

#[test]
fn a_mended_suite_has_not_shrunk() {
    let project = with_suite("ok 1\\nnot ok 2");
    project.run("prove").exits(3);
    for tap in ["ok 1\\nok 2", "ok 1"] {
        project.write("suite.sh", suite(tap)).ok("prove");
        project.ok("audit --release");
    }
}

#[test]
fn a_list_of_commands_is_run_and_cannot_be_passed_by_word() {
    let project = Sandbox::lean();
    project.append(CHECKS, "\n**C4** - Both\nProof: `true` and `false` (the second case)\n");
    project.append(CHECKS, "\n**C5** - Seen\nProof: `touch ran` shows nothing\n");
    project
        .json("prove --dry-run --check C4,C5")
        .has("/would_run", json!(["true", "false"]))
        .has("/in_prose", json!(["C5"]));
    project.ok("prove --dry-run").says("C5: in prose");
    project.refuses("prove --check C4 --observed pass --note Fine", 2, "has-command");
    assert_eq!(project.json("prove").status("C4"), "failed");
    assert!(!project.exists("ran"));
}

#[test]
fn an_audit_in_a_commit_hook_tells_when_other_content_is_staged() {
    let project = Sandbox::proven();
    let hooked = project.with_env("GIT_INDEX_FILE", ".git/index");
    project.git(["add", CHECKS]);
    hooked.ok("audit").says("What is staged differs");
    hooked.json("audit --release").exits(3).explains("check-stale", "staged");
    project.ok("audit --release");

    project.git(["add", SOURCE]);
    hooked.ok("audit --release").never_says("staged");
}

#[test]
fn code_in_an_ignored_repository_passes_nothing() {
    let project = Sandbox::new();
    project
        .write(".gitignore", "api\n")
        .write("api/export.sh", "pages=10\n")
        .git("init --quiet api");
    project.ok("checkpoint t --objective O --next N --check A --proof 'cd api && grep -q 10 export.sh' --check B --proof true");
    let proved =
        project.json("prove").exits(3).says("Git ignores api").says("They are not watched");
    assert_eq!([proved.status("C1"), proved.status("C2")], ["unsupported", "passed"]);
}

#[test]
fn a_project_in_an_ignored_folder_passes_nothing() {
    let root = Sandbox::new();
    root.write(".gitignore", "scratch\n");
    let project = root.inside("scratch");
    project.add_code().add_lean("draft");
    assert_eq!(project.json("prove --check C1").exits(3).status("C1"), "unsupported");
}

#[test]
fn a_jj_workspace_is_not_taken_for_the_checkout_around_it() {
    let workspace = Sandbox::new().inside("spaces/csv");
    workspace.write(".jj/working_copy/type", "local").write("own", "");
    workspace.ok("checkpoint t --objective O --next N --check A --proof 'test -f own' --needs C1");
    assert_eq!(workspace.json("prove").exits(3).status("C1"), "unsupported");
    workspace.run("recover").says("jj workspace").never_says("git init");
}
