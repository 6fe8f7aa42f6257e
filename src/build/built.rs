//! A program that is ready to run, and what is known about it.

use std::ffi::OsStr;
use std::path::PathBuf;
use std::sync::{Arc, OnceLock};

use tempfile::TempDir;

use super::data_files::{self, DataFile};
use super::launch::Launch;
use super::reach::Reach;
use super::reuse::Artifact;
use super::stage::Bundle;
use super::{Language, messages};
use crate::base::blob::Blob;
use crate::base::cache::Key;
use crate::base::{files, text};
use crate::run::Program;

pub struct Built {
    pub program: Program,
    /// Changes whenever the program might.
    pub identity: String,
    pub language: Option<Arc<Language>>,
    /// The name of the variant of that language which the site runs, if it is not installed.
    pub stands_in_for: Option<String>,
    /// The multiple of the time limit that its language gets.
    pub time_factor: u32,
    /// The user's files that it was made from.
    pub originals: Vec<PathBuf>,
    /// The files that it finds in its scratch folder.
    pub data: Vec<(String, Blob)>,
    /// Everything that the compiler said.
    log: String,
    opened_file: OnceLock<Option<String>>,
    /// What it may read, where that is known.
    reach: Option<Reach>,
    fingerprint: OnceLock<Option<String>>,
    /// The main file's name in the copy and for the user, if they differ.
    alias: Option<(String, String)>,
    /// The folder that holds the build.
    folder: Option<PathBuf>,
    /// That folder, for a build that is not kept in the cache.
    _transient: Option<TempDir>,
}

/// Variables that a shell changes from one command to the next. An unconfined program inherits them with the rest.
const RESTLESS_VARIABLES: [&str; 4] = ["_", "OLDPWD", "SHLVL", "JUDGE_LOG"];

fn is_steady(variable: &OsStr) -> bool {
    !RESTLESS_VARIABLES.iter().any(|restless| variable == *restless)
}

impl Built {
    fn new(launch: Launch, identity: String, language: Option<Arc<Language>>, originals: Vec<PathBuf>) -> Self {
        Self {
            program: launch.program,
            identity,
            language,
            stands_in_for: None,
            time_factor: 1,
            originals,
            data: Vec::new(),
            log: String::new(),
            opened_file: OnceLock::new(),
            reach: Some(launch.reach),
            fingerprint: OnceLock::new(),
            alias: None,
            folder: None,
            _transient: None,
        }
    }

    /// A ready-made solution may load libraries from anywhere that the system's loader knows, so it gets no
    /// fingerprint. A role is trusted to need only what is installed or in its own folders.
    pub(super) fn ready_made(
        launch: Launch,
        identity: String,
        language: Option<Arc<Language>>,
        originals: Vec<PathBuf>,
        is_role: bool,
    ) -> Self {
        let mut built = Self::new(launch, identity, language, originals);
        built.reach.take_if(|_| !is_role);
        built
    }

    pub(super) fn from_build(
        launch: Launch,
        artifact: Artifact,
        language: Option<Arc<Language>>,
        bundle: &Bundle,
    ) -> Self {
        let originals = bundle.originals.iter().cloned().chain(artifact.headers).collect();
        let data =
            bundle.data.iter().filter_map(|name| Some((name.to_str()?.into(), bundle.files.get(name)?.clone().into())));
        Self {
            data: data.collect(),
            log: artifact.log,
            alias: bundle.main_alias.as_ref().map(|alias| (files::name_of(&bundle.main), files::name_of(alias))),
            folder: Some(artifact.folder),
            _transient: artifact.transient,
            ..Self::new(launch, artifact.identity, language, originals)
        }
    }

    fn mentions(&self, stderr: &[u8], markers: impl Fn(&Language) -> &[String]) -> bool {
        let markers = self.language.as_deref().map_or(&[][..], markers);
        markers.iter().any(|marker| memchr::memmem::find(stderr, marker.as_bytes()).is_some())
    }

    /// Whether its runtime says that it was refused memory.
    pub fn ran_out_of_memory(&self, stderr: &[u8]) -> bool {
        self.mentions(stderr, |language| &language.out_of_memory)
    }

    /// Whether its runtime reports an uncaught error. The exit code alone may look like a verdict.
    pub fn crashed(&self, stderr: &[u8]) -> bool {
        self.mentions(stderr, |language| &language.crashes)
    }

    /// Whether its runtime reports a thread that died of an uncaught error, which leaves the exit code at 0.
    pub fn lost_a_thread(&self, stderr: &[u8]) -> bool {
        self.mentions(stderr, |language| &language.thread_crashes)
    }

