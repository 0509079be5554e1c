//! Scans for the tags of a GSD plan. The file is no XML: commands have bare `<` and `&`, and prose
//! names tags that it never closes.

use crate::plans::lines::PlanLine;

/// A tag, and what it holds.
#[derive(Clone, Copy)]
pub(super) struct Tag<'a> {
    pub(super) line: usize,
    attributes: &'a str,
    pub(super) body: &'a str,
}

/// The tags called `name` that start one of the `lines` of `text`. The next ends one that is not closed.
pub(super) fn starting_lines<'a>(
    text: &'a str,
    lines: &[PlanLine<'a>],
    name: &str,
) -> Vec<Tag<'a>> {
    let starts: Vec<&PlanLine<'_>> =
        lines.iter().filter(|line| after_name(line.text, name).is_some()).collect();
    let ends = starts.iter().skip(1).map(|next| next.offset).chain([text.len()]);
    let tag = |(start, end): (&&PlanLine<'_>, usize)| {
        let rest = after_name(text[start.offset..end].trim_start(), name).unwrap_or_default();
        let (attributes, rest) = split_attributes(rest);
        let body = rest.split_once(&format!("</{name}>")).map_or(rest, |(body, _)| body);
        Tag { line: start.number + line_breaks(attributes), attributes, body }
    };
    starts.iter().zip(ends).map(tag).collect()
}

/// What follows `<name`, if `text` starts with that tag.
fn after_name<'a>(text: &'a str, name: &str) -> Option<&'a str> {
    let rest = text.strip_prefix('<')?.strip_prefix(name)?;
    rest.chars().next().is_none_or(|next| next == '>' || next.is_whitespace()).then_some(rest)
}

/// What comes before and after the `>` that ends a start tag.
fn split_attributes(text: &str) -> (&str, &str) {
    let mut is_quoted = false;
    let is_end = |c| {
        is_quoted ^= c == '"';
        c == '>' && !is_quoted
    };
    text.split_once(is_end).or(text.split_once('>')).unwrap_or((text, ""))
}

fn line_breaks(text: &str) -> usize {
    wtk_markdown::lines(text, 0).filter(|line| line.start + line.content.len() < text.len()).count()
}

impl<'a> Tag<'a> {
    /// The closed tags called `name` inside it. One in a fence or in a sentence is only named.
    pub(super) fn inner(self, name: &'static str) -> impl Iterator<Item = Self> {
        let closer = format!("</{name}>");
        let lines = crate::plans::lines::prose(self.body);
        let starts = lines.into_iter().flat_map(move |line| {
            let rest = self.body[line.offset..].trim_start();
            let is_written = move |(at, _): &(usize, &str)| {
                *at == 0 || line.text[..*at].trim_end().ends_with('>')
            };
            line.text
                .match_indices('<')
                .filter(is_written)
                .map(move |(at, _)| (line.number, &rest[at..]))
        });
        starts.filter_map(move |(number, text)| {
            let (attributes, rest) = split_attributes(after_name(text, name)?);
            let (body, _) = rest.split_once(&closer)?;
            let is_reopened = body.contains(&format!("<{name}>"));
            (!is_reopened).then_some(Self { line: self.line + number - 1, attributes, body })
        })
    }

    pub(super) fn attribute(&self, name: &str) -> Option<&'a str> {
        let (_, rest) = self.attributes.split_once(&format!(" {name}="))?;
        let quote = rest.chars().next().filter(|quote| matches!(quote, '"' | '\''))?;
        rest[1..].split(quote).next()
    }

    /// Its text with `\n` between the lines, and XML's five escapes decoded once.
    pub(super) fn decoded(&self) -> String {
        let lines: Vec<&str> =
            wtk_markdown::lines(self.body.trim(), 0).map(|line| line.content).collect();
        let text = lines.join("\n");
        if let Some(literal) = text.strip_prefix("<![CDATA[").and_then(|it| it.strip_suffix("]]>"))
        {
            return literal.trim().to_owned();
        }
        let escapes =
            [("&lt;", "<"), ("&gt;", ">"), ("&quot;", "\""), ("&apos;", "'"), ("&amp;", "&")];
        escapes.iter().fold(text, |text, (escape, character)| text.replace(escape, character))
    }
}
