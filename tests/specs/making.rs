//! `gen` from a spec.

use crate::kit::{LIST, TINY, inputs_in, refuser, sums};

const GEN: &str = "gen --reference right.c --seed 1";

#[test]
fn inputs_reach_the_true_bounds_unless_a_size_or_a_constraint_narrows_them() {
    let site = sums(LIST);
    let counts = |folder: &str, options: &str| {
        site.judge(&format!("{GEN} --count 20 --out {folder} {options}")).exits(0);
        Vec::from_iter(inputs_in(&site, folder).iter().map(|input| input[0]))
    };
    assert_eq!(counts("whole", "").iter().max(), Some(&5000));
    assert_eq!(counts("sized", "--size 7").iter().max(), Some(&7));
    assert_eq!(counts("fixed", "--with n=4000 --with 'a<=3'"), [4000; 20]);
    assert!(inputs_in(&site, "fixed").iter().all(|input| input[1..].iter().all(|&number| number <= 3)));
    site.judge("verify --reference right.c").exits(0);
}

#[test]
fn a_group_is_filled_by_its_name_or_by_its_folder() {
    let site = sums(LIST);
    site.judge(&format!("{GEN} --count 5 --with group=small")).exits(0).prints("to small");
    site.judge(&format!("{GEN} --count 5 --out small")).exits(0);
    assert_eq!(inputs_in(&site, "small").len(), 10);
    site.judge("verify --reference right.c").exits(0).lacks("no case is in");
    site.file("gen.sh", "echo 1; echo $((10 + $1))\n").file("all.sh", "printf '3\\n7 8 9\\n'\n");
    site.judge(&format!("{GEN} --generator gen.sh --out small")).exits(2).says("group small");
    site.judge("gen --all --reference right.c --enumerator all.sh --out small").exits(0);
    site.judge(&format!("{GEN} --with n=3")).exits(2).says("--out");
}

#[test]
fn the_graphs_of_a_small_group_are_sparse_and_dense() {
    let site = sums(
        "n m\nrepeat m:\n    u v\n6 <= n <= 5000, 0 <= m <= 9000\n1 <= u, v <= n\nsimple(u, v)\ngroup few:\n    n <= 9\n",
    );
    site.case("1", "6 0\n", "0\n").file("right.c", "#include <stdio.h>\nint main() { puts(\"0\"); }\n");
    site.judge(&format!("{GEN} --count 45 --with group=few")).exits(0);
    let mut in_each_third = [0; 3];
    for input in inputs_in(&site, "few") {
        in_each_third[(3 * input[1] / (input[0] * (input[0] - 1) / 2 + 1)) as usize] += 1;
    }
    assert!(in_each_third.iter().all(|&count| count >= 5), "{in_each_third:?}");
}

#[test]
fn a_seed_gives_the_same_cases_at_any_number_of_jobs() {
    let site = sums(LIST);
    site.case("1", "1\n2\n", "2\n").file("valid.c", refuser("x % 2"));
    let made = |jobs: u32| {
        site.judge(&format!("{GEN} --size 3 --validator valid.c -j {jobs} --out ../{jobs}")).exits(0);
        Vec::from_iter((1..=10).map(|number| site.read(&format!("../{jobs}/gen-{number}.in"))))
    };
    assert_eq!(made(1), made(4));
    assert!(inputs_in(&site, "../1").iter().all(|input| input[1..].iter().all(|number| number % 2 == 0)));
}

#[test]
fn the_whole_enumeration_can_be_written() {
    let site = sums(TINY);
    site.judge("gen --all --reference right.c --with n=2 --out ../all").exits(0).prints("9 cases");
}
