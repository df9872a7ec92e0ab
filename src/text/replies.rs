//! The answers to commands.

use super::{Lang, Reader, counted, debug, jobs, lines, mistakes, status, unattended};
use crate::api::intent::Intent;
use crate::api::outcome::{Outcome, Problem};
use crate::api::service::Reply;
use crate::api::view::{CallView, CancelReport, Phase, TaskView};
use crate::words;

/// How many tasks a reply names before it only counts them.
const NAMED_TASKS: usize = 20;
/// In milliseconds. Sooner than this, a call that was told to stop is only on its way.
const OVERDUE: u64 = 1000;

/// What a command did to one task, and how that task stands now.
pub struct Account {
    pub outcome: Outcome,
    pub view: TaskView,
    pub problems: Vec<Problem>,
}

pub fn one(reader: Reader, Account { outcome, view, problems }: &Account) -> Reply {
    let lang = reader.lang;
    let full = |text: String| lines([text].into_iter().chain(problems.iter().map(|it| status::problem(lang, it))));
    let done = |text| Reply::done(full(text));
    let now = || status::status(reader, view);
    match outcome {
        Outcome::PauseAsked if view.phase == Phase::Idle => {
            done(say!(lang, "The task ended before the pause could land.", "任务在暂停生效前已结束。"))
        }
        Outcome::PauseAsked | Outcome::Status => done(now()),
        Outcome::AlreadyPaused if view.phase == Phase::Pausing => {
            done(lines([say!(lang, "A pause is already under way.", "暂停已在进行中。"), now()]))
        }
        Outcome::AlreadyPaused => done(lines([
            say!(lang, "The task is already paused.", "任务已处于暂停状态。"),
            status::choices(reader, view),
        ])),
        Outcome::NothingToPause => {
            done(say!(lang, "Nothing is running, so there is nothing to pause.", "当前没有正在运行的任务，无需暂停。"))
        }

        Outcome::Resumed { .. } if problems.iter().any(|it| matches!(it, Problem::NotLoaded { .. })) => {
            Reply::refused(full(String::new()))
        }
        // Opening the session showed a call that nobody had known of.
        Outcome::Resumed { .. }
            if view.pause.as_ref().is_some_and(|pause| pause.restarted)
                && view.calls.iter().any(|it| it.choice.is_none()) =>
        {
            needs_choice(reader, view)
        }
        Outcome::Resumed { run, skipped } => done(resumed(lang, *run, *skipped)),
        Outcome::Retrying => done(say!(lang, "Retrying now.", "正在立即重试。")),
        Outcome::Withdrawn => {
            done(say!(lang, "The pause is withdrawn, and the task carries on.", "已撤销暂停，任务继续运行。"))
        }
        Outcome::NotPaused { paused_subagents: 0 } if view.phase == Phase::Idle => done(say!(
            lang,
            "Nothing is running or paused, so there is nothing to resume.",
            "当前没有运行或暂停的任务，无需恢复。"
        )),
        Outcome::NotPaused { paused_subagents: 0 } => {
            done(say!(lang, "The task is not paused: it is already running.", "任务未暂停，已在运行。"))
        }
        Outcome::NotPaused { paused_subagents: count } => {
            let subagents = counted(*count, "subagent");
            done(say!(
                lang,
                "The task itself is not paused. Paused separately: {subagents}, which the overview can resume.",
                "任务本身未暂停。有 {count} 个子代理被单独暂停，可在总览中恢复。"
            ))
        }
        Outcome::PausedFromAbove => Reply::refused(say!(
            lang,
            "This subagent is paused with its parent. Resume or cancel the parent.",
            "此子代理随父任务一同暂停。请恢复或取消父任务。"
        )),
        Outcome::NeedsChoice => needs_choice(reader, view),
        Outcome::Archived => Reply::refused(archived(lang)),
        Outcome::Chosen => done(lines([
            say!(lang, "Noted. The task stays paused.", "已记录。任务保持暂停。"),
            status::choices(reader, view),
        ])),
        Outcome::UnknownCall(id) => {
            let id = words::clip(id, 100);
            let text = say!(
                lang,
                "No held or interrupted call has the id {id:?}. Nothing changed.",
                "没有 ID 为 {id:?} 的已搁置或已中断调用。未做任何更改。"
            );
            if view.calls.is_empty() {
                Reply::refused(text)
            } else {
                Reply::needs_choice(lines([text, status::choices(reader, view)]))
            }
        }

        Outcome::Cancelled(report) => done(cancelled(reader, report, view)),
        Outcome::AlreadyCancelled => done(say!(
            lang,
            "The task is already cancelled, and nothing is left to cancel.",
            "任务已被取消，没有可取消的内容。"
        )),
        Outcome::NothingToCancel { dropped_messages } => done(lines([
            say!(lang, "Nothing is running, so there is nothing to cancel.", "当前没有正在运行的任务，无需取消。"),
            dropped(lang, *dropped_messages),
        ])),
        Outcome::LimitsSet => done(unattended::limits(reader, view)),
        Outcome::TooManyBreakpoints { limit } => Reply::refused(say!(
            lang,
            "A task takes {limit} breakpoints at most. Nothing changed.",
            "一个任务最多可设置 {limit} 个断点。未做任何更改。"
        )),
        Outcome::LimitsCleared { had_any: true } => {
            done(say!(lang, "Removed all budgets and breakpoints.", "已清除所有预算和断点。"))
        }
        Outcome::LimitsCleared { had_any: false } => {
            done(say!(lang, "No budget or breakpoint was set.", "没有设置预算或断点。"))
        }

        Outcome::JobsListed | Outcome::JobFound { .. } => Reply::done(jobs::list(reader, view)),
        Outcome::JobsActedOn { action, ids } => jobs::acted(lang, *action, ids, view),
        Outcome::JobHasEnded(id) => Reply::done(say!(lang, "{id} has already ended.", "{id} 已经结束。")),
        Outcome::JobHasNoOutput(id) => Reply::refused(say!(
            lang,
            "{id} runs outside DSH, which has none of its output.",
            "{id} 在 DSH 之外运行，DSH 没有它的输出。"
        )),
        Outcome::UnknownJob(id) => Reply::refused(jobs::unknown(reader, id, view)),

        Outcome::Traced(entries) => Reply::done(debug::report(reader, view, entries)),
        Outcome::Fault(detail) => Reply::refused(lines([mistakes::internal(lang, detail), now()])),
        Outcome::Dismissed => Reply::done(say!(lang, "Dismissed.", "已关闭。")),
        Outcome::UnknownSession => {
            let id = words::clip(&view.session_id, 100);
            Reply::refused(say!(
                lang,
                "Unknown session {id:?}: it is neither open nor paused.",
                "未知会话 {id:?}：它既未打开，也未暂停。"
            ))
        }
        Outcome::HeldElsewhere => Reply::refused(status::problem(lang, &Problem::HeldElsewhere)),
    }
}

