//! Signs that a spec does not say what its writer meant, whatever its phrasing: a constraint that can never fail, a
//! bound that is never reached, and a name whose type is in doubt.
//!
//! Statements are full of bounds that follow from others, and groups exist to narrow them, so none of that is refused.

use super::guide::{Guide, Linear};
use super::interval::{End, Interval};
use super::mistake::Mistake;
use super::model::{Constraint, Expr, Function, Model, Operator, Relation, Rule};
use super::number::Number;
use super::pattern::Pattern;
use super::plan::term::{Binary, Term};
use super::plan::{Kind, Kinds, Plan, SlotId, Test, conditions};

/// A model with only the rules that give its names their types and positions their numbers.
fn with_types_only(model: &Model) -> Model {
    let is_kept = |rule: &&Rule| matches!(rule.constraint, Constraint::Matches { .. } | Constraint::Numbered { .. });
    let mut rules = Vec::from_iter(model.rules.iter().filter(is_kept).cloned());
    for name in Kinds::of(model).reals {
        let decimals = Expr::call(Function::Decimals, Expr::Name(name));
        rules.push(Rule::new(Constraint::Holds(Expr::compare(Expr::integer(0), Relation::AtMost, decimals))));
    }
    Model { layout: model.layout.clone(), rules, ..Model::default() }
}

/// The plan of a model with one more constraint, and the conditions that this becomes. Nothing if it is more.
fn lowered(model: &Model, constraint: Constraint) -> Option<(Plan, Vec<Term>)> {
    let mut added = Rule::new(constraint);
    added.origin.line = usize::MAX;
    let plan = Plan::new(&Model { rules: [&model.rules[..], &[added]].concat(), ..model.clone() }).ok()?;
    let checks = plan.events.iter().flat_map(|&event| plan.checks_at(event));
    let terms = checks.filter(|check| plan[check.origin].line == usize::MAX).map(|check| match &check.test {
        Test::Holds(term) | Test::HoldsForEach(_, term) => Some(term.clone()),
        Test::Fits { .. } | Test::Complete(_) => None,
    });
    let terms = terms.collect::<Option<Vec<_>>>().filter(|terms| !terms.is_empty())?;
    Some((plan, terms))
}

/// With like terms on the two sides of each comparison cancelled.
fn cancelled(term: &Term) -> Term {
    use Binary::{AtMost, Equal, Less, Unequal};
    term.replace(&|part| match part {
        Term::Binary(operator @ (Less | AtMost | Equal | Unequal), left, right) => {
            let difference = Linear::of(&Term::clone(left).minus(Term::clone(right)), |_| false);
            Some(Term::binary(*operator, difference.term(), Term::ZERO))
        }
        Term::Words(operator, left, right) if left == right => Some(Term::binary(*operator, Term::ZERO, Term::ZERO)),
        _ => None,
    })
}

fn range_by(guide: &Guide, term: &Term) -> Interval {
    Interval::of(&cancelled(term), &|leaf| leaf.slot().map_or(Interval::ALL, |slot| guide[slot].range.clone()))
}

/// Whether the bounds of a model are seen to imply a constraint.
pub fn follows(model: &Model, constraint: Constraint) -> bool {
    let known = Plan::new(model).ok().and_then(|plan| Some((Guide::new(&plan).ok()?, plan.slots.len())));
    let (Some((guide, slots)), Some((plan, terms))) = (known, lowered(model, constraint)) else { return false };
    plan.slots.len() == slots && terms.iter().all(|term| range_by(&guide, term).is_true())
}

fn with_fixed_counts(pattern: &Pattern<Term>) -> Option<Pattern<usize>> {
    pattern.try_map(&mut |count| count.constant().map(Number::as_count).ok_or(())).ok()
}

/// Whether a word or a letter is compared with a text that its pattern never gives.
fn is_foreign_text(plan: &Plan, term: &Term) -> bool {
    let (Term::Words(Binary::Equal | Binary::Unequal, left, right)
    | Term::Binary(Binary::Equal | Binary::Unequal, left, right)) = term
    else {
        return false;
    };
    let is_foreign = |own: &Term, other: &Term| match (own.slot().map(|slot| &plan[slot].kind), other) {
        (Some(Kind::Letter(alphabet)), Term::Constant(code)) => !alphabet.contains(code.as_count() as u8),
        (Some(Kind::Word(word)), Term::Text(text)) => word.pattern.as_ref().is_some_and(|pattern| {
            with_fixed_counts(pattern)
                .map_or(!text.iter().all(|&letter| pattern.alphabet().contains(letter)), |fixed| !fixed.matches(text))
        }),
        _ => false,
    };
    is_foreign(left, right) || is_foreign(right, left)
}

