use serde_json::json;
use wtk_route::{Generation, inspect};

use crate::project::{CHECKS, Project, SNAPSHOT};

#[test]
fn a_feature_with_no_snapshot_has_no_route() {
    let project = Project::new("");
    assert_eq!(inspect(project.root(), "export"), None);
    project.freeze("").unwrap();
    assert_eq!(inspect(project.root(), "../features/export"), None);
}

#[test]
fn a_frozen_route_is_reported_as_stored() {
    let project = Project::new("");
    let frozen = project.freeze("--override deep_reviewer=codex").unwrap();
    let route = project.inspect();
    assert_eq!(Some(&route.bytes), frozen.bytes.as_ref());
    assert_eq!(route.generation(), Some(Generation::A));
    assert_eq!(
        route.summary()[..2],
        [
            "frozen at 0123456, verification standard, deep review skip, parallel work disabled",
            "deep_reviewer: codex, model codex-deep_reviewer, effort high"
        ]
    );
    assert_eq!(route.provider("deep-reviewer"), Some("codex"));
    assert_eq!(route.provider("implementation"), Some("claude"));
    assert!(!route.permits("verifier", "codex") && route.permits("planner", "codex"));
}

#[test]
fn only_changes_to_what_was_frozen_are_differences() {
    for (old, new, expected) in [
        ("\n", "\nremediation.stall_attempts = 9\nqa.browser_adapter = 'orca'\n", &[][..]),
        ("codex-planner", "newer", &[]),
        ("claude-implementer", "newer", &[]),
        ("designer = 'claude'", "designer = 'codex'", &[]),
        (
            "cursor-implementer",
            "newer",
            &["roles.implementer.model: frozen as cursor-implementer, now newer"],
        ),
        ("'slice'", "'feature'", &["deep_review.cadence: frozen as slice, now feature"]),
        (
            "\n",
            "\nparallelization.max_workers = 2\n",
            &["parallelization.max_workers: frozen as auto, now 2"],
        ),
        (
            "verifier = 'codex', ",
            "",
            &[
                "roles.verifier.model: frozen as codex-verifier, now cursor-verifier",
                "roles.verifier.provider: frozen as codex, now cursor",
            ],
        ),
        ("split", "other", &[".wtk.toml has no profile `split`"]),
        ("cadence", "depth", &[".wtk.toml:2: `deep_review.depth` is not a setting"]),
    ] {
        let project = Project::new(
            "deep_review.cadence = 'slice'\nprofiles.split = { verifier = 'codex', designer = 'claude' }",
        );
        project
            .freeze("--native-provider cursor --profile split --override designer=cursor")
            .unwrap();
        project.write(CHECKS, "### S1 - one\n### S2 - two\n");
        project.edit(".wtk.toml", old, new);
        assert_eq!(project.inspect().differences, expected, "{old} -> {new}");
        project.remove(".wtk.toml");
        assert_eq!(project.inspect().differences, [""; 0]);
    }
}

#[test]
fn later_generations_are_read_and_never_compared_or_resumed() {
    let row = json!({"provider": "claude-code", "model": "inherited", "effort": "inherited"});
    for (generation, snapshot) in [
        (Generation::B, json!({"version": 1, "roles": {"implementer": {"provider": "claude"}}})),
        (Generation::C, json!({"version": 2, "stages": {"implementation": row}, "approval": {}})),
        (Generation::D, json!({"version": 3, "stages": {"implementation": row}})),
        (
            Generation::E,
            json!({"version": 4, "stages": {"remediation": {"provider": "claude", "role": "implementer"}}}),
        ),
    ] {
        let project = Project::new("");
        project.write(SNAPSHOT, snapshot.to_string());
        let route = project.inspect();
        assert_eq!(route.generation(), Some(generation));
        assert!(route.permits("implementer", "claude") && !route.permits("implementer", "codex"));
        assert!(route.summary()[1].contains(": claude"));
        assert_eq!((route.snapshot, route.differences), (Ok(snapshot), Vec::new()));
        assert!(project.freeze("").unwrap_err().to_string().contains("a later WTK"));
    }
}

#[test]
fn any_other_file_is_described_in_one_line() {
    for (stored, expected) in [
        ("{\"version\": 9}".to_owned(), "does not know"),
        ("[1]".to_owned(), "does not know"),
        (String::new(), "not valid JSON"),
        ("[".repeat(100_000), "recursion limit"),
        (" ".repeat((16 << 20) + 1), "larger than 16 MiB"),
    ] {
        let project = Project::empty();
        project.write(SNAPSHOT, stored);
        let route = project.inspect();
        assert!(matches!(&route.summary()[..], [line] if line.contains(expected)), "{expected}");
        assert_eq!(route.provider("implementer"), None);
    }
}

#[test]
fn stored_text_cannot_break_or_flood_a_summary() {
    let project = Project::empty();
    let row = json!({"provider": "a\nNext: b\u{1b}", "model": "m".repeat(10_000)});
    project.write(SNAPSHOT, json!({"version": 3, "stages": {"qa": row}}).to_string());
    assert_eq!(
        project.inspect().summary()[1],
        format!("qa: a Next: b , model {}…", "m".repeat(80))
    );
}
