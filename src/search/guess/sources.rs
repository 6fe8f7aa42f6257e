//! The clues in the sources of solutions: the letters that they compare with, and their `reads`.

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
    clues.reads.extend(Some(reads::of(&String::from_utf8_lossy(source), language)).filter(|reads| !reads.is_empty()));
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
    use crate::spec::{Read, Target, Trips};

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
        let expected =
            [(Target::Narrow, None), (Target::Other, None), (Target::Narrow, Some(1010)), (Target::Text, Some(52))];
        let c = "#define N 1000\nint n, a[N + 10]; long long k; char g[60][52];\n\
                 int main() { scanf(\"%d %I64d%*c\", &n, &k); scanf(\"%d\", a + i); gets(g[i]); }";
        let cpp = "const int N = 1e3 + 10; int a[N]; char g[60][52];\n\
                   int main() { int n; long long k; std::cin >> n >> k; for (;;) cin >> a[i] >> g[i]; cout << (n >> 1); }";
        for (language, source) in [("c", c), ("cpp", cpp)] {
            assert_eq!(
                Vec::from_iter(clues(language, source).reads[0].iter().map(|read| (read.into, read.room))),
                expected
            );
        }
    }

    #[test]
    fn reads_come_in_the_order_of_the_run_with_their_names_and_loops() {
        let sources = [
            (
                "c",
                "int n, u, v, a[99]; void solve() { scanf(\"%d\", &n); for (int i = 1; i <= n; i++) scanf(\"%d\", a + i);\n\
                   for (int i = 1; i < n; i++) scanf(\"%d%d\", &u, &v); } int main() { int t; scanf(\"%d\", &t); while (t--) solve(); }",
            ),
            (
                "cpp",
                "#define rep(i, n) for (int i = 0; i < (n); i++)\nvoid solve() { int n; cin >> n; vector<int> a(n);\n\
                     for (auto& x : a) cin >> x; rep(i, n - 1) { int u = read(), v = read(); } }\n\
                     int main() { int t; cin >> t; rep(_, t) solve(); }",
            ),
            (
                "java",
                "class A { static void solve() { int n = in.nextInt(); for (int i = 0; i < n; i++) a[i] = in.nextLong();\n\
                      for (int i = 0; i < n - 1; i++) { int u = Integer.parseInt(in.next()), v = in.nextInt(); } }\n\
                      public static void main(String[] x) { int t = in.nextInt(); while (t-- > 0) solve(); } }",
            ),
            (
                "python3",
                "def ints(): return map(int, input().split())\ndef solve():\n    n = int(input())\n    a = list(ints())\n    \
                         for _ in range(1, n):\n        u, v = ints()\nfor _ in range(int(input())):\n    solve()\n",
            ),
        ];
        for (language, source) in sources {
            let reads = &clues(language, source).reads[0];
            let shown = |read: &Read| {
                format!("{}{}", read.name.as_deref().unwrap_or("?"), read.loops.as_ref().map_or(9, Vec::len))
            };
            assert_eq!(Vec::from_iter(reads.iter().map(shown)), ["t0", "n1", "a2", "u2", "v2"], "{language}");
            assert_eq!(reads[4].loops, Some(vec![Trips::of("t"), Trips::of("n - 1")]), "{language}");
        }
    }
}
