//! A user's own checker, validator and reference, in both protocols.

use crate::kit::{DOUBLE, first_case, holds, numbers};
use crate::support::Site;

fn problem() -> Site {
    let site = Site::new();
    numbers(&site, "p", &[2]);
    site.file("p/problem.toml", "time_limit = 10");
    site
}

#[test]
fn each_protocol_has_its_order_of_arguments() {
    let site = problem();
    site.file("testlib.sh", "echo $(cat $1 $2 $3) $4 >&2; exit 1")
        .file("icpc.sh", "echo $(cat $1 - $2) $4 > $3judgemessage.txt; exit 43");
    for options in ["--checker 'testlib.sh more'", "--checker 'icpc.sh more' --protocol icpc"] {
        assert_eq!(first_case(&site, "echo 3", options, "WA")["message"], "2 3 4 more");
    }
    holds(&first_case(&site, DOUBLE, "--checker icpc.sh", "JE"), "--protocol icpc");
}

#[test]
fn a_testlib_exit_code_gives_the_verdict() {
    let site = problem();
    site.file("check.sh", "code=$(cat $2); exit ${code:-1}");
    for (code, verdict) in [(0, "AC"), (1, "WA"), (2, "WA"), (3, "JE"), (7, "JE"), (55, "JE")] {
        first_case(&site, &format!("echo {code}"), "--checker check.sh", verdict);
    }
}

#[test]
fn a_validator_and_a_reference_audit_the_cases() {
    let site = problem();
    site.case("p/big", "200\n", "400\n")
        .case("p/slip", "3\n", "7\n")
        .file("p/open.in", "5\n")
        .file("p/brute.sh", DOUBLE)
        .file("p/valid.sh", "read n; ((n < 100)) || { echo too big >&2; exit 3; }")
        .file("p/problem.toml", "time_limit = 10\nvalidator = 'valid.sh'\nreference = 'brute.sh'");
    let findings = &site.report("verify p", 1)["findings"];
    holds(findings, "big: the input is invalid: too big");
    holds(findings, "slip: the oracle rejects the answer");
    first_case(&site, "echo 10", "--case open", "AC");
    first_case(&site, "echo 11", "--case open", "WA");
    site.file("icpc.sh", "exit 42");
    site.judge("verify p --validator icpc.sh").exits(2).says("--protocol icpc");
    site.judge("verify p --validator icpc.sh --protocol icpc --case 2").exits(0);
}

#[test]
fn a_packages_broken_validator_is_a_judge_error() {
    for (name, source, reason) in [
        ("v.sh", "kill -SEGV $$", "SIGSEGV"),
        ("v.sh", "sleep 20; exit 42", "output validator"),
        ("v.c", "int main(void) {", "does not compile"),
    ] {
        let site = crate::kit::legacy("validation: custom\nlimits: {validation_time: 2}");
        numbers(&site, "p/data/secret", &[1]);
        site.file(&format!("p/output_validators/{name}"), source);
        let report = site.report("test double.sh -p p", 2);
        assert_eq!(report["results"][0]["verdict"], "JE");
        holds(&report, reason);
    }
}
