//! Putting back the subscripts and exponents that a copy brought down to the line: `1≤ai≤109`, `a1,a2,…,an`.

use super::Notation;
use super::atoms::{Atom, Class};

/// Bounds that start with a 2, and are met more often than the power of two that they could be.
const USUAL_BOUNDS: [&str; 5] = ["225", "250", "255", "256", "240"];

fn with_exponent(digits: &str, before: Option<&Atom>, after: Option<&Atom>) -> Option<String> {
    if let Some(exponent) = digits.strip_prefix("10").filter(|rest| !rest.starts_with('0')) {
        let is_usual = exponent.parse().is_ok_and(|exponent: u32| (2..=18).contains(&exponent));
        let is_long = regex!(r"^[1-5]0{2,6}$").is_match(exponent);
        return (is_usual || is_long).then(|| format!("10^{{{exponent}}}"));
    }
    let exponent = digits.strip_prefix('2').filter(|rest| rest.len() == 2 && ("15"..="64").contains(rest))?;
    let is_past_the_end = before.is_some_and(|own| own.text == "<") || after.is_some_and(|own| own.text == "-");
    let is_bound = before.is_some_and(Atom::is_operator);
    (is_past_the_end || (is_bound && !USUAL_BOUNDS.contains(&digits))).then(|| format!("2^{{{exponent}}}"))
}

/// A word as a name and its subscript.
fn split<'a>(word: &'a str, notation: &Notation) -> Option<(&'a str, String)> {
    let letters = word.find(|own: char| own.is_ascii_digit()).unwrap_or(word.len());
    if letters == 2 && letters < word.len() && word[1..].starts_with('i') {
        return Some((&word[..1], word[1..].into()));
    }
    if letters < word.len() {
        // In `s1s2` each letter of a word follows the last with no space.
        return Some((&word[..letters], word[letters..].chars().take_while(char::is_ascii_digit).collect()));
    }
    let (name, subscript) =
        word.strip_suffix("ij").map(|name| (name, "i,j")).or_else(|| word.split_at_checked(word.len() - 1))?;
    let is_position = ["i", "j", "i,j"].contains(&subscript) && !name.is_empty();
    (is_position && (name.len() == 1 || notation.names.contains(name))).then(|| (name, subscript.into()))
}

/// The atoms that go on a subscript, as the `-1` of `an-1` and the `,j` of `ai,j`.
fn rest_of_subscript(rest: &[Atom], may_step: bool, may_have_column: bool) -> usize {
    let [sign, next, ..] = rest else { return 0 };
    let is_step = may_step && ["+", "-"].contains(&sign.text.as_str()) && next.text.len() == 1;
    let is_column = may_have_column && sign.text == "," && next.text.len() == 1 && next.is_operand();
    if (is_step || is_column) && sign.is_attached && next.is_attached { 2 } else { 0 }
}

pub fn with_scripts(atoms: Vec<Atom>, notation: &Notation) -> Vec<Atom> {
    let (mut mended, mut place) = (Vec::<Atom>::new(), 0);
    let mut last_name = String::new();
    while let Some(atom) = atoms.get(place) {
        let (before, rest) = (place.checked_sub(1).map(|before| &atoms[before]), &atoms[place + 1..]);
        let mut own = atom.clone();
        place += 1;
        let ends_series = mended.iter().rev().take(2).any(|own| own.class == Class::Dots)
            && matches!(atom.class, Class::Name | Class::Word);
        let last =
            atom.text.strip_prefix(&last_name).filter(|last| ends_series && !last.is_empty() && !last_name.is_empty());
        let parts = last
            .map(|last| (last_name.as_str(), last.into()))
            .or_else(|| split(&atom.text, notation).filter(|_| atom.class == Class::Name));
        if atom.class == Class::Number {
            own.text = with_exponent(&atom.text, before, rest.first()).unwrap_or(own.text);
        } else if let Some((name, mut subscript)) = parts {
            let is_square = subscript == "2"
                && before.is_some_and(Atom::is_operator)
                && name != last_name
                && ["n", "N", "m"].contains(&name);
            let comes_again =
                || atoms[place.saturating_sub(4)..].iter().take(7).filter(|other| other.text == atom.text).count() > 1;
            let mut more =
                rest_of_subscript(rest, last.is_some() || (["i", "j"].contains(&&*subscript) && comes_again()), false);
            if more == 0 && ["i", "j"].contains(&&*subscript) {
                more = rest_of_subscript(rest, false, true);
                more *= usize::from(more > 0 && (last.is_some() || regex!(r"^[j\d]$").is_match(&rest[1].text)));
            }
            subscript.extend(rest[..more].iter().map(|own| own.text.as_str()));
            (own.text, own.class) =
                (format!("{name}{}{{{subscript}}}", if is_square { '^' } else { '_' }), Class::Name);
            (last_name, place) = (name.into(), place + more);
        }
        mended.push(own);
    }
    mended
}

/// `∑i=1nai` has lost the places of its limits, and `n(n-1)2` its fraction's line.
pub fn with_sums_and_halves(line: &str) -> String {
    let line = regex!(r"∑(?:[ij]=1[A-Za-z]|[A-Za-z][ij]=1)").replace_all(line, "∑");
    regex!(r"([nN][⋅·×]?\([nN][−+-]1\))2\b").replace_all(&line, "$1/2").into()
}
