//! The languages of a Hydro site that has its usual settings.

/// Hydro's name for each language, ours, and its variants. Of one that has variants, a site offers only those.
const LANGUAGES: [(&str, &str, &str); 11] = [
    ("c", "c", ""),
    ("cc", "cpp", "cc98 cc98o2 cc11 cc11o2 cc14 cc14o2 cc17 cc17o2 cc20 cc20o2"),
    ("cs", "csharp", ""),
    ("go", "go", ""),
    ("java", "java", ""),
    ("js", "javascript", ""),
    ("kt", "kotlin", "jvm"),
    ("pas", "pascal", ""),
    ("py", "python3", "py3 pypy3"),
    ("rs", "rust", ""),
    ("bash", "bash", ""),
];

/// Our codes of the languages that get a multiple of the time limit.
pub const TIME_FACTORS: [(&str, u32); 2] = [("java", 2), ("kotlin", 2)];

/// Our code for a name such as `cc` or `cc.cc17o2`, and the standard that a variant of C++ stands for.
pub fn from_hydro(name: &str) -> Option<(&'static str, Option<String>)> {
    let (base, variant) = name.split_once('.').unwrap_or((name, ""));
    let (_, ours, _) = LANGUAGES.iter().find(|(theirs, ..)| *theirs == base)?;
    let year = variant.strip_prefix("cc").map(|rest| rest.trim_end_matches("o2"));
    let standard = year.filter(|year| year.parse::<u8>().is_ok()).map(|year| format!("c++{year}"));
    Some((if variant == "py2" { "python2" } else { ours }, standard))
}

/// The variant that ends a file's name, as `cc.cc17` does `check.cc.cc17` and `check@cc.cc17`.
pub fn variant_in_name(file: &str) -> Option<&str> {
    let (start, _) = file.rmatch_indices(['.', '@']).nth(1)?;
    let (base, variant) = file[start + 1..].split_once('.')?;
    let is_it = |(theirs, _, variants): &(&str, &str, &str)| {
        *theirs == base && variants.split_whitespace().any(|known| known == variant)
    };
    LANGUAGES.iter().any(is_it).then(|| &file[start + 1..])
}

/// Every name under which a solution in one of our languages may be submitted.
pub fn hydro_names(code: &str) -> Vec<String> {
    let Some((theirs, _, variants)) = LANGUAGES.iter().find(|(_, ours, _)| *ours == code) else { return Vec::new() };
    let variants = variants.split_whitespace().map(|variant| format!("{theirs}.{variant}"));
    [theirs.to_string()].into_iter().chain(variants).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_variant_is_read_from_the_end_of_a_name() {
        let names = ["a.cc.cc17o2", "a@py.pypy3", "a.cc", "a.b.cc", "a.c.py"];
        assert_eq!(names.map(variant_in_name), [Some("cc.cc17o2"), Some("py.pypy3"), None, None, None]);
        assert_eq!(from_hydro("cc.cc17o2"), Some(("cpp", Some("c++17".into()))));
        assert_eq!((from_hydro("py.pypy3"), from_hydro("hs")), (Some(("python3", None)), None));
    }
}
