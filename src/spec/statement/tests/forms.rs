//! One problem, in each form that it may come in. The copies were made by Chromium, from pages that MathJax 2 and KaTeX set.

use std::time::Duration;

use judge_primitives::units::Size;

use super::spec_of;
use crate::{Sample, SeveralAnswers, Statement};

const LAMPS: &str = include_str!("pages/lamps.html");
const FERRIES: &str = include_str!("pages/ferries.html");
const LAMPS_SPEC: &str = "t\nrepeat t:\n    n k\n    a[n]\n    s\n\ns ~ [01]{n}\n1 <= t <= 10^4\n2 <= k <= n <= 2 * 10^5\n\
    -10^9 <= a_i <= 10^9\ndistinct(a)\nsum(n) <= 2 * 10^5\n";

fn spec_text(text: &str) -> String {
    spec_of(&Statement::new(text)).map_or_else(|| "none".into(), |spec| spec.to_string())
}

#[test]
fn a_page_gives_its_spec_its_samples_and_its_terms() {
    let Statement { title, terms, samples, .. } = Statement::new(LAMPS);
    assert_eq!(spec_text(LAMPS), LAMPS_SPEC);
    assert_eq!(title.as_deref(), Some("B. Lamps"));
    assert_eq!(
        samples,
        [Sample { input: "2\n3 2\n5 -1 7\n010\n2 2\n1 2\n11\n".into(), answer: Some("NO\nYES\n".into()) }]
    );
    assert_eq!((terms.time_limit, terms.memory_limit), (Some(Duration::from_millis(1500)), Some(Size::mib(512))));
    assert!(terms.ignores_case && terms.several_answers.is_none() && !terms.is_interactive);

    let terms = Statement::new(FERRIES).terms;
    assert_eq!((terms.tolerance.map(|own| own.error), terms.site), (Some(1e-6), Some("atcoder")));
    assert!(
        spec_text(FERRIES).starts_with("N M\nrepeat M:\n    U V C\n")
            && spec_text(FERRIES).ends_with("connected(N, U, V)\n")
    );
}

#[test]
fn a_rendered_page_and_its_copies_give_the_same() {
    for (page, other) in [
        (LAMPS, include_str!("pages/lamps.mathjax.html")),
        (LAMPS, include_str!("pages/lamps.mathjax.txt")),
        (LAMPS, include_str!("pages/lamps.mathml.txt")),
        (FERRIES, include_str!("pages/ferries.katex.html")),
        (FERRIES, include_str!("pages/ferries.katex.txt")),
    ] {
        for other in [other.to_owned(), format!("\u{feff}{}", other.replace('\n', "\r\n"))] {
            let [page_read, other_read] = [page, &other].map(Statement::new);
            assert_eq!(
                (spec_text(&other), other_read.samples, other_read.terms),
                (spec_text(page), page_read.samples, page_read.terms)
            );
        }
    }
}

#[test]
fn latex_and_a_copy_with_each_formula_twice_are_read() {
    let latex = r"\begin{problem}{Pairs}{standard input}{standard output}{1 second}{64 megabytes}
        Count the pairs. % not a word more
        \InputFile
        The first line contains an integer $n$ ($1 \le n \le 10^5$). The second line contains $n$ integers
        $x_1, \dots, x_n$ ($1 \le x_i \le 10^9$).
        \OutputFile
        Print the number.
        \Example
        \exmp{2
3 4}{1}";
    let doubled = "Count the pairs.\nInput\nThe first line contains an integer nn (1≤n≤1051≤n≤105). The second line contains nn integers \
        x1,x2,…,xnx1,x2,…,xn (1≤xi≤1091≤xi≤109).\nOutput\nPrint the number.\nExample\nInput:\n2\n3 4\nOutput:\n1\n";
    for text in [latex, doubled] {
        assert_eq!(spec_text(text), "n\nx[n]\n\n1 <= n <= 10^5\n1 <= x_i <= 10^9\n");
    }
}

#[test]
fn of_a_chinese_statement_the_formulas_and_sums_narrow_the_guess() {
    let statement = Statement::new(
        "## 题目描述\n\n求和。\n\n## 输入格式\n\n第一行一个整数 $T$。每组数据第一行一个整数 $n$，第二行 $n$ 个整数 $a_i$。\n\n## 输出格式\n\n输出答案。\n\n\
         ## 数据范围\n\n对于 $30\\%$ 的数据，$n \\le 10$。\n\n对于 $100\\%$ 的数据，$1 \\le T \\le 50$，$1 \\le n \\le 10^5$，$1 \\le a_i \\le 10^6$，$n$ 之和不超过 $3 \\times 10^5$。保证答案存在。\n",
    );
    let examples: [&[u8]; 1] = [b"3\n2\n5 6\n4\n1 9 3 7\n3\n2 2 8\n"];
    let (reading, mut clues) = (statement.read(&examples), judge_spec::Clues::default());
    reading.add_to(&mut clues);
    let guess = reading.narrowed(judge_spec::Rings::infer(&examples, &clues, |_| true).unwrap()).guess;
    let text = guess.to_string();
    assert!(
        ["1 <= n <= 10^5\n", "1 <= a <= 10^6\n", "sum(n) <= 3 * 10^5\n"].iter().all(|rule| text.contains(rule)),
        "{text}"
    );
    assert!(!text.contains("n <= 10\n") && guess.unread().len() == 1, "{text}");
}

#[test]
fn the_output_says_whether_several_answers_are_right_and_what_they_share() {
    let several = |output: &str| {
        Statement::new(&format!("# Task\n\nA story.\n\n## Input\n\nA line.\n\n## Output\n\n{output}\n"))
            .terms
            .several_answers
    };
    let with = |start_with_optimum, may_be_minus_one| Some(SeveralAnswers { start_with_optimum, may_be_minus_one });
    assert_eq!(several("Print the minimum number of moves."), None);
    assert_eq!(several("Print YES or NO, in any case."), None);
    assert_eq!(several("Print $k$, and then $k$ cells. All listed cells should be distinct."), with(false, false));
    assert_eq!(several("Print two numbers. Their error should not exceed $10^{-6}$."), None);
    assert_eq!(
        several("Print the minimum number of moves, and then the moves. If there are several ways, print any."),
        with(true, false)
    );
    assert_eq!(
        several("Print an array with the smallest sum, or print -1. If there are several, print any of them."),
        with(false, true)
    );
    assert_eq!(several("Print YES or NO. After YES, on the next line print $n$ integers."), with(false, false));
}

#[test]
fn a_bound_of_the_statement_takes_the_place_of_a_guessed_one() {
    let input = "The first line contains an integer $n$ ($1 \\le n \\le 50$). Each of the next $n$ lines contains two integers $a_i$ and $b_i$ ($1 \\le a_i \\le 10^9$).";
    let (statement, examples) = (super::told("", input, ""), [&b"3\n1 2\n4 2\n2 5\n"[..]]);
    let (reading, mut clues) = (statement.read(&examples), judge_spec::Clues::default());
    reading.add_to(&mut clues);
    let guess = reading.narrowed(judge_spec::Rings::infer(&examples, &clues, |_| true).unwrap()).guess;
    assert!(reading.spec.is_none() && guess.has_guesses() && guess.tidied(b"1\n999999999 2\n").is_some(), "{guess}");
}
