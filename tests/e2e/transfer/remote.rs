//! `--remote`: clones agree on one owner through a bare repository.

use std::fs;
use std::os::unix::fs::PermissionsExt as _;

use super::{OFFER, accept, sole_winner};
use crate::sandbox::{CHECKS, Sandbox};

const REF: &str = "refs/wtk-handoff/retry-policy";
const DISPATCH: &str = "--as first dispatch start --work S2 --role builder --remote origin";

/// A checkpointed project, and the bare repository that is its `origin`.
fn with_origin() -> (Sandbox, Sandbox) {
    let project = Sandbox::checkpointed();
    let origin = project.commit("Checkpoint").clone_to("origin.git", "--bare");
    project.git(["remote", "add", "origin", origin.dir().to_str().unwrap()]);
    (project, origin)
}

impl Sandbox {
    /// Offers the task on the remote, pushes the block, and gives the token.
    fn offer_to_clones(&self) -> String {
        let token = self.offer("--remote origin");
        self.commit("Offer the task").git("push --quiet origin main");
        token
    }

    /// Is refused an offer that is no longer out. Only the journal takes note of that.
    fn loses(&self, accept: &str) {
        let (block, status) = (self.read(CHECKS), self.git("status --porcelain"));
        self.json(accept).exits(6).has("/error/code", "no-offer");
        assert_eq!((self.read(CHECKS), self.git("status --porcelain")), (block, status));
    }
}

fn accept_there(name: &str, token: &str) -> String {
    format!("{} --remote origin", accept(name, token))
}

#[test]
fn of_two_clones_that_accept_at_once_one_wins() {
    for _ in 0..5 {
        let (project, origin) = with_origin();
        let token = project.offer_to_clones();
        let clones = ["east", "west"].map(|name| (name, origin.clone_to(name, "")));

        let racers = clones.iter().map(|(name, clone)| clone.spawn(accept_there(name, &token)));

        let winner = sole_winner(racers.collect());
        let ((name, won), (_, lost)) = (&clones[winner], &clones[1 - winner]);
        won.is_owned(name, "held").verdict("ready");
        lost.is_owned(name, "held").verdict("blocked");
        assert!(origin.git(["show", "--no-patch", REF]).contains(&format!("\"owner\":\"{name}\"")));
    }
}

#[test]
fn an_owner_cannot_take_back_what_another_clone_has_accepted() {
    let (project, origin) = with_origin();
    let token = project.offer_to_clones();

    origin.clone_to("east", "").ok(accept_there("second", &token));

    let abort = "--as first transfer abort --reason Late --remote origin";
    project.refuses(abort, 6, "not-owner").says("second owns it");
}

#[test]
fn an_offer_that_was_taken_back_is_gone_for_every_clone() {
    let (project, origin) = with_origin();
    let token = project.offer_to_clones();
    let clone = origin.clone_to("east", "");

    project.ok("--as first transfer abort --reason Later --remote origin");

    clone.loses(&accept_there("second", &token));
    clone.is_owned("first", "held");
}

#[test]
fn two_clones_do_not_dispatch_the_same_work() {
    let (project, origin) = with_origin();
    let clone = origin.clone_to("east", "");

    sole_winner(vec![project.spawn(DISPATCH), clone.spawn(DISPATCH)]);

    let other = project.json(DISPATCH.replace("S2", "S1")).exits(0).has("/id", "W2");
    assert_eq!(other.each("dispatches", "work"), ["S2", "S1"]);
}

#[test]
#[cfg_attr(not(debug_assertions), ignore = "only debug builds inject faults")]
fn a_step_that_died_after_the_remote_is_completed_by_running_it_again() {
    let (project, origin) = with_origin();
    let twice = |step: &str| {
        let (block, held) = (project.read(CHECKS), origin.git("for-each-ref"));
        project.with_env("WTK_HANDOFF_FAULT", "kill:locked").run(step).exits(-1);
        let published = origin.git("for-each-ref");
        assert!(project.read(CHECKS) == block && published != held, "{step}");
        let again = project.json(step).exits(0).has("/changed", true);
        assert_eq!(origin.git("for-each-ref"), published, "{step}");
        again
    };

    twice(DISPATCH).has("/id", "W1");
    twice("--as first dispatch update --id W1 --state returned --remote origin");
    twice(&format!("{OFFER} --remote origin"));
    twice("--as first transfer abort --reason Later --remote origin");
    twice(&format!("{OFFER} --incomplete --remote origin")).says("Added B1");
    twice(&accept_there("second", &project.token())).has("/ownership/owner", "second");
    twice("--as third transfer take --source chat --remote origin").has("/ownership/epoch", 6);
}

#[test]
#[cfg_attr(not(debug_assertions), ignore = "only debug builds inject faults")]
fn a_half_made_step_says_so_and_is_nobody_elses_to_complete() {
    let (project, origin) = with_origin();
    let token = project.offer_to_clones();
    let [east, west] = ["east", "west"].map(|name| origin.clone_to(name, ""));
    let step = accept_there("second", &token);

    let failed = east.with_env("WTK_HANDOFF_FAULT", "fail:staged").json(&*step);

    failed.exits(1).has("/error/code", "step-incomplete").says("same command again");
    west.loses(&step);
    east.loses(&accept_there("third", &token));
    east.ok(step);
}

