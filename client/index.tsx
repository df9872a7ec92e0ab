// The plugin's browser half: it shows the host's snapshot in DSH's slots, and sends the user's intents back.
import type { ComponentType } from 'react'
import { Dock } from './bar/Dock.tsx'
import { LazyBoard, whileBoardIsOn } from './board/tab.tsx'
import { ComposerControls } from './controls/ComposerControls.tsx'
import { listenForShortcut } from './controls/shortcut.ts'
import type { ClientContext, SlotEntry } from './dsh/context.ts'
import { languageOf } from './dsh/language.ts'
import { sessionsOf } from './dsh/sessions.ts'
import { markBusyRows } from './dsh/sidebar-rows.ts'
import { Link } from './link/link.ts'
import { notifyOfEvents } from './notifications/notify.ts'
import { notificationSwitch } from './notifications/switch.ts'
import { OverviewButton } from './overview/OverviewButton.tsx'
import { SidebarMark } from './overview/SidebarMark.tsx'
import { FollowUps } from './planning/FollowUps.tsx'
import { type Services, ServicesContext } from './services.ts'
import { SettingsPage } from './settings/SettingsPage.tsx'
import { addStyles } from './styles.ts'
import { TEXTS } from './text/index.ts'

export const inject = ['slots', 'locale']

export function apply(ctx: ClientContext): void {
  const language = languageOf(ctx)
  const link = new Link(language, notificationSwitch)
  const services: Services = { language, link, sessions: sessionsOf(ctx) }

  function register<Props extends object>(entry: SlotEntry, Component: ComponentType<Props>): () => void {
    const Filling = (props: Props) => (
      <ServicesContext.Provider value={services}>
        <Component {...props} />
      </ServicesContext.Provider>
    )
    return ctx.slots.register({ id: 'task-control', ...entry }, Filling)
  }

  /** A slot that this DSH does not have is never filled. */
  function fill<Props extends object>(entry: SlotEntry, Component: ComponentType<Props>): void {
    ctx.slots.inject(entry.name, () => register(entry, Component))
  }

  ctx.effect(addStyles)
  ctx.effect(() => link.open())
  ctx.effect(() => notifyOfEvents(services))
  ctx.effect(listenForShortcut)
  ctx.effect(() => markBusyRows(link.state, language))

  fill({ name: 'conversation.input.right', order: 0 }, ComposerControls)
  // Above DSH's own bars: its queue is drawn as part of the input below it.
  fill({ name: 'conversation.input.dock', order: -10 }, Dock)
  fill({ name: 'conversation.input.dock', id: 'task-control-follow-ups', order: -20 }, FollowUps)
  fill({ name: 'sidebar.footer.action', order: 10 }, OverviewButton)
  fill({ name: 'sidebar.session.row.leading', order: 0 }, SidebarMark)
  fill({ name: 'settings.section', order: 60, label: () => TEXTS[language.get()].settings.title }, SettingsPage)

  const boardTab = { name: 'conversation.view', order: 20, label: () => TEXTS[language.get()].boardTab }
  ctx.slots.inject(boardTab.name, () => whileBoardIsOn(link.state, () => register(boardTab, LazyBoard)))
}
