//! Adding and ending a record's items.

use wtk_model::limits::{ITEMS, TEXT_CHARS};
use wtk_model::report::Blocker;
use wtk_model::{
    Answer, Detail, Digest, Ending, ErrorCode, Glob, Item, ItemId, ItemKind, Record, Selection,
    words,
};

use super::Checkpointing;
use crate::Refusal;
use crate::text::{LINE_BREAKS, clean, clean_optional};

const REF_KINDS: [&str; 3] = ["pr", "artifact", "boundary"];
const USED_KINDS: [&str; 6] = ["pack", "skill", "tool", "reference", "worker", "mcp"];

/// What [`put`] did.
#[derive(Clone, PartialEq, Eq)]
pub(crate) enum Put {
    Added,
    /// It replaced this.
    Updated(Detail),
    Kept,
}

/// Puts an item on record. The same text twice is one item, and keeps its answer.
pub(crate) fn put(
    record: &mut Record,
    text: String,
    detail: Detail,
) -> Result<(ItemId, Put), Refusal> {
    let same = |item: &&mut Item| {
        let alike = match (&item.detail, &detail) {
            (Detail::Approval(Answer::Withdrawn { .. }), _) => false,
            (Detail::Ref { .. }, _) => item.detail == detail,
            (own, _) => own.kind() == detail.kind(),
        };
        alike && item.text.split_whitespace().eq(text.split_whitespace())
    };
    if let Some(item) = record.items.iter_mut().find(same) {
        let keep = match (&item.detail, &detail) {
            (Detail::Approval(_), _) => true,
            // Times are shown to the minute, and a repeated call should write nothing.
            (Detail::Runtime { seen: Some(old) }, Detail::Runtime { seen: Some(new) }) => {
                new.duration_since(*old).as_secs() < 60
            }
            (old, new) => old == new,
        };
        let put = if keep {
            Put::Kept
        } else {
            Put::Updated(std::mem::replace(&mut item.detail, detail))
        };
        return Ok((item.id(), put));
    }
    has_room(record)?;
    Ok((record.add(Item::new(text, detail)), Put::Added))
}

fn glob(typed: &str) -> Result<String, Refusal> {
    let glob = clean("--inputs", typed)?;
    let help = "write it from the checkout's root, in quotes, such as 'src/**'";
    Glob::parse(&glob, "")
        .map_err(|why| Refusal::new(ErrorCode::BadGlob, format!("--inputs: {why}"), help))?;
    Ok(glob)
}

fn has_room(record: &Record) -> Result<(), Refusal> {
    if record.items.len() + record.used.len() < ITEMS {
        return Ok(());
    }
    let help = "end those that no longer hold with --drop";
    Err(Refusal::new(ErrorCode::TooManyItems, "a record holds at most 1,000 items", help))
}

