//! What there is to build.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::Duration;

use super::{Dialect, Graders};
use crate::base::error::{Result, bail};
use crate::base::files;
use crate::base::units::Size;

#[derive(Clone, Debug)]
pub enum Origin {
    /// A source file, a folder of them, or an executable.
    Path(PathBuf),
    Command(Vec<String>),
}

/// What a problem adds to the programs that are built for it.
#[derive(Clone, Debug, Default)]
pub struct Setting {
    /// A folder with one folder per language, whose files are laid over the source.
    pub include: Option<PathBuf>,
    /// Whether `include/default` stands in for a language that has no folder.
    pub include_default: bool,
    pub graders: Graders,
    /// Whether it finds those of its files that are no sources in its scratch folder.
    pub runs_among_its_data: bool,
    /// Text to put in place of `{{name}}`.
    pub constants: BTreeMap<String, String>,
    /// Where else to look for headers, and for Python's modules.
    pub header_folders: Vec<PathBuf>,
    /// The codes of the only languages that are allowed.
    pub languages: Option<Vec<String>>,
    pub code_limit: Option<Size>,
    pub compile_time: Option<Duration>,
    pub compile_memory: Option<Size>,
    /// For the problem's own programs, its folder. They may read it, and may be built by a `build` script.
    pub trusted_with: Option<PathBuf>,
    pub dialect: Dialect,
}

#[derive(Clone, Debug)]
pub struct Source {
    /// What to call it in a message.
    pub name: String,
    pub origin: Origin,
    /// A language code, in place of the one that the extension gives.
    pub language: Option<String>,
    /// The standard that its package builds it in, unless the user names a site or another.
    pub standard: Option<String>,
    /// The main file or class of a folder.
    pub entry: Option<String>,
    /// Files and folders that its arguments name, which it may read.
    pub data: Vec<PathBuf>,
    pub setting: Arc<Setting>,
}

impl Source {
    pub fn new(path: &Path, setting: &Arc<Setting>) -> Self {
        let origin = Origin::Path(path.into());
        Self {
            name: files::shown(path),
            origin,
            language: None,
            standard: None,
            entry: None,
            data: Vec::new(),
            setting: setting.clone(),
        }
    }

    pub fn command(line: &str, setting: &Arc<Setting>) -> Result<Self> {
        match shlex::split(line) {
            Some(words) if !words.is_empty() => {
                Ok(Self { name: line.into(), origin: Origin::Command(words), ..Self::new(Path::new(""), setting) })
            }
            _ => bail!("the command `{line}` is empty or has an unclosed quote"),
        }
    }

    pub fn path(&self) -> Option<&Path> {
        match &self.origin {
            Origin::Path(path) => Some(path),
            Origin::Command(_) => None,
        }
    }
}

/// Replaces each `{{name}}` that `constants` knows. Any other stays, since `{{0}}` is also C++.
pub fn substitute(text: &[u8], constants: &BTreeMap<String, String>) -> Vec<u8> {
    let (mut result, mut rest) = (Vec::with_capacity(text.len()), text);
    while let Some(open) = memchr::memmem::find(rest, b"{{") {
        result.extend(&rest[..open]);
        let inner = &rest[open + 2..];
        let name =
            &inner[..inner.iter().take_while(|byte| byte.is_ascii_alphanumeric() || b"_.".contains(byte)).count()];
        match (constants.get(&*String::from_utf8_lossy(name)), inner[name.len()..].strip_prefix(b"}}")) {
            (Some(value), Some(after)) => {
                result.extend(value.as_bytes());
                rest = after;
            }
            _ => {
                result.push(b'{');
                rest = &rest[open + 1..];
            }
        }
    }
    result.extend(rest);
    result
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    proptest! {
        #![proptest_config(judge_primitives::seeded!(512))]

        #[test]
        fn known_names_are_replaced_and_nothing_else(text in "(\\{|\\}|\\{\\{|\\}\\}|n|x|0| ){0,12}") {
            let constants = BTreeMap::from([("n".to_string(), "5".to_string())]);
            prop_assert_eq!(substitute(text.as_bytes(), &constants), text.replace("{{n}}", "5").into_bytes());
        }
    }
}
