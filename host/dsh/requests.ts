// DSH marks the requests of a turn, and some plugins act only on those. A copy of one needs the mark again.
import type { Chunk, Llm, ModelRequest } from './types.ts'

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
