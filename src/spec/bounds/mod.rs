//! The ends of what a spec allows: whether inputs reach them, an input at each, and an input one step past each.
//!
//! All three come from small edits to the model. An input reaches `n <= 100` if it breaks the added rule `n != 100`. One
//! is drawn there by adding `n = 100`, and one past it by loosening the bound to 101 and adding `n = 101`.

mod reach;

pub use self::reach::Reach;
use super::Spec;
use super::model::{Constraint, Expr, Function, Model, Operator, Relation, Rule};
use super::number::Number;
use super::plan::{Kind, SlotId, conditions};

/// The sizes at which an input is drawn with all of a name's values at the end. None caps nothing.
const PINNED_SIZES: [Option<u64>; 2] = [Some(3), None];
/// A list of different values cannot be pinned so. Plain draws aim at the ends too, so this many are looked through.
const PLAIN_DRAWS: u64 = 60;
const PLAIN_SIZE: u64 = 6;

/// One end of what a spec allows.
#[derive(Clone)]
pub struct Bound {
    subject: Expr,
    is_upper: bool,
    /// The last value of the subject that is allowed.
    end: Expr,
    /// The rule that states it, for the condition that it may be under. Nothing if it only follows from others.
    stated: Option<Rule>,
}

fn stepped(value: &Expr, is_up: bool) -> Expr {
    match value {
        Expr::Integer(number) if is_up => Expr::Integer(number + &Number::ONE),
        Expr::Integer(number) if number.is_positive() => Expr::Integer(number - &Number::ONE),
        _ => Expr::binary(if is_up { Operator::Add } else { Operator::Subtract }, value.clone(), Expr::integer(1)),
    }
}

/// The same rule with another demand.
fn demanding(rule: &Rule, then: Expr) -> Rule {
    let constraint = match &rule.constraint {
        Constraint::If { condition, .. } => Constraint::If { condition: condition.clone(), then },
        Constraint::Over { range, .. } => Constraint::Over { range: range.clone(), then },
        _ => Constraint::Holds(then),
    };
    Rule { constraint, origin: rule.origin.clone() }
}

/// The model with one comparison a rule, and no groups.
fn taken_apart(model: &Model) -> Model {
    let mut rules = Vec::new();
    for rule in &model.rules {
        match rule.constraint.demand() {
            Some(demand) => rules.extend(conditions(demand).into_iter().map(|part| demanding(rule, part))),
            None => rules.push(rule.clone()),
        }
    }
    Model { layout: model.layout.clone(), rules, ..Model::default() }
}

impl Bound {
    /// Such as `n = 200000`.
    pub fn label(&self) -> String {
        self.rule(Relation::Equal, &self.end).constraint.to_string()
    }

    fn rule(&self, relation: Relation, value: &Expr) -> Rule {
        let demand = Expr::compare(self.subject.clone(), relation, value.clone());
        match &self.stated {
            Some(stated) => demanding(stated, demand),
            None => Rule::new(Constraint::Holds(demand)),
        }
    }
}

impl Spec {
    fn with_rule(&self, rule: Rule) -> Option<Self> {
        Self::planned(self.model_with(&[rule])).ok()
    }

    fn refuses(&self, input: &[u8]) -> bool {
        matches!(self.validate(input), Ok(Some(_)))
    }

    /// The ends that its comparisons state, and those of its counts and lengths. Other rules may keep every input from one.
    pub fn bounds(&self) -> Vec<Bound> {
        let mut bounds = Vec::from_iter(taken_apart(self.model()).rules.iter().filter_map(|rule| self.stated(rule)));
        for mut implied in self.plan().slot_ids().flat_map(|slot| self.implied(slot)) {
            // One count may take all that is allowed for their sum.
            let sum = Expr::Call { function: Function::Sum, arguments: vec![implied.subject.clone()] };
            let caps_it = |known: &&Bound| known.subject == sum && known.is_upper && known.end.is_constant();
            if let Some(cap) = bounds.iter().find(caps_it).filter(|_| implied.is_upper) {
                implied.end = cap.end.clone();
            }
            let states_it = |known: &Bound| {
                known.subject == implied.subject && known.is_upper == implied.is_upper && known.end.is_constant()
            };
            if !bounds.iter().any(states_it) {
                bounds.push(implied);
            }
        }
        let mut labels = std::collections::HashSet::new();
        bounds.retain(|bound| labels.insert(bound.label()));
        bounds.retain(|bound| self.with_rule(bound.rule(Relation::Unequal, &bound.end)).is_some());
        bounds
    }

