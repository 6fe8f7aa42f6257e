//! The allow-list of files, built once per program. Each run enters it as a domain of its own, which also
//! keeps the run from signalling or inspecting any process outside it.

use std::os::fd::OwnedFd;
use std::path::{Path, PathBuf};

use landlock::{
    ABI, Access, AccessFs, AccessNet, Ruleset, RulesetAttr, RulesetCreatedAttr, RulesetError, Scope, path_beneath_rules,
};

use crate::run::wire::Invocation;

/// The newest set of rights that the rules were written for. Older kernels enforce what they know of it.
const RIGHTS: ABI = ABI::V9;
/// From this version on, a socket in the file system can be reached only where the rules allow writing.
pub const GUARDS_SOCKETS: u32 = 9;

/// The kernel's Landlock version, if it has Landlock and lets it be used.
pub fn version() -> Option<u32> {
    const ASK_VERSION: u32 = 1;
    // SAFETY: with this flag the call takes a null ruleset, and only returns a number.
    let version =
        unsafe { libc::syscall(libc::SYS_landlock_create_ruleset, std::ptr::null::<u8>(), 0usize, ASK_VERSION) };
    u32::try_from(version).ok().filter(|&version| version > 0)
}

/// Debian keeps the JVM's and Python's settings in `/etc`, under names with a version in them.
fn runtime_settings() -> impl Iterator<Item = PathBuf> {
    let listed = std::fs::read_dir("/etc").into_iter().flatten().flatten();
    let is_runtime = |name: &[u8]| [&b"java"[..], b"python", b"pypy"].iter().any(|start| name.starts_with(start));
    listed.filter(move |entry| is_runtime(entry.file_name().as_encoded_bytes())).map(|entry| entry.path())
}

pub fn ruleset(invocation: &Invocation, scratch: &Path) -> Result<Option<OwnedFd>, RulesetError> {
    let (read, all) = (AccessFs::from_read(RIGHTS), AccessFs::from_all(RIGHTS));
    let write = all & !(AccessFs::MakeChar | AccessFs::MakeBlock);
    let ruleset = Ruleset::default()
        .handle_access(all)?
        .handle_access(AccessNet::from_all(RIGHTS))?
        .scope(Scope::from_all(RIGHTS))?
        .create()?
        .add_rules(path_beneath_rules(&invocation.read, read))?
        .add_rules(path_beneath_rules(&invocation.list, AccessFs::ReadDir))?
        .add_rules(path_beneath_rules(runtime_settings(), read))?
        .add_rules(path_beneath_rules(["/proc", "/dev/zero", "/dev/random", "/dev/urandom"], read))?
        .add_rules(path_beneath_rules(&invocation.write, write))?
        .add_rules(path_beneath_rules([scratch, Path::new("/dev/null")], write))?;
    Ok(ruleset.into())
}
