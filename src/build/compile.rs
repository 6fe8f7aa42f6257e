//! Running a compiler.
//!
//! A compiler reads what the source tells it to, so it runs through a worker like any other program: under a
//! deadline and a memory cap, with no network, unable to read the test data or to write outside its draft.

use std::collections::BTreeMap;
use std::ffi::OsString;
use std::fs;
use std::path::{Path, PathBuf};
use std::time::Duration;

use super::language::Retry;
use super::stage::Bundle;
use super::toolchain::{Toolchain, expand, os_words};
use super::{Builder, CompileError, Flavour, Language, Source, executable, messages};
use crate::base::blob::Blob;
use crate::base::cache::Section;
use crate::base::error::{Context, Result, bail};
use crate::base::text;
use crate::base::units::{Size, show_time};
use crate::run::{Access, Bounds, Ending, Hidden, Job, Program, Run, Slot, Stop};

const COMPILE_TIME: Duration = Duration::from_secs(60);
const COMPILE_MEMORY: Size = Size::mib(2048);
pub const LARGEST_PROGRAM: Size = Size::mib(1024);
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

/// The shortcuts that one run of the compiler takes. Each is given up if the compiler fails in its way.
#[derive(Clone, Copy)]
struct Shortcuts<'a> {
    /// The folder of a precompiled header.
    header: Option<&'a Path>,
    links_statically: bool,
}

/// What a compiler says when it cannot use a precompiled header.
const HEADER_FAULTS: [&str; 4] = ["PCH", ".gch", "precompiled", "internal compiler error"];
/// What a linker says when a static library lies out of reach behind a huge array, or has a name that the source has.
const STATIC_FAULTS: [&str; 5] =
    ["relocation truncated", "relocation overflow", "failed to convert GOTPCREL", "out of range: ", ".a("];

/// Whether a source has a variable named after a function that the C library calls on its own. A static library would
/// call the variable, where a shared one keeps to its function.
fn declares_library_name(text: &[u8]) -> bool {
    const NAMES: &str = "getenv memchr memcmp memmove mempcpy memrchr stpcpy strchr strchrnul strcmp strcpy strcspn \
        strdup strlen strncmp strnlen strrchr strspn strstr";
    NAMES.split_whitespace().any(|name| {
        let mut following = memchr::memmem::find_iter(text, name).map(|place| &text[place + name.len()..]);
        following.any(|rest| matches!(rest.trim_ascii_start().first(), Some(b';' | b',' | b'=' | b'[')))
    })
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
    /// Where the compiler runs, when it builds into `out`.
    pub fn working_folder(&self, out: &Path) -> PathBuf {
        self.bundle.in_place.clone().unwrap_or_else(|| out.join("source"))
    }

    /// What comes of a build that the compiler let pass: its log with our remarks, unless the site would refuse it.
    fn conclude(&self, mut log: String, retries: &[&Retry]) -> std::result::Result<String, CompileError> {
        let Some((language, _)) = self.language else { return Ok(log) };
        if let Some(refusal) = messages::fatal_warning(&log, language) {
            return Err(CompileError(refusal));
        }
        let has_line = |start: &str| {
            let mut lines = self.bundle.files.values().flat_map(|text| text.split(|&byte| byte == b'\n'));
            lines.any(|line| line.trim_ascii_start().starts_with(start.as_bytes()))
        };
        let on_lines = language.remarks.iter().filter(|(start, _)| has_line(start)).map(|(_, remark)| remark);
        for remark in retries.iter().flat_map(|retry| &retry.remark).chain(on_lines) {
            log += &format!("\n{}{remark}", messages::REMARK);
        }
        Ok(log)
    }
}

impl Retry {
    /// Goes by the compiler's own words, and not by the lines of the source that it quotes.
    fn is_called_for(&self, log: &str) -> bool {
        let mut messages = log.lines().filter(|line| !line.starts_with(' '));
        messages.any(|message| self.when.iter().any(|words| message.contains(words)))
    }
}

/// A compiler, which may read all but `hidden` and write only in `writable`. Its temporary files go in the first of those.
pub fn compiler(
    name: &str,
    words: Vec<OsString>,
    hidden: &Hidden,
    writable: Vec<PathBuf>,
    settings: Vec<(OsString, OsString)>,
) -> Program {
    let mut env: BTreeMap<OsString, OsString> = std::env::vars_os().collect();
    env.retain(|name, _| !["MAKEFLAGS", "MFLAGS", "CARGO_MAKEFLAGS", "LANGUAGE"].iter().any(|dropped| name == dropped));
    env.extend(writable.first().map(|folder| ("TMPDIR".into(), folder.into())));
    // The messages are read by this program too, and ccache would want to write to its own folder.
    env.extend([("LC_MESSAGES".into(), "C".into()), ("CCACHE_DISABLE".into(), "1".into())]);
    env.extend(settings);
    let mut compiler = Program::new(name, words, Access::all_but(hidden));
    compiler.access.write = writable;
    compiler.env = env.into_iter().collect();
    compiler
}

/// A file name that no compiler takes for an option.
fn as_operand(name: &Path) -> OsString {
    let is_plain = !name.as_os_str().as_encoded_bytes().starts_with(b"-")
        && !name.as_os_str().as_encoded_bytes().starts_with(b"@");
    if is_plain { name.into() } else { Path::new(".").join(name).into() }
}

