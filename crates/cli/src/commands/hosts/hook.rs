//! `wtk-handoff hook`. Whatever happens, it exits 0 and soon: hosts wait for it, and take any other
//! exit code for an error or a veto.

use std::io::{self, IsTerminal as _};
use std::sync::mpsc;
use std::time::{Duration, Instant};
use std::{env, thread};

use wtk_hosts::{Hook, Host, Scope};

use crate::context::Context;
use crate::exit::Exit;
use crate::output::write_out;

/// Half of the time that the installed hooks ask their hosts for.
const PATIENCE: Duration = Duration::from_secs(5);
/// As much as the main thread has.
const STACK_BYTES: usize = 8 << 20;

const AFTER_HELP: &str = "\
It always exits 0, within five seconds. `install` sets it up.

Example:
  echo '{\"hook_event_name\":\"SessionStart\",\"source\":\"compact\"}' | wtk-handoff hook claude";

#[derive(Debug, clap::Args)]
#[command(after_help = AFTER_HELP)]
pub(crate) struct Args {
    /// Whose event it is
    #[arg(value_parser = super::host_parser())]
    host: Host,
    /// This hook is in the user's settings; of it and a project's, only the first answers
    #[arg(long)]
    user: bool,
    /// This hook is in a plugin or an extension; it gives way to one in the settings
    #[arg(long)]
    plugin: bool,
}

pub(super) fn run(&Args { host, user, plugin }: &Args, context: &Context) -> Exit {
    let hook = Hook {
        host,
        scope: if user { Scope::User } else { Scope::Project },
        is_in_plugin: plugin,
        dir: context.named_dir().map(Into::into),
        default_dir: wtk_hosts::hook_dir().unwrap_or_else(|| ".".into()),
        caller: context.caller(),
    };
    let reply = last_offer(move |offer| offer(hook.answer(&read_event(), offer)));
    let _ = write_out(reply.as_deref().unwrap_or(host.silence()).as_bytes());
    Exit::Success
}

/// The last reply that `work` offers before it ends, panics or runs out of time.
fn last_offer(work: impl FnOnce(&dyn Fn(String)) + Send + 'static) -> Option<String> {
    let (sender, replies) = mpsc::channel();
    let worker = thread::Builder::new().stack_size(STACK_BYTES);
    worker.spawn(move || work(&|reply| drop(sender.send(reply)))).ok()?;
    let deadline = Instant::now() + PATIENCE;
    let next = || replies.recv_timeout(deadline.saturating_duration_since(Instant::now())).ok();
    std::iter::from_fn(next).last()
}

/// If the arguments, which could not be parsed, were a hook's: says nothing in its host's way.
pub(crate) fn excuse_usage() -> Option<Exit> {
    let args: Vec<_> = env::args_os().skip(1).map(|it| it.to_string_lossy().into_owned()).collect();
    let mut rest = args.iter();
    while let Some(arg) = rest.next() {
        match arg.as_str() {
            "hook" => {
                let host = rest.find_map(|arg| arg.parse::<Host>().ok());
                let _ = write_out(host.map_or("", Host::silence).as_bytes());
                return Some(Exit::Success);
            }
            "-C" | "--color" | "--as" => drop(rest.next()),
            flag if flag.starts_with('-') => {}
            _ => break,
        }
    }
    None
}

/// Reads stdin up to the end of its JSON value, in case the host leaves it open.
pub(super) fn read_event() -> Vec<u8> {
    let stdin = io::stdin().lock();
    if stdin.is_terminal() { Vec::new() } else { wtk_hosts::read_event(stdin) }
}

#[cfg(test)]
mod tests {
    #[test]
    fn a_panic_leaves_the_last_offer_standing() {
        let reply = super::last_offer(|offer| {
            offer("silence".into());
            offer("recovery failed".into());
            panic!("a fault in recovery");
        });
        assert_eq!(reply.as_deref(), Some("recovery failed"));
    }
}
