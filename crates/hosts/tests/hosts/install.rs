use std::fs::{self, Permissions};
use std::os::unix::fs::{PermissionsExt, symlink};

use miette::Diagnostic;
use serde_json::{Value, json};
use wtk_hosts::Host::{Claude, Codex, Cursor, Gemini};
use wtk_hosts::{Error, Host, INSTRUCTIONS, Installation, Plan};
use wtk_model::HasCode as _;

use crate::project::{Project, SKILL, Tree};

#[test]
fn a_fresh_install_writes_plain_json_in_each_hosts_shape() {
    let project = Project::with(&[]);
    let plan = Plan::install(&project.site(Claude)).unwrap();
    assert_eq!((plan.changes().len(), project.tree()), (3, Tree::new()));
    for host in Host::ALL {
        project.install(host);
    }

    let json = |path| serde_json::from_str::<Value>(&project.read(path)).unwrap();
    let group = json!([{"hooks": [{"type": "command", "command": "wtk-handoff hook codex", "timeout": 10}]}]);
    assert_eq!(
        json(".codex/hooks.json"),
        json!({"hooks": {"SessionStart": group, "PreCompact": group, "PreToolUse": [{"matcher": "Bash|apply_patch", "hooks": group[0]["hooks"]}], "PostToolUse": group}})
    );
    let guard = json!([{"command": "wtk-handoff hook cursor", "matcher": "Shell|Write|Edit|StrReplace|Delete", "timeout": 10}]);
    let flat = json!([{"command": "wtk-handoff hook cursor", "timeout": 10}]);
    assert_eq!(
        json(".cursor/hooks.json"),
        json!({"version": 1, "hooks": {"sessionStart": flat, "preCompact": flat, "preToolUse": guard, "postToolUse": flat}})
    );
    assert_eq!(
        json(".gemini/settings.json")["hooks"]["AfterTool"][0]["hooks"][0]["command"],
        "wtk-handoff hook gemini || true"
    );
    assert_eq!(json(".mcp.json")["mcpServers"]["wtk-handoff"]["args"], json!(["mcp", "serve"]));
    assert_eq!(json(".claude/settings.json")["statusLine"], Value::Null);
    assert!(
        project.read(SKILL).starts_with("---\nname: wtk-handoff\n")
            && project.read(SKILL).contains(INSTRUCTIONS)
    );

    let machine_path = project.root().to_str().unwrap();
    assert!(project.tree().into_values().flatten().all(|text| !text.contains(machine_path)));
    assert!(!project.root().join(".wtk-handoff").exists());
}

#[test]
fn an_entry_follows_the_files_own_style_and_leaves_comments_in_place() {
    let project = Project::with(&[(
        ".mcp.json",
        "\u{feff}{\r\n\t\"mcpServers\": {\r\n\t\t\"docs\": {} // ours\r\n\t}\r\n}",
    )]);
    project.install(Claude);
    let expected = "\u{feff}{\n\t\"mcpServers\": {\n\t\t\"docs\": {}, // ours\n\t\t\"wtk-handoff\": {\n\t\t\t\"type\": \"stdio\",\n\
                    \t\t\t\"command\": \"wtk-handoff\",\n\t\t\t\"args\": [\"mcp\", \"serve\"]\n\t\t}\n\t}\n}";
    assert_eq!(project.read(".mcp.json"), expected.replace('\n', "\r\n"));
}

#[test]
fn what_the_user_added_since_the_install_stays() {
    let project = Project::with(&[(".cursor/hooks.json", "{}")]);
    for host in [Codex, Cursor] {
        project.install(host);
    }
    project.edit(
        ".codex/hooks.json",
        "10\n          }",
        "10\n          }, {\"command\": \"mine\"}",
    );
    project.edit(".codex/hooks.json", "\"hooks\": [", "\"hooks\": [ // first");
    project.edit(".codex/config.toml", "\n\n", "\nenv.A = 'b'\n\n# mine\n[other]\nkey = 1\n\n");
    project.edit(
        ".cursor/hooks.json",
        "\"hooks\": {",
        "\"hooks\": {\"stop\": [{\"command\": \"mine\"}],",
    );
    project.edit(SKILL, "Trivial", "Small");
    project.uninstall(Codex);
    let plan = project.uninstall(Cursor);

    let hooks = "{\n  \"hooks\": {\n    \"SessionStart\": [\n      {\n        \"hooks\": [ // first\n           \
                 {\"command\": \"mine\"}\n        ]\n      }\n    ]\n  }\n}\n";
    assert_eq!(project.read(".codex/hooks.json"), hooks);
    assert_eq!(project.read(".codex/config.toml"), "\n# mine\n[other]\nkey = 1\n");
    assert_eq!(
        project.read(".cursor/hooks.json"),
        "{\n  \"version\": 1,\n  \"hooks\": {\"stop\": [{\"command\": \"mine\"}]\n  }\n}"
    );
    assert!(project.read(SKILL).contains("Small") && plan.steps()[0].starts_with(SKILL));
}

#[test]
fn another_clone_uninstalls_with_other_line_endings_and_no_private_state() {
    let files = [
        (".gemini/settings.json", "{\n  \"theme\": \"dark\" // mine\n}\n"),
        (".codex/config.toml", "model = 'm'\n"),
    ];
    let clone_of = |project: &Project| {
        let clone = Project::with(&[]);
        for (path, text) in project.tree() {
            if let Some(text) = text {
                clone.write(path.to_str().unwrap(), text.replace('\n', "\r\n"));
            }
        }
        clone
    };
    let project = Project::with(&files);
    let before = clone_of(&project).tree();
    for host in Host::ALL {
        project.install(host);
    }
    let clone = clone_of(&project);
    for host in Host::ALL {
        assert_eq!(clone.install(host).changes(), []);
        clone.uninstall(host);
    }
    assert_eq!(clone.tree(), before);
}

