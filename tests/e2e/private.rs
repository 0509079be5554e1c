//! Private tasks: one command in any folder, and nothing for Git to see.

use std::os::unix::fs::symlink;

use crate::sandbox::{SOURCE, Sandbox};

const FILE: &str = ".wtk-handoff/tasks/uploads.md";
const START: &str = "checkpoint uploads --objective 'Uploads retry' --next 'Cap the retries'";

impl Sandbox {
    /// Like [`Sandbox::new`], with the private task `uploads`.
    pub(crate) fn with_private_task() -> Self {
        let project = Self::new();
        project.ok(START);
        project
    }
}

#[test]
fn one_command_starts_a_task_that_git_does_not_see() {
    let project = Sandbox::new();

    project.inside("src").ok(START);

    let recovery = project.recover().verdict("ready").finds(&[]).has("/task/route", "private");
    let recovery = recovery.has("/task/handoff", FILE).has("/objective/text", "Uploads retry");
    recovery.has("/next/text", "Cap the retries");
    assert_eq!([".wtk-handoff", FILE].map(|it| project.permission_bits(it)), [0o700, 0o600]);
    project.assert_nothing_to_stage();
}

#[test]
fn with_no_task_recover_shows_that_command_and_creates_nothing() {
    for project in [Sandbox::new(), Sandbox::without_git()] {
        let before = project.snapshot();

        let brief = project.run("recover").exits(5);

        before.assert_unchanged();
        assert!(!project.exists(".wtk-handoff"));
        let command = brief.stdout.find("wtk-handoff checkpoint").unwrap();
        project.sh(&brief.stdout[command..].to_lowercase()).exits(0);
        project.recover().verdict("ready").has("/task/name", "name");
    }
}

#[test]
fn the_task_outlives_git_clean_and_goes_on_from_there() {
    let main = Sandbox::new();
    for project in [main.worktree("linked"), main] {
        project.ok(START);
        project.ok("checkpoint --limit 'No push'");
        project.ok("approve --scope 'Raise the cap' --source chat");

        project.git("clean -xdff");

        let recovery = project.recover().verdict("ready").finds(&[]).has("/revision", 3);
        recovery.has("/limits/0/text", "No push").has("/approvals/0/status", "granted");
        assert!(!project.exists(".wtk-handoff"));
        project.json("checkpoint --limit 'No deploy'").has("/revision", 4).has("/added/0", "L2");
        assert!(project.read(FILE).contains("No push"));
        project.assert_nothing_to_stage();
    }
}

#[test]
fn a_finished_task_stays_finished_after_git_clean() {
    let project = Sandbox::with_private_task();
    project.ok("checkpoint --done");

    project.git("clean -xdf");

    project.json("recover uploads").verdict("done");
}

#[test]
fn a_git_directory_with_no_room_for_the_copy_stops_nothing() {
    let project = Sandbox::new();
    project.write(".git/wtk-handoff", "a file in the folder's place");

    project.ok(START);

    project.recover().verdict("ready");
}

#[test]
fn it_works_outside_git_and_from_a_subfolder_there() {
    let project = Sandbox::without_git();
    project.ok(START);

    let recovery = project.inside("src").recover().verdict("ready").finds(&["no-git"]);

    recovery.has("/next/text", "Cap the retries");
}

#[test]
fn its_checks_are_proven_and_their_results_outlive_git_clean() {
    let project = Sandbox::with_private_task();
    project.ok("checkpoint --check 'It has jitter' --proof 'grep -q jitter src/retry.sh'");
    project.ok("checkpoint --next Merge --needs C1");
    assert_eq!(project.json("prove").exits(3).status("C1"), "failed");
    project.refuses("checkpoint --done", 4, "unfinished");

    project.append(SOURCE, "jitter=on\n").commit("Add jitter").ok("prove");

    project.assert_nothing_to_stage();
    project.git("clean -xdf");
    assert_eq!(project.recover().verdict("ready").status("C1"), "passed");
    project.append(SOURCE, "# edited\n").recover().verdict("stale").explains("check-stale", SOURCE);
}

#[test]
fn a_result_does_not_speak_for_another_proof() {
    let project = Sandbox::with_private_task();
    project.ok("checkpoint --check 'It works' --proof 'test -f src/retry.sh'");
    project.ok("prove");

    project.ok("checkpoint --check 'It works' --proof 'test -f src/other.sh'");

    assert_eq!(project.recover().status("C1"), "stale");
}