/// Whether a rule, or one of its comparisons, holds whatever its names are.
fn never_fails(model: &Model, rule: &Rule) -> bool {
    let Some(demand) = rule.constraint.demand() else { return false };
    let types = with_types_only(model);
    let always_holds = |link: &Expr| {
        let terms = lowered(&types, Constraint::Holds(link.clone())).map(|(_, terms)| terms);
        terms.is_some_and(|terms| terms.iter().all(|term| Interval::of(&cancelled(term), &|_| Interval::ALL).is_true()))
    };
    // `0 <= |x|` is harmless as one end of a range, and a link between numbers as in `n <= 10^5 < 2^17`.
    let is_harmless = |link: &Expr| link.is_constant() || link.children().iter().any(|side| side.is_constant());
    let links = conditions(demand);
    links.iter().any(|link| !is_harmless(link) && always_holds(link))
        || (!demand.any(|part| matches!(part, Expr::Bars(_) | Expr::Call { function: Function::Abs, .. }))
            && links.iter().all(always_holds))
}

fn check_can_fail(model: &Model, rule: &Rule) -> Result<(), Mistake> {
    if never_fails(model, rule) {
        let fix = "remove it, or correct it: a subscript with a sum in it needs braces, as in `a_i < a_{i+1}`";
        return Err(Mistake::of(&rule.origin, "this constraint can never fail", fix));
    }
    let has_text = rule.constraint.parts().iter().any(|part| matches!(part, Expr::Text(_)));
    let types = with_types_only(model);
    let comparisons = rule.constraint.parts().into_iter().filter(|part| has_text && matches!(part, Expr::Chain { .. }));
    for comparison in comparisons {
        let Some((plan, terms)) = lowered(&types, Constraint::Holds(comparison.clone())) else { continue };
        // In one of several alternatives the text may be out of reach, and in another not.
        if terms.iter().all(|term| term.any(|part| is_foreign_text(&plan, part))) {
            let problem = format!("`{comparison}` always comes out the same, since the pattern never gives that text");
            return Err(Mistake::of(
                &rule.origin,
                problem,
                "correct the text or the pattern, or remove the comparison",
            ));
        }
    }
    let kinds = Kinds::of(&types);
    for part in rule.constraint.parts() {
        if let Expr::Call { function: Function::Count, arguments } = part
            && let [word, Expr::Text(text)] = &arguments[..]
            && let Some(spelling) = word.written_name().and_then(|name| kinds.spelling(name))
            && kinds.alphabets.get(spelling.name).is_some_and(|own| !text.bytes().all(|letter| own.contains(letter)))
        {
            let problem = format!("`{part}` is always 0, since the pattern never gives that text");
            return Err(Mistake::of(&rule.origin, problem, "correct the text or the pattern"));
        }
    }
    Ok(())
}

/// A real number that is also counted with, or divided with a remainder, was probably meant as an integer.
fn check_types(kinds: &Kinds, rule: &Rule) -> Result<(), Mistake> {
    for part in rule.constraint.parts() {
        let needs_integers = match part {
            Expr::Binary { operator: Operator::Remainder, right, .. } => !matches!(**right, Expr::Real(_)),
            Expr::Call { function, .. } => matches!(function, Function::Gcd | Function::Prime),
            _ => part.written_name().is_some(),
        };
        let names = part.children().into_iter().filter(|_| needs_integers).filter_map(|own| kinds.bare(own));
        if let Some(name) = names.into_iter().find(|name| kinds.reals.contains(name)) {
            let problem = format!("`{name}` is used as an integer here, but another constraint makes it a real number");
            return Err(Mistake::about(&rule.origin, &name, problem, "write its bounds without a point"));
        }
    }
    Ok(())
}

/// An upper bound on a token or its length that is a number.
pub struct Ceiling<'a> {
    pub rule: &'a Rule,
    pub name: String,
    pub stated: Number,
    /// What all the constraints together leave of its range.
    pub left: Interval,
}

/// The tightest such bound of each name, where the other constraints keep it from being reached.
pub fn unreached<'a>(model: &'a Model, plan: &Plan, guide: &Guide) -> Vec<Ceiling<'a>> {
    let (kinds, mut ceilings) = (Kinds::of(model), Vec::<Ceiling>::new());
    for rule in model.rules.iter().filter(|rule| matches!(rule.constraint, Constraint::Holds(_))) {
        for link in rule.constraint.demand().map(conditions).unwrap_or_default() {
            let Some((left, relation, right)) = link.as_comparison() else { continue };
            let (low, high) = if relation.direction() < 0 || left.is_constant() && relation.direction() == 0 {
                (right, left)
            } else {
                (left, right)
            };
            let name = match low {
                Expr::Bars(inner) => {
                    kinds.bare(inner).filter(|name| kinds.words.contains(name)).map(|name| format!("|{name}|"))
                }
                Expr::Name(_) => kinds.bare(low).filter(|name| !kinds.reals.contains(name)),
                _ => None,
            };
            let (Some(name), Some(stated), true) = (name, high.constant(), relation != Relation::Unequal) else {
                continue;
            };
            let stated = if matches!(relation, Relation::Less | Relation::Greater) {
                &stated.ceiling() - &Number::ONE
            } else {
                stated.floor()
            };
            let is_named = |slot: &SlotId| plan[*slot].name == name && !matches!(plan[*slot].kind, Kind::Letter(_));
            let ranges = plan.slot_ids().filter(is_named).map(|slot| guide[slot].range.clone());
            let Some(left) = ranges.reduce(|one, other| one.hull(&other)) else { continue };
            if ceilings.iter().all(|known| known.name != name || known.stated > stated) {
                ceilings.retain(|known| known.name != name);
                ceilings.push(Ceiling { rule, name, stated, left });
            }
        }
    }
    ceilings.retain(|own| own.left.high < End::At(own.stated.clone()));
    ceilings
}

