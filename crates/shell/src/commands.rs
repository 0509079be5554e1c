//! Finds every simple command of a line.

use crate::syntax::DEEPEST;
use crate::{Pipeline, inline_script, layers, parse, unwrapped};

/// The simple commands of `line`, each as its program and arguments with their quotes removed.
/// None if [`parse`] gives none for the line or for a substitution in it.
///
/// It looks into groups, branches, loops, function bodies, and the substitutions in a command's
/// words, which come before that command. Assignments before a program, redirections,
/// here-documents and comments are left out. Nothing is expanded: `$HOME` stays `$HOME`. A program
/// that starts another, as `env` and `sh -c` do, is one command.
pub fn simple_commands(line: &str) -> Option<Vec<Vec<String>>> {
    let mut found = Vec::new();
    collect(&parse(line)?, &mut found)?;
    Some(found)
}

/// The [`simple_commands`] of `line`, each followed by those that it starts as a wrapper or as a
/// shell: `sudo sh -c 'a; b'` gives four.
pub fn started_commands(line: &str) -> Option<Vec<Vec<String>>> {
    started_within(line, DEEPEST)
}

fn started_within(line: &str, depth: usize) -> Option<Vec<Vec<String>>> {
    let mut found = Vec::new();
    for words in simple_commands(line)? {
        found.extend(layers(&words).map(<[String]>::to_vec));
        if let Some(script) = inline_script(unwrapped(&words)) {
            found.extend(started_within(&script.text, depth.checked_sub(1)?)?);
        }
    }
    Some(found)
}

fn collect(pipelines: &[Pipeline], found: &mut Vec<Vec<String>>) -> Option<()> {
    for command in pipelines.iter().flat_map(|pipeline| &pipeline.commands) {
        for substitution in command.substitutions() {
            collect(&parse(&substitution.script)?, found)?;
        }
        if !command.words.is_empty() {
            found.push(command.texts());
        }
        collect(&command.body, found)?;
    }
    Some(())
}

#[cfg(test)]
mod tests {
    use super::{simple_commands, started_commands};

    #[test]
    fn every_command_is_found_with_its_words() {
        let rows: &[(&str, &[&[&str]])] = &[
            ("", &[]),
            ("A=1 # ls", &[]),
            (
                r#"a 'b "c' "d 'e \" \n" f\ g '' é"#,
                &[&["a", "b \"c", r#"d 'e " \n"#, "f g", "", "é"]],
            ),
            (r#"a $B "${C:-d e}" ~/f *.rs"#, &[&["a", "$B", "${C:-d e}", "~/f", "*.rs"]]),
            ("A=1 >out a B='2 3' --c=d 2>&1 <in e", &[&["a", "B=2 3", "--c=d", "e"]]),
            ("a&&b||c;d|e&f\ng", &[&["a"], &["b"], &["c"], &["d"], &["e"], &["f"], &["g"]]),
            ("a \\\n  b # c; d", &[&["a", "b"]]),
            ("! (a; { time b; })", &[&["a"], &["b"]]),
            ("if a; then b; elif c; then d; else e; fi", &[&["a"], &["b"], &["c"], &["d"], &["e"]]),
            ("for x in y; do a; done; while b; do c; done", &[&["a"], &["b"], &["c"]]),
            ("case x in y) a;; *) b;; esac", &[&["a"], &["b"]]),
            ("f() { a; }; [[ -n x ]] && f", &[&["a"], &["f"]]),
            (
                r#"X=$(a) b "$(c 'd')" `e`"#,
                &[&["a"], &["c", "d"], &["e"], &["b", "$(c 'd')", "`e`"]],
            ),
            ("a <<< \"$B\"", &[&["a"]]),
            ("diff <(a) b", &[&["a"], &["diff", "<(a)", "b"]]),
            ("echo 'a; $(b)'", &[&["echo", "a; $(b)"]]),
            ("a '<<<<<<<' \"<<\" $((1 << $n))", &[&["a", "<<<<<<<", "<<", "$((1 << $n))"]]),
            ("for x in $(a); do b; done", &[&["a"], &["b"]]),
            ("a - <<EOF\nb it's\nEOF", &[&["a", "-"]]),
            ("a <<'EOF' && b\nc (\nEOF\nd", &[&["a"], &["b"], &["d"]]),
            ("env A=1 sh -c 'a; b'", &[&["env", "A=1", "sh", "-c", "a; b"]]),
        ];
        for &(line, expected) in rows {
            assert_eq!(simple_commands(line).expect(line), expected, "{line}");
        }
    }

    #[test]
    fn started_commands_are_found_behind_wrappers_and_in_scripts() {
        let line = r#"sudo bash -ec "a; eval 'nice b c'" | xargs -n 1 d"#;
        let programs: Vec<_> =
            started_commands(line).unwrap().iter().map(|it| it[0].clone()).collect();
        assert_eq!(programs, ["sudo", "bash", "a", "eval", "nice", "b", "xargs", "d"]);
        assert_eq!(started_commands(&"eval ".repeat(1_000)), None);
    }

    #[test]
    fn a_line_that_cannot_be_parsed_has_no_answer() {
        for line in [
            "a 'b",
            "(a",
            "a &&",
            "if a; then b",
            "a $(b",
            "a <<EOF\nb",
            "a 99999999999>b",
            "<<-''>$(",
        ] {
            assert_eq!(simple_commands(line), None, "{line}");
        }
    }

    #[test]
    fn deep_nesting_is_refused() {
        for (open, close) in [
            ("( a; ", ")"),
            ("a $(", ")"),
            ("a ${b:-", "}"),
            ("if a; then ", "; fi"),
            ("case a in b) ", "; esac"),
        ] {
            let nested = |depth| format!("{}a{}", open.repeat(depth), close.repeat(depth));
            assert!(simple_commands(&nested(3)).is_some(), "{open}");
            assert_eq!(simple_commands(&nested(10_000)), None, "{open}");
        }
    }
}