fn archived(lang: Lang) -> String {
    say!(lang, "left paused, since its session is archived.", "保持暂停：该会话已归档。")
}

fn needs_choice(reader: Reader, view: &TaskView) -> Reply {
    let headline =
        say!(reader.lang, "Not resumed yet: these calls need your choice.", "尚未恢复：以下调用需要你做出选择。");
    Reply::needs_choice(lines([headline, status::choices(reader, view)]))
}

pub fn job_output(lang: Lang, id: &str, output: Option<&str>) -> Reply {
    jobs::output(lang, id, output)
}

fn resumed(lang: Lang, run: usize, skipped: usize) -> String {
    let (to_run, to_skip) = (counted(run, "call"), counted(skipped, "call"));
    match (run, skipped) {
        (0, 0) => say!(lang, "Resumed.", "已恢复。"),
        (_, 0) => say!(lang, "Resumed: running {to_run}.", "已恢复：执行 {run} 个调用。"),
        (0, _) => say!(lang, "Resumed: skipped {to_skip}.", "已恢复：跳过 {skipped} 个调用。"),
        _ => say!(
            lang,
            "Resumed: running {to_run}, skipped {to_skip}.",
            "已恢复：执行 {run} 个调用，跳过 {skipped} 个。"
        ),
    }
}

