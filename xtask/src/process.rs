//! Runs a command, and turns its failure into an error that names it.

use std::io::Write as _;
use std::process::{Command, Output, Stdio};

use anyhow::{Context as _, Result, ensure};

/// Ways to run a command to its end.
pub(crate) trait Run {
    /// Lets it print to the terminal, and wants success.
    fn run(&mut self) -> Result<()>;

    /// Gives its standard output, and wants success.
    fn read(&mut self) -> Result<String> {
        self.read_with_exit(0)
    }

    /// Gives its standard output, and wants this exit code.
    fn read_with_exit(&mut self, code: i32) -> Result<String>;

    /// Gives it `input`, and wants success.
    fn feed(&mut self, input: &[u8]) -> Result<()>;
}

impl Run for Command {
    fn run(&mut self) -> Result<()> {
        // The tests provoke failures, whose output would look like their own.
        if cfg!(test) {
            return self.read().map(drop);
        }
        let status = self.status().with_context(|| cannot_start(self))?;
        ensure!(status.success(), "`{}` ended with {status}", line(self));
        Ok(())
    }

    fn read_with_exit(&mut self, code: i32) -> Result<String> {
        let Output { status, stdout, stderr } =
            self.output().with_context(|| cannot_start(self))?;
        let [stdout, stderr] = [&stdout, &stderr].map(|bytes| String::from_utf8_lossy(bytes));
        ensure!(
            status.code() == Some(code),
            "`{}` should exit with {code}, but ended with {status}\n{stdout:.4000}{stderr:.4000}",
            line(self)
        );
        Ok(stdout.into_owned())
    }

    fn feed(&mut self, input: &[u8]) -> Result<()> {
        let mut child = self.stdin(Stdio::piped()).spawn().with_context(|| cannot_start(self))?;
        let written = child.stdin.take().context("no pipe to the command")?.write_all(input);
        let status = child.wait()?;
        ensure!(status.success(), "`{}` ended with {status}", line(self));
        Ok(written?)
    }
}

/// The command as a person would say it.
pub(crate) fn line(command: &Command) -> String {
    let words = std::iter::once(command.get_program()).chain(command.get_args());
    words.map(|word| word.to_string_lossy()).collect::<Vec<_>>().join(" ")
}

fn cannot_start(command: &Command) -> String {
    format!("cannot start `{}`", line(command))
}
