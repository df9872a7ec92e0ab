import type { BoardText } from './en.ts'

export const zh: BoardText = {
  search: '搜索卡片',
  undo: '撤销',
  redo: '重做',
  save: '保存',
  cancel: '取消',
  delete: '删除',
  none: '无',
  overdue: '已逾期',
  trashed: (cards) => `已将 ${cards} 张卡片移入回收站。`,
  date: (month, day, year) => `${year ? `${year}年` : ''}${month}月${day}日`,
  priorities: { high: '高', medium: '中', low: '低' },
  colors: { red: '红色', orange: '橙色', yellow: '黄色', green: '绿色', blue: '蓝色', purple: '紫色', grey: '灰色' },
  fields: { title: '标题', note: '备注', label: '标签', priority: '优先级', color: '颜色', dueDate: '截止日期' },

  templates: {
    title: '为这个工作区创建看板',
    hint: '你和模型在同一块看板上做计划。各列以后还可以修改。',
    basic: { name: '基础', columns: ['待办', '进行中', '已完成'] },
    development: { name: '开发', columns: ['待办', '进行中', '评审', '已完成'] },
    bugs: { name: '缺陷', columns: ['已报告', '修复中', '验证中', '已关闭'] },
  },

  filter: {
    name: (chosen) => (chosen > 0 ? `筛选（已选 ${chosen} 项）` : '筛选'),
    all: '全部卡片',
    priority: (priority) => `${priority}优先级`,
    label: (label) => `标签：${label}`,
    noMatch: '没有匹配的卡片',
  },

  select: { name: '选择卡片', all: '全选', count: (cards) => `已选 ${cards} 张` },

  column: {
    add: '添加列',
    title: '列名',
    menu: (title) => `列操作：${title}`,
    rename: '重命名',
    delete: '删除列',
    cardsMoveTo: (title) => `其中的卡片会移到“${title}”。`,
    deleted: '已删除该列。',
  },

  card: {
    add: '添加卡片',
    title: '卡片标题',
    addedUnderFilter: '已添加，但可能被搜索或筛选隐藏。',
    menu: (title) => `卡片操作：${title}`,
    edit: '编辑…',
    editing: '编辑卡片',
    duplicate: '复制',
    up: '上移',
    down: '下移',
    to: (column) => `移到“${column}”`,
    toWorkspace: '移到其他工作区',
    noWorkspace: '没有其他工作区',
    movedAway: (workspace) => `已将卡片移到“${workspace}”。`,
    hasGone: '这张卡片刚被移出看板。',
    saveAsNew: '另存为新卡片',
    contested: (field) => `${field}刚在别处被修改，保存会覆盖那次修改。`,
  },

  moving: {
    hint: '按回车键打开卡片，按空格键拿起卡片，按方向键转到其他卡片。',
    place: (column, position, of) => `${column}，第 ${position} 张，共 ${of} 张。`,
    pickedUp: (title, place) => `已拿起“${title}”：${place}按方向键移动，按空格键放下，按 Esc 取消。`,
    dropped: (title, place) => `已放下“${title}”：${place}`,
    putBack: (title, place) => `已放回“${title}”：${place}`,
  },

  start: {
    name: '作为任务启动',
    again: '再次启动',
    hint: '它会在独立的会话中运行；如果这里是 Git 仓库，还会使用新的工作树。',
    hintAgain: '新会话会拿到这张卡片，以及上次的回答、分支和改动的文件。',
    budget: '预算（可选）',
    submit: '启动',
    starting: '正在启动…',
    started: '任务已启动。',
    accept: '验收',
    accepted: '已验收',
  },

  trash: {
    name: '回收站',
    empty: '回收站是空的。',
    restore: '恢复',
    purge: '彻底删除',
    purgeAll: '清空回收站',
  },
}
