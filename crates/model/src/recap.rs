//! What an agent session's own log says of its work. It is history, and never evidence.

use schemars::JsonSchema;
use serde::Serialize;

use crate::{Counts, Timestamp};

/// What the user said in one session, and what the agent did.
#[derive(Clone, Debug, Default, Serialize, JsonSchema)]
pub struct Recap {
    /// The session, as `claude/ID`.
    #[serde(rename = "ref")]
    pub reference: String,
    /// The time of the checkpoint, if only what came after it was read.
    #[schemars(with = "Option<String>")]
    pub since: Option<Timestamp>,
    /// The user's own words, oldest first.
    pub messages: Vec<Message>,
    /// The agent's last to-do list or plan.
    pub todo: Vec<Todo>,
    /// The files that it edited, the latest last.
    pub files: Vec<EditedFile>,
    /// The other files that are uncommitted now.
    pub also_uncommitted: Vec<String>,
    /// The last run of each of its last few test commands, oldest first.
    pub runs: Vec<TestRun>,
}

impl Recap {
    /// Whether the log had nothing to tell.
    pub fn is_empty(&self) -> bool {
        self.messages.is_empty()
            && self.todo.is_empty()
            && self.files.is_empty()
            && self.runs.is_empty()
    }
}

/// Something that the user wrote.
#[derive(Clone, Debug, Default, Serialize, JsonSchema)]
pub struct Message {
    /// A ref that `show` opens.
    #[serde(rename = "ref")]
    pub reference: String,
    /// The words, with credentials masked.
    pub text: String,
    /// The agent's question, if this is an answer to one.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub question: Option<String>,
    /// The number of its turn, where that is known.
    #[serde(skip)]
    pub turn: Option<usize>,
    /// Where in the log its line starts.
    #[serde(skip)]
    pub offset: u64,
    /// When it was logged.
    #[serde(skip)]
    pub time: Option<Timestamp>,
}

/// The start and the end of `text` in about `most` bytes, around a note that `reference` has it all.
pub fn without_middle(text: &str, most: usize, reference: &str) -> String {
    /// How far from a cut a gap between words is looked for.
    const REACH: usize = 24;

    let note = format!("[… cut; the whole is in {reference} …]");
    if text.len() <= most + note.len() {
        return text.to_owned();
    }
    let head = &text[..text.floor_char_boundary(most / 2)];
    let tail = &text[text.ceil_char_boundary(text.len() - most / 2)..];
    let head_end = head.rfind(char::is_whitespace).filter(|gap| head.len() - gap < REACH);
    let tail_start = tail.find(char::is_whitespace).filter(|gap| *gap < REACH);
    let (head, tail) = (&head[..head_end.unwrap_or(head.len())], &tail[tail_start.unwrap_or(0)..]);
    format!("{} {note} {}", head.trim_end(), tail.trim_start())
}

/// One entry of the agent's to-do list, or its whole plan.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, JsonSchema)]
pub struct Todo {
    /// What is to be done.
    pub text: String,
    /// The host's word for its state, such as `pending` or `completed`; `plan` for a plan.
    pub status: String,
}

/// A file that the agent edited.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, JsonSchema)]
pub struct EditedFile {
    /// Its path; a whole one if it is outside the checkout.
    pub path: String,
    /// What Git says of it now.
    pub state: FileState,
}

/// What has become of an edited file.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, JsonSchema, strum::VariantArray)]
#[serde(rename_all = "lowercase")]
pub enum FileState {
    /// It differs from HEAD.
    Uncommitted,
    /// A commit has changed it since the edit.
    Committed,
    /// The edit is neither in the file nor in a commit.
    Gone,
    /// Git ignores the file, or it is outside the checkout.
    Unwatched,
}

/// A test command that the agent ran by itself, and not through `prove`.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, JsonSchema)]
pub struct TestRun {
    /// A ref to its turn, which `show` opens.
    #[serde(rename = "ref")]
    pub reference: String,
    /// The command line.
    pub command: String,
    /// Its exit code, if the log has one.
    pub exit_code: Option<i32>,
    /// The runner's own count, if its output has one.
    pub counts: Option<Counts>,
    /// Whether its exit code or its output shows a failure.
    pub failed: bool,
    /// Whether the log has an edit after it.
    pub edited_after: bool,
}

/// An agent session of this project.
#[derive(Clone, Debug, Serialize, JsonSchema)]
pub struct PastSession {
    /// What to give to `recover --session`.
    #[serde(rename = "ref")]
    pub reference: String,
    /// When its log was last written.
    #[schemars(with = "String")]
    pub updated: Timestamp,
    /// The first line of its first request.
    pub title: String,
}
