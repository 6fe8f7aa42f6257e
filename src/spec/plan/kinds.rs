//! Which names are words and which are real numbers. A token is an integer unless a constraint says otherwise.

use std::collections::{BTreeMap, BTreeSet};

use crate::model::{Block, Constraint, Expr, Function, Item, Model, Operator, Shape};

#[derive(Default)]
pub struct Kinds {
    /// Every name of the layout.
    pub names: BTreeSet<String>,
    pub words: BTreeSet<String>,
    pub words_with_spaces: BTreeSet<String>,
    pub reals: BTreeSet<String>,
    /// The texts that are counted in each word.
    pub counted: BTreeMap<String, BTreeSet<String>>,
}

/// A name of the layout as a constraint spells it.
pub struct Spelling<'a> {
    pub name: &'a str,
    pub subscript: Option<&'a str>,
}

fn is_real_literal(expr: &Expr) -> bool {
    match expr {
        Expr::Real(_) => true,
        Expr::Negative(inner) => is_real_literal(inner),
        Expr::Binary { operator: Operator::Power, right, .. } => {
            matches!(&**right, Expr::Negative(exponent) if matches!(**exponent, Expr::Integer(_)))
        }
        _ => false,
    }
}

impl Kinds {
    pub fn of(model: &Model) -> Self {
        let mut kinds = Self::default();
        kinds.add_names(&model.layout);
        for rule in &model.rules {
            if let Constraint::Matches { name, pattern } = &rule.constraint
                && let Some(Spelling { name, .. }) = kinds.spelling(name)
            {
                kinds.words.insert(name.into());
                if pattern.alphabet().contains(b' ') {
                    kinds.words_with_spaces.insert(name.into());
                }
            }
        }
        for expression in model.rules.iter().flat_map(|rule| rule.constraint.expressions()) {
            expression.walk(&mut |part| kinds.learn_from(part));
        }
        kinds
    }

    fn add_names(&mut self, layout: &[Block]) {
        for block in layout {
            let Shape::Line(items) = &block.shape else {
                self.add_names(block.children());
                continue;
            };
            for item in items {
                if let Item::Token(name) | Item::List { name, .. } = item {
                    self.names.insert(name.clone());
                }
            }
        }
    }

    /// Reads `a`, `a_i`, `a_1`, and the `ai` or `aij` that a copy from a web page makes of a subscript.
    pub fn spelling<'a>(&self, written: &'a str) -> Option<Spelling<'a>> {
        if self.names.contains(written) {
            return Some(Spelling { name: written, subscript: None });
        }
        let lost = |subscript: &'static str| Some((written.strip_suffix(subscript)?, subscript));
        let ways = [written.rsplit_once('_'), lost("i"), lost("j"), lost("ij")];
        let (name, subscript) = ways.into_iter().flatten().find(|(name, _)| self.names.contains(*name))?;
        Some(Spelling { name, subscript: Some(subscript) })
    }

    /// The name that an expression is, if it is no more than one.
    pub fn bare(&self, expr: &Expr) -> Option<String> {
        let (Expr::Name(written) | Expr::Element { name: written, .. }) = expr else { return None };
        self.spelling(written).map(|spelling| spelling.name.into())
    }

    fn learn_from(&mut self, expr: &Expr) {
        match expr {
            Expr::Call { function: Function::Decimals, arguments } => {
                self.reals.extend(arguments.first().and_then(|argument| self.bare(argument)));
            }
            Expr::Call { function: Function::Count, arguments } => {
                if let [word, Expr::Text(text)] = &arguments[..]
                    && let Some(name) = self.bare(word)
                {
                    self.counted.entry(name.clone()).or_default().insert(text.clone());
                    self.words.insert(name);
                }
            }
            Expr::Chain { sides, .. } => self.learn_from_chain(sides),
            _ => {}
        }
    }

    /// A name is real if it stands next to a real number or between two, and a word if it stands next to a text.
    fn learn_from_chain(&mut self, sides: &[Vec<Expr>]) {
        let has_real = |sides: &[Vec<Expr>]| sides.iter().flatten().any(is_real_literal);
        for (index, side) in sides.iter().enumerate() {
            let names: Vec<String> = side.iter().filter_map(|member| self.bare(member)).collect();
            let around = &sides[index.saturating_sub(1)..sides.len().min(index + 2)];
            if around.iter().flatten().any(|member| matches!(member, Expr::Text(_))) {
                self.words.extend(names);
            } else if has_real(around) || (has_real(&sides[..index]) && has_real(&sides[index..])) {
                self.reals.extend(names);
            }
        }
    }
}
