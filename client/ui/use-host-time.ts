import { useEffect, useState } from 'react'
import { useServices } from '../services.ts'

/** The host's time, renewed every second. */
export function useHostTime(): number {
  const { link } = useServices()
  const [now, setNow] = useState(() => link.now())
  useEffect(() => {
    const timer = setInterval(() => setNow(link.now()), 1000)
    return () => clearInterval(timer)
  }, [link])
  return now
}
