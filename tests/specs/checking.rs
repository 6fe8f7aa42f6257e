//! Stored cases against the spec.

use crate::kit::{LIST, refuser, sums};

#[test]
fn verify_names_the_line_the_column_and_the_constraint() {
    let site = sums(LIST);
    site.judge("verify").exits(0).prints("no case is in the group small");
    site.case("2", "3\n1 0 2\n", "3\n");
    site.judge("verify").exits(1).prints("case 2").prints("line 2, column 3").prints("10^6");
}

#[test]
fn a_group_holds_only_the_cases_in_its_folder_and_the_cache_knows_which() {
    let site = sums(LIST);
    site.case("large/1", "1\n10\n", "10\n").case("secret/small/1", "1\n9\n", "9\n");
    site.judge("verify").exits(0).lacks("no case is in");
    site.case("secret/small/2", "1\n10\n", "10\n").judge("verify").exits(1).prints("secret/small/2").prints("small of");
    site.file("input.spec", LIST.replace("a <= 9", "a <= 10")).judge("verify").exits(0);
    site.file("input.spec", LIST).judge("verify").exits(1);
}

#[test]
fn a_validator_has_its_say_after_the_spec() {
    let site = sums(LIST);
    site.file("valid.c", refuser("x == 2")).judge("verify --validator valid.c").exits(1).prints("not promised");
}

#[test]
fn test_warns_of_an_illegal_case_but_not_of_stray_spaces() {
    let site = sums(LIST);
    site.case("2", "2 \n1 1\n\n", "2\n").judge("test right.c").exits(0).lacks("invalid");
    site.case("3", "1\n0\n", "0\n").judge("test right.c").exits(0).says("case 3: the input is invalid: line 2");
}

#[test]
fn add_refuses_what_breaks_the_spec_or_its_folders_group() {
    let site = sums(LIST);
    let add = |options: &str, input: &str| site.judge_with_input(&format!("add --reference right.c {options}"), input);
    add("", "2\n5\n").exits(2).says("line 2");
    add("--name small/ten", "1\n10\n").exits(2).says("group small");
    add("--out small", "1\n10\n").exits(2).says("group small");
    assert!(!site.path("small").exists());
    add("--name ten", "1\r\n10 ").exits(0);
    assert_eq!([site.read("ten.in"), site.read("ten.ans")], ["1\n10\n", "10\n"]);
}
