//! The first line of a block: its format, and the task that it is for.

use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, percent_decode_str, utf8_percent_encode};
use wtk_markdown::{Marker, Marks, scan};

/// What is escaped, so that a task's name is one ASCII word.
const ESCAPED: &AsciiSet = &NON_ALPHANUMERIC.remove(b'-').remove(b'_').remove(b'.');

pub(super) const BEGIN: &str = "wtk-handoff:begin";

/// The names that a block's first line gives.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Header {
    /// The name of its task.
    pub task: String,
    /// The other names that the task has had.
    pub former_names: Vec<String>,
}

impl Header {
    /// Every name that the task has had.
    pub(super) fn into_names(self) -> impl Iterator<Item = String> {
        self.former_names.into_iter().chain([self.task])
    }

    /// Reads the words after `begin`.
    pub(super) fn parse(words: &str) -> Option<Self> {
        let names = |key| {
            let spelled = words.split_whitespace().filter_map(move |word| word.strip_prefix(key));
            spelled
                .filter_map(|name| Some(percent_decode_str(name).decode_utf8().ok()?.into_owned()))
        };
        Some(Self { task: names("task=").next()?, former_names: names("was=").collect() })
    }

    pub(super) fn line(&self, format: u64, revision: u64) -> String {
        let word = |key, name| format!(" {key}={}", utf8_percent_encode(name, ESCAPED));
        let former: String = self.former_names.iter().map(|name| word("was", name)).collect();
        format!(
            "<!-- {BEGIN} v{format}{}{former} revision={revision} -->",
            word("task", &self.task)
        )
    }
}

/// The format version that the words after `begin` give.
pub(super) fn format_of(words: &str) -> Option<u64> {
    words.split_whitespace().next()?.strip_prefix('v')?.parse().ok()
}

/// The first line of each block in `text`, whole or not.
pub fn headers_in(text: &str) -> Vec<Header> {
    let Marks { blocks, strays, .. } = scan(text);
    let begins = strays.into_iter().filter_map(|stray| match stray.marker {
        Marker::Begin(header) => Some(header),
        Marker::Facts | Marker::End => None,
    });
    let headers = blocks.into_iter().map(|block| block.header).chain(begins);
    headers.filter_map(|header| Header::parse(&header)).collect()
}
