import { mkdirSync } from 'node:fs'
import { join } from 'node:path'
import { app, dialog, Menu, Notification, type BrowserWindow } from 'electron'
import { clientOver } from '../contract/api'
import { inWords } from '../contract/words'
import { desktopWords } from '../contract/words/en/desktop'
import { problemOf } from '../model/notices'
import { watchFaults } from '../transports/faults'
import { hostController } from '../transports/host'
import { systemKeychain } from './keychain'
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

async function run(dataFolder: string): Promise<void> {
  await app.whenReady()
  let window: BrowserWindow | undefined
  watchFaults(dataFolder, (error, origin) => {
    console.error(error)
    if (origin === 'uncaughtException') showError(error)
  })
  const hosted = await hostController(dataFolder, giveUp, {
    keychain: systemKeychain(),
    rescue: offerRescue,
    // Nothing that the page holds is true of the restored lab.
    onRestart: () => window?.isDestroyed() === false && window.reload(),
  })
  app.on('will-quit', () => hosted.stop())

  function showWindow(): void {
    if (!window || window.isDestroyed()) window = openWindow(hosted.controller)
    if (window.isMinimized()) window.restore()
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

  const first = process.platform === 'darwin' ? 'appMenu' : 'fileMenu'
  Menu.setApplicationMenu(
    Menu.buildFromTemplate([{ role: first }, { role: 'editMenu' }, { role: 'windowMenu' }]),
  )
  showWindow()
  const client = clientOver(hosted.controller.openSession({ kind: 'owner' }))
  keepPresence(client, showWindow)
  showAlerts(client, showScreen)
  confirmQuitting(client)
}

export function startDesktopApp(dataFolder: string): void {
  // Electron's one-instance lock lives here, so each data folder may have an app of its own.
  const profile = join(dataFolder, 'window')
  mkdirSync(profile, { recursive: true, mode: 0o700 })
  app.setPath('userData', profile)
  if (app.requestSingleInstanceLock()) run(dataFolder).catch(giveUp)
  else app.exit(0)
}
