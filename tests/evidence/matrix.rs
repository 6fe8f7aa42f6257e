//! Commands × juries × languages × fresh or forked × cold or warm cache.

use rand_chacha::ChaCha8Rng;
use rand_chacha::rand_core::{Rng, SeedableRng};

use crate::kit::{DOUBLE, c, doubling};
use crate::support::{Site, installed};

const COMMANDS: [&str; 4] = [
    "test SOLUTION -p p --no-explain",
    "verify p",
    "stress SOLUTION -p p --seed 0 --count 6 --no-shrink --no-explain",
    "exhaust SOLUTION -p p --no-explain",
];

/// The keys of each kind of jury, and its program.
const JURIES: [(&str, &str); 7] = [
    ("reference = 'right.sh'", ""),
    ("reference = 'right.sh'\nchecker = 'jury.sh'", "cmp -s $2 $3"),
    ("checker = 'jury.sh'", "[ \"$(cat $2)\" = $((2 * $(cat $1))) ]"),
    ("reference = 'right.sh'\nchecker = 'jury.sh'\nprotocol = 'icpc'", "cmp -s - $2 && exit 42; exit 43"),
    (
        "reference = 'right.sh'\nchecker = 'jury.sh'\ngroups.all = { points = 4, aggregate = 'min' }",
        "cmp -s $2 $3 && echo points 4 >&2 || echo points 0 >&2; exit 7",
    ),
    ("interactor = 'jury.sh'", "cat $1; read said; [ \"$said\" = $((2 * $(cat $1))) ]"),
    ("reference = 'right.sh'\ninteractor = 'jury.sh'", "cat $1; read said; echo \"$said\" > $2"),
];

/// Each language's tool, its file, and a source that is wrong on the number BAD.
fn languages() -> Vec<(&'static str, &'static str, String)> {
    let java = "public class A { public static void main(String[] words) {\n\
        int n = new java.util.Scanner(System.in).nextInt(); System.out.println(2 * n + (n == BAD ? 1 : 0)); } }";
    let node =
        "process.stdin.once('data', text => { const n = +text; console.log(2 * n + (n == BAD)); process.exit(); });";
    let go = "package main\nimport \"fmt\"\nfunc main() { var n, off int; fmt.Scan(&n); if n == BAD { off = 1 }; fmt.Println(2*n + off) }";
    let rust = "fn main() { let n: i32 = std::io::stdin().lines().next().unwrap().unwrap().parse().unwrap();\n\
        println!(\"{}\", 2 * n + i32::from(n == BAD)); }";
    let in_c = c("int n; if (scanf(\"%d\", &n) == 1) printf(\"%d\\n\", 2 * n + (n == BAD));");
    vec![
        ("gcc", "a.c", in_c.clone()),
        ("g++", "a.cpp", in_c),
        ("rustc", "a.rs", rust.into()),
        ("python3", "a.py", "n = int(input())\nprint(2 * n + (n == BAD))\n".into()),
        ("bash", "a.sh", "read n; echo $((2 * n + (n == BAD)))\n".into()),
        ("javac", "A.java", java.into()),
        ("node", "a.js", node.into()),
        ("go", "a.go", go.into()),
    ]
}

fn problem((keys, jury): (&str, &str)) -> Site {
    let site = doubling();
    for n in 3..=6 {
        site.case(&format!("p/all/{n}"), format!("{n}\n"), format!("{}\n", 2 * n));
    }
    let settings = format!("time_limit = 20\ngenerator = '../gen.sh'\nenumerator = '../all.sh'\n{keys}\n");
    site.file("p/problem.toml", settings).file("p/jury.sh", jury).file("p/right.sh", DOUBLE);
    site
}

/// Every command meets every jury, in a language and a way of starting that the seed picks. The wrong twin then takes
/// the right one's very place, so that it meets whatever that left in the cache.
#[test]
fn a_solution_that_is_wrong_on_one_input_never_passes_and_its_twin_always_does() {
    let mut random = ChaCha8Rng::seed_from_u64(1753);
    let mut below = |bound: usize| random.next_u32() as usize % bound;
    let languages = Vec::from_iter(languages().into_iter().filter(|(tool, ..)| installed(tool)));
    let mut next_language = languages.iter().cycle().skip(below(8));
    for jury in JURIES {
        for command in COMMANDS {
            let (site, (_, file, source)) = (problem(jury), next_language.next().unwrap());
            let solution = format!("p/solutions/accepted/{file}");
            let is_search = command.starts_with("stress") || command.starts_with("exhaust");
            let start = if is_search && below(2) == 0 { " --fresh" } else { "" };
            let line = command.replace("SOLUTION", &solution) + start;
            for (bad, code) in [(0, 0), (1 + below(6), 1)] {
                site.file(&solution, source.replace("BAD", &bad.to_string()));
                for cache in ["cold", "warm"] {
                    let outcome = site.judge(&line);
                    let said = outcome.stdout + &outcome.stderr;
                    assert_eq!(outcome.code, Some(code), "{line}; {jury:?}; wrong on {bad}; {cache} cache\n{said}");
                }
            }
        }
        // Shifts the languages against the commands.
        next_language.next();
    }
}
