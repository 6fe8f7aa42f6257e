//! Edits that take things out of an input: tests, elements, rows, columns, points.

use std::collections::{BTreeMap, BTreeSet};
use std::ops::Range;

use super::hints::slot_and_offset;
use super::{Edit, FINE, STRIDE, Subject, spans};
use crate::number::Number;
use crate::plan::{ScopeId, SlotId};
use crate::record::{Cell, Draft};
use crate::state::Value;

/// What becomes of the values that refer to things which are taken out.
#[derive(Clone, Copy, PartialEq)]
pub enum Orphans {
    /// They are left to the writing, which brings them into range.
    Untouched,
    /// Their rounds go too.
    Dropped,
    /// They move to the thing before.
    Moved,
    /// All are renumbered by rank, as a permutation needs.
    Ranked,
}

/// A value that refers to a thing, with the thing's number from 0.
struct Mention {
    cell: Cell,
    thing: usize,
    base: i128,
}

/// Things that are taken out, as runs in order.
pub struct Gone {
    runs: Vec<Range<usize>>,
    /// How many go before each run, and in all.
    before: Vec<usize>,
}

impl Gone {
    fn new(runs: impl IntoIterator<Item = Range<usize>>) -> Self {
        let runs: Vec<Range<usize>> = runs.into_iter().filter(|run| !run.is_empty()).collect();
        let mut before = vec![0];
        for run in &runs {
            before.push(before[before.len() - 1] + run.len());
        }
        Self { runs, before }
    }

    fn count(&self) -> usize {
        self.before[self.runs.len()]
    }

    pub fn contains(&self, thing: usize) -> bool {
        self.runs.get(self.runs.partition_point(|run| run.end <= thing)).is_some_and(|run| run.contains(&thing))
    }

    /// A thing's new number. One that is gone gets that of the last before it that stays.
    fn renumbered(&self, thing: usize) -> usize {
        let index = self.runs.partition_point(|run| run.end <= thing);
        let own_share = self.runs.get(index).map_or(0, |run| (thing + 1).saturating_sub(run.start));
        thing.saturating_sub(self.before[index] + own_share)
    }

    /// Whether the item at `place` goes from a list that is `offset` longer than the number of things. A shorter
    /// list, such as that of a tree's parents, lacks the first things.
    fn takes(&self, place: usize, offset: i128) -> bool {
        let lacking = usize::try_from(-offset).unwrap_or(0);
        self.contains(if self.contains(0) { place } else { place.saturating_add(lacking) })
    }
}

impl Subject {
    fn mentions(&self, count: Cell) -> Vec<Mention> {
        let (plan, mut mentions) = (self.spec.plan(), Vec::new());
        for (slot, hint) in plan.slot_ids().zip(&self.hints) {
            let Some(reference) = hint.reference.filter(|reference| reference.count == count.slot) else { continue };
            if !plan.encloses(plan[count.slot].scope, plan[slot].scope) {
                continue;
            }
            for round in self.record.rounds_under(plan, count, plan[slot].scope) {
                let (cell, base) = (Cell { slot, round }, reference.base);
                let thing = self
                    .record
                    .number(cell)
                    .and_then(|number| usize::try_from(number.small()?.checked_sub(base)?).ok());
                mentions.extend(thing.filter(|&thing| thing < usize::MAX).map(|thing| Mention { cell, thing, base }));
            }
        }
        mentions
    }

    /// Lowers a count, and takes the things out of all that it counts but `except`.
    fn remove(&self, draft: &mut Draft, count: Cell, gone: &Gone, except: Option<ScopeId>) {
        let plan = self.spec.plan();
        self.remove_letters(draft, count, gone);
        draft.add(count, &-&Number::from(gone.count()));
        for scope in plan.scope_ids().filter(|&scope| Some(scope) != except) {
            let Some((_, offset)) = slot_and_offset(&plan[scope].count).filter(|(slot, _)| *slot == count.slot) else {
                continue;
            };
            for around in self.record.rounds_under(plan, count, plan[scope].parent) {
                for (place, round) in self.record.runs[scope.0][around].clone().enumerate() {
                    draft.dropped[scope.0][round] |= gone.takes(place, offset);
                }
            }
        }
    }

    /// Drops one round, and lowers the count of its scope unless that is `settled`.
    fn drop_round(&self, draft: &mut Draft, scope: ScopeId, round: usize, settled: Option<SlotId>) {
        let plan = self.spec.plan();
        let Some((slot, _)) = slot_and_offset(&plan[scope].count) else { return };
        if !std::mem::replace(&mut draft.dropped[scope.0][round], true) && Some(slot) != settled {
            let round = self.record.round_around(plan, scope, round, plan[slot].scope);
            draft.add(Cell { slot, round }, &Number::Small(-1));
        }
    }

    fn renumber(draft: &mut Draft, mentions: &[Mention], new: impl Fn(usize) -> usize) {
        for mention in mentions {
            draft.set(mention.cell, Value::Number(Number::Small(new(mention.thing) as i128 + mention.base)));
        }
    }

