//! What shows that a person spoke: a message of theirs in a session's log, or their terminal.

use wtk_model::recap::Message;
use wtk_model::report::Recovery;
use wtk_model::{Digest, ErrorCode, ItemId, Witness, WitnessKind, words};
use wtk_tasks::{LoadedTask, ProjectView};

use crate::search::{History, Last, history};
use crate::{Error, Project, Result};

/// Stands for the last message of the caller's own session.
const LATEST: &str = "latest";
/// How many of the project's sessions are looked at for the caller's.
const SESSIONS: usize = 30;
/// The most witnesses that a brief quotes, and the most characters of each.
const QUOTED: usize = 5;
const QUOTE_CHARS: usize = 240;

/// A witness, and a sentence on it for whoever cited it.
pub(crate) struct Witnessed {
    pub(crate) witness: Witness,
    pub(crate) notice: Option<String>,
}

/// The witness of an answer about `items`: the message that is `cited`, or else the caller.
///
/// A message must come after each of the items. With none, it must be its session's last.
pub(crate) fn find(
    view: &ProjectView<'_>,
    loaded: &LoadedTask,
    cited: Option<&str>,
    items: &[ItemId],
) -> Result<Option<Witnessed>> {
    let project = view.project;
    let Some(cited) = cited else {
        let witness = WitnessKind::Terminal.into();
        return Ok(project.caller.is_person.then_some(Witnessed { witness, notice: None }));
    };
    let (message, is_last) = message(project, cited)?;
    let reference = message.reference;
    if is_about_other_work(project, &reference) {
        return Err(refusal(&format!("{reference} is from a session in another project")));
    }

    let mut must_be_last = items.is_empty();
    for &id in items {
        match (loaded.waiting_since(view, id)?, message.time) {
            (Some(since), Some(time)) if time <= since => {
                return Err(refusal(&format!(
                    "{reference} was written before {id} waited for an answer"
                )));
            }
            (Some(_), Some(_)) => {}
            _ => must_be_last = true,
        }
    }
    if must_be_last && !is_last {
        return Err(refusal(&format!("the user has written again since {reference}")));
    }
    let notice = format!("The witness is {reference}: {}", words::quoted(&quote(&message.text)));
    let witness = Witness { kind: WitnessKind::Log, reference: Some(reference) };
    Ok(Some(Witnessed { witness, notice: Some(notice) }))
}

/// A session may have begun above the checkout, or the caller's own anywhere.
fn is_about_other_work(project: &Project, reference: &str) -> bool {
    let session = words::joined(reference.split('/').take(2), "/");
    let last = Last::in_memory();
    let log = history(project, &last).ok().and_then(|history| history.session(&session).ok());
    let others = log.filter(|log| project.caller.session != Some(Digest::of([log.id()])));
    // A worktree that has been removed can no longer be told from another project.
    others.and_then(|log| log.folder?.canonicalize().ok()).is_some_and(|folder| {
        let mut roots = [project.root()].into_iter().chain(project.other_worktrees());
        !roots.any(|root| folder.starts_with(root) || root.starts_with(&folder))
    })
}

/// Adds to the latest witnessed answers of `recovery` what the user wrote, where the log is at hand.
pub(crate) fn quote_in(mut recovery: Recovery, project: &Project) -> Recovery {
    let cited = recovery.approvals.iter_mut().rev().filter_map(|approval| {
        Some((approval.witness.as_ref()?.reference.as_ref()?, &mut approval.quote))
    });
    for (reference, place) in cited.take(QUOTED) {
        *place = message(project, reference).ok().map(|(message, _)| quote(&message.text));
    }
    recovery
}

fn quote(text: &str) -> String {
    words::clip(&words::joined(text.split_whitespace(), " "), QUOTE_CHARS)
}

fn message(project: &Project, cited: &str) -> Result<(Message, bool)> {
    let last = Last::in_memory();
    let history = history(project, &last)?;
    if cited == LATEST {
        let message = latest(project, &history).map(|message| (message, true));
        return message
            .ok_or_else(|| refusal("no log of this session has a message of the user's"));
    }
    let cause = || format!("`{}` is not a message that the user wrote", words::clip(cited, 200));
    history.user_message(cited)?.ok_or_else(|| refusal(&cause()))
}

/// Gemini CLI tells no command its session. The log that was written last is then the caller's.
fn latest(project: &Project, history: &History<'_>) -> Option<Message> {
    let is_callers = |reference: &String| match (project.caller.session, reference.split_once('/'))
    {
        (Some(session), Some((_, id))) => session == Digest::of([id]),
        _ => true,
    };
    let mut sessions = history.latest_sessions(SESSIONS).into_iter().map(|it| it.reference);
    history.session(&sessions.find(is_callers)?).ok()?.messages().pop()
}

fn refusal(cause: &str) -> Error {
    let help = "ask the user; right after they answer, give --witness latest";
    Error::new(ErrorCode::BadWitness, cause, help)
}
