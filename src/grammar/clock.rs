//! A time of day as people type it.

use chrono::{DateTime, Days, NaiveTime, TimeDelta, TimeZone};

use super::amounts::{Flaw, is_whole};
use crate::api::Millis;

const MORNING: [&str; 6] = ["am", "a.m.", "上午", "早上", "凌晨", "早晨"];
const AFTERNOON: [&str; 5] = ["pm", "p.m.", "下午", "晚上", "傍晚"];
const NAMED: [(&str, &str); 4] = [("noon", "12pm"), ("中午", "12pm"), ("midnight", "12am"), ("午夜", "12am")];

/// The next moment after `now` that `text`, folded, stands for.
pub fn next<Zone: TimeZone>(text: &str, now: &DateTime<Zone>) -> Result<Millis, Flaw> {
    let text = text.replace(' ', "");
    let text = NAMED.iter().find(|(name, _)| *name == text).map_or(text.as_str(), |(_, time)| time);
    let without = |marks: &[&str]| marks.iter().find_map(|mark| text.strip_suffix(mark).or(text.strip_prefix(mark)));
    let (digits, half) = match (without(&MORNING), without(&AFTERNOON)) {
        (Some(digits), _) => (digits, Some(0)),
        (_, Some(digits)) => (digits, Some(12)),
        _ => (text, None),
    };
    let digits = digits.replace("点半", ":30").replace(['点', '.', 'h'], ":").replace(['分', '钟'], "");
    let (hour_text, minute_text) = digits.split_once(':').unwrap_or((&digits, ""));
    let number =
        |text: &str| text.parse::<u32>().ok().filter(|_| is_whole(text) && text.len() <= 2).ok_or(Flaw::Unreadable);
    let (hour, minute) = (number(hour_text)?, if minute_text.is_empty() { 0 } else { number(minute_text)? });
    let at =
        |hour| NaiveTime::from_hms_opt(hour, minute, 0).and_then(|time| upcoming(time, now)).ok_or(Flaw::Unreadable);

    match half {
        // Twelve in the evening is midnight.
        Some(_) if hour == 12 && text.starts_with("晚上") => at(0),
        Some(half) if (1..=12).contains(&hour) => at(hour % 12 + half),
        Some(half) if hour / 12 * 12 == half => at(hour),
        Some(_) => Err(Flaw::Unreadable),
        None if hour == 24 && minute == 0 => at(0),
        None if hour == 0 || hour > 12 || hour_text.starts_with('0') => at(hour),
        // On a 24-hour clock it is this, and on a 12-hour clock the sooner of two. Where those agree, it is clear.
        None if at(hour)? < at((hour + 12) % 24)? => at(hour),
        None => Err(Flaw::Ambiguous(["am", "pm"].map(|half| format!("{hour}:{minute:02}{half}")).into())),
    }
}

fn upcoming<Zone: TimeZone>(time: NaiveTime, now: &DateTime<Zone>) -> Option<Millis> {
    let on = |days| {
        let local = now.date_naive().checked_add_days(Days::new(days))?.and_time(time);
        // A time that a change to summer time skips comes an hour later.
        let exact = |local| now.timezone().from_local_datetime(&local).earliest();
        exact(local).or_else(|| exact(local + TimeDelta::hours(1))).filter(|moment| moment > now)
    };
    on(0).or_else(|| on(1)).map(|moment| moment.timestamp_millis() as Millis)
}

#[cfg(test)]
mod tests {
    use chrono::FixedOffset;

    use super::*;

    /// Hours from three in the afternoon, in a zone that is not UTC.
    fn hours_until(text: &str) -> Result<f64, Flaw> {
        let now = FixedOffset::east_opt(8 * 3600).unwrap().with_ymd_and_hms(2030, 6, 1, 15, 0, 0).unwrap();
        next(text, &now).map(|at| (at as i64 - now.timestamp_millis()) as f64 / 3_600_000.0)
    }

    #[test]
    fn times_are_read_as_people_type_them() {
        let hours = [
            ("18:00", 3.0),
            ("6pm", 3.0),
            ("6:30 p.m.", 3.5),
            ("18.30", 3.5),
            ("18h30", 3.5),
            ("18", 3.0),
            ("下午6点半", 3.5),
            ("18点15分", 3.25),
            ("09:00", 18.0),
            ("9am", 18.0),
            ("15:00", 24.0),
            ("noon", 21.0),
            ("12am", 9.0),
            ("晚上12点", 9.0),
            ("24:00", 9.0),
            ("2:00", 11.0),
        ];
        for (text, hours) in hours {
            assert_eq!(hours_until(text), Ok(hours), "{text}");
        }
    }

    #[test]
    fn a_time_that_two_clocks_read_differently_is_not_guessed() {
        assert_eq!(hours_until("6"), Err(Flaw::Ambiguous(vec!["6:00am".into(), "6:00pm".into()])));
        assert!(matches!(hours_until("9:30"), Err(Flaw::Ambiguous(_))));
    }

    #[test]
    fn nonsense_is_refused() {
        for text in ["", "25:00", "18:61", "18am", "later", "-1:00", "1800", "6:00:00:00"] {
            assert_eq!(hours_until(text), Err(Flaw::Unreadable), "{text}");
        }
    }
}
