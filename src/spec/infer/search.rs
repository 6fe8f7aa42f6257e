//! Finding the outlines that read every example, the most usual first.
//!
//! Each part of an outline has a cost, which is roughly the bits of surprise at meeting it in a contest problem. The
//! search always extends the cheapest outline that fits so far. It steers by a few of the examples, and tries an
//! outline on all of them only when it has read those few to their ends.

use std::collections::BTreeMap;

use super::example::Example;
use super::outline::{Cursor, Group, Outline};
use super::proposals::{self, Priced};
use super::weights::choice;

/// How many examples the search steers by.
const MOST_PROBES: usize = 16;
const MOST_SECTIONS: usize = 14;
/// How many outlines are extended in all, and how many more in search of rivals once one reads everything.
const MOST_EXTENDED: usize = 400;
const MOST_EXTENDED_FOR_RIVALS: usize = 60;
/// How many outlines with the same number of sections are extended, so that the budget lasts for long ones.
const MOST_OF_A_LENGTH: usize = 50;
/// How many lines may be looked at in all, and how many more for each line of the examples.
const MOST_STEPS: usize = 6_000_000;
const STEPS_A_LINE: usize = 30;
/// How many outlines that have reached the same lines are extended. In a group they may still differ in later rounds.
const MOST_AT_A_PLACE: usize = 4;
const MOST_AT_A_PLACE_IN_A_GROUP: usize = 16;
const MOST_FOUND: usize = 10;

#[derive(PartialEq, Eq, PartialOrd, Ord)]
struct Place {
    lines: Vec<usize>,
    open_group: Option<Group>,
}

/// Cheapest first, and of equals the one that was proposed first.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
struct Turn {
    hundredths: u64,
    serial: usize,
}

struct Search<'a> {
    examples: &'a [Example<'a>],
    probes: Vec<&'a Example<'a>>,
    waiting: BTreeMap<Turn, Priced<Outline>>,
    proposed: usize,
    visits: BTreeMap<Place, usize>,
    /// How many outlines have been extended, by their number of sections.
    extended: [usize; MOST_SECTIONS + 1],
    steps: usize,
}

/// Examples of all sizes.
fn probes<'a>(examples: &'a [Example<'a>]) -> Vec<&'a Example<'a>> {
    let mut by_size: Vec<&Example> = examples.iter().collect();
    by_size.sort_by_key(|example| std::cmp::Reverse(example.text.len()));
    by_size.into_iter().step_by(examples.len().div_ceil(MOST_PROBES).max(1)).rev().collect()
}

impl<'a> Search<'a> {
    fn propose(&mut self, outline: Outline, cost: f64) {
        self.proposed += 1;
        self.waiting
            .insert(Turn { hundredths: (cost * 100.0) as u64, serial: self.proposed }, Priced::new(outline, cost));
    }

    fn read(&mut self, outline: &Outline, example: &'a Example<'a>) -> Option<Cursor<'a>> {
        let mut cursor = Cursor::new(example);
        let fits = cursor.read(outline, &mut |_, _| {}).is_some();
        self.steps += std::mem::take(&mut cursor.steps);
        fits.then_some(cursor)
    }

    /// Where the outline leaves each probe. One in which an open group has no round is left out.
    fn cursors(&mut self, outline: &Outline) -> Option<Vec<Cursor<'a>>> {
        let mut cursors = Vec::new();
        for example in self.probes.clone() {
            match self.read(outline, example) {
                Some(cursor) => cursors.push(cursor),
                None if outline.has_open_group() => {}
                None => return None,
            }
        }
        (!cursors.is_empty()).then_some(cursors)
    }

    fn reads_everything(&mut self, outline: &Outline) -> bool {
        self.examples.iter().all(|example| self.read(outline, example).is_some_and(|end| end.lines_left() == 0))
    }

    fn has_room_at(&mut self, outline: &Outline, cursors: &[Cursor]) -> bool {
        let open_group = outline.group.filter(|_| outline.has_open_group());
        let lines = cursors.iter().map(|cursor| cursor.line).collect();
        let visits = self.visits.entry(Place { lines, open_group }).or_default();
        *visits += 1;
        *visits <= if open_group.is_some() { MOST_AT_A_PLACE_IN_A_GROUP } else { MOST_AT_A_PLACE }
    }

    fn close_group(&mut self, outline: &Outline, cost: f64) {
        if proposals::may_close(outline) {
            let group = outline.group.map(|group| Group { end: Some(outline.sections.len()), ..group });
            self.propose(Outline { group, ..outline.clone() }, cost);
        }
    }

    fn extend(&mut self, outline: &Outline, cost: f64, cursors: &mut [Cursor]) {
        let next = outline.sections.len();
        self.extended[next] += 1;
        if outline.group.is_none() {
            for times in proposals::groups(outline, cursors) {
                let group = Some(Group { times: times.item, start: next, end: None });
                self.propose(Outline { group, ..outline.clone() }, cost + times.cost);
            }
        }
        if next < MOST_SECTIONS {
            for section in proposals::sections(outline, cursors) {
                let mut longer = outline.clone();
                longer.sections.push(section.item);
                self.propose(longer, cost + section.cost);
            }
        }
        self.steps += cursors.iter().map(|cursor| cursor.steps).sum::<usize>();
    }
}

