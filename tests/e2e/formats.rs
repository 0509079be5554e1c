//! What a release stored opens whole in every later one.
//!
//! Each `tests/formats/v*.json` is a project as one version of the formats left it, with what the
//! program then said of it. A sample is never changed.

mod sample;

use std::fs;
use std::path::{Path, PathBuf};

use serde_json::Value;

use self::sample::Sample;
use crate::sandbox::{CHECKS, Sandbox};

fn folder() -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/formats")
}

fn samples() -> Vec<Sample> {
    let files = fs::read_dir(folder()).unwrap().map(|entry| entry.unwrap().path());
    let files = files.filter(|file| file.extension().is_some_and(|it| it == "json"));
    let samples: Vec<_> = files.map(|file| Sample::load(&file)).collect();
    assert!(!samples.is_empty());
    samples
}

/// Asserts that `now` says all that `then` did. It may have more keys.
fn assert_kept(then: &Value, now: &Value, at: &str) {
    match (then, now) {
        (Value::Object(then), Value::Object(now)) => {
            for (key, value) in then {
                let at = format!("{at}/{key}");
                assert_kept(value, now.get(key).unwrap_or_else(|| panic!("{at} is gone")), &at);
            }
        }
        (Value::Array(then), Value::Array(now)) if then.len() == now.len() => {
            then.iter().zip(now).for_each(|(then, now)| assert_kept(then, now, at));
        }
        _ => assert_eq!(then, now, "{at}"),
    }
}

#[test]
fn every_sample_says_what_it_said_when_it_was_frozen() {
    for sample in samples() {
        let project = sample.thaw();
        for (question, then) in &sample.answers {
            assert_kept(then, &sample::ask(&project, question), question);
        }
    }
}

#[test]
fn a_block_alone_and_a_journal_alone_each_hold_the_whole_record() {
    for sample in samples() {
        let (question, project) = ("recover retry-policy", sample.thaw());
        let block = project.block(CHECKS);

        project.replace(CHECKS, &block, "").ok("restore retry-policy");
        let mut restored = sample::ask(&project, question);
        restored["revision"] = sample.answers[question]["revision"].clone();
        assert_kept(&sample.answers[question], &restored, "from the journal");

        let project = sample.thaw();
        let recovered = sample::ask(project.remove(".wtk-handoff"), question);
        assert_kept(&sample.answers[question], &recovered, "from the block");
    }
}

#[test]
fn work_goes_on_from_every_sample() {
    for sample in samples() {
        let project = sample.thaw();

        project.with_env("WTK_HANDOFF_SESSION", "one").recover().has("/task/name", "notes");
        let token = sample.answers["recover notes"]["ownership"]["token"].as_str().unwrap();
        project.ok(["--as", "second", "transfer", "accept", "notes", "--token", token]);
        project.refuses("--as first checkpoint retry-policy --next Go", 6, "not-owner");
        project.ok(
            "--as second dispatch update retry-policy --id W1 --state returned --remote origin",
        );
        project.json("checkpoint retry-policy --limit 'No push'").has("/added/0", "L2");
        project.ok("uninstall claude");
        assert_eq!(project.read(".claude/settings.json"), "{ \"model\": \"large\" }\n");
    }
}

#[test]
fn a_newer_block_or_journal_is_refused_and_left_alone() {
    for (file, known, newer) in [
        (CHECKS, "begin v2", "begin v99"),
        (".wtk-handoff/journal/lean/retry-policy.jsonl", "{\"v\":2,", "{\"v\":99,"),
    ] {
        let project = Sandbox::checkpointed();
        project.write(file, project.read(file).replace(known, newer));

        project.refuses("checkpoint retry-policy --next Go", 2, "newer-format");
    }
}

#[test]
#[ignore = "writes tests/formats/new.json; see docs/development.md"]
fn freeze_a_new_sample() {
    let project = Sandbox::lean();
    project.sh(&fs::read_to_string(folder().join("record.sh")).unwrap()).exits(0);
    Sample::freeze(&project).save(&folder().join("new.json"));
}
