//! What the positions of a line mean: which letters stand for them, which range is whose, and where they count from.

use std::collections::BTreeSet;

use super::context::Context;
use super::reading::{Doubt, Reading};
use super::variable::subscripted;
use crate::mistake::Mistake;
use crate::model::{Constraint, Expr, Operator, Relation, Rule};
use crate::plan::conditions;

const POSITIONS: [&str; 2] = ["i", "j"];

/// The first and the last value that a range gives its positions.
#[derive(Default)]
pub struct Extent {
    pub first: Option<i128>,
    pub last: Option<Expr>,
}

impl Extent {
    pub fn new(first: &Expr, last: Option<Expr>) -> Option<Self> {
        Some(Self { first: Some(first.constant()?.narrow()?.into()), last })
    }

    pub fn of(range: &Expr, positions: &[&str]) -> Self {
        let mut extent = Self::default();
        let is_position = |side: &Expr| positions.iter().any(|position| *side == Expr::name(position));
        for link in conditions(range) {
            let Some((left, relation, right)) = link.as_comparison().filter(|own| own.1.direction() != 0) else {
                continue;
            };
            let (low, high) = if relation.direction() > 0 { (left, right) } else { (right, left) };
            let gap = i128::from(matches!(relation, Relation::Less | Relation::Greater));
            match (is_position(low), is_position(high)) {
                (true, false) => extent.last = Some(high.shifted(-gap)),
                (false, true) => extent.first = Self::new(&low.shifted(gap), None).and_then(|own| own.first),
                _ => {}
            }
        }
        extent
    }

    /// Its first value, if it has as many as `spans` wants.
    pub fn start_if(&self, spans: impl Fn(i128, &Expr) -> bool) -> Option<i128> {
        self.first.filter(|&first| self.last.as_ref().is_some_and(|last| spans(first, last)))
    }
}

/// With another letter for a position.
pub fn renamed(expr: &Expr, from: &str, to: &str, context: &Context) -> Expr {
    expr.replace(&|part| match (part, context.name_of(part)) {
        (Expr::Name(name), _) if name == from => Some(Expr::name(to)),
        (Expr::Name(_) | Expr::Element { .. }, Some(name)) if context.index_of(part) == Some(Expr::name(from)) => {
            Some(subscripted(name, Expr::name(to)))
        }
        _ => None,
    })
}

fn uses(constraint: &Constraint, position: &str, context: &Context) -> bool {
    constraint
        .expressions()
        .into_iter()
        .flat_map(Expr::own_parts)
        .any(|part| *part == Expr::name(position) || context.index_of(part) == Some(Expr::name(position)))
}

/// The positions that a condition is only the range of, as `1 <= i <= n` and `i != j` are.
fn ranged(condition: &Expr, context: &Context) -> Vec<String> {
    let Expr::Chain { sides, .. } = condition else { return Vec::new() };
    let is_bounded = sides.len() > 2
        && sides[0][0].is_constant()
        && !sides[sides.len() - 1].iter().any(|end| {
            context.is_free(end) || matches!(end, Expr::Name(name) if context.is_list(name) && !context.is_count(name))
        });
    let inner = if is_bounded { sides[1..sides.len() - 1].concat() } else { sides.concat() };
    if inner.iter().all(|member| context.is_free(member)) {
        inner.iter().map(Expr::to_string).collect()
    } else {
        Vec::new()
    }
}

