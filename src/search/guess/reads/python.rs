//! The idioms of Python.

use tree_sitter::Node;

use super::{Walk, first_name, shifted};
use crate::spec::{Target, Trips};

/// A function that is no longer than this, and reads, only wraps `input`.
const LONGEST_WRAPPER: usize = 80;

fn has_input(text: &str) -> bool {
    text.contains("input(") || text.contains("readline(")
}

impl<'a> Walk<'a> {
    /// An expression, with the body of any wrapper that it calls.
    fn spelt_out(&self, expression: Node) -> String {
        let text = self.text(expression);
        let is_called = |name: &str| {
            text.match_indices(&format!("{name}(")).any(|(place, _)| !text[..place].ends_with(char::is_alphanumeric))
        };
        let bodies = self.functions.iter().filter(|(name, _)| is_called(name)).map(|(_, &body)| self.text(body));
        bodies.filter(|body| body.len() <= LONGEST_WRAPPER).fold(text.into(), |all, body| all + " " + body)
    }

    /// Of `range(n)` and `range(1, n)`.
    fn rounds(&mut self, iterated: Option<Node>) -> Trips {
        let Some(iterated) = iterated else { return Trips::Unknown };
        if has_input(&self.spelt_out(iterated)) {
            self.read("t", None);
            return Trips::of("t");
        }
        let ends = self.text(iterated).strip_prefix("range(").and_then(|rest| rest.strip_suffix(')')).unwrap_or("");
        match ends.split_once(',').map(|(first, end)| (first.parse::<i8>(), end)) {
            None => Trips::of(ends),
            Some((Ok(first), end)) => shifted(Trips::of(end), -i64::from(first)),
            Some(_) => Trips::Unknown,
        }
    }

    fn assign(&mut self, places: &str, value: Node) {
        let clause = value.named_child(1).filter(|_| value.kind() == "list_comprehension");
        if let Some((clause, row)) =
            clause.zip(value.named_child(0)).filter(|(_, row)| has_input(&self.spelt_out(*row)))
        {
            let trips = self.rounds(clause.child_by_field_name("right"));
            self.loops.push(trips);
            self.assign(places, row);
            self.loops.pop();
            return;
        }
        let text = self.spelt_out(value);
        let into = Some(if text.contains("int") || text.contains("float") { Target::Other } else { Target::Text });
        for place in places.split(',').filter(|place| !place.trim().is_empty()) {
            let is_list = place.contains('*') || (!places.contains(',') && text.contains("split("));
            self.loops.extend(is_list.then_some(Trips::Unknown));
            self.read(first_name(place), into);
            self.loops.truncate(self.loops.len() - usize::from(is_list));
        }
    }
}

pub fn visit<'a>(walk: &mut Walk<'a>, node: Node<'a>) {
    let child = |name| node.child_by_field_name(name);
    match (node.kind(), child("right").or(child("arguments"))) {
        ("function_definition", _) => {}
        ("assignment", Some(value)) if value.kind() == "lambda" => {
            _ = walk.functions.insert(walk.field(node, "left"), value)
        }
        ("assignment", Some(value)) if has_input(&walk.spelt_out(value)) => {
            walk.assign(walk.field(node, "left"), value)
        }
        ("call", Some(given))
            if walk.field(node, "function").ends_with(".append") && has_input(&walk.spelt_out(given)) =>
        {
            walk.assign(first_name(walk.field(node, "function")), given);
        }
        ("call", _) => {
            walk.visit_children(node, visit);
            walk.enter(walk.field(node, "function"), visit);
        }
        ("for_statement" | "while_statement", iterated) => {
            let trips = walk.rounds(iterated);
            walk.within(trips, &[child("body")], visit);
        }
        _ => walk.visit_children(node, visit),
    }
}
