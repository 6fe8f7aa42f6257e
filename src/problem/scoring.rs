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
}

impl Award {
    pub fn is_zero(self) -> bool {
        let (Self::Points(amount) | Self::Fraction(amount) | Self::Part(amount)) = self;
        amount <= 0.0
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
}

impl Worth {
    /// A case that is judged, and counts for no points.
    pub const NOTHING: Self =
        Self { accepted: 0.0, rejected: 0.0, most: Some(0.0), at_least: None, awards: Awards::Ignored };

    /// A case that earns up to `points`.
    pub fn up_to(points: f64, awards: Awards) -> Self {
        Self { accepted: points, rejected: 0.0, most: Some(points), at_least: None, awards }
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
            (_, Some(Award::Fraction(_)), None) => {
                return Err("the checker gave a multiplier, and the case has no maximum".into());
            }
            (_, Some(Award::Fraction(fraction)), Some(most)) if (0.0..=1.0).contains(&fraction) => fraction * most,
            (_, Some(Award::Fraction(fraction)), _) => {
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
            Some(Award::Fraction(fraction)) => return Ok(fraction < 1.0 - ROUNDING),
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
}

impl Group {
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
