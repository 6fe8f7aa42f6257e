//! The commands of a `console` block, and whether what they print is what it shows.

const ANY_LINES: &str = "…";
const UNITS: [&str; 6] = ["ms", "s", "B", "KiB", "MiB", "GiB"];
/// Before a limit, which is the same on every machine.
const BEFORE_A_LIMIT: &str = "of";

pub struct Step<'a> {
    pub command: &'a str,
    pub code: i32,
    pub output: Vec<&'a str>,
}

pub fn steps(block: &str) -> Vec<Step<'_>> {
    let mut steps = Vec::new();
    for line in block.lines() {
        if let Some(typed) = line.strip_prefix("$ ") {
            let (command, code) = typed.split_once("# exit ").unwrap_or((typed, "0"));
            steps.push(Step { command: command.trim(), code: code.parse().unwrap(), output: Vec::new() });
        } else {
            steps.last_mut().expect("a console block starts with a command").output.push(line);
        }
    }
    steps
}

/// Its words, with each measurement made `#`. The star of a cached result goes too: what is cached depends on times.
fn masked(line: &str) -> Vec<&str> {
    let mut words = Vec::<&str>::new();
    for word in line.split_whitespace() {
        let is_measured = matches!(words[..], [.., number] if number.parse::<f64>().is_ok())
            && !matches!(words[..], [.., BEFORE_A_LIMIT, _]);
        if is_measured && UNITS.contains(&word.trim_end_matches([',', ';', '*'])) {
            words.pop();
            words.push("#");
        } else {
            words.push(word);
        }
    }
    words
}

fn lines_agree(shown: &[Vec<&str>], printed: &[Vec<&str>]) -> bool {
    match shown.split_first() {
        None => printed.is_empty(),
        Some((line, rest)) if *line == [ANY_LINES] => {
            (0..=printed.len()).any(|skip| lines_agree(rest, &printed[skip..]))
        }
        Some((line, rest)) => printed.first() == Some(line) && lines_agree(rest, &printed[1..]),
    }
}

pub fn agrees(shown: &str, printed: &str) -> bool {
    let [shown, printed] = [shown, printed].map(|text| Vec::from_iter(text.lines().map(masked)));
    lines_agree(&shown, &printed)
}

#[test]
fn only_measurements_and_lines_left_out_may_differ() {
    let shown = "WA 1  0.5 ms of 1 s\n…\n2 of 3";
    assert!(agrees(shown, "WA 1 1.2 s of 1 s\nmore\nand more\n2 of 3\n"));
    for other in ["WA 2  0.5 ms of 1 s\n2 of 3", "WA 1  0.5 ms of 2 s\n2 of 3", "WA 1  0.5 ms of 1 s\n2 of 3\nmore", ""]
    {
        assert!(!agrees(shown, other), "{other}");
    }
}
