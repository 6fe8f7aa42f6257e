//! The names that `javac` and `java` insist on, read from the source itself.

use std::path::Path;

use tree_sitter::{Node, Parser};

use super::Source;
use super::stage::Bundle;
use crate::base::error::{Result, bail, error};
use crate::base::files::stem_of;

/// How well a class can be started.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
enum MainMethod {
    Missing,
    /// One that only a recent JVM starts: not static, not public, or without parameters.
    Relaxed,
    Classic,
}

/// A top-level class, interface, enum or record.
#[derive(Debug)]
struct Class {
    name: String,
    is_public: bool,
    main: MainMethod,
}

#[derive(Debug, Default)]
struct Outline {
    package: Option<String>,
    classes: Vec<Class>,
    is_malformed: bool,
    /// Whether it has a `main` outside any class, so that the whole file is one.
    has_bare_main: bool,
}

/// A class's claim to be the one that is run. The greatest wins, field by field.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct Claim {
    main: MainMethod,
    is_in_main_file: bool,
    /// It is called `Main`, or after the file that was given.
    has_expected_name: bool,
    is_public: bool,
    has_file_name: bool,
}

fn children(node: Node) -> Vec<Node> {
    node.children(&mut node.walk()).collect()
}

fn has_modifier(declaration: Node, modifier: &str) -> bool {
    let modifiers = children(declaration).into_iter().filter(|child| child.kind() == "modifiers");
    modifiers.flat_map(children).any(|word| word.kind() == modifier)
}

fn text<'a>(node: Node, source: &'a [u8]) -> &'a str {
    node.utf8_text(source).unwrap_or_default()
}

fn main_method(member: Node, class: Node, source: &[u8]) -> MainMethod {
    let field = |name| member.child_by_field_name(name).map_or("", |node| text(node, source));
    if member.kind() != "method_declaration" || field("name") != "main" || field("type") != "void" {
        return MainMethod::Missing;
    }
    let mut parameters = member.child_by_field_name("parameters").map(children).unwrap_or_default();
    parameters.retain(|node| node.kind().ends_with("_parameter"));
    let is_strings = |words: &str| words.contains("String") && (words.contains('[') || words.contains("..."));
    let is_public = has_modifier(member, "public") || class.kind() == "interface_declaration";
    match parameters[..] {
        [] => MainMethod::Relaxed,
        [only] if !is_strings(text(only, source)) => MainMethod::Missing,
        [_] if is_public && has_modifier(member, "static") => MainMethod::Classic,
        [_] => MainMethod::Relaxed,
        _ => MainMethod::Missing,
    }
}

fn class_of(declaration: Node, source: &[u8]) -> Option<Class> {
    let name = text(declaration.child_by_field_name("name")?, source);
    let mut members = children(declaration.child_by_field_name("body")?);
    // An enum's methods are one level down, after its constants.
    let after_constants = members.iter().copied().find(|member| member.kind() == "enum_body_declarations");
    members.extend(after_constants.into_iter().flat_map(children));
    let main = members.into_iter().map(|member| main_method(member, declaration, source)).max()?;
    (!name.is_empty()).then(|| Class { name: name.into(), is_public: has_modifier(declaration, "public"), main })
}

fn outline(source: &[u8]) -> Result<Outline> {
    let mut parser = Parser::new();
    let grammar = tree_sitter_java::LANGUAGE.into();
    parser.set_language(&grammar).map_err(|fault| error!(System, "cannot load Java's grammar: {fault}"))?;
    let tree = parser.parse(source, None).ok_or_else(|| error!(System, "cannot parse the source"))?;
    let mut outline = Outline { is_malformed: tree.root_node().has_error(), ..Outline::default() };
    for node in children(tree.root_node()) {
        match node.kind() {
            "package_declaration" => {
                let name = children(node).into_iter().find(|part| part.kind().ends_with("identifier"));
                outline.package = name.map(|name| text(name, source).split_whitespace().collect());
            }
            "class_declaration" | "interface_declaration" | "enum_declaration" | "record_declaration" => {
                outline.classes.extend(class_of(node, source));
            }
            _ => outline.has_bare_main |= main_method(node, tree.root_node(), source) != MainMethod::Missing,
        }
    }
    // A stray brace leaves a method outside its class too.
    if outline.has_bare_main && !(outline.is_malformed && outline.classes.iter().any(|class| class.is_public)) {
        outline.classes.clear();
    }
    Ok(outline)
}

