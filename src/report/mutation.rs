//! The text report of `mutate`.

use colored::Colorize;

use super::screen::{quoted, word_for, wrapped};
use crate::base::text;
use crate::base::units::{counted, thousands};
use crate::problem::Verdict;
use crate::search::{Fate, Mutation, Suspect};

const MOST_SHOWN: usize = 20;

fn described(suspect: &Suspect) -> String {
    let mut out = format!("  {} {}\n", text::escape_line(&suspect.name).bold(), suspect.kind.dimmed());
    if !suspect.before.is_empty() {
        let side = |sign: char, lines: &str| {
            text::first_lines(lines, 3).lines().map(|line| format!("    {sign} {line}\n")).collect::<String>()
        };
        out += &format!("{}{}", side('-', &suspect.before).red(), side('+', &suspect.after).green());
    }
    if let Some(input) = &suspect.input {
        let case = suspect.case.as_ref().map_or_else(String::new, |case| format!(" (caught by the new case {case})"));
        out += &wrapped(4, &format!("{}: {}{case}", word_for(suspect.verdict), suspect.message));
        out += &quoted(6, &text::first_lines(input, 8));
    }
    out
}

pub fn mutation(found: &Mutation) -> String {
    let mut out = String::new();
    let count = |fate| found.count(fate);
    for (fate, title) in [(Fate::NoDifferenceFound, "No difference found"), (Fate::Missed, "Missed by the cases")] {
        let all: Vec<_> =
            found.solutions.iter().chain(&found.variants).filter(|suspect| suspect.fate == fate).collect();
        out.extend((!all.is_empty()).then(|| {
            format!(
                "{}\n{}",
                title.bold(),
                all.iter().take(MOST_SHOWN).map(|suspect| described(suspect)).collect::<String>()
            )
        }));
        out.extend(
            (all.len() > MOST_SHOWN)
                .then(|| format!("  and {} more; --format json lists all\n", all.len() - MOST_SHOWN)),
        );
        out.extend((!all.is_empty()).then_some("\n"));
    }
    out += &wrapped(
        0,
        &format!(
            "{}: {} against {} of {}{}",
            found.solution,
            counted(found.variants.len(), "variant"),
            counted(found.cases, "case"),
            found.problem,
            found.seed.map_or_else(String::new, |seed| format!(" (seed {seed})"))
        ),
    );
    let timeouts = found
        .variants
        .iter()
        .filter(|variant| variant.fate == Fate::Caught && variant.verdict == Some(Verdict::Tle))
        .count();
    let rows = [
        (count(Fate::Caught), true, format!("caught ({timeouts} by the scaled time limit)")),
        (count(Fate::Missed), true, "missed by the cases".into()),
        (count(Fate::Equivalent), false, format!("equivalent: right on {}", found.searched)),
        (count(Fate::NoDifferenceFound), false, format!("no difference found on {}", found.searched)),
        (
            count(Fate::DoesNotBuild) + count(Fate::SameProgram),
            false,
            format!(
                "set aside: {} do not build, {} build to the same program",
                count(Fate::DoesNotBuild),
                count(Fate::SameProgram)
            ),
        ),
        (count(Fate::Untried), false, "not tried, or not to the end, within the budget".into()),
    ];
    out.extend(
        rows.iter()
            .filter(|(count, always, _)| *always || *count > 0)
            .map(|(count, _, words)| format!("{:>6} {words}\n", thousands(count))),
    );
    for solution in found.solutions.iter().filter(|solution| solution.fate == Fate::Equivalent) {
        out += &wrapped(0, &format!("{} is declared wrong, and is right on {}", solution.name, found.searched));
    }
    out + &match (found.cover, &found.written[..]) {
        (0, _) => String::new(),
        (cover, []) => {
            format!("{} would catch all that was missed; --out DIR writes them\n", counted(cover, "new case"))
        }
        (cover, written) => wrapped(0, &format!("wrote {}: {}", counted(cover, "case"), text::some_of(written, 3))),
    }
}
