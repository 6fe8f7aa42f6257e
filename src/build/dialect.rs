//! How the user asks for a solution to be built: for a site, in a standard, with macros, or for debugging.
//!
//! All of it is done by deriving another row from the language's own. Builds, toolchains and precompiled headers are
//! cached by their row, so none of them needs to know of dialects.

use std::collections::BTreeMap;
use std::sync::Arc;

use serde::Serialize;

use super::site::Site;
use super::{Builder, Language, support};
use crate::base::error::{Result, bail};
use crate::base::notice::Notice;

const ONLINE_JUDGE: &str = "ONLINE_JUDGE";
const SUPPORT: &str = "{support}";
/// The starts of variables that steer a runtime or the loader. A definition never sets one.
const STEERING_VARIABLES: [&str; 11] =
    ["LD_", "DYLD_", "PYTHON", "PYPY", "NODE_", "BASH", "ENV", "PATH", "IFS", "SHELLOPTS", "GCONV"];

#[derive(Clone, Debug, Default, PartialEq, Serialize)]
pub struct Dialect {
    pub site: Option<String>,
    /// The site that the problem comes from. It changes no build, and gets a note where it would refuse a solution.
    pub home_site: Option<String>,
    pub standard: Option<String>,
    /// `NAME` or `NAME=value`.
    pub defines: Vec<String>,
    /// The language of every source, whatever its extension.
    pub language: Option<String>,
    /// The language of the sources whose extension it reads.
    pub preferred_language: Option<String>,
    /// The multiples of the time limit that the problem's judge gives to some languages, by their codes.
    pub time_factors: BTreeMap<String, u32>,
    pub uses_cargo: bool,
    pub is_debug: bool,
    /// Whether `assert` works even where the runtime skips it by default, as the JVM does.
    pub keeps_asserts: bool,
    /// Whether the harness is only trying it out, so that the user is not told how it is approximated.
    pub is_tried: bool,
}

/// Whether a definition is safe as part of a flag, whoever wrote it.
pub fn check_definition(definition: &str) -> Result<()> {
    let (name, value) = definition.split_once('=').unwrap_or((definition, ""));
    let is_name =
        name.starts_with(|c: char| !c.is_ascii_digit()) && name.chars().all(|c| c.is_ascii_alphanumeric() || c == '_');
    if !is_name || value.contains(|c: char| c.is_control() || "{}".contains(c)) {
        bail!("`{definition}` cannot be defined; write NAME or NAME=value, with no braces in the value");
    }
    Ok(())
}

/// Likewise, for the name of a standard.
pub fn check_standard(standard: &str) -> Result<()> {
    let is_plain = standard.chars().all(|c| c.is_ascii_alphanumeric() || c == '+');
    if !is_plain || !standard.contains(|c: char| c.is_ascii_digit()) {
        bail!("`{standard}` is not the name of a standard; write one such as c++17, gnu11 or 2024");
    }
    Ok(())
}

impl Language {
    fn define(&mut self, definition: &str) {
        let (name, value) = definition.split_once('=').map_or((definition, None), |(name, value)| (name, Some(value)));
        let template = if value.is_some() { &self.define_value } else { &self.define };
        let filled = |word: &String| word.replace("{name}", name).replace("{value}", value.unwrap_or_default());
        let words = Vec::from_iter(template.iter().map(filled));
        if words.is_empty() && self.define.is_empty() && !STEERING_VARIABLES.iter().any(|start| name.starts_with(start))
        {
            self.env.insert(name.into(), value.unwrap_or("1").into());
        } else if words.is_empty() {
            Notice::DefinitionLeftOut { definition: definition.into(), language: self.name.clone() }.say();
        } else if self.defines_at_run {
            self.run.splice(1..1, words);
        } else {
            self.flags.extend(words);
        }
    }

