//! What the one-stroke checker says about an output.

use crate::support::Site;

/// Prints the same whatever the figure.
const ECHO: &str = "#!/bin/bash\nprintf '%s\\n' 'OUTPUT'\n";
/// An arrow from 2 to 3, and a line that is traced twice.
const FIGURE: &str = "4 4\n1 2 1 0\n2 3 1 1\n3 1 1 0\n1 4 2 0\n";
const STROKE: &str = "1 2 3 1 4 1";

/// The verdict and the message for one output.
fn ruling(figure: &str, answer: &str, output: &str) -> (String, String) {
    let site = Site::new();
    site.file("p/problem.toml", "bundled = \"one-stroke\"\n").case("p/1", figure, format!("{answer}\n"));
    site.file("say.sh", ECHO.replace("OUTPUT", output));
    let report = site.judge("test say.sh -p p --no-explain --format json").json();
    let case = &report["results"][0]["cases"][0];
    ["verdict", "message"].map(|key| case[key].as_str().unwrap_or_default().to_string()).into()
}

#[track_caller]
fn is_wrong(output: &str, message: &str) {
    let (verdict, said) = ruling(FIGURE, STROKE, output);
    assert!(verdict == "WA" && said.contains(message), "{output}: {verdict} {said}");
}

#[test]
fn any_valid_stroke_is_accepted() {
    for stroke in [STROKE, "4 1 2 3 1 4", "3\n1\n4\n1\n2\n3"] {
        assert_eq!(ruling(FIGURE, STROKE, stroke).0, "AC", "{stroke}");
    }
}

#[test]
fn a_fault_is_told_in_the_words_of_the_puzzle() {
    is_wrong("1 3 2 1 4 1", "step 2 goes 3 → 2, against the arrow");
    is_wrong("1 2 3 1 4", "line 1–4 traced once, needs twice");
    is_wrong("1 2 4", "step 2 goes 2 → 4, where there is no line");
    is_wrong("1 2 1", "step 2 goes 2 → 1 once too often");
    is_wrong("Impossible", "a stroke exists, starting at 1");
}

#[test]
fn garbage_is_a_wrong_answer() {
    is_wrong("", "no output");
    is_wrong("1 2 3 1 4 1 1", "extra token");
    is_wrong("Impossible 1", "extra token");
    for token in ["0", "5", "-1", "two", &"9".repeat(100)] {
        is_wrong(&format!("1 {token}"), "not a point from 1 to 4");
    }
}

#[test]
fn a_stored_impossible_that_a_stroke_refutes_is_a_judge_error() {
    let (verdict, message) = ruling(FIGURE, "Impossible", STROKE);
    assert!(verdict == "JE" && message.contains("a valid stroke exists"), "{verdict} {message}");
}
