import { app, Menu, powerMonitor, powerSaveBlocker, Tray } from 'electron'
import type { Client } from '../contract/api'
import { desktopWords } from '../contract/words/en/desktop'
import { appIcon } from './icon'

/** What the app does with or without a window: it sits in the tray, and minds the computer's sleep. */
export function keepPresence(client: Client, showWindow: () => void): void {
  const tray = new Tray(appIcon().resize({ width: process.platform === 'darwin' ? 18 : 32 }))
  tray.on('click', showWindow)
  let shownSummary = ''
  let blocker: number | undefined

  function show(summary: string): void {
    if (summary === shownSummary) return
    shownSummary = summary
    tray.setToolTip(`Labyard: ${summary}`)
    tray.setContextMenu(
      Menu.buildFromTemplate([
        { label: desktopWords.open, click: showWindow },
        { label: summary, enabled: false },
        { type: 'separator' },
        { label: desktopWords.quit, click: () => app.quit() },
      ]),
    )
  }

  function stayAwake(wanted: boolean): void {
    if (wanted) blocker ??= powerSaveBlocker.start('prevent-app-suspension')
    else if (blocker !== undefined) {
      powerSaveBlocker.stop(blocker)
      blocker = undefined
    }
  }

  async function refresh(): Promise<void> {
    try {
      const status = await client.call('lab.status', {})
      show(desktopWords.summary(status))
      const isNeeded = !status.station && status.waitingTasks > 0
      stayAwake(isNeeded && (await client.call('settings.get', {})).keepAwake === 'always')
    } catch {
      show(desktopWords.outOfReach)
      stayAwake(false)
    }
  }

  client.onEvent(({ type }) => {
    if (type === 'changed') void refresh()
  })
  void refresh()
  // If this fails, broken connections are still found, only later.
  powerMonitor.on('resume', () => void client.call('nodes.retry', { hasSlept: true }).catch(() => {}))
}
