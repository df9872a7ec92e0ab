import type { Snapshot } from '../../generated/types.ts'
import { isOlder } from '../link/state.ts'
import type { Services } from '../services.ts'
import { TEXTS } from '../text/index.ts'
import { keyOf, NOTHING_SEEN, noticesBetween, sentenceFor } from './events.ts'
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
    const notices = noticesBetween(before ?? NOTHING_SEEN, snapshot).filter((it) => !known.has(keyOf(it, snapshot)))
    for (const notice of notices) known.add(keyOf(notice, snapshot))
    if (!before || !isOwnPoll || !notificationSwitch.get()) return

    for (const notice of notices) {
      const { sessionId, event } = notice
      const title = snapshot.tasks.find((task) => task.sessionId === sessionId)?.title
      const heading = sessions.titleOf(sessionId) || title || text.untitled
      // While the poll changes hands two tabs may see one event. The browser shows a tag once.
      show(heading, { body: sentenceFor(text, event), tag: keyOf(notice, snapshot) }, () => sessions.open(sessionId))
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
