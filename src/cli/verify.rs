//! `judge verify`

use std::path::{Path, PathBuf};

use super::args::{OutputArgs, ProblemArgs, RunArgs, SuiteArgs, chosen};
use super::output::Output;
use super::question::question;
use super::session::Session;
use super::test::{describe_suite, suite};
use super::watch::{self, Watch};
use crate::base::error::{Error, Result, bail};
use crate::base::files::{shown, typed};
use crate::base::notice::Notice;
use crate::base::text::shell_line;
use crate::build::Flavour;
use crate::bundled;
use crate::judging::{
    CLEARLY_SLOW, Finding, Report, Severity, Skipped, SolutionResult, Status, Subtasks, Suite, advise, build_all,
    check_data, digests,
};
use crate::load::{self, Place};
use crate::problem::Problem;
use crate::report::Terminal;

#[derive(clap::Args)]
pub struct Args {
    /// A problem, or a folder of problems [default: the current folder, or those in ./cases]
    #[arg(value_name = "PROBLEM")]
    problems: Vec<PathBuf>,
    /// Run everything again, whatever the cache knows
    #[arg(long)]
    no_cache: bool,
    /// Pass although the language of a solution or of the validator is not installed
    #[arg(long)]
    skip_missing: bool,
    /// First write into problem.toml the hash of each generated case that has none, or no longer has the same
    #[arg(long, conflicts_with = "shard")]
    record_hashes: bool,
    #[command(flatten)]
    problem: ProblemArgs,
    #[command(flatten)]
    suite: SuiteArgs,
    #[command(flatten)]
    run: RunArgs,
    #[command(flatten)]
    output: OutputArgs,
}

pub fn run(args: &Args) -> Result<Status> {
    let output = Output::new(&args.output, args.suite.baseline.as_deref())?;
    let session = Session::open(&args.run)?;
    watch::repeat(args.suite.watch, &session, |watch| round(args, &session, &output, watch))
}

/// Names each problem's failures as soon as they are known. The tables come after all of those.
fn verify_all(args: &Args, session: &Session, is_live: bool, report: &mut Report, watch: &mut Watch) -> Result<()> {
    let mut named: Vec<PathBuf> = args.problems.iter().chain(&args.problem.problem).cloned().collect();
    let is_default = named.is_empty();
    named.extend(is_default.then(|| ".".into()));
    for path in named.iter().flat_map(|path| load::problems_in(path, session.builder.languages())) {
        if args.record_hashes {
            let problem = load::load(Place::Named(&path), &args.problem.options, &[], &session.builder)?;
            Notice::HashesRecorded { cases: load::record_hashes(&session.pool, &problem)?, problem: problem.name }
                .say();
        }
        let mut problem = session.problem_at(Place::Named(&path), &args.problem, &[])?;
        watch.problem(&problem, Some(&path));
        if is_default && problem.cases.is_empty() {
            bail!("{}\nThe bundled problems are verified by name: {}.", load::no_cases(&problem), bundled::names());
        }
        let done = report.checked.len();
        if report.checked.iter().any(|checked| checked.problem == problem.name) {
            problem.name = format!("{} ({}, {})", problem.name, shown(&path), done + 1);
        }
        // A problem that was cut short has no table.
        verify(args, session, (&problem, &path), report, watch, is_live)
            .inspect_err(|_| report.checked.truncate(done))?;
        advise(report);
        if is_live {
            Terminal::failures(report, &problem.name)?;
        }
    }
    Ok(())
}

