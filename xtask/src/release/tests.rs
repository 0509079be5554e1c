//! Every step can fail: each is handed a sound tree or binary, and then broken ones.

use std::fs;

use anyhow::Result;

use super::{Step, install};
use crate::dist::{Release, archive, npm};
use crate::process::Run as _;
use crate::sample::{Sample, assert_fails};
use crate::{files, generate};

/// Answers as the product would, to what the steps ask of it.
const SOUND: &str = r#"case $1 in
--version) echo wtk-handoff 1.2.3 ;;
generate) mkdir "$3/schemas"; echo "$2" > "$3/commands.md"; echo {} > "$3/schemas/a.json" ;;
checkpoint) echo '{"verdict": "stale"}' ;;
prove) echo '{"checks": [{"status": "passed"}]}' ;;
recover) if grep -q again greeting.txt; then echo '{"checks": [{"status": "stale"}]}'; exit 3; fi
    echo '{"verdict": "ready"}' ;;
audit) ! grep damaged README.md ;;
esac"#;

fn run(sample: &Sample, step: Step, script: &str) -> Result<()> {
    step.run(&sample.workspace, &|| sample.binary(script))
}

fn breaks(sample: &Sample, step: Step, edits: &[[&str; 4]]) -> Result<()> {
    sample.breaks(|| run(sample, step, SOUND), edits)
}

#[test]
fn ci_fails_on_format_types_lints_tests_and_an_old_lock_file() -> Result<()> {
    let failing_example = "//! ```\n//! panic!();\n//! ```";
    let edits = [
        ["src/main.rs", "fn main", "fn  main", "fmt --all"],
        ["fuzz/src/main.rs", "fn main", "fn  main", "fmt --manifest-path"],
        ["Cargo.lock", "1.2.3", "1.2.2", "check --locked"],
        ["src/main.rs", "VERSION", "NOTHING", "check --locked"],
        ["tests/e2e.rs", "len()", "len() * 1", "clippy --locked"],
        [
            "fuzz/src/main.rs",
            "fn main() {}",
            "fn main() {}\nfn unused() {}",
            "clippy --locked --manifest",
        ],
        ["tests/e2e.rs", "5", "6", "test --locked"],
        ["crates/model/src/lib.rs", "//! Words.", failing_example, "test --locked"],
    ];
    breaks(&Sample::new()?, Step::Ci, &edits)
}

#[test]
fn versions_fails_on_each_place_that_disagrees() -> Result<()> {
    let sample = Sample::new()?;
    sample.project.git("tag v1.2.3")?.read()?;
    let own_version = "version = \"1.2.3\"";
    let edits = [
        [
            "crates/model/Cargo.toml",
            "version.workspace = true",
            own_version,
            "model/Cargo.toml lacks",
        ],
        ["Cargo.lock", "1.2.3", "1.2.2", "Cargo.lock lacks wtk-handoff 1.2.3"],
        ["Cargo.toml", "1.2.3", "1.3.0", "HEAD is tagged v1.2.3"],
        ["README.md", "1.95", "1.90", "README.md asks for Rust 1.90"],
    ];
    breaks(&sample, Step::Versions, &edits)?;
    assert_fails(run(&sample, Step::Versions, "echo wtk-handoff 1.2.2"), "the binary is");
    Ok(())
}

#[test]
fn generated_fails_on_a_page_that_is_missing_changed_or_left_over() -> Result<()> {
    let sample = Sample::new()?;
    let rewrite = || generate::rewrite(&sample.workspace.root, &sample.binary(SOUND)?);
    assert_fails(run(&sample, Step::Generated, SOUND), "docs/commands.md, docs/schemas/a.json");
    rewrite()?;
    sample.project.write("docs/schemas/old.json", "{}")?;
    assert_fails(run(&sample, Step::Generated, SOUND), "date: docs/schemas/old.json;");
    assert_fails(run(&sample, Step::Generated, "true"), "wrote nothing");
    rewrite()?;
    let edits = [
        ["docs/commands.md", "docs", "edited", "date: docs/commands.md;"],
        ["docs/schemas/a.json", "{}", "[]", "date: docs/schemas/a.json;"],
    ];
    breaks(&sample, Step::Generated, &edits)
}

#[test]
fn links_fails_on_a_missing_file_or_heading() -> Result<()> {
    let sample = Sample::new()?;
    sample.project.write("docs/a.md", "# Use\n## Use\n[x](#use-1) <https://example.com>\n")?;
    let edits = [
        ["README.md", "architecture.md", "gone.md", "README.md: docs/gone.md#the-crates: no such"],
        ["README.md", "#the-crates", "#crates", "no such heading"],
        ["docs/a.md", "## Use", "## Other", "docs/a.md: #use-1: no such heading"],
        ["docs/a.md", "#use-1", "../../home", "outside the repository"],
    ];
    breaks(&sample, Step::Links, &edits)
}

