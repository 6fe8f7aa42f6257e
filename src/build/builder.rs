//! Deciding what a source is, and turning its build into a program.

use std::collections::{BTreeSet, HashMap};
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, OnceLock};

use super::compile::Plan;
use super::launch::Belongings;
use super::stage::{self, Bundle};
use super::toolchain::Toolchain;
use super::{Built, Dialect, Language, Languages, Origin, Source, cargo, dependencies, entry, ready_made};
use crate::base::cache::{Cache, Key};
use crate::base::error::{Context, Error, Result};
use crate::base::notice::Notice;
use crate::base::units::Size;
use crate::base::{files, lock};
use crate::run::{Hidden, Slot};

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
    /// As `Release`, and it counts the blocks that it executes. Only for a language that [can](Language::can_count).
    Instrumented,
}

/// What the problem at hand asks of one build.
#[derive(Clone)]
pub struct Policy {
    pub flavour: Flavour,
    /// The limit that it will run under.
    pub memory: Size,
    /// What it must not read. A role is kept from these only as it runs, and never from its own files.
    pub hidden: Hidden,
}

type Found = Arc<OnceLock<Result<Arc<Toolchain>>>>;

pub struct Builder {
    cache: Cache,
    languages: Languages,
    /// Where the user keeps headers, for every program.
    pub header_folders: Vec<PathBuf>,
    toolchains: Mutex<HashMap<String, Found>>,
    pub(super) confined: bool,
    /// Whether servers that take time to build are wanted.
    pub wants_servers: bool,
    pub(super) headers_wanted: Mutex<BTreeSet<String>>,
}

impl Builder {
    pub fn new(cache: Cache, languages: Languages, confined: bool) -> Self {
        let (header_folders, toolchains, headers_wanted) = Default::default();
        Self { cache, languages, confined, wants_servers: false, header_folders, toolchains, headers_wanted }
    }

    pub fn cache(&self) -> &Cache {
        &self.cache
    }

    pub fn languages(&self) -> &Languages {
        &self.languages
    }

    pub(super) fn toolchain(&self, language: &Language) -> Result<Arc<Toolchain>> {
        let row = Key::new().with(&language.code).with_value(language).hex();
        let found = lock(&self.toolchains).entry(row.clone()).or_default().clone();
        let toolchain = found.get_or_init(|| Toolchain::find(language, &self.cache).map(Arc::new)).clone();
        if matches!(toolchain, Err(Error::Cancelled)) {
            lock(&self.toolchains).remove(&row);
        }
        toolchain
    }

    /// A language's version and the flags that it is built with.
    pub fn describe(&self, language: &Language) -> Result<(String, Vec<String>)> {
        let toolchain = self.toolchain(language)?;
        let tool = toolchain.compiler.as_ref().or(toolchain.runtime.as_ref());
        let version = tool.map(|tool| {
            tool.version(language.launcher_version.as_deref()).unwrap_or_else(|| tool.path.display().to_string())
        });
        Ok((version.unwrap_or_default(), self.flags(language, &toolchain, Flavour::Release)))
    }

    pub(super) fn flags(&self, language: &Language, toolchain: &Toolchain, flavour: Flavour) -> Vec<String> {
        let last =
            if flavour == Flavour::Sanitized { &language.sanitize_flags } else { &toolchain.abilities.static_flags };
        let counting = language.count_flags.iter().filter(|_| flavour == Flavour::Instrumented);
        toolchain.abilities.flags(language).chain(counting).chain(last).cloned().collect()
    }

