//! Whether `/` and `sqrt` round down.
//!
//! A programmer means them to, and a mathematician does not. Often that makes no difference, as in `k <= n / 2` and
//! `n * (n - 1) / 2 <= m`. Where it does, a pasted line is exact, and any other is in doubt.

use super::context::Context;
use super::reading::{Doubt, Reading};
use crate::mistake::Mistake;
use crate::model::{Constraint, Expr, Function, Operator, Origin, Relation};
use crate::number::Number;
use crate::plan::conditions;

/// Whether a division always comes out even is found by trying every remainder of its names, if there are so few.
const MOST_REMAINDERS: i128 = 2000;

fn is_root(expr: &Expr) -> bool {
    matches!(expr, Expr::Call { function: Function::Sqrt, .. })
}

/// Whether it only makes sense of integers, or says itself how to round.
fn is_about_integers(expr: &Expr) -> bool {
    use Function::{Ceil, Floor, Gcd, Prime};
    expr.written_name().is_some()
        || matches!(
            expr,
            Expr::Binary { operator: Operator::Remainder, .. }
                | Expr::Call { function: Floor | Ceil | Gcd | Prime, .. }
        )
}

fn is_real(expr: &Expr, context: &Context) -> bool {
    match expr {
        _ if let Some(value) = expr
            .constant()
            .filter(|_| !expr.any(|part| matches!(part, Expr::Binary { operator: Operator::Divide, .. }))) =>
        {
            !value.is_integer() || matches!(expr, Expr::Real(_))
        }
        _ if let Some(name) = context.name_of(expr) => context.kinds.reals.contains(name),
        Expr::Binary { operator: Operator::Fraction, .. } => true,
        _ => {
            !is_about_integers(expr)
                && !expr.is_condition()
                && expr.children().into_iter().any(|own| is_real(own, context))
        }
    }
}

/// Whether the spec says that a name is a multiple of `divisor`.
fn is_multiple(name: &Expr, divisor: i128, context: &Context) -> bool {
    let says_so = |link: Expr| match link.as_comparison() {
        Some((Expr::Binary { operator: Operator::Remainder, left, right }, Relation::Equal, rest))
            if **left == *name =>
        {
            *rest == Expr::integer(0)
                && right.constant().and_then(|step| step.small()).is_some_and(|step| step % divisor == 0)
        }
        _ => false,
    };
    let always = context.constraints.iter().filter(|own| matches!(own, Constraint::Holds(_)));
    always.filter_map(Constraint::demand).flat_map(conditions).any(says_so)
}

fn always_divides(top: &Expr, bottom: &Expr, context: &Context) -> bool {
    let Some(divisor) = bottom.constant().and_then(|own| own.small()).filter(|&own| own > 0) else { return false };
    let varies_in_exponent =
        |part: &Expr| matches!(part, Expr::Binary { operator: Operator::Power, right, .. } if !right.is_constant());
    let mut names = Vec::from_iter(top.parts().into_iter().filter(|part| part.written_name().is_some()));
    names.retain(|name| !is_multiple(name, divisor, context));
    names.sort_by_key(|name| name.to_string());
    names.dedup();
    let Some(ways) = divisor.checked_pow(names.len() as u32).filter(|&ways| ways <= MOST_REMAINDERS) else {
        return false;
    };
    let divides = |way: i128| {
        let leaf = |part: &Expr| {
            let place = names.iter().position(|name| *name == part);
            let remainder = place.map_or(0, |place| way / divisor.pow(place as u32) % divisor);
            part.written_name().map(|_| Number::Small(remainder))
        };
        top.exact_value(&leaf)
            .and_then(|value| value.remainder(&Number::Small(divisor)))
            .is_some_and(|rest| rest.is_zero())
    };
    !top.any(varies_in_exponent)
        && !top.any(|part| matches!(part, Expr::Binary { operator: Operator::Remainder, .. }))
        && (0..ways).all(divides)
}

struct Rounding<'a> {
    reading: &'a Reading<'a>,
    /// Whether a root was met that has no exact spelling.
    is_stuck: bool,
}

