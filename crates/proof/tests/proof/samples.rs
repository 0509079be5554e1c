//! Real runners' output.
//!
//! Each file in `samples` starts with the runner's version. Each sample in it starts with
//! `=== outcome | exit code | command`. They all ran one suite: "adds up" and "reports failed and
//! skipped jobs" pass, "waits long" is skipped, and "breaks down" fails when `BREAK` is set.

use std::{fs, path::Path};

use wtk_proof::Outcome::{self, Failed, Passed, ProvedNothing};

pub(crate) struct Sample {
    /// The name of its file, without `.txt`.
    pub(crate) runner: String,
    pub(crate) outcome: Outcome,
    pub(crate) exit: String,
    pub(crate) command: String,
    pub(crate) output: String,
}

pub(crate) fn samples() -> Vec<Sample> {
    let mut samples: Vec<Sample> = Vec::new();
    for file in fs::read_dir(Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/samples")).unwrap() {
        let path = file.unwrap().path();
        for line in fs::read_to_string(&path).unwrap().split_inclusive('\n').skip(1) {
            let Some((outcome, rest)) = line.split_once(" | exit ") else {
                samples.last_mut().unwrap().output.push_str(line);
                continue;
            };
            let outcome = match outcome {
                "=== passed" => Passed,
                "=== failed" => Failed,
                "=== nothing" => ProvedNothing,
                other => panic!("unknown outcome {other}"),
            };
            let (exit, command) = rest.trim().split_once(" | ").unwrap();
            samples.push(Sample {
                runner: path.file_stem().unwrap().to_str().unwrap().into(),
                outcome,
                exit: exit.into(),
                command: command.into(),
                output: String::new(),
            });
        }
    }
    assert!(samples.len() > 60);
    samples
}
