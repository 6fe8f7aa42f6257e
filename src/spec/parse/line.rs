//! From a line of constraints to its rules, in one way of reading it.

use super::constraint::constraints;
use super::input::{takes, word};
use super::plain::Plain;
use super::reading::{Doubt, Reading};
use super::{exposed, pattern, positions, rounding, run, words};
use crate::mistake::Mistake;
use crate::model::{Constraint, Origin, Rule};

/// What follows the dash and the space that a line starts with.
pub fn after_dash(origin: &Origin) -> Option<&str> {
    origin.quoted().strip_prefix(['-', '–']).filter(|rest| rest.starts_with([' ', '\t', '\u{a0}']))
}

/// Old statements set a space after a minus sign, as in `- 100 ≤ x ≤ 100`.
fn is_minus_sign(rest: &str, reading: &Reading) -> bool {
    let plain = Plain::new(rest, 0..rest.len()).text.replace(' ', "");
    let lower = plain.split(['<', '>', '=']).next().unwrap_or_default();
    let is_number =
        lower.starts_with(|first: char| ('1'..='9').contains(&first)) && !rest.trim_start().starts_with(['$', '\\']);
    let is_upper_too = plain.split([',', ';']).any(|clause| {
        clause
            .rsplit(['<', '='])
            .next()
            .is_some_and(|upper| upper.len() < clause.len() && upper.trim_end_matches(['.', ')']) == lower)
    });
    let may_be_alone = lower.len() > 1 && reading.context.dashes == 1;
    is_number && (is_upper_too || (may_be_alone && reading.takes_other(Doubt::Bullet, 0)))
}

/// Where the constraints start, after any bullet.
fn after_bullet(origin: &Origin, reading: &Reading) -> usize {
    let text = origin.quoted();
    let dashed = || after_dash(origin).filter(|rest| !is_minus_sign(rest, reading));
    let rest = text.strip_prefix(['•', '◦', '‣', '▪', '●', '·', '・', '*']).or_else(dashed).unwrap_or(text);
    origin.span.end - rest.trim_start().len()
}

/// The comma or semicolon after which a pattern's line goes on with other constraints, and their rules.
fn after_pattern(origin: &Origin, tilde: usize, reading: &Reading) -> Option<(usize, Vec<Rule>)> {
    let mut depth = 0;
    exposed(&origin.text[tilde..origin.span.end]).into_iter().find_map(|(offset, sign)| {
        depth += i32::from("({".contains(sign)) - i32::from(")}".contains(sign));
        let rest = Origin { span: tilde + offset + 1..origin.span.end, ..origin.clone() };
        let starts_more = depth == 0 && ",;".contains(sign) && super::is_constraint(&rest);
        Some((tilde + offset, starts_more.then(|| as_written(&rest, rest.span.start, reading))?.ok()?))
    })
}

fn pattern_rules(origin: &Origin, start: usize, tilde: usize, reading: &Reading) -> Result<Vec<Rule>, Mistake> {
    let names = run(origin, start..tilde, reading, |input| {
        let mut names = vec![word(input)?.to_owned()];
        while takes(input, ",")? {
            names.push(word(input)?.into());
        }
        Ok(names)
    })?;
    let (end, others) = after_pattern(origin, tilde, reading).unwrap_or((origin.span.end, Vec::new()));
    let pattern = pattern::pattern(origin, tilde + 1..end, reading)?;
    let origin = Origin { span: start..end, ..origin.clone() };
    let rule = |name: String| {
        let pattern = words::pattern_for(&name, &pattern, reading);
        Rule { constraint: Constraint::Matches { name, pattern }, origin: origin.clone() }
    };
    Ok(names.into_iter().map(rule).chain(others).collect())
}

fn as_written(origin: &Origin, start: usize, reading: &Reading) -> Result<Vec<Rule>, Mistake> {
    let span = start..origin.span.end;
    let text = &origin.text[span.clone()];
    // In LaTeX a `~` is a space.
    let is_of_pattern = |&(offset, sign): &(usize, char)| sign == '~' && !text[..offset].contains(['\\', '$']);
    if let Some((tilde, _)) = exposed(text).into_iter().find(is_of_pattern) {
        return pattern_rules(origin, start + text.len() - text.trim_start().len(), start + tilde, reading);
    }
    let plain = Plain::new(&origin.text, span.clone());
    let mut rules = Vec::new();
    for found in run(origin, span, reading, constraints)? {
        let start = plain.source(found.span.start);
        let own = origin.text[start..plain.source(found.span.end)].trim_end().trim_end_matches('$');
        rules.push(Rule {
            constraint: found.constraint,
            origin: Origin { span: start..start + own.len(), ..origin.clone() },
        });
    }
    Ok(rules)
}

/// As far as the layout alone tells what they mean.
pub fn rough_rules(origin: &Origin, reading: &Reading) -> Result<Vec<Rule>, Mistake> {
    let mut rules = as_written(origin, after_bullet(origin, reading), reading)?;
    positions::attach_ranges(&mut rules, reading.context)?;
    for rule in &mut rules {
        let constraint = positions::with_usual_positions(positions::without_range_of_rows(rule, reading)?, reading);
        rule.constraint = positions::without_false_range(constraint, reading);
    }
    Ok(rules)
}

/// In a form that has one meaning when it is printed.
pub fn rules(origin: &Origin, reading: &Reading) -> Result<Vec<Rule>, Mistake> {
    let (context, mut rules) = (reading.context, Vec::new());
    for Rule { constraint, origin } in rough_rules(origin, reading)? {
        let constraint = words::with_letters(constraint, reading);
        words::check_subscripts(&constraint, &origin, context)?;
        let simpler = positions::as_distinct(&constraint, context).or_else(|| words::as_pattern(&constraint, context));
        let constraint = rounding::with_rounding_settled(&simpler.unwrap_or(constraint), &origin, reading)?;
        let numberings = positions::needed_numberings(&constraint, reading);
        let all = words::with_bars_settled(constraint, reading).into_iter().chain(numberings);
        rules.extend(all.map(|constraint| Rule { constraint, origin: origin.clone() }));
    }
    Ok(rules)
}
