//! `install --user`.

use serde_json::{Value, json};

use super::{HOSTS, told};
use crate::sandbox::{NEXT, Sandbox};

const HOOKS: [&str; 4] =
    [".claude/settings.json", ".codex/hooks.json", ".cursor/hooks.json", ".gemini/settings.json"];

/// Every path in the folder, and a checksum of each file.
fn contents(folder: &Sandbox) -> String {
    folder.sh("find . | sort; find . -type f -exec cksum {} + | sort").stdout
}

#[test]
fn install_then_uninstall_gives_the_user_the_same_bytes() {
    for (host, hooks) in HOSTS.into_iter().zip(HOOKS) {
        for existing in [None, Some(""), Some("{ }\n"), Some("{\"hooks\": {} // mine\n}")] {
            let project = Sandbox::new();
            let home = project.inside(project.home());
            if let Some(text) = existing {
                home.write(hooks, text).write(".claude.json", text).inside(".agents");
            }
            let before = [contents(&home), contents(&project)];

            project.ok(["install", host, "--user"]).says(home.path(hooks).to_str().unwrap());
            project.json(["install", host, "--user"]).exits(0).has("/changed", false);
            project.ok("doctor").says("for every project");
            assert!(!home.exists(".wtk-handoff") && contents(&project) == before[1]);

            project.ok(["uninstall", host, "--user"]);
            assert_eq!([contents(&home), contents(&project)], before, "{host} with {existing:?}");
        }
    }
}

#[test]
fn settings_are_written_where_the_user_keeps_them() {
    for (host, variable, files) in [
        ("claude", "CLAUDE_CONFIG_DIR", ["settings.json", ".claude.json"]),
        ("codex", "CODEX_HOME", ["hooks.json", "config.toml"]),
        ("gemini", "GEMINI_CLI_HOME", [".gemini/settings.json", ".agents/skills"]),
    ] {
        let project = Sandbox::without_git();
        let moved = project.beside("moved");
        let user = project.with_env(variable, moved.dir());

        user.ok(["install", host, "--user"]);
        assert!(files.iter().all(|file| moved.exists(file)), "{}", contents(&moved));
        user.ok(["uninstall", host, "--user"]);

        assert_eq!([contents(&moved), contents(&project.inside(project.home()))], [".\n", ".\n"]);
    }
}

#[test]
fn a_link_to_the_users_dotfiles_is_followed_and_kept() {
    let project = Sandbox::without_git();
    let dotfiles = project.beside("dotfiles");
    dotfiles.write("claude.json", "{\"model\": \"large\"}\n");
    let home = project.inside(project.home());
    home.sh("mkdir .claude && ln -s ../../dotfiles/claude.json .claude/settings.json").exits(0);

    project.ok("install claude --user");

    assert!(dotfiles.read("claude.json").contains("wtk-handoff hook claude --user"));
    assert!(home.path(HOOKS[0]).is_symlink());
}

#[test]
fn settings_that_cannot_be_parsed_are_refused_and_nothing_is_written() {
    let project = Sandbox::new();
    let home = project.inside(project.home());
    let before = contents(home.write(".claude.json", "{\n oops"));

    project.refuses("install claude --user", 2, "settings-invalid").says(".claude.json:2");

    assert_eq!(contents(&home), before);
    project.ok("doctor");
}

#[test]
fn with_both_installations_a_brief_comes_once_whichever_hooks_run() {
    let project = Sandbox::checkpointed();
    for (host, hooks) in HOSTS.into_iter().zip(HOOKS) {
        project.ok(["install", host]);
        project.ok(["install", host, "--user"]);
        let name = if host == "cursor" { "sessionStart" } else { "SessionStart" };
        let [own, users] = [project.path(hooks), project.home().join(hooks)].map(|file| {
            let settings: Value = serde_json::from_str(&project.read(file)).unwrap();
            let entry = &settings["hooks"][name][0];
            entry.pointer("/hooks/0").unwrap_or(entry)["command"].as_str().unwrap().to_owned()
        });
        let briefs = |id, commands: &[&String]| {
            let event = project.session(host, id).event(name, json!({"source": "startup"}));
            let run =
                |command| told(host, name, &project.sh(&format!("echo '{event}' | {command}")));
            std::thread::scope(|scope| {
                let runs: Vec<_> = commands.iter().map(|it| scope.spawn(|| run(*it))).collect();
                runs.into_iter().map(|it| it.join().unwrap()).filter(|it| it.contains(NEXT)).count()
            })
        };
        for _ in 0..2 {
            assert_eq!(briefs("both", &[&own, &users]), 1, "{host}");
            assert_eq!(briefs("own", &[&own]), 1, "{host}");
            assert_eq!(briefs("users", &[&users]), 1, "{host}");
        }
    }
}

#[test]
fn hooks_create_no_file_in_a_project_with_nothing_of_ours() {
    let planned = Sandbox::without_git();
    planned.add_lean("login");
    for project in [Sandbox::new(), Sandbox::lean(), planned] {
        let files = || project.sh("find . -name .git -prune -o -print | sort").stdout;
        let before = files();
        for host in HOSTS {
            project.ok(["install", host, "--user"]);
            let session = project.session(host, host);
            session.start("clear");
            session.send("BeforeTool", json!({"tool_name": "invoke_agent"}));
            session.compact();
            project.feed(["hook", host, "--user"], session.event("SessionStart", json!({})));
        }
        assert_eq!(files(), before);
    }
}

#[test]
fn an_older_installation_is_upgraded_and_keeps_the_users_edits() {
    let project = Sandbox::new();
    let command = concat!(env!("CARGO_BIN_EXE_wtk-handoff"), " hook gemini || true");
    let edited = json!({"hooks": [{"command": command, "timeout": 30000}]});
    project.write(HOOKS[3], format!(r#"{{"hooks": {{"SessionStart": [{edited}]}}}}"#));
    project.run("doctor").exits(3).says("BeforeModel");

    project.ok("install gemini");

    assert!(project.read(HOOKS[3]).contains(&format!("[{edited}]")));
    project.ok("doctor");
}

#[test]
fn a_hook_that_the_user_wrapped_is_not_added_again() {
    for (wrapped, is_removed) in [
        ("command -v wtk-handoff >/dev/null \\&\\& A=1 & 2>/dev/null", true),
        ("date >> hooks.log; &", false),
    ] {
        let project = Sandbox::new();
        project.ok("install claude");
        let edit = format!("sed -i.bak 's#wtk-handoff hook claude#{wrapped}#' {}", HOOKS[0]);
        project.sh(&edit).exits(0);
        let edited = project.read(HOOKS[0]);

        project.ok("doctor");
        project.ok("install claude").says("already installed");
        assert_eq!(project.read(HOOKS[0]), edited);

        let uninstalled = project.ok("uninstall claude");
        if is_removed {
            project.sh(&format!("test -e {}", HOOKS[0])).exits(1);
        } else {
            uninstalled.says("still mentions");
            assert_eq!(project.read(HOOKS[0]), edited);
        }
    }
}

#[test]
fn uninstall_names_the_installation_that_stays() {
    let project = Sandbox::new();
    project.ok("install claude --user");
    project.ok("uninstall claude").says("`wtk-handoff uninstall claude --user`");
    project.ok("install claude");
    project.ok("uninstall claude --user").says("`wtk-handoff uninstall claude`");
    project.ok("uninstall claude").never_says("stays installed");
}