#[test]
fn a_remote_that_is_unknown_unreachable_or_refusing_changes_no_owner() {
    let (project, origin) = with_origin();
    let token = project.offer_to_clones();
    let step = |remote| format!("{} --remote {remote}", accept("second", &token));
    project.git("remote add gone ../nowhere.git");
    origin.write("hooks/pre-receive", "#!/bin/sh\necho 'closed for repairs' >&2\nexit 1\n");
    let hook = origin.path("hooks/pre-receive");
    fs::set_permissions(&hook, fs::Permissions::from_mode(0o755)).unwrap();

    project.refuses(step("upstream"), 2, "unknown-remote");
    project.refuses(step("gone"), 1, "remote-failed");
    project.refuses(step("origin"), 1, "remote-failed").says("closed for repairs");

    origin.remove(hook);
    project.ok(step("origin"));
}

#[test]
fn a_ref_that_is_newer_or_not_ours_is_never_overwritten() {
    let (project, origin) = with_origin();

    for (text, exit) in [("notes", 1), (r#"{"version":3}"#, 2)] {
        let commit = origin.git(["commit-tree", "HEAD^{tree}", "-m", "State", "-m", text]);
        origin.git(["update-ref", REF, &commit]);

        project.run(DISPATCH).exits(exit).says(REF);

        assert_eq!(origin.git(["rev-parse", REF]), commit);
    }
}

#[test]
fn an_update_that_leaves_the_remote_out_is_flagged_and_shared_by_the_next() {
    let (project, origin) = with_origin();
    project.ok(DISPATCH);

    project.ok("--as first dispatch update --id W1 --state failed").says("Other clones");

    project.json(DISPATCH).exits(0).has("/id", "W2");
    origin.clone_to("east", "").refuses(DISPATCH, 6, "already-dispatched").says("W2");
}

#[test]
fn a_step_that_could_not_be_written_here_never_reaches_the_remote() {
    let (project, origin) = with_origin();
    fs::set_permissions(project.path(CHECKS), fs::Permissions::from_mode(0o444)).unwrap();
    let (here, there) = (project.snapshot(), origin.snapshot());

    project.run(DISPATCH).exits(1).says("read-only");

    here.assert_unchanged();
    there.assert_unchanged();
}

#[test]
fn a_shared_task_changes_hands_only_through_its_own_remote() {
    let (project, origin) = with_origin();
    let token = project.offer_to_clones();
    let clone = origin.clone_to("east", "");
    let fork = origin.clone_to("fork.git", "--bare");
    clone.git(["remote", "add", "fork", fork.dir().to_str().unwrap()]);

    clone.refuses(accept("second", &token), 2, "needs-remote").says("add --remote origin");
    clone.refuses(format!("{} --remote fork", accept("second", &token)), 2, "other-remote");
    project.refuses("--as first transfer abort --reason Late", 2, "needs-remote");

    clone.repair(&clone.with_env("WTK_HANDOFF_AGENT", "second").recover(), "transfer-open");
    clone.is_owned("second", "held");
    clone.refuses("--as second dispatch start --work S2 --role builder", 2, "needs-remote");
    clone.json("--as first recover").explains("not-owner", "second").says("--remote origin");
}

#[test]
fn a_person_can_take_a_task_off_its_remote_and_its_live_work_goes_back_with_it() {
    let (project, origin) = with_origin();
    project.ok(DISPATCH);
    let clone = origin.clone_to("east", "");

    project.ok("--as first transfer take --source chat").says("no longer shared");
    project.ok("--as first dispatch start --work S1 --role builder");
    clone.ok("--as first dispatch update --id W1 --state returned --remote origin");

    project.refuses(DISPATCH.replace("S2", "S1"), 6, "already-dispatched");
    assert_eq!(project.json(DISPATCH).exits(0).each("dispatches", "id"), ["W2", "W3"]);
}

#[test]
fn worktrees_agree_through_their_own_repository() {
    let project = Sandbox::checkpointed();
    project.git(["remote", "add", "origin", project.dir().to_str().unwrap()]);
    let token = project.offer("--remote origin");
    let beside = project.commit("Offer the task").worktree("beside");

    beside.ok(accept_there("second", &token));

    project.refuses(accept_there("third", &token), 6, "no-offer");
}

fn script(project: &Sandbox, name: &str, text: &str) -> String {
    let path = project.scratch().join(name);
    fs::write(&path, format!("#!/bin/sh\n{text}\n")).unwrap();
    fs::set_permissions(&path, fs::Permissions::from_mode(0o755)).unwrap();
    path.display().to_string()
}

#[test]
fn a_remote_is_reached_with_its_own_settings_and_the_users_askpass() {
    let (project, origin) = with_origin();
    // Only these programs know where the repository is, and they want the user's answer.
    for service in ["upload", "receive"] {
        let serve = format!("git {service}-pack '{}'", origin.dir().display());
        let text = format!("[ \"$(\"$GIT_ASKPASS\")\" = open ] && exec {serve}");
        let program = script(&project, service, &text);
        project.git(["config", &format!("remote.origin.{service}pack"), &program]);
    }
    project.git("remote set-url origin ../nowhere.git");
    project.git("config remote.origin.mirror true");

    project.with_env("GIT_ASKPASS", script(&project, "askpass", "echo open")).ok(DISPATCH);

    origin.git(["show", "--no-patch", REF]);
}

#[test]
fn a_server_that_accepts_only_branches_is_named_as_the_cause() {
    let (project, origin) = with_origin();
    origin.git("config receive.hideRefs refs/wtk-handoff");
    let block = project.read(CHECKS);

    project.json(DISPATCH).exits(1).has("/error/code", "remote-failed").says("only branches");

    assert_eq!(project.read(CHECKS), block);
}
