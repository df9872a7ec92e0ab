//! What the user and the new task are told about starting it.

use super::Run;
use super::api::Evidence;
use super::worktree::{Obstacle, Worktree};
use crate::text::model::{SENDER, Templates};
use crate::text::{Lang, say};
use crate::words;

pub fn started(lang: Lang, title: &str, worktree: Option<&Worktree>, notes: &[String]) -> String {
    let started = match worktree {
        Some(Worktree { branch, .. }) => {
            say!(lang, "Started \"{title}\" on the branch {branch}.", "已在分支 {branch} 上启动“{title}”。")
        }
        None => say!(lang, "Started \"{title}\".", "已启动“{title}”。"),
    };
    [&[started], notes].concat().join(" ")
}

pub fn shares_folder(lang: Lang) -> String {
    say!(
        lang,
        "This is no Git repository, so the task works in the same folder.",
        "这里不是 Git 仓库，任务将在同一文件夹中运行。"
    )
}

pub fn left_uncommitted(lang: Lang) -> String {
    say!(
        lang,
        "It started from the last commit: uncommitted work stayed behind.",
        "任务从最近一次提交开始，未提交的更改没有带过去。"
    )
}

pub fn not_started(lang: Lang, cause: &str) -> String {
    say!(lang, "The task was not started. {cause}", "任务未启动。{cause}")
}

pub fn needs_repository(lang: Lang) -> String {
    let cause = say!(
        lang,
        "This is no Git repository, and followUps.worktreeFallback is off.",
        "这里不是 Git 仓库，且 followUps.worktreeFallback 已关闭。"
    );
    not_started(lang, &cause)
}

pub fn not_a_budget(lang: Lang, typed: &str) -> String {
    let typed = words::clip(typed, 60);
    say!(
        lang,
        "{typed:?} is no budget. Type one such as 20 steps, 45m or 200k tokens.",
        "{typed:?} 不是预算。请输入 20 steps、45m 或 200k tokens 这样的值。"
    )
}

pub fn obstacle(lang: Lang, obstacle: &Obstacle) -> String {
    match obstacle {
        Obstacle::Git(said) => say!(lang, "Git failed: {said}", "Git 出错：{said}"),
        Obstacle::BadPrefix => say!(
            lang,
            "No branch name can begin with the setting followUps.worktreePrefix.",
            "设置 followUps.worktreePrefix 的值不能用作分支名的开头。"
        ),
        Obstacle::NoCommit => {
            say!(lang, "The repository has no commit to start from yet.", "仓库中还没有可作为起点的提交。")
        }
        Obstacle::Untracked => say!(
            lang,
            "This session's folder is not in the repository's last commit. Commit it first.",
            "此会话的文件夹不在仓库最近一次提交中，请先提交。"
        ),
        Obstacle::Link(path) => {
            let path = path.display();
            say!(
                lang,
                "{path} is a symbolic link, which could lead out of the repository.",
                "{path} 是符号链接，可能指向仓库之外。"
            )
        }
        Obstacle::Redirected => say!(
            lang,
            "This task's .git no longer leads to its repository. Run git worktree repair in the main checkout.",
            "此任务的 .git 已不再指向它的仓库。请在主检出目录中运行 git worktree repair。"
        ),
        Obstacle::Uncommitted => say!(lang, "It has uncommitted changes.", "其中有未提交的更改。"),
        Obstacle::Unmerged => say!(
            lang,
            "It has commits that are not merged. After a squash or a rebase, use git worktree remove.",
            "其中有尚未合并的提交。如果已通过压缩或变基合并，请使用 git worktree remove。"
        ),
        Obstacle::HoldsWorktree => say!(lang, "Another worktree is inside it.", "其中还有另一个工作树。"),
    }
}

pub fn not_removed(lang: Lang, why: &Obstacle) -> String {
    let why = obstacle(lang, why);
    say!(lang, "The worktree was kept. {why}", "工作树已保留。{why}")
}

pub fn still_busy(lang: Lang) -> String {
    say!(
        lang,
        "The worktree was kept. Its task runs, is paused, or has a background job.",
        "工作树已保留。其任务正在运行、已暂停，或仍有后台作业。"
    )
}

pub fn removed(lang: Lang, branch: &str) -> String {
    say!(lang, "The worktree of {branch} is removed.", "{branch} 的工作树已移除。")
}

pub fn has_no_worktree(lang: Lang) -> String {
    say!(lang, "This task has no worktree.", "此任务没有工作树。")
}

pub fn unknown_run(lang: Lang) -> String {
    say!(lang, "No record says that the plugin started this session.", "没有记录表明此会话是由插件启动的。")
}

/// The plugin's own message, which goes with the new task's prompt.
pub fn background(templates: &Templates, run: &Run, previous: Option<&Run>, conversation: &str) -> String {
    let place = match &run.worktree {
        Some(Worktree { path, branch, .. }) => {
            format!("You are in a Git worktree of your own, {path}, on the branch {branch}. Change files only there.")
        }
        None => "Other sessions may be working in the same folder.".into(),
    };
    let mut parts = vec![format!("{SENDER} {}", templates.task_context), place];
    if run.left_uncommitted {
        parts.push("The other session's uncommitted changes are not in it.".into());
    }
    if let Some(Run { worktree, evidence: Some(evidence), .. }) = previous {
        parts.push(earlier_try(worktree.as_ref(), evidence));
    }
    if !conversation.is_empty() {
        parts.push(format!("The other session's conversation:\n{conversation}"));
    }
    parts.join("\n\n")
}

fn earlier_try(worktree: Option<&Worktree>, evidence: &Evidence) -> String {
    let mut lines = vec![format!("This task was tried before. That try {}.", evidence.ending.word())];
    if let Some(Worktree { path, branch, .. }) = worktree.filter(|it| it.exists()) {
        lines.push(format!("Its work is in {path}, on the branch {branch}."));
    }
    lines.extend(evidence.files.iter().map(|file| format!("{} {}", file.change.word(), file.path)));
    lines.extend((evidence.more_files > 0).then(|| format!("and {} more files", evidence.more_files)));
    lines.push(format!("Its last answer:\n{}", evidence.answer));
    lines.join("\n")
}
