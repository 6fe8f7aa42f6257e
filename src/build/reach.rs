//! All that a program may read as it runs, and a hash of it.

use std::collections::VecDeque;
use std::fs::{self, Metadata};
use std::os::unix::fs::{FileTypeExt, MetadataExt};
use std::path::{Path, PathBuf};

use crate::base::cache::Key;
use crate::base::files;
use crate::base::units::Size;
use crate::run::Access;

/// With more files and folders of the user's than this, a program has no fingerprint.
const MOST_ENTRIES: usize = 2000;
/// A larger file counts by its stamp, and so does every file once `MOST_HASHED` has been read.
const LARGEST_HASHED: Size = Size::mib(1);
const MOST_HASHED: Size = Size::mib(8);
/// A folder of libraries is opened further only while fewer of its entries than this have been seen.
const LIBRARY_ENTRIES: usize = 1000;

/// What a program may read besides its build, by how closely each is looked at.
#[derive(Debug, Default)]
pub struct Reach {
    /// The user's files and folders: every file counts.
    pub own: Vec<PathBuf>,
    /// Installed packages: stamps, from the top down as far as is cheap. Installing one changes the top.
    pub libraries: Vec<PathBuf>,
    /// Parts of a toolchain: one stamp each.
    pub toolchain: Vec<PathBuf>,
}

impl Reach {
    /// `key` with the present state of what `access` leaves readable. The error says why there is none.
    pub fn state(&self, key: Key, access: &Access) -> Result<Key, String> {
        let mut walk = Walk { key, access, entries: 0, hashed: 0, linked: Vec::new() };
        let mut roots: Vec<PathBuf> = Vec::new();
        for root in &self.own {
            let real = root.canonicalize().ok();
            walk.add(root, real.as_deref().unwrap_or(Path::new("")).as_os_str().as_encoded_bytes());
            roots.extend(real);
        }
        // One root is often inside another, as a checker's folder is inside its problem's.
        let mut parts: Vec<PathBuf> = roots.iter().flat_map(|root| access.parts_of(root)).collect();
        parts.sort();
        parts.dedup_by(|inner, outer| inner.starts_with(outer));
        walk.linked = roots;
        parts.iter().try_for_each(|part| walk.own(part))?;
        self.libraries.iter().try_for_each(|root| walk.library(root))?;
        self.toolchain.iter().for_each(|path| walk.add(path, files::stamp(path)));
        Ok(walk.key)
    }
}

struct Walk<'a> {
    key: Key,
    access: &'a Access,
    entries: usize,
    hashed: u64,
    /// The roots, and the targets of the links that were followed: a link to one of these adds nothing.
    linked: Vec<PathBuf>,
}

fn listed(folder: &Path) -> Result<Vec<PathBuf>, String> {
    let entries = fs::read_dir(folder).and_then(|entries| entries.map(|entry| Ok(entry?.path())).collect());
    let mut paths: Vec<PathBuf> = entries.map_err(|_| format!("{} cannot be listed", files::shown(folder)))?;
    paths.sort();
    Ok(paths)
}

impl Walk<'_> {
    fn add(&mut self, path: &Path, state: impl AsRef<[u8]>) {
        self.key = self.key.clone().with_path(path).with(state);
    }

    fn own(&mut self, path: &Path) -> Result<(), String> {
        self.entries += 1;
        if self.entries > MOST_ENTRIES {
            return Err(format!("it may read more than {MOST_ENTRIES} files, such as {}", files::shown(path)));
        }
        let file = fs::symlink_metadata(path).map_err(|_| format!("{} cannot be read", files::shown(path)))?;
        self.add(path, file.mode().to_le_bytes());
        if file.is_dir() {
            listed(path)?.iter().try_for_each(|inner| self.own(inner))
        } else if file.is_symlink() {
            self.link(path)
        } else if file.is_file() {
            self.file(path, &file);
            Ok(())
        } else if file.file_type().is_socket() {
            Ok(())
        } else {
            Err(format!("{} is a pipe or a device", files::shown(path)))
        }
    }

    fn file(&mut self, path: &Path, file: &Metadata) {
        let is_cheap = file.len() <= LARGEST_HASHED.0 && self.hashed < MOST_HASHED.0;
        match is_cheap.then(|| fs::read(path)) {
            Some(Ok(content)) => {
                self.hashed += file.len();
                self.add(path, content);
            }
            _ => self.add(path, files::stamp(path)),
        }
    }

    /// A link out of the roots can be followed wherever confinement is off, so its target counts too.
    fn link(&mut self, path: &Path) -> Result<(), String> {
        let Ok(target) = path.canonicalize() else { return Ok(()) };
        self.add(path, target.as_os_str().as_encoded_bytes());
        if self.linked.iter().any(|known| target.starts_with(known)) || Access::is_system(&target) {
            return Ok(());
        }
        self.linked.push(target.clone());
        self.access.parts_of(&target).iter().try_for_each(|part| self.own(part))
    }

    fn library(&mut self, root: &Path) -> Result<(), String> {
        let mut pending = VecDeque::from(self.access.parts_of(root));
        pending.make_contiguous().sort();
        let mut seen = pending.len();
        while let Some(path) = pending.pop_front() {
            if seen < LIBRARY_ENTRIES && path.is_dir() {
                let mut inside = listed(&path)?;
                // Python checks its compiled modules against their sources, which are counted.
                inside.retain(|inner| !inner.ends_with("__pycache__"));
                seen += inside.len();
                pending.extend(inside);
            } else {
                self.add(&path, files::stamp(&path));
            }
        }
        Ok(())
    }
}

