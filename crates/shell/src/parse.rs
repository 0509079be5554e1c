//! Turns the parser's tree into ours.

use brush_parser::ast::{
    self, AndOr, CommandPrefixOrSuffixItem as Item, CompoundCommand, CompoundList,
    IoFileRedirectKind as Direction, IoFileRedirectTarget as Target, IoRedirect, SeparatorOperator,
    SourceLocation as _,
};

use crate::source::Source;
use crate::{Command, Kind, Output, Pipeline, Span, StatusUse, Substitution, Word, syntax, word};

/// A command before `&&` and one of these is a condition.
const JUMPS: [&str; 4] = ["break", "continue", "exit", "return"];

/// The pipelines of `line`, in the order in which they are written. None if the line is not valid
/// Bash, has a here-document with no plain tag or a `case` inside parentheses, or nests more than ten
/// deep, in quotes or not.
pub fn parse(line: &str) -> Option<Vec<Pipeline>> {
    let syntax = syntax::parse(line)?;
    let source = Source::new(line, &syntax.tokens)?;
    let items = syntax.program.complete_commands.iter().flat_map(|list| &list.0);
    Builder { source }.items(items, StatusUse::Result)
}

struct Builder<'a> {
    source: Source<'a>,
}

impl Builder<'_> {
    /// `last` is what becomes of the status of the last item.
    fn items<'a>(
        &self,
        items: impl DoubleEndedIterator<Item = &'a ast::CompoundListItem>,
        last: StatusUse,
    ) -> Option<Vec<Pipeline>> {
        // What becomes of a status depends on what follows it, so the list is read from its end.
        let mut pipelines = Vec::new();
        let mut status = last;
        for ast::CompoundListItem(list, separator) in items.rev() {
            let is_background = matches!(separator, SeparatorOperator::Async);
            let later = list.additional.iter().map(|it| match it {
                AndOr::And(pipeline) => (pipeline, false),
                AndOr::Or(pipeline) => (pipeline, true),
            });
            let mut fallback = None;
            let (mut reads_status, mut decides_jump) = (false, false);
            for (pipeline, follows_or) in [(&list.first, false)].into_iter().chain(later).rev() {
                let commands = self.commands(pipeline)?;
                let span = commands.first()?.span.start..commands.last()?.span.end;
                let is_tested = pipeline.bang || fallback.is_some() || decides_jump;
                decides_jump =
                    commands[0].words.first().is_some_and(|it| JUMPS.contains(&&*it.text));
                pipelines.push(Pipeline {
                    span: span.clone(),
                    commands,
                    status: if is_tested { StatusUse::Tested } else { status },
                    is_background,
                    fallback: fallback.clone(),
                });
                reads_status = tests_last_status(self.source.line.get(span.clone())?);
                if follows_or {
                    fallback = Some(span);
                }
            }
            status = if reads_status { StatusUse::Tested } else { StatusUse::Dropped };
        }
        pipelines.reverse();
        Some(pipelines)
    }

    fn commands(&self, pipeline: &ast::Pipeline) -> Option<Vec<Command>> {
        let commands = pipeline.seq.iter().map(|command| self.command(command));
        let mut commands = commands.collect::<Option<Vec<_>>>()?;
        // To other shells `time` is a program, and so part of the first command.
        if let Some(time) = &pipeline.timed {
            commands.first_mut()?.span.start = self.source.span(&time.location()?)?.start;
        }
        Some(commands)
    }

    fn command(&self, command: &ast::Command) -> Option<Command> {
        let (mut command, redirects) = match command {
            ast::Command::Simple(simple) => (self.simple(simple)?, &None),
            ast::Command::Compound(compound, redirects) => (self.compound(compound)?, redirects),
            ast::Command::Function(function) => {
                let body = self.compound(&function.body.0)?;
                let span = self.source.span(function.fname.loc.as_ref()?)?.start..body.span.end;
                (Command { kind: Kind::Function, span, ..body }, &function.body.1)
            }
            ast::Command::ExtendedTest(test, redirects) => {
                let span = self.source.span(&test.loc)?;
                (Command { kind: Kind::Test, span, ..Command::default() }, redirects)
            }
        };
        for redirect in redirects.iter().flat_map(|list| &list.0) {
            self.redirect(redirect, &mut command)?;
        }
        command.span = self.source.with_redirections(command.span);
        Some(command)
    }

    fn compound(&self, compound: &CompoundCommand) -> Option<Command> {
        use StatusUse::{Dropped, Result, Tested};

        let span = self.source.span(&compound.location()?)?;
        let mut command = Command { kind: Kind::Compound, span, ..Command::default() };
        let mut lists: Vec<(&CompoundList, StatusUse)> = Vec::new();
        match compound {
            CompoundCommand::Arithmetic(_) => return self.double_parentheses(command),
            CompoundCommand::Coprocess(_) => return None,
            CompoundCommand::BraceGroup(group) => lists.push((&group.list, Result)),
            CompoundCommand::Subshell(subshell) => lists.push((&subshell.list, Result)),
            CompoundCommand::ForClause(clause) => {
                for value in clause.values.iter().flatten() {
                    command.other_words.push(word::read(value, &self.source)?);
                }
                lists.push((&clause.body.list, Dropped));
            }
            CompoundCommand::ArithmeticForClause(clause) => {
                lists.push((&clause.body.list, Dropped));
            }
            CompoundCommand::WhileClause(clause) | CompoundCommand::UntilClause(clause) => {
                lists.extend([(&clause.0, Tested), (&clause.1.list, Dropped)]);
            }
            CompoundCommand::CaseClause(clause) => {
                command.other_words.push(word::read(&clause.value, &self.source)?);
                lists.extend(clause.cases.iter().flat_map(|it| &it.cmd).map(|it| (it, Result)));
            }
            CompoundCommand::IfClause(clause) => {
                lists.extend([(&clause.condition, Tested), (&clause.then, Result)]);
                for branch in clause.elses.iter().flatten() {
                    lists.extend(branch.condition.iter().map(|condition| (condition, Tested)));
                    lists.push((&branch.body, Result));
                }
            }
        }
        for (list, last) in lists {
            command.body.extend(self.items(list.0.iter(), last)?);
        }
        // The parser's place for an `if` ends with its first word.
        if matches!(compound, CompoundCommand::IfClause(_)) {
            command.span.end = self.source.next("fi", command.body.last()?.span.end)?.end;
        }
        Some(command)
    }

    /// The parser takes `( (a) )` for arithmetic, which only `((a))` is.
    fn double_parentheses(&self, command: Command) -> Option<Command> {
        let Span { start, end } = command.span;
        let inside = self.source.line.get(start + 1..end - 1)?;
        if inside.starts_with('(') {
            return Some(Command { kind: Kind::Test, ..command });
        }
        let in_its_place = " ".repeat(start + 1) + inside;
        Some(Command { body: parse(&in_its_place)?, ..command })
    }

    fn simple(&self, simple: &ast::SimpleCommand) -> Option<Command> {
        let mut command = Command::default();
        let mut spans = Vec::new();
        for item in simple.prefix.iter().flat_map(|prefix| &prefix.0) {
            spans.extend(self.item(item, &mut command)?);
        }
        command.other_words = std::mem::take(&mut command.words);
        if let Some(program) = &simple.word_or_name {
            command.words.push(word::read(program, &self.source)?);
        }
        for item in simple.suffix.iter().flat_map(|suffix| &suffix.0) {
            spans.extend(self.item(item, &mut command)?);
        }

        spans.extend(command.other_words.iter().chain(&command.words).map(|it| it.span.clone()));
        let start = spans.iter().map(|span| span.start).min()?;
        command.span = start..spans.iter().map(|span| span.end).max()?;
        Some(command)
    }

    /// Adds a word or a redirection to `command`, and gives the place of a redirection's target.
    fn item(&self, item: &Item, command: &mut Command) -> Option<Vec<Span>> {
        let word = match item {
            Item::IoRedirect(redirect) => return self.redirect(redirect, command),
            Item::Word(word) | Item::AssignmentWord(_, word) => word::read(word, &self.source)?,
            Item::ProcessSubstitution(_, subshell) => {
                let Span { start, end } = self.source.span(&subshell.loc)?;
                let (span, inside) = (start.checked_sub(1)?..end, start + 1..end - 1);
                let script = self.source.line.get(inside.clone())?.to_owned();
                let text = self.source.line.get(span.clone())?.to_owned();
                let substitutions = vec![Substitution { script, span: Some(inside) }];
                Word { text, span, is_literal: false, substitutions }
            }
        };
        command.words.push(word);
        Some(Vec::new())
    }

    /// Notes a file that `command` writes, and gives the place of the redirection's target.
    fn redirect(&self, redirect: &IoRedirect, command: &mut Command) -> Option<Vec<Span>> {
        let (file, appends) = match redirect {
            IoRedirect::File(_, Direction::Write | Direction::Clobber, Target::Filename(file)) => {
                (file, false)
            }
            IoRedirect::File(_, Direction::Append, Target::Filename(file)) => (file, true),
            IoRedirect::OutputAndError(file, appends) => (file, *appends),
            IoRedirect::File(.., Target::Filename(other) | Target::Duplicate(other)) => {
                return Some(vec![self.source.span(other.loc.as_ref()?)?]);
            }
            IoRedirect::File(.., Target::ProcessSubstitution(_, subshell)) => {
                return Some(vec![self.source.span(&subshell.loc)?]);
            }
            IoRedirect::HereString(_, text) => {
                command.input = word::read(text, &self.source);
                return Some(Vec::new());
            }
            _ => return Some(Vec::new()),
        };
        let file = word::read(file, &self.source)?;
        let span = file.span.clone();
        command.outputs.push(Output { file, appends });
        Some(vec![span])
    }
}

/// Whether `pipeline` does more with `$?` than show it.
fn tests_last_status(pipeline: &str) -> bool {
    let only_shows = (pipeline.starts_with("echo ") || pipeline.starts_with("printf "))
        && !pipeline.contains(['|', '>']);
    pipeline.contains("$?") && !only_shows
}

#[cfg(test)]
mod tests;
