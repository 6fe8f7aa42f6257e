//! Joining atoms into formulas, whether or not markup said where each starts and ends.

use super::Name;
use super::atoms::{Atom, Class};

/// Brackets that nest deeper than this are left as punctuation.
const DEEPEST: usize = 16;

fn merged(atoms: &[Atom], class: Class) -> Atom {
    let mut text = String::new();
    for (place, atom) in atoms.iter().enumerate() {
        let is_apart = !atom.is_attached
            || atom.class == Class::Relation
            || atoms[place.saturating_sub(1)].class == Class::Relation;
        text.extend((place > 0 && is_apart).then_some(' '));
        text += &if atom.class == Class::Literal { format!("\"{}\"", atom.text) } else { atom.text.clone() };
    }
    Atom { text, class, ..atoms[0].clone() }
}

fn class_of(atoms: &[Atom]) -> Class {
    if atoms.iter().any(|atom| matches!(atom.class, Class::Relation | Class::Formula)) {
        Class::Formula
    } else if atoms.iter().all(|atom| matches!(atom.class, Class::Number | Class::Operator | Class::Sign)) {
        Class::Number
    } else {
        Class::Expression
    }
}

fn is_comma(atom: &Atom) -> bool {
    atom.is(Class::Sign, ",")
}

/// What the members of a series have in common: the name, or nothing for numbers.
fn base_of(atom: &Atom) -> Option<String> {
    match atom.class {
        Class::Name => Name::parse(&atom.text).filter(|name| !name.subscripts.is_empty()).map(|name| name.base),
        Class::Number => Some(String::new()),
        _ => None,
    }
}

/// Makes one atom of `a_1, a_2, ..., a_n`. It is written with no commas or spaces if it was so, as the letters of a word are.
fn with_series(atoms: Vec<Atom>) -> Vec<Atom> {
    let (mut joined, mut place) = (Vec::<Atom>::new(), 0);
    while let Some(atom) = atoms.get(place) {
        place += 1;
        let last_place = place + usize::from(atoms.get(place).is_some_and(is_comma));
        let base = joined.iter().rev().take(2).find(|own| !is_comma(own)).and_then(base_of);
        let last = atoms
            .get(last_place)
            .filter(|last| last.is_operand() && (base_of(last) == base || base.as_deref() == Some("")));
        let (Class::Dots, Some(last), Some(base)) = (atom.class, last, base) else {
            joined.push(atom.clone());
            continue;
        };
        let is_member = |own: &Atom| base_of(own).is_some_and(|own| own == base);
        let run = joined.iter().rev().take_while(|own| is_comma(own) || is_member(own)).count();
        let start = (joined.len() - run..joined.len()).find(|&own| is_member(&joined[own])).unwrap_or(joined.len() - 1);
        let members = joined.split_off(start);
        let is_word = !members.iter().any(is_comma) && last_place == place;
        let text = if is_word {
            format!("{}...{}", members[0].text, last.text)
        } else {
            format!("{}, ..., {}", members[0].text, last.text)
        };
        joined.push(Atom {
            text,
            class: if base.is_empty() { Class::Expression } else { Class::Name },
            ..members[0].clone()
        });
        place = last_place + 1;
    }
    joined
}

fn opener_of(atom: &Atom) -> Option<&'static [&'static str]> {
    match atom.text.chars().next().filter(|_| atom.class == Class::Sign)? {
        ')' | ']' => Some(&["(", "["]),
        '}' => Some(&["{"]),
        '|' => Some(&["|"]),
        '⌋' => Some(&["⌊"]),
        '⌉' => Some(&["⌈"]),
        _ => None,
    }
}

