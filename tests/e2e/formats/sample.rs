//! A project, its remote and its private state, frozen in one file.

use std::collections::BTreeMap;
use std::fs;
use std::path::Path;

use serde::{Deserialize, Serialize};
use serde_json::Value;
use walkdir::WalkDir;

use crate::sandbox::Sandbox;

const QUESTIONS: [&str; 14] = [
    "recover retry-policy",
    "recover project",
    "recover export",
    "recover notes",
    "recover agentit",
    "recover planned",
    "log planned",
    "restore planned --work --revision 1 --dry-run",
    "log retry-policy",
    "log export",
    "route show retry-policy",
    "continuity status",
    "show @thread",
    "sets",
];

/// Keys that hold our own prose, which a later release may improve.
const PROSE: [&str; 7] =
    ["content", "findings", "finished", "reason", "resume", "summary", "title"];

const PLACE: &str = "/SAMPLE";

#[derive(Serialize, Deserialize)]
pub(super) struct Sample {
    /// The `git fast-export` of each repository, by its folder.
    histories: BTreeMap<String, String>,
    /// Every file but Git's own.
    files: BTreeMap<String, String>,
    pub(super) answers: BTreeMap<String, Value>,
}

impl Sample {
    pub(super) fn load(file: &Path) -> Self {
        serde_json::from_slice(&fs::read(file).unwrap()).unwrap()
    }

    pub(super) fn save(&self, file: &Path) {
        fs::write(file, serde_json::to_string_pretty(self).unwrap() + "\n").unwrap();
    }

    pub(super) fn freeze(project: &Sandbox) -> Self {
        let history =
            |name: &str| (name.into(), project.beside(name).git("fast-export --all") + "\n");
        let files = WalkDir::new(project.dir()).into_iter().map(Result::unwrap);
        let files = files.filter(|entry| entry.file_type().is_file()).filter_map(|entry| {
            let path = entry.path().strip_prefix(project.dir()).unwrap().to_str().unwrap();
            let is_ours = !path.starts_with(".git/") || path.starts_with(".git/wtk-handoff/");
            is_ours.then(|| (path.to_owned(), without_place(project, &project.read(path))))
        });
        Self {
            histories: ["app", "remote"].map(history).into(),
            files: files.collect(),
            answers: QUESTIONS.map(|question| (question.into(), ask(project, question))).into(),
        }
    }

    pub(super) fn thaw(&self) -> Sandbox {
        let project = Sandbox::unborn();
        project.git("init --quiet --bare --template= ../remote");
        project.git("remote add origin ../remote");
        for (name, history) in &self.histories {
            let repository = project.beside(name);
            repository.write("../history", history);
            repository.sh("git fast-import --quiet < ../history").exits(0);
        }
        for (path, text) in &self.files {
            project.write(path, text.replace(PLACE, project.scratch().to_str().unwrap()));
        }
        project.git("reset --quiet");
        project
    }
}

/// The JSON result of `question`, less what depends on the place or is free to change.
pub(super) fn ask(project: &Sandbox, question: &str) -> Value {
    let printed = without_place(project, &project.json(question).stdout);
    let mut answer: Value = serde_json::from_str(&printed).unwrap();
    assert!(answer.get("error").is_none(), "{question}: {answer}");
    strip_prose(&mut answer);
    answer
}

fn without_place(project: &Sandbox, text: &str) -> String {
    text.replace(project.scratch().to_str().unwrap(), PLACE)
}

fn strip_prose(value: &mut Value) {
    match value {
        Value::Object(fields) => {
            fields.retain(|key, _| !PROSE.contains(&key.as_str()));
            fields.values_mut().for_each(strip_prose);
        }
        Value::Array(values) => values.iter_mut().for_each(strip_prose),
        _ => {}
    }
}
