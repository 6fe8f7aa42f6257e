//! The text report. Failures are printed as they come, and the rest when it is known.

use colored::Colorize;

use super::screen::{print, quoted, wrapped};
use super::summary::{caveats, diagnosis, spread, summary};
use super::{case, changes, failed, matrix, unsure};
use crate::base::error::Result;
use crate::base::notice::Notice;
use crate::base::text;
use crate::base::units::{Size, counted, show_millis, thousands};
use crate::judging::{Basis, CaseResult, Checked, Legality, Report, Search, Severity, SolutionResult};
use crate::problem::Verdict;

/// Of one solution's failures, so many are shown in full, and then up to so many in all on a line each.
const SHOWN_IN_FULL: usize = 2;
const SHOWN_IN_ALL: usize = 10;
/// A search stops after few failures, and each input is worth seeing.
const SHOWN_BY_SEARCH: usize = 5;
/// Under a table, so many solutions get their first failure in full.
const SOLUTIONS_IN_FULL: usize = 2;
const MOST_FINDINGS: usize = 30;

#[derive(Default)]
pub struct Terminal {
    /// How many cases of the current solution had something to show.
    seen: usize,
    unjudged: usize,
    chatty: usize,
    /// Whether every case with something to show is shown in full.
    is_full: bool,
}

impl Terminal {
    pub fn showing_all(is_full: bool) -> Self {
        Self { is_full, ..Self::default() }
    }

    /// One case of a lone solution, as soon as it is judged.
    pub fn case(&mut self, case: &CaseResult) -> Result<()> {
        let count = match case.verdict {
            Some(Verdict::Ac) => return self.passed(case),
            Some(_) => &mut self.seen,
            None => &mut self.unjudged,
        };
        *count += 1;
        match *count {
            count if self.is_full || count <= SHOWN_IN_FULL || (case.verdict.is_none() && count <= SHOWN_BY_SEARCH) => {
                print(&case::full(case))
            }
            count if count <= SHOWN_IN_ALL => print(&case::brief(case)),
            _ => Ok(()),
        }
    }

    fn passed(&mut self, case: &CaseResult) -> Result<()> {
        let Some(chatter) = case::chatter(case) else { return Ok(()) };
        self.chatty += 1;
        if self.is_full || self.chatty <= SHOWN_IN_ALL {
            return print(&chatter);
        }
        Notice::MoreStderr.say();
        Ok(())
    }

    /// Under a table, what it leaves out of one solution: stderr of the cases that passed, and if asked, every failure.
    pub fn rest_of(&mut self, result: &SolutionResult) -> Result<()> {
        let is_wanted = |case: &&CaseResult| case::chatter(case).is_some() || self.is_full && case.failed();
        let wanted = Vec::from_iter(result.cases.iter().filter(is_wanted));
        if !wanted.is_empty() {
            print(&format!("{}\n", text::escape_line(&result.solution).bold()))?;
        }
        wanted.into_iter().try_for_each(|case| self.case(case))
    }

    /// A lone solution whose cases have been through [`Terminal::case`].
    pub fn solution(&mut self, result: &SolutionResult) -> Result<()> {
        let Self { seen, is_full, .. } = std::mem::take(self);
        let seen = if is_full { 0 } else { seen };
        let more = (seen > SHOWN_IN_ALL)
            .then(|| format!("    and {}; --case NAME shows one\n", counted(seen - SHOWN_IN_ALL, "more failure")));
        print(&format!(
            "{}{}{}",
            more.unwrap_or_default(),
            if seen > SHOWN_IN_FULL { "\n" } else { "" },
            summary(result)
        ))
    }

    /// One solution's `exhaust`, `stress` or `worst`.
    pub fn search(result: &SolutionResult) -> Result<()> {
        if let (Some(search), Some(worst)) = (&result.search, &result.worst) {
            return print(&super::worst::worst(result, search, worst));
        }
        let is_enough = |search: &Search| {
            search
                .shrinking
                .as_ref()
                .is_some_and(|own| own.validated || search.guess.is_some() || search.legality == Some(Legality::Stated))
        };
        let shown = if result.search.as_ref().is_some_and(is_enough) { 1 } else { SHOWN_BY_SEARCH };
        let show = if result.unsure.is_empty() { case::full } else { case::doubtful };
        print(&(result.cases.iter().take(shown).map(show).collect::<String>() + &summary(result)))
    }

