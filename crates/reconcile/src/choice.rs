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
    /// Whether it has a record or hand-written notes.
    pub has_handoff: bool,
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
    let alone = features.is_empty() && !clues.some_finished;
    match (&features[..], project.first()) {
        ([task], _) => one(task, ChosenBy::Only),
        (_, Some(project)) if project.has_handoff || alone => one(project, ChosenBy::Project),
        _ => among(&features),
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
        // A star marks a task checkpointed on this branch.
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
            ("", None, None, ""),
        ] {
            let candidate = |word: &str| Candidate {
                id: id(word.trim_end_matches('*')),
                on_this_branch: word.ends_with('*'),
                has_handoff: true,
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
