//! Tying guards to items, and what it takes to end an item that has some.

use wtk_model::{Answer, Detail, ErrorCode, Item, ItemId, ItemKind, words};

use super::Checkpointing;
use crate::Refusal;
use crate::guards::Guard;
use crate::text::clean;

/// The most guards of one item.
const GUARDS: usize = 1_000;

impl Checkpointing<'_> {
    pub(super) fn add_guards(&mut self) -> Result<(), Refusal> {
        for typed in &self.request.guards.0 {
            let named = typed.split_once('=').filter(|(id, _)| id.trim().parse::<ItemId>().is_ok());
            let pattern = clean("--guard", named.map_or(typed, |(_, pattern)| pattern))?;
            if let Err(why) = Guard::parse(&pattern, "") {
                let help =
                    "give a program and its first words, such as \"git push\", or \"edit:GLOB\"";
                return Err(Refusal::new(ErrorCode::BadGuard, format!("--guard: {why}"), help));
            }
            let id = match named {
                Some((id, _)) => self.item_to_guard(id.trim())?,
                None => self.only_item_given()?,
            };
            let Some(item) = self.record.item_mut(id).filter(|it| !it.guards.contains(&pattern))
            else {
                continue;
            };
            if item.guards.len() == GUARDS {
                let help = "a `*` inside a word lets one guard stand for many";
                return Err(Refusal::new(
                    ErrorCode::TooManyItems,
                    "an item has at most 1,000 guards",
                    help,
                ));
            }
            self.changes.push(format!("Guarded {id}: {}", words::clip(&pattern, 200)));
            item.guards.push(pattern);
        }
        Ok(())
    }

    fn item_to_guard(&self, id: &str) -> Result<ItemId, Refusal> {
        let task_state = self.state();
        let item = task_state.item(id).ok_or_else(|| self.no_such_item(id))?;
        if !can_be_guarded(item) {
            let help = "name a constraint, a limit, a request or a blocker that stands";
            return Err(Refusal::new(ErrorCode::BadGuard, format!("{id} can have no guard"), help));
        }
        Ok(item.id())
    }

    /// The one item that the request gives, be it on record already.
    fn only_item_given(&self) -> Result<ItemId, Refusal> {
        let request = self.request;
        let blockers =
            request.blocker_pairs()?.into_iter().map(|(text, _)| (ItemKind::Blocker, text));
        let lists = [
            (ItemKind::Constraint, &request.constraints),
            (ItemKind::Limit, &request.limits),
            (ItemKind::Approval, &request.asks),
        ];
        let others =
            lists.into_iter().flat_map(|(kind, texts)| texts.0.iter().map(move |it| (kind, &**it)));
        let given: Vec<(ItemKind, &str)> = others.chain(blockers).collect();

        if let [(kind, text)] = given[..] {
            let text = clean("--guard", text)?;
            let is_it = |it: &&Item| {
                can_be_guarded(it) && it.text.split_whitespace().eq(text.split_whitespace())
            };
            if let Some(item) = self.record.items_of(kind).find(is_it) {
                return Ok(item.id());
            }
        }
        let count = if given.is_empty() { "no" } else { "more than one" };
        Err(Refusal::new(
            ErrorCode::BadGuard,
            format!(
                "a --guard belongs to one item, and this call adds {count} constraint, limit, request or blocker"
            ),
            "add one item in each call, or name it, as in --guard \"L1=git push\"",
        ))
    }

    /// Refuses to end a guarded item among `ids` on an agent's word, where the settings say so.
    pub(super) fn require_witness(&self, ids: &[ItemId]) -> Result<(), Refusal> {
        if !self.context.needs_witness || self.setting.witness.is_some() {
            return Ok(());
        }
        let items = ids.iter().filter_map(|id| self.record.item(*id));
        let Some(item) = items.into_iter().find(|it| can_be_guarded(it) && !it.guards.is_empty())
        else {
            return Ok(());
        };
        Err(Refusal::new(
            ErrorCode::MissingWitness,
            format!(
                "{} has guards, and the project's settings let it end only on the user's word",
                item.id()
            ),
            "ask the user; right after they agree, add --witness latest",
        ))
    }
}

fn can_be_guarded(item: &Item) -> bool {
    item.id().kind.takes_guards()
        && !matches!(item.detail, Detail::Approval(Answer::Withdrawn { .. }))
}
