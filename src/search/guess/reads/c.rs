//! The idioms of C, C++ and Java.

use tree_sitter::Node;

use super::{Walk, first_name, shifted};
use crate::search::guess::sources::integer;
use crate::spec::{Read, Target, Trips};

/// What each conversion of a `scanf` format stores.
fn conversions(format: &str) -> impl Iterator<Item = Target> {
    format.split('%').skip(1).filter(|rest| !rest.starts_with('*')).map(|rest| {
        match rest.trim_start_matches(|digit: char| digit.is_ascii_digit()).bytes().next() {
            Some(b'd' | b'i' | b'u' | b'h') => Target::Narrow,
            Some(b's' | b'c' | b'[') => Target::Text,
            _ => Target::Other,
        }
    })
}

/// Whether a function of this name gives the next token.
fn gives_token(function: &str) -> bool {
    let name = function.to_lowercase();
    let kinds = ["", "int", "long", "ll", "double", "string", "token"];
    ["rd", "ni", "nl", "parseint", "parselong"].contains(&&*name)
        || ["read", "next"].iter().any(|verb| name.strip_prefix(verb).is_some_and(|kind| kinds.contains(&kind)))
}

impl<'a> Walk<'a> {
    /// A sum of products of numbers and named constants, which is how the sizes of arrays are written.
    fn value(&self, expression: &str) -> Option<i128> {
        let factor = |text: &str| {
            let text = text.trim_matches(['(', ')', ' ']);
            self.constants.get(text).copied().or_else(|| integer(text))
        };
        let product = |term: &str| term.split('*').try_fold(1_i128, |all, text| all.checked_mul(factor(text)?));
        expression.split('+').try_fold(0_i128, |sum, term| sum.checked_add(product(term)?))
    }

    fn define(&mut self, name: &'a str, value: &str) {
        self.constants.extend(self.value(value).map(|value| (name, value)));
    }

    fn declare(&mut self, declaration: Node) {
        let element = self.field(declaration, "type").replace("std::", "").replace("vector<", "");
        let into = match element.trim_end_matches(['>', '[', ']', ' ']) {
            "char" | "string" | "String" => Target::Text,
            // `#define int long long` is common.
            "int" | "unsigned" | "short" if !self.constants.contains_key("int") => Target::Narrow,
            _ => Target::Other,
        };
        for mut declarator in declaration.children_by_field_name("declarator", &mut declaration.walk()) {
            if self.text(declaration).starts_with("const") {
                self.define(self.field(declarator, "declarator"), self.field(declarator, "value"));
            }
            let mut sizes = Vec::new();
            while let Some(inner) = declarator.child_by_field_name("declarator") {
                sizes.extend(self.value(self.field(declarator, "size")));
                declarator = inner;
            }
            // `a[n][2]` is a list of pairs, not of two things.
            let room = sizes.into_iter().filter(|&size| size > 4).min();
            self.variables.insert(first_name(self.text(declarator)), Read { into, room, ..Read::default() });
        }
    }

