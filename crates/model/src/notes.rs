//! What people and agents wrote by hand beside our block.

use crate::{Approach, Source, Statement};

/// The hand-written state of the work. All of it is claim; none of it is evidence or approval.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Notes {
    /// The `Handoff` section as written, less every block of ours, trimmed, with `\n` line ends.
    /// For a state file with no such section, the parts that say where the work stands.
    pub text: String,
    /// Where that text starts.
    pub source: Option<Source>,
    /// The plain words of `text`, which a formatter leaves alone.
    pub words: String,
    /// A sibling file of notes that we show and never write, and its text.
    pub sibling: Option<Statement>,
    /// The native `Feature` field.
    pub feature: Option<Statement>,
    /// The native `Next step` field, or the first of the `Next actions`.
    pub next: Option<Statement>,
    /// Whether `next` stands as the next action until a checkpoint gives one, or is only a note.
    pub next_is_the_action: bool,
    /// Whether the `Feature` field says that there is none.
    pub is_idle: bool,
    /// Each entry of the native `Blockers` field or section.
    pub blockers: Vec<Statement>,
    /// The branch that the notes name.
    pub branch: Option<Statement>,
    /// Decisions that an Agentit state or the top of a plan records.
    pub decisions: Vec<Statement>,
    /// What an Agentit state says was verified.
    pub claims: Vec<Statement>,
    /// The complexity, risk and topology that an Agentit state gives.
    pub approach: Approach,
    /// What an Agentit state says was selected: a kind such as `skill`, and a name.
    pub selections: Vec<(String, String)>,
}

/// An entry of the project's decision log.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Decision {
    /// Its id, such as `AD-004`.
    pub id: String,
    /// What was decided.
    pub statement: Statement,
    /// Whether it still holds.
    pub status: DecisionStatus,
}

/// Whether a project decision still holds.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum DecisionStatus {
    /// It holds.
    Active,
    /// It holds except where the named decision says otherwise.
    PartlySuperseded(Option<String>),
    /// It no longer holds; the named decision replaces it.
    Superseded(Option<String>),
}

/// The decision ids, `AD-` and digits, that `text` mentions.
pub fn cited_decisions(text: &str) -> impl Iterator<Item = &str> {
    text.match_indices("AD-").filter_map(|(start, prefix)| {
        let digits = text[start + prefix.len()..].bytes().take_while(u8::is_ascii_digit).count();
        let inside_word = text[..start].ends_with(char::is_alphanumeric);
        (digits > 0 && !inside_word).then(|| &text[start..start + prefix.len() + digits])
    })
}

#[cfg(test)]
mod tests {
    #[test]
    fn only_whole_ids_are_citations() {
        let cited: Vec<_> = super::cited_decisions("(AD-004), HEAD-1, AD-x, AD-12.").collect();
        assert_eq!(cited, ["AD-004", "AD-12"]);
    }
}
