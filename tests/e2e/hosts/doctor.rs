//! `doctor`.

use super::HOSTS;
use crate::sandbox::{CHECKS, Sandbox};

#[test]
fn a_sound_setup_passes_and_is_left_as_it_is() {
    let project = Sandbox::checkpointed();
    for host in HOSTS {
        project.ok(["install", host]);
    }
    let before = project.snapshot();
    let checkup = project.json("doctor").exits(0).has("/ok", true);
    let parts = ["git", "artifacts", "state", "claude", "codex", "cursor", "gemini", "path"];
    assert_eq!(checkup.each("checks", "name"), parts);
    assert_eq!(checkup.each("checks", "status"), ["ok"; 8]);
    before.assert_unchanged();
    Sandbox::without_git().ok("doctor").says("git init").says("wtk-handoff install");
}

#[test]
fn each_fix_mends_its_problem() {
    let project = Sandbox::checkpointed();
    project.ok("install claude");
    for (part, harm) in [
        ("artifacts", format!("sed -i.bak /wtk-handoff:end/d {CHECKS}").as_str()),
        ("state", "chmod 755 .wtk-handoff"),
        ("state", "rm .wtk-handoff/.gitignore"),
        ("state", "git add --force .wtk-handoff/lock"),
        ("claude", "rm .mcp.json"),
    ] {
        project.sh(harm).exits(0);
        let checkup = project.json("doctor").exits(3);
        let problem = checkup.member("checks", "status", "problem");
        assert_eq!(problem["name"], part, "{checkup}");
        project.sh(problem["fix"].as_str().unwrap()).exits(0);
        project.ok("doctor");
    }
}

#[test]
fn one_problem_hides_no_other() {
    let project = Sandbox::checkpointed();
    project.write(".claude/settings.json", r#"{"disableAllHooks": true}"#).ok("install claude");
    project.write(".cursor/hooks.json", "{\n[");
    let checkup = project.with_env("PATH", project.home()).json("doctor").exits(3);
    for part in ["git", "claude", "cursor", "path"] {
        assert_eq!(checkup.member("checks", "name", part)["status"], "problem", "{checkup}");
    }
    checkup.says("disableAllHooks").says(".cursor/hooks.json:2");
}

#[test]
fn a_git_that_is_too_old_is_a_problem() {
    let project = Sandbox::new();
    let old = project.with_git_as("echo 'git version 2.9.5 (Vendor-1)'");
    old.run("doctor").exits(3).says("install Git 2.29 or later");
}

#[test]
fn in_a_subfolder_it_points_to_the_users_own_settings() {
    let below = Sandbox::new().inside("web");
    for host in ["claude", "gemini"] {
        below.ok(["install", host]);
        let checkup = below.json("doctor").exits(0);
        below.sh(checkup.member("checks", "name", host)["fix"].as_str().unwrap()).exits(0);
    }
    assert!(below.json("doctor").each("checks", "status").iter().all(|&status| status == "ok"));

    below.ok("install codex");
    below.ok("doctor").says("only by MCP").says("--add-dir");
}

#[test]
fn an_edit_that_keeps_a_hook_from_running_is_named() {
    for (edit, exit, named) in [
        ("s#wtk-handoff hook#/gone/&#", 3, "/gone/wtk-handoff, which does not exist"),
        ("s#Bash|Edit#Edit#", 0, "no guard stops a command"),
    ] {
        let project = Sandbox::new();
        project.ok("install claude");
        project.sh(&format!("sed -i.bak '{edit}' .claude/settings.json")).exits(0);
        project.run("doctor").exits(exit).says(named);
    }
}

#[test]
fn a_program_that_only_npx_finds_is_a_problem() {
    let project = Sandbox::new();
    let doctor = "mkdir -p node_modules/.bin; cd node_modules/.bin; \
        ln -sf $(command -v wtk-handoff) $(command -v git) .; PATH=$PWD wtk-handoff doctor";
    project.sh(doctor).exits(0);
    project.with_env("npm_config_user_agent", "npm").sh(doctor).exits(3).says("--global");
}