impl Rounding<'_> {
    fn is_exact(&self) -> bool {
        self.reading.style.is_pasted() || !self.reading.takes_other(Doubt::Rounding, 0)
    }

    /// Whether it would have another value with nothing rounded.
    fn rounds(&self, expr: &Expr) -> bool {
        let context = self.reading.context;
        match expr {
            _ if is_about_integers(expr) || expr.is_condition() => false,
            Expr::Binary { operator: Operator::Divide, left, right }
                if !is_real(expr, context) && !always_divides(left, right, context) =>
            {
                true
            }
            _ => is_root(expr) || expr.children().into_iter().any(|child| self.rounds(child)),
        }
    }

    /// Whether rounding inside it comes to the same as rounding all of it.
    fn rounds_once(&self, expr: &Expr) -> bool {
        let is_whole = |own: &Expr| !self.rounds(own) && !is_real(own, self.reading.context);
        match expr {
            _ if !self.rounds(expr) => is_whole(expr),
            Expr::Binary { operator: Operator::Add, left, right } if is_whole(left) => self.rounds_once(right),
            Expr::Binary { operator: Operator::Add | Operator::Subtract | Operator::Divide, left, right } => {
                is_whole(right) && self.rounds_once(left)
            }
            Expr::Call { function: Function::Min | Function::Max | Function::Sqrt, arguments } => {
                arguments.iter().all(|argument| self.rounds_once(argument))
            }
            _ => false,
        }
    }

    /// With each `/` spelt as the one thing that it is read as.
    fn spelt(&mut self, expr: &Expr) -> Expr {
        if !self.rounds(expr) {
            return self.within(expr);
        }
        self.is_stuck |= is_root(expr);
        match expr.map(&mut |child| match expr {
            Expr::Binary { operator: Operator::Power, right, .. } if child == &**right && !child.is_constant() => {
                child.clone()
            }
            _ => self.spelt(child),
        }) {
            Expr::Binary { operator: Operator::Divide, left, right } if self.is_exact() => {
                Expr::Binary { operator: Operator::Fraction, left, right }
            }
            division @ Expr::Binary { operator: Operator::Divide, .. } => Expr::call(Function::Floor, division),
            other => other,
        }
    }

    /// Whether it makes no difference to a comparison that `value` is rounded down.
    fn may_round(&self, value: &Expr, relation: Relation, other: &Expr, is_left: bool) -> bool {
        let harmless =
            if is_left { [Relation::Less, Relation::AtLeast] } else { [Relation::AtMost, Relation::Greater] };
        let is_whole = !self.rounds(other) && !is_real(other, self.reading.context);
        !self.rounds(value) || (is_whole && harmless.contains(&relation) && self.rounds_once(value))
    }

    fn link(&mut self, left: &Expr, relation: Relation, right: &Expr) -> Expr {
        for (root, other, is_left) in [(left, right, true), (right, left, false)] {
            if !is_root(root) || self.rounds(other) || is_real(other, self.reading.context) {
                continue;
            }
            let with = |function| {
                let sides = [Expr::call(function, root.clone()), other.clone()];
                Expr::compare(sides[usize::from(!is_left)].clone(), relation, sides[usize::from(is_left)].clone())
            };
            return match relation {
                _ if self.may_round(root, relation, other, is_left) || !self.is_exact() => with(Function::Floor),
                Relation::Equal => Expr::binary(Operator::And, with(Function::Floor), with(Function::Ceil)),
                Relation::Unequal => Expr::binary(Operator::Or, with(Function::Floor), with(Function::Ceil)),
                _ => with(Function::Ceil),
            };
        }
        Expr::compare(self.spelt(left), relation, self.spelt(right))
    }

    /// With the comparisons in it settled.
    fn within(&mut self, expr: &Expr) -> Expr {
        let Expr::Chain { .. } = expr else { return expr.map(&mut |child| self.within(child)) };
        let links = conditions(expr);
        let links = Vec::from_iter(links.iter().filter_map(Expr::as_comparison));
        let is_harmless = |&(left, relation, right): &(&Expr, Relation, &Expr)| {
            self.may_round(left, relation, right, true) && self.may_round(right, relation, left, false)
        };
        if links.iter().all(is_harmless) {
            return expr.map(&mut |child| self.within(child));
        }
        if !expr.children().into_iter().any(is_root) {
            return expr.map(&mut |child| self.spelt(child));
        }
        let links = links.into_iter().map(|(left, relation, right)| self.link(left, relation, right));
        Expr::joined(Operator::And, links).unwrap_or_else(|| expr.clone())
    }
}

pub fn with_rounding_settled(
    constraint: &Constraint,
    origin: &Origin,
    reading: &Reading,
) -> Result<Constraint, Mistake> {
    let mut rounding = Rounding { reading, is_stuck: false };
    let settled = constraint.map(&mut |expr| rounding.within(expr));
    if rounding.is_stuck {
        let fix = "write `floor(sqrt(n))` if it does, and square both sides if it does not";
        return Err(Mistake::of(origin, "it is not clear whether this root rounds down", fix));
    }
    Ok(settled)
}
