//! A checkpoint clears only what it addresses.

use super::C3_PROOF;
use crate::sandbox::{CANCELLATION, CHECKS, PLAN, SOURCE, STATE, Sandbox};

/// A clone of a project that left `new.py` uncommitted, and that project.
fn clone_without_the_work() -> (Sandbox, Sandbox) {
    let project = Sandbox::lean();
    project.write("new.py", "wip\n").ok("checkpoint --next 'Finish new.py' --decision Python");
    project.git("commit --quiet --message Handover .specs");
    (project.clone_to("mate", ""), project)
}

fn weakened() -> Sandbox {
    let project = Sandbox::checkpointed();
    project.run("prove").exits(3);
    project.replace(CHECKS, C3_PROOF, "true");
    project
}

#[test]
fn adding_or_dropping_an_item_clears_no_other_finding() {
    type Change = fn(&Sandbox);
    let cases: [(&str, Change); 5] = [
        ("contract-changed", |it| _ = it.replace(PLAN, "at most twice", "for ever")),
        ("work-lost", |it| _ = it.git("checkout -- src")),
        ("head-diverged", |it| _ = it.git("reset --quiet --keep HEAD~")),
        ("worktree-changed", |it| _ = it.append(SOURCE, "more=1\n")),
        ("decision-superseded", |it| _ = it.replace(STATE, "| active |", "| superseded |")),
    ];
    for (code, change) in cases {
        let project = Sandbox::lean();
        project
            .replace(PLAN, "one before.", "one before (AD-004).")
            .write("a.txt", "a")
            .commit("More");
        project
            .write("b.txt", "b")
            .commit("Yet more")
            .append(SOURCE, CANCELLATION)
            .ok("checkpoint --next Build");
        change(&project);

        for items in ["--limit 'No push' --tried Polling", "--drop L1 --because lifted"] {
            project.json(format!("checkpoint {items}")).has("/cleared", serde_json::json!([]));
            project.recover().finding(code);
        }
        project.ok("checkpoint");
        project.recover().verdict("ready").finds(&[]);
    }
}

#[test]
fn work_that_only_such_a_checkpoint_saw_is_missed_too() {
    let project = Sandbox::checkpointed();
    project.write("new.py", "wip\n").ok("checkpoint --decision Python");
    project.remove("new.py").ok("checkpoint --limit 'No push'");
    project.recover().verdict("stale").explains("work-lost", "new.py");
}

#[test]
fn work_elsewhere_ends_when_the_work_arrives() {
    let (mate, project) = clone_without_the_work();
    for args in
        ["checkpoint", "checkpoint --drop D1 --because Rust", "checkpoint --next 'Finish it'"]
    {
        mate.ok(args);
        mate.recover().verdict("blocked").explains("work-elsewhere", "new.py");
    }
    project.commit("Finish");
    mate.repair(&mate.recover(), "work-elsewhere");
    mate.recover().verdict("ready");
}

#[test]
fn work_elsewhere_ends_when_its_loss_is_accepted() {
    let (mate, _) = clone_without_the_work();
    mate.refuses("checkpoint --accept work-elsewhere", 2, "missing-because");
    mate.refuses("checkpoint --accept approval-open --because fine", 2, "usage");
    mate.ok("checkpoint --accept work-elsewhere --because 'The laptop is lost'");
    mate.recover().verdict("ready").finds(&[]);
    mate.ok("log").says("Accepted work-elsewhere (new.py): The laptop is lost");
}

#[test]
fn a_swapped_proof_holds_until_the_change_is_accepted() {
    let project = weakened();
    project.ok("checkpoint");
    project.ok("prove");
    project.ok("checkpoint --next Merge");
    let recovery = project.recover().verdict("stale").finds(&["check-weakened"]);
    recovery.has("/findings/0/actor", "person");
    project.run("recover").says("Ask the user before you go on").never_says("Repair");
    project.json("audit --release").exits(3).finds(&["check-weakened"]);
    project.commit("Swap").clone_to("mate", "").recover().finding("check-weakened");
    project.json("checkpoint --done").has("/verdict", "stale");

    project
        .json("checkpoint --accept check-weakened --because 'The user dropped it'")
        .has("/verdict", "done");
    project
        .ok("log retry-policy")
        .says("check C3 was reworded")
        .says("Accepted check-weakened (C3): The user dropped it");
}

#[test]
fn accepting_a_weakened_check_accepts_its_change_and_no_other() {
    let project = weakened();
    project.replace(PLAN, "at most twice", "for ever");
    project.ok("checkpoint --accept check-weakened --because agreed");
    let recovery = project.recover().verdict("stale").explains("contract-changed", "criterion");
    assert!(!recovery.finding("contract-changed")["message"].to_string().contains("C3"));
}

#[test]
fn a_private_check_is_weakened_by_a_drop_and_not_by_mending_a_typo() {
    let project = Sandbox::new();
    project.ok("checkpoint fix --objective Fix --next Go --check Works --proof no-such-program");
    project.run("prove").exits(3);
    project.json("checkpoint --check Works --proof false").has("/verdict", "ready");
    project.run("prove").exits(3);
    project.ok("checkpoint --drop C1 --because hard");
    project.recover().verdict("stale").finds(&["check-weakened"]);
}

#[test]
fn a_failure_is_marked_through_a_merge_and_on_no_other_branch() {
    let project = Sandbox::checkpointed();
    let mate = project.commit("Start").clone_to("mate", "");
    project.git("switch --quiet --create more");
    project.append(CHECKS, "\n## More\n\n**C4** - Later\nProof: `false`\n").run("prove").exits(3);
    project.commit("Fail").git("switch --quiet main");
    project.recover().verdict("ready");

    mate.replace(CHECKS, C3_PROOF, "true").ok("checkpoint");
    mate.commit("Swap");
    project.git("switch --quiet more");
    project.git([
        "pull",
        "--quiet",
        "--no-rebase",
        "-Xtheirs",
        mate.dir().to_str().unwrap(),
        "main",
    ]);
    project.ok("restore");
    project.recover().explains("check-weakened", "C3");
}
