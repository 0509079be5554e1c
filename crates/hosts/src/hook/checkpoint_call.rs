//! Knowing a checkpoint among an agent's tool calls.

use std::path::PathBuf;

use serde_json::Value;

use crate::event::{Event, EventKind};
use crate::program::{NAME, is_our_program};

/// The flags of `checkpoint` that take no value.
const SWITCHES: [&str; 3] = ["--done", "--dry-run", "--json"];

/// A call of `checkpoint` that is no dry run.
#[derive(Debug, PartialEq, Eq)]
pub(super) struct Call {
    /// The task as it was typed.
    pub(super) task: Option<String>,
    /// The folder that it ran in, from the event's.
    pub(super) dir: PathBuf,
}

/// The checkpoint that the event's tool call made, through MCP or in a shell. Of several, the last.
pub(super) fn of(event: &Event) -> Option<Call> {
    let (EventKind::AfterTool { tool, input } | EventKind::AfterFailedTool { tool, input }) =
        &event.kind
    else {
        return None;
    };
    find(tool, input, event.host.adapter().variables.start_dir.is_some())
}

/// Where `event_follows_cd`, the event's folder is already the one that the script moved to.
fn find(tool: &str, input: &Value, event_follows_cd: bool) -> Option<Call> {
    // Each host puts its own prefix before the name of an MCP tool.
    if tool.ends_with("handoff_checkpoint") {
        if input["dry_run"] == true {
            return None;
        }
        let task = input["task"].as_str().filter(|task| !task.is_empty()).map(str::to_owned);
        return Some(Call { task, dir: input["cwd"].as_str().unwrap_or_default().into() });
    }
    let script = input["command"].as_str().filter(|script| script.contains(NAME))?;
    let mut dir = PathBuf::from(input["dir_path"].as_str().unwrap_or_default());
    let mut last = None;
    for words in wtk_shell::simple_commands(script)? {
        if let [program, folder] = words.as_slice()
            && program == "cd"
        {
            if !event_follows_cd {
                dir.push(folder);
            }
        // Another program, such as `env` or `timeout`, may start ours.
        } else if let Some(program) = words.iter().position(|word| is_our_program(word)) {
            last = from_arguments(&words[program + 1..], dir.clone()).or(last);
        }
    }
    last
}

fn from_arguments(arguments: &[String], mut dir: PathBuf) -> Option<Call> {
    let mut arguments = arguments.iter().map(String::as_str);
    let mut positional = Vec::new();
    while let Some(argument) = arguments.next() {
        match argument {
            "--dry-run" | "--help" | "-h" => return None,
            "-C" => dir.extend(arguments.next()),
            _ if !argument.starts_with('-') => positional.push(argument),
            _ if argument.contains('=') || SWITCHES.contains(&argument) => {}
            // The flag's value.
            _ => _ = arguments.next(),
        }
    }
    let ["checkpoint", rest @ ..] = positional.as_slice() else { return None };
    Some(Call { task: rest.first().map(ToString::to_string), dir })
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
            ("env A=1 wtk-handoff checkpoint a", Some(Some("a"))),
            ("wtk-handoff -C ../wtk-handoff checkpoint a", Some(Some("a"))),
            ("(cd app&&wtk-handoff checkpoint a)", Some(Some("a"))),
            ("wtk-handoff checkpoint a --dry-run", None),
            ("wtk-handoff recover checkpoint", None),
            ("echo 'wtk-handoff checkpoint a'", None),
        ] {
            let call = find("Bash", &json!({ "command": command }), false);
            assert_eq!(call.as_ref().map(|call| call.task.as_deref()), expected, "{command}");
        }
    }
}
