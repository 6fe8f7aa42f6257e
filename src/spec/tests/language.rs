//! What the text of a spec means, and what is said about one that is wrong.

use super::{Spec, spec, text};
use crate::model::{Block, BlockKind, Constraint, Expr, Item, Model, Relation, Rule};

#[track_caller]
fn reads_as(pasted: &str, tidy: &str) {
    let printed =
        Spec::parse(&format!("n m k\nA[n]\ns\ns ~ .+\n{pasted}\n")).unwrap_or_else(|mistake| panic!("{mistake}"));
    assert_eq!(printed.to_string().lines().skip(5).collect::<Vec<_>>().join("; "), tidy);
}

#[test]
fn constraints_may_be_pasted_as_statements_print_them() {
    reads_as("• 1 ≤ A_i ≤ 10^9", "1 <= A_i <= 10^9");
    reads_as(r"- $1 \le n \le 2 \times 10^{5}$", "1 <= n <= 2 * 10^5");
    reads_as("\t−10⁹\u{a0}≤ Aᵢ ≤ 2⋅10^5.", "-10^9 <= A_i <= 2 * 10^5");
    reads_as("n <= 1e9, m <= 200,000; k <= 2.5e3", "n <= 1000000000; m <= 200000; k <= 2500");
    reads_as(r"m \leq \frac{n(n-1)}{2}", r"m <= \frac{n * (n - 1)}{2}");
    reads_as(r"m \leq 2\lfloor\frac{n}{2}\rfloor", "m <= 2 * floor(n / 2)");
    reads_as(r"\(\sum A_{i} \le 2n\)", "sum(A_i) <= 2 * n");
    reads_as("A_i < A_{i+1} (1 ≤ i < n)", "A_i < A[i + 1] (1 <= i < n)");
    reads_as("• All input values are integers.", "");
    reads_as(r"1 \le \lvert s \rvert \le 5", "1 <= |s| <= 5");
}

#[test]
fn a_comma_shares_bounds_only_between_bare_names() {
    reads_as("1 ≤ n, m ≤ 9", "1 <= n, m <= 9");
    reads_as("1 ≤ n ≤ 9, 1 ≤ m ≤ 9", "1 <= n <= 9; 1 <= m <= 9");
    reads_as("1 <= n, m <= k, n != m", "1 <= n, m <= k; n != m");
    reads_as("n != m, k <= 9", "n != m; k <= 9");
    reads_as("n <= 9,10 <= m", "n <= 9; 10 <= m");
    reads_as("n <= min(9,100)", "n <= min(9, 100)");
    reads_as("s ~ [01]{1,100}", "s ~ [01]{1,100}");
}

#[test]
fn a_comment_starts_after_a_space_and_outside_quotes_and_brackets() {
    reads_as("s ~ [ #.]#x # note", "s ~ [ #.][#]x");
    assert!(spec("s / s ~ [ #]+ / count(s, \" #\") = 1 # note").to_string().ends_with("count(s, \" #\") = 1\n"));
}

#[test]
fn a_typed_number_that_looks_like_a_lost_exponent_gets_a_warning() {
    let warnings = spec("n m / 1 <= n <= 109 / 1 <= m <= 105").warnings();
    let expected = "line 2: `109` looks like a power that lost its exponent\n    1 <= n <= 109\n              ^\n  \
        write `10^9` if that is what the statement says";
    assert_eq!(warnings.iter().map(ToString::to_string).collect::<Vec<_>>(), [expected]);
}

#[test]
fn lines_may_end_as_on_any_system() {
    for end in ["\r\n", "\r"] {
        assert_eq!(Spec::parse(&["n", "n <= 5", ""].join(end)).unwrap().to_string(), "n\n\nn <= 5\n");
    }
}

#[test]
fn the_mark_of_a_guess_is_kept_for_each_line() {
    let marked = spec("n # guessed from 2 cases / 1 <= n # sure / n <= 9 # guessed");
    assert!(marked.has_guesses() && !spec("n # not guessed").has_guesses());
    let marks: Vec<bool> = marked.to_string().lines().map(|line| line.ends_with("# guessed")).collect();
    assert_eq!(marks, [true, false, false, true]);
}

#[test]
fn code_can_make_a_spec() {
    let bound = Constraint::Holds(Expr::compare(Expr::name("n"), Relation::AtMost, Expr::integer(9)));
    let layout = vec![Block::new(BlockKind::Line(vec![Item::Token("n".into())]))];
    let made = Spec::from_model(&Model { layout, rules: vec![Rule::new(bound)], ..Model::default() }).unwrap();
    assert_eq!(super::violation(&made, "10\n").unwrap(), "line 1, column 1: n is 10, which breaks `n <= 9`");
}

