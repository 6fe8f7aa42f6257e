//! The clues in the sources of solutions: the letters that they compare with, and for C and C++ their `reads`.

use tree_sitter::Node;

use super::reads;
use crate::base::syntax;
use crate::base::units::Size;
use crate::build::Source;
use crate::problem::Problem;
use crate::spec::Clues;

/// A larger source is a library or a table, and is not looked into.
const LARGEST_SOURCE: Size = Size::kib(256);

const TEXTS: [&str; 4] = ["char_literal", "character_literal", "string_literal", "string"];
const COMPARISONS: [&str; 5] =
    ["binary_expression", "comparison_operator", "case_statement", "switch_label", "match_pattern"];

/// The value of `100005`, `1'000`, `5LL` or `2e5`, if it is whole.
pub fn integer(literal: &str) -> Option<i128> {
    let plain = literal.trim().replace(['_', '\''], "");
    let digits = &plain[..plain.find(['u', 'U', 'l', 'L', 'i']).unwrap_or(plain.len())];
    let real = || digits.parse::<f64>().ok().filter(|real| real.fract() == 0.0 && real.abs() < 1e19);
    digits.parse::<i64>().ok().map(Into::into).or_else(|| real().map(|real| real as i128))
}

/// What is between the quotes, if it is one letter that could be part of a token.
fn letter(literal: &str) -> Option<u8> {
    let &[letter] = literal.trim_start_matches('b').trim_matches(['"', '\'']).as_bytes() else { return None };
    (letter.is_ascii_graphic() && !b"%\\{".contains(&letter)).then_some(letter)
}

fn add_constant(clues: &mut Clues, node: Node, text: &str) {
    if TEXTS.contains(&node.kind()) && node.parent().is_some_and(|parent| COMPARISONS.contains(&parent.kind())) {
        clues.letters.extend(letter(text));
    }
}

fn add_source(clues: &mut Clues, source: &[u8], language: &str) {
    let Some(tree) = syntax::parse(source, language) else { return };
    let nodes = syntax::nodes(&tree, |node| node.kind() == "preproc_include" || TEXTS.contains(&node.kind()));
    for &node in &nodes {
        add_constant(clues, node, node.utf8_text(source).unwrap_or(""));
    }
    if matches!(language, "c" | "cpp") {
        clues.reads.push(reads::of(&nodes, source));
    }
}

/// From the references and these solutions. A source that cannot be read here gives none; building it says why.
pub fn clues_in(problem: &Problem, solutions: &[Source]) -> Clues {
    let mut clues = Clues::default();
    let paths = problem.references().map(|tool| &tool.source).chain(solutions).filter_map(Source::path);
    for path in paths.filter(|path| path.metadata().is_ok_and(|file| file.len() <= LARGEST_SOURCE.0)) {
        if let (Some(language), Ok(source)) = (problem.builder.languages().of(path), std::fs::read(path)) {
            add_source(&mut clues, &source, &language.code);
        }
    }
    clues
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::spec::{Read, Target};

    fn clues(language: &str, source: &str) -> Clues {
        let mut clues = Clues::default();
        add_source(&mut clues, source.as_bytes(), language);
        clues
    }

    #[test]
    fn compared_letters_are_found_in_every_grammar() {
        let sources = [
            ("c", "#include \"x.h\"\n#define M 2e5\nint f(char c) { puts(\"WUB\"); return c == 'R' ? 77LL : 'q'; }"),
            ("cpp", "int f(char c) { auto m = 200'000; say(\"WUB\", \"%d\"); return c != 'R' ? 77 : 'q'; }"),
            ("rust", "fn f(c: u8) -> i64 { g(200_000, \"WUB\"); if c == b'R' { 77i64 } else { h('q') } }"),
            ("python3", "m = 2e5\nprint('WUB', 'a b')\nx = c == 'R' and 77\ny = 'q'\n"),
            ("java", "class A { int f(char c) { g(200_000, \"WUB\"); return c == 'R' ? 77L : 'q'; } }"),
        ];
        for (language, source) in sources {
            assert_eq!(clues(language, source).letters, b"R", "{language}");
        }
    }

    #[test]
    fn reads_come_with_their_types_and_the_room_that_they_have() {
        let read = |into, room| Read { into, room };
        let expected = [
            read(Target::Narrow, None),
            read(Target::Other, None),
            read(Target::Narrow, Some(1010)),
            read(Target::Text, Some(52)),
        ];
        let c = "#define N 1000\nint n, a[N + 10]; long long k; char g[60][52];\n\
                 int main() { scanf(\"%d %I64d%*c\", &n, &k); scanf(\"%d\", a + i); gets(g[i]); }";
        let cpp = "const int N = 1e3 + 10; int a[N]; char g[60][52];\n\
                   int main() { int n; long long k; std::cin >> n >> k; for (;;) cin >> a[i] >> g[i]; cout << (n >> 1); }";
        assert_eq!(clues("c", c).reads, [expected]);
        assert_eq!(clues("cpp", cpp).reads, [expected]);
    }
}
