//! The text report of `audit`: what each check did, then the findings, then one line for the whole.

use colored::{ColoredString, Colorize};

use super::screen::{padded, width, wrapped};
use crate::audit::{Account, Audited, Finding, State};
use crate::base::text;
use crate::base::units::{Size, counted, show_millis};
use crate::judging::Severity;

/// Where the words of a check start, and those of a finding.
const CHECK_INDENT: usize = 23;
const FINDING_INDENT: usize = 8;
const LINES_SHOWN: usize = 6;

/// Text that is wrapped at `indent`, with `head` in the margin of its first line. `head` is `indent` columns wide.
fn hanging(head: &str, indent: usize, text: &str) -> String {
    format!("{head}{}", wrapped(indent, text).get(indent..).unwrap_or("\n"))
}

fn label(severity: Severity) -> ColoredString {
    match severity {
        Severity::Error => "FAULT".red().bold(),
        Severity::Warning => "advice".yellow().bold(),
        Severity::Note => "note".cyan(),
    }
}

fn check_line(account: &Account) -> String {
    let worst = account.findings.iter().map(|finding| finding.severity).min();
    let state = match (worst, account.state) {
        (Some(severity @ (Severity::Error | Severity::Warning)), _) => label(severity),
        (_, State::Done) => "ok".green(),
        (_, State::Partial) => "in part".yellow(),
        (_, State::NotRun | State::LeftOut) => "not run".yellow(),
        (_, State::NotNeeded) => "-".dimmed(),
    };
    let mut lines = Vec::from_iter((!account.tried.is_empty()).then(|| account.tried.join("; ")));
    let but = if lines.is_empty() { "" } else { "but " };
    lines.extend(account.gaps.iter().map(|gap| format!("{but}{gap}")));
    hanging(&format!("  {:<12}{state:<9}", account.check), CHECK_INDENT, &lines.join("\n"))
}

/// The start of an input or an output, with a bar before each line.
fn excerpt(title: &str, data: &str) -> String {
    let (indent, lines) = (" ".repeat(FINDING_INDENT), data.lines().count());
    let room = width() - FINDING_INDENT - 4;
    let is_whole = lines <= LINES_SHOWN && data.lines().all(|line| line.len() <= room);
    let size = match data.len() {
        0 => ": empty".into(),
        _ if is_whole => String::new(),
        bytes if bytes >= 1 << 20 => ", 1 MiB or more".into(),
        bytes => format!(", {}", Size(bytes as u64)),
    };
    let mut out = format!("{indent}{}\n", format!("{title}{size}").dimmed());
    for line in data.split_terminator('\n').take(LINES_SHOWN) {
        let start = String::from_iter(line.chars().take(2 * room));
        out += &format!("{indent}  {} {}\n", "│".dimmed(), text::cut(&text::escape_line(start), room));
    }
    if lines > LINES_SHOWN {
        out += &format!("{indent}  {}\n", "│ …".dimmed());
    }
    out
}

fn described(finding: &Finding) -> String {
    let message = wrapped(FINDING_INDENT, &finding.message);
    let message = message.get(FINDING_INDENT..).unwrap_or("").trim_end();
    let mut out = format!("\n{:<FINDING_INDENT$}{}\n", label(finding.severity), message.bold());
    let margin = " ".repeat(FINDING_INDENT);
    for evidence in &finding.evidence {
        out += &hanging(&format!("{margin}- "), FINDING_INDENT + 2, evidence);
    }
    out.extend(finding.input.as_deref().map(|input| excerpt("input", input)));
    out.extend(finding.output.as_deref().map(|output| excerpt("output", output)));
    if !finding.saved.is_empty() {
        out +=
            &hanging(&format!("{margin}{} ", "saved:".dimmed()), FINDING_INDENT + 7, &text::some_of(&finding.saved, 3));
    }
    out + &hanging(&format!("{margin}{} ", "fix:".green()), FINDING_INDENT + 5, &finding.fix)
}

/// Such as "2 faults, 1 piece of advice; 3 checks not run".
fn tally(audited: &Audited) -> String {
    let count = |severity| audited.findings.iter().filter(|finding| finding.severity == severity).count();
    let mut words = match count(Severity::Error) {
        0 if audited.unsure().is_empty() => "no fault found".to_owned(),
        0 => format!("unsure: {}", text::some_of(&audited.unsure(), 2)),
        faults => counted(faults, "fault"),
    };
    if let advice @ 1.. = count(Severity::Warning) {
        words += &format!(", {} of advice", counted(advice, "piece"));
    }
    for (state, what) in
        [(State::Partial, "made only in part"), (State::NotRun, "not run"), (State::LeftOut, "left out")]
    {
        if let checks @ 1.. = audited.checks.iter().filter(|account| account.state == state).count() {
            words += &format!("; {} {what}", counted(checks, "check"));
        }
    }
    words
}

fn painted_tally(audited: &Audited) -> ColoredString {
    match audited.findings.first().map(|finding| finding.severity) {
        _ if audited.error.is_some() => "could not be audited".red().bold(),
        Some(Severity::Error) => tally(audited).red().bold(),
        _ if !audited.unsure().is_empty() => text::escape_line(tally(audited)).yellow().bold(),
        Some(Severity::Warning) => tally(audited).yellow().bold(),
        _ if audited.checks.iter().any(|account| !account.gaps.is_empty()) => tally(audited).bold(),
        _ => tally(audited).green().bold(),
    }
}

pub fn audit(audited: &Audited, seed: u64, has_saved: bool) -> String {
    let name = text::escape_line(&audited.problem);
    let mut out =
        format!("{} {}\n", name.bold(), format!("({}, seed {seed})", show_millis(audited.seconds * 1000.0)).dimmed());
    out.extend(audited.checks.iter().filter(|account| account.state != State::LeftOut).map(check_line));
    out.extend(audited.findings.iter().map(described));
    out += "\n";
    if !has_saved && audited.findings.iter().any(|finding| !finding.exhibits.is_empty()) {
        out += "--out DIR saves the inputs behind these findings\n";
    }
    out + &format!("{name}: {}\n", painted_tally(audited))
}

/// One line for each of several problems.
pub fn audit_overview(problems: &[Audited]) -> String {
    let columns = problems.iter().map(|audited| text::width(&audited.problem)).max().unwrap_or(0).min(24);
    let line = |audited: &Audited| format!("{}  {}\n", padded(&audited.problem, columns), painted_tally(audited));
    format!("\n{}", String::from_iter(problems.iter().map(line)))
}
