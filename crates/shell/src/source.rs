//! Finds the places that the parser's tree leaves out.

use brush_parser::{SourceSpan, Token};

use crate::Span;

/// A line and its tokens.
pub(crate) struct Source<'a> {
    pub(crate) line: &'a str,
    tokens: &'a [Token],
    /// The byte at which each character starts, since the parser counts characters.
    offsets: Vec<usize>,
    /// The place of each redirection, with its number and its target.
    redirections: Vec<Span>,
}

impl<'a> Source<'a> {
    pub(crate) fn new(line: &'a str, tokens: &'a [Token]) -> Option<Self> {
        let offsets = line.char_indices().map(|(offset, _)| offset).chain([line.len()]).collect();
        let mut source = Self { line, tokens, offsets, redirections: Vec::new() };
        for pair in tokens.windows(2) {
            if let [Token::Operator(operator, at), Token::Word(_, target)] = pair
                && operator.contains(['<', '>'])
            {
                let start = source.start_of_number(source.span(at)?.start);
                source.redirections.push(start..source.span(target)?.end);
            }
        }
        Some(source)
    }

    pub(crate) fn span(&self, location: &SourceSpan) -> Option<Span> {
        let start = *self.offsets.get(location.start.index)?;
        let end = *self.offsets.get(location.end.index)?;
        Some(end - after_blanks(self.line.get(start..end)?).len()..end)
    }

    /// The place of the first `keyword` that starts at `from` or later.
    pub(crate) fn next(&self, keyword: &str, from: usize) -> Option<Span> {
        let tokens = self.tokens.iter().filter(|token| token.to_str() == keyword);
        tokens.filter_map(|token| self.span(token.location())).find(|span| span.start >= from)
    }

    /// `span`, widened over the redirections on both sides of it.
    pub(crate) fn with_redirections(&self, mut span: Span) -> Span {
        let is_blank = |gap: Span| self.line.get(gap).is_some_and(|it| after_blanks(it).is_empty());
        for redirection in &self.redirections {
            if redirection.end >= span.end && is_blank(span.end..redirection.start.max(span.end)) {
                span = span.start.min(redirection.start)..redirection.end;
            }
        }
        for redirection in self.redirections.iter().rev() {
            let gap = redirection.end.min(span.start)..span.start;
            if redirection.start < span.start && is_blank(gap) {
                span.start = redirection.start;
            }
        }
        span
    }

    /// Where the `2` of `2>` starts, if the operator at `operator` has such a number.
    fn start_of_number(&self, operator: usize) -> usize {
        let before = self.line[..operator].trim_end_matches(|it: char| it.is_ascii_digit());
        let is_own_word = before.chars().next_back().is_none_or(|it| " \t\n;&|()".contains(it));
        if is_own_word { before.len() } else { operator }
    }
}

/// `text` without the spaces and the escaped line ends at its start.
fn after_blanks(mut text: &str) -> &str {
    while let Some(rest) = text.strip_prefix([' ', '\t']).or_else(|| text.strip_prefix("\\\n")) {
        text = rest;
    }
    text
}