    /// The variable that a call's value goes to.
    fn assigned(&self, call: Node) -> &'a str {
        let mut outer = std::iter::successors(call.parent(), Node::parent).take(3);
        let place = outer.find_map(|own| match own.kind() {
            "assignment_expression" => own.child_by_field_name("left"),
            "init_declarator" => own.child_by_field_name("declarator"),
            "variable_declarator" => own.child_by_field_name("name"),
            _ => None,
        });
        place.map_or("", |place| self.text(place))
    }

    fn call(&mut self, call: Node<'a>) {
        let list = call.child_by_field_name("arguments");
        let arguments = list.map_or_else(Vec::new, |list| {
            Vec::from_iter(list.named_children(&mut list.walk()).map(|own| self.text(own)))
        });
        let function =
            call.child_by_field_name("function").or(call.child_by_field_name("name")).map_or("", |own| self.text(own));
        match (function.trim_start_matches("std::"), &arguments[..]) {
            ("scanf", [format, places @ ..]) => {
                conversions(format).zip(places).for_each(|(into, place)| self.read(place, Some(into)))
            }
            ("gets" | "fgets", [place, ..]) | ("getline", [_, place, ..]) => self.read(place, Some(Target::Text)),
            ("read" | "rd", [_, ..]) => arguments.iter().for_each(|place| self.read(place, None)),
            (name, _) if gives_token(first_name(name)) => self.read(self.assigned(call), None),
            (name, _) => {
                self.visit_children(call, visit);
                let before = self.reads.len();
                self.enter(name, visit);
                // A function that reads one token and returns it has a name of its own for that.
                let name = first_name(self.assigned(call));
                if let ([only], false) = (&mut self.reads[before..], name.is_empty()) {
                    only.name = Some(name.into());
                }
            }
        }
    }

    /// Of `for (i = 1; i <= n; i++)` and `while (t--)`.
    fn trips(&self, head: Node) -> Trips {
        let bare = |text: &str| text.replace("(int)", "").replace(['(', ')', ' ', ';'], "");
        let condition = bare(self.field(head, "condition"));
        let start = [self.field(head, "initializer"), self.field(head, "init")].concat();
        let first = start.split(',').next().and_then(|own| bare(own.rsplit('=').next()?).parse::<i8>().ok());
        if let Some(name) = condition.trim_end_matches(">0").strip_suffix("--") {
            Trips::of(name)
        } else if let Some(name) = condition.strip_prefix("--") {
            shifted(Trips::of(name), -1)
        } else if let (Some(first), Some((_, last))) = (first, condition.split_once('<')) {
            shifted(Trips::of(last.trim_start_matches('=')), i64::from(last.starts_with('=')) - i64::from(first))
        } else {
            Trips::Unknown
        }
    }
}

pub fn visit<'a>(walk: &mut Walk<'a>, node: Node<'a>) {
    let child = |name| node.child_by_field_name(name);
    match node.kind() {
        "function_definition" | "method_declaration" | "constructor_declaration" => {}
        "preproc_def" if walk.field(node, "name") == "int" => _ = walk.constants.insert("int", 0),
        "preproc_def" => walk.define(walk.field(node, "name"), walk.field(node, "value")),
        "declaration" | "local_variable_declaration" | "field_declaration" => {
            walk.declare(node);
            walk.visit_children(node, visit);
        }
        "call_expression" | "method_invocation" => walk.call(node),
        "binary_expression"
            if walk.field(node, "operator") == ">>"
                && first_name(walk.text(node).trim_start_matches("std::")) == "cin" =>
        {
            walk.visit_children(node, visit);
            walk.read(walk.field(node, "right"), None);
        }
        "for_statement" | "while_statement" => {
            child("initializer").or(child("init")).into_iter().for_each(|start| visit(walk, start));
            // `t = 1` with the `cin >> t` left out is no loop of the input.
            let trips = walk.trips(node);
            let is_unread =
                matches!(&trips, Trips::Counted { .. }) && walk.reads.is_empty() && node.kind() == "while_statement";
            if is_unread {
                walk.visit_children(node, visit)
            } else {
                walk.within(trips, &[child("condition"), child("body")], visit)
            }
        }
        "for_range_loop" => {
            let list = walk.field(node, "right");
            let member =
                Read { name: Some(first_name(list).into()), ..walk.variables.get(list).cloned().unwrap_or_default() };
            let name = Some(walk.field(node, "declarator")).filter(|own| !own.contains('[')).map(first_name);
            let hidden = name.and_then(|name| walk.variables.insert(name, member));
            walk.within(Trips::Unknown, &[child("body")], visit);
            walk.variables.extend(name.map(|name| (name, hidden.unwrap_or_default())));
        }
        _ => walk.visit_children(node, visit),
    }
}