#[test]
fn outside_git_no_check_is_passed() {
    let project = Sandbox::without_git();
    project.add_code().ok(format!("{START} --check 'It is there' --proof 'test -f {SOURCE}'"));

    assert_eq!(project.json("prove").each("checks", "id"), ["C1"]);

    assert_ne!(project.recover().status("C1"), "passed");
}

#[test]
fn sixteen_starts_at_once_are_one_task_with_sixteen_items() {
    let project = Sandbox::new();

    let running: Vec<_> =
        (0..16).map(|n| project.spawn(format!("{START} --limit 'Not {n}'"))).collect();

    for start in running {
        start.wait().exits(0);
    }
    project.git("clean -xdf");
    assert_eq!(project.recover().each("limits", "id").len(), 16);
}

#[test]
fn it_is_handed_over_within_the_checkout_with_its_cleanup_named() {
    let project = Sandbox::with_private_task();
    project.ok("checkpoint --enabled-mcp github");

    let offer = project.ok("--as ann transfer offer --to builder --reason 'Out of context'");

    offer.says("github").says("private");
    let recovery = project.recover().verdict("blocked");
    project.ok(["--as", "bob", "transfer", "accept", "--token", recovery.text("/ownership/token")]);
    project.assert_nothing_to_stage();
    project.git("clean -xdf");
    project.json("--as bob recover").verdict("ready").has("/ownership/owner", "bob");
}

#[test]
fn no_clone_or_other_worktree_has_it() {
    let project = Sandbox::with_private_task();
    project.commit("Everything");

    for other in [project.clone_to("clone", ""), project.worktree("linked")] {
        other.recover().verdict("empty");
    }
}

#[test]
fn it_is_reconciled_like_any_task() {
    let project = Sandbox::new();
    project.append(SOURCE, "jitter=on\n").ok(START);

    project.git("restore .");

    project.recover().verdict("stale").explains("work-lost", SOURCE);
}

#[test]
fn it_leaves_a_projects_own_files_alone_and_is_found_from_each_of_them() {
    let project = Sandbox::lean();
    let inner = project.inside("packages/web");
    inner.add_lean("web").commit("Add a second project");

    inner.ok(START);
    project.ok("checkpoint uploads --limit 'No push'");

    for place in [&project, &inner] {
        place.json("recover uploads").verdict("ready").has("/limits/0/text", "No push");
    }
    project.assert_nothing_to_stage();
}

#[test]
fn a_name_that_could_be_a_path_or_another_route_is_refused() {
    let project = Sandbox::new();
    let long = "x".repeat(300);
    for name in ["a/b", "../up", "..", "a..b", "/tmp", r"a\b", ".dot", "a b", "", "lean:a", &long] {
        let start = ["checkpoint", name, "--objective", "Work", "--next", "Go"];

        project.refuses(start, 2, "bad-name").says("no slash");
    }
    for (name, help) in [("project", "kept"), ("agentit", "continuity init")] {
        let start = format!("checkpoint {name} --objective Work --next Go");

        project.refuses(start, 2, "bad-name").says(help);
    }
    assert!(!project.exists(".wtk-handoff"));
}

#[test]
fn a_mistyped_name_or_half_a_start_creates_no_task() {
    let project = Sandbox::with_private_task();

    project.refuses("checkpoint upload --next Go", 2, "unknown-task").says("uploads");
    project.refuses("checkpoint other --objective Work", 2, "missing-next");
    project.refuses("checkpoint --check 'It works'", 2, "unpaired");
}

#[test]
fn nothing_is_written_through_a_link_that_leaves_the_project() {
    for link in [".wtk-handoff", ".wtk-handoff/tasks"] {
        let project = Sandbox::new();
        let outside = project.beside("outside");
        project.inside(project.path(link).parent().unwrap());
        symlink(outside.dir(), project.path(link)).unwrap();

        project.json(START).exits(2).has("/error/code", "outside-project");

        assert_eq!(outside.dir().read_dir().unwrap().count(), 0);
    }
}

#[test]
fn a_damaged_task_hides_no_other_and_is_mended_by_restore() {
    let project = Sandbox::with_private_task();
    project.ok("checkpoint other --objective Work --next Go");
    project.replace(FILE, "<!-- wtk-handoff:end -->", "");

    project.json("recover other").verdict("ready");
    let recovery = project.json("recover uploads").verdict("blocked");

    project.repair(&recovery, "block-damaged");
    project.json("recover uploads").verdict("ready");
}
