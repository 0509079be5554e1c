//! One visible line of a block: `- **Label:** value **Field:** more`.
//!
//! A user's text is escaped so that it parses back as typed. It can then hold no bold text, which
//! leaves bold free to mark where one field ends and the next begins.

use std::fmt::{self, Write as _};

use pulldown_cmark::{Event, Parser, Tag, TagEnd};
use wtk_model::Digest;

use crate::terminal::steers;

/// The names of the fields that can follow a line's value.
const FIELDS: [&str; 9] =
    ["Until", "Source", "Witness", "Covers", "Because", "Guard", "Proof", "Inputs", "Last seen"];

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub(super) struct Line {
    pub(super) label: String,
    pub(super) value: String,
    pub(super) fields: Vec<(&'static str, String)>,
}

impl Line {
    pub(super) fn new(label: impl Into<String>, value: impl Into<String>) -> Self {
        Self { label: label.into(), value: value.into(), fields: Vec::new() }
    }

    /// Adds a field, unless its text is empty.
    pub(super) fn with(mut self, name: &'static str, text: impl Into<String>) -> Self {
        debug_assert!(FIELDS.contains(&name));
        self.fields.extend(Some((name, text.into())).filter(|(_, text)| !text.is_empty()));
        self
    }

    /// An empty field is none, since it would not be written again.
    pub(super) fn field(&self, name: &'static str) -> Option<&str> {
        self.each_field(name).next()
    }

    /// The texts of a field that repeats.
    pub(super) fn each_field(&self, name: &'static str) -> impl Iterator<Item = &str> {
        let fields = self.fields.iter().filter(move |(own, text)| *own == name && !text.is_empty());
        fields.map(|(_, text)| text.as_str())
    }

    /// Tells this line's words from any other's.
    pub(super) fn digest(&self) -> Digest {
        let fields = self.fields.iter().flat_map(|(name, text)| [*name, text]);
        let parts = [self.label.as_str(), &self.value].into_iter().chain(fields);
        let words = parts.flat_map(|part| part.split_whitespace().chain([""]));
        // Some formatters read the reference to a control character as U+FFFD.
        Digest::of(words.map(|word| word.replace(char::is_control, "\u{fffd}")))
    }

    /// The line as a reader sees it.
    pub(super) fn plain(&self) -> String {
        let label = if self.label.is_empty() { String::new() } else { format!("{}: ", self.label) };
        let fields = self.fields.iter();
        let fields: String = fields.flat_map(|(name, text)| [" ", name, ": ", text]).collect();
        // The value or a field may be empty, and no line keeps a space at either end.
        [label.as_str(), &self.value, &fields].concat().trim().to_owned()
    }

    /// Reads the Markdown of one list item, without its bullet.
    fn parse(markdown: &str) -> Self {
        let mut line = Self::default();
        let mut bold: Option<String> = None;
        // The leading character keeps a hand-typed `#` or `>` from opening a block of its own.
        let source = format!(". {markdown}");
        for event in Parser::new(&source) {
            let text = match event {
                Event::Start(Tag::Strong) => {
                    bold.get_or_insert_default();
                    continue;
                }
                Event::End(TagEnd::Strong) => match bold.take() {
                    Some(words) if line.opens_part(&words) => continue,
                    words => words.unwrap_or_default().into(),
                },
                Event::Start(Tag::Link { dest_url, .. }) => format!("({dest_url}) ").into(),
                Event::Code(code) => format!("`{code}`").into(),
                Event::Text(text) | Event::InlineHtml(text) => text,
                _ => continue,
            };
            let part = line.fields.last_mut().map_or(&mut line.value, |(_, text)| text);
            bold.as_mut().unwrap_or(part).push_str(&text);
        }
        let value = if line.label.is_empty() { &line.value[1..] } else { &line.value };
        line.value = value.strip_prefix(':').unwrap_or(value).trim().into();
        line.fields.iter_mut().for_each(|(_, text)| *text = text.trim().to_owned());
        if line.label.is_empty()
            && let Some((label, value)) = line.value.split_once(": ")
        {
            (line.label, line.value) = (label.to_owned(), value.trim_start().to_owned());
        }
        line
    }

    /// Takes bold `words` as the label or as the name of a field, if they are one.
    fn opens_part(&mut self, words: &str) -> bool {
        let name = words.trim_end_matches(':').split_whitespace().collect::<Vec<_>>().join(" ");
        if self.label.is_empty() && self.value == ". " && !name.is_empty() {
            (self.label, self.value) = (name, String::new());
            return true;
        }
        let field = FIELDS.into_iter().find(|field| *field == name && words.ends_with(':'));
        self.fields.extend(field.map(|field| (field, String::new())));
        field.is_some()
    }
}

/// The visible lines of `block`, each with its distance from the block's first line.
///
/// A formatter may have wrapped them, spaced them out or changed their bullets.
pub(super) fn lines_of(block: &str) -> Vec<(usize, Line)> {
    let mut items: Vec<(usize, String)> = Vec::new();
    let mut open = false;
    for (number, raw) in raw_lines(block).enumerate() {
        let text = raw.trim_ascii();
        let bullet = ["- ", "* ", "+ "].into_iter().find_map(|bullet| text.strip_prefix(bullet));
        let is_ours =
            text.strip_prefix("<!--").is_some_and(|it| it.trim_start().starts_with("wtk-handoff:"));
        let wraps = open && bullet.is_none() && raw.starts_with([' ', '\t']);
        open = !text.is_empty() && !is_ours;
        match items.last_mut() {
            _ if !open => {}
            Some((_, item)) if wraps => item.extend([" ", text]),
            _ => items.push((number, bullet.unwrap_or(text).to_owned())),
        }
    }
    items.into_iter().map(|(number, item)| (number, Line::parse(&item))).collect()
}

/// The lines of `text`, whichever of LF, CRLF and CR ends them.
pub(super) fn raw_lines(text: &str) -> impl Iterator<Item = &str> {
    text.lines().flat_map(|line| line.split('\r'))
}

impl fmt::Display for Line {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "- **{}:** {}", self.label, Escaped(&self.value))?;
        self.fields.iter().try_for_each(|(name, text)| write!(f, " **{name}:** {}", Escaped(text)))
    }
}

/// Text that Markdown takes for nothing but text, when it does not start a line.
struct Escaped<'a>(&'a str);

impl fmt::Display for Escaped<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        for (at, c) in self.0.char_indices() {
            let (before, after) = (&self.0[..at], &self.0[at + c.len_utf8()..]);
            let word_follows = after.starts_with(char::is_alphanumeric);
            match c {
                // Not even a search for the raw bytes of a marker may find one in a user's text.
                '<' if after.starts_with('!') => f.write_str("&lt;")?,
                '_' if word_follows && before.ends_with(char::is_alphanumeric) => {
                    f.write_char(c)?;
                }
                '&' if !word_follows && !after.starts_with('#') => f.write_char(c)?,
                '\\' | '*' | '_' | '`' | '[' | ']' | '<' | '&' | '~' => write!(f, "\\{c}")?,
                _ if steers(c) || matches!(c, '\n' | '\t' | '\u{2028}' | '\u{2029}') => {
                    write!(f, "&#{};", u32::from(c))?;
                }
                _ => f.write_char(c)?,
            }
        }
        Ok(())
    }
}
