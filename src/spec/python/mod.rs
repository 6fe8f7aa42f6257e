//! A spec as a validator that stands alone: one Python file, which needs only the standard library.
//!
//! The Python files here do what `read`, `state`, `number`, `interval` and `pattern` do, step for step, and the plan
//! is written out after them as data. Python has the exact arithmetic that this takes. A change to those modules must
//! be made here too, and `tests/translated.rs` holds the two to each other.

mod terms;

use self::terms::{binary_name, bytes, interval, may_be_inexact, string, value};
use super::Spec;
use super::model::GraphProperty;
use super::plan::term::{Binary, Term};
use super::plan::{Check, Ending, Field, Kind, Node, OriginId, Plan, Scope, SlotId, Test, TotalId};

/// Each module's name and text, after those that it imports.
const MODULES: [(&str, &str); 6] = [
    ("arithmetic", include_str!("arithmetic.py")),
    ("intervals", include_str!("intervals.py")),
    ("patterns", include_str!("patterns.py")),
    ("members", include_str!("members.py")),
    ("state", include_str!("state.py")),
    ("reader", include_str!("reader.py")),
];

fn list(items: impl IntoIterator<Item = String>) -> String {
    format!("[{}]", Vec::from_iter(items).join(", "))
}

/// A list with an item on each line, at this depth.
fn long_list(items: impl IntoIterator<Item = String>, depth: usize) -> String {
    let indent = "    ".repeat(depth);
    let lines = String::from_iter(items.into_iter().map(|item| format!("{indent}    {item},\n")));
    if lines.is_empty() { "[]".into() } else { format!("[\n{lines}{indent}]") }
}

fn lambda(term: &Term) -> String {
    format!("lambda s: {}", value(term))
}

fn fields(line: &[Field]) -> String {
    list(line.iter().map(|field| match field {
        Field::Token(slot) => format!("(Reader.token, {})", slot.0),
        Field::List { scope, token } => format!("(Reader.repeat, {}, [(Reader.token, {})])", scope.0, token.0),
        Field::Fixed(word) => format!("(Reader.fixed, {})", bytes(word)),
    }))
}

fn layout(nodes: &[Node], depth: usize) -> String {
    let step = |node: &Node| match node {
        Node::Line(line) => format!("(Reader.line, {})", fields(line)),
        Node::Repeat { scope, body } => format!("(Reader.repeat, {}, {})", scope.0, layout(body, depth + 1)),
        Node::OneOf { choice, lines } => {
            format!("(Reader.one_of, {}, {})", choice.0, long_list(lines.iter().map(|line| fields(line)), depth + 1))
        }
    };
    long_list(nodes.iter().map(step), depth)
}

struct Translator<'a>(&'a Plan);

