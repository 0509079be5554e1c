//! The commands, patches and plans in a JavaScript program that Codex ran.

use std::sync::LazyLock;

use regex::Regex;
use wtk_model::patch;
use wtk_model::recap::Todo;

use crate::logs::document::Document;
use crate::record::Exit;

/// The command lines that `script` gives to a shell tool as plain strings, in order.
pub(super) fn commands(script: &str) -> Vec<String> {
    static START: LazyLock<Regex> = LazyLock::new(|| {
        let call = r"(?-u)tools\.(?:exec_command|shell_command)\(\s*\{";
        let key = r#"(?:(?u:[^{}])*?,)??\s*["']?(?:cmd|command)["']?\s*:\s*"#;
        Regex::new(&[call, key].concat()).expect("the pattern is valid")
    });
    START.find_iter(script).filter_map(|start| string(&script[start.end()..])).collect()
}

/// The patches that stand in `script` as plain strings.
pub(super) fn patches(script: &str) -> Vec<String> {
    let literal = |(at, _)| string(&script[script[..at].rfind(['"', '\'', '`'])?..]);
    script.match_indices(patch::BEGIN).filter_map(literal).collect()
}

/// The steps that `script` gives to its last call of the plan tool.
pub(super) fn plan(script: &str) -> Option<Vec<Todo>> {
    let (_, call) = script.rsplit_once("tools.update_plan(")?;
    let values = |key: &'static str| {
        call.match_indices(key).filter_map(move |(at, _)| {
            let rest = call[at + key.len()..].trim_start_matches(['"', '\'', ' ']);
            string(rest.strip_prefix(':')?.trim_start())
        })
    };
    let steps = values("step").zip(values("status")).map(|(text, status)| Todo { text, status });
    Some(steps.collect::<Vec<_>>()).filter(|steps| !steps.is_empty())
}

/// The exit codes of the commands whose results the script printed as they are.
pub(super) fn exits(output: &str) -> Vec<Exit> {
    let code = |line| Document::embedded(line)?.root().get("exit_code").number();
    output.lines().filter_map(code).map(Exit::Code).collect()
}

/// The string literal with which `source` starts. Rare escapes stay as they are written.
fn string(source: &str) -> Option<String> {
    let mut chars = source.chars();
    let quote = chars.next().filter(|c| matches!(c, '"' | '\'' | '`'))?;
    let mut text = String::new();
    loop {
        match chars.next()? {
            '\\' => match chars.next()? {
                'n' => text.push('\n'),
                't' => text.push('\t'),
                c if c.is_alphanumeric() => text.extend(['\\', c]),
                c => text.push(c),
            },
            c if c == quote => return Some(text),
            c => text.push(c),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn commands_are_the_literals_that_a_shell_tool_is_given() {
        for (script, expected) in [
            (r#"text(await tools.exec_command({"cmd": "echo \"a\""}));"#, &[r#"echo "a""#][..]),
            (r"tools.exec_command({ workdir: '/app', cmd: 'a\nb' })", &["a\nb"]),
            ("tools.exec_command({cmd: `a`}); tools.shell_command({command: 'b'})", &["a", "b"]),
            ("tools.exec_command({cmd: line})", &[]),
            ("tools.exec_command({cmd: 'cut", &[]),
            ("tools.other({cmd: 'a'})", &[]),
        ] {
            assert_eq!(commands(script), expected, "{script}");
        }
    }
}
