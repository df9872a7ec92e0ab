//! Every sentence that the host side says, each once per language.

use serde::Deserialize;

use crate::api::Millis;

/// Formats a sentence in the given language.
macro_rules! say {
    ($lang:expr, $en:literal, $zh:literal $(,)?) => {
        match $lang {
            $crate::text::Lang::En => format!($en),
            $crate::text::Lang::Zh => format!($zh),
        }
    };
}

pub(crate) use say;

mod debug;
pub mod doctor;
mod jobs;
pub mod mistakes;
pub mod replies;
pub mod status;
mod unattended;

#[derive(Clone, Copy, Debug, Default, PartialEq, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(rename_all = "camelCase")]
pub enum Lang {
    #[default]
    En,
    Zh,
}

impl Lang {
    pub fn of_system() -> Self {
        if sys_locale::get_locale().is_some_and(|locale| locale.starts_with("zh")) { Self::Zh } else { Self::En }
    }
}

/// Who the reply is for: how they type our commands, and in which language they read.
#[derive(Clone, Copy)]
pub struct Reader {
    pub lang: Lang,
    /// `/`, or `/task-control ` where another plugin may own a short name.
    pub prefix: &'static str,
    pub now: Millis,
}

/// "1 call", "2 calls". Chinese needs no plural.
fn counted(count: usize, noun: &str) -> String {
    format!("{count} {noun}{}", if count == 1 { "" } else { "s" })
}

/// The two largest units of a duration, such as "1 h 5 min".
fn span(lang: Lang, millis: u64) -> String {
    let seconds = (millis + 500) / 1000;
    let (hours, minutes, seconds) = (seconds / 3600, seconds / 60 % 60, seconds % 60);
    match (hours, minutes, seconds) {
        (0, 0, _) => say!(lang, "{seconds} s", "{seconds} 秒"),
        (0, _, 0) => say!(lang, "{minutes} min", "{minutes} 分钟"),
        (0, ..) => say!(lang, "{minutes} min {seconds} s", "{minutes} 分 {seconds} 秒"),
        _ => say!(lang, "{hours} h {minutes} min", "{hours} 小时 {minutes} 分"),
    }
}

fn lines(lines: impl IntoIterator<Item = String>) -> String {
    lines.into_iter().filter(|line| !line.is_empty()).collect::<Vec<_>>().join("\n")
}
