//! The cache: builds, results and generated data, all of which can be made again.
//!
//! An entry is one file or folder in a section. It is made under `drafts` and renamed into place, so a
//! reader sees all of it or none. Every command holds a shared lock on the store, and entries are evicted
//! or cleaned away only by a command that can get the lock to itself.

use std::fs::{self, File};
use std::hash::{BuildHasher, RandomState};
use std::io;
use std::os::unix::fs::MetadataExt;
use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::{Duration, Instant, SystemTime};

use tempfile::TempDir;
use walkdir::WalkDir;

use super::blob::Blob;
use super::error::{Context, Result, bail, describe, error};
use super::files;
use super::notice::Notice;
use super::units::{Size, parse_size};

/// Everything lives in this one folder, so that `judge clean` is safe wherever `JUDGE_CACHE_DIR` points.
const STORE: &str = "judge-store-1";
const DRAFTS: &str = "drafts";
const LOCK: &str = "lock";
const DEFAULT_CAP: Size = Size::mib(2048);
/// How long `clean` waits for the commands that are using the store.
const CLEAN_WAIT: Duration = Duration::from_secs(10);

#[derive(Clone, Copy)]
pub enum Section {
    Builds,
    Toolchains,
    Results,
    Data,
    Problems,
}

impl Section {
    const ALL: [Self; 5] = [Self::Builds, Self::Toolchains, Self::Results, Self::Data, Self::Problems];

    fn name(self) -> &'static str {
        match self {
            Self::Builds => "builds",
            Self::Toolchains => "toolchains",
            Self::Results => "results",
            Self::Data => "data",
            Self::Problems => "problems",
        }
    }
}

/// The hash of everything that an entry depends on.
#[derive(Clone)]
pub struct Key(blake3::Hasher);

impl Key {
    pub fn new() -> Self {
        Self(blake3::Hasher::new()).with(env!("JUDGE_SOURCE_HASH"))
    }

    /// Adds a part. Its length goes in too, so that two lists of parts never run together.
    pub fn with(mut self, part: impl AsRef<[u8]>) -> Self {
        self.0.update(&(part.as_ref().len() as u64).to_le_bytes()).update(part.as_ref());
        self
    }

    /// Adds a value by its encoding. One that cannot be encoded makes a key that no entry will ever have.
    pub fn with_value(self, part: &impl serde::Serialize) -> Self {
        match postcard::to_stdvec(part) {
            Ok(encoded) => self.with(encoded),
            Err(_) => self.with(RandomState::new().hash_one(()).to_le_bytes()),
        }
    }

    pub fn with_path(self, path: &Path) -> Self {
        self.with(path.as_os_str().as_encoded_bytes())
    }

    pub fn hex(&self) -> String {
        self.0.finalize().to_hex()[..32].into()
    }
}

pub struct Cache {
    store: PathBuf,
    cap: Size,
    lock: File,
    grown: AtomicBool,
    /// Stands in for a cache that cannot be written.
    stand_in: Option<TempDir>,
}

impl Cache {
    /// Where the store is, whether or not it exists.
    pub fn location() -> PathBuf {
        let chosen = std::env::var_os("JUDGE_CACHE_DIR").filter(|path| !path.is_empty()).map(PathBuf::from);
        chosen.unwrap_or_else(|| dirs::cache_dir().unwrap_or_else(|| ".cache".into()).join("judge")).join(STORE)
    }

    pub fn open() -> Result<Self> {
        let cap = match std::env::var("JUDGE_CACHE_SIZE") {
            Ok(text) => parse_size(&text).map_err(|fault| error!("JUDGE_CACHE_SIZE: {fault}"))?,
            Err(_) => DEFAULT_CAP,
        };
        let wanted = Self::location();
        Self::open_at(&wanted, cap).or_else(|cause| {
            Notice::CacheNotWritable { path: wanted.display().to_string(), cause: describe(&cause) }.say();
            let stand_in = TempDir::with_prefix("judge-").at("write in", &std::env::temp_dir())?;
            let cache = Self::open_at(stand_in.path(), cap).at("write in", stand_in.path())?;
            Ok(Self { stand_in: Some(stand_in), ..cache })
        })
    }

    #[cfg(test)]
    pub fn in_folder(store: &Path) -> Self {
        Self::open_at(store, DEFAULT_CAP).unwrap()
    }

