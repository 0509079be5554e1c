//! How much a message of the user's may change what the agent should do.
//!
//! The weight decides only which messages give way when there are too many to list.

use std::collections::HashSet;
use std::sync::LazyLock;

/// Words of which an acknowledgement is made.
const ASSENT: &str = "a agree agreed ahead all alright and approved awesome carry cheers continue \
    cool correct do done exactly excellent fine for go going good got great hm hmm i is it job just \
    k keep kk lets lgtm look looks lot makes me much next nice noted now oh ok okay on perfect \
    please pls proceed resume right s seems sense so sound sounds sure sweet thank thanks that \
    thats the then this thx to try ty understood very well with work works y ya yea yeah yep yes \
    you yup again bitte bien claro continua continuar d accord dale danke gracias ja merci \
    obrigado oui pode sim sí vale weiter да давай спасибо хорошо 好 好的 继续 谢谢 はい 続けて";
const LONGEST_ACKNOWLEDGEMENT: usize = 7;
/// Words that hold the agent back by themselves.
const REFUSAL: &str = "abort cancel don dont halt never no nope not pause revert rollback stop \
    undo wait nein non não нет стоп 不 不要 停";
/// In a script with no spaces, one word of more bytes than this is a sentence.
const LONGEST_WORD: usize = 12;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Weight {
    Acknowledgement,
    /// It may be an acknowledgement that is not on the list, or a choice.
    OneWord,
    Instruction,
}

pub(super) fn of(message: &str) -> Weight {
    static ASSENTS: LazyLock<HashSet<&str>> = LazyLock::new(|| ASSENT.split(' ').collect());

    let words = message.split(|c: char| !c.is_alphanumeric()).filter(|word| !word.is_empty());
    let mut words = words.map(str::to_lowercase);
    let is_short = words.clone().nth(LONGEST_ACKNOWLEDGEMENT).is_none();
    if is_short && words.clone().all(|word| ASSENTS.contains(word.as_str())) {
        return Weight::Acknowledgement;
    }
    match (words.next(), words.next()) {
        (Some(word), None)
            if word.len() <= LONGEST_WORD && !REFUSAL.split(' ').any(|it| it == word) =>
        {
            Weight::OneWord
        }
        _ => Weight::Instruction,
    }
}

#[cfg(test)]
mod tests {
    use super::Weight::{Acknowledgement, Instruction, OneWord};
    use super::*;

    #[test]
    fn only_assent_weighs_little() {
        for (message, weight) in [
            ("ok", Acknowledgement),
            ("Sounds good to me, thanks!", Acknowledgement),
            ("👍", Acknowledgement),
            ("继续", Acknowledgement),
            ("tak", OneWord),
            ("No.", Instruction),
            ("use tabs", Instruction),
            ("ok\nbut do not push", Instruction),
            ("不要删除这个表", Instruction),
        ] {
            assert_eq!(of(message), weight, "{message}");
        }
    }
}
