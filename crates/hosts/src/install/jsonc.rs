//! Splices in JSON with comments. [`remove`] undoes [`append`] byte for byte, except that the
//! caller must put back the white space of a container that was empty.
//!
//! The parser's own `cst` editor cannot: it spreads a one-line object over several lines, and drops
//! a blank line before a closing bracket.

use std::ops::Range;

use jsonc_parser::ast::Value;
use jsonc_parser::common::Ranged;
use jsonc_parser::tokens::Token;
use jsonc_parser::{CollectOptions, ParseOptions, Scanner, ScannerOptions};

use super::error::Problem;
use super::text::{BLANKS, indentation, is_blank, line_ending, line_start, whole_lines};

/// No host reads JSON5, and an edit must not hide that from the user.
const DIALECT: ParseOptions = ParseOptions {
    allow_comments: true,
    allow_trailing_commas: true,
    allow_loose_object_property_names: false,
    allow_missing_commas: false,
    allow_single_quoted_strings: false,
    allow_hexadecimal_numbers: false,
    allow_unary_plus_numbers: false,
    allow_bare_decimal_point_numbers: false,
    allow_non_finite_numbers: false,
    allow_extended_string_escapes: false,
};

/// The text's value; `None` if it has only white space and comments.
pub(super) fn parse(text: &str) -> Result<Option<Value<'_>>, Problem> {
    match jsonc_parser::parse_to_ast(text, &CollectOptions::default(), &DIALECT) {
        Ok(parsed) => Ok(parsed.value),
        Err(error) => Err(Problem {
            message: error.kind().to_string(),
            span: error.range().start..error.range().end,
        }),
    }
}

pub(super) fn span(node: &impl Ranged) -> Range<usize> {
    node.start()..node.end()
}

/// What lies between a container's brackets.
pub(super) fn interior(container: &Value) -> Range<usize> {
    container.start() + 1..container.end() - 1
}

/// An element of a list, or a key with its value.
pub(super) struct Member<'v, 'a> {
    pub(super) key: Option<&'v str>,
    pub(super) value: &'v Value<'a>,
    span: Range<usize>,
}

/// The members of a list or an object. Other values have none.
pub(super) fn members<'v, 'a>(container: &'v Value<'a>) -> Vec<Member<'v, 'a>> {
    match container {
        Value::Array(list) => list
            .elements
            .iter()
            .map(|value| Member { key: None, value, span: span(value) })
            .collect(),
        Value::Object(object) => {
            let properties = object.properties.iter();
            properties
                .map(|it| Member { key: Some(it.name.as_str()), value: &it.value, span: span(it) })
                .collect()
        }
        _ => Vec::new(),
    }
}

/// The position and value of `key`. Of repeated keys the last counts, as it does for the hosts.
pub(super) fn get<'v, 'a>(object: &'v Value<'a>, key: &str) -> Option<(usize, &'v Value<'a>)> {
    let mut properties = object.as_object()?.properties.iter().enumerate();
    properties.rfind(|(_, it)| it.name.as_str() == key).map(|(position, it)| (position, &it.value))
}

pub(super) fn find<'v, 'a>(root: &'v Value<'a>, keys: &[&str]) -> Option<&'v Value<'a>> {
    keys.iter().try_fold(root, |object, key| Some(get(object, key)?.1))
}

pub(super) fn as_str<'v>(value: &'v Value) -> Option<&'v str> {
    Some(&value.as_string_lit()?.value)
}

