//! One solution on one trial, once: every pass of it, and the jury's decision on its output.

use std::borrow::Cow;
use std::sync::{Arc, OnceLock};

use super::Detail;
use super::decide::{self, Failure};
use super::hint::{self, Hint};
use super::outcome::{Judgement, Outcome, Usage};
use crate::base::error::Result;
use crate::base::text;
use crate::base::units::Size;
use crate::build::Built;
use crate::check::{Excerpt, Extent, Likeness};
use crate::problem::{Decision, Handout, JuryProgram, Limits, NamedFiles, Origin, Problem, Trial, Verdict};
use crate::run::{Bounds, Ending, Job, Party, Run, Slot, Start, Transcript, lower_stack_cap};

/// What runtimes say when confinement refuses them something.
const REFUSALS: [&str; 4] =
    ["Permission denied", "Operation not permitted", "Read-only file system", "Could not find or load"];
/// How many lines of each end of standard error a report holds.
const STDERR_LINES: usize = 20;

struct Pass {
    run: Run,
    judgement: Judgement,
    transcript: Option<Transcript>,
}

pub struct Examiner<'a> {
    pub problem: &'a Problem,
    pub built: &'a Built,
    pub limits: Limits,
    /// Where a run is stopped: somewhat past the limits.
    pub bounds: Bounds,
    /// Whether only the run itself is judged, unless the problem is a conversation.
    pub ignores_output: bool,
    pub extent: Extent,
    /// Found out at its first failure.
    pub files_in_use: Arc<OnceLock<Option<NamedFiles>>>,
}

