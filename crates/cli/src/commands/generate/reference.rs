//! The command reference: every `--help`, on one page.

use clap::{Arg, Command};

const INTRODUCTION: &str = "\
# Commands

<!-- Written by `cargo xtask generate`. -->

The `--help` of every command. The global options, listed once at the top, go before or after any
command. The [reference](reference.md) explains verdicts, findings and files.
";

pub(super) fn page(program: Command) -> String {
    let mut program = program.disable_help_subcommand(true);
    program.build();
    let mut page = INTRODUCTION.to_owned();
    add(&mut page, program);
    page
}

fn add(page: &mut String, command: Command) {
    // A fixed width, so that the page does not depend on the terminal that it was made in.
    let mut command = command.term_width(100);
    let name = command.get_bin_name().unwrap_or(command.get_name()).to_owned();
    page.extend(["\n## ", &name, "\n\n```text\n"]);
    for line in command.render_help().to_string().lines() {
        page.extend([line.trim_end(), "\n"]);
    }
    page.push_str("```\n");

    let hide_global = |arg: Arg| if arg.is_global_set() { arg.hide(true) } else { arg };
    for subcommand in command.get_subcommands() {
        add(page, subcommand.clone().mut_args(hide_global));
    }
}
