//! How a spec was understood, for its writer to check at a glance.

use super::model::{Block, BlockKind, Constraint, Expr, Function, Group, Item, Model, Operator, Rounds};
use super::number::Number;
use super::plan::{Ending, Kind, Kinds, Plan, ROOT, ScopeId};
use super::{Spec, guards};
use judge_primitives::units::thousands;

/// A line takes more items only up to this width, so that it fits 80 columns when it is indented.
const WIDTH: usize = 75;
/// A longer number is clearer as a power.
const MOST_DIGITS: usize = 21;

/// With its arithmetic on numbers done, and `/` for a fraction: one that rounds where that matters is in a `floor`.
fn written_out(expr: &Expr) -> Expr {
    let is_rounded = matches!(expr, Expr::Call { function: Function::Floor | Function::Ceil, .. });
    match expr.constant().filter(Number::is_integer).map(|value| (value.is_negative(), value.abs().to_string())) {
        Some((is_negative, digits)) if digits.len() <= MOST_DIGITS && !matches!(expr, Expr::Real(_)) => {
            let size = Expr::Name(if digits.len() > 4 { thousands(digits) } else { digits });
            if is_negative { Expr::Negative(Box::new(size)) } else { size }
        }
        _ => match expr.map(&mut written_out) {
            Expr::Binary { operator: Operator::Fraction, left, right } if !is_rounded => {
                Expr::Binary { operator: Operator::Divide, left, right }
            }
            other => other,
        },
    }
}

fn layout(blocks: &[Block], separator: &str) -> String {
    let item = |item: &Item| match item {
        Item::List { name, length } => format!("{name}[{}]", written_out(length)),
        Item::Fixed(word) if word.is_empty() => "an empty line".into(),
        other => other.to_string(),
    };
    let block = |block: &Block| match &block.shape {
        BlockKind::Line(items) => Vec::from_iter(items.iter().map(item)).join(" "),
        BlockKind::OneOf(alternatives) => layout(alternatives, " or "),
        BlockKind::Repeat { rounds, body } => match (rounds, layout(body, " / ")) {
            (Rounds::Count(count), body) => format!("{} times ({body})", written_out(count)),
            (Rounds::UntilLine(last), body) => format!("({body}) until {}", Item::Fixed(last.clone())),
            (Rounds::UntilEnd, body) => format!("({body}) until the end"),
        },
    };
    Vec::from_iter(blocks.iter().map(block)).join(separator)
}

fn types(plan: &Plan) -> Vec<String> {
    let named = |label: &str, is_of: fn(&Kind) -> bool| {
        let mut names: Vec<&str> = Vec::new();
        for slot in plan.slots.iter().filter(|slot| is_of(&slot.kind)) {
            names.extend((!names.contains(&&*slot.name)).then_some(&*slot.name));
        }
        let plural = if names.len() > 1 { "s" } else { "" };
        (!names.is_empty()).then(|| format!("{label}{plural} {}", names.join(", ")))
    };
    let integers = named("integer", |kind| matches!(kind, Kind::Integer));
    let reals = named("real number", |kind| matches!(kind, Kind::Real { .. }));
    let words = named("word", |kind| matches!(kind, Kind::Word(word) if !word.has_spaces));
    let texts = named("text with spaces", |kind| matches!(kind, Kind::Word(word) if word.has_spaces));
    [integers, reals, words, texts].into_iter().flatten().collect()
}

/// As in "the elements of a".
fn rounds(plan: &Plan, scope: ScopeId) -> String {
    let own = &plan[scope];
    let head = plan[own.origin].quoted();
    let token = own.slots.last().map_or("", |&slot| &plan[slot].name);
    match head.strip_prefix("repeat").filter(|_| head.ends_with(':')) {
        _ if plan.is_spelling(scope) => format!("the letters of {token}"),
        Some(count) if own.ending == Ending::Counted => {
            format!("all the rounds of repeat {}", count.trim_matches([' ', ':']))
        }
        Some(_) => "all the rounds of repeat until".into(),
        None => format!("the elements of {token}"),
    }
}

/// What a total or a collection goes over, and where it starts again.
fn reach(plan: &Plan, scope: ScopeId, spans_grid: bool) -> String {
    let outer = if spans_grid { plan[plan[scope].parent].parent } else { plan[scope].parent };
    let over = if spans_grid { "the whole grid".into() } else { rounds(plan, scope) };
    if outer == ROOT {
        over
    } else {
        format!("{over}, anew in {}", rounds(plan, outer).replacen("all the rounds", "each round", 1))
    }
}

