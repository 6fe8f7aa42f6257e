//! What a build rests on besides its own sources: the files that the compiler read, and the places where it looked.

use std::collections::BTreeSet;
use std::ffi::OsString;
use std::fs;
use std::os::unix::ffi::OsStringExt;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use serde::{Deserialize, Serialize};

use crate::base::cache::Key;
use crate::base::files::{self, folder_of};

/// The variables that add folders to a C compiler's search for headers.
pub const HEADER_VARIABLES: [&str; 3] = ["CPATH", "C_INCLUDE_PATH", "CPLUS_INCLUDE_PATH"];

/// The prerequisites of the first rule.
pub fn parse(rule: &[u8]) -> Vec<PathBuf> {
    let Some(colon) = memchr::memmem::find(rule, b": ") else { return Vec::new() };
    let mut paths = vec![Vec::new()];
    let mut rest = &rule[colon + 2..];
    loop {
        let (byte, after) = match rest {
            [] | [b'\n', ..] => break,
            [b'\\', b'\n', after @ ..] | [b' ', after @ ..] => (None, after),
            [b'\\', byte @ (b' ' | b'#'), after @ ..] | [b'$', byte @ b'$', after @ ..] | [byte, after @ ..] => {
                (Some(*byte), after)
            }
        };
        match (byte, paths.last_mut()) {
            (Some(byte), Some(path)) => path.push(byte),
            _ => paths.push(Vec::new()),
        }
        rest = after;
    }
    paths.into_iter().filter(|path| !path.is_empty()).map(|path| OsString::from_vec(path).into()).collect()
}

/// Whether a file belongs to a toolchain. There are hundreds of those, and only their stamps are compared.
pub fn is_system(path: &Path) -> bool {
    ["/usr/include", "/usr/lib", "/nix/store", "/Library", "/Applications"]
        .iter()
        .any(|folder| path.starts_with(folder))
}

/// Whether a path leads to one of `hidden`, or into one.
pub fn is_hidden(path: &Path, hidden: &[Arc<Path>]) -> bool {
    let Ok(real) = path.canonicalize() else { return false };
    let bytes = real.as_os_str().as_encoded_bytes();
    hidden.iter().any(|hidden| bytes.starts_with(hidden.as_os_str().as_encoded_bytes()) && real.starts_with(hidden))
}

/// The folders that a compiler searches ahead of the system's: those of its flags, then of its environment.
pub fn search_folders(flags: &[String], working_folder: &Path) -> Vec<PathBuf> {
    let mut folders: Vec<PathBuf> = Vec::new();
    for (place, flag) in flags.iter().enumerate() {
        match ["-I", "-iquote", "-isystem"].iter().find_map(|option| flag.strip_prefix(option)) {
            Some("") => folders.extend(flags.get(place + 1).map(Into::into)),
            joined => folders.extend(joined.map(Into::into)),
        }
    }
    for list in HEADER_VARIABLES.iter().filter_map(std::env::var_os).filter(|list| !list.is_empty()) {
        folders.extend(std::env::split_paths(&list));
    }
    folders.iter().map(|folder| working_folder.join(folder)).collect()
}

/// The names by which a header may have been included. The system's are searched for only from folders such as
/// `include`, `c++/12` and `x86_64-linux-gnu`, which spares most of the guesses.
fn names_of_header(file: &Path) -> impl Iterator<Item = &Path> {
    let is_searched = move |folder: &&Path| {
        let name = files::name_of(folder);
        !is_system(file) || name.starts_with("include") || name.contains('-') || name.ends_with(char::is_numeric)
    };
    file.ancestors().skip(1).filter(is_searched).filter_map(move |folder| file.strip_prefix(folder).ok())
}

/// The names in quotes or angle brackets on the lines of a source that have one of `words`.
pub fn names_on_lines_with(source: &[u8], words: &[&str]) -> Vec<String> {
    let text = String::from_utf8_lossy(source);
    let lines = text.lines().filter(|line| words.iter().any(|word| line.contains(word)));
    let pieces = lines.flat_map(|line| line.split(['"', '<', '>']).skip(1));
    let names = pieces.map(|piece| piece.trim_end_matches('\\'));
    names.filter(|name| name.contains(char::is_alphanumeric)).map(Into::into).collect()
}

