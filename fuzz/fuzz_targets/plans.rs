//! Any text as the plan of each workflow: its steps are well formed, are counted alike for a list
//! and for a brief, and are the same with other line endings.

#![no_main]

use std::collections::HashSet;
use std::fs;
use std::path::Path;

use wtk_artifacts::{Disk, plans};
use wtk_model::{Digest, StepCount, StepState};

const FILES: [&str; 6] = [
    "specs/1-a/tasks.md",
    "openspec/changes/a/tasks.md",
    ".kiro/specs/a/tasks.md",
    ".planning/phases/1-a/1-PLAN.md",
    "docs/superpowers/plans/a.md",
    "task_plan.md",
];

libfuzzer_sys::fuzz_target!(|text: &str| {
    let (dir, path) = (tempfile::tempdir().unwrap(), FILES[text.len() % FILES.len()]);
    let steps = read(dir.path(), path, text);
    // A NUL makes a file UTF-16 or binary, which the `splice` target covers.
    if !text.contains(['\r', '\0']) {
        assert_eq!(read(dir.path(), path, &text.replace('\n', "\r\n")), steps);
    }
});

fn read(dir: &Path, path: &str, text: &str) -> Option<Vec<(Digest, StepState, usize)>> {
    let file = dir.join(path);
    fs::create_dir_all(file.parent()?).unwrap();
    for file in [file.with_file_name("spec.md"), file.with_file_name("requirements.md"), file] {
        fs::write(file, text).unwrap();
    }
    let disk = Disk::new(dir);
    let following = plans::follow(&disk, path).ok()?;
    let contract = plans::read(&disk, &following).ok()?;
    let steps = contract.plan?.steps;

    assert_eq!(steps.iter().map(|step| step.digest).collect::<HashSet<_>>().len(), steps.len());
    assert_eq!(
        contract.checks.iter().map(|it| &it.id).collect::<HashSet<_>>().len(),
        contract.checks.len()
    );
    assert!(steps.iter().all(|step| !step.statement.text.contains(['\n', '\r'])));
    if let Some(listed) = plans::unfinished(&disk, following.plan) {
        assert_eq!(listed.steps, StepCount::of(steps.iter().map(|step| step.state)));
    }
    Some(steps.iter().map(|step| (step.digest, step.state, step.statement.source.line)).collect())
}
