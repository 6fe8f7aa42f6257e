//! Classic bugs, each behind another shape of input. No validator helps the shrinker here.

use crate::fixtures::{c, generator, inputs, result};
use crate::support::Site;

/// `program` is right when `BUG` is 0. Each seed must find the bug and shrink its input to one of `least`.
#[track_caller]
fn shrinks_to(least: &[&str], generate: &str, program: &str) {
    let site = Site::new();
    site.file("gen.py", generator(generate))
        .file("right.c", format!("#define BUG 0\n{}", c(program)))
        .file("wrong.c", format!("#define BUG 1\n{}", c(program)));
    for seed in [1, 5000] {
        let line = "stress wrong.c --generator gen.py --reference right.c --count 3000 --shrink-time 5m --no-explain";
        let report = site.report(&format!("{line} --compare tokens --seed {seed}"), 1);
        assert_eq!(result(&report)["verdict"], "WA");
        assert!(least.contains(&inputs(&report)[0]), "seed {seed}: {:?}", inputs(&report));
    }
}

#[test]
fn a_list_whose_last_number_is_skipped() {
    shrinks_to(
        &["1\n1\n"],
        "n = r(1, 30)\nprint(n)\nprint(*(r(1, 50) for _ in range(n)))",
        "ll n = get(), best = 0; for (int i = 0; i < n - BUG; i++) { ll x = get(); if (x > best) best = x; } put(best);",
    );
}

#[test]
fn a_tie_for_the_greatest() {
    shrinks_to(
        &["2\n1 1\n"],
        "n = r(1, 30)\nprint(n)\nprint(*(r(1, 60) for _ in range(n)))",
        "ll n = get(), best = 0, at = 0;
         for (int i = 1; i <= n; i++) { ll x = get(); if (x + BUG > best) best = x, at = i; }
         put(at);",
    );
}

#[test]
fn a_sum_that_overflows() {
    let site = Site::new();
    let sum = |kind| c(&format!("ll n = get(); {kind} sum = 0; while (n--) sum += get(); put(sum);"));
    site.file("gen.py", generator("n = r(1, 30)\nprint(n)\nfor _ in range(n): print(r(1, 10**9))"))
        .file("right.c", sum("ll"))
        .file("wrong.c", sum("int"));
    let line =
        "stress wrong.c --generator gen.py --reference right.c --count 999 --shrink-time 5m --no-explain --seed 1";
    let report = site.report(line, 1);
    let numbers: Vec<i64> = inputs(&report)[0].lines().map(|line| line.parse().unwrap()).collect();
    assert_eq!((numbers[0], numbers[1..].iter().sum()), (3, 1_i64 << 31), "{numbers:?}");
}

#[test]
fn state_left_over_between_tests() {
    shrinks_to(
        &["2\n1\n1\n1\n1\n"],
        "t = r(1, 6)\nprint(t)\nfor _ in range(t):\n n = r(1, 8)\n print(n)\n print(*(r(1, 40) for _ in range(n)))",
        "char seen[41] = {0};
         for (ll t = get(); t--;) {
             if (!BUG) memset(seen, 0, sizeof seen);
             ll distinct = 0;
             for (ll n = get(); n--;) { ll x = get(); distinct += !seen[x]; seen[x] = 1; }
             put(distinct);
         }",
    );
}

#[test]
fn a_self_loop_in_an_edge_list() {
    shrinks_to(
        &["1 1\n1 1\n"],
        "n, m = r(1, 20), r(1, 25)\nprint(n, m)\nfor _ in range(m): print(r(1, n), r(1, n))",
        "ll n = get(), m = get(), touching[21] = {0};
         while (m--) { ll a = get(), b = get(); touching[a]++; if (BUG || a != b) touching[b]++; }
         for (int i = 1; i <= n; i++) put(touching[i]);",
    );
}

#[test]
fn a_tree_whose_edges_are_taken_to_point_down() {
    shrinks_to(
        &["2\n2 1\n"],
        "n = r(2, 20)\nprint(n)\nfor v in range(2, n + 1): print(*random.sample([v, r(1, v - 1)], 2))",
        "ll n = get(), children = 0;
         while (--n) { ll a = get(), b = get(); children += a == 1 || (!BUG && b == 1); }
         put(children);",
    );
}

#[test]
fn a_string_whose_last_run_is_forgotten() {
    shrinks_to(
        &["aa\n"],
        "print(''.join(random.choice('abcd') for _ in range(r(1, 30))))",
        r#"char s[40]; int best = 1, run = 1;
           if (scanf("%39s", s) != 1) return 9;
           for (int i = 1; s[i]; i++) { if (s[i] == s[i - 1]) run++; else { if (run > best) best = run; run = 1; } }
           put(!BUG && run > best ? run : best);"#,
    );
}

#[test]
fn a_grid_whose_rows_run_into_each_other() {
    shrinks_to(
        &["2 1\n#\n#\n"],
        "h, w = r(1, 8), r(1, 8)\nprint(h, w)\nfor _ in range(h): print(''.join(random.choice('..#') for _ in range(w)))",
        r#"ll h = get(), w = get(), pairs = 0; char g[80];
           for (int i = 0; i < h; i++) if (scanf("%8s", g + i * w) != 1) return 9;
           for (int i = 1; i < h * w; i++) pairs += g[i] == '#' && g[i - 1] == '#' && (BUG || i % w);
           put(pairs);"#,
    );
}

#[test]
fn range_queries_that_leave_out_their_right_end() {
    shrinks_to(
        &["1 1\n1\n1 1\n"],
        "n, q = r(1, 15), r(1, 10)\nprint(n, q)\nprint(*(r(1, 99) for _ in range(n)))
for _ in range(q): print(*sorted([r(1, n), r(1, n)]))",
        "ll n = get(), q = get(), sums[16] = {0};
         for (int i = 1; i <= n; i++) sums[i] = sums[i - 1] + get();
         while (q--) { ll l = get(), r = get(); put(sums[r - BUG] - sums[l - 1]); }",
    );
}

#[test]
fn negative_numbers_in_tests_that_end_with_a_zero() {
    shrinks_to(
        &["1\n-1\n0\n"],
        "for _ in range(r(1, 5)):\n n = r(1, 6)\n print(n)\n print(*(r(-50, 50) for _ in range(n)))\nprint(0)",
        "for (ll n; (n = get());) { ll best = BUG ? 0 : -99; while (n--) { ll x = get(); if (x > best) best = x; } put(best); }",
    );
}

#[test]
fn a_permutation_whose_cycles_are_taken_for_swaps() {
    shrinks_to(
        &["3\n2 3 1\n", "3\n3 1 2\n"],
        "n = r(1, 15)\nprint(n)\nprint(*random.sample(range(1, n + 1), n))",
        "ll n = get(), p[16], inverse[16];
         for (int i = 1; i <= n; i++) p[i] = get(), inverse[p[i]] = i;
         for (int i = 1; i <= n; i++) put(BUG ? p[i] : inverse[i]);",
    );
}

#[test]
fn commands_that_pop_an_empty_stack() {
    shrinks_to(
        &["1\npop\n"],
        "n = r(1, 20)\nprint(n)\nfor _ in range(n): print(random.choice(['pop', f'push {r(1, 99)}', f'push {r(1, 99)}']))",
        r#"ll height = 0; char word[9];
           for (ll n = get(); n-- && scanf("%8s", word) == 1;)
               if (word[1] == 'u') get(), height++; else if (BUG || height) height--;
           put(height);"#,
    );
}
