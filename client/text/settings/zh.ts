import type { settingsEn } from './en.ts'

export const settingsZh: typeof settingsEn = {
  title: '任务控制',
  intro: (key) => `更改立即生效。按 ${key} 可暂停或恢复当前任务。`,
  defaultMode: {
    name: '默认暂停方式',
    hint: '用于暂停按钮和 /pause。安全方式会等运行中的调用结束，冻结会挂起它们，强制方式会终止它们。',
    values: { safe: '安全', freeze: '冻结', force: '强制' },
  },
  safeReasoning: {
    name: '安全暂停时的推理',
    hint: '被中断的回答会在恢复时重新请求，因此会再消耗一次 token。',
    values: { wait: '等它结束', stop: '立即中断' },
  },
  language: {
    name: '命令回复的语言',
    hint: '用于 /pause、/resume、/cancel、/jobs 和 /tasks。按钮和状态栏跟随 DSH 的语言。',
    values: { auto: '自动', en: 'English', zh: '中文' },
  },
  notifications: {
    name: '在此浏览器中通知',
    hint: '任务自行暂停、自动恢复或失败时通知你。需要保留一个 DSH 标签页。',
    denied: '浏览器未允许通知。请在此网站的浏览器设置中允许通知，然后重试。',
    unsupported: '此浏览器在当前页面不提供通知。通知需要 https 或 localhost。',
  },
  recoveryTitle: '故障恢复',
  recovery: {
    enabled: { name: '自动从故障中恢复', hint: '重试 DSH 已放弃的模型请求；密钥无效或余额不足时暂停任务。' },
    maxAttempts: { name: '暂停前的重试次数', hint: '0 到 100。等待时间从 3 秒逐步增至 5 分钟。' },
    afterRestart: {
      name: 'DSH 重启后',
      hint: '仅当任务停止不足 15 分钟，且没有结果未知的调用时，才会继续。',
      values: { pause: '保持暂停', continue: '继续运行' },
    },
    continueCutOff: { name: '续写被截断的回答', hint: '当回答达到输出上限时。' },
    maxContinuations: { name: '每条消息的续写次数', hint: '1 到 20。' },
    pauseOnRepetition: { name: '重复时暂停', hint: '当同一调用连续十次返回相同结果时。' },
  },
  planningTitle: '后续任务与看板',
  morePlanning: '更多后续任务设置',
  turnsOwn: '与本轮相同',
  followUps: {
    suggest: {
      name: '每轮结束后建议后续任务',
      hint: '每轮多一次模型调用：默认输入最多约 3,000 个 token（中文更多），输出至多 1,024 个。关闭时仍可用 /tasks 随时获取建议。',
    },
    maxTasks: { name: '每次建议的数量', hint: '1 到 5。建议越多，模型的回答越长。' },
    mode: {
      name: '建议的依据',
      hint: '摘要更省 token：默认的长度上限只有对话的一半。',
      values: { fork: '最近的对话', digest: '简短摘要' },
    },
    maxForkChars: {
      name: '发送的对话长度',
      hint: '500 到 1,000,000 个字符。1 个 token 约合 4 个英文字符，或 1 到 2 个汉字。',
    },
    maxInputChars: { name: '发送的摘要长度', hint: '500 到 1,000,000 个字符，换算方式同上。' },
    fallback: { name: '改用摘要重试', hint: '当依据对话得不到可用的建议时。会多一次调用。' },
    maxTokens: { name: '回答长度上限', hint: '64 到 32,000 个 token。过小会截断建议。' },
    temperature: { name: '温度', hint: '0 到 2。越高建议越多样，消耗不变。' },
    timeoutMs: { name: '时间上限', hint: '100 到 600,000 毫秒。超时的调用仍可能计费。' },
    provider: { name: '用于建议的提供方', hint: '填写它在 DSH 中的 ID。' },
    model: { name: '用于建议的模型', hint: '填写它在 DSH 中的 ID。较小的模型单价更低。' },
    skipSubagents: { name: '不为子代理提供建议', hint: '关闭后，它们的每一轮也会多一次调用。' },
    skipTaskSessions: { name: '不为已启动的任务提供建议', hint: '关闭后，它们的每一轮也会多一次调用。' },
    worktreePrefix: { name: '分支前缀', hint: '每个已启动任务的分支名以此开头，不消耗 token。' },
    worktreeFallback: { name: '在 Git 仓库之外也启动任务', hint: '没有仓库就没有工作树，任务会与来源会话共用文件夹。' },
  },
  board: {
    enabled: {
      name: '看板',
      hint: '每个工作区一个看板，位于会话的标签页中。模型会获得 14 个看板工具，每次请求约增加 1,000 个 token。',
    },
  },
  templatesTitle: '发给模型的消息',
  templatesIntro: '每条消息的开头。具体事实（如哪个调用或作业）总会附在其后。',
  reset: '重置',
  templates: {
    resumedAfterRestart: '重启后恢复',
    redirectedAfterRestart: '重启后收到新消息',
    skipped: '调用被跳过',
    skippedForMessage: '调用因新消息被跳过',
    jobKilled: '后台作业被终止',
    cutOff: '回答被截断',
    taskContext: '新任务的背景说明',
    suggestTasks: '请求任务建议',
  },
}
