//! A user's checker or interactor: how it is called, and what its exit means.

use std::sync::OnceLock;
use std::time::Duration;

use serde::{Deserialize, Serialize};

use super::said::{self, Printed, printed_verdict};
use crate::base::blob::Blob;
use crate::base::cache::Key;
use crate::base::error::{Result, bail};
use crate::base::text;
use crate::build::Built;
use crate::problem::{Award, Checker, JUNK, Role, Ruling, Tool, Trial};
use crate::run::{Bounds, Dialogue, Ending, Job, Run, Slot};

const INPUT: &str = "case.in";
const ANSWER: &str = "case.ans";
const OUTPUT: &str = "case.out";
const FEEDBACK: &str = "feedback/";
/// How much of what a checker says is read.
const LONGEST_MESSAGE: u64 = 4096;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, clap::ValueEnum)]
#[serde(rename_all = "lowercase")]
pub enum Protocol {
    /// `INPUT OUTPUT ANSWER`; exit 0 accepts, 1 or 2 rejects
    #[default]
    Testlib,
    /// `INPUT ANSWER FEEDBACK_DIR/ < OUTPUT`; exit 42 accepts, 43 rejects
    Icpc,
    /// `INPUT ANSWER OUTPUT`; it prints a score from 0 to 1
    Cms,
}

impl Protocol {
    pub(super) fn call(self) -> &'static str {
        match self {
            Self::Testlib => "PROGRAM INPUT OUTPUT ANSWER",
            Self::Icpc => "PROGRAM INPUT ANSWER FEEDBACK/ < OUTPUT",
            Self::Cms => "PROGRAM INPUT ANSWER OUTPUT",
        }
    }

    pub(super) fn rejection(self) -> &'static str {
        match self {
            Self::Testlib => "exit with 1 to reject",
            Self::Icpc => "exit with 43 to reject",
            Self::Cms => "print 0 to reject",
        }
    }
}

pub struct JuryProgram {
    /// Its words follow the protocol's.
    tool: Tool,
    pub(super) protocol: Protocol,
    /// Whether a failed assert is a way to reject, as it is in a contestant's own checker. A package's judge would
    /// call it a judging error.
    asserts_reject: bool,
    /// Whether `score.txt` counts with a rejection and not with an acceptance, as on Hydro.
    pub scores_rejections: bool,
    rejects_junk: OnceLock<bool>,
}

/// A dialogue, and what the interactor made of it.
pub struct Exchange {
    pub dialogue: Dialogue,
    pub ruling: Ruling,
    /// What it left to be judged.
    pub written: Blob,
}

#[derive(Clone, Copy, PartialEq)]
enum Part {
    Checker,
    Interactor,
}

/// A call of the program.
struct Call {
    arguments: Vec<String>,
    give: Vec<(String, Blob)>,
    take: &'static str,
    standard_input: Blob,
}

impl Call {
    fn job<'a>(&'a self, built: &'a Built, bounds: Bounds) -> Job<'a> {
        let (arguments, take) = (&self.arguments, Some(self.take));
        Job { arguments, give: &self.give, take, ..Job::new(&built.program, &self.standard_input, bounds) }
    }
}

fn feedback_file<'a>(run: &'a Run, name: &str) -> Option<&'a Blob> {
    run.file(&format!("{FEEDBACK}{name}"))
}

/// Its reason for a ruling, from the first place that has one.
fn message_of(run: &Run) -> Result<String> {
    let written = feedback_file(run, "judgemessage.txt").or(feedback_file(run, "teammessage.txt"));
    let written = written.map_or(Ok(Vec::new()), |message| message.slice(0, LONGEST_MESSAGE))?;
    let places = [written, run.stderr.clone(), run.output.slice(0, LONGEST_MESSAGE)?];
    let said = places.iter().map(|bytes| bytes.trim_ascii()).find(|bytes| !bytes.is_empty());
    Ok(text::first_lines(&text::prose(said.unwrap_or_default()), 8))
}

/// What it said of an assert that ended it, as indented lines.
fn failed_assert(built: &Built, run: &Run) -> Option<String> {
    said::failed_assert(&built.readable(&run.stderr)).filter(|_| !matches!(run.ending, Ending::Stopped(_)))
}

/// The verdict on its standard output, if there seems to be one.
fn printed_by(run: &Run) -> Result<Option<Printed>> {
    Ok(printed_verdict(&run.output.slice(0, LONGEST_MESSAGE)?))
}

impl JuryProgram {
    pub fn new(tool: Tool, protocol: Protocol, asserts_reject: bool) -> Self {
        Self { tool, protocol, asserts_reject, scores_rejections: false, rejects_junk: OnceLock::new() }
    }

