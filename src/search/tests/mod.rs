//! The searches' policy, on the fake machine.

mod admission;
mod counting;
mod faults;
mod guessing;
mod matrix;
mod rule;
mod sizes;

use std::time::Duration;

use super::{Conclusion, Draws, Exhaust, Inputs, Searched, Stress, Unsure, enumerate};
use crate::base::error::Result;
use crate::judging::{Report, Search, Status};
use crate::problem::Problem;
use crate::rig::Rig;
use crate::run::fake::{Call, ended, printing};
use crate::run::{Ending, Run, Stop};

/// The options of a command.
#[derive(Clone, Copy, Default)]
struct Ask<'a> {
    count: Option<u64>,
    duration: Option<Duration>,
    size: Option<u64>,
    with: &'a [&'a str],
    shrinks: bool,
}

impl Ask<'_> {
    fn count(count: u64) -> Self {
        Self { count: Some(count), ..Self::default() }
    }

    fn words(&self) -> Vec<String> {
        self.with.iter().map(|word| word.to_string()).collect()
    }
}

fn stress(rig: &Rig, problem: &Problem, solution: &str, ask: Ask) -> Result<Searched> {
    let (pool, Ask { count, duration, .. }) = (&rig.pool, ask);
    Inputs::require_sound(pool, problem)?;
    let inputs = &Inputs::to_draw(pool, problem, &ask.words(), &[])?;
    let draws = &Draws::new(pool, problem, inputs, 0, ask.size)?;
    let shrink_time = ask.shrinks.then_some(Duration::from_secs(300));
    let stress =
        Stress { pool, problem, inputs, draws, count, duration, shrink_time, sanitizes: false, skips_cases: false };
    stress.run(&rig.contender(problem, solution)?)?.judged()
}

fn exhaust(rig: &Rig, problem: &Problem, solution: &str, ask: Ask) -> Result<Searched> {
    let pool = &rig.pool;
    Inputs::require_sound(pool, problem)?;
    let inputs = &Inputs::to_enumerate(pool, problem, &ask.words(), &[])?;
    let exhaust = Exhaust {
        pool,
        problem,
        inputs,
        enumeration: &|| enumerate(pool, problem, inputs, ask.size, Some(200)),
        is_size_asked: ask.size.is_some(),
        max_failures: 0,
        shard: None,
        duration: ask.duration,
        skips_cases: false,
    };
    exhaust.run(&rig.contender(problem, solution)?)?.judged()
}

/// The exit code.
fn status(searched: &Result<Searched>) -> u8 {
    let report = searched.as_ref().map(|own| Report { results: vec![own.result.clone()], ..Report::new("", None) });
    report.map_or(Status::NotJudged, |report| report.status()) as u8
}

fn record(searched: &Searched) -> &Search {
    searched.result.search.as_ref().unwrap()
}

fn unsure(searched: Result<Searched>) -> Unsure {
    assert_eq!(status(&searched), 3);
    let Conclusion::Unsure(unsure) = searched.unwrap().conclusion else { unreachable!() };
    unsure
}

fn fault(searched: Result<Searched>) -> String {
    searched.err().expect("it was judged").to_string()
}

fn numbers(text: &str) -> Vec<i64> {
    text.split_whitespace().map(|token| token.parse().unwrap_or(-1)).collect()
}

/// The list of the first failing input.
fn found(searched: &Searched) -> Vec<i64> {
    numbers(searched.result.cases[0].input.as_ref().unwrap())[1..].to_vec()
}

/// A program for the problem of these tests, which is to add up a list. Where `differs` gives a run it does that.
fn adder(differs: impl Fn(&[i64]) -> Option<Run> + Send + Sync) -> impl Fn(&Call) -> Run + Send + Sync {
    move |call| {
        let numbers = numbers(&call.input());
        let list = &numbers[1..][..numbers[0] as usize];
        differs(list).unwrap_or_else(|| printing(list.iter().map(|&number| i128::from(number)).sum::<i128>()))
    }
}

fn wrong_if(is_wrong: impl Fn(&[i64]) -> bool + Send + Sync) -> impl Fn(&Call) -> Run + Send + Sync {
    adder(move |list| is_wrong(list).then(|| printing(-1)))
}

fn right() -> impl Fn(&Call) -> Run + Send + Sync {
    wrong_if(|_| false)
}

fn crash() -> Run {
    ended(Ending::Signalled(libc::SIGSEGV))
}

fn hang() -> Run {
    Run { cpu: Duration::from_secs(60), ..ended(Ending::Stopped(Stop::Cpu)) }
}

fn failed_assertion() -> Run {
    Run { stderr: b"right.c:3: main: Assertion `n != 2' failed.".into(), ..ended(Ending::Signalled(libc::SIGABRT)) }
}

fn as_input(list: &[i64]) -> String {
    format!("{}\n{}\n", list.len(), Vec::from_iter(list.iter().map(i64::to_string)).join(" "))
}

/// With these lists as its samples, `right.bash` as its reference, and `a.bash` right too.
fn sums(rig: Rig, samples: &[&[i64]]) -> Rig {
    for (number, list) in (1..).zip(samples) {
        rig.file(&format!("{number}.in"), &as_input(list))
            .file(&format!("{number}.ans"), &format!("{}\n", list.iter().sum::<i64>()));
    }
    rig.program("right.bash", right()).program("a.bash", right()).file("problem.toml", REFERENCE);
    rig
}

const REFERENCE: &str = "reference = 'right.bash'\n";
/// It has 3 + 9 + 27 legal inputs.
const SMALL_SPEC: &str = "n\na[n]\n1 <= n <= 3\n1 <= a <= 3\n";
const LARGE_SPEC: &str = "n\na[n]\n1 <= n <= 5000\n1 <= a <= 9\n";
