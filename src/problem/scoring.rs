//! How a scored problem gives points: what each case is worth, and a tree of groups above the cases.

use serde::{Deserialize, Serialize};

/// What a checker says that an accepted output has earned.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Award {
    Points(f64),
    /// Of what the case is worth.
    Fraction(f64),
    /// Points for an output that the checker calls only partly right.
    Part(f64),
    /// Likewise, a fraction of what the case is worth.
    Share(f64),
}

impl Award {
    pub fn is_zero(self) -> bool {
        let (Self::Points(amount) | Self::Fraction(amount) | Self::Part(amount) | Self::Share(amount)) = self;
        amount <= 0.0
    }
}

/// What the number that a testlib checker gives means to the problem's own judge.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize)]
pub enum Scale {
    #[default]
    Points,
    /// Points, and an output that gets none is wrong.
    PointsOrWrong,
    Percent,
    /// A fraction up to 1 and a percentage above that, of which only whole points count.
    FractionOrPercent,
}

impl Scale {
    /// Nothing for a full share.
    pub fn read(self, award: Award) -> Option<Award> {
        let share = match (self, award) {
            (Self::FractionOrPercent, Award::Points(given) | Award::Part(given)) if given <= 1.0 => given,
            (Self::Percent | Self::FractionOrPercent, Award::Points(given) | Award::Part(given)) => given / 100.0,
            (_, Award::Share(share)) => share,
            _ => return Some(award),
        };
        ((share - 1.0).abs() > ROUNDING).then_some(Award::Share(share))
    }
}

/// Scores closer than this are equal.
const ROUNDING: f64 = 1e-9;

/// Whether a checker is to give an [`Award`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
pub enum Awards {
    Forbidden,
    Optional,
    Required,
    Ignored,
}

/// What one case can score.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
pub struct Worth {
    /// When accepted with no award.
    pub accepted: f64,
    pub rejected: f64,
    /// The largest award there may be.
    pub most: Option<f64>,
    /// For a new input, whose full score nobody has stated: the least that it can be.
    pub at_least: Option<f64>,
    pub awards: Awards,
    pub scale: Scale,
}

impl Worth {
    /// A case that is judged, and counts for no points.
    pub const NOTHING: Self = Self::up_to(0.0, Awards::Ignored);

    /// A case that earns up to `points`.
    pub const fn up_to(points: f64, awards: Awards) -> Self {
        Self { accepted: points, rejected: 0.0, most: Some(points), at_least: None, awards, scale: Scale::Points }
    }

    /// What an input that is no stored case can score, going by the stored ones.
    pub fn of_new_input(stored: impl Iterator<Item = Self>, scoring: &Group) -> Option<Self> {
        let counted: Vec<Self> = stored.filter(|worth| worth.awards != Awards::Ignored).collect();
        let graded: Vec<&Self> = counted.iter().filter(|worth| worth.awards != Awards::Forbidden).collect();
        let Some(&&model) = graded.last() else { return Some(counted.last().copied().unwrap_or(Self::NOTHING)) };
        let maxima: Option<Vec<f64>> = graded.iter().map(|worth| worth.most).collect();
        let least = maxima.iter().flatten().copied().reduce(f64::min);
        let most = maxima.into_iter().flatten().reduce(f64::max);
        // Where no score is the best, or the lowest is, no score of a single input can be said to fall short.
        let aims_high = scoring.best.is_some() && scoring.best != scoring.lowest;
        let at_least = aims_high.then_some(least.unwrap_or(0.0));
        Some(Self { accepted: most.unwrap_or(model.accepted), most, at_least, ..model })
    }

    /// The score of an accepted case, or what the checker did wrong.
    pub fn score(&self, award: Option<Award>) -> Result<f64, String> {
        let points = match (self.awards, award, self.most) {
            (Awards::Ignored, ..) | (Awards::Forbidden | Awards::Optional, None, _) => return Ok(self.accepted),
            (Awards::Forbidden, Some(_), _) => {
                return Err("the checker gave a score to a case that only passes or fails".into());
            }
            (Awards::Required, None, _) => return Err("the checker gave no score, and the case needs one".into()),
            (_, Some(Award::Fraction(_) | Award::Share(_)), None) => {
                return Err("the checker gave a multiplier, and the case has no maximum".into());
            }
            (_, Some(Award::Fraction(fraction) | Award::Share(fraction)), Some(most))
                if (0.0..=1.0).contains(&fraction) =>
            {
                if self.scale == Scale::FractionOrPercent {
                    (fraction * most).floor()
                } else {
                    fraction * most
                }
            }
            (_, Some(Award::Fraction(fraction) | Award::Share(fraction)), _) => {
                return Err(format!("the checker gave a multiplier of {fraction}, outside 0 to 1"));
            }
            (_, Some(Award::Points(points) | Award::Part(points)), _) => points,
        };
        match self.most {
            Some(most) if !(0.0..=most + ROUNDING).contains(&points) => {
                Err(format!("the checker gave {points} points, outside 0 to {most}"))
            }
            _ => Ok(points),
        }
    }