    /// `output` is the solution's: all that a checker is to judge, or all that an interactor will hear.
    fn call(&self, part: Part, trial: &Trial, output: &Blob) -> Call {
        let answer = trial.answer.clone().unwrap_or_default();
        let mut give = vec![(INPUT.into(), trial.input.clone()), (ANSWER.into(), answer)];
        let (files, take, standard_input) = match (self.protocol, part) {
            (Protocol::Testlib, Part::Checker) => {
                give.push((OUTPUT.into(), output.clone()));
                ([INPUT, OUTPUT, ANSWER], FEEDBACK, Blob::default())
            }
            (Protocol::Cms, _) => {
                give.push((OUTPUT.into(), output.clone()));
                ([INPUT, ANSWER, OUTPUT], FEEDBACK, Blob::default())
            }
            (Protocol::Testlib, Part::Interactor) => ([INPUT, OUTPUT, ANSWER], OUTPUT, output.clone()),
            (Protocol::Icpc, _) => {
                give.push((FEEDBACK.into(), Blob::default()));
                give.extend(trial.feedback.iter().cloned());
                ([INPUT, ANSWER, FEEDBACK], FEEDBACK, output.clone())
            }
        };
        let others = self.tool.words.iter().chain(&trial.settings.checker_arguments).cloned();
        Call { arguments: files.map(String::from).into_iter().chain(others).collect(), give, take, standard_input }
    }

    /// Lets the program talk to a solution.
    pub fn converse(&self, slot: &mut Slot, solution: &Job, trial: &Trial) -> Result<Exchange> {
        let (built, call) = (self.tool.built(slot)?, self.call(Part::Interactor, trial, &Blob::default()));
        let give = self.tool.files_with(&call.give)?;
        let mut job = Job { give: &give, ..call.job(&built, self.tool.bounds()) };
        // It waits for the solution, and must outlast it.
        job.bounds.wall += solution.bounds.deadline();
        let ends_it =
            |run: &Run| !matches!(self.ruling(&built, run), Ok(Ruling::Accepted { .. } | Ruling::NextPass { .. }));
        let dialogue = slot.converse(solution, &job, &ends_it)?;
        let ruling = self.ruling(&built, &dialogue.interactor)?;
        let written = dialogue.interactor.file(OUTPUT).cloned().unwrap_or_default();
        Ok(Exchange { dialogue, ruling, written })
    }

    /// What it makes of a solution that says all this without listening, and what it then leaves to be judged.
    pub(super) fn hear(&self, slot: &mut Slot, trial: &Trial, said: &Blob, time: Duration) -> Result<(Ruling, Blob)> {
        self.put(slot, &self.call(Part::Interactor, trial, said), time)
    }

    fn put(&self, slot: &mut Slot, call: &Call, time: Duration) -> Result<(Ruling, Blob)> {
        let built = self.tool.built(slot)?;
        let run = self.tool.run(slot, &call.job(&built, self.tool.bounds_within(time)))?;
        Ok((self.ruling(&built, &run)?, run.file(OUTPUT).cloned().unwrap_or_default()))
    }

    /// Changes with its build and the way that it is called.
    pub(super) fn key_of_build(&self, slot: &mut Slot) -> Result<Key> {
        Ok(Key::new().with(&self.tool.built(slot)?.identity).with_value(&(&self.tool.words, self.protocol)))
    }

    /// Whether an earlier command saw it pass this test of its trustworthiness.
    pub(super) fn has_passed(&self, slot: &mut Slot, test: &Key) -> Result<bool> {
        Ok(self.tool.has_passed(&*self.tool.built(slot)?, test))
    }

    pub(super) fn record_pass(&self, slot: &mut Slot, test: &Key) -> Result<()> {
        self.tool.built(slot).map(|built| self.tool.record_pass(&built, test))
    }

    fn run_on(&self, slot: &mut Slot, trial: &Trial, output: &Blob, bounds: Bounds) -> Result<Run> {
        let (built, call) = (self.tool.built(slot)?, self.call(Part::Checker, trial, output));
        self.tool.run(slot, &call.job(&built, bounds))
    }

    /// Whether it has been seen to say no in its protocol's way.
    fn rejects_junk(&self, slot: &mut Slot, built: &Built, trial: &Trial) -> Result<bool> {
        if let Some(&known) = self.rejects_junk.get() {
            return Ok(known);
        }
        let run = self.run_on(slot, trial, &JUNK.to_owned().into(), self.tool.bounds_for_junk())?;
        let rejects = match self.ruling(built, &run)? {
            Ruling::Accepted { award, .. } => award.is_some_and(Award::is_zero),
            ruling => !matches!(ruling, Ruling::Broken(_)),
        };
        Ok(*self.rejects_junk.get_or_init(|| rejects))
    }

