//! The grammar of sets, intervals and tuples. Each becomes comparisons with `and` and `or` between them.

use winnow::prelude::*;
use winnow::token::{any, one_of};

use super::comparison::relation;
use super::dots::{is_dots, unclear};
use super::expression::sum;
use super::input::{
    Enclosure, Input, Parsed, complain, enclosed, expect, listed, next_word, skip, spaces, takes, takes_word,
};
use super::phrase::has_remainder;
use super::plain::closing_bracket;
use crate::model::{Expr, Function, Operator, Relation};

/// With more, the set would not fit on a line when it is printed as comparisons.
const MOST_MEMBERS: usize = 90;

fn all(conditions: impl IntoIterator<Item = Expr>) -> Parsed<Expr> {
    Expr::joined(Operator::And, conditions).map_or_else(unclear, Ok)
}

fn either(conditions: impl IntoIterator<Item = Expr>) -> Parsed<Expr> {
    Expr::joined(Operator::Or, conditions).map_or_else(unclear, Ok)
}

/// Takes `∈`, `in` or their opposites, and gives whether it is membership.
pub fn membership_sign(input: &mut Input) -> Parsed<Option<bool>> {
    let mut ahead = input.clone();
    let is_denied = takes(&mut ahead, "!")? || takes_word(&mut ahead, "not")?;
    if !takes(&mut ahead, "∈")? && !takes_word(&mut ahead, "in")? {
        return Ok(None);
    }
    *input = ahead;
    Ok(Some(!is_denied))
}

/// A member of a set. A word that the layout lacks, or a lone sign, is a text that needs no quotes.
fn member(input: &mut Input) -> Parsed<Expr> {
    spaces(input)?;
    let written = input.split([',', '}']).next().unwrap_or_default().trim_end().to_owned();
    let is_word = !written.is_empty() && written == next_word(input) && !written.contains('_');
    let is_sign = written.len() == 1 && !written.starts_with(|own: char| own.is_alphanumeric() || own == '"');
    if is_sign || (is_word && input.state.reading.context.name_of(&Expr::name(&written)).is_none()) {
        skip(input, written.len());
        return Ok(Expr::Text(written));
    }
    sum(input)
}

fn between(values: &[Expr], ends: [Expr; 2], relations: [Relation; 2], is_member: bool) -> Parsed<Expr> {
    let [low, high] = ends;
    if is_member {
        return Ok(Expr::Chain { sides: vec![vec![low], values.into(), vec![high]], relations: relations.into() });
    }
    let past = |relation| if relation == Relation::Less { Relation::AtMost } else { Relation::Less };
    all(values.iter().map(|value| {
        let below = Expr::compare(value.clone(), past(relations[0]), low.clone());
        Expr::binary(Operator::Or, below, Expr::compare(high.clone(), past(relations[1]), value.clone()))
    }))
}

fn interval(input: &mut Input, values: &[Expr], is_member: bool) -> Parsed<Expr> {
    const FIX: &str = "write a set such as `{1, 2, 5}`, or an interval such as `[1, n]`";
    let Ok(open) = one_of::<_, _, ()>(['[', '(']).parse_next(input) else { return complain("a set is missing", FIX) };
    let low = enclosed(input, Enclosure::List, sum)?;
    if !takes(input, "...")? && !takes(input, "..")? && !takes(input, ";")? {
        expect(input, ",", FIX)?;
    }
    let high = enclosed(input, Enclosure::None, sum)?;
    let is_closed = !takes(input, ")")?;
    if is_closed {
        expect(input, "]", FIX)?;
    }
    let relations = [open == '[', is_closed].map(|is_closed| if is_closed { Relation::AtMost } else { Relation::Less });
    between(values, [low, high], relations, is_member)
}

/// As in `{1, 3, ..., n}`.
fn progression(values: &[Expr], members: &[Expr], dots: usize, is_member: bool) -> Parsed<Expr> {
    let starts: Option<Vec<i64>> = members[..dots].iter().map(|member| member.constant()?.narrow()).collect();
    let (Some(starts @ [first, ..]), Some(last)) = (starts.as_deref(), members[dots + 1..].last()) else {
        return unclear();
    };
    let step = starts.get(1).map_or(1, |&second| i128::from(second) - i128::from(*first));
    let is_even = starts.windows(2).all(|pair| i128::from(pair[1]) - i128::from(pair[0]) == step);
    if !is_even || step < 1 || (step > 1 && !is_member) || matches!(last, Expr::Text(_)) {
        return unclear();
    }
    let within = between(values, [members[0].clone(), last.clone()], [Relation::AtMost; 2], is_member)?;
    let in_step = |value: &Expr| has_remainder(value.clone(), Expr::integer(step), i128::from(*first).rem_euclid(step));
    all([within].into_iter().chain(values.iter().filter(|_| step > 1).map(in_step)))
}

/// That each value is one of the members, or none of them.
pub fn among(values: &[Expr], members: &[Expr], is_member: bool) -> Parsed<Expr> {
    if members.len() * values.len() > MOST_MEMBERS {
        return complain(
            format!("a set may have {MOST_MEMBERS} members"),
            "give its bounds, or use a validator program",
        );
    }
    let compared = |value: &Expr, relation| {
        Vec::from_iter(members.iter().map(|member| Expr::compare(value.clone(), relation, member.clone())))
    };
    let of_value = |value| {
        if is_member { either(compared(value, Relation::Equal)) } else { all(compared(value, Relation::Unequal)) }
    };
    all(values.iter().map(of_value).collect::<Parsed<Vec<_>>>()?)
}

