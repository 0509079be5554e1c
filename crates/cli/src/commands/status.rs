//! `wtk-handoff status`.

use anstyle::Style;
use wtk_commands::{Result, Status, TaskStatus};
use wtk_model::words;

use crate::context::Context;
use crate::exit::Exit;
use crate::printout::{self, BAD, BOLD, PLAIN, Present, Printout};

#[derive(Debug, clap::Args)]
#[command(after_help = "Example:\n  wtk-handoff status --json")]
pub(crate) struct Args {}

pub(super) fn run(context: &Context) -> Result<Exit> {
    context.output.print(&wtk_commands::status(&context.project()?)?)?;
    Ok(Exit::Success)
}

impl Present for Status {
    fn present(&self, printout: &mut Printout) {
        for finding in &self.findings {
            printout.line(BAD, &finding.message);
        }
        if self.tasks.is_empty() {
            return printout.line(PLAIN, "No task is on record here.");
        }
        let header =
            ["TASK", "ROUTE", "PHASE", "CHECKS", "VERDICT"].map(|it| (BOLD, it.to_owned()));
        let rows: Vec<_> = std::iter::once(header).chain(self.tasks.iter().map(row)).collect();
        printout.table(&rows);
    }
}

fn row(task: &TaskStatus) -> [(Style, String); 5] {
    let checks = match task.checks.total {
        0 => "-".to_owned(),
        total => format!("{}/{total} passed", task.checks.passed),
    };
    let error = task.error.as_ref().map(|error| format!(": {error}"));
    let landed = task.landed_on.as_ref().map(|branch| format!(", landed on {branch}"));
    let remark = error.or(landed).unwrap_or_default();
    [
        (PLAIN, task.task.name.clone()),
        (PLAIN, task.task.layout.to_string()),
        (PLAIN, words::clip(task.phase.as_deref().unwrap_or("-"), 24)),
        (PLAIN, checks),
        (printout::of_verdict(task.verdict), format!("{}{remark}", task.verdict)),
    ]
}
