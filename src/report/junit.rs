//! JUnit XML: a suite per solution.
//!
//! A test fails when something is not as expected, so a wrong solution that `verify` expects to be wrong passes.
//! With a baseline, what is expected is that nothing changes.

use std::time::Duration;

use quick_junit::{NonSuccessKind, TestCase, TestCaseStatus, TestSuite};

use super::changes::line;
use super::screen::word_for;
use super::search::standing;
use crate::base::error::{Result, error};
use crate::base::text::{escape, escape_line};
use crate::judging::{CaseResult, Changes, Report, Severity, SolutionResult};
use crate::problem::Verdict;

fn test(name: &str, mut status: TestCaseStatus, message: &str) -> TestCase {
    status.set_message(escape_line(message.lines().next().unwrap_or(""))).set_description(escape(message));
    TestCase::new(escape_line(name), status)
}

fn failure(verdict: Option<Verdict>) -> TestCaseStatus {
    let mut status = TestCaseStatus::non_success(if verdict == Some(Verdict::Je) {
        NonSuccessKind::Error
    } else {
        NonSuccessKind::Failure
    });
    status.set_type(word_for(verdict));
    status
}

/// `standing` says how far a search's failure can be trusted.
fn of_case(case: &CaseResult, is_blamed: bool, standing: &[String]) -> TestCase {
    let status = match case.verdict {
        None => TestCaseStatus::skipped(),
        _ if case.failed() && is_blamed => failure(case.verdict),
        _ => TestCaseStatus::success(),
    };
    let input = case.input.as_ref().map_or_else(String::new, |input| format!("\ninput:\n{input}"));
    let notes = String::from_iter(standing.iter().map(|note| format!("\n{note}")));
    let mut test = test(&case.name, status, &format!("{}{notes}{input}", case.message));
    test.set_time(Duration::try_from_secs_f64(case.cpu_ms / 1000.0).unwrap_or_default());
    if let Some(detail) = &case.detail {
        test.set_system_out(escape(detail.output.lines.join("\n"))).set_system_err(escape(&detail.stderr));
    }
    test
}

fn against_baseline(result: &SolutionResult, changes: &Changes) -> TestCase {
    let own = changes.0.iter().filter(|own| own.problem == result.problem && own.solution == result.solution);
    let regressions = own.flat_map(|own| &own.changes).filter(|change| change.is_regression());
    let message: String = regressions.map(line).collect();
    let status = if message.is_empty() { TestCaseStatus::success() } else { failure(result.verdict) };
    test("(against the baseline)", status, message.trim())
}

fn of_solution(result: &SolutionResult, changes: Option<&Changes>) -> TestSuite {
    let is_blamed = result.has_failed() && (changes.is_none() || result.has_judge_error());
    let name = escape_line(format!("{}/{}", result.problem, result.solution));
    // A search that is unsure lists an input that may be illegal.
    let (doubtful, judged): (Vec<_>, Vec<_>) = result.cases.iter().partition(|_| result.is_unsure_search());
    let mut tests: Vec<TestCase> =
        judged.into_iter().chain(&result.unjudged).map(|case| of_case(case, is_blamed, &standing(result))).collect();
    // What no single case shows: a compile error, a wrong solution that passes, a search that found nothing.
    if !result.unsure.is_empty() {
        let input =
            doubtful.first().and_then(|case| Some(format!("{}\ninput:\n{}", case.message, case.input.as_ref()?)));
        let lines = Vec::from_iter(super::unsure::lines(result).into_iter().chain(input));
        tests.push(test("(unsure)", TestCaseStatus::skipped(), &lines.join("\n")));
    } else if tests.is_empty() || !result.faults.is_empty() || (!result.ok && result.failures().next().is_none()) {
        let status = if is_blamed { failure(result.verdict) } else { TestCaseStatus::success() };
        tests.push(test("(whole solution)", status, &(result.faults.join("\n") + &result.message)));
    }
    tests.extend(changes.map(|changes| against_baseline(result, changes)));
    tests.iter_mut().for_each(|test| _ = test.set_classname(&name));
    let mut suite = TestSuite::new(name);
    suite.add_test_cases(tests);
    suite
}

pub fn junit(report: &Report) -> Result<String> {
    // Changes are worded as on the terminal, and XML takes no colour.
    colored::control::set_override(false);
    let mut xml = quick_junit::Report::new("judge");
    xml.add_test_suites(report.results.iter().map(|result| of_solution(result, report.changes.as_ref())));
    for checked in &report.checked {
        let mut suite = TestSuite::new(escape_line(&checked.problem));
        let errors = report
            .findings
            .iter()
            .filter(|finding| finding.problem == checked.problem && finding.severity == Severity::Error);
        let errors: Vec<&str> = errors.map(|finding| finding.message.as_str()).collect();
        suite.add_test_case(test(
            "(inputs and answers)",
            if errors.is_empty() { TestCaseStatus::success() } else { failure(None) },
            &errors.join("\n"),
        ));
        let skipped = report.skipped.iter().filter(|skipped| skipped.problem == checked.problem);
        suite
            .add_test_cases(skipped.map(|skipped| test(&skipped.solution, TestCaseStatus::skipped(), &skipped.reason)));
        xml.add_test_suite(suite);
    }
    xml.to_string().map_err(|fault| error!("cannot write JUnit XML: {fault}"))
}
