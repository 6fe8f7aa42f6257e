//! Warnings and progress, on standard error.

mod kinds;

use std::collections::HashSet;
use std::io::Write;
use std::mem::discriminant;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{LazyLock, Mutex, OnceLock, mpsc};
use std::time::{Duration, Instant};

use anstream::ColorChoice;
use indicatif::{ProgressBar, ProgressDrawTarget, ProgressState, ProgressStyle};

pub use self::kinds::Notice;
use super::units::{show_wait, thousands};
use super::{lock, text};

const FORECAST_AFTER: Duration = Duration::from_secs(2);
const STARTING_STEPS: u64 = 8;

/// `main` sets it, since the words belong to a layer above this one. In a unit test nothing is printed.
pub static WORDING: OnceLock<fn(&Notice) -> Worded> = OnceLock::new();
static SAID: LazyLock<Mutex<HashSet<Notice>>> = LazyLock::new(Mutex::default);
static IS_QUIET: AtomicBool = AtomicBool::new(false);
static BARS: Mutex<Vec<ProgressBar>> = Mutex::new(Vec::new());

/// Standard error may be a terminal when standard output is not, so it has a switch of its own.
pub fn set_colour(on: bool) {
    let choice = if on { ColorChoice::Always } else { ColorChoice::Never };
    choice.write_global();
}

fn print(label: &str, colour: colored::Color, message: &str) {
    let line = format!("\x1b[1;{}m{label}:\x1b[0m {}\n", colour.to_fg_str(), text::escape(message));
    // With standard error gone there is nowhere left to complain.
    let _ = above_progress(|| anstream::stderr().write_all(line.as_bytes()));
}

/// Does `work` without warnings and notes, which would be about files that the user never sees.
pub fn quietly<T>(work: impl FnOnce() -> T) -> T {
    IS_QUIET.store(true, Ordering::Relaxed);
    let result = work();
    IS_QUIET.store(false, Ordering::Relaxed);
    result
}

pub fn error(message: &str) {
    print("error", colored::Color::Red, message);
}

pub enum Worded {
    Warning(String),
    Note(String),
}

impl Notice {
    /// Says it, unless it has been said before.
    pub fn say(self) {
        let mut said = lock(&SAID);
        let has_its_kind =
            self.stands_for_its_kind() && said.iter().any(|other| discriminant(other) == discriminant(&self));
        if IS_QUIET.load(Ordering::Relaxed) || has_its_kind || !said.insert(self.clone()) {
            return;
        }
        drop(said);
        match WORDING.get().map(|worded| worded(&self)) {
            Some(Worded::Warning(words)) => print("warning", colored::Color::Yellow, &words),
            Some(Worded::Note(words)) => print("note", colored::Color::Cyan, &words),
            None => {}
        }
    }
}

#[cfg(test)]
pub fn was_said(is_it: impl Fn(&Notice) -> bool) -> bool {
    lock(&SAID).iter().any(is_it)
}

/// Lets everything be said again, for the next round of `--watch`.
pub fn forget() {
    lock(&SAID).clear();
}

/// Does `work`, and calls `say` meanwhile if that takes longer than `time`.
pub fn if_slower_than<T>(time: Duration, say: impl FnOnce() + Send, work: impl FnOnce() -> T) -> T {
    let (done, waiting) = mpsc::channel::<()>();
    std::thread::scope(|scope| {
        scope.spawn(move || {
            if waiting.recv_timeout(time) == Err(mpsc::RecvTimeoutError::Timeout) {
                say();
            }
        });
        let result = work();
        drop(done);
        result
    })
}

/// Runs `print` with the progress bar out of the way.
pub fn above_progress<T>(print: impl FnOnce() -> T) -> T {
    let bar = lock(&BARS).first().cloned();
    match bar {
        Some(bar) => bar.suspend(print),
        None => print(),
    }
}

/// A progress bar, drawn only on a terminal and erased when dropped. Only the outermost one shows.
pub struct Progress(ProgressBar);

/// How long the rest of some work will take at its rate so far.
fn time_left(done: u64, total: u64, elapsed: Duration) -> Option<Duration> {
    Duration::try_from_secs_f64(elapsed.as_secs_f64() * total.saturating_sub(done) as f64 / done as f64).ok()
}

impl Progress {
    /// Without a total nobody knows the time left, and the time spent is shown.
    pub fn new(label: &str, total: Option<u64>) -> Self {
        Self::within(label, total, None)
    }

    /// For work that ends at its total or after its duration, whichever comes first.
    pub fn within(label: &str, total: Option<u64>, duration: Option<Duration>) -> Self {
        let mut bars = lock(&BARS);
        let target =
            if bars.is_empty() { ProgressDrawTarget::stderr_with_hz(10) } else { ProgressDrawTarget::hidden() };
        let template = match total {
            Some(_) => "{msg} [{wide_bar}] {human_pos}/{human_len} {rate}{time}",
            None => "{spinner} {msg} {human_pos} {rate}{time}",
        };
        let rate = |state: &ProgressState, out: &mut dyn std::fmt::Write| {
            if state.per_sec() >= 1.0 {
                let _ = write!(out, "{}/s, ", thousands(state.per_sec() as u64));
            }
        };
        let time = move |state: &ProgressState, out: &mut dyn std::fmt::Write| {
            let by_count = total.and_then(|total| time_left(state.pos(), total, state.elapsed()));
            let by_clock = duration.map(|duration| duration.saturating_sub(state.elapsed()));
            let _ = match by_count.into_iter().chain(by_clock).min() {
                Some(left) => write!(out, "{} left", show_wait(left)),
                None => write!(out, "{} so far", show_wait(state.elapsed())),
            };
        };
        let style = ProgressStyle::with_template(template).unwrap_or_else(|_| ProgressStyle::default_bar());
        let bar = ProgressBar::with_draw_target(total, target)
            .with_style(style.progress_chars("=> ").with_key("rate", rate).with_key("time", time))
            .with_message(text::cut_start(&text::escape_line(label), 32));
        if !bar.is_hidden() {
            bar.enable_steady_tick(Duration::from_millis(100));
        }
        bars.push(bar.clone());
        Self(bar)
    }

    pub fn advance(&self) {
        self.0.inc(1);
    }

    /// Tells the time left, once the work has gone on for long enough to tell. Its first steps are left out of the rate,
    /// since they pay for starting.
    pub fn forecast(&self) -> impl FnMut() -> Option<Duration> + use<> {
        let (bar, mut warm_since) = (self.0.clone(), None);
        move || {
            let done = bar.position().checked_sub(STARTING_STEPS)?;
            let elapsed = warm_since.get_or_insert_with(Instant::now).elapsed();
            time_left(done, bar.length()? - STARTING_STEPS, Some(elapsed).filter(|elapsed| *elapsed > FORECAST_AFTER)?)
        }
    }
}

impl Drop for Progress {
    fn drop(&mut self) {
        self.0.finish_and_clear();
        lock(&BARS).pop();
    }
}
