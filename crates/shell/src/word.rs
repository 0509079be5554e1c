//! Removes a word's quotes, and finds the scripts that run to make it.

use brush_parser::ast;
use brush_parser::word::{WordPiece, WordPieceWithSource};

use crate::source::Source;
use crate::syntax::{self, MASK};
use crate::{Substitution, Word};

pub(crate) fn read(word: &ast::Word, source: &Source<'_>) -> Option<Word> {
    let span = source.span(word.loc.as_ref()?)?;
    let mut reader = Reader {
        written: &word.value,
        // The parser leaves out an escaped line end, which moves all that follows it.
        start: Some(span.start).filter(|_| source.line[span.clone()] == unmasked(&word.value)),
        word: Word { text: String::new(), span, is_literal: true, substitutions: Vec::new() },
    };
    for piece in &syntax::pieces(&word.value)? {
        if let WordPiece::Text(bare) = &piece.piece {
            if bare.contains(MASK) {
                return None;
            }
            reader.word.is_literal &= !bare.contains(['*', '?']) && !bare.starts_with('~');
        }
        reader.piece(piece)?;
    }
    Some(Word { text: unmasked(&reader.word.text), ..reader.word })
}

struct Reader<'a> {
    written: &'a str,
    /// Where `written` stands in the line, if it stands there as it is.
    start: Option<usize>,
    word: Word,
}

impl Reader<'_> {
    fn piece(&mut self, piece: &WordPieceWithSource) -> Option<()> {
        let written = self.written.get(piece.start_index..piece.end_index)?;
        match &piece.piece {
            WordPiece::Text(text) | WordPiece::SingleQuotedText(text) => self.word.text += text,
            WordPiece::EscapeSequence(escape) => self.word.text += escape.strip_prefix('\\')?,
            WordPiece::DoubleQuotedSequence(inner)
            | WordPiece::GettextDoubleQuotedSequence(inner) => {
                inner.iter().try_for_each(|piece| self.piece(piece))?;
            }
            WordPiece::AnsiCQuotedText(text) => self.expansion(text),
            WordPiece::CommandSubstitution(script) => {
                self.substitution(script, Some(piece.start_index + "$(".len()));
                self.expansion(written);
            }
            WordPiece::BackquotedCommandSubstitution(script) => {
                let start = if written.contains('\\') { None } else { Some(piece.start_index + 1) };
                self.substitution(script, start);
                self.expansion(written);
            }
            WordPiece::TildeExpansion(_)
            | WordPiece::ParameterExpansion(_)
            | WordPiece::ArithmeticExpression(_) => self.expansion(written),
        }
        Some(())
    }

    fn expansion(&mut self, text: &str) {
        self.word.text += text;
        self.word.is_literal = false;
    }

    fn substitution(&mut self, script: &str, start_in_word: Option<usize>) {
        let start = self.start.zip(start_in_word).map(|(word, within)| word + within);
        let span = start.map(|start| start..start + script.len());
        self.word.substitutions.push(Substitution { script: unmasked(script), span });
    }
}

fn unmasked(text: &str) -> String {
    text.replace(MASK, "<")
}
