//! Agentit's state file by Agentit's own rules, for commands that must answer as it does.

use crate::prose::{fields, words};

/// Where the state file is.
pub const STATE_FILE: &str = ".agentit/STATE.md";

const SLUG_CHARS: usize = 40;

/// The ten sections, in the template's order.
pub const SECTIONS: [&str; 10] = [
    "Goal",
    "Confirmed intent",
    "Execution decision",
    "Current status",
    "Decisions",
    "Important files and artifacts",
    "Verification",
    "Next actions",
    "Open questions / blockers",
    "Recovery",
];

/// The fresh body of each of the [`SECTIONS`].
const BODIES: [&str; 10] = [
    "(describe what is being built/changed and why)",
    "- Audience:\n- Success criteria:\n- Constraints:\n- Non-goals:",
    "- Relevant packs: (unset)\n- Complexity: (unset)\n- Risk: (unset)\n- Topology: (unset)\n\
     - Selected skills/tools/references:\n- Worker ownership:\n\
     - Strong independent review required: (unset)",
    "- Complete:\n- In progress:\n- Blocked:\n- Not started:",
    "- TASK_DECISION summary:\n- Independent audit verdict:\n\
     - Strong reviewer verdict (when required):\n- Stable product/technical/design decisions:",
    "- Paths:\n- Artifacts / receipts:\n- MCP set (if relevant):",
    "- Commands:\n- Latest results:\n- Still needed:",
    "1.",
    "-",
    "- Last checkpoint:\n\
     - Resume: read this file, compare it with the branch and the diff, then go on from Next actions\n\
     - If scope/risk materially changed: decide again, and have the new decision reviewed",
];

/// A fresh state file. `date` is `YYYY-MM-DD`, and `goal` may be empty.
pub fn template(goal: &str, date: &str) -> String {
    let goal = goal.trim().replace("\r\n", "\n");
    let goal = goal.split(['\r', '\n']).map(as_prose).collect::<Vec<_>>().join("\n");
    let status = if goal.is_empty() { "not started" } else { "in progress" };
    let mut text = format!(
        "# Agentit state\n\n**Updated:** {date}\n**Status:** {status}\n\
         **Branch:** (unset)\n**PR:** (unset)\n"
    );
    for (name, body) in SECTIONS.into_iter().zip(BODIES) {
        let body = if name == "Goal" && !goal.is_empty() { &goal } else { body };
        text.extend(["\n## ", name, "\n", body, "\n"]);
    }
    text
}

/// Escapes a line that would open a section, or hide the ones below it.
fn as_prose(line: &str) -> String {
    let text = line.trim();
    let opens = ["#", "<", "```", "~~~"].iter().any(|start| text.starts_with(start));
    let underlines = !text.is_empty() && text.trim_matches(['-', '=']).is_empty();
    if opens || underlines { format!("\\{text}") } else { line.to_owned() }
}

/// What stands for `label` in the name of a checkpoint file.
pub fn slug(label: &str) -> String {
    let label = label.to_lowercase();
    let words = label.split(|c: char| !c.is_ascii_alphanumeric()).filter(|word| !word.is_empty());
    let slug: String = words.collect::<Vec<_>>().join("-").chars().take(SLUG_CHARS).collect();
    if slug.is_empty() { "checkpoint".to_owned() } else { slug }
}

/// A state file's sections.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Sections(Vec<(String, String)>);

/// Cuts `text` at every line that starts with `## `, even in a code fence.
pub fn sections(text: &str) -> Sections {
    let mut sections: Vec<(String, String)> = Vec::new();
    for line in text.replace("\r\n", "\n").split(['\n', '\r']) {
        if let Some(name) = line.strip_prefix("## ") {
            sections.push((name.trim().to_owned(), String::new()));
        } else if let Some((_, body)) = sections.last_mut() {
            body.extend([line, "\n"]);
        }
    }
    Sections(sections)
}

impl Sections {
    /// The trimmed body of the last section with exactly this name.
    pub fn get(&self, name: &str) -> Option<&str> {
        self.0.iter().rfind(|(title, _)| title == name).map(|(_, body)| body.trim())
    }

    /// Which of the ten are not there.
    pub fn missing(&self) -> Vec<&'static str> {
        SECTIONS.into_iter().filter(|name| self.get(name).is_none()).collect()
    }

    /// The same for a team document, which may have the earlier layout's third section.
    pub fn missing_in_either_layout(&self) -> Vec<&'static str> {
        let mut missing = self.missing();
        missing.retain(|name| *name != "Execution decision" || self.get("Domain pack").is_none());
        missing
    }

    /// Whether every section but the goal is as the template has it.
    pub fn is_untouched(&self) -> bool {
        self.unfilled().ends_with(&SECTIONS[1..])
    }

    /// Which of the ten are there, but say no more than the template does.
    pub fn unfilled(&self) -> Vec<&'static str> {
        let is_fresh = |line: &str| is_unfilled(line.trim_start_matches([' ', '-', '*', '1', '.']));
        let untouched = |name: &&str| self.get(name).is_some_and(|body| body.lines().all(is_fresh));
        SECTIONS.into_iter().filter(untouched).collect()
    }
}

/// Whether an item is an empty field, a placeholder, or the advice that the template comes with.
pub(crate) fn is_unfilled(item: &str) -> bool {
    const ADVICE: words::Names = &["resume", "if scope/risk materially changed"];
    match fields::split(item) {
        Some((label, value)) => words::is_placeholder(value) || words::is(label, ADVICE),
        None => words::is_placeholder(item),
    }
}
