//! `JUnit` XML.

use quick_xml::Reader;
use quick_xml::escape::unescape;
use quick_xml::events::{BytesStart, Event};

use super::{Broken, Report};
use crate::runners::{Mark, Summary, is_test_file};

/// The parser keeps the name of each open element.
const DEEPEST: usize = 100;

/// Whether the first element of `text` is a suite.
pub(super) fn starts(text: &str) -> bool {
    let mut tags = text.split('<');
    let before = tags.next().unwrap_or_default().trim_start_matches('\u{feff}');
    let first = tags.find(|tag| !tag.starts_with(['?', '!']));
    before.trim().is_empty() && first.is_some_and(|tag| tag.starts_with("testsuite"))
}

/// Counts the cases, since runners disagree on what a suite's own numbers mean.
pub(super) fn read(text: &str) -> Result<Report, Broken> {
    let mut reader = Reader::from_str(text);
    reader.config_mut().expand_empty_elements = true;
    let mut suites = Suites::default();
    let mut depth = 0_usize;
    loop {
        match reader.read_event().map_err(|_| Broken)? {
            Event::Start(_) if depth == DEEPEST => return Err(Broken),
            Event::Start(element) => {
                depth += 1;
                suites.open(&element);
            }
            Event::End(element) => {
                depth = depth.checked_sub(1).ok_or(Broken)?;
                if element.name().as_ref() == "testcase" {
                    suites.close_case();
                }
            }
            Event::Eof if depth == 0 => return Ok(suites.finish()),
            Event::Eof => return Err(Broken),
            _ => {}
        }
    }
}

#[derive(Default)]
struct Suites {
    report: Report,
    /// The name of the open case, and its result so far.
    case: Option<(String, Mark)>,
}

impl Suites {
    fn open(&mut self, element: &BytesStart<'_>) {
        let mark = match element.name().as_ref() {
            "testcase" => {
                self.case = Some(case(element));
                return;
            }
            "testsuite" | "testsuites" => {
                let is_above_zero = |name| attribute(element, name).parse().unwrap_or(0_u64) > 0;
                self.report.summary.has_failure |=
                    ["failures", "errors"].into_iter().any(is_above_zero);
                return;
            }
            "failure" | "error" => Mark::Failed,
            "skipped" => Mark::Skipped,
            _ => return,
        };
        match &mut self.case {
            Some((_, Mark::Failed)) => {}
            Some((_, result)) => *result = mark,
            None => self.report.summary.has_failure |= mark == Mark::Failed,
        }
    }

    fn close_case(&mut self) {
        let Some((name, mark)) = self.case.take() else { return };
        self.report.list(&name, mark);
        self.report.summary += match mark {
            Mark::Passed => Summary::of(1, 0, 0),
            Mark::Failed => Summary::of(0, 1, 0),
            Mark::Skipped => Summary::of(0, 0, 1),
            _ => Summary::NO_TEST,
        };
    }

    fn finish(self) -> Report {
        let Summary { counts, has_failure, .. } = self.report.summary;
        let summary = Summary::of(counts.passed, counts.failed, counts.skipped);
        Report { summary: Summary { has_failure, ..summary }, ..self.report }
    }
}

fn case(element: &BytesStart<'_>) -> (String, Mark) {
    let (class, name) = (attribute(element, "classname"), attribute(element, "name"));
    let mark = match attribute(element, "status").as_str() {
        "disabled" | "notrun" | "skipped" => Mark::Skipped,
        "fail" | "failed" => Mark::Failed,
        // Node reports a file that ran no test as a test that passed.
        _ if class == "test" && is_test_file(&name) => Mark::Named,
        _ => Mark::Passed,
    };
    (format!("{class} {name}"), mark)
}

fn attribute(element: &BytesStart<'_>, name: &str) -> String {
    let Ok(Some(attribute)) = element.try_get_attribute(name) else { return String::new() };
    let value = attribute.value;
    unescape(&value).unwrap_or_else(|_| value.clone()).into_owned()
}

#[cfg(test)]
mod tests {
    use super::{Broken, Summary, read};

    #[test]
    fn the_cases_decide_and_a_suite_can_only_add_a_failure() {
        for (xml, expected) in [
            (r#"<testsuite tests="9"/>"#, Ok(Summary::NO_TEST)),
            (r#"<testsuite errors="1"/>"#, Ok(Summary::FAILURE)),
            ("<testsuite><error/></testsuite>", Ok(Summary::FAILURE)),
            (
                "<testsuite><testcase><flakyFailure/></testcase></testsuite>",
                Ok(Summary::of(1, 0, 0)),
            ),
            (
                "<testsuite><testcase><error/><skipped/></testcase></testsuite>",
                Ok(Summary::of(0, 1, 0)),
            ),
            (
                "<testsuite><![CDATA[<testcase/>]]><!-- <testcase/> --></testsuite>",
                Ok(Summary::NO_TEST),
            ),
            ("<testsuite><testcase/>", Err(Broken)),
            ("<testsuite><testcase></testsuite>", Err(Broken)),
            (&"<testsuite>".repeat(1_000), Err(Broken)),
        ] {
            assert_eq!(read(xml).map(|report| report.summary), expected, "{xml}");
        }
    }
}
