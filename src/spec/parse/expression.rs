//! The grammar of arithmetic.

use winnow::combinator::{alt, opt, preceded, terminated};
use winnow::prelude::*;
use winnow::token::{any, take_while};

use super::comparison::condition;
use super::dots::{self, DOTS};
use super::input::{
    Enclosure, Input, KEYWORDS, MOST_OPERANDS, Parsed, complain, enclosed, expect, listed, nested, next_word, skip,
    spaces, takes, takes_other, takes_word, text, word,
};
use super::number::{lost_power_of_ten, number, starts_with_point_times};
use super::plain::closing_bracket;
use super::reading::Doubt;
use super::series::series;
use super::variable::variable;
use crate::model::{Expr, Function, Operator};
use judge_primitives::text::nearest;

/// The parentheses that `text` starts with, if they hold a comparison: what is in them, and what follows them.
pub fn bracketed_comparison(text: &str) -> Option<(&str, &str)> {
    let text = Some(text.trim_start()).filter(|text| text.starts_with('('))?;
    let close = closing_bracket(text)?;
    let mut depth = 0;
    let is_outermost_relation = |own: char| {
        depth += i32::from("({".contains(own)) - i32::from(")}".contains(own));
        depth == 1 && "<>=∈≡".contains(own)
    };
    text[..close].chars().any(is_outermost_relation).then(|| (&text[1..close], &text[close + 1..]))
}

fn call(input: &mut Input, function: Function) -> Parsed<Option<Expr>> {
    let is_extreme = matches!(function, Function::Min | Function::Max);
    let inside = input.trim_start().strip_prefix('{').map(str::trim_start);
    let arguments = if takes(input, "(")? {
        listed(input, Enclosure::Call, condition, ")")?
    } else if inside.is_some_and(|inside| inside.starts_with('(')) && is_extreme {
        takes(input, "{")?;
        return terminated(|input: &mut Input| nested(input, |input| call(input, function)), closing("}"))
            .parse_next(input);
    } else if function != Function::Sum && takes(input, "{")? {
        listed(input, Enclosure::Call, sum, "}")?
    } else {
        let starts_operand = |next: char| next.is_alphanumeric() || "{_|".contains(next);
        return match function {
            _ if !input.trim_start().starts_with(starts_operand) || KEYWORDS.contains(&next_word(input)) => Ok(None),
            Function::Sum | Function::Min | Function::Max => series(input, function).map(Some),
            _ => Ok(Some(Expr::call(function, signed(input)?))),
        };
    };
    if is_extreme && matches!(&arguments[..], [only] if only.is_constant()) {
        return complain(format!("`{}` of one number says nothing", function.name()), "write the number alone");
    }
    dots::in_extreme(input, function, arguments).map(Some)
}

/// An argument of a LaTeX command: a group in braces, or one character.
fn tex_argument(input: &mut Input) -> Parsed<Expr> {
    spaces(input)?;
    let single = match input.chars().next() {
        Some(digit @ '0'..='9') => Expr::integer(i128::from(digit as u8 - b'0')),
        Some(letter) if letter.is_ascii_alphabetic() => Expr::Name(letter.into()),
        _ => return atom(input),
    };
    skip(input, 1);
    Ok(single)
}

/// `\binom{n}{2}`, the number of pairs.
fn binomial(input: &mut Input) -> Parsed<Expr> {
    let (top, bottom) = (tex_argument(input)?, tex_argument(input)?);
    if bottom != Expr::integer(2) {
        return complain("only the binomial of two is known", "multiply it out");
    }
    Ok(Expr::binary(Operator::Divide, Expr::binary(Operator::Multiply, top.clone(), top.shifted(-1)), bottom))
}