    /// Whether an accepted output has earned less than it could. Where the full score is not stated, the measure is
    /// what the answer itself earns, which `answers` finds out if it can.
    pub fn falls_short<E>(
        &self,
        award: Option<Award>,
        answers: impl FnOnce() -> Result<Option<f64>, E>,
    ) -> Result<bool, E> {
        let points = match award {
            None => return Ok(false),
            Some(Award::Fraction(fraction) | Award::Share(fraction)) => return Ok(fraction < 1.0 - ROUNDING),
            Some(Award::Part(_)) if self.awards == Awards::Ignored => return Ok(true),
            Some(Award::Points(points) | Award::Part(points)) => points,
        };
        let is_below = |full: f64| points < full - ROUNDING;
        Ok(match self.at_least {
            // A checker may rightly give nothing to a case that is worth nothing.
            _ if self.awards == Awards::Ignored => points <= 0.0 && answers()?.is_none_or(is_below),
            Some(least) if self.most != Some(least) => is_below(least) || answers()?.map_or(points <= 0.0, is_below),
            _ => self.most.is_some_and(is_below),
        })
    }
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Aggregate {
    /// The group's maximum if every member is accepted, else nothing.
    #[default]
    PassFail,
    Sum,
    Min,
    Max,
    Avg,
}

/// When a group as a whole counts as accepted.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum GroupVerdict {
    #[default]
    AllAccepted,
    AnyAccepted,
    Always,
}

/// What it means that one group requires another.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Dependence {
    /// Each case of the other must earn something.
    #[default]
    Passing,
    /// Each must earn all that it can.
    Full,
    /// As `Passing`, and no case earns a larger share than the least of theirs.
    Capping,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(untagged)]
pub enum Member {
    Case(String),
    Group(Group),
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Group {
    /// Empty for the whole problem.
    pub name: String,
    pub members: Vec<Member>,
    pub aggregate: Aggregate,
    pub verdict: GroupVerdict,
    /// The best score, if there is one.
    pub best: Option<f64>,
    /// Scores outside these are the problem's fault.
    pub lowest: Option<f64>,
    pub highest: Option<f64>,
    /// Whether members after the first rejected one do not count.
    pub stops_at_rejection: bool,
    /// Groups whose cases must all be accepted for this one to score.
    pub requires: Vec<String>,
    /// That of the whole problem holds for every group.
    pub dependence: Dependence,
    /// Its place among the groups of `problem.toml`, from 0.
    pub declared: Option<usize>,
}

impl Group {
    /// Those of its members that are groups.
    pub fn groups(&self) -> impl Iterator<Item = &Self> {
        self.members.iter().filter_map(|member| if let Member::Group(group) = member { Some(group) } else { None })
    }

    /// This group and all those in it.
    pub fn with_inner(&self) -> Vec<&Self> {
        [self].into_iter().chain(self.groups().flat_map(Self::with_inner)).collect()
    }

    /// The names of the cases that are its own members.
    pub fn own_cases(&self) -> impl Iterator<Item = &str> {
        self.members.iter().filter_map(|member| if let Member::Case(name) = member { Some(&**name) } else { None })
    }

    /// The innermost groups below this one that have points, in the order of the problem's settings.
    pub fn subtasks(&self) -> Vec<&Self> {
        let mut subtasks = self.with_inner().split_off(1);
        subtasks.retain(|group| group.best != Some(0.0) && group.name != "sample" && group.groups().next().is_none());
        subtasks.sort_by_key(|group| group.declared);
        subtasks
    }

    /// A whole problem whose score is the sum of these groups'.
    pub fn sum_of(groups: Vec<Self>) -> Self {
        let best = groups.iter().map(|group| group.best).sum();
        Self {
            members: groups.into_iter().map(Member::Group).collect(),
            aggregate: Aggregate::Sum,
            best,
            ..Self::default()
        }
    }
}

#[cfg(test)]
mod tests {
    use Award::{Fraction, Part, Points};
    use Awards::{Forbidden, Ignored, Optional, Required};

    use super::*;

    const UNBOUNDED: Worth = Worth { most: None, ..Worth::up_to(1.0, Required) };

