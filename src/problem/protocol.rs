//! A user's checker or interactor: how it is called, and what its exit means.

use serde::{Deserialize, Serialize};

use super::{Award, Checker, Role, Ruling, Tool, Trial};
use crate::base::blob::Blob;
use crate::base::error::Result;
use crate::base::text;
use crate::build::Built;
use crate::run::{Dialogue, Ending, Job, Run, Slot};

const INPUT: &str = "case.in";
const ANSWER: &str = "case.ans";
const OUTPUT: &str = "case.out";
const FEEDBACK: &str = "feedback/";

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, clap::ValueEnum)]
#[serde(rename_all = "lowercase")]
pub enum Protocol {
    /// `INPUT OUTPUT ANSWER`; exit 0 accepts, 1 or 2 rejects
    #[default]
    Testlib,
    /// `INPUT ANSWER FEEDBACK_DIR/ < OUTPUT`; exit 42 accepts, 43 rejects
    Icpc,
}

pub struct JuryProgram {
    /// Its words follow the protocol's.
    tool: Tool,
    protocol: Protocol,
}

/// A call of the program, without its standard input.
struct Call {
    arguments: Vec<String>,
    give: Vec<(String, Blob)>,
    take: [&'static str; 1],
}

impl Call {
    fn job<'a>(&'a self, built: &'a Built, tool: &Tool, input: &'a Blob) -> Job<'a> {
        Job {
            arguments: &self.arguments,
            give: &self.give,
            take: &self.take,
            ..Job::new(&built.program, input, tool.bounds())
        }
    }
}

impl JuryProgram {
    pub fn new(tool: Tool, protocol: Protocol) -> Self {
        Self { tool, protocol }
    }

    /// `output` is what a checker is to judge. An interactor has none yet.
    fn call(&self, trial: &Trial, output: Option<&Blob>) -> Call {
        let mut give =
            vec![(INPUT.into(), trial.input.clone()), (ANSWER.into(), trial.answer.clone().unwrap_or_default())];
        let (files, taken) = match self.protocol {
            Protocol::Testlib => {
                give.extend(output.map(|output| (OUTPUT.into(), output.clone())));
                ([INPUT, OUTPUT, ANSWER], if output.is_some() { FEEDBACK } else { OUTPUT })
            }
            Protocol::Icpc => {
                give.extend([(FEEDBACK.into(), Blob::default())].into_iter().chain(trial.feedback.iter().cloned()));
                ([INPUT, ANSWER, FEEDBACK], FEEDBACK)
            }
        };
        let others = self.tool.words.iter().chain(&trial.settings.checker_arguments).cloned();
        Call { arguments: files.map(String::from).into_iter().chain(others).collect(), give, take: [taken] }
    }

    /// Lets the program talk to a solution. Also returns its ruling, and the output that it left for a checker.
    pub fn converse(&self, slot: &mut Slot, solution: &Job, trial: &Trial) -> Result<(Dialogue, Ruling, Blob)> {
        let (built, call, nothing) = (self.tool.built(slot)?, self.call(trial, None), Blob::default());
        let mut job = call.job(&built, &self.tool, &nothing);
        // It waits for the solution, and must outlast it.
        job.bounds.wall += solution.bounds.deadline();
        let ends_it =
            |run: &Run| !matches!(self.ruling(&built, run), Ok(Ruling::Accepted { .. } | Ruling::NextPass { .. }));
        let dialogue = slot.converse(solution, &job, &ends_it)?;
        let ruling = self.ruling(&built, &dialogue.interactor)?;
        let output = dialogue.interactor.file(OUTPUT).cloned().unwrap_or_default();
        Ok((dialogue, ruling, output))
    }