impl Builder {
    /// Builds into `out`, and returns what the compiler said.
    pub(super) fn compile(
        &self,
        slot: &mut Slot,
        plan: &Plan,
        out: &Path,
        header: Option<&Path>,
    ) -> Result<std::result::Result<String, CompileError>> {
        if plan.bundle.in_place.is_none() {
            plan.bundle.write_to(&out.join("source"))?;
        }
        let is_clashing = plan.bundle.files.values().any(|text| declares_library_name(text));
        let mut shortcuts = Shortcuts { header, links_statically: plan.flavour != Flavour::Sanitized && !is_clashing };
        let mut untried = Vec::from_iter(plan.language.iter().flat_map(|(language, _)| &language.retries));
        let mut retries = Vec::new();
        let (run, bounds, log) = loop {
            let Some((run, bounds)) = self.run_compiler(slot, plan, out, shortcuts, &retries)? else {
                return Ok(Ok(String::new()));
            };
            let log = text::prose(&[&run.output.slice(0, 1 << 16)?[..], &run.stderr].concat());
            let failed_with = |signs: &[&str]| !run.succeeded() && signs.iter().any(|sign| log.contains(sign));
            if shortcuts.header.is_some() && failed_with(&HEADER_FAULTS) {
                tracing::debug!("build of {}: again, without the precompiled header", plan.source.name);
                shortcuts.header = None;
            } else if shortcuts.links_statically && failed_with(&STATIC_FAULTS) {
                tracing::debug!("build of {}: again, linked dynamically", plan.source.name);
                shortcuts.links_statically = false;
            } else if let Some(place) = untried.iter().position(|retry| !run.succeeded() && retry.is_called_for(&log)) {
                tracing::debug!("build of {}: again, with {:?}", plan.source.name, untried[place].add_flags);
                retries.push(untried.remove(place));
            } else {
                break (run, bounds, log);
            }
        };
        let cause = match run.ending {
            Ending::Exited(0) => {
                executable::write_again(&out.join("program"));
                return Ok(plan.conclude(log, &retries));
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
        self.cache().require_intact()?;
        require_space(out)?;
        if ["No space left on device", "Disk quota exceeded", "File size limit exceeded"]
            .iter()
            .any(|words| log.contains(words))
        {
            out_of_space(out)?;
        }
        let is_graded = !plan.source.setting.graders.files.is_empty();
        let advice = plan.language.and_then(|(language, _)| messages::advice(&log, language, is_graded));
        let cause = advice.map_or(cause, |advice| format!("hint: {advice}\n"));
        Ok(Err(CompileError((cause + &log).trim_end().into())))
    }

    /// `None` if there is nothing to run.
    fn run_compiler(
        &self,
        slot: &mut Slot,
        plan: &Plan,
        out: &Path,
        shortcuts: Shortcuts,
        retries: &[&Retry],
    ) -> Result<Option<(Run, Bounds)>> {
        let Plan { source, bundle, .. } = plan;
        let temporary = self.cache().draft()?;
        let (mut writable, mut settings) = (vec![temporary.path().to_owned(), out.into()], Vec::new());
        let words = match plan.language {
            None if bundle.files.contains_key(Path::new("build")) => os_words([out.join("source/build")]),
            Some((language, toolchain)) if !language.compile.is_empty() => {
                let shared = self.cache().path(Section::Toolchains, &format!("{}-shared", toolchain.key.hex()));
                if !language.compile_env.is_empty() {
                    fs::create_dir_all(&shared).at("write in", &shared)?;
                    writable.push(shared.clone());
                }
                let folders = source.setting.header_folders.iter().map(PathBuf::as_path).chain(shortcuts.header);
                let mut flags = self.flags(language, toolchain, plan.flavour);
                if plan.flavour != Flavour::Sanitized && !shortcuts.links_statically {
                    flags.truncate(flags.len() - toolchain.abilities.static_flags.len());
                }
                if retries.iter().any(|retry| language.has_standard(&retry.add_flags)) {
                    flags.retain(|flag| !language.has_standard(std::slice::from_ref(flag)));
                }
                flags.extend(retries.iter().flat_map(|retry| retry.add_flags.clone()));
                let mut includes = Vec::from_iter(folders.flat_map(|folder| ["-I".into(), folder.into()]));
                includes.extend(bundle.home.iter().flat_map(|home| ["-iquote".into(), home.into()]));
                let mut linked = toolchain.server.clone();
                if plan.flavour == Flavour::Instrumented {
                    linked.extend(self.counter_words(language, toolchain)?);
                }
                let values = BTreeMap::from([
                    ("flags", os_words(flags)),
                    ("includes", includes),
                    ("server", linked),
                    ("sources", bundle.sources.iter().map(|name| as_operand(name)).collect()),
                    ("main", vec![as_operand(&bundle.main)]),
                    ("out", os_words([out])),
                    ("cache", os_words([shared])),
                ]);
                for (name, value) in &language.compile_env {
                    settings.push((name.into(), expand(std::slice::from_ref(value), &values).join(" ".as_ref())));
                }
                let mut words = expand(&language.compile, &values);
                if let Some(compiler) = &toolchain.compiler {
                    words[0] = compiler.path.clone().into();
                }
                words
            }
            _ => return Ok(None),
        };
        let mut compiler =
            compiler(&format!("the compiler for {}", source.name), words, plan.hidden, writable, settings);
        compiler.folder = Some(plan.working_folder(out));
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
