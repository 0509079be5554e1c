//! All that a command line may start, and in which folder.

use crate::here_documents::HereDocuments;
use crate::spellings::other_spellings;
use crate::syntax::{DEEPEST, scripts_in_here_document};
use crate::wrappers::SHELLS;
use crate::{Command, Pipeline, inline_script, layers, parse, program_name, unwrapped};

const TOP: [&str; 5] = ["project", "repo", "root", "toplevel", "workspace"];

/// One program that a line may start.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Run {
    /// The program and its arguments; none for a bare redirection.
    pub words: Vec<String>,
    /// Where the `cd`s before it lead, from where the line starts. It is empty or ends in `/`.
    pub folder: String,
    /// The files that its output is sent to.
    pub outputs: Vec<String>,
    /// The text that the line gives it to read.
    pub input: Option<String>,
}

/// Every program that `line` may start: in any branch, behind any wrapper, and in the scripts that
/// it gives to a shell. None if the line, or such a script, cannot be parsed.
pub fn runs(line: &str) -> Option<Vec<Run>> {
    let mut walk = Walk::default();
    walk.script(line)?;
    Some(walk.found)
}

/// `path`, which starts from `folder` unless it says otherwise.
pub(crate) fn from_folder(folder: &str, path: &str) -> String {
    let mut here = ["$PWD", "${PWD}", "$(pwd)"].iter().filter_map(|it| path.strip_prefix(it));
    match here.next() {
        Some(rest) => format!("{folder}.{rest}"),
        None if path.starts_with(['/', '~', '$']) => path.to_owned(),
        None => format!("{folder}{path}"),
    }
}

#[derive(Default)]
struct Walk {
    found: Vec<Run>,
    here_documents: HereDocuments,
    folder: String,
    /// Where `cd -` and `popd` lead.
    earlier_folders: Vec<String>,
    depth: usize,
}

impl Walk {
    /// A script that a shell of its own runs.
    fn script(&mut self, script: &str) -> Option<()> {
        if self.depth == DEEPEST {
            return None;
        }
        let script = self.here_documents.take_from(script);
        let folder = self.folder.clone();
        self.depth += 1;
        self.pipelines(&script, &parse(&script)?)?;
        self.depth -= 1;
        self.folder = folder;
        Some(())
    }

    fn pipelines(&mut self, script: &str, pipelines: &[Pipeline]) -> Option<()> {
        for pipeline in pipelines {
            let mut piped = None;
            for command in &pipeline.commands {
                let run = self.command(command, piped)?;
                piped = printed(&run);
                let folder = self.folder.clone();
                self.pipelines(script, &command.body)?;
                if script.get(command.span.clone())?.starts_with('(') {
                    self.folder = folder;
                }
            }
        }
        Some(())
    }

    fn command(&mut self, command: &Command, piped: Option<String>) -> Option<Run> {
        let redirected = command.outputs.iter().map(|it| &it.file).chain(&command.input);
        for substitution in
            command.substitutions().chain(redirected.flat_map(|it| &it.substitutions))
        {
            self.script(&substitution.script)?;
        }
        let input = match &command.input {
            Some(word) => Some(self.input(&word.text)?),
            None => piped,
        };
        let outputs = command.outputs.iter().map(|it| it.file.text.clone()).collect();
        let run = Run { words: command.texts(), folder: self.folder.clone(), outputs, input };
        self.start(&run)?;
        self.change_folder(unwrapped(&run.words));
        Some(run)
    }

    fn input(&mut self, word: &str) -> Option<String> {
        let Some(document) = self.here_documents.get(word).cloned() else {
            return Some(word.to_owned());
        };
        if document.is_expanded {
            for script in scripts_in_here_document(&document.text)? {
                self.script(&script)?;
            }
        }
        Some(document.text)
    }

