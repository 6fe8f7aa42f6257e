//! From measurements to a verdict. Limits are judged first, since passing one is often what ends a program.

use std::fmt;
use std::time::Duration;

use crate::base::units::{Size, show_time};
use crate::problem::{Limits, Ruling, Verdict};
use crate::run::{Dialogue, Ending, Party, Run, Stop};

/// How a solution failed, whatever it printed.
#[derive(Clone, Debug, PartialEq)]
pub enum Failure {
    TooMuchOutput {
        limit: Size,
    },
    TooMuchMemory {
        limit: Size,
    },
    /// Its runtime reported an allocation that failed.
    RefusedMemory {
        limit: Size,
    },
    TooSlow {
        cpu: Duration,
        limit: Duration,
        was_killed: bool,
    },
    Idle {
        wall: Duration,
        cpu: Duration,
    },
    /// It and the interactor were each waiting for the other.
    Deadlock {
        wall: Duration,
        cpu: Duration,
    },
    StillAsking {
        wall: Duration,
    },
    Crashed(Ending),
    /// What a build with run-time checks found, with the source line.
    Sanitizer(String),
    NoOutputFile(String),
    /// It ended while the interactor was still listening.
    LeftEarly,
}

impl Failure {
    pub fn verdict(&self) -> Verdict {
        match self {
            Self::TooMuchOutput { .. } => Verdict::Ole,
            Self::TooMuchMemory { .. } | Self::RefusedMemory { .. } => Verdict::Mle,
            Self::TooSlow { .. } | Self::Idle { .. } | Self::Deadlock { .. } | Self::StillAsking { .. } => Verdict::Tle,
            Self::Crashed(_) | Self::Sanitizer(_) => Verdict::Re,
            Self::NoOutputFile(_) | Self::LeftEarly => Verdict::Wa,
        }
    }
}

impl fmt::Display for Failure {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        match *self {
            Self::TooMuchOutput { limit } => write!(out, "wrote more than the limit of {limit}"),
            Self::TooMuchMemory { limit } => write!(out, "used more than the limit of {limit} of memory"),
            Self::RefusedMemory { limit } => {
                write!(out, "asked for more memory than it could get; the limit is {limit}")
            }
            Self::TooSlow { cpu, limit, was_killed } => {
                let verb = if was_killed { "still running after" } else { "took" };
                write!(out, "{verb} {} of CPU time; the limit is {}", show_time(cpu), show_time(limit))
            }
            Self::Idle { wall, cpu } => write!(
                out,
                "idle: stopped after {} of wall time with {} of CPU time; it is sleeping or blocked",
                show_time(wall),
                show_time(cpu)
            ),
            Self::Deadlock { wall, cpu } => {
                write!(out, "{}. Did it flush its output after each query?", Self::Idle { wall, cpu })
            }
            Self::StillAsking { wall } => {
                write!(out, "still asking when the exchange was stopped, after {}", show_time(wall))
            }
            Self::Crashed(Ending::Exited(code)) => {
                write!(out, "exited with code {code} (an uncaught error, or a main that does not return 0)")
            }
            Self::Crashed(ending) => out.write_str(ending.to_string().trim_start_matches("was ")),
            Self::Sanitizer(ref finding) => write!(out, "the sanitizers find a fault: {finding}"),
            Self::NoOutputFile(ref name) => {
                write!(out, "no output: the problem reads it from the file {name}, which was not written")
            }
            Self::LeftEarly => write!(out, "it ended while the interactor was still waiting for its output"),
        }
    }
}

/// How a run failed, if it did, before anyone looks at its output. `refused_memory` says whether its runtime
/// reported an allocation that failed.
pub fn failure(run: &Run, written: Size, limits: &Limits, refused_memory: bool) -> Option<Failure> {
    let was_killed = matches!(run.ending, Ending::Stopped(_));
    Some(match run.ending {
        _ if written > limits.output => Failure::TooMuchOutput { limit: limits.output },
        _ if run.memory > limits.memory => Failure::TooMuchMemory { limit: limits.memory },
        _ if run.cpu > limits.time => Failure::TooSlow { cpu: run.cpu, limit: limits.time, was_killed },
        Ending::Stopped(Stop::Wall | Stop::Cpu) => Failure::Idle { wall: run.wall, cpu: run.cpu },
        Ending::Exited(0) => return None,
        _ if refused_memory => Failure::RefusedMemory { limit: limits.memory },
        ending => Failure::Crashed(ending),
    })
}

/// What Python and Java throw at the end of their input.
const END_OF_INPUT: [&str; 3] = ["EOFError", "java.util.NoSuchElementException", "java.io.EOFException"];

