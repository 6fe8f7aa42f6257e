//! Deciding what a source is, and turning its build into a program.

use std::collections::{BTreeMap, BTreeSet, HashMap};
use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, OnceLock};

use super::compile::{Artifact, Plan};
use super::language::{Languages, Server};
use super::stage::{self, Bundle};
use super::toolchain::{Executable, Toolchain, expand, os_words};
use super::{Built, Language, Origin, Source, ready_made};
use crate::base::cache::Cache;
use crate::base::error::{Context, Error, Result};
use crate::base::units::Size;
use crate::base::{files, lock};
use crate::run::{Access, Hidden, Program, Slot};

/// Standard modules that a Python fork server may import ahead: none of them keeps state that a fork would
/// notice (`random` seeds itself anew in each fork).
const PRELOADED: &str = "array bisect collections copy dataclasses decimal fractions functools heapq io itertools \
    math operator queue random re statistics string threading typing";

/// The compiler's message.
#[derive(Clone, Debug)]
pub struct CompileError(pub String);

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Flavour {
    /// As a judge would build it.
    Release,
    /// With the language's run-time checks, if it has any to turn on.
    Sanitized,
    /// As `Release`, and not kept in the cache.
    Transient,
}

/// What the problem at hand asks of one build.
#[derive(Clone)]
pub struct Policy {
    pub flavour: Flavour,
    /// The limit that it will run under.
    pub memory: Size,
    /// What it must not read.
    pub hidden: Hidden,
}

type Found = Arc<OnceLock<Result<Arc<Toolchain>>>>;

pub struct Builder {
    cache: Cache,
    languages: Languages,
    toolchains: Mutex<HashMap<String, Found>>,
    pub(super) confined: bool,
    pub(super) headers_wanted: Mutex<BTreeSet<String>>,
}

impl Builder {
    pub fn new(cache: Cache, languages: Languages, confined: bool) -> Self {
        Self { cache, languages, confined, toolchains: Mutex::default(), headers_wanted: Mutex::default() }
    }

    pub fn cache(&self) -> &Cache {
        &self.cache
    }

    pub fn languages(&self) -> &Languages {
        &self.languages
    }

    pub(super) fn toolchain(&self, language: &Language) -> Result<Arc<Toolchain>> {
        let found = lock(&self.toolchains).entry(language.code.clone()).or_default().clone();
        let toolchain = found.get_or_init(|| Toolchain::find(language, &self.cache).map(Arc::new)).clone();
        if matches!(toolchain, Err(Error::Cancelled)) {
            lock(&self.toolchains).remove(&language.code);
        }
        toolchain
    }

    /// A language's version and the flags that it is built with.
    pub fn describe(&self, language: &Language) -> Result<(String, Vec<String>)> {
        let toolchain = self.toolchain(language)?;
        let tool = toolchain.compiler.as_ref().or(toolchain.runtime.as_ref());
        let version = tool.map(|tool| tool.version().unwrap_or_else(|| tool.path.display().to_string()));
        Ok((version.unwrap_or_default(), self.flags(language, &toolchain, Flavour::Release)))
    }

    pub(super) fn flags(&self, language: &Language, toolchain: &Toolchain, flavour: Flavour) -> Vec<String> {
        let last =
            if flavour == Flavour::Sanitized { &language.sanitize_flags } else { &toolchain.abilities.static_flags };
        toolchain.abilities.standard.iter().chain(&language.flags).chain(last).cloned().collect()
    }

