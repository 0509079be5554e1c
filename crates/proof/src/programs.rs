//! What common programs do with the output and the failure of others.

use wtk_shell::{program_name, unwrapped};

/// They succeed whatever they are fed.
const FILTERS: &str = ": awk base64 cat column cut dd echo expand fmt fold gawk gzip head jq less \
    md5sum more nl od paste printf pv read rev sed sha256sum sleep sort sponge strings tac tail \
    tap-spec tee tr true ts uniq wc xargs xcbeautify xcpretty xxd";
const SEARCHES: &str = "egrep fgrep grep rg";
const COMPARISONS: &str = "[ cmp diff test";
const LISTERS: &str = "date df du env fd find git ls printenv ps seq stat tree yes zcat";
/// They often fail for the harmless reason that there is nothing to do.
const CHORES: &str = ". command createdb deactivate dropdb export fuser hash kill killall ln lsof mkdir \
    pgrep pkill rm rmdir source type ulimit unalias unlink unset wait which";

/// The program that a command starts in the end, with its arguments.
#[derive(Clone, Copy)]
pub(crate) struct Program<'a> {
    pub(crate) name: &'a str,
    arguments: &'a [String],
}

impl<'a> Program<'a> {
    pub(crate) fn of(words: &'a [String]) -> Self {
        match unwrapped(words).split_first() {
            Some((program, arguments)) => Self { name: program_name(program), arguments },
            None => Self { name: ":", arguments: &[] },
        }
    }

    /// Whether its exit code is a verdict on what it reads, as that of `grep` is.
    pub(crate) fn is_test(self) -> bool {
        match self.name {
            "awk" | "gawk" => self.arguments.iter().any(|it| it.contains("exit")),

            "jq" => self.has_option('e', "--exit-status"),
            // `grep -v` only takes noise away.
            _ if self.is_in(SEARCHES) => !self.has_option('v', "--invert-match") || self.is_quiet(),
            _ => self.is_in(COMPARISONS),
        }
    }

    /// Whether it is a test that gives its verdict alone, and shows no lines that it picked.
    pub(crate) fn is_silent_test(self) -> bool {
        self.is_test() && (!self.is_in(SEARCHES) || self.is_quiet())
    }

    /// Whether it succeeds whatever it is fed, and so hides a failure before it in a pipeline.
    pub(crate) fn is_filter(self) -> bool {
        (self.is_in(FILTERS) || self.is_in(SEARCHES)) && !self.is_test()
    }

    /// Whether it only shows or compares what is there, so that it has no late failure to lose.
    pub(crate) fn is_reader(self) -> bool {
        let starts_others = |it: &String| matches!(it.as_str(), "-exec" | "bisect" | "foreach");
        [FILTERS, SEARCHES, COMPARISONS, LISTERS].iter().any(|names| self.is_in(names))
            && !self.arguments.iter().any(starts_others)
    }

    /// Whether it passes on only some of the lines that it reads.
    pub(crate) fn picks_lines(self) -> bool {
        self.is_in(SEARCHES) || matches!(self.name, "head" | "sed" | "tail")
    }

    /// Whether exit code 1 only says that it found no match, or found a difference.
    pub(crate) fn answers_with_status(self) -> bool {
        self.is_in(SEARCHES) || self.is_in(COMPARISONS)
    }

    pub(crate) fn appends(self) -> bool {
        self.name == "tee" && self.has_option('a', "--append")
    }

    /// Whether its failure says nothing about the code.
    pub(crate) fn is_chore(self) -> bool {
        self.is_in(CHORES) || self.is_reader()
    }

    fn is_in(self, names: &str) -> bool {
        names.split(' ').any(|name| name == self.name)
    }

    fn is_quiet(self) -> bool {
        self.has_option('q', "--quiet")
    }

    fn has_option(self, letter: char, long: &str) -> bool {
        self.arguments.iter().any(|argument| match argument.strip_prefix('-') {
            Some(letters) if letters.chars().all(char::is_alphanumeric) => letters.contains(letter),
            _ => argument == long,
        })
    }
}

#[cfg(test)]
mod tests {
    use super::Program;

    #[test]
    fn the_end_of_a_pipeline_is_a_filter_or_a_test_or_neither() {
        for (line, is_filter, is_test, is_silent) in [
            ("/usr/bin/tail -5", true, false, false),
            ("stdbuf -oL tee log", true, false, false),
            ("grep -Ev noise", true, false, false),
            ("grep ok", false, true, false),
            ("grep -vq ok", false, true, true),
            ("awk {print}", true, false, false),
            ("awk END{exit(1)}", false, true, true),
            ("jq .a", true, false, false),
            ("jq -e .a", false, true, true),
            ("./validate", false, false, false),
        ] {
            let words: Vec<_> = line.split(' ').map(str::to_owned).collect();
            let it = Program::of(&words);
            let found = (it.is_filter(), it.is_test(), it.is_silent_test());
            assert_eq!(found, (is_filter, is_test, is_silent), "{line}");
        }
    }
}