/// Makes one atom of brackets that hold only mathematics with no relation.
fn with_brackets(atoms: Vec<Atom>) -> Vec<Atom> {
    let (mut joined, mut open) = (Vec::<Atom>::new(), Vec::<usize>::new());
    for atom in atoms {
        let start = open
            .last()
            .copied()
            .filter(|&start| opener_of(&atom).is_some_and(|own| own.contains(&&*joined[start].text)));
        joined.push(atom);
        let (place, atom) = (joined.len() - 1, &joined[joined.len() - 1]);
        if let Some(start) = start.filter(|start| start + 1 < place) {
            open.pop();
            let group = joined.split_off(start);
            let inside = &group[1..group.len() - 1];
            let is_tuple = group[0].text == "(" && inside.iter().all(|own| own.class == Class::Name || is_comma(own));
            let class = if is_tuple { Class::Name } else { class_of(inside) };
            let is_literal = inside.iter().all(|own| own.class == Class::Literal || own.class == Class::Operator)
                && group[0].text == "(";
            if is_literal { joined.extend(group) } else { joined.push(merged(&group, class)) }
        } else if atom.class == Class::Sign
            && ["(", "[", "{", "|", "⌊", "⌈"].contains(&&*atom.text)
            && open.len() < DEEPEST
        {
            open.push(place);
        } else if matches!(atom.class, Class::Word | Class::Relation | Class::Sign)
            && !is_comma(atom)
            && !(atom.continues && "?#.".contains(&atom.text))
        {
            open.clear();
        }
    }
    joined
}

/// Whether `next` goes on with the formula that has come as far as `run`.
fn goes_on(run: &[Atom], next: &Atom, after: Option<&Atom>) -> bool {
    let Some(last) = run.last() else { return false };
    let is_value = |atom: &Atom| atom.is_operand() || matches!(atom.class, Class::Dots | Class::Literal);
    if next.is_operator() {
        let is_sign = |atom: &Atom| ["-", "±"].contains(&&*atom.text);
        return after.is_some_and(|after| is_value(after) || is_sign(after))
            && (is_value(last) || is_sign(next))
            && (last.class != Class::Literal || next.class == Class::Relation);
    }
    let is_prefix = regex!(r"^(?:∑|(?:min|max|gcd|sqrt|frac|binom)\b)").is_match(&last.text);
    let is_product = next.is_attached
        || (next.continues
            && (last.class == Class::Number || run.len() > 2)
            && (!next.text.starts_with('(') || next.class == Class::Expression));
    match next.class {
        _ if last.is_operator() => is_value(next),
        _ => next.is_operand() && last.is_operand() && (is_prefix || is_product),
    }
}

fn with_operators(atoms: &[Atom]) -> Vec<Atom> {
    let (mut joined, mut start) = (Vec::new(), 0);
    while start < atoms.len() {
        let first = &atoms[start];
        let is_signed = first.is(Class::Operator, "-")
            && atoms.get(start + 1).is_some_and(|next| next.is_attached || next.class == Class::Number);
        let may_start = first.is_operand() || is_signed || first.class == Class::Literal;
        let mut end = start + 1;
        while may_start && end < atoms.len() && goes_on(&atoms[start..end], &atoms[end], atoms.get(end + 1)) {
            end += 1;
        }
        let run = &atoms[start..end];
        let is_power = first.class == Class::Name
            && first.text.contains('^')
            && Name::parse(&first.text).is_none()
            && !first.text.contains("...");
        joined.push(if run.len() > 1 || is_power { merged(run, class_of(run)) } else { first.clone() });
        start = end;
    }
    joined
}

/// Whether the names after a formula's comma cannot share its last bound, as after `1 <= n <= 9`.
fn is_closed(formula: &str) -> bool {
    let sides = Vec::from_iter(regex!(r"[<>]=?").split(formula));
    let is_number = |side: &&str| !side.contains(char::is_alphabetic);
    sides.len() == 1 || sides.last().is_some_and(is_number) || (sides.len() > 2 && !formula.contains(','))
}

