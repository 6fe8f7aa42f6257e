use roxmltree::Document;

use crate::sums::{self, NARROW, RIGHT, printing};
use crate::support::Site;

/// The names of the tests that have a child with this tag.
#[track_caller]
fn tests_with(tag: &str, site: &Site, line: &str, code: i32) -> Vec<String> {
    let xml = site.judge(&format!("{line} --format junit")).exits(code).stdout.clone();
    let document = Document::parse(&xml).unwrap_or_else(|fault| panic!("{fault}\n{xml}"));
    let marked = document.descendants().filter(|node| node.has_tag_name(tag));
    marked.map(|node| node.parent().unwrap().attribute("name").unwrap().into()).collect()
}

#[test]
fn each_case_is_a_test() {
    let site = sums::with(&[]);
    site.file("a.c", printing(NARROW));
    let printed = site.judge("test a.c -p sums --format junit --no-explain");
    let document = Document::parse(&printed.exits(1).stdout).unwrap();
    assert_eq!(
        ["tests", "failures", "errors"].map(|key| document.root_element().attribute(key).unwrap()),
        ["5", "2", "0"]
    );
    let failure = document.descendants().find(|node| node.has_tag_name("failure")).unwrap();
    assert_eq!(
        (failure.attribute("type"), failure.parent().unwrap().attribute("name")),
        (Some("WA"), Some("large/billions"))
    );
    assert!(failure.attribute("message").unwrap().contains("3000000001"));
}

#[test]
fn under_verify_only_the_unexpected_fails() {
    let site = sums::variants();
    assert!(tests_with("failure", &site, "verify sums", 0).is_empty());
    site.file("sums/solutions/wrong_answer/narrow.c", printing(RIGHT));
    assert_eq!(tests_with("failure", &site, "verify sums", 1), ["(whole solution)"]);
}

#[test]
fn faults_outside_any_case_are_tests_too() {
    let site = sums::with(&[]);
    site.file("broken.c", printing("+"))
        .file("narrow.c", printing(NARROW))
        .file("check.c", "int main(void) { return 3; }");
    assert_eq!(tests_with("failure", &site, "test broken.c -p sums", 1), ["(whole solution)"]);
    assert_eq!(tests_with("failure", &site, "verify sums --reference narrow.c", 1), ["(inputs and answers)"]);
    assert_eq!(
        tests_with("error", &site, "test narrow.c -p sums --case small/one --checker check.c", 2),
        ["small/one"]
    );
}

#[test]
fn with_a_baseline_only_a_change_fails() {
    let site = sums::with(&[]);
    site.file("a.c", printing(NARROW)).file("before.json", site.report("test a.c -p sums --no-explain", 1).to_string());
    assert!(tests_with("failure", &site, "test a.c -p sums --baseline before.json", 0).is_empty());
    site.file("a.c", printing(RIGHT));
    assert_eq!(tests_with("failure", &site, "test a.c -p sums --baseline before.json", 1), ["(against the baseline)"]);
}

#[test]
fn any_name_and_output_leave_it_well_formed() {
    let site = Site::new();
    site.case("odd/<a b=\"c\">&]]>", "1 2\n", "3\n");
    let bytes = r#""]]></failure>&\x01\x1b[31m\xff\xef\xbf\xbe\xef\xbf\xbf\0\n""#;
    site.file("a.c", format!("#include <unistd.h>\nint main(void) {{ for (int to = 1; to < 3; to++) write(to, {bytes}, sizeof {bytes}); }}"));
    assert_eq!(tests_with("failure", &site, "test a.c -p odd --no-explain", 1), ["<a b=\"c\">&]]>"]);
}
