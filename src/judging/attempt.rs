//! One solution on one case, once: every pass of it, and the check of its output.

use std::borrow::Cow;

use super::{CaseResult, Detail, decide};
use crate::base::blob::Blob;
use crate::base::error::Result;
use crate::base::units::{Size, millis};
use crate::base::{files, text};
use crate::build::Built;
use crate::check::{self, Difference, Excerpt};
use crate::problem::{Award, Limits, Problem, Ruling, Trial, Verdict};
use crate::run::{Bounds, Ending, Job, Owner, Party, Run, Slot, Start, Transcript};

pub struct Attempt {
    pub result: CaseResult,
    /// How the solution was in fact started.
    pub start: Start,
    /// Whether it ran while another case did.
    pub crowded: bool,
}

/// What one pass came to.
enum Outcome {
    Failed(Verdict, String),
    Ruled(Ruling),
    Differs(Difference),
    NoAnswer,
}

struct Pass {
    run: Run,
    crowded: bool,
    outcome: Outcome,
    transcript: Option<Transcript>,
}

/// Judges an output by the problem's checkers, or else against the answer.
pub fn check_output(
    slot: &mut Slot,
    problem: &Problem,
    trial: &Trial,
    output: &Blob,
) -> Result<(Ruling, Option<Difference>)> {
    let mut ruling = Ruling::ACCEPTED;
    for checker in &problem.roles.checkers {
        ruling = checker.check(slot, trial, output)?;
        if !matches!(ruling, Ruling::Accepted { .. }) {
            break;
        }
    }
    let Some(answer) = trial.answer.as_ref().filter(|_| problem.roles.checkers.is_empty()) else {
        return Ok((ruling, None));
    };
    let difference = check::compare(answer, output, &problem.comparison_for(&trial.settings))?;
    Ok((difference.as_ref().map_or(ruling, |difference| Ruling::Rejected(difference.message.clone())), difference))
}

pub struct Examiner<'a> {
    pub problem: &'a Problem,
    pub built: &'a Built,
    pub limits: Limits,
}

