//! Finds every simple command of a line.

use brush_parser::ast::{
    Command, CommandPrefixOrSuffixItem as Item, CompoundCommand, CompoundList, SimpleCommand,
};
use brush_parser::word::{WordPiece, WordPieceWithSource};

use crate::syntax;

/// The simple commands of `line`, each as its program and arguments with their quotes removed.
/// None if the line is not valid Bash, nests more than ten deep, or has a `<<` with no
/// plain tag. The last two count inside quotes too.
///
/// It looks into groups, branches, loops, function bodies, and the substitutions in a simple
/// command's words, which come before that command. Assignments before a program, redirections,
/// here-documents and comments are left out. Nothing is expanded: `$HOME` stays `$HOME`. A program
/// that starts another, as `env` and `sh -c` do, is one command.
pub fn simple_commands(line: &str) -> Option<Vec<Vec<String>>> {
    let mut finder = Finder::default();
    finder.line(line)?;
    Some(finder.commands)
}

#[derive(Default)]
struct Finder {
    commands: Vec<Vec<String>>,
}

impl Finder {
    fn line(&mut self, line: &str) -> Option<()> {
        self.lists(&syntax::parse(line)?.program.complete_commands)
    }

    fn lists<'a>(&mut self, lists: impl IntoIterator<Item = &'a CompoundList>) -> Option<()> {
        let pipelines = lists.into_iter().flat_map(|list| &list.0).flat_map(|item| &item.0);
        pipelines.flat_map(|(_, pipeline)| &pipeline.seq).try_for_each(|it| self.command(it))
    }

    fn command(&mut self, command: &Command) -> Option<()> {
        match command {
            Command::Simple(simple) => self.simple(simple),
            Command::Compound(compound, _) => self.compound(compound),
            Command::Function(function) => self.compound(&function.body.0),
            Command::ExtendedTest(..) => Some(()),
        }
    }

    fn compound(&mut self, compound: &CompoundCommand) -> Option<()> {
        match compound {
            CompoundCommand::Arithmetic(_) => Some(()),
            CompoundCommand::BraceGroup(group) => self.lists([&group.list]),
            CompoundCommand::Subshell(subshell) => self.lists([&subshell.list]),
            CompoundCommand::Coprocess(coprocess) => self.command(&coprocess.body),
            CompoundCommand::ForClause(clause) => self.lists([&clause.body.list]),
            CompoundCommand::ArithmeticForClause(clause) => self.lists([&clause.body.list]),
            CompoundCommand::WhileClause(clause) | CompoundCommand::UntilClause(clause) => {
                self.lists([&clause.0, &clause.1.list])
            }
            CompoundCommand::CaseClause(clause) => {
                self.lists(clause.cases.iter().filter_map(|case| case.cmd.as_ref()))
            }
            CompoundCommand::IfClause(clause) => {
                self.lists([&clause.condition, &clause.then])?;
                let branches = clause.elses.iter().flatten();
                self.lists(
                    branches.flat_map(|branch| branch.condition.iter().chain([&branch.body])),
                )
            }
        }
    }

    fn simple(&mut self, command: &SimpleCommand) -> Option<()> {
        for item in command.prefix.iter().flat_map(|prefix| &prefix.0) {
            if let Item::AssignmentWord(_, assignment) = item {
                // It is no argument, but its substitutions run.
                self.word(&assignment.value)?;
            }
        }
        let Some(program) = &command.word_or_name else { return Some(()) };

        let mut words = vec![self.word(&program.value)?];
        for item in command.suffix.iter().flat_map(|suffix| &suffix.0) {
            match item {
                Item::Word(word) | Item::AssignmentWord(_, word) => {
                    words.push(self.word(&word.value)?);
                }
                Item::ProcessSubstitution(_, subshell) => self.lists([&subshell.list])?,
                Item::IoRedirect(_) => {}
            }
        }
        self.commands.push(words);
        Some(())
    }

    /// Notes the commands that `word` substitutes, and gives it without its quotes.
    fn word(&mut self, word: &str) -> Option<String> {
        self.pieces(word, &syntax::pieces(word)?)
    }

    fn pieces(&mut self, word: &str, pieces: &[WordPieceWithSource]) -> Option<String> {
        let mut unquoted = String::new();
        for WordPieceWithSource { piece, start_index, end_index } in pieces {
            let written = word.get(*start_index..*end_index)?;
            match piece {
                WordPiece::Text(text)
                | WordPiece::SingleQuotedText(text)
                | WordPiece::AnsiCQuotedText(text) => unquoted += text,
                WordPiece::EscapeSequence(escape) => unquoted += escape.strip_prefix('\\')?,
                WordPiece::DoubleQuotedSequence(inner)
                | WordPiece::GettextDoubleQuotedSequence(inner) => {
                    unquoted += &self.pieces(word, inner)?;
                }
                WordPiece::CommandSubstitution(line)
                | WordPiece::BackquotedCommandSubstitution(line) => {
                    self.line(line)?;
                    unquoted += written;
                }
                WordPiece::TildeExpansion(_)
                | WordPiece::ParameterExpansion(_)
                | WordPiece::ArithmeticExpression(_) => unquoted += written,
            }
        }
        Some(unquoted)
    }
}

#[cfg(test)]
mod tests {
    use super::simple_commands;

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
            ("diff <(a) b", &[&["a"], &["diff", "b"]]),
            ("echo 'a; $(b)'", &[&["echo", "a; $(b)"]]),
            ("a - <<EOF\nb it's\nEOF", &[&["a", "-"]]),
            ("a <<'EOF' && b\nc (\nEOF\nd", &[&["a"], &["b"], &["d"]]),
            ("env A=1 sh -c 'a; b'", &[&["env", "A=1", "sh", "-c", "a; b"]]),
        ];
        for &(line, expected) in rows {
            assert_eq!(simple_commands(line).expect(line), expected, "{line}");
        }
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