    /// Builds a source for runs under a memory limit. The outer error means that it could not be tried.
    pub fn build(
        &self,
        slot: &mut Slot,
        source: &Source,
        policy: &Policy,
    ) -> Result<std::result::Result<Built, CompileError>> {
        let Policy { flavour, ref hidden, .. } = *policy;
        let path = match &source.origin {
            Origin::Command(words) => return self.command(source, words, hidden).map(Ok),
            Origin::Path(path) => path,
        };
        std::fs::metadata(path).at("read", path)?;
        let within = |fault: Error| fault.within(&source.name);
        if source.setting.trusted_with.is_some() && ["build", "run"].iter().any(|script| path.join(script).is_file()) {
            return self.build_scripted(slot, source, path, hidden);
        }
        let Some(mut entry) = entry::find(source, path, &self.languages).map_err(within)? else {
            return if ready_made::is_runnable(path) {
                self.executable(source, path, hidden).map(Ok)
            } else {
                Err(self.unknown_language(source, path))
            };
        };
        let unseen = if source.setting.trusted_with.is_some() { &Hidden::default() } else { hidden };
        let dialect = &source.setting.dialect;
        let (own, stands_in_for) = match source.language.is_some() || dialect.language.is_some() {
            true => (entry.language.clone(), None),
            false => self.preferred(&entry.language, dialect).map_err(within)?,
        };
        entry.language = self.row_for(slot, source, path, &own, unseen).map_err(within)?;
        let language = &entry.language;
        let toolchain = self.toolchain(language).map_err(within)?;
        note_what_the_compiler_lacks(source, language, &toolchain);
        let left_out = if self.confined { &unseen[..] } else { &[] };
        let bundle = stage::gather(source, path, &entry, &self.languages, left_out).map_err(within)?;
        if let Some(refusal) = refusal(source, language, &bundle) {
            return Ok(Err(CompileError(refusal)));
        }
        let has_no_checks = flavour == Flavour::Sanitized && language.sanitize_flags.is_empty();
        let flavour = if has_no_checks { Flavour::Release } else { flavour };
        let plan = Plan { source, bundle: &bundle, language: Some((language, &toolchain)), flavour, hidden: unseen };
        let artifact = match self.obtain(slot, &plan)? {
            Ok(artifact) => artifact,
            Err(refusal) => return Ok(Err(refusal)),
        };
        let launch = self.launch_build(&plan, (language, &toolchain), &artifact.folder, policy)?;
        let mut built = Built::from_build(launch, artifact, Some(language.clone()), &bundle);
        built.stands_in_for = stands_in_for;
        built.time_factor = language.codes().find_map(|code| dialect.time_factors.get(code).copied()).unwrap_or(1);
        Ok(Ok(built))
    }

