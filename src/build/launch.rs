//! How a build is started: its command line, its environment, and what it may read.

use std::collections::BTreeMap;
use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::compile::Plan;
use super::language::Server;
use super::reach::Reach;
use super::toolchain::{Executable, MODULE_VARIABLES, Toolchain, expand, os_words, path_list};
use super::{Builder, Flavour, Language, Source, data_files, modules, support, warm};
use crate::base::error::Result;
use crate::base::files::folder_of;
use crate::base::units::Size;
use crate::run::{self, Access, Hidden, Program};

/// Standard modules that a Python fork server may import ahead: none of them keeps state that a fork would
/// notice (`random` seeds itself anew in each fork).
const PRELOADED: &str = "array bisect collections copy dataclasses decimal fractions functools heapq io itertools \
    math operator queue random re statistics string threading typing";

/// Copies the folder `$0` into the working folder, replacing nothing, and becomes the program.
const COPY_THEN_RUN: &str = r#"cp -Rn "$0"/. . 2>/dev/null; exec "$@""#;

/// A program, and what it may read.
pub struct Launch {
    pub program: Program,
    pub reach: Reach,
}

impl Launch {
    /// Lets the program read a toolchain's folders, and adds them to the end of a variable that lists folders.
    pub(super) fn search_last(&mut self, variable: &str, folders: &[PathBuf]) {
        if folders.is_empty() {
            return;
        }
        let env = &mut self.program.env;
        let earlier = env.extract_if(.., |(name, _)| name == variable).last().map(|(_, list)| list);
        let earlier = earlier.iter().filter(|list| !list.is_empty()).flat_map(std::env::split_paths);
        env.extend(std::env::join_paths(earlier.chain(folders.to_vec())).map(|list| (variable.into(), list)));
        self.program.access.read.extend_from_slice(folders);
        self.reach.toolchain.extend_from_slice(folders);
    }
}

/// The files of one program.
#[derive(Default)]
pub struct Belongings<'a> {
    /// The folder of its build, which its identity covers.
    pub build: Option<&'a Path>,
    /// What its command line names.
    pub named: &'a [PathBuf],
    /// The user's files that it was made from.
    pub originals: &'a [PathBuf],
}

/// The sizes that a `run` line can ask for.
///
/// A collected heap grows to its cap before garbage is cleared, so the cap must leave the runtime its own memory.
fn sizes(memory: Size, language: &Language) -> [(&'static str, u64); 6] {
    // No machine has more, and runtimes refuse a heap that their address space cannot hold.
    let limit = memory.in_mib().clamp(16, 1 << 20);
    let collector_tables = limit / 128;
    let heap = limit.saturating_sub(language.runtime_mib + collector_tables).max(limit / 2).max(16);
    let young = 1 << (limit / 32).clamp(2, 32).ilog2();
    let stack = language.stack_mib.map_or(memory, Size::mib).min(memory);
    [
        ("memory_mib", limit),
        ("heap_mib", heap),
        ("young_mib", young),
        // V8 keeps up to three spaces of the young size beside the old one.
        ("old_mib", heap - 3 * young),
        // The JVM takes no larger stack, and Node's own check must fire before the system's.
        ("stack_mib", stack.in_mib().clamp(1, 1024)),
        ("stack_kib", stack.in_kib().clamp(1024, 1 << 20)),
    ]
}

/// The command line that makes a Python script a fork server.
fn python_server(words: &[OsString], plan: &Plan, language: &Language) -> Option<Vec<OsString>> {
    let (script, interpreter) = words.split_last().filter(|(_, interpreter)| !interpreter.is_empty())?;
    let imported = modules::imported_names(&plan.bundle.files[&plan.bundle.main], language);
    let is_standard = |name: &&str| imported.contains(*name) && plan.bundle.files.len() == 1;
    let modules = os_words(PRELOADED.split_whitespace().filter(is_standard));
    let start = os_words(["-c".as_ref(), include_str!("server.py").as_ref(), script.as_os_str()]);
    Some([interpreter, &start, &modules].concat())
}

/// Whether a Python program may use `multiprocessing`.
fn starts_processes(plan: &Plan) -> bool {
    let mentions =
        |word: &str| plan.bundle.files.values().any(|text| memchr::memmem::find(text, word.as_bytes()).is_some());
    mentions("multiprocessing") || mentions("ProcessPoolExecutor")
}

/// `hidden` without what lies in `own`: a role is never kept from its own files.
fn sparing<'a>(hidden: &Hidden, own: impl Iterator<Item = &'a PathBuf>) -> Hidden {
    let own: Vec<PathBuf> = own.filter_map(|path| path.canonicalize().ok()).collect();
    let is_own = |path: &Path| {
        let bytes = path.as_os_str().as_encoded_bytes();
        own.iter().any(|own| bytes.starts_with(own.as_os_str().as_encoded_bytes()) && path.starts_with(own))
    };
    if !hidden.iter().any(|path| is_own(path)) {
        return hidden.clone();
    }
    Arc::new(hidden.iter().filter(|path| !is_own(path)).cloned().collect())
}