    /// Notes `run`, and what it starts in its turn.
    fn start(&mut self, run: &Run) -> Option<()> {
        let inner =
            |words: &[String]| Run { words: words.to_vec(), outputs: Vec::new(), ..run.clone() };
        self.found.push(run.clone());
        self.found.extend(layers(&run.words).skip(1).map(inner));

        let words = unwrapped(&run.words);
        self.found.extend(other_spellings(words).iter().map(|words| inner(words)));
        if let Some(input) =
            run.input.as_ref().filter(|_| layers(&run.words).any(|it| it[0] == "xargs"))
        {
            let more = input.split_whitespace().map(String::from);
            self.found.push(inner(&words.iter().cloned().chain(more).collect::<Vec<_>>()));
        }
        if let Some(script) = given_script(&run.words) {
            return self.script(&script);
        }
        if let Some(script) = inline_script(words) {
            return self.script(&script.text);
        }
        let Some((program, arguments)) = words.split_first() else { return Some(()) };
        match program_name(program) {
            "source" | "." => self.found.push(inner(arguments)),
            "trap" => self.script(arguments.first().map_or("", String::as_str))?,
            "find" => {
                for action in arguments.split(|word| word == ";" || word == "+") {
                    let flag = action.iter().position(|it| it.starts_with("-exec") || it == "-ok");
                    if let Some(flag) = flag.filter(|flag| !action[*flag..].contains(program)) {
                        self.start(&inner(&with_found(&action[flag + 1..], &arguments[0])))?;
                    }
                }
            }
            // With `-n` a shell only checks the script.
            shell if SHELLS.contains(&shell) && !arguments.iter().any(|it| it == "-n") => {
                match (arguments.iter().position(|it| !it.starts_with('-')), &run.input) {
                    (Some(file), _) => self.found.push(inner(&arguments[file..])),
                    (None, Some(script)) => self.script(script)?,
                    (None, None) => {}
                }
            }
            _ => {}
        }
        Some(())
    }

    fn change_folder(&mut self, words: &[String]) {
        let Some((program, arguments)) = words.split_first() else { return };
        let target = arguments.iter().find(|it| *it == "-" || !it.starts_with('-'));
        let next = match (program.as_str(), target.map(String::as_str)) {
            ("popd", _) | ("cd", Some("-")) => {
                self.folder = self.earlier_folders.pop().unwrap_or_default();
                return;
            }
            ("cd", None) => "~".to_owned(),
            ("cd" | "pushd", Some(target)) => from_folder(&self.folder, target),
            _ => return,
        };
        // Where a variable leads is not known, unless its name says that it is the project's top.
        let name = next.to_lowercase();
        let is_top = name.starts_with(['$', '`']) && TOP.iter().any(|word| name.contains(word));
        if !is_top {
            self.earlier_folders.push(std::mem::replace(&mut self.folder, next + "/"));
        }
    }
}

/// The script that `flock -c` or `git submodule foreach` gives to a shell.
fn given_script(words: &[String]) -> Option<String> {
    let after = |word: &str| Some(&words[words.iter().position(|it| it == word)? + 1..]);
    let script = match program_name(words.first()?) {
        "flock" => after("-c").filter(|rest| rest.len() == 1)?,
        "git" if after("submodule").is_some() => after("foreach")?,
        _ => return None,
    };
    Some(
        script
            .iter()
            .map(String::as_str)
            .skip_while(|it| it.starts_with('-'))
            .collect::<Vec<_>>()
            .join(" "),
    )
}

/// The `words` of an action of `find`, with something inside `folder` in the place of `{}`.
fn with_found(words: &[String], folder: &str) -> Vec<String> {
    let fill = |word: &String| if word == "{}" { format!("{folder}/{word}") } else { word.clone() };
    words.iter().map(fill).collect()
}

/// What `run` prints, where the line itself has that text.
fn printed(run: &Run) -> Option<String> {
    let (program, arguments) = run.words.split_first()?;
    match program_name(program) {
        "cat" if arguments.is_empty() => run.input.clone(),
        // These print the paths of some files in a folder.
        "find" => Some(format!("{}/{{}}", arguments.first()?)),
        "grep" | "rg"
            if arguments
                .iter()
                .any(|it| it.starts_with('-') && !it.starts_with("--") && it.contains('l')) =>
        {
            Some(format!("{}/{{}}", arguments.last()?))
        }
        "echo" | "printf" => Some(arguments.join(" ").replace("\\n", "\n")),
        _ => None,
    }
}
