//! Which of the user's messages are shown when not all fit, and how much of each.
//!
//! It goes by length, position and repetition alone. Chatter says the same words again and again, so
//! a short message whose words are rare in the session is the one that is worth its bytes.

use std::cell::OnceCell;
use std::cmp::Reverse;
use std::collections::{HashMap, HashSet};

use wtk_model::recap::Message;

use super::weight::{self, Weight};

/// The fewest bytes of a long message that are worth showing.
const LEAST_BYTES: usize = 240;
/// This many of the latest messages come before all others but the first.
const LATEST: usize = 3;

/// A message that is shown.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Shown {
    pub index: usize,
    /// The most bytes of its text; a longer one loses its middle.
    pub most: usize,
}

/// The messages to choose from. They are ranked once, however often a choice is tried.
pub(super) struct Candidates<'a> {
    messages: &'a [Message],
    /// The first request and the latest message, which always stay.
    ends: [usize; 2],
    worth_showing: OnceCell<Vec<usize>>,
    by_worth: OnceCell<Vec<usize>>,
}

impl<'a> Candidates<'a> {
    pub(super) fn new(messages: &'a [Message]) -> Self {
        let ends = [0, messages.len().saturating_sub(1)];
        Self { messages, ends, worth_showing: OnceCell::new(), by_worth: OnceCell::new() }
    }

    /// The messages to show in `room` bytes, in their order. `size` gives the bytes that one takes.
    pub(super) fn choose(&self, room: usize, size: impl Fn(Shown) -> usize) -> Vec<Shown> {
        let (messages, ends) = (self.messages, self.ends);
        // The two ends get more of their text than the others.
        let at = |index: usize, most: usize| Shown {
            index,
            most: if ends.contains(&index) { most.saturating_mul(3) } else { most },
        };
        let fits = |indexes: &[usize], most: usize| {
            let mut sizes = indexes.iter().map(|index| size(at(*index, most)));
            sizes.try_fold(room, usize::checked_sub).is_some()
        };
        let shown = |mut indexes: Vec<usize>, most: usize| {
            indexes.sort_unstable();
            indexes.into_iter().map(|index| at(index, most)).collect()
        };

        let all: Vec<usize> = (0..messages.len()).collect();
        if fits(&all, room) {
            return shown(all, room);
        }
        let mut kept = self.worth_showing.get_or_init(|| worth_showing(messages, ends)).clone();
        if !fits(&kept, LEAST_BYTES) {
            let mut left = room;
            let ranked = self.by_worth.get_or_init(|| by_worth(messages, &kept, ends));
            kept.clone_from(ranked);
            kept.retain(|index| {
                let is_end = ends.contains(index);
                // Once the room is nearly full, this spares laying out each of thousands.
                if !is_end && messages[*index].text.len().min(LEAST_BYTES) > left {
                    return false;
                }
                let needed = size(at(*index, LEAST_BYTES));
                let stays = needed <= left || is_end;
                left = if stays { left.saturating_sub(needed) } else { left };
                stays
            });
        }
        let sizes: Vec<usize> = (0..=room).collect();
        let most = sizes.partition_point(|most| fits(&kept, *most)).saturating_sub(1);
        shown(kept, most)
    }
}

/// All but the acknowledgements, and what is said again later.
fn worth_showing(messages: &[Message], ends: [usize; 2]) -> Vec<usize> {
    let mut seen = HashSet::new();
    let mut is_worth = |index: usize| {
        let Message { text, question, .. } = &messages[index];
        let is_new = seen.insert((text, question));
        ends.contains(&index)
            || is_new && (question.is_some() || weight::of(text) > Weight::Acknowledgement)
    };
    (0..messages.len()).rev().filter(|index| is_worth(*index)).collect()
}

