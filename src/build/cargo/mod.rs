//! The dependencies of the Cargo project that a Rust source lies in.
//!
//! Cargo builds them for a scratch package in the cache, offline and confined like any compiler, so nothing is written
//! to the project. The source itself is then built by `rustc` as ever, with a flag for each library.

mod metadata;

use std::ffi::OsString;
use std::fs;
use std::path::{Path, PathBuf};
use std::time::Duration;

use self::metadata::{Artifact, Edge, Metadata, scratch_manifest};
use super::compile::{LARGEST_PROGRAM, compiler};
use super::toolchain::{Executable, os_words};
use super::{Builder, Language, dependencies};
use crate::base::blob::Blob;
use crate::base::cache::{Key, Section};
use crate::base::error::{Context, Result, bail, error};
use crate::base::files::{self, folder_of, shown};
use crate::base::text;
use crate::base::units::Size;
use crate::run::{Bounds, Hidden, Job, Slot};

/// AtCoder's whole list of crates takes minutes.
const CARGO_TIME: Duration = Duration::from_secs(1800);
const CARGO_MEMORY: Size = Size::mib(8192);

/// Cargo, as it is run for one project.
struct Cargo<'a> {
    executable: PathBuf,
    rustc: &'a Path,
    manifest: PathBuf,
    /// The scratch package, and all that is built for it.
    home: PathBuf,
    hidden: &'a Hidden,
}

impl Cargo<'_> {
    /// What it printed. It runs in the project's folder, so that `.cargo/config.toml` applies.
    fn run(&self, slot: &mut Slot, manifest: &Path, arguments: &[&str]) -> Result<Vec<u8>> {
        let mut words = os_words([&self.executable]);
        words.extend(os_words(arguments.iter().chain(&["--offline", "--manifest-path"])));
        words.push(manifest.into());
        let mut settings: Vec<(OsString, OsString)> =
            vec![("RUSTC".into(), self.rustc.into()), ("RUSTC_WRAPPER".into(), "".into())];
        settings.extend(
            ["CARGO_TARGET_DIR", "CARGO_BUILD_BUILD_DIR"].map(|name| (name.into(), self.home.join("target").into())),
        );
        let mut cargo = compiler("cargo", words, self.hidden, vec![self.home.clone()], settings);
        // rustc writes a library in a temporary folder first.
        cargo.access.moves_files = true;
        cargo.folder = Some(folder_of(&self.manifest).into());
        let bounds = Bounds { cpu: CARGO_TIME, wall: CARGO_TIME, memory: CARGO_MEMORY, output: LARGEST_PROGRAM };
        let run = slot.compile(&Job::new(&cargo, &Blob::default(), bounds))?;
        if !run.succeeded() {
            bail!(
                "the dependencies of {} cannot be built offline; if any is not downloaded, run `cargo fetch` there\n{}",
                shown(&self.manifest),
                text::both_ends(&text::prose(&run.stderr), 12)
            );
        }
        run.output.slice(0, run.output.len())
    }

    fn metadata(&self, slot: &mut Slot, manifest: &Path, option: &str) -> Result<Metadata> {
        let printed = self.run(slot, manifest, &["metadata", "--format-version=1", option])?;
        serde_json::from_slice(&printed).map_err(|fault| error!(System, "cannot read what cargo printed: {fault}"))
    }

    /// Writes the scratch package, unless it is as it should be. Returns the project's edition.
    fn prepare(&self, slot: &mut Slot) -> Result<String> {
        let project = self.metadata(slot, &self.manifest, "--no-deps")?;
        let Some(package) = project.packages.iter().find(|package| package.manifest_path == self.manifest) else {
            bail!("{} has no [package]; put the source in one of the workspace's packages", shown(&self.manifest));
        };
        let lock = fs::read(project.workspace_root.join("Cargo.lock")).unwrap_or_default();
        let manifest = format!("# {}\n{}", blake3::hash(&lock), scratch_manifest(package));
        if fs::read_to_string(self.home.join("Cargo.toml")).ok().as_ref() != Some(&manifest) {
            files::replace(&self.home.join("lib.rs"), &Blob::default())?;
            files::replace(&self.home.join("Cargo.lock"), &lock.into())?;
            files::replace(&self.home.join("Cargo.toml"), &manifest.into())?;
        }
        Ok(package.edition.clone())
    }

    /// Each crate that the source may name, and its file.
    fn libraries(&self, slot: &mut Slot) -> Result<Vec<(String, PathBuf)>> {
        let manifest = self.home.join("Cargo.toml");
        let printed = self.run(slot, &manifest, &["build", "--release", "--message-format=json-render-diagnostics"])?;
        let lines = printed.split(|&byte| byte == b'\n');
        let mut built: Vec<Artifact> = lines.filter_map(|line| serde_json::from_slice(line).ok()).collect();
        built.retain(|artifact| artifact.target.is_library());
        let resolve = self.metadata(slot, &manifest, "--filter-platform=host-tuple")?.resolve;
        let root = resolve.iter().flat_map(|resolve| resolve.nodes.iter().find(|node| node.id == resolve.root));
        let file = |edge: &Edge| {
            // A crate that a macro uses too is built twice, and optimised only for the program.
            let twins = built.iter().filter(|artifact| artifact.package_id == edge.pkg);
            let artifact = twins.max_by_key(|artifact| artifact.profile.opt_level != "0")?;
            let file = artifact.filenames.iter().find(|file| file.extension().is_some_and(|end| end != "rmeta"))?;
            Some((edge.name.clone(), file.clone()))
        };
        Ok(root.flat_map(|node| &node.deps).filter_map(file).collect())
    }

    /// A library that was built for another problem may hold this one's answers.
    fn require_nothing_hidden(&self, folder: &Path) -> Result<()> {
        let rules = files::entries(folder)?.into_iter().filter(|path| path.extension().is_some_and(|end| end == "d"));
        let mut read = rules.flat_map(|rule| dependencies::parse(&fs::read(rule).unwrap_or_default()));
        match read.find(|path| dependencies::is_hidden(path, self.hidden)) {
            Some(path) => bail!(
                "a dependency of {} includes the test data {}; take that out",
                shown(&self.manifest),
                shown(&path)
            ),
            None => Ok(()),
        }
    }
}

