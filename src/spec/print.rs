//! A model as tidy text, which parses back to a model that means the same.

use std::fmt::{self, Display, Formatter, Write};

use super::model::{Block, BlockKind, Constraint, Expr, Item, Model, Operator, Origin, Relation, Rounds, Rule, UNREAD};
use super::number::{MOST_DIGITS, Number};
use super::pattern::{Letters, Pattern};

/// The column at which the mark of a guess starts, where the line leaves room.
const MARK_COLUMN: usize = 28;

fn line(out: &mut Formatter, depth: usize, text: impl Display, origin: &Origin) -> fmt::Result {
    let text = format!("{}{text}", "    ".repeat(depth));
    match origin.source.mark() {
        Some(mark) => writeln!(out, "{text:<0$}  # {mark}", MARK_COLUMN - 2),
        None => writeln!(out, "{text}"),
    }
}

fn joined<T: Display>(items: impl IntoIterator<Item = T>, separator: &str) -> String {
    items.into_iter().map(|item| item.to_string()).collect::<Vec<_>>().join(separator)
}

fn quoted(text: &str) -> String {
    format!("\"{}\"", text.replace('\\', "\\\\").replace('"', "\\\""))
}

fn blocks(out: &mut Formatter, depth: usize, layout: &[Block]) -> fmt::Result {
    for block in layout {
        let text = match &block.shape {
            BlockKind::Line(items) => joined(items, " "),
            BlockKind::Repeat { rounds: Rounds::Count(count), .. } => format!("repeat {count}:"),
            BlockKind::Repeat { rounds: Rounds::UntilLine(last), .. } => format!("repeat until {}:", quoted(last)),
            BlockKind::Repeat { rounds: Rounds::UntilEnd, .. } => "repeat until end:".into(),
            BlockKind::OneOf(_) => "one of:".into(),
        };
        line(out, depth, text, &block.origin)?;
        blocks(out, depth + 1, block.children())?;
    }
    Ok(())
}

fn rules(out: &mut Formatter, depth: usize, rules: &[Rule]) -> fmt::Result {
    rules.iter().try_for_each(|rule| line(out, depth, &rule.constraint, &rule.origin))
}

impl Display for Model {
    fn fmt(&self, out: &mut Formatter) -> fmt::Result {
        blocks(out, 0, &self.layout)?;
        if !self.rules.is_empty() {
            writeln!(out)?;
        }
        rules(out, 0, &self.rules)?;
        self.unread.iter().try_for_each(|sentence| writeln!(out, "{UNREAD} {sentence}"))?;
        for group in &self.groups {
            writeln!(out)?;
            line(out, 0, format_args!("group {}:", group.name), &group.origin)?;
            rules(out, 1, &group.rules)?;
        }
        Ok(())
    }
}

impl Display for Item {
    fn fmt(&self, out: &mut Formatter) -> fmt::Result {
        match self {
            Self::Token(name) => out.write_str(name),
            Self::List { name, length } => write!(out, "{name}[{length}]"),
            Self::Fixed(word) => out.write_str(&quoted(word)),
        }
    }
}

impl Display for Constraint {
    fn fmt(&self, out: &mut Formatter) -> fmt::Result {
        match self {
            Self::Holds(condition) => write!(out, "{condition}"),
            Self::Over { range, then } => write!(out, "{then} ({range})"),
            Self::If { condition, then } => write!(out, "if {condition}: {then}"),
            Self::Matches { name, pattern } => write!(out, "{name} ~ {pattern}"),
            Self::Numbered { name, first } => write!(out, "{name} is numbered from {first}"),
            Self::Distinct(members) => write!(out, "distinct({})", joined(members, ", ")),
            Self::Sorted(member) => write!(out, "sorted({member})"),
            Self::Permutation(member) => write!(out, "permutation({member})"),
            Self::Graph { property, .. } => write!(out, "{}({})", property.name(), joined(self.expressions(), ", ")),
        }
    }
}

impl Display for Relation {
    fn fmt(&self, out: &mut Formatter) -> fmt::Result {
        out.write_str(match self {
            Self::Less => "<",
            Self::AtMost => "<=",
            Self::Equal => "=",
            Self::Unequal => "!=",
            Self::AtLeast => ">=",
            Self::Greater => ">",
        })
    }
}

/// How tightly an expression holds together, loosest first.
#[derive(Clone, Copy, PartialEq, PartialOrd)]
enum Binding {
    Or,
    And,
    Chain,
    Sum,
    Product,
    Sign,
    Power,
    Atom,
}

impl Expr {
    fn binding(&self) -> Binding {
        match self {
            Self::Binary { operator: Operator::Or, .. } => Binding::Or,
            Self::Binary { operator: Operator::And, .. } => Binding::And,
            Self::Chain { .. } => Binding::Chain,
            Self::Binary { operator: Operator::Add | Operator::Subtract, .. } => Binding::Sum,
            Self::Binary { operator: Operator::Power, .. } => Binding::Power,
            Self::Binary { .. } => Binding::Product,
            Self::Negative(_) => Binding::Sign,
            Self::Integer(number) | Self::Real(number) if number.is_negative() => Binding::Sign,
            _ => Binding::Atom,
        }
    }