impl Builder {
    pub(super) fn launch_build(
        &self,
        plan: &Plan,
        (language, toolchain): (&Language, &Toolchain),
        folder: &Path,
        policy: &super::Policy,
    ) -> Result<Launch> {
        let bundle = plan.bundle;
        let mut values = BTreeMap::from([
            ("out", os_words([folder])),
            ("main", os_words([&bundle.main])),
            ("class", os_words([&bundle.class])),
        ]);
        values.extend(sizes(policy.memory, language).map(|(name, size)| (name, os_words([size.to_string()]))));
        let mut words = expand(&language.run, &values);
        if let Some(runtime) = &toolchain.runtime {
            words[0] = runtime.path.clone().into();
        }
        if language.runs_among_its_files && bundle.files.len() > 1 {
            let home = folder.join("source").join(folder_of(&bundle.main));
            words.splice(..0, ["/bin/sh".into(), "-c".into(), COPY_THEN_RUN.into(), home.into()]);
        }
        let belongings = Belongings { build: Some(folder), named: &[], originals: &bundle.originals };
        let mut launch = self.launch(plan.source, words, toolchain.runtime.as_ref(), &belongings, &policy.hidden);
        launch.search_last("LD_LIBRARY_PATH", &toolchain.abilities.library_folders);
        if self.confined && matches!(language.server, Some(Server::Python)) && starts_processes(plan) {
            launch.search_last("PYTHONPATH", &[support::folder(self.cache())?.join("python")]);
        }
        let program = &mut launch.program;
        let checks = language.sanitize_env.iter().filter(|_| plan.flavour == Flavour::Sanitized);
        for (name, value) in language.env.iter().chain(checks) {
            program.env.retain(|(set, _)| set != name.as_str());
            program.env.push((name.into(), value.into()));
        }
        program.env.retain(|(set, _)| language.unset_env.iter().all(|name| set != name.as_str()));
        program.access.read.extend(language.reads.iter().map(Into::into));
        program.stack = language.stack_mib.filter(|_| language.is_native()).map(Size::mib);
        if plan.source.setting.dialect.is_debug {
            let named = data_files::named_in(&String::from_utf8_lossy(&bundle.files[&bundle.main]));
            program.guessed_links.extend(named.into_iter().map(|file| (file.name, file.stands_for)));
        }
        program.server = match language.server {
            Some(Server::Link { .. }) if !toolchain.server.is_empty() => {
                Some(run::Server::forking(program.words.clone()))
            }
            Some(Server::Python) => python_server(&program.words, plan, language).map(run::Server::forking),
            Some(Server::Node) => warm::node(program),
            Some(Server::Jvm) if self.wants_servers => {
                toolchain.runtime.as_ref().and_then(|runtime| self.jvm_server(program, runtime))
            }
            _ => None,
        };
        Ok(launch)
    }

