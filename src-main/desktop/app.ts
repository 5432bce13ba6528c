import { mkdirSync } from 'node:fs'
import { join } from 'node:path'
import { app, dialog, Notification, type BrowserWindow } from 'electron'
import { clientOver } from '../contract/api'
import { inWords } from '../contract/words'
import { desktopWords } from '../contract/words/en/desktop'
import { problemOf } from '../model/notices'
import { watchFaults } from '../transports/faults'
import { hostController, type HostOptions } from '../transports/host'
import { openDemoWindow } from './demo'
import { systemKeychain } from './keychain'
import { setMenu } from './menu'
import { showAlerts } from './notifications'
import { keepPresence } from './presence'
import { confirmQuitting } from './quitting'
import { offerRescue } from './rescue'
import { controllerIsHere } from './whereabouts'
import { openWindow } from './window'

function showError(error: unknown): void {
  const message = inWords(problemOf(error))
  console.error(`labyard: ${message}`)
  dialog.showErrorBox(desktopWords.cannotStart, message)
}

function giveUp(error: unknown): void {
  showError(error)
  app.exit(1)
}

async function run(dataFolder: string, options: HostOptions): Promise<void> {
  await app.whenReady()
  let window: BrowserWindow | undefined
  watchFaults(dataFolder, (error, origin) => {
    console.error(error)
    if (origin === 'uncaughtException') showError(error)
  })
  const hosted = await hostController(dataFolder, giveUp, {
    ...options,
    keychain: systemKeychain(),
    rescue: offerRescue,
    // Nothing that the page holds is true of the restored lab.
    onRestart: () => window?.isDestroyed() === false && window.reload(),
  })
  app.on('will-quit', () => hosted.stop())

  let demo: Promise<BrowserWindow> | undefined
  async function switchDemo(): Promise<void> {
    const isNew = !demo
    const shown = await (demo ??= openDemoWindow())
    if (isNew)
      shown.on('closed', () => {
        demo = undefined
        if (window?.isDestroyed() === false) window.show()
      })
    if (!window || window.isDestroyed()) return
    shown.setBounds(window.getBounds())
    window.hide()
    shown.focus()
  }
  function showWindow(): void {
    if (!window || window.isDestroyed())
      window = openWindow(hosted.controller, { title: 'Labyard', local: { switchDemo } })
    if (window.isMinimized()) window.restore()
    if (!window.isVisible()) window.show()
    window.focus()
  }
  function showScreen(route: string): void {
    showWindow()
    // This waits for a new window's page. It fails only if the window is closed meanwhile.
    window?.webContents.executeJavaScript(`location.hash = ${JSON.stringify(route)}`).catch(() => {})
  }
  app.on('second-instance', showWindow).on('activate', showWindow)

  // Having a listener is what keeps Electron running without a window.
  let told = false
  async function tellOnce(): Promise<void> {
    if (told || !(await controllerIsHere(client))) return
    told = true
    new Notification({ title: 'Labyard', body: desktopWords.stillRunning, silent: true }).show()
  }
  app.on('window-all-closed', () => void tellOnce())

  // Loading a large lab and making a window each take long enough for one turn.
  await new Promise((resolve) => setTimeout(resolve))
  setMenu()
  showWindow()
  const client = clientOver(hosted.controller.openSession({ kind: 'owner' }))
  keepPresence(client, showWindow)
  showAlerts(client, showScreen)
  confirmQuitting(client)
}

export function startDesktopApp(dataFolder: string, options: HostOptions = {}): void {
  // Electron's one-instance lock lives here, so each data folder may have an app of its own.
  const profile = join(dataFolder, 'window')
  mkdirSync(profile, { recursive: true, mode: 0o700 })
  app.setPath('userData', profile)
  if (app.requestSingleInstanceLock()) run(dataFolder, options).catch(giveUp)
  else app.exit(0)
}
