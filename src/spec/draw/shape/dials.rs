//! Which dials a spec has.

use super::ends::Ends;
use super::settings::{self, GREATEST, GREEDY, HALFWAY, LEAST, Named, RANDOM, Setting};
use super::tests_split::Split;
use super::{Dial, highest};
use crate::draw::aim::Aim;
use crate::draw::graph::Direction;
use crate::draw::keys::{Buckets, Table};
use crate::guide::{Counts, Guide, Order, Role};
use crate::model::GraphProperty;
use crate::plan::term::Term;
use crate::plan::{Branch, Field, Kind, Node, Plan, ROOT, SlotId};

/// A range must pass this for factors, or the buckets of a hash table, to be worth aiming at.
const WIDE: u64 = 1000;
/// Phases are made of the first so many alternatives of a `one of`.
const MOST_ALTERNATIVES: usize = 8;

/// What kind of thing a dial sets.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum DialKind {
    Tests,
    Count,
    /// A number that comes once in each test.
    Single,
    List,
    Choice,
    Word,
    Form,
    /// How a graph's form is written down.
    Layout,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Steered {
    Slot(SlotId),
    /// By their place among the shaper's.
    Ends(usize),
}

/// A dial, with what its settings mean.
pub struct DialPlan {
    pub steered: Steered,
    pub kind: DialKind,
    subject: String,
    pub settings: Vec<(Setting, String)>,
    /// For the count of tests.
    pub split: Option<Split>,
}

impl DialPlan {
    fn new(steered: Steered, kind: DialKind, subject: &str, settings: Vec<Named>) -> Self {
        let settings = settings.into_iter().map(|(setting, words)| (setting, words.into())).collect();
        Self { steered, kind, subject: subject.into(), settings, split: None }
    }

    pub fn described(&self) -> Dial {
        Dial { subject: self.subject.clone(), settings: self.settings.iter().map(|(_, words)| words.clone()).collect() }
    }

    pub fn place_of(&self, wanted: Setting) -> Option<usize> {
        self.settings.iter().position(|(setting, _)| *setting == wanted)
    }
}

/// The alternatives of a `one of`, each by its first fixed word or else by its number.
fn alternatives(nodes: &[Node], wanted: SlotId) -> Option<Vec<String>> {
    let name = |(index, fields): (usize, &Vec<Field>)| {
        let fixed = fields.iter().find_map(|field| if let Field::Fixed(word) = field { Some(word) } else { None });
        fixed.map_or_else(|| format!("kind {}", index + 1), |word| format!("\"{}\"", String::from_utf8_lossy(word)))
    };
    nodes.iter().find_map(|node| match node {
        Node::OneOf { choice, lines } if *choice == wanted => Some(lines.iter().enumerate().map(name).collect()),
        Node::Repeat { body, .. } => alternatives(body, wanted),
        _ => None,
    })
}

/// `names`, with the alternative that holds the slot if another has its name too.
fn subject(plan: &Plan, slot: SlotId, names: String) -> String {
    let is_shared = plan.slots.iter().filter(|other| other.name == plan[slot].name).count() > 1;
    let within = |Branch { choice, index }| Some(alternatives(&plan.layout, choice)?.swap_remove(index));
    match plan[slot].branch.filter(|_| is_shared).and_then(within) {
        Some(alternative) => format!("{names} in {alternative}"),
        None => names,
    }
}

fn choice_dial(plan: &Plan, slot: SlotId) -> DialPlan {
    let mut dial = DialPlan::new(Steered::Slot(slot), DialKind::Choice, "the lines", vec![RANDOM]);
    let mut names = alternatives(&plan.layout, slot).unwrap_or_default();
    names.truncate(MOST_ALTERNATIVES);
    for (first, one) in names.iter().enumerate() {
        for (second, other) in names.iter().enumerate() {
            let words = if first == second { format!("all {one}") } else { format!("first {one}, then {other}") };
            dial.settings.push((Setting::Aim(Aim::Phases(first, second)), words));
        }
    }
    dial.settings.push((Setting::Aim(Aim::Cycle(usize::MAX)), "of each kind in turn".into()));
    dial
}

fn has_shared_room(guide: &Guide, slot: SlotId) -> bool {
    guide[slot].bounds.iter().any(|bound| bound.is_shared)
}

