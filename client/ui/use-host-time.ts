import { useEffect, useReducer } from 'react'
import { useServices } from '../services.ts'

/** The host's time, renewed every second. */
export function useHostTime(): number {
  const [, tick] = useReducer((ticks: number) => ticks + 1, 0)
  useEffect(() => {
    const timer = setInterval(tick, 1000)
    return () => clearInterval(timer)
  }, [])
  return useServices().link.now()
}