    pub(super) fn cut(&self, draft: &mut Draft, count: Cell, span: Range<usize>, orphans: Orphans) {
        let (plan, gone) = (self.spec.plan(), Gone::new([span]));
        self.remove(draft, count, &gone, None);
        if orphans == Orphans::Untouched {
            return;
        }
        let mut mentions = self.mentions(count);
        if orphans == Orphans::Ranked {
            mentions.retain(|mention| !draft.dropped[plan[mention.cell.slot].scope.0][mention.cell.round]);
            let things = Vec::from_iter(mentions.iter().map(|mention| mention.thing).collect::<BTreeSet<_>>());
            return Self::renumber(draft, &mentions, |thing| things.partition_point(|&other| other < thing));
        }
        for Mention { cell, thing, .. } in &mentions {
            let scope = plan[cell.slot].scope;
            if orphans == Orphans::Dropped && gone.contains(*thing) && scope != plan[count.slot].scope {
                self.drop_round(draft, scope, cell.round, Some(count.slot));
            }
        }
        Self::renumber(draft, &mentions, |thing| gone.renumbered(thing));
    }

    /// Takes out the things that nothing refers to.
    pub(super) fn compact(&self, draft: &mut Draft, count: Cell) {
        let (mentions, total) = (self.mentions(count), self.record.number(count).map_or(0, Number::as_count));
        let used: BTreeSet<usize> =
            mentions.iter().map(|mention| mention.thing).filter(|&thing| thing < total).collect();
        let starts = [0].into_iter().chain(used.iter().map(|thing| thing + 1));
        let gone = Gone::new(starts.zip(used.iter().copied().chain([total])).map(|(start, end)| start..end));
        self.remove(draft, count, &gone, None);
        Self::renumber(draft, &mentions, |thing| gone.renumbered(thing));
    }

    /// Makes one point of the two ends of each of these edges. A tree stays a tree, and a connected graph connected.
    pub(super) fn contract(&self, draft: &mut Draft, count: Cell, scope: ScopeId, rounds: Range<usize>) {
        let (plan, mentions) = (self.spec.plan(), self.mentions(count));
        let mut first_ends: BTreeMap<usize, usize> = BTreeMap::new();
        // Each point that goes, with a lower one that it is joined to.
        let mut joined: BTreeMap<usize, usize> = BTreeMap::new();
        for Mention { cell, thing, .. } in &mentions {
            if plan[cell.slot].scope == scope && rounds.contains(&cell.round) {
                let (one, other) =
                    (leader(&mut joined, *first_ends.entry(cell.round).or_insert(*thing)), leader(&mut joined, *thing));
                if one != other {
                    joined.insert(one.max(other), one.min(other));
                }
            }
        }
        for round in rounds {
            self.drop_round(draft, scope, round, Some(count.slot));
        }
        let gone = Gone::new(joined.keys().map(|&thing| thing..thing + 1));
        let leaders: BTreeMap<usize, usize> =
            gone.runs.iter().map(|run| (run.start, leader(&mut joined, run.start))).collect();
        self.remove(draft, count, &gone, Some(scope));
        Self::renumber(draft, &mentions, |thing| gone.renumbered(leaders.get(&thing).copied().unwrap_or(thing)));
    }

    /// Drops an element's round and gives its value to another, which keeps a sum as it was.
    pub(super) fn merge(&self, draft: &mut Draft, from: Cell, into: usize) {
        self.drop_round(draft, self.spec.plan()[from.slot].scope, from.round, None);
        if let Some(amount) = self.record.number(from) {
            draft.add(Cell { round: into, ..from }, amount);
        }
    }

    /// The scopes whose rounds each refer twice to what `count` counts.
    fn edge_scopes(&self, count: SlotId) -> Vec<ScopeId> {
        let plan = self.spec.plan();
        let refers = |slot: &&SlotId| self.hints[slot.0].reference.is_some_and(|reference| reference.count == count);
        let is_inside = |scope: ScopeId| plan.encloses(plan[count].scope, plan[scope].parent);
        plan.scope_ids()
            .filter(|&scope| is_inside(scope) && plan[scope].slots.iter().filter(refers).count() >= 2)
            .collect()
    }

    /// The cuts of one count, boldest first.
    pub(super) fn cuts(&self, count: Cell, is_referred_to: bool) -> Vec<Edit> {
        let total = self.record.number(count).map_or(0, Number::as_count);
        let ways = [Orphans::Untouched, Orphans::Dropped, Orphans::Moved, Orphans::Ranked];
        let mut edits = Vec::from_iter(is_referred_to.then_some(Edit::Compact { count }));
        let mut contractions: Vec<_> = self
            .edge_scopes(count.slot)
            .into_iter()
            .map(|scope| {
                let edges = self.record.rounds_under(self.spec.plan(), count, scope);
                spans(edges.len()).map(move |span| Edit::Contract {
                    count,
                    scope,
                    rounds: edges.start + span.start..edges.start + span.end,
                })
            })
            .collect();
        let ends = (2..total.min(STRIDE) + 1).flat_map(|length| [total - length..total, 0..length]);
        for span in spans(total).chain(ends) {
            edits.extend(contractions.iter_mut().filter_map(Iterator::next));
            for &orphans in &ways[..if is_referred_to { ways.len() } else { 1 }] {
                edits.push(Edit::Cut { count, span: span.clone(), orphans });
            }
        }
        edits.extend(contractions.into_iter().flatten().take(2 * FINE));
        edits
    }
}

/// The lowest point that `thing` has been joined to.
fn leader(joined: &mut BTreeMap<usize, usize>, mut thing: usize) -> usize {
    while let Some(&parent) = joined.get(&thing) {
        let grandparent = joined.get(&parent).copied().unwrap_or(parent);
        joined.insert(thing, grandparent);
        thing = grandparent;
    }
    thing
}
