//! The files that a compiler read, from the Makefile rule that it wrote.

use std::ffi::OsString;
use std::os::unix::ffi::OsStringExt;
use std::path::{Path, PathBuf};

use crate::base::cache::Key;
use crate::base::files;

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

/// `key` with the present state of each file.
pub fn fingerprint(key: &Key, paths: &[PathBuf]) -> Key {
    paths.iter().fold(key.clone(), |key, path| {
        let key = key.with(path.as_os_str().as_encoded_bytes());
        let content = (!is_system(path) && path.is_file()).then(|| std::fs::read(path).ok()).flatten();
        key.with(content.unwrap_or_else(|| files::stamp(path).into_bytes()))
    })
}

/// Which of the quoted names on a source's `include` lines exist. `__has_include` depends on that without
/// the compiler listing the file.
pub fn optional_includes(source: &[u8], folder: &Path) -> Vec<bool> {
    let text = String::from_utf8_lossy(source);
    let quoted =
        text.lines().filter(|line| line.contains("include")).flat_map(|line| line.split('"').skip(1).step_by(2));
    quoted.map(|name| folder.join(name).exists()).collect()
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    proptest! {
        #![proptest_config(crate::base::random::seeded(256))]

        #[test]
        fn escaped_names_read_back(names in prop::collection::vec("[a-c #$:/'题]{1,8}", 1..5)) {
            let escaped: Vec<_> = names.iter().map(|name| name.replace(' ', "\\ ").replace('#', "\\#").replace('$', "$$")).collect();
            let rule = format!("out/my\\ program: {}\nother: rule\n", escaped.join(" \\\n "));
            prop_assert_eq!(parse(rule.as_bytes()), names.iter().map(PathBuf::from).collect::<Vec<_>>());
        }
    }
}
