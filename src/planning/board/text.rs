//! The board's sentences.

use std::path::Path;

use super::api::{Card, Column, Template, WorkspaceChoice};
use super::entry::{Author, Spot};
use super::state::{Board, CARD_LIMIT, COLUMN_LIMIT};
use crate::text::{Lang, say};
use crate::words::clip;

#[derive(Clone, Copy, PartialEq)]
pub enum Field {
    Title,
    Note,
    Label,
    Column,
}

fn quoted(text: &str) -> String {
    format!("“{}”", clip(text, 80))
}

fn named(id: &str, title: &str) -> String {
    format!("{id} {}", quoted(title))
}

fn card_name(card: &Card) -> String {
    named(&card.id, &card.title)
}

fn column_name(column: &Column) -> String {
    named(&column.id, &column.title)
}

/// The first few, and how many more there are.
fn some_of(lang: Lang, names: &mut dyn Iterator<Item = String>, count: usize, few: usize) -> String {
    let list = names.take(few).collect::<Vec<_>>().join(", ");
    match count.saturating_sub(few) {
        _ if count == 0 => say!(lang, "none", "无"),
        0 => list,
        more => say!(lang, "{list} and {more} more", "{list} 及另外 {more} 项"),
    }
}

fn cards_at(lang: Lang, board: &Board, spots: &[Spot]) -> String {
    some_of(lang, &mut spots.iter().map(|spot| card_name(&board.cards[&spot.card])), spots.len(), 5)
}

/// Column titles, with `|` between them.
pub fn template(lang: Lang, template: Template) -> String {
    match template {
        Template::Basic => say!(lang, "To do|Doing|Done", "待办|进行中|已完成"),
        Template::Development => say!(lang, "Backlog|In progress|Review|Done", "待办|进行中|评审|已完成"),
        Template::Bugs => say!(lang, "Reported|Fixing|Verifying|Closed", "已报告|修复中|验证中|已关闭"),
    }
}

// What an edit did.

pub fn added(lang: Lang, card: &Card, column: &Column) -> String {
    let (card, column) = (card_name(card), column_name(column));
    say!(lang, "Added {card} to {column}.", "已将 {card} 添加到 {column}。")
}

pub fn updated(lang: Lang, old: &Card, new: &Card) -> String {
    let priority = |card: &Card| card.priority.map_or("", |it| it.name()).to_owned();
    let fields = [
        (say!(lang, "title", "标题"), &old.title, &new.title),
        (say!(lang, "note", "备注"), &old.note, &new.note),
        (say!(lang, "label", "标签"), &old.label, &new.label),
        (say!(lang, "priority", "优先级"), &priority(old), &priority(new)),
        (say!(lang, "colour", "颜色"), &old.color, &new.color),
        (say!(lang, "due date", "截止日期"), &old.due_date, &new.due_date),
    ];
    let changed = fields.iter().filter(|(_, old, new)| old != new);
    let changes = changed.map(|(name, _, new)| format!("{name} {}", quoted(new))).collect::<Vec<_>>().join(", ");
    let card = card_name(old);
    say!(lang, "Changed {card}: {changes}.", "已修改 {card}：{changes}。")
}

pub fn moved(lang: Lang, card: &Card, column: &Column, index: usize) -> String {
    let (card, column) = (card_name(card), column_name(column));
    say!(
        lang,
        "Moved {card} to {column}, below {index} of its cards.",
        "已将 {card} 移到 {column}，上方有 {index} 张卡片。"
    )
}

pub fn trashed(lang: Lang, board: &Board, spots: &[Spot]) -> String {
    let cards = cards_at(lang, board, spots);
    say!(lang, "Moved {cards} to the trash.", "已将 {cards} 移入回收站。")
}

pub fn restored(lang: Lang, card: &Card, column: &Column) -> String {
    let (card, column) = (card_name(card), column_name(column));
    say!(lang, "Restored {card} to {column}.", "已将 {card} 恢复到 {column}。")
}

pub fn purged(lang: Lang, board: &Board, spots: &[Spot]) -> String {
    let cards = cards_at(lang, board, spots);
    say!(lang, "Removed {cards} from the trash.", "已从回收站删除 {cards}。")
}

pub fn column_added(lang: Lang, id: &str, title: &str) -> String {
    let column = named(id, title);
    say!(lang, "Added the column {column}.", "已添加列 {column}。")
}

pub fn column_renamed(lang: Lang, column: &Column, title: &str) -> String {
    let (column, title) = (column_name(column), quoted(title));
    say!(lang, "Renamed the column {column} to {title}.", "已将列 {column} 重命名为{title}。")
}

