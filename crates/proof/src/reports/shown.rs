//! Finds `JUnit` XML and Jest's JSON among other output.

use super::{Broken, Document, LARGEST, Report, START, jest, junit};
use crate::runners::OutputLine;

/// Gathers the lines of each document.
#[derive(Default)]
pub(crate) struct ShownDocuments {
    /// What ends the open document, and its text so far.
    open: Option<(&'static str, String)>,
}

impl ShownDocuments {
    pub(crate) const FIRST_BYTES: &[u8] = b"<{";

    /// Whether it wants every line, whatever that starts with.
    pub(crate) fn is_open(&self) -> bool {
        self.open.is_some()
    }

    /// Gives the document that `line` ends.
    pub(crate) fn read(&mut self, line: OutputLine<'_>) -> Option<Result<Report, Broken>> {
        let Some((end, text)) = &mut self.open else { return self.start(line) };
        if text.len() + line.raw.len() > LARGEST {
            self.open = None;
            return Some(Err(Broken));
        }
        let was_undecided = text.len() < START;
        text.extend([line.raw, "\n"]);
        // Any JSON may start with a `{` on a line of its own.
        if was_undecided && text.len() >= START && Document::of(text).is_none() {
            self.open = None;
            return None;
        }

        let has_ended =
            if *end == "}" { line.raw.trim_end() == "}" } else { line.text.contains(*end) };
        if has_ended { self.finish() } else { None }
    }

    /// Gives the document that is still open.
    pub(crate) fn finish(&mut self) -> Option<Result<Report, Broken>> {
        let (_, text) = self.open.take()?;
        Some(Document::of(&text)?.read(&text))
    }

    fn start(
        &mut self,
        OutputLine { raw, text, .. }: OutputLine<'_>,
    ) -> Option<Result<Report, Broken>> {
        let end = match Document::of(text) {
            None if raw == "{" => "}",
            None => return None,
            Some(Document::Jest) => return Some(jest::read(text)),
            Some(Document::Junit) => match junit::read(text) {
                Ok(report) => return Some(Ok(report)),
                Err(Broken) if text.contains("<testsuites") => "</testsuites>",
                Err(Broken) => "</testsuite>",
            },
        };
        self.open = Some((end, format!("{text}\n")));
        None
    }
}

/// Whether `line` is part of a report, where it names a test whatever its result.
pub(crate) fn is_report_line(line: &str) -> bool {
    line.contains("<testcase ")
        || line.contains(r#""fullName":"#)
        || line.starts_with(r#""title":"#)
}