    fn undefine_online_judge(&mut self) {
        for words in [&mut self.flags, &mut self.run] {
            while let Some(place) = words.iter().position(|word| is_online_judge(word)) {
                // A bare name belongs to the option before it, as in `--cfg ONLINE_JUDGE`.
                let start = if words[place].starts_with('-') { place } else { place.saturating_sub(1) };
                words.drain(start..=place);
            }
        }
        self.env.remove(ONLINE_JUDGE);
        self.unset_env.push(ONLINE_JUDGE.into());
    }

    /// `standard` is a number, or one with a word before it: `17`, `c++17`.
    fn use_standard(&mut self, standard: &str) {
        let (word, number) = standard.split_at(standard.find(|c: char| c.is_ascii_digit()).unwrap_or(0));
        match self.std_flags.get(word) {
            Some(flag) => {
                self.standards = vec![format!("{flag}{number}")];
                self.needs_standard = true;
                self.drop_standard_from_flags();
                self.retries =
                    Vec::from_iter(self.retries.iter().filter(|retry| !self.has_standard(&retry.add_flags)).cloned());
            }
            None => Notice::StandardLeftOut { standard: standard.into(), language: self.name.clone() }.say(),
        }
    }

    /// One among the user's `flags` would come later on the command line, and win.
    fn drop_standard_from_flags(&mut self) {
        self.flags.retain(|flag| !self.std_flags.values().any(|start| flag.starts_with(start)));
    }

    fn at_site(&self, site: &Site, is_debug: bool) -> Result<Self> {
        if !site.takes(self) {
            Notice::LanguageNotOnSite { language: self.name.clone(), site: site.name.clone() }.say();
        }
        let mut language = self.clone();
        if let Some(keys) = site.keys_for(self) {
            language = self.with_keys(keys)?;
            // Any other may have its value in the next word, or gives the source its meaning as a macro does.
            let is_a_switch = |flag: &&String| ["-f", "-m", "-W"].iter().any(|start| flag.starts_with(start));
            let added = language.flags.iter().filter(|flag| !self.flags.contains(flag)).filter(is_a_switch);
            language.optional_flags.extend(added.cloned());
            if self.variant_of.is_some() && !site.languages.contains_key(&self.code) && !self.standards.is_empty() {
                // A variant such as Rust 2024 is chosen for its standard.
                language.standards.clone_from(&self.standards);
            } else if keys.contains_key("standards") {
                language.drop_standard_from_flags();
            }
        }
        if site.online_judge == Some(false) {
            language.undefine_online_judge();
        }
        if !is_debug {
            site.defines.iter().for_each(|definition| language.define(definition));
            language.env.extend(site.env.clone());
        }
        Ok(language)
    }

    /// The run-time checks become its ordinary flags, and it has no other flavours.
    fn make_debug(&mut self) {
        self.undefine_online_judge();
        self.define("LOCAL");
        self.env.insert("LOCAL".into(), "1".into());
        self.env.append(&mut self.sanitize_env);
        self.flags.append(&mut self.sanitize_flags);
        self.flags.append(&mut self.debug_flags);
        if !self.compile.is_empty() {
            self.compile.splice(1..1, std::mem::take(&mut self.debug_sources));
        }
        (self.static_flags, self.count_flags, self.server, self.stack_mib) = Default::default();
    }
}

fn is_online_judge(word: &str) -> bool {
    let name = word.split('=').next().unwrap_or(word);
    name.to_uppercase().ends_with(ONLINE_JUDGE)
}

impl Builder {
    /// The language that a file of `own` language is taken to be in, and the name of the site's if that is another.
    pub(super) fn preferred(&self, own: &Arc<Language>, dialect: &Dialect) -> Result<(Arc<Language>, Option<String>)> {
        let variant = |code: &String| {
            let language = self.languages().by_code(code)?;
            language.extensions.iter().any(|extension| own.extensions.contains(extension)).then_some(language)
        };
        if let Some(language) = dialect.preferred_language.as_ref().and_then(variant) {
            return Ok((language.clone(), None));
        }
        let Some(site) = &dialect.site else { return Ok((own.clone(), None)) };
        let site = self.languages().sites().by_code(site)?;
        match site.prefers.iter().find_map(variant).filter(|language| language.variant_of.as_ref() == Some(&own.code)) {
            Some(language) if self.toolchain(language).is_ok() => return Ok((language.clone(), None)),
            Some(_) if self.toolchain(own).is_err() => {}
            Some(language) => {
                let missing = language.name.clone();
                Notice::SitesLanguageMissing {
                    used: own.name.clone(),
                    missing: missing.clone(),
                    site: site.name.clone(),
                }
                .say();
                return Ok((own.clone(), Some(missing)));
            }
            None => {}
        }
        Ok((own.clone(), None))
    }

