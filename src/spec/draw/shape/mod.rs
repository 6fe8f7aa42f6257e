//! Inputs of a chosen shape, which is the same at every size.
//!
//! A spec's *dials* are the things about its inputs that can be chosen: the order of a list, the form of a graph, the
//! texture of a word, how a sum is split among tests. A [`Shape`] sets each of them. It only aims the drawer, so a shaped
//! input is as legal as any other, and where the constraints overrule a setting the result says so.

mod classics;
mod dials;
mod ends;
mod settings;
mod steering;
mod tests_split;
mod unknown;

use self::dials::DialPlan;
use self::ends::Ends;
pub use self::steering::{Note, Steering};
pub use self::unknown::Unguessed;
use super::drawer::Drawer;
use super::keys::Buckets;
use super::{SIZE_WITH_PAIRS, check_on_pairs, draw_freely, largest_size};
use crate::guide::{Guide, Role};
use crate::plan::{Kind, Plan, ROOT, SlotId};
use crate::write::{Stuck, write};
use crate::{Mistake, Spec};
use judge_primitives::random::Random;
use judge_primitives::units::thousands;

/// How often a shape is tried before the input is drawn without it.
const ATTEMPTS: usize = 2;

/// Something about an input that can be chosen.
#[derive(Clone, Debug)]
pub struct Dial {
    /// What a description calls it, such as the name of a list.
    pub subject: String,
    /// Words that follow the subject. The first is the plain one. The same words mean the same on every dial.
    pub settings: Vec<String>,
}

/// A setting for each dial, and a seed for all that they leave open.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Shape {
    pub settings: Vec<usize>,
    pub seed: u64,
}

/// What came of a dial's setting in one input.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Effect {
    Followed,
    /// The constraints overruled it for many values.
    Bent,
    /// It had no say, or there is nothing to add to the input's numbers.
    Idle,
}

/// A number that says how large an input is.
#[derive(Clone, Debug, PartialEq)]
pub struct Count {
    pub name: String,
    /// The greatest, if there are several.
    pub value: u64,
}

/// What is known of a shaped input besides its text.
#[derive(Clone, Debug, Default)]
pub struct Facts {
    pub counts: Vec<Count>,
    /// Its main numbers, as `n = 200000`.
    pub numbers: Vec<String>,
    /// One for each dial.
    pub effects: Vec<Effect>,
}

struct Drawn {
    text: Vec<u8>,
    /// One for each slot.
    notes: Vec<Note>,
}

/// Draws a spec's inputs in any shape.
pub struct Shaper {
    spec: Spec,
    dials: Vec<DialPlan>,
    ends: Vec<Ends>,
    buckets: Buckets,
    /// The least size that caps nothing.
    largest: u64,
    /// Whether a size caps the numbers that stand alone, since the input has no count.
    sizes_values: bool,
}

impl Shaper {
    /// With a `size`, a count needs no upper bound.
    pub fn new(spec: &Spec, size: Option<u64>, buckets: Buckets) -> Result<Self, Mistake> {
        let (plan, guide) = (spec.plan(), spec.guide()?);
        guide.require_bounds(plan, size.is_some())?;
        let sizes_values = plan.slot_ids().all(|slot| !guide[slot].role.is_count());
        let mut largest = largest_size(plan, guide);
        if sizes_values {
            let lone =
                plan.slot_ids().filter(|&slot| is_lone_integer(plan, slot) && guide[slot].range.only().is_none());
            largest = lone.map(|slot| highest(guide, slot)).max().unwrap_or(1).clamp(1, u64::MAX - 1);
        }
        let ends = ends::find(plan, guide);
        let dials = dials::find(plan, guide, &ends, &buckets);
        Ok(Self { spec: spec.clone(), dials, ends, buckets, largest, sizes_values })
    }

    pub fn dials(&self) -> Vec<Dial> {
        self.dials.iter().map(DialPlan::described).collect()
    }

    /// The size of the largest inputs that it draws.
    pub fn full_size(&self) -> u64 {
        if self.is_held_back() { SIZE_WITH_PAIRS } else { self.largest }
    }

