//! Lists, sums and chains with dots in them, such as `1 <= a_1 < a_2 < ... < a_n <= 100`.

use super::context::Context;
use super::input::{Input, Parsed, complain};
use super::variable::subscripted;
use crate::model::{Expr, Function, Operator, Relation};

/// The name that dots are read as, until what surrounds them gives them their meaning.
pub const DOTS: &str = "...";

pub fn is_dots(expr: &Expr) -> bool {
    matches!(expr, Expr::Name(name) if name == DOTS)
}

pub fn unclear<T>() -> Parsed<T> {
    let fix = "let them run over a whole list, as in `a_1 < a_2 < ... < a_n`, or write `a[i - 1] < a[i]`";
    complain("it is not clear what these dots stand for", fix)
}

/// An expression about one element, such as `|s_2|`.
#[derive(Clone)]
struct Instance {
    name: String,
    index: Expr,
    written: Expr,
    /// The same about every element, and about the one before it.
    each: Expr,
    previous: Expr,
}

impl Instance {
    fn of(expr: &Expr) -> Option<Self> {
        let indexed = |part: &Expr| match part {
            Expr::Element { name, index } => Some((name.clone(), Expr::clone(index))),
            Expr::Cell { name, index } if matches!(index[0], Expr::Name(_)) => Some((name.clone(), index[1].clone())),
            _ => None,
        };
        let (name, index) = expr.parts().into_iter().find_map(indexed)?;
        let own_name = |part: &Expr| indexed(part).filter(|(_, own)| *own == index).map(|(name, _)| name);
        let each = expr.replace(&|part| {
            let name = own_name(part)?;
            Some(if matches!(part, Expr::Cell { .. }) { Expr::Name(name) } else { subscripted(&name, Expr::name("i")) })
        });
        let previous = expr.replace(&|part| Some(Expr::element(&own_name(part)?, Expr::name("i").shifted(-1))));
        Some(Self { name, index, written: expr.clone(), each, previous })
    }
}

/// The items around the dots that go round the same few expressions, as `l_1, r_1, l_2, ..., l_n, r_n` do.
struct Run {
    places: std::ops::Range<usize>,
    cycle: Vec<Instance>,
    /// For each of `places`, its place in the cycle. The dots have none.
    turns: Vec<Option<usize>>,
}

impl Run {
    fn around(items: &[Option<Instance>], dots: usize, context: &Context) -> Option<Self> {
        let last = &items.get(dots + 1)?.as_ref()?.name;
        let is_first = |place: &usize| {
            items[*place]
                .as_ref()
                .is_some_and(|own| own.name == *last || context.counts(&own.name) == context.counts(last))
        };
        let mut start = (0..dots).rev().take_while(is_first).last()?;
        let after = items[dots + 1..].iter().map_while(Option::as_ref);
        let after = Vec::from_iter(
            after.take_while(|own| items[start..dots].iter().flatten().any(|known| known.each == own.each)),
        );
        while after.iter().all(|own| items[start].as_ref().is_some_and(|known| known.each != own.each)) {
            start = Some(start + 1).filter(|&next| next < dots)?;
        }
        let before = Vec::from_iter(items[start..dots].iter().flatten());
        let (first, last) = (&before[0].index, &after.last()?.index);
        let cycle = Vec::from_iter(before.iter().take_while(|own| own.index == *first).map(|&own| own.clone()));
        let period = cycle.len();
        let fits = |own: &Instance, turn: usize, from: &Expr, steps: i128| {
            (own.each == cycle[turn].each && context.excess(&own.index, from) == Some(steps)).then_some(Some(turn))
        };
        let forwards = before.iter().enumerate().map(|(at, own)| fits(own, at % period, first, (at / period) as i128));
        let backwards = after.iter().rev().enumerate();
        let backwards = backwards.map(|(at, own)| fits(own, period - 1 - at % period, last, -((at / period) as i128)));
        let turns: Vec<_> = forwards.chain([Some(None)]).chain(backwards.rev()).collect::<Option<_>>()?;
        Some(Self { places: start..start + turns.len(), cycle, turns })
    }

    /// Fails unless the run is over whole lists.
    fn find(input: &Input, items: &[Option<Instance>], dots: usize) -> Parsed<Self> {
        let reading = input.state.reading;
        let Some(run) = Self::around(items, dots, reading.context) else { return unclear() };
        let first = run.cycle[0].index.constant().and_then(|first| first.narrow());
        let (Some(first), Some(last)) = (first.map(i128::from), &items[run.places.end - 1]) else { return unclear() };
        for Instance { name, written, .. } in &run.cycle {
            reading.note_by_row(written);
            if reading.context.has(name) && !reading.context.spans_all(first, &last.index, name) {
                let fix =
                    "let the dots run over the whole list, or write `if i <= k: a[i - 1] < a[i]` for a part of it";
                return complain(format!("{first} to {} are not all the positions of `{name}`", last.index), fix);
            }
            reading.note_numbering(name, first);
        }
        Ok(run)
    }
}

