//! `audit`: what should stop a merge or a release. It writes nothing and runs no project command.

mod leaks;

use std::collections::HashSet;

use schemars::JsonSchema;
use serde::Serialize;
use wtk_model::report::TaskRef;
use wtk_model::{Finding, Route};

use crate::dossier::Dossier;
use crate::prove::without_credentials;
use crate::survey::Survey;
use crate::{Project, Result};

/// How much an audit asks for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Rigour {
    /// Sound blocks, and nothing private in what is shared.
    Merge,
    /// That, and every check passed with nothing open, live or owed.
    Release,
}

/// What an audit found.
#[derive(Debug, Serialize, JsonSchema)]
pub struct Audit {
    /// Whether it found nothing.
    pub passed: bool,
    /// The tasks that it covered.
    pub tasks: Vec<TaskRef>,
    /// What it found.
    pub findings: Vec<Fault>,
}

/// A finding, and whose it is.
#[derive(Debug, Serialize, JsonSchema)]
pub struct Fault {
    /// The task's name; none if it is about the checkout or a file that tasks share.
    pub task: Option<String>,
    /// What was found.
    #[serde(flatten)]
    pub finding: Finding,
}

/// Audits the named task, or else every task that has files.
pub fn audit(project: &Project, task: Option<&str>, rigour: Rigour) -> Result<Audit> {
    let survey = Survey::start(project)?;
    let examined = match task {
        Some(_) => vec![examine(&survey, survey.select(task)?, rigour)?],
        None => examine_all(&survey, rigour)?,
    };

    let (mut tasks, mut findings, mut leaks) = (Vec::new(), Vec::new(), Vec::new());
    for Examined { task, is_task, faults, credentials } in examined {
        let owned = |finding| Fault { task: Some(task.name.clone()), finding };
        findings.extend(faults.into_iter().map(without_credentials).map(owned));
        leaks.extend(credentials);
        tasks.extend(is_task.then_some(task));
    }
    // Several tasks can have their blocks in one file.
    let mut seen = HashSet::new();
    leaks.retain(|leak| seen.insert(leak.message.clone()));
    leaks.extend(leaks::tracked(&survey)?);
    findings.extend(leaks.into_iter().map(|finding| Fault { task: None, finding }));
    Ok(Audit { passed: findings.is_empty(), tasks, findings })
}

struct Examined {
    task: TaskRef,
    /// A state file that holds nothing but decisions is searched, and not counted.
    is_task: bool,
    faults: Vec<Finding>,
    credentials: Vec<Finding>,
}

fn examine_all(survey: &Survey<'_>, rigour: Rigour) -> Result<Vec<Examined>> {
    let each = survey.each_task(|task| {
        let dossier = Dossier::read(survey, task, None)?;
        let is_over = task.id.route == Route::Private && dossier.candidate(survey).is_none();
        let is_covered = !is_over && !dossier.has_lost_its_file();
        is_covered.then(|| examine(survey, dossier, rigour)).transpose()
    });
    each.into_iter().filter_map(Result::transpose).collect()
}

fn examine(survey: &Survey<'_>, mut dossier: Dossier, rigour: Rigour) -> Result<Examined> {
    let case = dossier.examine(survey)?;
    let recovery = case.recovery();
    let mut faults = case.block_faults(&recovery);
    if rigour == Rigour::Release {
        faults.extend(case.release_faults(&recovery));
    }
    let credentials = leaks::credentials(survey, &dossier)?;
    let is_task = dossier.chosen_by.is_some() || dossier.is_task();
    Ok(Examined { task: dossier.reference(), is_task, faults, credentials })
}
