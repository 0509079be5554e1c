//! `wtk-handoff status`.

use std::path::{Path, PathBuf};

use anstyle::Style;
use serde::Serialize;
use wtk_commands::{Result, Status, TaskStatus};
use wtk_model::words;

use crate::context::Context;
use crate::exit::Exit;
use crate::printout::{self, BAD, BOLD, PLAIN, Present, Printout};

#[derive(Debug, clap::Args)]
#[command(after_help = "Examples:\n  wtk-handoff status --json\n  wtk-handoff status --all")]
pub(crate) struct Args {
    /// Every project in every worktree; what waits for a person comes first
    #[arg(long)]
    all: bool,
}

pub(super) fn run(args: &Args, context: &Context) -> Result<Exit> {
    let project = context.project()?;
    if args.all {
        let status = wtk_commands::status_everywhere(&project)?;
        context.output.print(&Everywhere { status: &status, root: project.root() })?;
    } else {
        context.output.print(&wtk_commands::status(&project)?)?;
    }
    Ok(Exit::Success)
}

#[derive(Serialize)]
#[serde(transparent)]
struct Everywhere<'a> {
    status: &'a Status,
    #[serde(skip)]
    root: &'a Path,
}

impl Present for Everywhere<'_> {
    fn present(&self, printout: &mut Printout) {
        for finding in &self.status.findings {
            printout.line(BAD, &finding.message);
        }
        if self.status.tasks.is_empty() {
            printout.line(PLAIN, "No task is on record in any worktree.");
            return present_plans(self.status, printout);
        }
        let header = ["TASK", "WHERE", "BRANCH", "WAITING", "UPDATED", "CHECKS", "VERDICT"];
        let row = |task: &TaskStatus| {
            let [name, _, _, checks, verdict] = row(task);
            let cell = |text: String| (PLAIN, if text.is_empty() { "-".into() } else { text });
            let (branch, updated) = (task.branch.clone(), task.updated.map(words::minute));
            let (branch, updated) =
                (cell(branch.unwrap_or_default()), cell(updated.unwrap_or_default()));
            [
                name,
                cell(self.folder(task)),
                branch,
                cell(words::some_of(&task.waiting, 4)),
                updated,
                checks,
                verdict,
            ]
        };
        let header = header.map(|it| (BOLD, it.to_owned()));
        let rows: Vec<_> =
            std::iter::once(header).chain(self.status.tasks.iter().map(row)).collect();
        printout.table(&rows);
        present_plans(self.status, printout);
    }
}

impl Everywhere<'_> {
    /// The project's folder, from the top of this worktree if it is near.
    fn folder(&self, task: &TaskStatus) -> String {
        let top = Path::new(task.task.checkout.as_deref().unwrap_or_default());
        let beside = || Some(Path::new("..").join(top.strip_prefix(self.root.parent()?).ok()?));
        let top = top
            .strip_prefix(self.root)
            .map(Path::to_owned)
            .ok()
            .or_else(beside)
            .unwrap_or_else(|| top.to_owned());
        let folder: PathBuf =
            top.join(task.task.project.as_deref().unwrap_or(".")).components().collect();
        folder.display().to_string()
    }
}

impl Present for Status {
    fn present(&self, printout: &mut Printout) {
        for finding in &self.findings {
            printout.line(BAD, &finding.message);
        }
        if self.tasks.is_empty() {
            printout.line(PLAIN, "No task is on record here.");
        } else {
            let header =
                ["TASK", "ROUTE", "PHASE", "CHECKS", "VERDICT"].map(|it| (BOLD, it.to_owned()));
            let rows: Vec<_> = std::iter::once(header).chain(self.tasks.iter().map(row)).collect();
            printout.table(&rows);
        }
        present_plans(self, printout);
        if self.has_other_places {
            printout
                .line(PLAIN, "`wtk-handoff status --all` adds the other worktrees and packages.");
        }
    }
}

fn present_plans(status: &Status, printout: &mut Printout) {
    printout.row("Plans", wtk_render::open_plans(&status.plans));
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
