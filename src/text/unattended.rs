//! Sentences about what happens with nobody there: causes, timers, retries and limits.

use chrono::{Local, TimeZone};

use super::{Lang, Reader, counted, lines, span};
use crate::api::view::{Cause, PauseView, Retry, TaskView, TimerBlock};
use crate::words;

/// Why the task paused by itself, and when it resumes by itself.
pub fn pause(reader: Reader, view: &TaskView) -> String {
    let Some(pause) = &view.pause else { return String::new() };
    let others = pause.other_causes.iter().map(|other| why(reader.lang, other.cause, &other.detail));
    lines([why(reader.lang, pause.cause, &pause.detail)].into_iter().chain(others).chain(when(reader, pause)))
}

fn why(lang: Lang, cause: Cause, detail: &str) -> String {
    match cause {
        Cause::User | Cause::UnreadableRecord => String::new(),
        Cause::Restart => say!(lang, "DSH stopped while the task was running.", "DSH 在任务运行期间停止了。"),
        Cause::Budget => say!(lang, "Its budget is used up.", "预算已用完。"),
        Cause::Breakpoint => say!(lang, "It reached the breakpoint: {detail}", "到达断点：{detail}"),
        Cause::Step => say!(lang, "It takes one step at a time.", "正在单步执行。"),
        Cause::Outage => say!(lang, "The model stayed out of reach: {detail}", "模型持续无法访问：{detail}"),
        Cause::BadKey => say!(
            lang,
            "The API key was refused, or the sign-in is gone. Mend that, then resume: {detail}",
            "API 密钥被拒绝或登录已失效。请修正后恢复：{detail}"
        ),
        Cause::NoBalance => {
            say!(lang, "The balance is empty. Top it up, then resume: {detail}", "余额不足。请充值后恢复：{detail}")
        }
        Cause::Repetition => say!(
            lang,
            "The same call gave the same result ten times in a row: {detail}",
            "同一调用连续十次返回相同结果：{detail}"
        ),
        Cause::Fault => say!(
            lang,
            "dsh-task-control hit a fault of its own, and let nothing go: {detail}",
            "dsh-task-control 发生内部错误，未放行任何操作：{detail}"
        ),
    }
}

fn when(Reader { lang, now, .. }: Reader, pause: &PauseView) -> Option<String> {
    let at = pause.resumes_at.unwrap_or(now);
    let local = Local.timestamp_millis_opt(at.try_into().ok()?).single()?;
    let (time, left) = (local.format("%H:%M"), span(lang, at.saturating_sub(now)));
    Some(match pause.timer_blocked {
        None => pause
            .resumes_at
            .map(|_| say!(lang, "It resumes by itself at {time}, in {left}.", "将于 {time}（{left}后）自动恢复。"))?,
        Some(TimerBlock::Call) => say!(
            lang,
            "It will not resume by itself at {time}, since a call needs your choice.",
            "由于有调用需要你做出选择，任务不会在 {time} 自动恢复。"
        ),
        Some(TimerBlock::Cause) => say!(
            lang,
            "Its timer will not resume it, since it has paused for another reason too.",
            "任务还因其他原因暂停，因此定时器不会将其恢复。"
        ),
        Some(TimerBlock::Archived) => {
            say!(lang, "Its timer will not resume it while it is archived.", "会话归档期间，定时器不会将其恢复。")
        }
    })
}

pub fn retry(Reader { lang, now, .. }: Reader, view: &TaskView) -> String {
    let Some(Retry { attempt, max_attempts, at: Some(at), error }) =
        view.retry.as_ref().filter(|_| view.pause.is_none())
    else {
        return String::new();
    };
    let left = span(lang, at.saturating_sub(now));
    say!(
        lang,
        "Retry {attempt} of {max_attempts} in {left}: {error}",
        "{left}后进行第 {attempt}/{max_attempts} 次重试：{error}"
    )
}

pub fn limits(Reader { lang, now, .. }: Reader, view: &TaskView) -> String {
    let Some(limits) = &view.limits else { return String::new() };
    let steps = limits
        .steps
        .map(|left| (left, counted(left as usize, "step")))
        .map(|(left, steps)| say!(lang, "{steps}", "{left} 步"));
    let tokens = limits
        .tokens
        .map(|left| (left, counted(left as usize, "token")))
        .map(|(left, tokens)| say!(lang, "{tokens}", "{left} 个 token"));
    let left: Vec<_> = [steps, tokens, limits.until.map(|until| span(lang, until.saturating_sub(now)))]
        .into_iter()
        .flatten()
        .collect();
    let budget = (!left.is_empty())
        .then(|| left.join(&say!(lang, " or ", " 或 ")))
        .map(|left| say!(lang, "The task pauses after {left}.", "任务将在 {left}后暂停。"));
    let breakpoints = limits.breakpoints.iter().map(|it| match (&it.tool, words::clip(&it.text, 120)) {
        (tool, text) if text.is_empty() => say!(lang, "Breakpoint: every {tool} call", "断点：每个 {tool} 调用"),
        (tool, text) => {
            say!(lang, "Breakpoint: {tool} calls that contain `{text}`", "断点：包含 `{text}` 的 {tool} 调用")
        }
    });
    lines(budget.into_iter().chain(breakpoints))
}