fn list_settings(plan: &Plan, guide: &Guide, slot: SlotId, buckets: &Buckets) -> Vec<Named> {
    let is_distinct = plan.collections.iter().any(|collection| collection.members == [[Term::Slot(slot)]]);
    let is_wide = matches!(plan[slot].kind, Kind::Integer) && highest(guide, slot) > WIDE;
    // A value that a count bounds is a position or a point, and no key.
    let is_position = guide[slot].span.as_ref().is_none_or(|[_, high]| high.any(|part| matches!(part, Term::Slot(_))));
    let (usual, rare) = settings::ORDERS.split_at(2);
    let mut all = [&[RANDOM], usual].concat();
    all.extend(settings::TIES.iter().take(2).filter(|_| !is_distinct));
    if is_wide && !is_position {
        let is_known = |(setting, _): &&Named| {
            !matches!(setting, Setting::Keys(Table::Reserved(_))) || !buckets.reserved.is_empty()
        };
        all.extend(settings::KEYS.iter().filter(is_known));
    }
    all.extend(rare);
    all.extend(settings::TIES.iter().skip(2).filter(|_| !is_distinct));
    all.extend(settings::SPREADS.iter().filter(|_| is_wide));
    all.extend(settings::SPECIALS.iter().filter(|_| is_wide && !is_position && !is_distinct));
    all.extend(has_shared_room(guide, slot).then_some(GREEDY));
    all
}

fn slot_dial(plan: &Plan, guide: &Guide, slot: SlotId, buckets: &Buckets) -> Option<DialPlan> {
    let (own, role) = (&plan[slot], guide[slot].role);
    let dial =
        |kind, settings| DialPlan::new(Steered::Slot(slot), kind, &subject(plan, slot, own.name.clone()), settings);
    let split = (role == Role::Count(Counts::Tests)).then(|| Split::of(plan, guide, slot)).flatten();
    Some(match own.kind {
        Kind::Letter(_) => return None,
        Kind::Word(_) => dial(DialKind::Word, settings::TEXTURES.into()),
        _ if guide[slot].range.only().is_some() => return None,
        Kind::Choice => choice_dial(plan, slot),
        _ if let Some(split) = split => {
            let settings = &settings::TESTS[..if split.has_a_choice() { settings::TESTS.len() } else { 1 }];
            DialPlan { split: Some(split), ..dial(DialKind::Tests, settings.into()) }
        }
        _ if role.is_count() => {
            let mut all = vec![GREATEST, settings::ROOT, HALFWAY, LEAST];
            all.extend((own.scope != ROOT).then_some(RANDOM));
            all.extend(has_shared_room(guide, slot).then_some(GREEDY));
            dial(DialKind::Count, all)
        }
        Kind::Decimals | Kind::Length => return None,
        Kind::Occurrences(_) => dial(DialKind::Single, vec![RANDOM, GREATEST, LEAST]),
        _ if own.scope == ROOT || plan[own.scope].slots.iter().any(|&other| guide[other].role.is_count()) => {
            let mut all = vec![RANDOM, GREATEST, LEAST, HALFWAY, settings::ROOT];
            all.extend(
                settings::SPECIALS.iter().filter(|_| matches!(own.kind, Kind::Integer) && highest(guide, slot) > WIDE),
            );
            all.extend(settings::ORDERS.iter().take(2).filter(|_| own.scope != ROOT));
            dial(DialKind::Single, all)
        }
        _ => dial(DialKind::List, list_settings(plan, guide, slot, buckets)),
    })
}

fn graph_dials(plan: &Plan, ends: &Ends, place: usize) -> [DialPlan; 4] {
    let [first, second] = ends.slots;
    let names = subject(plan, first, format!("{}–{}", plan[first].name, plan[second].name));
    let dial = |kind, settings| DialPlan::new(Steered::Ends(place), kind, &names, settings);
    let mut forms = Vec::from_iter(ends.properties.is_empty().then_some(settings::LOOSE));
    forms.extend(&settings::TREES[..3]);
    forms.extend(settings::GRAPHS.iter().filter(|_| !ends.has(GraphProperty::Tree)));
    forms.extend(&settings::TREES[3..]);
    let is_possible = |(setting, _): &Named| match setting {
        Setting::Direction(Direction::Forward) => true,
        _ if !matches!(ends.order, Order::Any | Order::Different) => false,
        Setting::Direction(Direction::Either) => !ends.has(GraphProperty::Acyclic),
        Setting::Direction(Direction::Both) => ends.properties.is_empty(),
        _ => true,
    };
    [
        dial(DialKind::Form, forms),
        dial(DialKind::Layout, settings::NAMINGS.into()),
        dial(DialKind::Layout, settings::DIRECTIONS.into_iter().filter(is_possible).collect()),
        dial(DialKind::Layout, settings::LISTINGS.into()),
    ]
}

/// In the order of the input.
pub fn find(plan: &Plan, guide: &Guide, all_ends: &[Ends], buckets: &Buckets) -> Vec<DialPlan> {
    let mut dials = Vec::new();
    for slot in plan.slot_ids() {
        if let Some(place) = all_ends.iter().position(|ends| ends.slots[0] == slot) {
            dials.extend(graph_dials(plan, &all_ends[place], place));
        }
        if !all_ends.iter().any(|ends| ends.slots.contains(&slot) && !ends.properties.is_empty()) {
            dials.extend(slot_dial(plan, guide, slot, buckets));
        }
    }
    dials
}
