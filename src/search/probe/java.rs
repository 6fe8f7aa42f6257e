//! A Java solution in a twin that stops when arithmetic on `int` overflows.
//!
//! A twin with `long` for `int`, as C++ gets, would seldom compile: indices, comparators and boxed keys must stay narrow.
//! So each operator becomes a call, and `javac` picks among the overloads as it would among the operators.

use std::ops::Range;

use tree_sitter::Node;

use super::{Observation, Probe, text_in};
use crate::base::error::Result;
use crate::base::{files, syntax};
use crate::build::{Built, Source};
use crate::judging::{Checks, Mode, Outcome, TWIN_MARKER, build_variant};
use crate::problem::{Origin, Problem, Trial};
use crate::run::Slot;
use crate::search::Doubt;

const OPERATORS: [(&str, &str); 3] = [("+", "add"), ("-", "subtract"), ("*", "multiply")];

/// The class that the calls go to. `x += y` becomes `x += addTo(line, x, y)`, which gives `y` back.
fn checks_class(file: &str) -> String {
    let file = file.replace(['\\', '"', '\n'], "_");
    let mut class = format!(
        "\nfinal class JudgeChecks {{\n\
         static int fit(int line, long a, String sign, long b, long value) {{\n\
         if (value == (int) value) return (int) value;\n\
         java.lang.System.err.println(\"{file}:\" + line + \": {TWIN_MARKER}\" + a + sign + b + \" overflows an int\");\n\
         java.lang.Runtime.getRuntime().halt(1);\n\
         return 0;\n}}\n\
         static String add(int line, String a, String b) {{ return a + b; }}\n\
         static String add(int line, String a, Object b) {{ return a + b; }}\n\
         static String add(int line, Object a, String b) {{ return a + b; }}\n\
         static Object addTo(int line, String a, Object b) {{ return b; }}\n"
    );
    for (sign, name) in OPERATORS {
        let checked = format!("fit(line, a, \" {sign} \", b, (long) a {sign} b)");
        class += &format!("static int {name}(int line, int a, int b) {{ return {checked}; }}\n");
        for narrow in ["int", "long"] {
            class += &format!("static {narrow} {name}To(int line, int a, {narrow} b) {{ {checked}; return b; }}\n");
        }
        for wide in ["long", "float", "double"] {
            class += &format!("static {wide} {name}(int line, {wide} a, {wide} b) {{ return a {sign} b; }}\n");
            class += &format!("static {wide} {name}To(int line, {wide} a, {wide} b) {{ return b; }}\n");
        }
    }
    class + "}\n"
}

/// A hash is meant to wrap round, and a label must stay a constant.
fn is_left_alone(node: Node, source: &str) -> bool {
    let text = |field| node.child_by_field_name(field).map_or("", |own| &source[own.byte_range()]);
    match node.kind() {
        "method_declaration" => text("name").to_lowercase().contains("hash"),
        "binary_expression" => text("operator") == ">>>",
        kind => kind == "switch_label" || kind.ends_with("annotation"),
    }
}

/// The replacements that turn one operator into a call.
fn edits(node: Node, source: &str) -> Option<Vec<(Range<usize>, String)>> {
    let [Some(left), Some(operator), Some(right)] =
        ["left", "operator", "right"].map(|own| node.child_by_field_name(own))
    else {
        return None;
    };
    let (sign, line) = (&source[operator.byte_range()], operator.start_position().row + 1);
    let name = OPERATORS.iter().find(|(own, _)| *own == sign.trim_end_matches('='))?.1;
    let (start, end) = (node.start_byte(), node.end_byte());
    if node.kind() == "assignment_expression" {
        // The target is evaluated twice.
        let target = &source[left.byte_range()];
        let has_effects = ["++", "--", "(", "="].iter().any(|sign| target.contains(sign));
        let call = format!("{sign} JudgeChecks.{name}To({line}, {target},");
        return (!has_effects).then(|| vec![(operator.byte_range(), call), (end..end, ")".into())]);
    }
    let kinds = [left.kind(), right.kind()];
    let needs_no_check = kinds.iter().all(|kind| kind.ends_with("_literal")) || kinds.contains(&"string_literal");
    let call = format!(" JudgeChecks.{name}({line}, ");
    (!needs_no_check).then(|| vec![(start..start, call), (operator.byte_range(), ",".into()), (end..end, ")".into())])
}

/// Nothing if it has no arithmetic.
fn with_checks(source: &str, file: &str) -> Option<String> {
    let tree = syntax::parse(source.as_bytes(), "java")?;
    let nodes = syntax::nodes(&tree, |node| is_left_alone(node, source));
    let mut all = Vec::from_iter(nodes.into_iter().filter_map(|node| edits(node, source)).flatten());
    // Of calls that start at one place the outer came first, and stays so.
    all.sort_by_key(|(range, _)| (range.start, range.end));
    let (mut twin, mut done) = (String::new(), 0);
    for (range, text) in all {
        twin.extend([&source[done..range.start], &text]);
        done = range.end;
    }
    (done > 0).then(|| twin + &source[done..] + &checks_class(file))
}

pub struct JavaOverflows<'a> {
    problem: &'a Problem,
    checks: Checks,
}

impl<'a> JavaOverflows<'a> {
    /// Nothing for a source in another language, or if its twin does not compile.
    pub fn new(slot: &mut Slot, problem: &'a Problem, source: &Source, original: &Built) -> Result<Option<Self>> {
        let Some((text, path)) = text_in("java", source, original)?.zip(source.path()) else { return Ok(None) };
        let Some(text) = with_checks(&text, &files::name_of(path)) else { return Ok(None) };
        let twin = build_variant(slot, problem, source, text.as_bytes())?;
        Ok(twin.map(|twin| Self { problem, checks: Checks::of_twin(twin, original) }))
    }
}

impl Probe for JavaOverflows<'_> {
    fn run(&self, slot: &mut Slot, trial: &Trial, _: Mode) -> Result<Observation> {
        let fault = self.checks.fault(slot, self.problem, trial)?.filter(|_| trial.origin == Origin::New);
        Ok(fault.map_or(Observation::NothingFound, |outcome| Observation::Ran(outcome.into())))
    }

    fn doubt(&self, _: &Outcome) -> Option<Doubt> {
        Some(Doubt::WrapsInJava)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn checked(statement: &str) -> Option<String> {
        let twin = with_checks(&format!("class A {{ void f() {{{statement}}} }}"), "A.java")?;
        Some(twin["class A { void f() {".len()..twin.find("} }\nfinal class")?].replace("JudgeChecks.", ""))
    }

    #[test]
    fn operators_become_calls_in_their_own_order() {
        assert_eq!(checked("x=a*b+c;").unwrap(), "x= add(1,  multiply(1, a,b),c);");
        assert_eq!(checked("s[i]+=a-b;").unwrap(), "s[i]+= addTo(1, s[i], subtract(1, a,b));");
    }

    #[test]
    fn what_is_constant_or_meant_to_wrap_is_left_alone() {
        for statement in ["x=1+2;", "s=\"a\"+x;", "s[i++]+=1;", "m=(l+r)>>>1;", "switch(x){case A+1:}", "x=a/b;"] {
            assert_eq!(checked(statement), None, "{statement}");
        }
    }
}