#[test]
fn a_mistake_has_its_line_a_caret_and_a_fix() {
    let mistake = Spec::parse("n\n\n1 ≤ N ≤ 5\n").unwrap_err().to_string();
    assert_eq!(
        mistake,
        "line 3: the layout has no `N`\n    1 ≤ N ≤ 5\n        ^\n  add it there, or did you mean `n`?"
    );
    for (wrong, line, problem) in [
        ("1 <= 2", 0, "has no layout"),
        ("a[n] / n", 1, "not known yet"),
        ("n n", 1, "already has"),
        ("n / repeat n / >a", 2, "`:` is missing"),
        ("n / repeat n: / a", 2, "block is empty"),
        ("n / >a", 2, "uneven"),
        ("n / a_1 ... a_n", 2, "name is missing"),
        ("n / 1 <= n <=", 2, "is missing"),
        ("n / a[n] / distnct(a)", 3, "no function"),
        ("n / tree(n)", 2, "wrong number"),
        ("s / s ~ [a-", 2, "unclosed"),
        ("s / s ~ a+ / s <= 5", 3, "is a word"),
        ("n / n <= 10^10^10", 2, "too large"),
        ("n m / a[n] / b[m] / a != b", 4, "go together"),
        ("one of: / >a / >b", 3, "cannot be told"),
        ("repeat until end: / >a / b", 1, "nothing can follow"),
        (&format!("n / {}n{} <= 1", "count(".repeat(22), ")".repeat(22)), 2, "too intricate"),
        ("n / group small: / >m <= 3", 3, "no `m`"),
        (&format!("n / n <= {}1", "(".repeat(99)), 2, "may nest"),
    ] {
        let mistake = Spec::parse(&text(wrong)).unwrap_err();
        assert!(mistake.line == line && mistake.problem.contains(problem), "{wrong}: {mistake}");
    }
}

#[track_caller]
fn refuses(layout: &str, constraints: &[&str], problem: &str) {
    for constraint in constraints {
        let mistake = Spec::parse(&text(&format!("{layout} / {constraint}"))).expect_err(constraint);
        assert!(mistake.line > 0 && mistake.problem.contains(problem), "{constraint}: {mistake}");
    }
}

#[test]
fn what_could_be_misread_is_refused() {
    let lists = "n k / a[n] / b[n]";
    let ranges = [
        "a_i = 0 (0 ≤ i < k)",
        "a_i = 0 (2 ≤ i ≤ k)",
        "a_i = 0 (1 ≤ i ≤ n + 1)",
        "a_i = 0 (i = 0)",
        "a_i != a_j (0 ≤ i < j < k)",
    ];
    refuses(lists, &ranges, "which elements");
    refuses(lists, &["a_i <= i; b_i <= i (0 ≤ i < n)"], "this constraint alone");
    refuses(lists, &["a_i != b_j", "a_i < b_j (i < j)", "if i < j: a_i < b_j", "a_i < j"], "one name at both");
    refuses(lists, &["a_i < b_i (i < j)"], "which elements");
    refuses(lists, &["a[0] = 1", "a_0 = 1", "a[n + 1] = 1"], "never exists");
    refuses("n m / repeat n: / >a[m]", &["a <= 5 (1 ≤ i ≤ n)"], "which elements");
    let grid = "n / b[n] / repeat n: / >a[n]";
    refuses(grid, &["a_{i,j} <= a_{n,n}", "a_{2i,j} = 0", "a_{i,1} < a_{j,1}"], "which cells");
    refuses(grid, &["distinct(a_{i,1})", "sum(a_{i,i}) = 0"], "only some cells");
    refuses(grid, &[r"\sum_{i=1}^n a_{i,j} = 1", r"\sum_{i=0}^n b_i = 1", r"\sum_j |b_i - b_j| = 1"], "which values");
    refuses(grid, &["b_{i,1} = 0"], "no grid");
    refuses(grid, &["sum(b_i * b_j) = 1"], "every two rounds");
    refuses(
        grid,
        &["b_1 < b_3 < ... < b_n", "b_1 != b_2 != ... != b_n", "b_1 * ... * b_n = 1", "b_1 < b_2 <= ... < b_n"],
        "these dots",
    );
    refuses(grid, &["b_2 < ... < b_n"], "not all the positions");
}
