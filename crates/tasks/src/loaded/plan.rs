//! The contract of a private task that follows another workflow's plan.

use std::collections::{HashMap, HashSet};
use std::path::Path;

use wtk_artifacts::{Disk, plans};
use wtk_model::{Check, CheckId, Digest, Following};
use wtk_reconcile::{Observed, commands_of, terms};

use super::LoadedTask;
use crate::{Error, Project, ProjectView, Result};

impl LoadedTask {
    /// A plan that cannot be read must not hide what the record has, so that is only noted.
    pub(super) fn read_plan(&mut self, view: &ProjectView<'_>) {
        let books = &self.stored.record.books;
        let Some(mut following) = books.following.clone() else { return };
        let recorded = books.baseline.iter().flat_map(|baseline| baseline.terms.values());
        let known: HashSet<Digest> = recorded.chain(&following.ticked).copied().collect();
        let disk = Disk::new(view.project.root());
        let read = loop {
            let read = plans::read(&disk, &following);
            // An archive may have other work of the same name, as on another branch.
            let others = read
                .as_ref()
                .ok()
                .filter(|it| terms(it).iter().all(|term| !known.contains(&term.digest)));
            match others.and_then(|it| it.plan.as_ref()).filter(|it| it.id != following.plan) {
                Some(archived) => following.old_ends.push(archived.id.path.clone()),
                None => break read,
            }
        };
        match read {
            Ok(contract) => self.contract = contract,
            Err(error) => {
                self.observed.plan_fault = Some(Error::from(error).as_fault(&following.plan.path));
            }
        }
    }

    /// Makes `plan` the contract, for a checkpoint that is about to record that.
    pub fn follow(&mut self, view: &ProjectView<'_>, plan: Following) -> Result<()> {
        self.contract = plans::read(&Disk::new(view.project.root()), &plan)?;
        (self.new_plan, self.observed) = (Some(plan), Observed::default());
        Ok(())
    }

    /// The task as its files have it now.
    pub(crate) fn read_again(self, view: &ProjectView<'_>) -> Result<Self> {
        let mut loaded = Self::read(view, &self.task, self.chosen_by)?;
        if let Some(plan) = self.new_plan {
            loaded.follow(view, plan)?;
        }
        Ok(loaded)
    }

    /// The plan's own checks that would leave the checkout. They were often written on another machine.
    pub(super) fn checks_elsewhere(&self, project: &Project) -> HashMap<CheckId, String> {
        let outside = |check: &Check| {
            let folder = commands_of(check).find_map(|command| folder_outside(project, command))?;
            Some((check.id.clone(), folder))
        };
        self.contract
            .checks
            .iter()
            .filter(|_| self.contract.plan.is_some())
            .filter_map(outside)
            .collect()
    }
}

/// The first folder that `command` changes to, and that is not known to be in the checkout.
fn folder_outside(project: &Project, command: &str) -> Option<String> {
    let Some(folders) = wtk_shell::folders_entered(command) else {
        return command.contains("cd ").then(|| "a folder that cannot be made out".into());
    };
    let is_inside = |folder: &str| {
        let path = match folder.strip_prefix('~').or(folder.strip_prefix("$HOME")) {
            Some(rest) if rest.is_empty() || rest.starts_with('/') => {
                std::env::home_dir()?.join(rest.trim_start_matches('/'))
            }
            Some(_) => return None,
            None => project.root().join(folder),
        };
        let has_drive = folder.split('/').next().is_some_and(|first| first.contains(':'));
        let is_variable = folder.starts_with(['$', '`']) && !folder.starts_with("$HOME");
        Some(!is_variable && !has_drive && is_in_checkout(project, &path))
    };
    folders.into_iter().find(|folder| is_inside(folder) != Some(true))
}

/// A folder that is not there yet counts by the part of it that is. A worktree below is another checkout.
fn is_in_checkout(project: &Project, path: &Path) -> bool {
    let whole = project.root().join(project.in_repo(path).as_str());
    let real = whole.ancestors().find_map(|it| it.canonicalize().ok());
    real.is_some_and(|real| {
        real.starts_with(project.root())
            && !project
                .other_worktrees()
                .any(|it| it.starts_with(project.root()) && real.starts_with(it))
    })
}
