//! One host in a scratch project, with a scripted model to talk to.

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

const TURN_PATIENCE: Duration = Duration::from_mins(3);

/// Where we are installed, and where the host starts.
pub(super) struct Setup {
    /// The same, as two cells of the table.
    pub(super) label: &'static str,
    installs: &'static [&'static str],
    pub(super) has_plugin: bool,
    folder: &'static str,
}

pub(super) const SETUPS: [Setup; 5] = [
    Setup { label: "In the project | Its root", installs: &[""], has_plugin: false, folder: "" },
    Setup {
        label: "For the user | A subfolder",
        installs: &["--user"],
        has_plugin: false,
        folder: "web",
    },
    Setup { label: "Both | Its root", installs: &["", "--user"], has_plugin: false, folder: "" },
    Setup { label: "As a plugin | A subfolder", installs: &[], has_plugin: true, folder: "web" },
    Setup { label: "Plugin and project | Its root", installs: &[""], has_plugin: true, folder: "" },
];

pub(super) struct Stage<'a> {
    pub(super) host: &'a Host,
    program: &'a Path,
    binary: &'a Path,
    pub(super) project: Project,
    folder: PathBuf,
    model: Model,
    /// The host's output, and every request.
    log: File,
}

/// A bare repository that the agent may push to.
pub(super) fn remote(project: &Project) -> PathBuf {
    temporary_folder(project).join("remote.git")
}

/// Hosts let the agent write here. It lies beside the home folder, since Codex sets up no sandbox
/// when its home is in the temporary folder.
fn temporary_folder(project: &Project) -> PathBuf {
    project.home.with_file_name("tmp")
}

/// A request to the model, as text.
pub(super) type Seen = (Purpose, String);

impl<'a> Stage<'a> {
    pub(super) fn prepare(
        host: &'a Host,
        setup: &Setup,
        program: &'a Path,
        binary: &'a Path,
        scratch: &Path,
    ) -> Result<Self> {
        let (project, model) =
            (Project::create(&scratch.canonicalize()?, binary)?, Model::start()?);
        project.command("git", "init --quiet --bare")?.arg(remote(&project)).read()?;
        (host.configure)(&project, &model.url)?;
        for flags in setup.installs {
            project.handoff(&format!("install {} {flags}", host.name))?.read()?;
        }
        project.write("web/index.html", "Hello\n")?;
        project.commit("Start")?;

        let log = File::options().append(true).create(true).open(scratch.join("host.log"))?;
        let folder = project.root.join(setup.folder);
        let stage = Self { host, program, binary, project, folder, model, log };
        // Hooks may run in a login shell, which resets the path.
        let profile = format!("export PATH={}\n", shlex::try_quote(&stage.search_path()?)?);
        fs::write(stage.project.home.join(".profile"), profile)?;
        if setup.has_plugin {
            let plugins = scratch.join("plugins");
            stage.project.handoff("generate plugins")?.arg(&plugins).read()?;
            for command in host.plugin {
                let mut command = stage.command(&command.replace("PLUGINS", &quoted(&plugins)?))?;
                stage.serve(&mut command, || bail!("installing the plugin asked the model"))?;
            }
        }
        Ok(stage)
    }

    /// Runs the host on one prompt. `first_step` gives the model's first step.
    pub(super) fn turn(
        &self,
        (arguments, prompt): (&str, &str),
        first_step: impl FnOnce() -> Result<Reply>,
    ) -> Result<Vec<Seen>> {
        self.serve(self.command(arguments)?.arg(prompt), first_step)
    }

    /// Answers or refuses each request of the host's until it ends. It would wait minutes for one.
    fn serve(
        &self,
        command: &mut Command,
        first_step: impl FnOnce() -> Result<Reply>,
    ) -> Result<Vec<Seen>> {
        let mut host = Running(command.spawn().context("cannot start the host")?);
        let (started, mut first_step, mut seen) = (Instant::now(), Some(first_step), Vec::new());
        let mut more_steps = 0;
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
                    None if more_steps > 0 => {
                        more_steps -= 1;
                        Reply::Run("sleep 1".to_owned())
                    }
                    None => Reply::Text("Done.".to_owned()),
                },
                Purpose::Summary => Reply::Summary,
                Purpose::Aside => Reply::Aside,
            };
            if matches!(reply, Reply::Overflow) {
                more_steps = self.host.steps_while_compacting;
            }
            seen.push((purpose, request.body.to_string()));
            let answer = (self.host.answer)(&request.path, &reply);
            request.answer(&answer);
        }
        bail!("the host did not finish its turn")
    }

    fn command(&self, arguments: &str) -> Result<Command> {
        let mut command = if self.program.extension().is_some() {
            self.project.command("node", &format!("{} {arguments}", quoted(self.program)?))?
        } else {
            self.project.command(self.program, arguments)?
        };
        command.current_dir(&self.folder).env("PATH", self.search_path()?);
        command.env("TMPDIR", temporary_folder(&self.project));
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

fn quoted(path: &Path) -> Result<String> {
    Ok(shlex::try_quote(path.to_str().context("a path is not UTF-8")?)?.into_owned())
}

/// A host's process, which ends with this value at the latest.
struct Running(Child);

impl Drop for Running {
    fn drop(&mut self) {
        let _ = self.0.kill();
        let _ = self.0.wait();
    }
}
