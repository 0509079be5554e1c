//! The packages that hosts install by themselves, and finding the hosts.

use serde_json::{Value, json};

use crate::sandbox::{NEXT, Sandbox};

#[test]
fn a_plugin_has_the_hooks_of_an_installation_and_gives_way_to_them() {
    for (host, folder) in [("claude", "claude-plugin/plugin"), ("gemini", "gemini-extension")] {
        let project = Sandbox::checkpointed();
        project.ok("generate plugins ../plugins");
        let hooks = project.read(format!("../plugins/{folder}/hooks/hooks.json"));
        let event = project.session(host, "s").event("SessionStart", json!({"source": "startup"}));
        project.feed(["hook", host, "--plugin"], &event).says(NEXT);

        project.ok(["install", host]);

        project.feed(["hook", host, "--plugin"], &event).never_says(NEXT);
        let [packed, installed] =
            [hooks.replace(" --plugin", ""), project.read(format!(".{host}/settings.json"))]
                .map(|text| serde_json::from_str::<Value>(&text).unwrap()["hooks"].take());
        assert_eq!(packed, installed);
        assert!(
            hooks.contains(" --plugin")
                && project.exists(format!("../plugins/{folder}/skills/wtk-handoff/SKILL.md"))
        );
    }
}

#[test]
fn with_no_host_install_lists_those_that_it_finds_and_changes_nothing() {
    let project = Sandbox::new().with_env("PATH", "/nowhere");
    project.ok("install").says("No host was found");
    project.ok("install copilot");
    project.write(project.home().join(".codex/config.toml"), "");
    project.ok("generate plugins ../plugins");
    let manifest = project.read("../plugins/gemini-extension/gemini-extension.json");
    project.write(
        project.home().join(".gemini/extensions/wtk-handoff/gemini-extension.json"),
        manifest,
    );
    let before = project.snapshot();

    let found = |host, installed: &[&str]| json!({"host": host, "installed": installed});
    let hosts =
        json!([found("codex", &[]), found("gemini", &["plugin"]), found("copilot", &["project"])]);
    project.json("install").exits(0).has("/hosts", hosts);

    project.ok("install --user").says("wtk-handoff install codex --user");
    before.assert_unchanged();
}

#[test]
fn the_newer_hosts_are_installed_and_removed_without_a_trace() {
    for arguments in ["copilot", "copilot --user", "opencode", "opencode --user"] {
        let project = Sandbox::new();
        let listing = || project.sh("find . ~ -name .git -prune -o -print | sort").stdout;
        let before = listing();

        project.json(format!("install {arguments}")).has("/changed", true);
        project.json(format!("install {arguments}")).has("/changed", false);
        project.json("doctor").has("/ok", true).says("in place");
        project.ok(format!("uninstall {arguments}"));

        assert_eq!(listing(), before);
    }
}
