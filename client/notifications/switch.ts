// Whether this browser shows notifications. It is no setting of the host's, since the permission is the browser's.
const KEY = 'dsh-task-control.notifications'

export type Obstacle = 'unsupported' | 'denied'

const isSupported = () => 'Notification' in window && window.isSecureContext

export const notificationSwitch = {
  get: (): boolean => isSupported() && Notification.permission === 'granted' && localStorage.getItem(KEY) !== null,

  subscribe(listener: () => void): () => void {
    window.addEventListener('storage', listener)
    window.addEventListener(KEY, listener)
    return () => {
      window.removeEventListener('storage', listener)
      window.removeEventListener(KEY, listener)
    }
  },

  /** Call it from a press: a browser asks for the permission only then. */
  async set(isOn: boolean): Promise<Obstacle | null> {
    if (!isSupported()) return 'unsupported'
    if (isOn && (await Notification.requestPermission()) !== 'granted') return 'denied'
    if (isOn) localStorage.setItem(KEY, 'on')
    else localStorage.removeItem(KEY)
    // `storage` reaches only the other tabs.
    window.dispatchEvent(new Event(KEY))
    return null
  },
}
