//! Simpler inputs that are still legal.
//!
//! The input is read into a `record`. An edit changes a draft of it, by taking things out (`cuts`) or by making tokens
//! simpler (`simplify`). Its `words` are fitted to their patterns, and it is written through the spec's own checks. A
//! candidate counts only if it is shorter than the input, or as long and earlier in byte order, so following candidates
//! must end.

mod cuts;
mod hints;
mod relax;
mod simplify;
mod subsequence;
mod words;

use std::ops::Range;
use std::sync::Arc;

use self::cuts::Orphans;
use self::hints::Hint;
pub use self::relax::layout_only;
use self::simplify::Respelling;
use super::Spec;
use super::number::Number;
use super::plan::term::Term;
use super::plan::{Kind, ScopeId, SlotId};
use super::record::{Cell, Draft, Record};
use super::state::Value;

/// Makes one simpler input, or finds that its edit does not give one.
pub type Candidate = Box<dyn Fn() -> Option<Vec<u8>> + Send + Sync>;

/// A slot's values are edited one by one only up to this many. Until there are so few, parts are being dropped.
const FINE: usize = 250;
/// Counts and numbers are lowered by every amount up to this, in case they must be multiples of something.
const STRIDE: usize = 10;
const MOST_SPANS: usize = 1024;
/// The most cuts for one slot, over all its rounds.
const MOST_CUTS: usize = 16 * MOST_SPANS;
/// A list with no more elements than this has each merged into each other.
const MERGED: usize = 12;

enum Edit {
    Cut { count: Cell, span: Range<usize>, orphans: Orphans },
    Compact { count: Cell },
    Contract { count: Cell, scope: ScopeId, rounds: Range<usize> },
    Merge { from: Cell, into: usize },
    Fill { slot: SlotId, rounds: Range<usize>, value: Number },
    Rank { slots: Vec<SlotId>, floor: Number },
    Set { cells: Arc<[Cell]>, value: Value },
    Respell { slot: SlotId, rounds: Range<usize>, respelling: Respelling },
}

/// The input that is being shrunk.
struct Subject {
    spec: Spec,
    input: Vec<u8>,
    record: Record,
    hints: Vec<Hint>,
}

/// Halves, then quarters, and so on down to single items. A long list gets only the coarser ones.
pub fn spans(length: usize) -> impl Iterator<Item = Range<usize>> {
    let first = (length > 0).then(|| length.div_ceil(2));
    let widths = std::iter::successors(first, |&width| (width > 1).then(|| width.div_ceil(2)));
    let parts = move |width: usize| {
        (0..length).step_by(width).rev().map(move |start| start..length.min(start.saturating_add(width)))
    };
    widths.flat_map(parts).take(MOST_SPANS)
}

impl Subject {
    fn new(spec: &Spec, input: &[u8]) -> Option<Self> {
        let mut hints = hints::hints(spec.plan(), spec.guide().ok()?);
        if let Some(strict) = &spec.0.strict
            && let Ok(guide) = strict.guide()
        {
            hints::inherit(&mut hints, spec.plan(), strict.plan(), &hints::hints(strict.plan(), guide));
        }
        Some(Self { spec: spec.clone(), input: input.into(), record: Record::of(spec.plan(), input)?, hints })
    }

    /// The rounds in which a slot has a value.
    fn cells(&self, slot: SlotId) -> impl Iterator<Item = Cell> {
        let column = &self.record.columns[slot.0];
        (0..column.len()).filter(|&round| column[round].is_some()).map(move |round| Cell { slot, round })
    }

    fn merges(&self, slot: SlotId) -> Vec<Edit> {
        let runs =
            self.record.runs[self.spec.plan()[slot].scope.0].iter().filter(|run| (2..=MERGED).contains(&run.len()));
        let mut edits = Vec::new();
        for run in runs.take(STRIDE).filter(|_| self.hints[slot.0].reference.is_none()) {
            for round in run.clone() {
                edits.extend(
                    run.clone()
                        .filter(|&into| into != round)
                        .map(|into| Edit::Merge { from: Cell { slot, round }, into }),
                );
            }
        }
        edits
    }

