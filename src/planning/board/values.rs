//! A card's fields, as people and models type them.

use chrono::{Local, NaiveDate};
use serde_json::Value;

use super::api::{Card, CardFields, Priority};
use super::text::{self, Field};
use crate::planning::Result;
use crate::text::Lang;
use crate::words;

/// The board's own shades, which go before those of CSS.
const COLOURS: [(&str, &str); 12] = [
    ("red 红", "#ef4444"),
    ("orange 橙", "#f97316"),
    ("yellow 黄", "#eab308"),
    ("green 绿", "#22c55e"),
    ("teal cyan 青", "#14b8a6"),
    ("blue 蓝", "#3b82f6"),
    ("purple violet 紫", "#a855f7"),
    ("pink 粉 粉红", "#ec4899"),
    ("brown 棕", "#92400e"),
    ("gray grey 灰", "#6b7280"),
    ("black 黑", "#000000"),
    ("white 白", "#ffffff"),
];
const MONTHS: &str = "january february march april may june july august september october november december";

impl Field {
    /// In characters.
    pub fn limit(self) -> usize {
        match self {
            Self::Title => 500,
            Self::Note => 50_000,
            Self::Label | Self::Column => 100,
        }
    }
}

impl Priority {
    pub fn name(self) -> &'static str {
        match self {
            Self::High => "high",
            Self::Medium => "medium",
            Self::Low => "low",
        }
    }
}

pub fn fill(lang: Lang, mut card: Card, fields: CardFields) -> Result<Card> {
    let texts = [
        (Field::Title, fields.title, &mut card.title),
        (Field::Note, fields.note, &mut card.note),
        (Field::Label, fields.label, &mut card.label),
    ];
    for (field, typed, held) in texts {
        // An import may hold a text that is past its limit, and a form sends it back unchanged.
        if let Some(typed) = typed.filter(|typed| typed != held) {
            *held = checked(lang, field, &typed)?;
        }
    }
    if card.title.is_empty() {
        return Err(text::needs_title(lang));
    }
    if let Some(typed) = fields.priority {
        card.priority = priority(&typed).ok_or_else(|| text::bad_priority(lang, &typed))?;
    }
    if let Some(typed) = fields.color {
        card.color = colour(&typed).ok_or_else(|| text::bad_colour(lang, &typed))?;
    }
    if let Some(typed) = fields.due_date {
        card.due_date = date(&typed, Some(Local::now().date_naive())).ok_or_else(|| text::bad_date(lang, &typed))?;
    }
    Ok(card)
}

pub fn column_title(lang: Lang, typed: &str) -> Result<String> {
    Some(checked(lang, Field::Column, typed)?).filter(|title| !title.is_empty()).ok_or_else(|| text::needs_title(lang))
}

fn checked(lang: Lang, field: Field, typed: &str) -> Result<String> {
    let text = if field == Field::Note { typed.trim_end().replace("\r\n", "\n") } else { one_line(typed) };
    match text.chars().count() {
        length if length > field.limit() => Err(text::too_long(lang, field, length)),
        _ => Ok(text),
    }
}

pub fn one_line(typed: &str) -> String {
    typed.split(char::is_control).map(str::trim).filter(|part| !part.is_empty()).collect::<Vec<_>>().join(" ")
}

/// Any JSON value but null.
pub fn text_of(value: &Value) -> Option<String> {
    (!value.is_null()).then(|| value.as_str().map_or_else(|| value.to_string(), String::from))
}

/// JavaScript cuts text in the middle of a character and escapes the half, which Rust cannot hold.
pub fn well_formed(json: &str) -> String {
    let unit = |text: &str| u16::from_str_radix(text.strip_prefix("\\u")?.get(..4)?, 16).ok();
    let (mut mended, mut rest) = (String::new(), json);
    while let Some(at) = rest.find('\\') {
        let escape = &rest[at..];
        let (length, is_half) = match (unit(escape), escape.get(6..).and_then(unit)) {
            (Some(0xD800..=0xDBFF), Some(0xDC00..=0xDFFF)) => (12, false),
            (Some(0xD800..=0xDFFF), _) => (6, true),
            _ => (1 + usize::from(escape.starts_with("\\\\")), false),
        };
        mended += &rest[..at];
        mended += if is_half { "\u{FFFD}" } else { &escape[..length] };
        rest = &escape[length..];
    }
    mended + rest
}

