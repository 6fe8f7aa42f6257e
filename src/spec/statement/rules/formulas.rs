//! The formulas that a sentence asserts, with their conditions.

use regex::Captures;

use super::{Force, Reader};
use crate::text::{Name, names_in};

impl Reader<'_> {
    /// Whether it only says which positions are meant, as `1 <= i <= n` does.
    fn is_about_positions(&self, formula: &str) -> bool {
        let names = names_in(formula);
        let is_position = |name: &Name| {
            name.subscripts.is_empty()
                && name.base.len() == 1
                && self.layout.translated(&name.base, self.place) == name.base
                && self.layout.find(name, self.place).is_none()
        };
        names.iter().any(is_position) && names.iter().all(|name| name.subscripts.is_empty()) && !formula.contains('|')
    }

    fn formulas_in(&self, part: &str) -> Vec<String> {
        part.split(' ').filter(|piece| piece.starts_with('F')).map(|piece| self.sentence.text_of(piece)).collect()
    }

    /// `c = 0 or 1` has its subject once.
    fn alternatives(&self, body: &str) -> String {
        let first = self.sentence.atoms_in(body).next().map_or("", |atom| atom.text.as_str());
        let subject = first.split(" = ").next().unwrap_or(first);
        let pieces =
            body.split(' ').filter(|piece| piece.starts_with(['F', 'N'])).map(|piece| match piece.starts_with('N') {
                true => format!("{subject} = {}", self.sentence.text_of(piece)),
                false => self.sentence.text_of(piece),
            });
        Vec::from_iter(pieces).join(" or ")
    }

    fn is_asserted(&self, found: &Captures, before: &str, formula: &str) -> bool {
        let before = before.strip_suffix("either ").filter(|_| formula.contains(" or ")).unwrap_or(before);
        let clause = before.rsplit_once('(').map(|(_, inside)| inside).filter(|inside| !inside.contains(')'));
        let is_bound = formula.contains(['<', '>', '∈', '≡']) || formula.contains("!=");
        let is_conditional = regex!(r"\b(?:if|when|unless|otherwise|or|either|exists?|no|not|some|one)\b")
            .is_match(clause.unwrap_or(before));
        let starts_clause = regex!(r"(?:^|[(,;:—] |\b(?:and|that|where|here|also|satisfy(?:ing)?|satisfies|have|holds?|integers?|numbers?|note|condition|this version(?: of the problem)?) |i\.e\. |[^ -~] )$").is_match(before);
        if is_conditional || !starts_clause {
            return false;
        }
        if self.is_story() {
            let is_unbounded = |name: &Name| {
                let is_named =
                    |rule: &String| names_in(rule).iter().any(|own| own.base.eq_ignore_ascii_case(&name.base));
                self.layout.find(name, self.place).is_some()
                    && !self.claims.iter().flat_map(|claim| &claim.wordings).any(is_named)
            };
            return is_bound
                && clause.is_some()
                && (before.contains("given") || names_in(formula).iter().any(is_unbounded));
        }
        let is_among_formulas = clause.is_some_and(|clause| regex!(r"^(?: F\d+ (?:[,;]|and))* $").is_match(clause));
        let after = self.rest.get(found.get_match().end()..).unwrap_or("");
        is_bound
            || self.is_promise
            || found[0] == self.sentence.skeleton
            || (is_among_formulas
                && regex!(r"^ [,;)]").is_match(after)
                && !self.own().is_empty()
                && !before.contains('—'))
    }

    /// Whether it is about the number that tells the kinds of query apart, which the layout has as fixed words.
    fn is_about_type(&self, formula: &str) -> bool {
        let is_unknown = |name: &Name| self.layout.find(name, self.place).is_none();
        self.layout.text.contains("one of:")
            && matches!(&names_in(formula)[..], [only] if is_unknown(only))
            && !regex!(r"\d\d|\^").is_match(formula)
    }

    fn assert(&mut self, found: &Captures, before: &str) -> bool {
        let part = |name: &str| found.name(name).map_or("", |own| own.as_str());
        let formula = self.alternatives(part("body"));
        let beside = self.formulas_in(part("beside"));
        if self.is_about_positions(&formula) || self.is_about_type(&formula) {
            return beside.is_empty();
        }
        if !self.is_asserted(found, before, &formula) {
            return false;
        }
        let conditions = [self.formulas_in(part("lead")), self.formulas_in(part("tail"))].concat();
        let is_range = |own: &String| {
            self.is_about_positions(own) || regex!(r"(?:^|[<=] )[ij](?: [<!]|,)").is_match(own) && formula.contains('_')
        };
        let (mut ranges, conditions): (Vec<_>, Vec<_>) = conditions.into_iter().partition(is_range);
        let (more_ranges, others): (Vec<_>, Vec<_>) = beside.into_iter().partition(is_range);
        ranges.extend(more_ranges);
        if !conditions.is_empty() && !self.is_promise && !before.contains('(') && !formula.contains(['<', '>']) {
            return false;
        }
        let translated = |formula: &str| self.layout.translated(formula, self.place);
        let conditions =
            Vec::from_iter(conditions.iter().filter(|own| !self.is_about_type(own)).map(|own| translated(own)));
        let rule = match conditions.is_empty() {
            true => format!("${}", translated(&formula)),
            false => format!("if {}: {}", conditions.join(" and "), translated(&formula)),
        };
        // Without its range a rule holds at more positions, so it allows no input that the statement forbids.
        let ranged = (!ranges.is_empty()).then(|| format!("{rule} ({})", ranges.join(", ")));
        let is_plain_bound = !regex!(r"\bi\b|\bj\b").is_match(&regex!(r"_\{[ij](?:,[ij])?\}").replace_all(&rule, ""))
            && !rule.contains("_{j}");
        let wordings = if is_plain_bound { [Some(rule), ranged] } else { [ranged, Some(rule)] };
        let others = Vec::from_iter(others.iter().map(|other| format!("${}", translated(other))));
        let mut wordings = Vec::from_iter(wordings.into_iter().flatten());
        // `l <= r, x <= y` may be two constraints.
        wordings.extend(
            regex!(r"^[^(]* [<>]=? [^(,]*, [^(,]* [<>]")
                .is_match(&wordings[0])
                .then(|| wordings[0].replace(", ", "; ")),
        );
        wordings.retain(|rule| {
            !regex!(r"^\$\|\w+\| = \|\w+\|$").is_match(rule)
                || rule[1..].split(" = ").next() != rule.split(" = ").last()
        });
        if !wordings.is_empty() {
            self.claim_as(Force::Stated, wordings);
        }
        others.into_iter().all(|other| self.claim(other))
    }
}

pub fn read(reader: &mut Reader) {
    let pattern = regex!(r"(?:(?P<lead>\b(?:for|if) (?:(?:all|each|every|any) )?(?:<names> )?(?:such that |with |where |\( )?F\d+(?: (?:and|or) F\d+)*(?: \))?) (?:[,:] )?(?:then )?(?:either )?)?"
        r"(?P<body>F\d+(?:(?: ,)? or F\d+|(?: , N\d+)*(?: ,)? or N\d+)*)(?: holds)?"
        r"(?P<tail>(?: ,)? (?:for|if|when|whenever) (?:(?:all|each|every|any) )?(?:valid )?(?:F\d+(?: (?:,|and) F\d+)?|\( F\d+ \)|V\d+(?: (?:such that|with|where) F\d+| from N\d+ to [VE]\d+)?))?"
        r"(?P<beside> \( F\d+(?: [,;] F\d+)* \))?");
    reader.take(pattern, |reader, found, before| reader.assert(found, before));
}
