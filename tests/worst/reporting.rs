//! What is said of a find, and of finding nothing.

use crate::kit::{INSERTION, LIST, site_with, words, worst};

const SHORT_LIST: &str = "n\na[n]\n1 <= n <= 3000\n1 <= a <= 10^9\n";

#[test]
fn a_quadratic_solution_gets_its_order_its_crossing_and_its_plots() {
    let site = site_with(LIST, INSERTION);
    let result = worst(&site, "a.c -t 0.3 --html page.html", 1);
    let growth = &result["worst"]["slowest"]["growth"];
    assert_eq!((&growth["variable"], &result["worst"]["at_full_size"]), (&"n".into(), &1.into()));
    assert!((1.4..2.7).contains(&growth["fit"]["exponent"].as_f64().unwrap()), "{growth}");
    assert!(
        growth["fit"]["poor"] == true || growth["fit"]["crosses_limit_at"].as_u64().is_some_and(|n| n < 80_000),
        "{growth}"
    );
    let page = site.read("page.html");
    assert!(page.matches("<svg").count() == 2 && page.contains("n = 80000, drawn at random"), "{page}");

    let text = site.judge("worst a.c -t 0.3");
    text.exits(1).prints("Slowest: n = 80000").prints("█").prints("over the time limit").prints("Most memory:");
    text.prints("reproduce: judge worst a.c -t 0.3 --seed ");
}

#[test]
fn finding_nothing_is_no_proof_and_no_pass() {
    let site = site_with(SHORT_LIST, "");
    let text = site.judge("worst a.c --count 50 --seed 1 --html page.html");
    text.exits(0).prints("the slowest of 50 inputs took").prints("no proof").prints("executed blocks").lacks_word("AC");
    assert!(site.read("page.html").contains("no proof") && !site.read("page.html").contains("all as expected"));
    site.judge("worst a.c --count 5 --format junit").exits(0).prints("<testsuite");
}

#[test]
fn a_seed_gives_the_same_find_at_any_number_of_jobs() {
    let trap =
        "int steps = 0; for (int i = 2; i < n; i++) steps += a[i] > a[i - 1] != a[i - 1] > a[i - 2] && a[i] < 1000;
        if (n > 100 && steps > n / 2 && a[0] != a[2]) abort();";
    let site = site_with(SHORT_LIST, trap);
    let [one, three] = [1, 3].map(|jobs| worst(&site, &format!("a.c --count 150 --no-explain -j {jobs}"), 1));
    assert!(one["cases"][0]["input"].is_string());
    assert_eq!((&one["cases"][0]["input"], &one["not_judged"]), (&three["cases"][0]["input"], &three["not_judged"]));
}

#[test]
fn the_peak_of_memory_has_an_input_and_a_growth_of_its_own() {
    let table = "if (n > 1 && a[0] == a[n - 1]) { volatile char *table = malloc(32L * n * n); for (long i = 0; i < 32L * n * n; i += 2048) table[i] = 1; }";
    let site = site_with(SHORT_LIST, table);
    let within = worst(&site, "a.c --count 6 -m 1024", 0);
    let hungriest = &within["worst"]["hungriest"];
    assert!(
        hungriest["memory_kib"].as_u64() > Some(250 << 10)
            && hungriest["words"].as_str().unwrap().contains("as allowed"),
        "{hungriest}"
    );
    assert_eq!(hungriest["growth"]["fit"]["order"], "n²");
    site.file("a.c", site.read("a.c").replace("32L", "96L"));
    site.judge("worst a.c -m 600 --seed 1")
        .exits(1)
        .prints("MLE")
        .prints("over the memory limit")
        .prints("memory grows as n²");
}

#[test]
fn a_crash_on_the_way_is_reported_explained_and_saved_and_the_search_goes_on() {
    let site = site_with(
        LIST,
        &format!(
            "if (n > 9 && a[0] < a[n / 2] / 1000 && a[n / 2] < a[n - 1]) a[0] /= n - n;\nif (a[0] / 1000 > a[n - 1]) {{ {INSERTION} }}"
        ),
    );
    let result = worst(&site, "a.c -t 0.3 -j 1 --out found", 1);
    assert_eq!((&result["cases"][0]["verdict"], &result["cases"][1]["verdict"]), (&"TLE".into(), &"RE".into()));
    assert_eq!(
        (words(&result), &result["cases"][1]["name"]),
        ("n = 80000, a decreasing", &"n = 80000, a increasing".into())
    );
    assert!(result["diagnosis"]["finding"].as_str().unwrap().contains("division by zero"));
    assert!(site.path("found/worst-1.in").exists() && site.path("found/crash-1.in").exists());
}

#[test]
fn a_deep_tree_overflows_pythons_recursion() {
    let site = site_with("n\np[n - 1]\n2 <= n <= 20000\n1 <= p <= i\n", "");
    let source = "n = int(input())\np = [0, 0, *map(int, input().split())]\ndef depth(v):\n    return 1 + depth(p[v]) if v else 0\nprint(depth(n))\n";
    site.file("a.py", source);
    site.judge("worst a.py --count 6 --seed 1").exits(1).prints("RecursionError").prints("it crashes; the slowest of");
}

#[test]
fn the_saved_input_gets_an_answer_only_from_a_reference_that_can_give_one() {
    let site = site_with(SHORT_LIST, "");
    site.file("good.py", "input()\nprint(input().split()[0])\n");
    site.file("small.py", "assert int(input()) < 100\nprint(input().split()[0])\n");
    site.file("with/worst-1.in", "1\n7\n").file("with/worst-1.ans", "7\n");
    let result = worst(&site, "a.c --count 3 --reference good.py --out with", 0);
    assert_eq!(site.read("with/worst-1.in"), "1\n7\n");
    let line = result["search"]["reproduce"].as_str().unwrap();
    site.judge(line.strip_prefix("judge ").unwrap()).exits(0).prints("1 of 1 case passed");

    site.judge("worst a.c --count 3 --reference small.py --out without").exits(0).says("saved without its answer");
    assert!(site.path("without/worst-1.in").exists() && !site.path("without/worst-1.ans").exists());

    site.file("other.py", "print(input().split()[0] if int(input()) < 100 else 'none')\n");
    site.judge("worst a.c --count 3 --reference good.py --reference other.py --out split").exits(0).says("disagree");
    assert!(site.path("split/worst-1.in").exists() && !site.path("split/worst-1.ans").exists());
}

#[test]
fn a_specs_words_stay_text_in_the_terminal_and_the_page() {
    let site = site_with("q\nrepeat q:\n    one of:\n        \"<b>\"\n        \"<i>\"\n1 <= q <= 200\n", "");
    site.file("b.c", "#include <stdio.h>\nint main(void) { int c, b = 0; while ((c = getchar()) > 0) b += c == 'b'; return b == 200; }");
    site.judge("worst b.c --count 20 --html page.html").exits(1).prints("the lines all \"<b>\"");
    assert!(site.read("page.html").contains("the lines all &quot;&lt;b&gt;&quot;"));
}
