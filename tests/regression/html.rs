use serde_json::{Value, json};

use crate::browser::inspect;
use crate::sums::{self, NARROW, RIGHT, printing};
use crate::support::{Site, installed};

fn items<'a>(found: &'a Value, key: &str) -> &'a [Value] {
    found[key].as_array().unwrap()
}

#[track_caller]
fn assert_shows(found: &Value, texts: &[&str]) {
    let shown = found["text"].as_str().unwrap();
    texts.iter().for_each(|text| assert!(shown.contains(text), "no {text:?} in\n{shown}"));
}

#[test]
fn hostile_names_and_output_are_shown_as_text() {
    if !installed("chromium") {
        return;
    }
    let markup = "\"'><img src=x onerror=\"document.title=1\">";
    let output = "</pre></details><script>document.title=2</script><iframe src=x></iframe>{{7*7}}";
    let site = Site::new();
    site.case(&format!("<s>/{markup}/{markup}"), format!("<video>{markup}\n"), "<textarea>\n").case(
        "<s>/plain/1",
        "1\n",
        "1\n",
    );
    let source = format!(
        "#include <stdio.h>\nint main(void) {{ puts({output:?}); fprintf(stderr, \"<!--<style>\\033[2J\\xff%0900d\", 0); }}"
    );
    site.file(&format!("<s>/solutions/accepted/{markup}.c"), source);
    site.file("<s>/solutions/accepted/broken.c", "#error <marquee>\n");
    site.judge("verify '<s>' --html page.html").exits(1);

    let found = inspect(&site, "page.html");
    assert_eq!(
        (&found["title"], &found["scripts"], &found["overflows"]),
        (&json!("judge verify"), &json!(0), &json!(false))
    );
    for tag in ["img", "iframe", "video", "textarea", "marquee", "s", "style"] {
        assert!(!items(&found, "tags").contains(&json!(tag)), "{tag}");
    }
    assert!(!items(&found, "attributes").contains(&json!("onerror")));
    assert!(items(&found, "links").iter().all(|link| link.as_str().unwrap().starts_with('#')));
    assert_shows(
        &found,
        &[&format!("{markup}.c"), "<video>", "<textarea>", "</pre></details>", "<!--<style>", "#error <marquee>"],
    );
}

#[test]
fn failures_of_both_bundled_problems_are_drawn() {
    if !installed("chromium") {
        return;
    }
    let site = Site::new();
    site.file("flip/problem.toml", "bundled = 'poj1753'").case("flip/1", "bwwb\nbbwb\nbwwb\nbwww\n", "4\n");
    site.file("stroke/problem.toml", "bundled = 'one-stroke'").case(
        "stroke/1",
        "3 3\n1 2 1 0\n2 3 1 1\n3 1 1 0\n",
        "1 2 3 1\n",
    );
    for problem in ["flip", "stroke"] {
        site.file(
            &format!("{problem}/solutions/accepted/a.c"),
            "#include <stdio.h>\nint main(void) { puts(\"1 3 2 1\"); }",
        );
    }
    site.judge("verify flip stroke --html page.html").exits(1);
    let found = inspect(&site, "page.html");
    let widths = Vec::from_iter(items(&found, "pictures").iter().map(|width| width.as_u64().unwrap()));
    assert!(widths.len() == 2 && widths.iter().all(|&width| width >= 100), "{widths:?}");
    assert!(
        items(&found, "links")
            .iter()
            .map(|link| link.as_str().unwrap())
            .all(|link| link.starts_with('#') || link.starts_with("data:"))
    );
    assert_shows(&found, &["bwwb\nbbwb", "against the arrow"]);
}

/// Two real cases are copied to make the rest, and `merge` writes the page.
#[test]
fn a_page_of_100_000_cases_is_small_and_plots_times_against_the_limit() {
    let site = sums::with(&[]);
    site.file("a.c", printing(NARROW));
    let mut report = site.report("test a.c -p sums --no-explain --shard 1/1", 1);
    let detail = report["results"][0]["cases"][0]["detail"].take();
    let case = |position: u64| {
        let (verdict, cpu_ms) = match position {
            99_999 => ("TLE", 2600),
            0..50_000 => ("AC", position % 900),
            _ => ("WA", 1),
        };
        let detail = if (50_000..50_100).contains(&position) { &detail } else { &Value::Null };
        json!({"name": format!("c{position}"), "position": position, "verdict": verdict, "cpu_ms": cpu_ms, "detail": detail})
    };
    report["results"][0]["cases"] = (0..100_000).map(case).collect();
    report["results"][0]["total"] = 100_000.into();
    site.file("all.json", report.to_string()).judge("merge all.json --html page.html").exits(1);
    assert!(site.read("page.html").len() < 300_000);

    if installed("chromium") {
        let found = inspect(&site, "page.html");
        assert!(found["elements"].as_u64().unwrap() < 5000);
        assert_shows(&found, &["100,000 judged", "49,999 WA", "c50000", "49,900 more failures"]);
        assert_eq!(items(&found, "dots").iter().filter(|dot| dot.as_f64() > found["limit"].as_f64()).count(), 1);
    }
}

#[test]
fn a_page_replaces_only_an_earlier_page() {
    let site = sums::with(&[("accepted/a.c", RIGHT)]);
    site.judge("verify sums --html page.html").exits(0);
    site.judge("verify sums --html page.html").exits(0);
    site.file("notes.html", "mine").judge("verify sums --html notes.html").exits(2).says("notes.html");
    assert_eq!(site.read("notes.html"), "mine");
}

#[test]
fn a_checkers_message_can_be_seen_on_cases_that_pass() {
    let site = sums::with(&[("accepted/a.c", RIGHT)]);
    site.file("sums/problem.toml", "checker = 'check.sh'")
        .file("sums/check.sh", "[[ $(cat $2) == $(cat $3) ]] && printf 'good: <%s>\\033[2J' $(cat $3) >&2");
    site.judge("verify sums --html page.html").exits(0).lacks("good:");
    assert!(site.read("page.html").contains("one: good: &lt;3&gt;"));
    for line in ["verify sums", "test sums/solutions/accepted/a.c"] {
        site.judge(&format!("{line} --messages")).exits(0).prints("AC  small/one: good: <3>").lacks("\x1b");
    }
}
