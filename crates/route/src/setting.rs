//! Typed access to `.wtk.toml`, in which every refusal points at its place in the file.

use std::ops::Range;

use toml_edit::{Document, InlineTable, Item, TableLike};

use crate::ConfigFault;
use crate::words::{Word, list};

/// The route settings, from the project's folder.
pub const CONFIG_PATH: &str = ".wtk.toml";

pub(crate) type Checked<T> = Result<T, Box<ConfigFault>>;

pub(crate) fn parse(text: &str) -> Checked<Document<&str>> {
    let fault = |span, message: &str, help: &str| {
        ConfigFault::new(CONFIG_PATH, text, span, message.to_owned(), help.to_owned())
    };
    if text.starts_with('\u{feff}') {
        let help = "save the file as UTF-8 without the mark; WTK refuses it too";
        return Err(fault(
            0..'\u{feff}'.len_utf8(),
            "the file starts with a byte-order mark",
            help,
        ));
    }
    Document::parse(text).map_err(|error| {
        fault(error.span().unwrap_or_default(), error.message(), "correct the TOML syntax")
    })
}

/// One value, with its dotted name and its place.
#[derive(Clone)]
pub(crate) struct Setting<'a> {
    text: &'a str,
    name: String,
    span: Range<usize>,
    item: &'a Item,
}

impl<'a> Setting<'a> {
    pub(crate) fn root(document: &'a Document<&str>) -> Self {
        Self { text: document.raw(), name: String::new(), span: 0..0, item: document.as_item() }
    }

    /// Refuses this value, saying what is allowed in its place.
    pub(crate) fn invalid(&self, problem: &str, allowed: &str) -> Box<ConfigFault> {
        self.fault(
            self.span.clone(),
            format!("`{}` {problem}", self.name),
            format!("use {allowed}"),
        )
    }

    /// Reads the value with `read`, which accepts what `allowed` describes.
    pub(crate) fn read<T>(
        &self,
        allowed: &str,
        read: impl FnOnce(&'a Item) -> Option<T>,
    ) -> Checked<T> {
        read(self.item).ok_or_else(|| self.not_allowed(allowed))
    }

    pub(crate) fn word<W: Word>(&self) -> Checked<W> {
        self.word_where(|_| true)
    }

    pub(crate) fn word_where<W: Word>(&self, fits: impl Fn(&W) -> bool) -> Checked<W> {
        self.item.as_str().and_then(W::parse).filter(&fits).ok_or_else(|| {
            let words = W::VARIANTS.iter().copied().filter(&fits).map(W::as_str);
            self.not_allowed(&format!("one of {}", list(words)))
        })
    }

    /// Reads a table whose keys are the user's to choose.
    pub(crate) fn open_table(&self) -> Checked<Table<'a>> {
        if self.item.as_inline_table().is_some_and(|table| !self.is_toml_1_0(table)) {
            let allowed = "one line with no comma at its end, or a `[table]` header";
            return Err(
                self.invalid("is an inline table in TOML 1.1 form, which WTK cannot read", allowed)
            );
        }
        let entries = self.read("a table", Item::as_table_like)?;
        Ok(Table { setting: self.clone(), entries })
    }

    /// Reads a table that has no key but `keys`.
    pub(crate) fn table(&self, keys: &[&str]) -> Checked<Table<'a>> {
        let table = self.open_table()?;
        if let Some(key) = table.keys().find(|key| !keys.contains(key)) {
            let message = format!("`{}` is not a setting", self.name_of(key));
            let help = format!("the keys allowed here are {}", list(keys.iter().copied()));
            return Err(self.fault(table.key_span(key), message, help));
        }
        Ok(table)
    }

    fn is_toml_1_0(&self, table: &InlineTable) -> bool {
        let line_breaks = |span: Option<Range<usize>>| {
            span.map_or(0, |span| self.text[span].matches('\n').count())
        };
        let within_values: usize =
            table.get_values().iter().map(|(_, value)| line_breaks(value.span())).sum();
        table.is_dotted() || (!table.trailing_comma() && line_breaks(table.span()) == within_values)
    }

    fn not_allowed(&self, allowed: &str) -> Box<ConfigFault> {
        self.invalid("has a value that is not allowed", allowed)
    }

    fn name_of(&self, key: &str) -> String {
        if self.name.is_empty() { key.to_owned() } else { format!("{}.{key}", self.name) }
    }

    fn fault(&self, span: Range<usize>, message: String, help: String) -> Box<ConfigFault> {
        ConfigFault::new(CONFIG_PATH, self.text, span, message, help)
    }
}

pub(crate) struct Table<'a> {
    setting: Setting<'a>,
    entries: &'a dyn TableLike,
}

impl<'a> Table<'a> {
    pub(crate) fn keys(&self) -> impl Iterator<Item = &'a str> {
        self.entries.iter().map(|(key, _)| key)
    }

    pub(crate) fn get(&self, key: &str) -> Option<Setting<'a>> {
        let item = self.entries.get(key)?;
        // A table's own span may cover many lines, or nothing; its key is the better place.
        let value_span = item.as_value().and_then(toml_edit::Value::span);
        let span = value_span.unwrap_or_else(|| self.key_span(key));
        Some(Setting { text: self.setting.text, name: self.setting.name_of(key), span, item })
    }

    pub(crate) fn require(&self, key: &str) -> Checked<Setting<'a>> {
        self.get(key).ok_or_else(|| {
            let name = self.setting.name_of(key);
            self.setting.fault(
                self.setting.span.clone(),
                format!("`{name}` is missing"),
                format!("add `{name}`; it has no default"),
            )
        })
    }

    /// The settings of an optional section, in the order of `keys`.
    pub(crate) fn section<const N: usize>(
        &self,
        name: &str,
        keys: [&str; N],
    ) -> Checked<[Option<Setting<'a>>; N]> {
        let section = self.get(name).map(|setting| setting.table(&keys)).transpose()?;
        Ok(keys.map(|key| section.as_ref()?.get(key)))
    }

    fn key_span(&self, key: &str) -> Range<usize> {
        self.entries.key(key).and_then(toml_edit::Key::span).unwrap_or_default()
    }
}
