//! `route`: a feature keeps the providers and models that it started with.

use std::fmt::Write as _;
use std::fs;
use std::os::unix::fs::{PermissionsExt as _, symlink};
use std::path::Path;

use serde_json::{Value, json};

use crate::sandbox::texts;
use crate::sandbox::{NEXT, Sandbox};

const SETTINGS: &str = ".wtk.toml";
const SNAPSHOT: &str = ".specs/features/retry-policy/workflow.json";
const FREEZE: &str = "route freeze --native-provider claude";

impl Sandbox {
    /// Writes a valid `.wtk.toml`, and the agent files that go with it.
    fn add_route_settings(&self) -> &Self {
        let codex =
            "model = \"large\"\nmodel_reasoning_effort = \"high\"\ndeveloper_instructions = \"\"\n";
        let mut settings = "version = 3\n\n[deep_review]\ncadence = \"slice\"\n".to_owned();
        for (provider, extension, agent) in [
            ("claude", "md", "---\nmodel: large\neffort: high\n---\n"),
            ("cursor", "md", "---\nmodel: large[effort=high]\n---\n"),
            ("codex", "toml", codex),
        ] {
            writeln!(settings, "[models.{provider}]").unwrap();
            for role in "planner implementer verifier explorer deep_reviewer designer".split(' ') {
                writeln!(settings, "{role} = {{ model = \"large\", effort = \"high\" }}").unwrap();
                let name = role.replace('_', "-");
                self.write(format!(".{provider}/agents/{name}.{extension}"), agent);
            }
        }
        self.write(".gitignore", ".wtk.toml\n.claude/\n.codex/\n.cursor/\n");
        self.write(SETTINGS, settings)
    }

    /// Like [`Sandbox::checkpointed`], with a committed route on which Claude has every role.
    pub(crate) fn routed() -> Self {
        let project = Self::lean();
        project.add_route_settings().ok(FREEZE).says("is now frozen");
        project.commit("Freeze the route").ok(["checkpoint", "--next", NEXT]);
        project
    }
}

#[test]
fn every_case_gives_the_bytes_of_wtks_resolver_or_its_error() {
    let Some(cases) = wtk_skip::unless_sample("formats/route-cases") else { return };
    let cases = fs::read_dir(cases).unwrap().map(|entry| entry.unwrap().path());
    let cases: Vec<_> = cases.filter(|path| path.is_dir()).collect();
    assert!(!cases.is_empty());
    for case in cases {
        let project = Sandbox::unborn();
        project.copy_in(&case.join("tree"));
        if project.exists("tools/lease") {
            fs::set_permissions(project.path("tools/lease"), fs::Permissions::from_mode(0o755))
                .unwrap();
        }
        assert_freezes_as_expected(&project, &case);
    }
}

#[test]
fn every_fixture_gives_its_bytes_or_its_error() {
    let cases = Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/fixtures/routes");
    let cases: Vec<_> = fs::read_dir(cases).unwrap().map(|entry| entry.unwrap().path()).collect();
    assert!(!cases.is_empty());
    for case in cases {
        let project = Sandbox::unborn();
        let settings = project.read(case.join("settings.toml"));
        project.add_route_settings().replace(
            SETTINGS,
            "[deep_review]\ncadence = \"slice\"\n",
            &settings,
        );
        if let Ok(checks) = fs::read_to_string(case.join("checks.md")) {
            project.write(".specs/features/export/checks.md", checks);
        }
        assert_freezes_as_expected(&project, &case);
    }
}

/// Freezes with the case's `args`. The first word of an `expected-error` is the file or flag at fault.
fn assert_freezes_as_expected(project: &Sandbox, case: &Path) {
    let before = project.commit("Start").snapshot();

    let frozen = project.json(format!("route freeze {}", project.read(case.join("args"))));

    let Ok(expected) = fs::read_to_string(case.join("expected.json")) else {
        let reason = project.read(case.join("expected-error"));
        frozen.exits(2).says(reason.split(' ').next().unwrap());
        before.assert_unchanged();
        return;
    };
    let expected = expected.replace("@HEAD@", &project.head());
    let mut printed = frozen.exits(0).json().as_object().unwrap().clone();
    assert_eq!(project.read(".specs/features/export/workflow.json"), expected, "{case:?}");
    assert!(printed.remove("remediation").unwrap()["stall_attempts"].is_u64());
    printed.retain(|key, _| key != "schema" && key != "changes");
    assert_eq!(Value::from(printed), expected.parse::<Value>().unwrap(), "{case:?}");
}

#[test]
fn the_frozen_route_stands_when_the_settings_change() {
    let project = Sandbox::routed();
    let before = project.replace(SETTINGS, "\"slice\"", "\"feature\"").snapshot();

    project.json("route freeze --native-provider codex").has("/roles/verifier/provider", "claude");

    before.assert_unchanged();
    let differences = json!(["deep_review.cadence: frozen as slice, now feature"]);
    project.json("route show").has("/differences", differences.clone());
    let recovery = project.recover().verdict("ready").finds(&["route-config-changed"]);
    recovery.has("/route/differences", differences).has("/route/snapshot/feature", "retry-policy");
}

#[test]
fn broken_or_missing_settings_never_stop_a_recovery() {
    let project = Sandbox::routed();

    project.write(SETTINGS, "version = [");
    project.recover().verdict("ready").explains("route-config-changed", ".wtk.toml:1");

    project.remove(SETTINGS);
    project.recover().verdict("ready").finds(&[]).has("/route/snapshot/version", 3);
    project.ok("route show").says("implementer: claude, model large, effort high");
    project.refuses(FREEZE, 2, "route-config-missing");
}

