//! The grammar of `∑`, `max` and `min` before an expression, as in `\sum n \cdot m` and `\sum_{i=1}^n a_i`.

use winnow::prelude::*;
use winnow::token::one_of;

use super::comparison::condition;
use super::context::Context;
use super::expression::{product, signed, sum_sign};
use super::input::{Enclosure, Input, Parsed, complain, enclosed, expect, next_word, spaces, takes, takes_other};
use super::positions::{Extent, renamed};
use super::reading::Doubt;
use crate::model::{Expr, Function, Operator, Relation};

/// What stands under and over the sign.
struct Limits {
    variables: Vec<String>,
    extent: Extent,
}

fn script(input: &mut Input, inside_braces: fn(&mut Input) -> Parsed<Expr>) -> Parsed<Expr> {
    if takes(input, "{")? {
        let inside = enclosed(input, Enclosure::None, inside_braces)?;
        return expect(input, "}", "close the limit, as in `\\sum_{i=1}^{n}`").map(|()| inside);
    }
    spaces(input)?;
    if input.starts_with(char::is_alphabetic) && !input.state.reading.context.has(next_word(input)) {
        return one_of(char::is_alphabetic).map(|letter: char| Expr::Name(letter.into())).parse_next(input);
    }
    signed(input)
}

fn under(input: &mut Input) -> Parsed<Expr> {
    if input.replace(' ', "").starts_with("i,j}") {
        (spaces, 'i', spaces, ',', spaces, 'j').parse_next(input)?;
        return Ok(Expr::binary(Operator::And, Expr::name("i"), Expr::name("j")));
    }
    condition(input)
}

fn limits(input: &mut Input) -> Parsed<Option<Limits>> {
    if !takes(input, "_")? {
        return Ok(None);
    }
    // In `\sum_i^n` the `^` is no power, so a single letter is read alone.
    let lower = match input.chars().next() {
        Some(letter) if letter.is_alphabetic() => one_of(letter).value(Expr::Name(letter.into())).parse_next(input)?,
        _ => script(input, under)?,
    };
    let last = if takes(input, "^")? { Some(script(input, super::expression::sum)?) } else { None };
    let names = |members: Vec<&Expr>| -> Option<Vec<String>> {
        members
            .into_iter()
            .map(|member| if let Expr::Name(name) = member { Some(name.clone()) } else { None })
            .collect()
    };
    let limits = match &lower {
        _ if let Some((variable, Relation::Equal, first)) = lower.as_comparison() => {
            names(vec![variable]).zip(Extent::new(first, last))
        }
        Expr::Chain { sides, .. } if sides.len() == 3 => names(sides[1].iter().collect()).and_then(|variables| {
            let extent = Extent::of(&lower, &[&variables[0]]);
            (extent.first.is_some() && extent.last.is_some()).then_some((variables, extent))
        }),
        _ => names(lower.operands(Operator::And)).zip(Some(Extent { first: last.as_ref().map(|_| 1), last })),
    };
    match limits {
        Some((variables, extent)) => Ok(Some(Limits { variables, extent })),
        None => {
            complain("these limits are not understood", "write `\\sum_{i=1}^{n} a_i`, or `sum(a)` for a whole list")
        }
    }
}

/// The product after the sign, and those terms after it that are read as part of it.
fn body(input: &mut Input, context: &Context) -> Parsed<Expr> {
    let mut body = product(input)?;
    loop {
        let mut ahead = input.clone();
        let Some(operator) = sum_sign(&mut ahead)? else { return Ok(body) };
        if ahead.trim_start().starts_with('∑') || ["sum", "min", "max"].contains(&next_word(&ahead)) {
            return Ok(body);
        }
        let (term, depth) = (product(&mut ahead)?, context.rounds_of(&body).len());
        if depth == 0 || context.rounds_of(&term).len() < depth || !takes_other(input, Doubt::SumEnd) {
            return Ok(body);
        }
        (body, *input) = (Expr::binary(operator, body, term), ahead);
    }
}