    pub(super) fn in_dialect(&self, own: &Language, dialect: &Dialect) -> Result<Language> {
        let mut language = match &dialect.site {
            Some(site) => own.at_site(self.languages().sites().by_code(site)?, dialect.is_debug)?,
            None => own.clone(),
        };
        if let Some(standard) = &dialect.standard {
            language.use_standard(standard);
        }
        if dialect.is_debug {
            language.make_debug();
        }
        if language.defines_at_run && (dialect.is_debug || dialect.keeps_asserts) {
            language.run.insert(1, "-ea".into());
        }
        dialect.defines.iter().for_each(|definition| language.define(definition));
        let retried = language.retries.iter_mut().flat_map(|retry| &mut retry.add_flags);
        let words = language.flags.iter_mut().chain(&mut language.compile).chain(retried);
        let wanting = Vec::from_iter(words.filter(|word| word.contains(SUPPORT)));
        if !wanting.is_empty() {
            let folder = support::folder(self.cache())?;
            wanting.into_iter().for_each(|word| *word = word.replace(SUPPORT, &folder.to_string_lossy()));
        }
        Ok(language)
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::build::Languages;

    fn row(code: &str) -> Language {
        Language::clone(Languages::new(toml::Table::new()).unwrap().by_code(code).unwrap())
    }

    #[test]
    fn a_debug_build_of_any_language_has_local_and_no_online_judge() {
        for language in Languages::new(toml::Table::new()).unwrap().all() {
            let mut debug = Language::clone(language);
            debug.make_debug();
            let words = [debug.flags, debug.run].concat();
            assert!(!words.join(" ").to_uppercase().contains(ONLINE_JUDGE), "{words:?}");
            assert!(words.windows(2).all(|pair| !["--cfg", "-tags"].contains(&&*pair[0]) || pair[1] == "LOCAL"));
            assert_eq!(words.join(" ").contains("LOCAL"), !language.define.is_empty() || language.code == "go");
            assert_eq!((debug.env["LOCAL"].as_str(), debug.unset_env), ("1", vec![ONLINE_JUDGE.into()]));
        }
    }

    #[test]
    fn a_standard_applies_only_to_a_language_that_has_it() {
        for (code, standard, flag) in [
            ("cpp", "17", "-std=gnu++17"),
            ("cpp", "c++2b", "-std=c++2b"),
            ("c", "c11", "-std=c11"),
            ("c", "c++17", "-std=gnu17"),
            ("rust", "2024", "--edition=2024"),
            ("java", "8", "--release=8"),
        ] {
            let mut language = row(code);
            language.use_standard(standard);
            assert_eq!(language.standards[0], flag);
        }
    }

    #[test]
    fn a_strangers_values_cannot_become_other_flags_or_steer_a_runtime() {
        for bad in ["", "-fplugin=a.so", "A B", "1A", "java.security.manager", "A=\n", "A={out}"] {
            assert!(check_definition(bad).is_err(), "{bad}");
        }
        for bad in ["", "c++", "17 -fplugin=a.so", "@17", "../17"] {
            assert!(check_standard(bad).is_err(), "{bad}");
        }
        let mut python = row("python3");
        ["LD_PRELOAD=a.so", "PYTHONPATH=.", "N=3"].iter().for_each(|definition| python.define(definition));
        assert_eq!(Vec::from_iter(python.env.keys()), ["N", "PYTHONDONTWRITEBYTECODE"]);
    }
}
