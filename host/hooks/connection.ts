// A turn's connection to the model, which a pause can cut.
import type { Chunk } from '../dsh/types.ts'

export const CUT_CODE = 'TASK_PAUSED'

const CUT: Chunk = {
  type: 'finish',
  reason: { kind: 'aborted', failure: { code: CUT_CODE, message: 'Paused by the user.' } },
}

type Item = IteratorResult<Chunk, unknown>

/** It serves one request after another, until it is cut or the turn is aborted. */
export class Connection {
  isCut = false
  /** Its latest request ended with a failure. */
  hasFailed = false
  readonly #turn: AbortSignal
  readonly #closer = new AbortController()
  // Not the turn's own reason: fetch adds a stack to it, after which DSH 0.1 cannot log the turn's end.
  readonly #close = () => this.#closer.abort()

  constructor(turn: AbortSignal) {
    this.#turn = turn
    turn.addEventListener('abort', this.#close)
  }

  cut(): void {
    this.isCut = true
    this.#turn.removeEventListener('abort', this.#close)
    this.#close()
  }

  /**
   * However the adapter takes the cut, half an answer must not pass for a whole one.
   * A generator would cost several promises for each chunk.
   */
  stream(send: (signal: AbortSignal) => AsyncIterable<Chunk>, onFinish: (finish: Chunk) => void): AsyncIterable<Chunk> {
    let chunks = (this.isCut || this.#turn.aborted ? nothing() : send(this.#closer.signal))[Symbol.asyncIterator]()
    let isFinished = false
    this.hasFailed = false

    async function end(): Promise<Item> {
      const open = chunks
      chunks = nothing()
      await open.return?.()
      return { done: true, value: undefined }
    }
    const endAsCut = async (): Promise<Item> => {
      await end().catch(() => {})
      if (isFinished) return { done: true, value: undefined }
      isFinished = true
      this.hasFailed = true
      return { done: false, value: CUT }
    }
    const onItem = (item: Item) => {
      if (this.isCut && !isFinished) return endAsCut()
      if (!item.done && item.value.type === 'finish') {
        isFinished = true
        this.hasFailed = item.value.reason?.failure !== undefined
        onFinish(item.value)
      }
      return item
    }
    const onError = (error: unknown) => (this.isCut ? endAsCut() : Promise.reject(error))

    const iterator = {
      next: () => chunks.next().then(onItem, onError),
      return: end,
      [Symbol.asyncIterator]: () => iterator,
    }
    return iterator
  }
}

async function* nothing(): AsyncGenerator<Chunk> {}
