// host/addon.ts
import { readFileSync } from "node:fs";
import { createRequire } from "node:module";
import { join } from "node:path";
var GLIBC = /\/libc(\.so\.6|-2\.[\d.]+so)/;
function platform() {
  const isMusl = process.platform === "linux" && !GLIBC.test(readFileSync("/proc/self/maps", "latin1"));
  return `${process.platform}-${process.arch}${isMusl ? "-musl" : ""}`;
}
function loadAddon(folder = join(import.meta.dirname, "addon")) {
  return createRequire(import.meta.url)(join(folder, `${platform()}.node`));
}

// host/dsh/sessions.ts
import { glob } from "node:fs/promises";
import { basename } from "node:path";
function parentOf({ session: { header } }) {
  return header.origin === "subagent" ? header.parentSession : void 0;
}
async function loadAgent(ctx, id) {
  const agent = await ctx.get("typert")?.lookups.get("agent")?.resolve(id);
  if (!agent) throw new Error("this DSH profile cannot open stored sessions");
}
async function storedSessionIds(ctx) {
  const store = ctx.get("sessionPersistence");
  if (!store) return void 0;
  const ids = new Set((await store.list()).map((entry) => "header" in entry ? entry.header.id : entry.id));
  if (store.root) for await (const folder of glob("*/*", { cwd: store.root })) ids.add(basename(folder));
  return ids;
}
function toolNames(ctx, agent) {
  return ctx.get("tools")?.schemas(agent).map(({ name: name2 }) => name2);
}

// host/commands.ts
function mountCommands(outer, commands) {
  outer.inject(["commands"], (ctx) => {
    const mounted = /* @__PURE__ */ new Map();
    let unregisterLong;
    let taken = takenNames();
    function takenNames() {
      return commands.short.filter((name2) => ctx.commands.find(void 0, name2)).join();
    }
    function mount(agent) {
      const registry = agent.ctx.get("commands");
      if (!registry || parentOf(agent)) return;
      const free = commands.short.filter((name2) => !registry.find(agent, name2));
      mounted.set(
        agent,
        free.map((name2) => commands.register(registry, name2))
      );
    }
    function unmountAll() {
      for (const dispose of [...mounted.values()].flat()) void dispose();
      mounted.clear();
    }
    function refresh() {
      unmountAll();
      void unregisterLong?.();
      unregisterLong = commands.register(ctx.commands, "task-control");
      for (const agent of ctx.agents.list()) mountQuietly(agent);
    }
    function mountQuietly(agent) {
      try {
        mount(agent);
      } catch (error) {
        ctx.logger.warn("%s", `task-control: no short commands for ${agent.id}: ${String(error)}`);
      }
    }
    ctx.on("agent/created", ({ agent }) => mountQuietly(agent));
    ctx.on("agent/disposed", ({ agent }) => void mounted.delete(agent));
    ctx.on("commands/change", () => {
      const before = taken;
      taken = takenNames();
      if (taken !== before) refresh();
    });
    ctx.effect(() => {
      commands.onStale?.(refresh);
      refresh();
      return () => {
        commands.onStale?.(() => {
        });
        unmountAll();
      };
    });
  });
}

// host/dsh/goals.ts
function isGoalArmed(ctx, agent) {
  const goal = ctx.agents.get(agent.id) === agent ? ctx.get("goals")?.get(agent) : void 0;
  return goal?.phase === "active" && goal.activation === "armed";
}
function setGoalArmed(ctx, agent, armed) {
  const goals = ctx.get("goals");
  const goal = goals?.get(agent);
  if (!goals || !goal || isGoalArmed(ctx, agent) === armed) return;
  if (!armed) goals.disarm(agent);
  else if (goal.phase === "active" || goal.phase === "paused")
    goals.resume(agent, { id: goal.id, revision: goal.revision });
}

// host/dsh/messages.ts
import { randomUUID } from "node:crypto";
var OWN_NAME = "task-control";
var TEXT_LIMIT = 2e3;
var NOTICE_SENDERS = /* @__PURE__ */ new Set(["tool-jobs", "subagent-report", "subagent-settled", "agent-message"]);
var OWN_KINDS_FORMAT = 4;
function toMail(message, queue) {
  const text = message.content.map((block) => block.text ?? "").join(" ");
  const origin = originOf(message);
  return {
    id: message.id,
    origin,
    queue,
    text: text.slice(0, TEXT_LIMIT).toWellFormed(),
    json: JSON.stringify(message)
  };
}
function fromMail(agent, mail) {
  return fitTo(agent, JSON.parse(mail.json));
}
function ownMessage(agent, text) {
  const source = { kind: "plugin", plugin: OWN_NAME };
  return fitTo(agent, { id: randomUUID(), role: "user", content: [{ type: "text", text }], source });
}
function fitTo(agent, message) {
  const { kind, plugin, ...rest } = message.source;
  if (kind !== "plugin" || agent.session.header.version < OWN_KINDS_FORMAT) return message;
  return { ...message, source: { ...rest, kind: `plugin:${plugin}` } };
}
function originOf({ source }) {
  if (source.kind === "user") return source.rpcId === void 0 ? "prompt" : "person";
  if (source.kind === "goal") return "goalRound";
  const sender = source.plugin ?? source.kind.replace(/^plugin:/, "");
  if (sender === OWN_NAME) return "own";
  return NOTICE_SENDERS.has(sender) ? "notice" : "other";
}

// host/dsh/log.ts
var STAND_INS = /* @__PURE__ */ new Map([
  ["TOOL_OUTCOME_UNKNOWN", true],
  ["ABORTED", true],
  ["TOOL_NOT_STARTED", false],
  ["ABORTED_BEFORE_DISPATCH", false]
]);
function callsOf({ message }) {
  return message.content.filter((block) => block.type === "tool-call").map(({ id = "", name: name2 = "", arguments: json = "" }) => ({
    callId: id.toWellFormed(),
    name: name2.toWellFormed(),
    arguments: json.toWellFormed()
  }));
}
function tokensOf({ usage }) {
  const count = (reported) => reported && Number.isFinite(reported) ? reported : 0;
  return {
    input: count(usage?.inputTokens),
    cacheWrite: count(usage?.cacheWriteTokens),
    output: count(usage?.outputTokens)
  };
}
function readLogTail(session, since) {
  const tail = {
    ...readLastStep(session, since),
    deliveredMessages: [],
    answers: [],
    answeredTurnAt: null,
    ending: "byItself",
    lastActivityAt: 0,
    lastResultAt: 0
  };
  let isLastTurn = true;
  for (const event of newestFirst(session, since)) {
    if (event.type === "turn/end" && isLastTurn) {
      tail.ending = endingOf(event.data);
      tail.lastActivityAt = event.time;
    } else if (event.type === "user/message") {
      tail.deliveredMessages.push(event.data.id);
    } else if (event.type === "tool/result" && !STAND_INS.has(event.data.error?.code)) {
      tail.lastResultAt ||= event.time;
    } else if (event.type === "assistant/message") {
      tail.answers.push([event.time, tokensOf(event.data)]);
    } else if (event.type === "turn/start") {
      isLastTurn = false;
      if (tail.answers.length > 0) tail.answeredTurnAt ??= event.time;
    }
  }
  return tail;
}
function readLastTurn(session) {
  let prompt2 = null;
  for (const event of newestFirst(session, Infinity)) {
    if (event.type === "turn/end") return { prompt: null, openCalls: [], ending: endingOf(event.data) };
    if (event.type === "user/message" && event.data.source.kind === "user") prompt2 = toMail(event.data, "next-turn");
  }
  return { prompt: prompt2, openCalls: readLastStep(session, Infinity).openCalls, ending: "cutShort" };
}
function readLastStep(session, since) {
  const finished = /* @__PURE__ */ new Set();
  const started = /* @__PURE__ */ new Map();
  let [hasEnded, isLastTurn] = [false, true];
  let calls = [];
  for (const event of newestFirst(session, since)) {
    if (event.type === "turn/end") hasEnded = true;
    else if (event.type === "turn/start") isLastTurn = false;
    else if (event.type === "tool/call" && !hasEnded) started.set(event.data.callId.toWellFormed(), true);
    else if (event.type === "tool/result") {
      const callId = event.data.message.source.callId.toWellFormed();
      const hadStarted = hasEnded ? STAND_INS.get(event.data.error?.code) : void 0;
      if (hadStarted === void 0) finished.add(callId);
      else started.set(callId, hadStarted);
    } else if (event.type === "assistant/message") {
      if (isLastTurn) calls = callsOf(event.data);
      break;
    }
  }
  const isOpen = ({ callId }) => hasEnded ? started.has(callId) : !finished.has(callId);
  const openCalls = calls.filter(isOpen).map((call2) => [call2, started.get(call2.callId) === true]);
  return { finishedCalls: [...finished], openCalls };
}
function endingOf({ reason }) {
  if (reason.kind === "aborted") return reason.reason?.kind === "disposed" ? "cutShort" : "stopped";
  return reason.kind === "interrupted" ? "cutShort" : "byItself";
}
function* newestFirst(session, since = -Infinity) {
  const events = session.eventAt ? void 0 : session.events;
  for (let seq = session.seq - 1; seq >= 0; seq--) {
    const event = events ? events[seq] : session.eventAt?.(seq);
    if (!event || typeof event.surfaceOp === "object") continue;
    yield event;
    if (event.type === "turn/start" && event.time <= since) return;
  }
}

