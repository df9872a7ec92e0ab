// Waiting on events. Every wait has a deadline, so a test that would hang fails and says what it waited for.
import { setTimeout as delay } from 'node:timers/promises'

/** It only bounds a hang, so it leaves room for a loaded machine. TEST_DEADLINE_S shortens it while you debug. */
export const DEADLINE_MS = 1000 * Number(process.env.TEST_DEADLINE_S ?? 120)

/** Milliseconds since the epoch, with fractions, comparable between processes. */
export const now = () => performance.timeOrigin + performance.now()

export async function withDeadline(promise, describe, ms = DEADLINE_MS) {
  // Made here so that its stack leads to the test.
  const { stack } = new Error()
  let timer
  const deadline = new Promise((_, reject) => {
    timer = setTimeout(() => {
      const error = new Error(`Waited ${ms / 1000} s for ${describe()}`)
      reject(Object.assign(error, { stack: stack.replace('Error', () => `Error: ${error.message}`) }))
    }, ms).unref()
  })
  try {
    return await Promise.race([promise, deadline])
  } finally {
    clearTimeout(timer)
  }
}

/** For what sends no event, such as a process's state. Resolves with the first truthy result of `check`. */
export async function poll(check, what, intervalMs = 5) {
  const waiting = new AbortController()
  async function repeat() {
    for (;;) {
      const found = await check()
      if (found) return found
      await delay(intervalMs, undefined, { signal: waiting.signal })
    }
  }
  return withDeadline(repeat(), () => what).finally(() => waiting.abort())
}

/** Lets callers wait for conditions on something whose owner calls `changed()`. */
export class Changes {
  #checks = new Set()

  changed() {
    for (const check of this.#checks) check()
  }

  /** Resolves with the first truthy result of `find`. */
  async until(find, describe, ms) {
    const { promise, resolve, reject } = Promise.withResolvers()
    const check = () => {
      try {
        const found = find()
        if (found) resolve(found)
      } catch (error) {
        reject(error)
      }
    }
    this.#checks.add(check)
    check()
    try {
      return await withDeadline(promise, describe, ms)
    } finally {
      this.#checks.delete(check)
    }
  }
}
