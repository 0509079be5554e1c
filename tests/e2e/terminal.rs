//! What every command does alike: help, colour, streams.

use crate::sandbox::{BINARY, Running, Sandbox};

/// The subcommands that a help text lists.
fn subcommands(help: &str) -> Vec<&str> {
    let listed = help.lines().skip_while(|line| *line != "Commands:").skip(1);
    let listed = listed.filter(|line| !["", "More commands:"].contains(line));
    let names = listed.map_while(|line| line.strip_prefix("  ")?.split(' ').next());
    names.filter(|name| !["", "help"].contains(name)).collect()
}

#[test]
fn the_help_of_every_command_has_an_example_of_it() {
    let anywhere = Sandbox::without_git();
    let (mut waiting, mut seen) = (vec![String::new()], 0);
    while let Some(command) = waiting.pop() {
        let help = anywhere.ok(format!("{command} --help"));

        let examples = help.stdout.split_once("Example").map_or("", |(_, examples)| examples);
        assert!(examples.contains(&format!("wtk-handoff{command}")), "{help}");
        waiting.extend(subcommands(&help.stdout).iter().map(|name| format!("{command} {name}")));
        seen += 1;
    }
    assert!(seen > 20);
}

#[test]
fn help_starts_with_what_is_used_every_day() {
    let anywhere = Sandbox::without_git();

    assert_eq!(
        subcommands(&anywhere.ok("--help").stdout)[..3],
        ["install", "checkpoint", "recover"]
    );
    let flags = anywhere.ok("checkpoint --help").stdout;
    assert!(flags.find("--guard") < flags.find("--phase"));
}

#[test]
fn the_version_is_the_packages() {
    Sandbox::without_git().ok("--version").says(env!("CARGO_PKG_VERSION"));
}

#[test]
fn colour_is_for_terminals_and_for_those_who_ask() {
    const ESCAPE: &str = "\u{1b}[";
    let project = Sandbox::checkpointed();
    let forced = project.with_env("CLICOLOR_FORCE", "1");
    for command in ["recover", "status", "recover nothing"] {
        project.run(command).never_says(ESCAPE);
        project.run(format!("--color always {command}")).says(ESCAPE);
        forced.run(command).says(ESCAPE);
        forced.run(format!("{command} --color never")).never_says(ESCAPE);
        forced.with_env("NO_COLOR", "1").run(command).never_says(ESCAPE);
        project.json(format!("--color always {command}")).never_says(ESCAPE);
    }
}

#[test]
fn results_go_to_stdout_and_errors_to_stderr() {
    let project = Sandbox::lean();

    assert_eq!(project.run("recover").exits(3).stderr, "");
    assert_eq!(project.run("recover nothing").exits(2).says("nothing").stdout, "");
    assert_eq!(project.run("frobnicate").exits(2).stdout, "");
}

#[test]
fn a_closed_pipe_causes_no_panic_and_keeps_the_exit_code() {
    let project = Sandbox::lean();
    for (command, exit) in [("recover", 3), ("recover --json", 3), ("status", 0), ("--help", 0)] {
        let (reader, writer) = std::io::pipe().unwrap();
        drop(reader);

        let output = Running::start(project.command(BINARY, command).stdout(writer)).wait();

        assert_eq!(output.exits(exit).stderr, "");
    }
}
