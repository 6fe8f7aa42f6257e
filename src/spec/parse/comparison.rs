//! The grammar of comparisons, and of the `and` and `or` between them.

use winnow::combinator::{alt, opt, preceded};
use winnow::prelude::*;

use super::dots::{self, is_dots};
use super::expression::{signed, starts_with_modulus, sum};
use super::input::{Enclosure, Input, Parsed, complain, expect, next_word, spaces, takes, takes_other, takes_word};
use super::phrase::{has_remainder, said_of_values};
use super::reading::Doubt;
use super::sets::{among, membership, membership_sign, starts_with_tuple, tuple_comparison};
use crate::model::{Expr, Operator, Relation};

pub fn relation(input: &mut Input) -> Parsed<Relation> {
    let sign = alt((
        "<=".value(Relation::AtMost),
        ">=".value(Relation::AtLeast),
        alt((("!", spaces, "=").void(), "<>".void())).value(Relation::Unequal),
        alt(("==", "=")).value(Relation::Equal),
        "<".value(Relation::Less),
        ">".value(Relation::Greater),
    ));
    let mut ahead = input.clone();
    let found = preceded(spaces, sign).parse_next(&mut ahead)?;
    *input = ahead;
    Ok(found)
}

fn is_bare(expr: &Expr) -> bool {
    match expr {
        Expr::Bars(inner) => is_bare(inner),
        other => other.written_name().is_some(),
    }
}

/// The values that follow with commas before them and could share a side, each with the input before and after it.
fn after_commas<'a>(input: &Input<'a>, known: &[&Expr]) -> Parsed<Vec<(Input<'a>, Expr, Input<'a>)>> {
    let (mut found, mut ahead) = (Vec::new(), input.clone());
    while ahead.state.enclosure == Enclosure::None {
        let before = ahead.clone();
        let next = if takes(&mut ahead, ",")? && !starts_with_tuple(&ahead) { sum(&mut ahead).ok() } else { None };
        let is_keyword = |next: &Expr| ["if", "for", "when", "where", "and"].contains(&&*next.to_string());
        match next
            .filter(|next| !next.is_constant() && !next.is_condition() && !known.contains(&next) && !is_keyword(next))
        {
            Some(next) if is_dots(&next) || found.iter().all(|(_, own, _)| *own != next) => {
                found.push((before, next, ahead.clone()))
            }
            _ => break,
        }
    }
    Ok(found)
}

/// One side of a comparison: a value, or several that share it.
///
/// A comma starts another constraint where sharing could not be meant: at a number, at a name that the chain already
/// has (`1 <= u, v <= n, u < v`), and between relations that do not point the same way (`k <= n, m >= 1`). It shares
/// where it stands between names just after a number (`1 <= u, v <= n`). Elsewhere it may do either.
fn side(input: &mut Input, earlier: &[Vec<Expr>], before: Option<Relation>) -> Parsed<Vec<Expr>> {
    input.state.relation = before;
    let mut members = vec![sum(input)?];
    if members[0].is_constant() || members[0].is_condition() {
        return Ok(members);
    }
    let known = Vec::from_iter(earlier.iter().flatten().chain(&members));
    let others = after_commas(input, &known)?;
    let Some(mut end) = others.last().map(|(_, _, end)| end.clone()) else { return Ok(members) };
    let says_more = membership_sign(&mut end.clone())?.is_some()
        || ["is", "are"].contains(&next_word(&end))
        || end.trim_start().starts_with(['|', '≡']);
    let after = opt(relation).parse_next(&mut end)?;
    let must_part = before
        .is_some_and(|before| says_more || after.is_some_and(|after| before.direction() * after.direction() != 1));
    let is_bound = |own: &Expr| own.is_constant() || matches!(own, Expr::Negative(_));
    let follows_bound = matches!(earlier, [only] if only.iter().all(is_bound));
    let (count, has_dots) = (others.len(), others.iter().any(|(_, own, _)| is_dots(own)));
    for (place, (comma, next, end)) in others.into_iter().enumerate() {
        let last = &members[members.len() - 1];
        let are_names = is_bare(last) && is_bare(&next);
        let shares = match before {
            None => true,
            _ if must_part => place + 1 < count && are_names && !has_dots && !takes_other(&comma, Doubt::Comma),
            _ if after.is_none() || (are_names && follows_bound) || (has_dots && place > 0) => true,
            _ if are_names || (follows_bound && !last.any(Expr::is_total) && !next.any(Expr::is_total)) => {
                !takes_other(&comma, Doubt::Comma)
            }
            _ => false,
        };
        if !shares {
            break;
        }
        members.push(next);
        *input = end;
    }
    dots::in_list(input, members)
}