/// `n` pairs and then `n - 1` fit the same lines the other way round, and only their values can tell which it is.
fn with_like_blocks_swapped(outline: &Priced<Outline>) -> Vec<Priced<Outline>> {
    let sections = &outline.item.sections;
    let is_a_block = |place: usize| {
        sections[place].height().is_some() && sections[place].times.is_some() && sections[place].list().is_none()
    };
    let are_alike =
        |&place: &usize| sections[place - 1].form == sections[place].form && is_a_block(place - 1) && is_a_block(place);
    let swapped = |place: usize| {
        let mut other = outline.item.clone();
        other.sections.swap(place - 1, place);
        Priced::new(other, outline.cost)
    };
    (1..sections.len()).filter(are_alike).map(swapped).collect()
}

/// The cheapest outline that reads every example, and its rivals.
pub fn outlines<'a>(examples: &'a [Example<'a>]) -> Vec<Priced<Outline>> {
    let (waiting, visits, extended) = (BTreeMap::new(), BTreeMap::new(), [0; MOST_SECTIONS + 1]);
    let mut search = Search { examples, probes: probes(examples), waiting, proposed: 0, visits, extended, steps: 0 };
    search.propose(Outline::default(), 0.0);
    let mut found: Vec<Priced<Outline>> = Vec::new();
    let mut budget = MOST_EXTENDED;
    let most_steps = MOST_STEPS + STEPS_A_LINE * examples.iter().map(Example::height).sum::<usize>();
    while let Some((_, Priced { item: outline, cost })) = search.waiting.pop_first() {
        let has_enough = found.len() == MOST_FOUND || found.iter().any(|best| cost > best.cost + choice::RIVAL_MARGIN);
        if has_enough || search.steps > if found.is_empty() { most_steps } else { MOST_STEPS } {
            break;
        }
        let may_extend = budget > 0 && search.extended[outline.sections.len()] < MOST_OF_A_LENGTH;
        if outline.has_open_group() {
            search.close_group(&outline, cost);
            if !may_extend {
                continue;
            }
        }
        let Some(mut cursors) = search.cursors(&outline) else { continue };
        let is_whole = !outline.has_open_group() && !outline.sections.is_empty();
        if is_whole && cursors.iter().all(|cursor| cursor.lines_left() == 0) {
            if search.reads_everything(&outline) {
                let cost = cost + proposals::idle_counts(&outline, &cursors);
                found.push(Priced::new(outline, cost));
                budget = budget.min(MOST_EXTENDED_FOR_RIVALS);
            }
        } else if may_extend && search.has_room_at(&outline, &cursors) {
            budget -= 1;
            search.extend(&outline, cost, &mut cursors);
        }
    }
    for swapped in Vec::from_iter(found.iter().flat_map(with_like_blocks_swapped)) {
        if found.iter().all(|known| known.item != swapped.item) && search.reads_everything(&swapped.item) {
            found.push(swapped);
        }
    }
    found.sort_by(|one, other| one.cost.total_cmp(&other.cost));
    found
}
