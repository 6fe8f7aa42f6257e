//! Multi-pass problems: the solution encodes a number, and a second run must decode it.

use crate::kit::{current, first_case, holds};
use crate::support::Site;

const CODEC: &str = "read task n; echo $((1000 - n))";
/// The number is remembered in a feedback file, which lasts from pass to pass.
const VALIDATOR: &str = r#"read task n < $1; read reply
if [ $task = encode ]; then echo $n > $3kept; echo decode $reply > $3nextpass.in; exit 42; fi
[ "$reply" = $(cat $3kept) ] && exit 42
echo decoded $reply > $3judgemessage.txt; exit 43
"#;

fn package(kind: &str, validator: &str) -> Site {
    let site = current(&format!("type: {kind}"));
    site.case("p/data/secret/1", "encode 7\n", "").file("p/output_validator/v.sh", validator);
    site
}

#[test]
fn each_pass_reads_what_the_validator_left_and_starts_afresh() {
    for site in
        [package("multi-pass", VALIDATOR), package("[interactive, multi-pass]", &format!("cat $1; {VALIDATOR}"))]
    {
        first_case(&site, CODEC, "", "AC");
        let remembers = "read task n; if [ -f note ]; then cat note; else echo $n > note; echo 0; fi";
        assert_eq!(first_case(&site, remembers, "", "WA")["message"], "pass 2: decoded 0");
        holds(&first_case(&site, "read task n; echo 7; [ $task = encode ]", "", "RE"), "pass 2");
    }
}

#[test]
fn a_validator_that_asks_for_a_pass_it_may_not_have_is_at_fault() {
    holds(&first_case(&package("multi-pass", "cp $1 $3nextpass.in; exit 42"), CODEC, "", "JE"), "allows 2");
    holds(&first_case(&package("multi-pass", "cp $1 $3nextpass.in; exit 43"), CODEC, "", "JE"), "nextpass.in");
}

#[test]
fn a_folder_of_cases_may_have_passes() {
    let site = Site::new();
    site.case("p/1", "encode 7\n", "")
        .file("p/v.sh", VALIDATOR)
        .file("p/problem.toml", "time_limit = 10\npasses = 2\nchecker = 'v.sh'\nprotocol = 'icpc'");
    first_case(&site, CODEC, "", "AC");
    first_case(&site, "echo 1", "", "WA");
}