fn modulus(input: &mut Input) -> Parsed<Expr> {
    let has_brackets = takes(input, "(")?;
    if !takes_word(input, "mod")? && !takes_word(input, "pmod")? {
        spaces(input)?;
        return complain("the modulus is missing", "write `a % m = 1`");
    }
    let modulus = sum(input)?;
    if has_brackets {
        expect(input, ")", "close the modulus")?;
    }
    Ok(modulus)
}

/// As in `n ≡ 1 (mod 2)`. After `=` and a number, as in `n = 1 mod 2`, a `mod` can only be that of a congruence.
fn congruence(input: &mut Input, values: &[Expr]) -> Parsed<Option<Expr>> {
    let mut ahead = input.clone();
    let is_denied = takes(&mut ahead, "!")?;
    let is_sure = takes(&mut ahead, "≡")?;
    if !is_sure && (!input.contains("mod") || input.state.depth > 1 || !takes(&mut ahead, "=")?) {
        return Ok(None);
    }
    ahead.state.stops_at_mod = true;
    let other = sum(&mut ahead);
    ahead.state.stops_at_mod = false;
    let has_modulus = |other: &Expr| starts_with_modulus(&ahead) || (other.is_constant() && next_word(&ahead) == "mod");
    if !is_sure && !other.as_ref().is_ok_and(has_modulus) {
        return Ok(None);
    }
    *input = ahead;
    let (other, modulus) = (other?, modulus(input)?);
    let reduced = |value: &Expr| Expr::binary(Operator::Remainder, value.clone(), modulus.clone());
    let rest = if other == Expr::integer(0) {
        other
    } else {
        reduced(&other).constant().map_or_else(|| reduced(&other), Expr::Integer)
    };
    let relation = if is_denied { Relation::Unequal } else { Relation::Equal };
    Ok(Expr::joined(Operator::And, values.iter().map(|value| Expr::compare(reduced(value), relation, rest.clone()))))
}

/// What may follow the first side in place of a chain: a set, a congruence, `= ±1`, or `| n` for "divides".
fn said_of(input: &mut Input, values: &[Expr]) -> Parsed<Option<Expr>> {
    if let Some(is_member) = membership_sign(input)? {
        return membership(input, values, is_member).map(Some);
    }
    let mut ahead = input.clone();
    let is_denied = takes(&mut ahead, "!")?;
    if let ([divisor], 1) = (values, input.matches('|').count() % 2)
        && input.state.depth <= 1
        && takes(&mut ahead, "|")?
    {
        *input = ahead;
        let mut divides = has_remainder(sum(input)?, divisor.clone(), 0);
        if let (Expr::Chain { relations, .. }, true) = (&mut divides, is_denied) {
            relations[0] = Relation::Unequal;
        }
        return Ok(Some(divides));
    }
    if takes(&mut ahead, "=")? && takes(&mut ahead, "±")? {
        *input = ahead;
        let size = signed(input)?;
        return among(values, &[Expr::Negative(Box::new(size.clone())), size], !is_denied).map(Some);
    }
    congruence(input, values)
}

