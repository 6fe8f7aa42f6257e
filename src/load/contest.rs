//! The names of a contest's folder and of each problem in it, from what a page says.

use super::companion::safe_name;

/// `codeforces-1900` or `abc300`, which is the same from whichever of a contest's pages the problem was sent.
fn of_address(address: &str) -> Option<String> {
    let (host, path) = address.split_once("://")?.1.split_once('/')?;
    let parts = Vec::from_iter(path.split(['/', '?', '#']));
    let id = match parts[..] {
        ["contests", id, ..] if host.ends_with("atcoder.jp") => return Some(safe_name(id)),
        ["problemset", "problem" | "gymProblem", id, ..] => id,
        ["contest" | "gym", id, ..] | ["group", _, "contest", id, ..] => id,
        _ => return None,
    };
    (host.contains("codeforces.") || host.ends_with("codeforc.es")).then(|| safe_name(&format!("codeforces {id}")))
}

/// Whether two addresses of one title are ways to the same problem. Only at a known judge can several be.
pub fn is_same_problem(one: &str, other: &str) -> bool {
    let problem = |address: &str| {
        let index = address.split(['?', '#']).next()?.trim_end_matches('/').rsplit('/').next()?;
        Some((of_address(address)?, index.to_lowercase()))
    };
    problem(one).is_some() && problem(one) == problem(other)
}

/// `group` is the judge's name, and then the contest's if the page has one.
pub fn folder_name(address: Option<&str>, group: &str) -> String {
    address.and_then(of_address).unwrap_or_else(|| safe_name(if group.is_empty() { "contest" } else { group }))
}

/// `c1` for `C1. Easy Version`, and `a` for `A - Sum`. A problem with no index keeps its whole name.
pub fn short_name(name: &str) -> String {
    let name = name.trim_start().trim_start_matches("Problem ");
    let (index, rest) = name.split_at(name.find(|c: char| !c.is_ascii_alphanumeric()).unwrap_or(name.len()));
    let is_set_off = rest.is_empty() || rest.starts_with(['.', ':', ')']) || rest.starts_with(" - ");
    let is_index = index.trim_end_matches(|c: char| c.is_ascii_digit()).len() <= 2 && !index.is_empty();
    // Luogu's `P1001 A+B Problem` has a number, and nothing after it.
    let is_numbered = index.ends_with(|c: char| c.is_ascii_digit()) && index.len() > 3 && rest.starts_with(' ');
    safe_name(if is_index && (is_set_off || is_numbered) { index } else { name })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_contest_has_one_name_and_a_problem_its_index() {
        for (address, group, folder) in [
            ("https://codeforces.com/contest/1900/problem/A", "Codeforces - Round 911", "codeforces-1900"),
            ("https://m1.codeforces.com/problemset/problem/1900/A", "Codeforces", "codeforces-1900"),
            ("https://atcoder.jp/contests/abc300/tasks/abc300_a?lang=en", "AtCoder - ABC 300", "abc300"),
            ("https://atcoder.jp/contests/../x", "", "problem"),
            ("https://example.org/contest/7/a", "Club - Week 7", "club-week-7"),
        ] {
            assert_eq!(folder_name(Some(address), group), folder);
        }
        let names = ["C1. Easy", "A - Sum", "Ex - Last", "Problem B: Two", "P1001 A+B", "A Tale", "Go Home", "2 Keys"];
        assert_eq!(names.map(short_name), ["c1", "a", "ex", "b", "p1001", "a-tale", "go-home", "2-keys"]);
    }
}