// host/hooks/calls.ts
import { AsyncLocalStorage } from "node:async_hooks";

// host/chores.ts
var Chores = class {
  #ctx;
  #link;
  #running = /* @__PURE__ */ new Map();
  #loads = Promise.resolve();
  constructor(ctx, link) {
    this.#ctx = ctx;
    this.#link = link;
  }
  /** Resolves when nothing is left to write. */
  save() {
    return this.#drain("save", () => {
      const [written, agents] = this.#link.core.save() ?? [];
      const flushed = Promise.allSettled(agents?.map((id) => this.#flush(id)) ?? []);
      return written && Promise.all([written, flushed]).then(([finished]) => finished);
    });
  }
  /** Resolves when no signal is left to send. */
  signal() {
    return this.#drain("signal", () => this.#link.core.signal());
  }
  once(chore) {
    const once2 = [() => this.#link.core[chore]()];
    return this.#drain(chore, () => once2.pop()?.());
  }
  /** One session at a time, so that the host stays responsive. */
  load(id) {
    this.#loads = this.#loads.then(() => loadAgent(this.#ctx, id)).catch((error) => this.#link.tell(id, { loadFailed: { error: String(error).toWellFormed() } }));
  }
  #drain(kind, next) {
    const drain = async () => {
      await Promise.resolve();
      try {
        for (let batch = next(); batch; batch = next()) this.#link.core.finish(await batch);
      } catch (error) {
        this.#link.warn(error);
      }
      this.#running.delete(kind);
    };
    const running = this.#running.get(kind) ?? drain();
    this.#running.set(kind, running);
    return running;
  }
  /** A hold comes before DSH's own checkpoint, so a finished result would otherwise be in memory only. */
  async #flush(id) {
    const session = this.#ctx.agents.get(id)?.session;
    if (session) await this.#ctx.get("sessions")?.flush(session);
  }
};

// host/dsh/inbox.ts
function findQueued({ inbox }, id) {
  for (const [queue, messages] of [
    ["next-step", inbox.nextStep],
    ["next-turn", inbox.nextTurn]
  ]) {
    const index = messages.findLastIndex((message2) => message2.id === id);
    const message = messages[index];
    if (message) return { message, queue, index };
  }
  return void 0;
}
var placing;
function place(agent, mail, index) {
  const message = findQueued(agent, mail.id)?.message ?? fromMail(agent, mail);
  placing = mail.id;
  try {
    agent.inbox.remove(mail.id);
    agent.inbox.splice(mail.queue, index, 0, [message]);
  } finally {
    placing = void 0;
  }
}
function lead(agent, message) {
  try {
    void agent.runMaintenance(async () => {
    });
  } catch {
  }
  agent.inbox.remove(message.id);
  agent.followup(message);
  if (agent.inbox.nextTurn[0]?.id === message.id) return;
  agent.inbox.remove(message.id);
  agent.inbox.splice("next-turn", 0, 0, [message]);
}
function takeForStep(agent, id) {
  const queued = findQueued(agent, id);
  if (!queued) return [];
  const taken = agent.inbox.splice("next-step", 0, agent.inbox.nextStep.length, []);
  return agent.inbox.remove(id) ? [...taken, queued.message] : taken;
}

// host/dsh/jobs.ts
var LABEL_LIMIT = 200;
var OUTPUT_BYTES = 16e3;
var callerFor = (jobs, agent) => jobs.events ? agent.id : agent;
function onJobsChanged(ctx, listener) {
  ctx.jobs.onJobsChanged?.((owner) => owner && listener(owner));
  ctx.jobs.events?.subscribe({ owners: "all" }, ({ type, job }) => {
    const owner = type !== "output" && type !== "progress" && job?.owner && ctx.agents.get(job.owner);
    if (owner) listener(owner);
  });
}
function jobsOf(jobs, agent) {
  return jobs.list(callerFor(jobs, agent)).filter((job) => (job.owner ?? job.ownerSession) === agent.id).map(({ id, label, status, startedAt, finishedAt }) => {
    return {
      id,
      label: label.slice(0, LABEL_LIMIT).toWellFormed(),
      status,
      startedAt,
      finishedAt: finishedAt ?? null
    };
  });
}
function peekOutput(jobs, agent, id) {
  const total = jobs.list(callerFor(jobs, agent)).find((job) => job.id === id)?.output?.total ?? 0;
  const from = Math.max(0, total - OUTPUT_BYTES);
  const text = jobs.readAt?.(id, from, agent.id).chunks.map((chunk) => chunk.text).join("");
  return text && (from > 0 ? `\u2026${text.slice(-OUTPUT_BYTES)}` : text).toWellFormed();
}
function killJob(jobs, agent, id, note) {
  const result = jobs.kill(id, callerFor(jobs, agent), note);
  if (!jobs.events && result === "requested") agent.inject(ownMessage(agent, note));
}
function commandTimeout(ctx, { arguments: given }) {
  if (ctx.get("jobs")?.events || given?.run_in_background) return null;
  return Math.round(ctx.get("shell")?.resolve({ command: "", timeoutMs: given?.timeoutMs }).timeoutMs ?? 0) || null;
}