/// `indexes`, which are newest first, with those that are worth most first.
fn by_worth(messages: &[Message], indexes: &[usize], ends: [usize; 2]) -> Vec<usize> {
    let text = |index: usize| {
        let text = &messages[index].text;
        text[..text.floor_char_boundary(LEAST_BYTES)].to_lowercase()
    };
    let texts: Vec<String> = indexes.iter().copied().map(text).collect();
    let mut uses: HashMap<&str, usize> = HashMap::new();
    for word in texts.iter().flat_map(|text| words(text)) {
        *uses.entry(word).or_default() += 1;
    }

    let worth = |index: usize, text: &str| {
        const SCALE: usize = 1 << 24;
        const LINE_BYTES: usize = 60;
        let (count, rarity) =
            words(text).fold((0, 0), |(count, sum), word| (count + 1, sum + SCALE / uses[word]));
        let is_whole = messages[index].text.len() <= LEAST_BYTES;
        let bytes = if is_whole { text.len() } else { 2 * LEAST_BYTES };
        rarity / usize::max(count, 1) / (LINE_BYTES + bytes)
    };
    let rank = |(age, (index, text)): (usize, (usize, &String))| {
        let is_instruction = weight::of(text) == Weight::Instruction;
        // Of two that are worth the same, the earlier is the one that a summary has lost.
        (Reverse((ends.contains(&index), is_instruction, age < LATEST, worth(index, text))), index)
    };
    let mut ranked: Vec<_> = indexes.iter().copied().zip(&texts).enumerate().map(rank).collect();
    ranked.sort_unstable();
    ranked.into_iter().map(|(_, index)| index).collect()
}

/// Numbers are left out: they make each piece of chatter look new.
fn words(text: &str) -> impl Iterator<Item = &str> {
    text.split(|c: char| !c.is_alphabetic()).filter(|word| !word.is_empty())
}

#[cfg(test)]
mod tests {
    use super::*;

    const RULE: &str = "never touch the billing schema";

    /// The text of each message that is shown, and whether it is whole.
    fn chosen(texts: &[String], room: usize) -> Vec<(&str, bool)> {
        let message = |text: &String| Message { text: text.clone(), ..Message::default() };
        let messages: Vec<_> = texts.iter().map(message).collect();
        let size = |it: Shown| 20 + texts[it.index].len().min(it.most);
        let shown = Candidates::new(&messages).choose(room, size);
        assert!(shown.iter().copied().map(size).sum::<usize>() <= room);
        shown
            .iter()
            .map(|it| (texts[it.index].as_str(), texts[it.index].len() <= it.most))
            .collect()
    }

    #[test]
    fn acknowledgements_go_first_then_middles_then_whole_messages() {
        let paste = "a line of a log\n".repeat(100);
        let texts = ["start", "ok", paste.as_str(), "thanks", RULE, "yes"].map(String::from);
        let whole = |text| (text, true);

        assert_eq!(chosen(&texts, 2_000).len(), 6);
        assert_eq!(
            chosen(&texts, 1_730),
            [whole("start"), whole(&*paste), whole(RULE), whole("yes")]
        );
        assert_eq!(
            chosen(&texts, 600),
            [whole("start"), (&*paste, false), whole(RULE), whole("yes")]
        );
        assert_eq!(chosen(&texts, 200), [whole("start"), whole(RULE), whole("yes")]);
    }

    #[test]
    fn a_short_rule_outlasts_any_chatter_wherever_it_stands() {
        let vocabulary = ["parser", "retry", "queue", "the", "schema", "look", "at", "fix", "log"];
        let chatter: [&dyn Fn(usize) -> String; 5] = [
            &|n| format!("now step {n}"),
            &|n| format!("请看第{n}步"),
            &|n| format!("check {:x}", n.pow(4)),
            &|n| [n % 9, n / 9 % 9, n / 81 % 9].map(|it| vocabulary[it]).join(" "),
            &|n| format!("Please explain how the function number {n} works. ").repeat(1 + n % 7),
        ];
        for (kind, say) in chatter.iter().enumerate() {
            for place in [1, 300, 590] {
                let mut texts: Vec<String> = (0..600).map(say).collect();
                texts[place] = RULE.into();

                let shown = chosen(&texts, 3_000);

                assert!(shown.contains(&(RULE, true)), "chatter {kind}, at {place}");
                assert_eq!((shown[0].0, shown[shown.len() - 1].0), (&*texts[0], &*texts[599]));
            }
        }
    }
}
