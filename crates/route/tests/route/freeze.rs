use std::fs::{self, Permissions};
use std::os::unix::fs::{PermissionsExt, symlink};

use miette::Diagnostic;
use serde_json::json;
use wtk_route::Outcome;

use crate::project::{CHECKS, HEAD, Project, SNAPSHOT, code, request};

#[test]
fn an_override_beats_the_profile_which_beats_the_native_provider() {
    let project = Project::new("profiles.split = { verifier = 'codex', explorer = 'codex' }");
    let frozen = project.freeze("--profile split --override verifier=cursor").unwrap();
    let roles = &frozen.snapshot["roles"];
    assert_eq!(
        roles["verifier"],
        json!({"agent_file": ".cursor/agents/verifier.md", "effort": "high", "model": "cursor-verifier", "provider": "cursor"})
    );
    assert_eq!(roles["explorer"]["provider"], "codex");
    assert_eq!(roles["deep_reviewer"]["agent_file"], ".claude/agents/deep-reviewer.md");
    assert_eq!((frozen.outcome, frozen.stall_attempts), (Outcome::Created, 3));
}

#[test]
fn the_file_is_sorted_ascii_with_one_element_a_line() {
    let project = Project::new(
        "deep_review.cadence = 'grouped.02'\nparallelization.max_workers = 9\n[profiles.\"é/😀\\u007f\"]",
    );
    project.freeze("--profile é/😀\u{7f}").unwrap();
    let text = project.read(SNAPSHOT);
    let start = format!(
        r#"{{
  "deep_review": {{
    "cadence": "grouped.02",
    "groups": [
      [
        1
      ]
    ]
  }},
  "feature": "export",
  "git_head": "{HEAD}",
  "overrides": {{}},
  "parallelization": {{
    "automatic_baseline": 2,
    "automatic_ceiling": 4,
    "max_workers": 9,
    "mode": "disabled",
    "resource_provider": null
  }},
  "profile": "\u00e9/\ud83d\ude00\u007f",
  "roles": {{
    "deep_reviewer": {{
"#
    );
    assert!(text.starts_with(&start), "{text}");
    assert!(
        text.ends_with("  \"verification_profile\": \"standard\",\n  \"version\": 3\n}\n"),
        "{text}"
    );
    assert_eq!(project.freeze("").unwrap().outcome, Outcome::Resumed);
}

#[test]
fn a_fault_in_the_settings_is_underlined_with_what_is_allowed() {
    let added = |line: &str| ("\n", format!("\n{line}\n"));
    let swapped = |old, new: &str| (old, new.to_owned());
    for ((old, new), underlined, help) in [
        (swapped("3", "3.0"), "3.0", "integer 3"),
        (swapped("version", "\u{feff}version"), "\u{feff}", "without the mark"),
        (added("colour = 1"), "colour", "`deep_review`"),
        (added("[deep_review]\ndepth = 2"), "depth", "`cadence`"),
        (added("[[qa]]"), "qa", "a table"),
        (added("deep_review.cadence = 'grouped.0'"), "'grouped.0'", "`grouped.N`"),
        (added("parallelization.mode = 'Assisted'"), "'Assisted'", "`assisted`, `disabled`"),
        (added("parallelization.max_workers = 0"), "0", "at least 1"),
        (added("parallelization.resource_provider = 7"), "7", "relative path"),
        (added("remediation.stall_attempts = true"), "true", "at least 0"),
        (added("qa.browser_adapter = 'lynx'"), "'lynx'", "`playwright-mcp`"),
        (added("profiles.unused.planner = 'codex'"), "planner", "`implementer`"),
        (added("profiles.unused.verifier = 'gemini'"), "'gemini'", "`cursor`"),
        (added("qa = { browser_adapter = 'jev', }"), "{ browser_adapter = 'jev', }", "one line"),
        (added("qa = {\n}"), "{\n}", "one line"),
        (swapped("\"high\"", "\"ultra\""), "\"ultra\"", "`xhigh`, `max`"),
        (swapped("\"codex-designer\"", "'a b'"), "'a b'", "no whitespace"),
        (
            swapped(", effort = \"high\"", ""),
            "{ model = \"claude-planner\" }",
            "models.claude.planner.effort",
        ),
        (swapped("designer =", "#"), "claude", "models.claude.designer"),
    ] {
        let project = Project::new("");
        project.edit(".wtk.toml", old, &new);
        let error = project.freeze("").unwrap_err();
        let label = error.labels().unwrap().next().unwrap();
        assert_eq!(
            &project.read(".wtk.toml")[label.offset()..][..label.len()],
            underlined,
            "{error}"
        );
        assert!(error.help().unwrap().to_string().contains(help), "{error:?}");
    }
}

#[test]
fn the_first_fault_in_wtks_order_is_reported() {
    let project = Project::new("parallelization.resource_provider = 'lease'");
    let config = project.read(".wtk.toml");
    project.remove(".wtk.toml");
    project.remove(".cursor/agents/planner.md");
    project.write(CHECKS, "Profile: ui\n");
    let mut request = request(
        "--native-provider x --feature x- --slices 0 --verification-profile UI --profile x --override x",
    );
    let first = |request: &_| code(wtk_route::freeze(project.root(), request, None));

    assert_eq!(first(&request), "unknown-provider");
    request.native_provider = "codex".into();
    assert_eq!(first(&request), "route-config-missing");
    project.write(".wtk.toml", config);
    assert_eq!(first(&request), "invalid-feature");
    request.feature = "export".into();
    assert_eq!(first(&request), "slices-mismatch");
    request.slices = Some(1);
    assert_eq!(first(&request), "unknown-verification-profile");
    request.verification_profile = Some("light".into());
    assert_eq!(first(&request), "verification-profile-mismatch");
    request.verification_profile = None;
    assert_eq!(first(&request), "route-config-invalid");
    project.edit(".wtk.toml", "parallelization", "#");
    assert_eq!(first(&request), "unknown-profile");
    request.profile = None;
    assert_eq!(first(&request), "invalid-override");
    request.overrides.clear();
    assert_eq!(first(&request), "agent-file-stale");
    project.write(".cursor/agents/planner.md", "---\nmodel: cursor-planner[effort=high]\n---\n");
    assert_eq!(first(&request), "no-commit");
}

#[test]
fn an_override_names_one_delegated_role_once() {
    let project = Project::new("");
    for flag in [
        "planner=codex",
        "deep-reviewer=codex",
        "verifier=",
        "verifier=codex --override verifier=codex",
    ] {
        assert_eq!(
            code(project.freeze(&format!("--override {flag}"))),
            "invalid-override",
            "{flag}"
        );
    }
}

#[test]
fn the_resource_provider_is_an_executable_inside_the_project() {
    for (path, problem) in [
        ("./tools//lease", None),
        ("", Some("names no file")),
        ("/tools/lease", Some("absolute")),
        ("tools/../tools/lease", Some("`..`")),
        ("link/lease", Some("symbolic link")),
        ("tools", Some("not an executable file")),
        (".wtk.toml", Some("not an executable file")),
        ("tools/gone", Some("cannot be found")),
    ] {
        let project = Project::new(&format!("parallelization.resource_provider = '{path}'"));
        project.write("tools/lease", "");
        fs::set_permissions(project.root().join("tools/lease"), Permissions::from_mode(0o755))
            .unwrap();
        symlink("tools", project.root().join("link")).unwrap();
        let result = project.freeze("");
        if let Some(problem) = problem {
            assert!(result.unwrap_err().to_string().contains(problem), "{path}");
        } else {
            assert_eq!(
                result.unwrap().snapshot["parallelization"]["resource_provider"],
                "tools/lease"
            );
            project.remove("tools/lease");
            assert_eq!(code(project.freeze("")), "route-not-resumable");
        }
    }
}

#[test]
fn a_resume_ignores_flags_and_settings_but_reads_the_stall_bound() {
    let project = Project::new("");
    let first = project.freeze("").unwrap();
    project.edit(
        ".wtk.toml",
        "\n",
        "\nremediation.stall_attempts = 0\nparallelization.resource_provider = 7\n",
    );
    project.edit(".wtk.toml", "claude-verifier", "newer");
    project.remove(".codex/agents/verifier.toml");
    let flags = request(
        "--native-provider codex --profile x --override x --slices -1 --verification-profile x",
    );
    let resumed = wtk_route::freeze(project.root(), &flags, None).unwrap();
    assert_eq!(
        (resumed.outcome, resumed.bytes, resumed.stall_attempts),
        (Outcome::Resumed, None, 0)
    );
    assert_eq!(resumed.snapshot, first.snapshot);
}

#[test]
fn a_resume_refuses_a_route_that_no_longer_holds() {
    for (path, old, new) in [
        (SNAPSHOT, "{", "["),
        (SNAPSHOT, "{", "{\"extra\": 1,"),
        (SNAPSHOT, "\"profile\": null,", ""),
        (SNAPSHOT, "\"version\": 3", "\"version\": 3.0"),
        (SNAPSHOT, "\"version\": 3", "\"version\": 2"),
        (SNAPSHOT, "\"export\"", "\"import\""),
        (SNAPSHOT, "[]", "[[1]]"),
        (SNAPSHOT, "\"skip\"", "\"slice\""),
        (SNAPSHOT, "\"auto\"", "0"),
        (SNAPSHOT, "ceiling\": 4", "ceiling\": 5"),
        (SNAPSHOT, "{}", "{\"planner\": \"codex\"}"),
        (SNAPSHOT, "agents/designer", "agents/explorer"),
        (CHECKS, "light", "ui"),
        (".claude/agents/verifier.md", "high", "low"),
    ] {
        let project = Project::new("");
        project.write(CHECKS, "Profile: light\n");
        project.freeze("").unwrap();
        project.edit(path, old, new);
        assert_eq!(code(project.freeze("")), "route-not-resumable", "{old} -> {new}");
    }
}

#[test]
fn a_refresh_lists_what_it_changes_and_forgets_the_old_flags() {
    let project = Project::new("[profiles.plain]");
    project.freeze("--profile plain --override verifier=codex").unwrap();
    let changes = [
        "overrides.verifier: codex -> none",
        "profile: plain -> none",
        "roles.verifier.model: codex-verifier -> claude-verifier",
        "roles.verifier.provider: codex -> claude",
    ];
    assert_eq!(
        project.freeze("--refresh").unwrap().outcome,
        Outcome::Refreshed { changes: changes.map(String::from).into() }
    );

    let again = project.freeze("--refresh").unwrap();
    assert_eq!((again.outcome, again.bytes), (Outcome::Refreshed { changes: Vec::new() }, None));

    project.write(SNAPSHOT, "<<<<<<< ours");
    assert!(
        matches!(project.freeze("--refresh").unwrap().outcome, Outcome::Refreshed { changes } if changes.len() == 1)
    );
    assert_eq!(project.inspect().snapshot, Ok(again.snapshot));
}

#[test]
fn oversized_misencoded_and_deeply_nested_settings_are_refused() {
    let deep = |open: &str| format!("a = {}", open.repeat(50_000)).into_bytes();
    let dotted = "a.".repeat(50_000);
    for (bytes, expected) in [
        (deep("["), "route-config-invalid"),
        (deep("{a="), "route-config-invalid"),
        (format!("{dotted}a = 1").into_bytes(), "route-config-invalid"),
        (format!("[{dotted}a]").into_bytes(), "route-config-invalid"),
        (b"\xff\xfev\0".to_vec(), "unreadable-file"),
        (vec![b'#'; (16 << 20) + 1], "unreadable-file"),
    ] {
        let project = Project::empty();
        project.write(".wtk.toml", bytes);
        assert_eq!(code(project.freeze("")), expected);
    }
}
