//! What the user and the new task are told about starting it, and about its worktree.

use std::path::PathBuf;

use super::Run;
use super::api::Evidence;
use super::at_risk::FOLDER_LIMIT_MB;
use super::kept::{DAYS, Kept};
use super::obstacle::Obstacle;
use super::worktree::Worktree;
use crate::model_text::{SENDER, Templates};
use crate::planning::Context;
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
        Obstacle::File(path, error) => {
            let path = path.display();
            say!(lang, "{path} cannot be changed: {error}", "无法更改 {path}：{error}")
        }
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
        Obstacle::Uncommitted(path) => {
            let path = name(path);
            say!(lang, "It has uncommitted changes, such as {path}.", "其中有未提交的更改，例如 {path}。")
        }
        Obstacle::Unmerged(commit) => say!(
            lang,
            "It has commits that are not merged into any other branch. \
             Merge them, or keep them with git branch <name> {commit}.",
            "其中有尚未合并到其他任何分支的提交。请先合并，或用 git branch <名称> {commit} 保留它们。"
        ),
        Obstacle::Unfinished(command) => say!(
            lang,
            "A git {command} is under way in it. Finish or abort that first.",
            "其中有尚未结束的 git {command}。请先完成或中止它。"
        ),
        Obstacle::Locked => say!(
            lang,
            "It is locked. Unlock it with git worktree unlock.",
            "它已被锁定。可用 git worktree unlock 解锁。"
        ),
        Obstacle::BranchInUse(path) => {
            let path = path.display();
            say!(lang, "Its branch is checked out in {path}.", "它的分支已在 {path} 中检出。")
        }
        Obstacle::HoldsWorktree(path) => {
            let path = path.display();
            say!(lang, "Another worktree is inside it: {path}", "其中还有另一个工作树：{path}")
        }
        Obstacle::HoldsRepository(path) => {
            let path = name(path);
            say!(
                lang,
                "What is in {path} belongs to no commit of this repository. Move it out first.",
                "{path} 中的内容不属于此仓库的任何提交。请先将其移出。"
            )
        }
        Obstacle::Unpushed(path) => {
            let path = name(path);
            say!(
                lang,
                "The submodule {path} has commits or a stash that are not pushed.",
                "子模块 {path} 中有尚未推送的提交或贮藏。"
            )
        }
        Obstacle::PlaceTaken(path) => {
            let path = path.display();
            say!(lang, "Something else is at {path} now.", "{path} 现已被其他内容占用。")
        }
        Obstacle::BranchTaken(branch) => say!(
            lang,
            "Another branch is named {branch} now. Rename that one first.",
            "现在有另一个分支名为 {branch}。请先将其重命名。"
        ),
    }
}

/// A task chooses the names of its files.
fn name(path: &str) -> String {
    words::clip(path, 200)
}

fn names(paths: &[String]) -> String {
    paths.iter().map(|path| name(path)).collect::<Vec<_>>().join(", ")
}

pub fn not_removed(lang: Lang, why: &str) -> String {
    say!(lang, "The worktree was kept. {why}", "工作树已保留。{why}")
}

pub fn still_busy(lang: Lang) -> String {
    let why =
        say!(lang, "Its task runs, is paused, or has a background job.", "其任务正在运行、已暂停，或仍有后台作业。");
    not_removed(lang, &why)
}

pub fn other_task_inside(lang: Lang, session: &str) -> String {
    let why = say!(
        lang,
        "Another task runs in it, is paused, or has a background job: {session}",
        "另一个任务正在其中运行、已暂停，或仍有后台作业：{session}"
    );
    not_removed(lang, &why)
}

pub fn processes_inside(lang: Lang, pids: &[i32]) -> String {
    let pids = names(&pids.iter().take(10).map(i32::to_string).collect::<Vec<_>>());
    let why = say!(
        lang,
        "A job, a shell or another program runs in it (process {pids}).",
        "有作业、shell 或其他程序正在其中运行（进程 {pids}）。"
    );
    not_removed(lang, &why)
}

pub fn needs_confirm(Context { lang, prefix, .. }: Context, branch: &str, large: &[String]) -> String {
    let large = names(large);
    let why = say!(
        lang,
        "Ignored folders over {FOLDER_LIMIT_MB} MB would be deleted for good: {large}. \
         To go ahead, type {prefix}tasks remove {branch} confirm",
        "超过 {FOLDER_LIMIT_MB} MB 的已忽略文件夹将被永久删除：{large}。如需继续，请输入 {prefix}tasks remove {branch} confirm"
    );
    not_removed(lang, &why)
}

pub fn removed(cx @ Context { lang, .. }: Context, kept: &Kept) -> String {
    let (branch, not_kept, way_back) = (&kept.worktree.branch, not_kept(lang, &kept.dropped), way_back(cx, kept));
    say!(
        lang,
        "The worktree of {branch} is removed.{not_kept} {way_back}",
        "{branch} 的工作树已移除。{not_kept}{way_back}"
    )
}

fn way_back(Context { lang, prefix, .. }: Context, kept: &Kept) -> String {
    let branch = &kept.worktree.branch;
    say!(
        lang,
        "Its files and commits are kept for {DAYS} days from the removal. \
         To get them back, type {prefix}tasks restore {branch}",
        "其文件和提交自移除起保留 {DAYS} 天。如需恢复，请输入 {prefix}tasks restore {branch}"
    )
}

fn not_kept(lang: Lang, dropped: &[String]) -> String {
    match names(dropped).as_str() {
        "" => String::new(),
        dropped => say!(lang, " Deleted for good: {dropped}.", "已永久删除：{dropped}。"),
    }
}

pub fn restored(lang: Lang, Worktree { branch, path, .. }: &Worktree, dropped: &[String]) -> String {
    let not_kept = not_kept(lang, dropped);
    say!(lang, "The worktree of {branch} is at {path}.{not_kept}", "{branch} 的工作树位于 {path}。{not_kept}")
}

pub fn not_restored(lang: Lang, why: &Obstacle, files: Option<PathBuf>) -> String {
    let why = obstacle(lang, why);
    let files = files.map_or_else(String::new, |files| {
        let files = files.display();
        say!(lang, " Its files are in {files}.", "其文件位于 {files}。")
    });
    say!(lang, "The worktree was not restored. {why}{files}", "工作树未恢复。{why}{files}")
}

pub fn gone(lang: Lang, Worktree { branch, path, .. }: &Worktree) -> String {
    say!(
        lang,
        "The worktree of {branch} is no longer at {path}, and the plugin has no copy of it.",
        "{branch} 的工作树已不在 {path}，插件也没有它的副本。"
    )
}

pub fn cannot_work(cx @ Context { lang, .. }: Context, worktree: &Worktree, kept: Option<&Kept>) -> String {
    let Worktree { branch, main, .. } = worktree;
    let Some(way_back) = kept.map(|kept| way_back(cx, kept)) else {
        let gone = gone(lang, worktree);
        return say!(
            lang,
            "This session has no folder to work in. {gone} Go on in a session in {main}.",
            "此会话没有可用的工作文件夹。{gone}请在 {main} 中的会话里继续。"
        );
    };
    say!(
        lang,
        "This session cannot work, since the worktree of {branch} was removed. {way_back}",
        "此会话无法工作，因为 {branch} 的工作树已移除。{way_back}"
    )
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
