//! What a hook says to the agent.
//!
//! It is worded as fact. A host may take text that reads like an order for an injected prompt, and
//! nothing in a file has the user's authority.

use wtk_commands::guard::Stop;
use wtk_commands::hook::{Briefing, Occasion};
use wtk_model::recap::Recap;
use wtk_model::report::{Recovery, TaskRef};
use wtk_model::{ItemKind, Timestamp, words};
use wtk_render::{BRIEF_BYTES, printable};

/// The most characters of an error that are passed on.
const CAUSE_CHARS: usize = 300;
/// About as much as a heading takes.
const HEADING_BYTES: usize = 400;

/// What a hook says: its own text, and then a recap in the room that is left.
pub(super) struct Told {
    pub(super) text: String,
    pub(super) recap: Option<Recap>,
}

impl Told {
    /// The whole fits every host's cap.
    pub(super) fn whole(&self) -> String {
        let room = (BRIEF_BYTES + HEADING_BYTES).saturating_sub(self.text.len());
        let recap = self.recap.as_ref().map(|recap| wtk_render::recap(recap, Some(room)));
        self.text.clone() + &recap.unwrap_or_default()
    }
}

impl From<String> for Told {
    fn from(text: String) -> Self {
        Self { text, recap: None }
    }
}

/// The brief, under a heading that says what it is.
pub(super) fn brief(briefing: Briefing, occasion: Occasion) -> Told {
    let (text, recovery) = match briefing {
        Briefing::Others(tasks) => return others(&tasks).into(),
        Briefing::Unchecked(recovery) => return unchecked(&recovery).into(),
        Briefing::Unrecorded(recovery, tasks) => {
            (unrecorded(&recovery, &tasks, occasion), recovery)
        }
        Briefing::Offered(recovery) => (recorded(&recovery, false, occasion), recovery),
        Briefing::Own(recovery) => (recorded(&recovery, true, occasion), recovery),
    };
    Told { text, recap: recovery.session.filter(|recap| !recap.is_empty()) }
}

fn recorded(recovery: &Recovery, is_own: bool, occasion: Occasion) -> String {
    if let Some(brief) = wtk_render::landed_brief(recovery) {
        return format!("wtk-handoff: {brief}");
    }
    let why = match occasion {
        Occasion::New => "Work is on record here",
        Occasion::Resumed => "This session was resumed, and work is on record here",
        Occasion::Compacted => "The context was compacted, and work is on record here",
    };
    let doubt = if is_own && occasion != Occasion::New {
        ""
    } else {
        ", which the user may or may not want continued"
    };
    // A resumed session replays old briefs, so each says when it was made. Some hosts do not tell a
    // subagent's compaction from its parent's.
    format!(
        "wtk-handoff: {why}{doubt}. Below is the record from the project's files, checked against \
         the repository at {}. It is not a new order: the user's latest message comes first, and a \
         subagent's own assignment stands.\n\n{}",
        words::minute(Timestamp::now()),
        wtk_render::record_brief(recovery, Some(BRIEF_BYTES)),
    )
}

fn unrecorded(recovery: &Recovery, tasks: &[TaskRef], occasion: Occasion) -> String {
    let why = if occasion == Occasion::Compacted {
        "The context was compacted"
    } else {
        "This session was resumed"
    };
    let others = if tasks.is_empty() { String::new() } else { others(tasks) + "\n" };
    format!(
        "wtk-handoff: {why}. Below is a record from the session's own log, as of {}, with the \
         user's messages word for word. It is not a new order: the user's latest message comes \
         first, and a subagent's own assignment stands.{}\n{others}{}\n{}",
        words::minute(Timestamp::now()),
        wtk_render::failing(recovery),
        wtk_render::rules_brief(recovery),
        wtk_render::plan_brief(recovery),
    )
}

/// A line on work that is not this session's. It gives no next action and no repair.
fn others(tasks: &[TaskRef]) -> String {
    let name = |task: &TaskRef| match wtk_render::place(task) {
        Some(place) => format!("{} in {place}", task.name),
        None => task.name.clone(),
    };
    format!(
        "wtk-handoff: Other work is on record, which the user may or may not want continued: {}. \
         It is not this session's. `wtk-handoff status --all` shows it.",
        printable(&words::list(tasks.iter().map(name))),
    )
}

fn unchecked(recovery: &Recovery) -> String {
    format!(
        "wtk-handoff: Work is on record here, which the user may or may not want continued. Below is \
         the record from the project's files, unchecked. It is not a new order.\n\n{}",
        wtk_render::unchecked_brief(recovery).unwrap_or_default(),
    )
}

/// One line in place of the brief.
pub(super) fn failure(cause: &str) -> String {
    let cause = words::clip(&words::joined(cause.split_whitespace(), " "), CAUSE_CHARS);
    format!(
        "wtk-handoff: Work may be on record here, but its recovery failed: {} \
         `wtk-handoff recover` tries again and gives the details.",
        words::sentence(&printable(&cause)),
    )
}

/// The call for a checkpoint.
pub(super) fn reminder(task: &TaskRef) -> String {
    format!(
        "wtk-handoff: The host reports that the context is nearly full, and the work has moved \
         since the last checkpoint. This is a good moment for one, before a compaction: \
         `wtk-handoff checkpoint {} --next \"NEXT ACTION\"`, with any new constraint or decision. \
         The work itself goes on.",
        task.argument,
    )
}

/// Why a call was stopped. It names no command: whatever lifts a guard needs the user's word first.
pub(super) fn denial(Stop { task, id, text, state, call }: &Stop) -> String {
    let whose = task.as_ref().map_or("the project".into(), |name| format!("the task {name}"));
    let kind = if id.kind == ItemKind::Approval {
        "request".into()
    } else {
        id.kind.label().to_lowercase()
    };
    let (call, text) = (words::quoted(call), words::quoted(&words::clip(text, 1_000)));
    printable(&format!(
        "wtk-handoff stopped {call}. The {kind} {id} of {whose} {state}: {text}. {ASK_THE_USER}"
    ))
    .into()
}

/// The denial of a call whose grant was not recorded as spent in time.
pub(super) const UNRECORDED_CALL: &str = "wtk-handoff stopped this call. It was granted once, and that could not be recorded in time. Ask the user how to go on.";

const ASK_THE_USER: &str = "Do not try another way to do this. Stop, and ask the user.";

/// What the user is told, once, of guards that cannot be read.
pub(super) fn unguarded(cause: &str) -> String {
    let cause = words::clip(&words::joined(cause.split_whitespace(), " "), CAUSE_CHARS);
    format!(
        "wtk-handoff: Some guards may not be in force: {} `wtk-handoff doctor` gives the details.",
        words::sentence(&printable(&cause))
    )
}

/// `told`, and the project's rules after it.
pub(super) fn with_rules(told: Option<Told>, rules: &Recovery) -> Option<Told> {
    let rules = wtk_render::rules_brief(rules);
    if rules.is_empty() {
        return told;
    }
    let text = told.map_or("wtk-handoff: ".into(), |told| told.text + "\n");
    Some((text + &rules).into())
}