/// Puts in the place of each run what `whole` makes of an expression about every element.
fn gathered(input: &Input, mut items: Vec<Expr>, whole: fn(Expr) -> Expr) -> Parsed<Vec<Expr>> {
    while let Some(dots) = items.iter().position(is_dots) {
        let run = Run::find(input, &Vec::from_iter(items.iter().map(Instance::of)), dots)?;
        items.splice(run.places, run.cycle.into_iter().map(|own| whole(own.each)));
    }
    Ok(items)
}

/// `a_1, ..., a_n` as `a_i`.
pub fn in_list(input: &Input, items: Vec<Expr>) -> Parsed<Vec<Expr>> {
    gathered(input, items, |each| each)
}

/// The arguments of `min` or `max`, in which `a_1, ..., a_n` is the least or the greatest of `a`.
pub fn in_extreme(input: &Input, function: Function, arguments: Vec<Expr>) -> Parsed<Expr> {
    if !arguments.iter().any(is_dots) {
        return Ok(Expr::Call { function, arguments });
    }
    let mut arguments = match function {
        Function::Min => gathered(input, arguments, |each| Expr::call(Function::Min, each))?,
        Function::Max => gathered(input, arguments, |each| Expr::call(Function::Max, each))?,
        _ => return unclear(),
    };
    Ok(if arguments.len() == 1 { arguments.remove(0) } else { Expr::Call { function, arguments } })
}

/// `a_1 + ... + a_n` as `sum(a_i)`.
pub fn in_sum(input: &Input, sum: Expr) -> Parsed<Expr> {
    if let Expr::Binary { operator: Operator::Subtract, left, right } = &sum {
        return Ok(Expr::binary(Operator::Subtract, in_sum(input, Expr::clone(left))?, Expr::clone(right)));
    }
    let terms = sum.operands(Operator::Add);
    if terms.len() == 1 || !terms.iter().any(|term| is_dots(term)) {
        return Ok(sum);
    }
    let terms = gathered(input, terms.into_iter().cloned().collect(), |each| Expr::call(Function::Sum, each))?;
    Expr::joined(Operator::Add, terms).map_or_else(unclear, Ok)
}

/// The relation after each member of the cycle, if the chain shows it and always the same.
fn steps(run: &Run, relations: &[Relation]) -> Option<Vec<Relation>> {
    let period = run.cycle.len();
    let mut steps = vec![None; period];
    for (pair, &relation) in run.turns.windows(2).zip(&relations[run.places.start..]) {
        let turn = pair[0].or(pair[1].map(|next| (next + period - 1) % period))?;
        if *steps[turn].get_or_insert(relation) != relation || relation == Relation::Unequal {
            return None;
        }
    }
    steps.into_iter().collect()
}

/// A chain that has dots as one of its sides. A bound on its first or last element is one on all of them.
pub fn in_chain(input: &Input, sides: &[Vec<Expr>], relations: &[Relation], dots: usize) -> Parsed<Expr> {
    let items = Vec::from_iter(sides.iter().map(|side| Instance::of(&side[0]).filter(|_| side.len() == 1)));
    let run = Run::find(input, &items, dots)?;
    let Some(steps) = steps(&run, relations) else { return unclear() };
    let direction = steps.iter().map(|step| step.direction()).sum::<i8>().signum();
    if steps.iter().any(|step| step.direction() * direction < 0) {
        return unclear();
    }
    let (cycle, start, end) = (&run.cycle, run.places.start, run.places.end - 1);
    let (first, last) = (&cycle[0], &cycle[cycle.len() - 1]);
    if sides.iter().flatten().any(|member| cycle.iter().any(|own| own.each == *member) || *member == Expr::name("i")) {
        return unclear();
    }
    let mut links = vec![Expr::compare(last.previous.clone(), steps[cycle.len() - 1], first.each.clone())];
    links.extend(
        cycle
            .windows(2)
            .zip(&steps)
            .map(|(pair, &step)| Expr::compare(pair[0].each.clone(), step, pair[1].each.clone())),
    );
    let or_equal = if direction > 0 { Relation::AtMost } else { Relation::AtLeast };
    let mut add_end = |mut sides: Vec<Vec<Expr>>, mut relations: Vec<Relation>, place: usize, each: &Expr| {
        let relation = place.min(relations.len() - 1);
        if direction != 0 && relations[relation].direction() != direction {
            links.push(Expr::Chain { sides: sides.clone(), relations: relations.clone() });
            if relations[relation] != Relation::Equal {
                return;
            }
            relations[relation] = or_equal;
        }
        sides[place] = vec![each.clone()];
        links.push(Expr::Chain { sides, relations });
    };
    if start > 0 {
        add_end(sides[..=start].into(), relations[..start].into(), start, &first.each);
    }
    if end + 1 < sides.len() {
        add_end(sides[end..].into(), relations[end..].into(), 0, &last.each);
    }
    Expr::joined(Operator::And, links).map_or_else(unclear, Ok)
}
