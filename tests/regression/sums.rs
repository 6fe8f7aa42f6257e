//! The problem of these tests: print the sum of two numbers.

use serde_json::Value;

use crate::support::Site;

pub const RIGHT: &str = "a + b";
/// Wrong on the two cases of the group `large`.
pub const NARROW: &str = "(int)(a + b)";
/// Wrong on `small/negative` alone.
pub const UNSIGNED: &str = "labs(a) + b";
pub const CRASHES_ON_LARGE: &str = "a > 1000 ? (abort(), 0) : a + b";
pub const VALIDATOR: &str = "#include <stdio.h>\nint main(void) { long a, b; return scanf(\"%ld %ld\", &a, &b) != 2; }";

/// A C program that reads `a` and `b` and prints the expression. `burn(ms)` uses CPU time, and is 0.
pub fn printing(expression: &str) -> String {
    format!(
        r#"#include <stdio.h>
#include <stdlib.h>
#include <sys/random.h>
#include <time.h>
long burn(long ms) {{ while (clock() < ms * (CLOCKS_PER_SEC / 1000)) {{}} return 0; }}
long coin(void) {{ unsigned char byte; return getrandom(&byte, 1, 0) == 1 && byte % 2; }}
int main(void) {{
    long a, b;
    if (scanf("%ld %ld", &a, &b) != 2) return 1;
    printf("%ld\n", (long)({expression}));
}}
"#
    )
}

/// Five cases in the folder `sums`, and these solutions, by name and expression, in `sums/solutions`.
pub fn problem(site: Site, solutions: &[(&str, &str)]) -> Site {
    let cases: [(&str, i64, i64); 5] = [
        ("large/billions", 3_000_000_000, 1),
        ("large/trillions", 5_000_000_000_000, 7),
        ("small/negative", -4, 9),
        ("small/one", 1, 2),
        ("small/zero", 0, 0),
    ];
    for (name, a, b) in cases {
        site.case(&format!("sums/{name}"), format!("{a} {b}\n"), format!("{}\n", a + b));
    }
    for (name, expression) in solutions {
        site.file(&format!("sums/solutions/{name}"), printing(expression));
    }
    site
}

pub fn with(solutions: &[(&str, &str)]) -> Site {
    problem(Site::new(), solutions)
}

pub fn variants() -> Site {
    with(&[
        ("accepted/right.c", RIGHT),
        ("run_time_error/crash.c", CRASHES_ON_LARGE),
        ("wrong_answer/narrow.c", NARROW),
        ("wrong_answer/unsigned.c", UNSIGNED),
    ])
}

/// One text field of each item of a JSON list.
pub fn each<'a>(list: &'a Value, field: &str) -> Vec<&'a str> {
    list.as_array().into_iter().flatten().map(|item| item[field].as_str().unwrap()).collect()
}

/// Text with each time and amount of memory, and the padding before it, replaced by a word.
pub fn masked(text: &str) -> String {
    let mask = |line: &str| {
        let mut words: Vec<String> = Vec::new();
        for word in line.split(' ') {
            let unit = word.trim_end_matches([',', ';', '*']);
            let follows_number = words.last().is_some_and(|last| last.parse::<f64>().is_ok());
            if follows_number && ["ms", "s", "KiB", "MiB", "GiB"].contains(&unit) {
                words.pop();
                while words.pop_if(|word| word.is_empty()).is_some() {}
                words.push(format!(
                    "{}{}",
                    if unit.ends_with('s') { "[time]" } else { "[memory]" },
                    &word[unit.len()..]
                ));
            } else {
                words.push(word.into());
            }
        }
        words.join(" ") + "\n"
    };
    text.lines().map(mask).collect()
}
