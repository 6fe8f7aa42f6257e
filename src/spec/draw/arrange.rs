//! Values that are settled for a whole scope when it opens, because one at a time they would run into dead ends:
//! the edges of a graph, and distinct values that use up most of their range.

use super::graph::{GraphStyle, Requirements, WeightedEdge};
use super::order::Ranking;
use crate::guide::{Guide, Order, Pair};
use crate::model::GraphProperty;
use crate::plan::term::Term;
use crate::plan::{Kind, OriginId, ScopeId, SlotId};
use crate::state::State;
use judge_primitives::random::Random;

/// Distinct values are dealt from a stock if there are at most this many to choose from for each round. With more
/// than that, drawing again after a clash is quick enough.
const SPARSE: usize = 8;

/// Every combination that some distinct slots can still take. The next to be used is the last.
pub struct Stock {
    pub slots: Vec<SlotId>,
    pub origin: OriginId,
    lows: Vec<i128>,
    widths: Vec<usize>,
    /// Each is a number whose digits, in the bases `widths`, are the values.
    combinations: Vec<usize>,
    /// The one that the current round has taken.
    taken: Option<usize>,
}

impl Stock {
    fn value_in(&self, combination: usize, index: usize) -> i128 {
        let below: usize = self.widths[index + 1..].iter().product();
        self.lows[index] + (combination / below % self.widths[index]) as i128
    }

    pub fn proposal(&self, slot: SlotId) -> Option<i128> {
        Some(self.value_in(self.taken?, self.slots.iter().position(|&own| own == slot)?))
    }

    /// Those that so many rounds will take, the first round's last.
    fn next(&mut self, rounds: usize) -> &mut [usize] {
        let spare = self.combinations.len().saturating_sub(rounds);
        &mut self.combinations[spare..]
    }

    pub fn order_at_random(&mut self, rounds: usize, random: &mut Random) {
        order(self.next(rounds), random);
    }

    pub fn order_by(&mut self, ranking: Ranking, rounds: usize) {
        let next = self.next(rounds);
        let mut sorted = next.to_vec();
        sorted.sort_unstable();
        for (round, combination) in next.iter_mut().rev().enumerate() {
            *combination = sorted[ranking.rank(round, sorted.len())];
        }
    }

    pub fn take(&mut self) {
        self.taken = self.combinations.pop();
    }

    /// Keeps what the current round took for some later round.
    pub fn put_back(&mut self, random: &mut Random) {
        if let Some(taken) = self.taken.take() {
            self.combinations.push(taken);
            let last = self.combinations.len() - 1;
            self.combinations.swap(last, random.below(last.max(1)));
        }
    }
}

/// Puts values in an order that sorting algorithms and their like care about.
fn order(values: &mut [usize], random: &mut Random) {
    let style = random.below(10);
    if style >= 6 || values.is_empty() {
        return;
    }
    values.sort_unstable();
    match style {
        0 => {}
        1 | 2 => values.reverse(),
        3 => values.rotate_left(random.below(values.len())),
        4 => {
            values.reverse();
            for _ in 0..random.between(1, 3) {
                values.swap(random.below(values.len()), random.below(values.len()));
            }
        }
        _ => {
            let block = random.between(2, values.len().isqrt() + 2);
            values.chunks_mut(block).for_each(<[usize]>::reverse);
        }
    }
}

fn small(state: &State, term: &Term) -> Option<i128> {
    state.number(term).ok()?.small()
}

/// A stock for the first collection of distinct values in a scope that needs one.
pub fn stock(guide: &Guide, state: &State, scope: ScopeId, count: usize, random: &mut Random) -> Option<Stock> {
    let plan = state.plan;
    let mut collections = plan[scope].collections.iter().map(|&index| &plan.collections[index]);
    let mut stock = collections.find_map(|collection| {
        let ([member], None) = (&collection.members[..], collection.graph) else { return None };
        let mut stock = Stock {
            slots: Vec::new(),
            origin: collection.origin,
            lows: Vec::new(),
            widths: Vec::new(),
            combinations: Vec::new(),
            taken: None,
        };
        let mut total = 1usize;
        for term in member {
            let &Term::Slot(slot) = term else { return None };
            let is_own = plan[slot].scope == scope && plan[slot].branch == plan[scope].branch;
            let [low, high] = guide[slot].span.as_ref().filter(|_| is_own && !guide[slot].is_chained)?;
            let (low, high) = (small(state, low)?, small(state, high)?);
            let width = usize::try_from(high.checked_sub(low)?.checked_add(1)?).ok();
            let width = width.filter(|&width| width > 0 && matches!(plan[slot].kind, Kind::Integer))?;
            total = total.checked_mul(width).filter(|&total| total <= SPARSE * count)?;
            stock.slots.push(slot);
            stock.lows.push(low);
            stock.widths.push(width);
        }
        stock.combinations = (0..total).collect();
        Some(stock)
    })?;
    if let Some(pair) = guide.pairs.iter().find(|pair| pair.slots[..] == stock.slots) {
        let is_allowed =
            |&combination: &usize| pair.order.allows(stock.value_in(combination, 0), stock.value_in(combination, 1));
        stock.combinations = stock.combinations.iter().copied().filter(is_allowed).collect();
    }
    random.shuffle(&mut stock.combinations);
    Some(stock)
}

/// The values of each end, round by round, for a pair of slots that are edges.
pub fn edges(pair: &Pair, state: &State, count: usize, random: &mut Random) -> Option<[Vec<i64>; 2]> {
    let [low, high] = pair.span.as_ref()?;
    let (low, high) = (state.number(low).ok()?.narrow()?, state.number(high).ok()?.narrow()?);
    let all_points = usize::try_from(high.checked_sub(low)?.checked_add(1)?).ok().filter(|&points| points > 0)?;
    let allows_repeats = !pair.is_distinct && !pair.properties.contains(&GraphProperty::Simple);
    let mut required = Requirements::simple(all_points, count, pair.order, &pair.properties);
    required.allows_repeats = allows_repeats;
    required.allows_loops = allows_repeats && pair.order.allows(0, 0) && !required.is_acyclic;
    // Distinct pairs that must differ are most likely the edges of a directed graph.
    let is_sparse_graph = pair.order == Order::Different && count <= required.points * (required.points - 1) / 4;
    if pair.properties.is_empty() && !(is_sparse_graph && random.one_in(2)) {
        return None;
    }
    let first = if random.one_in(2) { low } else { high - (required.points as i64 - 1) };
    let mut ends = [Vec::with_capacity(count), Vec::with_capacity(count)];
    for WeightedEdge { ends: edge, .. } in GraphStyle::random(&required, random).links(&required, random) {
        ends[0].push(first + edge[0] as i64);
        ends[1].push(first + edge[1] as i64);
    }
    Some(ends)
}
