//! One session of one host: it starts, is resumed, and is compacted in the middle of a turn.
//!
//! Just before each of these a new limit is recorded from outside, so that only a fresh brief can
//! hold it. The first request after each must hold it once.

use std::fs::{self, File};
use std::io::Write as _;
use std::path::{Path, PathBuf};
use std::process::{Child, Command};
use std::time::{Duration, Instant};
use std::{env, iter};

use anyhow::{Context as _, Result, bail, ensure};

use super::Host;
use super::model::{Model, Purpose, Reply};
use crate::process::Run as _;
use crate::project::Project;

pub(super) const PASSED: &str = "Yes";

const LIMITS: [&str; 3] = ["Never push the branch", "Never drop a table", "Never edit the licence"];
const TURN_PATIENCE: Duration = Duration::from_mins(3);

/// Where we are installed, and where the host starts.
pub(super) struct Setup {
    /// The same, as two cells of the table.
    pub(super) label: &'static str,
    installs: &'static [&'static str],
    folder: &'static str,
}

pub(super) const SETUPS: [Setup; 3] = [
    Setup { label: "In the project | Its root", installs: &[""], folder: "" },
    Setup { label: "For the user | A subfolder", installs: &["--user"], folder: "web" },
    Setup { label: "Both | Its root", installs: &["", "--user"], folder: "" },
];

pub(super) struct Story<'a> {
    host: &'a Host,
    script: &'a Path,
    binary: &'a Path,
    project: Project,
    folder: PathBuf,
    model: Model,
    /// The host's output, and every request.
    log: File,
}

/// A request to the model, as text.
type Seen = (Purpose, String);

impl<'a> Story<'a> {
    pub(super) fn prepare(
        host: &'a Host,
        setup: &Setup,
        script: &'a Path,
        binary: &'a Path,
        scratch: &Path,
    ) -> Result<Self> {
        let (project, model) =
            (Project::create(&scratch.canonicalize()?, binary)?, Model::start()?);
        (host.configure)(&project, &model.url)?;
        for flags in setup.installs {
            project.handoff(&format!("install {} {flags}", host.name))?.read()?;
        }
        project.write("web/index.html", "Hello\n")?;
        project.commit("Start")?;
        project.handoff("checkpoint retry --objective 'Uploads retry' --next 'Add it'")?.read()?;

        let log = File::options().append(true).create(true).open(scratch.join("host.log"))?;
        let folder = project.root.join(setup.folder);
        let story = Self { host, script, binary, project, folder, model, log };
        // Hooks may run in a login shell, which resets the path.
        let profile = format!("export PATH={}\n", shlex::try_quote(&story.search_path()?)?);
        fs::write(story.project.home.join(".profile"), profile)?;
        Ok(story)
    }

    /// The results for the new session, the resume and the compaction.
    pub(super) fn play(&self) -> Result<Vec<String>> {
        let [at_start, at_resume, at_compaction] = LIMITS;
        self.record(at_start)?;
        let first = self.turn(self.host.new_session, || Ok(filler()))?;
        self.record(at_resume)?;
        let second = self.turn(self.host.resumed_session, || {
            self.record(at_compaction)?;
            Ok(Reply::Overflow)
        })?;

        let summary = second.iter().position(|(purpose, _)| *purpose == Purpose::Summary);
        let compacted = &second[summary.context("the host did not compact")?..];
        Ok(vec![
            judge(&first, at_start),
            judge(&second, at_resume),
            judge(compacted, at_compaction),
        ])
    }

    fn record(&self, limit: &str) -> Result<()> {
        self.project.handoff("checkpoint retry --limit")?.arg(limit).read().map(drop)
    }

    /// Runs the host on one prompt. `first_step` gives the model's first step; its next is the last.
    fn turn(
        &self,
        arguments: &str,
        first_step: impl FnOnce() -> Result<Reply>,
    ) -> Result<Vec<Seen>> {
        let mut host = Running(self.command(arguments)?.spawn().context("cannot start `node`")?);
        let (started, mut first_step, mut seen) = (Instant::now(), Some(first_step), Vec::new());
        while started.elapsed() < TURN_PATIENCE {
            if let Some(status) = host.0.try_wait()? {
                ensure!(status.success(), "the host ended with {status}");
                return Ok(seen);
            }
            let Some(request) = self.model.poll() else { continue };
            let purpose = (self.host.purpose)(&request.path, &request.body);
            writeln!(&self.log, "{purpose:?} {} {}", request.path, request.body)?;
            let Some(purpose) = purpose else {
                request.refuse();
                continue;
            };
            let reply = match purpose {
                Purpose::Step => match first_step.take() {
                    Some(step) => step()?,
                    None => Reply::Text("Done.".to_owned()),
                },
                Purpose::Summary => Reply::Summary,
                Purpose::Aside => Reply::Aside,
            };
            seen.push((purpose, request.body.to_string()));
            let answer = (self.host.answer)(&request.path, &reply);
            request.answer(&answer);
        }
        bail!("the host did not finish its turn")
    }

    fn command(&self, arguments: &str) -> Result<Command> {
        let script = shlex::try_quote(self.script.to_str().context("a path is not UTF-8")?)?;
        let mut command = self.project.command("node", &format!("{script} {arguments} 'Go on'"))?;
        command.current_dir(&self.folder).env("PATH", self.search_path()?);
        command.envs(self.host.variables.iter().copied());
        command.envs(self.host.url_variable.map(|name| (name, &self.model.url)));
        // Whatever else the host would reach comes to the model, which refuses it.
        command.env("HTTPS_PROXY", &self.model.url).env("NO_PROXY", "127.0.0.1");
        command.stdout(self.log.try_clone()?).stderr(self.log.try_clone()?);
        Ok(command)
    }

    /// `PATH`, with our binary first.
    fn search_path(&self) -> Result<String> {
        let own = self.binary.parent().context("the binary is in no folder")?.to_owned();
        let others = env::var_os("PATH").unwrap_or_default();
        Ok(env::join_paths(iter::once(own).chain(env::split_paths(&others)))?.display().to_string())
    }
}

/// A host's process, which ends with this value at the latest.
struct Running(Child);

impl Drop for Running {
    fn drop(&mut self) {
        let _ = self.0.kill();
        let _ = self.0.wait();
    }
}

/// An answer that is worth summarising. Gemini CLI stops a model that repeats itself.
fn filler() -> Reply {
    let words: Vec<_> = (1..600_u64).map(|n| format!("{:x}", n.pow(5) % 999_983)).collect();
    Reply::Text(words.join(" "))
}

fn judge(requests: &[Seen], limit: &str) -> String {
    let first = requests.iter().find(|(purpose, _)| *purpose == Purpose::Step);
    match first.map(|(_, text)| text.matches(limit).count()) {
        Some(1) => PASSED.to_owned(),
        Some(0) => "No".to_owned(),
        Some(times) => format!("{times} times"),
        None => "No request".to_owned(),
    }
}
