//! Solutions against subtasks, in the terminal and on the page.

use crate::browser::inspect;
use crate::support::{Outcome, Site, installed};

/// Subtask `k` has the one case `k`, and requires the first if it is the last. Each solution is to print its input.
fn divided(names: &[String]) -> Site {
    let (site, mut groups) = (Site::new(), "[groups]\n".to_owned());
    for (number, name) in (1..).zip(names) {
        let requires = if number == names.len() { &names[..1] } else { &[] };
        groups += &format!("{name} = {{ points = {}, requires = {requires:?} }}\n", 100 / names.len());
        site.case(&format!("p/{name}/1"), format!("{number}\n"), format!("{number}\n"));
    }
    site.file("p/problem.toml", groups).case("p/sample/1", "0\n", "0\n").file("p/solutions/accepted/right.sh", "cat");
    site.file("p/solutions/partially_accepted/some.sh", "read n; ((n == 3)) && exit 1; echo $((n == 1 ? 0 : n))");
    site
}

fn shown(site: &Site, columns: usize) -> String {
    let mut command = site.command("verify p --html page.html");
    command.env("COLUMNS", columns.to_string());
    let text = Outcome::of(command, "").exits(0).stdout.clone();
    assert!(text.lines().all(|line| line.chars().count() <= columns), "{text}");
    text
}

/// What follows a name, on each line that has it.
fn rows(text: &str, name: &str) -> Vec<String> {
    let rests = text.lines().filter_map(|line| line.split_once(name));
    rests.map(|(_, rest)| Vec::from_iter(rest.split_whitespace()).join(" ")).collect()
}

#[test]
fn five_subtasks_keep_their_names_and_their_order() {
    let text = shown(&divided(&["small", "medium", "no_ties", "a_tree", "large"].map(String::from)), 80);
    assert_eq!(rows(&text, "solution ")[1], "small medium no_ties a_tree large");
    assert_eq!(rows(&text, "out of"), ["100", "20 20 20 20 20"]);
    assert_eq!(rows(&text, "some.sh")[1], "WA 20 RE 20 0");
}

#[test]
fn twenty_subtasks_fit_100_columns_and_the_page_has_the_same_cells() {
    let site = divided(&Vec::from_iter(('a'..='t').map(|letter| format!("kind_{letter}"))));
    let (text, cells) = (shown(&site, 100), format!("WA 5 RE {}0", "5 ".repeat(16)));
    assert_eq!(rows(&text, "some.sh")[1..], [&*cells]);
    assert!(text.contains("1=kind_a") && text.contains("20=kind_t"), "{text}");
    assert!(rows(&shown(&site, 60), "some.sh").join(" ").ends_with(&cells));
    if installed("chromium") {
        let found = inspect(&site, "page.html");
        let on_page = Vec::from_iter(found["cells"].as_array().unwrap().iter().map(|cell| cell.as_str().unwrap()));
        assert_eq!(on_page[21..].join(" "), format!("AC {cells}"));
        assert!(found["overflows"] == false && (200.0..=400.0).contains(&found["edge"].as_f64().unwrap()), "{found}");
    }
}
