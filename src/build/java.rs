//! The names that `javac` and `java` insist on, read from the source itself.

#[derive(Debug, Default, PartialEq)]
pub struct Names {
    pub package: Option<String>,
    /// The file must be named after this class.
    pub public_class: Option<String>,
    /// The top-level class that has `main`.
    pub main_class: Option<String>,
}

impl Names {
    /// What to hand to `java`.
    pub fn qualified(&self, class: &str) -> String {
        self.package.iter().map(String::as_str).chain([class]).collect::<Vec<_>>().join(".")
    }
}

/// Words and single marks, without comments and literals.
fn tokens(mut rest: &str) -> Vec<&str> {
    let is_word = |c: char| c.is_alphanumeric() || "_$.".contains(c);
    let mut found = Vec::new();
    while let Some(first) = rest.chars().next() {
        let skipped = [("//", "\n"), ("/*", "*/"), ("\"\"\"", "\"\"\""), ("\"", "\""), ("'", "'")];
        if let Some((open, close)) = skipped.into_iter().find(|(open, _)| rest.starts_with(open)) {
            let mut inside = rest[open.len()..].chars();
            while !inside.as_str().starts_with(close)
                && let Some(character) = inside.next()
            {
                if character == '\\' && open == close {
                    inside.next();
                }
            }
            rest = inside.as_str().strip_prefix(close).unwrap_or("");
            continue;
        }
        let len = if is_word(first) { rest.find(|c| !is_word(c)).unwrap_or(rest.len()) } else { first.len_utf8() };
        if !first.is_whitespace() {
            found.push(&rest[..len]);
        }
        rest = &rest[len..];
    }
    found
}

pub fn names(source: &str) -> Names {
    let mut names = Names::default();
    let (mut depth, mut public, mut class) = (0, false, None);
    for pair in tokens(source).windows(2) {
        match (depth, pair[0], pair[1]) {
            (_, "{", _) => depth += 1,
            (_, "}", _) => depth -= 1,
            (0, "package", name) => names.package = Some(name.into()),
            (0, "public", _) => public = true,
            (0, "class" | "enum" | "interface" | "record", name) => {
                class = Some(name.to_string());
                if std::mem::take(&mut public) {
                    names.public_class.clone_from(&class);
                }
            }
            (1, "void", "main") if names.main_class.is_none() || class == names.public_class => {
                names.main_class.clone_from(&class)
            }
            _ => {}
        }
    }
    names
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    proptest! {
        #![proptest_config(crate::base::random::seeded(256))]

        #[test]
        fn comments_and_literals_hide_what_is_in_them(noise in "(public class X |\\{|\\}|package q;|void main|题| ){0,6}") {
            let source = format!(
                "/* {noise} */ package a.b; // {noise}\nclass H {{ String s = \"\\\"{noise}\"; char c = '{{'; }}\n\
                 public final class P {{ static class I {{ void main() {{}} }} public static void main(String[] a) {{}} }}"
            );
            let found = names(&source);
            prop_assert_eq!(found.qualified(found.main_class.as_ref().unwrap()), "a.b.P");
            prop_assert_eq!(found.public_class.as_deref(), Some("P"));
        }

        #[test]
        fn a_name_is_never_a_path(source in "(public class |[/\"'{}\\\\*a题]| |\n){0,20}") {
            prop_assert!(names(&source).public_class.is_none_or(|name| name == "/" || !name.contains('/')));
        }
    }
}
