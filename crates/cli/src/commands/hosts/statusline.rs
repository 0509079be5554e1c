//! `wtk-handoff statusline`.

use std::ffi::OsString;
use std::io::{self, Write as _};
use std::process::{Command, Stdio};
use std::thread;

use serde::Serialize;
use wtk_commands::{Result, hook};
use wtk_hosts::{Event, Host};
use wtk_model::{Verdict, words};

use crate::context::Context;
use crate::exit::Exit;
use crate::output::write_out;
use crate::printout::{self, BAD, PLAIN, Present, Printout};

const AFTER_HELP: &str = "\
Set it as `statusLine.command` in Claude Code's settings.

Examples:
  wtk-handoff statusline
  wtk-handoff statusline -- ~/.claude/statusline.sh";

#[derive(Debug, clap::Args)]
#[command(after_help = AFTER_HELP)]
pub(crate) struct Args {
    /// Your own status line. It gets the same input, and its output comes first
    #[arg(last = true)]
    command: Vec<OsString>,
}

#[derive(Default, Serialize)]
struct StatusLine {
    task: Option<String>,
    phase: Option<String>,
    verdict: Verdict,
    #[serde(skip_serializing_if = "Option::is_none")]
    error: Option<String>,
}

pub(super) fn run(args: &Args, context: &Context) -> Result<Exit> {
    let input = super::hook::read_event();
    let (theirs, ours) = thread::scope(|scope| {
        let wrapped = if context.output.is_json() { None } else { args.command.split_first() };
        let theirs =
            wrapped.map(|(program, args)| scope.spawn(|| output_of(program, args, &input)));
        let ours = line(&input, context);
        (theirs.and_then(|running| running.join().ok()), ours)
    });
    // The host shows nothing of a command that fails, and one line must not take the other with it.
    let theirs = theirs.transpose().unwrap_or_else(|cause| {
        Some(format!("cannot run {}: {cause}", args.command[0].display()).into_bytes())
    });
    let theirs = theirs.as_deref().unwrap_or_default().trim_ascii_end();
    if !theirs.is_empty() {
        write_out(&[theirs, b"\n"].concat())?;
    }
    context.output.print(&ours.unwrap_or_else(|error| StatusLine {
        verdict: Verdict::Blocked,
        error: Some(error.report().error.message),
        ..StatusLine::default()
    }))?;
    Ok(Exit::Success)
}

fn line(input: &[u8], context: &Context) -> Result<StatusLine> {
    let event = Event::parse(Host::Claude, input);
    let reported = event.as_ref().and_then(|event| Some(event.folders.first()?.as_path()));
    let dir = context.named_dir().or(reported).unwrap_or(context.dir());
    let caller = event.as_ref().map_or_else(|| context.caller(), |it| it.caller(context.caller()));
    let Some(project) = hook::open(dir, caller)? else { return Ok(StatusLine::default()) };
    if let Some(percent) = event.as_ref().and_then(|event| event.context_percent) {
        hook::report_context_use(&project, percent);
    }
    let recovery = hook::standing(&project).map_err(|error| error.seen_from(&project))?;
    let task = recovery.task.map(|task| task.name);
    Ok(StatusLine { task, phase: recovery.phase, verdict: recovery.verdict, error: None })
}

fn output_of(program: &OsString, args: &[OsString], input: &[u8]) -> io::Result<Vec<u8>> {
    let mut child =
        Command::new(program).args(args).stdin(Stdio::piped()).stdout(Stdio::piped()).spawn()?;
    let stdin = child.stdin.take();
    thread::scope(|scope| {
        // It need not read its input.
        scope.spawn(|| stdin.map(|mut stdin| stdin.write_all(input)));
        Ok(child.wait_with_output()?.stdout)
    })
}

impl Present for StatusLine {
    fn present(&self, printout: &mut Printout) {
        if self.error.is_some() {
            return printout.line(BAD, "wtk-handoff: recovery failed; run `wtk-handoff recover`");
        }
        if self.verdict == Verdict::Empty {
            return;
        }
        let task = self.task.as_deref().unwrap_or("several tasks");
        for part in [Some(task), self.phase.as_deref()].into_iter().flatten() {
            printout.span(PLAIN, format_args!("{} · ", words::clip(part, 40)));
        }
        printout.line(printout::of_verdict(self.verdict), self.verdict);
    }
}
