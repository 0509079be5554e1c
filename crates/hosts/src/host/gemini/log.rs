//! Finding compactions in Gemini CLI's log, a file of JSON lines that only grows.
//!
//! A compaction adds a user message that holds the summary: on a line of its own, or in older
//! releases among the messages of a `$set` line. Later lines may repeat it.

use std::fs::File;
use std::io::{self, Read as _, Seek as _, SeekFrom};
use std::path::Path;

use memchr::{memchr, memmem, memrchr};
use serde_json::Value;
use wtk_commands::hook::Bookmark;
use wtk_model::Digest;

use super::summary::{self, CLOSING};

/// A summary that lies further from the end than this is no news.
const MOST_BYTES: u64 = 16 << 20;
/// Searching fewer bytes than this again costs less than writing the bookmark.
const STRIDE_BYTES: u64 = 256 << 10;

/// Searches `log` from the bookmark on, and gives the bookmark to keep.
pub(super) fn read_on(log: &Path, from: Bookmark) -> io::Result<Bookmark> {
    let found = log.metadata()?;
    if !found.is_file() {
        return Ok(from);
    }
    let known = if from.offset <= found.len() { from.offset } else { 0 };
    let start = known.max(found.len().saturating_sub(MOST_BYTES));
    let (mut file, mut bytes) = (File::open(log)?, Vec::new());
    file.seek(SeekFrom::Start(start))?;
    file.read_to_end(&mut bytes)?;
    // The last line may be half written.
    let lines = &bytes[..memrchr(b'\n', &bytes).map_or(0, |end| end + 1)];

    let summary = last_summary(lines).or(from.summary);
    let to = Bookmark { offset: start + lines.len() as u64, summary };
    let is_worth_keeping =
        summary != from.summary || to.offset.abs_diff(from.offset) > STRIDE_BYTES;
    Ok(if is_worth_keeping { to } else { from })
}

fn last_summary(mut lines: &[u8]) -> Option<Digest> {
    // Most stretches have none, and a search forward is much the faster.
    memmem::find(lines, CLOSING.as_bytes())?;
    while let Some(at) = memmem::rfind(lines, CLOSING.as_bytes()) {
        let start = memrchr(b'\n', &lines[..at]).map_or(0, |end| end + 1);
        let end = memchr(b'\n', &lines[at..]).map_or(lines.len(), |end| at + end);
        let record: Value = serde_json::from_slice(&lines[start..end]).unwrap_or_default();
        let listed = record["$set"]["messages"].as_array().into_iter().flatten();
        if let Some(summary) = listed.chain([&record]).find_map(summary_in) {
            return Some(summary);
        }
        lines = &lines[..start];
    }
    None
}

/// Only a message's own text counts. A tool's result may quote the tags.
fn summary_in(message: &Value) -> Option<Digest> {
    let content = &message["content"];
    let parts = content.as_array().into_iter().flatten().map(|part| &part["text"]);
    let mut texts = parts.chain([content]).filter_map(Value::as_str);
    texts.find_map(summary::digest_in).filter(|_| message["type"] == "user")
}