impl Translator<'_> {
    fn text(&self, origin: OriginId) -> String {
        string(self.0.origins.get(origin.0).map_or("", |origin| origin.quoted()))
    }

    fn check(&self, check: &Check) -> String {
        let condition = |term: &Term| {
            let bounds = if may_be_inexact(term) { format!(", lambda s: {}", interval(term)) } else { String::new() };
            lambda(term) + &bounds
        };
        let test = match &check.test {
            Test::Holds(term) => condition(term),
            Test::HoldsForEach(scope, term) => format!("{}, for_each={}", condition(term), scope.0),
            Test::Fits { collection, member } => {
                let parts = String::from_iter(member.iter().map(|term| value(term) + ", "));
                format!("lambda s: s.fits({collection}, lambda s: ({}))", parts.trim_end())
            }
            Test::Complete(collection) => format!("lambda s: s.collections[{collection}].is_complete()"),
        };
        format!("Check({}, {test})", self.text(check.origin))
    }

    fn checks(&self, checks: &[Check]) -> String {
        long_list(checks.iter().map(|check| self.check(check)), 2)
    }

    fn slot(&self, id: SlotId) -> String {
        let (plan, slot) = (self.0, &self.0[id]);
        let kind = match &slot.kind {
            Kind::Integer => "\"integer\"".into(),
            Kind::Real { decimals } => format!("\"real\", {}", decimals.0),
            Kind::Word(word) => {
                let plain = if word.pattern.is_some() { "patterned word" } else { "word" };
                let counters = word.occurrences.iter().filter_map(|&counter| match &plan[counter].kind {
                    Kind::Occurrences(text) => Some(format!("({}, {})", counter.0, bytes(text))),
                    _ => None,
                });
                let kind = if word.has_spaces { "text" } else { plain };
                let letters = word.letter.map(|letter| format!(", letters=({}, {})", plan[letter].scope.0, letter.0));
                format!("\"{kind}\", {}, {}{}", word.length.0, list(counters), letters.unwrap_or_default())
            }
            Kind::Choice => {
                let inside = plan.scope_ids().filter(|&scope| plan[scope].branch.is_some_and(|own| own.choice == id));
                format!("\"measure\", branches={}", list(inside.map(|scope| scope.0.to_string())))
            }
            Kind::Letter(_) | Kind::Length | Kind::Decimals | Kind::Occurrences(_) | Kind::Rounds => {
                "\"measure\"".into()
            }
        };
        format!("Slot({}, {}, {kind})", string(&slot.name), self.checks(&slot.checks))
    }

    fn total(&self, id: TotalId) -> String {
        let total = &self.0[id];
        let start = if total.operator == Binary::Add { "0" } else { "None" };
        let (name, terms) = (binary_name(total.operator), list(total.terms.iter().map(lambda)));
        format!("Total({}, {start}, OPERATIONS[\"{name}\"], {terms})", id.0)
    }

    fn collection(&self, place: usize) -> String {
        let collection = &self.0.collections[place];
        let points = lambda(collection.points.as_ref().unwrap_or(&Term::ZERO));
        let made = match collection.graph {
            None => "Distinct()".into(),
            Some(GraphProperty::Simple) => "Simple()".into(),
            Some(GraphProperty::Acyclic) => "Acyclic()".into(),
            Some(GraphProperty::Connected) => format!("Connected(s.points({points}), {})", collection.base),
            Some(GraphProperty::Tree) => format!("Tree(s.points({points}), {})", collection.base),
        };
        format!("({place}, lambda s: {made})")
    }

    fn scope(&self, scope: &Scope) -> String {
        let ending = match &scope.ending {
            Ending::Counted => format!("{}, None", lambda(&scope.count)),
            Ending::Line(last) => format!("None, {}", bytes(last)),
            Ending::EndOfInput => "None, None".into(),
        };
        let kept = scope.slots.iter().filter(|&&slot| self.0[slot].is_kept);
        let own = scope.collections.iter().filter(|&&place| !self.0.collections[place].spans_grid);
        let parts = [
            self.text(scope.origin),
            ending,
            list(scope.slots.iter().map(|slot| slot.0.to_string())),
            list(kept.map(|slot| slot.0.to_string())),
            long_list(scope.totals.iter().map(|&total| self.total(total)), 2),
            long_list(own.chain(&scope.grid_collections).map(|&place| self.collection(place)), 2),
            list(scope.collections.iter().map(ToString::to_string)),
            list(scope.grids.iter().map(|slot| slot.0.to_string())),
            self.checks(&scope.round_checks),
            self.checks(&scope.closing_checks),
        ];
        format!("Scope({})", parts.join(", "))
    }

    fn plan(&self) -> String {
        let slots = long_list(self.0.slot_ids().map(|slot| self.slot(slot)), 1);
        let scopes = long_list(self.0.scopes.iter().map(|scope| self.scope(scope)), 1);
        format!("Plan(\n    {},\n    {slots},\n    {scopes},\n)", layout(&self.0.layout, 1))
    }
}

/// The modules as one text, without their imports of each other.
pub(super) fn runtime() -> String {
    let is_own_import = |line: &str| {
        let names = MODULES.iter().map(|(name, _)| *name).chain(["__future__"]);
        names.into_iter().any(|name| line.starts_with(&format!("from {name} import")))
    };
    let mut text = "from __future__ import annotations\n".to_owned();
    for (_, module) in MODULES {
        text += "\n\n";
        text.extend(module.split_inclusive('\n').filter(|line| !is_own_import(line)));
    }
    text
}

impl Spec {
    /// An expression for the `Plan` of [`runtime`].
    pub(super) fn python_plan(&self) -> String {
        Translator(self.plan()).plan()
    }

    /// A program that exits with `valid` on just the inputs that this spec accepts. It takes `group=NAME` as arguments.
    pub fn to_python(&self, valid: u8) -> String {
        let mut text =
            "#!/usr/bin/env python3\n# An input validator, made by `judge export` from this spec:\n#\n".to_owned();
        for line in self.to_string().lines() {
            text += format!("#   {}", judge_primitives::text::escape_line(line)).trim_end();
            text += "\n";
        }
        text += &format!("{}\n\nPLAN = {}\nGROUPS = {{}}\n", runtime(), self.python_plan());
        for (name, group) in self.groups().into_iter().filter_map(|name| Some((name, self.in_group(name)?))) {
            text += &format!("GROUPS[{}] = {}\n", string(name), group.python_plan());
        }
        text + &format!("\nmain(PLAN, GROUPS, {valid})\n")
    }
}
