//! Which files make up a task on each route.

mod agentit;
mod lean;
pub(crate) mod modular;
mod project;

use wtk_model::{Contract, Layout, Notes, Report, Task};

use crate::page::{File, Page};
use crate::parts::{checklist, criteria, handoff, objective, receipt, reports, terms};
use crate::{Error, Files, layout};

/// All that a task's own files say.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Artifacts {
    /// What must be built, and how it is proven.
    pub contract: Contract,
    /// What people wrote beside our block.
    pub notes: Notes,
}

/// Reads `task`. A file that is gone is no error: the contract lists it as missing.
///
/// A private task has no contract here, only notes.
pub fn read(task: &Task, files: &impl Files) -> Result<Artifacts, Error> {
    let file = File::load(files, task.handoff.clone())?;
    let page = file.as_ref().map(File::page);
    let mut artifacts = match (task.id.layout, &page) {
        (Layout::Project, page) if !task.id.is_project() => {
            project::feature(task, page.as_ref(), files)?
        }
        (Layout::Private, page) => Artifacts {
            notes: page.as_ref().map(handoff::of_checklist).unwrap_or_default(),
            ..Artifacts::default()
        },
        (Layout::Lean, page) => lean::read(task, page.as_ref(), files)?,
        (Layout::Modular, page) => modular::read(task, page.as_ref(), files)?,
        (Layout::Project, Some(page)) => project::itself(page, files)?,
        (Layout::Agentit, Some(page)) => agentit::read(page),
        (Layout::Project | Layout::Agentit, None) => Artifacts {
            contract: Contract { missing: vec![task.handoff.clone()], ..Contract::default() },
            ..Artifacts::default()
        },
    };
    artifacts.contract.reports.extend(verification(task, files)?);
    Ok(artifacts)
}

/// Whether a verification report gives the whole of `task` a pass. Only that report is read.
pub fn is_verified(task: &Task, files: &impl Files) -> Result<bool, Error> {
    Ok(verification(task, files)?.is_some_and(|report| report.verified))
}

fn verification(task: &Task, files: &impl Files) -> Result<Option<Report>, Error> {
    let Some(path) = layout::verification_file(task) else { return Ok(None) };
    Ok(File::load(files, path)?.map(|file| reports::verification(&file.page())))
}

/// The contract that `pages` make together. The objective and receipt of an earlier one win.
fn contract<'a>(mut pages: impl Iterator<Item = &'a Page<'a>> + Clone) -> Contract {
    let mut contract = Contract { criteria: criteria::read(pages.clone()), ..Contract::default() };
    for page in pages.clone() {
        contract.files.push(page.path.to_owned());

        terms::read(page, &mut contract);
    }
    let stated = pages.clone().find_map(objective::stated);
    contract.objective = stated.or_else(|| pages.clone().find_map(objective::introduced));
    // Where there is a plan, it is the plan that must be approved.
    let is_plan =
        |page: &&Page| page.path.starts_with(layout::FEATURES) && page.path.ends_with("/plan.md");
    contract.receipt = match pages.clone().find(is_plan) {
        Some(plan) => receipt::read(plan),
        None => pages.find_map(receipt::read),
    };
    contract
}

/// Reads the checklist of `task`, which is `page` unless it is gone, with the `plans` behind it.
fn with_checklist(task: &Task, page: Option<&Page>, plans: &[File]) -> Artifacts {
    let plans: Vec<_> = plans.iter().map(File::page).collect();
    let mut contract = contract(plans.iter().chain(page));
    match page {
        Some(page) => checklist::read(page, &mut contract),
        None => contract.missing.push(task.handoff.clone()),
    }
    Artifacts { contract, notes: page.map(handoff::of_checklist).unwrap_or_default() }
}
