//! The grammar of a name with its subscripts: `a_i`, `a_{i+1}`, `a[i][j]`, and the `ai` that a copy makes of `aᵢ`.

use winnow::ascii::digit1;
use winnow::combinator::opt;
use winnow::prelude::*;

use super::context::Context;
use super::expression::sum;
use super::input::{Enclosure, Input, Parsed, complain, listed, nested, next_word, skip, takes_other};
use super::reading::Doubt;
use crate::model::Expr;
use crate::number::Number;

/// A name at an index. `a_i` stays a name, since its `i` is a position even where the layout has an `i`.
pub fn subscripted(name: &str, index: Expr) -> Expr {
    match &index {
        Expr::Name(position) if position == "i" || position == "j" => Expr::Name(format!("{name}_{position}")),
        _ => Expr::element(name, index),
    }
}

fn integer(digits: &str) -> Option<Expr> {
    Number::from_digits(digits.as_bytes()).map(Expr::Integer)
}

/// Whether a word is single letters of the layout side by side, as `HW` is, perhaps with a subscript on the last.
fn is_product(word: &str, context: &Context) -> bool {
    let letters = word.split('_').next().unwrap_or(word);
    !letters.is_empty() && letters.chars().all(|letter| context.has(letter.encode_utf8(&mut [0; 4])))
}

/// What follows an `_`.
fn subscript(input: &mut Input) -> Parsed<Vec<Expr>> {
    let context = input.state.reading.context;
    let two_letters = |run: &str| {
        let is_free =
            |letter: char| "ij".contains(letter) || (letter.is_lowercase() && !context.has(&letter.to_string()));
        let are_two = run.chars().count() == 2 && run.chars().all(is_free) && !context.has(run);
        are_two.then(|| Vec::from_iter(run.chars().map(|letter| Expr::Name(letter.into()))))
    };
    if opt('{').parse_next(input)?.is_some() {
        let indexes = listed(input, Enclosure::List, sum, "}")?;
        return Ok(match &indexes[..] {
            [Expr::Name(run)] => two_letters(run).unwrap_or(indexes),
            _ => indexes,
        });
    }
    if let Some(digits) = opt(digit1).parse_next(input)? {
        return Ok(Vec::from_iter(integer(digits)));
    }
    let word = next_word(input);
    let run = word.split('_').next().unwrap_or(word);
    let Some(first) = run.chars().next() else {
        return complain("the subscript is missing", "write `a_i` or `a_{i+1}`");
    };
    if let Some(indexes) = two_letters(run).filter(|_| run.starts_with(['i', 'j'])) {
        skip(input, run.len());
        return Ok(indexes);
    }
    if context.has(run) && !["i", "j"].contains(&run) {
        return Ok(vec![nested(input, variable)?]);
    }
    // In LaTeX `a_ib_i` is a product.
    let own = if is_product(&word[first.len_utf8()..], context) { &run[..first.len_utf8()] } else { run };
    skip(input, own.len());
    Ok(vec![Expr::name(own)])
}

/// The subscripts that a copy left as the end of a word.
fn lost_subscripts(input: &Input, name: &str, rest: &str) -> Option<Vec<Expr>> {
    let context = input.state.reading.context;
    let is_its_count =
        || context.is_list(name) && context.counts(name).last().into_iter().flatten().any(|count| count.mentions(rest));
    match rest {
        "i" | "j" => Some(vec![Expr::name(rest)]),
        "ij" => Some(vec![Expr::name("i"), Expr::name("j")]),
        _ if is_its_count() => Some(vec![Expr::name(rest)]),
        // Without dots nearby, `x2` is as likely a square.
        _ if context.is_list(name) && input.contains("..") => Some(vec![integer(rest)?]),
        _ => None,
    }
}

/// Takes the `+1` of `ai+1` into the subscript, if that is the way to read it.
fn with_lost_step(input: &mut Input, index: Expr) -> Expr {
    let rest = input.trim_start();
    let step = if rest.starts_with('+') { 1 } else { -1 };
    let after = rest.strip_prefix(['+', '-']).and_then(|after| after.trim_start().strip_prefix('1'));
    let is_alone = |after: &&str| !after.starts_with(|next: char| next.is_alphanumeric());
    match after.filter(is_alone).map(str::len) {
        Some(left) if !index.is_constant() && takes_other(input, Doubt::Subscript) => {
            skip(input, input.len() - left);
            index.shifted(step)
        }
        _ => index,
    }
}