/// Joins the parts of `1 <= u, v <= n`.
fn with_shared_bounds(atoms: &[Atom]) -> Vec<Atom> {
    let (mut joined, mut start) = (Vec::<Atom>::new(), 0);
    let is_member = |place: usize| atoms.get(place).is_some_and(Atom::is_operand);
    let starts_with_name = |atom: &Atom| regex!(r"^[|(]? ?[A-Za-z]").is_match(&atom.text);
    while start < atoms.len() {
        let first = &atoms[start];
        let opens = joined
            .last()
            .is_none_or(|before| before.class == Class::Sign && !is_comma(before) || before.text == "that");
        let (mut end, mut next, mut is_open) =
            (start, start, if first.class == Class::Formula { !is_closed(&first.text) } else { opens });
        // `1 <= l <= r, x <= n` may share its last bound too, if nothing else follows the name.
        is_open |= first.class == Class::Formula
            && regex!(r"[<>]=? [A-Za-z][^ ]*$").is_match(&first.text)
            && atoms.get(start + 2).is_some_and(|own| own.class == Class::Name);
        while is_open && is_member(next) && atoms.get(next + 1).is_some_and(is_comma) && is_member(next + 2) {
            next += 2;
            if atoms[next].class == Class::Formula {
                let subject = atoms[next].text.split(' ').next().unwrap_or("");
                let earlier = Vec::from_iter(atoms[start..next].iter().flat_map(|own| super::names_in(&own.text)));
                let is_new = super::names_in(subject).iter().all(|name| !earlier.contains(name));
                if !starts_with_name(&atoms[next])
                    || !is_new
                    || !regex!(r"^[^=!∈]* [<>]").is_match(&atoms[next].text) && first.class == Class::Formula
                {
                    break;
                }
                (end, is_open) = (next, !is_closed(&atoms[next].text) && !atoms[next].text.contains(['<', '>']));
            }
        }
        // `1 <= H, W` has no upper bound.
        let is_last = atoms.get(next + 1).is_none_or(|after| [")", ";", "."].contains(&&*after.text));
        if is_open
            && end == start
            && is_last
            && first.class == Class::Formula
            && atoms[next].class == Class::Name
            && regex!(r"^[-\d]+ <").is_match(&first.text)
        {
            end = next;
        }
        joined.push(if end > start { merged(&atoms[start..=end], Class::Formula) } else { first.clone() });
        start = end + 1;
    }
    joined
}

/// Makes words of endings such as that of `i-th`, and literals of the signs that stand alone, as in "consists of + and .".
fn with_lone_signs(atoms: Vec<Atom>) -> Vec<Atom> {
    let mut joined = Vec::<Atom>::new();
    for (place, atom) in atoms.iter().enumerate() {
        let (mut atom, after) = (atom.clone(), atoms.get(place + 1));
        let follows = |words: &[&str]| joined.last().is_some_and(|last| words.contains(&&*last.text));
        if atom.is_attached && ["th", "st", "nd", "rd"].contains(&&*atom.text) {
            joined.pop_if(|last| last.text == "-");
            if let Some(position) = joined.pop_if(|last| last.is_operand()) {
                atom = Atom { text: format!("{}-th", position.text), class: Class::Word, ..position };
            }
        } else if atom.is_attached && atom.text == "s" && atom.class == Class::Word {
            joined.pop_if(|last| last.text == "'");
            continue;
        } else if matches!(atom.class, Class::Sign | Class::Operator | Class::Relation)
            && !is_comma(&atom)
            && !atom.is_attached
        {
            let is_listed = follows(&["of", "is", "and", "or", ",", "either", "characters", "character", "are", "as"]);
            let ends = after.is_none_or(|after| {
                ["and", "or", ",", ".", "if", "(", "only"].contains(&&*after.text)
                    && (!after.is_attached || after.class == Class::Sign)
            });
            if is_listed && ends && atom.text != "—" {
                atom.class = Class::Literal;
            } else if atom.text == "-" {
                (atom.text, atom.class) = ("—".into(), Class::Sign);
            }
        } else if atom.class == Class::Dots
            && !atom.is_attached
            && after.is_none_or(|after| after.class == Class::Word)
            && follows(&["and", "or"])
        {
            // A point that ends a sentence.
            joined.push(Atom { text: ".".into(), class: Class::Literal, ..atom.clone() });
            (atom.text, atom.class, atom.is_attached) = (".".into(), Class::Sign, true);
        }
        joined.push(atom);
    }
    joined
}

pub fn joined(atoms: Vec<Atom>) -> Vec<Atom> {
    with_lone_signs(with_shared_bounds(&with_operators(&with_brackets(with_series(atoms)))))
}
