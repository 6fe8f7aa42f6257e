//! Terms as Python expressions over the state `s`.

use crate::number::Number;
use crate::pattern::Pattern;
use crate::plan::term::{Binary, Term, Unary};

pub fn bytes(text: &[u8]) -> String {
    format!("b\"{}\"", text.escape_ascii())
}

pub fn string(text: &str) -> String {
    let escaped = text.chars().map(|letter| match letter {
        '"' | '\\' => format!("\\{letter}"),
        ' '..='~' => letter.into(),
        _ => format!("\\U{:08x}", u32::from(letter)),
    });
    format!("\"{}\"", String::from_iter(escaped))
}

fn constant(number: &Number) -> String {
    match number {
        Number::Small(small) => small.to_string(),
        Number::Large(large) if large.numer().bits().max(large.denom().bits()) < 256 => {
            format!("Fraction({}, {})", large.numer(), large.denom())
        }
        // Python refuses a long literal unless it is hexadecimal.
        Number::Large(large) => format!("Fraction({:#x}, {:#x})", large.numer(), large.denom()),
    }
}

fn unary_name(operator: Unary) -> &'static str {
    match operator {
        Unary::Abs => "abs",
        Unary::Root => "root",
        Unary::Prime => "prime",
    }
}

/// A Python operator, or else the name of a function.
pub fn binary_name(operator: Binary) -> &'static str {
    match operator {
        Binary::Add => "+",
        Binary::Subtract => "-",
        Binary::Multiply => "multiply",
        Binary::FloorDivide => "floor_divide",
        Binary::Divide => "divide",
        Binary::Remainder => "remainder",
        Binary::Power => "power",
        Binary::Min => "min",
        Binary::Max => "max",
        Binary::Gcd => "gcd",
        Binary::Less => "<",
        Binary::AtMost => "<=",
        Binary::Equal => "==",
        Binary::Unequal => "!=",
        Binary::And => "and",
        Binary::Or => "or",
        Binary::Implies => "implies",
    }
}

fn binary(operator: Binary, left: &Term, right: &Term) -> String {
    use Binary::{Add, And, AtMost, Equal, Implies, Less, Or, Subtract, Unequal};
    let (name, left, right) = (binary_name(operator), value(left), value(right));
    match operator {
        Implies => format!("(not {left} or {right})"),
        Add | Subtract | Less | AtMost | Equal | Unequal | And | Or => format!("({left} {name} {right})"),
        _ => format!("{name}({left}, {right})"),
    }
}

fn pattern(own: &Pattern<Term>) -> String {
    let all = |pieces: &[Pattern<Term>]| Vec::from_iter(pieces.iter().map(pattern)).join(", ");
    let count = |term: &Term| format!("as_count({})", value(term));
    match own {
        Pattern::Letter(letters) => format!("Letters({}, 1, 1)", bytes(&Vec::from_iter(letters.iter()))),
        Pattern::Sequence(pieces) => format!("InTurn({})", all(pieces)),
        Pattern::Choice(pieces) => format!("Either({})", all(pieces)),
        Pattern::Repeat { piece, least, most } => {
            let counts = format!("{}, {}", count(least), most.as_ref().map_or("None".into(), count));
            match &**piece {
                Pattern::Letter(letters) => format!("Letters({}, {counts})", bytes(&Vec::from_iter(letters.iter()))),
                piece => format!("Repeated({}, {counts})", pattern(piece)),
            }
        }
    }
}

pub fn value(term: &Term) -> String {
    match term {
        Term::Constant(number) => constant(number),
        Term::Text(text) => bytes(text),
        Term::Slot(slot) => format!("s.values[{}]", slot.0),
        Term::Near { slot, scope, offset } => format!("s.history[{}][s.finished[{}] + {offset}]", slot.0, scope.0),
        Term::Element { slot, index } => format!("s.history[{}][int({}) - 1]", slot.0, value(index)),
        Term::Cell { slot, index } => {
            format!("s.cell({}, int({}), int({}))", slot.0, value(&index[0]), value(&index[1]))
        }
        Term::Each { slot, offset } => format!("s.history[{}][s.visited + {offset}]", slot.0),
        Term::Visited(_) => "(s.visited + 1)".into(),
        Term::Position(scope) => format!("(s.finished[{}] + 1)", scope.0),
        Term::Total(total) | Term::Earlier(total) => format!("s.totals[{}]", total.0),
        Term::Within(..) => unreachable!("only a writer's guide looks ahead, and never a plan"),
        Term::Unary(operator, inner) => format!("{}({})", unary_name(*operator), value(inner)),
        Term::Binary(operator, left, right) | Term::Words(operator, left, right) => binary(*operator, left, right),
        // The word comes first: where it is absent, a count that has no value does not matter.
        Term::Matches(word, own) => format!("(lambda word: {}.matches(word))({})", pattern(own), value(word)),
    }
}

/// Whether a term can be too large to compute.
pub fn may_be_inexact(term: &Term) -> bool {
    term.any(|part| matches!(part, Term::Unary(Unary::Prime, _) | Term::Binary(Binary::Multiply | Binary::Power, ..)))
}

/// The interval that a term lies in, as [`crate::interval::Interval::of`] finds it.
pub fn interval(term: &Term) -> String {
    match term {
        Term::Unary(operator, inner) => format!("span(\"{}\", {})", unary_name(*operator), interval(inner)),
        Term::Binary(Binary::Multiply, left, right) if left == right => format!("square({})", interval(left)),
        Term::Binary(Binary::Equal, left, right) | Term::Words(Binary::Equal, left, right) if left == right => {
            "(1, 1)".into()
        }
        Term::Binary(operator, left, right) => {
            format!("span(\"{}\", {}, {})", binary_name(*operator), interval(left), interval(right))
        }
        Term::Words(..) | Term::Matches(..) => format!("point(lambda: {}, (0, 1))", value(term)),
        _ => format!("point(lambda: {})", value(term)),
    }
}