pub fn column_deleted(lang: Lang, column: &Column, heir: &Column) -> String {
    let (count, column, heir) = (column.cards.len(), column_name(column), column_name(heir));
    match count {
        0 => say!(lang, "Deleted the column {column}.", "已删除列 {column}。"),
        _ => say!(
            lang,
            "Deleted the column {column}. Its cards are in {heir}.",
            "已删除列 {column}，其卡片已移到 {heir}。"
        ),
    }
}

pub fn departed(lang: Lang, card: &Card, workspace: &str, id: &str) -> String {
    let (card, workspace) = (card_name(card), quoted(workspace));
    say!(lang, "Moved {card} to the board of {workspace}, as {id}.", "已将 {card} 移到{workspace}的看板，编号为 {id}。")
}

pub fn arrived(lang: Lang, card: &Card, workspace: &str) -> String {
    let (card, workspace) = (card_name(card), quoted(workspace));
    say!(lang, "Took in {card} from {workspace}, by way of the trash.", "已经由回收站接收来自{workspace}的 {card}。")
}

pub fn accepted(lang: Lang, card: &Card) -> String {
    let card = card_name(card);
    say!(lang, "Accepted {card}.", "已验收 {card}。")
}

pub fn imported(lang: Lang, count: usize) -> String {
    let cards = if count == 1 { "card" } else { "cards" };
    say!(lang, "Imported {count} {cards} from dsh-project-kanban.", "已从 dsh-project-kanban 导入 {count} 张卡片。")
}

/// Names an edit by its author, for `reader` in `session`.
pub fn whose(lang: Lang, author: Option<&Author>, reader: &Author, session: &str) -> String {
    match author {
        None => say!(lang, "an edit", "一次修改"),
        Some(author) if author == reader => say!(lang, "your edit", "你的修改"),
        Some(Author::User) => say!(lang, "the user's edit", "用户的修改"),
        Some(Author::Model(its)) if its == session && *reader == Author::User => {
            say!(lang, "the model's edit", "模型的修改")
        }
        Some(Author::Model(_)) => say!(lang, "an edit by another session's model", "另一个会话中模型的修改"),
    }
}

pub fn undone(lang: Lang, whose: &str, step: &str) -> String {
    say!(lang, "Undid {whose}: {step}", "已撤销{whose}：{step}")
}

pub fn redone(lang: Lang, whose: &str, step: &str) -> String {
    say!(lang, "Redid {whose}: {step}", "已重做{whose}：{step}")
}

pub fn kept_in_trash(lang: Lang) -> String {
    say!(lang, " A card that has a task is kept in the trash.", "已有任务的卡片保留在回收站中。")
}

pub fn twin_has_left(lang: Lang, workspace: &str) -> String {
    let workspace = quoted(workspace);
    say!(
        lang,
        " The card had left {workspace}. If it was moved on, that copy stays.",
        "该卡片已不在{workspace}中。若它被移到了别处，那份副本保持不变。"
    )
}

pub fn twin_stays(lang: Lang, workspace: &str) -> String {
    let workspace = quoted(workspace);
    say!(lang, " The card in {workspace} stays as it is.", "{workspace}中的卡片保持不变。")
}

pub fn already_so(lang: Lang) -> String {
    say!(lang, "Nothing changed: the board is already that way.", "未做更改：看板已是如此。")
}

pub fn already_started(lang: Lang, card: &Card) -> String {
    let card = card_name(card);
    say!(lang, "{card} has already been started.", "{card} 已经启动。")
}

// Why an edit is refused.

pub fn switched_off(lang: Lang) -> String {
    say!(
        lang,
        "The board is off. Switch on board.enabled in the settings.",
        "看板未开启。请在设置中开启 board.enabled。"
    )
}

pub fn no_such_card(lang: Lang, typed: &str, board: &Board) -> String {
    let cards = some_of(lang, &mut board.ids().map(|id| card_name(&board.cards[id])), board.cards.len(), 10);
    let typed = quoted(typed);
    say!(lang, "No card has the id {typed}. Cards: {cards}.", "没有编号为{typed}的卡片。现有卡片：{cards}。")
}

pub fn no_such_column(lang: Lang, typed: &str, columns: &[Column]) -> String {
    let (typed, all) = (quoted(typed), some_of(lang, &mut columns.iter().map(column_name), columns.len(), 30));
    say!(lang, "{typed} does not name one column. Columns: {all}.", "{typed}不能确定唯一的列。现有的列：{all}。")
}