// host/effects.ts
function perform(ctx, link, effect) {
  switch (effect.kind) {
    case "release":
      return link.resolve(effect.ticket, effect.verdict);
    case "resolve":
      return link.resolve(effect.ticket, effect.value);
    case "expire":
      return link.expireAfter(effect.ticket, effect.ms);
    case "timer":
      return link.after(effect.ms, () => link.tell(effect.agent, { tick: { at: effect.at } }));
    case "pace":
      return link.after(effect.ms, () => link.core.tick());
    case "signal":
      return void link.chores.signal();
    case "ask":
      return link.core.reply(effect.ticket, link.guard(() => lookUp(ctx, effect.agent, effect.query)) ?? []);
    case "save":
      return void link.chores.save();
    case "survey":
      return void link.chores.once("survey");
    case "changed":
      return link.subscribers.notify(effect.sessions);
    case "languageChanged":
      return link.onLanguageChanged?.();
    case "settingsChanged":
      return link.onSettingsChanged?.();
    case "ended":
      return link.onEnded?.(effect.agent, effect.cancelled);
    case "warn":
      return link.warn(effect.text);
    case "cutRequest":
      return link.connections.get(effect.agent)?.cut();
    case "killCall":
      return link.killers.get(callKey(effect.agent, effect.callId))?.abort();
    case "stopExternal":
      return ctx.get("subagents")?.interrupt(effect.agent, { kind: "user", parentSessionId: effect.parent });
    case "load":
      return link.chores.load(effect.agent);
    case "checkExistence":
      return void reportDeleted(ctx, link, effect.sessions).catch(link.warn);
    default: {
      const agent = ctx.agents.get(effect.agent);
      if (agent) performOn(ctx, link, agent, effect);
    }
  }
}
function performOn(ctx, link, agent, effect) {
  switch (effect.kind) {
    case "endTurn":
      return agent.cancel({ kind: "user" }, { keepInbox: effect.keepInbox });
    case "setGoal":
      return setGoalArmed(ctx, agent, effect.armed);
    case "place":
      return place(agent, effect.mail, effect.index);
    case "drop":
      return void agent.inbox.remove(effect.messageId);
    case "lead": {
      const queued = findQueued(agent, effect.messageId);
      return queued && lead(agent, queued.message);
    }
    case "note":
      return effect.wake ? lead(agent, ownMessage(agent, effect.text)) : agent.inject(ownMessage(agent, effect.text));
    case "killJob": {
      const jobs = ctx.get("jobs");
      return jobs && killJob(jobs, agent, effect.jobId, effect.note);
    }
    case "readLog":
      return link.tell(agent.id, { logRead: readLogTail(agent.session, effect.since) });
  }
}
function lookUp(ctx, id, query) {
  const [agent, jobs] = [ctx.agents.get(id), ctx.get("jobs")];
  if (query === "tools") return agent && toolNames(ctx, agent);
  const output = agent && jobs && peekOutput(jobs, agent, query.jobOutput.jobId);
  return output === void 0 ? [] : [output];
}
async function reportDeleted(ctx, link, sessions) {
  const stored = await storedSessionIds(ctx);
  if (!stored) return;
  for (const id of sessions) if (!stored.has(id)) link.tell(id, "deleted");
}

