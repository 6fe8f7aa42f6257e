//! A model with no more constraints than say what kind of token each name is.

use crate::guide::Guide;
use crate::model::{Constraint, Expr, Function, Model, Relation, Rule};
use crate::number::Number;
use crate::pattern::{Letters, Pattern};
use crate::plan::{Kind, Plan};

/// Lets each repeat that varies go down to once.
fn relaxed(pattern: &Pattern<Expr>) -> Pattern<Expr> {
    match pattern {
        Pattern::Letter(_) => pattern.clone(),
        Pattern::Sequence(pieces) => Pattern::Sequence(pieces.iter().map(relaxed).collect()),
        Pattern::Choice(pieces) => Pattern::Choice(pieces.iter().map(relaxed).collect()),
        Pattern::Repeat { piece, least, most } => {
            let least = match least {
                Expr::Integer(count) if most.as_ref() != Some(least) => Expr::Integer(count.clone().min(Number::ONE)),
                _ => least.clone(),
            };
            Pattern::Repeat { piece: Box::new(relaxed(piece)), least, most: most.clone() }
        }
    }
}

pub fn layout_only(model: &Model, plan: &Plan, guide: Option<&Guide>) -> Model {
    let mut rules = Vec::new();
    for rule in &model.rules {
        if let Constraint::Matches { name, pattern } = &rule.constraint {
            let constraint = Constraint::Matches { name: name.clone(), pattern: relaxed(pattern) };
            rules.push(Rule { constraint, origin: rule.origin.clone() });
        }
    }
    let from_zero = |value: Expr| Constraint::Holds(Expr::compare(Expr::integer(0), Relation::AtMost, value));
    for slot in &plan.slots {
        let name = Expr::name(&slot.name);
        let mut namesakes = plan.slot_ids().filter(|&other| plan[other].name == slot.name);
        let is_never_negative =
            guide.is_some_and(|guide| namesakes.all(|other| guide[other].range.is_never_negative()));
        let kind = match &slot.kind {
            Kind::Real { .. } => {
                Some(from_zero(Expr::Call { function: Function::Decimals, arguments: vec![name.clone()] }))
            }
            Kind::Word(word) if word.pattern.is_none() && !word.has_spaces => {
                let piece = Box::new(Pattern::Letter(Letters::VISIBLE));
                Some(Constraint::Matches {
                    name: slot.name.clone(),
                    pattern: Pattern::Repeat { piece, least: Expr::integer(1), most: None },
                })
            }
            _ => None,
        };
        let sign =
            (matches!(slot.kind, Kind::Integer | Kind::Real { .. }) && is_never_negative).then(|| from_zero(name));
        for rule in kind.into_iter().chain(sign).map(Rule::new) {
            if !rules.contains(&rule) {
                rules.push(rule);
            }
        }
    }
    Model { layout: model.layout.clone(), rules, ..Model::default() }
}
