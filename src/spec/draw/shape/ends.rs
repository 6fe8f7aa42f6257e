//! Finding the pairs of slots that are, or may be, the ends of edges.

use crate::draw::graph::{GraphStyle, Requirements, Weight};
use crate::guide::{Guide, Order, Role, Side};
use crate::model::GraphProperty;
use crate::plan::term::Term;
use crate::plan::{Kind, Plan, SlotId};
use crate::state::State;
use judge_primitives::random::Random;

pub struct Ends {
    pub slots: [SlotId; 2],
    pub order: Order,
    /// Empty where the spec does not say that they are edges.
    pub properties: Vec<GraphProperty>,
    /// The integer that follows them in their round, if one does.
    pub weight: Option<SlotId>,
}

/// The least and the greatest value of a slot in the scope that is opening, if they fit in 64 bits.
pub fn span(guide: &Guide, state: &State, slot: SlotId) -> Option<[i64; 2]> {
    let [low, high] = guide[slot].span.as_ref()?;
    let within_64_bits = |term| Some(state.number(term).ok()?.small()?.clamp(i64::MIN.into(), i64::MAX.into()) as i64);
    Some([within_64_bits(low)?, within_64_bits(high)?]).filter(|[low, high]| low <= high)
}

/// Whether one count bounds both, as `n` does in `1 <= u, v <= n`.
fn share_a_bound(plan: &Plan, guide: &Guide, slots: [SlotId; 2]) -> bool {
    let is_bounded_by =
        |slot: SlotId, count| guide[slot].span.as_ref().is_some_and(|[_, high]| high.mentions(&Term::Slot(count)));
    plan.slot_ids().any(|count| slots.iter().all(|&slot| is_bounded_by(slot, count)))
}

fn order(guide: &Guide, [first, second]: [SlotId; 2]) -> Order {
    match guide[second].bounds.iter().find(|bound| bound.limit.mentions(&Term::Slot(first))).map(|bound| bound.side) {
        Some(Side::Lower) => Order::Rising { may_tie: false },
        Some(Side::Upper) => Order::Falling { may_tie: false },
        None => Order::Different,
    }
}

pub fn find(plan: &Plan, guide: &Guide) -> Vec<Ends> {
    let is_value = |slot: SlotId| matches!(plan[slot].kind, Kind::Integer) && guide[slot].role == Role::Value;
    let are_neighbours = |one: SlotId, other: SlotId| {
        is_value(one)
            && is_value(other)
            && (plan[one].scope, plan[one].branch) == (plan[other].scope, plan[other].branch)
    };
    let weight = |second: SlotId| plan.slot_ids().nth(second.0 + 1).filter(|&next| are_neighbours(second, next));
    let mut found = Vec::new();
    for pair in guide.pairs.iter().filter(|pair| !pair.properties.is_empty()) {
        let (slots, order, properties) = (pair.slots, pair.order, pair.properties.clone());
        found.push(Ends { slots, order, properties, weight: weight(slots[1]) });
    }
    for scope in plan.scope_ids() {
        for &slots in plan[scope].slots.array_windows() {
            let [first, second] = slots;
            let is_taken = found.iter().any(|known| known.slots.iter().any(|slot| slots.contains(slot)));
            if !is_taken && are_neighbours(first, second) && share_a_bound(plan, guide, slots) {
                found.push(Ends { slots, order: order(guide, slots), properties: Vec::new(), weight: weight(second) });
            }
        }
    }
    found
}

/// The values of each end and of the weight, edge by edge.
#[derive(Default)]
pub struct Laid {
    pub ends: [Vec<i64>; 2],
    pub weights: Vec<i64>,
}

impl Ends {
    pub fn has(&self, property: GraphProperty) -> bool {
        self.properties.contains(&property)
    }

    /// Lays a graph of `count` edges on the points that the ends can name.
    pub fn lay(
        &self,
        style: GraphStyle,
        guide: &Guide,
        state: &State,
        count: usize,
        random: &mut Random,
    ) -> Option<Laid> {
        let [one, other] = self.slots.map(|slot| span(guide, state, slot));
        let (one, other) = (one?, other.or(one)?);
        let (low, high) = (one[0].min(other[0]), one[1].max(other[1]));
        let available = usize::try_from(high.checked_sub(low)?).ok()?.checked_add(1)?;
        let required = Requirements::simple(available, count, self.order, &self.properties);
        let weights = self.weight.filter(|_| style.form.has_weights()).and_then(|slot| span(guide, state, slot));
        let mut laid = Laid::default();
        for link in style.links(&required, random) {
            laid.ends[0].push(low + link.ends[0] as i64);
            laid.ends[1].push(low + link.ends[1] as i64);
            if let Some([least, greatest]) = weights {
                let light = 1.clamp(least, greatest);
                laid.weights.push(match link.weight {
                    Weight::Any => light + random.below((greatest - light) as usize + 1) as i64,
                    Weight::Greatest => greatest,
                    Weight::Above(excess) => light.saturating_add_unsigned(excess).min(greatest),
                });
            }
        }
        Some(laid)
    }
}
