//! Times and sizes, as people type and read them.

use std::fmt;
use std::time::Duration;

use serde::{Deserialize, Serialize};

/// A number of bytes.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub struct Size(pub u64);

impl Size {
    pub const fn kib(count: u64) -> Self {
        Self(count << 10)
    }

    pub const fn mib(count: u64) -> Self {
        Self(count << 20)
    }

    pub const fn in_kib(self) -> u64 {
        self.0 >> 10
    }

    pub const fn in_mib(self) -> u64 {
        self.0 >> 20
    }
}

impl fmt::Display for Size {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        let bytes = self.0 as f64;
        out.pad(&match self.0 {
            0..1024 => format!("{} B", self.0),
            1024..0x10_0000 => format!("{:.0} KiB", bytes / 1024.0),
            0x10_0000..0xa0_0000 => format!("{} MiB", decimal(bytes / 1_048_576.0, 1)),
            0xa0_0000..=0x4000_0000 => format!("{:.0} MiB", bytes / 1_048_576.0),
            _ => format!("{} GiB", decimal(bytes / 1_073_741_824.0, 1)),
        })
    }
}

/// The longest time limit or budget that is accepted.
const LONGEST: Duration = Duration::from_secs(24 * 3600);
/// The largest memory or output limit that is accepted.
const LARGEST: Size = Size::mib(1 << 20);

/// Splits `1.5 s` into the number and its unit in lower case.
fn number_and_unit(text: &str) -> Option<(f64, String)> {
    let text = text.trim();
    let digits = text.find(|c: char| !c.is_ascii_digit() && c != '.').unwrap_or(text.len());
    Some((text[..digits].parse().ok()?, text[digits..].trim().to_ascii_lowercase()))
}

/// Reads `2`, `1.5s`, `500ms`, `3m` or `1h`.
pub fn parse_duration(text: &str) -> Result<Duration, String> {
    let seconds = number_and_unit(text).and_then(|(number, unit)| match unit.as_str() {
        "" | "s" | "sec" | "second" | "seconds" => Some(number),
        "ms" => Some(number / 1000.0),
        "m" | "min" => Some(number * 60.0),
        "h" => Some(number * 3600.0),
        _ => None,
    });
    match seconds {
        Some(seconds) if (0.001..=LONGEST.as_secs_f64()).contains(&seconds) => Ok(Duration::from_secs_f64(seconds)),
        Some(_) => Err(format!("the time `{text}` is out of range; give one from 1ms to 24h")),
        None => Err(format!("`{text}` is not a time; write it as 2, 1.5s or 500ms")),
    }
}

/// Reads `256`, `256M`, `1G` or `64KiB`. A bare number is MiB, and every unit is a power of 1024.
pub fn parse_size(text: &str) -> Result<Size, String> {
    let kib = number_and_unit(text).and_then(|(number, unit)| match unit.as_str() {
        "k" | "kb" | "kib" => Some(number),
        "" | "m" | "mb" | "mib" | "megabytes" => Some(number * 1024.0),
        "g" | "gb" | "gib" => Some(number * 1_048_576.0),
        _ => None,
    });
    match kib {
        Some(kib) if (1.0..=LARGEST.in_kib() as f64).contains(&kib) => Ok(Size((kib * 1024.0) as u64)),
        Some(_) => Err(format!("the size `{text}` is out of range; give one from 1K to 1024G (a bare number is MiB)")),
        None => Err(format!("`{text}` is not a size; write it as 256, 256M or 1G")),
    }
}

/// A number with at most `places` decimals and no trailing zeros.
pub fn decimal(value: f64, places: usize) -> String {
    let text = format!("{:.places$}", value + 0.0);
    if text.contains('.') { text.trim_end_matches('0').trim_end_matches('.').into() } else { text }
}

/// Milliseconds, to the microsecond.
pub fn millis(time: Duration) -> f64 {
    time.as_micros() as f64 / 1000.0
}

/// `0.9 ms`, `120 ms` or `1.25 s`.
pub fn show_millis(millis: f64) -> String {
    match millis {
        ..10.0 => format!("{} ms", decimal(millis, 1)),
        ..999.5 => format!("{millis:.0} ms"),
        ..10_000.0 => format!("{} s", decimal(millis / 1000.0, 2)),
        _ => format!("{} s", decimal(millis / 1000.0, 1)),
    }
}

pub fn show_time(time: Duration) -> String {
    show_millis(millis(time))
}

/// A guess at a wait, as coarse as a guess should be: `8 s`, `12 min` or `2.5 h`.
pub fn show_wait(time: Duration) -> String {
    match time.as_secs_f64().ceil() {
        seconds @ ..100.0 => format!("{seconds} s"),
        seconds @ ..6000.0 => format!("{:.0} min", seconds / 60.0),
        seconds => format!("{} h", decimal(seconds / 3600.0, 1)),
    }
}

/// `65,536`.
pub fn thousands(number: impl fmt::Display) -> String {
    let digits = number.to_string();
    let mut text = String::new();
    for (index, digit) in digits.chars().enumerate() {
        if index > 0 && (digits.len() - index).is_multiple_of(3) {
            text.push(',');
        }
        text.push(digit);
    }
    text
}

/// `1 case`, `65,536 boards`.
pub fn counted(number: impl fmt::Display, noun: &str) -> String {
    let number = thousands(number);
    format!("{number} {noun}{}", if number == "1" { "" } else { "s" })
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    #[test]
    fn units_are_read_as_documented() {
        assert_eq!(parse_duration("1.5s"), Ok(Duration::from_millis(1500)));
        assert_eq!(parse_duration("2"), Ok(Duration::from_secs(2)));
        assert_eq!(parse_size("256"), Ok(Size::mib(256)));
        assert_eq!(parse_size("1 GB"), Ok(Size::mib(1024)));
        for bad in ["", "0", "-1", "nan", "inf", "1e9", "1,5", "2x", "268435456"] {
            assert!(parse_duration(bad).is_err() && parse_size(bad).is_err(), "{bad}");
        }
    }

    proptest! {
        #![proptest_config(crate::seeded!(256))]

        #[test]
        fn what_is_written_reads_back(count in 1u64..1_000_000) {
            prop_assert_eq!(parse_size(&format!("{count}K")), Ok(Size::kib(count)));
            let read = parse_duration(&format!("{count}ms")).unwrap();
            prop_assert!(read.abs_diff(Duration::from_millis(count)) < Duration::from_micros(1));
        }

        #[test]
        fn whatever_is_accepted_is_in_range(text in "[0-9.]{0,30} ?[a-zé]{0,2}") {
            prop_assert!(parse_duration(&text).ok().is_none_or(|time| !time.is_zero() && time <= LONGEST));
            prop_assert!(parse_size(&text).ok().is_none_or(|size| size.0 > 0 && size <= LARGEST));
        }
    }
}
