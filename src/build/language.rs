//! How one language is built and run.

use std::collections::BTreeMap;
use std::path::Path;

use serde::{Deserialize, Serialize};

use crate::base::error::{Result, error};
use crate::base::settings;

/// Where the compiler finds the source.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Stage {
    /// Where it is. The compiler lists what else it read in `{out}/program.d`.
    #[default]
    InPlace,
    /// In a copy, with the modules that it imports.
    Copy,
    /// In a copy that is named after its public class.
    Java,
}

/// How a program becomes a server.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Server {
    /// `compiler` makes an object file of `server.c`, and `flag` links it in.
    Link { compiler: String, flag: String },
    /// The interpreter runs `server.py`.
    Python,
    /// The JVM runs `warm/Server.java`.
    Jvm,
    /// Node runs `warm/server.js`.
    Node,
}

/// A second try at a build that failed with one of some words.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(default)]
pub struct Retry {
    pub when: Vec<String>,
    pub add_flags: Vec<String>,
    /// What to tell the user if the build then succeeds.
    pub remark: Option<String>,
}

/// One row. languages.toml describes each key.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(default)]
pub struct Language {
    #[serde(skip)]
    pub code: String,
    pub name: String,
    pub variant_of: Option<String>,
    pub extensions: Vec<String>,
    pub shebang: Option<String>,
    pub install: String,
    pub stage: Stage,
    pub rename: Option<String>,
    pub imports: Vec<String>,
    pub imports_by_path: bool,
    pub standard_modules: String,
    pub runs_among_its_files: bool,
    pub locate: Vec<String>,
    pub launcher_version: Option<String>,
    pub compile: Vec<String>,
    pub compile_env: BTreeMap<String, String>,
    pub run: Vec<String>,
    pub env: BTreeMap<String, String>,
    pub unset_env: Vec<String>,
    pub reads: Vec<String>,
    pub runtime_mib: u64,
    pub stack_mib: Option<u64>,
    pub flags: Vec<String>,
    pub add_flags: Vec<String>,
    /// Those of `flags` that are left out where the compiler lacks them.
    pub optional_flags: Vec<String>,
    pub shared_libraries: Vec<String>,
    pub define: Vec<String>,
    pub define_value: Vec<String>,
    pub defines_at_run: bool,
    pub standards: Vec<String>,
    pub needs_standard: bool,
    pub std_flags: BTreeMap<String, String>,
    pub static_flags: Vec<Vec<String>>,
    pub probe: Option<String>,
    pub sanitize_flags: Vec<String>,
    pub sanitize_env: BTreeMap<String, String>,
    pub debug_flags: Vec<String>,
    pub debug_sources: Vec<String>,
    pub count_flags: Vec<String>,
    pub findings: Vec<String>,
    pub warnings: Vec<String>,
    pub fatal_warnings: Vec<String>,
    pub retries: Vec<Retry>,
    pub remarks: BTreeMap<String, String>,
    pub windows_formats: bool,
    pub main_class: Option<String>,
    pub out_of_memory: Vec<String>,
    pub crashes: Vec<String>,
    pub thread_crashes: Vec<String>,
    pub precompiled_header: Option<String>,
    pub server: Option<Server>,
}

/// `~/lib` or `-I~/lib` with the home folder written out, as a shell would not do for a config file.
fn with_home(flag: &str) -> String {
    match (flag.split_once("~/"), dirs::home_dir()) {
        (Some((option @ ("" | "-I" | "-L"), rest)), Some(home)) => format!("{option}{}", home.join(rest).display()),
        _ => flag.into(),
    }
}

impl Language {
    pub fn from_keys(code: &str, keys: toml::Table) -> Result<Self> {
        let mut language: Self = settings::from_table(keys)?;
        language.code = code.into();
        if language.name.is_empty() {
            language.name = code.into();
        }
        language.flags.extend(language.add_flags.drain(..).map(|flag| with_home(&flag)));
        // It is for Linux's wide layout of addresses. macOS has no programs without PIE.
        language.sanitize_flags.retain(|flag| cfg!(target_os = "linux") || flag != "-no-pie");
        language.precompiled_header.take_if(|header| header.is_empty());
        if language.run.is_empty() || language.extensions.is_empty() {
            return Err(error!("it needs `extensions` and `run`"));
        }
        Ok(language)
    }

    /// This row with `keys` laid over it.
    pub fn with_keys(&self, keys: &toml::Table) -> Result<Self> {
        let mut own = toml::Table::try_from(self).map_err(|fault| error!(System, "{fault}"))?;
        own.extend(keys.clone());
        Self::from_keys(&self.code, own)
    }

    /// Its code, and that of the language that it is a variant of.
    pub fn codes(&self) -> impl Iterator<Item = &str> {
        [self.code.as_str()].into_iter().chain(self.variant_of.as_deref())
    }

    /// Whether one of these flags chooses a standard.
    pub fn has_standard(&self, flags: &[String]) -> bool {
        flags.iter().any(|flag| self.std_flags.values().any(|start| flag.starts_with(start)))
    }

    pub fn is_built_by_rustc(&self) -> bool {
        self.compile.first().is_some_and(|compiler| compiler.ends_with("rustc"))
    }

    /// Whether it is compiled to machine code.
    pub fn is_native(&self) -> bool {
        self.run[0].starts_with("{out}")
    }

    /// Whether its library has a module of this name, or one behind it, as `_heapq` is behind `heapq`.
    pub fn is_standard_module(&self, name: &str) -> bool {
        self.standard_modules.split_whitespace().any(|known| known == name.trim_start_matches('_'))
    }

    /// Whether its compiler is given all the sources, and finds the entry point itself.
    pub fn links_sources(&self) -> bool {
        self.compile.iter().any(|word| word == "{sources}")
    }

    /// Whether it has an instrumented build. The counter is linked in as the fork server is.
    pub fn can_count(&self) -> bool {
        !self.count_flags.is_empty() && matches!(self.server, Some(Server::Link { .. }))
    }

    pub fn has_extension(&self, path: &Path) -> bool {
        path.extension().is_some_and(|extension| self.extensions.iter().any(|known| extension == known.as_str()))
    }
}
