//! Copies a command line, and puts marks around its commands.

use wtk_shell::{Command, Kind, Pipeline, Span, Word};

use super::commands::{expansion, needs_job_id, reads_pipe_status, script_word};
use super::context::{Context, Destination};
use super::{Pipe, Script, Site, Unwatched, marks};
use crate::programs::Program;
use crate::runners::Role;

/// How many shells deep a line is followed.
const DEEPEST: usize = 10;
/// Linux takes no longer argument.
const LONGEST: usize = 128 * 1024 - 1;

/// None if the line cannot be parsed, or is too long or too deep for marks.
pub(super) fn rewrite(line: &str) -> Option<Script> {
    let descriptor = marks::free_descriptor(line)?;
    let mut rewriter = Rewriter {
        line,
        script: Script::default(),
        preamble: marks::preamble(descriptor),
        depth: 0,
        ended_pipes: Vec::new(),
    };
    let text = rewriter.script(line, Context::LINE)?;

    let Rewriter { script, preamble, .. } = rewriter;
    let mut setups: Vec<&str> = script.sites.iter().filter_map(setup).collect();
    setups.sort_unstable();
    setups.dedup();
    let text = format!("exec {descriptor}>&1; {preamble}{}{text}", setups.concat());
    if text.len() > LONGEST { None } else { Some(Script { text, ..script }) }
}

/// What makes a site's runner print enough. Output that the line goes on to use is left as it is.
fn setup(site: &Site) -> Option<&'static str> {
    match Role::of(&site.words) {
        Role::Runner(runner) if site.context.output <= Destination::Piped => {
            (runner.setup)(&site.words)
        }
        _ => None,
    }
}

struct Rewriter<'a> {
    line: &'a str,
    script: Script,
    preamble: String,
    depth: usize,
    /// The pipes that have ended since the last test.
    ended_pipes: Vec<usize>,
}

