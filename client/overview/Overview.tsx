import { useCallback, useState } from 'react'
import type { Reply } from '../../generated/types.ts'
import { useLinkState, useOutage, useServices, useText } from '../services.ts'
import { joinFacts } from '../text/format.ts'
import { Button, IconButton } from '../ui/Button.tsx'
import { Dialog } from '../ui/Dialog.tsx'
import { Note, Warnings } from '../ui/Note.tsx'
import { countPaused, countRunning, rowsOf } from './listing.ts'
import { TaskRow } from './TaskRow.tsx'

export function Overview({ opener, onClose }: { opener: HTMLElement; onClose: () => void }) {
  const text = useText().overview
  const { link, sessions } = useServices()
  const outage = useOutage()
  const tasks = useLinkState((state) => state.tasks)
  const moreTasks = useLinkState(({ snapshot }) => snapshot?.moreTasks ?? 0)
  const [openedAt] = useState(() => link.now())
  const [reply, setReply] = useState<Reply | null>(null)
  const rows = rowsOf(tasks, openedAt)
  const [running, paused] = [countRunning(tasks), countPaused(tasks)]

  /** Falls back to the nearest parent that DSH can open. */
  const open = useCallback((sessionId: string) => {
    let id: string | null | undefined = sessionId
    while (id && !sessions.open(id)) id = link.state.get().tasks.get(id)?.parentId
    onClose()
  }, [link, sessions, onClose])

  function buttonForAll(op: 'pause' | 'resume', label: string) {
    const isEnabled = !outage && (moreTasks > 0 || rows.some(({ task }) => task.can[op]))
    const send = () => void link.send({ op, target: 'all', options: {} }).then(setReply)
    return <Button isEnabled={isEnabled} onPress={send}>{label}</Button>
  }

  return (
    <Dialog label={text.title} opener={opener} onClose={onClose}>
      <div className="tc-overview-head">
        <h2>{text.title}</h2>
        <p className="tc-hint">{joinFacts(running > 0 && text.running(running), paused > 0 && text.paused(paused))}</p>
        <div className="tc-overview-actions">
          {buttonForAll('pause', text.pauseAll)}
          {buttonForAll('resume', text.resumeAll)}
        </div>
        <IconButton icon="close" label={text.close} onPress={onClose} />
      </div>
      <div className="tc-overview-body">
        <Warnings sentences={[outage, reply?.ok === false ? reply.error : null]} />
        <div aria-live="polite">{reply?.ok && <Note>{reply.text}</Note>}</div>
        {rows.length === 0 && !outage && <p className="tc-overview-empty">{text.empty}</p>}
        <ul>{rows.map((row) => <TaskRow key={row.task.sessionId} {...row} onOpen={open} />)}</ul>
        {moreTasks > 0 && <Note>{text.more(moreTasks)}</Note>}
      </div>
    </Dialog>
  )
}
