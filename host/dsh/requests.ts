// DSH marks the requests of a turn, and some plugins act only on those. A copy of one needs the mark again.
import type { ModelRequest } from './types.ts'

interface LlmPackage {
  markAgentLoopRequest?(request: ModelRequest): ModelRequest
}

const LLM_PACKAGE = '@deepseek-ai/dsh-llm'

// A linked install cannot import DSH's packages. Its copies stay unmarked.
const llm: LlmPackage = await import(LLM_PACKAGE).catch(() => ({}))

export function markAsTurnRequest(request: ModelRequest): ModelRequest {
  return llm.markAgentLoopRequest?.(request) ?? request
}
