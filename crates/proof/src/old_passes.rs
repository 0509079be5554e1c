//! Tells which passes from before each command's status was known can still be trusted.

use wtk_shell::{Command, Kind, Pipeline};

use crate::programs::Program;

/// Whether a pass of `line` that was stored with no basis might be judged otherwise now. It looks
/// at the line alone, and does no I/O.
///
/// The pass stands if the line only reads and compares files and no pipe hides a failure, or if it
/// is a plain `cargo test`, which always shows the count that was read then too. Any other program
/// may be a test runner that was not known, or may have left out its count.
pub fn old_pass_is_in_doubt(line: &str) -> bool {
    let Some(pipelines) = wtk_shell::parse(line) else { return true };
    let stands = match &pipelines[..] {
        [only] if is_plain_cargo_test(only) => true,
        all => all.iter().all(only_reads),
    };
    !stands
}

fn is_plain_cargo_test(pipeline: &Pipeline) -> bool {
    let [command] = &pipeline.commands[..] else { return false };
    let is_plain = !pipeline.is_background
        && command.outputs.is_empty()
        && command.words.iter().all(|word| word.is_literal);
    let words = command.texts();
    is_plain && matches!(&words[..], [cargo, test, ..] if cargo == "cargo" && test == "test")
}

fn only_reads(pipeline: &Pipeline) -> bool {
    let last = pipeline.commands.last().map(Command::texts).unwrap_or_default();
    let last = Program::of(&last);
    // A filter alone, such as `cat`, may show a report.
    let shows_no_file = pipeline.commands.len() == 1 && matches!(last.name, ":" | "true" | "echo");
    (shows_no_file || !last.is_filter()) && pipeline.commands.iter().all(is_reader)
}

fn is_reader(command: &Command) -> bool {
    let words = command.texts();
    let program = Program::of(&words);
    command.kind != Kind::Function
        && (program.is_reader() || matches!(program.name, "cd" | "exit" | "false"))
        && command.outputs.iter().all(|output| output.file.text == "/dev/null")
        && command.body.iter().all(only_reads)
        && command.substitutions().all(|it| !old_pass_is_in_doubt(&it.script))
}

#[cfg(test)]
mod tests {
    use super::old_pass_is_in_doubt;

    #[test]
    fn a_pass_stands_only_where_the_rules_cannot_differ() {
        for line in [
            "true",
            "grep -q ok a.txt",
            "cd src && test -f x && ! grep -r TODO . >/dev/null",
            "cat a | grep -q b || exit 1",
            r#"[ "$(grep -c a b)" = 2 ]"#,
            "git diff --exit-code",
            "cargo test -p a adds 2>&1",
        ] {
            assert!(!old_pass_is_in_doubt(line), "{line}");
        }
        for line in [
            "grep a b | tail",
            "grep a b | (tail)",
            "cat report.xml",
            "cargo test | tail",
            "cargo test || true",
            "cargo test &",
            "pytest",
            "npm test",
            "./check.sh",
            "$TEST",
            "x=$(pytest); true",
            "sh -c 'true'",
            "true 'open",
        ] {
            assert!(old_pass_is_in_doubt(line), "{line}");
        }
    }
}
