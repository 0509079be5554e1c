//! Calls the parser, and keeps from it the input that it cannot survive.

use std::panic;

use brush_parser::ast::Program;
use brush_parser::word::{self, WordPiece, WordPieceWithSource};
use brush_parser::{ParserOptions, Token};

/// The parser recurses and backtracks at each level, so deeper input could take all our stack or
/// time.
pub(crate) const DEEPEST: usize = 10;

/// Stands for each `<` of a `<<` that the parser must not see. Outside quotes it is a fault.
pub(crate) const MASK: &str = "\u{1}";

const BRACKETS: [(&str, &str); 3] = [("(", ")"), ("{", "}"), ("[", "]")];
const KEYWORDS: [(&str, &str); 5] =
    [("if", "fi"), ("case", "esac"), ("for", "done"), ("while", "done"), ("until", "done")];

/// A command line, both flat and as a tree.
pub(crate) struct Syntax {
    pub(crate) tokens: Vec<Token>,
    pub(crate) program: Program,
}

pub(crate) fn parse(line: &str) -> Option<Syntax> {
    // The parser panics on a few broken lines, such as `a 99999999999>b`.
    panic::catch_unwind(|| try_parse(line)).ok()?
}

fn try_parse(line: &str) -> Option<Syntax> {
    if is_too_deep(line.matches(|_| true), &BRACKETS) || line.contains(MASK) {
        return None;
    }
    let options = options();
    let line = mask_odd_here_tags(line);
    let tokens = brush_parser::uncached_tokenize_str(&line, &options.tokenizer_options()).ok()?;
    if is_too_deep(tokens.iter().map(Token::to_str), &KEYWORDS) {
        return None;
    }
    let program = brush_parser::parse_tokens(&tokens, &options).ok()?;
    Some(Syntax { tokens, program })
}

/// The quoted, unquoted and expanded pieces of one word of a parsed line.
pub(crate) fn pieces(word: &str) -> Option<Vec<WordPieceWithSource>> {
    word::parse(word, &options()).ok()
}

/// The scripts that run to make the `text` of a here-document whose tag has no quotes.
pub(crate) fn scripts_in_here_document(text: &str) -> Option<Vec<String>> {
    if !text.contains("$(") && !text.contains('`') {
        return Some(Vec::new());
    }
    if is_too_deep(text.matches(|_| true), &BRACKETS) {
        return None;
    }
    let pieces = panic::catch_unwind(|| word::parse_heredoc(text, &options()).ok()).ok()??;
    let scripts = pieces.into_iter().filter_map(|it| match it.piece {
        WordPiece::CommandSubstitution(script)
        | WordPiece::BackquotedCommandSubstitution(script) => Some(script),
        _ => None,
    });
    Some(scripts.collect())
}

/// Bash as it starts. A `~` stays as it is written, since we know no home folder.
fn options() -> ParserOptions {
    ParserOptions {
        enable_extended_globbing: false,
        tilde_expansion_at_word_start: false,
        ..ParserOptions::default()
    }
}

fn is_too_deep<'a>(mut texts: impl Iterator<Item = &'a str>, pairs: &[(&str, &str)]) -> bool {
    let mut awaited = Vec::new();
    texts.any(|text| {
        if awaited.last() == Some(&text) {
            awaited.pop();
        } else if let Some(&(_, closer)) = pairs.iter().find(|(opener, _)| *opener == text) {
            awaited.push(closer);
        }
        awaited.len() > DEEPEST
    })
}

/// Hides each `<<` that lacks a name such as `EOF` or `'EOF'`. The parser may take such a tag for an
/// empty one, and then uses all memory in its search for the end of the here-document.
fn mask_odd_here_tags(line: &str) -> String {
    let mut masked = String::with_capacity(line.len());
    let mut rest = line;
    while let Some((before, after)) = rest.split_once("<<") {
        masked += before;
        let is_here_string = before.ends_with(' ') && after.starts_with("< ");
        if is_here_string || starts_with_plain_tag(after) {
            masked += "<<";
        } else {
            masked += &MASK.repeat(2);
        }
        rest = after;
    }
    masked + rest
}

fn starts_with_plain_tag(text: &str) -> bool {
    let text = text.strip_prefix('-').unwrap_or(text);
    let text = text.strip_prefix(' ').unwrap_or(text);
    let tag = text.split(|it: char| it.is_whitespace() || "<>()|&;".contains(it)).next();
    tag.is_some_and(|tag| !tag.contains(['$', '#']) && tag.contains(char::is_alphanumeric))
}
