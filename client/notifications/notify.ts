import type { Snapshot } from '../../generated/types.ts'
import { isOlder } from '../link/state.ts'
import type { Services } from '../services.ts'
import { TEXTS } from '../text/index.ts'
import { eventsBetween } from './events.ts'
import { notificationSwitch } from './switch.ts'

/** Every tab follows the polls, so that any can take over. Only the one that polled notifies. */
export function notifyOfEvents({ language, link, sessions }: Services): () => void {
  let last: Snapshot | undefined
  // A pause can land twice, as when it is turned into a freeze.
  const known = new Set<string>()

  return link.onPolled((snapshot, isOwnPoll) => {
    const before = last
    if (before && isOlder(snapshot.version, before.version)) return
    last = snapshot

    const text = TEXTS[language.get()]
    const events = eventsBetween(text, before ?? { now: 0, tasks: [] }, snapshot).filter(({ key }) => !known.has(key))
    for (const { key } of events) known.add(key)
    if (!before || !isOwnPoll || !notificationSwitch.get()) return

    for (const { task: { sessionId, title }, key, sentence } of events) {
      const heading = sessions.titleOf(sessionId) || title || text.untitled
      // While the poll changes hands two tabs may see one event. The browser shows a tag once.
      show(heading, { body: sentence, tag: key }, () => sessions.open(sessionId))
    }
  })
}

function show(title: string, options: NotificationOptions, onClick: () => void): void {
  try {
    const notification = new Notification(title, options)
    notification.addEventListener('click', () => {
      window.focus()
      onClick()
      notification.close()
    })
  } catch {
    // Chrome on Android lets only a service worker notify, and the poll must go on.
  }
}