/// Adds the one-line JSON `value` at the end of `container`, laid out like the text around it.
pub(super) fn append(text: &str, container: &Value, key: Option<&str>, value: &str) -> String {
    let inside = interior(container);
    let last = members(container).pop().map(|member| member.span);
    let is_whole_file = text[span(container)] == *text.trim();
    let spread = text[inside.clone()].contains('\n')
        || (last.is_none() && (is_whole_file || text.trim().contains('\n')));

    let (eol, step) = (line_ending(text), indent_step(text));
    let outer = indentation(text, container.start());
    let indent = match &last {
        Some(last) if is_blank(&text[line_start(text, last.start)..last.start]) => {
            indentation(text, last.start).to_owned()
        }
        _ => format!("{outer}{step}"),
    };
    let label = key.map(|key| format!("\"{key}\": ")).unwrap_or_default();
    let member = if spread {
        let line = format!("{eol}{indent}");
        let parsed = parse(value).ok().flatten().expect("our own entries are JSON");
        format!("{line}{label}{}", spread_out(value, &parsed, &line, step))
    } else {
        format!("{}{label}{value}", if last.is_some() { " " } else { "" })
    };

    // After any comment, so that the comment stays with the member that it describes.
    let end = text[..inside.end].trim_end_matches(BLANKS).len();
    let mut edited = text.to_owned();
    match last {
        None if spread && end == inside.start => {
            edited.replace_range(inside, &format!("{member}{eol}{outer}"));
        }
        None => edited.insert_str(end, &member),
        Some(last) if Gap::scan(text, last.end..inside.end).comma.is_some() => {
            edited.insert_str(end, &format!("{member},"));
        }
        Some(last) => {
            edited.insert_str(end, &member);
            edited.insert(last.end, ',');
        }
    }
    edited
}

/// Takes out the member at `position`, with its comma and the white space before it.
pub(super) fn remove(text: &str, container: &Value, position: usize) -> String {
    let (members, inside) = (members(container), interior(container));
    let member = members[position].span.clone();
    let previous_end = members[..position].last().map_or(inside.start, |it| it.span.end);
    let next_start = members.get(position + 1).map_or(inside.end, |it| it.span.start);
    let (before, after) =
        (Gap::scan(text, previous_end..member.start), Gap::scan(text, member.end..next_start));

    let mut edited = text.to_owned();
    if let Some(comma) = after.comma {
        edited.remove(comma);
    }
    // What follows on this line must not be pulled up into a comment.
    let rest_of_line = &edited[member.end..whole_lines(&edited, member.clone()).end];
    let keep_line_break = before.ends_in_line_comment && !is_blank(rest_of_line);
    let start = if keep_line_break {
        member.start
    } else {
        text[..member.start].trim_end_matches(BLANKS).len()
    };
    edited.replace_range(start..member.end, "");
    if let (Some(comma), None) = (before.comma, after.comma) {
        edited.remove(comma);
    }
    edited
}

/// The text between two members, or between a member and a bracket.
#[derive(Default)]
struct Gap {
    comma: Option<usize>,
    ends_in_line_comment: bool,
}

impl Gap {
    fn scan(text: &str, span: Range<usize>) -> Self {
        let mut scanner = Scanner::new(&text[span.clone()], &ScannerOptions::default());
        let mut gap = Self::default();
        while let Ok(Some(token)) = scanner.scan() {
            if token == Token::Comma {
                gap.comma = Some(span.start + scanner.token_start());
            }
            gap.ends_in_line_comment = matches!(token, Token::CommentLine(_));
        }
        gap
    }
}

/// One level of the file's indentation.
fn indent_step(text: &str) -> &str {
    let key_lines = text.lines().filter(|line| line.trim_start().starts_with('"'));
    key_lines.map(|line| indentation(line, 0)).find(|indent| !indent.is_empty()).unwrap_or("  ")
}

/// Puts each member on a line of its own, except in a list of strings. `line` starts a new line.
fn spread_out(source: &str, value: &Value, line: &str, step: &str) -> String {
    let members = members(value);
    if members.iter().all(|member| member.key.is_none() && as_str(member.value).is_some()) {
        return source[span(value)].to_owned();
    }
    let (inner, inside) = (format!("{line}{step}"), interior(value));
    let lay_out = |member: &Member| {
        let label = &source[member.span.start..member.value.start()];
        format!("{inner}{label}{}", spread_out(source, member.value, &inner, step))
    };
    let body = members.iter().map(lay_out).collect::<Vec<_>>().join(",");
    format!(
        "{}{body}{line}{}",
        &source[value.start()..inside.start],
        &source[inside.end..value.end()]
    )
}
