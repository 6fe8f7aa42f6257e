//! The shapes that are worth trying on any program, before anything is known about it.

use super::dials::{DialKind, DialPlan, Steered};
use super::settings::{GREATEST, HALFWAY, LEAST, Setting, THUE_MORSE};
use super::{Shape, Shaper};
use crate::Mistake;
use crate::draw::graph::{Direction, Form};
use crate::draw::word::BLOCK;
use judge_primitives::random::Random;

type Settings = Vec<usize>;

impl Shaper {
    fn dials_of(&self, kind: DialKind) -> impl DoubleEndedIterator<Item = (usize, &DialPlan)> {
        self.dials.iter().enumerate().filter(move |(_, dial)| dial.kind == kind)
    }

    fn plain(&self) -> Settings {
        vec![0; self.dials.len()]
    }

    /// Gives a setting to each dial of a kind that has it.
    fn with_all(&self, mut settings: Settings, kind: DialKind, wanted: Setting) -> Settings {
        for (index, dial) in self.dials_of(kind) {
            settings[index] = dial.place_of(wanted).unwrap_or(settings[index]);
        }
        settings
    }

    /// The settings that a kind's dials have, each once.
    fn settings_of(&self, kind: DialKind) -> Vec<Setting> {
        let mut all = Vec::new();
        let mut widest_first = Vec::from_iter(self.dials_of(kind).map(|(_, dial)| dial));
        widest_first.sort_by_key(|dial| std::cmp::Reverse(dial.settings.len()));
        for (setting, _) in widest_first.iter().flat_map(|dial| &dial.settings[1..]) {
            if !all.contains(setting) {
                all.push(*setting);
            }
        }
        all
    }

    /// One shape for each of a kind's settings, with all its dials set alike.
    fn alike(&self, kind: DialKind, base: &Settings) -> Vec<Settings> {
        self.settings_of(kind).into_iter().map(|setting| self.with_all(base.clone(), kind, setting)).collect()
    }

    /// Ranges that span everything, and questions about the first point and the last.
    fn far_apart(&self) -> Settings {
        let mut settings = self.with_all(self.plain(), DialKind::Single, GREATEST.0);
        if let [(index, dial), _, ..] = Vec::from_iter(self.dials_of(DialKind::Single))[..] {
            settings[index] = dial.place_of(LEAST.0).unwrap_or(0);
        }
        for ends in &self.ends {
            for (slot, wanted) in ends.slots.into_iter().zip([LEAST.0, GREATEST.0]) {
                if let Some((index, dial)) =
                    self.dials_of(DialKind::List).find(|(_, dial)| dial.steered == Steered::Slot(slot))
                {
                    settings[index] = dial.place_of(wanted).unwrap_or(0);
                }
            }
        }
        settings
    }

    /// The first pair of ends is most likely the graph, and any others are questions about it.
    fn graphs(&self) -> Vec<Settings> {
        let Some((index, dial)) = self.dials_of(DialKind::Form).next() else { return Vec::new() };
        let (mut shapes, mut both_ways) = (Vec::new(), Vec::new());
        for (place, (setting, _)) in dial.settings.iter().enumerate().skip(1) {
            let mut settings = self.far_apart();
            settings[index] = place;
            if matches!(setting, Setting::Form(Form::NarrowGrid | Form::SquareGrid)) {
                both_ways.push(self.with_all(settings.clone(), DialKind::Layout, Setting::Direction(Direction::Both)));
                // A connected graph with as many points as edges has no room for a grid.
                both_ways.push(self.halving(settings.clone(), self.dials_of(DialKind::Count).next()));
            }
            shapes.push(settings);
        }
        [shapes, both_ways].concat()
    }

    fn halving(&self, mut settings: Settings, count: Option<(usize, &DialPlan)>) -> Settings {
        if let Some((index, dial)) = count {
            settings[index] = dial.place_of(HALFWAY.0).unwrap_or(0);
        }
        settings
    }

    /// A pattern is slowest to look for when it is half as long as the text.
    fn words(&self) -> Vec<Settings> {
        if self.dials_of(DialKind::Word).count() < 2 {
            return self.alike(DialKind::Word, &self.plain());
        }
        let mut shapes =
            self.alike(DialKind::Word, &self.halving(self.plain(), self.dials_of(DialKind::Count).next_back()));
        shapes.extend(self.alike(DialKind::Word, &self.plain()));
        shapes
    }

    /// Each count in turn is made small, since that may leave room for another.
    fn counts(&self) -> Vec<Settings> {
        let mut shapes = Vec::new();
        for (index, dial) in self.dials_of(DialKind::Count) {
            for place in 1..dial.settings.len() {
                let mut settings = self.plain();
                settings[index] = place;
                let has_rival = self.dials_of(DialKind::Count).count() > 1;
                shapes.extend((has_rival && dial.settings[place].0 != HALFWAY.0).then_some(settings));
            }
        }
        shapes
    }

    /// The plain shape, and then one from each kind in turn, so that the likeliest of every kind come early.
    pub fn classics(&self, seed: u64) -> Vec<Shape> {
        let plain = self.plain();
        let kinds = [
            self.alike(DialKind::Tests, &plain),
            self.graphs(),
            self.words(),
            self.alike(DialKind::List, &plain),
            [vec![self.far_apart()], self.alike(DialKind::Single, &plain)].concat(),
            self.alike(DialKind::Choice, &self.far_apart()),
            self.counts(),
        ];
        let longest = kinds.iter().map(Vec::len).max().unwrap_or(0);
        let mut all = vec![plain];
        for settings in (0..longest).flat_map(|turn| kinds.iter().filter_map(move |kind| kind.get(turn))) {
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
        let is_thue_morse =
            longest >= BLOCK as u64 && self.dials_of(DialKind::Word).next().is_some() && random.one_in(2);
        if is_thue_morse {
            shape.settings = self.with_all(self.plain(), DialKind::Word, THUE_MORSE.0);
        }
        let size = size.filter(|_| !self.sizes_values).unwrap_or(u64::MAX).min(self.full_size());
        Ok(self.try_shape(&shape, size, is_thue_morse)?.map(|drawn| drawn.text))
    }
}