    #[test]
    fn an_award_must_fit_its_case() {
        let worth = |awards| Worth::up_to(8.0, awards);
        for (worth, award, expected) in [
            (worth(Forbidden), None, Ok(8.0)),
            (worth(Forbidden), Some(Points(8.0)), Err("only passes or fails")),
            (worth(Ignored), Some(Points(99.0)), Ok(8.0)),
            (worth(Optional), None, Ok(8.0)),
            (worth(Required), None, Err("gave no score")),
            (worth(Optional), Some(Fraction(0.25)), Ok(2.0)),
            (worth(Optional), Some(Fraction(1.5)), Err("multiplier of 1.5")),
            (worth(Optional), Some(Part(3.0)), Ok(3.0)),
            (worth(Optional), Some(Points(8.0 + 1e-10)), Ok(8.0 + 1e-10)),
            (worth(Optional), Some(Points(8.1)), Err("outside 0 to 8")),
            (worth(Optional), Some(Points(-1.0)), Err("outside 0 to 8")),
            (UNBOUNDED, Some(Points(-1.0)), Ok(-1.0)),
            (UNBOUNDED, Some(Fraction(1.0)), Err("no maximum")),
        ] {
            match (worth.score(award), expected) {
                (Err(fault), Err(words)) => assert!(fault.contains(words), "{fault}"),
                (score, _) => assert_eq!(score.ok(), expected.ok(), "{award:?}"),
            }
        }
    }

    #[test]
    fn each_judge_reads_a_checkers_number_in_its_own_way() {
        for (scale, given, expected) in [
            (Scale::Points, 5.0, 5.0),
            (Scale::Percent, 25.0, 2.5),
            (Scale::Percent, 1.0, 0.1),
            (Scale::FractionOrPercent, 0.25, 2.0),
            (Scale::FractionOrPercent, 1.0, 10.0),
            (Scale::FractionOrPercent, 59.0, 5.0),
        ] {
            let worth = Worth { scale, ..Worth::up_to(10.0, Optional) };
            assert_eq!(worth.score(scale.read(Points(given))), Ok(expected), "{scale:?} {given}");
        }
    }

    #[test]
    fn less_than_could_be_earned_falls_short() {
        let stated = Worth::up_to(8.0, Optional);
        let (unsure, sure) = (Worth { at_least: Some(2.0), ..stated }, Worth { at_least: Some(8.0), ..stated });
        let open = Worth { at_least: Some(0.0), ..UNBOUNDED };
        for (worth, award, answers, expected) in [
            (stated, None, None, false),
            (stated, Some(Points(8.0 - 1e-10)), None, false),
            (stated, Some(Points(7.9)), Some(7.9), true),
            (stated, Some(Fraction(1.0 - 1e-10)), None, false),
            (stated, Some(Fraction(0.9)), None, true),
            (stated, Some(Part(8.0)), None, false),
            (UNBOUNDED, Some(Points(0.0)), Some(5.0), false),
            (sure, Some(Points(8.0)), Some(9.0), false),
            (unsure, Some(Points(1.0)), Some(1.0), true),
            (unsure, Some(Points(3.0)), Some(4.0), true),
            (unsure, Some(Points(3.0)), Some(3.0), false),
            (unsure, Some(Points(3.0)), None, false),
            (open, Some(Points(0.0)), None, true),
            (open, Some(Points(0.0)), Some(0.0), false),
            (Worth::NOTHING, Some(Points(0.0)), Some(0.0), false),
            (Worth::NOTHING, Some(Points(0.0)), Some(5.0), true),
            (Worth::NOTHING, Some(Points(0.0)), None, true),
            (Worth::NOTHING, Some(Points(1.0)), Some(5.0), false),
            (Worth::NOTHING, Some(Part(1.0)), Some(1.0), true),
        ] {
            assert_eq!(worth.falls_short(award, || Ok::<_, ()>(answers)), Ok(expected), "{worth:?} {award:?}");
        }
    }

    #[test]
    fn a_new_input_is_worth_what_stored_ones_are() {
        let (low, high, whole) =
            (Worth::up_to(2.0, Optional), Worth::up_to(8.0, Optional), Worth::up_to(50.0, Forbidden));
        let best = |best, lowest| Group { best, lowest, ..Group::default() };
        let of = |stored: &[Worth], scoring| Worth::of_new_input(stored.iter().copied(), &scoring).unwrap();
        let usual = || best(Some(100.0), Some(0.0));
        assert_eq!(of(&[Worth::NOTHING], usual()), Worth::NOTHING);
        assert_eq!(of(&[whole, Worth::NOTHING], usual()), whole);
        assert_eq!(of(&[high, low, whole, Worth::NOTHING], usual()), Worth { at_least: Some(2.0), ..high });
        assert_eq!(of(&[UNBOUNDED], usual()), Worth { at_least: Some(0.0), ..UNBOUNDED });
        for scoring in [best(None, Some(0.0)), best(Some(0.0), Some(0.0))] {
            assert_eq!(of(&[UNBOUNDED], scoring), UNBOUNDED);
        }
    }

    #[test]
    fn a_whole_is_the_sum_of_its_groups() {
        let group = |best| Group { best, ..Group::default() };
        let whole = Group::sum_of(vec![group(Some(3.0)), group(Some(4.0))]);
        assert_eq!((whole.best, whole.aggregate, whole.members.len()), (Some(7.0), Aggregate::Sum, 2));
        assert_eq!(Group::sum_of(vec![group(Some(3.0)), group(None)]).best, None);
    }
}