    fn stated(&self, rule: &Rule) -> Option<Bound> {
        let demand @ Expr::Chain { sides, relations } = rule.constraint.demand()? else { return None };
        let (left, right) = (&sides[0][0], &sides[1][0]);
        let (low, high, is_strict) = match relations[0] {
            Relation::Less => (left, right, true),
            Relation::AtMost => (left, right, false),
            Relation::Greater => (right, left, true),
            Relation::AtLeast => (right, left, false),
            Relation::Equal | Relation::Unequal => return None,
        };
        // No case needs a certain number of decimals, and a real number has no last value below a strict bound.
        let mut has_no_end = false;
        demand.walk(&mut |part| {
            has_no_end |= matches!(part, Expr::Call { function: Function::Decimals, .. });
            has_no_end |= is_strict && self.is_real(part);
        });
        if has_no_end {
            return None;
        }
        let is_upper = !low.is_constant();
        let (subject, limit) = if is_upper { (low, high) } else { (high, low) };
        let end = if is_strict { stepped(limit, !is_upper) } else { limit.clone() };
        Some(Bound { subject: subject.clone(), is_upper, end, stated: Some(rule.clone()) })
    }

    fn is_real(&self, expr: &Expr) -> bool {
        let Some(name) = expr.written_name() else { return matches!(expr, Expr::Real(_)) };
        let is_named = |own: &str| name == own || name.split('_').next() == Some(own);
        self.plan().slots.iter().any(|slot| matches!(slot.kind, Kind::Real { .. }) && is_named(&slot.name))
    }

    /// The ends of a count, or of the length of a word whose pattern fixes them.
    fn implied(&self, slot: SlotId) -> Vec<Bound> {
        let (own, Ok(guide)) = (&self.plan()[slot], self.guide()) else { return Vec::new() };
        let (subject, range) = match &own.kind {
            Kind::Integer if guide[slot].role.is_count() => (Expr::name(&own.name), &guide[slot].range),
            Kind::Word(word)
                if word.pattern.iter().flat_map(|pattern| pattern.counts()).all(|count| count.constant().is_some()) =>
            {
                (Expr::Bars(Box::new(Expr::name(&own.name))), &guide[word.length].range)
            }
            _ => return Vec::new(),
        };
        let mut bounds = Vec::new();
        for (end, is_upper) in [(&range.low, false), (&range.high, true)] {
            if let Some(end) = end.number().filter(|_| range.only().is_none()) {
                bounds.push(Bound {
                    subject: subject.clone(),
                    is_upper,
                    end: Expr::Integer(end.clone()),
                    stated: None,
                });
            }
        }
        bounds
    }

    /// A legal input at the bound, if one is found.
    pub fn draw_at(&self, bound: &Bound, seed: u64) -> Option<Vec<u8>> {
        let avoiding = self.with_rule(bound.rule(Relation::Unequal, &bound.end))?;
        self.draw_with(bound.rule(Relation::Equal, &bound.end), seed, |input| avoiding.refuses(input))
    }

    /// An input that is one step past the bound and legal otherwise, if one is found.
    pub fn draw_past(&self, bound: &Bound, seed: u64) -> Option<Vec<u8>> {
        let (stated, mut model) = (bound.stated.as_ref()?, taken_apart(self.model()));
        let past = stepped(&bound.end, bound.is_upper);
        let loosened = bound.rule(if bound.is_upper { Relation::AtMost } else { Relation::AtLeast }, &past);
        model.rules.retain(|rule| rule.constraint != stated.constraint);
        model.rules.push(loosened);
        Self::planned(model).ok()?.draw_with(bound.rule(Relation::Equal, &past), seed, |input| self.refuses(input))
    }

    fn draw_with(&self, pin: Rule, seed: u64, is_wanted: impl Fn(&[u8]) -> bool) -> Option<Vec<u8>> {
        let pinned = self.with_rule(pin);
        let pinned_draws = PINNED_SIZES.into_iter().filter_map(|size| pinned.as_ref()?.draw(seed, size).ok());
        let plain = |step: u64| self.draw(seed.wrapping_add(step), Some(1 + step % PLAIN_SIZE)).ok();
        pinned_draws.chain((0..PLAIN_DRAWS).map_while(plain)).find(|input| is_wanted(input))
    }
}
