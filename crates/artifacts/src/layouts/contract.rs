//! Puts a contract together from a checklist and the plans behind it.

use wtk_model::{Contract, Task};

use super::Artifacts;
use crate::page::{File, Page};
use crate::parts::{checklist, criteria, handoff, objective, receipt, terms};
use crate::paths;

/// The contract that `pages` make together. The objective and receipt of an earlier one win.
pub(super) fn contract<'a>(mut pages: impl Iterator<Item = &'a Page<'a>> + Clone) -> Contract {
    let mut contract = Contract { criteria: criteria::read(pages.clone()), ..Contract::default() };
    for page in pages.clone() {
        contract.files.push(page.path.to_owned());
        terms::read(page, &mut contract);
    }
    let stated = pages.clone().find_map(objective::stated);
    contract.objective = stated.or_else(|| pages.clone().find_map(objective::introduced));
    // Where there is a plan, it is the plan that must be approved.
    let is_plan =
        |page: &&Page| page.path.starts_with(paths::FEATURES) && page.path.ends_with("/plan.md");
    contract.receipt = match pages.clone().find(is_plan) {
        Some(plan) => receipt::read(plan),
        None => pages.find_map(receipt::read),
    };
    contract
}

/// Reads the checklist of `task`, which is `page` unless it is gone, with the `plans` behind it.
pub(super) fn with_checklist(task: &Task, page: Option<&Page>, plans: &[File]) -> Artifacts {
    let plans: Vec<_> = plans.iter().map(File::page).collect();
    let mut contract = contract(plans.iter().chain(page));
    match page {
        Some(page) => checklist::read(page, &mut contract),
        None => contract.missing.push(task.handoff.clone()),
    }
    Artifacts { contract, notes: page.map(handoff::of_checklist).unwrap_or_default() }
}