    /// Changes whenever the program, or anything that it may read, does. Without one its results are not cached.
    pub fn fingerprint(&self) -> Option<&str> {
        self.fingerprint.get_or_init(|| self.take_fingerprint()).as_deref()
    }

    /// Whether its fingerprint is still the one that was taken: a file that is saved during a run belongs to neither.
    pub fn is_unchanged(&self) -> bool {
        self.fingerprint().is_some_and(|first| self.take_fingerprint().as_deref() == Some(first))
    }

    fn take_fingerprint(&self) -> Option<String> {
        let Program { name, words, env, access, .. } = &self.program;
        let env = env.iter().filter(|(name, _)| is_steady(name.as_ref()));
        let key = Key::new().with(&self.identity).with_value(&(words, Vec::from_iter(env)));
        let state = match &self.reach {
            Some(reach) => reach.state(key, access),
            None => Err("it was not built here".into()),
        };
        state.inspect_err(|reason| tracing::debug!("nothing is cached for {name}: {reason}")).ok().map(|key| key.hex())
    }

    /// What it wrote to standard error, with the user's file names in place of their copies'.
    pub fn readable(&self, stderr: &[u8]) -> String {
        let mut text = text::prose(stderr);
        if let Some((copy, own)) = &self.alias {
            text = text.replace(copy, own);
        }
        if text.contains("/multiprocessing/") && text.contains("PermissionError") {
            text += "\nconfinement on this system refuses the sockets or semaphores that multiprocessing needs; \
                use the `fork` start method, or --no-sandbox";
        }
        let Some(store) = self.folder.as_ref().and_then(|folder| folder.ancestors().nth(2)) else { return text };
        // An interpreter names the copy where it is now, and compiled code names it where it was built.
        let store = format!("{}/", store.display());
        let mut parts = text.split(&store);
        let start = parts.next().unwrap_or_default().to_owned();
        parts.fold(start, |shown, part| match part.splitn(4, '/').collect::<Vec<_>>()[..] {
            [_section, _entry, "source", rest] => shown + rest,
            _ => shown + &store + part,
        })
    }

    /// The compiler's warnings that tend to mean a bug, each with the lines that it quotes.
    pub fn warnings(&self) -> Vec<String> {
        self.language.iter().flat_map(|language| messages::warnings(&self.log, language)).collect()
    }

    /// What its site would make of it, where that is no verdict.
    pub fn remarks(&self) -> impl Iterator<Item = &str> {
        self.log.lines().filter_map(|line| line.strip_prefix(messages::REMARK))
    }

    /// Whether it was built here. A ready-made program may load libraries that its identity does not cover.
    pub fn is_self_contained(&self) -> bool {
        self.folder.is_some()
    }

    /// The start of its main source.
    pub fn text(&self) -> String {
        let main = self.originals.first().filter(|path| !files::is_binary(path));
        String::from_utf8_lossy(&main.map(|path| files::head(path, 1 << 20)).unwrap_or_default()).into_owned()
    }

    /// The files that it may open in place of its standard streams.
    pub fn data_files(&self) -> Vec<DataFile> {
        data_files::named_in(&self.text())
    }

    /// A data file that the source opens by name, whatever `ONLINE_JUDGE` says.
    pub fn opened_file(&self) -> Option<&str> {
        let find = || {
            let source = self.text();
            let is_live = |line: &&str| {
                !line.trim_start().starts_with(['/', '#'])
                    && !source.contains("ONLINE_JUDGE")
                    && !source.contains("LOCAL")
            };
            let opens = source
                .lines()
                .filter(is_live)
                .filter(|line| ["open", "stream", "File", "setIO"].iter().any(|word| line.contains(word)));
            let mut names = opens.flat_map(|line| line.split(['"', '\'']).skip(1).step_by(2));
            names.find(|name| [".in", ".out", ".inp", ".txt"].iter().any(|end| name.ends_with(end))).map(Into::into)
        };
        self.opened_file.get_or_init(find).as_deref()
    }

    /// A hash of the user's files that it was made from. Unlike its identity, it is the same on any machine.
    pub fn source_hash(&self) -> String {
        let contents = self.originals.iter().map(|path| std::fs::read(path).unwrap_or_default());
        contents.fold(Key::new(), |key, content| key.with(content)).hex()
    }

    /// The hash of the machine code, for a language that is compiled to it.
    pub fn machine_code(&self) -> Option<blake3::Hash> {
        Some(blake3::hash(&std::fs::read(self.folder.as_ref()?.join("program")).ok()?))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_a_shells_own_variables_are_left_out_of_a_fingerprint() {
        assert_eq!(["PYTHONPATH", "OLDPWD"].map(|name| is_steady(name.as_ref())), [true, false]);
    }
}
