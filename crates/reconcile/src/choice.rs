//! Which task is meant when none is named. "The latest" is never an answer.

use wtk_model::TaskId;
use wtk_model::report::ChosenBy;

/// An unfinished task.
#[derive(Clone, Debug)]
pub struct Candidate {
    /// Which one.
    pub id: TaskId,
    /// Whether its last checkpoint was made on the branch that is checked out.
    pub on_this_branch: bool,
    /// How far it has come.
    pub progress: Progress,
}

/// How far an unfinished task has come. The order is from least to most.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Progress {
    /// Its notes say that no feature is active. Only the project's own handoff does that.
    Idle,
    /// It has no record, and its plan waits for approval.
    Unapproved,
    /// It has files, and nothing says more.
    Planned,
    /// It has no record, and its plan is approved.
    Approved,
    /// It has hand-written notes.
    Noted,
    /// It has a record.
    Recorded,
}

/// What points to one task among several.
#[derive(Clone, Copy, Debug, Default)]
pub struct Clues<'a> {
    /// The task that this agent session last checkpointed.
    pub session: Option<&'a TaskId>,
    /// The task that the project's handoff points to.
    pub pointer: Option<&'a TaskId>,
    /// Whether the project has any finished task.
    pub some_finished: bool,
}

/// The answer.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Choice {
    /// This task, by this rule.
    One(TaskId, ChosenBy),
    /// Any of these could be meant; with none, there is nothing to resume.
    Among(Vec<TaskId>),
}

/// Applies the rules in order; the first that gives exactly one of the `unfinished` tasks decides.
pub fn choose(unfinished: &[Candidate], clues: Clues<'_>) -> Choice {
    let find = |id: Option<&TaskId>| unfinished.iter().find(|task| Some(&task.id) == id);
    let one = |task: &Candidate, rule| Choice::One(task.id.clone(), rule);
    let among =
        |tasks: &[&Candidate]| Choice::Among(tasks.iter().map(|it| it.id.clone()).collect());

    let pointed = find(clues.pointer);
    // A project handoff that points to a feature stands for that feature, not for itself.
    let counts = |task: &&Candidate| !(task.id.is_project() && pointed.is_some());
    if let Some(task) = find(clues.session).filter(counts) {
        return one(task, ChosenBy::Session);
    }

    let here: Vec<_> = unfinished.iter().filter(counts).filter(|it| it.on_this_branch).collect();
    match (&here[..], pointed) {
        ([task], _) => return one(task, ChosenBy::Branch),
        ([], Some(task)) => return one(task, ChosenBy::Pointer),
        (_, Some(task)) if task.on_this_branch => return one(task, ChosenBy::Pointer),
        ([_, _, ..], _) => return among(&here),
        ([], None) => {}
    }

    let (project, features): (Vec<_>, Vec<_>) =
        unfinished.iter().partition(|it| it.id.is_project());
    let at_least = |least| -> Vec<&Candidate> {
        features.iter().copied().filter(|it| it.progress >= least).collect()
    };
    let alone = features.is_empty() && !clues.some_finished;
    match (&features[..], project.first()) {
        ([task], _) => one(task, ChosenBy::Only),
        (_, Some(project)) if project.progress >= Progress::Noted || alone => {
            one(project, ChosenBy::Project)
        }
        // Old features that nobody closed are no work in progress, where the notes say that none is.
        (_, Some(project)) if project.progress == Progress::Idle => {
            match &at_least(Progress::Recorded)[..] {
                [] => one(project, ChosenBy::Project),
                [task] => one(task, ChosenBy::Only),
                several => among(several),
            }
        }
        // Work on a plan does not start before it is approved.
        _ => match at_least(Progress::Planned)[..] {
            [task] if task.progress == Progress::Approved => one(task, ChosenBy::Only),
            _ => among(&features),
        },
    }
}

#[cfg(test)]
mod tests {
    use wtk_model::Layout;

    use super::*;

    fn id(name: &str) -> TaskId {
        TaskId::new(if name == "project" { Layout::Project } else { Layout::Lean }, name)
    }

    #[test]
    fn the_first_rule_that_gives_one_task_decides() {
        // A star marks a task checkpointed on this branch. A colon, one with no record.
        for (tasks, session, pointer, expected) in [
            ("a* b*", Some("a"), Some("b"), "a by Session"),
            ("a* b*", Some("finished"), None, "a or b"),
            ("a* b", None, Some("b"), "a by Branch"),
            ("a* b*", None, Some("b"), "b by Pointer"),
            ("a* b* c", None, Some("c"), "a or b"),
            ("a b project*", Some("project"), Some("b"), "b by Pointer"),
            ("a project", None, Some("finished"), "a by Only"),
            ("a b project", None, None, "project by Project"),
            ("a b", None, None, "a or b"),
            ("a:approved b:unapproved", None, None, "a by Only"),
            ("a:planned b:unapproved", None, None, "a or b"),
            ("a:approved b:approved c:unapproved", None, None, "a or b or c"),
            ("a:planned b:planned project:idle", None, None, "project by Project"),
            ("a b:planned project:idle", None, None, "a by Only"),
            ("a b c:planned project:idle", None, None, "a or b"),
            ("", None, None, ""),
        ] {
            let candidate = |word: &str| Candidate {
                id: id(word.split(['*', ':']).next().unwrap()),
                on_this_branch: word.ends_with('*'),
                progress: match word.split(':').nth(1) {
                    Some("idle") => Progress::Idle,
                    Some("unapproved") => Progress::Unapproved,
                    Some("planned") => Progress::Planned,
                    Some("approved") => Progress::Approved,
                    _ => Progress::Recorded,
                },
            };
            let unfinished: Vec<_> = tasks.split_whitespace().map(candidate).collect();
            let (session, pointer) = (session.map(id), pointer.map(id));
            let clues =
                Clues { session: session.as_ref(), pointer: pointer.as_ref(), some_finished: true };

            let said = match choose(&unfinished, clues) {
                Choice::One(task, rule) => format!("{} by {rule:?}", task.name),
                Choice::Among(all) => {
                    wtk_model::words::joined(all.iter().map(|it| &it.name), " or ")
                }
            };
            assert_eq!(said, expected, "{tasks}");
        }
    }
}
