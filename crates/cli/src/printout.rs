//! A result as people read it. All text passes through here, so none of it can steer a terminal.

use std::fmt::{Display, Write as _};

use anstyle::{AnsiColor, Style};
use unicode_width::UnicodeWidthStr as _;
use wtk_model::Verdict;
use wtk_render::{LABEL_WIDTH, printable};

pub(crate) const PLAIN: Style = Style::new();
pub(crate) const BOLD: Style = Style::new().bold();
pub(crate) const DIM: Style = Style::new().dimmed();
pub(crate) const GOOD: Style = AnsiColor::Green.on_default();
pub(crate) const WARNING: Style = AnsiColor::Yellow.on_default();
pub(crate) const BAD: Style = AnsiColor::Red.on_default();

/// A result that people can read.
pub(crate) trait Present {
    fn present(&self, printout: &mut Printout);
}

/// Lines of text, in colour if that is wanted.
pub(crate) struct Printout {
    text: String,
    color: bool,
}

impl Printout {
    pub(crate) fn new(color: bool) -> Self {
        Self { text: String::new(), color }
    }

    pub(crate) fn into_text(self) -> String {
        self.text
    }

    /// Adds to the current line.
    pub(crate) fn span(&mut self, style: Style, text: impl Display) -> &mut Self {
        let style = if self.color { style } else { PLAIN };
        let text = text.to_string();
        let _ = write!(self.text, "{style}{}{style:#}", printable(&text).replace('\n', "\\n"));
        self
    }

    /// Ends the current line with `text`.
    pub(crate) fn line(&mut self, style: Style, text: impl Display) {
        self.span(style, text).text.push('\n');
    }

    /// Starts a row.
    pub(crate) fn label(&mut self, label: &str) -> &mut Self {
        self.span(BOLD, format_args!("{label:LABEL_WIDTH$}"))
    }

    /// A label, with each entry beside it on a line of its own. With no entry there is no row.
    pub(crate) fn row(&mut self, mut label: &str, entries: impl IntoIterator<Item = impl Display>) {
        for entry in entries {
            self.label(label).line(PLAIN, entry);
            label = "";
        }
    }

    /// A unified diff.
    pub(crate) fn diff(&mut self, diff: &str) {
        for line in diff.lines() {
            let style = match line.bytes().next() {
                Some(b'+') => GOOD,
                Some(b'-') => BAD,
                Some(b'@') => DIM,
                _ => PLAIN,
            };
            self.line(style, line);
        }
    }

    /// Rows of cells in columns that are as wide as they need to be. The last is not padded.
    pub(crate) fn table<const N: usize>(&mut self, rows: &[[(Style, String); N]]) {
        let width = |at: usize| rows.iter().map(|row| row[at].1.width()).max();
        let widths: [usize; N] = std::array::from_fn(|at| width(at).unwrap_or(0).min(40));
        for row in rows {
            let Some(((style, last), others)) = row.split_last() else { continue };
            for ((style, cell), width) in others.iter().zip(widths) {
                let padding = " ".repeat(width.saturating_sub(cell.width()));
                self.span(*style, format_args!("{cell}{padding}  "));
            }
            self.line(*style, last);
        }
    }
}

/// The colour of a verdict.
pub(crate) fn of_verdict(verdict: Verdict) -> Style {
    match verdict {
        Verdict::Ready | Verdict::Done => GOOD,
        Verdict::Stale | Verdict::Ambiguous | Verdict::Unrecorded | Verdict::Empty => WARNING,
        Verdict::Blocked => BAD,
    }
}