impl Checkpointing<'_> {
    pub(super) fn drop_items(&mut self) -> Result<(), Refusal> {
        let mut ids = Vec::new();
        for id in self.request.drop.ids() {
            let Some(item) = self.before.item(id) else { return Err(self.no_such_item(id)) };
            ids.push(item.id());
        }
        if ids.is_empty() {
            return Ok(());
        }
        let because = self.request.because.as_deref().ok_or_else(|| {
            Refusal::new(
                ErrorCode::MissingBecause,
                "--drop needs a reason",
                "add --because \"WHY\"",
            )
        })?;
        let because = clean("--because", because)?;
        self.require_witness(&ids)?;
        self.record.items.retain_mut(|item| {
            let withdrawn = matches!(item.detail, Detail::Approval(Answer::Withdrawn { .. }));
            if withdrawn || !ids.contains(&item.id()) {
                return true;
            }
            let (id, text) = (item.id(), words::clip(&item.text, 200));
            self.changes.push(format!("Dropped {id} ({text}): {because}"));
            self.record.books.conditions.independent_of.remove(&id.to_string());
            // A dropped approval stays in view, so that nobody takes its absence for a yes.
            let Detail::Approval(answer) = &mut item.detail else {
                self.record.ended.push(Ending::of(item, &because));
                return false;
            };
            *answer = Answer::Withdrawn { because: because.clone() };
            true
        });
        let cited = self.setting.witness.as_ref().and_then(|witness| witness.reference.as_ref());
        self.changes.extend(cited.map(|reference| format!("Witnessed in {reference}")));
        Ok(())
    }

    pub(super) fn add_items(&mut self) -> Result<(), Refusal> {
        let request = self.request;
        self.take_over_native_blockers()?;
        for (texts, detail) in [
            (&request.constraints, Detail::Plain(ItemKind::Constraint)),
            (&request.limits, Detail::Plain(ItemKind::Limit)),
            (&request.decisions, Detail::Plain(ItemKind::Decision)),
            (&request.tried, Detail::Plain(ItemKind::Tried)),
            (&request.asks, Detail::Approval(Answer::Pending)),
            (&request.runtime, Detail::Runtime { seen: Some(self.setting.now) }),
            (&request.enabled_mcp, Detail::Plain(ItemKind::Cleanup)),
        ] {
            let flag = format!("--{}", detail.kind().flag());
            for text in &texts.0 {
                self.add(clean(&flag, text)?, detail.clone())?;
            }
        }
        // An answer whose occasion has passed is not given again when a like one comes round.
        let occasion = self.occasion()?;
        self.record.books.answered.retain(|_, then| *then == occasion);
        for (text, until) in request.blocker_pairs()? {
            self.add(
                clean("--blocker", text)?,
                Detail::Blocker { until: clean("--until", until)? },
            )?;
        }
        for reference in &request.refs.0 {
            let (kind, text) = reference.parts("--ref", &REF_KINDS)?;
            self.add(text, Detail::Ref { kind })?;
        }
        for (claim, proof) in request.check_pairs()? {
            self.add_check(claim, proof)?;
        }
        for used in &request.used.0 {
            let (kind, name) = used.parts("--used", &USED_KINDS)?;
            let selection = Selection { kind, name };
            if !self.record.used.contains(&selection) {
                has_room(&self.record)?;
                self.changes.push(format!("Used {selection}"));
                self.record.used.push(selection);
            }
        }
        Ok(())
    }

    fn add(&mut self, text: String, detail: Detail) -> Result<(), Refusal> {
        let summary = words::clip(&text, 200);
        match put(&mut self.record, text, detail)? {
            (id, Put::Added) => {
                self.added.push(id);
                self.changes.push(format!("Added {id}: {summary}"));
            }
            (id, Put::Updated(old)) => {
                let was = match old {
                    Detail::Blocker { until } => {
                        format!(" (it was until {})", words::clip(&until, 200))
                    }
                    Detail::Check { proof, .. } => {
                        format!(" (its proof was `{}`)", words::clip(&proof, 200))
                    }
                    _ => String::new(),
                };
                self.changes.push(format!("Updated {id}: {summary}{was}"));
            }
            (id, Put::Kept) => self.ask_again(id)?,
        }
        Ok(())
    }

    /// Opens an answered request anew, if the content or the next action has changed since the answer.
    fn ask_again(&mut self, id: ItemId) -> Result<(), Refusal> {
        let Some(Item { text, detail: Detail::Approval(answer), guards, .. }) =
            self.record.item(id).cloned()
        else {
            return Ok(());
        };
        let has_moved = self.record.books.answered.get(&id) != Some(&self.occasion()?);
        let why = match answer {
            Answer::Spent(_) => format!("The yes to {id} is spent"),
            Answer::Granted(_) | Answer::Denied(_) if has_moved => {
                format!("The work has moved since {id} was answered")
            }
            _ => return Ok(()),
        };

        self.changes.push(format!("Asked {id} again: {}", words::clip(&text, 200)));
        self.record.items.retain(|item| item.id() != id);
        let new =
            self.record.add(Item { guards, ..Item::new(text, Detail::Approval(Answer::Pending)) });
        let books = &mut self.record.books;
        books.answered.remove(&id);
        books.conditions.independent_of.remove(&id.to_string());
        for now in books.asked_again.values_mut().filter(|now| **now == id) {
            *now = new;
        }
        books.asked_again.insert(id, new);
        self.added.push(new);
        self.notices.push(format!("{why}, so the request is open again as {new}."));
        Ok(())
    }

    /// The content and the next action that this checkpoint leaves.
    fn occasion(&self) -> Result<Digest, Refusal> {
        let next = clean_optional("--next", self.request.next.as_deref())?;
        Ok(self.before.occasion(next.as_deref().or(self.before.next_action().as_deref())))
    }

    pub(super) fn no_such_item(&self, id: &str) -> Refusal {
        let task_state = self.state();
        if let Some(ending) = self.record.ended.iter().find(|it| id.parse() == Ok(it.id)) {
            let message =
                format!("{} has ended already: {}", ending.id, words::clip(&ending.because, 200));
            return Refusal::new(ErrorCode::UnknownId, message, "leave it out");
        }
        let question = task_state.blockers().into_iter().find(|it| it.id.eq_ignore_ascii_case(id));
        match question {
            Some(Blocker { id, until, .. }) => Refusal::new(
                ErrorCode::UnknownId,
                format!("{id} is a question of the contract, and cannot be dropped"),
                format!("it is open until {until}; for other work, give --independent-of {id}"),
            ),
            None => task_state.unknown(
                ErrorCode::UnknownId,
                "item",
                id,
                self.record.items.iter().map(Item::id),
            ),
        }
    }

    fn add_check(&mut self, claim: &str, proof: &str) -> Result<(), Refusal> {
        let task = self.context.task;
        if !task.id.is_private() {
            return Err(Refusal::new(
                ErrorCode::Usage,
                format!(
                    "--check is for private tasks, and {} is a {} task",
                    task.id.name, task.id.layout
                ),
                "write the check in the task's checklist",
            ));
        }
        // Joining lines would change what the shell does with them.
        if proof.trim().contains(LINE_BREAKS) {
            let help = "join the commands with &&, or put them in a script";
            return Err(Refusal::new(
                ErrorCode::InvalidText,
                "--proof has more than one line",
                help,
            ));
        }
        let inputs = self
            .request
            .inputs_of(claim)
            .into_iter()
            .map(|it| glob(it))
            .collect::<Result<_, _>>()?;
        self.add(
            clean("--check", claim)?,
            Detail::Check { proof: clean("--proof", proof)?, inputs },
        )
    }

    /// Agents overwrite their notes, so a first checkpoint makes each noted blocker one of ours.
    fn take_over_native_blockers(&mut self) -> Result<(), Refusal> {
        let noted = &self.context.notes.blockers;
        let (Some(first), None) = (noted.first(), &self.record.books.baseline) else {
            return Ok(());
        };
        self.notices.push(format!("Took over the blockers noted at {}.", first.source));
        for blocker in noted {
            let text = words::clip(&wtk_secrets::mask(&blocker.text), TEXT_CHARS);
            if let Ok(text) = clean("Blockers", &text) {
                self.add(text, Detail::Blocker { until: "it is confirmed as resolved".into() })?;
            }
        }
        Ok(())
    }
}