#[test]
fn formats_fails_when_its_tests_fail_or_none_runs() -> Result<()> {
    let edits = [
        ["tests/e2e.rs", "5", "6", "formats::block ... FAILED"],
        ["tests/e2e.rs", "mod formats", "mod other", "no test named"],
        ["tests/e2e.rs", "#[test]", "#[test] #[ignore]", "no test named"],
    ];
    breaks(&Sample::new()?, Step::Formats, &edits)
}

#[test]
fn an_install_fails_on_a_binary_that_gives_a_wrong_answer() -> Result<()> {
    let sample = Sample::new()?;
    run(&sample, Step::InstallArchive, SOUND)?;
    for (right, wrong, message) in [
        ("1.2.3", "1.2.2", "the binary is"),
        ("checkpoint)", "checkpoint) exit 2;", "should exit with 0"),
        ("passed", "open", "`prove` should give passed"),
        ("ready", "done", "`recover` should give ready"),
        ("grep -q again", "false", "should exit with 3"),
    ] {
        assert_fails(run(&sample, Step::InstallArchive, &SOUND.replace(right, wrong)), message);
    }
    Ok(())
}

#[test]
fn the_archive_is_whole_repeatable_and_guarded_by_its_checksum() -> Result<()> {
    let sample = Sample::new()?;
    let make = || archive::make(&Release::of(&sample.workspace, &sample.binary(SOUND)?)?);
    let archive = make()?;
    let bytes = fs::read(&archive)?;
    assert_eq!(fs::read(make()?)?, bytes);

    let unpacked = archive::unpack(&archive, &sample.workspace.target.join("unpacked"))?;
    let held = files::under(&unpacked.with_file_name(""))?;
    for file in ["LICENSE-APACHE", "LICENSE-MIT", "man/commands.md", "completions/commands.md"] {
        assert!(held.contains(&file.into()), "{file} is not among {held:?}");
    }

    fs::write(&archive, [bytes.as_slice(), b"x"].concat())?;
    assert_fails(install::from_archive(&sample.workspace, &archive), "fails its checksum");
    Ok(())
}

#[test]
fn the_wheel_and_the_npm_packages_install_the_binary_that_they_were_given() -> Result<()> {
    let sample = Sample::new()?;
    for (step, installer) in
        [(Step::InstallWheel, "python3 -c 'import ensurepip'"), (Step::InstallNpm, "npm -v")]
    {
        if sample.project.command("sh", "-c")?.arg(installer).read().is_err() {
            wtk_skip::because(&format!("`{installer}` fails"));
            continue;
        }
        run(&sample, step, SOUND)?;
        assert_fails(run(&sample, step, &SOUND.replace("ready", "blocked")), "does not work");
    }
    Ok(())
}

#[test]
fn the_front_package_says_in_one_line_what_it_lacks() -> Result<()> {
    let sample = Sample::new()?;
    let [front, _] = npm::make(&Release::of(&sample.workspace, &sample.binary(SOUND)?)?)?;
    sample.project.command("tar", "xzf")?.arg(front).read()?;
    for (platform, cause) in
        [("Linux aarch64", "linux-arm64, the package"), ("FreeBSD amd64", "no package for FreeBSD")]
    {
        let script =
            format!("uname() {{ echo {platform}; }}; exec 2>&1; . package/bin/wtk-handoff");
        let said =
            sample.project.command("sh", "-c")?.args([&script, "README.md"]).read_with_exit(1)?;
        assert!(said.contains(cause) && said.lines().count() == 1, "{said}");
    }
    Ok(())
}

#[test]
fn a_binary_that_needs_a_new_glibc_is_not_portable() -> Result<()> {
    let sample = Sample::new()?;
    run(&sample, Step::Portable, "\0GLIBC_2.2.5\0GLIBC_2.28\0")?;
    assert_fails(run(&sample, Step::Portable, "\0GLIBC_2.28\0GLIBC_2.34\0"), "needs glibc 2.34");
    Ok(())
}

#[test]
fn the_path_install_takes_the_files_and_the_git_install_takes_the_commit() -> Result<()> {
    let sample = Sample::new()?;
    // The sample's program builds and states its version, but can do nothing else.
    assert_fails(run(&sample, Step::InstallPath, ""), "the installed binary does not work");
    sample.project.write("src/main.rs", "broken")?;
    sample.project.commit("Break the build")?;
    assert_fails(run(&sample, Step::InstallPath, ""), "could not compile");
    sample.project.git("checkout HEAD~ -- src/main.rs")?.read()?;
    assert_fails(run(&sample, Step::InstallPath, ""), "the installed binary does not work");
    assert_fails(run(&sample, Step::InstallGit, ""), "could not compile");
    Ok(())
}

#[test]
fn audit_fails_when_the_product_objects_to_the_checkout() -> Result<()> {
    let sample = Sample::new()?;
    breaks(&sample, Step::Audit, &[["README.md", "It needs", "damaged", "audit` should exit"]])
}

#[test]
fn a_failed_step_fails_the_whole() -> Result<()> {
    let sample = Sample::new()?;
    let audit =
        |script| super::run(&sample.workspace, Some(Step::Audit), &|| sample.binary(script));
    audit("true")?;
    assert_fails(audit("false"), "not fit to release: audit failed");
    Ok(())
}
