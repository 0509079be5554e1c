//! Reads the steps of one page.

use pulldown_cmark::{CodeBlockKind, Event, Parser, Tag};
use regex::Regex;

pub(super) enum Step {
    Setup(String),
    Run(Example),
}

pub(super) struct Example {
    pub(super) command: String,
    /// The output that the page shows.
    pub(super) shown: String,
    /// The exit code; none where the next command shows it.
    pub(super) exit: Option<i32>,
}

pub(super) fn steps(markdown: &str) -> Vec<Step> {
    let directive = Regex::new(r"(?s)^\s*<!--\s*(setup|run|file):\s*(.*?)\s*-->").unwrap();
    let hidden = |command| Step::Run(Example { command, shown: "...\n".into(), exit: Some(0) });
    let (mut steps, mut file) = (Vec::new(), None);
    let mut events = Parser::new(markdown);
    while let Some(event) = events.next() {
        match event {
            Event::Start(Tag::HtmlBlock) => {
                let html = text(&mut events);
                match directive.captures(&html).map(|found| found.extract().1) {
                    Some(["setup", route]) => steps.push(Step::Setup(route.into())),
                    Some(["run", script]) => steps.push(hidden(script.into())),
                    Some([_, path]) => file = Some(path.to_owned()),
                    None => {}
                }
            }
            Event::Start(Tag::CodeBlock(CodeBlockKind::Fenced(language))) => {
                let code = text(&mut events);
                if let Some(path) = file.take() {
                    let code = shlex::try_quote(&code).unwrap();
                    let write = format!("mkdir -p $(dirname {path}) && printf %s {code} >{path}");
                    steps.push(hidden(write));
                } else if &*language == "console" {
                    steps.extend(examples(&code).into_iter().map(Step::Run));
                }
            }
            _ => {}
        }
    }
    steps
}

/// The text up to the end of the block that has just begun.
fn text(events: &mut Parser<'_>) -> String {
    let pieces = events.map_while(|event| match event {
        Event::Text(text) | Event::Html(text) => Some(text.into_string()),
        _ => None,
    });
    pieces.collect()
}

fn examples(console: &str) -> Vec<Example> {
    let here_document = Regex::new(r#"<<-?\s*['"]?(\w+)"#).unwrap();
    let mut examples: Vec<Example> = Vec::new();
    let mut lines = console.lines();
    while let Some(line) = lines.next() {
        let Some(mut command) = line.strip_prefix("$ ").map(str::to_owned) else {
            let example = examples.last_mut().expect("a console block starts with `$ `");
            match line.strip_prefix("[exit ").and_then(|rest| rest.strip_suffix(']')) {
                Some(exit) => example.exit = Some(exit.parse().unwrap()),
                None => example.shown.extend([line, "\n"]),
            }
            continue;
        };
        while command.ends_with('\\') {
            command.extend(["\n", lines.next().unwrap_or_default()]);
        }
        if let Some(end) = here_document.captures(&command).map(|found| found[1].to_owned()) {
            command.extend(lines.by_ref().take_while(|it| *it != end).flat_map(|it| ["\n", it]));
            command.extend(["\n", &end]);
        }
        if let Some(previous) = examples.last_mut().filter(|_| command == "echo $?") {
            previous.exit = None;
        }
        examples.push(Example { command, shown: String::new(), exit: Some(0) });
    }
    examples
}
