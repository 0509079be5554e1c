//! Gradle, which gives a count only when a test failed. It lists each test if the build asks for that.

use super::summary::{OutputLine, Reader, Summary, count};

#[derive(Default)]
pub(super) struct Build {
    /// From lines such as `DemoTest > addsUp PASSED`.
    listed: Option<Summary>,
}

impl Reader for Build {
    fn read(&mut self, OutputLine { text, counted, .. }: OutputLine<'_>) -> Option<Summary> {
        if let Some(task) = text.strip_prefix("> Task :") {
            let name = task.split(' ').next()?.rsplit(':').next()?;
            return if name == "test" { Some(Summary::STARTED) } else { None };
        }
        if text.starts_with("BUILD FAILED in ") {
            return Some(Summary::FAILURE);
        }
        if text.starts_with("BUILD SUCCESSFUL in ") {
            return self.finish();
        }
        if let Some((total, rest)) = counted
            && (rest.starts_with("tests completed, ") || rest.starts_with("test completed, "))
        {
            self.listed = None;
            return Some(Summary::of_total(
                total,
                count(rest, &["failed"]),
                count(rest, &["skipped"]),
            ));
        }

        let result = match text.rsplit_once(' ')? {
            (name, "PASSED") if name.contains(" > ") => Summary::of(1, 0, 0),
            (name, "FAILED") if name.contains(" > ") => Summary::of(0, 1, 0),
            (name, "SKIPPED") if name.contains(" > ") => Summary::of(0, 0, 1),
            _ => return None,
        };
        *self.listed.get_or_insert_default() += result;
        None
    }

    fn finish(&mut self) -> Option<Summary> {
        let counts = self.listed.take()?.counts;
        Some(Summary::of(counts.passed, counts.failed, counts.skipped))
    }
}
