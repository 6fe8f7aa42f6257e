//! Which spec is used, for which roles, and what is said of a bad one.

use crate::kit::{STRESS, TINY, adder, search, sums};
use crate::support::Site;

/// A spec of `count` inputs.
fn of_count(count: u64) -> String {
    format!("n\nx\nn = 1\n1 <= x <= {count}\n")
}

#[test]
fn a_named_spec_comes_first_and_then_the_nearest() {
    let site = Site::new();
    site.file("p/problem.toml", "").file("mine/a.c", adder("")).file("right.c", adder(""));
    let count = |options: &str| {
        site.report(&format!("exhaust mine/a.c -p p --reference right.c {options}"), 0)["results"][0]["total"].clone()
    };
    for (rank, name) in (1..).zip(["mine/input.spec", "p/input.spec", "mine/a.spec"]) {
        site.file(name, of_count(rank));
        assert_eq!(count(""), rank, "{name}");
    }
    site.file("p/problem.toml", "spec = 'keyed.txt'").file("p/keyed.txt", of_count(4)).file("named", of_count(5));
    assert_eq!([count(""), count("--spec named")], [4, 5]);
    site.file("like/problem.toml", "like = '../p'");
    assert_eq!(site.report("exhaust right.c -p like --reference right.c", 0)["results"][0]["total"], 4);
}

#[test]
fn a_program_wins_over_the_spec_in_its_role_and_is_held_to_it() {
    let site = sums(TINY);
    site.file("all.sh", "printf '1\\n3\\n'\n").file("gen.sh", "echo 1; echo $(($1 % 9 + 1))\n");
    let report = site.report("exhaust twin.c --reference right.c --enumerator all.sh", 0);
    assert!(report["results"][0]["total"] == 1 && search(&report)["complete"].is_null());
    site.judge("exhaust twin.c --reference right.c --enumerator all.sh --with n=1")
        .exits(2)
        .says("only if it comes from a spec");
    site.judge(&format!("stress twin.c {STRESS} --generator gen.sh"))
        .exits(2)
        .says("the generator made an invalid input")
        .says("`1 <= a <= 3`");
}

#[test]
fn a_bundled_problem_keeps_its_own_roles() {
    let site = sums(TINY);
    site.judge("gen -p poj1753 --count 1 --out boards --spec input.spec").exits(0).says("input.spec has no effect");
    assert_eq!(site.read("boards/gen-1.in").len(), 20);
}

#[test]
fn a_mistake_gets_its_line_a_caret_and_a_fix_in_every_command() {
    let site = sums("n\na[n]\n1 <= n <= 9\n1 <= b <= 9\n");
    for command in ["verify", "stress right.c", "exhaust right.c", "gen --out new", "add 1.in", "mutate right.c"] {
        site.judge(command).exits(2).says("input.spec: line 4: ").says("\n    1 <= b <= 9\n         ^\n");
    }
    site.judge("test right.c --spec absent.spec").exits(2).says("cannot read absent.spec");
    site.judge("test right.c --spec .").exits(2).says("is a folder");
}

#[test]
fn a_spec_that_cannot_be_met_or_has_no_bound_is_refused() {
    for spec in ["n\n5 <= n <= 3\n", "n\na[n]\n1 <= n <= 9\n", "n\na[n]\n4 <= n <= 9\n1 <= a <= 3\ndistinct(a)\n"] {
        let site = sums(spec);
        site.judge(&format!("stress twin.c {STRESS}")).exits(2).says("input.spec");
        site.judge("gen --reference right.c --out new").exits(2).says("input.spec");
        assert!(!site.path("new").exists());
    }
    let site = sums(TINY);
    site.judge(&format!("stress twin.c {STRESS} --with m=3")).exits(2).says("--with does not fit input.spec");
    site.judge(&format!("stress twin.c {STRESS} --with group=big")).exits(2).says("has no group `big`");
    site.judge(&format!("stress twin.c {STRESS} --with n=7")).exits(2);
}

#[test]
fn a_spec_as_windows_saves_it_is_the_same_spec() {
    let windows = TINY.replace('\n', "\r\n");
    let wide = [0xfeff].into_iter().chain(windows.encode_utf16()).flat_map(u16::to_le_bytes).collect();
    for saved in [format!("\u{feff}{windows}").into_bytes(), wide] {
        let site = sums("");
        site.file("input.spec", saved).judge("exhaust twin.c --reference right.c").exits(0).prints("all 12 inputs");
    }
}
