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
  return agent;
}
async function storedSessionIds(ctx) {
  const store = ctx.get("sessionPersistence");
  if (!store) return void 0;
  const ids = new Set((await store.list()).map((entry) => "header" in entry ? entry.header.id : entry.id));
  if (store.root) for await (const folder of glob("*/*", { cwd: store.root })) ids.add(basename(folder));
  return ids;
}
function isDisposed({ ctx: { fiber } }) {
  return fiber.isDisposed ?? fiber.uid === null;
}

// host/commands.ts
function mountCommands(outer, commands) {
  outer.inject(["commands"], (ctx) => {
    const mounted = /* @__PURE__ */ new Map();
    let unregisterLong;
    let offered = freeNames();
    function freeNames() {
      return commands.free((name2) => Boolean(ctx.commands.find(void 0, name2))).join();
    }
    function mount(agent) {
      const registry = agent.ctx.get("commands");
      if (!registry || parentOf(agent)) return;
      const free = commands.free((name2) => Boolean(registry.find(agent, name2)));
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
      const before = offered;
      offered = freeNames();
      if (offered !== before) refresh();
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

// host/dsh/services.ts
import { createRequire as createRequire2 } from "node:module";
var NAMES = {
  commands: ["commands"],
  connection: ["connection"],
  jobs: ["jobs"],
  sessionController: ["sessionController", "apiProxy"],
  shellEnv: ["shellEnv"],
  tools: ["tools"],
  typert: ["typert"]
};
function followServices(ctx, report) {
  let isLive = true;
  let pending;
  function look() {
    pending ??= Promise.allSettled([ctx.get("loader")?.await()]).then(() => {
      pending = void 0;
      if (isLive) report(Object.keys(NAMES).filter((it) => !NAMES[it].some((name2) => ctx.get(name2))));
    });
  }
  ctx.effect(() => () => isLive = false);
  for (const name2 of Object.values(NAMES).flat()) {
    ctx.inject([name2], (scope) => {
      look();
      scope.effect(() => look);
    });
  }
  look();
}
function versions() {
  const node = process.versions.node;
  try {
    return { node, dsh: createRequire2(import.meta.url)("@deepseek-ai/dsh-llm/package.json").version };
  } catch {
    return { node };
  }
}

// host/effects.ts
import { setImmediate as setImmediate2 } from "node:timers/promises";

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
  const text = ownContent(message).map((block) => block.text ?? "").join(" ");
  const origin = originOf(message);
  return {
    id: message.id,
    origin,
    queue,
    text: text.slice(0, TEXT_LIMIT).toWellFormed(),
    json: JSON.stringify(message)
  };
}
function ownContent({ source, content }) {
  return source.kind === "agent-message" && content.length > 1 ? content.slice(1) : content;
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
function commandGrace(ctx) {
  const grace = ctx.get("shell")?.config?.graceMs;
  return Math.ceil((typeof grace === "object" ? grace.get() : grace) ?? 0) || null;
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
function hasSucceeded({ isError, content }) {
  return !isError && !content.some((block) => block.isError);
}
function tokensOf({ usage }) {
  const count = (reported) => reported && Number.isFinite(reported) ? reported : 0;
  return {
    input: count(usage?.inputTokens),
    cacheWrite: count(usage?.cacheWriteTokens),
    output: count(usage?.outputTokens)
  };
}
async function readLog(ctx, session, read) {
  const atHand = session.eventAt ? { length: session.seq, at: (seq) => session.eventAt?.(seq) } : session.events;
  const log = atHand ?? (await ctx.get("sessionQuery")?.readSession(session.id))?.events;
  if (!log) throw new Error("this DSH has no way to read the log of a session");
  return read(log);
}
function entriesFromEnd(log) {
  const events = newestFirst(log)[Symbol.iterator]();
  return () => {
    for (let next = events.next(); !next.done; next = events.next()) {
      const entry = entryOf(next.value);
      if (entry) return JSON.stringify([next.value.time, entry]);
    }
    return void 0;
  };
}
function entryOf(event) {
  switch (event.type) {
    case "turn/start":
      return "turnStart";
    case "user/message":
      return { message: toMail(event.data, "next-turn") };
    case "assistant/message":
      return { answer: { calls: callsOf(event.data), tokens: tokensOf(event.data) } };
    case "tool/call":
      return { call: event.data.callId.toWellFormed() };
    case "tool/result": {
      const { message, error } = event.data;
      return { result: { callId: message.source.callId.toWellFormed(), standsIn: STAND_INS.get(error?.code) ?? null } };
    }
    case "turn/end":
      return { turnEnd: endingOf(event.data) };
    default:
      return void 0;
  }
}
function endingOf({ reason }) {
  if (reason.kind === "aborted") return reason.reason?.kind === "disposed" ? "cutShort" : "stopped";
  return reason.kind === "interrupted" ? "cutShort" : "byItself";
}
function* newestFirst(log, before = log.length) {
  for (let seq = before - 1; seq >= 0; seq--) {
    const event = log.at(seq);
    if (!event || typeof event.surfaceOp === "object") continue;
    yield event;
  }
}

// host/dsh/tools.ts
var TEXT_OUTPUT = { schema: { type: "string" }, render: (_, text) => [{ type: "text", text }] };
var toolsOf = (ctx) => ctx.get("tools");
function toolNames(ctx, agent) {
  const tools = toolsOf(ctx);
  if (tools.schemas) return tools.schemas(agent).map(({ name: name2 }) => name2);
  const namesIn = (source) => source?.getAll?.(agent).map(({ name: name2 }) => name2);
  const [offered = [], registered] = [namesIn(tools), namesIn(tools.registrations)];
  return registered || !offered.includes("run_code") ? [...offered, ...registered ?? []] : [];
}
function isGlobalTool(ctx, name2) {
  return has(toolsOf(ctx), name2);
}
function has(tools, name2, agent) {
  try {
    return (tools.registrations ?? tools).get(name2, agent) !== void 0;
  } catch {
    return false;
  }
}
function onToolsChanged(ctx, listener) {
  ctx.on("tools/change", listener);
}
function offerTool(agent, schema, execute) {
  const tools = toolsOf(agent.ctx);
  if (has(tools, schema.name, agent) || !isAllowed(tools, agent, schema.name)) return [];
  return [tools.register({ ...schema, output: TEXT_OUTPUT, execute })];
}
function isAllowed(tools, agent, name2) {
  return tools.layers?.chainLayers?.(agent).every((layer) => layer.admits(name2)) ?? parentOf(agent) === void 0;
}

// host/background.ts
var Background = class {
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
      return written && Promise.all([written, flushed]).then(([finished2]) => finished2);
    });
  }
  /** Resolves when no signal is left to send. */
  signal() {
    return this.#drain("signal", () => this.#link.core.signal());
  }
  once(kind) {
    const once2 = [() => this.#link.core[kind]()];
    return this.#drain(kind, () => once2.pop()?.());
  }
  /** One session at a time, so that the host stays responsive. */
  load(id) {
    this.#loads = this.#loads.then(async () => void await loadAgent(this.#ctx, id)).catch((error) => this.#link.tell(id, { loadFailed: { error: String(error).toWellFormed() } }));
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
  background;
  subscribers;
  /** By agent: carries its model request. */
  connections = /* @__PURE__ */ new Map();
  /** By `callKey`: kills the call. */
  killers = /* @__PURE__ */ new Map();
  /** By subagent: ends once DSH has put it away, and has sent its report. */
  subagentRuns = /* @__PURE__ */ new Map();
  onLanguageChanged;
  onSettingsChanged;
  onEnded;
  #ctx;
  #waits = /* @__PURE__ */ new Map();
  #timers = /* @__PURE__ */ new Set();
  #signs = /* @__PURE__ */ new Set();
  #isInsideLog = false;
  constructor(ctx, addon, startup, perform2) {
    this.#ctx = ctx;
    const performAll = (effects) => effects.forEach((effect) => this.guard(() => perform2(ctx, this, effect)));
    this.core = new addon.Core(JSON.stringify(startup), {
      perform: (json) => {
        const effects = JSON.parse(json);
        if (this.#isInsideLog) queueMicrotask(() => performAll(effects));
        else performAll(effects);
      },
      wait: (ticket) => new Promise((resolve) => this.#waits.set(ticket, { resolve })),
      log: (level, text) => ctx.logger[level]("%s", `task-control: ${text}`)
    });
    this.background = new Background(ctx, this);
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
  /** Tells the checks, once, that DSH has called a hook. */
  called(hook) {
    this.#note(hook, { called: hook });
  }
  hasCalled(hook) {
    return this.#signs.has(hook);
  }
  /** Tells them, once, of something that DSH does only after a hook. */
  witness(sign) {
    this.#note(sign, sign);
  }
  #note(key, sign) {
    if (this.#signs.has(key)) return;
    this.#signs.add(key);
    this.guard(() => this.core.noteSign(JSON.stringify(sign)));
  }
  /** Asks whether the agent may go on. A wait also ends when `signal` fires, since DSH then stops the work itself. */
  gate(agent, gate, signal) {
    try {
      const verdict = this.core.gate(agent, JSON.stringify(gate)) ?? PASS;
      return verdict instanceof Promise && signal ? untilAborted(verdict, signal) : verdict;
    } catch (error) {
      this.core.fault(agent, String(error));
      return PASS;
    }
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
    case "watch":
      return void watch(ctx, link, effect).catch(link.warn);
    case "signal":
      return void link.background.signal();
    case "ask":
      return link.core.reply(effect.ticket, link.guard(() => lookUp(ctx, effect.agent, effect.query)) ?? []);
    case "save":
      return void link.background.save();
    case "survey":
      return void link.background.once("survey");
    case "changed":
      return link.subscribers.notify(effect.sessions);
    case "languageChanged":
      return link.onLanguageChanged?.();
    case "settingsChanged":
      return link.onSettingsChanged?.();
    case "ended":
      return link.onEnded?.(effect.agent, effect.cancelled);
    case "cutRequest":
      return link.connections.get(effect.agent)?.cut();
    case "killCall":
      return link.killers.get(callKey(effect.agent, effect.callId))?.abort();
    case "stopExternal":
      return ctx.get("subagents")?.interrupt(effect.agent, { kind: "user", parentSessionId: effect.parent });
    case "load":
      return link.background.load(effect.agent);
    case "checkExistence":
      return void reportDeleted(ctx, link, effect.sessions).catch(link.warn);
    default: {
      const agent = ctx.agents.get(effect.agent);
      if (agent) performOn(ctx, link, agent, effect);
      else if (effect.kind === "note" && !effect.wake) {
        loadAgent(ctx, effect.agent).then((loaded) => performOn(ctx, link, loaded, effect)).catch(link.warn);
      }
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
      return void readLog(ctx, agent.session, (log) => link.core.readLog(agent.id, effect.since, entriesFromEnd(log))).catch(
        link.warn
      );
  }
}
async function watch(ctx, link, { agent, ticket, what }) {
  await ctx.agents.get(agent)?.whenIdle();
  if (what === "report") await link.subagentRuns.get(agent)?.promise;
  await setImmediate2();
  link.tell(agent, { caughtUp: { ticket } });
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

// host/hooks/current-call.ts
import { AsyncLocalStorage } from "node:async_hooks";
var currentCall = new AsyncLocalStorage();

// host/hooks/agents.ts
function* followAgents(ctx, link) {
  const externals = /* @__PURE__ */ new Set();
  function loaded(agent) {
    link.called("created");
    const { nextStep, nextTurn } = agent.inbox;
    const inbox = [...nextStep.map((it) => toMail(it, "next-step")), ...nextTurn.map((it) => toMail(it, "next-turn"))];
    if (inbox.length > 0 || agent.status === "running") link.called("inbox");
    link.tell(agent.id, { loaded: { parent: parentOf(agent) ?? null, inbox } });
  }
  function goalChanged(agent) {
    link.guard(() => link.tell(agent.id, { goal: { armed: isGoalArmed(ctx, agent) } }));
  }
  function running(agent) {
    link.called("status");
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
    link.subagentRuns.set(id, Promise.withResolvers());
    const parent = currentCall.getStore()?.agent;
    if (local || parent === void 0) return;
    externals.add(id);
    link.tell(id, { externalStarted: { parent, label: provider } });
  });
  yield ctx.on("subagent/end", ({ id }) => {
    link.subagentRuns.get(id)?.resolve();
    link.subagentRuns.delete(id);
    if (externals.delete(id)) gone(id);
  });
  for (const agent of ctx.agents.list()) {
    if (parentOf(agent)) link.subagentRuns.set(agent.id, Promise.withResolvers());
    link.guard(() => loaded(agent));
    goalChanged(agent);
    if (agent.status === "running") running(agent);
    readLog(ctx, agent.session, (log) => link.core.rejoin(agent.id, entriesFromEnd(log))).catch(link.warn);
  }
}

// host/hooks/order.ts
var EVERYWHERE = { global: true };
var FIRST = { ...EVERYWHERE, prepend: true };

// host/hooks/answers.ts
var APPROVALS = /* @__PURE__ */ new Map([
  ["allowed-once", "approved"],
  ["rejected", "rejected"]
]);
function* gateAnswers(ctx, link) {
  const holding = (read) => async (question, next) => {
    const agent = question.agent?.id;
    const callId = (question.callId ?? currentCall.getStore()?.callId)?.toWellFormed();
    if (agent === void 0 || callId === void 0) return next();
    link.tell(agent, { asking: { callId } });
    const asked = (async () => next())();
    const answer2 = await asked.then(read, () => void 0) ?? null;
    const verdict = await link.gate(agent, { answer: { callId, answer: answer2 } }, question.signal);
    return verdict.kind === "skip" ? "rejected" : asked;
  };
  yield ctx.on("approval/request", holding((outcome) => APPROVALS.get(outcome)), FIRST);
  yield ctx.on("user-questions/request", holding((answers) => ({ text: JSON.stringify(answers ?? null) })), FIRST);
}

// host/hooks/archive.ts
function followArchive(outer, link) {
  outer.inject(["workspaceRegistry"], (ctx) => {
    const { workspaceRegistry } = ctx;
    const report = () => link.guard(() => link.core.setArchived(workspaceRegistry.archivedSessionIds));
    ctx.on("domain/changed", ({ domain }) => void (domain === "workspace" && setImmediate(report)), EVERYWHERE);
    report();
  });
}

// host/dsh/reruns.ts
var PROBE = "task-control/probe";
async function runAgain(ctx, scope, exec, next) {
  if (takesSecondNext(ctx)) return ctx.waterfall(scope, "tools/execute", exec, next);
  const { agent, signal, callId: id, name: name2 } = exec;
  const calls = [{ type: "tool-call", id, name: name2, arguments: JSON.stringify(exec.arguments ?? {}) }];
  const { results, additionalContexts } = await ctx.get("tools").execute({ calls, agent, signal });
  return { ...results[0].result, ...additionalContexts.length > 0 && { additionalContexts } };
}
function takesSecondNext(ctx) {
  const probing = ctx;
  const stop = probing.on(PROBE, (next) => [next, next].forEach((call2) => call2()));
  try {
    probing.waterfall(PROBE, () => {
    });
    return true;
  } catch {
    return false;
  } finally {
    stop();
  }
}

// host/dsh/policies.ts
var CHANGES = /* @__PURE__ */ new Set(["permission/preset", "sandbox/mode", "approval/policy"]);
var bySession = /* @__PURE__ */ new WeakMap();
function notePolicyChange(session, event) {
  function changes() {
    const known = bySession.get(session) ?? { changedAt: -1, callsByApproval: /* @__PURE__ */ new Map(), allowedAt: /* @__PURE__ */ new Map() };
    bySession.set(session, known);
    return known;
  }
  if (event.type === "step/start") bySession.delete(session);
  else if (CHANGES.has(event.type) || event.type === "command/run" && event.data.name === "plan") {
    changes().changedAt = event.seq;
  } else if (event.type === "approval/asked") changes().callsByApproval.set(event.data.id, event.data.callId);
  else if (event.type === "approval/decided") {
    const { callsByApproval, allowedAt } = changes();
    allowedAt.set(callsByApproval.get(event.data.id), event.data.outcome === "allowed-once" ? event.seq : -1);
  }
}
function readPolicyChanges(session, since, callId) {
  const { changedAt = -1, allowedAt } = bySession.get(session) ?? {};
  return { hasChanged: changedAt >= since, wasAllowed: (allowedAt?.get(callId) ?? -1) >= since };
}

// host/hooks/refusal.ts
function refused(reason) {
  return { isError: true, content: [{ type: "text", text: `Error: ${reason}` }], error: { message: reason } };
}

// host/hooks/policies.ts
var arrivals = /* @__PURE__ */ new WeakMap();
var rechecked = /* @__PURE__ */ new WeakSet();
function* followArrivals(ctx) {
  yield ctx.on(
    "tools/pre-execute",
    (exec, next) => {
      if (exec.agent && !arrivals.has(exec)) arrivals.set(exec, exec.agent.session.seq);
      return next();
    },
    FIRST
  );
}
function* recheckPolicies(ctx) {
  async function recheck(scope, agent, exec, wasAllowed) {
    const allow = async () => ({ kind: "allow" });
    rechecked.add(exec);
    const { kind, reason } = await ctx.waterfall(scope, "tools/pre-execute", exec, allow);
    if (kind === "allow" || kind === "ask" && wasAllowed) return void 0;
    if (kind !== "ask") return reason ?? `the session's present permissions refuse tool "${exec.name}"`;
    const { name: toolName, callId, signal } = exec;
    const outcome = await ctx.get("approval")?.request({ agent, toolName, callId, signal, ...reason && { reason } });
    if (outcome === "allowed-once") return void 0;
    return `tool "${toolName}" now needs approval, which was ${outcome ?? "unavailable"}`;
  }
  yield ctx.on(
    "tools/execute",
    function(exec, next) {
      const { agent, callId } = exec;
      const since = arrivals.get(exec);
      if (!agent || since === void 0 || since === agent.session.seq || exec.signal.aborted) return next();
      const { hasChanged, wasAllowed } = readPolicyChanges(agent.session, since, callId);
      if (!hasChanged) return next();
      return recheck(this, agent, exec, wasAllowed).then((reason) => reason === void 0 ? next() : refused(reason));
    },
    FIRST
  );
}

// host/hooks/launches.ts
import { subscribe, unsubscribe } from "node:diagnostics_channel";
function followLaunches(link) {
  const launched = /* @__PURE__ */ new WeakSet();
  function onChild(message) {
    const [command, child] = [currentCall.getStore()?.command, message.process];
    if (!command?.text || launched.has(command)) return;
    const { mark, text } = command;
    child.once("spawn", () => {
      const { pid, spawnargs } = child;
      if (!pid || !spawnargs.includes(text)) return;
      launched.add(command);
      link.guard(() => link.core.launched(mark, pid));
      child.once("exit", () => link.guard(() => link.core.launchEnded(pid)));
    });
  }
  subscribe("child_process", onChild);
  return () => unsubscribe("child_process", onChild);
}

// host/hooks/processes.ts
function followProcesses(outer, link) {
  outer.inject(["shellEnv"], (ctx) => {
    const variable = link.core.markVariable;
    function mark(exec) {
      if (!exec.agent) return {};
      const spawning = {
        callId: exec.rootCallId.toWellFormed(),
        timeoutMs: commandTimeout(ctx, exec),
        graceMs: commandGrace(ctx)
      };
      const given = link.core.spawn(exec.agent.id, JSON.stringify(spawning));
      if (given === null) return {};
      const call2 = currentCall.getStore();
      if (call2?.agent === exec.agent.id) call2.command = { mark: given, text: exec.arguments?.command };
      return { [variable]: given };
    }
    ctx.effect(() => followLaunches(link));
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
async function runAsCall(link, call2, body) {
  const result = await currentCall.run(call2, body);
  const [mark, jobId] = [call2.command?.mark, result.value?.jobId];
  if (mark && typeof jobId === "string") link.tell(call2.agent, { jobStarted: { jobId, mark } });
  return result;
}

// host/hooks/calls.ts
var OUTPUT_LIMIT = 16e3;
function* gateCalls(ctx, link) {
  const reruns = /* @__PURE__ */ new Set();
  const isRerun = ({ agent, callId }) => reruns.size > 0 && reruns.has(callKey(agent?.id ?? "", callId));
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
        const result = await runAsCall(link, { agent, callId }, attempt).catch((error) => ({ error }));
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
      return refused(verdict.reason);
    } finally {
      exec.signal = outer;
      outer.removeEventListener("abort", forward);
      link.killers.delete(key);
    }
  }
  yield ctx.on(
    "tools/pre-execute",
    async (exec, next) => {
      link.called("policy");
      if (!exec.agent || rechecked.has(exec) || isRerun(exec)) return next();
      const verdict = await link.gate(exec.agent.id, firstGate(exec), exec.signal);
      if (verdict.kind === "skip") return { kind: "deny", reason: verdict.reason };
      return exec.signal.aborted ? { kind: "allow" } : next();
    },
    FIRST
  );
  yield ctx.on(
    "tools/execute",
    function(exec, next) {
      link.called("body");
      if (!exec.agent || isRerun(exec)) return next();
      if (exec.parent) return runAsCall(link, { agent: exec.agent.id, callId: exec.rootCallId }, next);
      const key = callKey(exec.agent.id, exec.callId);
      const again = () => {
        reruns.add(key);
        return runAgain(ctx, this, exec, next).finally(() => reruns.delete(key));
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
function textOf(result) {
  const text = "content" in result ? result.content.map((block) => block.text ?? "").join("\n") : String(result.error);
  return (text.length > OUTPUT_LIMIT ? `${text.slice(0, OUTPUT_LIMIT)}
[cut]` : text).toWellFormed();
}

// host/hooks/inbox.ts
function* followInbox(ctx, link) {
  yield ctx.on("agent/inbox/inserted", ({ agent, message }) => {
    link.called("inbox");
    const queued = message.id !== placing && findQueued(agent, message.id);
    if (queued) link.tell(agent.id, { inserted: { mail: toMail(message, queued.queue), index: queued.index } });
  });
  yield ctx.on("agent/inbox/claimed", ({ agent, message }) => link.tell(agent.id, { claimed: { id: message.id } }));
  yield ctx.on("agent/inbox/discarded", ({ agent, message }) => {
    function report() {
      if (!isDisposed(agent) && !findQueued(agent, message.id)) link.tell(agent.id, { discarded: { id: message.id } });
    }
    const soon = agent.status === "idle" && !parentOf(agent) ? setImmediate : queueMicrotask;
    soon(() => link.guard(report));
  });
}

// host/hooks/log.ts
function* followLog(ctx, link) {
  const seenWhole = /* @__PURE__ */ new WeakSet();
  yield ctx.on(
    "session/event",
    (session, logged) => {
      link.called("log");
      if (logged.type === "turn/start") seenWhole.add(session);
      const sign = seenWhole.has(session) && signOf(logged);
      if (sign) link.witness(sign);
      notePolicyChange(session, logged);
      const event = translate(logged);
      if (event) link.tellFromLog(session.id, event);
    },
    EVERYWHERE
  );
}
function signOf(event) {
  if (event.type === "step/start") return "stepLogged";
  if (event.type === "assistant/message" || event.type === "llm/retry") return "requestLogged";
  return event.type === "tool/result" && hasSucceeded(event.data.message) ? "resultLogged" : void 0;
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

// host/dsh/failures.ts
function* onRequestEnded(ctx, listener, options) {
  yield ctx.on("agent/request-error", ({ agent, failure }, next) => listener(agent, failure, next), options);
  yield ctx.on("agent/request-finish", ({ agent, reason }, next) => listener(agent, reason.failure, next), options);
}
function abortOf({ reason }) {
  if (reason?.kind === "disposed") return "disposed";
  return reason?.kind === "hook" && reason.reason === "deepseek-account/signed-out" ? "signedOut" : "stopped";
}

// host/dsh/prompt.ts
import { randomUUID as randomUUID2 } from "node:crypto";
import { setImmediate as setImmediate3 } from "node:timers/promises";
var SNAPSHOT_PLUGIN = "@deepseek-ai/dsh-system-prompt";
async function assemble(ctx, agent, signal) {
  await setImmediate3();
  const selected = agent.model && { session: agent.session, modelSelection: agent.model.current() };
  return ctx.get("systemPrompt")?.assemble({ agent, scope: agent, signal, ...selected });
}
function updated(request, assembly) {
  if (assembly.systemUpdates) return withUpdates(request, assembly.systemUpdates(false));
  return [withSystem, withTools, withSnapshot].reduce((result, update) => update(result, assembly), request);
}
function withUpdates(request, updates) {
  const last = updates.at(-1);
  if (!last) return request;
  const messages = last.intent.surfaceOp === "append" ? [...request.messages, ...updates.map(({ message }) => message)] : [last.message, ...request.messages.filter(({ role }) => role !== "system")];
  return { ...request, messages };
}
function withSystem(request, { sections, variables }) {
  const text = joined(rendered(sections, variables));
  const index = request.messages.findLastIndex(({ role }) => role === "system");
  const message = request.messages[index];
  if (!message) return text === (request.system ?? "") ? request : { ...request, system: text };
  return { ...request, messages: request.messages.with(index, { ...message, content: [{ type: "text", text }] }) };
}
function withTools(request, { tools }) {
  const names = (list = []) => list.map(({ name: name2 }) => name2).join();
  return names(tools) === names(request.tools) ? request : { ...request, tools, toolHistory: void 0 };
}
function withSnapshot(request, { contexts, variables }) {
  const last = request.messages.findLast(({ source }) => source.plugin === SNAPSHOT_PLUGIN && source.sections);
  if (!last?.source.sections) return request;
  const sections = rendered(contexts, variables);
  const [before, now] = [joined(last.source.sections), joined(sections)];
  if (now === before) return request;
  const content = last.content.map((block) => ({ ...block, text: block.text?.replace(before, () => now) ?? "" }));
  const snapshot = { ...last, id: randomUUID2(), content, source: { ...last.source, sections } };
  return { ...request, messages: [...request.messages, snapshot] };
}
function rendered(parts, variables) {
  const fill = (text) => text.replace(/\{\{(\w+)\}\}/g, (whole, name2) => variables[name2] ?? whole);
  return parts.map(({ name: name2, text, interpolate }) => ({ name: name2, text: interpolate === false ? text : fill(text) })).filter(({ text }) => text !== "");
}
function joined(parts) {
  return parts.map(({ text }) => text).join("\n\n");
}

// host/dsh/requests.ts
var LLM_PACKAGE = "@deepseek-ai/dsh-llm";
var llm = await import(LLM_PACKAGE).catch(() => ({}));
var UNWRAPPED = /* @__PURE__ */ Symbol.for("cordis.original");
function sendCopy(service, request, signal) {
  const copy2 = Object.freeze({ ...request, signal });
  const unwrapped = service[UNWRAPPED] ?? service;
  return unwrapped.stream(llm.markAgentLoopRequest?.(copy2) ?? copy2);
}
function sendToPresentModel(service, agent, request, signal) {
  const present = agent.model?.current();
  const isSameModel = present?.provider === request.provider && present?.model === request.model;
  if (!present || isSameModel) return sendCopy(service, { ...request, ...present }, signal);
  const { maxTokens: _limit, reasoningEffort: _effort, ...rest } = request;
  return withoutReplayState(sendCopy(service, { ...rest, ...present }, signal));
}
async function* withoutReplayState(chunks) {
  for await (const { replayState: _, ...chunk } of chunks) yield chunk;
}

// host/hooks/connection.ts
var CUT_CODE = "TASK_PAUSED";
var CUT = {
  type: "finish",
  reason: { kind: "aborted", failure: { code: CUT_CODE, message: "Paused by the user." } }
};
var Connection = class {
  isCut = false;
  /** Its latest request ended with a failure. */
  hasFailed = false;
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
    this.hasFailed = false;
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
      this.hasFailed = true;
      return { done: false, value: CUT };
    };
    const onItem = (item) => {
      if (this.isCut && !isFinished) return endAsCut();
      if (!item.done && item.value.type === "finish") {
        isFinished = true;
        this.hasFailed = item.value.reason?.failure !== void 0;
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

// host/hooks/steps.ts
var steps = /* @__PURE__ */ new WeakMap();
function* gateSteps(ctx, link) {
  yield ctx.on(
    "agent/pre-step",
    async ({ agent, messages, step, signal }, next) => {
      link.called("step");
      if (!steps.has(signal)) {
        const onAbort = () => link.tell(agent.id, { aborted: abortOf(signal) });
        if (!link.hasCalled("status")) agent.whenIdle().then(() => link.tell(agent.id, "idle"), link.warn);
        if (signal.aborted) onAbort();
        else signal.addEventListener("abort", onAbort, { once: true });
      }
      const passage = link.gate(agent.id, "step", signal);
      steps.set(signal, { agent, step, wasHeld: passage instanceof Promise });
      const verdict = await passage;
      signal.throwIfAborted();
      if (verdict.kind === "redirect") {
        for (const message of takeForStep(agent, verdict.messageId)) {
          if (!messages.some(({ id }) => id === message.id)) messages.push(message);
          link.tell(agent.id, { claimed: { id: message.id } });
        }
      }
      if (passage instanceof Promise) await assemble(ctx, agent, signal);
      return next();
    },
    FIRST
  );
}

// host/hooks/requests.ts
var RETRY = { kind: "retry" };
function* gateRequests(ctx, link) {
  const latest = /* @__PURE__ */ new WeakMap();
  const due = /* @__PURE__ */ new WeakMap();
  async function admit(agent, step, signal) {
    const before = latest.get(signal);
    const connection = before && !before.connection.isCut ? before.connection : new Connection(signal);
    latest.set(signal, { step, connection });
    link.connections.set(agent.id, connection);
    const passage = link.gate(agent.id, "request", signal);
    await passage;
    const hasWaited = before?.step === step || passage instanceof Promise || steps.get(signal)?.wasHeld === true;
    const assembly = hasWaited && !signal.aborted ? await assemble(ctx, agent, signal) : void 0;
    return { agent, connection, hasWaited, assembly };
  }
  function send(llm2, request, { agent, connection, hasWaited, assembly }) {
    const present = assembly ? updated(request, assembly) : request;
    return connection.stream(
      (signal) => hasWaited ? sendToPresentModel(llm2, agent, present, signal) : sendCopy(llm2, request, signal),
      ({ reason }) => reason?.kind === "max-tokens" && link.tell(agent.id, "cutOff")
    );
  }
  async function* sendLater(llm2, request, attempt) {
    yield* send(llm2, request, await attempt);
  }
  yield ctx.on(
    "agent/request",
    async ({ agent, step, signal }, next) => {
      link.called("request");
      due.set(signal, await admit(agent, step, signal));
      return next();
    },
    FIRST
  );
  yield ctx.on(
    "llm/stream",
    function(request, next) {
      link.called("stream");
      const { purpose, signal } = request;
      if (purpose !== void 0 || !signal) return next();
      const attempt = due.get(signal);
      due.delete(signal);
      if (attempt) return send(this, request, attempt);
      const turn = link.hasCalled("request") ? void 0 : steps.get(signal);
      return turn ? sendLater(this, request, admit(turn.agent, turn.step, signal)) : next();
    },
    FIRST
  );
  yield* onRequestEnded(
    ctx,
    async (agent, failed, next) => {
      link.called("failure");
      if (!failed) return next();
      const { code, status, providerRetryAfterMs, message } = failed;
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
  yield ctx.on("agent/error", ({ agent }) => void (link.connections.get(agent.id)?.hasFailed && link.witness("requestFailed")));
  yield ctx.on("agent/status", ({ agent }) => void (agent.status === "idle" && link.connections.delete(agent.id)));
  yield ctx.on("agent/disposed", ({ agent }) => void link.connections.delete(agent.id));
}

// host/listing.ts
var SLICE = 500;
function newListing() {
  let tasks = [];
  let timer;
  function makeSpares(from) {
    clearTimeout(timer);
    if (from >= tasks.length) return;
    timer = setTimeout(() => {
      for (const task of tasks.slice(from, from + SLICE)) task.spare ??= task.states.map(copyState);
      makeSpares(from + SLICE);
    }).unref();
  }
  return (json) => {
    const before = tasks;
    tasks = JSON.parse(json).map((task) => typeof task === "number" ? before[task] : { states: task });
    const states = [];
    for (const task of tasks) {
      states.push(...task.spare ?? task.states.map(copyState));
      task.spare = void 0;
    }
    makeSpares(SLICE);
    return states;
  };
}
function copyState(state) {
  const nested = {
    can: copyFlat(state.can),
    pause: copy(state.pause),
    calls: state.calls.map(copyFlat),
    interruptedTool: state.interruptedTool && copyFlat(state.interruptedTool),
    deferredTools: state.deferredTools && state.deferredTools.map(copyFlat),
    resumeContent: copy(state.resumeContent),
    waitingFor: copy(state.waitingFor),
    frozenCalls: copy(state.frozenCalls),
    jobs: copy(state.jobs),
    finishedJobs: copy(state.finishedJobs),
    limits: copy(state.limits),
    retry: copy(state.retry),
    cancelled: copy(state.cancelled),
    answers: copy(state.answers),
    leftAlone: copy(state.leftAlone),
    problems: copy(state.problems)
  };
  return Object.assign({ ...state }, nested);
}
function copyFlat(value) {
  return { ...value };
}
function copy(value) {
  if (typeof value !== "object" || value === null) return value;
  if (Array.isArray(value)) return value.length === 0 ? [] : value.map(copy);
  const twin = { ...value };
  for (const key in twin) if (typeof twin[key] === "object") twin[key] = copy(twin[key]);
  return twin;
}

// host/route.ts
import { Readable } from "node:stream";
import { finished } from "node:stream/promises";

// host/dsh/route.ts
var HEADERS = { "content-type": "application/json; charset=utf-8", "cache-control": "no-store" };
function registerRoute(outer, path, route) {
  outer.inject(["connection"], (ctx) => {
    const { connection } = ctx;
    if (!connection.fetch) return registerRaw(ctx, connection, path, route);
    connection.fetch.register({
      path,
      methods: ["POST"],
      requestBody: "streaming",
      async fetch(request) {
        const body = request.body?.values({ preventCancel: true }) ?? [];
        const contentType = request.headers.get("content-type") ?? void 0;
        const { status, answer: answer2 } = await route.handle({ isCheckedByDsh: true, contentType, body });
        return new Response(JSON.stringify(answer2), { status, headers: HEADERS });
      }
    });
  });
}
function registerRaw(outer, connection, path, route) {
  outer.inject(["webServer"], (ctx) => {
    ctx.effect(
      () => ctx.webServer.register({
        kind: "exact",
        path,
        async handler(request, response) {
          const rejection = rejectionOf(request, connection, route) ?? (request.method === "POST" ? void 0 : 405);
          if (rejection) return void response.writeHead(rejection, { connection: "close" }).end();
          const body = request.iterator({ destroyOnReturn: false });
          const { status, answer: answer2 } = await route.handle({
            isCheckedByDsh: Boolean(connection.requestRejection),
            contentType: request.headers["content-type"],
            body
          });
          response.writeHead(status, request.complete ? HEADERS : { ...HEADERS, connection: "close" });
          response.end(JSON.stringify(answer2));
        }
      })
    );
  });
}
function rejectionOf(request, connection, route) {
  if (connection.requestRejection) return connection.requestRejection(request);
  const { host, origin, "sec-fetch-site": site } = request.headers;
  const caller = {
    target: host === void 0 ? null : authorityOf(host),
    origin: origin === void 0 ? null : URL.parse(origin)?.host ?? "",
    site: site === void 0 ? null : String(site),
    trusted: connection.trustedHosts?.map((trusted) => [trusted, authorityOf(trusted)]) ?? []
  };
  return route.admits(caller) ? void 0 : 403;
}
function authorityOf(text) {
  const url = URL.parse(`http://${text}`);
  return url && { hostname: url.hostname, host: url.host };
}

// host/route.ts
var PATH = "/api/task-control";
function mountRoute(ctx, core, answer2) {
  registerRoute(ctx, PATH, {
    admits: (caller) => core.admits(JSON.stringify(caller)),
    async handle({ contentType = "", body }) {
      try {
        const chunks = [];
        let size = 0;
        let refused2 = core.refuseBody(contentType, size);
        for await (const chunk of refused2 ? [] : body) {
          refused2 = core.refuseBody(contentType, size += chunk.length);
          if (refused2) break;
          chunks.push(chunk);
        }
        return refused2 ? refusal(...refused2) : await answer2(new TextDecoder().decode(Buffer.concat(chunks)));
      } catch (error) {
        return refusal(500, String(error));
      }
    }
  });
}
function mountRefusingRoute(ctx, reason) {
  registerRoute(ctx, PATH, {
    admits: () => true,
    async handle({ isCheckedByDsh, body }) {
      await finished(Readable.from(body).resume()).catch(() => {
      });
      return refusal(503, reason(isCheckedByDsh));
    }
  });
}
function refusal(status, error) {
  const answer2 = { reply: { ok: false, error }, snapshot: null };
  return { status, answer: answer2 };
}

// host/off.ts
function explainAbsence(ctx, error) {
  const platform2 = `${process.platform}-${process.arch}`;
  const cause = String(error instanceof Error ? error.message : error).split("\n")[0];
  const notice = [
    `dsh-task-control is off: its native addon for ${platform2} could not be loaded.`,
    `dsh-task-control \u5DF2\u505C\u7528\uFF1A\u65E0\u6CD5\u52A0\u8F7D\u9002\u7528\u4E8E ${platform2} \u7684\u539F\u751F\u6A21\u5757\u3002`
  ].join(" ");
  const text = `${notice} (${cause})`;
  console.error(text);
  mountRefusingRoute(ctx, (isChecked) => isChecked ? text : notice);
  mountCommands(ctx, {
    free: (isTaken) => ["pause", "resume", "cancel", "jobs", "tasks"].filter((name2) => !isTaken(name2)),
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
    free: (isTaken) => jobs.planner.freeCommands(isTaken),
    register(registry, name2) {
      const [, description, hint] = jobs.planner.command();
      if (name2 === tasks)
        return registry.register({ name: name2, description, input: { hint }, handler: (it) => run(it, false) });
      if (name2 !== "task-control") return core.register(registry, name2);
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

// host/dsh/planning/folders.ts
async function taskFolders(ctx) {
  const dsh = ctx;
  const stored = await dsh.get("sessionPersistence")?.list() ?? [];
  const closed = stored.map((entry) => "header" in entry ? entry.header : entry).filter(({ id, origin }) => origin !== "subagent" && !ctx.agents.get(id)).map(({ id, cwd }) => ({ task: id, folder: cwd }));
  const open = ctx.agents.list().flatMap((agent) => {
    const folders = /* @__PURE__ */ new Set([agent.session.header.cwd, dsh.get("workingDirectory")?.get(agent.session)]);
    return [...folders].map((folder) => ({ task: taskOf(ctx, agent), folder }));
  });
  return [...open, ...closed].filter((it) => it.folder !== void 0);
}
function taskOf(ctx, agent) {
  const parent = ctx.agents.get(parentOf(agent) ?? "");
  return parent ? taskOf(ctx, parent) : agent.id;
}
function checkFolderFirst(ctx, check) {
  const dsh = ctx;
  const taken = /* @__PURE__ */ new WeakMap();
  const checkedTurns = /* @__PURE__ */ new WeakSet();
  ctx.on("agent/inbox/claimed", ({ agent, message }) => void taken.set(agent, [...taken.get(agent) ?? [], message]));
  const checkFirst = async (_, { agent, signal }, next) => {
    if (agent?.status !== "running" || !signal) return next();
    const [messages, { cwd }] = [taken.get(agent) ?? [], agent.session.header];
    taken.delete(agent);
    if (!cwd || checkedTurns.has(signal)) return next();
    checkedTurns.add(signal);
    try {
      await check(cwd);
    } catch (error) {
      if (!signal.aborted) agent.inbox.splice("next-turn", 0, 0, messages);
      throw error;
    }
    return next();
  };
  const listen = (scope) => void scope.on("system-prompt/assemble", checkFirst, { prepend: true });
  listen(dsh);
  dsh.inject(["workingDirectory"], listen);
}

// host/dsh/planning/models.ts
import { once } from "node:events";
async function chosenModel(ctx, agent) {
  if (agent.model) return agent.model.current();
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
function startWithModel(agent, choice) {
  if (agent.model) agent.model.select(choice);
  else steerFirstStep(agent, choice);
}
function steerFirstStep(agent, { provider, model, reasoningEffort }) {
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
      const chosen = await args.at(-1)();
      if (agent.session.requestHeader()) return chosen;
      const { reasoningEffort: _, ...config } = chosen;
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
    // DSH takes the session, unless it is old enough to keep its log in `events` alone.
    preset: dsh.get("permissionPresets")?.current(!session.eventAt && session.events || session),
    mode: dsh.get("sandboxPolicy")?.resolve({ session }).mode,
    policy: approval && (approval.overrideOf(session) ?? approval.config.policy ?? "ask")
  };
}

// host/dsh/planning/workspaces.ts
function workspacesOf(ctx) {
  const registry = dshOf(ctx).get("workspaceRegistry");
  return (registry?.list() ?? []).flatMap(({ id, title, path: own, defaultEnvironmentId }) => {
    const path = own ?? (defaultEnvironmentId && registry?.environments?.mainDirectory(defaultEnvironmentId));
    return path ? { id, path, title } : [];
  });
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
  const workspace = workspacesOf(ctx).find(({ path }) => path === cwd);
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
var PAGE_SIZE = 64;
var CALL_LIMIT = 200;
function readSaid({ header }, log, before) {
  const page = [];
  for (const event of newestFirst(log, before ?? void 0)) {
    const said = saidIn(event, header.parentSession);
    if (said && page.push(said) === PAGE_SIZE) return { newestFirst: page, older: event.seq };
  }
  return { newestFirst: page, older: null };
}
function saidIn(event, parent) {
  if (event.type === "turn/end") {
    return { turnEnd: { number: event.data.turn, endedAt: event.time, reason: event.data.reason.kind } };
  }
  if (event.type === "user/message") {
    const { kind, senderSessionId } = event.data.source;
    const isPrompt = kind === "user" || kind === "agent-message" && parent !== void 0 && senderSessionId === parent;
    return isPrompt ? { prompt: textOf2(ownContent(event.data)) } : void 0;
  }
  if (event.type !== "assistant/message") return void 0;
  const { content } = event.data.message;
  const calls = content.filter(({ type }) => type === "tool-call").map((block) => `${block.name} ${block.arguments?.slice(0, CALL_LIMIT)}`);
  return { answer: { text: textOf2(content), calls } };
}
function textOf2(content) {
  const texts = content.filter(({ type }) => type === "text").map(({ text }) => text);
  return texts.join("\n").trim();
}

// host/planning/answers.ts
async function answer(asker, ask) {
  const { ctx, unloaded } = asker;
  if (ask.kind !== "discard") unloaded.throwIfAborted();
  switch (ask.kind) {
    case "session": {
      const { session } = await agentOf(asker, ask.session);
      return { cwd: session.header.cwd ?? process.cwd() };
    }
    case "workspaces":
      return workspacesOf(ctx);
    case "taskFolders":
      return taskFolders(ctx);
    case "said": {
      const { session } = await agentOf(asker, ask.session);
      return readLog(ctx, session, (log) => readSaid(session, log, ask.before));
    }
    case "complete":
      return complete(ctx, await agentOf(asker, ask.session), ask, unloaded);
    case "createSession":
      return createSessionLike(ctx, await agentOf(asker, ask.like), ask.cwd, ask.title);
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

// host/planning/jobs.ts
var Jobs = class {
  planner;
  #asker;
  constructor(planner, asker) {
    this.planner = planner;
    this.#asker = asker;
  }
  run(job, agent) {
    return new Promise((resolve) => {
      const line = this.planner.start(toJson(job), (json) => {
        if (json === null) return;
        const message = JSON.parse(json);
        if ("done" in message) resolve(message.done);
        else void reply(line, { ...this.#asker, agent }, message.ask);
      });
      if (!line) resolve({ reply: { ok: true, text: "" }, view: null });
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
    let isMounted = false;
    let offered = [];
    function taskOf2(agent) {
      const parent = parentOf(agent);
      const above = parent && ctx.agents.get(parent);
      return above ? taskOf2(above) : parent ?? agent.id;
    }
    async function call2(agent, name2, input) {
      const tool = { session: taskOf2(agent), caller: agent.id, name: name2, arguments: toJson(input ?? {}) };
      const { reply: reply2 } = await jobs.run({ tool });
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
    function offerFreeNames() {
      offerOnly(isMounted ? JSON.parse(jobs.planner.freeTools((name2) => isGlobalTool(ctx, name2))) : []);
    }
    ctx.on("agent/created", ({ agent }) => mount(agent));
    ctx.on("agent/disposed", ({ agent }) => void mounted.delete(agent));
    onToolsChanged(ctx, offerFreeNames);
    ctx.effect(() => {
      isMounted = true;
      link.onSettingsChanged = offerFreeNames;
      offerFreeNames();
      return () => {
        link.onSettingsChanged = void 0;
        isMounted = false;
        offerFreeNames();
      };
    });
  });
}

// host/planning/worktrees.ts
import { stat } from "node:fs/promises";
var TIDY_EVERY_MS = 36e5;
function mountWorktrees(ctx, link, jobs) {
  checkFolderFirst(ctx, async (folder) => {
    if (await stat(folder).catch(() => void 0)) return;
    const { reply: reply2 } = await jobs.run({ folderMissing: { folder } });
    if (!reply2.ok) throw new Error(reply2.error);
  });
  async function tidyUp() {
    const { reply: reply2 } = await jobs.run("tidyUp");
    if (!reply2.ok) link.warn(reply2.error);
  }
  ctx.inject(
    ["connection"],
    (scope) => scope.effect(() => {
      const run = () => void tidyUp().catch(link.warn);
      const timer = setInterval(run, TIDY_EVERY_MS).unref();
      run();
      return () => clearInterval(timer);
    })
  );
}

// host/planning/index.ts
function mountPlanning(ctx, addon, link) {
  const unloading = new AbortController();
  const jobs = new Jobs(new addon.Planner(link.core), { ctx, unloaded: unloading.signal });
  ctx.effect(() => () => unloading.abort(new Error("dsh-task-control was unloaded.")));
  async function afterWork(job, agent) {
    const { reply: reply2 } = await jobs.run(job, agent);
    if (!reply2.ok && !unloading.signal.aborted) link.warn(reply2.error);
  }
  const isHeadless = () => Boolean(dshOf(ctx).get("headlessStartup"));
  link.onEnded = (session, cancelled) => void afterWork({ ended: { session, cancelled, isHeadless: isHeadless() } }).catch(link.warn);
  ctx.on("agent/status", ({ agent, status }) => {
    const parent = status === "idle" && parentOf(agent);
    if (!parent) return;
    afterWork({ subagentIdle: { session: agent.id, parent, isHeadless: isHeadless() } }, agent).catch(link.warn);
  });
  mountBoardTools(ctx, link, jobs);
  mountWorktrees(ctx, link, jobs);
  return jobs;
}

// host/shutdown.ts
import { setImmediate as setImmediate4 } from "node:timers/promises";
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
    await setImmediate4();
    await link.guard(() => link.core.whenSignalled());
    await link.background.save();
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
    const { DSH_TASK_CONTROL_STATE_DIR: stateDir, DSH_HOME: home } = process.env;
    const startup = { stateDir, home, config, versions: versions() };
    addon = loadAddon();
    link = new Link(ctx, addon, startup, perform);
  } catch (error) {
    return explainAbsence(ctx, error);
  }
  ctx.effect(function* () {
    const callHooks = [recheckPolicies, gateCalls, followArrivals];
    for (const hook of [gateSteps, gateRequests, ...callHooks, gateAnswers, followInbox, followLog, followAgents]) {
      yield* hook(ctx, link);
    }
    yield* closeWithHost(ctx, link, (closing) => predecessor = closing);
  });
  followServices(ctx, (lacking) => link.guard(() => link.core.setLacking(JSON.stringify(lacking))));
  followProcesses(ctx, link);
  followArchive(ctx, link);
  link.core.provide(ctx, link.subscribers.subscribe, newListing());
  const planning = mountPlanning(ctx, addon, link);
  const commands = {
    register: (registry, command) => link.core.registerCommand(registry, command),
    onStale: (refresh) => link.onLanguageChanged = refresh
  };
  mountCommands(ctx, withTasksCommand(commands, planning));
  mountRoute(ctx, link.core, async (body) => {
    if (planning.planner.takes(body)) return { answer: await planning.run({ route: { body } }), status: 200 };
    const answer2 = await link.core.route(body);
    return { answer: answer2, status: answer2.snapshot === null && answer2.reply !== null ? 400 : 200 };
  });
  void link.background.once("thawAbandoned");
  ctx.inject(["connection"], () => {
    Promise.resolve(ctx.get("loader")?.await()).then(() => link.background.once("findDue"), link.warn);
  });
}
export {
  apply,
  inject,
  name
};
