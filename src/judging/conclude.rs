//! From a solution's cases to its verdict, its score, and whether that was as expected.

use super::{CaseResult, Question, Score, SolutionResult, Terms, score};
use crate::base::text::{escape_line, some_of};
use crate::base::units::{counted, decimal};
use crate::check::Likeness;
use crate::problem::{Expectation, Rule, Verdict, Verdicts};

pub fn conclude(result: &mut SolutionResult, terms: &Terms, is_shard: bool) {
    let excuses: Option<Vec<String>> = result.failures().map(|case| excuse(result, case, terms)).collect();
    let excuse = excuses.and_then(|excuses| excuses.into_iter().next());
    if result.search.is_some() && result.unsure.is_empty() {
        result.unsure.extend(excuse.clone());
    }
    if result.is_unsure_search() {
        (result.verdict, result.ok) = (None, false);
        return;
    }
    let was_run = result.was_run();
    let first_failure = result.failures().next().and_then(|case| case.verdict);
    result.verdict = result.verdict.or(first_failure).or((result.judged() > 0).then_some(Verdict::Ac));
    let is_whole = !terms.filtered && !is_shard;
    if let Some(scoring) = terms.scoring.as_ref().filter(|_| is_whole && was_run) {
        let (score, fault) = score::of(scoring, &result.cases);
        result.score = Some(score);
        if let Some(fault) = fault.filter(|_| first_failure.is_none()) {
            (result.verdict, result.faults) = (Some(Verdict::Je), vec![fault]);
        }
    }
    match &terms.expectation {
        None => {
            result.faults.extend(shortfall(result).filter(|_| result.verdict == Some(Verdict::Ac)));
            let passes = result.verdict.map_or(is_shard || result.search.is_some(), |verdict| verdict == Verdict::Ac);
            result.ok = passes && result.faults.is_empty();
        }
        Some(expectation) => {
            result.expected = Some(expectation.label());
            let expects_compile_error = expectation.rules.iter().any(|rule| rule.required.contains(&Verdict::Ce));
            if was_run {
                let wants_all = |rule: &Rule| rule.full && rule.cases.is_none();
                let shortfall =
                    shortfall(result).filter(|_| first_failure.is_none() && expectation.rules.iter().any(wants_all));
                let Unmet { faults, remarks, case } = unmet(expectation, result, is_whole);
                result.faults.extend(faults.into_iter().chain(shortfall));
                (result.remarks, result.case_at_fault) = (remarks, case);
            } else if result.verdict == Some(Verdict::Ce) && !expects_compile_error {
                result.faults.push("it does not compile".into());
            }
            result.ok = result.faults.is_empty() && !result.has_judge_error();
            // What it does on a case with no answer may be the very thing that is asked of it.
            let may_be_met = result.ok || result.case_at_fault.is_none() && first_failure.is_none();
            if result.not_judged > 0 && may_be_met && !result.has_judge_error() {
                let names = Vec::from_iter(result.unjudged.iter().map(|case| escape_line(&case.name)));
                let (cases, names) = (counted(names.len(), "case"), some_of(&names, 3));
                result.unsure = vec![format!("no answer judges {cases} of {}: {names}", result.problem)];
                (result.ok, result.faults) = (false, Vec::new());
            }
        }
    }
    if let Some(excuse) = excuse.filter(|_| result.has_failed() && !result.has_judge_error()) {
        (result.unsure, result.faults) = (vec![excuse], Vec::new());
        if result.failures().any(|case| case.may_be_right) {
            result.question = Some(Question::about_several_answers());
        }
    }
    if let Some(case) = result.cases.iter().find(|case| case.spread.as_ref().is_some_and(|spread| spread.varies())) {
        result.faults.push(format!("its verdict on {} varies from run to run", escape_line(&case.name)));
        (result.ok, result.unsure) = (false, Vec::new());
    }
}

/// Why a failed case is no sure failure, if it is not. A problem's own solutions are held to its answers.
fn excuse(result: &SolutionResult, case: &CaseResult, terms: &Terms) -> Option<String> {
    let may_be_right = case.may_be_right && terms.expectation.is_none();
    result.unlike_site.excuse(case).or_else(|| may_be_right.then(|| Likeness::AmongSeveral.reason().into()))
}

/// How a solution that failed no case still earned less than it could.
fn shortfall(result: &SolutionResult) -> Option<String> {
    let short_case = match &result.score {
        Some(score) if !score.is_best() => return Some(format!("it scores {score}")),
        // A case outside the groups, such as a sample, does not show in the score.
        Some(_) => result.cases.iter().find(|case| case.earned_nothing()),
        // In part of a scored problem, only the cases themselves can fall short.
        None => result.cases.iter().find(|case| case.partial),
    }?;
    let part = if short_case.earned_nothing() { "none" } else { "only part" };
    Some(format!("{} earns {part} of its points", escape_line(&short_case.name)))
}

