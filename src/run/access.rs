//! Which files a confined program may touch.
//!
//! Confinement is an allow-list, and cannot take back part of a folder that it allows. So a folder that holds
//! test data is replaced by its other contents.

use std::collections::HashSet;
use std::path::{Path, PathBuf};
use std::sync::Arc;

/// The files that no program may read: inputs and answers, or folders of them. Paths are absolute.
pub type Hidden = Arc<Vec<Arc<Path>>>;

#[derive(Clone, Debug, Default)]
pub struct Access {
    pub read: Vec<PathBuf>,
    /// Folders whose names may be listed, though not their files read.
    pub list: Vec<PathBuf>,
    /// Besides the scratch folder.
    pub write: Vec<PathBuf>,
    pub hidden: Hidden,
}

/// What runtimes need of the system. The rest of `/usr` and `/etc` may hold the user's own files.
const SYSTEM: &str = "/bin /sbin /lib /lib32 /lib64 /nix/store /gnu/store \
    /usr/bin /usr/sbin /usr/lib /usr/lib32 /usr/lib64 /usr/libexec /usr/share \
    /usr/local/bin /usr/local/lib /usr/local/lib64 /usr/local/libexec /usr/local/share \
    /etc/ld.so.cache /etc/alternatives /etc/localtime /etc/passwd /etc/ssl/openssl.cnf /etc/pki/tls/openssl.cnf \
    /etc/crypto-policies /sys/devices/system/cpu /sys/kernel/mm/transparent_hugepage";

impl Access {
    /// Reading the system's programs and libraries, and `paths`.
    pub fn system_and(paths: impl IntoIterator<Item = PathBuf>, hidden: &Hidden) -> Self {
        let read = SYSTEM.split_whitespace().map(PathBuf::from).chain(paths).collect();
        Self { read, hidden: hidden.clone(), ..Self::default() }
    }

    /// The paths to allow, none of which has a hidden file below it.
    pub(super) fn readable(&self) -> Vec<PathBuf> {
        let mut allowed = Vec::new();
        for root in self.read.iter().filter_map(|path| path.canonicalize().ok()) {
            let prefix = root.as_os_str().as_encoded_bytes();
            let below = self.hidden.iter().filter(|path| path.as_os_str().as_encoded_bytes().starts_with(prefix));
            let hidden: HashSet<&Path> = below.map(|path| &**path).collect();
            let holders: HashSet<&Path> = hidden.iter().flat_map(|path| path.ancestors().skip(1)).collect();
            carve(root, &hidden, &holders, &mut allowed);
        }
        allowed.sort();
        allowed.dedup();
        allowed
    }
}

fn carve(path: PathBuf, hidden: &HashSet<&Path>, holders: &HashSet<&Path>, allowed: &mut Vec<PathBuf>) {
    if hidden.contains(path.as_path()) {
        return;
    }
    if !holders.contains(path.as_path()) {
        return allowed.push(path);
    }
    for entry in std::fs::read_dir(&path).into_iter().flatten().flatten() {
        // A link is followed when it is opened, and its target is then judged on its own.
        if entry.file_type().is_ok_and(|kind| !kind.is_symlink()) {
            carve(entry.path(), hidden, holders, allowed);
        }
    }
}
