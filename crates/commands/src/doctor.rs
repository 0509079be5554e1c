//! `doctor`: whether Git, the artifacts and the private state are in working order.

mod private_state;

use schemars::JsonSchema;
use serde::Serialize;
use wtk_git::Repository;
use wtk_model::{FindingCode, words};
use wtk_tasks::{LoadedTask, ProjectView};

use crate::{Error, Project, Result};

/// Findings about the files themselves. The others are about the work, and are `recover`'s to tell.
const FAULTS: [FindingCode; 5] = [
    FindingCode::BlockDamaged,
    FindingCode::BlockMissing,
    FindingCode::BindingEdited,
    FindingCode::ContractMissing,
    FindingCode::ChecksUnreadable,
];

/// The first Git that can fetch and leave `FETCH_HEAD` alone.
const OLDEST_GIT: [u32; 2] = [2, 29];

/// How one part of the setup stands.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
pub enum Health {
    /// It is in order.
    Ok,
    /// It works, with a limit that is worth knowing.
    Note,
    /// It needs mending.
    Problem,
}

/// What was found about one part of the setup.
#[derive(Debug, Serialize, JsonSchema)]
pub struct Diagnosis {
    /// The part.
    pub name: &'static str,
    /// How it stands.
    pub status: Health,
    /// What was found.
    pub message: String,
    /// What to do about it.
    pub fix: Option<String>,
}

impl Diagnosis {
    /// The part `name` is in order.
    pub fn ok(name: &'static str, message: impl Into<String>) -> Self {
        Self { name, status: Health::Ok, message: message.into(), fix: None }
    }

    /// The part `name` works, with a limit.
    pub fn note(name: &'static str, message: impl Into<String>, fix: impl Into<String>) -> Self {
        Self { status: Health::Note, ..Self::problem(name, message, fix) }
    }

    /// The part `name` needs mending.
    pub fn problem(name: &'static str, message: impl Into<String>, fix: impl Into<String>) -> Self {
        Self { name, status: Health::Problem, message: message.into(), fix: Some(fix.into()) }
    }

    /// Looking at the part `name` failed.
    pub fn failed(name: &'static str, error: &Error) -> Self {
        let said = error.report().error;
        Self::problem(name, said.message, said.help)
    }
}

/// Looks at Git, every task's files and the private state. It writes nothing.
pub fn examine(project: &Project) -> Vec<Diagnosis> {
    let failed = |name, error: Error| Diagnosis::failed(name, &error.seen_from(project));
    let git = git(project).unwrap_or_else(|error| failed("git", error));
    let artifacts = if git.status == Health::Problem {
        vec![Diagnosis::note("artifacts", "not examined", "mend Git first")]
    } else {
        artifacts(project).unwrap_or_else(|error| vec![failed("artifacts", error)])
    };
    [git].into_iter().chain(artifacts).chain(private_state::examine(project)).collect()
}

fn git(project: &Project) -> Result<Diagnosis> {
    let Some(repo) = Repository::discover(project.root())? else {
        return Ok(Diagnosis::note("git", "no repository, so no check can pass", "git init"));
    };
    let version = repo.version()?;
    if is_too_old(&version) {
        let [major, minor] = OLDEST_GIT;
        let message = format!("version {version} is older than {major}.{minor}");
        let fix = format!("install Git {major}.{minor} or later");
        return Ok(Diagnosis::problem("git", message, fix));
    }
    repo.observe()?.finish(&repo, &wtk_git::Planning::new([]))?;
    Ok(Diagnosis::ok("git", format!("version {version} reads this checkout")))
}

/// Vendors add to the number, as in `2.39.5 (Apple Git-154)`. One that cannot be read passes.
fn is_too_old(version: &str) -> bool {
    let mut numbers = version.split(['.', ' ', '-']).map_while(|part| part.parse::<u32>().ok());
    numbers.next().zip(numbers.next()).is_some_and(|(major, minor)| [major, minor] < OLDEST_GIT)
}

fn artifacts(project: &Project) -> Result<Vec<Diagnosis>> {
    let view = ProjectView::lazily(project)?;
    let faults = view.each_task(
        |_| true,
        |task| {
            let loaded = LoadedTask::read(&view, task, None);
            let recovery = match loaded.and_then(|mut it| Ok(it.examine(&view)?.recovery())) {
                Ok(recovery) => recovery,
                Err(error) => {
                    return vec![Diagnosis::failed("artifacts", &error.seen_from(project))];
                }
            };
            // A state file that holds nothing but decisions needs no objective.
            let is_task = !task.id.is_project() || recovery.revision.is_some();
            let is_fault =
                |code| FAULTS.contains(&code) && (is_task || code != FindingCode::ContractMissing);
            let faults = recovery.findings.into_iter().filter(|finding| is_fault(finding.code));
            let name = &task.id.name;
            faults
                .map(|it| {
                    Diagnosis::problem(
                        "artifacts",
                        format!("{name}: {}", it.message),
                        it.repair.to_string(),
                    )
                })
                .collect()
        },
    );
    let mut found: Vec<_> = faults.into_iter().flatten().collect();
    if found.is_empty() {
        let message = match view.tasks.len() {
            0 => "no task yet".to_owned(),
            tasks => format!("{} can be read", words::count(tasks, "task")),
        };
        found.push(Diagnosis::ok("artifacts", message));
    }
    Ok(found)
}
