//! From measurements to a verdict. Limits are judged first, since passing one is often what ends a program.

use crate::base::units::{Size, show_time};
use crate::problem::{Limits, Ruling, Verdict};
use crate::run::{Dialogue, Ending, Party, Run, Stop};

/// How a run failed, if it did, before anyone looks at its output. `refused_memory` says whether its runtime
/// reported an allocation that failed.
pub fn failure(run: &Run, written: Size, limits: &Limits, refused_memory: bool) -> Option<(Verdict, String)> {
    let (cpu, limit) = (run.cpu, limits.time);
    Some(match run.ending {
        _ if written > limits.output => (Verdict::Ole, format!("wrote more than the limit of {}", limits.output)),
        _ if run.memory > limits.memory => {
            (Verdict::Mle, format!("used more than the limit of {} of memory", limits.memory))
        }
        Ending::Stopped(_) if cpu > limit => (
            Verdict::Tle,
            format!("still running after {} of CPU time; the limit is {}", show_time(cpu), show_time(limit)),
        ),
        _ if cpu > limit => {
            (Verdict::Tle, format!("took {} of CPU time; the limit is {}", show_time(cpu), show_time(limit)))
        }
        Ending::Stopped(Stop::Wall | Stop::Cpu) => (
            Verdict::Tle,
            format!(
                "idle: stopped after {} of wall time with {} of CPU time; it is sleeping or blocked",
                show_time(run.wall),
                show_time(cpu)
            ),
        ),
        Ending::Exited(0) => return None,
        _ if refused_memory => {
            (Verdict::Mle, format!("asked for more memory than it could get; the limit is {}", limits.memory))
        }
        Ending::Exited(code) => {
            (Verdict::Re, format!("exited with code {code} (an uncaught error, or a main that does not return 0)"))
        }
        ending => (Verdict::Re, ending.to_string().replacen("was ", "", 1)),
    })
}

/// How an exchange with an interactor failed through the solution, if it did. Otherwise the interactor's
/// ruling stands. `own` is the solution's [`failure`].
pub fn failure_in_dialogue(
    dialogue: &Dialogue,
    ruling: &Ruling,
    own: Option<(Verdict, String)>,
) -> Option<(Verdict, String)> {
    let (verdict, message) = own?;
    let was_cut_off = dialogue.interactor.ending == Ending::Stopped(Stop::Cancelled);
    // An interactor that outlives a stopped solution may just be working through a backlog of queries.
    let has_backlog = was_cut_off
        && (verdict == Verdict::Ole
            || dialogue.solution.ending != Ending::Stopped(Stop::Wall)
            || dialogue.interactor_was_answering);
    match ruling {
        Ruling::Broken(_) if !has_backlog => None,
        // Whatever the solution did after that, it did for lack of input.
        Ruling::Rejected(_) if dialogue.first_to_end == Party::Interactor && verdict != Verdict::Ole => None,
        _ if dialogue.solution.ending != Ending::Stopped(Stop::Wall) || verdict != Verdict::Tle => {
            Some((verdict, message))
        }
        _ if dialogue.interactor_was_answering => Some((
            verdict,
            format!("still asking when the exchange was stopped, after {}", show_time(dialogue.solution.wall)),
        )),
        _ => Some((verdict, format!("{message}. Did it flush its output after each query?"))),
    }
}

#[cfg(test)]
mod tests {
    use std::time::Duration;

    use super::*;
    use crate::run::Start;

    fn verdict(ending: Ending, cpu_ms: u64, memory: Size, written: Size) -> Option<Verdict> {
        let cpu = Duration::from_millis(cpu_ms);
        let run = Run {
            ending,
            cpu,
            wall: cpu,
            memory,
            output: Default::default(),
            stderr: vec![],
            files: vec![],
            start: Start::Fresh,
        };
        failure(&run, written, &Limits::DEFAULT, false).map(|(verdict, _)| verdict)
    }

    #[test]
    fn a_limit_may_be_met_but_not_passed_and_outranks_the_ending() {
        let Limits { memory, output, .. } = Limits::DEFAULT;
        let (clean, crash) = (Ending::Exited(0), Ending::Signalled(libc::SIGSEGV));
        assert_eq!(verdict(clean, 2000, memory, output), None);
        assert_eq!(verdict(crash, 2000, memory, output), Some(Verdict::Re));
        for ending in [clean, crash] {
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
}