/// With each cell `a[i][variable]` as `a`, which a total takes row by row. Nothing if there is another kind of cell.
fn in_one_row(body: &Expr, variable: &str, context: &Context) -> Option<Expr> {
    let in_row = body.replace(&|part| match part {
        Expr::Cell { name, index }
            if index[1] == Expr::name(variable) && matches!(&index[0], Expr::Name(row) if row != variable) =>
        {
            Some(Expr::name(name))
        }
        _ => None,
    });
    (!in_row.any(|part| matches!(part, Expr::Cell { .. })) && !context.uses(&in_row, variable)).then_some(in_row)
}

fn over_limits(input: &Input, function: Function, body: &Expr, limits: &Limits) -> Parsed<Expr> {
    let (reading, Limits { variables, extent }) = (input.state.reading, limits);
    let (context, variable) = (reading.context, &variables[0]);
    let unclear = || {
        let fix = format!("write `{0}(a)` for a whole list, and `{0}(a[i][j])` for a whole grid", function.name());
        complain("it is not clear which values these limits mean", fix)
    };
    let has_cells = body.own_parts().iter().any(|part| matches!(part, Expr::Cell { .. }));
    let has_other_position = ["i", "j"].iter().any(|other| other != variable && context.uses(body, other));
    let own = match &variables[..] {
        [row, column] if has_cells => renamed(&renamed(body, column, "j", context), row, "i", context),
        [_] if has_cells && let Some(in_row) = in_one_row(body, variable, context) => {
            reading.note_by_row(body);
            in_row
        }
        [_] if !has_cells && !has_other_position => renamed(body, variable, "i", context),
        _ => return unclear(),
    };
    let rounds = context.rounds_of(&own);
    let Some((count, outer)) = rounds.split_last() else { return unclear() };
    let (Some(first), Some(last)) = (extent.first, &extent.last) else {
        return if extent.first.is_none_or(|first| first == 1) { Ok(Expr::call(function, own)) } else { unclear() };
    };
    if rounds.iter().rev().take(variables.len()).all(|count| context.spans(first, last, count)) {
        let names = own.own_parts().into_iter().filter_map(|part| context.name_of(part));
        names
            .filter(|name| context.counts(name).last() == Some(count))
            .for_each(|name| reading.note_numbering(name, first));
        return Ok(Expr::call(function, own));
    }
    let is_of_outer = outer.iter().any(|count| context.spans(first, last, count));
    match last {
        _ if function != Function::Sum || has_cells || is_of_outer || first < 1 => unclear(),
        Expr::Name(_) if context.is_free(last) && first == 1 && ["i", "j", "k"].contains(&&*last.to_string()) => {
            Ok(Expr::call(Function::SoFar, own))
        }
        _ if last.any(|part| context.is_free(part)) => unclear(),
        _ => {
            let sides = [Expr::integer(first), Expr::name("i"), last.clone()].map(|side| vec![side]).into();
            let is_within = Expr::Chain { sides, relations: vec![Relation::AtMost; 2] };
            Ok(Expr::call(function, Expr::binary(Operator::Multiply, is_within, own)))
        }
    }
}

/// Leaves outside the total the last factors that are the same in all its rounds, as the 2 of `\sum a_i / 2` is.
fn total(input: &Input, function: Function, body: &Expr, limits: Option<&Limits>) -> Parsed<Expr> {
    let context = input.state.reading.context;
    if let Expr::Binary {
        operator: operator @ (Operator::Multiply | Operator::Divide | Operator::Remainder),
        left,
        right,
    } = body
        && context.rounds_of(right).len() < context.rounds_of(left).len()
        && !right.any(|part| context.is_free(part))
    {
        return Ok(Expr::binary(*operator, total(input, function, left, limits)?, Expr::clone(right)));
    }
    limits.map_or_else(|| Ok(Expr::call(function, body.clone())), |limits| over_limits(input, function, body, limits))
}

/// What follows the sign.
pub fn series(input: &mut Input, function: Function) -> Parsed<Expr> {
    let start = input.clone();
    let limits = limits(input)?;
    let body = body(input, input.state.reading.context)?;
    total(input, function, &body, limits.as_ref()).inspect_err(|_| *input = start)
}