/// The names that a rule fixes by a number, which narrows a spec on purpose.
fn fixed_by(rule: &Rule) -> Vec<String> {
    let fixed = |condition: &Expr| match condition {
        Expr::Chain { relations, .. } if relations.iter().all(|own| *own == Relation::Equal) => {
            let (numbers, others): (Vec<&Expr>, Vec<&Expr>) =
                condition.children().into_iter().partition(|own| own.is_constant());
            let names =
                others.into_iter().filter(|own| matches!(own, Expr::Name(_) | Expr::Bars(_)) && !numbers.is_empty());
            names.map(Expr::to_string).collect()
        }
        _ => Vec::new(),
    };
    let Constraint::Holds(condition) = &rule.constraint else { return Vec::new() };
    condition.operands(Operator::And).into_iter().flat_map(fixed).collect()
}

/// What the bounds rule out: all but one value of a range, the longest words, or the condition of an `if`.
fn check_reach(model: &Model) -> Result<(), Mistake> {
    let fixed = Vec::from_iter(model.rules.iter().flat_map(fixed_by));
    let rules = model.rules.iter().filter(|rule| fixed_by(rule).is_empty()).cloned().collect();
    let model = Model { layout: model.layout.clone(), rules, ..Model::default() };
    // That no input is left is said by whatever needs one.
    let Ok(plan) = Plan::new(&model) else { return Ok(()) };
    let Ok(guide) = Guide::new(&plan) else { return Ok(()) };
    for Ceiling { rule, name, stated, left } in unreached(&model, &plan, &guide) {
        let pattern = plan.slots.iter().find_map(|slot| match &slot.kind {
            Kind::Word(word) if plan[word.length].name == name => word.pattern.as_ref(),
            _ => None,
        });
        if fixed.contains(&name) || matches!(pattern, Some(Pattern::Choice(_))) {
            continue;
        }
        let longest = pattern.and_then(with_fixed_counts).map(|own| Number::from(*own.lengths().end()));
        let (cause, most) = match (left.only(), longest) {
            (Some(only), _) if &stated - only > Number::ONE => {
                (format!("the other constraints leave it only {only}"), format!("= {only}"))
            }
            (_, Some(longest)) if longest < stated => {
                (format!("its pattern allows only {longest} letters"), format!("<= {longest}"))
            }
            _ => continue,
        };
        let fix = format!("correct the one that is too tight, or add `{name} {most}` if that is meant");
        return Err(Mistake::of(&rule.origin, format!("this lets `{name}` be up to {stated}, but {cause}"), fix));
    }
    for rule in &model.rules {
        let Constraint::If { condition, .. } = &rule.constraint else { continue };
        let Some((own, terms)) =
            lowered(&model, Constraint::Holds(Expr::binary(Operator::Or, condition.clone(), condition.clone())))
        else {
            continue;
        };
        if own.slots.len() == plan.slots.len() && terms.iter().all(|term| range_by(&guide, term).is_false()) {
            let problem = format!("this constraint can never fail, since the bounds rule out `{condition}`");
            return Err(Mistake::of(&rule.origin, problem, "correct the condition or the bounds, or remove the line"));
        }
    }
    Ok(())
}

/// Guesses are left alone: they say what the samples show, however little that is.
pub fn check(model: &Model) -> Result<(), Mistake> {
    let kinds = Kinds::of(model);
    let rules = model.rules.iter().chain(model.groups.iter().flat_map(|group| &group.rules));
    for rule in rules.filter(|rule| !rule.origin.is_guessed()) {
        check_types(&kinds, rule)?;
        check_can_fail(model, rule)?;
    }
    if model.has_guesses() { Ok(()) } else { check_reach(model) }
}

/// A line in plain ASCII may have been copied too, as from a page that sets `n <= 10⁹` so. The number is taken as it
/// stands, since there is no other way to write it.
pub fn warnings(model: &Model) -> Vec<Mistake> {
    let mut warnings = Vec::new();
    for rule in
        model.rules.iter().filter(|rule| !rule.origin.is_guessed() && !rule.origin.quoted().contains(['^', '\\']))
    {
        let bounds = rule
            .constraint
            .parts()
            .into_iter()
            .filter(|part| matches!(part, Expr::Chain { .. }))
            .flat_map(Expr::children);
        for bound in bounds.filter(|bound| matches!(bound, Expr::Integer(Number::Small(109 | 1018)))) {
            let digits = bound.to_string();
            let fix = format!("write `10^{}` if that is what the statement says", &digits[2..]);
            let problem = format!("`{digits}` looks like a power that lost its exponent");
            warnings.push(Mistake::about(&rule.origin, &digits, problem, fix));
        }
    }
    warnings
}