/// Gives a range that stands among constraints, as in `1 <= a_i <= 9, 1 <= i <= n`, to those that use its positions.
pub fn attach_ranges(rules: &mut Vec<Rule>, context: &Context) -> Result<(), Mistake> {
    let positions_of = |rule: &Rule| match &rule.constraint {
        Constraint::Holds(condition) => ranged(condition, context),
        _ => Vec::new(),
    };
    while let Some(place) = rules.iter().position(|rule| !positions_of(rule).is_empty()) {
        let range = rules.remove(place);
        let (positions, mut is_used) = (positions_of(&range), false);
        for rule in rules.iter_mut().filter(|rule| positions_of(rule).is_empty()) {
            let (Constraint::Holds(added), true) =
                (&range.constraint, positions.iter().any(|own| uses(&rule.constraint, own, context)))
            else {
                continue;
            };
            is_used = true;
            let and = |known: &Expr| Expr::binary(Operator::And, known.clone(), added.clone());
            rule.constraint = match &rule.constraint {
                Constraint::Holds(then) => Constraint::Over { range: added.clone(), then: then.clone() },
                Constraint::Over { range, then } => Constraint::Over { range: and(range), then: then.clone() },
                _ => return Err(Mistake::of(&range.origin, "this range is not needed here", "remove it")),
            };
        }
        if !is_used && positions.iter().all(|own| context.is_position(own)) {
            let fix = "put it after the constraint that it belongs to, as in `a_i < a_{i+1} (1 <= i < n)`";
            return Err(Mistake::of(&range.origin, "this is a range of positions, and no constraint uses them", fix));
        }
        if !is_used {
            // The plan says which name the layout lacks.
            rules.insert(place, range);
            break;
        }
    }
    Ok(())
}

/// Whether a name of the layout may be meant as a position where it is a subscript: in `1 <= a_k <= 9`, and in
/// `a_k = 0 (1 <= k <= n)`.
fn may_be_position(letter: &str, constraint: &Constraint, context: &Context) -> bool {
    let is_subscripted = |part: &Expr| {
        let is_last = matches!(part, Expr::Element { name, .. } if context.spans_all(1, &Expr::name(letter), name));
        part.written_name().is_some()
            && !is_last
            && part.children().into_iter().any(|index| *index == Expr::name(letter))
    };
    let inner_sides = |condition: &Expr| match condition {
        Expr::Chain { sides, relations } if relations.iter().all(|own| own.direction() != 0) => {
            sides[1..sides.len() - 1].concat()
        }
        _ => Vec::new(),
    };
    match constraint {
        Constraint::Holds(then) => inner_sides(then).iter().any(is_subscripted),
        Constraint::Over { range, .. } => {
            range.parts().into_iter().flat_map(inner_sides).any(|own| own == Expr::name(letter))
        }
        _ => false,
    }
}

/// With `i` and `j` for the other letters that stand for every position, as `u` does in `1 <= f_u < u`.
pub fn with_usual_positions(mut constraint: Constraint, reading: &Reading) -> Constraint {
    let context = reading.context;
    let has_positions = |name: &str| !context.counts(name).is_empty() || context.is_word(name);
    let indexed = constraint.parts().into_iter().filter(|part| context.name_of(part).is_some_and(has_positions));
    let indexes = indexed.flat_map(Expr::children);
    let mut letters = Vec::new();
    for letter in indexes.flat_map(Expr::parts).filter(|part| matches!(part, Expr::Name(_))).map(Expr::to_string) {
        if letter.len() == 1 && !POSITIONS.contains(&&*letter) && !letters.contains(&letter) {
            letters.push(letter);
        }
    }
    for letter in letters {
        let is_position = if context.has(&letter) {
            let is_subscript = reading.notes.borrow().subscripts.contains(&letter);
            is_subscript
                && may_be_position(&letter, &constraint, context)
                && reading.takes_other(Doubt::Index, letter.as_bytes()[0].into())
        } else {
            // The others are likelier counts that the layout has under another name.
            letter.starts_with(char::is_lowercase)
                && !["n", "m"].contains(&&*letter)
                && !context.has_in_any_case(&letter)
        };
        let is_free = |position: &&str| context.is_position(position) && !uses(&constraint, position, context);
        if let Some(position) = POSITIONS.into_iter().find(is_free).filter(|_| is_position) {
            constraint = constraint.map(&mut |expr| renamed(expr, &letter, position, context));
        }
    }
    constraint
}

