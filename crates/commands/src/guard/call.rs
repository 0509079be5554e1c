//! What a tool call would start or change. Each is worked out only once a guard may be about it.

use std::cell::OnceCell;
use std::path::PathBuf;

use wtk_model::patch;
use wtk_reconcile::guards::{EDIT, Guard};
use wtk_shell::{Edit, Pattern, Reach, Run, may_edit, program_name};

use super::files::Target;
use crate::Project;

/// A call that a host is about to make.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct ToolCall {
    /// The folder that its paths start from.
    pub folder: PathBuf,
    /// What it does.
    pub action: Action,
}

/// What a tool does.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Action {
    /// It runs this command line.
    Run(String),
    /// It changes this file.
    Edit(String),
    /// It applies this patch.
    Patch(String),
}

pub(super) struct Reading<'a> {
    call: &'a ToolCall,
    project: &'a Project,
    /// The command line with no quotes, in which a program's name must be for it to start.
    bare_line: String,
    runs: OnceCell<Option<Vec<Run>>>,
    targets: OnceCell<Vec<Target>>,
}

impl<'a> Reading<'a> {
    pub(super) fn new(call: &'a ToolCall, project: &'a Project) -> Self {
        let line = if let Action::Run(line) = &call.action { line.as_str() } else { "" };
        let bare_line = line.replace("\\\n", "").replace(['\'', '"', '\\'], "");
        Self { call, project, bare_line, runs: OnceCell::new(), targets: OnceCell::new() }
    }

    /// The command or the file that `pattern` fits. A glob starts from `base`.
    pub(super) fn fitting(&self, pattern: &str, base: &str) -> Option<String> {
        match pattern.strip_prefix(EDIT) {
            Some(glob) => self.edit_fitting(pattern, glob.trim(), base),
            None => self.command_fitting(pattern),
        }
    }

    fn command_fitting(&self, pattern: &str) -> Option<String> {
        let Action::Run(line) = &self.call.action else { return None };
        let program = program_name(pattern.split(' ').next()?);
        if !program.split(['*', '\'', '"', '\\']).all(|part| self.bare_line.contains(part)) {
            return None;
        }
        let pattern = Pattern::parse(pattern).ok()?;
        match self.runs() {
            Some(runs) => {
                runs.iter().find(|run| pattern.fits(&run.words)).map(|run| run.words.join(" "))
            }
            None => pattern.is_named_in(line).then(|| line.clone()),
        }
    }

    fn edit_fitting(&self, pattern: &str, glob: &str, base: &str) -> Option<String> {
        // Compiling a glob takes longer than all else, and most name a folder that the call does not.
        let mut targets = self.targets().iter().filter(|it| it.may_fit(glob, base)).peekable();
        targets.peek()?;
        let Ok(Guard::Edit(glob)) = Guard::parse(pattern, base) else { return None };
        targets.find_map(|target| target.fitting(&glob))
    }

    fn runs(&self) -> Option<&[Run]> {
        let Action::Run(line) = &self.call.action else { return None };
        self.runs.get_or_init(|| wtk_shell::runs(line)).as_deref()
    }

    fn targets(&self) -> &[Target] {
        self.targets.get_or_init(|| {
            let locate = |edit: Edit| Target::all_of(&edit, &self.call.folder, self.project);
            self.edits().into_iter().flat_map(locate).collect()
        })
    }

    fn edits(&self) -> Vec<Edit> {
        let file = |path: String| Edit { path, reach: Reach::File };
        let patched = |text: &str| -> Vec<String> {
            patch::files(text).iter().map(|file| file.path.to_owned()).collect()
        };
        match &self.call.action {
            Action::Edit(path) => vec![file(path.clone())],
            Action::Patch(text) => patched(text).into_iter().map(file).collect(),
            Action::Run(line) if may_edit(&self.bare_line) || line.contains(patch::BEGIN) => {
                let of_run =
                    |run: &Run| {
                        let mut edits = run.edits();
                        if run.words.first().is_some_and(|it| {
                            matches!(program_name(it), "apply_patch" | "applypatch")
                        }) {
                            let paths =
                                run.words.iter().chain(&run.input).flat_map(|text| patched(text));
                            edits.extend(paths.map(|path| file(run.path(&path))));
                        }
                        edits
                    };
                self.runs().unwrap_or_default().iter().flat_map(of_run).collect()
            }
            Action::Run(_) => Vec::new(),
        }
    }
}