/// How a dialogue failed through the solution, if it did. Otherwise the interactor's ruling stands.
///
/// Whoever fails first decides, since whatever the other does after that, it does for lack of input. `own` is the
/// solution's [`failure`].
pub fn failure_in_dialogue(dialogue: &Dialogue, ruling: &Ruling, own: Option<Failure>) -> Option<Failure> {
    let solution_ended_first = dialogue.first_to_end == Party::Solution;
    let Some(own) = own else {
        let says = |words: &str| memchr::memmem::find(&dialogue.interactor.stderr, words.as_bytes()).is_some();
        let starved = matches!(ruling, Ruling::Broken(_)) && END_OF_INPUT.into_iter().any(says);
        return (solution_ended_first && starved).then_some(Failure::LeftEarly);
    };
    let is_flood = matches!(own, Failure::TooMuchOutput { .. });
    let is_stalled = dialogue.solution.ending == Ending::Stopped(Stop::Wall) && own.verdict() == Verdict::Tle;
    let is_interactors_fault = match (ruling, dialogue.interactor.ending) {
        (Ruling::Accepted { .. } | Ruling::NextPass { .. }, _) => false,
        (Ruling::Rejected(_) | Ruling::RejectedWithPoints(..), _) => !solution_ended_first && !is_flood,
        // It outlived a stopped solution. It may be working through a backlog of queries, or it may hang.
        (Ruling::Broken(_), Ending::Stopped(Stop::Cancelled)) => is_stalled && !dialogue.interactor_was_answering,
        (Ruling::Broken(_), Ending::Stopped(_)) => true,
        (Ruling::Broken(_), _) => !solution_ended_first,
    };
    match own {
        _ if is_interactors_fault => None,
        _ if is_stalled && dialogue.interactor_was_answering => {
            Some(Failure::StillAsking { wall: dialogue.solution.wall })
        }
        Failure::Idle { wall, cpu } if is_stalled => Some(Failure::Deadlock { wall, cpu }),
        own => Some(own),
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::run::fake::ended;

    const CLEAN: Ending = Ending::Exited(0);
    const CRASH: Ending = Ending::Signalled(libc::SIGSEGV);

    fn verdict(ending: Ending, cpu_ms: u64, memory: Size, written: Size) -> Option<Verdict> {
        let run = Run { cpu: Duration::from_millis(cpu_ms), memory, ..ended(ending) };
        failure(&run, written, &Limits::DEFAULT, false).map(|failure| failure.verdict())
    }

    #[test]
    fn a_limit_may_be_met_but_not_passed_and_outranks_the_ending() {
        let Limits { memory, output, .. } = Limits::DEFAULT;
        assert_eq!(verdict(CLEAN, 2000, memory, output), None);
        assert_eq!(verdict(CRASH, 2000, memory, output), Some(Verdict::Re));
        for ending in [CLEAN, CRASH] {
            assert_eq!(verdict(ending, 2001, memory, output), Some(Verdict::Tle));
            assert_eq!(verdict(ending, 2001, Size(memory.0 + 1), output), Some(Verdict::Mle));
            assert_eq!(verdict(ending, 2001, Size(memory.0 + 1), Size(output.0 + 1)), Some(Verdict::Ole));
        }
    }

    #[test]
    fn a_stopped_run_never_passes() {
        for stop in [Stop::Cpu, Stop::Wall, Stop::Memory, Stop::Tasks, Stop::Cancelled] {
            assert!(verdict(Ending::Stopped(stop), 0, Size(0), Size(0)).is_some());
        }
    }

    #[test]
    fn a_refused_allocation_explains_a_crash_and_not_a_clean_exit() {
        let verdict = |ending| failure(&ended(ending), Size(0), &Limits::DEFAULT, true).map(|own| own.verdict());
        assert_eq!([verdict(CRASH), verdict(CLEAN)], [Some(Verdict::Mle), None]);
    }

    /// The words for the solution's failure, or nothing if the interactor's ruling stands.
    fn blame(solution: Ending, interactor: Run, first_to_end: Party, ruling: &Ruling, was_answering: bool) -> String {
        let own = failure(&ended(solution), Size(0), &Limits::DEFAULT, false);
        let (solution, transcript) = (ended(solution), Default::default());
        let dialogue =
            Dialogue { solution, interactor, first_to_end, interactor_was_answering: was_answering, transcript };
        failure_in_dialogue(&dialogue, ruling, own).map(|failure| failure.to_string()).unwrap_or_default()
    }

    #[test]
    fn in_a_dialogue_whoever_fails_first_decides() {
        use Party::{Interactor, Solution};
        let (rejected, broken) = (Ruling::Rejected(String::new()), Ruling::Broken(String::new()));
        let (idle, cut_off) = (Ending::Stopped(Stop::Wall), Ending::Stopped(Stop::Cancelled));
        for (solution, interactor, first, ruling, was_answering, words) in [
            (CRASH, CLEAN, Interactor, &Ruling::ACCEPTED, false, "SIGSEGV"),
            (CRASH, CRASH, Solution, &broken, false, "SIGSEGV"),
            (CRASH, CRASH, Interactor, &broken, false, ""),
            (CRASH, CLEAN, Solution, &rejected, false, "SIGSEGV"),
            (CRASH, CLEAN, Interactor, &rejected, false, ""),
            (CRASH, Ending::Stopped(Stop::Cpu), Solution, &broken, false, ""),
            (CRASH, cut_off, Solution, &broken, false, "SIGSEGV"),
            (idle, CRASH, Solution, &broken, false, "flush"),
            (idle, cut_off, Solution, &broken, false, ""),
            (idle, cut_off, Solution, &broken, true, "still asking"),
            (Ending::Stopped(Stop::Cpu), CLEAN, Solution, &rejected, true, "blocked"),
            (CLEAN, CRASH, Solution, &broken, false, ""),
        ] {
            let said = blame(solution, ended(interactor), first, ruling, was_answering);
            assert!(said.contains(words) && said.is_empty() == words.is_empty(), "{solution:?} {ruling:?}: {said}");
            assert!(words == "flush" || !said.contains("flush"), "{said}");
        }
    }

    #[test]
    fn a_solution_that_leaves_the_interactor_without_input_is_wrong() {
        let starved = || Run { stderr: b"EOFError: EOF when reading a line".into(), ..ended(Ending::Exited(1)) };
        let broken = Ruling::Broken(String::new());
        assert!(blame(CLEAN, starved(), Party::Solution, &broken, false).contains("still waiting"));
        assert_eq!(blame(CLEAN, starved(), Party::Interactor, &broken, false), "");
        assert_eq!(blame(CLEAN, starved(), Party::Solution, &Ruling::ACCEPTED, false), "");
    }
}