    fn edits(&self) -> Option<Vec<Edit>> {
        let (plan, guide) = (self.spec.plan(), self.spec.guide().ok()?);
        let (mut cuts, mut numbers) = (Vec::new(), Vec::new());
        for slot in plan.slot_ids().filter(|&slot| !matches!(plan[slot].kind, Kind::Word(_))) {
            // A word's own edits change its length, unless another word has to keep in step.
            let is_followed =
                |hint: &Hint| hint.length.as_ref().is_some_and(|length| length.mentions(&Term::Slot(slot)));
            if matches!(plan[slot].kind, Kind::Length) && !self.hints.iter().any(is_followed) {
                continue;
            }
            let is_referred_to =
                self.hints.iter().any(|hint| hint.reference.is_some_and(|reference| reference.count == slot));
            if guide[slot].role.is_count() || is_referred_to {
                let own = self.cells(slot).take(FINE).flat_map(|count| self.cuts(count, is_referred_to));
                cuts.push(own.take(MOST_CUTS).collect::<Vec<_>>().into_iter());
            }
            if !guide[slot].role.is_count() {
                numbers.push(slot);
            }
        }
        // The counts take turns, so that the bold cuts of all come before the fine cuts of any.
        let mut edits = Vec::new();
        while !cuts.is_empty() {
            cuts.retain_mut(|own| own.next().map(|edit| edits.push(edit)).is_some());
        }
        for slot in plan.slot_ids() {
            match &plan[slot].kind {
                Kind::Word(word) => edits.extend(self.word_edits(slot, word.pattern.as_ref())),
                Kind::Integer if numbers.contains(&slot) => edits.extend(self.merges(slot)),
                _ => {}
            }
        }
        edits.extend(self.column_edits(&numbers));
        edits.extend(self.number_edits(&numbers));
        Some(edits)
    }

    fn edited(&self, edit: &Edit) -> Option<Vec<u8>> {
        let mut draft = Draft::new(&self.record);
        match edit {
            Edit::Cut { count, span, orphans } => self.cut(&mut draft, *count, span.clone(), *orphans),
            Edit::Compact { count } => self.compact(&mut draft, *count),
            Edit::Contract { count, scope, rounds } => self.contract(&mut draft, *count, *scope, rounds.clone()),
            Edit::Merge { from, into } => self.merge(&mut draft, *from, *into),
            Edit::Fill { slot, rounds, value } => {
                rounds.clone().for_each(|round| draft.set(Cell { slot: *slot, round }, Value::Number(value.clone())));
            }
            Edit::Rank { slots, floor } => self.rank(&mut draft, slots, floor),
            Edit::Set { cells, value } => cells.iter().for_each(|&cell| draft.set(cell, value.clone())),
            Edit::Respell { slot, rounds, respelling } => self.respell(&mut draft, *slot, rounds.clone(), respelling),
        }
        self.fit_words(&mut draft);
        let text = draft.written(self.spec.plan(), self.spec.guide().ok()?, self.input.len())?;
        ((text.len(), &text) < (self.input.len(), &self.input)).then_some(text)
    }
}

/// None if the input is not legal.
pub fn candidates(spec: &Spec, input: &[u8]) -> Vec<Candidate> {
    // What keeps to the constraints that a spec was relaxed from is the likeliest to please a validator.
    let mut candidates = spec.0.strict.as_ref().map_or_else(Vec::new, |strict| candidates(strict, input));
    let Some(subject) = Subject::new(spec, input).map(Arc::new) else { return Vec::new() };
    for edit in subject.edits().unwrap_or_default() {
        let subject = subject.clone();
        candidates.push(Box::new(move || subject.edited(&edit)));
    }
    candidates
}
