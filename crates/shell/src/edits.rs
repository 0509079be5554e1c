//! The files that common programs change, going by their arguments.

use crate::arguments::Arguments;
use crate::runs::from_folder;
use crate::{Run, program_name};

/// A path that a command changes. Its variables and wildcards are not expanded.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Edit {
    /// From the folder in which the line starts, unless it says otherwise.
    pub path: String,
    /// How much of it.
    pub reach: Reach,
}

/// How much of a path a command changes.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Reach {
    /// The file, or what it is a link to.
    File,
    /// It is removed or moved away, with all that is in it.
    Tree,
    /// It gets a copy of this source: under the source's name, if it is a folder.
    CopyOf(String),
}

/// Which of a program's operands it changes.
#[derive(Clone, Copy)]
enum Changes {
    Each,
    EachTree,
    /// The last, which gets copies of the others.
    Destination,
    /// The same, and the others go.
    DestinationAndSources,
    /// With `-i`, all but its script.
    InPlace,
    /// That after `of=`.
    OutputFile,
    /// With `-delete`, something inside the first.
    Found,
}

const EDITORS: [(&str, Changes); 14] = [
    ("cp", Changes::Destination),
    ("dd", Changes::OutputFile),
    ("find", Changes::Found),
    ("install", Changes::Destination),
    ("ln", Changes::Destination),
    ("mv", Changes::DestinationAndSources),
    ("perl", Changes::InPlace),
    ("rm", Changes::EachTree),
    ("rmdir", Changes::Each),
    ("sed", Changes::InPlace),
    ("tee", Changes::Each),
    ("touch", Changes::Each),
    ("truncate", Changes::Each),
    ("unlink", Changes::EachTree),
];

/// Whether `line` is worth parsing for its edits.
pub fn may_edit(line: &str) -> bool {
    let mut words = line.split(|it: char| !it.is_ascii_alphabetic());
    line.contains('>') || words.any(|word| EDITORS.iter().any(|(name, _)| *name == word))
}

impl Run {
    /// What its redirections change, and what the program does if it is a common one.
    pub fn edits(&self) -> Vec<Edit> {
        let outputs = self.outputs.iter().map(|file| (file.clone(), Reach::File));
        let edits = outputs.map(|edit| placed(&self.folder, edit));
        edits.chain(self.edits_of_program().unwrap_or_default()).collect()
    }

    /// `path`, as the program would take it.
    pub fn path(&self, path: &str) -> String {
        from_folder(&self.folder, path)
    }

    fn edits_of_program(&self) -> Option<Vec<Edit>> {
        let (mut program, mut arguments) =
            (program_name(self.words.first()?), Arguments::of(&self.words));
        let mut folder = self.folder.clone();
        if program == "git" {
            program =
                Some(arguments.operands.first()?.text).filter(|it| ["rm", "mv"].contains(it))?;
            arguments.operands.remove(0);
            if arguments.option('n', "--cached").is_some() {
                return None;
            }
            if let Some(inner) = arguments.option('C', "").and_then(|flag| flag.value) {
                folder = self.path(inner) + "/";
            }
        }
        let (_, changes) = EDITORS.iter().find(|(name, _)| *name == program)?;
        Some(changed(*changes, &arguments)?.into_iter().map(|edit| placed(&folder, edit)).collect())
    }
}

fn placed(folder: &str, (path, reach): (String, Reach)) -> Edit {
    let reach = match reach {
        Reach::CopyOf(source) => Reach::CopyOf(from_folder(folder, &source)),
        reach => reach,
    };
    Edit { path: from_folder(folder, &path), reach }
}

fn changed(changes: Changes, arguments: &Arguments<'_>) -> Option<Vec<(String, Reach)>> {
    let mut operands: Vec<&str> =
        arguments.operands.iter().map(|it| it.text).filter(|it| !it.is_empty()).collect();
    let each = |paths: &[&str], reach: Reach| -> Vec<(String, Reach)> {
        paths.iter().map(|path| ((*path).to_owned(), reach.clone())).collect()
    };
    Some(match changes {
        Changes::Each => each(&operands, Reach::File),
        Changes::EachTree => each(&operands, Reach::Tree),
        Changes::Destination | Changes::DestinationAndSources => {
            let named = arguments.option('t', "--target-directory").and_then(|flag| flag.value);
            let destination = named.or_else(|| operands.pop())?;
            let copy =
                |source: &&str| (destination.to_owned(), Reach::CopyOf((*source).to_owned()));
            let mut edits: Vec<_> = operands.iter().map(copy).collect();
            if matches!(changes, Changes::DestinationAndSources) {
                edits.extend(each(&operands, Reach::Tree));
            }
            edits
        }
        Changes::InPlace => {
            arguments.option('i', "--in-place")?;
            let script = arguments.option('e', "--expression").or(arguments.option('f', "--file"));
            each(operands.get(usize::from(script.is_none())..)?, Reach::File)
        }
        Changes::OutputFile => {
            each(&[operands.iter().find_map(|it| it.strip_prefix("of="))?], Reach::File)
        }
        Changes::Found => {
            arguments.options.iter().find(|flag| flag.name == "-delete")?;
            vec![(format!("{}/{{}}", operands.first()?), Reach::File)]
        }
    })
}
