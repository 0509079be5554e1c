//! Programs that start the command or the script in their arguments.

use std::iter;

/// A wrapper's first words, its options that take a value, and how many operands of its own stand
/// before the command.
const WRAPPERS: &[(&str, &str, usize)] = &[
    ("bun x", "-p --package", 0),
    ("bundle exec", "", 0),
    ("bunx", "-p --package", 0),
    ("builtin", "", 0),
    ("c8", "-r --reporter", 0),
    ("caffeinate", "-t -w", 0),
    ("command", "", 0),
    ("composer exec", "", 0),
    ("conda run", "-n --name -p --prefix", 0),
    ("coverage run", "--source --rcfile --include --omit", 0),
    ("cross-env", "", 0),
    ("direnv exec", "", 1),
    ("doas", "-u", 0),
    ("dotenv", "-e -f -v", 0),
    ("env", "-u --unset -C --chdir", 0),
    ("exec", "-a", 0),
    ("flock", "-w --timeout -E", 1),
    ("hatch run", "", 0),
    ("ionice", "-c -n", 0),
    ("nice", "-n --adjustment", 0),
    ("nohup", "", 0),
    ("npm exec", "-p --package -w --workspace", 0),
    ("npx", "-p --package -w --workspace --prefix", 0),
    ("nyc", "-r --reporter", 0),
    ("pdm run", "", 0),
    ("php", "-d -c", 0),
    ("pipenv run", "", 0),
    ("pnpm dlx", "--package", 0),
    ("pnpm exec", "", 0),
    ("poetry run", "", 0),
    ("python", "-W -X", 0),
    ("setsid", "", 0),
    ("stdbuf", "-i -o -e", 0),
    ("sudo", "-u --user -g --group -C -D -h -p -T", 0),
    ("time", "-f --format -o --output", 0),
    ("timeout", "-k --kill-after -s --signal", 1),
    ("uv run", "--with -p --python --project --directory --package --extra --group --env-file", 0),
    ("uvx", "--with --from -p --python", 0),
    ("watch", "-n --interval", 0),
    ("xargs", "-a -d -E -I -L -n -P -s --max-args --max-procs --delimiter", 0),
    ("xvfb-run", "-e -f -n -s", 0),
    ("yarn dlx", "-p --package", 0),
    ("yarn exec", "", 0),
];

pub(crate) const SHELLS: [&str; 6] = ["sh", "bash", "dash", "ash", "ksh", "zsh"];

/// The name of the program that `word` starts, without its folder or its version: `python` for
/// `.venv/bin/python3.12`, and `jest` for `jest@29`.
pub fn program_name(word: &str) -> &str {
    let name = word.rsplit('/').next().unwrap_or(word);
    let name = name.split_once('@').map_or(name, |(name, _)| name);
    match name.trim_end_matches(|it: char| it.is_ascii_digit() || it == '.') {
        interpreter @ ("python" | "php") => interpreter,
        _ => name,
    }
}

/// `words`, and then each command that the one before it starts: `sudo nice a`, `nice a`, `a`.
pub fn layers(words: &[String]) -> impl Iterator<Item = &[String]> {
    iter::successors(Some(words), |words| wrapped(words)).filter(|words| !words.is_empty())
}

/// The command that `words` start in the end, behind wrappers such as `env`, `sudo`, `timeout`,
/// `xargs`, `npx`, `bundle exec` and `python -m`.
pub fn unwrapped(words: &[String]) -> &[String] {
    layers(words).last().unwrap_or(words)
}

fn wrapped(words: &[String]) -> Option<&[String]> {
    let program = program_name(words.first()?);
    let &(name, with_value, mut operands) = WRAPPERS.iter().find(|(name, ..)| {
        let (first, second) = name.split_once(' ').unwrap_or((name, ""));
        first == program && (second.is_empty() || words.get(1).is_some_and(|it| it == second))
    })?;

    let mut rest = &words[name.split(' ').count()..];
    loop {
        let (word, after) = rest.split_first()?;
        rest = match (program, word.as_str()) {
            // These only look a program up, or take code for an argument.
            ("command", "-v" | "-V") | ("python", "-c") | ("php", "-r" | "-l") => return None,
            (_, option) if with_value.split_whitespace().any(|it| it == option) => {
                after.get(1..)?
            }
            _ if word.starts_with('-') || word.contains('=') => after,
            _ if operands == 0 => return Some(rest),
            _ => {
                operands -= 1;
                after
            }
        };
    }
}

/// A script that a command has in its arguments.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct InlineScript {
    /// Its text.
    pub text: String,
    /// Which word it is, unless it is made of several.
    pub word: Option<usize>,
}

/// The script of `sh -c SCRIPT`, of the same with another shell, or of `eval`.
pub fn inline_script(words: &[String]) -> Option<InlineScript> {
    let (program, arguments) = words.split_first()?;
    if program == "eval" {
        let word = if arguments.len() == 1 { Some(1) } else { None };
        return Some(InlineScript { text: arguments.join(" "), word });
    }
    if !SHELLS.contains(&program_name(program)) {
        return None;
    }

    let mut has_script = false;
    let mut arguments = words.iter().enumerate().skip(1);
    while let Some((index, argument)) = arguments.next() {
        match argument.strip_prefix(['-', '+']) {
            Some(long) if long.starts_with('-') => {}
            Some(letters) => {
                has_script |= letters.contains('c');
                if letters.contains(['o', 'O']) {
                    arguments.next();
                }
            }
            None if has_script => {
                return Some(InlineScript { text: argument.clone(), word: Some(index) });
            }
            None => break,
        }
    }
    None
}

#[cfg(test)]
mod tests {
    use super::{inline_script, unwrapped};

    fn words(line: &str) -> Vec<String> {
        line.split(' ').map(str::to_owned).collect()
    }

    #[test]
    fn wrappers_are_seen_through() {
        for (line, expected) in [
            ("git push", "git push"),
            ("/usr/bin/env -u A B=1 git push", "git push"),
            ("sudo -u me -- nice -n 5 git push", "git push"),
            ("timeout -k 1 --signal=INT 5m git push", "git push"),
            ("xargs -I {} -n1 rm {}", "rm {}"),
            ("npx -y -p a jest@29 -i", "jest@29 -i"),
            ("uv run --with a .venv/bin/python3.12 -W error -m pytest -q", "pytest -q"),
            ("bundle exec rspec", "rspec"),
            ("bundle install", "bundle install"),
            ("command -v git", "command -v git"),
            ("python -c pytest", "python -c pytest"),
            ("env", "env"),
        ] {
            assert_eq!(unwrapped(&words(line)), words(expected), "{line}");
        }
    }

    #[test]
    fn a_shell_s_script_is_found_among_its_options() {
        for (line, expected) in [
            ("sh -c a b", Some("a")),
            ("/bin/bash --norc -euo pipefail -c -- a", Some("a")),
            ("zsh -lc a", Some("a")),
            ("eval a b", Some("a b")),
            ("sh file -c a", None),
            ("grep -c a", None),
        ] {
            let script = inline_script(&words(line)).map(|it| it.text);
            assert_eq!(script.as_deref(), expected, "{line}");
        }
    }
}
