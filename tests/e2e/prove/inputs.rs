//! Declared inputs: which changes make a result stale.

use serde_json::json;

use crate::sandbox::{CHECKS, SOURCE, Sandbox};

const C1_PROOF: &str = "Proof: `grep -q '^max_retries=2' src/retry.sh`";

fn with_inputs(line: &str) -> Sandbox {
    let project = Sandbox::lean();
    project.replace(CHECKS, C1_PROOF, &format!("{C1_PROOF}\n{line}"));
    project
}

#[test]
fn only_a_change_to_its_inputs_makes_a_result_stale_here_and_in_a_clone() {
    let project = with_inputs("Inputs: `src/**`, `!**/*.md`");
    project.write("uncommitted", "1").ok("checkpoint --next Merge");
    project
        .json("prove --check C1,C2")
        .exits(0)
        .has("/checks/0/inputs", json!(["src/**", "!**/*.md"]));

    project.append("AGENTS.md", "More.\n").write("src/README.md", "Notes").commit("Document");
    for checkout in [&project, &project.clone_to("mate", "--depth 1 --no-local")] {
        let recovered = checkout.recover();
        assert_eq!([recovered.status("C1"), recovered.status("C2")], ["passed", "stale"]);
        checkout.json("prove --check C1").has("/ran", json!([]));
    }

    project
        .write("src/new.sh", "1")
        .recover()
        .has("/checks/0/evidence/changed", json!(["src/new.sh"]));
    assert_eq!(project.remove("src/new.sh").recover().status("C1"), "passed");
    assert_eq!(project.replace(CHECKS, "src/**", "src/*").recover().status("C1"), "stale");
}

#[test]
fn a_later_failure_on_the_same_inputs_is_not_undone_by_going_back() {
    let project = Sandbox::new();
    project.ok("checkpoint t --objective O --next N --check One --proof 'test ! -f ../broken' --inputs src --check Two --proof true");
    project.ok("prove --check C1");
    project.write("../broken", "").write("notes", "1").run("prove --force --check C1").exits(3);
    project.remove("notes").ok("prove --check C2");
    assert_eq!(project.recover().status("C1"), "failed");
}

#[test]
fn what_a_run_writes_outside_its_inputs_does_not_disturb_it() {
    let project = Sandbox::new();
    project.ok("checkpoint t --objective O --next N --check One --proof 'date +%N >> coverage' --inputs src");
    project.ok("prove");
    project.ok("checkpoint --check One --proof 'echo >> src/retry.sh' --inputs src");
    assert_eq!(project.json("prove").status("C1"), "stale");
}

#[test]
fn a_submodule_counts_when_an_input_may_lie_in_it() {
    let project = Sandbox::new();
    project
        .sh("git init -q lib; echo 1 > lib/a.c; git -C lib add -A; git -C lib commit -qm A")
        .exits(0);
    project.ok("checkpoint t --objective O --next N --check One --proof true --inputs 'lib/*.c' --check Two --proof true --inputs '*.md'");
    project.ok("prove");
    let recovered = project.write("lib/a.c", "2").recover();
    assert_eq!([recovered.status("C1"), recovered.status("C2")], ["stale", "passed"]);
}

#[test]
fn the_settings_of_a_package_give_its_checks_their_inputs() {
    let root = Sandbox::new();
    let api = root.inside("packages/api");
    api.add_code()
        .add_lean("api")
        .write(".config/wtk-handoff.toml", "proof_inputs = ['.', '../../src']\n");
    api.ok("prove --check C1");
    root.write("packages/web/a.js", "1");
    assert_eq!(api.recover().status("C1"), "passed");
    root.append(SOURCE, "more\n");
    assert_eq!(api.recover().status("C1"), "stale");
}

#[test]
fn inputs_that_match_nothing_or_cannot_be_read_pass_nothing() {
    let project = with_inputs("Inputs: `src/**`, `scr/**`");
    assert_eq!(
        project.json("prove --check C1").exits(3).says("`scr/**` matches no file").status("C1"),
        "unsupported"
    );

    let project = with_inputs("Inputs: `src/[a`");
    let line = project.read(CHECKS).lines().position(|it| it.starts_with("Inputs")).unwrap() + 1;
    project.refuses("prove", 2, "bad-glob").says(&format!("checks.md:{line}"));

    let project = Sandbox::new();
    project.refuses(
        "checkpoint t --objective O --next N --check A --proof true --inputs '../a'",
        2,
        "bad-glob",
    );
    project.refuses(
        "checkpoint t --objective O --next N --inputs a --check A --proof true",
        2,
        "unpaired",
    );
    project
        .write(".config/wtk-handoff.toml", "\nproof_inputs = ['{a']\n")
        .run("recover")
        .exits(2)
        .says("wtk-handoff.toml:2");
}

#[test]
fn inputs_in_prose_narrow_nothing() {
    for line in [
        "Inputs: three failed uploads",
        "Inputs: `src/**` and whatever it includes",
        "Inputs: `src/**` (and `lib/**`)",
    ] {
        with_inputs(line).json("prove --check C1").exits(0).has("/checks/0/inputs", json!([]));
    }
}

#[test]
fn inputs_may_be_a_list() {
    for line in ["Inputs: `src/**`\n- `*.md`", "Inputs:\n\n- `src/**`\n- `*.md`"] {
        with_inputs(line).recover().has("/checks/0/inputs", json!(["src/**", "*.md"]));
    }
}
