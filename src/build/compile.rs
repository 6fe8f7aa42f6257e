//! Running a compiler, or finding that it has been run before.
//!
//! A compiler reads what the source tells it to, so it runs through a worker like any other program: under a
//! deadline and a memory cap, with no network, unable to read the test data or to write outside its draft.

use std::collections::BTreeMap;
use std::ffi::OsString;
use std::fs;
use std::os::unix::fs::MetadataExt;
use std::path::{Path, PathBuf};
use std::time::Duration;

use serde::{Deserialize, Serialize};
use tempfile::TempDir;

use super::stage::Bundle;
use super::toolchain::{Toolchain, expand, os_words};
use super::{Builder, CompileError, Flavour, Language, Source, dependencies, executable, precompiled};
use crate::base::blob::Blob;
use crate::base::cache::{Key, Section, size_of_tree};
use crate::base::error::{Context, Result, bail};
use crate::base::text;
use crate::base::units::{Size, show_time};
use crate::run::{Access, Bounds, Ending, Hidden, Job, Program, Run, Slot, Stop};

const COMPILE_TIME: Duration = Duration::from_secs(60);
const COMPILE_MEMORY: Size = Size::mib(2048);
const LARGEST_PROGRAM: Size = Size::mib(1024);
/// With less free space than this, a failed build is the disk's fault.
const ROOM: Size = Size::mib(8);

/// Everything that decides a build.
pub struct Plan<'a> {
    pub source: &'a Source,
    pub bundle: &'a Bundle,
    /// None for a folder with its own scripts.
    pub language: Option<(&'a Language, &'a Toolchain)>,
    pub flavour: Flavour,
    pub hidden: &'a Hidden,
}

pub struct Artifact {
    pub folder: PathBuf,
    pub identity: String,
    pub log: String,
    /// The user's headers and modules that the compiler read.
    pub headers: Vec<PathBuf>,
    pub transient: Option<TempDir>,
}

/// Kept in each build's folder.
#[derive(Serialize, Deserialize)]
struct Manifest {
    log: String,
    /// Of the other files, to notice an entry that was damaged.
    size: Size,
}

fn manifest(folder: &Path) -> Option<Manifest> {
    let json = fs::read(folder.join("manifest.json")).ok()?;
    serde_json::from_slice(&json)
        .ok()
        .filter(|manifest: &Manifest| manifest.size.0 + json.len() as u64 == size_of_tree(folder).0)
}

pub fn require_space(folder: &Path) -> Result<()> {
    match rustix::fs::statvfs(folder) {
        Ok(disk) if disk.f_blocks > 0 && disk.f_bavail.saturating_mul(disk.f_frsize) < ROOM.0 => out_of_space(folder),
        _ => Ok(()),
    }
}

fn out_of_space(folder: &Path) -> Result<()> {
    bail!(System, "no space left on the disk that holds {}; free some, or set JUDGE_CACHE_DIR", folder.display())
}

impl Plan<'_> {
    /// Covers all but the files that the compiler will turn out to read.
    fn key(&self) -> Key {
        let Bundle { files, in_place, main, class, .. } = self.bundle;
        let key = self.language.map_or_else(Key::new, |(_, toolchain)| toolchain.key.clone());
        let optional = in_place.as_ref().map(|folder| dependencies::optional_includes(&files[main], folder));
        let sanitized = self.flavour == Flavour::Sanitized;
        let key = key.with_debug(&(sanitized, in_place, main, class, optional, &self.source.setting.header_folders));
        files.iter().fold(key, |key, (name, content)| key.with_debug(name).with(content))
    }
}

/// A file name that no compiler takes for an option.
fn as_operand(name: &Path) -> OsString {
    let is_plain = !name.as_os_str().as_encoded_bytes().starts_with(b"-")
        && !name.as_os_str().as_encoded_bytes().starts_with(b"@");
    if is_plain { name.into() } else { Path::new(".").join(name).into() }
}

/// When a file or folder last changed, by the file system's own clock.
fn changed_at(path: &Path) -> Option<(i64, i64)> {
    fs::metadata(path).ok().map(|file| (file.ctime(), file.ctime_nsec()))
}

