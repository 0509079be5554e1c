//! sivtr's copy of one record.

use std::collections::HashMap;

use crate::logs::{Json, Provider, session_id};
use crate::record::{Exit, LogRecord, Part, Role};
use crate::reference::PartId;

pub(super) struct SavedCopy {
    /// As sivtr spells it.
    pub reference: String,
    pub provider: Provider,
    pub session: String,
    pub record: LogRecord,
    /// By sivtr's number, the index of each part that is one part here too.
    numbers: HashMap<usize, usize>,
}

impl SavedCopy {
    pub(super) fn parse(json: Json<'_>, set: &str) -> Option<Self> {
        let reference = json.get("work_ref").owned()?;
        let (source, rest) = reference.split_once('/')?;
        let (prefix, turn) = rest.rsplit_once('/')?;
        let id = json.get("session").get("canonical_id").owned().unwrap_or_else(|| prefix.into());
        let name = source.rsplit(':').next()?;
        let (provider, session) = match Provider::agents().find(|it| it.to_string() == name) {
            Some(provider) => (provider, session_id(&id)),
            None => (Provider::Sivtr, session_id(&format!("{name}/{id}"))),
        };

        let (mut parts, mut numbers) = (Vec::new(), HashMap::new());
        for part in json.get("parts").items() {
            let read = read_part(part);
            if let (Some(number), 1) = (part.get("seq").number(), read.len()) {
                numbers.insert(number, parts.len());
            }
            parts.extend(read);
        }
        if parts.is_empty() {
            parts.push(Part::new(Role::Notice, "", json.get("title").text().into_owned()));
        }
        if let (Some(code), Some(last)) =
            (json.get("status").get("exit_code").number(), parts.last_mut())
        {
            last.exit = Exit::Code(code);
        }

        let [started, ended] =
            ["started_at", "ended_at"].map(|key| json.get("time").get(key).time());
        let record = LogRecord {
            started,
            sivtr_set: Some(set.to_owned()),
            ..LogRecord::new(turn.parse().ok()?, ended.or(started), parts)
        };
        Some(Self { reference, provider, session, record, numbers })
    }

    /// Whether `logged` has the same prompt. One prompt may be given often, so its time must agree
    /// too, or with no time its number.
    pub(super) fn is_of(&self, logged: &LogRecord) -> bool {
        let own = &self.record;
        let is_same_turn = match (own.started, own.time) {
            (None, None) => own.turn == logged.turn,
            (Some(started), _) => Some(started) == logged.started,
            (None, ended) => ended == logged.time,
        };
        is_same_turn && own.title() == logged.title()
    }

    /// The part of `record` that sivtr gave this number, if it is one part there.
    pub(super) fn part_in(&self, record: &LogRecord, number: usize) -> Option<PartId> {
        let own = &self.record.parts[*self.numbers.get(&number)?];
        let is_same =
            |part: &Part| part.role == own.role && part.text().trim() == own.text().trim();
        record.passages().find(|passage| passage.parts.iter().all(is_same))?.part
    }
}

/// Reasoning and injected text give no part. Older versions of sivtr have a kind for each role.
fn read_part(part: Json<'_>) -> Vec<Part> {
    let (kind, tool) = (part.get("kind").text(), part.get("tool").text());
    let role = if kind == "message" { part.get("role").text() } else { kind };
    let new = |role, key| Part::new(role, &tool, text(part.get(key)));
    match &*role {
        "user" => vec![new(Role::Prompt, "content")],
        "assistant" => vec![new(Role::Reply, "content")],
        "action" => action(part),
        "command" => vec![Part::command(&text(part.get("content")))],
        "output" | "error" => vec![new(Role::CommandOutput, "content")],
        "tool_call" => vec![new(Role::Call, "input")],
        "tool_result" => vec![new(Role::CallResult, "output")],
        _ => Vec::new(),
    }
}

fn action(part: Json<'_>) -> Vec<Part> {
    let target = part.get("target");
    let input = text(part.get("input"));
    let output: Vec<_> = part.get("output").items().map(|it| text(it.get("content"))).collect();
    let exit = match part.get("exit_code").number() {
        Some(code) => Exit::Code(code),
        None if part.get("status").text() == "failed" => Exit::Failed,
        None => Exit::Unknown,
    };
    if target.text() == "Shell" {
        let output = Part::new(Role::CommandOutput, "", output.join("\n"));
        return vec![Part::command(&input), output.ended(exit)];
    }
    let (_, target) = target.fields().next().unwrap_or_default();
    let tool = target.get("name").string().unwrap_or_else(|| target.get("tool").text());
    let output = Part::new(Role::CallResult, &tool, output.join("\n"));
    vec![Part::new(Role::Call, &tool, input), output.ended(exit)]
}

/// Content is tagged as text or as JSON, or is bare.
fn text(content: Json<'_>) -> String {
    let forms = [content.get("Text").get("content"), content.get("Json"), content];
    forms.into_iter().find(|form| !form.is_null()).unwrap_or_default().outline()
}
