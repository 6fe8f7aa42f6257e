//! A solution that is taken to be right, once it has been seen to read an input and to print an answer.

use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, OnceLock};
use std::time::Duration;

use super::Tool;
use crate::base::blob::Blob;
use crate::base::cache::Key;
use crate::base::error::{Context, Result};
use crate::base::text;
use crate::build::Built;
use crate::check::is_blank;
use crate::problem::{Answer, Doubt, Effort, Handout, JuryProgram, NamedFiles, Oracle, Role, Ruling, Trial};
use crate::run::{Ending, Job, Run, Slot, Stop, Traces};

pub struct Reference {
    tool: Tool,
    named_files: NamedFiles,
    /// With one, the answer is what it writes after talking to the reference.
    interactor: Option<Arc<JuryProgram>>,
    has_read: AtomicBool,
    has_printed: AtomicBool,
    /// A file that it wrote in a run that printed nothing.
    made: OnceLock<String>,
}

/// Whether a program's last words are those of an assertion that its author wrote, and not of one in a library.
fn is_own_assertion(stderr: &[u8]) -> bool {
    let said = text::prose(stderr).to_lowercase();
    let is_of_a_library = |line: &str| ["/c++/", "malloc", "glibc"].iter().any(|library| line.contains(library));
    let signs = ["assertionerror", "assertion `", "assertion failed"];
    said.lines().any(|line| signs.iter().any(|sign| line.contains(sign)) && !is_of_a_library(line))
}

impl Reference {
    pub fn new(tool: Tool, named_files: &NamedFiles, interactor: Option<Arc<JuryProgram>>) -> Self {
        // The interactor's acceptance is the evidence for a reference that talks to one.
        let is_proven = interactor.is_some();
        Self {
            tool,
            named_files: named_files.clone(),
            interactor,
            has_read: AtomicBool::new(is_proven),
            has_printed: AtomicBool::new(is_proven),
            made: OnceLock::new(),
        }
    }

    pub fn tool(&self) -> &Tool {
        &self.tool
    }

    /// Its answer by a fresh start, and how many bytes of its standard input it took. Nothing if it fails.
    pub fn watched(&self, slot: &mut Slot, trial: &Trial, time: Duration) -> Result<Option<(Blob, u64)>> {
        let built = self.tool.built(slot)?;
        let handout = Handout::new(&self.named_files, trial, &built, false)?;
        let arguments = [&self.tool.words[..], &trial.settings.arguments].concat();
        let plain = handout.job(&built.program, self.tool.bounds_within(time));
        let run = self.tool.run(slot, &Job { arguments: &arguments, input: &trial.input, is_traced: true, ..plain })?;
        let answer = handout.output_file(&run).unwrap_or(&run.output).clone();
        Ok(run.traces.as_ref().filter(|_| run.succeeded()).map(|traces| (answer, traces.input_taken)))
    }

    /// What a run that did not succeed says about the input.
    fn unanswered(&self, built: &Built, run: &Run) -> Answer {
        let mut cause = self.tool.failure(built, run);
        if matches!(run.ending, Ending::Stopped(Stop::Cpu | Stop::Wall)) {
            return Answer::TooSlow(cause);
        }
        if let Some(name) = self.stray_file(built).map(text::quote) {
            cause += &format!("\nit opens {name}: if the problem uses files, pass --input-file and --output-file");
        } else if is_own_assertion(&run.stderr) {
            return Answer::Refused(cause);
        }
        Answer::Crashed(cause)
    }

    fn converse(&self, slot: &mut Slot, built: &Built, with: &JuryProgram, job: &Job, trial: &Trial) -> Result<Answer> {
        let give = self.tool.files_with(job.give)?;
        let unanswered = Trial { answer: None, ..trial.clone() };
        let exchange = with.converse(slot, &Job { give: &give, ..*job }, &unanswered)?;
        if let Ruling::Rejected(reason) | Ruling::Broken(reason) = exchange.ruling {
            return Ok(Answer::Crashed(format!("{} does not satisfy the interactor: {reason}", self.tool.title())));
        }
        if !self.tool.has_succeeded(built, &exchange.dialogue.solution) {
            return Ok(self.unanswered(built, &exchange.dialogue.solution));
        }
        Ok(Answer::Given(exchange.written))
    }

    fn take_note(&self, traces: &Traces, trial: &Trial, answer: &Blob) -> Result<()> {
        self.has_read.fetch_or(traces.read_input && !trial.input.is_empty(), Ordering::Relaxed);
        if !is_blank(answer).cannot("read the reference's answer")? {
            self.has_printed.store(true, Ordering::Relaxed);
        } else if let Some(name) = traces.made.iter().find(|name| Some(*name) != self.named_files.output.as_ref()) {
            self.made.get_or_init(|| name.clone());
        }
        Ok(())
    }

    /// A data file that its source opens, and that the problem does not give it.
    fn stray_file<'a>(&self, built: &'a Built) -> Option<&'a str> {
        let is_named =
            |name: &str| self.named_files.input.iter().chain(&self.named_files.output).any(|own| own == name);
        built.opened_file().filter(|name| !is_named(name))
    }
}

