//! Small programs and readers of reports that several topics share.

use serde_json::Value;

use crate::support::{Outcome, Site};

/// The options for the problem that [`sums`] sets up.
pub const SUMS: &str = "--generator 'gen.py {seed} {size}' --reference right.c";

pub const ALL_WHITE: &str = "wwww\nwwww\nwwww\nwwww\n";

/// A C program whose `main` holds `body`. `get()` reads a number and `put()` prints one.
pub fn c(body: &str) -> String {
    format!(
        "#include <stdio.h>\n#include <stdlib.h>\n#include <string.h>\ntypedef long long ll;\n\
         ll get(void) {{ ll x; if (scanf(\"%lld\", &x) != 1) exit(9); return x; }}\n\
         void put(ll x) {{ printf(\"%lld\\n\", x); }}\n\
         int main(void) {{\n{body}\nreturn 0;\n}}\n"
    )
}

/// A Python generator. `body` has `r` for a random integer, and `size`.
pub fn generator(body: &str) -> String {
    format!(
        "import random, sys\nrandom.seed(int(sys.argv[1]))\nr = random.randint\nsize = int(sys.argv[2]) if sys.argv[2:] else 10\n{body}\n"
    )
}

/// Adds up `n` numbers, running `on_each` after it has read each one into `x`.
pub fn adder(on_each: &str) -> String {
    c(&format!("ll n = get(), sum = 0;\nwhile (n--) {{ ll x = get(); {on_each}; sum += x; }}\nput(sum);"))
}

/// The sum of `n` numbers from 10 to 99. `wrong.c` skips those above 90.
pub fn sums() -> Site {
    let site = Site::new();
    site.file("gen.py", generator("n = r(2, size + 4)\nprint(n)\nprint(*(r(10, 99) for _ in range(n)))"))
        .file("right.c", adder(""))
        .file("wrong.c", adder("if (x > 90) continue"));
    site
}

/// Flip Game by trying each first row. Answers above `most` are taken for impossible.
pub fn flip(most: u32) -> String {
    format!(
        r#"#include <stdio.h>
int main(void) {{
    int board = 0, best = 99;
    char letter;
    for (int cell = 0; cell < 16 && scanf(" %c", &letter) == 1; cell++) board |= (letter == 'b') << cell;
    for (int choice = 0; choice < 32; choice++) {{
        int now = choice < 16 ? board : board ^ 65535, moves = 0;
        for (int cell = 0; cell < 16; cell++) {{
            if (!((cell < 4 ? choice >> cell : now >> (cell - 4)) & 1)) continue;
            int bit = 1 << cell;
            now ^= (bit | bit << 4 | bit >> 4 | (bit << 1 & 0xeeee) | (bit >> 1 & 0x7777)) & 65535;
            moves++;
        }}
        if (now == 0 && moves < best) best = moves;
    }}
    if (best > {most}) puts("Impossible"); else printf("%d\n", best);
}}
"#
    )
}

pub fn result(report: &Value) -> &Value {
    &report["results"][0]
}

#[track_caller]
pub fn text(value: &Value) -> &str {
    value.as_str().unwrap_or_else(|| panic!("{value} is not text"))
}

/// The inputs of the failures that a search lists.
pub fn inputs(report: &Value) -> Vec<&str> {
    result(report)["cases"].as_array().unwrap().iter().map(|case| text(&case["input"])).collect()
}

/// The names of the files in a folder that end in `suffix`, sorted.
pub fn names(site: &Site, folder: &str, suffix: &str) -> Vec<String> {
    let entries = std::fs::read_dir(site.path(folder)).into_iter().flatten();
    let mut names: Vec<_> = entries.map(|entry| entry.unwrap().file_name().into_string().unwrap()).collect();
    names.retain(|name| name.ends_with(suffix));
    names.sort();
    names
}

/// What those files hold.
pub fn contents(site: &Site, folder: &str, suffix: &str) -> Vec<String> {
    names(site, folder, suffix).iter().map(|name| site.read(&format!("{folder}/{name}"))).collect()
}

/// The words after `judge` in the command that a search printed.
#[track_caller]
pub fn reproduction(outcome: &Outcome) -> &str {
    outcome.prints("reproduce: judge ").stdout.split("reproduce: judge ").nth(1).unwrap().lines().next().unwrap()
}
