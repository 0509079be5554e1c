//! `transfer`: a task has one owner at every moment.

mod refusals;
mod remote;

use serde_json::{Value, json};

use crate::sandbox::{CHECKS, Output, Running, SOURCE, Sandbox};

const OFFER: &str = "--as first transfer offer --to implementer --reason 'Context is full'";

impl Sandbox {
    /// Has `first` offer the task with these further flags, and gives the token.
    #[track_caller]
    pub(crate) fn offer(&self, flags: &str) -> String {
        self.ok(format!("{OFFER} {flags}"));
        self.token()
    }

    #[track_caller]
    fn token(&self) -> String {
        self.recover().text("/ownership/token").to_owned()
    }

    /// Asserts who owns the task, and whether it is `held` or `offered`.
    #[track_caller]
    fn is_owned(&self, owner: &str, state: &str) -> Output {
        self.recover().has("/ownership/owner", owner).has("/ownership/state", state)
    }
}

fn accept(name: &str, token: &str) -> String {
    format!("--as {name} transfer accept --token {token}")
}

/// Waits for the racers, and gives the place of the one that won. All others must exit 6.
#[track_caller]
pub(crate) fn sole_winner(racers: Vec<Running>) -> usize {
    let results: Vec<_> = racers.into_iter().map(Running::wait).collect();
    let winner = results.iter().position(|result| result.exit == 0).unwrap_or(0);
    for (place, result) in results.into_iter().enumerate() {
        result.exits(if place == winner { 0 } else { 6 });
    }
    winner
}

#[test]
fn a_successor_recovers_accepts_and_is_named_in_the_block() {
    let project = Sandbox::checkpointed();
    project.recover().has("/ownership", Value::Null);
    project.ok("prove --slice S1");
    project.offer("--slice S1");
    assert!(project.block(CHECKS).contains("with S1 finished"));

    let second = project.with_env("WTK_HANDOFF_AGENT", "second");
    let recovery = second.recover().verdict("blocked").finds(&["transfer-open"]);
    project.repair(&recovery, "transfer-open");

    second.is_owned("second", "held").verdict("ready").has("/ownership/epoch", 3);
    assert!(project.block(CHECKS).contains("accepted from first as implementer"));
    second.ok("checkpoint --next 'Go on'");
    second.ok("log").says("second accepted the task");
}

#[test]
fn an_offer_says_how_to_resume_but_only_recover_gives_the_token() {
    for mode in ["", "--json"] {
        let project = Sandbox::checkpointed();

        let offered = project.ok(format!("{mode} {OFFER}"));

        let token = project.token();
        offered.says("wtk-handoff recover retry-policy --as NEW-NAME").never_says(&token);
        project.ok(format!("{mode} approve --scope Deploy --source chat")).never_says(&token);
        assert!(!project.read(CHECKS).contains(&token));
    }
}

#[test]
fn an_offer_names_the_cleanup_and_what_another_machine_would_lack() {
    let project = Sandbox::routed();
    project.append(SOURCE, "jitter=on\n").ok("checkpoint --enabled-mcp browser");

    let offered = project.json(OFFER).exits(0).has("/cleanup/0/name", "browser");

    let lacking = json!({"uncommitted": [CHECKS, SOURCE], "unpushed": 2, "private": [".wtk.toml"]});
    offered.has("/lacking", lacking);
}

#[test]
fn a_private_task_changes_hands_on_its_own_machine() {
    for project in [Sandbox::new(), Sandbox::without_git()] {
        project.ok("checkpoint notes --objective Think --next Think");

        project.ok(OFFER).says("private: .wtk-handoff/tasks/notes.md").never_says("uncommitted");

        project.ok(accept("second", &project.token()));
        project.is_owned("second", "held");
    }
}

#[test]
fn an_offer_freezes_the_task_until_it_is_aborted() {
    let project = Sandbox::checkpointed();
    project.offer("");

    for command in ["checkpoint --next Other", "prove", "dispatch start --work S2 --role builder"] {
        project.refuses(format!("--as first {command}"), 6, "frozen");
    }
    project.refuses(OFFER, 6, "frozen");
    project.refuses("--as second transfer abort --reason Mine", 6, "not-owner");

    project.ok("--as first transfer abort --reason 'Nobody came'");
    project.is_owned("first", "held").verdict("ready").has("/ownership/epoch", 3);
    project.ok("--as first checkpoint --next Other");
}

#[test]
fn the_former_owner_writes_nothing_more() {
    let project = Sandbox::checkpointed();
    let session = project.with_env("WTK_HANDOFF_SESSION", "one");
    project.ok(accept("second", &session.offer("")));

    project.json("--as first recover").verdict("blocked").finds(&["not-owner"]);
    for command in [
        "checkpoint --next Other",
        "prove",
        "approve --scope Deploy --source chat",
        "dispatch start --work S2 --role builder",
        "transfer offer --to verifier --reason Again",
    ] {
        project.refuses(format!("--as first {command}"), 6, "not-owner");
    }
    session.refuses("checkpoint --next Other", 6, "not-owner");
    project.ok("--as builder checkpoint --next Other");
}

#[test]
fn an_older_block_does_not_bring_an_older_owner_back() {
    let project = Sandbox::checkpointed();
    let token = project.offer("");
    project.commit("Offer the task").ok(accept("second", &token));

    project.git("checkout -- .");

    project.is_owned("second", "held");
    project.refuses(accept("third", &token), 6, "no-offer");
}

#[test]
fn unfinished_slices_are_offered_only_with_a_blocker() {
    let project = Sandbox::checkpointed();
    project.refuses(format!("{OFFER} --slice S2"), 4, "unproven-slice").says("C3 is open");

    project.ok(accept("second", &project.offer("--slice S2 --incomplete")));

    project.recover().verdict("blocked").finds(&["blocker-open"]).says("C3 is open");
    project.ok("log --patch").never_says("with S2 finished");
}

#[test]
fn a_task_is_taken_from_an_owner_who_is_gone() {
    let project = Sandbox::checkpointed();
    let token = project.offer("");

    project.ok("--as third transfer take --source 'chat, 2 January'");

    project.is_owned("third", "held").verdict("ready");
    assert!(project.block(CHECKS).contains("chat, 2 January"));
    project.refuses(accept("second", &token), 6, "no-offer");
    project.refuses("--as first checkpoint --next Other", 6, "not-owner");
    project.json("--as third transfer take --source again").has("/changed", false);
}

#[test]
fn of_sixteen_successors_who_accept_at_once_one_wins() {
    let project = Sandbox::checkpointed();
    let token = project.offer("");

    let racers = (0..16).map(|number| project.spawn(accept(&format!("agent-{number}"), &token)));

    let winner = sole_winner(racers.collect());
    project.is_owned(&format!("agent-{winner}"), "held").has("/revision", 3);
}

#[test]
fn an_audit_names_an_open_offer_and_not_its_token() {
    let project = Sandbox::checkpointed();
    let token = project.offer("");

    project.run("audit --release").exits(3).says("transfer-open").never_says(&token);
}
