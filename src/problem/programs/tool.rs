//! One of a problem's own programs, built when it is first needed.

use std::path::PathBuf;
use std::sync::{Arc, Mutex};
use std::time::Duration;

use crate::base::blob::Blob;
use crate::base::cache::{Key, Section};
use crate::base::error::{Error, Result, error};
use crate::base::{lock, text};
use crate::build::{Builder, Built, Flavour, Policy, Source};
use crate::problem::Limits;
use crate::run::{Attempt, Bounds, Ending, Hidden, Job, Owner, Run, Runner, Slot, Standing, Start, Turn};

/// What a checker or validator is tried on before it is trusted. It is no problem's input or answer.
pub const JUNK: &str = "banana -31415926535 ?!\n2.71828 split\n";
/// How long it may take over that. One that waits for ever for a number has not accepted the junk.
const JUNK_TIME: Duration = Duration::from_secs(2);

pub struct Tool {
    /// Its role, such as "checker".
    role: &'static str,
    pub source: Source,
    limits: Limits,
    /// The user's own words for it.
    pub words: Vec<String>,
    /// The files that those words name, which it finds under those names in its scratch folder.
    files: Vec<(String, PathBuf)>,
    hidden: Hidden,
    pub runner: Runner,
    builder: Arc<Builder>,
    built: Mutex<Option<Result<Arc<Built>>>>,
}

impl Attempt for Run {
    fn standing(&self) -> Standing {
        if self.succeeded() { Standing::Passed } else { Standing::Failed }
    }
}

impl Tool {
    pub fn new(role: &'static str, source: Source, limits: Limits, builder: &Arc<Builder>) -> Self {
        Self {
            role,
            runner: Runner::new(&source.name, Owner::Problem, limits.time),
            source,
            limits,
            words: Vec::new(),
            files: Vec::new(),
            hidden: Hidden::default(),
            builder: builder.clone(),
            built: Mutex::default(),
        }
    }

    pub fn with_words(self, words: Vec<String>, files: Vec<(String, PathBuf)>) -> Self {
        Self { words, files, ..self }
    }

    pub fn kept_from(self, hidden: &Hidden) -> Self {
        Self { hidden: hidden.clone(), ..self }
    }

    /// "the checker check.cpp"
    pub fn title(&self) -> String {
        format!("the {} {}", self.role, self.source.name)
    }

    pub fn built(&self, slot: &mut Slot) -> Result<Arc<Built>> {
        let mut built = lock(&self.built);
        if let Some(built) = &*built {
            return built.clone();
        }
        let policy = Policy { flavour: Flavour::Release, memory: self.limits.memory, hidden: self.hidden.clone() };
        let outcome = match self.builder.build(slot, &self.source, &policy) {
            Ok(Ok(program)) => Ok(Arc::new(program)),
            Ok(Err(refusal)) => {
                Err(error!(Role, "{} does not compile (JE):\n{}", self.title(), text::first_lines(&refusal.0, 20)))
            }
            Err(Error::Cancelled) => return Err(Error::Cancelled),
            Err(fault) => Err(fault.within(format!("the {}", self.role))),
        };
        built.insert(outcome).clone()
    }

    /// See [`Role::key`](crate::problem::Role::key).
    pub fn key(&self, slot: &mut Slot) -> Result<Option<Key>> {
        let built = self.built(slot)?;
        Ok(built.fingerprint().map(|program| Key::new().with(program).with_value(&(&self.words, self.limits))))
    }

    pub fn is_unchanged(&self) -> bool {
        let built = lock(&self.built).clone();
        built.and_then(Result::ok).is_none_or(|built| built.is_unchanged())
    }

    /// See [`Role::portable_key`](crate::problem::Role::portable_key).
    pub fn portable_key(&self, slot: &mut Slot) -> Result<Key> {
        let mut key = Key::new().with(self.built(slot)?.source_hash()).with_value(&self.words);
        for (_, data) in self.files_with(&[])? {
            key = key.with(data.hash()?.as_bytes());
        }
        Ok(key)
    }

    pub fn bounds(&self) -> Bounds {
        self.bounds_within(self.limits.time)
    }

    pub fn bounds_within(&self, time: Duration) -> Bounds {
        let time = time.min(self.limits.time);
        Bounds { cpu: time, wall: time, memory: self.limits.memory, output: self.limits.output }
    }

    pub fn bounds_for_junk(&self) -> Bounds {
        self.bounds_within(JUNK_TIME)
    }

    /// The files that its words name, and then `others`.
    pub fn files_with(&self, others: &[(String, Blob)]) -> Result<Vec<(String, Blob)>> {
        let own = self.files.iter().map(|(name, path)| Ok((name.clone(), Blob::open(path)?)));
        own.chain(others.iter().cloned().map(Ok)).collect()
    }

    fn start(&self, slot: &mut Slot, start: &Start, job: &Job) -> Result<Run> {
        if self.files.is_empty() {
            return start.run(slot, job);
        }
        start.run(slot, &Job { give: &self.files_with(job.give)?, ..*job })
    }

    /// Runs a job whose program is this tool's, by a fresh start.
    pub fn run(&self, slot: &mut Slot, job: &Job) -> Result<Run> {
        self.start(slot, &self.runner.once(), job)
    }

    /// As [`Tool::run`], by a fork where that can be done.
    pub fn run_quickly(&self, slot: &mut Slot, job: &Job) -> Result<Run> {
        self.runner.quick(slot, Turn::Extra, |slot, start| self.start(slot, start, job))
    }

    /// As [`Tool::run_quickly`], but a fork that fails is believed.
    pub fn run_unconfirmed(&self, slot: &mut Slot, job: &Job) -> Result<Run> {
        self.runner.unconfirmed(slot, |slot, start| self.start(slot, start, job))
    }

    fn pass_entry(&self, built: &Built, test: &Key) -> String {
        test.clone().with(&built.identity).with_value(&self.words).hex()
    }

    /// Whether an earlier command saw this very build pass a test of its trustworthiness.
    pub fn has_passed(&self, built: &Built, test: &Key) -> bool {
        self.builder.cache().find(Section::Results, &self.pass_entry(built, test)).is_some()
    }

    pub fn record_pass(&self, built: &Built, test: &Key) {
        self.builder.cache().write_json(Section::Results, &self.pass_entry(built, test), &true);
    }

    /// "the checker check.cpp was killed by SIGSEGV", and the end of what it said.
    pub fn failure(&self, built: &Built, run: &Run) -> String {
        let said = built.readable(&run.stderr);
        let lines: Vec<&str> = said.lines().collect();
        let last = lines[lines.len().saturating_sub(6)..].iter().map(|line| format!("\n  {}", text::cut(line, 200)));
        let ending = if run.output.len() > self.limits.output.0 {
            format!("wrote more than {}", self.limits.output)
        } else if matches!(run.ending, Ending::Exited(0 | 42)) && built.lost_a_thread(&run.stderr) {
            format!("crashed in a thread, and then {}", run.ending)
        } else {
            run.ending.to_string()
        };
        format!("{} {ending}{}", self.title(), last.collect::<String>())
    }

    /// Whether a run ended well, with all of its output.
    pub fn has_succeeded(&self, built: &Built, run: &Run) -> bool {
        run.succeeded() && run.output.len() <= self.limits.output.0 && !built.lost_a_thread(&run.stderr)
    }

    /// The run, if it succeeded.
    pub fn require_success(&self, built: &Built, run: Run) -> Result<Run> {
        if self.has_succeeded(built, &run) { Ok(run) } else { Err(Error::Role(self.failure(built, &run))) }
    }
}
