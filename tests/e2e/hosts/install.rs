//! `install`, `uninstall`, the page that they put in place, and `completions`.

use serde_json::{Value, json};

use super::{HOSTS, assert_holds, told};
use crate::sandbox::{NEXT, Sandbox, credential};

const SETTINGS: [&str; 4] =
    [".claude/settings.json", ".codex/hooks.json", ".cursor/hooks.json", ".gemini/settings.json"];

const CROWDED: &str = "\u{feff}{ // the team's\r\n\t\"hooks\" :{\"SessionStart\":[ {\"hooks\":\
[{\"type\":\"command\",\"command\":\"./warm-up\"}]} ] /* keep */ ,\"stop\":[]},\r\n\r\n  \"z\": 1.50}";

#[test]
fn install_then_uninstall_gives_back_the_same_bytes() {
    for (host, settings) in HOSTS.into_iter().zip(SETTINGS) {
        for existing in [None, Some(""), Some("{ }\n"), Some(CROWDED)] {
            let project = Sandbox::new();
            if let Some(text) = existing {
                project.write(settings, text).write(".codex/config.toml", "# ours\nmodel='x'");
            }
            let (before, listing) = (project.snapshot(), project.sh("find . | sort").stdout);

            let installed = project.json(["install", host]).exits(0).has("/changed", true);
            for path in installed.each("files", "path") {
                assert!(!project.read(path).contains(project.scratch().to_str().unwrap()));
            }
            let once = project.snapshot();
            project.json(["install", host]).exits(0).has("/changed", false);
            once.assert_unchanged();

            project.ok(["uninstall", host]).says(settings);
            before.assert_unchanged();
            assert_eq!(project.sh("find . | sort").stdout, listing, "{host} with {existing:?}");
        }
    }
}

#[test]
fn the_installed_command_brings_the_brief() {
    let project = Sandbox::checkpointed();
    for (host, settings) in HOSTS.into_iter().zip(SETTINGS) {
        project.inside("src").ok(["install", host]).says(settings).says("trust");
        let hooks = serde_json::from_str::<Value>(&project.read(settings)).unwrap()["hooks"].take();
        let (name, hook) = match host {
            "cursor" => ("sessionStart", &hooks["sessionStart"][0]),
            _ => ("SessionStart", &hooks["SessionStart"][0]["hooks"][0]),
        };
        let event = project.session(host, "s").event(name, json!({}));
        let reply = project.sh(&format!("echo '{event}' | {}", hook["command"].as_str().unwrap()));
        assert_holds(&told(host, name, &reply), &[NEXT]);
    }
}

#[test]
fn a_dry_run_shows_the_diff_without_credentials_and_writes_nothing() {
    let project = Sandbox::new();
    let token = credential();
    project.write(SETTINGS[0], json!({ "env": { "TOKEN": token } }).to_string());
    let before = project.snapshot();
    let shown = project.ok("install claude --dry-run").never_says(&token);
    shown.says("+++ b/.mcp.json").says("wtk-handoff hook claude").says("3 files would change");
    before.assert_unchanged();
}

#[test]
fn settings_that_cannot_be_parsed_are_refused_with_their_place() {
    let project = Sandbox::new();
    project.write(".mcp.json", "{\n  \"mcpServers\": {\n    oops\n");
    project.write(".codex/config.toml", "model = 'x'\n[mcp_servers\n");
    for command in ["install", "uninstall"] {
        project.refuses([command, "claude"], 2, "settings-invalid").says(".mcp.json:");
        project.refuses([command, "codex"], 2, "settings-invalid").says(".codex/config.toml:2");
    }
    project.refuses("install vim", 2, "usage").says("gemini");
}

#[test]
fn the_commands_of_the_agents_instructions_run() {
    let project = Sandbox::new();
    project.ok("install claude");
    let page = project.read(".claude/skills/wtk-handoff/SKILL.md");
    for block in page.split("```sh\n").skip(1) {
        project.sh(&format!("set -e\n{}", block.split_once("```").unwrap().0)).exits(0);
    }
    project.json("recover retry-policy").verdict("done");
}

#[test]
fn each_shell_gets_completions_of_the_commands_and_their_flags() {
    let project = Sandbox::without_git();
    for shell in ["bash", "zsh", "fish", "powershell"] {
        project.ok(["completions", shell]).says("checkpoint").says("independent-of");
    }
    project.refuses("completions csh", 2, "usage");
    if project.sh("command -v bash").exit != 0 {
        return wtk_skip::because("there is no bash");
    }
    let script = r#"bash -c 'eval "$(wtk-handoff completions bash)"
        COMP_WORDS=(wtk-handoff install cl) COMP_CWORD=2
        $(complete -p wtk-handoff | sed "s/.*-F //") cl install; echo "${COMPREPLY[@]}"'"#;
    assert_eq!(project.sh(script).exits(0).stdout, "claude\n");
}

#[test]
fn a_server_that_the_user_registered_by_hand_outlives_an_install_and_uninstall() {
    let json =
        r#"{"mcpServers":{"wtk-handoff":{"command":"/opt/wtk-handoff","args":["mcp","serve"]}}}"#;
    let toml = "[mcp_servers.wtk-handoff]\ncommand = 'wtk-handoff'\n";
    let files = [".mcp.json", ".codex/config.toml", ".cursor/mcp.json", ".gemini/settings.json"];
    for (host, file) in HOSTS.into_iter().zip(files) {
        let project = Sandbox::new();
        let before = project.write(file, if host == "codex" { toml } else { json }).snapshot();

        project.ok(["install", host]);
        project.ok(["install", host]);
        project.ok(["uninstall", host]).says("text of your own");

        before.assert_unchanged();
    }
}
