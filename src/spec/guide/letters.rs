//! Choosing the letters of a word one by one, where constraints name them.

use super::Guide;
use crate::interval::End;
use crate::number::Number;
use crate::pattern::Pattern;
use crate::plan::{SlotId, Word};
use crate::state::{State, Value};

impl Guide {
    /// Starts the next round of a word's letters with this one, if it leaves room for those to come.
    pub fn try_letter(&self, state: &mut State, slot: SlotId, letter: u8) -> bool {
        let code = End::At(Number::Small(letter.into()));
        state.start_round(state.plan[slot].scope).is_ok()
            && self.choices(state, slot).is_some_and(|own| own.range.low <= code && code <= own.range.high)
            && self.try_value(state, slot, Value::letter(letter)).is_ok()
    }

    /// Changes each letter that breaks a constraint for one that does not, until there is none. The word's length must
    /// have been set. `start` says which of so many letters to try first.
    pub fn mend_letters(
        &self,
        state: &mut State,
        word: &Word,
        pattern: &Pattern<usize>,
        letters: &mut [u8],
        mut start: impl FnMut(usize) -> usize,
    ) {
        let Some(slot) = word.letter else { return };
        let scope = state.plan[slot].scope;
        state.open(scope);
        for letter in letters {
            if !self.try_letter(state, slot, *letter) {
                // One of the same class is the likeliest to keep to the pattern.
                let mut others = Vec::from_iter(pattern.class_of(*letter).iter());
                let first = start(others.len().max(1));
                others.rotate_left(first);
                let mut others = others.into_iter().chain(pattern.alphabet().iter());
                let Some(other) = others.find(|&other| self.try_letter(state, slot, other)) else { return };
                *letter = other;
            }
            state.end_round(scope);
        }
    }
}
