//! The problem of these tests: print twice a number.

use crate::support::Site;

pub const DOUBLE: &str = "read n; echo $((2 * n))\n";
/// The options for `stress` and `exhaust` on the numbers from 1 to 6.
pub const STRESS: &str = "--generator gen.sh --seed 0 --count 6 --no-shrink --no-explain";
pub const EXHAUST: &str = "--enumerator all.sh --no-explain";

/// The cases 1 and 2 in `p/all`, a right solution, a solution that is wrong on 2 alone, and makers of inputs.
pub fn doubling() -> Site {
    let site = Site::new();
    site.case("p/all/1", "1\n", "2\n").case("p/all/2", "2\n", "4\n").file("p/problem.toml", "time_limit = 20\n");
    site.file("right.sh", DOUBLE).file("wrong.sh", "read n; echo $((2 * n + (n == 2)))\n");
    site.file("gen.sh", "echo $(($1 % 6 + 1))\n").file("all.sh", "for n in {1..6}; do echo $n; echo ---; done\n");
    site
}

/// A C program whose `main` holds `body`.
pub fn c(body: &str) -> String {
    format!("#include <stdio.h>\n#include <stdlib.h>\nint main(int count, char **words) {{\n{body}\nreturn 0;\n}}\n")
}

/// The commands that judge a solution, each with the options that it needs.
pub fn judging(solution: &str) -> [String; 3] {
    [
        format!("test {solution} -p p --no-explain"),
        format!("stress {solution} -p p {STRESS}"),
        format!("exhaust {solution} -p p {EXHAUST}"),
    ]
}
