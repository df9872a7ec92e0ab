//! Explains input that was refused, and how commands are used.

use super::Lang;
use crate::grammar::{self, Command};
use crate::settings::{self, Takes};
use crate::store::SettingsProblem;

pub fn description(lang: Lang, command: Command) -> String {
    match command {
        Command::Pause => {
            say!(lang, "Pause the running task; the model does not notice", "暂停正在运行的任务，模型不会察觉")
        }
        Command::Resume => say!(lang, "Resume the paused task where it stopped", "从暂停处恢复任务"),
        Command::Cancel => {
            say!(lang, "Cancel the running or paused task, with its subagents", "取消运行中或已暂停的任务及其子代理")
        }
        Command::Jobs => {
            say!(lang, "List, show, kill, freeze or thaw background jobs", "列出、查看、终止、冻结或解冻后台作业")
        }
        Command::TaskControl => {
            say!(lang, "Show the task's status, or pause, resume or cancel it", "查看任务状态，或暂停、恢复、取消任务")
        }
    }
}

pub fn command(lang: Lang, prefix: &str, error: &grammar::Error) -> String {
    let cause = match &error.mistake {
        grammar::Mistake::Unknown { word, nearest } => unknown_word(lang, word, nearest.as_deref()),
        grammar::Mistake::Conflict(first, second) => {
            say!(lang, "{first:?} and {second:?} contradict each other.", "{first:?} 与 {second:?} 互相矛盾。")
        }
        grammar::Mistake::UnknownTool { name, nearest: Some(nearest) } => say!(
            lang,
            "This session has no tool {name:?}. Did you mean {nearest:?}?",
            "此会话没有名为 {name:?} 的工具。你是想输入 {nearest:?} 吗？"
        ),
        grammar::Mistake::UnknownTool { name, nearest: None } => {
            say!(lang, "This session has no tool {name:?}.", "此会话没有名为 {name:?} 的工具。")
        }
        grammar::Mistake::Twice(word) => {
            say!(lang, "{word:?} sets something that is set already.", "{word:?} 重复设置了同一项。")
        }
        grammar::Mistake::MissingValue(word) => {
            say!(lang, "{word:?} needs something after it.", "{word:?} 后面缺少内容。")
        }
        grammar::Mistake::Value { clause, value, flaw } => flawed_value(lang, clause, value, flaw),
        grammar::Mistake::TooLong { limit } => {
            say!(lang, "The text is longer than {limit} bytes.", "文本长度超过 {limit} 字节。")
        }
    };
    let prefix = if error.command == Command::TaskControl { "/" } else { prefix };
    with_usage(lang, &cause, &format!("{prefix}{}", error.command.name()), error.command.hint())
}

pub fn with_usage(lang: Lang, cause: &str, name: &str, hint: &str) -> String {
    say!(lang, "{cause} Nothing changed.\nUsage: {name} {hint}", "{cause}未做任何更改。\n用法：{name} {hint}")
}

pub fn unknown_word(lang: Lang, word: &str, nearest: Option<&str>) -> String {
    match nearest {
        Some(nearest) => say!(
            lang,
            "Unknown word {word:?}. Did you mean {nearest:?}?",
            "无法识别 {word:?}。你是想输入 {nearest:?} 吗？"
        ),
        None => say!(lang, "Unknown word {word:?}.", "无法识别 {word:?}。"),
    }
}

fn flawed_value(lang: Lang, clause: &str, value: &str, flaw: &grammar::Flaw) -> String {
    let examples = match clause {
        "for" => "90s, 30m, 1h30m",
        "until" => "18:00, 6pm",
        _ => "20 steps, 45m, 200k tokens",
    };
    let days = grammar::LONGEST_DAYS;
    match flaw {
        grammar::Flaw::Unreadable => say!(
            lang,
            "Cannot read {value:?}. After {clause:?}, type for example: {examples}.",
            "无法理解 {value:?}。{clause:?} 后可输入例如：{examples}。"
        ),
        grammar::Flaw::OutOfRange => say!(
            lang,
            "{value:?} is out of range: a time runs from 1 s to {days} days, and a count from 1 to a trillion.",
            "{value:?} 超出范围：时长须在 1 秒到 {days} 天之间，数量须在 1 到一万亿之间。"
        ),
        grammar::Flaw::Ambiguous(readings) => {
            let readings = readings.join(&say!(lang, " or ", " 还是 "));
            say!(lang, "By {value:?}, do you mean {readings}?", "{value:?} 是指 {readings}？")
        }
    }
}

