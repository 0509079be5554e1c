//! Inputs with the results that WTK's own resolver gave, kept beside the checkout.

use std::fs;
use std::path::Path;

use crate::project::{HEAD, Project, SNAPSHOT};

#[test]
fn every_case_gives_the_resolvers_bytes_or_its_error() {
    let Some(cases) = wtk_skip::unless_sample("formats/route-cases") else { return };
    let cases = fs::read_dir(cases).unwrap();
    let cases: Vec<_> =
        cases.map(|entry| entry.unwrap().path()).filter(|path| path.is_dir()).collect();
    assert!(!cases.is_empty());
    for case in cases {
        let name = case.file_name().unwrap().to_str().unwrap();
        let project = Project::empty();
        copy(&case.join("tree"), project.root());
        let result = project.freeze(&fs::read_to_string(case.join("args")).unwrap());
        if let Ok(expected) = fs::read_to_string(case.join("expected.json")) {
            let frozen = result.unwrap_or_else(|error| panic!("{name}: {error}"));
            assert_eq!(project.read(SNAPSHOT), expected.replace("@HEAD@", HEAD), "{name}");
            assert_eq!(project.inspect().snapshot, Ok(frozen.snapshot), "{name}");
            assert_eq!(
                project.inspect().differences.is_empty(),
                name != "resume-changed-config",
                "{name}"
            );
        } else {
            // The reason is prose, but its first word is the file or flag at fault.
            let reason = fs::read_to_string(case.join("expected-error")).unwrap();
            let error = result.unwrap_err();
            let culprit = reason.split(' ').next().unwrap();
            assert!(!error.is_io() && error.to_string().contains(culprit), "{name}: {error}");
        }
    }
}

fn copy(from: &Path, to: &Path) {
    for entry in walkdir::WalkDir::new(from) {
        let entry = entry.unwrap();
        let target = to.join(entry.path().strip_prefix(from).unwrap());
        if entry.file_type().is_dir() {
            fs::create_dir_all(target).unwrap();
        } else {
            fs::copy(entry.path(), target).unwrap();
        }
    }
}
