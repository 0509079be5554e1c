//! Other ways to spell the same command, so that a guard needs only the usual one.

use crate::arguments::Arguments;
use crate::program_name;

/// The first words of a command, and the usual ones for that.
const SYNONYMS: [(&str, &str); 3] =
    [("docker image push", "docker push"), ("npm run-script", "npm run"), ("npm rum", "npm run")];
/// Of the package managers that start any installed program, the commands that are their own.
const OWN_COMMANDS: [&str; 12] = [
    "add", "deploy", "dlx", "exec", "install", "link", "ln", "publish", "rm", "run", "test",
    "unlink",
];

/// What `words` also amount to.
pub(crate) fn other_spellings(words: &[String]) -> Vec<Vec<String>> {
    let Some((first, rest)) = words.split_first() else { return Vec::new() };
    match (program_name(first), rest.first()) {
        ("cargo", Some(toolchain)) if toolchain.starts_with('+') => {
            vec![[&words[..1], &rest[1..]].concat()]
        }
        ("pnpm" | "yarn", Some(program)) if !OWN_COMMANDS.contains(&program.as_str()) => {
            vec![rest.to_vec()]
        }
        // It builds each of its targets.
        ("make", _) => {
            let targets = Arguments::of(words).operands;
            targets.iter().map(|target| vec![first.clone(), target.text.to_owned()]).collect()
        }
        _ => SYNONYMS.iter().filter_map(|synonym| respelled(words, *synonym)).collect(),
    }
}

fn respelled(words: &[String], (other, usual): (&str, &str)) -> Option<Vec<String>> {
    let (start, rest) = words.split_at_checked(other.split(' ').count())?;
    start
        .iter()
        .eq(other.split(' '))
        .then(|| usual.split(' ').map(String::from).chain(rest.iter().cloned()).collect())
}