#[test]
fn the_json_of_a_refresh_alone_lists_the_changes() {
    let project = Sandbox::routed();

    let refreshed = project.json(format!("{FREEZE} --refresh --override verifier=codex")).exits(0);

    assert!(texts(refreshed.at("/changes")).contains(&"roles.verifier.provider: claude -> codex"));
    assert_eq!(project.json(FREEZE).exits(0).json().get("changes"), None);
}

#[test]
fn only_a_refresh_replaces_the_route_and_it_shows_what_changes() {
    let project = Sandbox::routed();

    let refreshed = project.ok(format!("{FREEZE} --refresh --override verifier=codex"));

    refreshed.says("is replaced").says("roles.verifier.provider: claude -> codex");
    let recovery = project.recover().verdict("stale").finds(&["route-changed"]);
    project.repair(&recovery, "route-changed");
    project.recover().verdict("ready").has("/route/snapshot/overrides/verifier", "codex");
}

#[test]
fn a_snapshot_that_is_gone_or_broken_makes_the_recovery_stale() {
    let project = Sandbox::routed();

    project.write(SNAPSHOT, "{").recover().verdict("stale").finds(&["route-changed"]);
    project.ok("route show").says("cannot be read");
    project.refuses(FREEZE, 2, "route-not-resumable");

    project.remove(SNAPSHOT).recover().verdict("stale").explains("route-changed", "is gone");
}

#[test]
fn an_unknown_snapshot_is_shown_as_stored_and_never_rewritten() {
    let project = Sandbox::lean();
    let stored = json!({"version": 9, "lanes": ["fast"]});
    project.add_route_settings().write(SNAPSHOT, stored.to_string());

    project.json("route show").exits(0).has("/snapshot", stored.clone());
    project.ok("route show").says("\"fast\"");
    project.recover().has("/route/snapshot", stored);
    project.refuses(FREEZE, 2, "route-not-resumable");
}

#[test]
fn a_project_with_no_route_is_ordinary() {
    let project = Sandbox::checkpointed();

    project.json("route show").exits(0).has("/snapshot", Value::Null);
    project.ok("route show").says("no route is frozen");
    project.recover().verdict("ready").has("/route", Value::Null);
}

#[test]
fn a_wrong_setting_is_underlined_with_the_allowed_values() {
    let project = Sandbox::lean();
    project.add_route_settings().replace(SETTINGS, "\"slice\"", "\"daily\"");

    project.refuses(FREEZE, 2, "route-config-invalid").says(".wtk.toml:4");
    project.run(FREEZE).exits(2).says("cadence = \"daily\"").says("here").says("grouped.N");

    project.replace(SETTINGS, "cadence = \"daily\"", "depth = 2");
    project.run(FREEZE).exits(2).says("depth = 2").says("cadence");
}

#[test]
fn bad_flags_write_nothing() {
    let project = Sandbox::lean();
    project.add_route_settings().ok("checkpoint notes --objective Think --next Think");

    for (flags, code) in [
        ("retry-polcy", "unknown-task"),
        ("notes", "not-a-feature"),
        ("--feature ../escape", "invalid-feature"),
        ("retry-policy --feature other", "usage"),
        ("retry-policy --slices -1", "slices-mismatch"),
        ("retry-policy --profile none", "unknown-profile"),
        ("retry-policy --override planner=codex", "invalid-override"),
        ("retry-policy --verification-profile ui", "verification-profile-mismatch"),
        ("retry-policy --root nowhere", "no-folder"),
    ] {
        project.refuses(format!("{FREEZE} {flags}"), 2, code);
    }
}

#[test]
fn a_first_route_goes_beside_its_settings() {
    let checkout = Sandbox::new();
    checkout.inside("service").add_route_settings();

    checkout.ok(format!("{FREEZE} --root service --feature export"));

    assert!(checkout.exists("service/.specs/features/export/workflow.json"));
    checkout.json("route show --root service --feature export").has("/snapshot/feature", "export");
}

#[test]
fn no_route_is_written_through_a_link_that_leaves_the_project() {
    let project = Sandbox::new();
    let outside = project.add_route_settings().beside("outside");
    symlink(outside.dir(), project.path(".specs")).unwrap();
    let (inside, beyond) = (project.snapshot(), outside.snapshot());

    project.run(format!("{FREEZE} --feature export")).exits(2);

    inside.assert_unchanged();
    beyond.assert_unchanged();
}

#[test]
fn racing_freezes_all_get_the_one_route_that_is_stored() {
    let project = Sandbox::lean();
    project.add_route_settings();
    let freeze = |it| project.spawn(format!("--json route freeze --native-provider {it}"));

    let racers = ["claude", "codex", "cursor", "codex", "claude", "cursor"].map(freeze);

    let results = racers.map(|racer| racer.wait().exits(0));
    let stored: Value = project.read(SNAPSHOT).parse().unwrap();
    for result in results {
        result.has("/roles", stored["roles"].clone());
    }
}

#[test]
fn a_route_is_not_refreshed_under_an_offer_nor_by_a_former_owner() {
    let project = Sandbox::routed();
    let refresh = "--as first route freeze --native-provider codex --refresh";
    let token = project.offer("");

    project.refuses(refresh, 6, "frozen");
    project.ok(FREEZE).says("stands");

    project.ok(format!("--as second transfer accept --token {token}"));
    project.refuses(refresh, 6, "not-owner");
}
