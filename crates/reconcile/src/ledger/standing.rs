//! What stands, as a pure function of a set of facts. Numbers are given here, after the join.

use std::cmp::Reverse;
use std::collections::{BTreeMap, BTreeSet, HashMap};

use wtk_model::{Answer, Detail, Digest, Dispatch, Fact, Item, Ledger, Ownership, Record, Says};

/// The facts that people see as one item, ending or dispatch.
struct Group<'a> {
    letter: char,
    /// The number that each subject has had so far.
    numbers: BTreeMap<Digest, u32>,
    /// The one that is shown comes first.
    facts: Vec<&'a Fact>,
}

/// What the subjects of one group have in common.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
enum Likeness {
    /// Standing items of one text.
    Text(Digest),
    /// Items of one text and number that were dropped together.
    Dropped(Digest, u32),
    /// Dropped items of the position, which are never renumbered.
    Number(u32),
    /// A dispatch is like no other.
    Subject(Digest),
}

/// Sets the record's items, endings and ownership to what its ledger shows. The items of its
/// position stay, and the ledger takes note of the numbers that were given anew.
pub fn show_ledger(record: &mut Record) {
    let Record { ledger, items, ended, shown, books, .. } = record;
    items.retain(|item| !item.id().kind.is_in_ledger());
    let in_position: BTreeSet<_> = items.iter().map(Item::id).collect();
    shown.clear();

    let groups = groups(ledger);
    let mut counters = ledger.counters.clone();
    let numbers = numbers(&groups, &mut counters);
    let (mut endings, mut dispatches, mut raised) = (Vec::new(), Vec::new(), Vec::new());
    for (group, number) in groups.iter().zip(numbers) {
        let first = group.facts[0];
        match first.says.clone().numbered(number) {
            Says::Ending(ending) if in_position.contains(&ending.id) => continue,
            Says::Ending(ending) => endings.push((first.clock, ending)),
            Says::Item(mut item) => {
                for fact in &group.facts[1..] {
                    if let Says::Item(other) = &fact.says {
                        item.add_guards(&other.guards);
                    }
                }
                items.push(item);
            }
            Says::Dispatch(dispatch) => dispatches.push((number, dispatch)),
            Says::DispatchEnd(_) | Says::Step(_) => {}
        }
        shown.insert(
            format!("{}{number}", group.letter),
            group.facts.iter().map(|it| it.id).collect(),
        );
        let lower = group.numbers.iter().filter(|(_, own)| **own < number);
        raised.extend(lower.map(|(subject, _)| (*subject, number)));
    }
    items.sort_by_key(Item::id);
    endings.sort_by_key(|(clock, ending)| (*clock, ending.id));
    *ended = endings.into_iter().map(|(_, ending)| ending).collect();
    dispatches.sort_by_key(|(number, _)| *number);

    books.ownership = Ownership {
        dispatches: dispatches.into_iter().map(|(_, dispatch)| dispatch).collect(),
        dispatched: counters.get(&Dispatch::LETTER).copied().unwrap_or_default(),
        ..ownership(ledger)
    };
    ledger.epoch = books.ownership.epoch;
    ledger.numbers.extend(raised);
    books.counters.clone_from(&counters);
    ledger.counters = counters;
}

/// A record with nothing but what `ledger` shows.
pub fn showing(ledger: Ledger) -> Record {
    let mut record = Record { ledger, ..Record::default() };
    show_ledger(&mut record);
    record
}

/// The ids that now stand for what was once called `id`.
pub(crate) fn renumbered<'a>(record: &'a Record, id: &str) -> Vec<&'a str> {
    let was_called = |fact: &Fact| {
        fact.says
            .number()
            .is_some_and(|(letter, number)| id.eq_ignore_ascii_case(&format!("{letter}{number}")))
    };
    let others = record.shown.keys().filter(|now| !now.eq_ignore_ascii_case(id));
    others.filter(|now| record.facts_behind(now).any(was_called)).map(String::as_str).collect()
}

/// Of facts that did not see each other, the one that comes first here is shown.
fn precedence(fact: &Fact) -> impl Ord + use<> {
    let strictness = match &fact.says {
        Says::Ending(_) | Says::DispatchEnd(_) => 0,
        Says::Item(Item { detail: Detail::Approval(answer), .. }) => match answer {
            Answer::Denied(_) => 1,
            Answer::Pending => 2,
            Answer::Spent(_) => 3,
            Answer::Withdrawn { .. } => 4,
            Answer::Granted(_) => 5,
        },
        _ => 6,
    };
    (strictness, fact.is_stand_in, Reverse(fact.clock), fact.id)
}