fn either(verdicts: &Verdicts) -> String {
    verdicts.iter().map(Verdict::to_string).collect::<Vec<_>>().join(" or ")
}

struct Unmet {
    faults: Vec<String>,
    remarks: Vec<String>,
    /// The first case with a verdict that it may not have.
    case: Option<String>,
}

/// The rules that a result breaks. What is asked of *some* case can be held against it only if it saw them all.
fn unmet(expectation: &Expectation, result: &SolutionResult, is_whole: bool) -> Unmet {
    let refinements: Vec<_> = expectation.rules.iter().filter(|rule| rule.refines).map(Rule::coverage).collect();
    let saw_all = is_whole && Some(result.judged() + result.not_judged) == result.total;
    let (mut faults, mut remarks, mut first_forbidden) = (Vec::new(), Vec::new(), None);
    for rule in &expectation.rules {
        let covers = rule.coverage();
        let cases: Vec<&CaseResult> = result.cases.iter().filter(|case| covers(&case.name)).collect();
        let got =
            |case: &CaseResult, verdicts: &Verdicts| case.verdict.is_some_and(|verdict| verdicts.contains(&verdict));
        let is_freed = |case: &CaseResult| rule.cases.is_none() && refinements.iter().any(|covers| covers(&case.name));
        let scope = rule.cases.as_ref().map_or_else(String::new, |cases| format!(" of {cases}"));
        let forbidden =
            cases.iter().find(|case| !rule.permitted.is_empty() && !got(case, &rule.permitted) && !is_freed(case));
        if let Some((case, verdict)) = forbidden.and_then(|case| Some((case, case.verdict?))) {
            let (name, permitted) = (escape_line(&case.name), either(&rule.permitted));
            let fault = format!("{name} is {verdict}, where it may only be {permitted}");
            if rule.first_decides && result.failures().next().is_some_and(|first| got(first, &rule.required)) {
                remarks.push(format!("fails as it should at first, but {fault}"));
            } else {
                faults.push(fault);
                first_forbidden.get_or_insert_with(|| case.name.clone());
            }
        }
        if saw_all && !rule.required.is_empty() && !cases.iter().any(|case| got(case, &rule.required)) {
            faults.push(format!("no case{scope} is {}", either(&rule.required)));
        }
        if let Some(message) =
            rule.message.as_ref().filter(|message| saw_all && !cases.iter().any(|case| case.message.contains(*message)))
        {
            faults.push(format!("no case{scope} has a message with \"{message}\""));
        }
        if rule.cases.is_some() {
            match cases.iter().find(|case| case.partial) {
                Some(case) if rule.full => {
                    faults.push(format!("{} earns only part of its points", escape_line(&case.name)))
                }
                None if rule.partial && saw_all => faults.push(format!("no case{scope} earns only part of its points")),
                _ => {}
            }
        }
        if saw_all {
            faults.extend(unmet_score(rule, result));
        }
    }
    faults.dedup();
    Unmet { faults, remarks, case: first_forbidden }
}

fn unmet_score(rule: &Rule, result: &SolutionResult) -> Option<String> {
    let wants_part = rule.partial && rule.cases.is_none();
    let Some(total) = &result.score else {
        let is_mixed = result.count(Verdict::Ac) > 0 && result.count(Verdict::Ac) < result.judged();
        return (wants_part && !is_mixed).then(|| "it should pass some cases and fail others".into());
    };
    if wants_part && ((total.best.is_some() && total.is_best()) || (!total.accepted && total.points == 0.0)) {
        return Some(format!("it scores {total}, and should score some of the points but not all"));
    }
    let (low, high) = rule.score?;
    let covers = rule.coverage();
    let covered: Vec<&Score> = if covers(&total.name) { vec![total] } else { total.outermost(&covers) };
    let on_cases = result
        .cases
        .iter()
        .filter(|case| covered.is_empty() && covers(&case.name))
        .filter_map(|case| Some((&case.name, case.score?)));
    let mut scores = covered.iter().map(|score| (&score.name, score.points)).chain(on_cases);
    let (name, points) = scores.find(|(_, points)| !(low - 1e-6..=high + 1e-6).contains(points))?;
    let wanted = if low == high { decimal(low, 4) } else { format!("{} to {}", decimal(low, 4), decimal(high, 4)) };
    Some(format!(
        "{} scores {}, and should score {wanted}",
        if rule.cases.is_some() { name } else { "it" },
        decimal(points, 4)
    ))
}
