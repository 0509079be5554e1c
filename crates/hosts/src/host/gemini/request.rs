//! Keeping a brief in Gemini CLI's requests to the model.
//!
//! A hook sees the text of each message, and may give the list back changed. The change lasts for
//! one request. Messages are matched to the real ones by position, so one can be added only at the
//! end.

use std::fmt::Write as _;

use serde::{Deserialize, Serialize};
use serde_json::value::{RawValue, to_raw_value};
use wtk_model::Digest;

use super::summary;
use crate::host::adapter::{Age, Requests};

pub(super) const REQUESTS: Requests = Requests { summary, is_main_agents, alters, with_brief };

/// What opens a conversation of the main agent. A subagent's opens with its assignment.
const PREAMBLE: &str = "<session_context>";

/// Each message stays as it came, so that one which we cannot read is still given back whole.
#[derive(Deserialize)]
struct Request {
    messages: Vec<Box<RawValue>>,
}

#[derive(Default, Serialize, Deserialize)]
struct Message {
    role: String,
    content: String,
}

fn messages_of(request: &str) -> Option<Vec<Box<RawValue>>> {
    serde_json::from_str::<Request>(request).ok().map(|request| request.messages)
}

/// The text of a message from the user's side; empty for any other.
fn user_text(message: &RawValue) -> String {
    let Message { role, content } = serde_json::from_str(message.get()).unwrap_or_default();
    if role == "user" { content } else { String::new() }
}

fn summary(request: &str) -> Option<Digest> {
    messages_of(request)?.iter().rev().find_map(|message| summary::digest_in(&user_text(message)))
}

fn is_main_agents(request: &str) -> bool {
    let first = messages_of(request).and_then(|messages| messages.into_iter().next());
    first.is_some_and(|message| user_text(&message).trim_start().starts_with(PREAMBLE))
}

fn alters(text: &str) -> bool {
    as_context(text) != text
}

/// How Gemini CLI passes on what a hook says at any other event.
fn as_context(text: &str) -> String {
    text.replace('<', "&lt;").replace('>', "&gt;")
}

fn with_brief(request: &str, brief: &str, age: Age) -> Option<String> {
    let mut messages = messages_of(request)?;
    let texts: Vec<_> = messages.iter().map(|message| user_text(message)).collect();
    let (position, content) = place(&texts, brief.trim(), age)?;
    let message = to_raw_value(&Message { role: "user".to_owned(), content }).ok()?;
    match messages.get_mut(position) {
        Some(old) => *old = message,
        None => messages.push(message),
    }
    let messages = as_ascii(&serde_json::to_string(&messages).ok()?);
    Some(format!(
        r#"{{"hookSpecificOutput":{{"hookEventName":"BeforeModel","llm_request":{{"messages":{messages}}}}}}}"#
    ))
}

/// Which message is to hold `brief`, and its text then; none if one holds it already.
fn place(texts: &[String], brief: &str, age: Age) -> Option<(usize, String)> {
    if texts.iter().any(|text| text.contains(brief)) {
        return None;
    }
    let escaped = as_context(brief);
    if let Some(position) = texts.iter().position(|text| text.contains(&escaped)) {
        return Some((position, texts[position].replace(&escaped, brief)));
    }
    // At the end of every request, an old brief would read as the latest word at each step.
    let summary = texts.iter().rposition(|text| summary::digest_in(text).is_some());
    match summary.or_else(|| texts.iter().position(|text| !text.is_empty())) {
        Some(position) if age == Age::Repeated => {
            Some((position, format!("{}\n\n{brief}", texts[position])))
        }
        _ => Some((texts.len(), brief.to_owned())),
    }
}

/// Gemini CLI decodes a long reply piece by piece, which spoils a character that lies across two.
fn as_ascii(json: &str) -> String {
    let mut ascii = String::with_capacity(json.len());
    for unit in json.encode_utf16() {
        match u8::try_from(unit) {
            Ok(byte) if byte.is_ascii() => ascii.push(byte.into()),
            _ => _ = write!(ascii, "\\u{unit:04x}"),
        }
    }
    ascii
}
