//! The problem of these tests: add up a list.

use serde_json::Value;

use crate::support::Site;

pub const LIST: &str = "n\na[n]\n\n1 <= n <= 5000\n1 <= a <= 10^6\n\ngroup small:\n    n <= 3, a <= 9\n";
/// It has 3 + 9 legal inputs.
pub const TINY: &str = "n\na[n]\n1 <= n <= 2\n1 <= a <= 3\n";
pub const STRESS: &str = "--reference right.c --seed 1 --shrink-time 5m --no-explain";

/// A solution that does `step` with each `x`, before it adds that to `sum`.
pub fn adder(step: &str) -> String {
    format!(
        "#include <stdio.h>\n#include <stdlib.h>\nint main() {{\n  long long n, x, sum = 0;\n  scanf(\"%lld\", &n);\n  \
         for (int i = 0; i < n; i++) {{\n    scanf(\"%lld\", &x);\n    {step};\n    sum += x;\n  }}\n  \
         printf(\"%lld\\n\", sum);\n}}\n"
    )
}

/// The folder holds `input.spec`, a case, and two right solutions.
pub fn sums(spec: &str) -> Site {
    let site = Site::new();
    site.file("input.spec", spec).file("problem.toml", "time_limit = 20\n").case("1", "2\n1 2\n", "3\n");
    site.file("right.c", adder("")).file("twin.c", adder("x += 0"));
    site
}

/// A validator that refuses a list in which a number meets `condition`.
pub fn refuser(condition: &str) -> String {
    adder(&format!("if ({condition}) return puts(\"not promised\")"))
        .replace("scanf(\"%lld\", &n);", "if (scanf(\"%lld\", &n) != 1) return 1;")
}

pub fn search(report: &Value) -> &Value {
    &report["results"][0]["search"]
}

pub fn first_input(report: &Value) -> &str {
    report["results"][0]["cases"][0]["input"].as_str().unwrap()
}

/// The numbers of each input in a folder.
pub fn inputs_in(site: &Site, folder: &str) -> Vec<Vec<u64>> {
    let paths = std::fs::read_dir(site.path(folder)).unwrap().map(|entry| entry.unwrap().path());
    let texts = paths.filter(|path| path.extension().is_some_and(|end| end == "in")).map(std::fs::read_to_string);
    texts.map(|text| text.unwrap().split_whitespace().map(|token| token.parse().unwrap()).collect()).collect()
}