pub fn manifest_of(source: &Path) -> Option<PathBuf> {
    source.canonicalize().ok()?.ancestors().map(|folder| folder.join("Cargo.toml")).find(|path| path.is_file())
}

impl Builder {
    /// Gives `language` the libraries and, unless a standard was chosen, the edition of the project round `source`.
    pub(super) fn add_crates(
        &self,
        slot: &mut Slot,
        source: &Path,
        language: &mut Language,
        hidden: &Hidden,
    ) -> Result<()> {
        let Some(manifest) = manifest_of(source) else {
            bail!("--cargo needs a Cargo.toml in the source's folder or above it; make one with `cargo init`");
        };
        let toolchain = self.toolchain(language)?;
        let Some(rustc) = &toolchain.compiler else { return Ok(()) };
        let beside = Some(rustc.path.with_file_name("cargo")).filter(|path| files::is_executable(path));
        let executable = beside.or_else(|| Some(Executable::find("cargo", &[])?.path));
        let executable =
            executable.ok_or_else(|| error!(NotInstalled, "--cargo needs `cargo`; install it from rustup.rs"))?;
        let name = Key::new().with(&rustc.identity).with_path(&manifest).with_value(&self.confined).hex() + "-cargo";
        let home = self.cache().get_or_make(Section::Toolchains, &name, |home| Some(home.to_owned()), |_| Ok(()))?;
        let cargo = Cargo { executable, rustc: &rustc.path, manifest, home, hidden };

        // Solutions are built side by side, and so are other commands'.
        let turn = fs::File::create(cargo.home.join("turn")).at("write in", &cargo.home)?;
        turn.lock().at("lock", &cargo.home)?;
        let edition = cargo.prepare(slot)?;
        let libraries = cargo.libraries(slot)?;
        let folder = cargo.home.join("target/release/deps");
        cargo.require_nothing_hidden(&folder)?;

        if !language.needs_standard && language.variant_of.is_none() {
            language.standards = vec![format!("--edition={edition}")];
        }
        let state = libraries.iter().fold(Key::new(), |key, (_, file)| key.with(files::stamp(file)));
        // The last is there to change the row, and so every key, when a library is built again.
        language.flags.extend([format!("-Ldependency={}", folder.display()), format!("-Cmetadata={}", state.hex())]);
        language.flags.extend(libraries.iter().map(|(name, file)| format!("--extern={name}={}", file.display())));
        Ok(())
    }
}
