//! Writing the hashes of generated cases into `problem.toml`. Every other byte of the file stays as it is.

use std::collections::BTreeMap;
use std::fs;
use std::ops::Range;

use toml::Spanned;
use toml::de::{DeTable, DeValue};

use super::SETTINGS;
use crate::base::error::{Context, Result, bail, error};
use crate::base::files::{self, shown};
use crate::base::notice::Progress;
use crate::problem::Problem;
use crate::run::Pool;

/// What to put where, for one case's table to have this hash. Nothing if it is no table.
fn edit(text: &str, case: &Spanned<DeValue>, hash: &str) -> Option<(Range<usize>, String)> {
    let (table, value) = (case.get_ref().as_table()?, format!("\"{hash}\""));
    if let Some(old) = table.get("hash") {
        return Some((old.span(), value));
    }
    let (start, last) = (case.span().start, table.iter().max_by_key(|(key, _)| key.span().start));
    let is_inline = text[start..].starts_with('{');
    let (place, new) = match last {
        Some((_, last)) if is_inline => (last.span().end, format!(", hash = {value}")),
        None if is_inline => (start + 1, format!(" hash = {value} ")),
        _ => {
            // The new line starts as the last one does, which may name the case in a dotted key.
            let before = last.map_or("", |(key, _)| text[..key.span().start].rsplit('\n').next().unwrap_or_default());
            if before.contains('{') {
                return None;
            }
            let end = last.map_or(case.span().end, |(_, last)| last.span().end);
            let line_end = text[end..].find(['\r', '\n']).map_or(text.len(), |length| end + length);
            (line_end, format!("{}{before}hash = {value}", if text.contains("\r\n") { "\r\n" } else { "\n" }))
        }
    };
    Some((place..place, new))
}

/// Nothing if one of these cases has no table of its own in the text.
fn with_hashes(text: &str, hashes: &BTreeMap<&str, String>) -> Option<String> {
    let document = DeTable::parse(text).ok()?;
    let cases = document.get_ref().get("generated")?.get_ref().as_table()?;
    let mut edits =
        hashes.iter().map(|(name, hash)| edit(text, cases.get(*name)?, hash)).collect::<Option<Vec<_>>>()?;
    edits.sort_by_key(|(place, _)| std::cmp::Reverse(place.start));
    let mut edited = text.to_owned();
    edits.into_iter().for_each(|(place, new)| edited.replace_range(place, &new));
    DeTable::parse(&edited).is_ok().then_some(edited)
}

/// Records what the generators make now. Returns the names of the cases whose hashes were missing or different.
pub fn record_hashes(pool: &Pool, problem: &Problem) -> Result<Vec<String>> {
    let progress = Progress::new("making cases", Some(problem.cases.len() as u64));
    let hashes = pool.map(problem.cases.iter(), |slot, case| {
        let hash = problem.new_hash(slot, case).map_err(|fault| fault.within(case.title()))?;
        progress.advance();
        Ok(hash.map(|hash| (case.name.as_str(), hash)))
    })?;
    let hashes = BTreeMap::from_iter(hashes.into_iter().flatten());
    if hashes.is_empty() {
        return Ok(Vec::new());
    }
    if problem.is_in_cache(&problem.root) {
        bail!("{} is not a folder of yours, so its hashes cannot be recorded; unpack it first", problem.name);
    }
    let path = problem.root.join(SETTINGS);
    let path = path.canonicalize().at("read", &path)?;
    let (bytes, mode) = (fs::read(&path).at("read", &path)?, path.metadata().at("read", &path)?.permissions());
    let edited = str::from_utf8(&bytes).ok().and_then(|text| with_hashes(text, &hashes)).ok_or_else(|| {
        error!("{}: cannot add the hashes; save it as UTF-8, with a line for each case under [generated]", shown(&path))
    })?;
    files::replace(&path, &edited.into())?;
    fs::set_permissions(&path, mode).at("write", &path)?;
    Ok(hashes.into_keys().map(Into::into).collect())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_hash_goes_into_a_table_of_any_spelling() {
        // `@` is the new key and its value, and « » is around what else is added.
        for wanted in [
            "[generated]\n\"a/1\" = { words = \"}\", seed = 1«, @» } # note\nb = {}\n",
            "\u{feff}[generated]\n'a/1' = {« @ »}",
            "[generated.\"a/1\"] # é\r\n  seed = 1 # note«\r\n  @»\r\n\r\n[groups]\r\n",
            "[generated.\"a/1\"]«\n@»",
            "[generated]\n\"a/1\".seed = 1«\n\"a/1\".@»\nb.seed = 2\n",
            "generated = { \"a/1\" = { seed = 1«, @» } }",
        ] {
            let before = String::from_iter(wanted.split(['«', '»']).step_by(2));
            let after = wanted.replace(['«', '»'], "").replace('@', "hash = \"new\"");
            let hashes = [("a/1", "new".into())].into();
            assert_eq!(with_hashes(&before, &hashes).as_ref(), Some(&after));
            assert_eq!(with_hashes(&after.replace("\"new\"", "'older'"), &hashes), Some(after));
        }
        assert_eq!(with_hashes("generated = { a.seed = 1 }", &[("a", "new".into())].into()), None);
    }
}