/// In `1 <= u != v <= n` both names have both bounds, and `a != b != c` may be about `a` and `c` too.
fn with_inequalities(input: &Input, sides: Vec<Vec<Expr>>, relations: Vec<Relation>) -> Expr {
    let is_unequal = |relation: &Relation| *relation == Relation::Unequal;
    let start = relations.iter().position(is_unequal).unwrap_or(0);
    let end = start + relations[start..].iter().take_while(|relation| is_unequal(relation)).count();
    let is_bounded =
        start > 0 && end < relations.len() && relations[start - 1].direction() * relations[end].direction() == 1;
    if end == start || (end - start == 1 && !is_bounded) {
        return Expr::Chain { sides, relations };
    }
    let all_differ = end - start > 1 && takes_other(input, Doubt::Unequal);
    let pairs = (start..=end).flat_map(|later| (start..later).map(move |earlier| [earlier, later]));
    let differ = pairs.filter(|[earlier, later]| all_differ || earlier + 1 == *later).map(|pair| Expr::Chain {
        sides: pair.map(|place| sides[place].clone()).into(),
        relations: vec![Relation::Unequal],
    });
    let shared = [&sides[..start], &[sides[start..=end].concat()], &sides[end + 1..]].concat();
    let bounds = Expr::Chain { sides: shared, relations: [&relations[..start], &relations[end..]].concat() };
    let links = (sides.len() > end - start + 1).then_some(bounds).into_iter().chain(differ);
    Expr::joined(Operator::And, links).unwrap_or(Expr::Chain { sides: sides.clone(), relations })
}

/// The numbers that follow in `t = 1, 2, 3`.
fn further_numbers(input: &mut Input) -> Parsed<Vec<Expr>> {
    let (mut numbers, mut ahead) = (Vec::new(), input.clone());
    while input.state.enclosure == Enclosure::None && takes(&mut ahead, ",")? {
        let stands_alone = |rest: &str| rest.trim_start().chars().next().is_none_or(|next| ",;.()".contains(next));
        match sum(&mut ahead) {
            Ok(number) if number.is_constant() && stands_alone(&ahead) => numbers.push(number),
            _ => break,
        }
        *input = ahead.clone();
    }
    Ok(numbers)
}

fn chain(input: &mut Input) -> Parsed<Expr> {
    if starts_with_tuple(input) && input.state.enclosure == Enclosure::None {
        return tuple_comparison(input);
    }
    if let Some(said) = said_of_values(input)? {
        return Ok(said);
    }
    let outer = input.state.relation;
    let (mut sides, mut relations) = (vec![side(input, &[], None)?], Vec::new());
    if let Some(said) = said_of(input, &sides[0])? {
        return Ok(said);
    }
    while let Some(relation) = opt(relation).parse_next(input)? {
        relations.push(relation);
        sides.push(side(input, &sides, Some(relation))?);
    }
    input.state.relation = outer;
    if let ([subjects, first], [relation @ (Relation::Equal | Relation::Unequal)]) = (&sides[..], &relations[..])
        && subjects.len() == 1
        && first[0].is_constant()
        && let others @ [_, ..] = &further_numbers(input)?[..]
    {
        return among(subjects, &[first, others].concat(), *relation == Relation::Equal);
    }
    match (&relations[..], &sides[0][..]) {
        ([], [only]) => Ok(only.clone()),
        ([], _) => complain("these names have no bound", "compare them with something, as in `1 <= u, v <= n`"),
        _ if let Some(dots) = sides.iter().position(|side| is_dots(&side[0])) => {
            dots::in_chain(input, &sides, &relations, dots)
        }
        _ => Ok(with_inequalities(input, sides, relations)),
    }
}

fn conjunction(input: &mut Input) -> Parsed<Expr> {
    let mut value = chain(input)?;
    while takes_word(input, "and")? {
        value = Expr::binary(Operator::And, value, chain(input)?);
    }
    Ok(value)
}

/// Any expression.
pub fn condition(input: &mut Input) -> Parsed<Expr> {
    let mut latest = conjunction(input)?;
    let mut value = latest.clone();
    while takes_word(input, "or")? {
        let next = conjunction(input)?;
        latest = match latest.as_comparison() {
            // As in `c = 0 or 1`.
            Some((subject, Relation::Equal, _)) if !next.is_condition() => {
                Expr::compare(subject.clone(), Relation::Equal, next)
            }
            _ => next,
        };
        value = Expr::binary(Operator::Or, value, latest.clone());
    }
    Ok(value)
}
