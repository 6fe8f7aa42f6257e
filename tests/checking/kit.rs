use serde_json::Value;

use crate::support::Site;

/// Short, since a test asks only for findings that come within the first inputs of a search.
pub const CHECK: &str = "check --seed 1 --duration 2";

/// The statement of "add up each list", with more to say of the input and of the output.
pub fn statement(promise: &str, output: &str) -> String {
    format!(
        "# Sums\n\ntime limit per test: 1 second\n\nAdd up each list.\n\n## Input\n\n\
         The first line contains an integer $t$ ($1 \\le t \\le 1000$) — the number of test cases.\n\n\
         The first line of each test case contains an integer $n$ ($2 \\le n \\le 5000$). The second line contains $n$ \
         integers $a_1, a_2, \\ldots, a_n$ ($1 \\le a_i \\le 10^9$).\n\n\
         The sum of $n$ over all test cases does not exceed $5000$. {promise}\n\n## Output\n\n{output}\n\n\
         ## Sample Input\n\n```\n3\n2\n4 5\n3\n1 2 3\n2\n9 7\n```\n\n## Sample Output\n\n```\n9\n6\n16\n```\n"
    )
}

/// A solution to it in C, with `then` run after each list is read and added up.
pub fn adder(then: &str) -> String {
    format!(
        "#include <stdio.h>\nlong long a[5000], kept;\nint main(void) {{\n  int t, n;\n  scanf(\"%d\", &t);\n  while (t--) {{\n    \
         long long sum = 0;\n    scanf(\"%d\", &n);\n    for (int i = 0; i < n; i++) scanf(\"%lld\", a + i), sum += a[i];\n    \
         {then};\n    printf(\"%lld\\n\", sum);\n  }}\n}}\n"
    )
}

pub fn sums(then: &str) -> Site {
    let site = Site::new();
    site.file("statement.md", statement("", "For each test case print the sum.")).file("a.c", adder(then));
    site
}

pub fn result(report: &Value) -> &Value {
    &report["results"][0]
}

pub fn found_input(report: &Value) -> &str {
    result(report)["cases"][0]["input"].as_str().unwrap()
}

/// A problem whose statement has this section on the input, and one sample.
pub fn one_sample(input: &str, sample: &str, answer: &str) -> Site {
    let site = Site::new();
    site.file(
        "statement.md",
        format!(
            "# Task\n\ntime limit per test: 1 second\n\n## Input\n\n{input}\n\n## Output\n\nPrint the answer.\n\n\
         ## Sample Input\n\n```\n{sample}\n```\n\n## Sample Output\n\n```\n{answer}\n```\n"
        ),
    );
    site
}