    /// One solution's `check`.
    pub fn check(result: &SolutionResult) -> Result<()> {
        print(&super::check::check(result))
    }

    pub fn diagnosis(result: &SolutionResult) -> Result<()> {
        print(&diagnosis(&result.solution, &result.diagnosis))?;
        result
            .diagnosis
            .notes
            .iter()
            .for_each(|note| Notice::Diagnosis { solution: result.solution.clone(), note: note.clone() }.say());
        Ok(())
    }

    /// The table of one problem, and why each solution that is not as it should be is not.
    pub fn problem(report: &Report, name: &str) -> Result<()> {
        let start = report.results.iter().position(|result| result.problem == name).unwrap_or(0);
        let results = &report.results[start..][..report.results.iter().filter(|result| result.problem == name).count()];
        let mut out = heading(name, results, report.checked.iter().find(|checked| checked.problem == name));
        if !results.is_empty() {
            out += &matrix::matrix(results);
            // It is the same for all of them, but for the one that is the reference.
            let basis = Basis { is_the_reference: false, ..Basis::joined(results.iter().map(|result| &result.basis)) };
            out.extend(caveats(&basis).iter().map(|caveat| wrapped(0, caveat)));
        }
        for result in results {
            out.extend(spread(result).iter().map(|line| wrapped(0, &format!("{}: {line}", result.solution))));
        }
        for (number, result) in results.iter().filter(|result| result.has_failed()).enumerate() {
            let expected =
                result.expected.as_ref().map_or_else(String::new, |expected| format!(" (expected {expected})"));
            out += &format!("\n{}\n", text::escape_line(format!("{}{expected}", result.solution)).bold());
            out.extend(result.faults.iter().map(|fault| wrapped(4, fault)));
            out += &quoted(4, &text::first_lines(&result.message, 10));
            let blamed = result
                .failures()
                .find(|case| case.verdict == Some(Verdict::Je) || result.case_at_fault.as_ref() == Some(&case.name));
            let failure = blamed.or(result.failures().next());
            out.extend(failure.map(|failure| {
                if number < SOLUTIONS_IN_FULL {
                    case::full(failure).trim_end().to_string() + "\n"
                } else {
                    case::brief(failure)
                }
            }));
        }
        out.extend(
            report
                .skipped
                .iter()
                .filter(|skipped| skipped.problem == name)
                .map(|skipped| wrapped(0, &format!("skipped {}", skipped.reason))),
        );
        print(&(out + &findings(report, name) + "\n"))
    }

    /// The first lines of `verify`: what failed in one of its problems.
    pub fn failures(report: &Report, name: &str) -> Result<()> {
        print(&failed::lines(report, name))
    }

    /// What follows those: the table of each problem.
    pub fn problems(report: &Report) -> Result<()> {
        if !failed_problems(report).is_empty() {
            print("\n")?;
        }
        report.checked.iter().try_for_each(|checked| Self::problem(report, &checked.problem))
    }

    /// What the checker or the interactor said of each case that passed.
    pub fn messages(report: &Report) -> Result<()> {
        let mut out = String::new();
        for result in &report.results {
            let lines = String::from_iter(result.passes_with_messages().map(case::message));
            if !lines.is_empty() {
                let name = text::escape_line(format!("{} ({})", result.solution, result.problem));
                out += &format!("{}\n{lines}\n", name.bold());
            }
        }
        if out.is_empty() {
            Notice::NoMessages.say();
        }
        print(&out)
    }

    /// The last lines of `verify`.
    pub fn conclusion(report: &Report) -> Result<()> {
        let as_expected = report.results.iter().filter(|result| result.ok).count();
        let errors = report.findings.iter().filter(|finding| finding.severity == Severity::Error).count();
        let mut line =
            format!("{} of {} as expected", thousands(as_expected), counted(report.results.len(), "solution"));
        line.extend((!report.skipped.is_empty()).then(|| format!(", {} skipped", report.skipped.len())));
        line.extend((errors > 0).then(|| format!("; {} in the cases", counted(errors, "error"))));
        let failed = failed_problems(report);
        if report.checked.len() > 1 && !failed.is_empty() {
            line += &format!("; failed in {}", text::some_of(&failed, 5));
        }
        if !report.unsure.is_empty() {
            return print(&format!("{line}\n{}", unsure_of(report)));
        }
        print(&format!("{}\n", if report.ok { line.green().bold() } else { line.red().bold() }))
    }

