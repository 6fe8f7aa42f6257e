//! An input in words.

use super::drawer::Input;
use super::estimate::Estimator;
use crate::base::error::Result;
use crate::problem::{Dial, Effect, Shape};
use crate::run::Slot;

/// A shape must cost this many times what the plain one does, for the estimator to say which of its settings matter.
const TELLING: f64 = 3.0;
/// A setting matters if less than this part of the cost is left without it.
const PART_KEPT: f64 = 0.6;

/// The dials that are not at their plain setting, and have a say in the input.
pub fn traits(input: &Input) -> Vec<usize> {
    let settings = &input.recipe.shape.settings;
    (0..settings.len()).filter(|&dial| settings[dial] != 0 && input.facts.effects[dial] != Effect::Idle).collect()
}

/// The traits that the input's cost depends on. They are all kept if the estimator cannot tell.
pub fn telling_traits(slot: &mut Slot, estimator: &Estimator, input: &Input) -> Result<Vec<usize>> {
    let (all, mut shape) = (traits(input), input.recipe.shape.clone());
    let scale = estimator.calibrate(slot, &shape, 1)?;
    let mut forecast = |shape: &Shape| Ok(estimator.read(slot, shape, scale)?.map_or(0.0, |reading| reading.forecast));
    let cost: f64 = forecast(&shape)?;
    if cost <= TELLING * forecast(&Shape { settings: vec![0; shape.settings.len()], ..shape })? {
        return Ok(all);
    }
    let mut telling = Vec::new();
    for &dial in all.iter().rev() {
        let setting = std::mem::take(&mut shape.settings[dial]);
        if forecast(&shape)? < PART_KEPT * cost {
            shape.settings[dial] = setting;
            telling.insert(0, dial);
        }
    }
    Ok(if telling.is_empty() { all } else { telling })
}

/// Its numbers, and then these of its traits.
pub fn describe(input: &Input, dials: &[Dial], shown: &[usize]) -> String {
    let (mut parts, mut last_subject) = (input.facts.numbers.clone(), "");
    for &dial in shown {
        let Dial { subject, settings } = &dials[dial];
        let mut part = settings[input.recipe.shape.settings[dial]].clone();
        if subject != last_subject {
            part = format!("{subject} {part}");
        }
        if input.facts.effects[dial] == Effect::Bent {
            part += " where the constraints allow";
        }
        parts.push(part);
        last_subject = subject;
    }
    if shown.is_empty() && input.facts.effects.contains(&Effect::Followed) {
        parts.push("drawn at random".into());
    }
    if parts.is_empty() { "a drawn input".into() } else { parts.join(", ") }
}

#[cfg(test)]
mod tests {
    use super::super::drawer::Recipe;
    use super::*;
    use crate::problem::Facts;

    #[test]
    fn only_settings_that_had_a_say_are_named() {
        let dial = |subject: &str, setting: &str| Dial {
            subject: subject.into(),
            settings: vec!["plain".into(), setting.into()],
        };
        let dials =
            [dial("u–v", "a path"), dial("u–v", "listed backwards"), dial("b", "sorted"), dial("a", "increasing")];
        let words = |settings: [usize; 4]| {
            let effects = vec![Effect::Followed, Effect::Followed, Effect::Idle, Effect::Bent];
            let input = Input {
                recipe: Recipe { shape: Shape { settings: settings.into(), seed: 0 }, size: 9 },
                text: Default::default(),
                facts: Facts { numbers: vec!["n = 9".into()], effects, ..Facts::default() },
            };
            describe(&input, &dials, &traits(&input))
        };
        assert_eq!(words([1; 4]), "n = 9, u–v a path, listed backwards, a increasing where the constraints allow");
        assert_eq!(words([0, 0, 1, 0]), "n = 9, drawn at random");
    }
}
