//! Promises about edges: a tree, connected, simple, with no cycle.

use super::{Claim, Force, Reader};
use crate::layout::{Layout, Variable};
use crate::text::names_in;

/// The first two numbers of each repeated line.
fn pairs(layout: &Layout) -> impl Iterator<Item = [&Variable; 2]> {
    let is_end = |variable: &&Variable| variable.dimensions > 0 && variable.span.is_none() && !variable.is_text();
    let lines = layout.variables.chunk_by(|one, other| one.line == other.line);
    lines.filter_map(move |line| <[&Variable; 2]>::try_from(Vec::from_iter(line.iter().filter(is_end).take(2))).ok())
}

/// `n`, if there are `n - 1` of these.
fn one_more_than_count(variable: &Variable) -> Option<String> {
    let count = variable.counts.last()?.replace([' ', '(', ')'], "");
    count.strip_suffix("-1").filter(|points| names_in(points).len() == 1).map(String::from)
}

fn tree([one, other]: [&Variable; 2]) -> Option<String> {
    Some(format!("tree({}, {}, {})", one_more_than_count(one)?, one.name, other.name))
}

/// `n - 1` pairs that form a tree in every sample are meant to, whatever the words for it were.
pub fn implied(layout: &Layout) -> Vec<Claim> {
    pairs(layout)
        .filter_map(tree)
        .map(|rule| Claim { wordings: vec![rule], sentence: 0, force: Force::Suggested })
        .collect()
}

impl<'a> Reader<'a> {
    /// The ends that were told of last, or else the first.
    fn ends(&self) -> Option<[&'a Variable; 2]> {
        let is_told = |[one, _]: &[&Variable; 2]| one.sentence.is_some_and(|own| own <= self.place) && !self.is_story();
        let is_edge =
            |[one, _]: &[&Variable; 2]| one.counts.last().is_some_and(|count| !count.eq_ignore_ascii_case("q"));
        pairs(self.layout).filter(is_edge).filter(is_told).last().or_else(|| pairs(self.layout).next())
    }

    /// The number that bounds an end.
    fn points(&self, end: &Variable) -> Option<String> {
        let rules = self.claims.iter().flat_map(|claim| &claim.wordings).map(|rule| names_in(rule));
        let beside = Vec::from_iter(rules.filter(|names| names.iter().any(|name| name.base == end.name)).flatten());
        let single = || {
            self.layout
                .variables
                .iter()
                .filter(|variable| variable.dimensions == 0 && variable.counts.len() + 1 == end.counts.len())
        };
        single()
            .find(|variable| beside.iter().any(|name| name.base == variable.name))
            .or_else(|| single().next())
            .map(|variable| variable.name.clone())
    }

    fn claim_of_edges(&mut self, rule: impl Fn(&str, &str, &str) -> String) -> bool {
        let Some([one, other]) = self.ends() else { return false };
        let is_a_tree = one_more_than_count(one).is_some();
        match tree([one, other])
            .filter(|_| is_a_tree)
            .or_else(|| Some(rule(&self.points(one)?, &one.name, &other.name)))
        {
            Some(rule) => self.claim(rule),
            None => false,
        }
    }

    fn claim_tree(&mut self) -> bool {
        let force = if self.is_promise { Force::Stated } else { Force::Suggested };
        let trees = Vec::from_iter(pairs(self.layout).filter_map(tree));
        if !trees.is_empty() {
            return self.claim_as(force, trees);
        }
        // Parents that come before their children form a tree, though not every tree.
        let is_parents = |variable: &&Variable| {
            variable.dimensions == 1 && !variable.is_text() && one_more_than_count(variable).is_some()
        };
        let Some(parents) = self.layout.variables.iter().find(is_parents) else { return false };
        let is_from_two =
            parents.span.as_ref().is_some_and(|span| span.starts_with("2..")) || !self.layout.numberings.is_empty();
        let is_bounded = self
            .claims
            .iter()
            .flat_map(|claim| &claim.wordings)
            .any(|rule| rule.contains(&parents.name) && regex!(r"<=? i\b").is_match(rule));
        is_bounded
            || self
                .claim_as(Force::Stated, vec![format!("{} {} i", parents.name, if is_from_two { "<" } else { "<=" })])
    }
}

