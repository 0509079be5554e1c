//! The model-labelled tables in `cases/`: one text a line, all invented.
//!
//! So that no scanner trips on the files, a value is a marker that is filled in at run time.
//! `‹m32›` stands for 32 random characters of the alphabet `m` (see [`alphabet`]), `‹=text›` for a
//! password that a person chose, and `‹›` for nothing.

use wtk_secrets::{Masker, find, mask};

/// How many times each line is filled in.
const DRAWS: u64 = 100;

fn alphabet(name: &str) -> Vec<char> {
    let (digits, small, capitals) = ('0'..='9', 'a'..='z', 'A'..='Z');
    match name {
        "d" => digits.collect(),
        "h" => digits.chain('a'..='f').collect(),
        "l" => digits.chain(small).collect(),
        "C" => digits.chain(capitals).collect(),
        "a" => small.chain(capitals).collect(),
        "m" => digits.chain(small).chain(capitals).collect(),
        "u" => [alphabet("m"), vec!['-', '_']].concat(),
        "b" => [alphabet("m"), vec!['+', '/']].concat(),
        _ => panic!("no alphabet is named {name}"),
    }
}

/// A linear congruential generator, so that the values are the same on every machine.
fn next_random(state: &mut u64) -> usize {
    *state = state.wrapping_mul(6_364_136_223_846_793_005).wrapping_add(1);
    (*state >> 40) as usize
}

/// The line with its markers filled in, and the longest of the values.
fn fill(line: &str, state: &mut u64) -> (String, String) {
    let (mut text, mut longest) = (String::new(), String::new());
    for (index, part) in line.split(['‹', '›']).enumerate() {
        if index % 2 == 0 || part.is_empty() {
            text.push_str(part);
            continue;
        }
        let value = match part.split_at(1) {
            ("=", chosen) => chosen.to_owned(),
            (name, length) => {
                let (letters, length) = (alphabet(name), length.parse().expect("a length"));
                (0..length).map(|_| letters[next_random(state) % letters.len()]).collect()
            }
        };
        text.push_str(&value);
        if value.len() > longest.len() {
            longest = value;
        }
    }
    (text, longest)
}

/// Prints the rate, and fails if a line is judged wrongly in more than `allowed` of its draws.
fn check(table: &str, allowed: usize, is_right: impl Fn(&str, &str) -> bool) {
    let lines: Vec<_> =
        table.lines().filter(|it| !it.is_empty() && !it.starts_with("# ")).collect();
    let (mut wrong_draws, mut failures) = (0, Vec::new());
    for line in &lines {
        let mut state = line.bytes().map(u64::from).sum();
        let draws = (0..DRAWS).map(|_| fill(line, &mut state));
        let wrong: Vec<_> = draws.filter(|(text, value)| !is_right(text, value)).collect();
        wrong_draws += wrong.len();
        if wrong.len() > allowed {
            failures.push(format!("{} of {DRAWS}: {}", wrong.len(), wrong[0].0));
        }
    }
    let report = format!("{} lines, {DRAWS} draws each, {wrong_draws} wrong", lines.len());
    assert!(failures.is_empty(), "{report}\n{}", failures.join("\n"));
    #[expect(clippy::print_stdout, reason = "`--nocapture` shows the rates")]
    {
        println!("{report}");
    }
}

#[test]
fn secrets_are_masked() {
    // A short random value can spell words by chance.
    check(include_str!("cases/secrets.txt"), 5, |text, value| {
        let shown = mask(text);
        let (mut masker, mut streamed) = (Masker::default(), Vec::new());
        text.as_bytes().chunks(64).for_each(|chunk| masker.push(chunk, &mut streamed));
        masker.finish(&mut streamed);
        assert_eq!(streamed, shown.as_bytes(), "{text}");

        let shows_a_part = value
            .as_bytes()
            .windows(7)
            .any(|part| shown.as_bytes().windows(7).any(|it| it == part));
        shown != text && !shows_a_part && find(&shown).is_none()
    });
}

#[test]
fn harmless_texts_pass() {
    check(include_str!("cases/harmless.txt"), 0, |text, _| find(text).is_none());
}

/// They count against the rates in the docs. Move a line to its table once it is judged rightly.
#[test]
fn known_faults_are_still_faults() {
    check(include_str!("cases/missed.txt"), 5, |text, _| find(text).is_none());
    check(include_str!("cases/refused.txt"), 5, |text, _| find(text).is_some());
}