impl Role for Reference {
    fn is_unchanged(&self) -> bool {
        self.tool.is_unchanged()
    }

    fn key(&self, slot: &mut Slot) -> Result<Option<Key>> {
        let interactor = self.interactor.as_ref().map_or(Ok(Some(Key::new())), |interactor| interactor.key(slot))?;
        let both = self.tool.key(slot)?.zip(interactor);
        Ok(both.map(|(own, interactor)| own.with(interactor.hex()).with_value(&self.named_files)))
    }

    fn portable_key(&self, slot: &mut Slot) -> Result<Key> {
        self.tool.portable_key(slot)
    }
}

impl Oracle for Reference {
    fn answer(&self, slot: &mut Slot, trial: &Trial) -> Result<Blob> {
        self.ask(slot, trial, Effort::Fresh)?.required().map(Option::unwrap_or_default)
    }

    fn ask(&self, slot: &mut Slot, trial: &Trial, effort: Effort) -> Result<Answer> {
        let built = self.tool.built(slot)?;
        let handout = Handout::new(&self.named_files, trial, &built, self.interactor.is_some())?;
        let arguments = [&self.tool.words[..], &trial.settings.arguments].concat();
        let bounds = match effort {
            Effort::Within(time) | Effort::Unconfirmed(time) => self.tool.bounds_within(time),
            Effort::Fresh | Effort::Quick => self.tool.bounds(),
        };
        // A reference may use the standard streams even where solutions must use files.
        let job = Job { arguments: &arguments, input: &trial.input, ..handout.job(&built.program, bounds) };
        if let Some(interactor) = &self.interactor {
            return self.converse(slot, &built, interactor, &job, trial);
        }
        let job = Job { is_traced: self.doubt(trial).is_some(), ..job };
        let run = match effort {
            Effort::Quick | Effort::Within(_) if !job.is_traced => self.tool.run_quickly(slot, &job)?,
            Effort::Unconfirmed(_) if !job.is_traced => self.tool.run_unconfirmed(slot, &job)?,
            _ => self.tool.run(slot, &job)?,
        };
        if !self.tool.has_succeeded(&built, &run) {
            return Ok(self.unanswered(&built, &run));
        }
        let answer = handout.output_file(&run).unwrap_or(&run.output).clone();
        if let Some(traces) = &run.traces {
            self.take_note(traces, trial, &answer)?;
        }
        Ok(Answer::Given(answer))
    }

    fn correction(&self, slot: &mut Slot, trial: &Trial) -> Result<Option<Blob>> {
        let Some(quick) = trial.answer.as_ref().filter(|_| self.tool.runner.has_forked()) else { return Ok(None) };
        tracing::debug!(
            "re-run of {}: its answer to {} is checked by a fresh start",
            self.tool.source.name,
            trial.name
        );
        let fresh = self.answer(slot, trial)?;
        if fresh.hash()? == quick.hash()? {
            return Ok(None);
        }
        self.tool.runner.distrust_forks(slot, &trial.name);
        Ok(Some(fresh))
    }

    fn program(&self) -> Option<&Tool> {
        Some(&self.tool)
    }

    fn doubt(&self, trial: &Trial) -> Option<Doubt> {
        if !self.has_read.load(Ordering::Relaxed) && !trial.input.is_empty() {
            return Some(Doubt::NeverRead);
        }
        (!self.has_printed.load(Ordering::Relaxed)).then_some(Doubt::NeverPrinted)
    }

    fn files_in_use(&self, slot: &mut Slot) -> Result<NamedFiles> {
        let built = self.tool.built(slot)?;
        let (opened, made) = (self.stray_file(&built), self.made.get());
        let input =
            opened.filter(|name| !self.has_read.load(Ordering::Relaxed) && made.is_none_or(|made| made != name));
        Ok(NamedFiles { input: input.map(Into::into), output: made.cloned() })
    }

    fn excuse(&self) {
        self.has_read.store(true, Ordering::Relaxed);
        self.has_printed.store(true, Ordering::Relaxed);
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_an_assertion_of_the_author_refuses_an_input() {
        for (said, is_own) in [
            ("program: b.cpp:4: int main(): Assertion `n % 2 == 0' failed.", true),
            ("Assertion failed: (n > 1), function main, file b.c, line 4.", true),
            ("    assert n > 1\nAssertionError", true),
            ("thread 'main' panicked at b.rs:3:5:\nassertion `left == right` failed", true),
            ("/usr/include/c++/12/bits/stl_vector.h:1123: Assertion '__n < this->size()' failed.", false),
            ("program: malloc.c:2617: sysmalloc: Assertion `old_top == initial_top (av)' failed.", false),
            ("    assert a[n] > 1\nIndexError: list index out of range", false),
        ] {
            assert_eq!(is_own_assertion(said.as_bytes()), is_own, "{said}");
        }
    }
}
