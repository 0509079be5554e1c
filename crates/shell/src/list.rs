//! Cuts a line at each `&&` and `;` that is outside all parentheses.

use brush_parser::Token;
use brush_parser::ast::{Command, CompoundCommand, Program};
use brush_parser::word::WordPiece;

use crate::syntax::{self, Syntax};

/// What joins two items of a list.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Separator {
    /// `&&`
    And,
    /// `;`
    Semicolon,
}

impl Separator {
    /// The operator as it is written.
    pub fn as_str(self) -> &'static str {
        match self {
            Self::And => "&&",
            Self::Semicolon => ";",
        }
    }
}

/// What stands between two separators: a command, a pipeline, or several that `||` joins.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct ListItem<'a> {
    /// Its part of the line, with the spaces around it.
    pub text: &'a str,
    /// What follows it. The last item has none.
    pub separator: Option<Separator>,
    /// Whether any of its output goes to a file or a pipe.
    pub is_diverted: bool,
    /// The word after its last `|`, as it is written.
    pub piped_into: Option<String>,
}

/// The items of `line`, whose texts and separators spell it again. None unless it is plain: one
/// line of simple commands and subshells, with no `&`, no `#` or `{` outside quotes, and no last `;`.
pub fn plain_list(line: &str) -> Option<Vec<ListItem<'_>>> {
    let Syntax { tokens, program } = syntax::parse(line)?;
    let last = tokens.last()?;
    let has_comment = line.chars().skip(last.location().end.index).any(|it| it == '#');
    if has_comment || last.to_str() == ";" || !has_only_plain_commands(&program) {
        return None;
    }

    // The parser counts characters.
    let offsets: Vec<usize> = line.char_indices().map(|(offset, _)| offset).collect();
    let mut items = Vec::new();
    let mut item = ListItem::default();
    let (mut start, mut depth) = (0, 0_usize);
    for (index, token) in tokens.iter().enumerate() {
        let (operator, span) = match token {
            Token::Operator(operator, span) => (operator.as_str(), span),
            Token::Word(word, _) if is_plain_word(word) => continue,
            Token::Word(..) => return None,
        };
        match operator {
            "&&" | ";" if depth == 0 => {
                let separator = if operator == ";" { Separator::Semicolon } else { Separator::And };
                let end = *offsets.get(span.end.index.checked_sub(operator.len())?)?;
                items.push(ListItem {
                    text: &line[start..end],
                    separator: Some(separator),
                    ..item
                });
                item = ListItem::default();
                start = end + operator.len();
            }
            "(" => depth += 1,
            ")" => depth = depth.checked_sub(1)?,
            "|" => {
                item.is_diverted = true;
                item.piped_into = tokens.get(index + 1).map(|next| next.to_str().to_owned());
            }
            ">" | ">>" | ">|" | "<>" => item.is_diverted = true,
            "&&" | ";" | "||" | "<" | ">&" => {}
            _ => return None,
        }
    }
    items.push(ListItem { text: &line[start..], ..item });
    Some(items)
}

/// A `;` in a branch or a loop belongs to its syntax, and ends no item.
fn has_only_plain_commands(program: &Program) -> bool {
    let pipelines = program.complete_commands.iter().flat_map(|it| &it.0).flat_map(|it| &it.0);
    pipelines.flat_map(|(_, pipeline)| &pipeline.seq).all(|command| match command {
        Command::Simple(_) => true,
        // `((a) && (b))` is arithmetic to Bash alone.
        Command::Compound(compound, _) => {
            matches!(compound, CompoundCommand::Subshell(_) | CompoundCommand::Arithmetic(_))
        }
        Command::Function(_) | Command::ExtendedTest(..) => false,
    })
}

fn is_plain_word(word: &str) -> bool {
    const SPECIAL: [char; 2] = ['#', '{'];
    if !word.contains(SPECIAL) {
        return true;
    }
    let Some(pieces) = syntax::pieces(word) else { return false };
    pieces.iter().all(|it| match it.piece {
        WordPiece::SingleQuotedText(_)
        | WordPiece::DoubleQuotedSequence(_)
        | WordPiece::EscapeSequence(_) => true,
        _ => word.get(it.start_index..it.end_index).is_some_and(|text| !text.contains(SPECIAL)),
    })
}

#[cfg(test)]
mod tests {
    use super::{Separator, plain_list};

    #[test]
    fn a_line_is_cut_between_its_commands() {
        let rows: &[(&str, &[&str])] = &[
            ("a", &["a", ""]),
            (" a  &&b;\tc ", &[" a  ", "&&", "b", ";", "\tc ", ""]),
            ("é 'ü && #{' && ñ", &["é 'ü && #{' ", "&&", " ñ", ""]),
            ("(a && b; c) && d || e", &["(a && b; c) ", "&&", " d || e", ""]),
            (r"find -exec a \; ; ! b", &[r"find -exec a \; ", ";", " ! b", ""]),
        ];
        for &(line, expected) in rows {
            let items = plain_list(line).expect(line);
            let pieces =
                items.iter().flat_map(|it| [it.text, it.separator.map_or("", Separator::as_str)]);
            assert_eq!(pieces.collect::<Vec<_>>(), expected, "{line}");
        }
    }

    #[test]
    fn an_item_tells_where_its_output_goes() {
        for (line, is_diverted, piped_into) in [
            ("a 2>&1 <in '>' || b", false, None),
            ("a >out", true, None),
            ("(a 2>>out)", true, None),
            ("a | b | grep c", true, Some("grep")),
            ("a | b; c", false, None),
        ] {
            let last = plain_list(line).expect(line).pop().unwrap();
            assert_eq!(
                (last.is_diverted, last.piped_into.as_deref()),
                (is_diverted, piped_into),
                "{line}"
            );
        }
    }

    #[test]
    fn any_other_line_is_no_plain_list() {
        for line in [
            "",
            "a;",
            "a\nb",
            "a & b",
            "a && b # c",
            "a {b,c} && d",
            "{ a; b; }",
            "if a; then b; fi",
            "a | while b; do c; done",
            "f() (a); f",
            "a && 'b",
        ] {
            assert_eq!(plain_list(line), None, "{line}");
        }
    }
}
