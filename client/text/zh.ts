import type { Text } from './en.ts'

export const zh: Text = {
  locale: 'zh-CN',
  units: { hours: '小时', minutes: '分', seconds: '秒' },
  untitled: '未命名任务',
  unreachable: '无法连接 DSH，正在重新连接…',
  noAnswer: 'DSH 没有响应。请先确认任务状态，再重试。',
  callsChanged: '等待中的调用已有变化，请查看后再恢复。',
  dismiss: '关闭提示',

  phase: {
    idle: '空闲',
    running: '运行中',
    pausing: '正在暂停…',
    paused: '已暂停',
    cancelled: '已取消',
    failed: '已失败',
  },

  controls: {
    group: '任务控制',
    pause: '暂停任务',
    resume: '恢复任务',
    cancel: '取消任务',
    modes: '暂停方式',
    isDefault: '默认',
    withShortcut: (label, key) => `${label}（${key}）`,
  },

  modes: {
    safeWait: { name: '安全暂停', hint: '等当前回答和运行中的调用结束。' },
    safeStop: { name: '安全停止', hint: '中断当前回答，等运行中的调用结束。' },
    force: { name: '强制暂停', hint: '中断当前回答，并终止运行中的调用。' },
  },

  calls: {
    held: '未开始',
    interrupted: '已中断',
    run: '运行',
    rerun: '重新运行',
    skip: '跳过',
    stay: '保持暂停',
    choiceFor: (call) => `恢复时如何处理：${call}`,
    due: (n) => `${n} 个调用待选择运行或跳过`,
    runHint: '按模型原本的参数运行，然后继续。',
    skipHint: '告知模型你跳过了哪些调用，然后继续。',
    unknownOutcome: '被中断的调用可能已经执行了一部分，甚至已全部完成。',
    showAll: '展开',
    showLess: '收起',
    omitted: (n) => `…另有 ${n.toLocaleString('zh-CN')} 个字符`,
  },

  bar: {
    label: '任务状态',
    since: (why, time) => `${why} · 自 ${time} 起`,
    withParent: '随上级任务暂停',
    unreadableRecord: '无法读取已保存的状态',
    resume: '恢复',
    stopNow: '立即停止',
    undo: '撤销',
    openParent: '打开上级任务',
    waitingFor: (what, duration) => `正在等待：${what}，${duration}`,
    awaited: {
      model: () => '模型的回答',
      host: () => 'DSH 在两步之间的处理',
      call: (call) => call,
      program: (call) => `程序 ${call}`,
      killedCall: (call) => `${call}（已要求停止）`,
      externalSubagent: () => '外部子代理',
    },
    inSubagent: (what) => `${what}（子代理）`,
    andMore: (n) => `另有 ${n} 项`,
    safeToClose: '已全部停下，可以放心合上电脑。',
    jobsRun: (labels) => `仍在后台运行：${labels.join('、')}`,
    restarted: 'DSH 在暂停期间重启过，恢复时会向模型发送一条简短说明。',
    redirecting: '暂停生效后，任务将立即转向你的新消息。',
    awaitsUser: '你现在就可以作答，答复会在恢复后生效。',
    waitingMessages: (n) => `${n} 条消息将在恢复后送达。`,
  },

  cancelled: {
    at: (time) => `于 ${time}`,
    killed: (n) => `已终止 ${n} 个调用，请检查是否留下副作用。`,
    subagents: (n) => `已停止 ${n} 个子代理。`,
    kept: (n) => `${n} 条排队消息会先于你的下一条消息运行。`,
    dropped: (n) => `已丢弃 ${n} 条排队消息。`,
    drop: '丢弃排队消息',
  },

  overview: {
    title: '任务',
    close: '关闭',
    pauseAll: '全部暂停',
    resumeAll: '全部恢复',
    empty: '没有运行中或已暂停的任务。',
    paused: (n) => `${n} 个已暂停`,
    running: (n) => `${n} 个运行中`,
    subagent: '子代理',
    more: (n) => `另有 ${n} 个较早的任务未显示，“全部暂停”和“全部恢复”对它们同样有效。`,
  },

  settings: {
    title: '任务控制',
    intro: (key) => `更改立即生效。按 ${key} 可暂停或恢复当前任务。`,
    defaultMode: {
      name: '默认暂停方式',
      hint: '用于暂停按钮和 /pause。安全方式会等运行中的调用结束，强制方式会终止它们。',
      values: { safe: '安全', force: '强制' },
    },
    safeReasoning: {
      name: '安全暂停时的推理',
      hint: '被中断的回答会在恢复时重新请求，因此会再消耗一次 token。',
      values: { wait: '等它结束', stop: '立即中断' },
    },
    language: {
      name: '命令回复的语言',
      hint: '用于 /pause、/resume 和 /cancel。按钮和状态栏跟随 DSH 的语言。',
      values: { auto: '自动', en: 'English', zh: '中文' },
    },
  },
}
