//! `wtk-handoff install` and `uninstall`.

use schemars::JsonSchema;
use serde::Serialize;
use wtk_commands::doctor::Health;
use wtk_commands::{Project, Result};
use wtk_hosts::{FileChange, Host, Plan, Site};
use wtk_model::words;

use crate::context::Context;
use crate::exit::Exit;
use crate::printout::{PLAIN, Present, Printout};

pub(super) const AFTER_INSTALL: &str = "\
It changes the project's files, or with --user your own, and keeps all else in them as it is. They
name no path on this machine, so a project's can be committed.

Examples:
  wtk-handoff install
  wtk-handoff install claude
  wtk-handoff install claude --user
  wtk-handoff install codex --dry-run";

pub(super) const AFTER_UNINSTALL: &str = "\
Tasks and their records stay.

Examples:
  wtk-handoff uninstall claude --user
  wtk-handoff uninstall claude";

#[derive(Debug, clap::Args)]
pub(crate) struct InstallArgs {
    /// The program that runs the agent; leave it out to list those that you have
    #[arg(value_parser = super::host_parser())]
    host: Option<Host>,
    #[command(flatten)]
    flags: Flags,
}

#[derive(Debug, clap::Args)]
pub(crate) struct UninstallArgs {
    /// The program that runs the agent
    #[arg(value_parser = super::host_parser())]
    host: Host,
    #[command(flatten)]
    flags: Flags,
}

#[derive(Debug, clap::Args)]
struct Flags {
    /// Your own settings, for every project, in place of this project's
    #[arg(long)]
    user: bool,
    /// Show the changes and make none
    #[arg(long)]
    dry_run: bool,
}

impl Flags {
    fn site(&self, host: Host, context: &Context) -> Result<Site> {
        if self.user {
            return Ok(Site::user(host)?);
        }
        let site = Site::project(context.project()?.dir(), host);
        Ok(if site.is_in_home() { Site::user(host)? } else { site })
    }
}

pub(super) fn install(
    InstallArgs { host, flags }: &InstallArgs,
    context: &Context,
) -> Result<Exit> {
    let Some(host) = *host else { return super::found::list(context) };
    let plan = Plan::install(&flags.site(host, context)?)?;
    let mut outcome = carry_out(&plan, host, flags, ["installed", "already installed"])?;
    let path = wtk_hosts::examine_path();
    if let (Health::Problem, Some(fix)) = (path.status, path.fix) {
        outcome.steps.insert(0, format!("{}: {fix}.", path.message));
    }
    context.output.print(&outcome)?;
    Ok(Exit::Success)
}

pub(super) fn uninstall(
    UninstallArgs { host, flags }: &UninstallArgs,
    context: &Context,
) -> Result<Exit> {
    let site = flags.site(*host, context)?;
    let plan = Plan::uninstall(&site)?;
    // Without `--user`, the project's installation is the one that is being removed.
    let project = if flags.user { context.project().ok() } else { None };
    let elsewhere = wtk_hosts::ways_to_remove_the_rest(&site, project.as_ref().map(Project::dir));
    let needless = if elsewhere.is_empty() { "not installed" } else { "not installed there" };
    let mut outcome = carry_out(&plan, *host, flags, ["uninstalled", needless])?;
    outcome.steps.extend(elsewhere);
    context.output.print(&outcome)?;
    Ok(Exit::Success)
}

fn carry_out(
    plan: &Plan,
    host: Host,
    flags: &Flags,
    [done, needless]: [&str; 2],
) -> Result<Installed> {
    let changes = plan.changes();
    let summary = match (changes.len(), flags.dry_run) {
        (0, _) => format!("{needless}; nothing changed"),
        (files, true) => format!("{} would change", words::count(files, "file")),
        (_, false) => done.to_owned(),
    };
    if !flags.dry_run {
        plan.apply()?;
    }
    Ok(Installed {
        host: host.name(),
        changed: !changes.is_empty(),
        files: changes.iter().map(InstalledFile::new).collect(),
        steps: plan.steps().to_vec(),
        diff: if flags.dry_run {
            Some(changes.iter().map(FileChange::diff).collect())
        } else {
            None
        },
        summary,
    })
}

#[derive(Serialize, JsonSchema)]
pub(crate) struct Installed {
    /// The host's name.
    host: &'static str,
    /// Whether any file changed; on a dry run, whether one would.
    changed: bool,
    /// The files that did.
    files: Vec<InstalledFile>,
    /// What is left to the user.
    steps: Vec<String>,
    /// On a dry run, the unified diff of what would be written.
    #[serde(skip_serializing_if = "Option::is_none")]
    diff: Option<String>,
    #[serde(skip)]
    summary: String,
}

#[derive(Serialize, JsonSchema)]
#[schemars(rename = "File")]
struct InstalledFile {
    path: String,
    action: Action,
}

#[derive(Clone, Copy, PartialEq, Serialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
enum Action {
    Created,
    Changed,
    Removed,
}

impl InstalledFile {
    fn new(change: &FileChange) -> Self {
        let action = match (&change.old, &change.new) {
            (None, _) => Action::Created,
            (_, None) => Action::Removed,
            _ => Action::Changed,
        };
        Self { path: change.path.clone(), action }
    }
}

impl Present for Installed {
    fn present(&self, printout: &mut Printout) {
        printout.diff(self.diff.as_deref().unwrap_or_default());
        printout.line(PLAIN, format_args!("{}: {}.", self.host, self.summary));
        if self.diff.is_some() {
            return;
        }
        let labels = [
            (Action::Created, "Created"),
            (Action::Changed, "Changed"),
            (Action::Removed, "Removed"),
        ];
        for (action, label) in labels {
            printout
                .row(label, self.files.iter().filter(|it| it.action == action).map(|it| &it.path));
        }
        printout.row("Left to you", &self.steps);
    }
}