impl Examiner<'_> {
    pub fn attempt(&self, slot: &mut Slot, trial: &Trial, bounds: Bounds, start: Start) -> Result<Attempt> {
        let mut attempt =
            Attempt { result: CaseResult { name: trial.name.clone(), ..CaseResult::default() }, start, crowded: false };
        let mut current = Cow::Borrowed(trial);
        for number in 1.. {
            let mut pass = self.pass(slot, &current, bounds, start)?;
            let result = &mut attempt.result;
            result.cpu_ms = result.cpu_ms.max(millis(pass.run.cpu));
            result.wall_ms = result.wall_ms.max(millis(pass.run.wall));
            result.memory_kib = result.memory_kib.max(pass.run.memory.in_kib());
            result.killed = matches!(pass.run.ending, Ending::Stopped(_));
            (attempt.start, attempt.crowded) = (pass.run.start, pass.crowded);
            if let Outcome::Ruled(Ruling::NextPass { input, feedback }) = &mut pass.outcome
                && number < self.problem.passes
            {
                current =
                    Cow::Owned(Trial { input: input.clone(), feedback: std::mem::take(feedback), ..trial.clone() });
                continue;
            }
            (result.verdict, result.message, result.score) = self.settle(trial, &pass.outcome);
            let most = trial.settings.worth.and_then(|worth| worth.most);
            result.partial =
                !result.failed() && result.score.zip(most).is_some_and(|(score, most)| score < most - 1e-9);
            if result.verdict != Some(Verdict::Ac) {
                result.message += &self.hint(&pass, result.verdict);
                if self.problem.passes > 1 {
                    result.message.insert_str(0, &format!("pass {number}: "));
                }
                result.detail = Some(Box::new(Detail { trial: Some(trial.clone()), ..self.detail(&current, &pass)? }));
            }
            break;
        }
        Ok(attempt)
    }

    fn pass(&self, slot: &mut Slot, trial: &Trial, bounds: Bounds, start: Start) -> Result<Pass> {
        let (named, interactor, nothing) = (&self.problem.named_files, &self.problem.roles.interactor, Blob::default());
        let mut give = if interactor.is_some() { Vec::new() } else { named.given(&trial.input) };
        for (inner, path) in trial.settings.files.as_deref().map(files::tree).transpose()?.into_iter().flatten() {
            give.push((inner.to_string_lossy().into(), Blob::open(&path)?));
        }
        let take = Vec::from_iter(named.output.as_deref());
        let input = if named.input.is_some() { &nothing } else { &trial.input };
        let job = Job {
            arguments: &trial.settings.arguments,
            give: &give,
            take: &take,
            start,
            ..Job::new(&self.built.program, input, bounds)
        };
        let failure =
            |run: &Run, written| decide::failure(run, written, &self.limits, self.built.ran_out_of_memory(&run.stderr));

        if let Some(interactor) = interactor {
            let (dialogue, ruling, output) = interactor.converse(slot, &job, trial)?;
            let crowded = slot.was_crowded();
            let own = failure(&dialogue.solution, dialogue.transcript.written_by(Party::Solution));
            let outcome = match (decide::failure_in_dialogue(&dialogue, &ruling, own), ruling) {
                (Some((verdict, message)), _) => Outcome::Failed(verdict, message),
                (None, Ruling::Accepted { .. }) if !self.problem.roles.checkers.is_empty() => {
                    self.check(slot, trial, &output)?
                }
                (None, ruling) => Outcome::Ruled(ruling),
            };
            return Ok(Pass { run: dialogue.solution, crowded, outcome, transcript: Some(dialogue.transcript) });
        }

        let mut run = slot.run(Owner::Solution, &job)?;
        let crowded = slot.was_crowded();
        let written = run.files.iter().map(|(_, data)| data.len()).fold(run.output.len(), u64::max);
        let missing = named.output.as_ref().filter(|name| run.file(name).is_none());
        if let Some((_, file)) = run.files.pop() {
            run.output = file;
        }
        let outcome = match (failure(&run, Size(written)), missing) {
            (Some((verdict, message)), _) => Outcome::Failed(verdict, message),
            (None, Some(name)) => Outcome::Failed(
                Verdict::Wa,
                format!("no output: the problem reads it from the file {name}, which was not written"),
            ),
            (None, None) if trial.answer.is_none() && !trial.checker_suffices => Outcome::NoAnswer,
            (None, None) => self.check(slot, trial, &run.output)?,
        };
        Ok(Pass { run, crowded, outcome, transcript: None })
    }

    fn check(&self, slot: &mut Slot, trial: &Trial, output: &Blob) -> Result<Outcome> {
        let (ruling, difference) = check_output(slot, self.problem, trial, output)?;
        Ok(difference.map_or(Outcome::Ruled(ruling), Outcome::Differs))
    }

    /// The verdict, its reason and the score.
    fn settle(&self, trial: &Trial, outcome: &Outcome) -> (Option<Verdict>, String, Option<f64>) {
        let worth = trial.settings.worth;
        let failed = |verdict, message: &str| (Some(verdict), message.into(), worth.map(|worth| worth.rejected));
        let score = |award: Option<Award>| match (worth, award) {
            (None, Some(_)) => {
                Err("the checker gave a score, and the problem is not scored; give it [groups] in problem.toml".into())
            }
            _ => worth.map(|worth| worth.score(award)).transpose(),
        };
        match outcome {
            Outcome::NoAnswer => (None, "there is no answer to judge it by".into(), None),
            Outcome::Failed(verdict, message) => failed(*verdict, message),
            Outcome::Differs(Difference { message, .. }) | Outcome::Ruled(Ruling::Rejected(message)) => {
                failed(Verdict::Wa, message)
            }
            Outcome::Ruled(Ruling::Broken(message)) => failed(Verdict::Je, message),
            Outcome::Ruled(Ruling::NextPass { .. }) => failed(
                Verdict::Je,
                &format!("the checker asks for another pass, and the problem allows {}", self.problem.passes),
            ),
            Outcome::Ruled(Ruling::Accepted { message, award }) => match score(*award) {
                Ok(score) => (Some(Verdict::Ac), message.clone(), score),
                Err(fault) => failed(Verdict::Je, &fault),
            },
        }
    }

    /// A likely cause that lies in how the solution was run, and not in its logic.
    fn hint(&self, pass: &Pass, verdict: Option<Verdict>) -> String {
        let named = &self.problem.named_files;
        let says = |words: &str| memchr::memmem::find(&pass.run.stderr, words.as_bytes()).is_some();
        let opened = (named.input.is_none() && named.output.is_none() && verdict != Some(Verdict::Je))
            .then(|| self.built.opened_file())
            .flatten();
        match opened {
            Some(name) => format!(
                "\nthe source opens \"{}\": if the problem uses files, pass --input-file and --output-file",
                text::escape_line(name)
            ),
            None if [
                "Permission denied",
                "Operation not permitted",
                "Read-only file system",
                "Could not find or load",
            ]
            .into_iter()
            .any(says) =>
            {
                "\nsolutions run confined in an empty folder; --no-sandbox lifts the confinement".into()
            }
            None => String::new(),
        }
    }

    fn detail(&self, trial: &Trial, pass: &Pass) -> Result<Detail> {
        let difference = if let Outcome::Differs(difference) = &pass.outcome { Some(difference) } else { None };
        let (in_answer, in_output) =
            difference.map_or((0, 0), |difference| (difference.answer_offset, difference.output_offset));
        let answer = trial.answer.as_ref().filter(|_| !self.problem.is_conversation());
        let whole_stderr = self.built.readable(&pass.run.stderr);
        Ok(Detail {
            input: Excerpt::head(&trial.input)?,
            expected: answer.map(|answer| Excerpt::around(answer, in_answer)).transpose()?,
            output: Excerpt::around(&pass.run.output, in_output)?,
            compared: difference.is_some(),
            stderr: text::both_ends(&whole_stderr, 20),
            whole_stderr,
            transcript: pass.transcript.as_ref().map(transcript_lines).unwrap_or_default(),
            picture: self
                .problem
                .roles
                .illustrator
                .as_ref()
                .and_then(|illustrator| illustrator.draw(&trial.input, &pass.run.output)),
            trial: None,
        })
    }
}

fn transcript_lines(transcript: &Transcript) -> Vec<String> {
    let line = |(party, bytes): &(Party, Vec<u8>)| {
        format!(
            "{} {}",
            if *party == Party::Solution { '>' } else { '<' },
            text::escape_line(bytes.strip_suffix(b"\n").unwrap_or(bytes))
        )
    };
    let mut lines: Vec<String> = transcript.lines.iter().map(line).collect();
    if transcript.omitted > 0 {
        lines.insert(Transcript::HEAD, format!("… {} more lines", transcript.omitted));
    }
    lines
}
