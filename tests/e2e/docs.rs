//! The examples of the README and the manual, run as they are printed.
//!
//! Each page gets one [`Sandbox::new`] and one `sh`, so `cd`, variables and exports last to the end
//! of the page. Its `console` blocks run in order; blocks of any other language do not run.
//!
//! - `$ ` starts a command. It goes on after a line that ends in `\`, and through a here-document.
//! - The lines up to the next command are all of its output, stdout and stderr together.
//! - `...` alone stands for any number of lines; at the end of a line, for the rest of that line.
//! - Hexadecimal ids and tokens of seven digits or more, times and durations match by shape. Where a
//!   later command repeats an id that the page showed, it is run with the real one.
//! - The project is `/tmp/example/app`, and the home folder `/tmp/example/home`.
//! - A command must exit 0, unless its last line of output is `[exit 3]` or the like, or the next
//!   command is `echo $?`.
//!
//! HTML comments, each a paragraph of its own, hold what the reader need not see:
//!
//! - `<!-- setup: lean -->` or `modular` adds that fixture and commits it.
//! - `<!-- run: SCRIPT -->` runs a script of any number of lines, which must succeed.
//! - `<!-- file: PATH -->` writes the code block that follows to that file.

mod page;
mod shown;

use std::fmt::Write as _;
use std::fs;
use std::io::{BufRead, BufReader, Write};
use std::path::Path;
use std::process::{Child, ChildStdout, Stdio};

use walkdir::{DirEntry, WalkDir};

use self::page::{Example, Step};
use self::shown::Ids;
use crate::sandbox::{FEATURE, Sandbox};

#[test]
fn every_example_prints_what_its_page_shows() {
    let root = Path::new(env!("CARGO_MANIFEST_DIR"));
    let manual = WalkDir::new(root.join("docs")).into_iter().flatten().map(DirEntry::into_path);
    let mut failures = String::new();
    for path in manual.chain([root.join("README.md")]) {
        if path.is_file()
            && path.extension().is_some_and(|it| it == "md")
            && let Err(failure) = run_page(&fs::read_to_string(&path).unwrap())
        {
            writeln!(failures, "{}: {failure}", path.display()).unwrap();
        }
    }
    assert!(failures.is_empty(), "{failures}");
}

#[test]
fn a_page_keeps_its_shell_and_learns_the_real_ids() {
    let page = "\
<!-- setup: lean -->

<!-- run: cd src -->

<!-- file: note.txt -->
```text
one
```

```console
$ cat note.txt - <<'END' \\
    retry.sh
two
END
one
two
max_...
...
$ git log -1 --format='%h at %cI'
4f2a91c at 2030-05-06T07:08:09Z
$ git cat-file -t 4f2a91c
commit
$ false
[exit 1]
$ (exit 4)
$ echo $?
4
```
";
    assert_eq!(run_page(page), Ok(()));
}

#[test]
fn a_page_that_shows_something_else_fails() {
    for example in ["$ echo a\nb", "$ echo a", "$ echo a\n...\nb", "$ false", "$ true\n[exit 3]"] {
        assert!(run_page(&format!("```console\n{example}\n```\n")).is_err(), "{example}");
    }
}

fn run_page(markdown: &str) -> Result<(), String> {
    let steps = page::steps(markdown);
    if steps.is_empty() {
        return Ok(());
    }
    let sandbox = Sandbox::new();
    let (mut shell, mut ids, mut failures) = (Shell::start(&sandbox), Ids::default(), Vec::new());
    for step in steps {
        match step {
            Step::Setup(route) => {
                match route.as_str() {
                    "lean" => sandbox.add_lean(FEATURE).add_decisions(),
                    "modular" => sandbox.add_modular(FEATURE),
                    _ => return Err(format!("there is no fixture {route}")),
                };
                sandbox.commit("Plan the retry policy");
            }
            Step::Run(Example { command, shown, exit }) => {
                let output = shell.run(&ids.make_real(&command));
                let status = shell.status;
                if exit.is_some_and(|exit| exit != status) || !ids.learn(&shown, &output) {
                    failures.push(format!(
"$ {command}\n--- is shown as\n{shown}--- but exits {status} with\n{output}---\n"
));
                }
            }
        }
    }
    if failures.is_empty() { Ok(()) } else { Err(failures.concat()) }
}

/// One `sh` that runs a page's commands one by one.
struct Shell<'a> {
    sandbox: &'a Sandbox,
    child: Child,
    statuses: BufReader<ChildStdout>,
    /// The exit code of the last command.
    status: i32,
}

impl<'a> Shell<'a> {
    fn start(sandbox: &'a Sandbox) -> Self {
        let mut child = sandbox.command("sh", "-s").stdin(Stdio::piped()).spawn().unwrap();
        let statuses = BufReader::new(child.stdout.take().unwrap());
        Self { sandbox, child, statuses, status: 0 }
    }

    fn run(&mut self, command: &str) -> String {
        const SHOWN_SCRATCH: &str = "/tmp/example";
        let scratch = self.sandbox.scratch().to_str().unwrap();
        let script =
            format!("(exit {})\n{}\n", self.status, command.replace(SHOWN_SCRATCH, scratch));
        self.sandbox.write("../script", script);
        let stdin = self.child.stdin.as_mut().unwrap();
        writeln!(stdin, ". '{scratch}/script' </dev/null >'{scratch}/output' 2>&1; echo $?")
            .unwrap();

        // There is no line if the command ended the shell, as a syntax error does.
        let mut line = String::new();
        self.statuses.read_line(&mut line).unwrap();
        self.status = line.trim().parse().unwrap_or(-1);
        self.sandbox.read("../output").replace(scratch, SHOWN_SCRATCH)
    }
}

impl Drop for Shell<'_> {
    fn drop(&mut self) {
        // Waiting closes the shell's input, which ends it.
        self.child.wait().ok();
    }
}
