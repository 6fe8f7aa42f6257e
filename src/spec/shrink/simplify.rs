//! Edits that make tokens simpler: lower numbers and plainer words.

use std::collections::{BTreeMap, BTreeSet};
use std::ops::Range;
use std::sync::Arc;

use super::{Edit, FINE, STRIDE, Subject, spans};
use crate::number::Number;
use crate::pattern::{Letters, Pattern};
use crate::plan::term::Term;
use crate::plan::{Kind, SlotId};
use crate::record::{Cell, Draft};
use crate::state::Value;

/// How many parts of a column, or of a long word, are edited each as a whole.
const COARSE: usize = 30;

#[derive(Clone)]
pub enum Respelling {
    Without(Range<usize>),
    Filled { span: Range<usize>, letter: u8 },
    Renamed { from: u8, to: u8 },
}

impl Respelling {
    fn applied(&self, word: &[u8]) -> Arc<[u8]> {
        let letters = word.iter().enumerate().filter_map(|(place, &own)| match self {
            Self::Without(span) if span.contains(&place) => None,
            Self::Filled { span, letter } if span.contains(&place) => Some(*letter),
            Self::Renamed { from, to } if own == *from => Some(*to),
            _ => Some(own),
        });
        letters.collect()
    }
}

/// The first word of each of a pattern's outermost alternatives, where no count is involved.
fn keywords(pattern: &Pattern<Term>) -> Vec<Vec<u8>> {
    match pattern {
        Pattern::Letter(letters) => Vec::from_iter(letters.iter().next().map(|letter| vec![letter])),
        Pattern::Choice(pieces) => pieces.iter().flat_map(keywords).take(STRIDE).collect(),
        Pattern::Sequence(pieces) => pieces.iter().map(keywords).fold(vec![Vec::new()], |starts, ends| {
            let joined = starts.iter().flat_map(|start| ends.iter().map(move |end| [&start[..], end].concat()));
            joined.take(STRIDE).collect()
        }),
        Pattern::Repeat { .. } => Vec::new(),
    }
}

impl Subject {
    /// What to try in place of a number, boldest first. `unit` is the least change that it can show.
    fn lower_than(&self, value: &Number, slots: &[SlotId], unit: &Number) -> Vec<Number> {
        let mut lower: Vec<Number> = slots.iter().flat_map(|slot| self.hints[slot.0].floors.iter().cloned()).collect();
        lower.sort_by_key(Number::abs);
        lower.dedup();
        let Some(least) = lower.first().cloned() else { return lower };
        let towards = if *value < least { -unit } else { unit.clone() };
        let distance = (value - &least).over(&towards).unwrap_or(Number::ZERO).floor();
        lower.extend([1, 2].map(|steps| &least + &(&towards * &Number::Small(steps))));
        if value.is_negative() {
            lower.push(-value);
        }
        let halves = std::iter::successors(Some(distance.share(2)), |step| Some(step.share(2)));
        let large_steps = halves.take_while(|step| *step > STRIDE.into()).take(2 * COARSE + 10);
        let small_steps = (1..=STRIDE).rev().map(Number::from).filter(|step| *step < distance);
        lower.extend(large_steps.chain(small_steps).map(|step| value - &(&step * &towards)));
        lower.retain(|other| other.abs() < value.abs() || (value.is_negative() && *other == -value));
        lower
    }

    fn unit(&self, cell: Cell) -> Number {
        let Kind::Real { decimals } = self.spec.plan()[cell.slot].kind else { return Number::ONE };
        let decimals = self.record.number(Cell { slot: decimals, ..cell }).map_or(0, Number::as_count);
        Number::ONE.over(&Number::power_of_ten(decimals)).unwrap_or(Number::ONE)
    }

    /// Replaces a column's numbers with their ranks, which keeps every comparison among them as it was.
    pub(super) fn rank(&self, draft: &mut Draft, slots: &[SlotId], floor: &Number) {
        let cells = || slots.iter().flat_map(|&slot| self.cells(slot));
        let values = Vec::from_iter(cells().filter_map(|cell| self.record.number(cell)).collect::<BTreeSet<_>>());
        for cell in cells() {
            let rank = values.partition_point(|&other| Some(other) < self.record.number(cell));
            draft.set(cell, Value::Number(floor + &rank.into()));
        }
    }

    pub(super) fn respell(&self, draft: &mut Draft, slot: SlotId, rounds: Range<usize>, respelling: &Respelling) {
        for cell in rounds.map(|round| Cell { slot, round }) {
            if let Some(Value::Word(word)) = draft.get(cell) {
                draft.set(cell, Value::Word(respelling.applied(word)));
            }
        }
    }