/// In `a_{i,1} < ... < a_{i,k} (1 <= i <= n)` the range is of the rows, and can only say that all of them are meant.
pub fn without_range_of_rows(rule: &Rule, reading: &Reading) -> Result<Constraint, Mistake> {
    let (context, grids) = (reading.context, &reading.notes.borrow().by_row);
    let (Constraint::Over { range, then } | Constraint::If { condition: range, then }) = &rule.constraint else {
        return Ok(rule.constraint.clone());
    };
    let Some(grid) = grids.iter().find(|grid| then.mentions(grid) && range.any(|part| context.is_free(part))) else {
        return Ok(rule.constraint.clone());
    };
    let rows = context.counts(grid).iter().rev().nth(1);
    let first =
        Extent::of(range, &["i"]).start_if(|first, last| rows.is_some_and(|rows| context.spans(first, last, rows)));
    if first.is_none() || conditions(range).len() != 2 {
        let fix = "leave the range out for all of them, or compare cells, as in `a[i][j] < a[i][j + 1] (2 <= i <= n)`";
        return Err(Mistake::of(&rule.origin, format!("it is not clear which rows `{range}` means"), fix));
    }
    Ok(Constraint::Holds(then.clone()))
}

/// Parentheses after a constraint that name no position, as in `1 <= n (n != 5)`, may add to it or limit it.
pub fn without_false_range(constraint: Constraint, reading: &Reading) -> Constraint {
    match constraint {
        Constraint::Over { range, then }
            if !POSITIONS.iter().any(|position| reading.context.uses(&range, position)) =>
        {
            if reading.takes_other(Doubt::Condition, 0) {
                Constraint::If { condition: range, then }
            } else {
                Constraint::Holds(Expr::binary(Operator::And, then, range))
            }
        }
        other => other,
    }
}

/// `(a_i, b_i) != (a_j, b_j)` for every two rounds is `distinct(a, b)`, which takes no quadratic time.
pub fn as_distinct(constraint: &Constraint, context: &Context) -> Option<Constraint> {
    let in_one_round = |side: &Expr| {
        side.replace(&|part| match (part, context.index_of(part)?) {
            (Expr::Letter { .. }, _) => None,
            (_, index) => Some(Expr::name(context.name_of(part).filter(|_| index == Expr::name("i"))?)),
        })
    };
    let member = |link: &Expr| {
        let (left, Relation::Unequal, right) = link.as_comparison()? else { return None };
        let (member, other) = (in_one_round(left), in_one_round(&renamed(right, "j", "i", context)));
        let is_plain = POSITIONS.iter().all(|position| !context.uses(&member, position));
        (is_plain && member == other && context.uses(left, "i") && !context.uses(right, "i")).then_some(member)
    };
    let links = constraint.demand()?.operands(Operator::Or);
    let members: Vec<Expr> =
        links.into_iter().map(member).collect::<Option<_>>().filter(|all: &Vec<_>| all.len() > 1)?;
    if let Constraint::If { condition: guard, .. } | Constraint::Over { range: guard, .. } = constraint {
        let (extent, count) = (Extent::of(guard, &POSITIONS), context.rounds_of(&members[0]).last()?);
        let is_whole = (extent.first.is_none() && extent.last.is_none())
            || extent.start_if(|first, last| context.spans(first, last, count)).is_some();
        let is_about_positions = |link: &Expr| match link.as_comparison() {
            Some((left, relation, right)) if context.is_free(left) && context.is_free(right) => {
                relation != Relation::Equal
            }
            Some((left, relation, right)) => {
                relation.direction() != 0 && (context.is_free(left) || context.is_free(right))
            }
            None => false,
        };
        if !is_whole || !conditions(guard).iter().all(is_about_positions) {
            return None;
        }
    }
    Some(Constraint::Distinct(members))
}

