//! A bound that the user states takes the place of a guessed one, so that `n <= 200000` can go past `n <= 10`.

use super::model::{Constraint, Expr, Relation, Rule};

/// A comparison of two members of a chain.
struct Link<'a> {
    left: &'a Expr,
    relation: Relation,
    right: &'a Expr,
}

#[derive(PartialEq)]
enum End {
    Low,
    High,
}

fn links(rule: &Rule) -> Vec<Link<'_>> {
    let Constraint::Holds(Expr::Chain { sides, relations }) = &rule.constraint else { return Vec::new() };
    let mut links = Vec::new();
    for (pair, &relation) in sides.windows(2).zip(relations) {
        links.extend(pair[0].iter().flat_map(|left| pair[1].iter().map(move |right| Link { left, relation, right })));
    }
    links
}

impl<'a> Link<'a> {
    /// The ends of a range that it fixes with a number.
    fn ends(&self) -> Vec<(&'a Expr, End)> {
        let (subject, if_less, if_greater) = match (self.left.is_constant(), self.right.is_constant()) {
            (false, true) => (self.left, End::High, End::Low),
            (true, false) => (self.right, End::Low, End::High),
            _ => return Vec::new(),
        };
        match self.relation {
            Relation::Less | Relation::AtMost => vec![(subject, if_less)],
            Relation::Greater | Relation::AtLeast => vec![(subject, if_greater)],
            Relation::Equal => vec![(subject, End::Low), (subject, End::High)],
            Relation::Unequal => Vec::new(),
        }
    }
}

/// Adds the user's rules, and takes away the guessed bounds at any end of a range that they give, and the guessed
/// pattern of any word that they spell.
pub fn add(rules: &mut Vec<Rule>, stated: &[Rule]) {
    *rules = without_overruled(rules, stated);
    rules.extend_from_slice(stated);
}

/// The word that a rule gives a pattern.
fn spelt_word(rule: &Rule) -> Option<&str> {
    if let Constraint::Matches { name, .. } = &rule.constraint { Some(name) } else { None }
}

fn without_overruled(rules: &[Rule], stated: &[Rule]) -> Vec<Rule> {
    let given: Vec<_> = stated.iter().flat_map(links).flat_map(|link| link.ends()).collect();
    let mut kept = Vec::new();
    let spelt = Vec::from_iter(stated.iter().filter_map(spelt_word));
    for rule in rules
        .iter()
        .filter(|rule| !rule.origin.is_guessed() || spelt_word(rule).is_none_or(|word| !spelt.contains(&word)))
    {
        let is_overruled = |link: &Link| link.ends().iter().any(|end| given.contains(end));
        if !rule.origin.is_guessed() || !links(rule).iter().any(is_overruled) {
            kept.push(rule.clone());
            continue;
        }
        for link in links(rule) {
            let (left, right) = (link.left.clone(), link.right.clone());
            let rest = match &link.ends()[..] {
                _ if !is_overruled(&link) => Expr::compare(left, link.relation, right),
                // Of `n = 4`, one end may still stand.
                [low, high] if given.contains(low) != given.contains(high) => {
                    let is_left_larger = given.contains(high) == link.right.is_constant();
                    Expr::compare(left, if is_left_larger { Relation::AtLeast } else { Relation::AtMost }, right)
                }
                _ => continue,
            };
            kept.push(Rule { constraint: Constraint::Holds(rest), origin: rule.origin.clone() });
        }
    }
    kept
}
