//! Explains input that was refused, and how commands are used.

use super::Lang;
use crate::grammar::{self, Command};
use crate::settings;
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
        Command::TaskControl => {
            say!(lang, "Show the task's status, or pause, resume or cancel it", "查看任务状态，或暂停、恢复、取消任务")
        }
    }
}

pub fn command(lang: Lang, prefix: &str, error: &grammar::Error) -> String {
    let cause = match &error.mistake {
        grammar::Mistake::Unknown { word, nearest: Some(nearest) } => {
            say!(
                lang,
                "Unknown word {word:?}. Did you mean {nearest:?}?",
                "无法识别 {word:?}。你是想输入 {nearest:?} 吗？"
            )
        }
        grammar::Mistake::Unknown { word, nearest: None } => {
            say!(lang, "Unknown word {word:?}.", "无法识别 {word:?}。")
        }
        grammar::Mistake::Conflict(first, second) => {
            say!(lang, "{first:?} and {second:?} contradict each other.", "{first:?} 与 {second:?} 互相矛盾。")
        }
        grammar::Mistake::TooLong { limit } => {
            say!(lang, "The command is longer than {limit} bytes.", "命令长度超过 {limit} 字节。")
        }
    };
    let prefix = if error.command == Command::TaskControl { "/" } else { prefix };
    let (name, hint) = (error.command.name(), error.command.hint());
    say!(
        lang,
        "{cause} Nothing changed.\nUsage: {prefix}{name} {hint}",
        "{cause}未做任何更改。\n用法：{prefix}{name} {hint}"
    )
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
        SettingsProblem::Mistake { source, mistake } => format!("{source}: {}", setting(lang, mistake)),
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
        SettingsProblem::Unwritable { error } => error.clone(),
    }
}

fn setting(lang: Lang, mistake: &settings::Mistake) -> String {
    match mistake {
        settings::Mistake::WrongValue { key, value, allowed } => {
            let allowed = allowed.join(", ");
            say!(
                lang,
                "{key} cannot be {value}; it takes {allowed}. Its default applies until you correct it there.",
                "{key} 不能为 {value}，可选值为 {allowed}。在你于该处更正之前将使用默认值。"
            )
        }
        settings::Mistake::UnknownKey { key, nearest: Some(nearest) } => {
            say!(
                lang,
                "{key:?} is no setting, and is ignored. Did you mean {nearest:?}?",
                "{key:?} 不是设置项，已忽略。你是想输入 {nearest:?} 吗？"
            )
        }
        settings::Mistake::UnknownKey { key, nearest: None } => {
            say!(lang, "{key:?} is no setting, and is ignored.", "{key:?} 不是设置项，已忽略。")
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
