//! Agentit's commands fail as Agentit's do: exit 2, the cause on stderr, and nothing changed.

use std::os::unix::fs::symlink;

use super::{CHECKPOINTS, SETTINGS, STATE, filled};
use crate::sandbox::{Output, Sandbox, credential};

const ALL: [&str; 4] = ["status", "init Goal", "init Goal --apply", "checkpoint"];

/// Nothing may change beside the project either, where links lead.
#[track_caller]
fn refused(project: &Sandbox, args: &str, start: &str) -> Output {
    let before = project.inside(project.scratch()).snapshot();
    let output = project.run(format!("continuity {args}")).exits(2);
    assert!(output.stdout.is_empty() && output.stderr.starts_with(start), "{output}");
    before.assert_unchanged();
    output
}

#[test]
fn an_unknown_word_or_one_too_many_is_a_usage_error() {
    let project = Sandbox::new();
    for args in ["resume", "init a b c", "checkpoint a b c", "init --aply", "--format xml"] {
        refused(&project, args, "error:").says("--help");
    }
}

#[test]
fn a_credential_or_an_overlong_text_is_refused_and_never_echoed() {
    let project = Sandbox::new();
    for args in ["init", "init Use", "checkpoint", "checkpoint label"] {
        let output = refused(&project, &format!("{args} {}", credential()), "ERROR: the ");
        output.says("looks like").never_says(&credential());
        refused(&project, &format!("{args} {}", "x".repeat(4_001)), "ERROR: the ").says("4,000");
    }
    project.refuses(format!("continuity init {}", credential()), 2, "credential");
    assert!(!project.exists(".agentit"));
}

#[test]
fn a_project_that_is_no_folder_is_not_created() {
    let project = Sandbox::new();
    for args in ["init", "checkpoint"] {
        for folder in ["nowhere", "AGENTS.md"] {
            refused(&project, &format!("{args} --project {folder}"), "ERROR:").says("not a folder");
        }
    }
    assert!(!project.exists("nowhere"));
}

#[test]
fn a_link_above_the_project_is_resolved_and_the_project_may_be_none() {
    let project = filled();
    symlink(project.scratch(), project.scratch().join("above")).unwrap();
    symlink(project.dir(), project.scratch().join("link")).unwrap();

    project.continuity("--project ../above/app").has("/path", project.absolute(STATE));
    for args in ALL {
        refused(&project, &format!("{args} --project ../link/"), "ERROR:").says("symbolic link");
    }
}

#[test]
fn nothing_is_read_or_written_through_a_link() {
    for (link, target, commands) in [
        (".agentit", "", &ALL[..]),
        (STATE, "STATE.md", &ALL[..3]),
        (CHECKPOINTS, "", &["status", "checkpoint"]),
    ] {
        let project = Sandbox::new();
        let outside = project.beside("outside");
        outside.write("STATE.md", "# Not ours\n");
        project.inside(project.path(link).parent().unwrap());
        symlink(outside.path(target), project.path(link)).unwrap();

        for args in commands {
            refused(&project, args, "ERROR:").says(&format!("{link} is a symbolic link"));
        }
    }
}

#[test]
fn a_state_that_is_not_utf8_or_no_file_is_named() {
    let project = Sandbox::new();
    project.write(STATE, b"# Agentit \xff\n");
    refused(&project, "status", "ERROR: .agentit/STATE.md is not UTF-8");

    project.remove(STATE).inside(STATE);
    for args in &ALL[..3] {
        refused(&project, args, "ERROR:").says("not a regular file");
    }
}

#[test]
fn a_failure_of_the_disk_is_exit_two_as_well() {
    let project = Sandbox::new();
    project.write(".agentit", "a file in the folder's place");
    for args in &ALL[1..] {
        refused(&project, args, "ERROR: cannot write").says(".agentit");
    }
}

#[test]
fn a_bad_setting_is_named_by_every_command() {
    let project = filled();
    symlink(project.beside("outside").dir(), project.path("docs")).unwrap();
    for (settings, cause) in [
        ("stat_file = 'a.md'", "unknown setting `stat_file`"),
        ("state_file = '../STATE.md'", "inside the project"),
        ("state_file = '/STATE.md'", "inside the project"),
        ("state_file = 'docs/STATE.md'", "leaves the project"),
        ("state_file = 'src/retry.sh'", "Markdown"),
        ("state_file = 3", "must be a string"),
        ("state_file = ", SETTINGS),
    ] {
        project.write(SETTINGS, settings);
        for args in ALL {
            refused(&project, args, "ERROR:").says(cause);
        }
        for args in ["recover", "checkpoint agentit --next Go"] {
            project.refuses(args, 2, "bad-setting").says(cause);
        }
    }
}
