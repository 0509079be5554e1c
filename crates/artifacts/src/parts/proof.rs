//! What follows `Proof:` and `Run NAME:`.

use std::collections::HashMap;

use wtk_model::Proof;

use crate::page::Page;
use crate::prose::status::{self, StatusMark};
use crate::prose::{fields, words};

/// The shared commands of a checklist, by name.
pub(super) type SharedCommands<'a> = HashMap<&'a str, &'a str>;

/// Reads a proof from all the text between its label and the next one, and any mark on it.
pub(super) fn read(page: &Page, text: &str, runs: &SharedCommands) -> (Proof, Option<StatusMark>) {
    let (value, remarks) = split_remarks(text.trim());
    let (unmarked, mut status) = page.unmarked(value);
    let as_shared = |text| shared(words::only_code(text).unwrap_or(text), runs);
    let proof = if as_shared(unmarked).or_else(|| as_shared(value)).is_some() {
        // `PASSED` and `✓` are what a runner prints. Without them, a failing line would match.
        let mark = value.split_once(unmarked).map_or("", |(_, mark)| mark);
        let is_mark = unmarked.ends_with('`') || mark.contains('✅') || words::has(mark, &["done"]);
        if !is_mark {
            status = None;
        }
        as_shared(if is_mark { unmarked } else { value }).or_else(|| as_shared(value))
    } else {
        commands(unmarked)
    };
    let proof = proof.unwrap_or_else(|| Proof::Prose(words::one_line(unmarked)));
    (proof, status.or_else(|| remarks.lines().find_map(|line| remark(page, line))))
}

/// The proof that `text` is, if it is nothing but commands.
fn commands(text: &str) -> Option<Proof> {
    // A shell succeeds at a comment, such as `# to be written`, without doing anything.
    let is_command = |span: &&str| !span.trim_start().starts_with('#');
    if let Some(only) = words::only_code(text) {
        return Some(only).filter(is_command).map(|command| Proof::Command(command.to_owned()));
    }
    // A sentence under the line is a remark, though one that is part of the check's wording.
    let line = text
        .split_once('\n')
        .filter(|(_, below)| is_sentence(below))
        .map_or(text, |(line, _)| line);
    let spans = listed(line).filter(|spans| spans.iter().all(is_command))?;
    let commands = spans.into_iter().map(words::one_line).collect();
    Some(Proof::List { commands, text: words::one_line(text) })
}

/// The code spans of `text`, if only punctuation, "and" and notes in parentheses stand between them.
fn listed(text: &str) -> Option<Vec<&str>> {
    let (spans, between) = words::spans_and_words(text);
    let is_list = !spans.is_empty() && between.iter().all(|word| words::is(word, &["and"]));
    is_list.then_some(spans)
}

/// The globs of an `Inputs:` line, from all the text after its label, and any mark under it.
pub(super) fn inputs<'a>(page: &Page, text: &'a str) -> (Option<Vec<&'a str>>, Option<StatusMark>) {
    let (value, remarks) = split_remarks(text.trim());
    let (unmarked, status) = page.unmarked(value);
    // A glob in a note would be passed over, and its files with it.
    let is_whole = |globs: &Vec<&str>| globs.len() == words::code_spans(unmarked).count();
    (
        listed(unmarked).filter(is_whole),
        status.or_else(|| remarks.lines().find_map(|line| remark(page, line))),
    )
}

/// What a line such as `Status: done` says of the check above it.
pub(super) fn remark(page: &Page, line: &str) -> Option<StatusMark> {
    match fields::split(line) {
        Some((label, value)) if words::is_named(label, &["status", "result", "estado"]) => {
            status::of_value(value)
        }
        _ => status::leading(line, |word| page.document.starts_bold(word)).1,
    }
}

/// Splits `Run NAME: value`.
pub(super) fn split_run(text: &str) -> Option<(&str, &str)> {
    let rest = text.split_at_checked(3).filter(|(run, _)| run.eq_ignore_ascii_case("run"))?.1;
    let (name, rest) = split_name(rest)?;
    Some((name, rest.strip_prefix(':')?.trim()))
}

/// The command of a `Run` line. Outside a code span it is the source's own line, since `*` and
/// `\` mean something else to a shell than to Markdown.
pub(super) fn command<'a>(page: &Page<'a>, value: &'a str) -> Option<&'a str> {
    if value.starts_with('`') {
        return words::only_code(value.lines().next()?.trim_end());
    }
    let source = &page.document.source()[page.document.offset_of(value)?..];
    source.split(['\r', '\n']).next().map(str::trim).filter(|_| !value.is_empty())
}

/// Splits a proof from the lines under it that are not its wrapped remainder.
fn split_remarks(text: &str) -> (&str, &str) {
    let is_whole = |first: &str| {
        words::only_code(first).is_some() || first.starts_with("run ") && !first.ends_with('|')
    };
    let end = text.match_indices('\n').enumerate().find(|&(index, (at, _))| {
        let next = &text[at + 1..];
        fields::starts_with_label(next)
            || next.starts_with(status::is_sign) && !text.starts_with("run ")
            || index == 0 && is_whole(text[..at].trim_end()) && is_sentence(next)
    });
    let (value, remarks) = text.split_at(end.map_or(text.len(), |(_, (at, _))| at));
    (value.trim_end(), remarks.trim_start())
}

fn is_sentence(text: &str) -> bool {
    let mut letters = text.chars();
    letters.next().is_some_and(char::is_uppercase)
        && letters.next().is_some_and(char::is_lowercase)
        && words::of(text.lines().next().unwrap_or_default()).nth(2).is_some()
}

/// Reads `run NAME | words`.
fn shared(value: &str, runs: &SharedCommands) -> Option<Proof> {
    let (name, rest) = split_name(value.strip_prefix("run")?)?;
    let words = match rest.trim_start() {
        // "run manually" is prose, unless a `Run manually:` line gives it a meaning.
        "" if runs.contains_key(name) => "",
        rest => rest.strip_prefix('|')?,
    };
    Some(Proof::Shared {
        name: name.to_owned(),
        command: runs.get(name).map(|&command| command.to_owned()),
        words: words.trim().trim_matches('`').split_whitespace().map(str::to_owned).collect(),
    })
}

fn split_name(text: &str) -> Option<(&str, &str)> {
    let text = text.strip_prefix([' ', '\n'])?.trim_start();
    let end = text.find(|c: char| !c.is_alphanumeric() && !"_-".contains(c)).unwrap_or(text.len());
    (end > 0).then(|| text.split_at(end))
}
