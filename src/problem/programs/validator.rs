//! A user's program as the validator.

use std::sync::{Arc, OnceLock};
use std::time::Duration;

use super::{JUNK, Tool};
use crate::base::blob::Blob;
use crate::base::cache::Key;
use crate::base::error::{Error, Result, bail};
use crate::base::notice::Notice;
use crate::base::text;
use crate::build::Built;
use crate::problem::{CaseSettings, Protocol, Reaction, Role, Validator, Vigilance};
use crate::run::{Bounds, Ending, Job, Run, Slot, Stop};

const BOUNDS_LOG: &str = "bounds.log";
const LONGEST_LOG: u64 = 1 << 16;

/// The file in which a validator of CMS's protocol finds the input.
pub const VALIDATED_FILE: &str = "input.txt";

pub struct ValidatorProgram {
    tool: Tool,
    protocol: Protocol,
    /// The exit code that means "valid".
    valid: i32,
    /// The name by which a group gives it arguments, if it takes any.
    alias: Option<String>,
    /// Whether to go on without it if its language is not installed. Packages often have two that say the same.
    is_optional: bool,
    /// Whether it only sees what a spec has passed. Its refusals then drop inputs unseen, so each must be meant.
    pub is_filter: bool,
    vigilance: OnceLock<Vigilance>,
}

/// A call of the program.
struct Call {
    arguments: Vec<String>,
    env: Vec<(String, String)>,
    give: Vec<(String, Blob)>,
}

impl Call {
    fn job<'a>(&'a self, built: &'a Built, input: &'a Blob, bounds: Bounds) -> Job<'a> {
        Job { arguments: &self.arguments, env: &self.env, give: &self.give, ..Job::new(&built.program, input, bounds) }
    }
}

/// Whether a run ended in a crash other than a failed assertion.
fn is_accident(built: &Built, run: &Run) -> bool {
    match run.ending {
        Ending::Signalled(signal) => signal != libc::SIGABRT,
        _ => built.crashed(&run.stderr) && !text::prose(&run.stderr).contains("AssertionError"),
    }
}

impl ValidatorProgram {
    pub fn new(tool: Tool, protocol: Protocol, alias: Option<String>, is_optional: bool) -> Self {
        let valid = if protocol == Protocol::Icpc { 42 } else { 0 };
        Self { tool, protocol, valid, alias, is_optional, is_filter: false, vigilance: OnceLock::new() }
    }

    fn built(&self, slot: &mut Slot) -> Result<Option<Arc<Built>>> {
        match self.tool.built(slot) {
            Err(Error::NotInstalled(cause)) if self.is_optional => {
                Notice::ValidatorNotInstalled { validator: self.tool.source.name.clone(), cause }.say();
                Ok(None)
            }
            built => built.map(Some),
        }
    }

    fn call(&self, built: &Built, input: &Blob, settings: &CaseSettings) -> Result<Call> {
        let (mut arguments, mut give) = (self.tool.words.clone(), built.data.clone());
        if self.alias.is_some() {
            arguments.extend(self.given(settings).into_iter().flatten().chain(&settings.arguments).cloned());
            give.extend(settings.given_files()?);
        }
        if self.protocol == Protocol::Cms {
            give.push((VALIDATED_FILE.into(), input.clone()));
            arguments.splice(..0, self.alias.is_none().then(|| VALIDATED_FILE.into()));
        }
        Ok(Call { arguments, env: settings.validator_env.clone(), give })
    }

    fn reason_for_refusal(&self, built: &Built, run: &Run) -> Result<String> {
        let said = built.readable(&[&run.output.slice(0, 4096)?[..], &run.stderr].concat());
        let reason = match said.lines().last() {
            Some(line) => text::cut(line.trim(), 200),
            None => format!("it {}", run.ending),
        };
        Ok(format!("{reason} ({})", self.tool.source.name))
    }

    fn run(
        &self,
        slot: &mut Slot,
        built: &Built,
        input: &Blob,
        settings: &CaseSettings,
        bounds: Bounds,
    ) -> Result<Run> {
        self.tool.run(slot, &self.call(built, input, settings)?.job(built, input, bounds))
    }

    /// The arguments that a case's group has for it.
    fn given<'a>(&self, settings: &'a CaseSettings) -> Option<&'a Vec<String>> {
        settings.validator_arguments.get(self.alias.as_ref()?).or(settings.validator_arguments.get(""))
    }

    /// A CMS task has one validator for each subtask, which names it.
    fn is_for(&self, settings: &CaseSettings) -> bool {
        self.protocol != Protocol::Cms || self.alias.is_none() || self.given(settings).is_some()
    }

    fn try_on_junk(&self, slot: &mut Slot, built: &Built, settings: &CaseSettings) -> Result<Vigilance> {
        let test = Key::new().with("rejects junk as input").with_value(&self.valid);
        if self.tool.has_passed(built, &test) {
            return Ok(Vigilance::RefusesJunk);
        }
        for junk in [JUNK, ""] {
            let run = self.run(slot, built, &junk.to_owned().into(), settings, self.tool.bounds_for_junk())?;
            if run.ending != Ending::Exited(self.valid) || built.lost_a_thread(&run.stderr) {
                self.tool.record_pass(built, &test);
                return Ok(Vigilance::RefusesJunk);
            }
        }
        Notice::ValidatorAcceptsJunk { title: self.tool.title(), valid: self.valid }.say();
        Ok(Vigilance::AcceptsAnything)
    }
}