impl Rewriter<'_> {
    fn script(&mut self, source: &str, context: Context) -> Option<String> {
        if self.depth == DEEPEST {
            return None;
        }
        let pipelines = wtk_shell::parse(source)?;
        let mut copy = Splice { source, copied: 0, text: String::new() };
        self.depth += 1;
        self.pipelines(&pipelines, context, &mut copy)?;
        self.depth -= 1;
        copy.insert(source.len(), "")?;
        Some(copy.text)
    }

    fn pipelines(&mut self, all: &[Pipeline], outer: Context, copy: &mut Splice<'_>) -> Option<()> {
        for pipeline in all {
            let context = outer.in_pipeline(pipeline, copy.source);
            let written = copy.source.get(pipeline.span.clone())?;
            let keeps_job_id = context.is_background && needs_job_id(pipeline, written, self.line);
            if !keeps_job_id && !reads_pipe_status(pipeline, written) {
                self.pipeline(pipeline, context, copy)?;
            }
        }
        Some(())
    }

    fn pipeline(
        &mut self,
        pipeline: &Pipeline,
        context: Context,
        copy: &mut Splice<'_>,
    ) -> Option<()> {
        // The pipelines inside a compound command are steps of their own.
        let is_only_frame = matches!(
            &pipeline.commands[..],
            [only] if only.kind != Kind::Simple && only.outputs.is_empty()
        );
        let starts_step = !context.is_within_step && !is_only_frame;
        if starts_step {
            copy.insert(pipeline.span.start, &format!("{{ {}; ", marks::step()))?;
        }
        match &pipeline.commands[..] {
            [only] => self.command(only, context, copy)?,
            stages => self.pipe(stages, Context { is_within_step: true, ..context }, copy)?,
        }
        if starts_step {
            copy.insert(pipeline.span.end, "; }")?;
        }
        Some(())
    }

    fn pipe(&mut self, stages: &[Command], context: Context, copy: &mut Splice<'_>) -> Option<()> {
        let last = stages.last()?;
        let pipe = self.script.pipes.len();
        let end = context.in_command(last);
        self.script.pipes.push(Pipe { stages: Vec::new(), end, is_tested: false });

        for (index, stage) in stages.iter().enumerate() {
            let (open, context, close) = if index + 1 == stages.len() {
                (String::new(), context, "")
            } else {
                (marks::stage_start() + "; ", context.piped_into(last), " )")
            };
            let first_site = self.script.sites.len();
            copy.insert(stage.span.start, &format!("{{ {open}"))?;
            self.command(stage, context, copy)?;
            copy.insert(
                stage.span.end,
                &format!("{close}; {}; }}", marks::stage_end(pipe, index)),
            )?;
            self.script.pipes[pipe].stages.push(first_site..self.script.sites.len());
        }
        self.ended_pipes.push(pipe);
        Some(())
    }

    fn command(&mut self, command: &Command, outer: Context, copy: &mut Splice<'_>) -> Option<()> {
        let context = outer.in_command(command);
        match command.kind {
            Kind::Simple if !command.words.is_empty() => self.simple(command, context, copy)?,
            Kind::Function => self.pipelines(&command.body, context.in_function(), copy)?,
            _ => self.compound(command, context, copy)?,
        }
        if command.kind == Kind::Test || Program::of(&command.texts()).is_test() {
            self.note_test();
        }
        Some(())
    }

    fn compound(
        &mut self,
        command: &Command,
        context: Context,
        copy: &mut Splice<'_>,
    ) -> Option<()> {
        // It starts no program, but the file that it writes may be a report.
        let names_file = !command.outputs.is_empty();
        if names_file {
            self.start(command, Site::new(command, context), copy)?;
        }
        self.substitutions(&command.other_words, context, copy)?;
        if copy.source.get(command.span.clone())?.starts_with("case ") {
            self.note_test();
        }
        self.pipelines(&command.body, context, copy)?;
        if names_file {
            copy.insert(command.span.end, "; }")?;
        }
        Some(())
    }

    fn simple(&mut self, command: &Command, context: Context, copy: &mut Splice<'_>) -> Option<()> {
        let written = copy.source.get(command.span.clone())?;
        let script_word = script_word(command);
        let has_bash_redirection = command.outputs.iter().any(|output| {
            let before = copy.source.get(..output.file.span.start).unwrap_or_default();
            before.trim_end_matches([' ', '>']).ends_with('&')
        });
        let is_whole_line = self.depth == 1 && written == copy.source.trim();
        let site = Site {
            has_watched_script: script_word.is_some(),
            is_whole_line,
            ..Site::new(command, context.in_simple_command(written))
        };

        let site = self.start(command, site, copy)?;
        if has_bash_redirection {
            copy.insert(command.span.start, &format!("{}; ", marks::bash_redirection(site)))?;
        }
        self.substitutions(&command.other_words, context, copy)?;
        for (index, word) in command.words.iter().enumerate() {
            if script_word == Some(index) {
                let script = self.script(&word.text, context)?;
                copy.replace(&word.span, &marks::quoted(&format!("{}{script}", self.preamble)))?;
            }
            self.substitutions(std::slice::from_ref(word), context, copy)?;
        }
        // With nothing after it, the program can take the shell's place, as it would without us.
        let end = if is_whole_line { String::new() } else { marks::end(site) + "; " };
        copy.insert(command.span.end, &format!("; {end}}}"))
    }

    /// Opens a group before `command`, with the mark of its start. Gives the site's number.
    fn start(&mut self, command: &Command, site: Site, copy: &mut Splice<'_>) -> Option<usize> {
        let number = self.script.sites.len();
        self.script.sites.push(site);
        let expanded = expansion(command, copy.source);
        copy.insert(command.span.start, &format!("{{ {}; ", marks::start(number, expanded)))?;
        Some(number)
    }

    fn note_test(&mut self) {
        for pipe in self.ended_pipes.drain(..) {
            self.script.pipes[pipe].is_tested = true;
        }
    }

    fn substitutions(
        &mut self,
        words: &[Word],
        outer: Context,
        copy: &mut Splice<'_>,
    ) -> Option<()> {
        for substitution in words.iter().flat_map(|word| &word.substitutions) {
            if let Some(span) = &substitution.span {
                let script = self.script(&substitution.script, outer.in_substitution())?;
                copy.replace(span, &script)?;
            } else if Unwatched::guess(&substitution.script) != Unwatched::default() {
                return None;
            }
        }
        Some(())
    }
}

/// A copy of `source` that grows from left to right.
struct Splice<'a> {
    source: &'a str,
    copied: usize,
    text: String,
}

impl Splice<'_> {
    fn insert(&mut self, at: usize, text: &str) -> Option<()> {
        self.replace(&(at..at), text)
    }

    fn replace(&mut self, span: &Span, text: &str) -> Option<()> {
        self.text += self.source.get(self.copied..span.start)?;
        self.text += text;
        self.copied = span.end;
        Some(())
    }
}
