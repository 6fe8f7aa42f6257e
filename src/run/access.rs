//! Which files a confined program may touch.
//!
//! Confinement is an allow-list, and cannot take back part of a folder that it allows. So a folder that holds
//! test data is replaced by its other contents, less what editors and tools leave lying about.

use std::collections::HashSet;
use std::path::{Path, PathBuf};
use std::sync::{Arc, OnceLock};

/// The files that no program may read: inputs and answers, or folders of them. Paths are absolute.
pub type Hidden = Arc<Vec<Arc<Path>>>;

#[derive(Clone, Debug, Default)]
pub struct Access {
    pub read: Vec<PathBuf>,
    /// Folders whose names may be listed, though not their files read.
    pub list: Vec<PathBuf>,
    /// Besides the scratch folder.
    pub write: Vec<PathBuf>,
    /// Whether it must move files from one of those folders to another.
    pub moves_files: bool,
    pub hidden: Hidden,
    /// Hidden too, from this one program.
    pub withheld: Vec<PathBuf>,
    /// Worked out at the first run: a worker loads a program again each time that it comes back to it.
    allowed: OnceLock<Vec<PathBuf>>,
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

    /// Reading all but `hidden`, as a compiler must: headers can be anywhere.
    pub fn all_but(hidden: &Hidden) -> Self {
        Self { read: vec!["/".into()], list: vec!["/".into()], hidden: hidden.clone(), ..Self::default() }
    }

    /// Whether a path is in one of the system's folders, which every program may read.
    pub fn is_system(path: &Path) -> bool {
        SYSTEM.split_whitespace().any(|folder| path.starts_with(folder))
    }

    /// What is left of `root` once all that is hidden is cut out: files, links and whole folders.
    pub fn parts_of(&self, root: &Path) -> Vec<PathBuf> {
        let Ok(root) = root.canonicalize() else { return Vec::new() };
        let prefix = root.as_os_str().as_encoded_bytes();
        let denied = self.hidden.iter().map(|path| &**path).chain(self.withheld.iter().map(PathBuf::as_path));
        let hidden: HashSet<&Path> =
            denied.filter(|path| path.as_os_str().as_encoded_bytes().starts_with(prefix)).collect();
        let holders: HashSet<&Path> = hidden.iter().flat_map(|path| path.ancestors().skip(1)).collect();
        let mut parts = Vec::new();
        carve(root, &hidden, &holders, &mut parts);
        parts
    }

    /// The paths to allow, none of which has a hidden file below it.
    pub(super) fn readable(&self) -> Vec<PathBuf> {
        let work_out = || {
            let mut allowed: Vec<PathBuf> = self.read.iter().flat_map(|root| self.parts_of(root)).collect();
            // A link is followed when it is opened, and its target is then judged on its own.
            allowed.retain(|path| !path.is_symlink());
            allowed.sort();
            allowed.dedup();
            allowed
        };
        self.allowed.get_or_init(work_out).clone()
    }
}

/// Whether an entry is an editor's swap file or backup, or Python's compiled modules.
fn is_litter(entry: &std::fs::DirEntry) -> bool {
    let name = entry.file_name();
    let name = name.to_string_lossy();
    if entry.file_type().is_ok_and(|kind| kind.is_dir()) {
        return name == "__pycache__";
    }
    let is_swap = name.starts_with('.') && [".swp", ".swo", ".swx"].iter().any(|end| name.ends_with(end));
    let is_autosave = name.starts_with(".#") || name.starts_with('#') && name.ends_with('#');
    is_swap || is_autosave || name.ends_with('~') || name == ".DS_Store"
}

fn carve(path: PathBuf, hidden: &HashSet<&Path>, holders: &HashSet<&Path>, parts: &mut Vec<PathBuf>) {
    if hidden.contains(path.as_path()) {
        return;
    }
    if !holders.contains(path.as_path()) || path.is_symlink() {
        parts.push(path);
        return;
    }
    for entry in std::fs::read_dir(&path).into_iter().flatten().flatten() {
        if !is_litter(&entry) {
            carve(entry.path(), hidden, holders, parts);
        }
    }
}
