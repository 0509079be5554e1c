//! Steps that are refused. Each leaves the ownership, and every other byte, as it was.

use super::{OFFER, accept};
use crate::sandbox::{CHECKS, PLAN, SOURCE, Sandbox, credential};

#[test]
fn a_wrong_old_or_reused_token_is_refused() {
    let project = Sandbox::checkpointed();
    let old = project.offer("");
    project.ok("--as first transfer abort --reason Later");
    project.refuses(accept("second", &old), 6, "no-offer");
    let token = project.offer("");

    for wrong in ["0123456789abcdef", "''", &old] {
        project.refuses(accept("second", wrong), 6, "wrong-token").never_says(&token);
    }
    project.refuses(accept("first", &token), 6, "own-offer");

    project.ok(accept("second", &token));
    project.refuses(accept("third", &token), 6, "no-offer").says("second owns the task");
}

#[test]
fn a_token_fits_only_the_content_that_was_offered() {
    let project = Sandbox::checkpointed();
    let token = project.offer("");

    for (path, old, new) in [(SOURCE, "=2", "=3"), (PLAN, "at most twice", "for ever")] {
        project.replace(path, old, new).refuses(accept("second", &token), 6, "content-changed");
        project.is_owned("first", "offered").explains("transfer-open", "not what was offered");
        project.replace(path, new, old);
    }

    project.commit("Hand over").ok(accept("second", &token));
}

#[test]
fn every_step_needs_a_name() {
    let project = Sandbox::checkpointed();

    for step in [
        "transfer offer --to implementer --reason Full",
        "transfer accept --token 0123",
        "transfer abort --reason Later",
        "transfer take --source chat --remote origin",
        "dispatch start --work S1 --role builder",
        "dispatch update --id W1 --state sent",
    ] {
        project.refuses(step, 2, "missing-name");
    }
}

#[test]
fn the_successor_runs_on_the_frozen_provider() {
    let project = Sandbox::routed();

    for role in ["implementer", "Implementer", "builder", "successor"] {
        let offer = OFFER.replace("implementer", role);
        project.refuses(format!("{offer} --provider codex"), 2, "other-provider").says("claude");
    }

    project.offer("--provider claude");
    assert!(project.block(CHECKS).contains("to implementer on claude"));
}

#[test]
fn an_offer_needs_a_checkpoint_known_slices_and_harmless_text() {
    Sandbox::lean().refuses(OFFER, 4, "no-checkpoint");
    let project = Sandbox::checkpointed();
    let offer = |reason| format!("--as first transfer offer --to implementer --reason {reason}");
    let credential = credential();

    project.refuses(format!("{OFFER} --slice S9 --incomplete"), 2, "unknown-slice").says("S1, S2");
    project.refuses(offer("' '"), 2, "empty-text");
    project.refuses(offer(&credential), 2, "credential").never_says(&credential);
    project.refuses("--as first transfer abort --reason Later", 6, "no-offer");
}

#[test]
fn a_proof_of_other_content_does_not_finish_a_slice() {
    let project = Sandbox::checkpointed();
    project.ok("prove --slice S1");

    project.append(SOURCE, "jitter=on\n");

    project.refuses(format!("{OFFER} --slice S1"), 4, "unproven-slice").says("C1 is stale");
}