pub fn no_such_workspace(lang: Lang, typed: &str, others: &[WorkspaceChoice]) -> String {
    let all = some_of(lang, &mut others.iter().map(|it| named(&it.id, &it.title)), others.len(), 30);
    let typed = quoted(typed);
    say!(
        lang,
        "{typed} does not name one other workspace. Others: {all}.",
        "{typed}不能确定唯一的其他工作区。其他工作区：{all}。"
    )
}

pub fn in_trash(lang: Lang, card: &Card) -> String {
    let card = card_name(card);
    say!(lang, "{card} is in the trash. Restore it first.", "{card} 在回收站中，请先恢复。")
}

pub fn not_in_trash(lang: Lang, card: &Card) -> String {
    let card = card_name(card);
    say!(lang, "{card} is not in the trash. Delete it first.", "{card} 不在回收站中，请先删除。")
}

pub fn last_column(lang: Lang) -> String {
    say!(lang, "A board needs one column, so its last cannot be deleted.", "看板至少需要一列，不能删除最后一列。")
}

pub fn nothing_to_undo(lang: Lang) -> String {
    say!(lang, "There is nothing to undo.", "没有可撤销的操作。")
}

pub fn nothing_to_redo(lang: Lang) -> String {
    say!(lang, "There is nothing to redo.", "没有可重做的操作。")
}

pub fn nothing_of_yours(lang: Lang) -> String {
    say!(
        lang,
        "None of the edits that can be undone is yours. Only the user can undo the others.",
        "可撤销的修改中没有你做的。其他修改只能由用户撤销。"
    )
}

pub fn not_undone(lang: Lang, step: &str, cause: &str) -> String {
    say!(lang, "Nothing was undone. Your last edit: {step} {cause}", "未撤销任何修改。你的上一次修改：{step}{cause}")
}

pub fn built_on(lang: Lang, whose: &str, step: &str) -> String {
    say!(
        lang,
        "It was followed by {whose} to the same card or column: {step}",
        "此后，{whose}涉及同一张卡片或同一列：{step}"
    )
}

pub fn started_since(lang: Lang) -> String {
    say!(lang, "The user has since started that card as a task.", "此后，用户已将该卡片作为任务启动。")
}

pub fn needs_title(lang: Lang) -> String {
    say!(lang, "A title is needed.", "需要填写标题。")
}

pub fn too_long(lang: Lang, field: Field, length: usize) -> String {
    let name = match field {
        Field::Title | Field::Column => say!(lang, "title", "标题"),
        Field::Note => say!(lang, "note", "备注"),
        Field::Label => say!(lang, "label", "标签"),
    };
    let limit = field.limit();
    say!(
        lang,
        "The {name} has {length} characters, and the limit is {limit}.",
        "{name}有 {length} 个字符，上限为 {limit}。"
    )
}

pub fn too_many_cards(lang: Lang) -> String {
    say!(
        lang,
        "A board holds {CARD_LIMIT} cards at most, with its trash.",
        "一个看板连同回收站最多容纳 {CARD_LIMIT} 张卡片。"
    )
}

pub fn too_many_columns(lang: Lang) -> String {
    say!(lang, "A board has {COLUMN_LIMIT} columns at most.", "一个看板最多有 {COLUMN_LIMIT} 列。")
}

pub fn bad_priority(lang: Lang, typed: &str) -> String {
    let typed = quoted(typed);
    say!(lang, "{typed} is no priority. Use high, medium or low.", "{typed}不是优先级。请使用 high、medium 或 low。")
}

pub fn bad_colour(lang: Lang, typed: &str) -> String {
    let typed = quoted(typed);
    say!(
        lang,
        "{typed} is no colour. Use #rrggbb, or a name such as red.",
        "{typed}不是颜色。请使用 #rrggbb 或“红色”等名称。"
    )
}

pub fn bad_date(lang: Lang, typed: &str) -> String {
    let typed = quoted(typed);
    say!(lang, "{typed} is not clearly one day. Write it as YYYY-MM-DD.", "{typed}不是明确的日期。请写成 YYYY-MM-DD。")
}

pub fn never_started(lang: Lang, card: &Card) -> String {
    let card = card_name(card);
    say!(lang, "{card} has not been started, so there is nothing to accept.", "{card} 尚未启动，没有可验收的内容。")
}

pub fn still_busy(lang: Lang, card: &Card) -> String {
    let card = card_name(card);
    say!(
        lang,
        "The task of {card} has not ended. Wait for it, or cancel it.",
        "{card} 的任务尚未结束。请等待或取消该任务。"
    )
}