/// Kept in the cache beside each source's builds.
#[derive(Debug, Default, Serialize, Deserialize)]
pub struct Dependencies {
    read: Vec<OsString>,
    /// Where a file that came or went would change what the compiler finds.
    probed: BTreeSet<OsString>,
    /// The environment variables that the source reads as it is compiled.
    variables: Vec<String>,
}

impl Dependencies {
    /// From the Makefile rule of a compiler that ran in `folder`.
    pub fn of_rule(rule: &[u8], folder: &Path) -> Self {
        let text = String::from_utf8_lossy(rule);
        let settings = text.lines().filter_map(|line| line.strip_prefix("# env-dep:"));
        Self {
            read: parse(rule).into_iter().map(|path| folder.join(path).into()).collect(),
            probed: BTreeSet::new(),
            variables: settings.filter_map(|setting| setting.split('=').next()).map(Into::into).collect(),
        }
    }

    pub fn read(&self) -> impl Iterator<Item = &Path> {
        self.read.iter().map(Path::new)
    }

    pub fn probed(&self) -> impl Iterator<Item = &Path> {
        self.probed.iter().map(Path::new)
    }

    pub fn add_read(&mut self, path: &Path) {
        if !self.read.iter().any(|known| known == path) {
            self.read.push(path.into());
        }
    }

    /// Notes a place that was searched. If its folder is missing, that stands for everything in it.
    pub fn add_probed(&mut self, path: &Path) {
        let outermost_missing = path.ancestors().take_while(|above| !above.exists()).last();
        self.probed.insert(outermost_missing.unwrap_or(path).into());
    }

    /// Forgets what lies in `folder`.
    pub fn leave_out(&mut self, folder: &Path) {
        self.read.retain(|path| !Path::new(path).starts_with(folder));
        self.probed.retain(|path| !Path::new(path).starts_with(folder));
    }

    /// Adds the places where a header would have been found first, had it been there, and those that
    /// `__has_include` asks about. A compiler lists neither.
    pub fn add_searches(&mut self, search: &[PathBuf]) {
        let read: Vec<PathBuf> = self.read().map(Into::into).collect();
        for file in &read {
            for name in names_of_header(file) {
                search.iter().for_each(|folder| self.add_probed(&folder.join(name)));
            }
        }
        for file in read.iter().filter(|file| !is_system(file)) {
            let text = files::head(file, 16 << 20);
            let mut folders: Vec<&Path> = search.iter().map(PathBuf::as_path).collect();
            folders.push(folder_of(file));
            // A macro may stand for a header's name, though most that have `<` in them are loops.
            let mut names = names_on_lines_with(&text, &["define"]);
            names.retain(|name| name.contains('.') && !name.contains([';', '(', ')']));
            names.extend(names_on_lines_with(&text, &["include"]));
            for name in names {
                for folder in folders.iter().chain(&[Path::new("/usr/local/include"), Path::new("/usr/include")]) {
                    self.add_probed(&folder.join(&name));
                }
                // GCC takes a precompiled header in place of the real one, and then lists neither.
                for header in folders.iter().map(|folder| folder.join(&name)) {
                    let precompiled = header.with_added_extension("gch");
                    self.add_probed(&precompiled);
                    if precompiled.exists() {
                        self.add_read(&precompiled);
                        self.add_read(&header);
                    }
                }
            }
            for name in names_on_lines_with(&text, &[".incbin", ".include"]) {
                let embedded = folders.iter().map(|folder| folder.join(&name)).filter(|path| path.is_file());
                embedded.for_each(|path| self.add_read(&path));
            }
        }
    }

    /// Adds the files and libraries that a compiler's words name, such as a grader's object file.
    pub fn add_operands(&mut self, words: &[String], working_folder: &Path) {
        let mut folders = super::toolchain::path_list("LIBRARY_PATH");
        for (place, word) in words.iter().enumerate() {
            match word.strip_prefix("-L") {
                Some("") => folders.extend(words.get(place + 1).map(|folder| working_folder.join(folder))),
                joined => folders.extend(joined.map(|folder| working_folder.join(folder))),
            }
        }
        folders.push("/usr/local/lib".into());
        for word in words {
            let mut paths = vec![working_folder.join(word.trim_start_matches('@'))];
            if let Some(name) = word.strip_prefix("-l") {
                let names = ["a", "so"].map(|end| format!("lib{name}.{end}"));
                paths = folders.iter().flat_map(|folder| names.iter().map(|name| folder.join(name))).collect();
                paths.iter().for_each(|path| self.add_probed(path));
            }
            paths.iter().filter(|path| path.is_file()).for_each(|path| self.add_read(path));
        }
    }

