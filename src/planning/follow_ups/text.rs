//! What `/tasks` answers, and what the model is asked.

use super::api::Suggestions;
use crate::api::Millis;
use crate::model_text::Templates;
use crate::planning::Context;
use crate::planning::dsh::Completed;
use crate::planning::runs::api::{RunEnding, RunView, WorktreeView};
use crate::text::{Lang, mistakes, say};
use crate::words;

/// The form of the answer always follows, so no edit of the template can break it.
pub fn instructions(templates: &Templates, most: usize) -> String {
    format!(
        "{}\n\nAnswer with JSON only, with at most {most} tasks, or none: \
         {{\"tasks\":[{{\"title\":\"…\",\"prompt\":\"…\",\"branch\":\"…\"}}]}}. \
         A title is a few words, a prompt is the whole instruction, and a branch is a short name in kebab-case.",
        templates.suggest_tasks
    )
}

pub fn description(lang: Lang) -> String {
    say!(lang, "Suggest next tasks, or start one in a worktree", "建议后续任务，或在工作树中启动任务")
}

pub fn suggestions(Context { lang, prefix, .. }: Context, Suggestions { turn, tasks }: &Suggestions) -> String {
    let mut lines = vec![say!(lang, "Suggestions after turn {turn}:", "第 {turn} 轮之后的建议：")];
    for task in tasks {
        let started = if task.run.is_some() { say!(lang, " (started)", "（已启动）") } else { String::new() };
        lines.push(format!("{}. {}{started}\n   {}", task.id, task.title, words::clip(&task.prompt, 2000)));
    }
    lines.push(say!(
        lang,
        "Start one with {prefix}tasks start {turn} <number>, or all with {prefix}tasks start-all {turn}.",
        "用 {prefix}tasks start {turn} <编号> 启动其中一个，或用 {prefix}tasks start-all {turn} 全部启动。"
    ));
    lines.join("\n")
}

pub fn run(lang: Lang, run: &RunView, is_busy: bool) -> String {
    let status = match run.evidence.as_ref().map(|it| it.ending) {
        _ if is_busy => say!(lang, "running or paused", "运行中或已暂停"),
        Some(RunEnding::Completed) => say!(lang, "completed", "已完成"),
        Some(RunEnding::Failed) => say!(lang, "failed", "失败"),
        Some(RunEnding::Stopped) | None => say!(lang, "stopped", "已停止"),
    };
    let branch = run.worktree.as_ref().and_then(|WorktreeView { branch, removed, kept_until, .. }| match kept_until {
        Some(_) => Some(say!(lang, "{branch} (removed, can be restored)", "{branch}（已移除，可恢复）")),
        None => (!removed).then(|| branch.clone()),
    });
    [Some(run.title.as_str()), Some(&status), branch.as_deref()].into_iter().flatten().collect::<Vec<_>>().join(" · ")
}

pub fn no_suggestions(lang: Lang, answer: &Completed, timeout_ms: Millis) -> String {
    match &answer.failure {
        _ if answer.timed_out => say!(
            lang,
            "No suggestions: the model did not answer within {timeout_ms} ms (followUps.timeoutMs).",
            "没有建议：模型未在 {timeout_ms} 毫秒内回答（followUps.timeoutMs）。"
        ),
        Some(failure) => {
            let failure = words::clip(failure, 300);
            say!(lang, "No suggestions: the model call failed. {failure}", "没有建议：模型调用失败。{failure}")
        }
        None => say!(lang, "No suggestions: the model's answer held no task.", "没有建议：模型的回答中没有任务。"),
    }
}

pub fn nothing_to_suggest(lang: Lang) -> String {
    say!(lang, "The model sees nothing more to do.", "模型认为没有更多要做的事。")
}

pub fn already_suggesting(lang: Lang) -> String {
    say!(lang, "The model is being asked already.", "正在向模型请求建议。")
}

pub fn no_such_turn(Context { lang, prefix, .. }: Context, turn: Option<u32>) -> String {
    match turn {
        Some(turn) => say!(lang, "This session has no turn {turn} that has ended.", "此会话没有已结束的第 {turn} 轮。"),
        None => say!(
            lang,
            "No turn has ended yet. To start a task in your own words, type {prefix}tasks new <prompt>.",
            "还没有已结束的轮次。要用自己的话启动任务，请输入 {prefix}tasks new <提示词>。"
        ),
    }
}

pub fn none_suggested(Context { lang, prefix, .. }: Context, turn: Option<u32>) -> String {
    match turn {
        Some(turn) => say!(
            lang,
            "Turn {turn} has no suggestions. Ask with {prefix}tasks generate {turn}.",
            "第 {turn} 轮没有建议。可用 {prefix}tasks generate {turn} 生成。"
        ),
        None => {
            say!(lang, "There are no suggestions yet. Ask with {prefix}tasks.", "还没有建议。可用 {prefix}tasks 生成。")
        }
    }
}

pub fn no_such_task(cx @ Context { lang, .. }: Context, known: &Suggestions) -> String {
    let known = suggestions(cx, known);
    say!(lang, "No suggestion has that number. {known}", "没有该编号的建议。{known}")
}

pub fn no_such_branch(Context { lang, prefix, .. }: Context, branch: &str) -> String {
    let branch = words::clip(branch, 100);
    say!(
        lang,
        "No task of this repository is on the branch {branch:?}. {prefix}tasks list shows this session's.",
        "此仓库没有位于分支 {branch:?} 上的任务。可用 {prefix}tasks list 查看此会话的任务。"
    )
}

pub fn already_started(lang: Lang, title: &str) -> String {
    let title = words::clip(title, 80);
    say!(lang, "\"{title}\" has been started already.", "“{title}”已经启动过了。")
}

pub fn bad_prompt(Context { lang, prefix, .. }: Context, is_empty: bool, limit: usize) -> String {
    if is_empty {
        say!(lang, "Say what the task is: {prefix}tasks new <prompt>", "请说明任务内容：{prefix}tasks new <提示词>")
    } else {
        say!(lang, "The prompt is longer than {limit} bytes.", "提示词长度超过 {limit} 字节。")
    }
}

pub fn not_a_number(lang: Lang, word: &str) -> String {
    let word = words::clip(word, 40);
    say!(lang, "{word:?} is no number.", "{word:?} 不是数字。")
}

pub fn wrong_count(lang: Lang, verb: &str) -> String {
    say!(lang, "{verb:?} has too much or too little after it.", "{verb:?} 后面的内容过多或过少。")
}

pub fn misread(cx: Context, cause: &str, hint: &str) -> String {
    mistakes::with_usage(cx.lang, cause, &format!("{}tasks", cx.prefix), hint)
}
