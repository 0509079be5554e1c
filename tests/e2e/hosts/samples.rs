//! Whole payloads of every host: the project's fixtures, and outside samples where they are at hand.

use std::fs;
use std::path::Path;

use serde_json::Value;

use super::told;
use crate::sandbox::{NEXT, Sandbox};

#[test]
fn every_fixture_gets_the_reply_that_its_event_calls_for() {
    assert_replies(&Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/fixtures/host-events"));
}

#[test]
fn every_sample_payload_gets_the_reply_that_its_event_calls_for() {
    let Some(samples) = wtk_skip::unless_sample("formats/host-payloads") else { return };
    assert_replies(&samples);
}

/// Each file in `samples` is named `HOST-EVENT.json`.
fn assert_replies(samples: &Path) {
    let (project, taskless) = (Sandbox::checkpointed(), Sandbox::new());
    let mut count = 0;
    for file in fs::read_dir(samples).unwrap().map(|entry| entry.unwrap().path()) {
        let (name, sample) = (file.file_stem().unwrap().to_str().unwrap(), project.read(&file));
        let (host, event) = name.split_once('-').unwrap();
        let parsed: Value = serde_json::from_str(sample.trim_start_matches('\u{feff}')).unwrap();
        let answer = |at: &Sandbox| {
            let payload = sample.replace("@CWD@", at.dir().to_str().unwrap());
            let outside = at.inside(at.home());
            match parsed["hook_event_name"].as_str() {
                Some(event) => told(host, event, &outside.feed(["hook", host], payload)),
                None => outside.feed("statusline", payload).exits(0).stdout,
            }
        };

        let text = answer(&project);
        if event.starts_with("session-start") {
            assert!(text.contains(NEXT), "{name}: {text}");
        } else if event.starts_with("statusline") {
            assert_eq!(text, "retry-policy · build · ready\n");
        } else {
            assert_eq!(text, "", "{name}");
        }
        assert_eq!(answer(&taskless), "", "{name}");
        // No sample may leave a relay for the next.
        let _ = fs::remove_dir_all(project.path(".wtk-handoff/sessions"));
        count += 1;
    }
    assert!(count > 0);
}