    fn open_at(store: &Path, cap: Size) -> io::Result<Self> {
        fs::create_dir_all(store)?;
        let lock = open_lock(store)?;
        // A file system without locks still works as a cache; it is just never trimmed.
        let _ = lock.lock_shared();
        fs::create_dir_all(store.join(DRAFTS))?;
        rustix::fs::access(store.join(DRAFTS), rustix::fs::Access::WRITE_OK)?;
        Ok(Self { store: store.canonicalize()?, cap, lock, grown: AtomicBool::new(false), stand_in: None })
    }

    /// Empties the store once no command is using it, and returns how much it held.
    ///
    /// The lock file stays: a command that is waiting for it must not end up with the lock of a removed file.
    pub fn clean(store: &Path) -> Result<Size> {
        if !store.exists() {
            return Ok(Size(0));
        }
        // A lock on the folder itself asks background work to give way.
        let request = File::open(store).at("read", store)?;
        let lock = open_lock(store).at("write in", store)?;
        let started = Instant::now();
        while let Err(fs::TryLockError::WouldBlock) = lock.try_lock() {
            let _ = request.try_lock();
            if started.elapsed() > CLEAN_WAIT {
                bail!("another judge command is using {}; run `judge clean` when it has ended", store.display());
            }
            if started.elapsed() > CLEAN_WAIT / 10 {
                Notice::CacheInUse.say();
            }
            std::thread::sleep(Duration::from_millis(20));
        }
        let size = size_of_tree(store);
        for entry in fs::read_dir(store).at("read", store)? {
            let path = entry.at("read", store)?.path();
            if path.is_dir() {
                fs::remove_dir_all(&path).at("remove", &path)?;
            } else if !path.ends_with(LOCK) {
                fs::remove_file(&path).at("remove", &path)?;
            }
        }
        Ok(size)
    }

    /// Whether `clean` is waiting for this command to end.
    pub fn is_awaited(&self) -> bool {
        File::open(&self.store).is_ok_and(|store| matches!(store.try_lock_shared(), Err(fs::TryLockError::WouldBlock)))
    }

    /// Fails if the store was deleted under this command. Its programs went with it, so their runs mean nothing.
    pub fn require_intact(&self) -> Result<()> {
        if self.lock.metadata().is_ok_and(|lock| lock.nlink() == 0) {
            bail!(System, "the cache {} was removed while in use; run the command again", self.store.display());
        }
        Ok(())
    }

    pub fn root(&self) -> &Path {
        &self.store
    }

    pub fn cap(&self) -> Size {
        self.cap
    }

    /// Whether entries outlive this command.
    pub fn lasts(&self) -> bool {
        self.stand_in.is_none()
    }

    pub fn path(&self, section: Section, name: &str) -> PathBuf {
        self.store.join(section.name()).join(name)
    }

    /// An entry, if it exists; it then counts as just used.
    pub fn find(&self, section: Section, name: &str) -> Option<PathBuf> {
        let path = self.path(section, name);
        let _ = File::open(&path).ok()?.set_modified(SystemTime::now());
        Some(path)
    }

    /// What `read` makes of an entry that is a folder. If that is missing, or `read` finds it damaged, `make` first
    /// fills a new one.
    pub fn get_or_make<T>(
        &self,
        section: Section,
        name: &str,
        read: impl Fn(&Path) -> Option<T>,
        make: impl FnOnce(&Path) -> Result<()>,
    ) -> Result<T> {
        if let Some(value) = self.find(section, name).and_then(|entry| read(&entry)) {
            tracing::debug!("cache hit: {}/{name}", section.name());
            return Ok(value);
        }
        tracing::debug!("cache miss: {}/{name}", section.name());
        let draft = self.draft()?;
        make(draft.path())?;
        self.evict_unless(section, name, |entry| read(entry).is_some());
        let entry = self.publish(draft, section, name)?;
        read(&entry).ok_or_else(|| {
            error!(System, "the cache entry {} was damaged as it was made; run the command again", entry.display())
        })
    }

    /// A folder to make an entry in, removed unless it is published.
    pub fn draft(&self) -> Result<TempDir> {
        self.require_intact()?;
        let drafts = self.store.join(DRAFTS);
        fs::create_dir_all(&drafts).and_then(|()| TempDir::with_prefix_in("d", &drafts)).at("write in", &drafts)
    }

