//! The tables of `problem.toml`: generated cases, expectations and scored groups.

use std::collections::{BTreeMap, BTreeSet, HashSet};
use std::sync::Arc;

use super::SETTINGS;
use super::description::{CaseGenerator, Description, MAKER_LIMITS};
use super::keys::{Expected, Generated, Keys, ScoredGroup};
use super::loose::case_order;
use super::overlay::named_program;
use crate::base::error::{Result, bail, error};
use crate::base::files::shown;
use crate::base::text;
use crate::problem::{
    Aggregate, Awards, Case, Data, Generation, Group, Member, Rule, Verdict, Worth, enclosing_groups, glob,
};

impl Description {
    pub fn add_tables(&mut self, keys: &Keys) -> Result<()> {
        self.add_generated_cases(&keys.generated)?;
        self.add_expectations(&keys.expect)?;
        self.add_groups(&keys.groups, &keys.group_order)
    }

    /// A table may name a group before `gen` or `add` has filled it, so that is a fault only when cases are judged.
    fn note_gap(&mut self, message: String) {
        self.gap.get_or_insert(format!("{}: {message}", shown(&self.root.join(SETTINGS))));
    }

    /// What makes a generated case that names this generator, or none.
    fn case_generator(&self, line: Option<&str>) -> Result<CaseGenerator> {
        Ok(match (line, &self.programs.generator, self.programs.bundled) {
            (Some(line), ..) => {
                let setting = Arc::new(self.role_setting());
                CaseGenerator::Program(named_program("generator", line, &self.root, &setting, MAKER_LIMITS)?.into())
            }
            (None, Some(program), _) => CaseGenerator::Program(program.clone().into()),
            (None, None, Some(bundled)) => CaseGenerator::Bundled(bundled),
            (None, None, None) => bail!(
                "[generated] needs a generator program; set `generator`, or store a spec's inputs with `judge gen`"
            ),
        })
    }

    /// These cases belong to the problem's own generators, whatever `--generator` says.
    fn add_generated_cases(&mut self, table: &BTreeMap<String, Generated>) -> Result<()> {
        if table.is_empty() {
            return Ok(());
        }
        let mut places = BTreeMap::new();
        for line in BTreeSet::from_iter(table.values().map(|made| made.generator.as_deref())) {
            places.insert(line, self.case_generators.len());
            self.case_generators.push(self.case_generator(line)?);
        }
        let stored: HashSet<String> = self.cases.iter().map(|case| case.name.clone()).collect();
        for (name, made) in table {
            let words = shlex::split(&made.words)
                .ok_or_else(|| error!("the words of the case {name} have an unclosed quote"))?;
            let is_hash = made.hash.len() >= 8 && made.hash.bytes().all(|digit| digit.is_ascii_hexdigit());
            if !is_hash && !made.hash.is_empty() {
                bail!(
                    "the hash of the case {name} must be at least 8 hexadecimal digits; remove it, and run `judge verify --record-hashes`"
                );
            }
            if stored.contains(name) {
                bail!("the case {name} is both generated and stored; rename one");
            }
            let (generator, hash) = (places[&made.generator.as_deref()], Some(made.hash.to_lowercase()));
            let generation = Generation { generator, seed: made.seed, size: made.size, words, hash };
            let (input, settings) = (Data::Generated(Box::new(generation)), self.usual_settings.clone());
            self.cases.push(Case { name: name.clone(), input, answer: None, settings });
        }
        self.cases.sort_by(|left, right| case_order(&left.name, &right.name));
        Ok(())
    }

    fn add_expectations(&mut self, table: &BTreeMap<String, BTreeMap<String, Expected>>) -> Result<()> {
        for (solutions, groups) in table {
            let mut rules = Vec::new();
            for (cases, expected) in groups {
                let covered = glob(cases)?;
                if !self.cases.iter().any(|case| covered.covers(&case.name)) {
                    self.note_gap(format!("[expect.\"{solutions}\"] names `{cases}`, which matches no group or case"));
                }
                rules.push(refinement(cases, expected));
            }
            let pattern = glob(solutions)?;
            let mut matched = self.solutions.iter_mut().filter(|entry| pattern.covers(&entry.source.name)).peekable();
            if matched.peek().is_none() {
                self.lost_expectations.push(format!(
                    "{SETTINGS}: [expect.\"{solutions}\"] matches no solution; names look like wrong_answer/a.cpp"
                ));
            }
            matched.for_each(|entry| entry.expectation.rules.extend(rules.iter().cloned()));
        }
        Ok(())
    }

    fn add_groups(&mut self, table: &BTreeMap<String, ScoredGroup>, order: &[String]) -> Result<()> {
        if table.is_empty() {
            return Ok(());
        }
        // The places of the cases in each group that the table names, as a key or as a requirement.
        let named = table.iter().flat_map(|(name, scored)| scored.requires.iter().chain([name]));
        let mut places: BTreeMap<&str, Vec<usize>> = named.map(|name| (name.as_str(), Vec::new())).collect();
        for (place, case) in self.cases.iter().enumerate() {
            for group in enclosing_groups(&case.name) {
                places.get_mut(group).into_iter().for_each(|members| members.push(place));
            }
        }
        let ranks: BTreeMap<&String, usize> = order.iter().zip(0..).collect();
        let (mut groups, mut scored_cases) = (Vec::new(), HashSet::new());
        for (name, scored) in table {
            if let Some(empty) = scored.requires.iter().chain([name]).find(|group| places[group.as_str()].is_empty()) {
                self.note_gap(format!("[groups.{name}]: there is no case in `{empty}`; a group is a folder of cases"));
            }
            let points = scored.points.ok_or_else(|| error!("[groups.{name}] needs `points`"))?.0;
            let places = &places[name.as_str()];
            let worth = match scored.aggregate {
                Aggregate::PassFail => Worth::up_to(points, Awards::Forbidden),
                Aggregate::Sum => Worth::up_to(points / places.len() as f64, Awards::Optional),
                Aggregate::Min | Aggregate::Max | Aggregate::Avg => Worth::up_to(points, Awards::Optional),
            };
            let mut members = Vec::new();
            for &place in places {
                let case = &mut self.cases[place];
                if !scored_cases.insert(place) {
                    let case = text::escape_line(&case.name);
                    bail!("[groups.{name}]: the case {case} is scored twice; groups must not lie inside one another");
                }
                Arc::make_mut(&mut case.settings).worth = Some(worth);
                members.push(Member::Case(case.name.clone()));
            }
            let declared = ranks.get(name).copied();
            let (name, aggregate, requires) = (name.clone(), scored.aggregate, scored.requires.clone());
            groups.push(Group { name, members, aggregate, best: Some(points), requires, declared, ..Group::default() });
        }
        for (_, case) in self.cases.iter_mut().enumerate().filter(|(place, _)| !scored_cases.contains(place)) {
            Arc::make_mut(&mut case.settings).worth = Some(Worth::NOTHING);
        }
        groups.sort_by(|left, right| text::natural_order(&left.name, &right.name));
        self.scoring = Some(Group::sum_of(groups));
        Ok(())
    }
}

/// The rule that `cases = expected` stands for.
fn refinement(cases: &str, expected: &Expected) -> Rule {
    let verdicts = match expected {
        Expected::One(verdict) => std::slice::from_ref(verdict),
        Expected::AnyOf(verdicts) => verdicts,
    };
    let mut rule = Rule { cases: Some(cases.into()), refines: true, ..Rule::fails(verdicts) };
    if verdicts.contains(&Verdict::Ac) {
        rule.required.clear();
    }
    rule
}