impl Builder {
    pub(super) fn obtain(&self, slot: &mut Slot, plan: &Plan) -> Result<std::result::Result<Artifact, CompileError>> {
        // A compiler that could read the answers may have built them in.
        let sees_answers = !self.confined || plan.source.setting.trusted_with.is_some();
        let (cache, key) = (self.cache(), plan.key().with_debug(&sees_answers));
        let list_name = format!("{}.json", key.hex());
        let artifact = |folder: PathBuf, identity, log, mut headers: Vec<PathBuf>, transient| {
            headers.retain(|path| !dependencies::is_system(path));
            Artifact { folder, identity, log, headers, transient }
        };
        if let Some(read) = cache.read_json::<Vec<OsString>>(Section::Builds, &list_name) {
            let read: Vec<PathBuf> = read.into_iter().map(Into::into).collect();
            let identity = dependencies::fingerprint(&key, &read).hex();
            if let Some(folder) = cache.find(Section::Builds, &identity)
                && let Some(manifest) = manifest(&folder)
            {
                return Ok(Ok(artifact(folder, identity, manifest.log, read, None)));
            }
        }

        let draft = cache.draft()?;
        let started = changed_at(draft.path());
        let header = plan.language.filter(|_| plan.flavour != Flavour::Sanitized && plan.bundle.sources.len() == 1);
        let header = header.and_then(|(language, toolchain)| {
            self.precompiled_for(&plan.bundle.files[&plan.bundle.main], language, toolchain)
        });
        let log = match self.compile(slot, plan, draft.path(), header.as_deref())? {
            Ok(log) => log,
            Err(refusal) => return Ok(Err(refusal)),
        };
        let folder = plan.bundle.in_place.clone().unwrap_or_else(|| draft.path().join("source"));
        let rule = fs::read(draft.path().join("program.d")).unwrap_or_default();
        let mut read: Vec<PathBuf> = dependencies::parse(&rule).into_iter().map(|path| folder.join(path)).collect();
        read.extend(header.iter().flat_map(|folder| precompiled::made_from(folder)));
        read.retain(|path| !path.starts_with(draft.path()) && !path.starts_with(cache.path(Section::Toolchains, "")));
        let identity = dependencies::fingerprint(&key, &read).hex();

        // A file that was saved during the build may or may not be in it, so such a build is used once.
        let main_changed = plan.bundle.in_place.is_some()
            && fs::read(folder.join(&plan.bundle.main)).ok().as_ref() != plan.bundle.files.get(&plan.bundle.main);
        if plan.flavour == Flavour::Transient
            || main_changed
            || read.iter().any(|path| changed_at(path).is_none_or(|at| Some(at) > started))
        {
            let once = Key::new().with(identity).with_debug(&(draft.path(), started)).hex();
            return Ok(Ok(artifact(draft.path().into(), once, log, read, Some(draft))));
        }
        let record = Manifest { log, size: size_of_tree(draft.path()) };
        let path = draft.path().join("manifest.json");
        fs::write(&path, serde_json::to_vec(&record).cannot("encode a cache entry")?).at("write", &path)?;
        cache.evict_unless(Section::Builds, &identity, |folder| manifest(folder).is_some());
        let folder = cache.publish(draft, Section::Builds, &identity)?;
        cache.write_json(Section::Builds, &list_name, &os_words(&read));
        Ok(Ok(artifact(folder, identity, record.log, read, None)))
    }

