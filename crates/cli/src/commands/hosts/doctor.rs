//! `wtk-handoff doctor`.

use schemars::JsonSchema;
use serde::Serialize;
use wtk_commands::Result;
use wtk_commands::doctor::{self, Diagnosis, Health};

use crate::context::Context;
use crate::exit::Exit;
use crate::printout::{BAD, GOOD, PLAIN, Present, Printout, WARNING};

const AFTER_HELP: &str = "\
It writes nothing, gives the fix for each problem, and exits 3 if there is one.

Example:
  wtk-handoff doctor";

#[derive(Debug, clap::Args)]
#[command(after_help = AFTER_HELP)]
pub(crate) struct Args {}

#[derive(Serialize, JsonSchema)]
pub(crate) struct Checkup {
    /// Whether no check is a problem.
    ok: bool,
    /// One for each part of the setup.
    checks: Vec<Diagnosis>,
}

pub(super) fn run(context: &Context) -> Result<Exit> {
    let project = context.project()?;
    let mut checks = doctor::examine(&project);
    checks.extend(wtk_hosts::examine(&project));
    checks.push(wtk_hosts::examine_path());
    let ok = checks.iter().all(|check| check.status != Health::Problem);
    context.output.print(&Checkup { ok, checks })?;
    Ok(if ok { Exit::Success } else { Exit::Stale })
}

impl Present for Checkup {
    fn present(&self, printout: &mut Printout) {
        for Diagnosis { name, status, message, fix } in &self.checks {
            let (style, status) = match status {
                Health::Ok => (GOOD, "ok"),
                Health::Note => (WARNING, "note"),
                Health::Problem => (BAD, "problem"),
            };
            printout.label(name).span(style, format_args!("{status:9}")).line(PLAIN, message);
            if let Some(fix) = fix {
                printout.row("", [format!("{:9}{fix}", "fix")]);
            }
        }
    }
}
