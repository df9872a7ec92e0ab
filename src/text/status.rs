//! Describes a task as it is now.

use super::{Lang, Reader, counted, jobs, lines, span, unattended};
use crate::api::intent::Choice;
use crate::api::outcome::Problem;
use crate::api::view::{
    AnswerKind, AnsweredCall, Awaited, AwaitedKind, CallView, PendingCall, Phase, ProcessState, TaskView,
};
use crate::words;

const DETAIL_LIMIT: usize = 200;

pub fn status(reader: Reader, view: &TaskView) -> String {
    let lang = reader.lang;
    let headline = match (view.phase, &view.failure) {
        (Phase::Idle, Some(failure)) => say!(lang, "The last turn failed: {failure}", "上一轮失败：{failure}"),
        (Phase::Idle, None) => say!(lang, "No task is running.", "当前没有正在运行的任务。"),
        (Phase::Running, _) => say!(lang, "The task is running.", "任务正在运行。"),
        (Phase::Pausing, _) => say!(lang, "Pausing.", "正在暂停。"),
        (Phase::Paused, _) => say!(lang, "Paused.", "已暂停。"),
    };
    let frozen = view.frozen_calls.iter().map(|frozen| match (call(&frozen.call), frozen.expires_at) {
        (call, None) => say!(lang, "Frozen: {call}", "已冻结：{call}"),
        (call, Some(at)) => {
            let left = span(lang, at.saturating_sub(reader.now));
            say!(
                lang,
                "Frozen: {call}. DSH's timeout interrupts it in {left}.",
                "已冻结：{call}。DSH 的超时将在 {left}后中断它。"
            )
        }
    });
    let awaited = view.waiting_for.iter().map(|awaited| awaited_line(reader, awaited));
    let user = view.awaits_user.then(|| {
        say!(
            lang,
            "A question or approval is open. Your answer takes effect on resume.",
            "有问题或审批等待处理，你的回答将在恢复后生效。"
        )
    });
    let waiting = view.waiting_messages;
    let messages = counted(waiting, "message");
    let messages =
        (waiting > 0).then(|| say!(lang, "Waiting until resume: {messages}.", "{waiting} 条消息将在恢复后送达。"));
    lines(
        [headline, unattended::pause(reader, view), unattended::retry(reader, view)]
            .into_iter()
            .chain(awaited)
            .chain(frozen)
            .chain(user)
            .chain(view.answers.iter().map(|answered| answer_line(lang, answered)))
            .chain(messages)
            .chain([jobs::left_running(lang, view), unattended::limits(reader, view), choices(reader, view)]),
    )
}

/// The calls that are run or skipped by choice, and what to type.
pub fn choices(Reader { lang, prefix, .. }: Reader, view: &TaskView) -> String {
    let undecided = view.calls.iter().filter(|call| call.choice.is_none()).count();
    let advice = match undecided {
        _ if view.calls.is_empty() => return String::new(),
        0 => say!(lang, "Type {prefix}resume to go on.", "输入 {prefix}resume 继续。"),
        _ => say!(
            lang,
            "Type {prefix}resume confirm rerun to run, or {prefix}resume confirm skip to go on without.",
            "输入 {prefix}resume confirm rerun 执行，或输入 {prefix}resume confirm skip 跳过。"
        ),
    };
    lines(view.calls.iter().map(|pending| pending_line(lang, pending)).chain([advice]))
}

