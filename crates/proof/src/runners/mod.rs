//! The test runners that we know: one row of [`RUNNERS`] each, and a module for its code.
//!
//! Every runner reads all output, whatever the command was, since that is often `make` or `npm test`.

mod bun;
mod cargo;
mod ctest;
mod deno;
mod dotnet;
mod go;
mod gradle;
mod jest;
mod mark;
mod maven;
mod minitest;
mod mix;
mod mocha;
mod nextest;
mod node;
mod phpunit;
mod playwright;
mod pytest;
mod role;
mod rspec;
mod summary;
mod unittest;
mod vitest;

pub(crate) use mark::Mark;
pub(crate) use node::is_test_file;
pub(crate) use role::{Role, may_run_tests};
pub(crate) use summary::{OutputLine, Reader, Seen, Summary};

/// How a runner is started, and how it words its results. A `&str` is a trimmed line.
pub(crate) struct Runner {
    /// Patterns of the commands that start it, as [`role`] reads them.
    commands: &'static [&'static str],
    /// Patterns of other commands, which run its tests only if there are any.
    builds: &'static [&'static str],
    /// What to do when it shows no count.
    pub(crate) advice: &'static str,
    /// Shell code to run first, if a command with these words would otherwise print too little.
    pub(crate) setup: fn(&[String]) -> Option<&'static str>,
    /// The bytes that a line for its reader may start with, before or after its indent.
    pub(crate) first_bytes: &'static [u8],
    /// The bytes that a line with no fixed start may end with.
    pub(crate) last_bytes: &'static [u8],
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

/// How most runners are made to show a count.
pub(crate) const ADVICE: &str =
    "let its summary through, or name a JUnit XML, TAP or Jest JSON report that it writes";

/// What a row leaves out.
const DEFAULT: Runner = Runner {
    commands: &[],
    builds: &[],
    advice: ADVICE,
    setup: |_| None,
    first_bytes: b"",
    last_bytes: b"",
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
        commands: &["cargo t", "cargo test"],
        first_bytes: b"tEe0123456789",
        reader: || Box::new(cargo::read),
        is_skipped: cargo::is_ignored_test,
        ..DEFAULT
    },
    Runner {
        commands: &["cargo nextest run", "cargo nextest r"],
        first_bytes: b"S",
        reader: || Box::new(nextest::read),
        result_starts: nextest::RESULT_STARTS,
        is_no_result: nextest::is_failed_try,
        ..DEFAULT
    },
    Runner {
        commands: &["ctest"],
        advice: "leave out `-Q`, or add `--output-junit` with a full path",
        first_bytes: b"NT0123456789",
        reader: || Box::new(ctest::Totals::default()),
        is_no_result: ctest::is_start,
        is_skipped: ctest::is_skipped,
        ..DEFAULT
    },
    Runner {
        commands: &["deno test"],
        first_bytes: b"eoF0123456789",
        reader: || Box::new(deno::read),
        ..DEFAULT
    },
    Runner {
        commands: &["dotnet test"],
        first_bytes: b"FNPSTfs",
        reader: || Box::new(dotnet::Totals::default()),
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
    Runner {
        commands: &[
            "gradle .. test",
            "gradle .. *:test",
            "gradle .. *Test",
            "gradlew .. test",
            "gradlew .. *:test",
            "gradlew .. *Test",
        ],
        builds: &["gradle", "gradlew"],
        advice: "run `cleanTest test && cat build/test-results/test/*.xml`",
        first_bytes: b">B0123456789",
        last_bytes: b"D",
        reader: || Box::new(gradle::Build::default()),
        ..DEFAULT
    },
    Runner { commands: &["jest"], first_bytes: b"NT", reader: || Box::new(jest::read), ..DEFAULT },
    Runner {
        commands: &["mvn .. *test", "mvn .. verify", "mvnw .. *test", "mvnw .. verify"],
        builds: &["mvn", "mvnw"],
        advice: "leave out `-q`, or add `&& cat target/surefire-reports/*.xml`",
        first_bytes: b"[BNT",
        reader: || Box::new(maven::read),
        ..DEFAULT
    },
    Runner {
        commands: &["rails test", "rails test:system", "ruby *_test.rb"],
        first_bytes: b"0123456789",
        reader: || Box::new(minitest::read),
        is_skipped: minitest::is_skipped,
        ..DEFAULT
    },
    Runner {
        commands: &["mix test"],
        first_bytes: b"RT0123456789",
        reader: || Box::new(mix::read),
        is_skipped: mix::is_skipped,
        ..DEFAULT
    },
    Runner {
        commands: &["mocha"],
        first_bytes: b"0123456789",
        reader: || Box::new(mocha::Totals::default()),
        ..DEFAULT
    },
    Runner {
        commands: &["node --test", "tsx --test"],
        first_bytes: "o#ℹ✔".as_bytes(),
        reader: || Box::new(node::Totals::default()),
        result_starts: node::RESULT_STARTS,
        is_no_result: node::is_file_without_tests,
        ..DEFAULT
    },
    Runner {
        commands: &["artisan test", "pest", "phpunit", "phpunit.phar"],
        first_bytes: b"NOT",
        reader: || Box::new(phpunit::read),
        result_starts: phpunit::RESULT_STARTS,
        ..DEFAULT
    },
    Runner {
        commands: &["playwright test"],
        first_bytes: b"LR0123456789",
        reader: || Box::new(playwright::Totals::default()),
        is_no_result: playwright::is_progress,
        ..DEFAULT
    },
    Runner {
        commands: &["py.test", "pytest"],
        first_bytes: b"=n0123456789.sxXFE",
        reader: || Box::new(pytest::Session::default()),
        is_skipped: pytest::is_skipped_file,
        opens_test: pytest::names_test,
        ..DEFAULT
    },
    Runner {
        commands: &["rspec"],
        first_bytes: b"0123456789",
        reader: || Box::new(rspec::read),
        ..DEFAULT
    },
    Runner {
        commands: &["manage.py test", "unittest"],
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
    // These print TAP, which is read as a report.
    Runner { commands: &["bats", "tape"], ..DEFAULT },
];

#[cfg(test)]
mod tests {
    use std::fs;

    use super::*;
    use crate::escapes::Stripper;

    #[test]
    fn every_reader_finds_a_pass_in_a_sample() {
        let files = fs::read_dir(concat!(env!("CARGO_MANIFEST_DIR"), "/tests/samples")).unwrap();
        let samples: String =
            files.map(|it| fs::read_to_string(it.unwrap().path()).unwrap()).collect();
        let mut stripper = Stripper::default();
        let samples = String::from_utf8_lossy(stripper.strip(samples.as_bytes()));

        for runner in RUNNERS.iter().filter(|runner| !runner.first_bytes.is_empty()) {
            let mut reader = (runner.reader)();
            let lines = samples.lines().map(OutputLine::new);
            let mut summaries: Vec<_> = lines.filter_map(|line| reader.read(line)).collect();
            summaries.extend(reader.finish());
            assert!(summaries.iter().any(|it| it.counts.passed > 0), "{:?}", runner.commands);
        }
    }
}