    /// The ruling of a checker that failed this assert. If the answer passes, the output is what it objects to.
    fn after_assert(&self, slot: &mut Slot, built: &Built, trial: &Trial, assert: &str) -> Result<Ruling> {
        let title = self.title();
        let Some(answer) = &trial.answer else {
            let fix =
                format!("with no answer to try it on, that may be its own bug: it must {}", self.protocol.rejection());
            return Ok(Ruling::Broken(format!("{title} failed an assert{assert}\n{fix}")));
        };
        let on_answer = self.run_on(slot, trial, answer, self.tool.bounds())?;
        Ok(match self.ruling(built, &on_answer)? {
            Ruling::Accepted { .. } => Ruling::Rejected(format!("the output fails an assert of {title}{assert}")),
            _ => Ruling::Broken(format!(
                "{title} failed an assert{assert}\nit does not accept the answer itself either, so mend it or the answer"
            )),
        })
    }

    fn prints_its_verdict<T>(&self, run: &Run) -> Result<T> {
        let printed = [run.output.slice(0, 200)?, run.stderr.clone()].concat();
        bail!(
            Role,
            "{} printed {} and exited with 0, which accepts. It seems to print its verdict, as checkers for CMS and sinol do; \
             here it is called as `check INPUT OUTPUT ANSWER`, and must exit with 1 to reject. For CMS's, pass --protocol cms",
            self.title(),
            text::quote(printed.trim_ascii().split(|&byte| byte == b'\n').next().unwrap_or_default())
        )
    }

    /// Whether the number that it printed beside an acceptance is really its score, and not a line of debugging.
    fn prints_scores(&self, slot: &mut Slot, built: &Built, trial: &Trial, output: &Blob, run: &Run) -> Result<bool> {
        let Some(Printed::Score { value, has_point }) = printed_by(run)? else { return Ok(false) };
        if has_point && !self.rejects_junk(slot, built, trial)? {
            return Ok(true);
        }
        if value == 1.0 {
            return Ok(false);
        }
        // A score would be full for an output that is the answer.
        let perfect = trial.answer.as_ref().unwrap_or(output);
        let again = self.run_on(slot, &trial.with_answer(perfect), perfect, self.tool.bounds())?;
        Ok(matches!(printed_by(&again)?, Some(Printed::Score { value: 1.0, .. })))
    }

    fn ruling(&self, built: &Built, run: &Run) -> Result<Ruling> {
        let broken = |hint: &str| Ruling::Broken(self.failure(built, run, hint));
        let Ending::Exited(code) = run.ending else { return Ok(broken("")) };
        let message = message_of(run)?;
        let reason = || match message.as_str() {
            "" => format!("{} rejects the output", self.title()),
            _ => message.clone(),
        };
        let rejected = || Ruling::Rejected(reason());
        let accepted = |award| Ruling::Accepted { message: message.clone(), award };
        if let (Protocol::Testlib, Some(part)) = (self.protocol, said::part(&message)) {
            return Ok(accepted(Some(part)));
        }
        Ok(match (self.protocol, code) {
            (Protocol::Testlib, 0 | 7) | (Protocol::Icpc, 42) | (Protocol::Cms, 0)
                if built.lost_a_thread(&run.stderr) =>
            {
                broken("")
            }
            (Protocol::Cms, 0) => self.cms_ruling(run)?,
            (Protocol::Cms, _) => broken("\na CMS checker must exit with 0, and print its score"),
            (Protocol::Testlib, 0) => {
                if [printed_by(run)?, printed_verdict(&run.stderr)].contains(&Some(Printed::Failure)) {
                    return self.prints_its_verdict(run);
                }
                accepted(None)
            }
            // Python, Java and Node also exit with 1 when they crash, and Go with 2.
            (Protocol::Testlib, 1 | 2 | 4 | 8) if !built.crashed(&run.stderr) => rejected(),
            (Protocol::Testlib, 7) => match said::points(&message) {
                Some(points) => accepted(Some(points)),
                None => broken("\nexit code 7 needs a message that starts `points NUMBER`"),
            },
            (Protocol::Testlib, 42 | 43) => broken("\nthat is the ICPC protocol: pass --protocol icpc"),
            (Protocol::Testlib, _) => broken(""),
            (Protocol::Icpc, 42) if self.scores_rejections => accepted(None),
            (Protocol::Icpc, 43) if self.scores_rejections => {
                let written = feedback_file(run, "score.txt").map(|file| file.slice(0, 200)).transpose()?;
                match written.and_then(|number| said::finite(String::from_utf8_lossy(&number).trim())) {
                    Some(points) => Ruling::RejectedWithPoints(reason(), points),
                    None => rejected(),
                }
            }
            (Protocol::Icpc, 42) => self.icpc_acceptance(run, message.clone())?,
            (Protocol::Icpc, 43) => {
                let names = ["score.txt", "score_multiplier.txt", "nextpass.in"];
                match names.into_iter().find(|name| feedback_file(run, name).is_some()) {
                    Some(name) => Ruling::Broken(format!("{} rejected the output, yet wrote {name}", self.title())),
                    None => rejected(),
                }
            }
            (Protocol::Icpc, _) => broken("\nan ICPC validator must exit with 42 or 43"),
        })
    }