pub fn on_both_boards(lang: Lang, workspace: &str, error: &str) -> String {
    let workspace = quoted(workspace);
    say!(
        lang,
        "The card was copied to {workspace}, but is still here too. On this board: {error}",
        "卡片已复制到{workspace}，但仍留在此处。本看板：{error}"
    )
}

// For the model.

pub fn board_heading(lang: Lang, workspace: &str, board: &Board) -> String {
    let (workspace, trash) = (quoted(workspace), board.layout.trash.len());
    say!(
        lang,
        "The board of {workspace}. Cards in the trash: {trash}.",
        "{workspace}的看板。回收站中有 {trash} 张卡片。"
    )
}

/// The trash has no title.
pub fn list_heading(lang: Lang, id: &str, title: &str, count: usize) -> String {
    let name = if title.is_empty() { id.into() } else { named(id, title) };
    say!(lang, "Column {name} ({count}):", "列 {name}（{count}）：")
}

pub fn left_out(lang: Lang, count: usize, column: &str, offset: usize) -> String {
    say!(
        lang,
        "\n{count} more are left out. Ask again with columnId {column} and offset {offset}, or with a query.",
        "\n另有 {count} 张未列出。请用 columnId {column} 和 offset {offset} 再次读取，或使用 query。"
    )
}

pub fn no_such_tool(lang: Lang, name: &str) -> String {
    say!(lang, "The board has no tool {name}.", "看板没有工具 {name}。")
}

pub fn bad_arguments(lang: Lang, cause: &str, parameters: &str) -> String {
    say!(lang, "{cause} Parameters: ({parameters}).", "{cause}参数：({parameters})。")
}

pub fn not_an_object(lang: Lang) -> String {
    say!(lang, "The arguments must be a JSON object.", "参数必须是 JSON 对象。")
}

pub fn unknown_parameter(lang: Lang, typed: &str) -> String {
    let typed = quoted(typed);
    say!(lang, "{typed} is unknown to this tool, or is given twice.", "此工具没有参数{typed}，或该参数重复。")
}

pub fn missing_parameter(lang: Lang, name: &str) -> String {
    say!(lang, "{name} is missing.", "缺少 {name}。")
}

pub fn not_a_count(lang: Lang, name: &str, typed: &str) -> String {
    let typed = quoted(typed);
    say!(lang, "{name} is a whole number from 0, not {typed}.", "{name} 必须是从 0 开始的整数，而不是{typed}。")
}

// Trouble with files.

pub fn not_imported(lang: Lang, path: &Path, cause: &str) -> String {
    let (path, cause) = (path.display(), cause.trim_end_matches(['.', '。']));
    say!(
        lang,
        "{path} was not imported: {cause}. It will be once it is mended.",
        "未能导入 {path}：{cause}。修复后会自动导入。"
    )
}

pub fn not_utf8(lang: Lang, line: usize) -> String {
    say!(
        lang,
        "line {line} is not UTF-8 text, so save the file as UTF-8",
        "第 {line} 行不是 UTF-8 文本，请将文件另存为 UTF-8 编码"
    )
}

pub fn not_json(lang: Lang, error: &serde_json::Error) -> String {
    say!(lang, "it is not valid JSON ({error})", "它不是有效的 JSON（{error}）")
}

pub fn no_list(lang: Lang, name: &str) -> String {
    say!(lang, "it has no list named “{name}”", "其中没有名为“{name}”的列表")
}

pub fn too_large(lang: Lang, mebibytes: u64) -> String {
    say!(lang, "it is larger than {mebibytes} MiB", "文件大于 {mebibytes} MiB")
}

pub fn several_imports(lang: Lang, folder: &Path) -> String {
    let folder = folder.display();
    say!(
        lang,
        "{folder} has several kanban-board-*.json files, and none has this workspace's id. Leave just one there to import it.",
        "{folder} 中有多个 kanban-board-*.json 文件，但都不带此工作区的 id。只保留一个即可导入。"
    )
}

pub fn untitled(lang: Lang) -> String {
    say!(lang, "Untitled", "未命名")
}

pub fn set_aside(lang: Lang, path: &Path) -> String {
    let path = path.display();
    say!(
        lang,
        "This board's file was damaged, so cards or edits may be missing. It is kept as {path}. Move or delete that file to end this notice.",
        "此看板的文件已损坏，可能缺少卡片或修改。原文件保存为 {path}。移走或删除该文件后，此提示即消失。"
    )
}
