//! `--input`: the same fields as the flags, in JSON or YAML.

use serde_json::json;

use crate::sandbox::Sandbox;

const YAML: &str = "\
phase: build
next: Merge
needs: [C1]
independent_of: [A1, B1]
constraints:
  - Cap the retries
limits: No push
decisions: [Full jitter]
asks: [Deploy]
blockers:
  - text: No staging
    until: Monday
";

#[test]
fn json_and_yaml_from_a_file_or_stdin_record_what_the_flags_do() {
    let json = json!({
        "phase": "build", "next": "Merge", "needs": ["C1"], "independent_of": ["A1", "B1"],
        "constraints": ["Cap the retries"], "limits": ["No push"], "decisions": ["Full jitter"],
        "asks": ["Deploy"], "blockers": [{"text": "No staging", "until": "Monday"}],
    });
    let recorded = |project: &Sandbox| {
        let recovery = project.recover();
        ["phase", "next", "constraints", "limits", "decisions", "approvals", "blockers"]
            .map(|key| recovery.json()[key].clone())
    };
    let by_flags = Sandbox::lean();
    by_flags.ok("checkpoint --phase build --next Merge --needs C1 --independent-of A1,B1 \
         --constraint 'Cap the retries' --limit 'No push' --decision 'Full jitter' --ask Deploy \
         --blocker 'No staging' --until Monday");

    for input in [YAML.to_owned(), json.to_string(), format!("\u{feff}{json:#}")] {
        let (by_file, by_stdin) = (Sandbox::lean(), Sandbox::lean());
        by_file.write("../input", &input).ok("checkpoint --input ../input");
        by_stdin.feed("checkpoint --input -", &input).exits(0);

        assert_eq!(recorded(&by_file), recorded(&by_flags));
        assert_eq!(recorded(&by_stdin), recorded(&by_flags));
    }
}

#[test]
fn flags_go_on_top_of_the_input() {
    let project = Sandbox::lean();

    project.feed("checkpoint --input - --phase verify --limit 'No deploy'", YAML).exits(0);

    let recovery = project.recover().has("/phase", "verify");
    assert_eq!(recovery.each("limits", "text"), ["No push", "No deploy"]);
}

#[test]
fn bad_input_names_its_cause_and_changes_nothing() {
    let project = Sandbox::checkpointed();
    let huge = format!("next: {}", "x".repeat(16 << 20));
    for (input, cause) in [
        ("nxet: Merge", "nxet"),
        (r#"{"head": "4f2a91c"}"#, "head"),
        (r#"{"next": "Merge""#, "line 1"),
        ("blockers: [{text: No staging}]", "until"),
        ("done: perhaps", "done"),
        ("[Merge]", "expected"),
        ("", "empty"),
        (&huge, "16 MiB"),
    ] {
        let before = project.snapshot();
        project.feed("checkpoint --input -", input).exits(2).says(cause);
        before.assert_unchanged();
    }
    project.run("checkpoint --input absent.yaml").exits(2).says("absent.yaml");
}

#[test]
fn a_record_holds_at_most_a_thousand_items() {
    let project = Sandbox::checkpointed();
    let rules: Vec<_> = (1..=1_000).map(|number| format!("Rule {number}")).collect();

    project.feed("checkpoint --input -", json!({"constraints": rules}).to_string()).exits(0);

    project.refuses("checkpoint --limit 'One more'", 2, "too-many-items").says("1,000");
}
