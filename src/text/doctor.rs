//! `/task-control doctor`, and why a feature is off.

use std::path::Path;

use super::{Lang, lines};
use crate::api::checks::{Checks, Feature, Finding, Part};
use crate::api::host::Versions;

pub fn report(lang: Lang, versions: &Versions, folder: &Path, checks: &Checks, problems: Vec<String>) -> String {
    let (own, os, arch) = (env!("CARGO_PKG_VERSION"), std::env::consts::OS, std::env::consts::ARCH);
    let unknown = || say!(lang, "(version unknown)", "（版本未知）");
    let (dsh, node) = (versions.dsh.clone().unwrap_or_else(unknown), versions.node.clone().unwrap_or_else(unknown));
    let (folder, findings) = (folder.display(), checks.all());
    let named = |wanted: Finding| {
        let features = findings.iter().filter(|(_, finding)| *finding == wanted);
        let names: Vec<_> = features.map(|(feature, _)| name(lang, *feature)).collect();
        (!names.is_empty()).then(|| names.join(&say!(lang, "; ", "；")))
    };
    let head = [
        format!("dsh-task-control {own}, DSH {dsh}, Node {node}, {os} {arch}"),
        say!(lang, "State folder: {folder}", "状态目录：{folder}"),
    ];
    let works = named(Finding::Works).map(|all| say!(lang, "Works: {all}.", "可用：{all}。"));
    let untried = named(Finding::Untried).map(|all| {
        say!(
            lang,
            "On, and checked when DSH first uses its hooks: {all}.",
            "已开启，待 DSH 首次调用相应钩子时确认：{all}。"
        )
    });
    lines(head.into_iter().chain(problems).chain(all_off(lang, checks)).chain(works).chain(untried))
}

pub fn all_off(lang: Lang, checks: &Checks) -> Vec<String> {
    let lacks = |(feature, finding)| if let Finding::Lacks(parts) = finding { Some((feature, parts)) } else { None };
    checks.all().into_iter().filter_map(lacks).map(|(feature, parts)| off(lang, feature, &parts)).collect()
}

pub fn refusal(lang: Lang, feature: Feature, parts: &[Part]) -> String {
    let reason = off(lang, feature, parts);
    say!(lang, "{reason} Nothing changed.", "{reason}未做任何更改。")
}

fn off(lang: Lang, feature: Feature, parts: &[Part]) -> String {
    let part = |part: &Part| match part {
        Part::Hook(hook) => say!(lang, "it does not call {hook}", "它不调用 {hook}"),
        Part::Service(service) => say!(lang, "it has no service {service}", "它没有 {service} 服务"),
    };
    let (name, why) = (name(lang, feature), parts.iter().map(part).collect::<Vec<_>>());
    let why = why.join(&say!(lang, ", and ", "，且"));
    say!(lang, "Off on this DSH: {name}, since {why}.", "此 DSH 上已停用：{name}，因为{why}。")
}

fn name(lang: Lang, feature: Feature) -> String {
    match feature {
        Feature::Pause => say!(lang, "pausing", "暂停"),
        Feature::HeldCalls => say!(lang, "holding calls before they start", "在调用开始前搁置"),
        Feature::CutAnswers => say!(lang, "cutting an answer short", "截断正在生成的回答"),
        Feature::Force => say!(lang, "force", "强制暂停"),
        Feature::Freeze => say!(lang, "freeze", "冻结"),
        Feature::Breakpoints => say!(lang, "breakpoints", "断点"),
        Feature::Recovery => say!(lang, "recovery from failed requests", "请求失败后的恢复"),
        Feature::Messages => say!(lang, "redirecting a paused task by message", "用消息改变已暂停任务的方向"),
        Feature::Jobs => say!(lang, "background jobs", "后台作业"),
        Feature::Commands => say!(lang, "slash commands", "斜杠命令"),
        Feature::Page => say!(lang, "the browser's controls", "浏览器中的控件"),
        Feature::Reopening => say!(lang, "resuming a session that is not open", "恢复尚未打开的会话"),
        Feature::StartingTasks => say!(lang, "starting follow-ups and cards", "启动后续任务和卡片"),
        Feature::BoardTools => say!(lang, "the model's board tools", "模型的看板工具"),
    }
}
