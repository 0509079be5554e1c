//! Tells from a command's words whether it runs tests.

use wtk_shell::{layers, program_name};

use super::{RUNNERS, Runner};

/// Commands that run a script of the project, which mostly starts a runner.
const SCRIPTS: &[&str] = &[
    "bun run test*",
    "composer test*",
    "composer run test*",
    "deno task test*",
    "just .. test*",
    "make .. test*",
    "npm t",
    "npm test",
    "npm run test*",
    "npm run-script test*",
    "nx .. test",
    "pnpm test*",
    "pnpm run test*",
    "rake .. spec",
    "rake .. test*",
    "tox",
    "turbo .. test*",
    "yarn test*",
    "yarn run test*",
    "yarn workspace .. test*",
];

/// These also run a package's program by its name, as in `yarn jest`.
const PACKAGE_MANAGERS: [&str; 3] = ["bun", "pnpm", "yarn"];

/// Options that may stand before a subcommand or a target, and take a value.
const WITH_VALUE: &str = "-C -F -Z -f -p -pl -w -x --config --cwd --dir --directory --exclude-task \
    --file --filter --manifest-path --prefix --project-dir --projects --workspace";

/// With these, a runner builds or lists its tests. Some then count each as passed.
const RUNS_NONE: &str = "--co --collect-only --dry-run --list --list-tests --listTests --no-run";

/// What a command does about tests.
#[derive(Clone, Copy)]
pub(crate) enum Role {
    /// It must show that a test passed.
    Runner(&'static Runner),
    /// `npm test` and its kin.
    Script,
    /// It asks a runner to run no test.
    Preparation,
    /// It builds, and runs tests on the way if there are any.
    Build,
    Other,
}

impl Role {
    pub(crate) fn of(words: &[String]) -> Self {
        if words.iter().any(|word| word == "--version" || word == "--help") {
            return Self::Other;
        }
        let role = layers(words).map(Self::of_program).find(|role| !matches!(role, Self::Other));
        let runs_none = words.iter().any(|word| RUNS_NONE.split(' ').any(|it| it == word));
        match role {
            Some(role) if role.runs_tests() && runs_none => Self::Preparation,
            role => role.unwrap_or(Self::Other),
        }
    }

    pub(crate) fn runs_tests(self) -> bool {
        matches!(self, Self::Runner(_) | Self::Script)
    }

    fn of_program(words: &[String]) -> Self {
        let Some((program, arguments)) = words.split_first() else { return Self::Other };
        let program = program_name(program);
        let any_fits = |patterns: &[&str]| patterns.iter().any(|it| fits(it, program, arguments));
        if let Some(runner) = RUNNERS.iter().find(|runner| any_fits(runner.commands)) {
            Self::Runner(runner)
        } else if any_fits(SCRIPTS) {
            Self::Script
        } else if RUNNERS.iter().any(|runner| any_fits(runner.builds)) {
            Self::Build
        } else if PACKAGE_MANAGERS.contains(&program) {
            let mut rest = operands(arguments).skip_while(|(_, it)| matches!(*it, "run" | "exec"));
            rest.next().map_or(Self::Other, |(index, _)| Self::of_program(&arguments[index..]))
        } else {
            Self::Other
        }
    }
}

/// Whether `line` has all the words of some pattern. It is far quicker than parsing the line.
pub(crate) fn may_run_tests(line: &str) -> bool {
    let has = |word: &str| word == ".." || line.contains(word.trim_matches('*'));
    let mut patterns = RUNNERS.iter().flat_map(|runner| runner.commands).chain(SCRIPTS);
    patterns.any(|pattern| pattern.split(' ').all(has))
}

/// A pattern is a program and its first operands. An option in it may stand anywhere, and so may an
/// operand after `..`. `test*` also fits `test:unit` and `test-all`, and `*Test` fits `unitTest`.
fn fits(pattern: &str, program: &str, arguments: &[String]) -> bool {
    let mut pattern = pattern.split(' ');
    if pattern.next() != Some(program) {
        return false;
    }
    let mut operands = operands(arguments).map(|(_, operand)| operand);
    let mut anywhere = false;
    pattern.all(|wanted| match wanted {
        ".." => {
            anywhere = true;
            true
        }
        _ if wanted.starts_with('-') => arguments.iter().any(|it| it == wanted),
        _ if anywhere => operands.any(|operand| is_named(operand, wanted)),
        _ => operands.next().is_some_and(|operand| is_named(operand, wanted)),
    })
}

fn is_named(operand: &str, wanted: &str) -> bool {
    if let Some(end) = wanted.strip_prefix('*') {
        return operand.ends_with(end);
    }
    let Some(start) = wanted.strip_suffix('*') else { return operand == wanted };
    let rest = operand.strip_prefix(start);
    rest.is_some_and(|rest| matches!(rest, "" | "s") || rest.starts_with([':', '-', '_']))
}

/// The arguments that are no option, no option's value and no toolchain such as `+nightly`.
fn operands(arguments: &[String]) -> impl Iterator<Item = (usize, &str)> {
    let is_value = |index: usize| {
        index > 0 && WITH_VALUE.split(' ').any(|option| option == arguments[index - 1])
    };
    let own = arguments.iter().map(String::as_str).take_while(|it| *it != "--").enumerate();
    own.filter(move |&(index, argument)| !argument.starts_with(['-', '+']) && !is_value(index))
}

#[cfg(test)]
mod tests {
    use super::Role;

    #[test]
    fn a_command_is_known_by_its_words() {
        let rows = [
            ("runner", "cargo +nightly --locked test a, cargo nextest run, node a --test"),
            ("runner", "uv run python3 -m pytest, bundle exec rspec, php vendor/bin/phpunit"),
            ("runner", "npx playwright test, yarn jest, pnpm --filter web exec vitest run"),
            ("runner", "./mvnw -q clean verify, ./gradlew :app:test, gradle testDebugUnitTest"),
            (
                "script",
                "npm --prefix web test, npm run test:unit, make -C a lint test, pnpm -r test",
            ),
            ("preparation", "cargo test --no-run, rspec --dry-run, npm test -- --listTests"),
            ("build", "mvn package, gradle build -x test"),
            ("other", "npm install test, yarn add jest, make -C test, cargo build --bin test"),
            ("other", "pytest --version, command -v pytest, grep pytest a, make testdata"),
        ];
        for (expected, lines) in rows {
            for line in lines.split(", ") {
                let words: Vec<_> = line.split(' ').map(str::to_owned).collect();
                let role = match Role::of(&words) {
                    Role::Runner(_) => "runner",
                    Role::Script => "script",
                    Role::Preparation => "preparation",
                    Role::Build => "build",
                    Role::Other => "other",
                };
                assert_eq!(role, expected, "{line}");
            }
        }
    }
}
