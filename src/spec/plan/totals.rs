//! Lowering `sum`, `min`, `max`, `count` and `so_far`, which go over the rounds of a scope.

use super::lower::{Fault, Lowered, Sort, Surroundings};
use super::term::{Binary, Term};
use super::{Branch, Builder, Field, Kind, Node, ROOT, SlotId, Total, TotalId};
use crate::model::{Expr, Function, Relation};

/// The alternatives, anywhere in `layout`, that hold a fixed word.
fn alternatives_with(layout: &[Node], word: &[u8], found: &mut Vec<Branch>) {
    for node in layout {
        match node {
            Node::Line(_) => {}
            Node::Repeat { body, .. } => alternatives_with(body, word, found),
            Node::OneOf { choice, lines } => {
                let first_word = |line: &'_ [Field]| {
                    line.iter().find_map(|field| if let Field::Fixed(own) = field { Some(own == word) } else { None })
                };
                let holding = (0..lines.len()).filter(|&index| first_word(&lines[index]) == Some(true));
                found.extend(holding.map(|index| Branch { choice: *choice, index }));
            }
        }
    }
}

impl Builder {
    /// What one round adds to `count(…)` or `so_far(…)`, and to the other totals what their argument is.
    fn addend(&mut self, function: Function, arguments: &[Expr], around: Surroundings) -> Result<Lowered, Fault> {
        let term = match (function, arguments) {
            (Function::Count | Function::SoFar, [Expr::Text(word)]) => {
                let mut found = Vec::new();
                alternatives_with(&self.plan.layout, word.as_bytes(), &mut found);
                if found.first().is_none_or(|first| found.iter().any(|other| other.choice != first.choice)) {
                    let fix = "name the first fixed word of an alternative, in just one `one of`";
                    return Err(self.mistake(around.origin, format!("no single `one of` has \"{word}\""), fix).into());
                }
                let is_taken = |branch: Branch| Term::Slot(branch.choice).equals(Term::Constant(branch.index.into()));
                found.into_iter().map(is_taken).fold(Term::ZERO, Term::plus)
            }
            (Function::Count, [word @ (Expr::Name(_) | Expr::Element { .. }), Expr::Text(text)]) => {
                let counter = |builder: &Self, token: SlotId| {
                    let Kind::Word(word) = &builder.plan[token].kind else { return None };
                    let counts_it = |&slot: &SlotId| matches!(&builder.plan[slot].kind, Kind::Occurrences(own) if **own == *text.as_bytes());
                    word.occurrences.iter().copied().find(counts_it)
                };
                let lowered = self.named(word, around, counter)?;
                if lowered.sort != Sort::Integer || text.is_empty() {
                    return Err(self
                        .mistake(around.origin, "this cannot be counted", "write `count(row, \"S\")`")
                        .into());
                }
                lowered.term
            }
            (Function::Count, [value, wanted]) => self.compare(value, Relation::Equal, wanted, around)?,
            (Function::Count, [only]) => match self.lower(only, around)? {
                Lowered { term, sort: Sort::Truth } => term,
                // Always 1, but only in the rounds that have the value.
                Lowered { term, sort: Sort::Word } => {
                    Term::Words(Binary::Equal, Box::new(term.clone()), Box::new(term))
                }
                Lowered { term, .. } => term.clone().equals(term),
            },
            (_, [only]) => return self.number(only, around),
            _ => return Err(self.wrong_arguments(function, around)),
        };
        Ok(Lowered { term, sort: Sort::Integer })
    }

    pub(super) fn add_total(&mut self, total: Total) -> TotalId {
        let is_same =
            |known: &Total| (known.scope, known.operator, &known.terms) == (total.scope, total.operator, &total.terms);
        if let Some(known) = self.plan.totals.iter().position(is_same) {
            return TotalId(known);
        }
        let id = TotalId(self.plan.totals.len());
        self.plan.scopes[total.scope.0].totals.push(id);
        self.plan.totals.push(total);
        id
    }

    /// Over the cells of a grid it is the total of the rows' totals.
    pub(super) fn total(
        &mut self,
        function: Function,
        arguments: &[Expr],
        outside: Surroundings,
    ) -> Result<Lowered, Fault> {
        let expressions = Vec::from_iter(arguments);
        let anchor = self.at_every_cell(&expressions, outside)?;
        let is_over_grid = anchor.is_some();
        if !is_over_grid && self.uses(&expressions, "i") && self.uses(&expressions, "j") {
            let fix = "use one position in it, or a validator program";
            return Err(self.mistake(outside.origin, "a total cannot go over every two rounds", fix).into());
        }
        let around = Surroundings { home: self.home(&expressions), pairs: None, ..outside };
        let of_row = self.anchored(anchor, |builder| builder.total_in_scope(function, arguments, around))?;
        match of_row.term {
            Term::Total(inner) if is_over_grid => {
                let Total { name, scope, operator, .. } = &self.plan[inner];
                let (name, scope, operator) = (name.clone(), self.plan[*scope].parent, *operator);
                let total = self.add_total(Total { name, scope, operator, terms: vec![of_row.term] });
                Ok(Lowered { term: Term::Total(total), sort: of_row.sort })
            }
            _ if is_over_grid => Err(self.wrong_arguments(function, around)),
            _ => Ok(of_row),
        }
    }

    fn total_in_scope(
        &mut self,
        function: Function,
        arguments: &[Expr],
        around: Surroundings,
    ) -> Result<Lowered, Fault> {
        let sort = std::cell::Cell::new(Sort::Integer);
        let instances = self.in_each_alternative(around, |builder, around| {
            let addend = builder.addend(function, arguments, around)?;
            sort.set(addend.sort);
            Ok(vec![addend.term])
        })?;
        let (mut scope, mut terms) = (None, Vec::new());
        for mut instance in instances {
            let event = self.place_in_round(&mut instance, around.origin)?;
            let own = self.plan.scope_at(event);
            // A list in an alternative has a total of its own.
            if self.plan[own].branch.is_none_or(|branch| Some(branch) == around.branch)
                && *scope.get_or_insert(own) == own
            {
                terms.extend(instance);
            }
        }
        let (scope, sort) = (scope.ok_or(Fault::InAnotherAlternative)?, sort.get());
        if scope == ROOT {
            return self.addend(function, arguments, around);
        }
        let operator = match function {
            Function::Min => Binary::Min,
            Function::Max => Binary::Max,
            _ => Binary::Add,
        };
        let name = Expr::Call { function, arguments: arguments.into() }.to_string();
        let total = self.add_total(Total { name, scope, operator, terms });
        if function != Function::SoFar {
            return Ok(Lowered { term: Term::Total(total), sort });
        }
        let own_share = match self.addend(function, arguments, around) {
            Err(Fault::InAnotherAlternative) if around.branch.is_some() => Term::ZERO,
            other => other?.term,
        };
        Ok(Lowered { term: Term::Earlier(total).plus(own_share), sort })
    }
}