/// The lists that a closing range is as long as, each with the number that it gives their first element.
pub fn numberings(constraint: &Constraint, context: &Context) -> Vec<(String, i128)> {
    let Constraint::Over { range, then } = constraint else { return Vec::new() };
    let numbering = |part: &Expr| {
        let name = context.name_of(part)?;
        let is_position = |index: &Expr| POSITIONS.iter().any(|position| *index == Expr::name(position));
        let (index, positions) = match part {
            Expr::Cell { index, .. } => (index[1].clone(), vec![index[1].to_string()]),
            _ if conditions(range).iter().any(|link| link.children().into_iter().all(is_position)) => {
                (context.index_of(part)?, POSITIONS.map(String::from).into())
            }
            _ => (context.index_of(part)?, vec![context.index_of(part)?.to_string()]),
        };
        let extent = Extent::of(range, &Vec::from_iter(positions.iter().map(String::as_str)));
        let first = extent.start_if(|first, last| is_position(&index) && context.spans_all(first, last, name))?;
        Some((name.to_owned(), first))
    };
    then.own_parts().into_iter().filter_map(numbering).collect()
}

/// Whether what a constraint says of a name changes with the number of its first element.
fn depends_on_numbering(constraint: &Constraint, name: &str, context: &Context) -> bool {
    let is_beside =
        |index: &Expr| POSITIONS.iter().any(|position| context.excess(index, &Expr::name(position)).is_some());
    let mut own = constraint.parts();
    own.retain(|part| context.name_of(part) == Some(name));
    let is_absolute = |part: &&Expr| {
        matches!(part, Expr::Cell { .. }) || context.index_of(part).is_some_and(|index| !is_beside(&index))
    };
    let has_own_range = numberings(constraint, context).iter().any(|(known, _)| known == name)
        && !context.is_word(name)
        && !constraint.parts().iter().any(|part| matches!(part, Expr::Cell { .. }));
    let without_indexes = constraint.replace(&|part| context.name_of(part).map(Expr::name));
    let has_position = without_indexes
        .expressions()
        .iter()
        .any(|expr| POSITIONS.iter().any(|own| context.is_position(own) && expr.mentions(own)));
    own.iter().any(is_absolute) || (!own.is_empty() && has_position && !has_own_range)
}

/// The numberings that a constraint needs, where some line numbers its lists from elsewhere than 1. A statement keeps
/// to one numbering for a list, and perhaps for others as long. Whoever adds `a[1]` to it may count as the statement
/// does, or as a spec does otherwise.
pub fn needed_numberings(constraint: &Constraint, reading: &Reading) -> Vec<Constraint> {
    let (context, own) = (reading.context, numberings(constraint, reading.context));
    let known = [&own[..], &reading.notes.borrow().numberings, &context.numberings].concat();
    let is_statement = reading.style.is_pasted() || reading.notes.borrow().has_subscript;
    let stated = Vec::from_iter(context.constraints.iter().filter_map(|stated| match stated {
        Constraint::Numbered { name, .. } => Some(name.as_str()),
        _ => None,
    }));
    let names = BTreeSet::from_iter(constraint.parts().into_iter().filter_map(|part| context.name_of(part)));
    let numbering = |name: &str| {
        let is_as_long = |other: &str| context.is_list(name) && context.counts(other) == context.counts(name);
        let of_name = known.iter().find(|(other, _)| other == name);
        let found @ &(_, first) =
            of_name.or_else(|| known.iter().find(|(other, first)| *first != 1 && is_as_long(other)))?;
        let is_stated = stated.contains(&name) || (of_name.is_none() && stated.iter().any(|other| is_as_long(other)));
        if first == 1 || is_stated || !depends_on_numbering(constraint, name, context) {
            return None;
        }
        let is_sure = own.contains(found) || (is_statement && of_name.is_some());
        let first = if !is_sure && reading.takes_other(Doubt::Numbering, 0) { 1 } else { first };
        Some(Constraint::Numbered { name: name.into(), first })
    };
    names.into_iter().filter_map(numbering).collect()
}
