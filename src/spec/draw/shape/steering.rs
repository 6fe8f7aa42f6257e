//! A shape as the drawer follows it, and what the drawer notes of how far it could.

use super::dials::{DialKind, Steered};
use super::ends::{Ends, span};
use super::settings::Setting;
use super::tests_split::inner_counts;
use super::{Effect, Shape, Shaper, highest, is_lone_integer};
use crate::draw::aim::Aim;
use crate::draw::drawer::{Drawer, Pace};
use crate::draw::graph::{Form, GraphStyle};
use crate::draw::keys::{Buckets, Table};
use crate::draw::word::Speller;
use crate::guide::{Guide, Role};
use crate::number::Number;
use crate::plan::{Kind, Plan, ROOT, ScopeId, SlotId};
use crate::state::State;

/// A setting counts as followed if the constraints overruled no more than one value in so many.
const TOLERANCE: u64 = 5;

/// What became of one slot.
#[derive(Clone, Default)]
pub struct Note {
    pub values: u64,
    /// How many of them are not where they were aimed.
    pub misses: u64,
    /// The least and the greatest, for a number.
    pub extremes: Option<[Number; 2]>,
}

impl Note {
    pub fn add(&mut self, value: &Number) {
        self.values += 1;
        let [least, greatest] = self.extremes.get_or_insert_with(|| [value.clone(), value.clone()]);
        if value < least {
            least.clone_from(value);
        } else if value > greatest {
            greatest.clone_from(value);
        }
    }
}

/// How one slot is to be drawn.
#[derive(Clone)]
struct SlotStyle {
    aim: Aim,
    pace: Pace,
    is_capped: bool,
    ceiling: Option<u64>,
    keys: Option<Table>,
    speller: Speller,
}

pub struct Steering<'a> {
    slots: Vec<SlotStyle>,
    graphs: Vec<(&'a Ends, GraphStyle)>,
    buckets: &'a Buckets,
}

impl Shaper {
    fn graph_style(&self, shape: &Shape, place: usize) -> GraphStyle {
        let mut style = GraphStyle::plain(Form::Loose);
        for (dial, &chosen) in
            self.dials.iter().zip(&shape.settings).filter(|(dial, _)| dial.steered == Steered::Ends(place))
        {
            match dial.settings[chosen].0 {
                // A graph's form is the first of its dials.
                Setting::Form(form) => style = GraphStyle::plain(form),
                Setting::Naming(naming) => style.naming = naming,
                Setting::Direction(direction) => style.direction = direction,
                Setting::Listing(listing) => style.listing = listing,
                _ => {}
            }
        }
        style
    }