    fn failure(&self, built: &Built, run: &Run, hint: &str) -> String {
        if let Some(assert) = failed_assert(built, run) {
            let (title, rejection) = (self.title(), self.protocol.rejection());
            return format!("{title} failed an assert{assert}\nthat is a crash, and no verdict: it must {rejection}");
        }
        let failure = self.tool.failure(built, run);
        // The exit code of an uncaught error is also that of a rejection, so naming it would only puzzle.
        match run.ending {
            Ending::Exited(1 | 2) if built.crashed(&run.stderr) => {
                failure.replacen(&run.ending.to_string(), "crashed", 1)
            }
            _ => failure + hint,
        }
    }

    fn cms_ruling(&self, run: &Run) -> Result<Ruling> {
        let (printed, message) = (run.output.slice(0, 200)?, said::cms_message(&run.stderr));
        Ok(match said::cms_score(&printed) {
            Some(0.0) if message.is_empty() => Ruling::Rejected(format!("{} rejects the output", self.title())),
            Some(0.0) => Ruling::Rejected(message),
            Some(1.0) => Ruling::Accepted { message, award: None },
            Some(share) => Ruling::Accepted {
                message: format!("{message} ({share} of the points)"),
                award: Some(Award::Share(share)),
            },
            None => Ruling::Broken(format!(
                "{} printed {}, and must print a score from 0 to 1",
                self.title(),
                text::quote(printed.trim_ascii())
            )),
        })
    }

    fn icpc_acceptance(&self, run: &Run, message: String) -> Result<Ruling> {
        if let Some(input) = feedback_file(run, "nextpass.in") {
            let feedback = run.files.iter().filter(|(name, _)| !name.ends_with("/nextpass.in")).cloned().collect();
            return Ok(Ruling::NextPass { input: input.clone(), feedback });
        }
        let scores = (feedback_file(run, "score.txt"), feedback_file(run, "score_multiplier.txt"));
        let (written, award): (_, fn(f64) -> Award) = match scores {
            (None, None) => return Ok(Ruling::Accepted { message, award: None }),
            (Some(points), None) => (points, Award::Points),
            (None, Some(fraction)) => (fraction, Award::Fraction),
            _ => return Ok(Ruling::Broken(format!("{} wrote both score.txt and score_multiplier.txt", self.title()))),
        };
        let written = written.slice(0, 200)?;
        Ok(match said::finite(String::from_utf8_lossy(&written).trim()) {
            Some(number) => Ruling::Accepted { message, award: Some(award(number)) },
            None => Ruling::Broken(format!(
                "{} wrote the score {}, which is not a number",
                self.title(),
                text::quote(written)
            )),
        })
    }
}

impl Role for JuryProgram {
    fn is_unchanged(&self) -> bool {
        self.tool.is_unchanged()
    }

    fn prepare(&self, slot: &mut Slot) -> Result<()> {
        self.tool.built(slot).map(drop)
    }

    fn key(&self, slot: &mut Slot) -> Result<Option<Key>> {
        Ok(self
            .tool
            .key(slot)?
            .map(|key| key.with_value(&(self.protocol, self.asserts_reject, self.scores_rejections))))
    }

    fn portable_key(&self, slot: &mut Slot) -> Result<Key> {
        Ok(self.tool.portable_key(slot)?.with_value(&self.protocol))
    }
}

impl Checker for JuryProgram {
    fn check(&self, slot: &mut Slot, trial: &Trial, output: &Blob) -> Result<Ruling> {
        let (built, run) = (self.tool.built(slot)?, self.run_on(slot, trial, output, self.tool.bounds())?);
        let ruling = self.ruling(&built, &run)?;
        if self.asserts_reject
            && matches!(ruling, Ruling::Broken(_))
            && let Some(assert) = failed_assert(&built, &run)
        {
            return self.after_assert(slot, &built, trial, &assert);
        }
        let is_plain_acceptance = matches!(ruling, Ruling::Accepted { award: None, .. });
        if is_plain_acceptance
            && self.protocol == Protocol::Testlib
            && self.prints_scores(slot, &built, trial, output, &run)?
        {
            return self.prints_its_verdict(&run);
        }
        Ok(ruling)
    }

    fn probe(&self, slot: &mut Slot, trial: &Trial, output: &Blob, time: Duration) -> Result<Ruling> {
        Ok(self.put(slot, &self.call(Part::Checker, trial, output), time)?.0)
    }

    fn program(&self) -> Option<&JuryProgram> {
        Some(self)
    }

    fn title(&self) -> String {
        self.tool.title()
    }
}