/// Names each file after its public class, and chooses the class to run.
pub fn name_after_classes(bundle: &mut Bundle, source: &Source) -> Result<()> {
    // Judges take Java as text from a form, so a BOM or comments in another encoding do not reach javac.
    for (name, content) in &mut bundle.files {
        if name.extension().is_some_and(|extension| extension == "java") {
            *content = String::from_utf8_lossy(content).trim_start_matches('\u{feff}').into();
        }
    }
    let main_file = bundle.has_chosen_main.then(|| bundle.main.clone());
    let (mut claims, mut is_malformed) = (Vec::new(), false);
    for file in bundle.sources.clone() {
        let outline = outline(&bundle.files[&file])?;
        is_malformed |= outline.is_malformed;
        let public = outline.classes.iter().find(|class| class.is_public).map(|class| class.name.clone());
        // A file with no class is one of its own name, which must be an identifier. Judges call it `Main`.
        let is_free = !bundle.sources.contains(&file.with_file_name("Main.java"));
        let is_main = outline.classes.is_empty() && (outline.has_bare_main || bundle.sources.len() == 1) && is_free;
        let stem = public.or(is_main.then(|| "Main".into())).unwrap_or_else(|| stem_of(&file));
        let name = file.with_file_name(format!("{stem}.java"));
        claims.extend(claims_in(&outline, if is_main { &name } else { &file }, main_file.as_ref() == Some(&file)));
        if name != file && bundle.sources.contains(&name) {
            bail!("{} must be called {} for its public class, but that name is taken", file.display(), name.display());
        }
        bundle.rename(&file, name);
    }
    bundle.class = match source.entry.clone().filter(|entry| !entry.ends_with(".java")) {
        Some(given) => given,
        None => winner(claims, is_malformed)?,
    };
    Ok(())
}

/// Each class of a file, by the name to hand to `java`.
fn claims_in(outline: &Outline, file: &Path, is_in_main_file: bool) -> Vec<(Claim, String)> {
    let stem = stem_of(file);
    // A file of bare methods is a class of its own name.
    let main = if outline.has_bare_main { MainMethod::Relaxed } else { MainMethod::Missing };
    let implicit = Class { name: stem.clone(), is_public: false, main };
    let claim = |class: &Class| {
        let has_file_name = is_in_main_file && class.name == stem;
        let has_expected_name = has_file_name || class.name == "Main";
        let is_public = is_in_main_file && class.is_public;
        let package = outline.package.as_ref().map_or(String::new(), |package| format!("{package}."));
        let claim = Claim { main: class.main, is_in_main_file, has_expected_name, is_public, has_file_name };
        (claim, package + &class.name)
    };
    let has_public = outline.classes.iter().any(|class| class.is_public);
    outline.classes.iter().chain((!has_public).then_some(&implicit)).map(claim).collect()
}

/// A malformed source has no ties: the compiler's message says more.
fn winner(mut claims: Vec<(Claim, String)>, is_malformed: bool) -> Result<String> {
    let Some(best) = claims.iter().map(|(claim, _)| *claim).max() else { return Ok(String::new()) };
    claims.retain(|(claim, _)| *claim == best);
    let mut names: Vec<String> = claims.into_iter().map(|(_, name)| name).collect();
    names.dedup();
    if names.len() > 1 && best.main != MainMethod::Missing && !is_malformed {
        bail!("several classes have a `main` method ({}); name the one to run `Main`", names.join(", "));
    }
    Ok(names.swap_remove(0))
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    fn chosen(file: &str, source: &str) -> Result<String> {
        let outline = outline(source.replace("MAIN", "public static void main(String[] a) {}").as_bytes())?;
        winner(claims_in(&outline, Path::new(file), true), outline.is_malformed)
    }

    #[test]
    fn the_expected_name_wins_then_the_public_class() {
        for (file, source, class) in [
            ("Main.java", "class Brute { MAIN } class Main { MAIN }", "Main"),
            ("a.java", "class Main { MAIN } class Zed { MAIN }", "Main"),
            ("Fast.java", "class Brute { MAIN } class Fast { MAIN }", "Fast"),
            ("A.java", "class A { MAIN } public class Main { MAIN }", "Main"),
            ("a.java", "class Brute { MAIN } public class Fast { MAIN }", "Fast"),
            ("Main.java", "class Main { static void main(int n) {} } enum E { X; MAIN }", "E"),
            ("a.java", "class B { void main() {} } interface I { static void main(String... a) {} }", "I"),
            ("a.java", "class Helper {} void main() {}", "a"),
            ("a.java", "public record P(int x) {} class Test { MAIN } void main() {}", "a"),
        ] {
            assert_eq!(chosen(file, source).as_deref(), Ok(class), "{source}");
        }
        assert!(chosen("a.java", "class Brute { MAIN } class Fast { MAIN }").is_err());
    }

    proptest! {
        #![proptest_config(judge_primitives::seeded!(256))]

        #[test]
        fn comments_and_literals_hide_what_is_in_them(noise in "(public class X |\\{|\\}|package q;|void main|题| ){0,6}") {
            let source = format!(
                "/* {noise} */ package a.b; // {noise}\nclass H {{ String s = \"\\\"{noise}\"; char c = '{{'; }}\n\
                 public final class P {{ static class I {{ void main() {{}} }} MAIN }}"
            );
            prop_assert_eq!(chosen("x.java", &source), Ok("a.b.P".into()));
        }

        #[test]
        fn a_name_is_never_a_path(source in "(public class |[/\"'{}\\\\*a题]| |\n){0,20}") {
            prop_assert!(outline(source.as_bytes()).unwrap().classes.iter().all(|class| !class.name.contains('/')));
        }
    }
}