    /// Edits of many numbers at once.
    pub(super) fn column_edits(&self, numbers: &[SlotId]) -> Vec<Edit> {
        let mut edits = Vec::new();
        let repeated: Vec<SlotId> =
            numbers.iter().copied().filter(|slot| self.record.columns[slot.0].len() > 1).collect();
        for &slot in &repeated {
            let rounds = self.record.columns[slot.0].len();
            for floor in &self.hints[slot.0].floors {
                edits.push(Edit::Fill { slot, rounds: 0..rounds, value: floor.clone() });
                edits.push(Edit::Rank { slots: vec![slot], floor: floor.clone() });
                let parts = spans(rounds).take(COARSE).filter(|span| span.len() > 1);
                edits.extend(parts.map(|rounds| Edit::Fill { slot, rounds, value: floor.clone() }));
            }
        }
        // Values that are compared across columns, as the ends of intervals are, must be ranked together.
        let is_quantity = |slot: &SlotId| {
            self.hints[slot.0].reference.is_none() && matches!(self.spec.plan()[*slot].kind, Kind::Integer)
        };
        if let slots @ [first, _, ..] = &Vec::from_iter(numbers.iter().copied().filter(is_quantity))[..] {
            edits.extend(
                self.hints[first.0].floors.iter().map(|floor| Edit::Rank { slots: slots.into(), floor: floor.clone() }),
            );
        }
        edits
    }

    /// Edits of equal numbers together, since a failure may hang on their being equal, and then of each alone.
    pub(super) fn number_edits(&self, numbers: &[SlotId]) -> Vec<Edit> {
        let (mut edits, mut cells) = (Vec::new(), Vec::new());
        let mut equal: BTreeMap<&Number, Vec<Cell>> = BTreeMap::new();
        for &slot in numbers {
            let floor = self.hints[slot.0].floors.first();
            let values = self.cells(slot).filter_map(|cell| Some((cell, self.record.number(cell)?)));
            for (cell, value) in values.filter(|(_, value)| Some(*value) != floor).take(FINE) {
                cells.push((value, vec![cell]));
                if matches!(self.spec.plan()[slot].kind, Kind::Integer | Kind::Real { .. }) {
                    equal.entry(value).or_default().push(cell);
                }
            }
        }
        let mut together = Vec::new();
        for (value, all) in equal.into_iter().filter(|(_, all)| all.len() > 1).take(FINE) {
            let columns =
                all.chunk_by(|one, other| one.slot == other.slot).filter(|own| (2..all.len()).contains(&own.len()));
            together.extend([&all[..]].into_iter().chain(columns).map(|cells| (value, cells.to_vec())));
        }
        for (value, cells) in together.into_iter().chain(cells) {
            let slots: Vec<SlotId> = cells.iter().map(|cell| cell.slot).collect();
            let (unit, cells): (Number, Arc<[Cell]>) = (self.unit(cells[0]), cells.into());
            let lower = self.lower_than(value, &slots, &unit).into_iter();
            edits.extend(lower.map(|lower| Edit::Set { cells: cells.clone(), value: Value::Number(lower) }));
        }
        edits
    }

    pub(super) fn word_edits(&self, slot: SlotId, pattern: Option<&Pattern<Term>>) -> Vec<Edit> {
        let word_at = |cell: Cell| match &self.record.columns[slot.0][cell.round] {
            Some(Value::Word(word)) => Some((cell, word)),
            _ => None,
        };
        let words: Vec<_> = self.cells(slot).filter_map(word_at).take(FINE).collect();
        let letters_of = |word: &[u8]| word.iter().copied().collect::<Letters>();
        let used = words.iter().map(|(_, word)| letters_of(word)).fold(Default::default(), Letters::union);
        let alphabet = pattern.map_or(used, Pattern::alphabet);
        let renamings = |used: Letters| {
            used.iter().flat_map(move |from| {
                alphabet.iter().take_while(move |&to| to < from).take(3).map(move |to| Respelling::Renamed { from, to })
            })
        };
        let all = 0..self.record.columns[slot.0].len();
        let mut edits = Vec::new();
        if words.len() > 1 {
            let first_letter_only = Respelling::Without(1..usize::MAX);
            let respellings = [first_letter_only].into_iter().chain(renamings(used));
            edits.extend(respellings.map(|respelling| Edit::Respell { slot, rounds: all.clone(), respelling }));
        }
        let keywords = pattern.map(keywords).unwrap_or_default();
        let has_exact_length = self.hints[slot.0].length.is_some();
        let most_parts = if words.len() > COARSE { COARSE } else { usize::MAX };
        for (cell, word) in words {
            let parts = || spans(word.len()).take(most_parts);
            let shorter = parts().filter(|_| !has_exact_length).map(Respelling::Without);
            let plainer =
                alphabet.iter().take(2).flat_map(|letter| parts().map(move |span| Respelling::Filled { span, letter }));
            let respellings = shorter.chain(renamings(letters_of(word))).chain(plainer);
            edits.extend(
                keywords
                    .iter()
                    .map(|keyword| Edit::Set { cells: [cell].into(), value: Value::Word(keyword[..].into()) }),
            );
            edits.extend(respellings.map(|respelling| Edit::Respell {
                slot,
                rounds: cell.round..cell.round + 1,
                respelling,
            }));
        }
        edits
    }
}
