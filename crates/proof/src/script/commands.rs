//! Which marks a command can take without a change in its meaning.

use wtk_shell::{Command, Kind, Pipeline, Word, layers, program_name};

use super::context::has_runner;
use super::marks;

/// These hand a script and our file descriptor on as they got them. `sudo` and `xargs` do not.
const PLAIN_WRAPPERS: [&str; 7] = ["command", "env", "exec", "nice", "nohup", "time", "timeout"];
/// Builtins whose arguments name no program and no report.
const TEXT_ONLY: [&str; 6] = [":", "[", "echo", "printf", "test", "true"];
const LOOKUPS: [&str; 3] = ["command -v ", "git rev-parse ", "which "];
const POSIX_SHELLS: [&str; 4] = ["ash", "bash", "dash", "sh"];

/// Whether `line` may signal this job, whose `$!` must then be the program's and not a shell's.
pub(super) fn needs_job_id(job: &Pipeline, written: &str, line: &str) -> bool {
    let keeps_id = line.contains("$!") || line.contains("jobs");
    let has_nothing_to_hide = matches!(&job.commands[..], [only] if only.kind == Kind::Simple);
    keeps_id && (has_nothing_to_hide || line.contains("kill")) && !has_runner(written)
}

/// Whether it asks Bash about the last pipeline, which a mark before it would become.
pub(super) fn reads_pipe_status(pipeline: &Pipeline, written: &str) -> bool {
    let is_plain = |it: &Command| it.body.is_empty() && script_word(it).is_none();
    written.contains("PIPESTATUS") && pipeline.commands.iter().all(is_plain)
}

/// The words besides its arguments that may name a report. A file that it appends to may hold the
/// results of an older run.
pub(super) fn file_words(command: &Command) -> Vec<&Word> {
    let replaced = command.outputs.iter().filter(|it| !it.appends).map(|it| &it.file);
    command.other_words.iter().chain(replaced).collect()
}

/// Which word is the script of a `sh -c` that can be given marks of its own.
pub(super) fn script_word(command: &Command) -> Option<usize> {
    let words = command.texts();
    let name = |layer: &[String]| program_name(&layer[0]).to_owned();
    let shell = layers(&words).find(|layer| !PLAIN_WRAPPERS.contains(&name(layer).as_str()))?;
    let index = words.len() - shell.len() + wtk_shell::inline_script(shell)?.word?;
    let script = &command.words[index];
    let can_be_marked = POSIX_SHELLS.contains(&name(shell).as_str())
        && script.is_literal
        && wtk_shell::parse(&script.text).is_some();
    if can_be_marked { Some(index) } else { None }
}

/// Shell code that expands a command's words and its file words a second time, if that tells us
/// anything. It costs a process each time.
pub(super) fn expansion(command: &Command, source: &str) -> Option<[String; 2]> {
    let are_literal = |words: &[&Word]| words.iter().all(|word| word.is_literal);
    let lists = [command.words.iter().collect(), file_words(command)];
    let takes_only_text = command.words.first().is_some_and(|it| TEXT_ONLY.contains(&&*it.text));
    if (takes_only_text || are_literal(&lists[0])) && are_literal(&lists[1]) {
        return None;
    }
    Some(lists.map(|words| {
        words.iter().map(|word| repeatable(word, source)).collect::<Vec<_>>().join(" ")
    }))
}

/// `word` as it is written, or in quotes if it would run more than a look-up.
fn repeatable(word: &Word, source: &str) -> String {
    let written = source.get(word.span.clone()).unwrap_or("(");
    let scripts = written.matches('(').count() + written.matches('`').count().div_ceil(2);
    let lookups = word.substitutions.iter().filter(|it| is_lookup(&it.script)).count();
    if scripts == lookups && !written.contains('\n') {
        written.to_owned()
    } else {
        marks::quoted(&word.text.replace(['`', '\n'], " "))
    }
}

fn is_lookup(script: &str) -> bool {
    let is_one_command = !script.contains([';', '&', '|', '<', '>']);
    is_one_command && (script == "pwd" || LOOKUPS.iter().any(|start| script.starts_with(start)))
}
