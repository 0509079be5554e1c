//! From what a user typed, or left out, to one task.

mod retired;
mod writing;

use wtk_artifacts::checklist_layouts;
use wtk_model::report::{ChosenBy, TaskRef};
use wtk_model::{ErrorCode, Layout, Task, TaskId, words};
use wtk_reconcile::{Candidate, Choice, Clues, Progress, choose};

use crate::{Error, LoadedTask, ProjectView, Result, parallel};

/// How alike two names must be, from 0 to 1, for one to be offered in place of the other.
const NEAR: f64 = 0.75;

/// The task that is meant, or those that could be.
pub enum Chosen {
    /// This one.
    One(Box<LoadedTask>),
    /// Any of these; with none, there is nothing to resume.
    Among(Vec<TaskRef>),
}

impl ProjectView<'_> {
    /// The task that `typed` names or, with no name, that the rules choose.
    pub fn choose(&self, typed: Option<&str>) -> Result<Chosen> {
        // The task that is meant may be in the folder that is passed over.
        if let Some(misnamed) = self.catalog.misnamed().first() {
            return Err(wtk_artifacts::Error::from(misnamed.clone()).into());
        }
        let Some(typed) = typed else { return self.choose_unnamed() };
        let mut named = self.named(typed);
        if named.is_empty() {
            named.extend(self.removed(typed)?);
        }
        match &named[..] {
            [] => Err(self.unknown(typed)),
            [task] => Ok(Chosen::One(LoadedTask::read(self, task, Some(ChosenBy::Name))?.into())),
            several => Ok(self.among(several.iter().map(|task| &task.id))),
        }
    }

    /// Like [`ProjectView::choose`], for a command that cannot go on without one task.
    pub fn select(&self, typed: Option<&str>) -> Result<LoadedTask> {
        match self.choose(typed)? {
            Chosen::One(loaded) => Ok(*loaded),
            Chosen::Among(none) if none.is_empty() => {
                let mut help = self.way_to_own_task();
                if self.project_record.has_only_rules {
                    help.insert_str(
                        0,
                        "for the project's own rules, name the task `project`; or else ",
                    );
                }
                Err(Error::new(ErrorCode::Empty, "no unfinished task is on record here", help))
            }
            Chosen::Among(several) => {
                let names = words::some_of(several.iter().map(|task| &task.argument), 30);
                let message = "several tasks could be meant";
                let help = format!("name one of them: {names}");
                Err(Error::new(ErrorCode::Ambiguous, message, help).among(several))
            }
        }
    }

    /// `typed`; or the project, if it has rules and nothing else is there to be meant.
    pub fn or_the_rules<'t>(&self, typed: Option<&'t str>) -> Option<&'t str> {
        let is_empty = || matches!(self.choose(None), Ok(Chosen::Among(none)) if none.is_empty());
        typed.or_else(|| (self.project_record.has_only_rules && is_empty()).then_some("project"))
    }

    /// Calls `work` for every task that is `wanted`, and keeps their order.
    pub fn each_task<'s, T: Send>(
        &'s self,
        wanted: impl Fn(&Task) -> bool,
        work: impl Fn(&'s Task) -> T + Send + Sync,
    ) -> Vec<T> {
        parallel::map(self.tasks.iter().filter(|task| wanted(task)).collect(), work)
    }

    /// The listed tasks that `typed` fits, as a name, as `layout:name` or as a path.
    pub fn named(&self, typed: &str) -> Vec<Task> {
        let fits = |task: &&Task| task.id.name == typed || task.id.to_string() == typed;
        let by_name: Vec<Task> = self.tasks.iter().filter(fits).cloned().collect();
        if !by_name.is_empty() {
            return by_name;
        }
        if self.project_record.has_only_rules && fits(&&self.itself()) {
            return vec![self.itself()];
        }
        if let Some(renamed) =
            self.tasks.iter().find(|it| self.former_names(&it.id).contains(&typed))
        {
            return vec![renamed.clone()];
        }
        let planned = typed.strip_prefix("project:").map(|name| TaskId::new(Layout::Project, name));
        if let Some(grown) = planned.and_then(|id| self.successor(&id)) {
            return vec![grown.clone()];
        }
        let path = self.project.find(typed).map_or(typed.into(), |it| self.project.shown(it));
        let by_path = self.catalog.task_at(&path).and_then(|task| self.successor(&task.id));
        let by_path = by_path.or_else(|| self.tasks.iter().find(|task| task.handoff == path));
        by_path.into_iter().cloned().collect()
    }

    /// The task called `typed` whose files are in history, or in a journal of another branch.
    fn removed(&self, typed: &str) -> Result<Option<Task>> {
        let prefixed =
            typed.split_once(':').and_then(|(it, name)| Some((it.parse::<Layout>().ok()?, name)));
        let name = prefixed.map_or(typed, |(_, name)| name);
        if name.is_empty() || name.contains('/') || name.starts_with('.') {
            return Ok(None);
        }
        let with_checklists = checklist_layouts();
        for layout in
            with_checklists.filter(|layout| prefixed.is_none_or(|(only, _)| only == *layout))
        {
            let task = self.locate(&TaskId::new(layout, name));
            if self.on_record.contains(&task.id) || self.git.last_with(&task.handoff)?.is_some() {
                return Ok(Some(task));
            }
        }
        Ok(None)
    }

    pub(crate) fn unknown(&self, typed: &str) -> Error {
        let elsewhere = self.project.other_project_of(typed);
        let typed = words::clip(typed, 200);
        let lower = typed.to_lowercase();
        let likeness = |task: &Task| match task.id.name.to_lowercase() {
            name if lower.len() > 2 && name.contains(&lower) => 1.0,
            name => strsim::jaro_winkler(&name, &lower),
        };
        let mut near: Vec<&Task> = self.tasks.iter().filter(|it| likeness(it) >= NEAR).collect();
        near.sort_by(|a, b| likeness(b).total_cmp(&likeness(a)));
        let argument = |task: &Task| self.argument(&task.id);
        let help = if let Some(folder) = elsewhere {
            format!("that path is in another project: give its name, with -C {folder}")
        } else if let Some(branch) = self.project.branch_left_with(&typed) {
            format!("a removed worktree left it on the branch {branch}; check that out")
        } else if !near.is_empty() {
            format!(
                "did you mean {}?",
                words::joined(near.into_iter().take(3).map(argument), " or ")
            )
        } else if self.tasks.is_empty() {
            "there is none here; `checkpoint NAME --objective … --next …` starts one".to_owned()
        } else {
            format!("the tasks here are {}", words::some_of(self.tasks.iter().map(argument), 12))
        };
        Error::new(ErrorCode::UnknownTask, format!("no task is called `{typed}`"), help)
    }

    fn choose_unnamed(&self) -> Result<Chosen> {
        let mut loaded_tasks = self.read_unretired();
        // A task that cannot be read may still be the one that is meant, so it stays a candidate.
        let unreadable = |task: &Task| Candidate {
            id: task.id.clone(),
            on_this_branch: self.last_written_here(&task.id),
            progress: Progress::Recorded,
        };
        let mut unfinished: Vec<Candidate> = loaded_tasks
            .iter()
            .filter_map(|(task, loaded)| match loaded {
                Ok(loaded) => {
                    loaded.candidate(self).map(|it| Candidate { id: task.id.clone(), ..it })
                }
                Err(_) => Some(unreadable(task)),
            })
            .collect();

        let itself =
            loaded_tasks.iter().flat_map(|(_, loaded)| loaded).find(|it| it.task.id.is_project());
        let active = itself.and_then(|it| it.stored.record.books.active.as_ref());
        let pointer = active.or(self.catalog.pointed_to(&self.notes).map(|task| &task.id));
        let now = |id: &TaskId| self.successor(id).map(|task| &task.id);
        let clues = Clues {
            session: self.project.linked_task().as_ref().and_then(now),
            pointer: pointer.and_then(now),
            some_finished: unfinished.len() < self.tasks.len(),
        };
        let mut choice = choose(&unfinished, clues);
        // Work that has landed gives way to work that has not. Only Git can tell, so this comes last.
        if let Choice::Among(several) = &choice
            && !several.is_empty()
        {
            for (task, loaded) in &mut loaded_tasks {
                if let (true, Ok(loaded)) = (several.contains(&task.id), loaded)
                    && loaded.is_settled(self)?
                {
                    unfinished.retain(|it| it.id != task.id);
                }
            }
            choice = choose(&unfinished, Clues { some_finished: true, ..clues });
        }
        match choice {
            Choice::Among(several) => Ok(self.among(&several)),
            Choice::One(id, rule) => {
                let at = loaded_tasks.partition_point(|(task, _)| task.id < id);
                let mut loaded =
                    LoadedTask { chosen_by: Some(rule), ..loaded_tasks.swap_remove(at).1? };
                let noted = self.catalog.pointed_to(&self.notes).map(|task| &task.id);
                let finished = noted.filter(|id| unfinished.iter().all(|it| it.id != **id));
                if let Some(finished) = finished.filter(|_| id.is_project()) {
                    loaded.notice_finished(finished);
                }
                Ok(Chosen::One(loaded.into()))
            }
        }
    }

    fn among<'a>(&self, ids: impl IntoIterator<Item = &'a TaskId>) -> Chosen {
        let refer = |id| TaskRef::new(&self.locate(id), self.argument(id), None);
        Chosen::Among(ids.into_iter().map(refer).collect())
    }
}
