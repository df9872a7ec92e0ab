import bar from './bar/bar.css'
import controls from './controls/controls.css'
import dsh from './dsh/dsh.css'
import overview from './overview/overview.css'
import followUps from './planning/follow-ups.css'
import run from './planning/run.css'
import settings from './settings/settings.css'
import ui from './ui/ui.css'

export function addStyles(): () => void {
  const style = document.createElement('style')
  style.textContent = [ui, controls, bar, overview, run, followUps, settings, dsh].join('')
  document.head.append(style)
  return () => style.remove()
}