pub fn bad_input(lang: Lang, cause: &str) -> String {
    say!(lang, "Invalid input: {cause}. Nothing changed.", "输入无效：{cause}。未做任何更改。")
}

pub fn internal(lang: Lang, cause: &str) -> String {
    say!(lang, "dsh-task-control hit a fault of its own: {cause}", "dsh-task-control 发生内部错误：{cause}")
}

pub fn settings_saved(lang: Lang) -> String {
    say!(lang, "Saved.", "已保存。")
}

pub fn settings_not_saved(lang: Lang, cause: &str) -> String {
    say!(
        lang,
        "The change applies now, but was not saved and will not survive a restart. {cause}",
        "更改已生效，但未能保存，重启后不会保留。{cause}"
    )
}

pub fn settings(lang: Lang, problem: &SettingsProblem) -> String {
    match problem {
        SettingsProblem::Mistake { source, mistake } => {
            let mistake = setting(lang, mistake);
            say!(
                lang,
                "{source}: {mistake} It is ignored until you correct it there.",
                "{source}：{mistake}在你于该处更正之前，此项将被忽略。"
            )
        }
        SettingsProblem::Unreadable { path, error } => say!(
            lang,
            "{path} cannot be read ({error}), so the defaults apply. Changing a setting sets the file aside.",
            "无法读取 {path}（{error}），因此使用默认值。更改设置时会将该文件另存。"
        ),
        SettingsProblem::NewerFormat { path } => say!(
            lang,
            "{path} is from a newer dsh-task-control and is left as it is.",
            "{path} 来自更新版本的 dsh-task-control，已保持原样。"
        ),
        SettingsProblem::FolderUnreadable { error } => say!(
            lang,
            "Stored pauses cannot be read, so none of them holds: {error}",
            "无法读取已保存的暂停状态，因此它们均未生效：{error}"
        ),
        SettingsProblem::Unwritable { error } => error.clone(),
    }
}

pub fn setting(lang: Lang, mistake: &settings::Mistake) -> String {
    match mistake {
        settings::Mistake::WrongValue { key, value, takes } => {
            let allowed = match takes {
                Takes::OneOf(words) => words.join(", "),
                Takes::Switch => "true, false".into(),
                Takes::Number(least, most) => {
                    say!(lang, "a whole number from {least} to {most}", "{least} 到 {most} 的整数")
                }
                Takes::Decimal(most) => say!(lang, "a number from 0 to {most}", "0 到 {most} 的数"),
                Takes::Text { limit } => say!(lang, "text of up to {limit} characters", "不超过 {limit} 个字符的文本"),
            };
            say!(lang, "{key} cannot be {value}; it takes {allowed}.", "{key} 不能为 {value}，可选值为 {allowed}。")
        }
        settings::Mistake::UnknownKey { key, nearest: Some(nearest) } => {
            say!(
                lang,
                "{key:?} is no setting. Did you mean {nearest:?}?",
                "{key:?} 不是设置项。你是想输入 {nearest:?} 吗？"
            )
        }
        settings::Mistake::UnknownKey { key, nearest: None } => {
            say!(lang, "{key:?} is no setting.", "{key:?} 不是设置项。")
        }
    }
}

pub fn unloaded(lang: Lang) -> String {
    say!(
        lang,
        "dsh-task-control is stopping or unloaded. Nothing changed.",
        "dsh-task-control 正在停止或已卸载。未做任何更改。"
    )
}
