//! A program and its first words, by which a guard picks commands.

use crate::arguments::{Arguments, Flag, Operand};
use crate::program_name;

/// Picks the commands that start with its words and have its options.
///
/// ```
/// let words = |line: &str| line.split(' ').map(String::from).collect::<Vec<_>>();
/// let push = wtk_shell::Pattern::parse("git push").unwrap();
/// assert!(push.fits(&words("git -C app push -f")));
/// assert!(!push.fits(&words("git --no-pager stash push")));
/// ```
#[derive(Clone, Debug)]
pub struct Pattern {
    /// At least one.
    words: Vec<String>,
}

impl Pattern {
    /// Reads `typed`. The error says what is wrong with it, as the rest of a sentence.
    pub fn parse(typed: &str) -> Result<Self, &'static str> {
        if typed.contains(['|', '&', ';', '<', '>', '(', ')', '`', '$']) {
            return Err("must be one plain command, with no operator, bracket or variable");
        }
        let words = shlex::split(typed).ok_or("has a quote that is not closed")?;
        let program = words.first().ok_or("names no program")?;
        if program.starts_with('-') || program.contains(['=', ':', ' ']) || program.ends_with('/') {
            return Err("must start with a program's name, or with `edit:`");
        }
        if program.contains("**") {
            return Err("looks like a glob of files; put `edit:` before it");
        }
        if words.iter().all(|word| word.trim_matches('*').is_empty()) {
            return Err("would fit every command");
        }
        Ok(Self { words })
    }

    /// Whether `line` has the program's name in it, as a word of its own.
    pub fn is_named_in(&self, line: &str) -> bool {
        let is_gap = |it: char| it.is_whitespace() || "|&;<>()`'\"\\{}=".contains(it);
        line.split(is_gap).any(|word| self.fits_program(word))
    }

    /// Whether the command with these `words` fits.
    pub fn fits(&self, words: &[String]) -> bool {
        if !words.first().is_some_and(|program| self.fits_program(program)) {
            return false;
        }
        let (own, theirs) = (Arguments::of(&self.words), Arguments::of(words));
        let as_values = theirs.operands.iter().filter_map(|operand| operand.or_value_of);
        let options: Vec<Flag<'_>> = theirs.options.iter().copied().chain(as_values).collect();

        let is_a_value =
            |it: &&Operand<'_>| it.or_value_of.is_some_and(|flag| is_among(flag, &options));
        let first_words = own.operands.iter().filter(|it| !is_a_value(it)).map(|it| it.text);
        own.options.iter().all(|flag| is_among(*flag, &options))
            && start(first_words, &theirs.operands)
    }

    /// A folder counts only where the name alone would fit any program, as in `scripts/*`.
    fn fits_program(&self, word: &str) -> bool {
        let own = &self.words[0];
        match program_name(own) {
            "*" if own.contains('/') => {
                fits_wildcards(&format!("*/{}", bare(own)), &format!("/{word}"))
            }
            name => fits_wildcards(name, program_name(word)),
        }
    }
}

fn is_among(wanted: Flag<'_>, options: &[Flag<'_>]) -> bool {
    let has_value = |flag: &Flag<'_>| {
        wanted.value.is_none_or(|value| flag.value.is_some_and(|it| fits_wildcards(value, it)))
    };
    if options.iter().any(|flag| fits_wildcards(wanted.name, flag.name) && has_value(flag)) {
        return true;
    }
    let Some(last) = wanted.letters.chars().next_back() else { return false };
    wanted.letters.chars().all(|letter| options.iter().any(|flag| flag.letters.contains(letter)))
        && options.iter().any(|flag| flag.letters.contains(last) && has_value(flag))
}

/// Whether `operands` start with the `wanted` words, in some reading of the options before them.
fn start<'a>(wanted: impl Iterator<Item = &'a str>, operands: &[Operand<'_>]) -> bool {
    let wanted: Vec<&str> = wanted.collect();
    // How many of them each reading has matched so far.
    let mut readings = vec![0];
    for operand in operands {
        if readings.contains(&wanted.len()) {
            break;
        }
        let fitting =
            readings.iter().filter(|at| fits_wildcards(bare(wanted[**at]), bare(operand.text)));
        let mut next: Vec<usize> = fitting.map(|at| at + 1).collect();
        if operand.or_value_of.is_some() {
            next.append(&mut readings);
        }
        next.sort_unstable();
        next.dedup();
        readings = next;
    }
    readings.contains(&wanted.len())
}

fn bare(path: &str) -> &str {
    let path = path.strip_prefix("./").unwrap_or(path);
    path.strip_suffix('/').filter(|path| !path.is_empty()).unwrap_or(path)
}

/// Whether `text` is `pattern`, with anything in the place of each `*`.
pub fn fits_wildcards(pattern: &str, text: &str) -> bool {
    let Some((first, others)) = pattern.split_once('*') else { return pattern == text };
    let (middle, last) = others.rsplit_once('*').unwrap_or(("", others));
    let inner = text.strip_prefix(first).and_then(|rest| rest.strip_suffix(last));
    inner.is_some_and(|inner| {
        middle.split('*').try_fold(inner, |rest, part| Some(rest.split_once(part)?.1)).is_some()
    })
}
