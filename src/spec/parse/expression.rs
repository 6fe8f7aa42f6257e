//! The grammar of arithmetic, on plain text. Every parser here skips the spaces before what it reads.

use winnow::ascii::{digit1, space0};
use winnow::combinator::{alt, not, opt, peek, preceded, terminated};
use winnow::error::{ContextError, ErrMode};
use winnow::prelude::*;
use winnow::stream::{LocatingSlice, Stateful};
use winnow::token::{any, one_of, take, take_while};

use super::comparison::condition;
use super::plain::quoted_length;
use crate::model::{Expr, Function, Operator};
use crate::number::{MOST_DIGITS, Number};
use judge_primitives::text::nearest;

/// How deep the brackets, signs and powers of an expression may nest.
pub const DEEPEST: usize = 24;
/// How many names and numbers a line may hold.
pub const MOST_OPERANDS: usize = 200;

/// The problem and the fix for any other use of two subscripts.
pub const ONLY_EVERY_CELL: [&str; 2] = [
    "two subscripts can only stand for every cell of a grid alike",
    "write a bound such as `0 <= a_{i,j} <= 9`; a diagonal, a symmetry or a part of a grid needs a validator program",
];

#[derive(Clone, Debug, Default)]
pub struct Tally {
    depth: usize,
    operands: usize,
    /// Inside braces or a call, a comma only ever separates.
    pub enclosed: bool,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Complaint {
    pub problem: String,
    pub fix: String,
}

pub type Input<'a> = Stateful<LocatingSlice<&'a str>, Tally>;
pub type Parsed<T> = ModalResult<T, ContextError<Complaint>>;

/// Gives up, at the place that the input has reached.
pub fn complain<T>(problem: impl Into<String>, fix: impl Into<String>) -> Parsed<T> {
    let mut error = ContextError::new();
    error.push(Complaint { problem: problem.into(), fix: fix.into() });
    Err(ErrMode::Cut(error))
}

pub fn spaces(input: &mut Input) -> Parsed<()> {
    space0.void().parse_next(input)
}

/// Takes `sign` if it comes next.
pub fn takes(input: &mut Input, sign: &str) -> Parsed<bool> {
    Ok(opt((spaces, sign)).parse_next(input)?.is_some())
}

pub fn expect(input: &mut Input, sign: &str, fix: &str) -> Parsed<()> {
    spaces(input)?;
    if takes(input, sign)? { Ok(()) } else { complain(format!("`{sign}` is missing"), fix) }
}

pub fn word<'a>(input: &mut Input<'a>) -> Parsed<&'a str> {
    let rest = take_while(0.., |next: char| next.is_alphanumeric() || next == '_' || next == '\'');
    preceded(spaces, (one_of(char::is_alphabetic), rest).take()).parse_next(input)
}

/// Takes `keyword` if it comes next as a whole word.
pub fn takes_word(input: &mut Input, keyword: &str) -> Parsed<bool> {
    Ok(opt(word.verify(|found: &str| found == keyword)).parse_next(input)?.is_some())
}

pub fn text(input: &mut Input) -> Parsed<String> {
    (spaces, peek('"')).parse_next(input)?;
    let quoted = &input[..quoted_length(input)];
    let Some(inside) = quoted[1..].strip_suffix('"') else {
        return complain("these quotes never close", "add a `\"` after the word");
    };
    let (mut text, mut escaped) = (String::new(), false);
    for character in inside.chars() {
        escaped = character == '\\' && !escaped;
        if !escaped {
            text.push(character);
        }
    }
    take(quoted.chars().count()).value(text).parse_next(input)
}

