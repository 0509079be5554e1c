//! Runs the command lines of `lines.txt` against stand-ins that replay the real samples.

use std::fs::{self, File};
use std::os::unix::fs::{PermissionsExt, symlink};
use std::time::{Duration, SystemTime};

use wtk_model::Counts;
use wtk_proof::Judgement;
use wtk_proof::Outcome::{Failed, Passed, ProvedNothing};

use crate::Sandbox;
use crate::samples::samples;

/// Does what one of its arguments asks for. `lines.txt` lists them.
const STAND_IN: &str = r#"#!/bin/sh
home=${0%/*}/..
for word; do
    case $word in
    pass | fail | none) . "$home/samples/${0##*/}.$word.sh" ;;
    mute) exit 0 ;;
    crash) echo 'cannot load the settings' >&2; exit 2 ;;
    flood) seq 200000 || exit; exit 1 ;;
    slow) sleep 5 ;;
    say=*) printf '%b\n' "${word#say=}" ;;
    write=*) report=${word#write=} ;;
    --out=*) cp "$home/$report" "${word#--out=}" ;;
    esac
done
"#;

/// Each stand-in, and the file of its samples.
const PROGRAMS: &str = "cargo ctest deno dotnet go gradlew=gradle jest make=pytest mix mocha mvnw=maven \
    node=node-20 npm=mocha phpunit playwright pytest rake=minitest rspec vitest lint=none tool=mocha";
const WRAPPERS: [(&str, &str); 4] = [
    ("npx", r#"exec "$@""#),
    ("bundle", r#"shift; exec "$@""#),
    ("python3", r#"shift; exec "$@""#),
    ("docker", r#"shift 2; exec "$@" 8>&-"#),
];
/// Each old report, and the command of its sample.
const REPORTS: [(&str, &str); 9] = [
    ("pass.xml", "pytest --junitxml=r.xml >/dev/null; cat r.xml"),
    ("fail.xml", "BREAK=1 mocha -R xunit"),
    ("none.xml", "pytest -k waits --junitxml=r.xml >/dev/null; cat r.xml"),
    ("pass.json", "jest --json 2>/dev/null"),
    ("fail.json", "BREAK=1 jest --json --noStackTrace 2>/dev/null"),
    ("none.json", "jest --json -t absent 2>/dev/null"),
    ("pass.tap", "bats a.bats"),
    ("fail.tap", "BREAK=1 bats a.bats"),
    ("none.tap", "bats -f waits a.bats"),
];

struct Project(Sandbox);

impl Project {
    fn new() -> Self {
        let project = Self(Sandbox::new());
        let samples = samples();
        project.write("stand-in", STAND_IN);
        for (name, script) in WRAPPERS {
            project.write(&format!("bin/{name}"), &format!("#!/bin/sh\n{script}"));
        }
        for entry in PROGRAMS.split(' ') {
            let (program, runner) = entry.split_once('=').unwrap_or((entry, entry));
            symlink("../stand-in", project.0.0.path().join("bin").join(program)).unwrap();
            for (word, outcome) in [("pass", Passed), ("fail", Failed), ("none", ProvedNothing)] {
                let mut fitting =
                    samples.iter().filter(|it| it.runner == runner && it.outcome == outcome);
                let Some(sample) = fitting.next() else { continue };
                let name = format!("samples/{program}.{word}");
                project.write(&name, &sample.output);
                project.write(
                    &format!("{name}.sh"),
                    &format!("cat \"$home/{name}\"; exit {}", sample.exit),
                );
            }
        }
        for (name, command) in REPORTS {
            project.write(name, &samples.iter().find(|it| it.command == command).unwrap().output);
        }
        project.write("a.txt", "ok\nfine\n");
        project
    }

    /// Writes a file from long before the run.
    fn write(&self, path: &str, text: &str) {
        let path = self.0.0.path().join(path);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(&path, text).unwrap();
        fs::set_permissions(&path, fs::Permissions::from_mode(0o755)).unwrap();
        File::open(path)
            .unwrap()
            .set_modified(SystemTime::now() - Duration::from_hours(1))
            .unwrap();
    }

    /// Runs `line` in an empty folder of its own.
    fn judge(&self, line: &str) -> Judgement {
        let folder = tempfile::tempdir_in(self.0.0.path()).unwrap();
        let line = format!("PATH=\"$PWD/../bin:$PATH\"; {}", line.replace('⏎', "\n"));
        crate::run(&wtk_proof::Job { dir: folder.path(), ..self.0.job(&line) }).judgement
    }
}

#[test]
fn no_line_gets_a_wrong_status() {
    let project = Project::new();
    let (mut expected, mut wrong) = (Passed, Vec::new());
    for line in include_str!("../lines.txt").lines() {
        match line {
            "[passed]" => expected = Passed,
            "[failed]" => expected = Failed,
            "[unsupported]" => expected = ProvedNothing,
            _ if line.is_empty() || line.starts_with('#') => {}
            _ => {
                let Judgement { outcome, reason, .. } = project.judge(line);
                if outcome != expected {
                    wrong.push(format!("{line}\n    is {outcome:?}, not {expected:?}: {reason}"));
                }
            }
        }
    }
    assert!(wrong.is_empty(), "\n{}", wrong.join("\n"));
}

#[test]
fn each_test_is_counted_once() {
    let project = Project::new();
    for (line, expected) in [
        ("true", None),
        ("pytest pass | grep -q passed", None),
        ("pytest pass", Some((3, 0, 1))),
        ("pytest fail | tail", Some((2, 1, 1))),
        ("pytest pass && mocha pass", Some((6, 0, 2))),
        ("pytest pass | tee log; cat log", Some((3, 0, 1))),
        ("pytest write=pass.xml --out=r.xml pass", Some((3, 0, 1))),
        ("pytest write=pass.xml --out=r.xml && cat r.xml", Some((2, 0, 1))),
        ("jest write=pass.json --out=r.json && mocha pass", Some((6, 0, 2))),
        ("mvnw test pass", Some((3, 0, 1))),
        ("ctest pass", Some((3, 0, 2))),
        ("node --test pass", Some((3, 0, 2))),
    ] {
        let expected = expected.map(|(passed, failed, skipped)| Counts { passed, failed, skipped });
        assert_eq!(project.judge(line).counts, expected, "{line}");
    }
}

#[test]
fn a_reason_says_what_to_do() {
    let project = Project::new();
    for (line, part) in [
        ("lint crash | tail", "`lint` failed with exit code 2, which a pipe hid"),
        ("T=pytest; $T crash || true", "`$T` failed with exit code 2"),
        ("gradlew test mute", "cat build/test-results/test/*.xml"),
        ("pytest pass > /dev/null", "showed no count of passed tests; let its summary through"),
        ("echo '((((((((((((' | tail", "could not be parsed"),
        ("echo '(((((((((((('", "could not be parsed"),
    ] {
        let reason = project.judge(line).reason;
        assert!(reason.contains(part), "{line}: {reason}");
    }
}

#[test]
fn a_redirection_that_only_bash_knows_hides_no_failure() {
    assert_ne!(Project::new().judge("lint crash &> log").outcome, Passed);
}