    /// A program that may read its runtime and its belongings, and if it is a role, its problem's folder and its own.
    pub(super) fn launch(
        &self,
        source: &Source,
        words: Vec<OsString>,
        runtime: Option<&Executable>,
        belongings: &Belongings,
        hidden: &Hidden,
    ) -> Launch {
        let mut reach = Reach { libraries: path_list("LD_LIBRARY_PATH"), ..Reach::default() };
        reach.own.extend(belongings.named.iter().chain(&source.data).cloned());
        let mut hidden = hidden.clone();
        if let Some(problem) = &source.setting.trusted_with {
            reach.own.extend(belongings.originals.iter().cloned());
            hidden = sparing(&hidden, reach.own.iter());
            reach.own.push(problem.clone());
            reach.own.extend(source.path().map(|path| folder_of(path).to_owned()));
        }
        if let Some(runtime) = runtime {
            runtime.add_to(&mut reach);
            if !self.confined {
                reach.own.extend(MODULE_VARIABLES.into_iter().flat_map(path_list));
            }
        }
        let read = reach.own.iter().chain(&reach.libraries).chain(&reach.toolchain).cloned();
        let mut access = Access::system_and(read.chain(belongings.build.map(Into::into)), &hidden);
        // A folder that has lost its hidden files must still be listed, for an interpreter to find the modules in it.
        access.list =
            reach.own.iter().filter(|path| path.is_dir()).filter_map(|path| path.canonicalize().ok()).collect();
        access.withheld = self.restless_files(&access.list, &reach.own);
        reach.toolchain.push("/etc/ld.so.cache".into());
        let mut program = Program::new(&source.name, words, access);
        program.env = self.environment(source, runtime);
        Launch { program, reach }
    }

    /// What changes all the time and is no program's business: the cache, the history in each of `folders`, and the
    /// files that this command prints to. They are withheld so that a fingerprint can leave them out.
    fn restless_files(&self, folders: &[PathBuf], spared: &[PathBuf]) -> Vec<PathBuf> {
        let mut restless = vec![self.cache().root().to_owned()];
        if !folders.is_empty() {
            let histories =
                folders.iter().flat_map(|folder| [".git", ".hg", ".jj", ".svn"].map(|name| folder.join(name)));
            let printed_to =
                ["/dev/stdout", "/dev/stderr"].map(PathBuf::from).into_iter().filter(|path| path.is_file());
            restless.extend(histories.chain(printed_to).filter_map(|path| path.canonicalize().ok()));
            restless.retain(|path| !spared.iter().any(|own| own.canonicalize().is_ok_and(|own| own == *path)));
        }
        restless
    }

    /// Confined, a program gets none of the user's environment but the paths of libraries.
    fn environment(&self, source: &Source, runtime: Option<&Executable>) -> Vec<(OsString, OsString)> {
        let is_passed = |name: &OsString| !self.confined || name == "LD_LIBRARY_PATH" || name == "PYTHONPATH";
        let mut env: BTreeMap<OsString, OsString> = std::env::vars_os().filter(|(name, _)| is_passed(name)).collect();
        for name in MODULE_VARIABLES {
            env.entry(name.into()).and_modify(|list| *list = std::env::join_paths(path_list(name)).unwrap_or_default());
        }
        env.entry("PATH".into())
            .or_insert_with(|| runtime.map_or("/usr/local/bin:/usr/bin:/bin".into(), Executable::search_path));
        env.extend([("ONLINE_JUDGE".into(), "1".into()), ("LANG".into(), "C.UTF-8".into())]);
        env.extend(runtime.into_iter().flat_map(|runtime| runtime.env.clone()));
        if source.setting.trusted_with.is_some() {
            // A generator that walks a set of strings must still give the same bytes for the same seed.
            env.insert("PYTHONHASHSEED".into(), "0".into());
        }
        env.into_iter().collect()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_heap_leaves_its_runtime_room_at_any_limit() {
        let language = Language { runtime_mib: 44, ..Language::default() };
        for limit in (1..3000).chain([1 << 40]) {
            let sizes = BTreeMap::from(sizes(Size::mib(limit), &language));
            assert!(sizes["old_mib"] >= 2 * sizes["young_mib"], "{limit}: {sizes:?}");
            assert!(limit < 88 || sizes["heap_mib"] + 44 <= limit, "{limit}: {sizes:?}");
        }
    }
}