fn groups(ledger: &Ledger) -> Vec<Group<'_>> {
    let mut subjects = BTreeMap::<Digest, Vec<&Fact>>::new();
    for fact in ledger.current() {
        subjects.entry(fact.subject).or_default().push(fact);
    }
    let mut groups = BTreeMap::<(char, Likeness), Group<'_>>::new();
    for (subject, mut facts) in subjects {
        facts.sort_by_key(|fact| precedence(fact));
        let Some((letter, own)) = facts[0].says.number() else { continue };
        let number = ledger.numbers.get(&subject).map_or(own, |raised| own.max(*raised));
        let likeness = match &facts[0].says {
            Says::Item(Item {
                text, detail: Detail::Approval(Answer::Withdrawn { .. }), ..
            }) => Likeness::Dropped(Digest::of_words(text), number),
            Says::Item(item) => Likeness::Text(Digest::of_words(&item.text)),
            Says::Ending(ending) if !ending.id.kind.is_in_ledger() => Likeness::Number(number),
            Says::Ending(ending) => Likeness::Dropped(Digest::of_words(&ending.text), number),
            _ => Likeness::Subject(subject),
        };
        let empty = Group { letter, numbers: BTreeMap::new(), facts: Vec::new() };
        let group = groups.entry((letter, likeness)).or_insert(empty);
        group.numbers.insert(subject, number);
        group.facts.append(&mut facts);
    }

    let mut groups: Vec<Group<'_>> = groups.into_values().collect();
    for group in &mut groups {
        group.facts.sort_by_key(|fact| precedence(fact));
    }
    // New numbers are given in this order, which must be the same in every clone.
    groups.sort_by_key(|group| {
        (group.letter, group.numbers.values().min().copied(), group.facts[0].says.text())
    });
    groups
}

/// Each group's number: its lowest that no other has too, or else one that was never given out.
fn numbers(groups: &[Group<'_>], counters: &mut BTreeMap<char, u32>) -> Vec<u32> {
    let mut claims = HashMap::<(char, u32), usize>::new();
    for group in groups {
        for &number in group.numbers.values().collect::<BTreeSet<_>>() {
            *claims.entry((group.letter, number)).or_default() += 1;
            let last = counters.entry(group.letter).or_default();
            *last = number.max(*last);
        }
    }
    let number = |group: &Group<'_>| {
        let own = group.numbers.values().filter(|number| claims[&(group.letter, **number)] == 1);
        own.min().copied().unwrap_or_else(|| {
            let last = counters.entry(group.letter).or_default();
            *last = last.saturating_add(1);
            *last
        })
    };
    groups.iter().map(number).collect()
}

/// The steps that nothing replaces, with the one that is shown first.
pub(super) fn current_steps(ledger: &Ledger) -> Vec<(&Fact, &Ownership)> {
    let steps = ledger.current().filter_map(|fact| match &fact.says {
        Says::Step(step) => Some((fact, &**step)),
        _ => None,
    });
    let mut steps: Vec<_> = steps.collect();
    steps.sort_by_key(|(fact, step)| Reverse((step.epoch, fact.clock, fact.id)));
    let highest = steps.first().map_or(0, |(_, step)| step.epoch);
    steps.retain(|(fact, step)| step.epoch == highest || !fact.is_ordered_by_epoch());
    steps
}

fn ownership(ledger: &Ledger) -> Ownership {
    let mut steps = current_steps(ledger).into_iter().map(|(_, step)| step);
    let mut ownership = steps.next().cloned().unwrap_or_default();
    for other in steps {
        ownership.fenced_names.extend(other.fenced_names.iter().cloned());
        ownership.fenced_sessions.extend(&other.fenced_sessions);
        if other.owner != ownership.owner {
            ownership.rivals.extend(other.owner.clone());
        }
    }
    let Ownership { fenced_names, rivals, owner, .. } = &mut ownership;
    fenced_names.retain(|name| !rivals.contains(name) && Some(name) != owner.as_ref());
    ownership.epoch = ownership.epoch.max(ledger.epoch);
    ownership
}