    pub(super) fn steering(&self, plan: &Plan, guide: &Guide, shape: &Shape, size: u64) -> Steering<'_> {
        let usual = |slot: SlotId| {
            let role = guide[slot].role;
            let is_scaled_limit = role == Role::Limit && highest(guide, slot) <= self.largest;
            SlotStyle {
                aim: if role.is_count() || matches!(plan[slot].kind, Kind::Decimals) {
                    Aim::Highest
                } else {
                    Aim::Uniform
                },
                pace: Pace::Even,
                is_capped: role.is_count() || is_scaled_limit || (self.sizes_values && is_lone_integer(plan, slot)),
                ceiling: None,
                keys: None,
                speller: Speller::UNIFORM,
            }
        };
        let mut slots = Vec::from_iter(plan.slot_ids().map(usual));
        let mut words = 0;
        for (dial, &chosen) in self.dials.iter().zip(&shape.settings) {
            let Steered::Slot(slot) = dial.steered else { continue };
            let style = &mut slots[slot.0];
            match (dial.settings[chosen].0, dial.split) {
                (Setting::Aim(aim), _) => style.aim = aim,
                (Setting::Greedy, _) => (style.aim, style.pace) = (Aim::Highest, Pace::Greedy),
                (Setting::Keys(table), _) => style.keys = Some(table),
                (Setting::Word(texture, salt), _) => {
                    style.speller = Speller { texture, salt, turn: words };
                    words += 1;
                }
                (Setting::Tests(tests), Some(split)) => {
                    let (most, inner) = split.ceilings(tests, size, self.largest);
                    style.ceiling = Some(most);
                    for count in inner_counts(plan, guide, split.scope) {
                        slots[count.0].ceiling = Some(inner(highest(guide, count)));
                    }
                }
                _ => {}
            }
        }
        let graphs = self.ends.iter().enumerate().map(|(place, ends)| (ends, self.graph_style(shape, place)));
        let graphs = graphs.filter(|(_, style)| style.form != Form::Loose).collect();
        Steering { slots, graphs, buckets: &self.buckets }
    }

    pub(super) fn effects(&self, shape: &Shape, notes: &[Note]) -> Vec<Effect> {
        let is_formed = |place: usize| self.graph_style(shape, place).form != Form::Loose;
        let is_an_end =
            |slot| self.ends.iter().enumerate().any(|(place, ends)| ends.slots.contains(&slot) && is_formed(place));
        let effect = |slot: SlotId| match &notes[slot.0] {
            Note { values: 0, .. } => Effect::Idle,
            Note { values, misses, .. } if misses * TOLERANCE > *values => Effect::Bent,
            _ => Effect::Followed,
        };
        let of_dial = |dial: &super::DialPlan| match dial.steered {
            Steered::Ends(place) if is_formed(place) => effect(self.ends[place].slots[1]),
            Steered::Ends(_) => Effect::Idle,
            Steered::Slot(slot) => {
                let is_one_number = matches!(&notes[slot.0].extremes, Some([least, greatest]) if least == greatest);
                let speaks_for_itself = match dial.kind {
                    DialKind::Tests => true,
                    DialKind::Count => is_one_number,
                    DialKind::Single => self.spec.plan()[slot].scope == ROOT && is_one_number,
                    _ => false,
                };
                if speaks_for_itself || is_an_end(slot) { Effect::Idle } else { effect(slot) }
            }
        };
        self.dials.iter().map(of_dial).collect()
    }
}

impl Drawer<'_> {
    /// Sets the manner of each slot of a scope that opens. Returns whether its rounds are the edges of a graph.
    pub(in crate::draw) fn steer(&mut self, steering: &Steering, state: &State, scope: ScopeId, count: usize) -> bool {
        let (plan, guide) = (self.plan, self.guide);
        let is_second_list = |slot: SlotId| {
            steering.graphs.iter().any(|(ends, _)| ends.slots[1] == slot && plan[ends.slots[0]].scope != scope)
        };
        for &slot in &plan[scope].slots {
            let (style, manner) = (&steering.slots[slot.0], &mut self.manners[slot.0]);
            manner.reset();
            (manner.aim, manner.pace, manner.speller) = (style.aim, style.pace, style.speller.clone());
            (manner.is_capped, manner.ceiling) = (style.is_capped, style.ceiling);
            if !is_second_list(slot) {
                manner.settled.clear();
            }
            if let Some(table) = style.keys {
                match span(guide, state, slot).and_then(|span| table.keys(count, span, steering.buckets)) {
                    Some(keys) => manner.settled = keys,
                    None => self.notes[slot.0].misses += count as u64,
                }
            }
        }
        let mut has_edges = false;
        for (ends, style) in steering.graphs.iter().filter(|(ends, _)| plan[ends.slots[0]].scope == scope) {
            let laid = ends.lay(*style, guide, state, count, self.random).unwrap_or_default();
            has_edges |= !laid.ends[0].is_empty();
            for (slot, values) in ends.slots.iter().zip(laid.ends) {
                self.manners[slot.0].settled = values;
            }
            let is_open =
                |slot: &SlotId| steering.slots[slot.0].aim == Aim::Uniform && steering.slots[slot.0].keys.is_none();
            if let Some(weight) = ends.weight.filter(is_open) {
                self.manners[weight.0].settled = laid.weights;
            }
        }
        has_edges
    }
}
