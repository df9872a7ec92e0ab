//! Durations and counts as people type them.

use crate::api::Millis;

const SECOND: Millis = 1000;
const MINUTE: Millis = 60 * SECOND;
const HOUR: Millis = 60 * MINUTE;
const DAY: Millis = 24 * HOUR;
pub const LONGEST_DAYS: Millis = 30;
const LARGEST_COUNT: f64 = 1e12;
/// In characters.
const LONGEST_NUMBER: usize = 40;

const UNITS: [(Millis, &[&str]); 4] = [
    (DAY, &["d", "day", "days", "天"]),
    (HOUR, &["h", "hr", "hrs", "hour", "hours", "小时", "个小时", "时", "钟头", "个钟头"]),
    (MINUTE, &["m", "min", "mins", "minute", "minutes", "分", "分钟"]),
    (SECOND, &["s", "sec", "secs", "second", "seconds", "秒", "秒钟"]),
];
const STEPS: [&str; 5] = ["steps", "step", "个步骤", "步骤", "步"];
const TOKENS: [&str; 6] = ["个tokens", "个token", "tokens", "token", "tok", "词元"];
const MULTIPLES: [(&str, f64); 7] =
    [("", 1.0), ("k", 1e3), ("thousand", 1e3), ("千", 1e3), ("万", 1e4), ("m", 1e6), ("million", 1e6)];
const SPELLED: [(&str, &str); 5] =
    [("halfanhour", "30m"), ("anhour", "1h"), ("aminute", "1m"), ("半小时", "30m"), ("半个小时", "30m")];

#[derive(Debug, PartialEq)]
pub enum Budget {
    Steps(u64),
    Tokens(u64),
    Time(Millis),
}

#[derive(Debug, PartialEq)]
pub enum Flaw {
    Unreadable,
    OutOfRange,
    /// It could be any of these.
    Ambiguous(Vec<String>),
}

/// `text` is folded.
pub fn duration(text: &str) -> Result<Millis, Flaw> {
    let joined = text.replace(" and ", " ").replace(", ", " ");
    let compact = joined.replace(' ', "");
    let text = SPELLED.iter().find(|(words, _)| *words == compact).map_or(joined.as_str(), |(_, short)| short);
    if let Some((first, second)) = text.split_once(':').filter(|(first, second)| is_whole(first) && is_whole(second)) {
        return Err(ambiguous([format!("{first}h{second}m"), format!("{first}m{second}s")].into()));
    }
    let (mut total, mut last_unit) = (0.0, None);
    for (digits, name) in parts(text)? {
        let unit = match (UNITS.iter().position(|(_, names)| names.contains(&name.as_str())), last_unit) {
            (Some(unit), last) if last < Some(unit) => unit,
            // "1h30" is an hour and a half.
            (None, Some(last)) if name.is_empty() && last + 1 < UNITS.len() => last + 1,
            (None, None) if name.is_empty() => {
                return Err(ambiguous(["s", "m", "h"].map(|unit| format!("{digits}{unit}")).into()));
            }
            _ => return Err(Flaw::Unreadable),
        };
        total += number(digits)? * UNITS[unit].0 as f64;
        last_unit = Some(unit);
    }
    if (SECOND as f64..=(LONGEST_DAYS * DAY) as f64).contains(&total) {
        Ok(total.round() as Millis)
    } else {
        Err(Flaw::OutOfRange)
    }
}

pub fn budget(text: &str) -> Result<Budget, Flaw> {
    let without = |suffixes: &[&str]| {
        let text = text.replace("个 ", "个");
        suffixes.iter().find_map(|suffix| text.strip_suffix(suffix).map(String::from))
    };
    if let Some(amount) = without(&STEPS) {
        return count(&amount).map(Budget::Steps);
    }
    // Nothing else is counted in thousands.
    if let Some(amount) = without(&TOKENS).or_else(|| text.ends_with(['k', '万']).then(|| text.into())) {
        return count(&amount).map(Budget::Tokens);
    }
    match parts(text).as_deref() {
        Ok([(digits, name)]) if name.is_empty() => {
            Err(ambiguous([" steps", "m", " tokens"].map(|unit| format!("{digits}{unit}")).into()))
        }
        _ => duration(text).map(Budget::Time),
    }
}

/// Asks only about readings that would be taken.
fn ambiguous(mut readings: Vec<String>) -> Flaw {
    readings.retain(|reading| budget(reading).is_ok());
    if readings.is_empty() { Flaw::OutOfRange } else { Flaw::Ambiguous(readings) }
}

