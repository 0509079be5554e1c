//! Compares the output that a page shows with the real one.

use std::collections::HashMap;
use std::sync::LazyLock;

use regex::{Captures, Regex};

const ID: &str = r"\b[0-9a-f]{7,}\b";
const TIME: &str = r"\d{4}-\d\d-\d\d[T ]\d\d:\d\d(?::\d\d(?:\.\d+)?)?(?:Z|\+00:00)?";
const DURATION: &str = r"\b\d+(?:\.\d+)? ?m?s\b";

static SHAPES: LazyLock<Regex> =
    LazyLock::new(|| Regex::new(&format!("(?<id>{ID})|(?<time>{TIME})|{DURATION}")).unwrap());

/// The real id behind each one that a page has shown.
#[derive(Default)]
pub(super) struct Ids(HashMap<String, String>);

impl Ids {
    /// `command` with the real ids in place of the shown ones.
    pub(super) fn make_real(&self, command: &str) -> String {
        let real =
            |found: &Captures<'_>| self.0.get(&found[0]).map_or(&found[0], |id| id).to_owned();
        SHAPES.replace_all(command, real).into_owned()
    }

    /// Says whether `output` is what the page shows, and if so learns its ids.
    pub(super) fn learn(&mut self, shown: &str, output: &str) -> bool {
        let mut ids = Vec::new();
        let pattern: String =
            shown.trim_end().lines().map(|it| line_pattern(it, &mut ids)).collect();
        let output: String =
            output.trim_end().lines().flat_map(|it| [it.trim_end(), "\n"]).collect();
        let Some(found) = Regex::new(&format!("^{pattern}$")).unwrap().captures(&output) else {
            return false;
        };
        let real = found.iter().skip(1).flatten().map(|id| id.as_str().to_owned());
        self.0.extend(ids.into_iter().zip(real));
        true
    }
}

/// The pattern of one shown line. It has a group for each id that it adds to `ids`.
fn line_pattern(line: &str, ids: &mut Vec<String>) -> String {
    if line.trim() == "..." {
        return r"(?:.*\n)*?".into();
    }
    let line = line.trim_end();
    let (line, rest) = line.strip_suffix("...").map_or((line, ""), |start| (start, ".*"));
    let (mut pattern, mut done) = (String::new(), 0);
    for found in SHAPES.captures_iter(line) {
        let whole = found.get(0).unwrap();
        pattern += &regex::escape(&line[done..whole.start()]);
        let shape = match (found.name("id"), found.name("time")) {
            (Some(id), _) => {
                ids.push(id.as_str().to_owned());
                format!("([0-9a-f]{{{}}})", id.len())
            }
            (_, Some(_)) => TIME.to_owned(),
            _ => DURATION.to_owned(),
        };
        pattern += &shape;
        done = whole.end();
    }
    format!(r"{pattern}{}{rest}\n", regex::escape(&line[done..]))
}