impl Examiner<'_> {
    pub fn attempt(&self, slot: &mut Slot, start: &Start, trial: &Trial) -> Result<Outcome> {
        let (mut current, mut number) = (Cow::Borrowed(trial), 1);
        let mut pass = self.pass(slot, start, &current)?;
        let (mut cpu, mut wall, mut memory) = (pass.run.cpu, pass.run.wall, pass.run.memory);
        while let Judgement::Decided(Decision::NextPass { input, feedback }) = &pass.judgement
            && number < self.problem.jury.passes
        {
            current = Cow::Owned(Trial { input: input.clone(), feedback: feedback.clone(), ..trial.clone() });
            number += 1;
            pass = self.pass(slot, start, &current)?;
            (cpu, wall, memory) = (cpu.max(pass.run.cpu), wall.max(pass.run.wall), memory.max(pass.run.memory));
        }
        let Pass { run, judgement, transcript } = pass;
        let mut outcome = Outcome {
            trial: trial.clone(),
            judgement,
            usage: Usage { cpu, wall, memory, ending: run.ending, was_crowded: run.was_crowded },
            output: run.output.clone(),
            pass: (self.problem.jury.passes > 1).then_some(number),
            hint: None,
            likeness: None,
            detail: None,
            stderr: String::new(),
        };
        let is_shown = match trial.origin {
            Origin::New => outcome.falls_short(),
            Origin::Stored | Origin::StoredInput => outcome.verdict() != Some(Verdict::Ac),
        };
        if is_shown {
            if let (Judgement::Decided(Decision::Differs(difference)), Some(answer)) =
                (&outcome.judgement, &current.answer)
            {
                let likeness = Likeness::of(answer, &run.output, &difference.how)?;
                outcome.likeness = match self.problem.shared_by_answers() {
                    Some(shared) => Likeness::among_several(answer, &run.output, shared)?,
                    None => likeness,
                };
            }
            outcome.hint = self.hint(slot, &outcome, &current, &run)?;
        }
        if is_shown || self.is_debug() && !run.stderr.is_empty() {
            outcome.stderr = self.built.readable(&run.stderr);
            outcome.detail = Some(Box::new(self.detail(&outcome, &current, &run, transcript.as_ref())?));
        }
        Ok(outcome)
    }

    fn pass(&self, slot: &mut Slot, start: &Start, trial: &Trial) -> Result<Pass> {
        let Problem { jury, named_files, .. } = self.problem;
        let handout = Handout::new(named_files, trial, self.built, jury.interactor.is_some())?;
        let job = handout.job(&self.built.program, self.bounds_on(trial));
        if let Some(interactor) = &jury.interactor {
            return self.dialogue(slot, interactor, &job, trial);
        }
        let mut run = start.run(slot, &job)?;
        let file = handout.output_file(&run).cloned();
        let written = run.output.len().max(file.as_ref().map_or(0, |file| file.len()));
        let missing = named_files.output.clone().filter(|_| file.is_none());
        run.output = file.unwrap_or(run.output);
        let judgement = match self.failure(trial, &run, Size(written)).or(missing.map(Failure::NoOutputFile)) {
            Some(failure) => Judgement::Failed(failure),
            None if self.ignores_output && !jury.is_conversation() => Judgement::Decided(Decision::Unjudged),
            None => Judgement::Decided(jury.examine(slot, trial, &run.output)?),
        };
        Ok(Pass { run, judgement, transcript: None })
    }

    fn dialogue(&self, slot: &mut Slot, interactor: &JuryProgram, job: &Job, trial: &Trial) -> Result<Pass> {
        let exchange = interactor.converse(slot, job, trial)?;
        let dialogue = &exchange.dialogue;
        let own = self.failure(trial, &dialogue.solution, dialogue.transcript.written_by(Party::Solution));
        let judgement = match decide::failure_in_dialogue(dialogue, &exchange.ruling, own) {
            Some(failure) => Judgement::Failed(failure),
            None => Judgement::Decided(self.problem.jury.examine_exchange(slot, trial, &exchange)?),
        };
        let run = Run { output: exchange.written, ..exchange.dialogue.solution };
        Ok(Pass { run, judgement, transcript: Some(exchange.dialogue.transcript) })
    }

    /// As far past the case's own limits as they are past the problem's.
    fn bounds_on(&self, trial: &Trial) -> Bounds {
        let Some(share) = trial.settings.limit_share else { return self.bounds };
        let own = self.limits.shared(Some(share));
        let (cpu, wall) = (self.bounds.cpu.mul_f64(share.time), self.bounds.wall.min(own.wall()));
        Bounds { cpu, wall, memory: own.memory, ..self.bounds }
    }

    fn failure(&self, trial: &Trial, run: &Run, written: Size) -> Option<Failure> {
        let limits = self.limits.shared(trial.settings.limit_share);
        decide::failure(run, written, &limits, self.built.ran_out_of_memory(&run.stderr))
    }

    fn hint(&self, slot: &mut Slot, outcome: &Outcome, last: &Trial, run: &Run) -> Result<Option<Hint>> {
        let Problem { named_files, jury, .. } = self.problem;
        let uses_streams = named_files.input.is_none() && named_files.output.is_none() && jury.interactor.is_none();
        if uses_streams && outcome.verdict() != Some(Verdict::Je) && !self.is_debug() {
            if self.files_in_use.get().is_none() {
                let used = hint::files_in_use(slot, self.built, last, self.bounds)?;
                self.files_in_use.get_or_init(|| used);
            }
            if let Some(Some(used)) = self.files_in_use.get() {
                return Ok(Some(Hint::UsesFiles(used.clone())));
            }
        }
        let says = |words: &str| memchr::memmem::find(&run.stderr, words.as_bytes()).is_some();
        if REFUSALS.into_iter().any(says) {
            return Ok(Some(Hint::Confined));
        }
        if run.ending == Ending::Signalled(libc::SIGSEGV)
            && let Some(cap) = lower_stack_cap(self.limits.memory, self.built.program.stack)
        {
            return Ok(Some(Hint::SmallStack(cap)));
        }
        let differs = matches!(outcome.judgement, Judgement::Decided(Decision::Differs(_)));
        if differs && outcome.likeness.is_none() && self.problem.shared_by_answers().is_some() {
            return Ok(Some(Hint::DiffersInShared));
        }
        // A search says this once, of the failure that it ends with.
        Ok(outcome.likeness.filter(|_| last.origin != Origin::New).map(Hint::MayBeRight))
    }

    fn is_debug(&self) -> bool {
        self.problem.setting.dialect.is_debug
    }

    /// `last` is the trial of the last pass.
    fn detail(&self, outcome: &Outcome, last: &Trial, run: &Run, transcript: Option<&Transcript>) -> Result<Detail> {
        let difference = match &outcome.judgement {
            Judgement::Decided(Decision::Differs(difference)) => Some(difference),
            _ => None,
        };
        let answer = last.answer.as_ref().filter(|_| difference.is_some() || !self.problem.jury.is_conversation());
        let (expected, output) = match (answer, difference) {
            (Some(answer), Some(difference)) => {
                let [expected, output] = difference.excerpts(answer, &run.output, self.extent)?;
                (Some(expected), output)
            }
            _ => {
                let expected = answer.map(|answer| Excerpt::head(answer, self.extent)).transpose()?;
                (expected, Excerpt::head(&run.output, self.extent)?)
            }
        };
        let illustrator = self.problem.roles.illustrator.as_ref();
        let is_full = self.extent == Extent::Whole;
        Ok(Detail {
            input: Excerpt::head(&last.input, self.extent)?,
            expected,
            output,
            compared: difference.is_some_and(|difference| !difference.how.ignores_order()),
            stderr: if is_full { outcome.stderr.clone() } else { text::both_ends(&outcome.stderr, STDERR_LINES) },
            shows_all_stderr: is_full || self.is_debug(),
            transcript: transcript.map(transcript_lines).unwrap_or_default(),
            picture: illustrator.and_then(|illustrator| illustrator.draw(&last.input, &run.output)),
            of_test: None,
            hides_output: false,
            trial: (outcome.falls_short() || outcome.verdict().is_none()).then(|| outcome.trial.clone()),
        })
    }
}

fn transcript_lines(transcript: &Transcript) -> Vec<String> {
    let line = |(party, bytes): &(Party, Vec<u8>)| {
        let sign = if *party == Party::Solution { '>' } else { '<' };
        format!("{sign} {}", text::escape_line(bytes.strip_suffix(b"\n").unwrap_or(bytes)))
    };
    let mut lines: Vec<String> = transcript.lines.iter().map(line).collect();
    if transcript.omitted > 0 {
        lines.insert(Transcript::HEAD, format!("… {} more lines", transcript.omitted));
    }
    lines
}