    /// For a compiler that lists nothing: takes as read each file that `main` names, and so on from those.
    pub fn guess_from(&mut self, main: &Path, search: &[PathBuf], extensions: &[String]) {
        let mut next = self.read.len();
        self.add_read(main);
        while let Some(file) = self.read.get(next).map(PathBuf::from) {
            next += 1;
            let content = files::head(&file, 1 << 20);
            let text = String::from_utf8_lossy(&content);
            let words: BTreeSet<&str> = text.split(|c: char| !c.is_alphanumeric() && !"_-./".contains(c)).collect();
            let mut names: BTreeSet<String> = words.iter().map(|&word| word.into()).collect();
            for module in words.iter().flat_map(|&word| [word.into(), word.to_lowercase(), word.replace('.', "/")]) {
                names.extend(extensions.iter().map(|extension| format!("{module}.{extension}")));
            }
            for folder in search.iter().map(PathBuf::as_path).chain([folder_of(&file)]) {
                let named = names.iter().filter_map(|name| folder.join(name).canonicalize().ok());
                named.filter(|path| path.is_file() && !files::is_binary(path)).for_each(|path| self.add_read(&path));
            }
        }
    }

    /// `key` with the present state of it all. That includes whether each file is among `hidden`: a compiler that is
    /// refused a file does not make the build of one that was not.
    pub fn state(&self, key: &Key, hidden: &[Arc<Path>]) -> Key {
        let mut key = key.clone();
        for path in self.read() {
            key = key.with_path(path);
            if is_system(path) {
                key = key.with(files::stamp(path));
                continue;
            }
            let is_small = fs::metadata(path).is_ok_and(|file| file.is_file() && file.len() <= 4 << 20);
            let content = if is_small { fs::read(path).ok() } else { None };
            key = key.with(content.unwrap_or_else(|| files::stamp(path).into())).with_value(&is_hidden(path, hidden));
        }
        for path in self.probed() {
            let is_file = fs::metadata(path).ok().map(|found| found.is_file());
            let is_refused = is_file.is_some() && !is_system(path) && is_hidden(path, hidden);
            key = key.with_path(path).with_value(&(is_file, is_refused));
        }
        key.with_value(&Vec::from_iter(self.variables.iter().map(|name| (name, std::env::var_os(name)))))
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    #[test]
    fn the_state_follows_what_was_read_what_was_searched_and_what_is_hidden() {
        let home = tempfile::tempdir().unwrap();
        let home = home.path().canonicalize().unwrap();
        let write = |name: &str, text: &str| files::replace(&home.join(name), &text.to_string().into()).unwrap();
        write("a.c", "#include \"lib/op.h\"\n#if __has_include(<extra.h>)\n");
        write("late/lib/op.h", "");
        let mut rests_on = Dependencies::of_rule(b"a: a.c late/lib/op.h\n", &home);
        rests_on.add_searches(&[home.join("early"), home.join("late")]);
        let state = |hidden: &[Arc<Path>]| rests_on.state(&Key::new(), hidden).hex();
        let mut states = vec![state(&[]), state(&[home.join("late/lib").into()])];
        write("unrelated.h", "");
        assert_eq!(state(&[home.join("unrelated.h").into(), home.join("late/li").into()]), states[0]);
        for name in ["lib/op.h", "early/lib/op.h", "late/extra.h", "late/lib/op.h"] {
            write(name, "new");
            states.push(state(&[]));
        }
        assert_eq!(BTreeSet::from_iter(&states).len(), states.len());
    }

    proptest! {
        #![proptest_config(judge_primitives::seeded!(256))]

        #[test]
        fn escaped_names_read_back(names in prop::collection::vec("[a-c #$:/'题]{1,8}", 1..5)) {
            let escaped: Vec<_> = names.iter().map(|name| name.replace(' ', "\\ ").replace('#', "\\#").replace('$', "$$")).collect();
            let rule = format!("out/my\\ program: {}\nother: rule\n", escaped.join(" \\\n "));
            prop_assert_eq!(parse(rule.as_bytes()), names.iter().map(PathBuf::from).collect::<Vec<_>>());
        }
    }
}
