//! The shapes that are worth trying on any program, before anything is known about it.

use super::dials::{Family, Knob, Target};
use super::settings::{GREATEST, HALFWAY, LEAST, Setting, THUE_MORSE};
use super::{Shape, Shaper};
use crate::Mistake;
use crate::draw::graph::{Direction, Form};
use crate::draw::word::BLOCK;
use judge_primitives::random::Random;

type Settings = Vec<usize>;

impl Shaper {
    fn knobs_of(&self, family: Family) -> impl DoubleEndedIterator<Item = (usize, &Knob)> {
        self.knobs.iter().enumerate().filter(move |(_, knob)| knob.family == family)
    }

    fn plain(&self) -> Settings {
        vec![0; self.knobs.len()]
    }

    /// Gives a setting to each dial of a family that has it.
    fn with_all(&self, mut settings: Settings, family: Family, wanted: Setting) -> Settings {
        for (dial, knob) in self.knobs_of(family) {
            settings[dial] = knob.place_of(wanted).unwrap_or(settings[dial]);
        }
        settings
    }

    /// The settings that a family's dials have, each once.
    fn settings_of(&self, family: Family) -> Vec<Setting> {
        let mut all = Vec::new();
        let mut widest_first = Vec::from_iter(self.knobs_of(family).map(|(_, knob)| knob));
        widest_first.sort_by_key(|knob| std::cmp::Reverse(knob.settings.len()));
        for (setting, _) in widest_first.iter().flat_map(|knob| &knob.settings[1..]) {
            if !all.contains(setting) {
                all.push(*setting);
            }
        }
        all
    }

    /// One shape for each of a family's settings, with all its dials set alike.
    fn alike(&self, family: Family, base: &Settings) -> Vec<Settings> {
        self.settings_of(family).into_iter().map(|setting| self.with_all(base.clone(), family, setting)).collect()
    }

    /// Ranges that span everything, and questions about the first point and the last.
    fn far_apart(&self) -> Settings {
        let mut settings = self.with_all(self.plain(), Family::Single, GREATEST.0);
        if let [(dial, knob), _, ..] = Vec::from_iter(self.knobs_of(Family::Single))[..] {
            settings[dial] = knob.place_of(LEAST.0).unwrap_or(0);
        }
        for ends in &self.ends {
            for (slot, wanted) in ends.slots.into_iter().zip([LEAST.0, GREATEST.0]) {
                if let Some((dial, knob)) =
                    self.knobs_of(Family::List).find(|(_, knob)| knob.target == Target::Slot(slot))
                {
                    settings[dial] = knob.place_of(wanted).unwrap_or(0);
                }
            }
        }
        settings
    }

    /// The first pair of ends is most likely the graph, and any others are questions about it.
    fn graphs(&self) -> Vec<Settings> {
        let Some((dial, knob)) = self.knobs_of(Family::Form).next() else { return Vec::new() };
        let (mut shapes, mut both_ways) = (Vec::new(), Vec::new());
        for (place, (setting, _)) in knob.settings.iter().enumerate().skip(1) {
            let mut settings = self.far_apart();
            settings[dial] = place;
            if matches!(setting, Setting::Form(Form::NarrowGrid | Form::SquareGrid)) {
                both_ways.push(self.with_all(settings.clone(), Family::Layout, Setting::Direction(Direction::Both)));
                // A connected graph with as many points as edges has no room for a grid.
                both_ways.push(self.halving(settings.clone(), self.knobs_of(Family::Count).next()));
            }
            shapes.push(settings);
        }
        [shapes, both_ways].concat()
    }

    fn halving(&self, mut settings: Settings, count: Option<(usize, &Knob)>) -> Settings {
        if let Some((dial, knob)) = count {
            settings[dial] = knob.place_of(HALFWAY.0).unwrap_or(0);
        }
        settings
    }

    /// A pattern is slowest to look for when it is half as long as the text.
    fn words(&self) -> Vec<Settings> {
        if self.knobs_of(Family::Word).count() < 2 {
            return self.alike(Family::Word, &self.plain());
        }
        let mut shapes =
            self.alike(Family::Word, &self.halving(self.plain(), self.knobs_of(Family::Count).next_back()));
        shapes.extend(self.alike(Family::Word, &self.plain()));
        shapes
    }

    /// Each count in turn is made small, since that may leave room for another.
    fn counts(&self) -> Vec<Settings> {
        let mut shapes = Vec::new();
        for (dial, knob) in self.knobs_of(Family::Count) {
            for place in 1..knob.settings.len() {
                let mut settings = self.plain();
                settings[dial] = place;
                let has_rival = self.knobs_of(Family::Count).count() > 1;
                shapes.extend((has_rival && knob.settings[place].0 != HALFWAY.0).then_some(settings));
            }
        }
        shapes
    }

    /// The plain shape, and then one from each family in turn, so that the likeliest of every family come early.
    pub fn classics(&self, seed: u64) -> Vec<Shape> {
        let plain = self.plain();
        let families = [
            self.alike(Family::Tests, &plain),
            self.graphs(),
            self.words(),
            self.alike(Family::List, &plain),
            [vec![self.far_apart()], self.alike(Family::Single, &plain)].concat(),
            self.alike(Family::Choice, &self.far_apart()),
            self.counts(),
        ];
        let longest = families.iter().map(Vec::len).max().unwrap_or(0);
        let mut all = vec![plain];
        for settings in (0..longest).flat_map(|turn| families.iter().filter_map(move |family| family.get(turn))) {
            if !all.contains(settings) {
                all.push(settings.clone());
            }
        }
        all.into_iter().map(|settings| Shape { settings, seed }).collect()
    }

    /// An input in a classic shape, if the one that it picks can be met. Words that can be as long as a block are often
    /// Thue–Morse ones, which no other draw comes near.
    pub(in crate::draw) fn draw_any_classic(
        &self,
        size: Option<u64>,
        longest: u64,
        random: &mut Random,
    ) -> Result<Option<Vec<u8>>, Mistake> {
        let mut classics = self.classics(random.below(usize::MAX) as u64);
        let mut shape = classics.swap_remove(random.below(classics.len()));
        // Two such words hash alike only if they are equally long.
        let is_thue_morse = longest >= BLOCK as u64 && self.knobs_of(Family::Word).next().is_some() && random.one_in(2);
        if is_thue_morse {
            shape.settings = self.with_all(self.plain(), Family::Word, THUE_MORSE.0);
        }
        let size = size.filter(|_| !self.sizes_values).unwrap_or(u64::MAX).min(self.full_size());
        Ok(self.try_shape(&shape, size, is_thue_morse)?.map(|drawn| drawn.text))
    }
}
