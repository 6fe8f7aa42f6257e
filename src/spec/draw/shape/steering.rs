//! A shape as the drawer follows it, and what the drawer notes of how far it could.

use super::dials::{Family, Target};
use super::ends::{Ends, span};
use super::settings::Setting;
use super::tests_split::inner_counts;
use super::{Effect, Shape, Shaper, highest, is_lone_integer};
use crate::draw::aim::Aim;
use crate::draw::drawer::{Drawer, Pace};
use crate::draw::figure::{Direction, Figure, Form, Listing, Naming};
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
struct Course {
    aim: Aim,
    pace: Pace,
    is_capped: bool,
    ceiling: Option<u64>,
    keys: Option<Table>,
    speller: Speller,
}

pub struct Steering<'a> {
    courses: Vec<Course>,
    figures: Vec<(&'a Ends, Figure)>,
    buckets: &'a Buckets,
}

impl Shaper {
    fn figure(&self, shape: &Shape, place: usize) -> Figure {
        let mut figure = Figure {
            form: Form::Loose,
            naming: Naming::InOrder,
            direction: Direction::Forward,
            listing: Listing::InOrder,
        };
        for (knob, &chosen) in
            self.knobs.iter().zip(&shape.settings).filter(|(knob, _)| knob.target == Target::Ends(place))
        {
            match knob.settings[chosen].0 {
                Setting::Form(form) => figure.form = form,
                Setting::Naming(naming) => figure.naming = naming,
                Setting::Direction(direction) => figure.direction = direction,
                Setting::Listing(listing) => figure.listing = listing,
                _ => {}
            }
        }
        figure
    }

    pub(super) fn steering(&self, plan: &Plan, guide: &Guide, shape: &Shape, size: u64) -> Steering<'_> {
        let usual = |slot: SlotId| {
            let role = guide[slot].role;
            let is_scaled_limit = role == Role::Limit && highest(guide, slot) <= self.largest;
            Course {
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
        let mut courses = Vec::from_iter(plan.slot_ids().map(usual));
        let mut words = 0;
        for (knob, &chosen) in self.knobs.iter().zip(&shape.settings) {
            let Target::Slot(slot) = knob.target else { continue };
            let course = &mut courses[slot.0];
            match (knob.settings[chosen].0, knob.split) {
                (Setting::Aim(aim), _) => course.aim = aim,
                (Setting::Greedy, _) => (course.aim, course.pace) = (Aim::Highest, Pace::Greedy),
                (Setting::Keys(table), _) => course.keys = Some(table),
                (Setting::Word(texture, salt), _) => {
                    course.speller = Speller { texture, salt, turn: words };
                    words += 1;
                }
                (Setting::Tests(tests), Some(split)) => {
                    let (most, inner) = split.ceilings(tests, size, self.largest);
                    course.ceiling = Some(most);
                    for count in inner_counts(plan, guide, split.scope) {
                        courses[count.0].ceiling = Some(inner(highest(guide, count)));
                    }
                }
                _ => {}
            }
        }
        let figures = self.ends.iter().enumerate().map(|(place, ends)| (ends, self.figure(shape, place)));
        let figures = figures.filter(|(_, figure)| figure.form != Form::Loose).collect();
        Steering { courses, figures, buckets: &self.buckets }
    }

    pub(super) fn effects(&self, shape: &Shape, notes: &[Note]) -> Vec<Effect> {
        let is_formed = |place: usize| self.figure(shape, place).form != Form::Loose;
        let is_an_end =
            |slot| self.ends.iter().enumerate().any(|(place, ends)| ends.slots.contains(&slot) && is_formed(place));
        let effect = |slot: SlotId| match &notes[slot.0] {
            Note { values: 0, .. } => Effect::Idle,
            Note { values, misses, .. } if misses * TOLERANCE > *values => Effect::Bent,
            _ => Effect::Followed,
        };
        let of_knob = |knob: &super::Knob| match knob.target {
            Target::Ends(place) if is_formed(place) => effect(self.ends[place].slots[1]),
            Target::Ends(_) => Effect::Idle,
            Target::Slot(slot) => {
                let is_one_number = matches!(&notes[slot.0].extremes, Some([least, greatest]) if least == greatest);
                let speaks_for_itself = match knob.family {
                    Family::Tests => true,
                    Family::Count => is_one_number,
                    Family::Single => self.spec.plan()[slot].scope == ROOT && is_one_number,
                    _ => false,
                };
                if speaks_for_itself || is_an_end(slot) { Effect::Idle } else { effect(slot) }
            }
        };
        self.knobs.iter().map(of_knob).collect()
    }
}

impl Drawer<'_> {
    /// Sets the manner of each slot of a scope that opens. Returns whether its rounds are the edges of a figure.
    pub(in crate::draw) fn steer(&mut self, steering: &Steering, state: &State, scope: ScopeId, count: usize) -> bool {
        let (plan, guide) = (self.plan, self.guide);
        let is_second_list = |slot: SlotId| {
            steering.figures.iter().any(|(ends, _)| ends.slots[1] == slot && plan[ends.slots[0]].scope != scope)
        };
        for &slot in &plan[scope].slots {
            let (course, manner) = (&steering.courses[slot.0], &mut self.manners[slot.0]);
            manner.reset();
            (manner.aim, manner.pace, manner.speller) = (course.aim, course.pace, course.speller.clone());
            (manner.is_capped, manner.ceiling) = (course.is_capped, course.ceiling);
            if !is_second_list(slot) {
                manner.settled.clear();
            }
            if let Some(table) = course.keys {
                match span(guide, state, slot).and_then(|span| table.keys(count, span, steering.buckets)) {
                    Some(keys) => manner.settled = keys,
                    None => self.notes[slot.0].misses += count as u64,
                }
            }
        }
        let mut has_edges = false;
        for (ends, figure) in steering.figures.iter().filter(|(ends, _)| plan[ends.slots[0]].scope == scope) {
            let laid = ends.lay(*figure, guide, state, count, self.random).unwrap_or_default();
            has_edges |= !laid.ends[0].is_empty();
            for (slot, values) in ends.slots.iter().zip(laid.ends) {
                self.manners[slot.0].settled = values;
            }
            let is_open =
                |slot: &SlotId| steering.courses[slot.0].aim == Aim::Uniform && steering.courses[slot.0].keys.is_none();
            if let Some(weight) = ends.weight.filter(is_open) {
                self.manners[weight.0].settled = laid.weights;
            }
        }
        has_edges
    }
}
