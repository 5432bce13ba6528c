import { writeFile } from 'node:fs/promises'
import { homedir } from 'node:os'
import { basename, join } from 'node:path'
import { BrowserWindow, dialog, nativeTheme, type IpcMainInvokeEvent } from 'electron'
import { outcomeOf } from '../contract/api'
import { CHANNELS } from '../contract/bridge'
import type { Controller, Session } from '../controller/controller'
import { messageOf, Refusal } from '../model/notices'
import { appIcon } from './icon'

/** Gives the window's own page, and no frame inside it, a session with the controller. */
function bridge(window: BrowserWindow, controller: Controller): void {
  const { webContents } = window
  let session: Session | undefined
  const handle = (channel: string, work: (...args: unknown[]) => unknown) =>
    webContents.ipc.handle(channel, (event: IpcMainInvokeEvent, ...args: unknown[]) => {
      if (event.senderFrame !== webContents.mainFrame) throw new Error('Unexpected sender')
      return work(...args)
    })

  // A page that is reloaded can no longer answer the questions that were put to it.
  webContents.on('did-navigate', () => {
    session?.close()
    session = controller.openSession({ kind: 'owner' })
    session.onEvent((event) => webContents.send(CHANNELS.event, event))
  })
  window.on('closed', () => session?.close())

  handle(CHANNELS.request, (method, input) => session?.request(String(method), input))
  handle(CHANNELS.chooseFile, async () => {
    const defaultPath = join(homedir(), '.ssh')
    const { filePaths } = await dialog.showOpenDialog(window, {
      defaultPath,
      properties: ['openFile', 'showHiddenFiles'],
    })
    return filePaths[0] ?? null
  })
  handle(CHANNELS.saveFile, (name, text) =>
    outcomeOf(async () => {
      const { filePath } = await dialog.showSaveDialog(window, { defaultPath: basename(String(name)) })
      if (!filePath) return false
      await writeFile(filePath, String(text)).catch((error: unknown) => {
        throw new Refusal('cannotSave', { file: filePath, detail: messageOf(error) })
      })
      return true
    }),
  )
}

export function openWindow(controller: Controller): BrowserWindow {
  const window = new BrowserWindow({
    ...{ width: 1280, height: 800, minWidth: 900, minHeight: 560 },
    title: 'Labyard',
    icon: appIcon(),
    autoHideMenuBar: true,
    backgroundColor: nativeTheme.shouldUseDarkColors ? '#14171c' : '#f5f6f8',
    webPreferences: {
      preload: join(__dirname, '..', 'preload', 'preload.cjs'),
      sandbox: true,
      contextIsolation: true,
      nodeIntegration: false,
      // The spelling checker would download dictionaries.
      spellcheck: false,
    },
  })
  const { webContents } = window
  webContents.on('will-navigate', (event) => event.preventDefault())
  webContents.setWindowOpenHandler(() => ({ action: 'deny' }))
  webContents.session.setPermissionRequestHandler((_contents, _permission, grant) => grant(false))
  bridge(window, controller)
  void window.loadFile(join(__dirname, '..', 'renderer', 'index.html'))
  return window
}