    /// A finished report of which nothing has been printed yet.
    pub fn whole(report: &Report) -> Result<()> {
        if let Some(changed) = &report.changes {
            let errors = report.findings.iter().filter(|finding| finding.severity == Severity::Error);
            let errors = errors.map(|finding| wrapped(0, &format!("error: {}: {}", finding.problem, finding.message)));
            let unjudged = report
                .results
                .iter()
                .filter(|result| result.has_judge_error() || result.verdict.is_none())
                .map(summary);
            return print(
                &errors
                    .chain(unjudged)
                    .chain([changes::changes(report, changed), unsure_of(report)])
                    .collect::<String>(),
            );
        }
        match (report.command.as_str(), &report.results[..]) {
            ("verify", _) => {
                report.checked.iter().try_for_each(|checked| Self::failures(report, &checked.problem))?;
                Self::problems(report)?;
                Self::conclusion(report)?;
            }
            ("test", [result]) => {
                let mut terminal = Self::default();
                result.cases.iter().chain(&result.unjudged).try_for_each(|case| terminal.case(case))?;
                terminal.solution(result)?;
            }
            ("test", [first, ..]) => Self::problem(report, &first.problem)?,
            (_, results) => results.iter().try_for_each(Self::search)?,
        }
        report.results.iter().try_for_each(Self::diagnosis)
    }

    /// One line about a case, for `--watch`.
    pub fn recheck(solution: &str, case: &CaseResult) -> Result<()> {
        let words = if case.failed() { "still fails" } else { "now passes" };
        print(&format!(
            "{} {words}: {}",
            text::escape_line(solution),
            if case.failed() { case::brief(case) } else { text::escape_line(&case.name) + "\n" }
        ))
    }
}

fn failed_problems(report: &Report) -> Vec<String> {
    let names = report.checked.iter().map(|checked| &checked.problem);
    names.filter(|name| !failed::lines(report, name).is_empty()).map(text::escape_line).collect()
}

/// Why a report of stored cases is unsure, if it is.
fn unsure_of(report: &Report) -> String {
    let line = |reason: &String| format!("{} {}", unsure::badge(), wrapped(7, reason).trim_start());
    let mut out = String::from_iter(report.unsure.iter().take(MOST_FINDINGS).map(line));
    match report.results.iter().find_map(|result| result.question.as_ref()) {
        _ if report.unsure.is_empty() => {}
        Some(question) => out += &unsure::question(7, question),
        None if report.skipped.is_empty() => {}
        None => {
            out += &wrapped(
                7,
                "must those programs be run? If so, `judge doctor` shows what to install; if not, pass --skip-missing",
            )
        }
    }
    out
}

fn heading(name: &str, results: &[SolutionResult], checked: Option<&Checked>) -> String {
    let mut parts = Vec::from_iter(
        checked
            .map(|checked| checked.cases)
            .or(results.first().and_then(|result| result.total))
            .map(|cases| counted(cases, "case")),
    );
    parts.extend(
        results
            .iter()
            .take(1)
            .flat_map(|result| [show_millis(result.time_limit_ms), Size::kib(result.memory_limit_kib).to_string()]),
    );
    let checks = checked.map(|checked| match (checked.by_validator, checked.by_oracle) {
        (true, true) => "; inputs and answers checked",
        (true, false) => "; inputs checked, no oracle",
        (false, true) => "; answers checked, no validator",
        (false, false) => "; no validator or oracle",
    });
    format!("{}: {}{}\n", text::escape_line(name).bold(), parts.join(", "), checks.unwrap_or(""))
}

fn findings(report: &Report, problem: &str) -> String {
    let all: Vec<_> = report.findings.iter().filter(|finding| finding.problem == problem).collect();
    let mut out = String::new();
    for finding in all.iter().take(MOST_FINDINGS) {
        let label = match finding.severity {
            Severity::Error => "error:".red(),
            Severity::Warning => "warning:".yellow(),
            Severity::Note => "note:".cyan(),
        };
        out += &format!("{} {}", label.clone().bold(), wrapped(label.len() + 1, &finding.message).trim_start());
    }
    out.extend(
        (all.len() > MOST_FINDINGS)
            .then(|| format!("and {} more; --format json lists all\n", thousands(all.len() - MOST_FINDINGS))),
    );
    out
}
