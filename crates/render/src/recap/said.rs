//! The user's messages as lines of a brief.

use wtk_model::recap::{Message, Recap, without_middle};
use wtk_model::words;

use super::choice::{Candidates, Shown};
use crate::{LABEL_WIDTH, printable};

/// With more messages than this, each has only the end of its ref.
const FULLY_CITED: usize = 12;
/// The most messages that were left out and are each named by a whole ref.
const NAMED: usize = 4;

/// The lines of the messages in about `room` bytes, with their labels; all of them if there is no bound.
pub(super) fn lines(recap: &Recap, room: Option<usize>) -> Vec<String> {
    let said = Said { recap, is_brief: room.is_some() && recap.messages.len() > FULLY_CITED };
    let Some(room) = room else {
        let all = (0..recap.messages.len()).map(|index| Shown { index, most: usize::MAX });
        return said.lines(&all.collect::<Vec<_>>());
    };

    // The line that names what was left out takes its room from the messages.
    let (candidates, mut for_messages) = (Candidates::new(&recap.messages), room);
    loop {
        let shown = candidates.choose(for_messages, |it| size(&said.message(it)));
        let lines = said.lines(&shown);
        match size(&lines).checked_sub(room) {
            Some(over @ 1..) if for_messages > 0 => {
                for_messages = for_messages.saturating_sub(over + room / 50);
            }
            _ => return lines,
        }
    }
}

/// The bytes that `lines` take in a brief.
pub(super) fn size(lines: &[String]) -> usize {
    lines.iter().map(|line| LABEL_WIDTH + line.len() + 1).sum()
}

struct Said<'a> {
    recap: &'a Recap,
    is_brief: bool,
}

impl Said<'_> {
    fn lines(&self, shown: &[Shown]) -> Vec<String> {
        let mut lines = Vec::new();
        if self.is_brief {
            lines.push(format!("Each ref below starts with {}/.", self.recap.reference));
        }
        lines.extend(shown.iter().flat_map(|it| self.message(*it)));
        lines.extend(self.left_out(shown));
        lines
    }

    /// Each further line of a message is marked, so that none can pass for a line of ours.
    fn message(&self, Shown { index, most }: Shown) -> Vec<String> {
        let Message { reference, text, question, .. } = &self.recap.messages[index];
        let cited = if self.is_brief {
            reference.rsplit('/').next().unwrap_or_default()
        } else {
            reference
        };
        let asked = question
            .as_ref()
            .map(|it| format!(" (asked: {})", words::clip(&words::joined(it.lines(), " "), 200)));
        let text = without_middle(text, most, reference);
        let whole = format!("{cited} \"{text}\"{}", asked.unwrap_or_default());
        let whole = printable(&whole);
        let mut lines = whole.lines();
        let first = lines.next().map(str::to_owned);
        first.into_iter().chain(lines.map(|line| format!("> {line}"))).collect()
    }

    fn left_out(&self, shown: &[Shown]) -> Option<String> {
        let is_shown = |index: usize| shown.binary_search_by_key(&index, |it| it.index).is_ok();
        let all = self.recap.messages.iter().enumerate();
        let others: Vec<&Message> =
            all.filter(|(index, _)| !is_shown(*index)).map(|(_, it)| it).collect();
        let turns: Option<Vec<usize>> = others.iter().map(|message| message.turn).collect();
        let refs = match turns {
            _ if others.is_empty() => return None,
            Some(turns) if others.len() > NAMED => {
                format!("{}/{}", self.recap.reference, ranges(&turns))
            }
            _ => words::some_of(others.iter().map(|message| &message.reference), NAMED),
        };
        Some(format!(
            "{} left out, which `wtk-handoff show` opens: {refs}",
            words::count(others.len(), "message")
        ))
    }
}

/// `2-5,7`. Past a few ranges, the gaps between them are given up.
fn ranges(turns: &[usize]) -> String {
    const MOST: usize = 24;

    let runs: Vec<&[usize]> = turns.chunk_by(|turn, next| *next <= turn + 1).collect();
    let runs = if runs.len() > MOST { vec![turns] } else { runs };
    let range = |run: &[usize]| match run {
        [first, .., last] if first != last => format!("{first}-{last}"),
        _ => words::list(run.first()),
    };
    words::joined(runs.into_iter().map(range), ",")
}