fn number(input: &mut Input) -> Parsed<Expr> {
    let start = input.checkpoint();
    let mut digits = digit1.parse_next(input)?.to_owned();
    let mut thousands = opt(preceded(',', digit1.verify(|group: &str| group.len() == 3)));
    while !input.state.enclosed
        && let Some(group) = thousands.parse_next(input)?
    {
        digits += group;
    }
    let decimals = opt(preceded('.', digit1)).parse_next(input)?.unwrap_or("");
    let exponent = opt(preceded(one_of(['e', 'E']), (opt(one_of(['+', '-'])), digit1).take())).parse_next(input)?;
    let shift = exponent.map_or(Some(0), |exponent| exponent.parse::<i16>().ok());
    let shift = shift.map(|shift| i64::from(shift) - decimals.len() as i64);
    let fits = |shift: &i64| digits.len() + shift.unsigned_abs() as usize <= MOST_DIGITS;
    let (Some(shift), Some(units)) = (shift.filter(fits), Number::from_digits((digits.clone() + decimals).as_bytes()))
    else {
        input.reset(&start);
        return complain(
            "this number has too many digits",
            "describe such a token as a word: `n ~ [1-9][0-9]{0,99999}`",
        );
    };
    let scale = Number::power_of_ten(shift.unsigned_abs() as usize);
    let value = if shift < 0 { units.over(&scale).unwrap_or(units) } else { &units * &scale };
    let is_real = !value.is_integer() || (!decimals.is_empty() && exponent.is_none());
    Ok(if is_real { Expr::Real(value) } else { Expr::Integer(value) })
}

/// Runs `parser` as inside braces or a call.
fn enclosed<T>(input: &mut Input, parser: impl FnOnce(&mut Input) -> Parsed<T>) -> Parsed<T> {
    let outside = std::mem::replace(&mut input.state.enclosed, true);
    let parsed = parser(input);
    input.state.enclosed = outside;
    parsed
}

/// What follows the `(` of a call.
pub fn arguments(input: &mut Input) -> Parsed<Vec<Expr>> {
    enclosed(input, |input| {
        let mut arguments = vec![condition(input)?];
        while takes(input, ",")? {
            arguments.push(condition(input)?);
        }
        expect(input, ")", "close the call after its arguments")?;
        Ok(arguments)
    })
}

/// A grid's cell, from its second subscript on. Only `i` and then `j` stand for each cell.
fn cell(input: &mut Input, name: &str, row: &Expr, close: &str) -> Parsed<Expr> {
    let start = input.checkpoint();
    if *row == Expr::name("i") && takes_word(input, "j")? && takes(input, close)? {
        return Ok(Expr::Name(format!("{name}_ij")));
    }
    input.reset(&start);
    let [problem, fix] = ONLY_EVERY_CELL;
    complain(problem, fix)
}

/// What follows `name_{`.
fn subscript(input: &mut Input, name: &str) -> Parsed<Expr> {
    let index = enclosed(input, sum)?;
    if takes(input, ",")? {
        return cell(input, name, &index, "}");
    }
    expect(input, "}", "close the subscript, as in `a_{i+1}`")?;
    Ok(match index {
        Expr::Name(_) | Expr::Integer(_) => Expr::Name(format!("{name}_{index}")),
        _ => Expr::Element { name: name.into(), index: Box::new(index) },
    })
}

/// `⌊…⌋`, in which a fraction is a division that rounds down.
fn floor(input: &mut Input) -> Parsed<Expr> {
    let start = input.checkpoint();
    let mut inside = terminated(preceded(any, sum), closing("⌋")).parse_next(input)?;
    if let Expr::Binary { operator: operator @ Operator::Fraction, .. } = &mut inside {
        *operator = Operator::Divide;
    }
    let mut has_fraction = false;
    inside.walk(&mut |part| has_fraction |= matches!(part, Expr::Binary { operator: Operator::Fraction, .. }));
    if has_fraction {
        input.reset(&start);
        return complain(
            "only a single fraction can be rounded down",
            "multiply out, or write `/` for division that rounds down",
        );
    }
    Ok(inside)
}

