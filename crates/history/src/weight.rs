//! How much a message of the user's may change what the agent should do.
//!
//! The weight decides only which messages give way when there are too many to list.

/// What people type to work the host itself.
const HOST_COMMANDS: [&str; 8] =
    ["/clear", "/context", "/cost", "/exit", "/model", "/resume", "/status", "/usage"];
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
pub(crate) enum Weight {
    Acknowledgement,
    /// It may be an acknowledgement that is not on the list, or a choice.
    OneWord,
    Instruction,
}

/// Nothing if the message does not address the agent. `/compact` does when words follow it.
pub(crate) fn of(message: &str) -> Option<Weight> {
    let first = message.split_whitespace().next().unwrap_or_default();
    if message == "/compact" || HOST_COMMANDS.contains(&first) {
        return None;
    }
    let words = message.split(|c: char| !c.is_alphanumeric()).filter(|word| !word.is_empty());
    let words: Vec<_> = words.take(LONGEST_ACKNOWLEDGEMENT + 1).map(str::to_lowercase).collect();
    let is_in = |list: &str, word: &str| list.split(' ').any(|listed| listed == word);

    if words.len() <= LONGEST_ACKNOWLEDGEMENT && words.iter().all(|word| is_in(ASSENT, word)) {
        return Some(Weight::Acknowledgement);
    }
    Some(match words.as_slice() {
        [word] if word.len() <= LONGEST_WORD && !is_in(REFUSAL, word) => Weight::OneWord,
        _ => Weight::Instruction,
    })
}

#[cfg(test)]
mod tests {
    use super::Weight::{Acknowledgement, Instruction, OneWord};
    use super::*;

    #[test]
    fn only_assent_weighs_little() {
        for (message, weight) in [
            ("ok", Some(Acknowledgement)),
            ("Sounds good to me, thanks!", Some(Acknowledgement)),
            ("👍", Some(Acknowledgement)),
            ("继续", Some(Acknowledgement)),
            ("tak", Some(OneWord)),
            ("No.", Some(Instruction)),
            ("use tabs", Some(Instruction)),
            ("ok\nbut do not push", Some(Instruction)),
            ("不要删除这个表", Some(Instruction)),
            ("/compact keep the plan", Some(Instruction)),
            ("/compact", None),
            ("/model opus", None),
        ] {
            assert_eq!(of(message), weight, "{message}");
        }
    }
}
