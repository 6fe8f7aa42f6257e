//! Where a source reads its input, into what, and within which loops.
//!
//! The walk starts where the program does, and goes into the functions that it calls.

mod c;
mod macros;
mod python;

use std::collections::HashMap;

use tree_sitter::Node;

use crate::base::syntax;
use crate::spec::{Read, Target, Trips};

/// The walk ends after so many nodes, since calls multiply them.
const MOST_VISITS: usize = 200_000;
const DEEPEST: usize = 150;

/// The source so far. Scopes are ignored: of two variables with one name, the later counts.
#[derive(Default)]
struct Walk<'a> {
    source: &'a str,
    functions: HashMap<&'a str, Node<'a>>,
    /// Those that are being walked.
    calls: Vec<&'a str>,
    constants: HashMap<&'a str, i128>,
    variables: HashMap<&'a str, Read>,
    loops: Vec<Trips>,
    reads: Vec<Read>,
    visits: usize,
    depth: usize,
}

/// The variable that `&a[i]`, `a + i` or `a` starts with.
fn first_name(place: &str) -> &str {
    place.split(|letter: char| !letter.is_alphanumeric() && letter != '_').find(|name| !name.is_empty()).unwrap_or("")
}

/// So many trips more or fewer.
fn shifted(trips: Trips, more: i64) -> Trips {
    match trips {
        Trips::Counted { name, plus } => Trips::Counted { name, plus: plus + more },
        Trips::Unknown => Trips::Unknown,
    }
}

impl<'a> Walk<'a> {
    fn text(&self, node: Node) -> &'a str {
        self.source.get(node.byte_range()).unwrap_or("")
    }

    fn field(&self, node: Node, name: &str) -> &'a str {
        node.child_by_field_name(name).map_or("", |child| self.text(child))
    }

    /// `into` is what the way of reading shows, if it shows anything.
    fn read(&mut self, place: &str, into: Option<Target>) {
        let known = self.variables.get(first_name(place)).cloned().unwrap_or_default();
        // In `e[i].u` the member says more.
        let name = first_name(place.rsplit_once('.').map_or(place, |(_, member)| member));
        let name = known
            .name
            .or_else(|| Some(name.to_owned()))
            .filter(|name| !["", "first", "second"].contains(&name.as_str()));
        self.reads.push(Read {
            name,
            into: into.unwrap_or(known.into),
            room: known.room,
            loops: Some(self.loops.clone()),
        });
    }

    fn within(&mut self, trips: Trips, parts: &[Option<Node<'a>>], visit: fn(&mut Self, Node<'a>)) {
        self.loops.push(trips);
        parts.iter().flatten().for_each(|&part| visit(self, part));
        self.loops.pop();
    }

    fn visit_children(&mut self, node: Node<'a>, visit: fn(&mut Self, Node<'a>)) {
        self.visits += 1;
        if self.visits < MOST_VISITS && self.depth < DEEPEST {
            self.depth += 1;
            node.named_children(&mut node.walk()).for_each(|child| visit(self, child));
            self.depth -= 1;
        }
    }

    fn enter(&mut self, function: &'a str, visit: fn(&mut Self, Node<'a>)) {
        if let Some(&body) = self.functions.get(function).filter(|_| !self.calls.contains(&function)) {
            self.calls.push(function);
            self.visit_children(body, visit);
            self.calls.pop();
        }
    }
}

/// In the order in which they are made. There are none for a language whose idioms are not known.
pub fn of(source: &str, language: &str) -> Vec<Read> {
    let source = if matches!(language, "c" | "cpp") { macros::with_loops_expanded(source) } else { source.into() };
    let Some(tree) = syntax::parse(source.as_bytes(), language) else { return Vec::new() };
    let mut walk = Walk { source: &source, ..Walk::default() };
    for node in syntax::nodes(&tree, |_| false) {
        if let ("function_definition" | "method_declaration", Some(body)) =
            (node.kind(), node.child_by_field_name("body"))
        {
            let name = node.child_by_field_name("name").or(node.child_by_field_name("declarator"));
            walk.functions.insert(name.map_or("", |name| first_name(walk.text(name))), body);
        }
    }
    match language {
        "c" | "cpp" | "java" => {
            c::visit(&mut walk, tree.root_node());
            walk.enter("main", c::visit);
        }
        "python3" => python::visit(&mut walk, tree.root_node()),
        _ => {}
    }
    walk.reads
}