// host/subscribers.ts
var Subscribers = class {
  #listeners = /* @__PURE__ */ new Set();
  #warn;
  constructor(warn) {
    this.#warn = warn;
  }
  subscribe = (listener) => {
    if (typeof listener !== "function") throw new TypeError("taskControl.subscribe takes a function");
    const entry = { listener };
    this.#listeners.add(entry);
    return () => void this.#listeners.delete(entry);
  };
  notify(sessions) {
    for (const entry of this.#listeners) {
      for (const session of sessions) {
        Promise.resolve().then(() => this.#listeners.has(entry) && entry.listener(session)).catch(this.#warn);
      }
    }
  }
};

// host/link.ts
var PASS = { kind: "pass" };
var Link = class {
  core;
  chores;
  subscribers;
  /** By agent: carries its model request. */
  connections = /* @__PURE__ */ new Map();
  /** By `callKey`: kills the call. */
  killers = /* @__PURE__ */ new Map();
  onLanguageChanged;
  onSettingsChanged;
  onEnded;
  #ctx;
  #waits = /* @__PURE__ */ new Map();
  #timers = /* @__PURE__ */ new Set();
  #isInsideLog = false;
  constructor(ctx, addon, startup) {
    this.#ctx = ctx;
    this.core = new addon.Core(JSON.stringify(startup), {
      perform: (json) => {
        const effects = JSON.parse(json);
        if (this.#isInsideLog) queueMicrotask(() => this.#perform(effects));
        else this.#perform(effects);
      },
      wait: (ticket) => new Promise((resolve) => this.#waits.set(ticket, { resolve }))
    });
    this.chores = new Chores(ctx, this);
    this.subscribers = new Subscribers(this.warn);
  }
  warn = (problem) => {
    this.#ctx.logger.warn("%s", `task-control: ${problem instanceof Error ? problem.stack : String(problem)}`);
  };
  /** Runs `work`, and logs what it throws: a fault of ours must not reach DSH. */
  guard(work) {
    try {
      return work();
    } catch (error) {
      this.warn(error);
      return void 0;
    }
  }
  tell(agent, event) {
    this.guard(() => this.core.tell(agent, JSON.stringify(event)));
  }
  /** For events seen while DSH appends to the log, where no effect may append again. */
  tellFromLog(agent, event) {
    this.#isInsideLog = true;
    this.tell(agent, event);
    this.#isInsideLog = false;
  }
  /** Asks whether the agent may go on. A wait also ends when `signal` fires, since DSH then stops the work itself. */
  gate(agent, gate, signal) {
    const verdict = this.guard(() => this.core.gate(agent, JSON.stringify(gate))) ?? PASS;
    return verdict instanceof Promise && signal ? untilAborted(verdict, signal) : verdict;
  }
  resolve(ticket, value) {
    const wait = this.#waits.get(ticket);
    this.#waits.delete(ticket);
    clearTimeout(wait?.expiry);
    wait?.resolve(value);
  }
  expireAfter(ticket, ms) {
    const wait = this.#waits.get(ticket);
    if (wait) wait.expiry = setTimeout(() => this.guard(() => this.core.expire(ticket)), ms);
  }
  after(ms, work) {
    const timer = setTimeout(() => {
      this.#timers.delete(timer);
      this.guard(work);
    }, ms);
    this.#timers.add(timer);
  }
  release() {
    this.guard(() => this.core.release());
    for (const timer of this.#timers) clearTimeout(timer);
    for (const ticket of this.#waits.keys()) this.resolve(ticket, PASS);
  }
  #perform(effects) {
    for (const effect of effects) this.guard(() => perform(this.#ctx, this, effect));
  }
};
function callKey(agent, callId) {
  return `${agent}
${callId}`;
}
async function untilAborted(verdict, signal) {
  if (signal.aborted) return PASS;
  const aborted = Promise.withResolvers();
  const onAbort = () => aborted.resolve(PASS);
  signal.addEventListener("abort", onAbort);
  try {
    return await Promise.race([verdict, aborted.promise]);
  } finally {
    signal.removeEventListener("abort", onAbort);
  }
}

// host/hooks/order.ts
var EVERYWHERE = { global: true };
var FIRST = { ...EVERYWHERE, prepend: true };

// host/hooks/processes.ts
import { randomUUID as randomUUID2 } from "node:crypto";
var marks = /* @__PURE__ */ new WeakMap();
function followProcesses(outer, link) {
  outer.inject(["shellEnv"], (ctx) => {
    const variable = link.core.markVariable;
    function mark(exec) {
      if (!exec.agent) return {};
      const spawning = {
        callId: exec.rootCallId.toWellFormed(),
        mark: randomUUID2(),
        timeoutMs: commandTimeout(ctx, exec)
      };
      marks.set(exec, spawning.mark);
      link.tell(exec.agent.id, { spawning });
      return { [variable]: spawning.mark };
    }
    const variables = { [variable]: { description: "Lets task-control find the processes of this call." } };
    ctx.effect(
      () => ctx.shellEnv.register({ name: "task-control", variables, resolve: (exec) => link.guard(() => mark(exec)) ?? {} })
    );
  });
  outer.inject(["jobs"], (ctx) => {
    const report = (agent) => link.guard(() => link.tell(agent.id, { jobs: jobsOf(ctx.jobs, agent) }));
    onJobsChanged(ctx, report);
    ctx.agents.list().forEach(report);
  });
}
async function withJobReported(link, exec, running) {
  const result = await running;
  const [mark, jobId] = [marks.get(exec), result.value?.jobId];
  if (exec.agent && mark && typeof jobId === "string") link.tell(exec.agent.id, { jobStarted: { jobId, mark } });
  return result;
}

// host/hooks/calls.ts
var currentCall = new AsyncLocalStorage();
var OUTPUT_LIMIT = 16e3;
function* gateCalls(ctx, link) {
  const reruns = /* @__PURE__ */ new WeakSet();
  async function run(agent, exec, body, again) {
    const callId = exec.callId.toWellFormed();
    const [key, outer] = [callKey(agent, callId), exec.signal];
    let killer = new AbortController();
    const forward = () => killer.abort(outer.reason);
    link.killers.set(key, killer);
    outer.addEventListener("abort", forward);
    try {
      let verdict = await link.gate(agent, { start: { callId } }, outer);
      for (let attempt = body; verdict.kind !== "skip"; attempt = again) {
        exec.signal = outer.aborted ? outer : killer.signal;
        const running = withJobReported(
          link,
          exec,
          currentCall.run({ agent, callId }, async () => attempt())
        );
        const result = await running.catch((error) => ({ error }));
        if (killer.signal.aborted) link.killers.set(key, killer = new AbortController());
        const { isError, value } = "content" in result ? result : { isError: true, value: void 0 };
        const ending = link.gate(agent, { end: { callId, failed: isError, timedOut: value?.timedOut === true } }, outer);
        if ("kind" in ending && ending.kind === "report")
          link.tell(agent, { output: { callId, output: textOf(result) } });
        verdict = await ending;
        if (verdict.kind === "rerun" || verdict.kind === "skip") continue;
        if ("content" in result) return result;
        throw result.error;
      }
      return skipped(verdict.reason);
    } finally {
      exec.signal = outer;
      outer.removeEventListener("abort", forward);
      link.killers.delete(key);
    }
  }
  yield ctx.on(
    "tools/pre-execute",
    async (exec, next) => {
      if (!exec.agent) return next();
      const verdict = await link.gate(exec.agent.id, firstGate(exec), exec.signal);
      if (verdict.kind === "skip") return { kind: "deny", reason: verdict.reason };
      return exec.signal.aborted ? { kind: "allow" } : next();
    },
    FIRST
  );
  yield ctx.on(
    "tools/execute",
    function(exec, next) {
      if (!exec.agent || reruns.has(exec)) return next();
      if (exec.parent) {
        return withJobReported(link, exec, currentCall.run({ agent: exec.agent.id, callId: exec.rootCallId }, next));
      }
      const again = () => {
        reruns.add(exec);
        return ctx.waterfall(this, "tools/execute", exec, next);
      };
      return run(exec.agent.id, exec, next, again);
    },
    FIRST
  );
}
function firstGate(exec) {
  const callId = exec.callId.toWellFormed();
  if (!exec.parent) return { admit: { callId } };
  const call2 = { callId, name: exec.name.toWellFormed(), arguments: JSON.stringify(exec.arguments ?? {}) };
  return { inner: { call: call2, program: exec.rootCallId.toWellFormed() } };
}
function skipped(reason) {
  return { isError: true, content: [{ type: "text", text: `Error: ${reason}` }], error: { message: reason } };
}
function textOf(result) {
  const text = "content" in result ? result.content.map((block) => block.text ?? "").join("\n") : String(result.error);
  return (text.length > OUTPUT_LIMIT ? `${text.slice(0, OUTPUT_LIMIT)}
[cut]` : text).toWellFormed();
}

// host/hooks/agents.ts
function* followAgents(ctx, link) {
  const externals = /* @__PURE__ */ new Set();
  function loaded(agent) {
    const { nextStep, nextTurn } = agent.inbox;
    const inbox = [...nextStep.map((it) => toMail(it, "next-step")), ...nextTurn.map((it) => toMail(it, "next-turn"))];
    link.tell(agent.id, { loaded: { parent: parentOf(agent) ?? null, inbox } });
  }
  function goalChanged(agent) {
    link.guard(() => link.tell(agent.id, { goal: { armed: isGoalArmed(ctx, agent) } }));
  }
  function running(agent) {
    const call2 = currentCall.getStore();
    link.tell(agent.id, { running: { owner: call2 && call2.agent === parentOf(agent) ? call2.callId : null } });
  }
  yield ctx.on("agent/created", ({ agent }) => link.guard(() => loaded(agent)));
  yield ctx.on("agent/status", ({ agent, status }) => {
    if (status !== agent.status) return;
    if (status === "running") return running(agent);
    goalChanged(agent);
    link.tell(agent.id, "idle");
  });
  yield ctx.on("agent/error", ({ agent, error }) => {
    link.tell(agent.id, { failed: { message: String(error instanceof Error ? error.message : error).toWellFormed() } });
  });
  yield ctx.on("goal/changed", ({ agent, change }) => {
    goalChanged(agent);
    if (change.operation === "pause") link.tell(agent.id, "goalPaused");
  });
  const { agents } = ctx;
  const gone = (id) => setImmediate(() => link.guard(() => agents.get(id) ?? link.tell(id, "gone")));
  yield ctx.on("agent/disposed", ({ agent }) => parentOf(agent) ? void gone(agent.id) : link.tell(agent.id, "gone"));
  yield ctx.on("subagent/start", ({ id, local, provider }) => {
    const parent = currentCall.getStore()?.agent;
    if (local || parent === void 0) return;
    externals.add(id);
    link.tell(id, { externalStarted: { parent, label: provider } });
  });
  yield ctx.on("subagent/end", ({ id }) => void (externals.delete(id) && gone(id)));
  for (const agent of ctx.agents.list()) {
    link.guard(() => loaded(agent));
    goalChanged(agent);
    if (agent.status === "running") running(agent);
    link.guard(() => link.tell(agent.id, { rejoined: readLastTurn(agent.session) }));
  }
}

// host/hooks/answers.ts
function* gateAnswers(ctx, link) {
  async function holdAnswer(question, next) {
    const agent = question.agent?.id;
    const callId = (question.callId ?? currentCall.getStore()?.callId)?.toWellFormed();
    if (agent === void 0 || callId === void 0) return next();
    link.tell(agent, { asking: { callId } });
    try {
      return await next();
    } finally {
      await link.gate(agent, { answer: { callId } }, question.signal);
    }
  }
  yield ctx.on("approval/request", holdAnswer, FIRST);
  yield ctx.on("user-questions/request", holdAnswer, FIRST);
}

// host/hooks/inbox.ts
function* followInbox(ctx, link) {
  yield ctx.on("agent/inbox/inserted", ({ agent, message }) => {
    const queued = message.id !== placing && findQueued(agent, message.id);
    if (queued) link.tell(agent.id, { inserted: { mail: toMail(message, queued.queue), index: queued.index } });
  });
  yield ctx.on("agent/inbox/claimed", ({ agent, message }) => link.tell(agent.id, { claimed: { id: message.id } }));
  yield ctx.on("agent/inbox/discarded", ({ agent, message }) => {
    queueMicrotask(() => {
      link.guard(() => findQueued(agent, message.id) ?? link.tell(agent.id, { discarded: { id: message.id } }));
    });
  });
}

// host/hooks/log.ts
function* followLog(ctx, link) {
  yield ctx.on(
    "session/event",
    (session, logged) => {
      const event = translate(logged);
      if (event) link.tellFromLog(session.id, event);
    },
    EVERYWHERE
  );
}
function translate(event) {
  switch (event.type) {
    case "turn/start":
      return "turnStarted";
    case "user/message":
      return { messageLogged: { id: event.data.id } };
    case "llm/retry":
      return "backingOff";
    case "tool/result":
      return { resultLogged: { callId: event.data.message.source.callId.toWellFormed() } };
    case "assistant/message":
      return { replied: { calls: callsOf(event.data), tokens: tokensOf(event.data) } };
    default:
      return void 0;
  }
}

// host/dsh/requests.ts
var LLM_PACKAGE = "@deepseek-ai/dsh-llm";
var llm = await import(LLM_PACKAGE).catch(() => ({}));
var UNWRAPPED = /* @__PURE__ */ Symbol.for("cordis.original");
function sendCopy(service, request, signal) {
  const copy = Object.freeze({ ...request, signal });
  const unwrapped = service[UNWRAPPED] ?? service;
  return unwrapped.stream(llm.markAgentLoopRequest?.(copy) ?? copy);
}

// host/hooks/connection.ts
var CUT_CODE = "TASK_PAUSED";
var CUT = {
  type: "finish",
  reason: { kind: "aborted", failure: { code: CUT_CODE, message: "Paused by the user." } }
};
var Connection = class {
  isCut = false;
  #turn;
  #closer = new AbortController();
  // Not the turn's own reason: fetch adds a stack to it, after which DSH 0.1 cannot log the turn's end.
  #close = () => this.#closer.abort();
  constructor(turn) {
    this.#turn = turn;
    turn.addEventListener("abort", this.#close);
  }
  cut() {
    this.isCut = true;
    this.#turn.removeEventListener("abort", this.#close);
    this.#close();
  }
  /**
   * However the adapter takes the cut, half an answer must not pass for a whole one.
   * A generator would cost several promises for each chunk.
   */
  stream(send, onFinish) {
    let chunks = (this.isCut || this.#turn.aborted ? nothing() : send(this.#closer.signal))[Symbol.asyncIterator]();
    let isFinished = false;
    async function end() {
      const open = chunks;
      chunks = nothing();
      await open.return?.();
      return { done: true, value: void 0 };
    }
    const endAsCut = async () => {
      await end().catch(() => {
      });
      if (isFinished) return { done: true, value: void 0 };
      isFinished = true;
      return { done: false, value: CUT };
    };
    const onItem = (item) => {
      if (this.isCut && !isFinished) return endAsCut();
      if (!item.done && item.value.type === "finish") {
        isFinished = true;
        onFinish(item.value);
      }
      return item;
    };
    const onError = (error) => this.isCut ? endAsCut() : Promise.reject(error);
    const iterator = {
      next: () => chunks.next().then(onItem, onError),
      return: end,
      [Symbol.asyncIterator]: () => iterator
    };
    return iterator;
  }
};
async function* nothing() {
}

// host/hooks/requests.ts
var RETRY = { kind: "retry" };
function* gateRequests(ctx, link) {
  const turns = /* @__PURE__ */ new WeakMap();
  yield ctx.on(
    "agent/request",
    async ({ agent, signal }, next) => {
      let turn = turns.get(signal);
      if (!turn || turn.connection.isCut) {
        turns.set(signal, turn = { agent: agent.id, connection: new Connection(signal), isDue: true });
        link.connections.set(agent.id, turn.connection);
      }
      turn.isDue = true;
      await link.gate(agent.id, "request", signal);
      return next();
    },
    FIRST
  );
  yield ctx.on(
    "llm/stream",
    function(request, next) {
      const turn = request.purpose === void 0 && request.signal && turns.get(request.signal);
      if (!turn || !turn.isDue) return next();
      turn.isDue = false;
      return turn.connection.stream(
        (signal) => sendCopy(this, request, signal),
        ({ reason }) => reason?.kind === "max-tokens" && link.tell(turn.agent, "cutOff")
      );
    },
    FIRST
  );
  yield ctx.on(
    "agent/request-error",
    async ({ agent, failure: { code, status, providerRetryAfterMs, message } }, next) => {
      if (code === CUT_CODE) return RETRY;
      const action = await next();
      if (action?.kind === "retry") return action;
      const failure = {
        code,
        status: status ?? null,
        retryAfterMs: providerRetryAfterMs ?? null,
        message: message.toWellFormed()
      };
      return (await link.gate(agent.id, { failure })).kind === "rerun" ? RETRY : action;
    },
    FIRST
  );
  yield ctx.on("agent/disposed", ({ agent }) => void link.connections.delete(agent.id));
}

// host/hooks/steps.ts
function* gateSteps(ctx, link) {
  const watched = /* @__PURE__ */ new WeakSet();
  yield ctx.on(
    "agent/pre-step",
    async ({ agent, messages, signal }, next) => {
      if (!watched.has(signal)) {
        watched.add(signal);
        const onAbort = () => link.tell(agent.id, { aborted: { disposed: signal.reason?.kind === "disposed" } });
        if (signal.aborted) onAbort();
        else signal.addEventListener("abort", onAbort, { once: true });
      }
      const verdict = await link.gate(agent.id, "step", signal);
      signal.throwIfAborted();
      if (verdict.kind === "redirect") {
        for (const message of takeForStep(agent, verdict.messageId)) {
          messages.push(message);
          link.tell(agent.id, { claimed: { id: message.id } });
        }
      }
      return next();
    },
    FIRST
  );
}

// host/dsh/route.ts
import { isIPv4 } from "node:net";
var HEADERS = { "content-type": "application/json; charset=utf-8", "cache-control": "no-store" };
function registerRoute(outer, path, handle) {
  outer.inject(["connection"], (ctx) => {
    const { connection } = ctx;
    if (!connection.fetch) return registerRaw(ctx, connection, path, handle);
    connection.fetch.register({
      path,
      methods: ["POST"],
      requestBody: "streaming",
      async fetch(request) {
        const body = request.body?.values({ preventCancel: true }) ?? [];
        const { status, answer: answer2 } = await handle({ contentType: request.headers.get("content-type") ?? void 0, body });
        return new Response(JSON.stringify(answer2), { status, headers: HEADERS });
      }
    });
  });
}
function registerRaw(outer, connection, path, handle) {
  outer.inject(["webServer"], (ctx) => {
    ctx.effect(
      () => ctx.webServer.register({
        kind: "exact",
        path,
        async handler(request, response) {
          const rejection = rejectionOf(request, connection) ?? (request.method === "POST" ? void 0 : 405);
          if (rejection) return void response.writeHead(rejection, { connection: "close" }).end();
          const body = request.iterator({ destroyOnReturn: false });
          const { status, answer: answer2 } = await handle({ contentType: request.headers["content-type"], body });
          response.writeHead(status, request.complete ? HEADERS : { ...HEADERS, connection: "close" });
          response.end(JSON.stringify(answer2));
        }
      })
    );
  });
}
function rejectionOf(request, connection) {
  if (connection.requestRejection) return connection.requestRejection(request);
  const { host, origin, "sec-fetch-site": site } = request.headers;
  const target = host === void 0 ? null : URL.parse(`http://${host}`);
  const isOurs = target && (isLoopback(target.hostname) || connection.trustedHosts?.some((it) => admits(it, target)));
  const isSameSite = site !== "cross-site" && (origin === void 0 || URL.parse(origin)?.host === target?.host);
  return isOurs && isSameSite ? void 0 : 403;
}
function isLoopback(hostname) {
  return hostname === "localhost" || hostname === "[::1]" || isIPv4(hostname) && hostname.startsWith("127.");
}
function admits(trusted, target) {
  const url = URL.parse(`http://${trusted}`);
  return /:\d+$/.test(trusted) ? url?.host === target.host : url?.hostname === target.hostname;
}

// host/route.ts
var BODY_LIMIT = 1024 * 1024;
function mountRoute(ctx, answer2) {
  registerRoute(ctx, "/api/task-control", async (request) => {
    if (request.contentType?.split(";")[0]?.trim().toLowerCase() !== "application/json") {
      return refusal(415, "The content type must be application/json.");
    }
    try {
      const body = await readBody(request);
      return body === void 0 ? refusal(413, "The body is larger than 1 MiB.") : await answer2(body);
    } catch (error) {
      return refusal(500, String(error));
    }
  });
}
function refusal(status, error) {
  const answer2 = { reply: { ok: false, error }, snapshot: null };
  return { status, answer: answer2 };
}
async function readBody({ body }) {
  const chunks = [];
  let size = 0;
  for await (const chunk of body) {
    size += chunk.length;
    if (size > BODY_LIMIT) return void 0;
    chunks.push(chunk);
  }
  return new TextDecoder().decode(Buffer.concat(chunks));
}

// host/off.ts
function explainAbsence(ctx, error) {
  const platform2 = `${process.platform}-${process.arch}`;
  const cause = String(error instanceof Error ? error.message : error).split("\n")[0];
  const text = [
    `dsh-task-control is off: its native addon for ${platform2} could not be loaded.`,
    `dsh-task-control \u5DF2\u505C\u7528\uFF1A\u65E0\u6CD5\u52A0\u8F7D\u9002\u7528\u4E8E ${platform2} \u7684\u539F\u751F\u6A21\u5757\u3002`,
    `(${cause})`
  ].join(" ");
  console.error(text);
  mountRoute(ctx, async () => refusal(503, text));
  mountCommands(ctx, {
    short: ["pause", "resume", "cancel", "jobs", "tasks"],
    register: (registry, name2) => registry.register({ name: name2, description: text, input: { hint: "\u2026" }, handler: () => ({ kind: "error", text }) })
  });
}

// host/planning/command.ts
function withTasksCommand(core, jobs) {
  const [tasks] = jobs.planner.command();
  async function run({ agent, rawInput }, isLongForm) {
    const { reply: reply2 } = await jobs.run({ command: { session: agent.id, input: rawInput, isLongForm } });
    return reply2.ok ? { kind: "success", text: reply2.text } : { kind: "error", text: reply2.error };
  }
  function orTasks(handler) {
    return (invocation) => {
      const rawInput = jobs.planner.withinLongForm(invocation.rawInput);
      return rawInput === null ? handler(invocation) : run({ agent: invocation.agent, rawInput }, true);
    };
  }
  return {
    ...core,
    short: [...core.short, tasks],
    register(registry, name2) {
      if (core.short.includes(name2)) return core.register(registry, name2);
      const [, description, hint] = jobs.planner.command();
      if (name2 === tasks)
        return registry.register({ name: name2, description, input: { hint }, handler: (it) => run(it, false) });
      const register = (long) => registry.register({ ...long, handler: orTasks(long.handler) });
      return core.register({ register, find: (...args) => registry.find(...args) }, name2);
    }
  };
}

// host/dsh/planning/types.ts
function dshOf(ctx) {
  return ctx;
}
async function call(method, payload) {
  const { result } = await method({ rpcId: crypto.randomUUID(), payload });
  if (!result.ok) throw new Error(result.error.message);
  return result.value;
}

// host/dsh/planning/tools.ts
var TEXT_OUTPUT = { schema: { type: "string" }, render: (_, text) => [{ type: "text", text }] };
var toolsOf = (ctx) => ctx.get("tools");
function isGlobalTool(ctx, name2) {
  return toolsOf(ctx).get(name2) !== void 0;
}
function onToolsChanged(ctx, listener) {
  ctx.on("tools/change", listener);
}
function offerTool(agent, schema, execute) {
  const tools = toolsOf(agent.ctx);
  if (tools.get(schema.name, agent) || !isAllowed(tools, agent, schema.name)) return [];
  return [tools.register({ ...schema, output: TEXT_OUTPUT, execute })];
}
function isAllowed(tools, agent, name2) {
  return tools.layers?.chainLayers?.(agent).every((layer) => layer.admits(name2)) ?? parentOf(agent) === void 0;
}

// host/dsh/planning/models.ts
import { once } from "node:events";
async function chosenModel(ctx, agent) {
  const [api, projections] = [dshOf(ctx).get("apiProxy"), dshOf(ctx).get("sessionProjections")];
  if (api) return (await call(api.sessions.models, { sessionId: agent.id })).current;
  return projections?.stateOf?.(agent.session, "modelSelection")?.pending ?? usedModel(agent);
}
function usedModel({ session }) {
  const header = session.requestHeader();
  if (!header) return void 0;
  const { provider, model, reasoningEffort } = header.config;
  return { provider, model, ...reasoningEffort && !header.adapterDefaults?.reasoningEffort && { reasoningEffort } };
}
function startWithModel(agent, { provider, model, reasoningEffort }) {
  const ctx = dshOf(agent.ctx);
  const stopPrompt = ctx.on(
    "system-prompt/assemble",
    async (...args) => {
      const assembled = await args.at(-1)();
      if (!agent.session.requestHeader())
        return { ...assembled, variables: { ...assembled.variables, provider, model } };
      stop();
      return assembled;
    },
    { prepend: true }
  );
  const stopRequest = ctx.on(
    "agent/request",
    async (...args) => {
      const { reasoningEffort: _, ...config } = await args.at(-1)();
      return { ...config, provider, model, ...reasoningEffort && { reasoningEffort } };
    },
    { prepend: true }
  );
  const stopStatus = agent.ctx.on("agent/status", (it) => void (it.agent === agent && it.status === "idle" && stop()));
  function stop() {
    for (const dispose of [stopPrompt, stopRequest, stopStatus]) void dispose();
  }
}
async function complete(ctx, agent, asked, stop) {
  const timeout = AbortSignal.timeout(asked.timeoutMs);
  const answer2 = { text: "", timedOut: false, failure: null };
  const signal = AbortSignal.any([timeout, stop]);
  async function ask() {
    const llm2 = dshOf(ctx).get("llm");
    const own = usedModel(agent) ?? agent.options;
    const [provider, model] = [asked.provider ?? own.provider, asked.model ?? own.model];
    if (!llm2 || !provider || !model) throw new Error("This session has no model.");
    const reasoningEffort = (await llm2.resolveModelInfo(provider, model)).reasoning?.efforts[0]?.id;
    const { system, maxTokens, temperature } = asked;
    const chunks = llm2.stream({
      provider,
      model,
      ...reasoningEffort && { reasoningEffort },
      system,
      messages: [ownMessage(agent, asked.prompt)],
      maxTokens,
      temperature,
      purpose: "task-suggestions",
      signal
    });
    for await (const chunk of chunks) {
      if (chunk.type === "text-delta") answer2.text += chunk.text;
      answer2.failure ??= chunk.reason?.failure?.message ?? null;
    }
  }
  await Promise.race([ask(), once(signal, "abort")]).catch((error) => {
    answer2.failure = error instanceof Error ? error.message : String(error);
  });
  return { ...answer2, timedOut: timeout.aborted };
}

// host/dsh/planning/new-session.ts
import { randomUUID as randomUUID3 } from "node:crypto";
import { realpath } from "node:fs/promises";

// host/dsh/planning/permissions.ts
function copyPermissions(ctx, from, to) {
  const wanted = permissionsOf(ctx, from);
  if (wanted.preset && wanted.preset !== "custom") dshOf(ctx).get("permissionPresets")?.set(to, wanted.preset);
  const { mode, policy } = permissionsOf(ctx, to);
  if (mode !== wanted.mode) to.append("sandbox/mode", { mode: wanted.mode });
  if (policy !== wanted.policy) to.append("approval/policy", { policy: wanted.policy });
  const [expected, actual] = [wanted, permissionsOf(ctx, to)].map((it) => JSON.stringify(it));
  if (expected !== actual) throw new Error(`The new session has the permissions ${actual}, not ${expected}.`);
}
function permissionsOf(ctx, session) {
  const dsh = dshOf(ctx);
  const approval = dsh.get("approval");
  return {
    // The versions that have `eventAt` take the session, and the earlier ones its log.
    preset: dsh.get("permissionPresets")?.current(session.eventAt ? session : session.events),
    mode: dsh.get("sandboxPolicy")?.resolve({ session }).mode,
    policy: approval && (approval.overrideOf(session) ?? approval.config.policy ?? "ask")
  };
}

// host/dsh/planning/new-session.ts
async function createSessionLike(ctx, like, cwd, title) {
  const model = await chosenModel(ctx, like);
  const id = await createSession(ctx, await realpath(cwd), dshOf(ctx).get("agentPresets")?.composedPreset(like.ctx));
  try {
    const agent = ctx.agents.get(id);
    copyPermissions(ctx, like.session, agent.session);
    if (model) startWithModel(agent, model);
    dshOf(ctx).get("sessionTitle")?.rename(agent.session, title);
    return id;
  } catch (error) {
    await discardSession(ctx, id);
    throw error;
  }
}
async function createSession(ctx, cwd, agentPreset) {
  const dsh = dshOf(ctx);
  const workspace = dsh.get("workspaceRegistry")?.list().find(({ path }) => path === cwd);
  const request = { ...workspace ? { workspaceId: workspace.id } : { cwd }, ...agentPreset && { agentPreset } };
  const [controller, api] = [dsh.get("sessionController"), dsh.get("apiProxy")];
  if (controller) return (await controller.create(request)).sessionId;
  if (api) return (await call(api.sessions.create, request)).sessionId;
  throw new Error("This DSH profile cannot create sessions.");
}
async function discardSession(ctx, id) {
  await dshOf(ctx).get("workspaceRegistry")?.archiveSession(id);
}
async function prompt(ctx, agent, text, background) {
  const source = { kind: "user", rpcId: randomUUID3() };
  agent.inject(ownMessage(agent, background));
  agent.followup({ id: randomUUID3(), role: "user", content: [{ type: "text", text }], source });
  await Promise.allSettled([ctx.get("sessions")?.flush(agent.session)]);
}

// host/dsh/planning/turns.ts
var CALL_LIMIT = 200;
function readTurns(session, last, chars, withOpen) {
  const turns = withOpen ? [{ number: 0, endedAt: 0, reason: "open", lines: [] }] : [];
  let room = chars;
  for (const event of newestFirst(session)) {
    if (event.type === "turn/end") {
      const { turn: number, reason } = event.data;
      if (room <= 0) break;
      if (number <= (last ?? number)) turns.push({ number, endedAt: event.time, reason: reason.kind, lines: [] });
    }
    const turn = room > 0 || event.type === "user/message" ? turns.at(-1) : void 0;
    for (const line of turn ? linesOf(event).toReversed() : []) {
      turn?.lines.push(line);
      room -= Object.values(line).join("").length;
    }
  }
  return turns.map((turn) => ({ ...turn, lines: turn.lines.toReversed() }));
}
function linesOf(event) {
  if (event.type === "user/message" && event.data.source.kind === "user")
    return [{ prompt: textOf2(event.data.content) }];
  if (event.type !== "assistant/message") return [];
  const { content } = event.data.message;
  const answer2 = textOf2(content);
  const calls = content.filter(({ type }) => type === "tool-call").map((block) => ({ call: `${block.name} ${block.arguments?.slice(0, CALL_LIMIT)}` }));
  return answer2 ? [{ answer: answer2 }, ...calls] : calls;
}
function textOf2(content) {
  const texts = content.filter(({ type }) => type === "text").map(({ text }) => text);
  return texts.join("\n").trim();
}

// host/planning/answers.ts
async function answer(asker, ask) {
  const { ctx, link, unloaded } = asker;
  if (ask.kind !== "discard") unloaded.throwIfAborted();
  switch (ask.kind) {
    case "session": {
      const { session } = await agentOf(asker, ask.session);
      return { cwd: session.header.cwd ?? process.cwd() };
    }
    case "workspaces":
      return (dshOf(ctx).get("workspaceRegistry")?.list() ?? []).map(({ id, path, title }) => ({ id, path, title }));
    case "isBusy":
      if (taskControl(ctx).state(ask.session).phase !== "idle") return true;
      return !ctx.agents.get(ask.session) && asker.planner.runsElsewhere(ask.session);
    case "isHeld":
      return taskControl(ctx).state(ask.session).pause !== null;
    case "hasJobs":
      return taskControl(ctx).state(ask.session).jobs.length > 0;
    case "turns":
      return readTurns((await agentOf(asker, ask.session)).session, ask.last, ask.chars, ask.withOpen);
    case "complete":
      return complete(ctx, await agentOf(asker, ask.session), ask, unloaded);
    case "createSession":
      return createSessionLike(ctx, await agentOf(asker, ask.like), ask.cwd, ask.title);
    case "command":
      return command(link, ask.session, ask.input);
    case "prompt":
      return prompt(ctx, await agentOf(asker, ask.session), ask.text, ask.background);
    case "discard":
      return discardSession(ctx, ask.session);
  }
}
async function agentOf({ ctx, agent }, id) {
  if (agent?.id === id) return agent;
  if (!ctx.agents.get(id)) await loadAgent(ctx, id);
  return ctx.agents.get(id);
}
function taskControl(ctx) {
  return ctx.get("taskControl");
}
async function command(link, sessionId, input) {
  const { reply: reply2 } = await link.core.route(JSON.stringify({ action: { op: "command", sessionId, input } }));
  if (reply2?.ok === false) throw new Error(reply2.error);
}

// host/planning/jobs.ts
var Jobs = class {
  planner;
  #asker;
  constructor(planner, asker) {
    this.planner = planner;
    this.#asker = { ...asker, planner };
  }
  settings() {
    return JSON.parse(this.planner.settings());
  }
  run(job, agent) {
    return new Promise((resolve) => {
      const line = this.planner.start(toJson(job), (json) => {
        const message = JSON.parse(json);
        if ("done" in message) resolve(message.done);
        else if ("news" in message) this.#asker.link.guard(() => this.planner.announce(message.news));
        else void reply(line, { ...this.#asker, agent }, message.ask);
      });
    });
  }
};
async function reply(line, asker, ask) {
  try {
    line.answer(toJson(await answer(asker, ask) ?? null));
  } catch (error) {
    line.fail(error instanceof Error ? error.message : String(error));
  }
}
function toJson(value) {
  return JSON.stringify(value, (_, part) => typeof part === "string" ? part.toWellFormed() : part);
}

// host/planning/board-tools.ts
function mountBoardTools(outer, link, jobs) {
  outer.inject(["tools"], (ctx) => {
    const mounted = /* @__PURE__ */ new Map();
    let enabled = [];
    let offered = [];
    function taskOf(agent) {
      const parent = parentOf(agent);
      const above = parent && ctx.agents.get(parent);
      return above ? taskOf(above) : parent ?? agent.id;
    }
    async function call2(agent, name2, input) {
      const { reply: reply2 } = await jobs.run({ tool: { session: taskOf(agent), name: name2, arguments: toJson(input ?? {}) } });
      if (!reply2.ok) throw new Error(reply2.error);
      return reply2.text;
    }
    function mount(agent) {
      const offer = (tool) => offerTool(agent, tool, (input) => call2(agent, tool.name, input));
      mounted.set(
        agent,
        offered.flatMap((tool) => link.guard(() => offer(tool)) ?? [])
      );
    }
    function offerOnly(tools) {
      const namesOf = (list) => list.map(({ name: name2 }) => name2).join();
      if (namesOf(tools) === namesOf(offered)) return;
      offered = tools;
      for (const dispose of [...mounted.values()].flat()) void dispose();
      mounted.clear();
      for (const agent of ctx.agents.list()) mount(agent);
    }
    const offerFreeNames = () => offerOnly(enabled.filter(({ name: name2 }) => !isGlobalTool(ctx, name2)));
    function enable(isOn) {
      enabled = isOn ? JSON.parse(jobs.planner.boardTools()) : [];
      offerFreeNames();
    }
    ctx.on("agent/created", ({ agent }) => mount(agent));
    ctx.on("agent/disposed", ({ agent }) => void mounted.delete(agent));
    onToolsChanged(ctx, offerFreeNames);
    ctx.effect(() => {
      link.onSettingsChanged = () => enable(jobs.settings().board.enabled);
      link.onSettingsChanged();
      return () => {
        link.onSettingsChanged = void 0;
        enable(false);
      };
    });
  });
}

// host/planning/index.ts
function mountPlanning(ctx, addon, link) {
  const unloading = new AbortController();
  const jobs = new Jobs(new addon.Planner(link.core), { ctx, link, unloaded: unloading.signal });
  ctx.effect(() => () => unloading.abort(new Error("dsh-task-control was unloaded.")));
  async function afterWork(job, agent) {
    if (dshOf(ctx).get("headlessStartup")) return;
    const { reply: reply2 } = await jobs.run(job, agent);
    if (!reply2.ok && !unloading.signal.aborted) link.warn(reply2.error);
  }
  link.onEnded = (session, cancelled) => void afterWork({ ended: { session, cancelled } }).catch(link.warn);
  ctx.on("agent/status", ({ agent, status }) => {
    const parent = status === "idle" && parentOf(agent);
    if (parent) afterWork({ subagentIdle: { session: agent.id, parent } }, agent).catch(link.warn);
  });
  mountBoardTools(ctx, link, jobs);
  return jobs;
}
function isPlanRequest(body) {
  try {
    return "plan" in JSON.parse(body);
  } catch {
    return false;
  }
}

// host/shutdown.ts
import { setImmediate as setImmediate2 } from "node:timers/promises";
var UNLOADING = 5;
var WIND_DOWN_MS = 2e3;
function* closeWithHost(ctx, link, onClosing) {
  const gone = /* @__PURE__ */ new Map();
  let closing;
  async function windDown(id) {
    const agent = ctx.agents.get(id);
    if (!agent) return;
    await agent.whenIdle();
    if (parentOf(agent) && ctx.agents.get(id)) await new Promise((resolve) => gone.set(id, resolve));
  }
  async function close(hostStops) {
    const ended = link.guard(() => link.core.close(hostStops)) ?? [];
    const timeout = new Promise((resolve) => link.after(WIND_DOWN_MS, resolve));
    await Promise.race([Promise.allSettled(ended.map(windDown)), timeout]);
    await setImmediate2();
    await Promise.all([link.chores.save(), link.chores.signal()]);
    link.release();
  }
  function closeOnce(hostStops = false) {
    if (!closing) onClosing(closing = close(hostStops));
    return closing;
  }
  yield ctx.on("agent/disposed", ({ agent }) => gone.get(agent.id)?.());
  yield ctx.on("internal/status", (fiber) => {
    if (fiber.state === UNLOADING && contains(fiber, ctx.fiber)) void closeOnce(fiber.parent.fiber === fiber);
  });
  yield () => closeOnce();
}
function contains(outer, inner) {
  return inner === outer || inner.parent.fiber !== inner && contains(outer, inner.parent.fiber);
}

// host/index.ts
var name = "task-control";
var inject = ["agents"];
var predecessor;
async function apply(ctx, config) {
  await predecessor;
  let addon;
  let link;
  try {
    const startup = { stateDir: process.env.DSH_TASK_CONTROL_STATE_DIR, home: process.env.DSH_HOME, config };
    addon = loadAddon();
    link = new Link(ctx, addon, startup);
  } catch (error) {
    return explainAbsence(ctx, error);
  }
  ctx.effect(function* () {
    for (const hook of [gateSteps, gateRequests, gateCalls, gateAnswers, followInbox, followLog, followAgents]) {
      yield* hook(ctx, link);
    }
    yield* closeWithHost(ctx, link, (closing) => predecessor = closing);
  });
  followProcesses(ctx, link);
  link.core.provide(ctx, link.subscribers.subscribe);
  const planning = mountPlanning(ctx, addon, link);
  const commands = {
    short: link.core.shortCommands,
    register: (registry, command2) => link.core.registerCommand(registry, command2),
    onStale: (refresh) => link.onLanguageChanged = refresh
  };
  mountCommands(ctx, withTasksCommand(commands, planning));
  mountRoute(ctx, async (body) => {
    if (isPlanRequest(body)) return { answer: await planning.run({ route: { body } }), status: 200 };
    const answer2 = await link.core.route(body);
    return { answer: answer2, status: answer2.snapshot === null && answer2.reply !== null ? 400 : 200 };
  });
  void link.chores.once("thawAbandoned");
  ctx.inject(["connection"], () => {
    Promise.resolve(ctx.get("loader")?.await()).then(() => link.chores.once("findDue"), link.warn);
  });
}
export {
  apply,
  inject,
  name
};