fn cancelled(reader: Reader, report: &CancelReport, view: &TaskView) -> String {
    let Reader { lang, prefix, now } = reader;
    // A call that ignores its abort has not been killed, whatever we told it.
    let is_overdue = now.saturating_sub(report.at) >= OVERDUE;
    let alive: Vec<_> = view.waiting_for.iter().filter(|awaited| is_overdue && awaited.call.is_some()).collect();
    let is_dead = |call: &&CallView| alive.iter().all(|awaited| awaited.call.as_ref() != Some(call));
    let still_running = lines(alive.iter().map(|awaited| status::awaited_line(reader, awaited)));
    let (stopped, kept) = (report.stopped_subagents, report.kept_messages);
    let (subagents, messages) = (counted(stopped, "subagent"), counted(kept, "queued message"));
    let subagents = (stopped > 0).then(|| say!(lang, "Stopped {subagents}.", "已停止 {stopped} 个子代理。"));
    let messages = (kept > 0).then(|| {
        say!(
            lang,
            "Kept {messages}, which will run before your next message. To drop: {prefix}cancel clear",
            "保留了 {kept} 条排队消息，它们会在你的下一条消息之前运行。如需丢弃：{prefix}cancel clear"
        )
    });
    let opening =
        [say!(lang, "Cancelled.", "已取消。"), killed(lang, report.killed.iter().filter(is_dead)), still_running];
    lines(
        opening
            .into_iter()
            .chain(subagents)
            .chain(messages)
            .chain([dropped(lang, report.dropped_messages), jobs::left_running(lang, view)]),
    )
}

fn killed<'a>(lang: Lang, calls: impl Iterator<Item = &'a CallView>) -> String {
    match lines(calls.map(status::call).map(|call| say!(lang, "- Killed: {call}", "- 已终止：{call}"))) {
        list if list.is_empty() => list,
        list => lines([
            list,
            say!(
                lang,
                "Check for side effects: a killed call may have done part of its work.",
                "请检查副作用：被终止的调用可能已完成部分操作。"
            ),
        ]),
    }
}

fn dropped(lang: Lang, count: usize) -> String {
    let messages = counted(count, "queued message");
    if count == 0 { String::new() } else { say!(lang, "Dropped {messages}.", "已丢弃 {count} 条排队消息。") }
}

/// The answer to a command with `all`.
pub fn all(reader: Reader, intent: &Intent, accounts: &[Account]) -> Reply {
    let lang = reader.lang;
    let acted = |account: &&Account| {
        matches!(
            account.outcome,
            Outcome::PauseAsked
                | Outcome::Resumed { .. }
                | Outcome::Withdrawn
                | Outcome::Cancelled(_)
                | Outcome::LimitsSet
                | Outcome::LimitsCleared { had_any: true }
        )
    };
    let count = accounts.iter().filter(acted).count();
    let tasks = counted(count, "task");
    let headline = match intent {
        _ if count == 0 => say!(lang, "No task needed that, so nothing changed.", "没有任务需要此操作，未做任何更改。"),
        Intent::Pause(_) => say!(lang, "Pausing {tasks}.", "正在暂停 {count} 个任务。"),
        Intent::Resume(_) => say!(lang, "Resuming {tasks}.", "正在恢复 {count} 个任务。"),
        Intent::Cancel(_) => say!(lang, "Cancelled {tasks}.", "已取消 {count} 个任务。"),
        _ => say!(lang, "Changed the budgets and breakpoints of {tasks}.", "已更改 {count} 个任务的预算和断点。"),
    };
    let remarks: Vec<_> = accounts.iter().filter_map(|account| remark(reader, account)).collect();
    let more = remarks.len().saturating_sub(NAMED_TASKS);
    let more = (more > 0).then(|| say!(lang, "… and {more} more.", "……另有 {more} 个。"));
    Reply::done(lines([headline].into_iter().chain(remarks.into_iter().take(NAMED_TASKS)).chain(more)))
}

/// What the user must know about one task of many.
fn remark(reader: Reader, Account { outcome, view, problems }: &Account) -> Option<String> {
    let lang = reader.lang;
    let text = match outcome {
        Outcome::NeedsChoice => {
            say!(lang, "left paused, since a call needs your choice.", "保持暂停：有调用需要你做出选择。")
        }
        Outcome::Archived => archived(lang),
        Outcome::Fault(detail) => mistakes::internal(lang, detail),
        Outcome::HeldElsewhere => status::problem(lang, &Problem::HeldElsewhere),
        Outcome::Cancelled(report)
            if !report.killed.is_empty() || report.kept_messages > 0 || !view.jobs.is_empty() =>
        {
            cancelled(reader, report, view)
        }
        _ => status::problem(lang, problems.last()?),
    };
    Some(format!("{:?} ({}): {text}", view.title, view.session_id))
}