fn named(input: &mut Input) -> Parsed<Expr> {
    let (start, context) = (input.clone(), input.state.reading.context);
    let name = word(input)?;
    let is_called = input.starts_with('(');
    if let Some(function) = Function::ALL.into_iter().find(|function| function.name() == name.trim_end_matches('_'))
        && (is_called || !context.has(name))
    {
        *input = start.clone();
        skip(input, function.name().len());
        if let Some(call) = call(input, function)? {
            return Ok(call);
        }
    }
    match name {
        _ if context.has(name) => {}
        "frac" => return Ok(Expr::binary(Operator::Fraction, tex_argument(input)?, tex_argument(input)?)),
        "binom" => return binomial(input),
        "odd" | "even" if takes(input, "(")? => {
            let value = terminated(sum, closing(")")).parse_next(input)?;
            return Ok(super::phrase::has_remainder(value, Expr::integer(2), (name == "odd").into()));
        }
        _ => {}
    }
    *input = start.clone();
    let value = variable(input)?;
    if is_called && name.chars().count() > 1 && context.is_free(&value) {
        let known = Function::ALL.map(Function::name).into_iter().chain(super::constraint::PROPERTIES);
        *input = start;
        return match nearest(name, known) {
            Some(same) if same == name => {
                complain(format!("`{name}` is no value"), "write it as a constraint of its own")
            }
            Some(other) => complain(format!("there is no function `{name}`"), format!("did you mean `{other}`?")),
            None => complain(format!("there is no function `{name}`"), "say it otherwise, or use a validator program"),
        };
    }
    Ok(value)
}

/// `⌊…⌋` or `⌈…⌉`.
fn rounded(input: &mut Input, function: Function, close: &'static str) -> Parsed<Expr> {
    let mut inside = terminated(preceded(any, sum), closing(close)).parse_next(input)?;
    if let Expr::Binary { operator: operator @ Operator::Fraction, .. } = &mut inside {
        *operator = Operator::Divide;
    }
    Ok(Expr::call(function, inside))
}

fn atom(input: &mut Input) -> Parsed<Expr> {
    spaces(input)?;
    input.state.operands += 1;
    if input.state.operands > MOST_OPERANDS {
        return complain(format!("a line may hold {MOST_OPERANDS} names and numbers"), "split it into several");
    }
    let enclosure = input.state.enclosure;
    match input.chars().next() {
        Some('0'..='9') => number(input),
        Some('"') => text.map(Expr::Text).parse_next(input),
        Some('(') => {
            enclosed(input, enclosure, |input| terminated(preceded(any, condition), closing(")")).parse_next(input))
        }
        Some('⌊') => rounded(input, Function::Floor, "⌋"),
        Some('⌈') => rounded(input, Function::Ceil, "⌉"),
        Some('{') => enclosed(input, enclosure, |input| terminated(preceded(any, sum), closing("}")).parse_next(input)),
        Some('|') => Ok(Expr::Bars(Box::new(terminated(preceded(any, sum), closing("|")).parse_next(input)?))),
        Some('∑') => preceded(any, |input: &mut Input| series(input, Function::Sum)).parse_next(input),
        Some('.') if input.starts_with("..") => take_while(2.., '.').value(Expr::name(DOTS)).parse_next(input),
        Some(letter) if letter.is_alphabetic() => named(input),
        _ => complain("a name or a number is missing", "write a constraint such as `1 <= n <= 10^5`"),
    }
}

fn closing(sign: &'static str) -> impl FnMut(&mut Input) -> Parsed<()> {
    move |input| expect(input, sign, "close what was opened, or put an operator here")
}

/// A power with any signs before it.
pub fn signed(input: &mut Input) -> Parsed<Expr> {
    nested(input, |input| {
        if takes(input, "-")? {
            return Ok(Expr::Negative(Box::new(signed(input)?)));
        }
        if takes(input, "+")? {
            return signed(input);
        }
        let base = atom(input)?;
        if !takes(input, "^")? && !takes(input, "**")? {
            return Ok(base);
        }
        let outside = std::mem::replace(&mut input.state.is_in_exponent, true);
        let exponent = signed(input);
        input.state.is_in_exponent = outside;
        Ok(Expr::binary(Operator::Power, base, exponent?))
    })
}

pub fn starts_with_modulus(input: &Input) -> bool {
    let rest = input.trim_start();
    next_word(input) == "pmod" || rest.strip_prefix('(').is_some_and(|inside| inside.trim_start().starts_with("mod"))
}