/// The name that a word starts with, and the subscripts that the rest of the word is.
fn head<'a>(input: &mut Input<'a>) -> (&'a str, Vec<Expr>) {
    let (word, context) = (next_word(input), input.state.reading.context);
    if let Some(name) = context.spelt(word).filter(|_| !word.ends_with('_')) {
        skip(input, word.len());
        return (name, Vec::new());
    }
    for (end, _) in word.char_indices().rev().filter(|&(end, _)| context.has(&word[..end])) {
        let (name, rest) = word.split_at(end);
        if let Some(mut indexes) = lost_subscripts(input, name, rest) {
            skip(input, word.len());
            let last = indexes.pop().map(|last| with_lost_step(input, last));
            return (name, indexes.into_iter().chain(last).collect());
        }
        if rest.starts_with('_') || (name.chars().count() == 1 && is_product(rest, context)) {
            skip(input, end);
            return (name, Vec::new());
        }
    }
    // What the layout lacks may still be one of its names with the subscript in braces.
    let name = word.strip_suffix('_').unwrap_or(word);
    skip(input, name.len());
    (name, Vec::new())
}

/// The name of the layout that has its last subscript in it, as `x1` has for `x_{1}` and for `x_{i,1}`.
fn with_subscript_in_name<'a>(name: &str, indexes: &mut Vec<Expr>, context: &'a Context) -> Option<&'a str> {
    let last = indexes.last().filter(|last| matches!(last, Expr::Name(_) | Expr::Integer(_)))?;
    let whole = context.spelt(&format!("{name}_{last}"))?;
    indexes.pop();
    Some(whole)
}

pub fn variable(input: &mut Input) -> Parsed<Expr> {
    let (start, reading) = (input.checkpoint(), input.state.reading);
    let context = reading.context;
    let (name, mut indexes) = head(input);
    while opt('_').parse_next(input)?.is_some() {
        indexes.extend(subscript(input)?);
    }
    // A copy makes `ai,j` of `a_{i,j}`.
    let is_lost_column = input.strip_prefix(",j").is_some_and(|rest| !rest.starts_with(char::is_alphanumeric));
    if indexes == [Expr::name("i")] && is_lost_column && context.is_position("j") {
        skip(input, 2);
        indexes.push(with_lost_step(input, Expr::name("j")));
    }
    let name = with_subscript_in_name(name, &mut indexes, context).unwrap_or(name);
    let subscripts = indexes.len();
    let names = indexes.iter().flat_map(Expr::parts).filter(|part| matches!(part, Expr::Name(_)));
    reading.notes.borrow_mut().subscripts.extend(names.map(ToString::to_string));
    reading.notes.borrow_mut().has_subscript |= subscripts > 0;
    while opt('[').parse_next(input)?.is_some() {
        indexes.extend(listed(input, Enclosure::List, sum, "]")?);
    }
    let is_every_one = |(place, index): (usize, &Expr)| {
        matches!(index, Expr::Name(_)) && context.is_free(index) && !indexes[..place].contains(index)
    };
    Ok(match &indexes[..] {
        [] => Expr::name(name),
        [index @ (Expr::Name(_) | Expr::Integer(_))] if subscripts == 1 && !context.has(name) => {
            Expr::Name(format!("{name}_{index}"))
        }
        [index] if subscripts == 1 => subscripted(name, index.clone()),
        [index] => Expr::element(name, index.clone()),
        [row, column] => Expr::Cell { name: name.into(), index: Box::new([row.clone(), column.clone()]) },
        _ if indexes.iter().enumerate().all(is_every_one) => Expr::name(name),
        _ => {
            input.reset(&start);
            let fix = format!("write `{name}` for every element, or use a validator program");
            return complain("three subscripts can only stand for every element alike", fix);
        }
    })
}