#[cfg(test)]
mod tests {
    use std::sync::Arc;
    use std::time::Duration;

    use super::*;

    struct Folder(tempfile::TempDir);

    impl Folder {
        fn new() -> Self {
            Self(tempfile::tempdir().unwrap())
        }

        fn path(&self, inner: &str) -> PathBuf {
            self.0.path().canonicalize().unwrap().join(inner)
        }

        fn write(&self, inner: &str, content: impl AsRef<[u8]>) -> &Self {
            fs::create_dir_all(files::folder_of(&self.path(inner))).unwrap();
            fs::write(self.path(inner), content).unwrap();
            self
        }

        /// Of a program that may read `own` and `packages`, but not `own/1.ans`.
        fn state(&self) -> Option<String> {
            let reach =
                Reach { own: vec![self.path("own")], libraries: vec![self.path("packages")], toolchain: vec![] };
            let access = Access::all_but(&Arc::new(vec![self.path("own/1.ans").into()]));
            reach.state(Key::new(), &access).ok().map(|key| key.hex())
        }
    }

    #[test]
    fn every_change_to_what_can_be_read_counts() {
        let folder = Folder::new();
        let large = vec![0; LARGEST_HASHED.0 as usize + 1];
        folder.write("own/a", "1").write("own/b", "2").write("outside", "1").write("own/large", &large);
        let link = |target: &str| {
            let _ = fs::remove_file(folder.path("own/link"));
            std::os::unix::fs::symlink(target, folder.path("own/link")).unwrap();
        };
        let changes: [&dyn Fn(); 11] = [
            &|| _ = folder.write("own/a", "3"),
            &|| _ = folder.write("own/deep/er/.hidden", ""),
            &|| fs::rename(folder.path("own/deep/er"), folder.path("own/deep/est")).unwrap(),
            &|| _ = folder.write("own/large", [&large[..], b"1"].concat()),
            &|| link("a"),
            &|| link("b"),
            &|| link("../outside"),
            &|| _ = folder.write("outside", "2"),
            &|| _ = folder.write("packages/p/m.py", "1"),
            &|| _ = folder.write("packages/p/m.py", "22"),
            &|| link(".."),
        ];
        let mut states = vec![folder.state().unwrap()];
        for (place, change) in changes.iter().enumerate() {
            change();
            let state = folder.state().unwrap();
            assert!(!states.contains(&state), "change {place} went unnoticed");
            states.push(state);
        }
    }

    #[test]
    fn what_is_denied_or_only_touched_does_not_count() {
        let folder = Folder::new();
        let before = folder.write("own/a", "1").write("own/1.ans", "1").state();
        folder.write("own/a", "1").write("own/1.ans", "2").write("own/.a.swp", "").write("own/__pycache__/a.pyc", "");
        assert!(before.is_some() && before == folder.state());
    }

    #[test]
    fn past_the_limits_of_hashing_a_file_counts_by_its_stamp() {
        let (folder, full) = (Folder::new(), vec![0; LARGEST_HASHED.0 as usize]);
        let counts_when_touched = |name: &str| {
            let (before, file) = (folder.state(), fs::File::open(folder.path(name)).unwrap());
            file.set_modified(file.metadata().unwrap().modified().unwrap() - Duration::from_secs(60)).unwrap();
            folder.state() != before
        };
        folder.write("own/-large", [&full[..], b"1"].concat()).write("own/last", "");
        (0..MOST_HASHED.0 / LARGEST_HASHED.0).for_each(|name| _ = folder.write(&format!("own/{name}"), &full));
        assert_eq!(["own/-large", "own/7", "own/last"].map(counts_when_touched), [true, false, true]);
    }

    #[test]
    fn libraries_are_opened_only_so_far() {
        let folder = Folder::new();
        let counts = |edited: &str| folder.state() != folder.write("packages/deep/m.py", edited).state();
        folder.write("packages/deep/m.py", "");
        (3..LIBRARY_ENTRIES).for_each(|name| _ = folder.write(&format!("packages/{name}"), ""));
        assert!(counts("1"));
        folder.write("packages/one more", "");
        assert!(!counts("22"));
    }

    #[test]
    fn too_many_files_or_a_pipe_cannot_be_vouched_for() {
        let folder = Folder::new();
        (0..MOST_ENTRIES).for_each(|name| _ = folder.write(&format!("own/{name}"), ""));
        assert!(folder.state().is_some());
        assert_eq!(folder.write("own/one more", "").state(), None);
        let folder = Folder::new();
        let pipe = folder.write("own/a", "").path("own/pipe");
        assert!(std::process::Command::new("mkfifo").arg(pipe).status().unwrap().success());
        assert_eq!(folder.state(), None);
    }
}