/// What follows `∈`.
pub fn membership(input: &mut Input, values: &[Expr], is_member: bool) -> Parsed<Expr> {
    spaces(input)?;
    if !takes(input, "{")? {
        return interval(input, values, is_member);
    }
    let mut ahead = input.clone();
    if let Ok(first) = enclosed(&mut ahead, Enclosure::List, sum)
        && (takes(&mut ahead, "...")? || takes(&mut ahead, "..")?)
    {
        *input = ahead;
        let last = listed(input, Enclosure::List, sum, "}")?.remove(0);
        return between(values, [first, last], [Relation::AtMost; 2], is_member);
    }
    let mut members = listed(input, Enclosure::List, member, "}")?;
    if let Some(dots) = members.iter().position(is_dots) {
        let letter = |member: &Expr| if let Expr::Text(text) = member { text.parse::<char>().ok() } else { None };
        let Some((first, last)) = letter(&members[0]).zip(members.last().and_then(letter)) else {
            return progression(values, &members, dots, is_member);
        };
        members = (first..=last).take(MOST_MEMBERS + 1).map(|own| Expr::Text(own.into())).collect();
    }
    // Where some are words, the digits among them are words too.
    if members.iter().any(|member| matches!(member, Expr::Text(_))) {
        let as_text =
            |member: Expr| if let Expr::Integer(_) = member { Expr::Text(member.to_string()) } else { member };
        members = members.into_iter().map(as_text).collect();
    }
    let numbers: Option<Vec<i64>> = members.iter().map(|member| member.constant()?.narrow()).collect();
    let is_run =
        numbers.is_some_and(|all| all.len() > 1 && all.windows(2).all(|pair| pair[0].checked_add(1) == Some(pair[1])));
    if is_run && is_member && !input.state.reading.style.has_real_name {
        return between(values, [members[0].clone(), members[members.len() - 1].clone()], [Relation::AtMost; 2], true);
    }
    among(values, &members, is_member)
}

/// Whether `text` starts with values in brackets that have commas between them.
pub fn starts_with_tuple(text: &str) -> bool {
    let text = text.trim_start();
    let Some(close) = closing_bracket(text).filter(|_| text.starts_with(['(', '{'])) else { return false };
    let mut depth = 0;
    let is_outermost_comma = |own: char| {
        depth += i32::from("({[".contains(own)) - i32::from(")}]".contains(own));
        depth == 1 && own == ','
    };
    let inside = &text[..close];
    inside.chars().any(is_outermost_comma) && inside.contains(char::is_alphabetic) && !inside.contains(['<', '>', '='])
}

/// A pair in braces has no order, so it is its lesser and then its greater value.
fn tuple(input: &mut Input) -> Parsed<Vec<Expr>> {
    spaces(input)?;
    if !input.starts_with(['(', '{']) {
        return complain("a tuple is missing", "write `(a, b) != (c, d)`");
    }
    let is_ordered = any.parse_next(input)? == '(';
    let members = listed(input, Enclosure::List, sum, if is_ordered { ")" } else { "}" })?;
    match members.len() {
        _ if members.iter().any(is_dots) => unclear(),
        _ if is_ordered => Ok(members),
        2 => Ok([Function::Min, Function::Max]
            .map(|function| Expr::Call { function, arguments: members.clone() })
            .into()),
        _ => complain("only sets of two can be compared", "write `{u_i, v_i} != {u_j, v_j}`"),
    }
}

/// Tuples are ordered by the first place at which they differ.
fn compared(left: &[Expr], relation: Relation, right: &[Expr]) -> Parsed<Expr> {
    if left.len() != right.len() {
        return complain("these tuples differ in length", "give both the same number of values");
    }
    let link = |place: usize, relation| Expr::compare(left[place].clone(), relation, right[place].clone());
    let (places, last) = (0..left.len(), left.len() - 1);
    let strict = if relation.direction() > 0 { Relation::Less } else { Relation::Greater };
    let decided_at = |place: usize| {
        let equal = (0..place).map(|earlier| link(earlier, Relation::Equal));
        all(equal.chain([link(place, if place == last { relation } else { strict })]))
    };
    match relation {
        Relation::Equal => all(places.map(|place| link(place, relation))),
        Relation::Unequal => either(places.map(|place| link(place, relation))),
        _ => either(places.map(decided_at).collect::<Parsed<Vec<_>>>()?),
    }
}

pub fn tuple_comparison(input: &mut Input) -> Parsed<Expr> {
    let mut lefts = vec![tuple(input)?];
    while takes(input, ",")? {
        lefts.push(tuple(input)?);
    }
    let (relation, rights) = match (membership_sign(input)?, relation(input).ok()) {
        (None, Some(relation)) => (relation, vec![tuple(input)?]),
        (Some(is_member), None) if takes(input, "{")? => {
            let mut rights = vec![tuple(input)?];
            while takes(input, ",")? {
                rights.push(tuple(input)?);
            }
            expect(input, "}", "close the set")?;
            (if is_member { Relation::Equal } else { Relation::Unequal }, rights)
        }
        _ => return complain("this tuple is compared with nothing", "write `(a, b) != (c, d)` or `distinct(a, b)`"),
    };
    let of_left = |left: &Vec<Expr>| {
        let links = rights.iter().map(|right| compared(left, relation, right)).collect::<Parsed<Vec<_>>>()?;
        if relation == Relation::Unequal { all(links) } else { either(links) }
    };
    all(lefts.iter().map(of_left).collect::<Parsed<Vec<_>>>()?)
}