fn count(text: &str) -> Result<u64, Flaw> {
    let parts = parts(text)?;
    let [(digits, name)] = parts.as_slice() else { return Err(Flaw::Unreadable) };
    let (_, multiple) = MULTIPLES.iter().find(|(known, _)| known == name).ok_or(Flaw::Unreadable)?;
    // In half the world, "200.000" is two hundred thousand.
    if name.is_empty() && digits.split_once('.').is_some_and(|(_, rest)| rest.len() == 3) {
        return Err(Flaw::Ambiguous(vec![digits.replace('.', ""), format!("{}", number(digits)?.round())]));
    }
    match number(digits)? * multiple {
        count if (count - count.round()).abs() > 1e-3 => Err(Flaw::Unreadable),
        count if (1.0..=LARGEST_COUNT).contains(&count) => Ok(count.round() as u64),
        _ => Err(Flaw::OutOfRange),
    }
}

/// Each number with the letters after it.
fn parts(text: &str) -> Result<Vec<(&str, String)>, Flaw> {
    let is_numeric = |c: char| c.is_ascii_digit() || ".,_'".contains(c);
    let (mut rest, mut parts) = (text.trim(), Vec::new());
    while !rest.is_empty() {
        let (digits, tail) = rest.split_at(rest.find(|c| !is_numeric(c)).unwrap_or(rest.len()));
        let (name, tail) = tail.split_at(tail.find(|c: char| c.is_ascii_digit()).unwrap_or(tail.len()));
        parts.push((digits, name.trim().trim_end_matches('.').to_owned()));
        rest = tail;
    }
    if parts.is_empty() || parts.iter().any(|(digits, _)| !(1..=LONGEST_NUMBER).contains(&digits.len())) {
        Err(Flaw::Unreadable)
    } else {
        Ok(parts)
    }
}

/// A comma before three digits groups thousands. Any other is a decimal comma.
fn number(digits: &str) -> Result<f64, Flaw> {
    let digits = digits.replace(['_', '\''], "");
    let is_grouped =
        digits.split(',').skip(1).all(|group| group.split('.').next().is_some_and(|whole| whole.len() == 3));
    digits
        .replace(',', if is_grouped && !digits.starts_with("0,") { "" } else { "." })
        .parse()
        .map_err(|_| Flaw::Unreadable)
}

pub fn is_whole(text: &str) -> bool {
    !text.is_empty() && text.bytes().all(|byte| byte.is_ascii_digit())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn durations_are_read_as_people_type_them() {
        let minutes = [
            ("90s", 1.5),
            ("1h30m", 90.0),
            ("1h 30", 90.0),
            ("1.5h", 90.0),
            ("1,5 h", 90.0),
            (".5h", 30.0),
            ("30 min", 30.0),
            ("30 min.", 30.0),
            ("30分钟", 30.0),
            ("1小时30分", 90.0),
            ("半小时", 30.0),
            ("1 hour and 30 minutes", 90.0),
            ("half an hour", 30.0),
            ("2 days", 2880.0),
            ("1,440m", 1440.0),
        ];
        for (text, minutes) in minutes {
            assert_eq!(duration(text), Ok((minutes * 60_000.0) as Millis), "{text}");
        }
    }

    #[test]
    fn budgets_are_read_as_people_type_them() {
        for text in ["200k tokens", "200k", "200,000 tokens", "200_000 token", "0.2m tokens", "20万", "20万 个 token"]
        {
            assert_eq!(budget(text), Ok(Budget::Tokens(200_000)), "{text}");
        }
        assert_eq!(
            (budget("20 steps"), budget("20步"), budget("45m")),
            (Ok(Budget::Steps(20)), Ok(Budget::Steps(20)), Ok(Budget::Time(45 * MINUTE)))
        );
    }

    #[test]
    fn what_is_ambiguous_is_not_guessed() {
        assert_eq!(duration("30"), Err(Flaw::Ambiguous(vec!["30s".into(), "30m".into(), "30h".into()])));
        assert_eq!(duration("1:30"), Err(Flaw::Ambiguous(vec!["1h30m".into(), "1m30s".into()])));
        assert_eq!(duration("5000"), Err(Flaw::Ambiguous(vec!["5000s".into(), "5000m".into()])));
        for text in ["20", "200,000", "200.000 tokens"] {
            assert!(matches!(budget(text), Err(Flaw::Ambiguous(_))), "{text}");
        }
    }

    #[test]
    fn nonsense_is_refused() {
        for text in
            ["", "soon", "-5m", "5 parsecs", "30m1h", "5m5m", "1.2.3h", "1e3s", "2.5 steps", "20 30 steps", "1h steps"]
        {
            assert_eq!(budget(text), Err(Flaw::Unreadable), "{text}");
        }
        for text in ["0", "0m", "31 days", "0 steps", "99999999999999999999 tokens"] {
            assert_eq!(budget(text), Err(Flaw::OutOfRange), "{text}");
        }
    }
}
