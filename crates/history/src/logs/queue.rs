//! Follows the prompts that are typed while the agent works.
//!
//! One that the host hands over in the middle of a turn may have no line of its own. So a prompt
//! that left the queue is a message unless its text is logged elsewhere before the agent goes on.

use std::collections::VecDeque;

use crate::record::SourceLine;

#[derive(Clone)]
pub(super) enum QueueEvent {
    /// Text joins the queue. It need not be the user's.
    Added { text: String, is_typed: bool },
    /// This text, or else some other, leaves the queue to open a turn.
    Sent(Option<String>),
    /// This text, or else some other, is handed to the agent at work.
    Handed(Option<String>),
    /// The user took everything back.
    Cleared,
    /// The host sent this text as its own.
    Injected(String),
}

#[derive(Default)]
pub(super) struct Queue {
    waiting: VecDeque<Queued>,
    handed: Vec<(String, SourceLine)>,
}

struct Queued {
    text: String,
    /// Whether it is the user's, and no other line has it.
    is_unread: bool,
}

impl Queue {
    /// Returns false if the event is about a prompt that was not seen joining.
    pub(super) fn apply(&mut self, event: QueueEvent, line: SourceLine) -> bool {
        match event {
            QueueEvent::Added { text, is_typed } => {
                self.waiting.push_back(Queued { text, is_unread: is_typed });
            }
            QueueEvent::Sent(text) => return self.remove(text.as_deref(), false).is_some(),
            QueueEvent::Handed(text) => match self.remove(text.as_deref(), true) {
                Some(Queued { text, is_unread: true }) => self.handed.push((text, line)),
                Some(_) => {}
                None => return false,
            },
            QueueEvent::Cleared => self.waiting.clear(),
            QueueEvent::Injected(text) => self.saw(&text),
        }
        true
    }

    /// Notes that a line has `logged`, which may be several prompts joined.
    pub(super) fn saw(&mut self, logged: &str) {
        let is_in = |text: &str| logged == text || logged.split("\n\n").any(|it| it == text);
        let count = self.handed.len();
        self.handed.retain(|(text, _)| !is_in(text));
        if self.handed.len() == count
            && let Some(queued) = self.waiting.iter_mut().find(|it| it.is_unread && is_in(&it.text))
        {
            queued.is_unread = false;
        }
    }

    /// The prompts that were handed over with no line of their own.
    pub(super) fn take_handed(&mut self) -> Vec<(String, SourceLine)> {
        std::mem::take(&mut self.handed)
    }

    pub(super) fn has_handed(&self) -> bool {
        !self.handed.is_empty()
    }

    pub(super) fn is_empty(&self) -> bool {
        self.waiting.is_empty() && self.handed.is_empty()
    }

    /// The host does not always take the oldest. Where it names none, the choice errs towards
    /// reading the user's words twice, and not towards losing them.
    fn remove(&mut self, text: Option<&str>, prefers_unread: bool) -> Option<Queued> {
        let index = match text {
            Some(text) => self.waiting.iter().position(|it| it.text == text)?,
            None => self.waiting.iter().position(|it| it.is_unread == prefers_unread).unwrap_or(0),
        };
        self.waiting.remove(index)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// `+` adds a prompt and `*` a notification; `>` sends, `!` hands over, `0` clears; `=` logs.
    fn messages(steps: &str) -> String {
        let mut queue = Queue::default();
        for step in steps.split(' ') {
            let (sign, text) = step.split_at(1);
            let named = Some(text.to_owned()).filter(|text| !text.is_empty());
            let event = match sign {
                "+" | "*" => QueueEvent::Added { text: text.to_owned(), is_typed: sign == "+" },
                ">" => QueueEvent::Sent(named),
                "!" => QueueEvent::Handed(named),
                "0" => QueueEvent::Cleared,
                _ => QueueEvent::Injected(text.to_owned()),
            };
            queue.apply(event, SourceLine::default());
        }
        queue.take_handed().into_iter().map(|(text, _)| text).collect()
    }

    #[test]
    fn a_prompt_is_a_message_if_it_is_handed_over_and_not_logged() {
        for (case, steps, expected) in [
            ("handed over", "+a +b ! !", "ab"),
            ("by name", "+a +b !b", "b"),
            ("still waiting", "+a", ""),
            ("opens a turn", "+a > =a +b !", "b"),
            ("logged afterwards", "+a +b ! ! =a", "b"),
            ("logged before", "+a =a !", ""),
            ("taken back", "+a 0 +b !", "b"),
            ("a notification", "*n !", ""),
            ("overtakes a notification", "*n +a ! >", "a"),
            ("after one that never left", "+a +b > =b +c !", "c"),
        ] {
            assert_eq!(messages(steps), expected, "{case}");
        }
    }
}
