//! The grammar of a number, with the ways in which statements group its digits and copying loses its exponent.

use winnow::ascii::digit1;
use winnow::combinator::{opt, preceded};
use winnow::prelude::*;
use winnow::token::one_of;

use super::input::{Enclosure, Input, Parsed, complain, skip, takes_other};
use super::reading::Doubt;
use crate::model::{Expr, Operator, Relation};
use crate::number::{MOST_DIGITS, Number};

/// The exponent, if digits are what a copy makes of a usual power of ten.
pub fn lost_power_of_ten(digits: &str) -> Option<i128> {
    let exponent = digits.strip_prefix("10").filter(|rest| !rest.starts_with('0'))?;
    exponent.parse().ok().filter(|exponent| (2..=18).contains(exponent))
}

fn power(base: i128, exponent: Expr) -> Expr {
    Expr::binary(Operator::Power, Expr::integer(base), exponent)
}

fn leading_digits(text: &str) -> &str {
    &text[..text.bytes().take_while(u8::is_ascii_digit).count()]
}

/// The three digits after a separator that `text` starts with.
fn group<'a>(text: &'a str, separators: &[char]) -> Option<&'a str> {
    let rest = text.strip_prefix(separators)?;
    Some(leading_digits(rest.strip_prefix(' ').filter(|_| text.starts_with(' ')).unwrap_or(rest)))
        .filter(|own| own.len() == 3)
}

/// Whether the comma that comes next, before three digits, is inside a number.
fn comma_groups(input: &Input) -> bool {
    let (digits, rest) = input[1..].split_at(3);
    let clause = rest.split([',', ';', '(', ':', '⇒']).next().unwrap_or(rest);
    let is_joined = clause.split(' ').any(|word| ["and", "or", "if", "for"].contains(&word));
    let could_start_chain = input.state.relation.is_some() && clause.contains(['<', '>', '=']) && !is_joined;
    let could_end_argument = input.state.enclosure == Enclosure::Call && rest.trim_start().starts_with([')', '}', ',']);
    match input.state.enclosure {
        _ if digits.starts_with('0') => true,
        Enclosure::None => !could_start_chain || !takes_other(input, Doubt::Digits),
        _ if could_end_argument || group(rest, &[',']).is_some_and(|next| next.starts_with('0')) => {
            !takes_other(input, Doubt::Digits)
        }
        _ => false,
    }
}

/// Whether the point that comes next, before three digits, groups thousands as it does in much of Europe.
fn point_groups(input: &Input, is_grouped: bool) -> bool {
    let (digits, rest) = input[1..].split_at(3);
    let reading = input.state.reading;
    let may_group = digits.ends_with('0') && !reading.style.has_real_name && !rest.starts_with(['e', 'E']);
    let is_scaled = rest.trim_start().starts_with('*');
    is_grouped || group(rest, &['.']).is_some() || (may_group && !is_scaled && !reading.takes_other(Doubt::Point, 0))
}

fn whole_part(input: &mut Input) -> Parsed<String> {
    let mut digits = digit1.parse_next(input)?.to_owned();
    if digits.len() > 3 || digits.starts_with('0') || input.state.is_in_exponent {
        return Ok(digits);
    }
    let mut has_points = false;
    while let Some(next) = group(input, &[',', '.', ' ', '\'', '_']).map(str::to_owned) {
        let is_first = digits.len() <= 3;
        match input.chars().next() {
            Some(',') if has_points || !comma_groups(input) => break,
            Some('.') if (is_first || has_points) && point_groups(input, has_points) => has_points = true,
            Some('.') => break,
            _ => {}
        }
        skip(input, if input.starts_with("  ") { 5 } else { 4 });
        digits += &next;
    }
    Ok(digits)
}

/// The power that plain digits stand for in a copy of a rendered formula, such as `109` or `230`.
fn lost_power(input: &mut Input, digits: &str) -> Option<Expr> {
    let (reading, rest) = (input.state.reading, input.replace(' ', ""));
    let style = reading.style;
    if style.is_tex || input.state.is_in_exponent || input.state.enclosure == Enclosure::List || rest.starts_with('^') {
        return None;
    }
    let is_copy = !style.has_power
        && (style.is_rendered || style.is_flattened || (style.is_bare && reading.context.is_flattened));
    let is_flattened = is_copy && style.is_rendered && (style.is_flattened || reading.context.is_flattened);
    let is_power = || reading.takes_other(Doubt::Exponent, digits.parse().unwrap_or(0));
    if let Some(exponent) = lost_power_of_ten(digits).filter(|_| is_copy || input.state.is_scaled) {
        return ((is_flattened && exponent > 2) || is_power()).then(|| power(10, Expr::integer(exponent)));
    }
    let after =
        |base: &str| digits.strip_prefix(base).filter(|rest| is_copy && !rest.starts_with('0'))?.parse::<i128>().ok();
    if let Some(long @ 100..) = after("10").filter(|long| long.to_string().trim_end_matches('0').len() == 1) {
        return is_power().then(|| power(10, Expr::integer(long)));
    }
    if let Some(bits @ 15..=64) = after("2") {
        let is_past_the_end = input.state.relation == Some(Relation::Less) || rest.starts_with("-1");
        let is_likely = is_past_the_end || ![40, 50, 55, 56].contains(&bits) || (is_flattened && bits % 10 == 0);
        return (is_likely && is_power()).then(|| power(2, Expr::integer(bits)));
    }
    let negative =
        input.strip_prefix('-').map(leading_digits).and_then(|own| own.parse::<u8>().ok().zip(Some(own.len())));
    if let Some((exponent, length)) = negative.filter(|_| is_copy && digits == "10" && is_power()) {
        skip(input, 1 + length);
        return Some(power(10, Expr::Negative(Box::new(Expr::integer(exponent.into())))));
    }
    let name = input.split(|own: char| !own.is_alphanumeric() && own != '_').next().unwrap_or_default().to_owned();
    if is_flattened && digits == "2" && reading.context.has(&name) && is_power() {
        skip(input, name.len());
        return Some(power(2, Expr::Name(name)));
    }
    None
}

/// As in `2.10^5`, where the point is a multiplication sign.
pub fn starts_with_point_times(input: &Input) -> bool {
    let Some(rest) = input.trim_start().strip_prefix('.').map(str::trim_start) else { return false };
    let (style, digits) = (input.state.reading.style, leading_digits(rest));
    let may_be_power = style.is_rendered && !style.has_power && !style.has_real_name;
    (digits == "10" && rest[2..].trim_start().starts_with('^'))
        || (may_be_power && lost_power_of_ten(digits).is_some() && input.state.reading.takes_other(Doubt::Point, 1))
}

pub fn number(input: &mut Input) -> Parsed<Expr> {
    let start = input.checkpoint();
    let written = leading_digits(input).len();
    let digits = whole_part(input)?;
    let decimals = if starts_with_point_times(input) { None } else { opt(preceded('.', digit1)).parse_next(input)? };
    let decimals = decimals.unwrap_or("");
    let exponent = opt(preceded(one_of(['e', 'E']), (opt(one_of(['+', '-'])), digit1).take())).parse_next(input)?;
    if digits.len() == written
        && decimals.is_empty()
        && exponent.is_none()
        && let Some(power) = lost_power(input, &digits)
    {
        return Ok(power);
    }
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