fn pending_line(lang: Lang, pending: &PendingCall) -> String {
    let line = match (call(&pending.call), pending.interrupted) {
        (call, true) => say!(lang, "- Interrupted, outcome unknown: {call}", "- 已中断，结果未知：{call}"),
        (call, _) if pending.at_breakpoint => {
            say!(lang, "- At a breakpoint, not started: {call}", "- 停在断点，尚未开始：{call}")
        }
        (call, false) => say!(lang, "- Held, not started: {call}", "- 已搁置，尚未开始：{call}"),
    };
    let process = pending.process.map(|process| match process {
        ProcessState::Frozen => say!(
            lang,
            "  Its command outlived DSH and is frozen. Either choice ends it first.",
            "  其命令在 DSH 退出后仍然存在，现已冻结。无论如何选择，都会先将其终止。"
        ),
        ProcessState::Running => say!(
            lang,
            "  Its command outlived DSH and still runs. Either choice ends it first.",
            "  其命令在 DSH 退出后仍在运行。无论如何选择，都会先将其终止。"
        ),
    });
    let choice = pending.choice.map(|choice| match choice {
        Choice::Rerun => say!(lang, "  You chose to run it.", "  你已选择执行。"),
        Choice::Skip => say!(lang, "  You chose to skip it.", "  你已选择跳过。"),
    });
    lines([line].into_iter().chain(process).chain(choice))
}

pub fn call(call: &CallView) -> String {
    let (name, detail) = (words::clip(&call.name, 60), words::clip(&call.detail, DETAIL_LIMIT));
    match call.purpose.as_str() {
        "" => format!("{name} `{detail}`"),
        purpose => format!("{name} `{detail}` ({purpose})"),
    }
}

fn answer_line(lang: Lang, answered: &AnsweredCall) -> String {
    let call = call(&answered.call);
    match answered.answer {
        AnswerKind::Approved => say!(lang, "You approved: {call}", "你已批准：{call}"),
        AnswerKind::Rejected => say!(lang, "You rejected: {call}", "你已拒绝：{call}"),
        AnswerKind::Answered => say!(lang, "You answered: {call}", "你已回答：{call}"),
    }
}

pub fn awaited_line(Reader { lang, now, .. }: Reader, awaited: &Awaited) -> String {
    let call = awaited.call.as_ref().map(call).unwrap_or_default();
    let what = match awaited.kind {
        AwaitedKind::Model => say!(lang, "the model's answer", "模型的回答"),
        AwaitedKind::Host => say!(lang, "DSH to reach the next step", "DSH 进入下一步"),
        AwaitedKind::Call | AwaitedKind::Freezing => call,
        AwaitedKind::Unfreezable => say!(lang, "{call}, which cannot be frozen here", "{call}（在此环境中无法冻结）"),
        AwaitedKind::Program => say!(lang, "the program {call}", "程序 {call}"),
        AwaitedKind::KilledCall => {
            say!(lang, "{call}, which was told to stop and has not", "{call}（已要求停止，但尚未停止）")
        }
        AwaitedKind::CleanUp => say!(lang, "a killed command to clean up", "被终止的命令完成清理"),
        AwaitedKind::ExternalSubagent => say!(lang, "an external subagent", "外部子代理"),
    };
    let waited = span(lang, now.saturating_sub(awaited.since));
    say!(lang, "Waiting for: {what}, {waited}", "正在等待：{what}，{waited}")
}

pub fn problem(lang: Lang, problem: &Problem) -> String {
    match problem {
        Problem::Unreadable { path, set_aside_as, error } => say!(
            lang,
            "{path} could not be read ({error}), so the task stays paused. The file is set aside as {set_aside_as}.",
            "无法读取 {path}（{error}），因此任务保持暂停。该文件已另存为 {set_aside_as}。"
        ),
        Problem::NewerFormat { path } => say!(
            lang,
            "{path} is from a newer dsh-task-control and is left as it is. \
             Changes to this task will not survive a restart.",
            "{path} 来自更新版本的 dsh-task-control，已保持原样。对此任务的更改在重启后不会保留。"
        ),
        Problem::NotSaved { error } => say!(
            lang,
            "This could not be saved and will not survive a restart: {error}",
            "无法保存，重启后不会保留：{error}"
        ),
        Problem::NotLoaded { error } => say!(
            lang,
            "DSH could not open the session, so the task stays paused: {error}",
            "DSH 无法打开该会话，因此任务保持暂停：{error}"
        ),
        Problem::HeldElsewhere => say!(
            lang,
            "Another DSH process has this task. Control it there, or close that one first.",
            "此任务由另一个 DSH 进程持有。请在那里操作，或先关闭该进程。"
        ),
    }
}
