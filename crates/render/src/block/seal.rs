//! The comments of a block: its header, and the facts with their seal.

use std::collections::BTreeMap;
use std::fmt::Write as _;

use serde::{Deserialize, Serialize};
use wtk_model::{Cover, Digest, Facts, Revision, is_default};

use super::Unreadable;
use super::line::raw_lines;

/// The version of the block format that this program writes.
pub(super) const VERSION: u64 = 1;

const BEGIN: &str = "wtk-handoff:begin";
const FACTS: &str = "wtk-handoff:facts";
pub(super) const END: &str = "<!-- wtk-handoff:end -->";

/// All that the facts comment holds. A digest of its bytes is the revision's id.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub(super) struct Sealed {
    pub(super) task: String,
    pub(super) revision: u64,
    pub(super) parent: Option<Digest>,
    /// When it was written, so that the same change made twice gives two revisions.
    pub(super) written: wtk_model::Timestamp,
    /// A digest of all the visible lines together.
    pub(super) text: Option<Digest>,
    /// A digest of each line that a hand edit must not loosen, by its item's id or its label.
    pub(super) lines: BTreeMap<String, Digest>,
    /// What each granted approval covers, by its id.
    #[serde(default, skip_serializing_if = "is_default")]
    pub(super) covers: BTreeMap<String, Vec<Cover>>,
    pub(super) facts: Facts,
}

impl Sealed {
    /// The block's first line.
    pub(super) fn header(&self) -> String {
        format!("<!-- {BEGIN} v{VERSION} task={} revision={} -->", spell(&self.task), self.revision)
    }

    /// The facts comment, and the revision that it seals.
    pub(super) fn comment(&self) -> (String, Revision) {
        let json = serde_json::to_string(self).expect("the facts have string keys");
        // Plain ASCII with no `>` survives any encoding and cannot end the comment.
        let mut ascii = String::with_capacity(json.len());
        for unit in json.encode_utf16() {
            match u8::try_from(unit) {
                Ok(byte @ b' '..=b'~') if !b"<>".contains(&byte) => ascii.push(char::from(byte)),
                _ => drop(write!(ascii, "\\u{unit:04x}")),
            }
        }
        let id = Digest::of([&ascii]);
        (format!("<!-- {FACTS} {id} {ascii} -->"), self.revision(id))
    }

    fn revision(&self, id: Digest) -> Revision {
        Revision { number: self.revision, id, parent: self.parent }
    }

    /// Reads the facts of `block`, if its version is known and its seal is whole.
    pub(super) fn open(block: &str) -> Result<(Self, Revision), Unreadable> {
        let header = raw_lines(block).find_map(|line| comment(line, BEGIN)).unwrap_or_default();
        let version =
            header.split_whitespace().next().and_then(|v| v.strip_prefix('v')?.parse().ok());
        match version {
            Some(VERSION) => {}
            Some(newer) if newer > VERSION => return Err(Unreadable::Newer(newer)),
            _ => return Err(Unreadable::Broken("a block with no format version")),
        }
        let mut comments = raw_lines(block).filter_map(|line| comment(line, FACTS));
        let (Some(facts), None) = (comments.next(), comments.next()) else {
            return Err(Unreadable::Broken("a block without its one line of facts"));
        };
        let open = || {
            let (id, json) = facts.split_once(' ')?;
            let id = id.parse().ok().filter(|id| *id == Digest::of([json]))?;
            let sealed: Self = serde_json::from_str(json).ok()?;
            let revision = sealed.revision(id);
            Some((sealed, revision))
        };
        open().ok_or(Unreadable::Broken("a block whose line of facts was altered"))
    }
}

/// What follows `name` in a comment that is the whole of `line`.
fn comment<'a>(line: &'a str, name: &str) -> Option<&'a str> {
    let inner = line.trim_ascii().strip_prefix("<!--")?.strip_suffix("-->")?;
    Some(inner.trim_ascii().strip_prefix(name)?.trim_ascii())
}

/// The task that a header names, given the words after `begin`.
pub(super) fn task_of_header(words: &str) -> Option<String> {
    let spelled = words.split_whitespace().find_map(|word| word.strip_prefix("task="))?;
    let mut pieces = spelled.split('%');
    let mut name = pieces.next()?.as_bytes().to_vec();
    for piece in pieces {
        let (hex, rest) = piece.split_at_checked(2)?;
        name.push(u8::from_str_radix(hex, 16).ok()?);
        name.extend(rest.bytes());
    }
    String::from_utf8(name).ok()
}

/// The task that a facts comment names, whether or not its seal is whole.
pub(super) fn task_of_facts(line: &str) -> Option<String> {
    let (_, rest) = line.split_once(r#"{"task":"#)?;
    serde_json::Deserializer::from_str(rest).into_iter().next()?.ok()
}

/// A task's name as one ASCII word.
fn spell(name: &str) -> String {
    name.bytes().fold(String::new(), |mut word, byte| {
        if byte.is_ascii_alphanumeric() || b"-_.".contains(&byte) {
            word.push(char::from(byte));
        } else {
            let _ = write!(word, "%{byte:02X}");
        }
        word
    })
}
