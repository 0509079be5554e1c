//! Knowing our hook in a command line that the user may have edited.

use wtk_shell::{layers, runs, simple_commands};

use crate::host::Host;
use crate::program::{NAME, is_our_program};

/// The word by which `line` starts our hook for `host`, if it does.
pub(super) fn program(line: &str, host: Host) -> Option<String> {
    if !line.contains(NAME) {
        return None;
    }
    let mut started = runs(line)?.into_iter().map(|run| run.words);
    started.find(|words| is_ours(words, host))?.into_iter().next()
}

/// Whether `line` is our hook and does nothing else, so that removing it loses nothing.
pub(super) fn is_only_ours(line: &str, host: Host) -> bool {
    let serves_ours =
        |words: &Vec<String>| match words.iter().map(String::as_str).collect::<Vec<_>>()[..] {
            ["true" | ":"] | ["exit", "0"] | ["command", "-v", NAME] | ["which", NAME] => true,
            _ => layers(words).any(|words| is_ours(words, host)),
        };
    program(line, host).is_some()
        && simple_commands(line).is_some_and(|commands| commands.iter().all(serves_ours))
}

fn is_ours(words: &[String], host: Host) -> bool {
    let [program, arguments @ ..] = words else { return false };
    is_our_program(program) && arguments.windows(2).any(|pair| pair == ["hook", host.name()])
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_edited_hook_is_still_ours_and_is_removed_only_if_it_does_nothing_else() {
        let host = "claude".parse().unwrap();
        for (line, started, is_removed) in [
            ("wtk-handoff hook claude --user", Some(NAME), true),
            ("wtk-handoff hook claude 2>/dev/null || true", Some(NAME), true),
            ("PATH=$HOME/bin:$PATH wtk-handoff hook claude", Some(NAME), true),
            ("timeout 5 wtk-handoff -C app hook claude", Some(NAME), true),
            ("command -v wtk-handoff >/dev/null && wtk-handoff hook claude", Some(NAME), true),
            ("'/my tools/wtk-handoff' hook claude", Some("/my tools/wtk-handoff"), true),
            ("wtk-handoff hook claude; notify-send done", Some(NAME), false),
            ("bash -lc 'nvm use; wtk-handoff hook claude'", Some(NAME), false),
            ("wtk-handoff hook codex", None, false),
            ("echo wtk-handoff hook claude", None, false),
            ("true", None, false),
        ] {
            let found = (program(line, host), is_only_ours(line, host));
            assert_eq!(found, (started.map(String::from), is_removed), "{line}");
        }
    }
}
