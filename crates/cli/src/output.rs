//! Where results and errors go: stdout and stderr, as text or JSON.

use std::io::{self, ErrorKind, Write as _};

use anstream::AutoStream;
use clap::ColorChoice;
use miette::{Diagnostic, GraphicalReportHandler, GraphicalTheme, MietteDiagnostic};
use serde::Serialize;
use wtk_commands::{Envelope, Error, Result};
use wtk_model::{ErrorCode, words};

use crate::exit::Exit;
use crate::printout::{BAD, PLAIN, Present, Printout};

/// The most bytes of a user's file that an error quotes.
const QUOTED_BYTES: usize = 2_000;

pub(crate) struct Output {
    json: bool,
    color: ColorChoice,
}

impl Output {
    pub(crate) fn new(json: bool, color: ColorChoice) -> Self {
        Self { json, color }
    }

    /// The output for arguments that could not be parsed.
    pub(crate) fn before_parsing() -> Self {
        let json = std::env::args_os().take_while(|arg| arg != "--").any(|arg| arg == "--json");
        Self::new(json, ColorChoice::Auto)
    }

    pub(crate) fn is_json(&self) -> bool {
        self.json
    }

    /// Prints `result` on stdout.
    pub(crate) fn print(&self, result: &(impl Present + Serialize)) -> Result<()> {
        if self.json {
            return write_json(result);
        }
        let mut printout = self.printout(&io::stdout());
        result.present(&mut printout);
        write_out(printout.into_text().as_bytes())
    }

    /// Reports `error`, and gives its exit code.
    pub(crate) fn error(&self, error: &Error) -> Exit {
        if !self.json || write_json(&error.report()).is_err() {
            self.complain(&explain(error));
        }
        error.class().into()
    }

    /// Shows the help, the version, or what is wrong with the arguments.
    pub(crate) fn usage(&self, usage: &clap::Error) -> Exit {
        if !usage.use_stderr() {
            let _ = usage.print();
            return Exit::Success;
        }
        let text = usage.render().to_string();
        if self.json {
            let (message, help) = text.split_once("\n\n").unwrap_or((&text, ""));
            let message = message.trim_start_matches("error: ");
            return self.error(&Error::new(ErrorCode::Usage, message, help.trim()));
        }
        self.complain(&text);
        Exit::Invalid
    }

    /// Writes `text`, which may quote the user's arguments and files, on stderr.
    fn complain(&self, text: &str) {
        let mut printout = self.printout(&io::stderr());
        for line in wtk_secrets::mask(text).trim_matches('\n').lines() {
            let is_cause = line.starts_with("error:");
            printout.line(if is_cause { BAD } else { PLAIN }, words::clip(line, QUOTED_BYTES));
        }
        let _ = io::stderr().write_all(printout.into_text().as_bytes());
    }

    fn printout(&self, stream: &impl anstream::stream::RawStream) -> Printout {
        Printout::new(match self.color {
            ColorChoice::Auto => AutoStream::choice(stream) != anstream::ColorChoice::Never,
            choice => choice == ColorChoice::Always,
        })
    }
}

fn write_json(result: &impl Serialize) -> Result<()> {
    let json = serde_json::to_string(&Envelope::new(result)).expect("results have string keys");
    write_out((wtk_render::printable_json(&json) + "\n").as_bytes())
}

/// Writes on stdout. A reader that has gone away wanted no more, and that is no failure.
pub(crate) fn write_out(bytes: &[u8]) -> Result<()> {
    let mut stdout = io::stdout().lock();
    match stdout.write_all(bytes).and_then(|()| stdout.flush()) {
        Err(cause) if cause.kind() != ErrorKind::BrokenPipe => Err(Error::new(
            ErrorCode::Io,
            format!("cannot print the result: {cause}"),
            "the command itself was carried out",
        )),
        _ => Ok(()),
    }
}

/// The error with its help, and with the place in the user's file if that is short enough to show.
fn explain(error: &Error) -> String {
    let whole = error.diagnostic();
    let is_long = |label: miette::LabeledSpan| {
        let quoted = whole.source_code().map(|file| file.read_span(label.inner(), 1, 1));
        quoted.is_some_and(|lines| lines.map_or(true, |it| it.data().len() > QUOTED_BYTES))
    };
    let said = error.report().error;
    let bare = MietteDiagnostic::new(said.message).with_help(said.help);
    let shown: &dyn Diagnostic =
        if whole.labels().into_iter().flatten().any(is_long) { &bare } else { whole };

    // Wrapping would break up commands, and the credentials that are masked afterwards.
    let handler = GraphicalReportHandler::new_themed(GraphicalTheme::unicode_nocolor())
        .with_wrap_lines(false)
        .without_cause_chain();
    let mut text = String::new();
    let _ = handler.render_report(&mut text, shown);
    text.replacen("  × ", "error: ", 1)
}