fn round(args: &Args, session: &Session, output: &Output, watch: &mut Watch) -> Result<Status> {
    let mut report = Report::new("verify", args.suite.shard.clone());
    let verified = verify_all(args, session, output.is_live(), &mut report, watch);
    if output.is_live() {
        Terminal::problems(&report)?;
    }
    verified?;
    if report.results.is_empty() && !args.suite.solutions.is_empty() && report.skipped.is_empty() {
        bail!("no solution matches --solution {}", args.suite.solutions.join(", "));
    }
    if report.results.is_empty() && report.checked.iter().all(|checked| !checked.by_validator && !checked.by_oracle) {
        bail!(
            "nothing was verified: there is no validator, no reference, and no solution that runs here in solutions/accepted/ and its like"
        );
    }
    watch.remember(&report);
    if args.suite.messages && output.is_live() {
        Terminal::messages(&report)?;
    }
    let status = output.finish(&mut report)?;
    if output.is_live() {
        Terminal::conclusion(&report)?;
    }
    Ok(status)
}

fn verify(
    args: &Args,
    session: &Session,
    (problem, path): (&Problem, &Path),
    report: &mut Report,
    watch: &mut Watch,
    is_live: bool,
) -> Result<()> {
    let plain = suite(session, problem, &args.suite)?;
    let digests = digests(&session.pool, problem, &plain.cases)?;
    let suite = Suite { slack: CLEARLY_SLOW, digests: (!args.no_cache).then_some(&digests[..]), ..plain };
    let (checked, findings) = check_data(&suite, &digests)?;
    let is_sound = findings.iter().all(|finding| finding.severity != Severity::Error);
    if !checked.by_validator && !problem.roles.validators.is_empty() {
        report.skipped.push(Skipped {
            problem: problem.name.clone(),
            solution: "the input validator".into(),
            reason: "the input validator: it cannot run here".into(),
            is_required: !args.skip_missing,
        });
    }
    report.checked.push(checked);
    report.findings.extend(findings);
    if problem.solutions.is_empty() {
        report.findings.push(Finding {
            problem: problem.name.clone(),
            severity: Severity::Note,
            message: "it has no solutions to verify".into(),
        });
    }

    let entries = chosen(&problem.solutions, |entry| &entry.source.name, &args.suite.solutions);
    let sources: Vec<_> = entries.iter().map(|entry| entry.source.clone()).collect();
    let (mut contenders, mut expectations) = (Vec::new(), Vec::new());
    for (entry, built) in entries.iter().zip(build_all(&session.pool, problem, &sources, Flavour::Release)?) {
        match built {
            Ok(contender) => {
                contenders.push(contender);
                expectations.push(&entry.expectation);
            }
            Err(missing) => report.skipped.push(Skipped {
                problem: problem.name.clone(),
                solution: entry.source.name.clone(),
                reason: missing.to_string(),
                is_required: !args.skip_missing,
            }),
        }
    }
    watch.last_failures_first(&suite, &contenders, is_live)?;
    if let Some(shard) = &mut report.shard {
        describe_suite(shard, &suite, &digests, &contenders)?;
    }
    let first = report.results.len();
    for (contender, expectation) in contenders.iter().zip(expectations) {
        match suite.verify(contender, expectation) {
            // An invalid input with no stored answer: the finding already says what to mend.
            Err(Error::Role(fault)) if !is_sound => Notice::SolutionsNotJudged { cause: fault }.say(),
            result => report.results.push(with_question(result?, path)),
        }
    }
    let results = &report.results[first..];
    if results.iter().any(|result| result.score.is_some() && result.failures().next().is_some()) {
        for unearned in Subtasks::of(&session.pool, problem)?.unearned(results)? {
            let message = format!("{}; {}", unearned.message, unearned.fix);
            report.findings.push(Finding { problem: problem.name.clone(), severity: Severity::Warning, message });
        }
    }
    Ok(())
}

fn with_question(result: SolutionResult, problem: &Path) -> SolutionResult {
    let fill = shell_line(["judge", "gen", "--answers", "-p", &typed(problem), "--reference", "RIGHT_SOLUTION"]);
    let asked = question("what are the answers to those cases?", [("a solution's", fill)]);
    SolutionResult { question: Some(asked).filter(|_| !result.unsure.is_empty() && result.not_judged > 0), ..result }
}
