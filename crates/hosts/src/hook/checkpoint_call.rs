//! Knowing a checkpoint among an agent's tool calls.

use serde_json::Value;
use shlex::Shlex;

use crate::program::{NAME, is_our_program};

/// The flags of `checkpoint` that take no value.
const SWITCHES: [&str; 3] = ["--done", "--dry-run", "--json"];

/// A call of `checkpoint` that is no dry run.
#[derive(Debug, PartialEq, Eq)]
pub(super) struct Call {
    /// The task as it was typed.
    pub(super) task: Option<String>,
}

/// The checkpoint that the tool call made, through MCP or in a shell. Of several, the last.
pub(super) fn find(tool: &str, input: &Value) -> Option<Call> {
    // Each host puts its own prefix before the name of an MCP tool.
    if tool.ends_with("handoff_checkpoint") {
        let task = input["task"].as_str().map(str::to_owned);
        return (input["dry_run"] != true).then_some(Call { task });
    }
    let script = input["command"].as_str().filter(|script| script.contains(NAME))?;
    // To the lexer a line's end is a mere space. Within quotes, what is added here does no harm.
    let script = script.replace("\\\n", "").replace('\n', "\n; ");
    let words: Vec<String> = Shlex::new(&script).collect();
    let commands = words.split(|word| is_our_program(word)).skip(1);
    commands.filter_map(from_arguments).last()
}

fn from_arguments(words: &[String]) -> Option<Call> {
    let is_operator =
        |word: &str| word.trim_start_matches(['1', '2']).starts_with(['&', '|', ';', '<', '>']);
    let mut words = words.iter().map(String::as_str);
    let mut positional = Vec::new();
    while let Some(word) = words.next().filter(|word| !is_operator(word)) {
        let last = match word {
            "--dry-run" | "--help" | "-h" => return None,
            _ if !word.starts_with('-') => {
                positional.push(word.trim_end_matches(';'));
                word
            }
            _ if word.contains('=') || SWITCHES.contains(&word.trim_end_matches(';')) => word,
            _ => words.next().unwrap_or_default(),
        };
        if last.ends_with(';') {
            break;
        }
    }
    let (&command, rest) = positional.split_first()?;
    (command == "checkpoint").then(|| Call { task: rest.first().map(ToString::to_string) })
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::find;

    #[test]
    fn the_task_is_found_wherever_the_command_has_it() {
        for (command, expected) in [
            ("wtk-handoff checkpoint a --next x", Some(Some("a"))),
            ("wtk-handoff --as me checkpoint --next 'b c' --done a", Some(Some("a"))),
            ("make && /bin/wtk-handoff --json checkpoint --next=x a 2>&1", Some(Some("a"))),
            ("wtk-handoff checkpoint a; wtk-handoff checkpoint b; ls", Some(Some("b"))),
            ("wtk-handoff checkpoint --next x; ls", Some(None)),
            ("wtk-handoff checkpoint --input - <<EOF\nnext: it's\nEOF", Some(None)),
            ("wtk-handoff checkpoint a --dry-run", None),
            ("wtk-handoff recover checkpoint", None),
            ("echo 'wtk-handoff checkpoint a'", None),
        ] {
            let call = find("Bash", &json!({ "command": command }));
            assert_eq!(call.as_ref().map(|call| call.task.as_deref()), expected, "{command}");
        }
    }
}