pub fn is_yes(typed: &str) -> bool {
    is_one_of(&word(typed), "true yes 1")
}

pub fn is_one_of(word: &str, known: &str) -> bool {
    known.split(' ').any(|it| it == word)
}

/// Folded, and empty for the words that mean "none".
fn word(typed: &str) -> String {
    Some(words::fold(&words::clip(typed, 60))).filter(|word| !is_one_of(word, "none null - 无")).unwrap_or_default()
}

/// Here and below, `None` means that it is not understood.
pub fn priority(typed: &str) -> Option<Option<Priority>> {
    let word = word(typed);
    match word.trim_end_matches("priority").trim_end_matches("优先级").trim_end_matches([' ', '-']) {
        "" => Some(None),
        it if is_one_of(it, "high h highest urgent critical p0 p1 高 紧急") => Some(Some(Priority::High)),
        it if is_one_of(it, "medium m med mid normal p2 中 中等 普通") => Some(Some(Priority::Medium)),
        it if is_one_of(it, "low l lowest minor p3 p4 低") => Some(Some(Priority::Low)),
        _ => None,
    }
}

pub fn colour(typed: &str) -> Option<String> {
    let word = word(typed);
    if let Some((_, hex)) = COLOURS.iter().find(|(names, _)| is_one_of(word.trim_end_matches('色'), names)) {
        return Some((*hex).into());
    }
    if word.trim_start_matches('#').is_empty() {
        return Some(String::new());
    }
    // CSS would take the slip in rgb(300, 0, 0) for pure red.
    let mut numbers = word.split(['(', ')', ',', ' ']).filter_map(|part| part.parse::<f32>().ok());
    if word.starts_with("rgb") && numbers.any(|number| !(0.0..=255.0).contains(&number)) {
        return None;
    }
    let opaque = csscolorparser::parse(&word).ok().filter(|colour| colour.a == 1.0)?;
    Some(opaque.to_css_hex().to_string())
}

/// `today` is what "tomorrow" counts from. A date that reads two ways, such as 01/02/2027, is not understood.
pub fn date(typed: &str, today: Option<NaiveDate>) -> Option<String> {
    let date = match word(typed).as_str() {
        "" => return Some(String::new()),
        "today" | "今天" => today?,
        "tomorrow" | "明天" => today?.succ_opt()?,
        written => written_date(written)?,
    };
    Some(date.to_string())
}

fn written_date(written: &str) -> Option<NaiveDate> {
    // A time of day begins with the digits before the first colon.
    let day = written.split_once(':').map_or(written, |(it, _)| it.trim_end_matches(|c: char| c.is_ascii_digit()));
    let mut numbers: Vec<&str> = day.split(|c: char| !c.is_ascii_digit()).filter(|it| !it.is_empty()).collect();
    if let [packed] = numbers[..] {
        numbers = vec![packed.get(..4)?, packed.get(4..6)?, packed.get(6..).filter(|day| day.len() == 2)?];
    }
    let mut names = day.split(|c: char| !c.is_ascii_alphabetic()).filter(|name| name.len() >= 3);
    let month = names.find_map(|name| MONTHS.split(' ').position(|month| month.starts_with(name)));
    let date = |year: &str, month: u32, day: &str| {
        NaiveDate::from_ymd_opt(year.parse().ok().filter(|it| (1000..=9999).contains(it))?, month, day.parse().ok()?)
    };
    match (month, &numbers[..]) {
        (Some(month), &[a, b]) => date(a, month as u32 + 1, b).or_else(|| date(b, month as u32 + 1, a)),
        (None, &[year, month, day]) if year.len() == 4 => date(year, month.parse().ok()?, day),
        (None, &[a, b, year]) => match (date(year, a.parse().ok()?, b), date(year, b.parse().ok()?, a)) {
            (Some(one), Some(other)) if one != other => None,
            (one, other) => one.or(other),
        },
        _ => None,
    }
}