    /// Builds into `out`, and returns what the compiler said.
    fn compile(
        &self,
        slot: &mut Slot,
        plan: &Plan,
        out: &Path,
        header: Option<&Path>,
    ) -> Result<std::result::Result<String, CompileError>> {
        if plan.bundle.in_place.is_none() {
            plan.bundle.write_to(&out.join("source"))?;
        }
        let Some((mut run, bounds)) = self.run_compiler(slot, plan, out, header)? else {
            return Ok(Ok(String::new()));
        };
        let said = |run: &Run| -> Result<String> {
            Ok(text::prose(&[&run.output.slice(0, 1 << 16)?[..], &run.stderr].concat()))
        };
        if header.is_some()
            && !run.succeeded()
            && ["PCH", ".gch", "precompiled", "internal compiler error"]
                .iter()
                .any(|word| said(&run).is_ok_and(|log| log.contains(word)))
        {
            run = self.run_compiler(slot, plan, out, None)?.map_or(run, |(again, _)| again);
        }
        let log = said(&run)?;
        let cause = match run.ending {
            Ending::Exited(0) => {
                executable::write_again(&out.join("program"));
                return Ok(Ok(log));
            }
            Ending::Exited(_) if !log.is_empty() => String::new(),
            Ending::Stopped(Stop::Cpu | Stop::Wall) => {
                format!("the compiler was stopped after {}\n", show_time(bounds.cpu))
            }
            Ending::Stopped(Stop::Memory) => {
                format!("the compiler was stopped at its memory cap of {}\n", bounds.memory)
            }
            other => format!("the compiler {other}\n"),
        };
        require_space(out)?;
        if ["No space left on device", "Disk quota exceeded", "File size limit exceeded"]
            .iter()
            .any(|words| log.contains(words))
        {
            out_of_space(out)?;
        }
        Ok(Err(CompileError((cause + &log).trim_end().into())))
    }

    /// `None` if there is nothing to run.
    fn run_compiler(
        &self,
        slot: &mut Slot,
        plan: &Plan,
        out: &Path,
        header: Option<&Path>,
    ) -> Result<Option<(Run, Bounds)>> {
        let Plan { source, bundle, .. } = plan;
        let temporary = self.cache().draft()?;
        let mut access = Access {
            read: vec!["/".into()],
            list: vec!["/".into()],
            write: vec![out.into(), temporary.path().into()],
            hidden: plan.hidden.clone(),
            ..Access::default()
        };
        let mut env: BTreeMap<OsString, OsString> = std::env::vars_os().collect();
        // The messages are read by this program too, and ccache would want to write to its own folder.
        env.extend([
            ("TMPDIR".into(), temporary.path().into()),
            ("LC_MESSAGES".into(), "C".into()),
            ("CCACHE_DISABLE".into(), "1".into()),
        ]);
        env.retain(|name, _| {
            !["MAKEFLAGS", "MFLAGS", "CARGO_MAKEFLAGS", "LANGUAGE"].iter().any(|dropped| name == dropped)
        });
        let words = match plan.language {
            None if bundle.files.contains_key(Path::new("build")) => os_words([out.join("source/build")]),
            Some((language, toolchain)) if !language.compile.is_empty() => {
                let shared = self.cache().path(Section::Toolchains, &format!("{}-shared", toolchain.key.hex()));
                if !language.compile_env.is_empty() {
                    fs::create_dir_all(&shared).at("write in", &shared)?;
                    access.write.push(shared.clone());
                }
                let folders = source.setting.header_folders.iter().map(PathBuf::as_path).chain(header);
                let values = BTreeMap::from([
                    ("flags", os_words(self.flags(language, toolchain, plan.flavour))),
                    ("includes", folders.flat_map(|folder| ["-I".into(), folder.into()]).collect()),
                    ("server", toolchain.server.clone()),
                    ("sources", bundle.sources.iter().map(|name| as_operand(name)).collect()),
                    ("main", vec![as_operand(&bundle.main)]),
                    ("out", os_words([out])),
                    ("cache", os_words([shared])),
                ]);
                for (name, value) in &language.compile_env {
                    env.insert(name.into(), expand(std::slice::from_ref(value), &values).join(" ".as_ref()));
                }
                let mut words = expand(&language.compile, &values);
                if let Some(compiler) = &toolchain.compiler {
                    words[0] = compiler.path.clone().into();
                }
                words
            }
            _ => return Ok(None),
        };
        let mut compiler = Program::new(&format!("the compiler for {}", source.name), words, access);
        compiler.env = env.into_iter().collect();
        compiler.folder = Some(bundle.in_place.clone().unwrap_or_else(|| out.join("source")));
        let time = source.setting.compile_time.unwrap_or(COMPILE_TIME);
        let bounds = Bounds {
            cpu: time,
            wall: time,
            memory: source.setting.compile_memory.unwrap_or(COMPILE_MEMORY),
            output: LARGEST_PROGRAM,
        };
        Ok(Some((slot.compile(&Job::new(&compiler, &Blob::default(), bounds))?, bounds)))
    }
}