impl Role for ValidatorProgram {
    fn is_unchanged(&self) -> bool {
        self.tool.is_unchanged()
    }

    fn key(&self, slot: &mut Slot) -> Result<Option<Key>> {
        if self.built(slot)?.is_none() {
            return Ok(Some(Key::new().with("a validator that is not installed")));
        }
        Ok(self.tool.key(slot)?.map(|key| key.with_value(&(self.protocol, &self.alias, self.is_filter))))
    }
}

impl Validator for ValidatorProgram {
    fn validate(&self, slot: &mut Slot, input: &Blob, settings: &CaseSettings) -> Result<Option<String>> {
        let Some(built) = self.built(slot)?.filter(|_| self.is_for(settings)) else { return Ok(None) };
        let run = self.run(slot, &built, input, settings, self.tool.bounds())?;
        match run.ending {
            Ending::Exited(code) if code == self.valid && !built.lost_a_thread(&run.stderr) => Ok(None),
            Ending::Exited(code) if code == self.valid => Err(Error::Role(self.tool.failure(&built, &run))),
            Ending::Stopped(_) => Err(Error::Role(self.tool.failure(&built, &run))),
            Ending::Exited(42) => {
                bail!(Role, "{} exited with code 42, as in the ICPC protocol; pass --protocol icpc", self.tool.title())
            }
            _ if self.is_filter && is_accident(&built, &run) => bail!(
                Role,
                "{}\nmend it; to refuse an input it must fail an assertion, or exit with a code other than {}",
                self.tool.failure(&built, &run),
                self.valid
            ),
            // Many validators are a row of assertions, so a crash is their way to say no.
            _ => self.reason_for_refusal(&built, &run).map(Some),
        }
    }

    fn validate_quickly(&self, slot: &mut Slot, input: &Blob, settings: &CaseSettings) -> Result<Option<String>> {
        let Some(built) = self.built(slot)?.filter(|_| self.is_for(settings)) else { return Ok(None) };
        let run = self
            .tool
            .run_unconfirmed(slot, &self.call(&built, input, settings)?.job(&built, input, self.tool.bounds()))?;
        match run.ending {
            Ending::Exited(code) if code == self.valid && !built.lost_a_thread(&run.stderr) => Ok(None),
            Ending::Exited(code) if ![self.valid, 42].contains(&code) && !is_accident(&built, &run) => {
                self.reason_for_refusal(&built, &run).map(Some)
            }
            _ => self.validate(slot, input, settings),
        }
    }

    fn probe(&self, slot: &mut Slot, input: &Blob, settings: &CaseSettings, time: Duration) -> Result<Reaction> {
        let Some(built) = self.built(slot)?.filter(|_| self.is_for(settings)) else { return Ok(Reaction::Passes) };
        let run = self.run(slot, &built, input, settings, self.tool.bounds_within(time))?;
        Ok(match run.ending {
            Ending::Exited(code) if code == self.valid && !built.lost_a_thread(&run.stderr) => Reaction::Passes,
            Ending::Stopped(Stop::Cpu | Stop::Wall) => Reaction::Hangs(self.tool.failure(&built, &run)),
            Ending::Stopped(_) => Reaction::Crashes(self.tool.failure(&built, &run)),
            _ if is_accident(&built, &run) => Reaction::Crashes(self.tool.failure(&built, &run)),
            _ => Reaction::Refuses(self.reason_for_refusal(&built, &run)?),
        })
    }

    fn bounds_log(&self, slot: &mut Slot, input: &Blob, settings: &CaseSettings) -> Result<Option<String>> {
        let Some(built) = self.built(slot)?.filter(|_| self.is_for(settings)) else { return Ok(None) };
        let mut call = self.call(&built, input, settings)?;
        call.arguments.extend(["--testOverviewLogFileName", BOUNDS_LOG].map(String::from));
        let run =
            self.tool.run(slot, &Job { take: Some(BOUNDS_LOG), ..call.job(&built, input, self.tool.bounds()) })?;
        let log = run.file(BOUNDS_LOG).filter(|_| run.ending == Ending::Exited(self.valid));
        log.map(|log| Ok(String::from_utf8_lossy(&log.slice(0, LONGEST_LOG)?).into())).transpose()
    }

    fn vigilance(&self, slot: &mut Slot, settings: &CaseSettings) -> Result<Vigilance> {
        let Some(built) = self.built(slot)?.filter(|_| self.is_for(settings)) else { return Ok(Vigilance::Absent) };
        if let Some(&known) = self.vigilance.get() {
            return Ok(known);
        }
        let found = self.try_on_junk(slot, &built, settings)?;
        Ok(*self.vigilance.get_or_init(|| found))
    }
}
