//! Puts the few commands and flags of every day at the top of `--help`.

use std::fmt::Write as _;

use clap::{Arg, Command};

const EVERYDAY_COMMANDS: [&str; 6] =
    ["install", "checkpoint", "recover", "prove", "approve", "status"];
/// Those of `checkpoint`, which has some forty.
const EVERYDAY_FLAGS: [&str; 9] =
    ["objective", "next", "plan", "limit", "guard", "ask", "check", "proof", "done"];

/// `program`, with its commands in two lists. Clap itself has headings only for flags.
pub(crate) fn everyday_commands_first(program: Command) -> Command {
    let everyday = EVERYDAY_COMMANDS.iter().filter_map(|name| program.find_subcommand(name));
    let is_other = |it: &&Command| !EVERYDAY_COMMANDS.contains(&it.get_name());
    let others = program.get_subcommands().filter(is_other);
    let mut template = "{about-with-newline}\n{usage-heading} {usage}\n".to_owned();
    let (heading, literal) =
        (*program.get_styles().get_header(), *program.get_styles().get_literal());
    for (title, commands) in
        [("Commands", everyday.collect::<Vec<_>>()), ("More commands", others.collect())]
    {
        let _ = writeln!(template, "\n{heading}{title}:{heading:#}");
        for command in commands {
            let (name, about) =
                (command.get_name(), command.get_about().cloned().unwrap_or_default());
            let _ = writeln!(template, "  {literal}{name:13}{literal:#}{about}");
        }
    }
    let _ = write!(template, "\n{heading}Global options:{heading:#}\n{{options}}{{after-help}}");
    program.help_template(template)
}

/// For `mut_args`. The flags with no heading are shown first.
pub(crate) fn everyday_flags_first(arg: Arg) -> Arg {
    match EVERYDAY_FLAGS.iter().position(|flag| arg.get_long() == Some(flag)) {
        Some(position) => arg.help_heading(None).display_order(position),
        None if arg.get_help_heading().is_none() && !arg.is_positional() => {
            arg.help_heading("The checkpoint")
        }
        None => arg,
    }
}
