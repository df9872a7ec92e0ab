//! The sentences that all of planning shares.

use std::io;
use std::path::Path;

use crate::text::{Lang, say};

pub fn cannot_write(lang: Lang, path: &Path, error: &io::Error) -> String {
    let path = path.display();
    say!(lang, "Nothing changed, since {path} cannot be written: {error}", "未做任何更改，因为无法写入 {path}：{error}")
}

pub fn cannot_read(lang: Lang, path: &Path, error: &io::Error) -> String {
    let path = path.display();
    say!(lang, "{path} cannot be read: {error}", "无法读取 {path}：{error}")
}

pub fn newer_format(lang: Lang, path: &Path) -> String {
    let path = path.display();
    say!(
        lang,
        "{path} was written by a newer dsh-task-control, and is left as it is. Update the plugin.",
        "{path} 由更新版本的 dsh-task-control 写入，已原样保留。请更新插件。"
    )
}

pub fn set_aside(lang: Lang, path: &Path) -> String {
    let path = path.display();
    say!(lang, "A stored file could not be read, and is kept as {path}.", "有一个存储文件无法读取，已另存为 {path}。")
}
