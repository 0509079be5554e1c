//! `continuity checkpoint`.

use std::collections::BTreeSet;
use std::fs;

use regex::Regex;
use serde_json::{Value, json};

use super::{CHECKPOINTS, STATE, filled, in_agentits_format};
use crate::sandbox::{Running, Sandbox, credential, texts};

/// The name and the content of the file that a checkpoint with `args` writes.
#[track_caller]
fn save(project: &Sandbox, args: &str) -> (String, Value) {
    let output = project.continuity(&format!("checkpoint {args}")).has("/action", "checkpoint");
    let path = output.text("/path");
    assert_eq!(project.permission_bits(path), 0o600);
    let name = path.strip_prefix(&project.absolute(CHECKPOINTS)).unwrap();
    (name[1..].to_owned(), in_agentits_format(&project.read(path)))
}

#[test]
fn the_file_has_agentits_keys_with_the_state_and_the_commit() {
    let project = filled();
    let before = project.snapshot();

    let (name, mut file) = save(&project, "'Cap chosen' 'Two, naïvely' --project src/..");

    assert!(Regex::new(r"^\d{8}T\d{6}Z-cap-chosen\.json$").unwrap().is_match(&name), "{name}");
    let time = Regex::new(r"^\d{4}-\d\d-\d\dT\d\d:\d\d:\d\d\.\d{6}\+00:00$").unwrap();
    assert!(time.is_match(file["created_at"].take().as_str().unwrap()));
    let expected = json!({
        "created_at": null,
        "git": {"branch": "main", "head": project.head()},
        "label": "Cap chosen",
        "payload": {"note": "Two, naïvely", "project": project.absolute("src/..")},
        "schema_version": 1,
        "state": project.read(STATE),
    });
    assert_eq!(file, expected);
    assert_eq!(before.changed(), [format!("{CHECKPOINTS}/{name}")]);
}

#[test]
fn it_needs_no_state_no_commit_and_no_git() {
    let unborn = json!({"branch": "main", "head": null});
    for (project, git) in [(Sandbox::unborn(), unborn), (Sandbox::without_git(), Value::Null)] {
        let (_, file) = save(&project, "");

        let found = [&file["label"], &file["payload"]["note"], &file["state"], &file["git"]];
        assert_eq!(found, [&json!("manual"), &json!(""), &Value::Null, &git]);
        assert!(!project.exists(STATE));
    }
}

#[test]
fn a_label_is_kept_as_typed_and_slugged_for_the_name() {
    let project = Sandbox::without_git();
    let (long, cut) = (format!("{} tail", "a".repeat(39)), format!("{}-", "a".repeat(39)));
    for (label, slug) in [
        ("Ünï / Big__Label", "n-big-label"),
        ("../../up", "up"),
        ("?!", "checkpoint"),
        ("-3", "3"),
        (&long, &cut),
    ] {
        let (name, file) = save(&project, &format!("'{label}'"));

        assert_eq!(name.split_once("Z-").unwrap().1, format!("{slug}.json"));
        assert_eq!(file["label"], label);
    }
    assert_eq!(save(&project, "''").1["label"], "manual");
}

#[test]
fn each_write_makes_the_folders_private_again() {
    let project = Sandbox::new();
    project.sh("mkdir -p -m 755 .agentit .agentit/checkpoints").exits(0);

    save(&project, "");

    assert_eq!([".agentit", CHECKPOINTS].map(|it| project.permission_bits(it)), [0o700; 2]);
    project.assert_nothing_to_stage();
}

#[test]
fn sixteen_at_once_leave_sixteen_files() {
    let project = Sandbox::new();
    let notes: BTreeSet<String> = (0..16).map(|n| n.to_string()).collect();

    let start = |note: &String| project.spawn(["continuity", "checkpoint", "same", note]);
    let running: Vec<Running> = notes.iter().map(start).collect();

    let note_of = |running: Running| {
        let file = in_agentits_format(&project.read(running.wait().exits(0).text("/path")));
        file["payload"]["note"].as_str().unwrap().to_owned()
    };
    assert_eq!(running.into_iter().map(note_of).collect::<BTreeSet<_>>(), notes);
    assert_eq!(fs::read_dir(project.path(CHECKPOINTS)).unwrap().count(), 16);
    project.assert_nothing_to_stage();
}

#[test]
fn repeats_of_one_label_sort_by_time() {
    let project = Sandbox::without_git();
    let save = |_| project.continuity("checkpoint same").text("/path").to_owned();

    let mut written: Vec<String> = (0..12).map(save).collect();

    written.reverse();
    assert_eq!(texts(project.continuity("").at("/checkpoints")), written);
}

#[test]
fn a_credential_in_the_state_is_masked_in_the_copy_and_in_the_preview() {
    let project = filled();
    project.replace(STATE, "Open a pull request", &format!("Log in with {}", credential()));

    let copy = save(&project, "").1["state"].to_string();

    assert!(copy.contains("Log in with") && !copy.contains(&credential()), "{copy}");
    project.continuity("").says("Log in with").never_says(&credential());
}

#[test]
fn a_state_that_cannot_be_read_is_named_and_stops_no_checkpoint() {
    let project = Sandbox::new();
    project.write(STATE, b"\xff");

    let output = project.continuity("checkpoint").says("is not UTF-8");

    assert!(project.exists(output.text("/path")));
}
