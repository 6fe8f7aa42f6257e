//! `--watch`: running a command again whenever something that it read changes.
//!
//! Folders are watched and not files, because many editors save by renaming a new file over the old.

use std::collections::{BTreeSet, HashSet};
use std::os::unix::fs::MetadataExt;
use std::path::{Path, PathBuf};
use std::sync::mpsc::{self, Receiver};
use std::sync::{Arc, Mutex};
use std::time::Duration;

use notify::{RecommendedWatcher, RecursiveMode};
use notify_debouncer_mini::{DebounceEventResult, DebouncedEventBatch, DebouncedEventKind, Debouncer, new_debouncer};

use super::session::Session;
use crate::base::error::{Error, Result, error};
use crate::base::files::{folder_of, name_of, shown};
use crate::base::notice::Notice;
use crate::base::{lock, notice};
use crate::build::Builder;
use crate::judging::{Contender, Report, Status, Suite};
use crate::load;
use crate::problem::Problem;
use crate::report::Terminal;
use crate::run::signals;

/// A save is often several events; a round starts once there has been none for this long.
const QUIET: Duration = Duration::from_millis(60);
/// How many of a solution's last failures are run ahead of the rest.
const RECHECKED: usize = 5;

/// What makes a change worth a new round.
#[derive(Default)]
struct Interests {
    files: HashSet<PathBuf>,
    roots: BTreeSet<PathBuf>,
}

impl Interests {
    fn include(&self, path: &Path, builder: &Builder) -> bool {
        let is_own_output = |file: std::fs::Metadata| {
            [rustix::stdio::stdout(), rustix::stdio::stderr()]
                .iter()
                .any(|stream| rustix::fs::fstat(stream).is_ok_and(|own| own.st_ino == file.ino()))
        };
        if name_of(path).starts_with('.') && !name_of(path).ends_with(".prob")
            || path.metadata().is_ok_and(is_own_output)
        {
            return false;
        }
        let is_code = builder.languages().of(path).is_some()
            || path.extension().is_some_and(|extension| extension == "h" || extension == "hpp");
        self.files.contains(path)
            || is_code
            || self.roots.iter().any(|root| path.starts_with(root) && (path.is_dir() || load::matters(path, root)))
    }
}

/// Without `--watch` it does nothing.
#[derive(Default)]
pub struct Watch {
    watcher: Option<Debouncer<RecommendedWatcher>>,
    interests: Arc<Mutex<Interests>>,
    /// Problem, solution and case.
    failures: HashSet<[String; 3]>,
}

