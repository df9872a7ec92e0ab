import type { planningEn } from './en.ts'

export const planningZh: typeof planningEn = {
  followUps: {
    title: '后续任务',
    suggesting: '正在思考后续任务…',
    suggested: (n) => `${n} 条建议`,
    ended: (n) => `${n} 个已结束`,
    failed: (n) => `${n} 个已失败`,
    start: '启动',
    starting: '正在启动…',
    startAll: '全部启动',
    save: '存为卡片',
    saved: '已加入看板',
    dismiss: '忽略建议',
    origin: '来源会话',
    startedFrom: '来自',
    untitledParent: '来源会话',
  },

  run: {
    open: '打开会话',
    missing: 'DSH 无法打开此会话，它可能已被删除。',
    controls: '此任务的控制',
    branch: '分支',
    result: '结果',
    endings: {
      completed: (time) => `完成于 ${time}`,
      stopped: (time) => `停止于 ${time}`,
      failed: (time) => `失败于 ${time}`,
    },
    noAnswer: '模型没有给出回答。',
    changed: (n) => `改动了 ${n} 个文件`,
    unchanged: '没有改动任何文件。',
    changes: { added: '新增', modified: '修改', deleted: '删除' },
    moreFiles: (n) => `…另有 ${n} 个文件`,
    remove: '移除工作树',
    removeAnyway: '仍然移除',
    restore: '恢复工作树',
    keptUntil: (time) => `其文件和提交保留至 ${time}。`,
    removed: '工作树已移除',
  },
}
