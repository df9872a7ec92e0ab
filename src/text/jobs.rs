//! Sentences about background jobs.

use super::{Lang, Reader, counted, lines, span};
use crate::api::intent::JobAction;
use crate::api::service::Reply;
use crate::api::view::{Job, LeftAlone, TaskView};
use crate::words;

pub fn list(Reader { lang, now, .. }: Reader, view: &TaskView) -> String {
    let line = |Job { info, frozen, leftover, .. }: &Job| {
        let status = match info.status.as_str() {
            _ if *frozen => say!(lang, "frozen", "已冻结"),
            "running" => say!(lang, "running", "运行中"),
            "stopping" => say!(lang, "stopping", "正在停止"),
            "completed" => say!(lang, "completed", "已完成"),
            "killed" => say!(lang, "killed", "已终止"),
            "failed" => say!(lang, "failed", "失败"),
            other => other.into(),
        };
        let duration = span(lang, info.finished_at.unwrap_or(now).saturating_sub(info.started_at));
        let outside = if *leftover { say!(lang, " (outside DSH)", "（在 DSH 之外）") } else { String::new() };
        format!("{} · {status} · {duration} · {}{outside}", info.id, words::clip(&info.label, 120))
    };
    match lines(view.jobs.iter().chain(&view.finished_jobs).map(line)) {
        list if list.is_empty() => say!(lang, "This task has no background jobs.", "此任务没有后台作业。"),
        list => list,
    }
}

pub fn unknown(reader: Reader, id: &str, view: &TaskView) -> String {
    let id = words::clip(id, 60);
    lines([
        say!(reader.lang, "This task has no job {id:?}. Nothing changed.", "此任务没有作业 {id:?}。未做任何更改。"),
        list(reader, view),
    ])
}

pub fn output(lang: Lang, id: &str, output: Option<&str>) -> Reply {
    match output {
        Some("") => Reply::done(say!(lang, "{id} has no output.", "{id} 没有输出。")),
        Some(output) => Reply::done(output.into()),
        None => Reply::refused(say!(
            lang,
            "This version of DSH cannot show the output of {id} without taking it away from the model. DSH 0.2 can.",
            "此版本的 DSH 无法在不从模型处取走输出的前提下显示 {id} 的输出。DSH 0.2 可以。"
        )),
    }
}

pub fn acted(lang: Lang, action: JobAction, ids: &[String], view: &TaskView) -> Reply {
    let is_unfrozen =
        |id: &&String| action == JobAction::Freeze && view.jobs.iter().any(|job| job.info.id == **id && !job.frozen);
    let line = |id: &String| match action {
        _ if is_unfrozen(&id) => say!(
            lang,
            "{id} runs on: it cannot be frozen, since its processes cannot be proved to be this task's \
             or would not stop.",
            "{id} 仍在运行：无法确认其进程属于此任务，或进程拒绝停止，因此无法冻结。"
        ),
        JobAction::Kill if view.jobs.iter().any(|job| job.info.id == *id) => say!(
            lang,
            "{id} was told to stop, and has not yet. The model is told.",
            "已要求 {id} 停止，但它尚未停止。会告知模型。"
        ),
        JobAction::Kill => say!(lang, "Killed {id}. The model is told.", "已终止 {id}，并会告知模型。"),
        JobAction::Freeze => say!(lang, "Froze {id}.", "已冻结 {id}。"),
        JobAction::Thaw => say!(lang, "{id} is running.", "{id} 正在运行。"),
    };
    match lines(ids.iter().map(line)) {
        _ if ids.is_empty() => Reply::done(say!(lang, "No background job is running.", "没有正在运行的后台作业。")),
        text if ids.iter().all(|id| is_unfrozen(&id)) => Reply::refused(text),
        text => Reply::done(text),
    }
}

/// What a pause or a cancel has left of the jobs, and what it has not touched.
pub fn left_running(lang: Lang, view: &TaskView) -> String {
    let line = |frozen: bool| {
        let labels: Vec<_> =
            view.jobs.iter().filter(|job| job.frozen == frozen).map(|job| words::clip(&job.info.label, 60)).collect();
        let (count, labels) = (labels.len(), labels.join(", "));
        let jobs = counted(count, "background job");
        match frozen {
            _ if count == 0 => String::new(),
            true => say!(lang, "Frozen: {jobs} ({labels}).", "已冻结 {count} 个后台作业（{labels}）。"),
            false => say!(lang, "Still running: {jobs} ({labels}).", "仍有 {count} 个后台作业在运行（{labels}）。"),
        }
    };
    let left_alone = view.left_alone.iter().map(|LeftAlone { pid, label }| {
        let label = words::clip(label, 80);
        say!(
            lang,
            "Left alone, since others may use it: {label} (pid {pid})",
            "未作处理，因为可能有其他使用者：{label}（pid {pid}）"
        )
    });
    lines([line(true), line(false)].into_iter().chain(left_alone))
}