impl Watch {
    fn folders<'a>(&mut self, folders: impl IntoIterator<Item = &'a Path>) {
        let Some(watcher) = &mut self.watcher else { return };
        for folder in
            folders.into_iter().collect::<BTreeSet<_>>().into_iter().filter_map(|folder| folder.canonicalize().ok())
        {
            if let Err(fault) = watcher.watcher().watch(&folder, RecursiveMode::NonRecursive) {
                Notice::NotWatched { folder: shown(&folder), cause: fault.to_string() }.say();
            }
        }
    }

    pub fn files(&mut self, paths: &[PathBuf]) {
        if self.watcher.is_some() {
            let real = paths.iter().flat_map(|path| {
                [path.canonicalize(), folder_of(path).canonicalize().map(|folder| folder.join(name_of(path)))]
            });
            let real: Vec<PathBuf> = real.flatten().collect();
            self.folders(real.iter().map(|path| if path.is_dir() { path } else { folder_of(path) }));
            lock(&self.interests).files.extend(real);
        }
    }

    /// `named` is what the user called it, which may be an archive.
    pub fn problem(&mut self, problem: &Problem, named: Option<&Path>) {
        if self.watcher.is_none() {
            return;
        }
        self.files(&Vec::from_iter(named.filter(|path| path.is_file()).map(Into::into)));
        if problem.is_in_cache(&problem.root) {
            return;
        }
        lock(&self.interests).roots.insert(problem.root.clone());
        let stored = problem.case_files().map(|path| folder_of(path));
        let homes = problem
            .solutions
            .iter()
            .filter_map(|entry| entry.source.path())
            .flat_map(|path| path.ancestors().skip(1).take(2));
        let inside = crate::base::files::entries(&problem.root).unwrap_or_default();
        let groups = stored
            .flat_map(|folder| folder.ancestors().take_while(|above| above.starts_with(&problem.root)).chain([folder]));
        self.folders(
            groups
                .chain(homes)
                .chain(inside.iter().map(PathBuf::as_path).filter(|path| path.is_dir()))
                .chain([&*problem.root]),
        );
    }

    /// Watches what the solutions were built from, and tries the cases that they failed last time.
    pub fn last_failures_first(&mut self, suite: &Suite, contenders: &[Contender], is_live: bool) -> Result<()> {
        for contender in contenders {
            let Ok(built) = &contender.built else { continue };
            self.files(&built.originals);
            let name = &contender.source.name;
            let failed = suite
                .cases
                .iter()
                .filter(|case| self.failures.contains(&[&suite.problem.name, name, &case.name].map(String::clone)));
            if is_live && !self.failures.is_empty() {
                Suite::new(suite.pool, suite.problem, failed.copied().collect())
                    .run(contender, None, &mut |case| Terminal::recheck(name, case))?;
            }
        }
        Ok(())
    }

    pub fn remember(&mut self, report: &Report) {
        let failures = report.results.iter().filter(|result| !result.ok).flat_map(|result| {
            result
                .failures()
                .take(RECHECKED)
                .map(|case| [&result.problem, &result.solution, &case.name].map(String::clone))
        });
        self.failures = failures.collect();
    }
}

/// The first path to have changed. One round serves the others too.
fn next_change(changes: &Receiver<PathBuf>) -> Result<PathBuf> {
    while signals::received().is_none() {
        if let Ok(path) = changes.recv_timeout(QUIET) {
            changes.try_iter().for_each(drop);
            return Ok(path);
        }
    }
    Err(Error::Cancelled)
}

/// Runs `round` once, or with `--watch` until a signal arrives.
pub fn repeat(wanted: bool, session: &Session, mut round: impl FnMut(&mut Watch) -> Result<Status>) -> Result<Status> {
    let mut watch = Watch::default();
    if !wanted {
        return round(&mut watch);
    }
    let ((sender, changes), interests, builder) = (mpsc::channel(), watch.interests.clone(), session.builder.clone());
    let on_events = move |batch: DebounceEventResult| match batch {
        Ok(DebouncedEventBatch::Events(events)) => {
            for event in events.into_iter().filter(|event| lock(&interests).include(&event.path, &builder)) {
                signals::set_outdated(true);
                // A file that is still being written is reported again when that ends.
                if event.kind == DebouncedEventKind::Any {
                    let _ = sender.send(event.path);
                }
            }
        }
        // Events were lost, so anything may have changed.
        Ok(_) => _ = sender.send(".".into()),
        Err(_) => {}
    };
    let watcher = new_debouncer(QUIET, on_events);
    watch.watcher = Some(watcher.map_err(|fault| error!(System, "cannot watch for changes: {fault}"))?);
    loop {
        match round(&mut watch) {
            Err(Error::OutputClosed) => return Err(Error::OutputClosed),
            Err(Error::Cancelled) => {}
            // With nothing loaded yet, nothing is watched that could mend it.
            Err(fault) if lock(&watch.interests).roots.is_empty() && lock(&watch.interests).files.is_empty() => {
                return Err(fault);
            }
            outcome => {
                outcome.err().inspect(|fault| notice::error(&fault.to_string()));
                session.rest();
                Notice::Watching.say();
            }
        }
        let changed = next_change(&changes)?;
        signals::set_outdated(false);
        notice::forget();
        Notice::Changed { path: shown(&changed) }.say();
    }
}