    /// Makes a draft the entry `name`. If another command got there first, its entry stands.
    pub fn publish(&self, draft: TempDir, section: Section, name: &str) -> Result<PathBuf> {
        let path = self.path(section, name);
        self.grown.store(true, Ordering::Relaxed);
        match fs::create_dir_all(files::folder_of(&path)).and_then(|()| fs::rename(draft.path(), &path)) {
            Err(_) if path.is_dir() => Ok(path),
            outcome => outcome.at("write", &path).map(|()| path.clone()),
        }
    }

    /// Writes an entry that is a single file.
    pub fn write(&self, section: Section, name: &str, data: &Blob) -> Result<()> {
        self.require_intact()?;
        self.grown.store(true, Ordering::Relaxed);
        files::replace(&self.path(section, name), data)
    }

    pub fn read_json<T: serde::de::DeserializeOwned>(&self, section: Section, name: &str) -> Option<T> {
        serde_json::from_slice(&fs::read(self.find(section, name)?).ok()?).ok()
    }

    /// Keeps a value for later. Failing to do so costs only time, so it is a warning.
    pub fn write_json(&self, section: Section, name: &str, value: &impl serde::Serialize) {
        let written = serde_json::to_vec(value)
            .cannot("encode a cache entry")
            .and_then(|json| self.write(section, name, &json.into()));
        if let Err(fault) = written {
            Notice::CacheNotUpdated { cause: fault.to_string() }.say();
        }
    }

    /// Evicts the entries unused for longest until the rest fit the cap.
    pub fn trim(&self) {
        if !self.grown.swap(false, Ordering::Relaxed) {
            return;
        }
        if self.lock.try_lock().is_ok() {
            let listed = |section: &str| fs::read_dir(self.store.join(section)).into_iter().flatten().flatten();
            listed(DRAFTS).for_each(|abandoned| remove(&abandoned.path()));
            let mut entries: Vec<_> = Section::ALL
                .iter()
                .flat_map(|section| listed(section.name()))
                .map(|entry| (entry.metadata().and_then(|file| file.modified()).ok(), entry.path()))
                .collect();
            entries.sort();
            let mut kept = 0;
            for (_, path) in entries.iter().rev() {
                kept += size_of_tree(path).0;
                if kept > self.cap.0 {
                    self.evict(path);
                }
            }
        }
        let _ = self.lock.lock_shared();
    }

    /// Clears the way for a new entry if the one in its place is damaged.
    pub fn evict_unless(&self, section: Section, name: &str, is_whole: impl Fn(&PathBuf) -> bool) {
        let path = self.path(section, name);
        if path.exists() && !is_whole(&path) {
            self.evict(&path);
        }
    }

    /// Removes an entry, by way of `drafts` so that no half of it is ever found.
    fn evict(&self, entry: &Path) {
        match self.draft() {
            Ok(bin) if fs::rename(entry, bin.path().join("evicted")).is_ok() => {}
            _ => remove(entry),
        }
    }
}

fn open_lock(store: &Path) -> io::Result<File> {
    File::options().create(true).append(true).open(store.join(LOCK))
}

fn remove(path: &Path) {
    let _ = fs::remove_dir_all(path).or_else(|_| fs::remove_file(path));
}

pub fn size_of_tree(path: &Path) -> Size {
    let files = WalkDir::new(path).into_iter().flatten().filter(|entry| entry.file_type().is_file());
    Size(files.filter_map(|entry| entry.metadata().ok()).map(|file| file.len()).sum())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn parts_of_a_key_never_run_together() {
        assert_ne!(Key::new().with("ab").with("c").hex(), Key::new().with("a").with("bc").hex());
        assert_ne!(Key::new().with_value(&["ab", "c"]).hex(), Key::new().with_value(&["a", "bc"]).hex());
    }

    #[test]
    fn nothing_is_kept_by_a_command_whose_store_was_removed() {
        let home = TempDir::new().unwrap();
        let cache = Cache::open_at(&home.path().join(STORE), DEFAULT_CAP).unwrap();
        assert!(cache.write(Section::Results, "before", &Blob::default()).is_ok());
        fs::remove_dir_all(cache.root()).unwrap();
        assert!(cache.write(Section::Results, "after", &Blob::default()).is_err());
        assert!(cache.draft().is_err() && !cache.root().exists());
    }
}
