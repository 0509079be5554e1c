//! Finds the lines of a chat that repeat others, or only look like the user's.
//!
//! Gemini CLI logs a reply again, under the same id, whenever it gains a tool call. After a
//! compression it logs a summary in the user's role, and then the messages that it kept, under new
//! ids and with no mark. A hook that sends the agent back to work speaks in the user's role too.

use std::collections::{HashMap, HashSet};
use std::io;

use wtk_model::Digest;

use super::{REWIND, texts, user};
use crate::logs::blocks::Blocks;
use crate::logs::event::{self, Event};
use crate::logs::json::Json;
use crate::logs::line::Line;
use crate::logs::reader::Corrections;

/// The reply that the host puts after a summary.
const SUMMARY_REPLY: &str = "Got it. Thanks for the additional context!";

pub(super) fn find(blocks: &mut Blocks<'_>) -> io::Result<Corrections> {
    let mut chat = Chat::default();
    while let Some(block) = blocks.read()? {
        for (offset, line) in block.lines() {
            if let Some(document) = Line::parse(line).document {
                chat.take(offset, document.root());
            }
        }
    }
    Ok(chat.corrections)
}

#[derive(Default)]
struct Chat {
    corrections: Corrections,
    /// The offset of each message, by id.
    offsets: HashMap<String, u64>,
    /// The offset and the digest of each prompt that has not been rewound.
    prompts: Vec<(u64, Digest)>,
    /// The digests of all the user's messages.
    said: HashSet<Digest>,
    /// The offset of the last message, if it had the user's role.
    last_user_line: Option<u64>,
    /// Whether the host is writing its history out again.
    is_replaying: bool,
}

impl Chat {
    fn take(&mut self, offset: u64, line: Json<'_>) {
        if let Some(id) = line.get(REWIND).string() {
            self.rewind(offset, &id);
        } else if !line.get("$patch").is_null() || !line.get("$set").get("messages").is_null() {
            self.is_replaying = false;
        } else if line.kind() == "user" {
            self.user_line(offset, line);
            self.last_user_line = Some(offset);
        } else if line.kind() == "gemini" {
            self.model_line(offset, line);
            self.last_user_line = None;
        }
    }

    fn rewind(&mut self, offset: u64, id: &str) {
        let Some(&from) = self.offsets.get(id) else { return };
        let kept = self.prompts.partition_point(|(prompt, _)| *prompt < from);
        self.corrections.insert(offset, Some(Event::RolledBack(self.prompts.len() - kept)));
        self.prompts.truncate(kept);
    }

    fn user_line(&mut self, offset: u64, line: Json<'_>) {
        if let Some(id) = line.get("id").owned()
            && *self.offsets.entry(id).or_insert(offset) != offset
        {
            return self.void(offset);
        }
        let sent = texts(line.get("content"));
        self.is_replaying |=
            sent.iter().any(|it| event::starts_with_any(it, &[user::SESSION_CONTEXT]));
        // A copy has what was sent, and not what was displayed.
        let is_copy = !self.said.insert(Digest::of(&sent)) && self.is_replaying;
        let prompt = match user::message(line).first() {
            Some(Event::Prompt(text)) => Some(Digest::of([text])),
            _ => None,
        };
        // A hook's words are displayed as the prompt whose turn they prolong.
        let is_hooks = prompt == self.prompts.last().map(|it| it.1) && user::is_reworded(line);
        if is_copy || is_hooks {
            self.void(offset);
        } else if let Some(prompt) = prompt {
            self.prompts.push((offset, prompt));
        }
    }

    fn model_line(&mut self, offset: u64, line: Json<'_>) {
        let content = line.get("content");
        if texts(content) == [SUMMARY_REPLY] {
            if let Some(summary) = self.last_user_line {
                self.prompts.pop_if(|(prompt, _)| *prompt == summary);
                self.void(summary);
            }
            self.is_replaying = true;
            return self.void(offset);
        }
        // A reply from the model is a string and names the model. A copy is a list of parts.
        self.is_replaying &= content.string().is_none() && line.get("model").is_null();
        if self.is_replaying {
            self.void(offset);
        } else if let Some(id) = line.get("id").owned()
            && let Some(earlier) = self.offsets.insert(id, offset)
        {
            self.void(earlier);
        }
    }

    fn void(&mut self, offset: u64) {
        self.corrections.insert(offset, None);
    }
}
