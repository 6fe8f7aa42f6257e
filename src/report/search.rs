//! What a search adds to a solution's summary: how far it went, and how far its find can be trusted.

use crate::base::text;
use crate::base::units::{Size, counted, show_millis, thousands};
use crate::judging::{Legality, Search, SolutionResult};

/// What an enumeration that was gone through amounts to.
fn coverage(search: &Search) -> Option<String> {
    let mut extent = match &search.covered {
        Some(covered) => {
            format!("that is every {} with {covered}", if search.tests > 0 { "test" } else { &search.noun })
        }
        None if search.complete => format!("that is every legal {}", search.noun),
        None if search.refused_by_reference > 0 => format!("that is every {} of the spec", search.noun),
        None => return None,
    };
    if search.refused_by_reference > 0 {
        extent += " that the reference's assertions allow";
    }
    if let refused @ 1.. = search.refused - search.refused_by_reference.min(search.refused) {
        extent += &format!("; the validator refused {} more", thousands(refused));
    }
    Some(extent + if search.has_larger_sizes { "; --size N goes further" } else { "" })
}

fn sizes(search: &Search) -> Option<String> {
    let stops = [
        (search.too_slow_at, "the reference is too slow"),
        (search.reference_fails_at, "the reference fails"),
        (search.cannot_draw_at, "the spec can draw no input"),
    ];
    let stop = stops.into_iter().filter_map(|(size, why)| Some((size?, why))).min();
    let limit = stop.map(|(size, why)| format!("; at size {} {why}", thousands(size))).unwrap_or_default();
    // A size only caps, so an assertion may have let no input near it through.
    let is_known = search.refused_by_reference == 0;
    search.largest_size.filter(|_| is_known).map(|size| format!("the largest size tried is {}{limit}", thousands(size)))
}

/// How far a search went that found nothing.
pub fn extent(result: &SolutionResult) -> Vec<String> {
    let Some(search) = result.search.as_ref().filter(|_| result.cases.is_empty()) else { return Vec::new() };
    let is_whole = result.ok && result.total == Some(result.judged() + result.not_judged);
    let mut notes = Vec::from_iter(coverage(search).filter(|_| is_whole).into_iter().chain(sizes(search)));
    let (more, reason) = (format!("more {}", search.noun), search.set_aside_because.as_deref().unwrap_or(""));
    let by_validator = search.refused.saturating_sub(search.refused_by_reference);
    let counts = [
        (search.cases_passed, format!("it passes {} too", counted(search.cases_passed, "stored case"))),
        (
            by_validator * u64::from(result.ok && !is_whole),
            format!("{} refused as illegal", counted(by_validator, &more)),
        ),
        (
            search.refused_by_reference * u64::from(result.ok && !is_whole),
            format!(
                "an assertion of the reference left out {}; if those are legal, they are not tested",
                counted(search.refused_by_reference, &more)
            ),
        ),
        (
            search.set_aside * u64::from(result.ok),
            format!("{} set aside; on one, {reason}", counted(search.set_aside, &more)),
        ),
        (search.sanitized, format!("{} ran under the sanitizers too", counted(search.sanitized, &search.noun))),
    ];
    notes.extend(counts.into_iter().filter(|(count, _)| *count > 0).map(|(_, words)| words));
    notes.extend(
        search
            .guess
            .iter()
            .filter(|guess| guess.contains("# guessed"))
            .map(|_| "the bounds are guessed, and the problem's may be far larger".into()),
    );
    notes
}

/// What there is to say of the input and the answer of a sure failure.
pub fn standing(result: &SolutionResult) -> Vec<String> {
    let Some(search) = result.search.as_ref().filter(|_| !result.cases.is_empty() && result.unsure.is_empty()) else {
        return Vec::new();
    };
    let mut notes = Vec::from_iter(search.doubts.iter().map(|doubt| format!("the shrunk input is doubtful: {doubt}")));
    if search.legality == Some(Legality::Stated) {
        notes.push("the input keeps to the statement; `judge infer` shows how that was read".into());
    } else if search.legality == Some(Legality::Likely) && search.guess.is_some() {
        notes.push("the input is likely to be legal: it does nothing that the samples do not".into());
    }
    notes.into_iter().chain(search.checker_hint.clone()).collect()
}

pub fn notes(result: &SolutionResult, search: &Search) -> Vec<String> {
    let run = result.judged() + result.not_judged;
    let mut effort = format!("took {}", show_millis(search.seconds * 1000.0));
    // A handful of inputs says nothing about the rate.
    if run >= 20 {
        effort += &format!(" at {} a second", thousands((run as f64 / search.seconds.max(1e-3)) as u64));
    }
    effort.extend(search.seed.map(|seed| format!(", seed {seed}")));
    let mut notes = Vec::from_iter((search.failed_case.is_none() || run > 1).then_some(effort));
    notes.extend(extent(result));
    if let Some(shrinking) = search.shrinking.as_ref().filter(|_| result.cases.len() > 1) {
        let cut_short = if shrinking.finished { "" } else { "; a longer --shrink-time may go further" };
        let (from, to) = (Size(shrinking.from_bytes), Size(shrinking.to_bytes));
        notes.extend((to < from).then(|| format!("shrunk from {from} to {to}{cut_short}")));
        notes.extend(
            (!shrinking.validated && search.guess.is_none() && search.legality != Some(Legality::Stated)).then(|| {
                "the shrunk input is unvalidated: it keeps to a guess at the format, so check it against the statement"
                    .into()
            }),
        );
    }
    notes.extend((!search.saved.is_empty()).then(|| format!("saved {}", text::some_of(&search.saved, 5))));
    notes
}