fn named(input: &mut Input) -> Parsed<Expr> {
    let start = input.checkpoint();
    let name = word(input)?;
    if let Some(function) = Function::ALL.into_iter().find(|function| function.name() == name) {
        if takes(input, "(")? {
            return Ok(Expr::Call { function, arguments: arguments(input)? });
        }
        // As in `∑ n` and `\sqrt{n}`.
        let operand = (not(word.verify(|next: &str| ["and", "or"].contains(&next))), spaces, any);
        let next = opt(peek(operand)).parse_next(input)?.map(|(_, _, next)| next);
        if next.is_some_and(|next| next.is_alphabetic() || next == '{' || (next == '|' && function == Function::Sum)) {
            return Ok(Expr::Call { function, arguments: vec![signed(input)?] });
        }
    }
    if name == "frac" && input.starts_with('{') {
        return Ok(Expr::binary(Operator::Fraction, atom(input)?, atom(input)?));
    }
    if let Some(name) = name.strip_suffix('_')
        && takes(input, "{")?
    {
        return subscript(input, name);
    }
    if opt('[').parse_next(input)?.is_some() {
        let index = Box::new(sum(input)?);
        expect(input, "]", "close the index, as in `a[i - 1]`")?;
        if takes(input, "[")? {
            return cell(input, name, &index, "]");
        }
        return Ok(Expr::Element { name: name.into(), index });
    }
    if input.starts_with('(') && name.chars().count() > 1 {
        let known = Function::ALL.map(Function::name).into_iter().chain(super::constraint::PROPERTIES);
        input.reset(&start);
        return match nearest(name, known).unwrap_or_default() {
            same if same == name => complain(format!("`{name}` is no value"), "write it as a constraint of its own"),
            other => complain(format!("there is no function `{name}`"), format!("did you mean `{other}`?")),
        };
    }
    Ok(Expr::name(name))
}

fn atom(input: &mut Input) -> Parsed<Expr> {
    spaces(input)?;
    input.state.operands += 1;
    if input.state.operands > MOST_OPERANDS {
        return complain(format!("a line may hold {MOST_OPERANDS} names and numbers"), "split it into several");
    }
    match input.chars().next() {
        Some('0'..='9') => number(input),
        Some('"') => text.map(Expr::Text).parse_next(input),
        Some('(') => terminated(preceded(any, condition), closing(")")).parse_next(input),
        Some('⌊') => floor(input),
        Some('{') => {
            terminated(preceded(any, |input: &mut Input| enclosed(input, sum)), closing("}")).parse_next(input)
        }
        Some('|') => Ok(Expr::Bars(Box::new(terminated(preceded(any, sum), closing("|")).parse_next(input)?))),
        Some(letter) if letter.is_alphabetic() => named(input),
        _ => complain("a name or a number is missing", "write a constraint such as `1 <= n <= 10^5`"),
    }
}

fn closing(sign: &'static str) -> impl FnMut(&mut Input) -> Parsed<()> {
    move |input| expect(input, sign, "close what was opened, or put an operator here")
}

/// A power with any signs before it. All nesting passes through here.
fn signed(input: &mut Input) -> Parsed<Expr> {
    input.state.depth += 1;
    if input.state.depth > DEEPEST {
        return complain(format!("an expression may nest {DEEPEST} deep"), "write it more simply");
    }
    let value = if takes(input, "-")? {
        Expr::Negative(Box::new(signed(input)?))
    } else if takes(input, "+")? {
        signed(input)?
    } else {
        let base = atom(input)?;
        if takes(input, "^")? || takes(input, "**")? {
            Expr::binary(Operator::Power, base, signed(input)?)
        } else {
            base
        }
    };
    input.state.depth -= 1;
    Ok(value)
}

fn product(input: &mut Input) -> Parsed<Expr> {
    let mut value = signed(input)?;
    loop {
        let sign = alt((
            '*'.value(Operator::Multiply),
            '/'.value(Operator::Divide),
            alt(("%", word.verify(|found: &str| found == "mod"))).value(Operator::Remainder),
        ));
        let operator = match opt(preceded(spaces, sign)).parse_next(input)? {
            Some(operator) => operator,
            // As in `2n` and `n(n - 1)`.
            None if input.starts_with(char::is_alphabetic) || input.starts_with('⌊') => Operator::Multiply,
            None if input.starts_with('(') && !super::constraint::starts_with_positions(input) => Operator::Multiply,
            None => return Ok(value),
        };
        value = Expr::binary(operator, value, signed(input)?);
    }
}

pub fn sum(input: &mut Input) -> Parsed<Expr> {
    let mut value = product(input)?;
    let mut sign = opt(preceded(spaces, alt(('+'.value(Operator::Add), '-'.value(Operator::Subtract)))));
    while let Some(operator) = sign.parse_next(input)? {
        value = Expr::binary(operator, value, product(input)?);
    }
    Ok(value)
}