    /// In parentheses, if it binds less tightly than `least`.
    fn within(&self, least: Binding) -> String {
        if self.binding() < least { format!("({self})") } else { self.to_string() }
    }
}

impl Display for Expr {
    fn fmt(&self, out: &mut Formatter) -> fmt::Result {
        match self {
            Self::Integer(number) => write!(out, "{number}"),
            Self::Real(number) => {
                let mut text = Vec::new();
                number.write(number.decimals(MOST_DIGITS).max(1), &mut text);
                out.write_str(&String::from_utf8_lossy(&text))
            }
            Self::Text(text) => out.write_str(&quoted(text)),
            Self::Name(name) => out.write_str(name),
            Self::Element { name, index } | Self::Letter { name, index } => write!(out, "{name}[{index}]"),
            Self::Cell { name, index } => write!(out, "{name}[{}][{}]", index[0], index[1]),
            Self::Negative(inner) => write!(out, "-{}", inner.within(Binding::Power)),
            Self::Bars(inner) => write!(out, "|{}|", inner.within(Binding::Sum)),
            Self::Binary { operator, left, right } => {
                let (sign, least_left, least_right) = match operator {
                    Operator::Or => (" or ", Binding::Or, Binding::And),
                    Operator::And => (" and ", Binding::And, Binding::Chain),
                    Operator::Add => (" + ", Binding::Sum, Binding::Product),
                    Operator::Subtract => (" - ", Binding::Sum, Binding::Product),
                    Operator::Multiply => (" * ", Binding::Product, Binding::Sign),
                    Operator::Divide => (" / ", Binding::Product, Binding::Sign),
                    Operator::Fraction => {
                        return write!(
                            out,
                            "\\frac{{{}}}{{{}}}",
                            left.within(Binding::Sum),
                            right.within(Binding::Sum)
                        );
                    }
                    Operator::Remainder => (" % ", Binding::Product, Binding::Sign),
                    Operator::Power => ("^", Binding::Atom, Binding::Sign),
                };
                write!(out, "{}{sign}{}", left.within(least_left), right.within(least_right))
            }
            Self::Chain { sides, relations } => {
                for (index, side) in sides.iter().enumerate() {
                    out.write_str(&joined(side.iter().map(|member| member.within(Binding::Sum)), ", "))?;
                    if let Some(relation) = relations.get(index) {
                        write!(out, " {relation} ")?;
                    }
                }
                Ok(())
            }
            Self::Call { function, arguments } => write!(out, "{}({})", function.name(), joined(arguments, ", ")),
        }
    }
}

fn escaped(out: &mut Formatter, letter: u8, special: &str) -> fmt::Result {
    if special.contains(char::from(letter)) {
        out.write_char('\\')?;
    }
    out.write_char(letter.into())
}

impl Display for Letters {
    fn fmt(&self, out: &mut Formatter) -> fmt::Result {
        const SPECIAL_IN_BRACKETS: &str = "\\[]^-&~";
        let letters: Vec<u8> = self.iter().collect();
        match letters[..] {
            _ if *self == Self::VISIBLE => return out.write_char('.'),
            [only] if !b" #\"',;".contains(&only) => return escaped(out, only, "\\.+*?()|[]{}^$"),
            _ => out.write_char('[')?,
        }
        for run in letters.chunk_by(|left, right| left + 1 == *right) {
            if let [first, _, _, .., last] = *run {
                escaped(out, first, SPECIAL_IN_BRACKETS)?;
                out.write_char('-')?;
                escaped(out, last, SPECIAL_IN_BRACKETS)?;
            } else {
                run.iter().try_for_each(|&letter| escaped(out, letter, SPECIAL_IN_BRACKETS))?;
            }
        }
        out.write_char(']')
    }
}

impl Display for Pattern<Expr> {
    fn fmt(&self, out: &mut Formatter) -> fmt::Result {
        match self {
            Self::Letter(letters) => write!(out, "{letters}"),
            Self::Choice(pieces) => out.write_str(&joined(pieces, "|")),
            Self::Sequence(pieces) if pieces.is_empty() => out.write_str("()"),
            Self::Sequence(pieces) => pieces.iter().try_for_each(|piece| match piece {
                Self::Choice(_) => write!(out, "({piece})"),
                _ => write!(out, "{piece}"),
            }),
            Self::Repeat { piece, least, most } => {
                match **piece {
                    Self::Letter(_) => write!(out, "{piece}")?,
                    _ => write!(out, "({piece})")?,
                }
                match (least, most) {
                    (Expr::Integer(Number::Small(0)), None) => out.write_char('*'),
                    (Expr::Integer(Number::Small(1)), None) => out.write_char('+'),
                    (Expr::Integer(Number::Small(0)), Some(Expr::Integer(Number::Small(1)))) => out.write_char('?'),
                    (_, None) => write!(out, "{{{least},}}"),
                    (_, Some(most)) if most == least => write!(out, "{{{least}}}"),
                    (_, Some(most)) => write!(out, "{{{least},{most}}}"),
                }
            }
        }
    }
}