    /// Builds a source for runs under a memory limit. The outer error means that it could not be tried.
    pub fn build(
        &self,
        slot: &mut Slot,
        source: &Source,
        policy: &Policy,
    ) -> Result<std::result::Result<Built, CompileError>> {
        let Policy { flavour, memory, ref hidden } = *policy;
        let path = match &source.origin {
            Origin::Command(words) => return self.command(source, words, hidden).map(Ok),
            Origin::Path(path) => path,
        };
        std::fs::metadata(path).at("read", path)?;
        let within = |fault: Error| fault.within(&source.name);
        if source.setting.trusted_with.is_some() && ["build", "run"].iter().any(|script| path.join(script).is_file()) {
            return self.build_scripted(slot, source, path, hidden);
        }
        let Some(language) = stage::language_of(source, path, &self.languages).map_err(within)? else {
            return if ready_made::is_runnable(path) {
                self.executable(source, path, hidden).map(Ok)
            } else {
                Err(self.unknown_language(source, path))
            };
        };
        let toolchain = self.toolchain(&language).map_err(within)?;
        let bundle = stage::gather(source, path, &language)?;
        if let Some(refusal) = refusal(source, &language, &bundle) {
            return Ok(Err(CompileError(refusal)));
        }
        let flavour = if flavour == Flavour::Sanitized && language.sanitize_flags.is_empty() {
            Flavour::Release
        } else {
            flavour
        };
        let plan = Plan { source, bundle: &bundle, language: Some((&language, &toolchain)), flavour, hidden };
        Ok(self.obtain(slot, &plan)?.map(|artifact| {
            let program = self.runnable(&plan, &language, &toolchain, &artifact.folder, memory);
            finished(program, artifact, Some(language.clone()), &bundle)
        }))
    }

    fn build_scripted(
        &self,
        slot: &mut Slot,
        source: &Source,
        folder: &Path,
        hidden: &Hidden,
    ) -> Result<std::result::Result<Built, CompileError>> {
        let bundle = stage::gather_scripted(source, folder)?;
        let plan = Plan { source, bundle: &bundle, language: None, flavour: Flavour::Release, hidden };
        Ok(self.obtain(slot, &plan)?.and_then(|artifact| {
            let run = artifact.folder.join("source/run");
            if !run.is_file() {
                return Err(CompileError("its `build` script left no `run` program".into()));
            }
            // The format promises scripts a `python3`, which need not be the system's.
            let python = self.languages.by_code("python3").and_then(|python| self.toolchain(python).ok());
            let runtime = python.as_ref().and_then(|python| python.runtime.as_ref());
            Ok(finished(
                self.program(source, vec![run.into()], runtime, vec![artifact.folder.clone()], hidden),
                artifact,
                None,
                &bundle,
            ))
        }))
    }

    fn unknown_language(&self, source: &Source, path: &Path) -> Error {
        let known: Vec<_> =
            self.languages.all().iter().map(|language| format!(".{}", language.extensions[0])).collect();
        let cause = match path.extension() {
            _ if path.is_dir() => "the folder holds no source in a known language".into(),
            _ if files::is_binary(path) => {
                return Error::BadInput(format!("{} is not executable; run `chmod +x` on it", source.name));
            }
            Some(extension) => format!("unknown extension .{}", extension.display()),
            None => "it has no extension and is not an executable".into(),
        };
        Error::NotInstalled(format!(
            "{}: {cause} (known: {}); add its language to the config file, or use --command",
            source.name,
            known.join(" ")
        ))
    }