/// What the printed constraints leave open: what each total and collection goes over, and which subscripts are letters.
fn notes(model: &Model, plan: &Plan) -> Vec<String> {
    let mut notes = Vec::new();
    let parts = Vec::from_iter(model.rules.iter().flat_map(|rule| rule.constraint.parts()));
    for part in &parts {
        let printed = part.to_string();
        let mut totals = plan.totals.iter().filter(|total| total.name == printed);
        match (totals.next(), part) {
            (Some(total), _) => {
                let spans_grid =
                    part.children().into_iter().flat_map(Expr::own_parts).any(|own| matches!(own, Expr::Cell { .. }));
                notes.push(format!("{} is over {}", written_out(part), reach(plan, total.scope, spans_grid)));
            }
            (None, Expr::Letter { name, .. }) => notes.push(format!("{name}[i] is a letter of {name}")),
            _ => {}
        }
    }
    let kinds = Kinds::of(model);
    let words = parts.iter().filter(|part| {
        part.written_name().is_some_and(|own| !kinds.names.contains(own)) || matches!(part, Expr::Element { .. })
    });
    for name in words.filter_map(|part| kinds.bare(part)).filter(|name| kinds.words.contains(name)) {
        notes.push(format!("{name}[i] is a whole word"));
    }
    for collection in plan.collections.iter().filter(|own| plan[own.scope].parent != ROOT) {
        let rule = model.rules.iter().find(|rule| rule.origin == plan[collection.origin]);
        let reach = reach(plan, collection.scope, collection.spans_grid);
        notes.extend(rule.map(|rule| format!("{} is over {reach}", rule.constraint.map(&mut written_out))));
    }
    notes
}

fn wrapped(label: &str, items: Vec<String>) -> Vec<String> {
    let mut lines: Vec<String> = Vec::new();
    for (place, item) in items.iter().enumerate().filter(|&(place, item)| !items[..place].contains(item)) {
        match lines.last_mut() {
            Some(line) if line.len() + item.len() < WIDTH => *line += &format!("; {item}"),
            _ => lines.push(format!("{:<8}{item}", if place == 0 { label } else { "" })),
        }
    }
    lines
}

/// The lines on its layout, its types, its rules, what those leave open, and its groups.
pub fn parts(spec: &Spec) -> [Vec<String>; 5] {
    let (model, plan) = (spec.model(), spec.plan());
    let rule = |constraint: &Constraint| match constraint {
        Constraint::Matches { name, pattern } => {
            let Ok(pattern) = pattern.try_map(&mut |count| {
                let value = count.constant().filter(Number::is_integer);
                Ok::<_, std::convert::Infallible>(value.map_or_else(|| count.clone(), Expr::Integer))
            });
            format!("{name} ~ {pattern}")
        }
        other => other.map(&mut written_out).to_string(),
    };
    let group = |group: &Group| {
        format!("{} ({})", group.name, Vec::from_iter(group.rules.iter().map(|own| rule(&own.constraint))).join("; "))
    };
    let mut notes = notes(model, plan);
    for ceiling in spec.guide().map(|guide| guards::unreached(model, plan, guide)).unwrap_or_default() {
        // A bound that is only just out of reach, as that of `l` in `l < r <= 100`, is no news.
        let most = ceiling.left.high.number().filter(|&most| &(most + most) + &Number::ONE < ceiling.stated);
        notes.extend(
            most.map(|most| format!("{} is never above {}", ceiling.name, written_out(&Expr::Integer(most.clone())))),
        );
    }
    let all = [
        wrapped("lines:", vec![layout(&model.layout, " / ")]),
        wrapped("types:", types(plan)),
        wrapped("rules:", model.rules.iter().map(|own| rule(&own.constraint)).collect()),
        wrapped("where:", notes),
        wrapped("groups:", model.groups.iter().map(group).collect()),
    ];
    let in_ascii =
        |own: char| if own.is_ascii_graphic() || own == ' ' { own.into() } else { own.escape_default().to_string() };
    all.map(|part| part.iter().map(|line| line.chars().map(in_ascii).collect()).collect())
}
