//! One feature, from its first checkpoint to its merge. Every command really runs.

use std::path::Path;

use anyhow::{Context as _, Result, ensure};

use crate::files;
use crate::project::Project;

const CHECKS: &str = ".specs/features/retry-policy/checks.md";

const FILES: [(&str, &str); 5] = [
    (CHECKS, include_str!("demo/checks.md")),
    ("src/retry.sh", "retries=2\ndelay() { echo $((1 << $1)); }\n"),
    ("src/legacy.sh", "retry_now() { echo 0; }\n"),
    ("tests/cap.sh", ". src/retry.sh\n[ \"$retries\" -le 2 ]\n"),
    ("tests/backoff.sh", ". src/retry.sh\n[ \"$(delay 3)\" -eq $((2 * $(delay 2))) ]\n"),
];

const SUCCESS: i32 = 0;
const STALE: i32 = 3;
const BLOCKED: i32 = 4;

pub(crate) fn run(binary: &Path) -> Result<()> {
    let folder = tempfile::tempdir()?;
    let project = Project::create(folder.path(), binary)?;
    for (path, text) in FILES {
        project.write(path, text)?;
    }
    project.commit("Plan the retry policy")?;

    println!("An agent is building the feature `retry-policy` in a throwaway Git project.");
    println!("The feature has two checks, C1 and C2, each with a command that proves it.");
    let demo = Demo(project);
    demo.checkpoint()?;
    demo.work_goes_on()?;
    demo.approval()?;
    demo.stale_proof()?;
    println!("\nEvery command exited as it should. The project is now deleted.");
    Ok(())
}

struct Demo(Project);

impl Demo {
    fn checkpoint(&self) -> Result<()> {
        chapter("1. Checkpoint");
        say("The agent records its next action, and what binds it.");
        self.handoff(
            "checkpoint --phase build --next 'Start the delay at 100 ms' \
             --constraint 'Keep exponential backoff' --limit 'No push and no deploy'",
            SUCCESS,
        )?;

        say(&format!("The record is one block in the feature's own file,\n{CHECKS}:"));
        let checks = files::read(&self.0.root.join(CHECKS))?;
        let (_, section) = checks.split_once("## Handoff").context("no Handoff section")?;
        println!("\n## Handoff");
        for line in section.lines() {
            // The comments that hold digests are long, and say nothing to a person.
            let is_long_comment = line.starts_with("<!--") && line.len() > 80;
            if is_long_comment { println!("{line:.60} … -->") } else { println!("{line}") }
        }
        Ok(())
    }

    fn work_goes_on(&self) -> Result<()> {
        chapter("2. Work goes on");
        say("The agent edits src/retry.sh and commits. Then it loses its context.");
        self.0.write("src/retry.sh", "retries=2\ndelay() { echo $((100 << $1)); }\n")?;
        self.0.commit("Start the delay at 100 ms")?;

        say("One command tells it what it was doing, and what has happened since.");
        self.handoff("recover", SUCCESS)
    }

    fn approval(&self) -> Result<()> {
        chapter("3. A pending approval");
        say("The next step needs a person's consent, so the agent records the question.");
        self.handoff(
            "checkpoint --next 'Delete src/legacy.sh' --ask 'Remove the legacy retry endpoint'",
            SUCCESS,
        )?;

        say("It loses its context again. Silence approved nothing: the action is held.");
        self.handoff("recover", BLOCKED)?;

        say("The person says yes. Once that is recorded, nobody is asked again.");
        self.handoff("approve --id A1 --source 'The user, in chat: yes, remove it'", SUCCESS)?;
        std::fs::remove_file(self.0.root.join("src/legacy.sh"))?;
        self.0.commit("Remove the legacy retry endpoint")
    }

    fn stale_proof(&self) -> Result<()> {
        chapter("4. A proof goes stale");
        say("The agent deletes the file, runs the proofs, and makes the merge depend on them.");
        self.handoff("prove", SUCCESS)?;
        self.handoff(
            "checkpoint --phase verify --next 'Merge the feature' --needs C1,C2",
            SUCCESS,
        )?;

        say("Someone edits src/retry.sh. The proofs passed on code that is no longer there.");
        self.0.write("src/retry.sh", "retries=1\ndelay() { echo $((100 << $1)); }\n")?;
        self.handoff("recover", STALE)?;

        say("The agent repairs that alone, and the merge may start.");
        self.handoff("prove", SUCCESS)
    }

    fn handoff(&self, arguments: &str, code: i32) -> Result<()> {
        let shown = if arguments.len() > 72 { " \\\n    --" } else { " --" };
        println!("\n$ wtk-handoff {}", arguments.replace(" --", shown));
        let status = self.0.handoff(arguments)?.status()?;
        ensure!(status.code() == Some(code), "expected exit {code}, but it ended with {status}");
        if code != SUCCESS {
            println!("(exit {code})");
        }
        Ok(())
    }
}

fn chapter(title: &str) {
    println!("\n\n{title}\n{}", "=".repeat(title.len()));
}

fn say(text: &str) {
    println!("\n# {}", text.replace('\n', "\n# "));
}
