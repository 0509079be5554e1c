//! The test runners that we know: one row of [`RUNNERS`] each, and a module for its code.
//!
//! Every runner reads all output, whatever the command was, since that is often `make` or `npm test`.

mod bun;
mod cargo;
mod go;
mod jest;
mod mark;
mod nextest;
mod node;
mod pytest;
mod summary;
mod unittest;
mod vitest;

pub(crate) use mark::Mark;
pub(crate) use summary::{OutputLine, Reader, Summary};

/// How a runner is started, and how it words its results. A `&str` is a trimmed line.
pub(crate) struct Runner {
    /// The first words of the commands that start it.
    commands: &'static [&'static str],
    /// Shell code to run first, if a command with these words would otherwise print too little.
    pub(crate) setup: fn(&[String]) -> Option<&'static str>,
    /// The bytes that a line for its reader may start with, before or after its indent.
    pub(crate) first_bytes: &'static [u8],
    /// Makes a reader for the output of one command.
    pub(crate) reader: fn() -> Box<dyn Reader>,
    /// How the result line of one test starts, other than with a symbol that many runners use.
    pub(crate) result_starts: &'static [(&'static str, Mark)],
    /// Whether a line looks like a test's result, and is none.
    pub(crate) is_no_result: fn(&str) -> bool,
    /// Whether a line says that what it names did not run, without any usual word for that.
    pub(crate) is_skipped: fn(&str) -> bool,
    /// Whether a line names a test whose result may come on a later line.
    pub(crate) opens_test: fn(&str) -> bool,
}

/// What a row leaves out.
const DEFAULT: Runner = Runner {
    commands: &[],
    setup: |_| None,
    first_bytes: b"",
    reader: || Box::new(|_: OutputLine<'_>| None),
    result_starts: &[],
    is_no_result: |_| false,
    is_skipped: |_| false,
    opens_test: |_| false,
};

pub(crate) const RUNNERS: &[Runner] = &[
    Runner {
        commands: &["bun test"],
        first_bytes: b"b0123456789",
        reader: || Box::new(bun::read),
        result_starts: bun::RESULT_STARTS,
        ..DEFAULT
    },
    Runner {
        commands: &["cargo test"],
        first_bytes: b"tEe0123456789",
        reader: || Box::new(cargo::read),
        is_skipped: cargo::is_ignored_test,
        ..DEFAULT
    },
    Runner {
        commands: &["cargo nextest"],
        first_bytes: b"S",
        reader: || Box::new(nextest::read),
        result_starts: nextest::RESULT_STARTS,
        is_no_result: nextest::is_failed_try,
        ..DEFAULT
    },
    Runner {
        commands: &["go test"],
        setup: go::verbose_setup,
        first_bytes: b"toF-?{\t",
        reader: || Box::new(go::Package::default()),
        result_starts: go::RESULT_STARTS,
        is_skipped: go::is_empty_package,
        ..DEFAULT
    },
    Runner { commands: &["jest"], first_bytes: b"NT", reader: || Box::new(jest::read), ..DEFAULT },
    Runner {
        commands: &["node --test"],
        first_bytes: "o#ℹ✔".as_bytes(),
        reader: || Box::new(node::Totals::default()),
        result_starts: node::RESULT_STARTS,
        is_no_result: node::is_file_without_tests,
        ..DEFAULT
    },
    Runner {
        commands: &["pytest"],
        first_bytes: b"=n0123456789.sxXFE",
        reader: || Box::new(pytest::read),
        is_skipped: pytest::is_skipped_file,
        opens_test: pytest::names_test,
        ..DEFAULT
    },
    Runner {
        commands: &["unittest"],
        first_bytes: b"ROFN",
        reader: || Box::new(unittest::UnittestReader::default()),
        opens_test: unittest::names_test,
        ..DEFAULT
    },
    Runner {
        commands: &["vitest"],
        first_bytes: b"NT",
        reader: || Box::new(vitest::read),
        ..DEFAULT
    },
    // Scripts that start one of the others.
    Runner {
        commands: &["npm test", "npm run test", "pnpm test", "yarn test", "make test", "just test"],
        ..DEFAULT
    },
];

/// The runner that a program with its arguments starts.
pub(crate) fn started_by(words: &[String]) -> Option<&'static Runner> {
    let fits = |command: &&str| {
        let mut words = words.iter();
        command.split(' ').all(|wanted| words.next().is_some_and(|word| word == wanted))
    };
    RUNNERS.iter().find(|runner| runner.commands.iter().any(fits))
}

#[cfg(test)]
mod tests {
    use std::fs;

    use super::*;
    use crate::escapes::Stripper;

    #[test]
    fn every_reader_finds_a_pass_in_a_real_sample() {
        let files = fs::read_dir(concat!(env!("CARGO_MANIFEST_DIR"), "/tests/samples")).unwrap();
        let samples: String =
            files.map(|it| fs::read_to_string(it.unwrap().path()).unwrap()).collect();
        let mut stripper = Stripper::default();
        let samples = String::from_utf8_lossy(stripper.strip(&mut samples.as_bytes()).0);

        for runner in RUNNERS.iter().filter(|runner| !runner.first_bytes.is_empty()) {
            let mut reader = (runner.reader)();
            let mut summaries = samples.lines().map(|line| reader.read(OutputLine::new(line)));
            assert!(summaries.any(|it| it == Some(Summary::Passed)), "{:?}", runner.commands);
        }
    }
}