#[test]
fn a_server_that_the_user_wrapped_is_neither_replaced_nor_removed() {
    let project = Project::with(&[
        (".mcp.json", r#"{"mcpServers": {"wtk-handoff": {"command": "docker"}}}"#),
        (".codex/config.toml", "[mcp_servers.wtk-handoff]\ncommand = 'docker'\n"),
    ]);
    let before = project.tree();
    for host in [Claude, Codex] {
        assert_eq!(project.install(host).changes().len(), 2);
        project.uninstall(host);
    }
    assert_eq!(project.tree(), before);
}

#[test]
fn a_skill_that_hosts_share_through_a_link_stays_until_the_last_one_goes() {
    let project = Project::with(&[(".claude/keep", "")]);
    fs::create_dir_all(project.root().join(".agents/skills")).unwrap();
    symlink("../.agents/skills", project.root().join(".claude/skills")).unwrap();
    let before = project.tree();
    project.install(Claude);
    project.install(Gemini);
    project.uninstall(Claude);
    assert_eq!(project.state(Gemini), Installation::Complete);
    project.uninstall(Gemini);
    assert_eq!(project.tree(), before);
}

#[test]
fn settings_that_cannot_be_understood_are_underlined() {
    for (host, path, text, underlined) in [
        (Claude, ".mcp.json", "{\"a\": 1,, }", ","),
        (Claude, ".mcp.json", "[1]", "[1]"),
        (Cursor, ".cursor/hooks.json", "{\"hooks\": null}", "null"),
        (Gemini, ".gemini/settings.json", "{\"hooks\": {\"AfterTool\": {}}}", "{}"),
        (Gemini, ".gemini/settings.json", &"[".repeat(100_000), "[["),
        (Codex, ".codex/config.toml", "a = 1\na = 2\n", "a"),
        (Codex, ".codex/config.toml", "mcp_servers = 7", "7"),
    ] {
        let project = Project::with(&[(path, text)]);
        let error = Plan::install(&project.site(host)).unwrap_err();
        let label = error.labels().unwrap().next().unwrap();
        assert_eq!(&text[label.offset()..][..label.len()], underlined, "{error}");
        assert!(error.to_string().starts_with(path), "{error}");
    }
    let project = Project::with(&[]);
    project.write(".mcp.json", b"\xff\xfe{\0}\0");
    assert_eq!(
        Plan::install(&project.site(Claude)).unwrap_err().to_string(),
        ".mcp.json is UTF-16"
    );
}

#[test]
fn a_link_that_leaves_the_project_is_refused() {
    let (project, outside) = (Project::with(&[]), Project::with(&[]));
    let plan = Plan::install(&project.site(Claude)).unwrap();
    symlink(outside.root(), project.root().join(".claude")).unwrap();
    for error in [plan.apply().unwrap_err(), Plan::install(&project.site(Claude)).unwrap_err()] {
        assert_eq!(error.error_code().to_string(), "outside-project");
    }
    assert_eq!(outside.tree(), Tree::new());
}

#[test]
fn a_plan_is_applied_whole_or_not_at_all() {
    let project = Project::with(&[(".mcp.json", "{}")]);
    let plan = Plan::install(&project.site(Claude)).unwrap();
    project.write(".mcp.json", "{ }");
    let before = project.tree();
    assert!(matches!(plan.apply(), Err(Error::Overtaken(path)) if path == ".mcp.json"));

    fs::set_permissions(project.root().join(".mcp.json"), Permissions::from_mode(0o444)).unwrap();
    let error = Plan::install(&project.site(Claude)).unwrap().apply().unwrap_err();
    assert_eq!(error.error_code().to_string(), "read-only");
    assert_eq!(project.tree(), before);
}

#[test]
fn a_partial_installation_names_what_is_missing_and_is_completed() {
    let project = Project::with(&[]);
    project.install(Codex);
    assert_eq!(project.state(Gemini), Installation::Absent);
    project.edit(".codex/hooks.json", "PreCompact", "Stop");
    fs::remove_file(project.root().join(SKILL)).unwrap();
    let missing = vec![
        "the PreCompact hook in .codex/hooks.json".to_owned(),
        format!("the current instructions in {SKILL}"),
    ];
    assert_eq!(project.state(Codex), Installation::Partial { missing });
    project.install(Codex);
    assert_eq!(project.state(Codex), Installation::Complete);
    project.uninstall(Codex);
    assert_eq!(project.tree(), Tree::new());
}

#[test]
fn a_setting_that_turns_hooks_off_is_reported_and_kept() {
    for (host, path, text) in [
        (Claude, ".claude/settings.json", r#"{"disableAllHooks": true}"#),
        (Claude, ".claude/settings.local.json", r#"{"disableAllHooks": true}"#),
        (Codex, ".codex/config.toml", "[features]\nhooks = false\n"),
        (Gemini, ".gemini/settings.json", r#"{"hooksConfig": {"enabled": false}}"#),
        (Gemini, ".gemini/settings.json", r#"{"hooksConfig": {"disabled": ["wtk-handoff"]}}"#),
    ] {
        let project = Project::with(&[(path, text)]);
        assert!(project.install(host).steps().last().unwrap().contains(path));
        assert!(
            matches!(project.state(host), Installation::HooksDisabled { switch } if switch.ends_with(path))
        );
    }
}
