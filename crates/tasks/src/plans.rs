//! Finds the plans of other workflows: one that a user names, or all that no task follows.

use std::cmp::Reverse;
use std::collections::{BTreeSet, HashMap, HashSet};
use std::path::Path;
use std::time::UNIX_EPOCH;

use wtk_artifacts::Disk;
use wtk_artifacts::plans::{self, Unfinished};
use wtk_model::report::{OpenPlan, PlanReport};
use wtk_model::{Following, Plan, PlanId, Repair, RepoPath, TaskCommand, Workflow};
use wtk_reconcile::plan_report;

use crate::{LoadedTask, Project, ProjectView, Result, parallel};

/// How far back history is searched for the plans that were changed last.
const RECENT_COMMITS: usize = 300;

impl Project {
    /// The plan that a user means by the path `typed`.
    pub fn plan_at(&self, typed: &str) -> Result<Following> {
        let in_home =
            typed.strip_prefix("~/").zip(std::env::home_dir()).map(|(rest, home)| home.join(rest));
        let found = in_home.or_else(|| self.find(typed)).unwrap_or_else(|| self.root().join(typed));
        // A link that the repository has keeps its name; one on the way to the repository does not.
        let named = Some(self.in_repo(&found)).filter(|path| !path.as_str().starts_with('/'));
        let path = named.unwrap_or_else(|| self.in_repo(found.canonicalize().unwrap_or(found)));
        Ok(plans::follow(&Disk::new(self.root()), path.as_str())?)
    }
}

impl ProjectView<'_> {
    /// A name that no task has, for one that is to follow the plan at `path`.
    pub fn name_for_plan(&self, path: &str) -> String {
        unused_name(path, &mut self.task_names())
    }

    fn task_names(&self) -> HashSet<String> {
        self.tasks.iter().map(|task| task.id.name.clone()).collect()
    }

    fn command_to_follow(&self, path: &str, names: &mut HashSet<String>) -> Repair {
        let project = self.project;
        let typed = if path.starts_with('/') {
            path.to_owned()
        } else {
            project.shown(project.root().join(path))
        };
        project.repair(&unused_name(path, names), TaskCommand::Follow(typed))
    }

    /// The plans with open steps that no task follows: the current ones, then the latest changed.
    pub fn open_plans(&self) -> Result<Vec<OpenPlan>> {
        let project = self.project;
        let disk = Disk::new(project.root());
        let folders = project.start.ancestors().take_while(|dir| dir.starts_with(project.root()));
        let homes: Vec<String> = folders.map(|dir| project.in_repo(dir).to_string()).collect();
        let mut found: Vec<PlanId> =
            homes.iter().flat_map(|home| plans::discover(&disk, home)).collect();
        let followed = self.followed_plans();
        found.retain(|plan| !followed.contains(&plan.path));
        let unfinished = parallel::map(found, |plan| plans::unfinished(&disk, plan));
        let mut unfinished: Vec<Unfinished> = unfinished.into_iter().flatten().collect();
        self.put_latest_first(&mut unfinished)?;

        let branch = self.git.branch.as_deref();
        let current: Vec<_> =
            homes.iter().flat_map(|home| plans::current(&disk, home, branch)).collect();
        let mut names = self.task_names();
        let describe = |Unfinished { id: PlanId { path, workflow }, steps, .. }| {
            let pointer = current.iter().find(|it| Path::new(&path).starts_with(&it.path));
            OpenPlan {
                follow: self.command_to_follow(&path, &mut names),
                named_by: pointer.map(|it| it.named_by.clone()),
                path,
                workflow,
                steps,
            }
        };
        let mut open: Vec<OpenPlan> = unfinished.into_iter().map(describe).collect();
        // Of several in the current phase, the first is due.
        open.sort_by_key(|plan| {
            (plan.named_by.is_none(), plan.named_by.as_ref().map(|_| plan.path.clone()))
        });
        Ok(open)
    }

    fn followed_plans(&self) -> BTreeSet<String> {
        let followed = |task| {
            Some(LoadedTask::read(self, task, None).ok()?.stored.record.books.following?.plan.path)
        };
        self.each_task(|task| task.id.is_private(), followed).into_iter().flatten().collect()
    }

    /// A clone gives all files one time, so a committed plan goes by its commit first.
    fn put_latest_first(&self, plans: &mut [Unfinished]) -> Result<()> {
        if plans.len() < 2 {
            return Ok(());
        }
        let tops: BTreeSet<_> = plans
            .iter()
            .filter_map(|it| it.steps_file.split('/').next())
            .map(RepoPath::new)
            .collect();
        let commits = match &self.git.repo {
            Some(repo) => repo.lately_changed(&Vec::from_iter(&tops), RECENT_COMMITS)?,
            None => HashMap::new(),
        };
        let now = self.git.checkout()?;
        plans.sort_by_cached_key(|plan| {
            let path = RepoPath::new(&plan.steps_file);
            let saved =
                self.project.root().join(&plan.steps_file).metadata().and_then(|it| it.modified());
            let saved = saved
                .ok()
                .and_then(|time| time.duration_since(UNIX_EPOCH).ok())
                .unwrap_or_default();
            let is_committed = now.is_some_and(|now| !now.has_uncommitted(&path));
            let committed = commits.get(&path).map_or(0, |time| time.unsigned_abs());
            Reverse((if is_committed { committed } else { saved.as_secs() }, saved, path))
        });
        Ok(())
    }

    /// The one plan that has a file among those `edited`. A workflow's counts before other Markdown.
    pub fn plan_among(&self, edited: &[RepoPath]) -> Option<PlanReport> {
        let disk = Disk::new(self.project.root());
        let found = edited.iter().filter_map(|path| plans::plan_at(&disk, path.as_str()).ok()?);
        let paths: BTreeSet<String> = found.map(|plan| plan.path).collect();
        let read = |path: &String| plans::read(&disk, &plans::follow(&disk, path).ok()?).ok()?.plan;
        let is_other = |plan: &Plan| plan.id.workflow == Workflow::Markdown;
        let (mut other, own): (Vec<Plan>, Vec<Plan>) =
            paths.iter().filter_map(read).partition(is_other);
        other.retain(|plan| !plan.steps.is_empty() && !has_boxes_for_others(&plan.id.path));
        let [plan] = &(if own.is_empty() { other } else { own })[..] else { return None };
        Some(PlanReport {
            follow: Some(self.command_to_follow(&plan.id.path, &mut self.task_names())),
            ..plan_report(plan)
        })
    }
}

/// A name for the plan at `path` that is not among the `names`, which it is then added to.
fn unused_name(path: &str, names: &mut HashSet<String>) -> String {
    let stem = plans::task_name(path);
    let (mut name, mut number) = (stem.clone(), 1);
    while !names.insert(name.clone()) {
        number += 1;
        name = format!("{stem}-{number}");
    }
    name
}

/// Whether the file at `path` is one whose boxes are a form or a roadmap, and not the work in hand.
fn has_boxes_for_others(path: &str) -> bool {
    const NAMES: [&str; 4] = [".github", "checklists", "contributing.md", "readme.md"];
    path.split('/').any(|name| NAMES.iter().any(|it| name.eq_ignore_ascii_case(it)))
}