/// Whether a factor follows with no sign before it, as in `2n` and `n(n - 1)`. After a space, a name may rather start
/// another constraint that lacks its comma, so that is taken only in LaTeX, where spaces mean nothing.
fn factor_follows(input: &Input) -> bool {
    let (rest, next) = (input.trim_start(), next_word(input));
    let is_spaced = rest.len() < input.len();
    if rest.starts_with('(') {
        return bracketed_comparison(rest).is_none() && !starts_with_modulus(input);
    }
    if KEYWORDS.contains(&next) || (next.is_empty() && !rest.starts_with(['⌊', '⌈', '∑'])) {
        return false;
    }
    let starts_comparison =
        input.state.relation.is_some() && rest[next.len()..].trim_start().starts_with(['<', '>', '=', '!', ',', '_']);
    let is_known = next.is_empty()
        || ["frac", "sqrt", "min", "max"].contains(&next)
        || input.state.reading.context.kinds.spelling(next.trim_end_matches('_')).is_some();
    !is_spaced || (input.state.reading.style.is_tex && is_known && !starts_comparison)
}

fn product_sign(input: &mut Input) -> Parsed<Option<Operator>> {
    let rest = input.trim_start();
    // As in `2 x 10^5`.
    let is_cross = rest.strip_prefix('x').is_some_and(|after| after.trim_start().starts_with("10^"));
    if is_cross || starts_with_point_times(input) {
        return (spaces, any).value(Some(Operator::Multiply)).parse_next(input);
    }
    if !input.state.stops_at_mod && takes_word(input, "mod")? {
        return Ok(Some(Operator::Remainder));
    }
    let sign = alt(('*'.value(Operator::Multiply), '/'.value(Operator::Divide), '%'.value(Operator::Remainder)));
    opt(preceded(spaces, sign)).parse_next(input)
}

/// `left` times `right`. Nobody means a ratio of two numbers, as in `1/2 * n`, to be rounded down first.
fn multiplied(left: Expr, right: Expr) -> Expr {
    let left = match left {
        Expr::Binary { operator: Operator::Divide, left, right } if left.is_constant() && right.is_constant() => {
            Expr::Binary { operator: Operator::Fraction, left, right }
        }
        other => other,
    };
    match (&left, &right) {
        // Left as it is, it would be in doubt again when it is printed.
        (Expr::Integer(one), Expr::Integer(other)) if lost_power_of_ten(&other.to_string()).is_some() => {
            Expr::Integer(one * other)
        }
        _ => Expr::binary(Operator::Multiply, left, right),
    }
}

pub fn product(input: &mut Input) -> Parsed<Expr> {
    let mut value = signed(input)?;
    let mut follows_slash = false;
    loop {
        let sign = product_sign(input)?;
        if sign.is_none() && !factor_follows(input) {
            return Ok(value);
        }
        // As in `n / 2k`.
        let is_in_divisor = sign.is_none() && follows_slash && takes_other(input, Doubt::Precedence);
        input.state.is_scaled = sign == Some(Operator::Multiply) && matches!(value, Expr::Integer(_) | Expr::Real(_));
        let factor = signed(input);
        input.state.is_scaled = false;
        value = match (sign.unwrap_or(Operator::Multiply), value) {
            (_, Expr::Binary { operator, left, right }) if is_in_divisor => {
                Expr::binary(operator, *left, multiplied(*right, factor?))
            }
            (Operator::Multiply, value) => multiplied(value, factor?),
            (operator, value) => Expr::binary(operator, value, factor?),
        };
        follows_slash = is_in_divisor || sign == Some(Operator::Divide);
    }
}

pub fn sum_sign(input: &mut Input) -> Parsed<Option<Operator>> {
    opt(preceded(spaces, alt(('+'.value(Operator::Add), '-'.value(Operator::Subtract))))).parse_next(input)
}

pub fn sum(input: &mut Input) -> Parsed<Expr> {
    let mut value = product(input)?;
    while let Some(operator) = sum_sign(input)? {
        let start = input.clone();
        value = match product(input)? {
            // Statements write `a + b mod 2` for the remainder of the sum.
            Expr::Binary { operator: Operator::Remainder, left, right }
                if start[..start.len() - input.len()].contains(" mod ") && takes_other(&start, Doubt::Precedence) =>
            {
                Expr::binary(Operator::Remainder, Expr::binary(operator, value, *left), *right)
            }
            term => Expr::binary(operator, value, term),
        };
    }
    dots::in_sum(input, value)
}
