//! Keeping words in step with the counts that their lengths and their patterns depend on.

use super::cuts::Gone;
use super::{Subject, subsequence};
use crate::number::Number;
use crate::pattern::Pattern;
use crate::plan::term::Term;
use crate::plan::{Kind, SlotId, Word};
use crate::record::{Cell, Draft};
use crate::state::Value;

/// A stretch of a word.
struct Part {
    length: usize,
    /// How many letters it has for each of the things that a count counts.
    width: usize,
}

/// The pieces that follow one another in a pattern.
fn pieces<Count>(pattern: &Pattern<Count>) -> &[Pattern<Count>] {
    match pattern {
        Pattern::Sequence(pieces) => pieces,
        _ => std::slice::from_ref(pattern),
    }
}

impl Subject {
    fn words(&self) -> impl Iterator<Item = (SlotId, &Word)> {
        let plan = self.spec.plan();
        plan.slot_ids()
            .filter_map(|slot| if let Kind::Word(word) = &plan[slot].kind { Some((slot, word)) } else { None })
    }

    /// The value of a slot that is in force at a word.
    fn cell_beside(&self, word: Cell, slot: SlotId) -> Option<Cell> {
        let plan = self.spec.plan();
        let (inner, outer) = (plan[word.slot].scope, plan[slot].scope);
        plan.encloses(outer, inner)
            .then(|| Cell { slot, round: self.record.round_around(plan, inner, word.round, outer) })
    }

    /// What a term comes to at a word, with the slot `raised` one higher than it is.
    fn count_at(&self, draft: &Draft, word: Cell, term: &Term, raised: Option<SlotId>) -> Option<usize> {
        let known = term.replace(&|part| {
            let &Term::Slot(slot) = part else { return None };
            let value = draft.get(self.cell_beside(word, slot)?)?.number()?;
            Some(Term::Constant(if raised == Some(slot) { value + &Number::ONE } else { value.clone() }))
        });
        known.constant().map(Number::as_count)
    }

    fn pattern_at(
        &self,
        draft: &Draft,
        word: Cell,
        pattern: &Pattern<Term>,
        raised: Option<SlotId>,
    ) -> Option<Pattern<usize>> {
        pattern.try_map(&mut |count| self.count_at(draft, word, count, raised).ok_or(())).ok()
    }

    /// Each piece of a word's pattern at its shortest, if the count limits any. Else the whole, if it gives the length.
    fn parts(&self, draft: &Draft, cell: Cell, word: &Word, count: SlotId) -> Option<Vec<Part>> {
        let of_piece = |piece| {
            let own = self.pattern_at(draft, cell, piece, None)?.lengths();
            let raised = self.pattern_at(draft, cell, piece, Some(count))?.lengths();
            let width = if raised.end() > own.end() { raised.start().saturating_sub(*own.start()) } else { 0 };
            Some(Part { length: *own.start(), width })
        };
        let all: Option<Vec<Part>> = word.pattern.iter().flat_map(pieces).map(of_piece).collect();
        if let Some(all) = all.filter(|all| all.iter().any(|part| part.width > 0)) {
            return Some(all);
        }
        let own_length = Term::Slot(word.length);
        let length = if count == word.length { &own_length } else { self.hints[cell.slot.0].length.as_ref()? };
        Some(vec![self.whole(draft, cell, length, count)?])
    }

    fn whole(&self, draft: &Draft, word: Cell, length: &Term, count: SlotId) -> Option<Part> {
        let raised = self.count_at(draft, word, length, Some(count))?;
        let length = self.count_at(draft, word, length, None)?;
        Some(Part { length, width: raised.saturating_sub(length) })
    }

    /// Takes the letters of the things that go out of each word, while their count is still as it was.
    pub(super) fn remove_letters(&self, draft: &mut Draft, count: Cell, gone: &Gone) {
        let plan = self.spec.plan();
        for (slot, word) in self.words().filter(|(slot, _)| plan.encloses(plan[count.slot].scope, plan[*slot].scope)) {
            for round in self.record.rounds_under(plan, count, plan[slot].scope) {
                let cell = Cell { slot, round };
                let Some(Value::Word(letters)) = draft.get(cell) else { continue };
                let Some(parts) = self.parts(draft, cell, word, count.slot) else { continue };
                let (mut kept, mut rest) = (Vec::new(), &letters[..]);
                for Part { length, width } in parts {
                    let own;
                    (own, rest) = rest.split_at(length.min(rest.len()));
                    let stays = |place: &usize| width == 0 || !gone.contains(place / width);
                    kept.extend((0..own.len()).filter(stays).map(|place| own[place]));
                }
                kept.extend(rest);
                draft.set(cell, Value::Word(kept.into()));
            }
        }
    }

    /// Lowers the count that gives a word's length, until that is no more than `most`.
    fn lower_length(&self, draft: &mut Draft, word: Cell, most: usize) -> Option<()> {
        let term = self.hints[word.slot.0].length.as_ref()?;
        let count =
            term.parts().into_iter().find_map(|part| if let Term::Slot(slot) = *part { Some(slot) } else { None })?;
        let Part { length, width } = self.whole(draft, word, term, count).filter(|part| part.width > 0)?;
        draft.add(self.cell_beside(word, count)?, &-&Number::from(length.saturating_sub(most).div_ceil(width)));
        Some(())
    }

    /// After an edit, takes out of each word the letters that its pattern now has no place for.
    pub(super) fn fit_words(&self, draft: &mut Draft) {
        for (slot, word) in self.words() {
            let Some(pattern) = &word.pattern else { continue };
            // The writing cuts a row of like letters to its length.
            if matches!(pattern, Pattern::Repeat { piece, .. } if matches!(**piece, Pattern::Letter(_))) {
                continue;
            }
            for cell in self.cells(slot) {
                let Some(Value::Word(letters)) = draft.get(cell) else { continue };
                let broken = self.pattern_at(draft, cell, pattern, None).filter(|pattern| !pattern.matches(letters));
                if let Some(fitting) = broken.and_then(|pattern| subsequence::matching(&pattern, letters)) {
                    self.lower_length(draft, cell, fitting.len());
                    draft.set(cell, Value::Word(fitting.into()));
                }
            }
        }
    }
}
