//! Ownership after clones have taken steps that did not see each other.

use crate::sandbox::Sandbox;

fn take(name: &str) -> String {
    format!("--as {name} transfer take --source 'chat with {name}'")
}

fn epoch(checkout: &Sandbox) -> u64 {
    checkout.recover().at("/ownership/epoch").as_u64().unwrap()
}

#[test]
fn two_owners_are_a_conflict_until_one_takes_the_task() {
    let project = Sandbox::tracked();
    project.record("--as first dispatch start --work S1 --role implementer");
    let mate = project.clone_to("mate", "");
    mate.record(&take("west"));
    project.record(&take("east")).conflict("pull --no-rebase ../mate main").keep_side("--ours");

    let recovery = project.recover().verdict("blocked");
    recovery.explains("ownership-conflict", "east").explains("ownership-conflict", "west");
    let before = epoch(&project);

    project.record(&take("west"));

    mate.git("pull --ff-only");
    for checkout in [project, mate] {
        let recovery = checkout.json("--as west recover").verdict("ready");
        recovery.has("/ownership/owner", "west").lists("dispatches", "work", &["S1"]);
        assert!(epoch(&checkout) > before);
    }
}

#[test]
fn steps_that_name_the_same_owner_are_no_conflict() {
    let project = Sandbox::tracked();
    let start = |work| format!("--as first dispatch start --work {work} --role implementer");
    project.clone_to("mate", "").record(&start("S2"));

    project.record(&start("S1")).conflict("pull --no-rebase ../mate main").keep_side("--ours");

    let recovery = project.recover().lists("dispatches", "work", &["S1", "S2"]);
    recovery.has("/ownership/owner", "first").verdict("ready");
}

#[test]
fn the_loser_of_a_shared_accept_learns_who_owns_the_task() {
    let project = Sandbox::tracked();
    let origin = project.clone_to("origin.git", "--bare");
    project.git("remote add origin ../origin.git");
    let token = project.offer("--remote origin");
    project.commit("Offer the task").git("push origin main");
    let [east, west] = ["east", "west"].map(|name| origin.clone_to(name, ""));
    let accept = |name| format!("--as {name} transfer accept --token {token} --remote origin");
    east.ok(accept("east"));

    west.run(accept("west")).exits(6).says("east");

    let recovery = west.json("--as west recover").has("/ownership/owner", "east");
    recovery.has("/ownership/state", "held").never_finds("transfer-open").never_says(&token);

    east.commit("Accept").git("push origin main");
    west.git("pull");
    west.json("--as west recover").verdict("blocked").explains("not-owner", "east accepted");
    west.json("--as builder recover").verdict("ready");
}
