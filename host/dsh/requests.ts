// DSH marks the requests of a turn, and some plugins act only on those. A copy of one needs the mark again.
import type { Agent, Chunk, Llm, ModelRequest } from './types.ts'

interface LlmPackage {
  markAgentLoopRequest?(request: ModelRequest): ModelRequest
}

const LLM_PACKAGE = '@deepseek-ai/dsh-llm'

// A linked install cannot import DSH's packages. Its copies stay unmarked.
const llm: LlmPackage = await import(LLM_PACKAGE).catch(() => ({}))

/** Cordis wraps a service for each caller, to own what that caller registers. A request registers nothing. */
const UNWRAPPED = Symbol.for('cordis.original')

export function sendCopy(service: Llm, request: ModelRequest, signal: AbortSignal): AsyncIterable<Chunk> {
  const copy = Object.freeze({ ...request, signal })
  const unwrapped = (service as { [UNWRAPPED]?: Llm })[UNWRAPPED] ?? service
  return unwrapped.stream(llm.markAgentLoopRequest?.(copy) ?? copy)
}

/**
 * A DSH with `agent.model` keeps a step's model for all its attempts, so a task that was paused for that model could
 * never leave it. The answer is logged under the old model's name, and so must carry nothing that only the new one reads.
 */
export function sendToPresentModel(service: Llm, agent: Agent, request: ModelRequest, signal: AbortSignal) {
  const present = agent.model?.current()
  const isSameModel = present?.provider === request.provider && present?.model === request.model
  if (!present || isSameModel) return sendCopy(service, { ...request, ...present }, signal)
  const { maxTokens: _limit, reasoningEffort: _effort, ...rest } = request
  return withoutReplayState(sendCopy(service, { ...rest, ...present }, signal))
}

async function* withoutReplayState(chunks: AsyncIterable<Chunk>): AsyncIterable<Chunk> {
  for await (const { replayState: _, ...chunk } of chunks) yield chunk
}
