use std::fs;
use std::os::unix::fs::symlink;
use std::path::Path;

use miette::Diagnostic;
use tempfile::TempDir;
use wtk_artifacts::{Catalog, Disk, Error, Files, Settings, is_project};
use wtk_model::limits::FILE_BYTES;
use wtk_model::{ErrorClass, HasCode as _};
use wtk_model::{Layout, Task};

use crate::{CHECKS, STATE, read, task};

const SETTINGS: &str = ".config/wtk-handoff.toml";

fn project(files: &[(&str, &str)]) -> TempDir {
    let dir = TempDir::new().expect("a temporary folder");
    for (path, text) in files {
        let path = dir.path().join(path);
        let folder = path.parent().expect("a folder");
        fs::create_dir_all(folder)
            .and_then(|()| fs::write(&path, text))
            .expect("a writable folder");
    }
    dir
}

fn discover(dir: &Path) -> Catalog {
    Catalog::discover(dir, &Settings::default()).expect("a readable folder")
}

fn mixed() -> TempDir {
    project(&[
        (CHECKS, ""),
        (".specs/features/csv-export/spec.md", ""),
        (".specs/features/leftover/workflow.json", ""),
        (".specs/project/STATE.md", ""),
        (".checks/m.md", "Sources:\n\n- `.tasks/issue-7.md`"),
        (".checks/m.verified.md", ""),
        (".tasks/issue-7.md", ""),
        (".tasks/t.md", ""),
        (".tasks/README.md", ""),
        (".agentit/STATE.md", ""),
    ])
}

fn id(task: Option<&Task>) -> String {
    task.map(|task| task.id.to_string()).unwrap_or_default()
}

#[test]
fn every_route_is_found() {
    let dir = mixed();
    let catalog = discover(dir.path());
    assert_eq!(
        catalog.tasks().iter().map(|task| id(Some(task))).collect::<Vec<_>>(),
        [
            "lean:a",
            "agentit:agentit",
            "project:csv-export",
            "modular:m",
            "project:project",
            "project:t"
        ]
    );
    assert_eq!(catalog.state_file(), ".specs/project/STATE.md");
    assert!(is_project(dir.path()) && !is_project(project(&[("README.md", "")]).path()));
    assert_eq!(discover(project(&[]).path()).state_file(), STATE);
}

#[test]
fn a_path_names_its_task() {
    let dir = mixed();
    let catalog = discover(dir.path());
    for (path, expected) in [
        ("./.specs/features/a/", "lean:a"),
        (".specs/features/csv-export/spec.md", "project:csv-export"),
        (".checks/m.verified.md", "modular:m"),
        (".tasks/issue-7.md", "modular:m"),
        (".specs/project/STATE.md", "project:project"),
        ("src/a", ""),
    ] {
        assert_eq!(id(catalog.task_at(path)), expected, "{path}");
    }
    assert_eq!(id(catalog.task_at(dir.path().join(CHECKS))), "lean:a");
}

#[test]
fn the_feature_field_points_only_where_it_is_clear() {
    let dir = mixed();
    let catalog = discover(dir.path());
    for (value, expected) in [
        ("a", "lean:a"),
        ("CSV export (second round)", "project:csv-export"),
        ("csv-export follows `.specs/features/a/`", "project:csv-export"),
        ("Billing / `.checks/m.md`", "modular:m"),
        ("Work goes on in `t`.", "project:t"),
        ("A new idea", ""),
        ("none; the last was `a`", ""),
        ("`.specs/features/gone/`, after `a`", ""),
    ] {
        let text = format!("## Handoff\n- **Feature**: {value}");
        let notes = read(&task(Layout::Project, "project", STATE), &[(STATE, &text)]).notes;
        assert_eq!(id(catalog.pointed_to(&notes)), expected, "{value}");
    }
}

#[test]
fn linked_handoff_files_are_traced() {
    let dir = project(&[(CHECKS, ""), ("docs/checks/m.md", ""), ("docs/state.md", "")]);
    symlink("docs/checks", dir.path().join(".checks")).unwrap();
    symlink("../docs/state.md", dir.path().join(STATE)).unwrap();
    let real = ["docs/checks/m.md", "docs/state.md"];
    let real = real.map(|path| dir.path().join(path).canonicalize().unwrap());
    assert_eq!(discover(dir.path()).linked_files(), real);
}

#[test]
fn a_bad_setting_is_underlined() {
    let (dir, outside) = (project(&[(SETTINGS, "state_file = './docs/S.md'")]), project(&[]));
    assert_eq!(Settings::load(dir.path()).unwrap().state_file.unwrap(), "docs/S.md");
    symlink(outside.path(), dir.path().join("out")).unwrap();
    for (text, underlined, cause) in [
        ("statefile = 'a.md'", "statefile", "unknown setting"),
        ("state_file = 3", "3", "string"),
        ("state_file = '../a.md'", "'../a.md'", "inside the project"),
        ("state_file = 'a.rs'", "'a.rs'", "Markdown"),
        ("state_file = 'out/a.md'", "'out/a.md'", "link"),
        ("state_file = a", "a", "quoted"),
    ] {
        fs::write(dir.path().join(SETTINGS), text).unwrap();
        let error = Settings::load(dir.path()).unwrap_err();
        let label = error.labels().unwrap().next().unwrap();
        assert_eq!(&text[label.offset()..][..label.len()], underlined);
        assert!(
            error.error_code().class() == ErrorClass::Invalid && error.to_string().contains(cause),
            "{error}"
        );
    }
}

#[test]
fn the_disk_refuses_what_is_no_text_of_a_fit_size() {
    let dir = project(&[("a/binary.md", "text\0")]);
    fs::File::create(dir.path().join("big.md")).unwrap().set_len(FILE_BYTES + 1).unwrap();
    let disk = Disk::new(dir.path());
    assert!(matches!(disk.text("big.md"), Err(Error::TooLarge { .. })));
    assert!(matches!(disk.text("a"), Err(Error::NotAFile { .. })));
    assert!(matches!(disk.text("a/binary.md"), Err(Error::Encoding { .. })));
    assert!(matches!(disk.text("a/binary.md/b.md"), Ok(None)));
}