    fn runnable(
        &self,
        plan: &Plan,
        language: &Language,
        toolchain: &Toolchain,
        folder: &Path,
        memory: Size,
    ) -> Program {
        let number = |value: u64| vec![value.to_string().into()];
        let values = BTreeMap::from([
            ("out", os_words([folder])),
            ("main", os_words([&plan.bundle.main])),
            ("class", os_words([&plan.bundle.class])),
            ("memory_mib", number(memory.in_mib().max(16))),
            // The JVM takes no larger stack, and Node's own check must fire before the system's.
            ("stack_mib", number(memory.in_mib().clamp(1, 1024))),
            ("stack_kib", number(memory.in_kib().clamp(1024, 1 << 20))),
        ]);
        let mut words = expand(&language.run, &values);
        if let Some(runtime) = &toolchain.runtime {
            words[0] = runtime.path.clone().into();
        }
        let mut program =
            self.program(plan.source, words, toolchain.runtime.as_ref(), vec![folder.into()], plan.hidden);
        let checks = language.sanitize_env.iter().filter(|_| plan.flavour == Flavour::Sanitized);
        for (name, value) in language.env.iter().chain(checks) {
            program.env.retain(|(set, _)| set != name.as_str());
            program.env.push((name.into(), value.into()));
        }
        match (&language.server, program.words.split_last()) {
            (Some(Server::Link { .. }), _) if !toolchain.server.is_empty() => {
                program.server = Some(program.words.clone())
            }
            (Some(Server::Python), Some((script, interpreter))) if !interpreter.is_empty() => {
                let imported = stage::imported_names(&plan.bundle.files[&plan.bundle.main], language);
                let is_standard = |name: &&str| imported.contains(*name) && plan.bundle.files.len() == 1;
                let modules = os_words(PRELOADED.split_whitespace().filter(is_standard));
                let start = os_words(["-c".as_ref(), include_str!("server.py").as_ref(), script.as_os_str()]);
                program.server = Some([interpreter, &start, &modules].concat());
            }
            _ => {}
        }
        program
    }

    /// A program that may read its runtime and `own`. Confined, it gets none of the user's environment.
    pub(super) fn program(
        &self,
        source: &Source,
        words: Vec<OsString>,
        runtime: Option<&Executable>,
        own: Vec<PathBuf>,
        hidden: &Hidden,
    ) -> Program {
        let trusted = source.setting.trusted_with.iter().cloned();
        let beside = trusted.clone().filter_map(|_| Some(files::folder_of(source.path()?).to_owned()));
        let read = runtime
            .into_iter()
            .flat_map(|runtime| runtime.read.clone())
            .chain(own)
            .chain(trusted)
            .chain(beside)
            .chain(source.data.clone());
        let libraries = std::env::var_os("LD_LIBRARY_PATH");
        let read = read.chain(libraries.iter().flat_map(std::env::split_paths).filter(|path| path.is_absolute()));
        let mut program = Program::new(&source.name, words, Access::system_and(read, hidden));
        let is_passed = |name: &OsString| !self.confined || name == "LD_LIBRARY_PATH" || name == "PYTHONPATH";
        let mut env: BTreeMap<OsString, OsString> = std::env::vars_os().filter(|(name, _)| is_passed(name)).collect();
        env.entry("PATH".into())
            .or_insert_with(|| runtime.map_or("/usr/local/bin:/usr/bin:/bin".into(), Executable::search_path));
        env.extend([("ONLINE_JUDGE".into(), "1".into()), ("LANG".into(), "C.UTF-8".into())]);
        env.extend(runtime.into_iter().flat_map(|runtime| runtime.env.clone()));
        if source.setting.trusted_with.is_some() {
            // A generator that walks a set of strings must still give the same bytes for the same seed.
            env.insert("PYTHONHASHSEED".into(), "0".into());
        }
        program.env = env.into_iter().collect();
        program
    }
}

/// Why the problem does not take this source at all.
fn refusal(source: &Source, language: &Language, bundle: &Bundle) -> Option<String> {
    let setting = &source.setting;
    if let Some(allowed) = setting.languages.as_ref().filter(|allowed| !allowed.contains(&language.code)) {
        return Some(format!("the problem allows only these languages: {}", allowed.join(", ")));
    }
    let limit = setting.code_limit.filter(|&limit| bundle.own_size > limit)?;
    Some(format!("the source is {}, over the problem's limit of {limit}", bundle.own_size))
}

fn finished(program: Program, artifact: Artifact, language: Option<Arc<Language>>, bundle: &Bundle) -> Built {
    Built {
        program,
        identity: artifact.identity,
        language,
        originals: bundle.originals.iter().cloned().chain(artifact.headers).collect(),
        log: artifact.log,
        opened_file: OnceLock::new(),
        folder: Some(artifact.folder),
        _transient: artifact.transient,
    }
}
