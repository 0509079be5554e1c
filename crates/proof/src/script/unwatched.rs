//! Guesses at a script whose commands cannot be watched.

use crate::programs::Program;
use crate::runners::Role;

/// What the bare words of a script suggest. Quotes are not understood, so it errs towards yes.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct Unwatched {
    pub(crate) has_runner: bool,
    /// A pipe into a filter, or a runner among other commands.
    pub(crate) may_hide_failure: bool,
}

impl Unwatched {
    pub(crate) fn guess(script: &str) -> Self {
        let script = script.replace("||", ";").replace(">&", ">");
        let commands = || script.split(['|', ';', '&', '\n', '`', '(', ')']).map(bare_words);
        let has_runner = commands()
            .any(|words| (0..words.len()).any(|start| Role::of(&words[start..]).runs_tests()));
        let has_filter = script.split('|').skip(1).any(|stage| {
            let stage = stage.trim_start_matches(['&', '(', '{', ' ']);
            let words = bare_words(stage.split([';', '&', '\n', ')', '`']).next().unwrap_or(stage));
            Program::of(&words).is_filter()
        });
        let hides_in_pipe = has_filter && !script.contains("pipefail");
        let has_several = commands().filter(|words| !words.is_empty()).count() > 1;
        Self { has_runner, may_hide_failure: hides_in_pipe || (has_runner && has_several) }
    }
}

fn bare_words(text: &str) -> Vec<String> {
    text.split_whitespace().map(|word| word.replace(['\'', '"'], "")).collect()
}

#[cfg(test)]
mod tests {
    use super::Unwatched;

    #[test]
    fn runners_and_hiding_places_are_found_by_their_words() {
        for (script, has_runner, may_hide_failure) in [
            ("lint a && lint b || exit 1", false, false),
            ("lint | grep -q ok", false, false),
            ("lint 2>&1 |tail", false, true),
            ("CI=1 pytest -q 2>&1", true, false),
            ("if a; then 'pytest' || true; fi", true, true),
        ] {
            let expected = Unwatched { has_runner, may_hide_failure };
            assert_eq!(Unwatched::guess(script), expected, "{script}");
        }
    }
}