    fn ruling(&self, built: &Built, run: &Run) -> Result<Ruling> {
        let broken = |hint: &str| Ruling::Broken(self.tool.failure(built, run) + hint);
        let said = || -> Result<String> {
            let written =
                run.file(&format!("{FEEDBACK}judgemessage.txt")).or(run.file(&format!("{FEEDBACK}teammessage.txt")));
            let mut bytes = written.map_or(Ok(Vec::new()), |message| message.slice(0, 4096))?;
            for other in [run.stderr.clone(), run.output.slice(0, 4096)?] {
                if bytes.trim_ascii().is_empty() {
                    bytes = other;
                }
            }
            Ok(text::first_lines(&text::prose(bytes.trim_ascii()), 8))
        };
        let rejected = || {
            said().map(|said| {
                Ruling::Rejected(if said.is_empty() {
                    format!("{} rejects the output", self.tool.title())
                } else {
                    said
                })
            })
        };
        Ok(match (self.protocol, run.ending) {
            (Protocol::Testlib, Ending::Exited(0)) => Ruling::Accepted { message: said()?, award: None },
            // Python, Java and Node also exit with 1 when they crash, and Go with 2.
            (Protocol::Testlib, Ending::Exited(1 | 2 | 4 | 8)) if !built.crashed(&run.stderr) => rejected()?,
            (Protocol::Testlib, Ending::Exited(7)) => {
                let message = said()?;
                match message.strip_prefix("points ").and_then(|rest| finite(rest.split_whitespace().next()?)) {
                    Some(points) => Ruling::Accepted { message, award: Some(Award::Points(points)) },
                    None => broken("\nexit code 7 needs a message that starts `points NUMBER`"),
                }
            }
            (Protocol::Testlib, Ending::Exited(42 | 43)) => broken("\nthat is the ICPC protocol: pass --protocol icpc"),
            (Protocol::Icpc, Ending::Exited(42)) => self.icpc_acceptance(run, said()?)?,
            (Protocol::Icpc, Ending::Exited(43)) => {
                let left = ["score.txt", "score_multiplier.txt", "nextpass.in"]
                    .into_iter()
                    .find(|name| run.file(&format!("{FEEDBACK}{name}")).is_some());
                left.map_or_else(rejected, |name| {
                    Ok(Ruling::Broken(format!("{} rejected the output, yet wrote {name}", self.tool.title())))
                })?
            }
            (Protocol::Icpc, Ending::Exited(_)) => broken("\nan ICPC validator must exit with 42 or 43"),
            _ => broken(""),
        })
    }

    fn icpc_acceptance(&self, run: &Run, message: String) -> Result<Ruling> {
        let file = |name: &str| run.file(&format!("{FEEDBACK}{name}"));
        if let Some(input) = file("nextpass.in") {
            let feedback = run.files.iter().filter(|(name, _)| !name.ends_with("/nextpass.in")).cloned().collect();
            return Ok(Ruling::NextPass { input: input.clone(), feedback });
        }
        let (written, award): (_, fn(f64) -> Award) = match (file("score.txt"), file("score_multiplier.txt")) {
            (None, None) => return Ok(Ruling::Accepted { message, award: None }),
            (Some(points), None) => (points, Award::Points),
            (None, Some(fraction)) => (fraction, Award::Fraction),
            _ => {
                return Ok(Ruling::Broken(format!(
                    "{} wrote both score.txt and score_multiplier.txt",
                    self.tool.title()
                )));
            }
        };
        let written = written.slice(0, 200)?;
        Ok(match finite(String::from_utf8_lossy(&written).trim()) {
            Some(number) => Ruling::Accepted { message, award: Some(award(number)) },
            None => Ruling::Broken(format!(
                "{} wrote the score {}, which is not a number",
                self.tool.title(),
                text::quote(written)
            )),
        })
    }
}

fn finite(text: &str) -> Option<f64> {
    text.parse().ok().filter(|number: &f64| number.is_finite())
}

impl Role for JuryProgram {
    fn source_identity(&self, slot: &mut Slot) -> Result<String> {
        Ok(format!("{} {:?} {:?}", self.tool.built(slot)?.source_hash(), self.protocol, self.tool.words))
    }

    fn identity(&self, slot: &mut Slot) -> Result<String> {
        Ok(format!("{} {:?} {:?}", self.tool.identity(slot)?, self.protocol, self.tool.words))
    }
}

impl Checker for JuryProgram {
    fn check(&self, slot: &mut Slot, trial: &Trial, output: &Blob) -> Result<Ruling> {
        let (built, call) = (self.tool.built(slot)?, self.call(trial, Some(output)));
        let input = if self.protocol == Protocol::Icpc { output.clone() } else { Blob::default() };
        let run = self.tool.run(slot, call.job(&built, &self.tool, &input))?;
        self.ruling(&built, &run)
    }
}
