//! How much of a failed case is shown, and in what order groups come.

use crate::support::Site;

fn echoing(output: &str, answer: &str) -> Site {
    let site = Site::new();
    site.file("cat.sh", "cat").case("1", output, answer);
    site
}

fn numbered(count: usize) -> String {
    (1..=count).map(|number| format!("row{number}\n")).collect()
}

#[test]
fn small_data_is_shown_whole_and_any_with_full() {
    let small = echoing(&numbered(20), &numbered(20).replace("row1\n", "one\n").replace("row19", "other"));
    small.judge("test cat.sh").exits(1).prints("│ row20").prints("19 - other").prints("20   row20");
    let wide = format!("{}end\n", "word ".repeat(40));
    echoing(&wide, "1\n").judge("test cat.sh").exits(1).prints("word end").lacks("…");

    let large = echoing(&numbered(500), &numbered(500).replace("row250\n", "other\n"));
    large.judge("test cat.sh").exits(1).prints("250 - other").lacks("row400");
    large.case("2", "two", "").case("3", "three", "");
    large.judge("test cat.sh --full").exits(1).prints("│ row400").prints("500   row500").prints("│ three");
}

#[test]
fn a_diff_marks_what_counts_in_its_mode() {
    echoing("1  2 5\t4\n", "1 2 3 4\n").judge("test cat.sh").exits(1).prints("1 + 1  2 5\\t4\n             ^\n");
    echoing("1\n2\n", "1 2\n").judge("test cat.sh --compare lines").exits(1).prints("1 + 1↵");
    echoing("1\n2\n4\n", "1 2 3\n").judge("test cat.sh").exits(1).prints("2   2\n").lacks("↵");
}

#[test]
fn groups_keep_their_declared_order() {
    let site = Site::new();
    site.file("cat.sh", "cat")
        .file("problem.toml", "[groups.small]\npoints = 1\n[groups.medium]\npoints = 2\n[groups.large]\npoints = 3");
    for group in ["sample", "small", "medium", "large"] {
        site.case(&format!("{group}/1"), "1", "1");
    }
    let printed = site.judge("test cat.sh").exits(0).stdout.clone();
    let rows = printed.lines().take(4).filter_map(|line| line.split_whitespace().next());
    assert_eq!(Vec::from_iter(rows), ["sample", "small", "medium", "large"], "{printed}");
    site.file("b.sh", "cat")
        .judge("test cat.sh b.sh")
        .prints("sample small medium large")
        .prints("6  AC     1     2      3\n");
}
