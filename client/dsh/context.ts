// The little that we use of DSH's client context. Its packages cannot be imported, and differ between versions.
import type { ComponentType } from 'react'

type Dispose = () => void

export interface SlotEntry {
  name: string
  /** Tells our entries in one slot apart. */
  id?: string
  order: number
  label?: () => string
}

export interface ClientContext {
  effect(start: () => Dispose): void
  /** A service that may be missing, or not loaded yet. */
  get(name: string): unknown
  slots: {
    /** Runs `register` whenever the slot exists. */
    inject(name: string, register: () => Dispose): void
    register<Props>(entry: SlotEntry, component: ComponentType<Props>): Dispose
  }
  locale: {
    getSnapshot(): { active: string }
    subscribe(listener: () => void): Dispose
  }
}

export interface SessionSlotProps {
  sessionId: string
}
