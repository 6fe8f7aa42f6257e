//! `judge test`

use std::io::IsTerminal;

use super::args::{OutputArgs, ProblemArgs, RunArgs, SolutionArgs, SuiteArgs, chosen, start_debugging, stream_links};
use super::output::Output;
use super::session::Session;
use super::watch::{self, Watch};
use crate::base::error::{Result, bail};
use crate::base::notice::Notice;
use crate::check::Extent;
use crate::judging::{
    Contender, Digest, Report, Shard, SolutionResult, Status, Suite, build_all, digests, warn_of_illegal_inputs,
};
use crate::problem::{Problem, Role, Verdict};
use crate::report::Terminal;
use crate::run::Pool;

const TIMEOUTS_ON_A_TERMINAL: usize = 3;

#[derive(clap::Args)]
pub struct Args {
    #[command(flatten)]
    solutions: SolutionArgs,
    /// Build with LOCAL, symbols and run-time checks, and without ONLINE_JUDGE; show stderr of passing cases too
    #[arg(long)]
    debug: bool,
    /// Judge the input that the last search found, and not the cases
    #[arg(long, conflicts_with = "cases")]
    last: bool,
    /// Show every failure, with the whole of its input and output
    #[arg(long)]
    full: bool,
    #[command(flatten)]
    problem: ProblemArgs,
    #[command(flatten)]
    suite: SuiteArgs,
    #[command(flatten)]
    run: RunArgs,
    #[command(flatten)]
    output: OutputArgs,
}

pub fn suite<'a>(session: &'a Session, problem: &'a Problem, args: &SuiteArgs) -> Result<Suite<'a>> {
    Ok(Suite {
        shard: args.shard.clone(),
        stop: args.stop(),
        repeat: args.repeat.get(),
        ..Suite::new(&session.pool, problem, args.cases(problem)?)
    })
}

/// Ties a shard to what decides verdicts, in terms that are the same on every machine.
pub fn describe_work(shard: &mut Shard, pool: &Pool, problem: &Problem, contenders: &[Contender]) -> Result<()> {
    shard.depends_on(&(problem.limits, &problem.named_files, &problem.setting.dialect));
    let oracle = problem.roles.oracles().map(|oracle| oracle as &dyn Role);
    for role in oracle.chain([&*problem.jury as &dyn Role]) {
        shard.depends_on(&pool.with_slot(|slot| role.portable_key(slot))?.hex());
    }
    for contender in contenders {
        shard.depends_on(&contender.built.as_ref().ok().map(|built| built.source_hash()));
    }
    Ok(())
}

/// As [`describe_work`], with the suite's cases too.
pub fn describe_suite(shard: &mut Shard, suite: &Suite, digests: &[Digest], contenders: &[Contender]) -> Result<()> {
    describe_work(shard, suite.pool, suite.problem, contenders)?;
    shard.depends_on(&(digests, Vec::from_iter(suite.cases.iter().map(|case| &case.name)), suite.repeat));
    Ok(())
}

pub fn run(mut args: Args) -> Result<Status> {
    args.solutions.default_to_only_source(&args.problem.options)?;
    let args = &args;
    let mut output = Output::new(&args.output, args.suite.baseline.as_deref())?;
    output.is_watching = args.suite.watch;
    args.solutions.existing()?;
    let session = Session::open(&args.run)?;
    watch::repeat(args.suite.watch, &session, |watch| round(args, &session, &output, watch))
}

/// Whether a person is waiting for a verdict that more time-outs cannot change. A score needs every case, and so does
/// a report that is kept.
fn may_stop_early(args: &Args, problem: &Problem, output: &Output) -> bool {
    let is_kept = args.suite.shard.is_some() || args.output.html.is_some();
    let is_watched = output.is_live() && std::io::stdout().is_terminal();
    is_watched && !is_kept && !args.full && args.suite.max_timeouts.is_none() && problem.scoring.is_none()
}

fn was_cut_short(result: &SolutionResult) -> bool {
    result.count(Verdict::Tle) >= TIMEOUTS_ON_A_TERMINAL as u64
        && Some(result.judged() + result.not_judged) < result.total
}

fn round(args: &Args, session: &Session, output: &Output, watch: &mut Watch) -> Result<Status> {
    watch.files(&args.solutions.paths);
    let mut problem = session.problem_to_test(&args.problem, args.solutions.existing()?)?;
    if args.last {
        (problem.cases, problem.scoring, problem.gap) = (vec![super::last::as_case(&problem)?], None, None);
    }
    watch.problem(&problem, args.problem.problem.as_deref());
    let flavour = args.solutions.flavour(&mut problem);
    let mut links = Vec::new();
    if args.debug {
        start_debugging(&mut problem);
        // With LOCAL defined, a template may use the problem's files or the standard streams.
        links = stream_links(&std::mem::take(&mut problem.named_files));
        Notice::DebugWidensLimits.say();
    }
    let extent = if args.full { Extent::Whole } else { Extent::Usual };
    let mut suite = Suite { extent, locates_tests: true, ..suite(session, &problem, &args.suite)? };
    let stops_early = may_stop_early(args, &problem, output);
    if stops_early {
        suite.stop.max_timeouts = TIMEOUTS_ON_A_TERMINAL;
    }
    let sources = args.solutions.sources(&problem)?;
    let sources: Vec<_> = chosen(&sources, |source| &source.name, &args.suite.solutions).into_iter().cloned().collect();
    if sources.is_empty() {
        bail!("no solution matches --solution {}", args.suite.solutions.join(", "));
    }
    warn_of_illegal_inputs(&suite)?;
    let mut contenders =
        build_all(&session.pool, &problem, &sources, flavour)?.into_iter().collect::<Result<Vec<_>>>()?;
    for built in contenders.iter_mut().filter_map(|contender| contender.built.as_mut().ok()) {
        built.program.links.splice(..0, links.iter().cloned());
    }
    watch.last_failures_first(&suite, &contenders, output.is_live())?;

    let mut report = Report::new("test", args.suite.shard.clone());
    if let Some(shard) = &mut report.shard {
        describe_suite(shard, &suite, &digests(&session.pool, &problem, &suite.cases)?, &contenders)?;
    }
    let (mut terminal, is_lone) = (Terminal::showing_all(args.full), output.is_live() && contenders.len() == 1);
    for contender in &contenders {
        report
            .results
            .push(suite.run(contender, None, &mut |case| if is_lone { terminal.case(case) } else { Ok(()) })?);
    }
    watch.remember(&report);
    if args.suite.messages && output.is_live() {
        Terminal::messages(&report)?;
    }
    if is_lone {
        terminal.solution(&report.results[0])?;
    } else if output.is_live() {
        Terminal::problem(&report, &problem.name)?;
        report.results.iter().try_for_each(|result| terminal.rest_of(result))?;
    }
    if stops_early && report.results.iter().any(was_cut_short) {
        Notice::StoppedAfterTimeouts { count: TIMEOUTS_ON_A_TERMINAL }.say();
    }
    for (contender, result) in contenders.iter().zip(&mut report.results).filter(|_| !args.solutions.no_explain) {
        output.explain(&session.pool, &problem, contender, result)?;
    }
    output.finish(&mut report)
}
