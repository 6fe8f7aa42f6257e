//! Going through the ways in which words may be meant, the likeliest first.

use std::collections::VecDeque;

/// How many choices of one reading may be other than the likeliest.
const MOST_DEPARTURES: usize = 2;
const MOST_WAYS: usize = 120;

pub struct Choices {
    /// The place of a choice among those that are made, and the option to take there.
    departures: Vec<(usize, usize)>,
    /// How many options each choice so far had.
    options: Vec<usize>,
}

impl Choices {
    /// One of the options, which come likeliest first.
    pub fn pick<T>(&mut self, options: Vec<T>) -> Option<T> {
        let departure = self.departures.iter().find(|(place, _)| *place == self.options.len());
        self.options.push(options.len());
        options.into_iter().nth(departure.map_or(0, |(_, option)| *option))
    }

    pub fn either(&mut self, likelier: bool) -> bool {
        self.pick(vec![likelier, !likelier]).unwrap_or(likelier)
    }
}

pub fn each_way<T>(mut build: impl FnMut(&mut Choices) -> T) -> impl Iterator<Item = T> {
    let mut waiting = VecDeque::from([Vec::new()]);
    let next_way = move || {
        let mut choices = Choices { departures: waiting.pop_front()?, options: Vec::new() };
        let built = build(&mut choices);
        let Choices { departures, options } = choices;
        if departures.len() < MOST_DEPARTURES && waiting.len() < MOST_WAYS {
            let later = options.into_iter().enumerate().skip(departures.last().map_or(0, |(place, _)| place + 1));
            let further = later.flat_map(|(place, options)| (1..options).map(move |option| (place, option)));
            waiting.extend(further.map(|departure| [&departures[..], &[departure]].concat()));
        }
        Some(built)
    };
    std::iter::from_fn(next_way).take(MOST_WAYS)
}
