use crate::sums::{self, NARROW, RIGHT, each, masked, printing};
use crate::support::Site;

#[test]
fn verify_shows_solutions_against_groups() {
    let site = sums::variants();
    site.file("sums/solutions/accepted/overflow.c", printing(NARROW));
    insta::assert_snapshot!(masked(&site.judge("verify sums --no-cache").exits(1).stdout));
}

#[test]
fn test_shows_a_matrix_for_several_solutions() {
    let site = sums::with(&[]);
    site.file("right.c", printing(RIGHT)).file("narrow.c", printing(NARROW));
    let shown = masked(&site.judge("test right.c narrow.c -p sums --no-explain").exits(1).stdout);
    let row =
        |name: &str| Vec::from_iter(shown.lines().find(|line| line.starts_with(name)).unwrap().split_whitespace());
    assert_eq!(row("solution"), ["solution", "slowest", "memory", "large", "small"]);
    assert_eq!(row("right.c"), ["right.c", "AC", "[time]", "[memory]", "AC", "AC"]);
    assert_eq!(row("narrow.c"), ["narrow.c", "WA", "[time]", "[memory]", "WA", "2", "AC"]);
}

/// One real result is copied to make thirty, and `merge` draws them.
#[test]
fn thirty_solutions_on_a_thousand_cases_fit_80_columns_without_colour() {
    let site = Site::new();
    for number in 0..1000 {
        site.case(&format!("sums/group{:02}/{number:03}", number / 40), format!("{number} 0\n"), format!("{number}\n"));
    }
    site.file("sums/solutions/wrong_answer/a.c", printing("a + (a >= 990)"));
    let mut report = site.report("verify sums --shard 1/1", 0);
    let copy = |number| {
        let mut result = report["results"][0].clone();
        result["solution"] =
            format!("wrong_answer/{number:02}_a_variant_with_a_name_that_goes_on_and_on_{number:02}.c").into();
        result
    };
    report["results"] = (0..30).map(copy).collect();
    site.file("all.json", report.to_string());

    let shown = site.judge("merge all.json");
    shown.exits(0).lacks("\x1b").prints("30 of 30 solutions as expected").prints("1,000 cases");
    assert!(shown.stdout.lines().all(|line| line.chars().count() <= 80), "{}", shown.stdout);
    assert!(shown.stdout.lines().count() < 40, "{}", shown.stdout);
    let rows: Vec<&str> = shown.stdout.lines().filter(|line| line.contains(" WA ")).collect();
    assert_eq!(rows.len(), 30);
    for (number, row) in rows.iter().enumerate() {
        assert!(row.contains(&format!("{number:02}")) && row.contains(" ok ") && row.ends_with("...W"), "{row}");
    }
}

#[test]
fn solutions_and_cases_are_chosen_by_name_folder_pattern_or_text() {
    let site = sums::variants();
    let solutions =
        |filter: &str| each(&site.report(&format!("verify sums {filter}"), 0)["results"], "solution").join(" ");
    assert_eq!(solutions("--solution wrong_answer"), "wrong_answer/narrow.c wrong_answer/unsigned.c");
    assert_eq!(solutions("--solution '*/r*.c' --solution rash"), "accepted/right.c run_time_error/crash.c");

    let cases = |filter: &str| {
        let report = site.report(&format!("test sums/solutions/accepted/right.c -p sums {filter}"), 0);
        each(&report["results"][0]["cases"], "name").join(" ")
    };
    assert_eq!(cases("--case large"), "large/billions large/trillions");
    assert_eq!(cases("--case small/one --case 'z*'"), "small/one small/zero");
    assert_eq!(cases("--case trill"), "large/trillions");
}

#[test]
fn a_filter_that_matches_nothing_is_an_error() {
    let site = sums::variants();
    site.judge("verify sums --case nowhere").exits(2).says("--case nowhere");
    site.judge("verify sums --solution nobody").exits(2).says("--solution nobody");
}

#[test]
fn a_wrong_solution_is_not_blamed_for_passing_the_cases_that_a_filter_leaves() {
    sums::variants().judge("verify sums --case small/one").exits(0).prints("4 of 4 solutions as expected");
}
