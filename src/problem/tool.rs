//! One of a problem's own programs, built when it is first needed.

use std::path::PathBuf;
use std::sync::{Arc, Mutex};

use super::Limits;
use crate::base::error::{Error, Result, error};
use crate::base::{lock, text};
use crate::build::{Builder, Built, Flavour, Source};
use crate::run::{Bounds, Hidden, Job, Owner, Run, Slot};

pub struct Tool {
    /// Its role, such as "checker".
    role: &'static str,
    pub source: Source,
    pub limits: Limits,
    /// The user's own words for it.
    pub words: Vec<String>,
    /// The files that those words name, which it finds under those names in its scratch folder.
    files: Vec<(String, PathBuf)>,
    hidden: Hidden,
    builder: Arc<Builder>,
    built: Mutex<Option<Result<Arc<Built>>>>,
}

impl Tool {
    pub fn new(role: &'static str, source: Source, limits: Limits, builder: &Arc<Builder>) -> Self {
        Self {
            role,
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
        let outcome = match self.builder.build(
            slot,
            &self.source,
            &crate::build::Policy {
                flavour: Flavour::Release,
                memory: self.limits.memory,
                hidden: self.hidden.clone(),
            },
        ) {
            Ok(Ok(program)) => Ok(Arc::new(program)),
            Ok(Err(refusal)) => {
                Err(error!(Role, "{} does not compile (JE):\n{}", self.title(), text::first_lines(&refusal.0, 20)))
            }
            Err(Error::Cancelled) => return Err(Error::Cancelled),
            Err(fault) => Err(fault.within(format!("the {}", self.role))),
        };
        built.insert(outcome).clone()
    }

    pub fn identity(&self, slot: &mut Slot) -> Result<String> {
        Ok(format!("{} {:?}", self.built(slot)?.identity, self.limits))
    }

    pub fn bounds(&self) -> Bounds {
        Bounds { wall: self.limits.time, ..self.limits.bounds(1.0) }
    }

    /// Runs a job whose program is this tool's. A fork that fails is not believed until a fresh start fails too.
    pub fn run(&self, slot: &mut Slot, job: Job) -> Result<Run> {
        let mut give = Vec::new();
        for (name, path) in &self.files {
            give.push((name.clone(), crate::base::blob::Blob::open(path)?));
        }
        give.extend_from_slice(job.give);
        let job = Job { give: &give, ..job };
        let run = slot.run(Owner::Jury, &job)?;
        if run.succeeded() || run.start == crate::run::Start::Fresh {
            return Ok(run);
        }
        let fresh = slot.run(Owner::Jury, &Job { start: crate::run::Start::Fresh, ..job })?;
        if fresh.succeeded() {
            job.program.stop_forking("a fork of it failed where a fresh start did not");
        }
        Ok(fresh)
    }

    /// "the checker check.cpp was killed by SIGSEGV", and the end of what it said.
    pub fn failure(&self, built: &Built, run: &Run) -> String {
        let said = built.readable(&run.stderr);
        let lines: Vec<&str> = said.lines().collect();
        let last = lines[lines.len().saturating_sub(6)..].iter().map(|line| format!("\n  {}", text::cut(line, 200)));
        let ending = match run.output.len() > self.limits.output.0 {
            true => format!("wrote more than {}", self.limits.output),
            false => run.ending.to_string(),
        };
        format!("{} {ending}{}", self.title(), last.collect::<String>())
    }

    /// The run, if it succeeded.
    pub fn require_success(&self, built: &Built, run: Run) -> Result<Run> {
        if run.succeeded() && run.output.len() <= self.limits.output.0 {
            Ok(run)
        } else {
            Err(Error::Role(self.failure(built, &run)))
        }
    }
}