    /// A header that a build found only because the config file or the environment names its folder.
    pub fn borrowed_header<'a>(&self, built: &'a Built) -> Option<&'a PathBuf> {
        let mut folders = dependencies::search_folders(&built.language.as_ref()?.flags, Path::new("/"));
        folders.extend(self.header_folders.iter().cloned());
        let is_borrowed = |path: &&PathBuf| folders.iter().any(|folder| path.starts_with(folder));
        built.originals.iter().filter(|path| !path.starts_with(self.cache.root())).find(is_borrowed)
    }

    /// The row that a source in the language `own` is built by.
    fn row_for(
        &self,
        slot: &mut Slot,
        source: &Source,
        path: &Path,
        own: &Arc<Language>,
        hidden: &Hidden,
    ) -> Result<Arc<Language>> {
        let dialect = &source.setting.dialect;
        self.languages.warn_of_lost_flags(own);
        let standard =
            dialect.standard.as_ref().or(source.standard.as_ref().filter(|_| dialect.site.is_none())).cloned();
        let mut language = self.in_dialect(own, &Dialect { standard, ..dialect.clone() })?;
        // A problem's own program, such as a package's checker, need not lie in the solution's project.
        let may_skip = source.setting.trusted_with.is_some() && cargo::manifest_of(path).is_none();
        if dialect.uses_cargo && language.is_built_by_rustc() && !may_skip {
            self.add_crates(slot, path, &mut language, hidden)?;
        }
        Ok(Arc::new(language))
    }

    fn build_scripted(
        &self,
        slot: &mut Slot,
        source: &Source,
        folder: &Path,
        hidden: &Hidden,
    ) -> Result<std::result::Result<Built, CompileError>> {
        let bundle = stage::gather_scripted(source, folder)?;
        let plan =
            Plan { source, bundle: &bundle, language: None, flavour: Flavour::Release, hidden: &Hidden::default() };
        Ok(self.obtain(slot, &plan)?.and_then(|artifact| {
            let run = artifact.folder.join("source/run");
            if !run.is_file() {
                return Err(CompileError("its `build` script left no `run` program".into()));
            }
            // The format promises scripts a `python3`, which need not be the system's.
            let python = self.languages.by_code("python3").and_then(|python| self.toolchain(python).ok());
            let runtime = python.as_ref().and_then(|python| python.runtime.as_ref());
            let belongings = Belongings { build: Some(&artifact.folder), named: &[], originals: &bundle.originals };
            let mut launch = self.launch(source, vec![run.into()], runtime, &belongings, hidden);
            // It promises a `c++` too.
            if let Some(cpp) = self.languages.by_code("cpp").and_then(|cpp| self.toolchain(cpp).ok()) {
                launch.search_last("LD_LIBRARY_PATH", &cpp.abilities.library_folders);
            }
            Ok(Built::from_build(launch, artifact, None, &bundle))
        }))
    }

    fn unknown_language(&self, source: &Source, path: &Path) -> Error {
        let own_extensions = self.languages.all().iter().filter(|language| language.variant_of.is_none());
        let known = Vec::from_iter(own_extensions.map(|language| format!(".{}", language.extensions[0])));
        let cause = match path.extension() {
            _ if path.is_dir() => "the folder holds no source in a known language".into(),
            _ if files::is_binary(path) => {
                return Error::BadInput(format!("{} is not executable; run `chmod +x` on it", source.name));
            }
            Some(extension) => format!("unknown extension .{}", extension.display()),
            None => "it has no extension and is not an executable".into(),
        };
        Error::NotInstalled(format!(
            "{}: {cause} (known: {}); pass --language, add its language to the config file, or use --command",
            source.name,
            known.join(" ")
        ))
    }
}

/// Says so if the compiler lacks the standard or a flag that a site uses.
fn note_what_the_compiler_lacks(source: &Source, language: &Language, toolchain: &Toolchain) {
    let (dialect, abilities) = (&source.setting.dialect, &toolchain.abilities);
    let Some(site) = dialect.site.clone().filter(|_| !dialect.is_tried) else { return };
    let compiler = language.compile.first().cloned().unwrap_or_default();
    if let Some(wanted) = language.standards.first().filter(|wanted| abilities.standard.as_ref() != Some(wanted)) {
        let used = abilities.standard.clone().unwrap_or("its default".into());
        Notice::OlderStandard { site: site.clone(), wanted: wanted.clone(), compiler: compiler.clone(), used }.say();
    }
    if !abilities.lacking.is_empty() {
        Notice::FlagsLeftOut { site, compiler, flags: abilities.lacking.clone() }.say();
    }
}

/// Why the problem does not take this source at all.
fn refusal(source: &Source, language: &Language, bundle: &Bundle) -> Option<String> {
    let setting = &source.setting;
    if let Some(wanted) = language.main_class.as_ref().filter(|wanted| **wanted != bundle.class) {
        return Some(format!(
            "this judge starts the class {wanted}, outside any package; the source has {}",
            bundle.class
        ));
    }
    let is_among = |allowed: &[String]| language.codes().any(|code| allowed.iter().any(|own| own == code));
    if let Some(allowed) = setting.languages.as_ref().filter(|allowed| !is_among(allowed)) {
        return Some(format!("the problem allows only these languages: {}", allowed.join(", ")));
    }
    let limit = setting.code_limit.filter(|&limit| bundle.own_size > limit)?;
    Some(format!("the source is {}, over the problem's limit of {limit}", bundle.own_size))
}