pub fn read(reader: &mut Reader) {
    let is_told = regex!(r"\b(?:given|there (?:is|are)|consists?|consisting|has|have|forms?|is an?)\b|reach|travel")
        .is_match(&reader.rest);
    if reader.is_story() && !is_told {
        return;
    }
    // What stands in parentheses after one of these terms is its definition.
    let defined =
        regex!(r"\b(connected|simple|(?:self[- ]?)?loops|multiple edges) \( [^()FN]*(?:\([^()]*\)[^()FN]*)*\)");
    reader.rest = defined.replace_all(&reader.rest, "$1").into();
    reader.take(regex!(r"\b(?:(?:valid|rooted|weighted|unweighted|undirected|connected) )*trees?\b(?: (?:with|on|of) [VE]\d+ (?:vertices|vertexes|nodes)| of size V\d+| rooted at (?:<word> )?N\d+)?"), |reader, _, _| reader.claim_tree());
    let repeats = regex!(r"\b(?:no|not|without|neither)\b(?: <word>| ,){0,7}? (?:(?:multiple|parallel|duplicated?|repeated|double) (?:edges|roads|arcs|wires|connections|links)|multi-?edges)(?: ,? ?(?:and|or|nor)(?: no)? (?:self[- ]?)?loops)?"
        r"|\b(?:at most one|(?:no|not) more than one) (?:<word> )?(?:edge|road|arc|path|flight|connection)\b(?: <word>){0,3} (?:between|connect[a-z]*)(?: (?:a|any|each|every|the same) (?:pair of|two) <word>| them)?"
        r"|\b(?:between )?(?:any|each|every) (?:pair of|two) <word> ,? ?(?:is|are|there is|there exists)(?: connected (?:by|with))? (?:at most|(?:no|not) more than) one <word>"
        r"|\b(?:for|between) (?:any|each|every) pair of (?:different |distinct )?<word>(?: V\d+(?: and V\d+)?)? ,? ?there (?:is|exists) (?:at most|(?:no|not) more than) one <word> (?:between|connecting) (?:them|these <word>|this pair(?: of <word>)?|V\d+ and V\d+)"
        r"|\bno (?:edge|road|friendship|connection) (?:appears|is listed|is given|occurs)(?: in the input)? (?:more than once|twice)"
        r"|\bno two <word> (?:connect|join|share) the same (?:(?:pair of|two) <word>|endpoints)|\bsimple\b");
    reader.take(repeats, |reader, found, _| {
        let is_of_graph = &found[0] != "simple"
            || regex!(r"simple(?: <word>| ,){0,3} graph|graph\b.* simple(?:$| and| ,)").is_match(&reader.rest);
        is_of_graph && reader.claim_of_edges(|_, one, other| format!("simple({one}, {other})"))
    });
    let loops = regex!(
        r"\b(?:no|not|without|neither|nor|or)\b(?: <word>){0,3}? (?:self[- ]?)?loops?\b|\bno <word> (?:connects?|joins?|connecting|from) (?:an?|the|any) <word> (?:to|with) itself|\bendpoints of (?:each|every) <word> are (?:distinct|different)"
    );
    reader.take(loops, |reader, _, _| reader.claim_of_edges(|_, one, other| format!("{one} != {other}")));
    reader.take(
        regex!(r"\bacyclic\b|\bdag\b|\b(?:no|not contain|not have|without)(?: any)?(?: directed)? cycles\b"),
        |reader, _, _| {
            let is_directed = regex!(r"\bdirected|\bdag\b").is_match(&reader.sentence.skeleton);
            is_directed && reader.claim_of_edges(|_, one, other| format!("acyclic({one}, {other})"))
        },
    );
    let connected = regex!(
        r"\bconnected(?: <word>| ,){0,3} graph\b|\b(?:graph|network)(?: <word>| V\d+| ,){0,5} connected(?:$| ,| \(| and\b)"
    );
    let is_one_way = regex!(r"\b(?:directed|one-way|strongly|biconnected)\b").is_match(&reader.sentence.skeleton);
    let claim_connected = |reader: &mut Reader| {
        !is_one_way && reader.claim_of_edges(|points, one, other| format!("connected({points}, {one}, {other})"))
    };
    reader.take(connected, |reader, found, _| !found[0].contains(" not ") && claim_connected(reader));
    // These are said in too many ways to list, so a clause is taken whole by the words in it.
    reader.rest = regex!(r"\b(two <word>) V\d+ and V\d+").replace(&reader.rest, "$1").into();
    for clause in reader.rest.clone().split(" and ") {
        let has = |pattern: &regex::Regex| pattern.is_match(clause);
        let is_of_all_pairs = has(regex!(
            r"\b(?:any|every|each|no) (?:\( )?(?:unordered )?(?:\) )?(?:two|pair)\b|\b(?:any|every|each|all|one)\b.*\b(?:any|every|each|all) (?:other|the other)|\b(?:any|every|each)\b.*\b(?:any|every|each)\b"
        ));
        let is_read = if has(regex!(r"[NEFL]\d")) {
            false
        } else if has(regex!(
            r"\b(?:no|not)\b.* (?:connect|join|lead).* itself|connects two (?:different|distinct) <word>$"
        )) {
            reader.claim_of_edges(|_, one, other| format!("{one} != {other}"))
        } else if is_of_all_pairs && has(regex!(r"\b(?:at most|more than) (?:one|once)\b")) {
            reader.claim_of_edges(|_, one, other| format!("simple({one}, {other})"))
        } else {
            let is_reached = has(regex!(r"\b(?:reach|travel|go\b|get\b|pass\b|path|route|connected|move\b|walk)"));
            let is_tree = reader.ends().is_some_and(|[one, _]| one_more_than_count(one).is_some());
            is_of_all_pairs
                && is_reached
                && (is_tree || !has(regex!(r"\b(?:no|not|most|exactly|unique|if|without|direct)")))
                && claim_connected(reader)
        };
        if is_read {
            reader.rest = reader.rest.replacen(clause, "", 1);
        }
    }
}
