//! The text report of `mutate`.

use colored::Colorize;

use super::screen::{quoted, word_for, wrapped};
use crate::base::text;
use crate::base::units::{counted, thousands};
use crate::problem::Verdict;
use crate::search::{Fate, Mutant, Mutation};

const MOST_SHOWN: usize = 20;

fn described(mutant: &Mutant) -> String {
    let mut out = format!("  {} {}\n", text::escape_line(&mutant.name).bold(), mutant.kind.dimmed());
    if !mutant.before.is_empty() {
        let side = |sign: char, lines: &str| {
            text::first_lines(lines, 3).lines().map(|line| format!("    {sign} {line}\n")).collect::<String>()
        };
        out += &format!("{}{}", side('-', &mutant.before).red(), side('+', &mutant.after).green());
    }
    if let Some(input) = &mutant.input {
        let case = mutant.case.as_ref().map_or_else(String::new, |case| format!(" (caught by the new case {case})"));
        out += &wrapped(4, &format!("{}: {}{case}", word_for(mutant.verdict), mutant.message));
        out += &quoted(6, &text::first_lines(input, 8));
    }
    out
}

pub fn mutation(found: &Mutation) -> String {
    let mut out = String::new();
    let count = |fate| found.count(fate);
    for (fate, title) in [(Fate::NoDifferenceFound, "No difference found"), (Fate::Missed, "Missed by the cases")] {
        let all: Vec<_> = found.solutions.iter().chain(&found.variants).filter(|mutant| mutant.fate == fate).collect();
        out.extend((!all.is_empty()).then(|| {
            format!(
                "{}\n{}",
                title.bold(),
                all.iter().take(MOST_SHOWN).map(|mutant| described(mutant)).collect::<String>()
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
    out.extend(
        found.unsure.iter().map(|reason| format!("{} {}", super::unsure::badge(), wrapped(7, reason).trim_start())),
    );
    out + &match (found.cover, &found.written[..]) {
        (0, _) => String::new(),
        (cover, []) => {
            format!("{} would catch all that was missed; --out DIR writes them\n", counted(cover, "new case"))
        }
        (cover, written) => wrapped(0, &format!("wrote {}: {}", counted(cover, "case"), text::some_of(written, 3))),
    }
}
