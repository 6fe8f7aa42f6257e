//! The text report of `worst`, and the sentences that its page shares.

use colored::Colorize;

use super::case;
use super::growth::{self, Plotted};
use super::screen::{badge, quoted, wrapped};
use crate::base::text;
use crate::base::units::{Size, counted, show_millis, thousands};
use crate::judging::{Peak, Search, SolutionResult, Steering, Worst};
use crate::problem::Verdict;

/// Memory is plotted on the terminal from this part of its limit on.
const NOTABLE_MEMORY: f64 = 0.25;

fn tried(result: &SolutionResult) -> u64 {
    result.judged() + result.not_judged
}

fn is_exhaustive(result: &SolutionResult, worst: &Worst) -> bool {
    worst.population == Some(tried(result))
}

/// What was found. It is never that there is nothing to find.
pub fn headline(result: &SolutionResult, search: &Search, worst: &Worst) -> String {
    if !result.unsure.is_empty() {
        return super::unsure::headline(result).into();
    }
    if let Some(case) = &search.failed_case {
        return format!("fails the stored case {case}");
    }
    let inputs = counted(tried(result), &search.noun);
    let limit = match result.verdict {
        Some(Verdict::Tle) => "time",
        Some(Verdict::Mle) => "memory",
        Some(Verdict::Ole) => "output",
        _ => {
            let all = if is_exhaustive(result, worst) { "all " } else { "" };
            let (time, limit) = (show_millis(worst.slowest.cpu_ms), show_millis(result.time_limit_ms));
            let failure = match result.verdict {
                Some(Verdict::Re) => "it crashes; ",
                Some(_) => "it fails; ",
                None => "",
            };
            return format!("{failure}the slowest of {all}{inputs} took {time}, and the limit is {limit}");
        }
    };
    format!("over the {limit} limit, found within {inputs}")
}

/// Such as `120 ms, 6% of the limit of 2 s`.
pub fn against_limit(plotted: &Plotted, peak: &Peak) -> String {
    let (value, limit) = (plotted.of(peak), plotted.show(plotted.limit));
    let share = match 100.0 * value / plotted.limit {
        _ if peak.killed || value > plotted.limit => "against".into(),
        ..1.0 => "under 1% of".into(),
        percent => format!("{}% of", percent.floor()),
    };
    format!("{}{}, {share} the limit of {limit}", if peak.killed { "stopped at " } else { "" }, plotted.show(value))
}

/// How far the search went, and what it does not show.
pub fn notes(result: &SolutionResult, search: &Search, worst: &Worst) -> Vec<String> {
    let mut effort = format!("searched for {}", show_millis(search.seconds * 1000.0));
    effort.extend(search.seed.map(|seed| format!(", seed {seed}")));
    if worst.population.is_none() && worst.at_full_size < tried(result) {
        effort += &format!("; {} of the largest size", counted(worst.at_full_size, &search.noun));
    }
    effort += match worst.steered_by {
        Some(Steering::Blocks) => "; steered by counts of executed blocks",
        Some(Steering::CpuTime) => "; steered by CPU time, so another run may try other inputs",
        None => "",
    };
    let mut notes = vec![effort];
    if result.ok {
        notes.extend(worst.shortfalls.iter().cloned());
        notes.push(match worst.population {
            _ if is_exhaustive(result, worst) => "outputs were not checked".into(),
            Some(all) => format!("a slower one may be among the rest of the {}, which a longer --duration reaches; outputs were not checked", thousands(all)),
            None => "this is no proof: a slower input may exist, and outputs were not checked".into(),
        });
    }
    if result.basis.inputs_unvalidated {
        notes.push("the inputs were not validated, so check this one against the statement".into());
    }
    notes.extend((!search.saved.is_empty()).then(|| format!("saved {}", text::some_of(&search.saved, 5))));
    notes
}

fn section(title: &str, plotted: &Plotted, peak: &Peak, words: &str, shows_plot: bool) -> String {
    let mut out = format!("{} {}", title.bold(), wrapped(4, &format!("{words} ({})", Size(peak.bytes))).trim_start());
    if words == peak.words {
        out.extend(peak.input.iter().map(|input| quoted(8, &text::first_lines(input, 10))));
    }
    out += &wrapped(4, &against_limit(plotted, peak));
    if let Some(growth) = &peak.growth {
        if shows_plot {
            out += &growth::bars(plotted, growth);
        }
        out += &wrapped(4, &growth::sentence(plotted, growth));
    }
    out + "\n"
}

pub fn worst(result: &SolutionResult, search: &Search, worst: &Worst) -> String {
    let Worst { slowest, hungriest, .. } = worst;
    let mut out = String::new();
    for case in &result.cases {
        // A broken limit of time or memory is told with its plot, unless the program was only idle.
        let is_plotted = case.verdict == Some(Verdict::Mle) && hungriest.memory_kib > result.memory_limit_kib
            || case.verdict == Some(Verdict::Tle) && case.cpu_ms > result.time_limit_ms;
        if !is_plotted || search.failed_case.is_some() {
            out += &if result.unsure.is_empty() { case::full(case) } else { case::doubtful(case) };
        }
    }
    out += &section("Slowest:", &Plotted::time(result), slowest, &slowest.words, true);
    let is_same = (&hungriest.words, hungriest.bytes) == (&slowest.words, slowest.bytes);
    let is_notable = hungriest.memory_kib as f64 >= NOTABLE_MEMORY * result.memory_limit_kib as f64;
    let words = if is_same { "the same input" } else { &hungriest.words };
    out += &section("Most memory:", &Plotted::memory(result), hungriest, words, is_notable);
    let line = wrapped(4, &format!("{}: {}", text::escape_line(&result.solution), headline(result, search, worst)));
    let badge = if result.unsure.is_empty() { badge(result.verdict) } else { super::unsure::badge() };
    out += &format!("{badge:3} {}", line.trim_start());
    out.extend(super::unsure::reasons(result).map(|reason| wrapped(4, reason)));
    out.extend(result.question.iter().map(|question| super::unsure::question(4, question)));
    out.extend(notes(result, search, worst).iter().map(|note| wrapped(4, note)));
    // On one line however long, so that it can be pasted.
    out.extend(search.reproduce.iter().map(|line| format!("    reproduce: {}\n", text::escape_line(line))));
    out
}