    fn is_held_back(&self) -> bool {
        self.largest > SIZE_WITH_PAIRS && !self.sizes_values && check_on_pairs(self.spec.plan()).is_some()
    }

    /// Why its largest inputs fall short of the largest legal ones, if they do.
    pub fn shortfall(&self) -> Option<String> {
        if self.is_held_back() {
            let most = thousands(SIZE_WITH_PAIRS);
            return Some(format!(
                "a constraint on every two rounds holds counts to {most}, which is below their bounds"
            ));
        }
        let is_cut = self.dials.iter().any(|dial| dial.split.is_some_and(|split| split.is_cut));
        is_cut
            .then(|| format!("all the tests of an input together are held to {} items", thousands(super::NESTED_ITEMS)))
    }

    /// A legal input. Nothing if the constraints cannot be met in this shape, unless it is the plain one: that is
    /// then drawn as any input is, and every dial is idle.
    pub fn draw(&self, shape: &Shape, size: u64) -> Result<Option<(Vec<u8>, Facts)>, Mistake> {
        let (plan, guide) = (self.spec.plan(), self.spec.guide()?);
        if let Some(Drawn { text, notes }) = self.try_shape(shape, size, true)? {
            let effects = self.effects(shape, &notes);
            return Ok(Some((text, facts(plan, guide, &notes, effects))));
        }
        if shape.settings.iter().any(|&setting| setting != 0) {
            return Ok(None);
        }
        let mut notes = vec![Note::default(); plan.slots.len()];
        let text = draw_freely(plan, guide, shape.seed, Some(size), &mut notes)?;
        Ok(Some((text, facts(plan, guide, &notes, vec![Effect::Idle; self.dials.len()]))))
    }

    /// [`Drawer::wants_extremes`] says what the last argument does.
    fn try_shape(&self, shape: &Shape, size: u64, wants_extremes: bool) -> Result<Option<Drawn>, Mistake> {
        let (plan, guide) = (self.spec.plan(), self.spec.guide()?);
        let steering = self.steering(plan, guide, shape, size);
        let size = if size < self.largest { size } else { u64::MAX };
        let (mut random, mut text) = (Random::new(shape.seed), Vec::new());
        for _ in 0..ATTEMPTS {
            let mut drawer = Drawer::new(plan, guide, &mut random, size);
            (drawer.steering, drawer.notes) = (Some(&steering), vec![Note::default(); plan.slots.len()]);
            drawer.wants_extremes = wants_extremes;
            match write(plan, &mut drawer, &mut text) {
                Ok(()) => return Ok(Some(Drawn { text, notes: drawer.notes })),
                Err(Stuck::Mistake(mistake)) => return Err(*mistake),
                Err(Stuck::TooLarge) => break,
                Err(Stuck::DeadEnd(_)) => {}
            }
        }
        Ok(None)
    }
}

fn is_lone_integer(plan: &Plan, slot: SlotId) -> bool {
    plan[slot].scope == ROOT && matches!(plan[slot].kind, Kind::Integer)
}

/// The most that a slot can be, if that fits in 64 bits.
fn highest(guide: &Guide, slot: SlotId) -> u64 {
    guide[slot].range.high.number().map_or(u64::MAX, |high| high.as_count() as u64)
}

fn facts(plan: &Plan, guide: &Guide, notes: &[Note], effects: Vec<Effect>) -> Facts {
    let mut facts = Facts { effects, ..Facts::default() };
    for slot in plan.slot_ids() {
        let (name, note, role) = (&plan[slot].name, &notes[slot.0], guide[slot].role);
        let is_shown = role.is_count() || is_lone_integer(plan, slot);
        let Some([least, greatest]) = note.extremes.as_ref().filter(|_| is_shown) else { continue };
        facts.numbers.push(format!("{name} {} {greatest}", if least == greatest { "=" } else { "≤" }));
        let value = greatest.as_count() as u64;
        if role == Role::Count(crate::guide::Counts::Doublings) {
            facts.counts.push(Count { name: format!("2^{name}"), value: 1 << value.min(63) });
        } else if role.is_count() || plan.slot_ids().all(|other| !guide[other].role.is_count()) {
            facts.counts.push(Count { name: name.clone(), value });
        }
    }
    facts
}
